#include "core/explain/compact/widths.h"

#include "core/explain/compact/notation.h"
#include "core/ir/printer.h"

#include <algorithm>

namespace phiscope::compact {
namespace {

/// Longer than any line, and short enough that no sum of widths overflows.
constexpr std::size_t widestPiece = UINT8_MAX;
/// A comma and a space, or a pair of brackets.
constexpr int punctuation = 2;

int lengthOf(std::string_view text) {
    return static_cast<int>(std::min(text.size(), widestPiece));
}

int digitsOf(std::uint32_t number) {
    int digits = 1;
    for (; number >= 10; number /= 10) {
        ++digits;
    }
    return digits;
}

} // namespace

Widths::Widths(const ir::Module& module) : module_(module), constants_(module.valueCount()) {}

int Widths::ofName(ir::ValueId value) {
    if (!value) {
        return 1;
    }
    const ir::Instruction instruction = module_[value];
    if (instruction.flags.global) {
        std::uint8_t& width = constants_[value.index];
        width = width != 0 ? width : static_cast<std::uint8_t>(lengthOf(ir::valueName(module_, value)));
        return width;
    }
    if (!instruction.name) {
        return 1 + digitsOf(value.index);
    }
    const ir::Name name = module_.names[instruction.name];
    return lengthOf(module_.names[name.symbol]) + 1 + digitsOf(name.number);
}

int Widths::ofSteps(ir::ValueId access) const {
    const auto operands = module_.operands(access);
    int width = 0;
    ir::TypeId type = module_.typeOf(operands[0]).element;
    for (std::uint32_t at = 1; at < operands.size() && type; ++at) {
        const ir::Type& whole = module_.types[type];
        const std::uint64_t index =
            module_[operands[at]].op == ir::Op::Constant ? module_.constantBits(operands[at]) : 0;
        const bool isMember = whole.kind == ir::TypeKind::Struct && index < whole.members.size();
        width += isMember ? std::max(lengthOf(whole.memberInfo[index].name), punctuation) : punctuation;
        type = isMember ? whole.members[index] : whole.element;
    }
    return width;
}

int Widths::ofOperation(ir::ValueId value) const {
    const ir::Op op = module_[value].op;
    const auto literals = static_cast<int>(module_.literals(value).size());
    // An operator has a space on each side, and now and then brackets.
    if (const auto infix = infixOf(op)) {
        return lengthOf(infix->sign) + 3;
    }
    if (op == ir::Op::Access) {
        return ofSteps(value);
    }
    if ((op == ir::Op::Load || op == ir::Op::Store) && literals == 0) {
        return 0;
    }
    if (op == ir::Op::Extract || isSwizzle(module_, value) || !prefixOf(op).empty()) {
        return 1 + literals;
    }
    const int pieces = static_cast<int>(module_.operands(value).size()) + 2 * literals;
    return lengthOf(ir::info(op).name) + punctuation * pieces;
}

int Widths::ofOperation(const Call& call) const {
    const bool isConstructor = call.formula.empty();
    const std::string_view name =
        isConstructor ? std::string_view(module_.typeOf(call.parts.back()).name) : call.formula;
    int width = isProduct(name) ? 0 : lengthOf(name);
    for (const Argument& argument : call.arguments) {
        const auto letters = static_cast<int>(isConstructor ? argument.extracts.size() : 0);
        width += punctuation * static_cast<int>(argument.values.size()) + letters;
    }
    return width;
}

} // namespace phiscope::compact
