#pragma once

#include "core/eval/memory.h"
#include "core/eval/program.h"

namespace phiscope::eval {

class Recorder;

/// What the invocations of one run share and change.
struct Machine {
    const Program& program;
    Memory memory;
    const RunOptions& options;
    std::uint64_t steps = 0;
    /// When to look again at the limit, and at whether the run is cancelled.
    std::uint64_t nextCheck = 0;
};

/// One thread of a shader. It runs until it needs the others, and whoever runs them all says when it goes on.
class Invocation {
public:
    enum class State : std::uint8_t { Ready, AtBarrier, NeedsQuad, Finished };

    Invocation(Machine& machine, const Varyings& inputs, Recorder* recorder);

    State state() const { return state_; }
    /// Also stops, still ready, after an atomic: another invocation may be waiting to see it.
    void run();
    void passBarrier() { state_ = State::Ready; }
    /// Runs the instruction that it stopped at, reading operands from the quad that it is one of.
    void runInQuad(std::span<const Invocation> quad);
    /// Where it stands, as numbers that order invocations by how far they are in the program's text.
    std::vector<std::uint64_t> position() const;

    Outcome outcome() const;

private:
    enum class Axis : std::uint8_t { X = 1, Y = 2 };
    using Lanes = std::array<double, maxLanes>;

    // invocation.cpp: control flow.
    template <typename Work>
    void locating(Work work);
    void countSteps(std::uint64_t steps);
    void step();
    void recordResult();
    void enter(ir::NodeId block);
    void leaveBlock();
    void call();
    void leaveFunction(ir::ValueId result);
    bool isNonSemantic() const;
    [[noreturn]] void refuse(std::string_view what = {}) const;

    // invocation_values.cpp
    std::span<Cell> cellsOf(ir::ValueId value);
    std::span<const Cell> cellsOf(ir::ValueId value) const;
    ir::ValueId operand(std::size_t index) const;
    Shape shapeOfValue(ir::ValueId value) const;
    Numbers numbersOf(ir::ValueId value) const;
    Pointer pointerOf(ir::ValueId value) const;
    /// Fills the rest of the value with zeros.
    void assign(ir::ValueId value, std::span<const Cell> cells);
    void give(std::span<const Cell> cells) { assign(current_, cells); }
    void give(Cell cell) { give(std::span(&cell, 1)); }
    void giveFloats(const Lanes& lanes);
    void execute();
    bool evaluateNumbers();
    void moveCells();

    // invocation_memory.cpp
    void declareVariable();
    std::uint64_t strideOf(ir::ValueId pointer) const;
    void access(bool steps);
    void store(ir::ValueId pointer, ir::TypeId type, std::span<const Cell> cells);
    void arrayLength();
    static bool isAtomic(ir::Op op);
    void atomic();

    // invocation_quad.cpp: derivatives and interpolation.
    static bool needsQuad(ir::Op op);
    Lanes derivative(std::span<const Invocation> quad, Axis axis, bool fine,
                     const std::function<Lanes(const Invocation&)>& read) const;
    Lanes floatsOf(ir::ValueId value) const;
    void executeInQuad(std::span<const Invocation> quad);
    void interpolateAtOffset(std::span<const Invocation> quad);

    // invocation_image.cpp
    static bool isGather(ir::Op op);
    void executeImage(std::span<const Invocation> quad);
    void requirePlain2d(ir::TypeId type) const;
    ir::ValueId imageOperand(spv::ImageOperandsShift which, std::size_t part = 0) const;
    Position positionOf(ir::ValueId value) const;
    Position texelOffset() const;
    Lookup lookupOf(std::span<const Invocation> quad, const Texture& texture) const;
    void gatherTexels(const Texture& texture);
    void accessTexel(Texture& texture);
    Shape texelShape() const;
    void giveTexel(const Texel& texel);

    Machine& machine_;
    const Program& program_;
    const ir::Module& module_;
    /// Null unless this is the invocation that is recorded.
    Recorder* recorder_;
    std::vector<Cell> cells_;
    /// Room to work in, kept so that a step need not allocate.
    std::vector<Cell> spareCells_;
    std::vector<Numbers> operands_;
    std::vector<spirv::Word> literals_;

    State state_ = State::Ready;
    ir::NodeId block_;
    ir::ValueId current_;
    /// None at the end of the block.
    ir::ValueId next_;
    std::vector<ir::ValueId> calls_;
    bool discarded_ = false;
};

} // namespace phiscope::eval
