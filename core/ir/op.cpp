#include "core/ir/op.h"

#include <array>
#include <spirv/unified1/GLSL.std.450.h>

namespace phiscope::ir {
namespace {

using enum spv::Op;

constexpr Arity exactly(std::uint8_t operands) {
    return {operands, false};
}
constexpr Arity atLeast(std::uint8_t operands) {
    return {operands, true};
}
constexpr Encoding own() {
    return {};
}
constexpr Encoding core(spv::Op opcode) {
    return {opcode, 0};
}
constexpr Encoding glsl(GLSLstd450 number) {
    return {OpExtInst, number};
}
constexpr Encoding scoped(spv::Op opcode) {
    return {opcode, 0, true};
}

// Newer than the oldest headers we build with.
constexpr auto quadAll = static_cast<spv::Op>(5110);
constexpr auto quadAny = static_cast<spv::Op>(5111);

/// The words of the table's column of effects.
enum class Mark : std::uint16_t {
    /// Depends on its operands alone, but some of them make its behaviour undefined.
    Partial = 0,
    Pure = 1U << 0U,
    Declares = 1U << 1U,
    Jumps = 1U << 2U,
    Reads = 1U << 3U,
    Writes = 1U << 4U,
    Convergent = 1U << 5U,
    Quad = 1U << 6U | Convergent,
    Uniform = 1U << 7U,
    Varies = 1U << 8U,
    Bound = 1U << 9U,
    Commutes = 1U << 10U,
    Unknown = Reads | Writes | Convergent | Varies,
};

constexpr Mark operator|(Mark a, Mark b) {
    return static_cast<Mark>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

constexpr Effects spellOut(Mark marks) {
    const auto has = [&](Mark mark) { return (marks | mark) == marks; };
    return {.declares = has(Mark::Declares),
            .jumps = has(Mark::Jumps),
            .reads = has(Mark::Reads),
            .writes = has(Mark::Writes),
            .convergent = has(Mark::Convergent),
            .needsQuad = has(Mark::Quad),
            .speculatable = has(Mark::Pure),
            .uniformResult = has(Mark::Uniform),
            .varyingResult = has(Mark::Varies),
            .boundToBlock = has(Mark::Bound),
            .commutes = has(Mark::Commutes)};
}

constexpr Effect strongestOf(Effects effects) {
    if (effects.declares) {
        return Effect::Declares;
    }
    if (effects.jumps) {
        return Effect::Jumps;
    }
    if (effects.writes) {
        return Effect::Writes;
    }
    if (effects.convergent) {
        return Effect::Convergent;
    }
    return effects.reads ? Effect::Reads : Effect::Pure;
}

constexpr auto table = [] {
    using enum Mark;
    return std::to_array<OpInfo>({
#define OP(enumerator, name, arity, typing, marks, encoding, evaluation, help)                                         \
    {Op::enumerator, name, arity, Typing::typing, strongestOf(spellOut(marks)), encoding, help, spellOut(marks)},
#include "core/ir/ops.def"
#undef OP
    });
}();

/// The table turned round, so that translating an instruction is one look-up.
template <std::size_t Size>
constexpr auto indexBy(std::uint32_t (*key)(Encoding)) {
    std::array<std::optional<Op>, Size> index{};
    for (const OpInfo& row : table) {
        if (key(row.encoding) != 0) {
            index.at(key(row.encoding)) = std::optional(row.op);
        }
    }
    return index;
}

constexpr auto byOpcode = indexBy<static_cast<std::size_t>(OpAtomicFAddEXT) + 1>(
    [](Encoding encoding) { return encoding.glsl == 0 ? static_cast<std::uint32_t>(encoding.opcode) : 0; });
constexpr auto byGlsl = indexBy<GLSLstd450Count>([](Encoding encoding) { return encoding.glsl; });

} // namespace

std::span<const OpInfo> opTable() {
    return table;
}

const OpInfo& info(Op op) {
    return table[static_cast<std::size_t>(op)];
}

std::optional<Op> opForOpcode(spv::Op opcode) {
    const auto index = static_cast<std::size_t>(opcode);
    return index < byOpcode.size() ? byOpcode[index] : std::nullopt;
}

std::optional<Op> opForGlsl(std::uint32_t number) {
    return number < byGlsl.size() ? byGlsl[number] : std::nullopt;
}

} // namespace phiscope::ir
