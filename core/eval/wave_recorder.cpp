#include "core/eval/wave_recorder.h"

#include "core/eval/scalars.h"

#include <algorithm>
#include <cstring>

namespace phiscope::eval {
namespace {

bool outlivesWorkgroup(spv::StorageClass storage) {
    using enum spv::StorageClass;
    return storage == Uniform || storage == StorageBuffer || storage == PushConstant;
}

} // namespace

WaveRecorder::WaveRecorder(WaveRecording& recording, const Program& program, const Memory& memory,
                           const Recording* lane)
    : recording_(recording), history_(recording.memory_), program_(program), memory_(memory), lane_(lane) {
    recording.layouts_ = std::make_shared<Layouts>(program.layouts);
    history_.module_ = &program.module;
    history_.layouts_ = recording.layouts_;
    history_.elements_ = std::make_shared<Elements>(program.module, *recording.layouts_);
}

WaveRecorder::~WaveRecorder() {
    for (MemoryHistory::Log& log : history_.logs_) {
        std::ranges::stable_sort(log.writes, {}, &MemoryHistory::Write::offset);
    }
}

void WaveRecorder::addRegion(std::uint32_t object) {
    Memory::Contents contents = memory_.contentsOf(object);
    if (!contents.type || contents.bytes.empty() || contents.storage == spv::StorageClass::UniformConstant) {
        return;
    }
    regionOfObject_.emplace(object, history_.regions_.size());
    history_.regions_.push_back({contents.variable, contents.storage, history_.elements_->nameOf(contents),
                                 history_.elements_->countIn(contents)});
    MemoryHistory::Log& log = history_.logs_.emplace_back();
    log.initial.assign(contents.bytes.begin(), contents.bytes.end());
    log.isInitialised = outlivesWorkgroup(contents.storage) || contents.storage == spv::StorageClass::Input ||
                        !program_.module.operands(contents.variable).empty();
    contents.bytes = {};
    log.contents = contents;
}

void WaveRecorder::findSharedMemory() {
    for (std::uint32_t object = 1; !hasSharedMemory_ && object < memory_.objectCount(); ++object) {
        const spv::StorageClass storage = memory_.contentsOf(object).storage;
        if (outlivesWorkgroup(storage) || storage == spv::StorageClass::Workgroup) {
            addRegion(object);
        }
    }
    hasSharedMemory_ = true;
}

void WaveRecorder::declare(std::uint32_t object) {
    if (!regionOfObject_.contains(object)) {
        addRegion(object);
    }
    const auto region = regionOfObject_.find(object);
    if (region != regionOfObject_.end() && now() > 0 && !recording_.isCutShort_) {
        history_.logs_[region->second].declarations.push_back(MemoryHistory::turnOf(now() - 1));
    }
}

void WaveRecorder::write(const Occurrence& by, bool isOfRecordedWave, Pointer pointer, ir::TypeId type) {
    const auto region = regionOfObject_.find(pointer.object);
    if (region == regionOfObject_.end() || history_.isCutShort() || recording_.isCutShort_) {
        return;
    }
    MemoryHistory::Log& log = history_.logs_[region->second];
    if (!isInWorkgroup_ && !outlivesWorkgroup(log.contents.storage)) {
        return;
    }
    const MemoryHistory::Turn turn =
        isOfRecordedWave ? MemoryHistory::turnOf(now() - 1) : MemoryHistory::turnBefore(now());
    const std::span<const std::uint8_t> bytes = memory_.contentsOf(pointer.object).bytes;
    forEachScalar(program_.layouts, pointer, type, [&](std::size_t, std::uint64_t offset, std::uint64_t size) {
        MemoryHistory::Write write{static_cast<std::uint32_t>(offset), turn, by};
        std::memcpy(&write.bits, &bytes[offset], size);
        log.writes.push_back(write);
        ++history_.writeCount_;
    });
}

void WaveRecorder::start(std::uint32_t size, std::uint32_t number, std::span<const std::uint32_t> invocations,
                         std::uint32_t recordedLane) {
    recording_.size_ = size;
    recording_.number_ = number;
    recording_.invocations_.assign(invocations.begin(), invocations.end());
    recording_.recordedLane_ = recordedLane;
}

void WaveRecorder::setLanes(WaveRecording::Lanes lanes) {
    if (!recording_.isCutShort_ && (recording_.lanes_.empty() || recording_.lanes_.back() != lanes)) {
        cellsOfMasks_ += (sizeof(lanes) + std::span(lanes.waiting).size_bytes()) / sizeof(Cell);
        recording_.lanes_.push_back(std::move(lanes));
    }
}

void WaveRecorder::enter(ir::NodeId block, std::span<const ir::NodeId> from) {
    recording_.isCutShort_ = recording_.isCutShort_ || std::max(now(), visits_) > Recording::maxMoments ||
                             recording_.cells_.size() + cellsOfMasks_ > WaveRecording::maxCells;
    if (recording_.isCutShort_) {
        return;
    }
    const ir::Module& module = program_.module;
    std::vector<ir::NodeId> sources;
    for (std::uint32_t lane = 0; lane < from.size(); ++lane) {
        if (recording_.lanes_.back().active[lane] && from[lane] && std::ranges::count(sources, from[lane]) == 0 &&
            module[from[lane]].function == module[block].function) {
            sources.push_back(from[lane]);
            recording_.edges_.try_emplace({from[lane], block}, now());
        }
    }
    if (sources.size() > 1) {
        recording_.joins_.try_emplace(block, now());
    }
    recording_.visits_[block.index].push_back({now(), visits_++,
                                               static_cast<std::uint32_t>(recording_.lanes_.size() - 1),
                                               static_cast<std::uint32_t>(sources.size())});
}

void WaveRecorder::add(const Moment& moment) {
    if (recording_.isCutShort_) {
        return;
    }
    if (moment.value) {
        recording_.runs_[moment.value.index].push_back(now());
    } else if (moment.construct) {
        recording_.tests_[moment.construct.index].push_back(now());
    }
    const std::size_t laneMoments = lane_ != nullptr ? lane_->moments().size() : 0;
    recording_.details_.push_back(
        {.lanes = static_cast<std::uint32_t>(recording_.lanes_.size() - 1),
         .firstCell = static_cast<std::uint32_t>(recording_.cells_.size()),
         .laneTime = static_cast<Recording::Time>(std::max<std::size_t>(laneMoments, 1) - 1)});
    recording_.moments_.push_back(moment);
}

void WaveRecorder::keep(std::uint32_t choice, std::span<const Cell> cells) {
    if (recording_.isCutShort_) {
        return;
    }
    std::vector<Cell>& kept = recording_.cells_;
    const std::size_t before = kept.size();
    if (recording_.hasChoice(recording_.moments_.back())) {
        kept.push_back(choice);
    }
    cells = cells.first(std::min<std::size_t>(cells.size(), WaveRecording::maxCellsOfValue));
    kept.insert(kept.end(), cells.begin(), cells.end());
    recording_.details_.back().cellsPerLane = static_cast<std::uint32_t>(kept.size() - before);
}

void WaveRecorder::test(const Mask& holds) {
    if (recording_.isCutShort_) {
        return;
    }
    const Mask& active = recording_.lanes_.back().active;
    for (std::uint32_t lane = 0; lane < recording_.size_; ++lane) {
        if (active[lane]) {
            keep(holds[lane] ? 1 : 0, {});
        }
    }
    if (holds.any() && holds != active) {
        recording_.splits_.try_emplace(recording_.moments_.back().block, now() - 1);
    }
}

void WaveRecorder::end() {
    if (recording_.moments_.empty()) {
        return;
    }
    setLanes({.helpers = recording_.lanes_.back().helpers});
    add({.kind = Moment::Kind::End, .block = recording_.moments_.back().block});
}

} // namespace phiscope::eval
