#include "core/explain/compact/formula_matcher.h"

#include "core/ir/builder.h"
#include "core/spirv/glsl_names.h"
#include "core/translate/formula.h"

#include <algorithm>

namespace phiscope::compact {

using ir::ValueId;

std::optional<FormulaMatcher::Pattern> FormulaMatcher::expand(const translator::Formula& formula, ir::TypeId result,
                                                              const std::vector<ir::TypeId>& operands) {
    if (!scratch_) {
        scratch_.emplace();
        scratch_->types = module_.types;
    }
    ir::Builder builder(*scratch_);
    const ir::NodeId function = builder.declareFunction({.returnType = builder.types().voidType()});
    builder.beginFunction(function);
    Pattern pattern{.call = {.formula = formula.name}, .begin = scratch_->valueCount()};
    std::vector<translator::Leaves> leaves;
    for (const ir::TypeId type : operands) {
        leaves.emplace_back();
        for (const ir::Types::Leaf& leaf : builder.types().leavesOf(type)) {
            leaves.back().push_back(builder.addParameter(function, leaf.type));
        }
        pattern.call.arguments.push_back({leaves.back(), type});
    }
    builder.onAdded = [&](ValueId part) { pattern.call.parts.push_back(part); };
    try {
        pattern.call.results = formula.build(builder, result, leaves);
    } catch (const ir::TypeError&) {
        return std::nullopt;
    }
    pattern.end = scratch_->valueCount();
    const Call& call = pattern.call;
    const auto isPart = [&](ValueId value) { return std::ranges::binary_search(call.parts, value); };
    // One that ends by storing through a pointer is more than a value.
    if (call.results.empty() || !std::ranges::all_of(call.results, isPart) ||
        call.results.back() != call.parts.back()) {
        return std::nullopt;
    }
    return pattern;
}

const FormulaMatcher::Pattern* FormulaMatcher::patternFor(spirv::InstructionId origin) {
    const spirv::Module& source = module_.source();
    const spirv::Instruction& instruction = source[origin];
    const bool isGlsl = spirv::isGlslInstruction(source, instruction);
    const translator::Formula* formula = isGlsl ? translator::formulaForGlsl(instruction.operand(1))
                                                : translator::formulaForOpcode(instruction.opcode());
    if (formula == nullptr) {
        return nullptr;
    }
    std::vector<ir::TypeId> operands;
    for (const spirv::Id operand : instruction.operands().subspan(isGlsl ? 2 : 0)) {
        const spirv::Instruction* definition = source.find(operand);
        operands.push_back(definition != nullptr ? module_.types.withSpirvId(definition->type()) : ir::TypeId());
    }
    std::vector<ir::TypeId> types = operands;
    types.push_back(module_.types.withSpirvId(instruction.type()));
    if (std::ranges::find(types, ir::TypeId()) != types.end()) {
        return nullptr;
    }
    const auto [entry, isNew] = patterns_.try_emplace({formula->name, types});
    if (isNew) {
        entry->second = expand(*formula, types.back(), operands);
    }
    return entry->second ? &*entry->second : nullptr;
}

/// In all but their operands. The scratch module has the same types under the same ids.
bool FormulaMatcher::isAlike(ValueId expected, ValueId found) const {
    const ir::Module& scratch = *scratch_;
    if (!found || scratch[expected].op != module_[found].op || scratch[expected].type != module_[found].type ||
        scratch.operands(expected).size() != module_.operands(found).size()) {
        return false;
    }
    const auto wanted = scratch.literals(expected);
    const auto literals = module_.literals(found);
    return std::equal(wanted.begin(), wanted.end(), literals.begin(), literals.end());
}

std::optional<Call> FormulaMatcher::match(ValueId first) {
    const spirv::InstructionId origin = module_[first].origin;
    const Pattern* pattern = origin && module_.hasSource() ? patternFor(origin) : nullptr;
    if (pattern == nullptr) {
        return std::nullopt;
    }
    std::vector<ValueId> counterparts(pattern->end - pattern->begin);
    const auto counterpartOf = [&](ValueId expected) -> ValueId& {
        return counterparts[expected.index - pattern->begin];
    };
    const auto unify = [&](ValueId expected, ValueId found) {
        if ((*scratch_)[expected].flags.global) {
            return isAlike(expected, found);
        }
        ValueId& known = counterpartOf(expected);
        known = known ? known : found;
        return known == found;
    };
    ValueId at = first;
    for (const ValueId part : pattern->call.parts) {
        if (!isAlike(part, at) || module_[at].origin != origin) {
            return std::nullopt;
        }
        const auto expected = scratch_->operands(part);
        const auto found = module_.operands(at);
        if (!std::equal(expected.begin(), expected.end(), found.begin(), unify)) {
            return std::nullopt;
        }
        counterpartOf(part) = at;
        at = module_[at].next;
    }

    Call call = pattern->call;
    std::ranges::transform(call.parts, call.parts.begin(), counterpartOf);
    std::ranges::transform(call.results, call.results.begin(), counterpartOf);
    for (Argument& argument : call.arguments) {
        std::ranges::transform(argument.values, argument.values.begin(), counterpartOf);
        if (std::ranges::find(argument.values, ValueId()) != argument.values.end()) {
            return std::nullopt;
        }
    }
    return call;
}

} // namespace phiscope::compact
