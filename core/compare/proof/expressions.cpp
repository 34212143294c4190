#include "core/compare/proof/expressions.h"

#include <algorithm>
#include <map>

namespace phiscope::compare {
namespace {

using NodeKind = ExpressionNode::Kind;

constexpr std::uint32_t deepestRecursion = 1'500;

void sortOperands(ExpressionNode& node) {
    if (node.kind == NodeKind::Symmetric) {
        std::ranges::sort(node.operands);
    } else if ((node.kind == NodeKind::Sum || node.kind == NodeKind::Product) &&
               !std::ranges::is_sorted(node.operands)) {
        std::vector<std::pair<Expression, std::uint64_t>> pairs;
        for (std::size_t at = 0; at < node.operands.size(); ++at) {
            pairs.emplace_back(node.operands[at], node.numbers[at]);
        }
        std::ranges::sort(pairs);
        for (std::size_t at = 0; at < pairs.size(); ++at) {
            std::tie(node.operands[at], node.numbers[at]) = pairs[at];
        }
    }
}

} // namespace

Expression Expressions::intern(ExpressionNode node) {
    budget_.spend(1 + node.operands.size() / 4);
    Hash hash = hashOf(node.kind, node.shape.kind, node.shape.width, node.label, node.operands.size());
    for (const Expression operand : node.operands) {
        hash = hashOf(hash, operand);
        node.loopDepth =
            node.kind == NodeKind::Final ? node.loopDepth : std::max(node.loopDepth, (*this)[operand].loopDepth);
    }
    for (const std::uint64_t number : node.numbers) {
        hash = hashOf(hash, number);
        if (node.kind == NodeKind::Truth || node.kind == NodeKind::Choice) {
            node.loopDepth = std::max(node.loopDepth, conditions.loopDepth(static_cast<Condition>(number)));
        }
    }
    const auto [found, isNew] =
        unique_.try_emplace(hashOf(hash, node.loopDepth), static_cast<Expression>(nodes_.size()));
    if (isNew) {
        nodes_.push_back(std::move(node));
    }
    return found->second;
}

Expression Expressions::make(ExpressionNode node) {
    sortOperands(node);
    const bool isBoolean = node.shape == booleanShape;
    const Expression made = intern(std::move(node));
    if (!isBoolean) {
        return made;
    }
    const auto [atom, isNew] = atoms_.try_emplace(made);
    if (isNew) {
        atom->second = conditions.addAtom(static_cast<std::uint32_t>(made), (*this)[made].loopDepth);
    }
    return truth(atom->second);
}

Expression Expressions::constant(eval::Shape shape, std::uint64_t bits) {
    if (shape == booleanShape) {
        return truth(bits != 0 ? Condition::Always : Condition::Never);
    }
    return intern({.kind = NodeKind::Constant, .shape = shape, .numbers = {bits & lowBits(shape.width)}});
}

Expression Expressions::opaque(Hash label, eval::Shape shape, std::vector<Expression> operands) {
    return make({NodeKind::Opaque, shape, label, std::move(operands)});
}

Expression Expressions::truth(Condition condition) {
    return intern({.kind = NodeKind::Truth, .shape = booleanShape, .numbers = {static_cast<std::uint64_t>(condition)}});
}

Condition Expressions::conditionOf(Expression boolean) const {
    if ((*this)[boolean].kind != NodeKind::Truth) {
        throw NoProof();
    }
    return static_cast<Condition>((*this)[boolean].numbers[0]);
}

std::optional<std::uint64_t> Expressions::bitsOf(Expression expression) const {
    const ExpressionNode& node = (*this)[expression];
    return node.kind == NodeKind::Constant ? std::optional(node.numbers[0]) : std::nullopt;
}

Expression Expressions::choose(std::span<const Case> cases) {
    if (std::ranges::all_of(cases, [&](const Case& each) { return each.value == cases.front().value; })) {
        return cases.front().value;
    }
    std::map<Expression, Condition> byValue;
    Condition anyCase = Condition::Never;
    const auto add = [&](Condition when, Expression value) {
        budget_.spend();
        if (when != Condition::Never) {
            byValue[value] = conditions.either(byValue[value], when);
        }
    };
    for (const auto [when, value] : cases) {
        const ExpressionNode& node = (*this)[value];
        anyCase = conditions.either(anyCase, when);
        if (node.kind != NodeKind::Choice) {
            add(when, value);
            continue;
        }
        for (std::size_t at = 0; at < node.operands.size(); ++at) {
            add(conditions.both(when, static_cast<Condition>(node.numbers[at])), node.operands[at]);
        }
    }
    if (byValue.size() <= 1) {
        return byValue.empty() ? cases.front().value : given(byValue.begin()->first, anyCase);
    }
    ExpressionNode choice{NodeKind::Choice, (*this)[cases.front().value].shape};
    if (choice.shape == booleanShape) {
        Condition holds = Condition::Never;
        for (const auto& [value, when] : byValue) {
            holds = conditions.either(holds, conditions.both(when, conditionOf(value)));
        }
        return truth(conditions.given(holds, anyCase));
    }
    for (const auto& [value, when] : byValue) {
        choice.operands.push_back(value);
        choice.numbers.push_back(static_cast<std::uint64_t>(conditions.given(when, anyCase)));
    }
    return intern(std::move(choice));
}

Expression Expressions::given(Expression expression, Condition known) {
    const ExpressionNode& node = (*this)[expression];
    if (known == Condition::Always || (node.kind != NodeKind::Truth && node.kind != NodeKind::Choice)) {
        return expression;
    }
    if (node.kind == NodeKind::Truth) {
        return truth(conditions.given(conditionOf(expression), known));
    }
    ExpressionNode choice{NodeKind::Choice, node.shape};
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
        budget_.spend();
        if (const Condition when = conditions.given(static_cast<Condition>(node.numbers[at]), known);
            when != Condition::Never) {
            choice.operands.push_back(node.operands[at]);
            choice.numbers.push_back(static_cast<std::uint64_t>(when));
        }
    }
    return choice.operands.size() == 1 ? choice.operands.front() : intern(std::move(choice));
}

Condition Expressions::after(LoopExit& exit, Condition condition) {
    if (conditions.loopDepth(condition) < exit.depth) {
        return condition;
    }
    const auto replace = [&](std::uint32_t atom) { return conditionOf(after(exit, static_cast<Expression>(atom))); };
    return conditions.substitute(conditions.given(condition, exit.isLast), exit.depth, replace, exit.conditions);
}

Expression Expressions::after(LoopExit& exit, Expression expression) {
    if ((*this)[expression].loopDepth < exit.depth) {
        return expression;
    }
    if (const auto known = exit.values.find(expression); known != exit.values.end()) {
        return known->second;
    }
    if (++recursion_ > deepestRecursion) {
        throw NoProof();
    }
    const Expression result = rebuildAfter(exit, expression);
    --recursion_;
    return exit.values[expression] = result;
}

// Only what the loop carries is wrapped, so it makes no difference whether a value is computed in the last trip or
// after it.
Expression Expressions::rebuildAfter(LoopExit& exit, Expression expression) {
    const ExpressionNode& node = (*this)[expression];
    if (node.kind == NodeKind::Truth) {
        return truth(after(exit, conditionOf(expression)));
    }
    if (node.kind == NodeKind::Carried || node.kind == NodeKind::Final) {
        return make(
            {NodeKind::Final, node.shape, 0, {expression}, {static_cast<std::uint64_t>(exit.isLast)}, exit.depth - 1});
    }
    if (node.kind == NodeKind::Choice) {
        std::vector<Case> cases;
        for (std::size_t at = 0; at < node.operands.size(); ++at) {
            const Condition when = after(exit, static_cast<Condition>(node.numbers[at]));
            if (when != Condition::Never) {
                cases.push_back({when, after(exit, node.operands[at])});
            }
        }
        return choose(cases);
    }
    ExpressionNode rebuilt{node.kind, node.shape, node.label, {}, node.numbers};
    for (const Expression operand : node.operands) {
        rebuilt.operands.push_back(after(exit, operand));
    }
    return make(std::move(rebuilt));
}

} // namespace phiscope::compare
