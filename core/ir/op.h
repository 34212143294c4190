#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>

namespace phiscope::ir {

enum class Op : std::uint16_t {
#define OP(enumerator, ...) enumerator,
#include "core/ir/ops.def"
#undef OP
};

/// How an op's result and operands must be typed. `typing.cpp` has the rules.
enum class Typing : std::uint8_t {
    /// Taken as the module gives it.
    Given,
    Same,
    FloatMath,
    IntMath,
    Shift,
    BitField,
    Pair,
    Scale,
    Dot,
    FloatCompare,
    IntCompare,
    Logic,
    Reduce,
    Select,
    /// Numbers with as many lanes as the result.
    Lanewise,
    Bitcast,
    Construct,
    Extract,
    Insert,
    Shuffle,
    Load,
    Store,
    Access,
    /// Gives a bool.
    Vote,
    /// Makes or reads four words of bits.
    Ballot,
    /// Gives another invocation's value, picked by integers.
    Exchange,
    /// A reduction or a scan.
    Combine,
};

/// What a pass needs to know of an op. `effectsOf` (effects.h) narrows it down for one instruction.
struct Effects {
    /// Stands for something and computes nothing.
    bool declares = false;
    bool jumps = false;
    /// Depends on memory, or on other state that can change.
    bool reads = false;
    /// Must run even if nothing uses its result, and in its order with other reads and writes.
    bool writes = false;
    /// Depends on which invocations run it together, so it must not move across control flow.
    bool convergent = false;
    /// Takes derivatives, so the whole quad must run it.
    bool needsQuad = false;
    /// Harmless whatever its operands are, so it may also run where it would not have.
    bool speculatable = false;
    /// Gives the active invocations of a subgroup the same result, whatever its operands are.
    bool uniformResult = false;
    /// May give invocations different results, even from the same operands.
    bool varyingResult = false;
    /// SPIR-V wants all its uses in its own block.
    bool boundToBlock = false;
    /// Its two operands may change places.
    bool commutes = false;

    /// Whether it depends on its operands alone.
    constexpr bool isPure() const { return !declares && !jumps && !reads && !writes && !convergent; }
};

/// The strongest of an op's effects.
enum class Effect : std::uint8_t {
    /// Stands for something and computes nothing.
    Declares,
    /// Depends on its operands alone.
    Pure,
    /// Depends on neighbouring invocations too, so it must not move across control flow.
    Convergent,
    /// Depends on memory too.
    Reads,
    /// Must run even if nothing uses its result.
    Writes,
    Jumps,
};

struct Arity {
    std::uint8_t operands = 0;
    bool orMore = false;
};

/// How an op is written in SPIR-V. Both parts are zero for those that the translator and emitter treat by hand.
struct Encoding {
    spv::Op opcode = spv::Op::OpNop;
    /// Its number in GLSL.std.450.
    std::uint32_t glsl = 0;
    /// SPIR-V has the scope Subgroup and then the literals in front of the operands.
    bool isScoped = false;
};

struct OpInfo {
    Op op;
    std::string_view name;
    Arity arity;
    Typing typing;
    Effect effect;
    Encoding encoding;
    std::string_view help;
    Effects effects;
};

std::span<const OpInfo> opTable();
const OpInfo& info(Op op);
std::optional<Op> opForOpcode(spv::Op opcode);
std::optional<Op> opForGlsl(std::uint32_t number);

inline bool isJump(Op op) {
    return info(op).effects.jumps;
}

inline bool isSubgroupOp(Op op) {
    const Typing typing = info(op).typing;
    return typing == Typing::Vote || typing == Typing::Ballot || typing == Typing::Exchange ||
           typing == Typing::Combine;
}

inline bool isCarried(Op op) {
    return op == Op::Carried || op == Op::CarriedExit;
}

} // namespace phiscope::ir
