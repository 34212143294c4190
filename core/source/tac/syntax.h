#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Three-address code as it was typed, and then as blocks.

namespace phiscope::source::tac {

enum class Type : std::uint8_t { Bool, Int, Float };

enum class Operator : std::uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Abs,
    Min,
    Max,
    BitAnd,
    BitOr,
    BitXor,
    BitNot,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Not,
    /// `c ? a : b`
    Choose,
    Sqrt,
    ToInt,
    ToFloat,
};

struct Expression {
    /// Nothing deeper is read, so what walks an expression may recurse.
    static constexpr std::uint32_t maxDepth = 200;

    enum class Kind : std::uint8_t {
        Number,
        Variable,
        /// Of the array `name`, at its one operand.
        Element,
        /// The `...` of a textbook, or what `read` reads: an input of its own.
        Unknown,
        Operation,
    };

    Kind kind = Kind::Number;
    std::string name;
    /// Of a number.
    Type type = Type::Int;
    double number = 0;
    Operator op = Operator::Add;
    std::vector<Expression> operands;
    std::uint32_t depth = 1;
};

struct Statement {
    enum class Kind : std::uint8_t {
        /// `name:`, which starts a block.
        Label,
        /// `(name)`, which numbers a statement. It starts a block only as a target.
        Number,
        /// `values` has the variable, or the array with its length as the index.
        Declare,
        /// `values` has the variable or the element, and then the value.
        Assign,
        Print,
        Jump,
        /// On `values[0]`, with the target for true first.
        Branch,
        /// On `values[0]`, with the default target first and then one for each of `cases`.
        Switch,
        Return,
    };

    Kind kind = Kind::Label;
    std::uint32_t line = 1;
    std::string name;
    /// Of a declaration.
    Type type = Type::Int;
    std::vector<Expression> values;
    /// An empty one means the next statement.
    std::vector<std::string> targets;
    std::vector<std::int32_t> cases;
};

struct Block {
    std::string name;
    std::uint32_t line = 1;
    /// Assignments and prints.
    std::vector<Statement> body;
    /// A jump, a branch, a switch or a return.
    Statement exit;
    /// The exit's targets, as indices of blocks.
    std::vector<std::uint32_t> successors;
    bool isReachable = false;
};

struct Program {
    std::vector<Statement> declarations;
    /// In the order of the text. Nothing goes to the first.
    std::vector<Block> blocks;
};

} // namespace phiscope::source::tac
