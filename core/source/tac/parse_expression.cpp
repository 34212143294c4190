#include "core/source/tac/parse_expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

namespace phiscope::source::tac {
namespace {

constexpr std::size_t longestName = 200;

struct Infix {
    std::string_view spelling;
    Operator op;
    int precedence;
};

constexpr int comparing = 6;
constexpr Infix infixes[] = {
    {"||", Operator::Or, 1},
    {"or", Operator::Or, 1},
    {"&&", Operator::And, 2},
    {"and", Operator::And, 2},
    {"|", Operator::BitOr, 3},
    {"^", Operator::BitXor, 4},
    {"xor", Operator::BitXor, 4},
    {"&", Operator::BitAnd, 5},
    {"==", Operator::Equal, comparing},
    {"=", Operator::Equal, comparing},
    {"!=", Operator::NotEqual, comparing},
    {"<", Operator::Less, 7},
    {"<=", Operator::LessOrEqual, 7},
    {">", Operator::Greater, 7},
    {">=", Operator::GreaterOrEqual, 7},
    {"<<", Operator::ShiftLeft, 8},
    {">>", Operator::ShiftRight, 8},
    {"+", Operator::Add, 9},
    {"-", Operator::Subtract, 9},
    {"*", Operator::Multiply, 10},
    {"/", Operator::Divide, 10},
    {"div", Operator::Divide, 10},
    {"%", Operator::Remainder, 10},
    {"mod", Operator::Remainder, 10},
};

struct BuiltIn {
    std::string_view spelling;
    Operator op;
    std::size_t operands;
};

constexpr BuiltIn builtIns[] = {
    {"abs", Operator::Abs, 1},
    {"min", Operator::Min, 2},
    {"max", Operator::Max, 2},
    {"sqrt", Operator::Sqrt, 1},
    {"int", Operator::ToInt, 1},
    {"float", Operator::ToFloat, 1},
    {"inttofloat", Operator::ToFloat, 1},
};

template <typename Row>
const Row* rowSeen(const Cursor& cursor, std::span<const Row> rows) {
    const auto found = std::ranges::find_if(rows, [&](const Row& row) { return cursor.sees({row.spelling}); });
    return found != rows.end() ? &*found : nullptr;
}

Error tooDeep(const Cursor& cursor) {
    return cursor.error(fmt::format(
        "this expression nests deeper than the limit of {} levels: split it into statements", Expression::maxDepth));
}

void addOperand(const Cursor& cursor, Expression& to, Expression operand) {
    to.depth = std::max(to.depth, operand.depth + 1);
    if (to.depth > Expression::maxDepth) {
        throw tooDeep(cursor);
    }
    to.operands.push_back(std::move(operand));
}

template <typename Number, typename... Base>
bool readsWhole(std::string_view digits, Number& number, Base... base) {
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base...);
    return fault == std::errc() && end == digits.data() + digits.size();
}

Expression parseNumber(Cursor& cursor, bool isNegative) {
    const std::string_view text = cursor.peek().text;
    const double sign = isNegative ? -1 : 1;
    Expression result;
    std::uint32_t bits = 0;
    if ((text.starts_with("0x") || text.starts_with("0X")) && readsWhole(text.substr(2), bits, 16)) {
        result.number = static_cast<std::int32_t>(isNegative ? 0 - bits : bits);
    } else if (text.find_first_not_of("0123456789") == std::string_view::npos) {
        if (!readsWhole(text, bits) || sign * bits > INT32_MAX || sign * bits < INT32_MIN) {
            throw cursor.error(fmt::format("{} does not fit an integer, which has 32 bits", text));
        }
        result.number = bits == 0 ? 0 : sign * bits;
    } else if (float real = 0; readsWhole(text.substr(0, text.size() - (text.ends_with('f') ? 1 : 0)), real)) {
        result.type = Type::Float;
        result.number = sign * real;
    } else {
        throw cursor.error(fmt::format("'{}' is not a number that an integer or a float of 32 bits can hold", text));
    }
    cursor.take();
    return result;
}

/// It recurses no deeper than `Expression::maxDepth`.
class ExpressionParser {
public:
    explicit ExpressionParser(Cursor& cursor) : cursor_(cursor) {}

    Expression whole() {
        Expression condition = chain(0);
        if (!cursor_.accept({"?"})) {
            return condition;
        }
        const Level level(*this);
        Expression choice = apply(Operator::Choose, std::move(condition));
        addOperand(cursor_, choice, whole());
        cursor_.expect(":");
        addOperand(cursor_, choice, whole());
        return choice;
    }

    Expression place() {
        if (cursor_.sees({"*", "&"})) {
            throw cursor_.error("there are no pointers in three-address code: use an array, as in a[i]");
        }
        Expression result{.kind = Expression::Kind::Variable, .name = parseName(cursor_, "a variable")};
        if (cursor_.accept({"["})) {
            result.kind = Expression::Kind::Element;
            addOperand(cursor_, result, whole());
            if (cursor_.sees({","}) || cursor_.sees({"["}, 1)) {
                throw cursor_.error(fmt::format("an array has one index: write {}[i * width + j]", result.name));
            }
            cursor_.expect("]");
        }
        return result;
    }

private:
    class Level {
    public:
        explicit Level(ExpressionParser& parser) : depth_(parser.depth_) {
            if (++depth_ > Expression::maxDepth) {
                throw tooDeep(parser.cursor_);
            }
        }
        ~Level() { --depth_; }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;

    private:
        std::uint32_t& depth_;
    };

    Expression apply(Operator op, Expression operand) {
        Expression result{.kind = Expression::Kind::Operation, .op = op};
        addOperand(cursor_, result, std::move(operand));
        return result;
    }

    Expression chain(int leastPrecedence) {
        Expression left = unary();
        for (const Infix* infix = rowSeen<Infix>(cursor_, infixes);
             infix != nullptr && infix->precedence >= leastPrecedence; infix = rowSeen<Infix>(cursor_, infixes)) {
            cursor_.take();
            left = operation(cursor_, infix->op, std::move(left), chain(infix->precedence + 1));
        }
        if (cursor_.sees({"**"})) {
            throw cursor_.error("there is no operator for powers: multiply, as in x * x");
        }
        return left;
    }

    Expression unary() {
        const Level level(*this);
        const Token::Kind next = cursor_.peek(1).kind;
        const bool isMinusWord =
            cursor_.sees({"minus", "uminus"}) && (next == Token::Kind::Word || next == Token::Kind::Number);
        if (cursor_.sees({"-"}) || isMinusWord) {
            cursor_.take();
            return next == Token::Kind::Number ? parseNumber(cursor_, true) : apply(Operator::Negate, unary());
        }
        if (cursor_.accept({"+"})) {
            return unary();
        }
        if (cursor_.accept({"!"})) {
            return apply(Operator::Not, unary());
        }
        // As in speech, `not a < b` denies the comparison.
        if (cursor_.accept({"not"})) {
            return apply(Operator::Not, chain(comparing));
        }
        if (cursor_.accept({"~"})) {
            return apply(Operator::BitNot, unary());
        }
        if (cursor_.sees({"("}) && cursor_.sees({"int", "float"}, 1) && cursor_.sees({")"}, 2)) {
            cursor_.take();
            const Operator cast = cursor_.sees({"int"}) ? Operator::ToInt : Operator::ToFloat;
            cursor_.take();
            cursor_.take();
            return apply(cast, unary());
        }
        return primary();
    }

    Expression primary() {
        if (cursor_.peek().kind == Token::Kind::Number) {
            return parseNumber(cursor_, false);
        }
        if (cursor_.accept({"("})) {
            Expression inner = whole();
            cursor_.expect(")");
            return inner;
        }
        if (cursor_.accept({"...", "?"})) {
            return {.kind = Expression::Kind::Unknown};
        }
        if (cursor_.sees({"true", "false"})) {
            const double truth = cursor_.sees({"true"}) ? 1 : 0;
            cursor_.take();
            return {.type = Type::Bool, .number = truth};
        }
        const bool isWord = cursor_.peek().kind == Token::Kind::Word;
        if ((!isWord && !cursor_.sees({"*", "&"})) || cursor_.sees({"goto", "then", "else", "if"})) {
            throw cursor_.expected("a value");
        }
        const bool isCall =
            cursor_.sees({"("}, 1) || (cursor_.sees({"call"}) && cursor_.peek(1).kind == Token::Kind::Word);
        return isWord && isCall ? call() : place();
    }

    Expression call() {
        if (cursor_.sees({"read", "input"}) && cursor_.sees({")"}, 2)) {
            cursor_.take();
            cursor_.take();
            cursor_.take();
            return {.kind = Expression::Kind::Unknown};
        }
        if (cursor_.sees({"phi", "φ", "ϕ", "Φ"})) {
            throw cursor_.error("phis are placed for you: type the code as it is before SSA");
        }
        const BuiltIn* builtIn = rowSeen<BuiltIn>(cursor_, builtIns);
        if (builtIn == nullptr) {
            throw cursor_.error(
                fmt::format("'{}' cannot be called: the only functions are abs, min, max, sqrt, int and "
                            "float. Write ... for a value that is not known",
                            cursor_.peek(cursor_.sees({"("}, 1) ? 0 : 1).text));
        }
        cursor_.take();
        cursor_.take();
        Expression result = apply(builtIn->op, whole());
        while (cursor_.accept({","})) {
            addOperand(cursor_, result, whole());
        }
        if (result.operands.size() != builtIn->operands) {
            throw cursor_.error(
                fmt::format("{} takes {}", builtIn->spelling, builtIn->operands == 1 ? "one value" : "two values"));
        }
        cursor_.expect(")");
        return result;
    }

    Cursor& cursor_;
    std::uint32_t depth_ = 0;
};

} // namespace

Expression parseExpression(Cursor& cursor) {
    return ExpressionParser(cursor).whole();
}

Expression parsePlace(Cursor& cursor) {
    return ExpressionParser(cursor).place();
}

std::string parseName(Cursor& cursor, std::string_view what) {
    if (cursor.peek().kind != Token::Kind::Word) {
        throw cursor.expected(what);
    }
    if (cursor.peek().text.size() > longestName) {
        throw cursor.error(fmt::format("this name is longer than the limit of {} bytes", longestName));
    }
    return std::string(cursor.take().text);
}

Expression operation(const Cursor& cursor, Operator op, Expression left, Expression right) {
    Expression result{.kind = Expression::Kind::Operation, .op = op};
    addOperand(cursor, result, std::move(left));
    addOperand(cursor, result, std::move(right));
    return result;
}

} // namespace phiscope::source::tac
