#include "core/eval/checker.h"

#include "core/eval/elements.h"

#include <algorithm>
#include <bit>

namespace phiscope::eval {

using spv::StorageClass;

Checker::Checker(const Program& program, Memory& memory, const RunOptions& options, std::vector<std::uint32_t> waves)
    : program_(program), memory_(memory), options_(options), hazards_(*options.hazards), races_(std::move(waves)),
      holdsBools_(program.module.types.size()) {
    const ir::Types& types = program.module.types;
    for (std::size_t index = 0; index < types.size(); ++index) {
        const ir::Type& type = types[ir::TypeId(index)];
        const auto holdsBools = [&](ir::TypeId part) { return part && holdsBools_[part.index]; };
        holdsBools_[index] = type.kind == ir::TypeKind::Bool || std::ranges::any_of(type.members, holdsBools) ||
                             (type.kind != ir::TypeKind::Pointer && holdsBools(type.element));
        if (const auto& shape = program.layouts[ir::TypeId(index)].shape; shape && shape->kind != Kind::Bool) {
            granuleShift_ = std::min<unsigned>(granuleShift_, std::countr_zero(shape->width / 8U));
        }
    }
}

/// A read that only came too early for another invocation's write is that race, and no hazard of its own.
Checker::~Checker() {
    std::vector<ir::ValueId> racing;
    for (const Hazard& hazard : hazards_.found) {
        if (hazard.kind == Hazard::Kind::Race && hazard.other) {
            racing.push_back(hazard.at.instruction);
            racing.push_back(hazard.other->instruction);
        }
    }
    std::erase_if(hazards_.found, [&](const Hazard& hazard) {
        return hazard.kind == Hazard::Kind::ReadBeforeWrite && std::ranges::count(racing, hazard.at.instruction) != 0;
    });
}

void Checker::beginWorkgroup(std::array<std::uint32_t, 3> workgroup) {
    const auto [width, height, depth] = options_.workgroupCount;
    const bool isInside = workgroup[0] < width && workgroup[1] < height && workgroup[2] < depth;
    races_.beginWorkgroup(isInside ? (workgroup[2] * height + workgroup[1]) * width + workgroup[0] : 0);
    lastBarrier_ = {};
    declaredShared_.clear();
}

void Checker::passBarrier(const Occurrence& barrier, const std::optional<Occurrence>& absent) {
    races_.passWorkgroupBarrier();
    lastBarrier_ = barrier.instruction;
    if (Hazard* hazard = absent ? report(Hazard::Kind::DivergentBarrier, barrier) : nullptr) {
        hazard->other = absent;
    }
}

Checker::Shadow& Checker::addShadow(std::uint32_t object) {
    const Memory::Contents contents = memory_.contentsOf(object);
    const StorageClass storage = contents.storage;
    shadows_.resize(std::max<std::size_t>(shadows_.size(), object + 1));
    Shadow& shadow = shadows_[object];
    shadow = {contents.bytes, storage, granuleShift_};
    if (storage == StorageClass::Image) {
        shadow.granuleShift = std::countr_zero(sizeof(Texel));
    } else if (contents.type && holdsBools_[contents.type.index]) {
        shadow.granuleShift = 0;
    }
    const std::size_t granules = (contents.bytes.size() >> shadow.granuleShift) + 1;

    const bool isUniformBlock = storage == StorageClass::Uniform && contents.type &&
                                !program_.module.types[contents.type].decorations.bufferBlock;
    switch (storage) {
    case StorageClass::Workgroup: shadow.space = RaceDetector::Space::Shared; [[fallthrough]];
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::PhysicalStorageBuffer:
    case StorageClass::Image:
        if (!isUniformBlock) {
            shadow.histories = &histories_[contents.bytes.data()];
            auto& pages = shadow.histories->pages;
            pages.resize(std::max(pages.size(), granules / Histories::pageSize + 1));
        }
        break;
    default: break;
    }
    if (storage == StorageClass::Function || storage == StorageClass::Private || storage == StorageClass::Output ||
        storage == StorageClass::Workgroup) {
        memory_.reserve(granules * sizeof(Origin));
        shadow.origins.assign(granules, neverWritten);
    }
    return shadow;
}

RaceDetector::History& Checker::historyOf(const Shadow& shadow, std::uint64_t granule) {
    auto& page = shadow.histories->pages[granule / Histories::pageSize];
    if (!page) {
        memory_.reserve(sizeof(*page));
        page = std::make_unique<std::array<RaceDetector::History, Histories::pageSize>>();
    }
    return (*page)[granule % Histories::pageSize];
}

void Checker::declare(std::uint32_t object, bool isInitialised) {
    // Blocks of shared memory overlap, and their object grows as they are declared.
    if (object < shadows_.size() && shadows_[object].storage == StorageClass::Workgroup &&
        shadows_[object].bytes.size() != memory_.contentsOf(object).bytes.size()) {
        addShadow(object);
    }
    Shadow& shadow = shadowOf(object);
    if (shadow.storage == StorageClass::Workgroup) {
        if (std::ranges::count(declaredShared_, object) == 0) {
            declaredShared_.push_back(object);
        } else if (!isInitialised) {
            return;
        }
    }
    std::ranges::fill(shadow.origins, isInitialised ? 0 : neverWritten);
}

Checker::Origin Checker::noteUnwrittenRead(std::uint32_t cell, const Occurrence& read, Pointer from) {
    unwrittenReads_.try_emplace(cell + 1, UnwrittenRead{read, from});
    return cell + 1;
}

void Checker::noteOrderDependence(ir::ValueId atomic) {
    if (!hazards_.orderDependentAtomic) {
        hazards_.orderDependentAtomic = atomic;
    }
}

bool Checker::isRecorded(const Occurrence& occurrence) const {
    return options_.recording != nullptr && occurrence.invocation == options_.recorded &&
           occurrence.workgroup == options_.workgroup;
}

Hazard* Checker::report(Hazard::Kind kind, const Occurrence& at, ir::ValueId other, bool writesSameValue) {
    const std::tuple key{kind, std::min(at.instruction, other), std::max(at.instruction, other)};
    if (const auto known = reported_.find(key); known != reported_.end()) {
        Hazard& hazard = hazards_.found[known->second];
        ++hazard.count;
        hazard.writesSameValue = hazard.writesSameValue && writesSameValue;
        if (!isRecorded(at) || isRecorded(hazard.at)) {
            return nullptr;
        }
        hazard.at = at;
        return &hazard;
    }
    if (hazards_.found.size() >= Hazards::mostFound) {
        return nullptr;
    }
    reported_.emplace(key, hazards_.found.size());
    return &hazards_.found.emplace_back(Hazard{.kind = kind, .at = at, .writesSameValue = writesSameValue});
}

void Checker::locate(Hazard& hazard, Pointer pointer) const {
    const Memory::Contents contents = memory_.contentsOf(pointer.object);
    hazard.variable = contents.variable;
    hazard.place = Elements(program_.module, program_.layouts).pathAt(contents, pointer.offset);
}

Occurrence Checker::occurrenceOf(const RaceDetector::Access& access) const {
    const std::uint32_t width = std::max(options_.workgroupCount[0], 1U);
    const std::uint32_t height = std::max(options_.workgroupCount[1], 1U);
    const std::uint32_t number = access.invocation / races_.workgroupSize();
    return {access.instruction,
            {number % width, number / width % height, number / width / height},
            access.invocation % races_.workgroupSize(),
            access.moment};
}

void Checker::reportUse(Origin origin, const Occurrence& use) {
    reportedOrigins_.insert(origin);
    const auto found = unwrittenReads_.find(origin);
    const bool wasRead = found != unwrittenReads_.end();
    const Occurrence& read = wasRead ? found->second.read : use;
    if (Hazard* hazard = report(Hazard::Kind::ReadBeforeWrite, read)) {
        hazard->other = use;
        if (wasRead) {
            locate(*hazard, found->second.from);
        }
    }
}

void Checker::reportRace(const RaceDetector::Access& earlier, const RaceDetector::Access& later, Pointer place,
                         bool writesSameValue) {
    if (Hazard* hazard = report(Hazard::Kind::Race, occurrenceOf(later), earlier.instruction, writesSameValue)) {
        hazard->access = later.kind;
        hazard->other = occurrenceOf(earlier);
        hazard->otherAccess = earlier.kind;
        const bool hasBarriers = program_.entry.model == spv::ExecutionModel::GLCompute;
        hazard->missing = hasBarriers ? races_.whatIsMissing(earlier, later) : Hazard::Missing::Atomic;
        hazard->lastBarrier = lastBarrier_;
        locate(*hazard, place);
    }
}

void Checker::reportOutOfRange(const Occurrence& at, AccessKind kind, Pointer pointer) {
    Hazard* hazard = report(Hazard::Kind::OutOfRange, at);
    if (hazard == nullptr) {
        return;
    }
    const Memory::Contents contents = memory_.contentsOf(pointer.object);
    const Elements elements(program_.module, program_.layouts);
    hazard->access = kind;
    hazard->variable = contents.variable;
    hazard->place = elements.nameOf(contents);
    if (pointer.offset == Pointer::outside && pointer.strayLength() != 0) {
        hazard->bounds = {pointer.strayIndex(), pointer.strayLength()};
    } else if (const auto tail = elements.tailOf(contents)) {
        hazard->place = tail->path;
        if (pointer.offset == Pointer::outside) {
            hazard->bounds = {pointer.strayIndex(), tail->length};
        } else if (pointer.offset >= tail->offset) {
            hazard->bounds = {static_cast<std::int64_t>((pointer.offset - tail->offset) / tail->stride), tail->length};
        }
    }
}

void Checker::reportComponentOutOfRange(const Occurrence& at, Hazard::Bounds bounds) {
    if (Hazard* hazard = report(Hazard::Kind::OutOfRange, at)) {
        hazard->bounds = bounds;
    }
}

} // namespace phiscope::eval
