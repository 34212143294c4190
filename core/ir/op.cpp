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

constexpr auto table = std::to_array<OpInfo>({
#define OP(enumerator, name, arity, typing, effect, encoding, evaluation, help)                                        \
    {Op::enumerator, name, arity, Typing::typing, Effect::effect, encoding, help},
#include "core/ir/ops.def"
#undef OP
});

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
