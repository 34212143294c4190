#pragma once

#include "core/compare/proof/conditions.h"
#include "core/eval/numbers.h"

#include <deque>
#include <span>

// Scalars as expressions of a shader's inputs. Two modules share one table, in which each expression exists once, so
// two values with one number are equal. Control flow is in the expressions, as in gated SSA.

namespace phiscope::compare {

enum class Expression : std::uint32_t {};

/// The shape of what is no number: an image, an address, the state of memory.
inline constexpr eval::Shape noNumber{eval::Kind::Int, 0, 1};
inline constexpr eval::Shape booleanShape{eval::Kind::Bool, 1, 1};

struct ExpressionNode {
    enum class Kind : std::uint8_t {
        /// `numbers` has its bits.
        Constant,
        /// Known only by its label and its operands, if it has any.
        Opaque,
        /// Likewise, and its operands may come in any order.
        Symmetric,
        /// Of its operands, each times the coefficient in `numbers`.
        Sum,
        /// Of its operands, each to the power in `numbers`.
        Product,
        /// Each operand where the Condition in `numbers` holds. No operand is a choice.
        Choice,
        /// Every boolean is one of these, with its Condition in `numbers`.
        Truth,
        /// What a loop carries round, in the current trip. Its operand is its first value.
        Carried,
        /// Its operand in the first trip in which the Condition in `numbers` holds.
        Final,
    };

    Kind kind{};
    eval::Shape shape;
    Hash label = 0;
    std::vector<Expression> operands;
    std::vector<std::uint64_t> numbers;
    /// It may vary with the trips of this many of the loops around it, and of no others.
    std::uint32_t loopDepth = 0;
};

struct Case {
    Condition when{};
    Expression value{};
};

/// The end of a loop, with what has been worked out for it.
struct LoopExit {
    /// Counted from 1.
    std::uint32_t depth = 0;
    /// That a trip is the last.
    Condition isLast{};
    std::unordered_map<Expression, Expression> values;
    std::unordered_map<Condition, Condition> conditions;
};

class Expressions {
public:
    explicit Expressions(Budget& budget) : conditions(budget), budget_(budget) {}

    Conditions conditions;

    /// It stays valid as more are made.
    const ExpressionNode& operator[](Expression expression) const {
        return nodes_[static_cast<std::size_t>(expression)];
    }
    /// Puts the operands in order where theirs does not matter, and makes an atom of a boolean.
    Expression make(ExpressionNode node);

    Expression constant(eval::Shape shape, std::uint64_t bits);
    Expression opaque(Hash label, eval::Shape shape, std::vector<Expression> operands = {});
    Expression truth(Condition condition);
    /// Throws NoProof for anything but a boolean.
    Condition conditionOf(Expression boolean) const;
    /// None for anything but a constant.
    std::optional<std::uint64_t> bitsOf(Expression expression) const;

    /// The cases must exclude each other. The result is for where one of them holds.
    Expression choose(std::span<const Case> cases);
    /// The simplest that is equal wherever `known` holds.
    Expression given(Expression expression, Condition known);

    /// What a value of a loop's last trip is to the code after the loop.
    Expression after(LoopExit& exit, Expression expression);
    Condition after(LoopExit& exit, Condition condition);

private:
    Expression intern(ExpressionNode node);
    Expression rebuildAfter(LoopExit& exit, Expression expression);

    Budget& budget_;
    std::deque<ExpressionNode> nodes_;
    std::unordered_map<Hash, Expression> unique_;
    std::unordered_map<Expression, Condition> atoms_;
    std::uint32_t recursion_ = 0;
};

} // namespace phiscope::compare
