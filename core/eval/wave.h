#pragma once

#include "core/eval/hazards.h"
#include "core/eval/lane.h"
#include "core/eval/recording.h"
#include "core/eval/wave_checks.h"

namespace phiscope::eval {

/// Invocations that run each instruction together, under a mask. Lanes that part at a construct meet again at its end,
/// those that continue meet at the loop's continue list, and those that return meet behind the call. Translation
/// keeps every block inside the construct that the input has it in, so this is SPIR-V's maximal reconvergence.
class Wave {
public:
    using State = Invocation::State;

    struct Start {
        /// For each lane that is used, which invocation it is.
        std::vector<std::uint32_t> invocations;
        /// Is not asked for what only a wave knows, such as SubgroupSize.
        std::function<Numbers(std::uint32_t invocation, const Port&)> inputOf;
        std::array<std::uint32_t, 3> workgroup{};
        /// Which wave of how many in the workgroup.
        std::uint32_t number = 0;
        std::uint32_t count = 1;
        /// The lane that is being debugged, if it is in this wave.
        std::optional<std::uint32_t> recorded;
        Recorder* recorder = nullptr;
    };

    /// It has room for `mostUsed` of its `size` lanes.
    Wave(Machine& machine, std::uint32_t size, std::uint32_t mostUsed);

    /// A copy shares the variables of its original.
    Wave copy() const;

    /// A wave that has finished can start again, with the variables that it had.
    void start(const Start& start);

    State state() const { return state_; }
    /// Also stops, still ready, after an atomic: another wave may be waiting to see it.
    void run();
    void passBarrier() { state_ = State::Ready; }
    /// Only a wave of fewer than four lanes stops for its quad.
    void runInQuad(const Lane::Quad& quad);
    std::vector<std::uint64_t> position() const;

    const Lane& lane(std::uint32_t index) const { return lanes_[index]; }
    /// The instruction that a lane is at, or was at last.
    Occurrence occurrenceIn(std::uint32_t lane) const;
    const Mask& active() const { return mask_; }
    Mask inactive() const { return used_ & ~mask_; }

private:
    /// An if, a loop or a function that the active lanes are in.
    struct Open {
        ir::NodeId node;
        /// For a function, unless it is the entry point.
        ir::ValueId call;
        /// For the else list, or the continue list.
        Mask waiting;
        /// For its end.
        Mask leaving;
    };

    // wave.cpp: control flow.
    template <typename Work>
    void locating(Work work);
    void countSteps(std::uint64_t steps);
    void setMask(const Mask& mask);
    void step();
    void enter(ir::NodeId block, const Mask& mask);
    void takePhis(ir::ValueId first);
    void takePhisFrom(ir::NodeId predecessor, ir::ValueId first, std::span<const std::uint32_t> lanes);
    void leaveBlock();
    Mask test(ir::NodeId construct);
    Open& innermost(ir::NodeKind kind);
    void call(const Step& step);
    void leaveFunction(std::optional<Cells> result);
    void resume();

    // wave_steps.cpp: all other instructions.
    void declareGlobals(const Start& start);
    Numbers inputOf(const Start& start, std::uint32_t lane, const Port& port) const;
    template <typename Work>
    void forEachLane(Work work);
    void execute(const Step& step);
    void move(std::span<const Move> moves);
    void declareVariable(const Step& step);
    void accessMemory(const Step& step);
    void executeAlone(const Step& step);
    void executeInQuads();
    void meetBarrier(const Step& step);

    // wave_notes.cpp: what recordings and the activity are told.
    Recorder* activeRecorder() const;
    void noteLanes();
    void noteEntry(ir::NodeId block);
    void noteMoment(Moment moment);
    void noteInstruction(std::span<const std::uint32_t> sources = {});
    void noteResult(std::span<const std::uint32_t> sources = {});
    void noteTest(ir::NodeId construct, const Mask& holds);
    void noteArguments(const ir::Function& callee);
    void noteReturn();
    void noteWrite(std::uint32_t lane, Pointer pointer, ir::TypeId type);

    Machine& machine_;
    const ir::Module& module_;
    const Code& code_;
    const std::uint32_t size_;
    std::vector<Lane> lanes_;
    std::vector<std::uint32_t> invocations_;
    std::array<std::uint32_t, 3> workgroup_{};
    bool hasConstants_ = false;

    State state_ = State::Finished;
    Mask used_;
    Mask mask_;
    /// The lanes of the mask, and their cells.
    std::vector<std::uint32_t> active_;
    std::vector<Cell*> activeCells_;
    std::vector<Open> open_;
    std::uint32_t depth_ = 0;
    ir::NodeId block_;
    ir::ValueId current_;
    /// None at the end of the block.
    ir::ValueId next_;
    /// By lane, the block that it was in last.
    std::vector<ir::NodeId> lastBlocks_;

    /// Room to work in, kept so that a step need not allocate.
    std::vector<Cell> spareCells_;
    std::vector<Move> spareMoves_;
    std::vector<std::uint32_t> spareLanes_;
    /// For each phi of the block, the source that each lane took. Kept only for recordings.
    std::vector<std::uint32_t> phiSources_;

    /// How many moments there have been.
    std::uint32_t moments_ = 0;
    std::optional<WaveChecks> checks_;
    std::optional<std::uint32_t> recorded_;
    Recorder* recorder_ = nullptr;
    /// Null unless this is the wave that is recorded.
    WaveRecorder* waveRecorder_ = nullptr;
    /// Its place in `Activity::waves`.
    std::size_t activityIndex_ = 0;
    /// The lane whose instruction has thrown, if it was one lane's.
    std::optional<std::uint32_t> faulty_;
};

/// The machine's, which it makes if there is none yet.
const Code& codeOf(Machine& machine);

} // namespace phiscope::eval
