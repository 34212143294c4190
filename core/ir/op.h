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
};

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
};

struct OpInfo {
    Op op;
    std::string_view name;
    Arity arity;
    Typing typing;
    Effect effect;
    Encoding encoding;
    std::string_view help;
};

std::span<const OpInfo> opTable();
const OpInfo& info(Op op);
std::optional<Op> opForOpcode(spv::Op opcode);
std::optional<Op> opForGlsl(std::uint32_t number);

inline bool isJump(Op op) {
    return info(op).effect == Effect::Jumps;
}

inline bool isCarried(Op op) {
    return op == Op::Carried || op == Op::CarriedExit;
}

} // namespace phiscope::ir
