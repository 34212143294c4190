#pragma once

#include "core/eval/ports.h"

namespace phiscope::eval {

/// Where a value lies among a lane's cells.
struct Cells {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    /// In bits, of a scalar or vector. Zero for any other value.
    std::uint8_t width = 0;
};

struct Move {
    std::uint32_t to = 0;
    std::uint32_t from = 0;
    std::uint32_t count = 0;
};

/// An instruction, with all looked up that is the same for each lane and each time.
struct Step {
    enum class Kind : std::uint8_t {
        Nothing,
        /// Evaluated on the operands alone, by `kernel` if it has one.
        Arithmetic,
        /// Only rearranges cells.
        Moves,
        Variable,
        Access,
        Load,
        Store,
        Atomic,
        /// Any other that a lane runs by itself.
        Alone,
        Quad,
        Subgroup,
        Phi,
        Call,
        Return,
        Break,
        Continue,
        Discard,
        Demote,
        Barrier,
        MemoryBarrier,
        /// It cannot be run; see `Code::faultOf`.
        Fault,
    };

    /// Takes the cells of each active lane.
    using Kernel = void (*)(const Step&, std::span<Cell* const>);

    Kind kind = Kind::Nothing;
    ir::Op op = ir::Op::Undef;
    bool isUsed = false;
    /// It divides integers in a program that is no shader. A GPU goes on past a divisor of zero, and C does not.
    bool stopsAtZero = false;
    /// In steps of `RunOptions::stepLimit`.
    std::uint32_t cost = 1;
    ir::ValueId next;
    /// What it loads or stores; for an access, what its first operand points at.
    ir::TypeId pointee;
    Cells result;
    Kernel kernel = nullptr;
    std::vector<Cells> operands;
    std::vector<Move> moves;
};

/// A program made ready for waves, so that what an instruction means is worked out once and not for each lane.
class Code {
public:
    struct Input {
        ir::ValueId variable;
        std::vector<Port> ports;
    };

    /// How the invocations of a stage form quads.
    enum class Quads : std::uint8_t { None, InOrder, TwoByTwo };

    explicit Code(const Program& program);

    const Step& operator[](ir::ValueId value) const { return steps_[value.index]; }
    Cells cellsOf(ir::ValueId value) const;
    const std::string& faultOf(ir::ValueId value) const { return faults_.at(value); }
    std::span<const Input> inputs() const { return inputs_; }
    Quads quads() const { return quads_; }
    bool hasSubgroupOps() const { return hasSubgroupOps_; }

private:
    void add(ir::ValueId value);
    void classify(ir::ValueId value, Step& step);
    void classifyControl(ir::ValueId value, Step& step) const;
    void classifyMemory(ir::ValueId value, Step& step) const;
    std::optional<std::vector<Move>> movesOf(ir::ValueId value, const Step& step) const;
    void markUsed();

    const Program& program_;
    const ir::Module& module_;
    std::vector<Step> steps_;
    std::vector<ir::NodeId> blocks_;
    std::map<ir::ValueId, std::string> faults_;
    std::vector<Input> inputs_;
    Quads quads_ = Quads::None;
    bool hasSubgroupOps_ = false;
    bool isShader_ = true;
};

/// Throws the Error that says that the interpreter cannot run an instruction.
[[noreturn]] void refuse(const ir::Module& module, ir::ValueId instruction, std::string_view why = "on these types");

/// The op that makes an atomic's new value from the old one and its operand.
std::optional<ir::Op> combinerOfAtomic(ir::Op atomic);

} // namespace phiscope::eval
