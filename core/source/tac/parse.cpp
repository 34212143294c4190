#include "core/source/tac/parse.h"

#include "core/source/tac/parse_expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace phiscope::source::tac {
namespace {

constexpr std::size_t mostErrors = 20;
constexpr std::size_t mostCases = 1000;
constexpr std::size_t longestNumberLabel = 9;

constexpr std::pair<std::string_view, Operator> compoundAssignments[] = {
    {"+=", Operator::Add},        {"-=", Operator::Subtract},    {"*=", Operator::Multiply}, {"/=", Operator::Divide},
    {"%=", Operator::Remainder},  {"&=", Operator::BitAnd},      {"|=", Operator::BitOr},    {"^=", Operator::BitXor},
    {"<<=", Operator::ShiftLeft}, {">>=", Operator::ShiftRight},
};

class StatementParser {
public:
    explicit StatementParser(std::string_view text) : cursor_(text) {}

    Parsed run() {
        while (cursor_.peek().kind != Token::Kind::End && parsed_.errors.size() < mostErrors) {
            try {
                labelledStatement();
            } catch (const Error& error) {
                parsed_.errors.push_back(error.diagnostic());
                while (cursor_.peek().kind != Token::Kind::End && cursor_.peek().text != "\n") {
                    cursor_.take();
                }
            }
            cursor_.take();
        }
        return std::move(parsed_);
    }

private:
    using Kind = Statement::Kind;

    void add(Statement statement) {
        statement.line = line_;
        parsed_.statements.push_back(std::move(statement));
    }

    void add(Kind kind, Expression first, Expression second) {
        Statement statement{.kind = kind};
        statement.values.push_back(std::move(first));
        statement.values.push_back(std::move(second));
        add(std::move(statement));
    }

    bool seesWholeNumber(std::size_t ahead = 0, std::string_view ending = {}) const {
        const Token& token = cursor_.peek(ahead);
        const std::size_t digits = std::min(token.text.find_first_not_of("0123456789"), token.text.size());
        return digits > 0 && digits <= longestNumberLabel && token.text.substr(digits) == ending;
    }

    bool seesArrow(std::size_t ahead) const {
        return cursor_.sees({"<"}, ahead) && cursor_.sees({"-"}, ahead + 1) && cursor_.touchesNext(ahead);
    }

    bool acceptAssignmentSign() {
        if (seesArrow(0)) {
            cursor_.take();
            return cursor_.accept({"-"});
        }
        return cursor_.accept({"=", ":="});
    }

    /// A word such as `print` or `end` is a variable's name where it is assigned to.
    bool seesAssignment() const {
        const auto isSeen = [&](const auto& row) { return cursor_.sees({row.first}, 1); };
        return cursor_.sees({"=", ":=", "["}, 1) || seesArrow(1) || std::ranges::any_of(compoundAssignments, isSeen);
    }

    bool acceptLabel() {
        if (cursor_.sees({":"}, 1) && (cursor_.peek().kind == Token::Kind::Word || seesWholeNumber())) {
            add({.kind = Kind::Label, .name = target()});
            cursor_.take();
            return true;
        }
        const bool isBracketed = cursor_.sees({"("}) && seesWholeNumber(1) && cursor_.sees({")"}, 2);
        if (!isBracketed && !seesWholeNumber() && !seesWholeNumber(0, ".")) {
            return false;
        }
        cursor_.accept({"("});
        const std::string_view number = cursor_.take().text;
        add({.kind = Kind::Number, .name = std::string(number.substr(0, number.find('.')))});
        cursor_.accept({")"});
        cursor_.accept({":"});
        return true;
    }

    void labelledStatement() {
        line_ = cursor_.peek().line;
        while (acceptLabel()) {
        }
        if (!cursor_.endsStatement()) {
            statement();
        }
        if (!cursor_.endsStatement()) {
            throw cursor_.expected("the end of the statement");
        }
    }

    void statement() {
        if (cursor_.peek().kind == Token::Kind::Word && seesAssignment()) {
            assignment();
        } else if (acceptGoto()) {
            add({.kind = Kind::Jump, .targets = {target()}});
        } else if (cursor_.accept({"if", "iftrue"})) {
            branch(false);
        } else if (cursor_.accept({"iffalse", "ifnot", "ifz", "unless"})) {
            branch(true);
        } else if (cursor_.accept({"switch"})) {
            multiWayBranch();
        } else if (cursor_.accept({"return", "ret", "halt", "stop", "exit", "end"})) {
            add({.kind = Kind::Return, .values = valueList()});
        } else if (cursor_.accept({"print", "write", "output", "use"})) {
            print();
        } else if (cursor_.accept({"read", "input"})) {
            read();
        } else if (cursor_.sees({"int", "float"})) {
            declaration();
        } else if (cursor_.accept({"..."})) {
            // `... = x` is how a textbook shows a use of x, and `...` alone stands for code that does not matter.
            if (acceptAssignmentSign()) {
                print();
            }
        } else if (cursor_.sees({"("})) {
            branch(false);
        } else if (!cursor_.accept({"nop", "skip"})) {
            refuseOtherLanguages();
            assignment();
        }
    }

    void refuseOtherLanguages() const {
        if (cursor_.sees({"while", "for", "do", "repeat", "until", "break", "continue", "{", "}"})) {
            throw cursor_.error(fmt::format("three-address code has no '{}': use labels and 'if ... goto', or write "
                                            "a function in C's style in a .c file",
                                            cursor_.peek().text));
        }
        if (cursor_.sees({"else"})) {
            throw cursor_.error("'else' belongs on the line of its 'if', as in: if a < b goto L else goto M");
        }
        const bool isWord = cursor_.peek().kind == Token::Kind::Word;
        if (cursor_.sees({"call", "param"}) || (isWord && cursor_.sees({"("}, 1))) {
            throw cursor_.error("there are no calls in three-address code: write 'print x' for a use of x, and "
                                "'x = ...' for a value that is not known");
        }
        if (!isWord && !cursor_.sees({"*", "&"})) {
            throw cursor_.expected("a label or a statement");
        }
    }

    void assignment() {
        Expression place = parsePlace(cursor_);
        if (acceptAssignmentSign()) {
            return add(Kind::Assign, std::move(place), parseExpression(cursor_));
        }
        for (const auto& [sign, op] : compoundAssignments) {
            if (cursor_.accept({sign})) {
                return add(Kind::Assign, place, operation(cursor_, op, place, parseExpression(cursor_)));
            }
        }
        if (cursor_.sees({"+", "-"}) && cursor_.sees({cursor_.peek().mark}, 1)) {
            const Operator op = cursor_.take().mark == "+" ? Operator::Add : Operator::Subtract;
            cursor_.take();
            return add(Kind::Assign, place, operation(cursor_, op, place, {.number = 1}));
        }
        throw cursor_.expected(fmt::format("'=' after the variable {0}, or ':' after the label {0}", place.name));
    }

    bool acceptGoto() {
        if (cursor_.sees({"go"}) && cursor_.sees({"to"}, 1)) {
            cursor_.take();
            return cursor_.accept({"to"});
        }
        return cursor_.accept({"goto", "jump", "jmp", "->"});
    }

    std::string target() {
        const bool isBracketed = cursor_.accept({"("});
        std::string name = seesWholeNumber() ? std::string(cursor_.take().text) : parseName(cursor_, "a label");
        if (isBracketed) {
            cursor_.expect(")");
        }
        return name;
    }

    /// After `then`, `else` or a case's colon, where `goto` may be left out.
    std::string armTarget() {
        if (!acceptGoto() && (seesAssignment() || cursor_.sees({"return", "print", "{"}))) {
            throw cursor_.error("only a jump can be conditional: give this statement a label, and go to that");
        }
        return target();
    }

    void branch(bool isNegated) {
        Statement statement{.kind = Kind::Branch};
        statement.values.push_back(parseExpression(cursor_));
        const bool seesJump = cursor_.sees({"goto", "go", "jump", "jmp", "->"});
        if (!cursor_.accept({"then"}) && !seesJump && !seesAssignment() && !cursor_.sees({"return", "print", "{"})) {
            throw cursor_.expected("'goto' after the condition");
        }
        statement.targets.push_back(armTarget());
        // An `else` may follow a `;`, or stand on the next line.
        std::size_t ahead = 0;
        while (cursor_.peek(ahead).kind == Token::Kind::Break) {
            ++ahead;
        }
        if (cursor_.sees({"else"}, ahead) && !cursor_.sees({":"}, ahead + 1)) {
            skipBreaks();
        }
        statement.targets.push_back(cursor_.accept({"else", ","}) ? armTarget() : "");
        if (isNegated) {
            std::swap(statement.targets[0], statement.targets[1]);
        }
        add(std::move(statement));
    }

    void skipBreaks() {
        while (cursor_.peek().kind == Token::Kind::Break) {
            cursor_.take();
        }
    }

    /// Moves on to the next `case` or `default`, if only separators stand before it.
    bool reachesArm() {
        std::size_t ahead = 0;
        while (cursor_.peek(ahead).kind == Token::Kind::Break || cursor_.sees({","}, ahead)) {
            ++ahead;
        }
        const bool isDefault = cursor_.sees({"default"}, ahead) ||
                               (ahead <= 1 && cursor_.sees({"else"}, ahead) && !cursor_.sees({":"}, ahead + 1));
        if (!isDefault && !cursor_.sees({"case"}, ahead)) {
            return false;
        }
        for (; ahead > 0; --ahead) {
            cursor_.take();
        }
        return true;
    }

    void multiWayBranch() {
        Statement statement{.kind = Kind::Switch, .targets = {""}};
        statement.values.push_back(parseExpression(cursor_));
        const bool hasGoto = acceptGoto();
        const bool hasBraces = cursor_.accept({"{"});
        cursor_.accept({":", "of"});
        const bool isList = hasGoto && !reachesArm();
        if (isList) {
            do {
                statement.cases.push_back(static_cast<std::int32_t>(statement.cases.size()));
                statement.targets.push_back(target());
            } while (!cursor_.sees({"default", "else"}, 1) && cursor_.accept({","}));
        }
        while (statement.targets.front().empty() && reachesArm()) {
            arm(statement);
        }
        if (statement.targets.size() == 1) {
            throw cursor_.expected("'goto A, B, C' or 'case 1: A' after the switch's value");
        }
        while (reachesArm() && cursor_.sees({"case"})) {
            arm(statement);
        }
        if (hasBraces) {
            skipBreaks();
            cursor_.expect("}");
        }
        if (isList && statement.targets.front().empty()) {
            statement.targets.front() = std::move(statement.targets.back());
            statement.targets.pop_back();
            statement.cases.pop_back();
        }
        checkCases(statement.cases);
        add(std::move(statement));
    }

    void arm(Statement& statement) {
        if (cursor_.accept({"default", "else"})) {
            cursor_.accept({":"});
            statement.targets.front() = armTarget();
            return;
        }
        while (cursor_.accept({"case", ","})) {
            const Expression value = parseExpression(cursor_);
            if (value.kind != Expression::Kind::Number || value.type != Type::Int) {
                throw cursor_.error("a case needs a whole number");
            }
            statement.cases.push_back(static_cast<std::int32_t>(value.number));
            if (cursor_.accept({":"})) {
                skipBreaks();
            }
        }
        statement.targets.resize(statement.cases.size() + 1, armTarget());
    }

    void checkCases(const std::vector<std::int32_t>& cases) const {
        if (cases.size() > mostCases) {
            throw Error(fmt::format("this switch has more cases than the limit of {}", mostCases), line_);
        }
        std::set<std::int32_t> seen;
        for (const std::int32_t value : cases) {
            if (!seen.insert(value).second) {
                throw Error(fmt::format("this switch has two cases for {}", value), line_);
            }
        }
    }

    /// Whether one pair of brackets holds all the rest of the statement.
    bool seesBracketedRest() const {
        std::size_t ahead = 0;
        int open = 0;
        do {
            open += cursor_.sees({"("}, ahead) ? 1 : 0;
            open -= cursor_.sees({")"}, ahead) ? 1 : 0;
        } while (!cursor_.endsStatement(++ahead) && open > 0);
        return cursor_.sees({"("}) && open == 0 && cursor_.endsStatement(ahead);
    }

    std::vector<Expression> valueList() {
        std::vector<Expression> values;
        const bool isBracketed = seesBracketedRest() && cursor_.accept({"("});
        if (!cursor_.endsStatement() && !cursor_.sees({")"})) {
            do {
                values.push_back(parseExpression(cursor_));
            } while (cursor_.accept({","}));
        }
        if (isBracketed) {
            cursor_.expect(")");
        }
        return values;
    }

    void print() {
        std::vector<Expression> values = valueList();
        if (values.empty()) {
            throw cursor_.expected("a value to print");
        }
        add({.kind = Kind::Print, .values = std::move(values)});
    }

    void read() {
        const bool isBracketed = cursor_.accept({"("});
        do {
            add(Kind::Assign, parsePlace(cursor_), {.kind = Expression::Kind::Unknown});
        } while (cursor_.accept({","}));
        if (isBracketed) {
            cursor_.expect(")");
        }
    }

    void declaration() {
        const Type type = cursor_.sees({"int"}) ? Type::Int : Type::Float;
        cursor_.take();
        do {
            Expression place = parsePlace(cursor_);
            if (cursor_.sees({"("})) {
                throw cursor_.error("this starts a function in C's style, which belongs in a .c file");
            }
            add({.kind = Kind::Declare, .type = type, .values = {place}});
            if (place.kind == Expression::Kind::Variable && acceptAssignmentSign()) {
                add(Kind::Assign, std::move(place), parseExpression(cursor_));
            }
        } while (cursor_.accept({","}));
    }

    Cursor cursor_;
    Parsed parsed_;
    std::uint32_t line_ = 1;
};

} // namespace

Parsed parse(std::string_view text) {
    return StatementParser(text).run();
}

} // namespace phiscope::source::tac
