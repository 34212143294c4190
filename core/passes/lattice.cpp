#include "core/passes/lattice.h"

#include "core/eval/constant.h"
#include "core/passes/known_result.h"

#include <algorithm>

namespace phiscope::passes {
namespace {

using ir::Op;
using ir::ValueId;

/// The bits of the operand that settles an op's result alone, which is then that operand. No float does: 0 × ∞ is NaN.
std::optional<std::uint64_t> absorbingBits(Op op) {
    switch (op) {
    case Op::IMul:
    case Op::BitwiseAnd:
    case Op::LogicalAnd: return 0;
    case Op::BitwiseOr:
    case Op::LogicalOr: return UINT64_MAX;
    default: return std::nullopt;
    }
}

std::string whyUnknowable(const ir::Module& module, ValueId value) {
    const ir::Effects effects = ir::info(module[value].op).effects;
    if (module[value].op == Op::Call) {
        return "it comes from a call";
    }
    if (ir::isCarried(module[value].op)) {
        return "the IR does not model it";
    }
    if (effects.reads || effects.writes) {
        return "it is read when the shader runs";
    }
    if (effects.convergent) {
        return "it depends on other invocations";
    }
    return "it has a decoration that a constant would lose";
}

} // namespace

trace::Word LatticeValue::word() const {
    if (constant) {
        return constant;
    }
    return isTop() ? "⊤" : "⊥";
}

LatticeValue meet(LatticeValue first, LatticeValue second) {
    if (first.isTop()) {
        return second;
    }
    return second.isTop() || first == second ? first : LatticeValue::bottom();
}

bool Lattice::tracks(ValueId value) const {
    return module_[value].block && module_.typeOf(value).phiRule == ir::PhiRule::Allowed &&
           eval::shapeOf(module_.types, module_[value].type);
}

LatticeValue Lattice::operator[](ValueId value) const {
    if (module_[value].op == Op::Constant) {
        return LatticeValue::of(value);
    }
    return tracks(value) ? values_[value.index] : LatticeValue::bottom();
}

Lattice::Finding Lattice::evaluate(ValueId value) const {
    if (!canBeKnown(module_, value)) {
        return {LatticeValue::bottom(), {whyUnknowable(module_, value)}};
    }
    if (auto finding = module_[value].op == Op::Select ? evaluateChoice(value) : evaluateAbsorbed(value)) {
        return std::move(*finding);
    }
    std::vector<ValueId> constants;
    trace::Words given;
    for (const ValueId operand : module_.operands(value)) {
        const ValueId constant = (*this)[operand].constant;
        if (!constant) {
            return {LatticeValue::bottom(), {operand, tracks(operand) ? " is ⊥" : " is not known before the run"}};
        }
        constants.push_back(constant);
        if (constant != operand && std::ranges::count(given, trace::refOf(operand), trace::refOf) == 0) {
            given.insert(given.end(), {given.empty() ? "" : " and ", operand, " is ", constant});
        }
    }
    const ValueId result = constantResult(builder_, value, constants);
    if (!result) {
        return {LatticeValue::bottom(), {"its result for these constants is left to the device"}};
    }
    return {LatticeValue::of(result), given.empty() ? trace::Words{"its operands are constants"} : given};
}

std::optional<Lattice::Finding> Lattice::evaluateChoice(ValueId select) const {
    const auto operands = module_.operands(select);
    const ValueId condition = (*this)[operands[0]].constant;
    if (condition && module_.typeOf(condition).kind == ir::TypeKind::Bool) {
        const ValueId chosen = operands[module_.constantBits(condition) != 0 ? 1 : 2];
        return Finding{(*this)[chosen], {"its condition is ", condition, ", which chooses ", chosen}};
    }
    if (const LatticeValue either = meet((*this)[operands[1]], (*this)[operands[2]]); either.constant) {
        return Finding{either, {"both its choices are ", either.constant}};
    }
    return std::nullopt;
}

std::optional<Lattice::Finding> Lattice::evaluateAbsorbed(ValueId value) const {
    const std::optional<std::uint64_t> bits = absorbingBits(module_[value].op);
    if (!bits) {
        return std::nullopt;
    }
    for (const ValueId operand : module_.operands(value)) {
        const ValueId constant = (*this)[operand].constant;
        if (constant && constant == builder_.constant(module_[constant].type, {*bits})) {
            return Finding{LatticeValue::of(builder_.constant(module_[value].type, {*bits})),
                           {"one operand is ", constant, ", so the other does not matter"}};
        }
    }
    return std::nullopt;
}

} // namespace phiscope::passes
