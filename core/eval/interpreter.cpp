#include "core/eval/interpreter.h"

#include "core/base/diagnostic.h"
#include "core/eval/recorder.h"
#include "core/eval/wave.h"
#include "core/eval/wave_recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace phiscope::eval {
namespace {

using State = Wave::State;
using Triple = std::array<std::uint32_t, 3>;

constexpr std::uint32_t maxWorkgroup = 4096;
constexpr std::uint32_t lanesOfQuad = 4;

Numbers vectorOf(Triple axes) {
    return Numbers::integers({axes[0], axes[1], axes[2]});
}

/// The waves of a run, and those who watch them.
class Runner {
public:
    Runner(const Program& program, Resources& resources, const RunOptions& options)
        : program_(program), options_(options),
          machine_{program, Memory(program.module, program.layouts, resources), options} {
        machine_.memory.reserve(program.cellCount() * sizeof(Cell));
        size_ = chooseSize();
        if (options.recording != nullptr) {
            recorder_.emplace(*options.recording, program.layouts);
        }
        if (options.wave != nullptr) {
            machine_.waveRecorder = &waveRecorder_.emplace(*options.wave, program, machine_.memory, options.recording);
        }
    }

    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    Runner(Runner&&) = delete;
    Runner& operator=(Runner&&) = delete;

    ~Runner() {
        if (options_.stepsTaken != nullptr) {
            *options_.stepsTaken = earlierSteps_ + machine_.steps;
        }
    }

    /// Each workgroup from `first` on, of `count` along each axis.
    void runWorkgroups(Triple first, Triple count) {
        const Triple size = program_.workgroupSize();
        const double invocations = static_cast<double>(size[0]) * size[1] * size[2];
        if (invocations < 1 || invocations > maxWorkgroup) {
            throw Error(fmt::format("the workgroup is {}x{}x{}, and the interpreter runs from 1 to {} invocations",
                                    size[0], size[1], size[2], maxWorkgroup));
        }
        if (invocations * count[0] * count[1] * count[2] > maxDispatch) {
            throw Error(
                fmt::format("the dispatch has more invocations than the interpreter's limit of {}", maxDispatch));
        }
        seat(orderInWorkgroup(size));
        machine_.memory.reserve((order_.size() - 1) * program_.cellCount() * sizeof(Cell));
        for (std::uint32_t number = 0; number < waveCount(); ++number) {
            waves_.emplace_back(machine_, size_, static_cast<std::uint32_t>(invocationsOf(number).size()));
        }
        for (std::uint32_t number = 0; number < count[0] * count[1] * count[2] && isWithinBudget(); ++number) {
            runWorkgroup({first[0] + number % count[0], first[1] + number / count[0] % count[1],
                          first[2] + number / count[0] / count[1]},
                         size);
        }
        endRecordings();
    }

    /// Fragments and vertices never wait for each other, so one wave serves them all in turn.
    std::vector<Outcome> runEach(std::span<const Varyings> inputs) {
        std::vector<Outcome> outcomes;
        if (inputs.empty()) {
            return outcomes;
        }
        std::vector<std::uint32_t> order(inputs.size());
        std::iota(order.begin(), order.end(), 0);
        seat(std::move(order));
        const auto mostUsed = static_cast<std::uint32_t>(invocationsOf(0).size());
        machine_.memory.reserve((mostUsed - 1) * program_.cellCount() * sizeof(Cell));
        Wave wave(machine_, size_, mostUsed);
        if (checker_) {
            checker_->beginWorkgroup({});
        }
        for (std::uint32_t number = 0; number < waveCount() && isWithinBudget(); ++number) {
            Wave::Start start = startOf(number, true);
            start.inputOf = [&](std::uint32_t invocation, const Port& port) { return port.among(inputs[invocation]); };
            beginAfresh(start.recorded.has_value());
            wave.start(start);
            while (wave.state() != State::Finished) {
                wave.passBarrier();
                wave.run();
            }
            for (std::uint32_t lane = 0; lane < start.invocations.size(); ++lane) {
                outcomes.push_back(wave.lane(lane).outcome());
            }
        }
        endRecordings();
        return outcomes;
    }

private:
    bool isWithinBudget() const { return earlierSteps_ + machine_.steps <= options_.stepBudget; }

    std::uint32_t chooseSize() {
        const Code& code = codeOf(machine_);
        std::uint32_t size = options_.subgroupSize;
        if (size == 0) {
            size = code.hasSubgroupOps() ? usualSubgroupSize : 1;
        }
        if (!std::has_single_bit(size) || size > maxSubgroupSize) {
            throw Error(fmt::format("a subgroup's size is a power of two up to {}, not {}", maxSubgroupSize, size));
        }
        return code.quads() == Code::Quads::None ? size : std::max(size, lanesOfQuad);
    }

    /// The LocalInvocationIndex of each lane of each wave.
    std::vector<std::uint32_t> orderInWorkgroup(Triple size) {
        std::vector<std::uint32_t> order(std::size_t{size[0]} * size[1] * size[2]);
        std::iota(order.begin(), order.end(), 0);
        if (codeOf(machine_).quads() == Code::Quads::TwoByTwo) {
            std::ranges::stable_sort(
                order, {}, [&](std::uint32_t index) { return std::pair(index / size[0] / 2, index % size[0] / 2); });
        }
        return order;
    }

    void seat(std::vector<std::uint32_t> order) {
        order_ = std::move(order);
        if (options_.hazards != nullptr) {
            std::vector<std::uint32_t> waves(order_.size());
            for (std::uint32_t place = 0; place < order_.size(); ++place) {
                waves[order_[place]] = place / size_;
            }
            machine_.checker = &checker_.emplace(program_, machine_.memory, options_, std::move(waves));
        }
    }

    std::uint32_t waveCount() const { return static_cast<std::uint32_t>((order_.size() + size_ - 1) / size_); }

    std::span<const std::uint32_t> invocationsOf(std::uint32_t wave) const {
        const auto rest = std::span(order_).subspan(std::size_t{wave} * size_);
        return rest.first(std::min<std::size_t>(rest.size(), size_));
    }

    Wave::Start startOf(std::uint32_t wave, bool mayBeRecorded) {
        const auto invocations = invocationsOf(wave);
        Wave::Start start{
            .invocations = {invocations.begin(), invocations.end()}, .number = wave, .count = waveCount()};
        const auto recorded = std::ranges::find(invocations, options_.recorded);
        if (mayBeRecorded && (recorder_ || waveRecorder_) && recorded != invocations.end()) {
            start.recorded = static_cast<std::uint32_t>(recorded - invocations.begin());
            start.recorder = recorder_ ? &*recorder_ : nullptr;
        }
        return start;
    }

    void beginAfresh(bool isRecorded) {
        earlierSteps_ += std::exchange(machine_.steps, 0);
        machine_.nextCheck = 0;
        machine_.memory.clearVariables();
        if (waveRecorder_) {
            waveRecorder_->beginWorkgroup(isRecorded);
        }
    }

    Numbers computeInput(Triple workgroup, Triple size, std::uint32_t index, const Port& port) const {
        using enum spv::BuiltIn;
        const Triple place{index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
        switch (port.builtIn.value_or(Max)) {
        case LocalInvocationId: return vectorOf(place);
        case GlobalInvocationId:
            return vectorOf({workgroup[0] * size[0] + place[0], workgroup[1] * size[1] + place[1],
                             workgroup[2] * size[2] + place[2]});
        case LocalInvocationIndex: return Numbers::integers({index});
        case WorkgroupId: return vectorOf(workgroup);
        case WorkgroupSize: return vectorOf(size);
        case NumWorkgroups: return vectorOf(options_.workgroupCount);
        default: return {};
        }
    }

    void runWorkgroup(Triple workgroup, Triple size) {
        const bool isRecorded = workgroup == options_.workgroup;
        beginAfresh(isRecorded);
        if (checker_) {
            checker_->beginWorkgroup(workgroup);
        }
        Wave* recorded = nullptr;
        for (std::uint32_t number = 0; number < waves_.size(); ++number) {
            Wave::Start start = startOf(number, isRecorded);
            start.workgroup = workgroup;
            start.inputOf = [&](std::uint32_t index, const Port& port) {
                return computeInput(workgroup, size, index, port);
            };
            waves_[number].start(start);
            recorded = start.recorded ? &waves_[number] : recorded;
        }
        while (runThoseReady(recorded) || passBarrier()) {
        }
    }

    bool runThoseReady(Wave* recorded) {
        bool any = false;
        for (Wave& wave : waves_) {
            any = any || wave.state() == State::Ready;
            try {
                wave.run();
            } catch (const Error&) {
                // The one that is being debugged has its turn still, and most often meets the same fault itself.
                if (recorded != nullptr && recorded > &wave) {
                    recorded->run();
                }
                throw;
            }
        }
        return any;
    }

    /// An invocation that does not wait at a barrier, with the one that it waits at instead if there is one.
    std::optional<Occurrence> absentFrom(ir::ValueId barrier) const {
        for (const Wave& wave : waves_) {
            if (const Mask off = wave.inactive(); off.any()) {
                Occurrence absent = wave.occurrenceIn(firstLaneOf(off));
                absent.instruction = {};
                return absent;
            }
            if (wave.occurrenceIn(0).instruction != barrier) {
                return wave.occurrenceIn(0);
            }
        }
        return std::nullopt;
    }

    bool passBarrier() {
        const auto waiting = std::ranges::find(waves_, State::AtBarrier, &Wave::state);
        if (waiting == waves_.end()) {
            return false;
        }
        if (checker_) {
            const Occurrence barrier = waiting->occurrenceIn(firstLaneOf(waiting->active()));
            checker_->passBarrier(barrier, absentFrom(barrier.instruction));
        }
        for (Wave& wave : waves_) {
            if (wave.state() == State::AtBarrier) {
                wave.passBarrier();
            }
        }
        return true;
    }

    void endRecordings() {
        if (recorder_) {
            recorder_->end();
        }
        if (waveRecorder_) {
            waveRecorder_->end();
        }
    }

    const Program& program_;
    const RunOptions& options_;
    Machine machine_;
    std::uint32_t size_ = 1;
    /// Of the workgroups that have ended.
    std::uint64_t earlierSteps_ = 0;
    std::vector<std::uint32_t> order_;
    std::optional<Recorder> recorder_;
    std::optional<WaveRecorder> waveRecorder_;
    std::optional<Checker> checker_;
    std::vector<Wave> waves_;
};

} // namespace

void runWorkgroup(const ir::Module& module, Resources& resources, const RunOptions& options) {
    const Program program(module, spv::ExecutionModel::GLCompute, options);
    Runner(program, resources, options).runWorkgroups(options.workgroup, {1, 1, 1});
}

void runDispatch(const ir::Module& module, Resources& resources, const RunOptions& options) {
    const Program program(module, spv::ExecutionModel::GLCompute, options);
    Runner(program, resources, options).runWorkgroups({0, 0, 0}, options.workgroupCount);
}

std::vector<Outcome> runVertices(const ir::Module& module, Resources& resources, std::span<const Varyings> inputs,
                                 const RunOptions& options) {
    const Program program(module, spv::ExecutionModel::Vertex, options);
    return Runner(program, resources, options).runEach(inputs);
}

std::vector<Outcome> runFragments(const ir::Module& module, Resources& resources, std::span<const Varyings> inputs,
                                  const RunOptions& options) {
    const Program program(module, spv::ExecutionModel::Fragment, options);
    return Runner(program, resources, options).runEach(inputs);
}

Outcome runVertex(const ir::Module& module, Resources& resources, const Varyings& inputs, const RunOptions& options) {
    return runVertices(module, resources, std::span(&inputs, 1), options).front();
}

std::array<Outcome, 4> runQuad(const ir::Module& module, Resources& resources, const std::array<Varyings, 4>& inputs,
                               const RunOptions& options) {
    std::array<Outcome, 4> outcomes;
    std::ranges::move(runFragments(module, resources, inputs, options), outcomes.begin());
    return outcomes;
}

} // namespace phiscope::eval
