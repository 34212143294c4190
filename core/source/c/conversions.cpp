#include "core/source/c/conversions.h"

#include "core/source/c/functions.h"
#include "core/source/c/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace phiscope::source::c {
namespace {

using Range = Text::Range;

class ConversionSpeller {
public:
    explicit ConversionSpeller(std::string_view text) : text_(text), functions_(functionsOf(text_)) {
        for (const Function& function : functions_) {
            if (function.isDefinition()) {
                definitions_.emplace(function.name, &function);
            }
        }
        for (const Directive& directive : directivesIn(text)) {
            if (directive[0] == "define" && directive.tokens.size() == 3) {
                macros_[directive[1]] = directive[2];
            }
        }
    }

    std::string run() {
        auto next = functions_.begin();
        for (std::size_t at = 0; at < text_.size(); ++at) {
            if (next != functions_.end() && next->at == at) {
                function_ = &*next++;
                forgetAfter_ = std::max(function_->body.end, text_.partnerOf(at + 1));
            }
            if (text_[at] == "{" || (text_[at] == "(" && text_[at - 1] == "for")) {
                scopeEnds_.push_back(endOfScope(at));
            }
            while (!scopeEnds_.empty() && scopeEnds_.back() < at) {
                scopeEnds_.pop_back();
            }
            visit(at);
        }
        return text_.changed();
    }

private:
    struct Declared {
        std::string_view type;
        std::size_t dimensions = 0;
        /// The last token that sees it.
        std::size_t until = 0;
    };

    /// That of a `for` ends with its body, or with the first statement in it.
    std::size_t endOfScope(std::size_t opening) const {
        std::size_t at = text_.partnerOf(opening);
        while (at < text_.size() && !text_.is(at, {";", "}"})) {
            ++at;
            at = std::max(at, text_.partnerOf(at));
        }
        return at;
    }

    bool isAssignment(std::size_t at) const {
        return text_.is(at, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
    }

    bool isArithmetic(std::size_t at) const {
        return text_.is(at, {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", ">", "<=", ">="});
    }

    /// Whether a token ends an operand of `&&`.
    bool partsConditions(std::size_t at) const {
        return isAssignment(at) || text_.is(at, {"&&", "||", "?", ":", ",", ";", "return", "else", "do", ""});
    }

    Range conditionFrom(std::size_t first) const {
        std::size_t end = first;
        while (!partsConditions(end) && text_.partnerOf(end) >= end) {
            end = text_.partnerOf(end) + 1;
        }
        return {first, end};
    }

    Range conditionBefore(std::size_t end) const {
        std::size_t first = end;
        while (!partsConditions(first - 1) && text_.partnerOf(first - 1) < first && text_[first - 1] != "}") {
            const std::size_t opening = text_.partnerOf(first - 1);
            if (text_[opening] == "(" && text_.is(opening - 1, {"if", "for", "while"})) {
                break;
            }
            first = opening;
        }
        return {first, end};
    }

    /// Up to the `,`, `;` or bracket that ends it.
    Range valueFrom(std::size_t first) const {
        std::size_t end = first;
        int openChoices = 0;
        while (end < text_.size() && !text_.is(end, {",", ";"}) && text_.partnerOf(end) >= end) {
            // A semicolon is missing, which the compiler says more clearly if no bracket is open.
            const bool startsStatement =
                end > first && isWord(text_[end]) && text_.endsOperand(end - 1) && !text_.is(end - 1, {"++", "--"});
            openChoices += text_[end] == "?" ? 1 : 0;
            if (startsStatement || (text_[end] == ":" && --openChoices < 0)) {
                break;
            }
            end = text_.partnerOf(end) + 1;
        }
        return {first, end};
    }

    bool isCast(std::size_t at) const {
        return text_[at] == "(" && isScalarType(text_[at + 1]) && text_[at + 2] == ")" && !text_.isName(at - 1);
    }

    /// What a `!` or a cast applies to.
    Range operandFrom(std::size_t first) const {
        std::size_t end = first;
        while (isCast(end) || text_.is(end, {"!", "-", "+", "~", "++", "--"})) {
            end = text_.partnerOf(end) + 1;
        }
        if (end >= text_.size() || text_.partnerOf(end) < end) {
            return {};
        }
        end = text_.partnerOf(end) + 1;
        while (text_.is(end, {"(", "[", "++", "--"}) || (text_[end] == "." && text_.isName(end + 1))) {
            end = text_[end] == "." ? end + 2 : text_.partnerOf(end) + 1;
        }
        return {first, end};
    }

    const Declared* declared(std::size_t at) {
        std::vector<Declared>& stack = variables_[text_[at]];
        while (!stack.empty() && stack.back().until < at) {
            stack.pop_back();
        }
        return stack.empty() ? nullptr : &stack.back();
    }

    const Function* callee(std::size_t at) const {
        const bool isKnown = text_[at + 1] == "(" && definitions_.count(text_[at]) == 1;
        return isKnown ? definitions_.find(text_[at])->second : nullptr;
    }

    /// Whether it is plainly of type bool.
    bool isTruth(Range range) const {
        while (text_[range.first] == "(" && text_.partnerOf(range.first) + 1 == range.end) {
            range = {range.first + 1, range.end - 1};
        }
        bool compares = false;
        bool isLogical = false;
        bool hasLooserOperator = false;
        for (std::size_t at = range.first; at < range.end; at = std::max(at, text_.partnerOf(at)) + 1) {
            if (isAssignment(at) || text_.is(at, {"?", ","})) {
                return false;
            }
            compares = compares || text_.is(at, {"<", ">", "<=", ">=", "==", "!="});
            isLogical = isLogical || text_.is(at, {"&&", "||"});
            hasLooserOperator = hasLooserOperator || text_.is(at, {"&", "|", "^"});
        }
        const bool isDenial = text_[range.first] == "!" && operandFrom(range.first + 1).end == range.end;
        return isLogical || (compares && !hasLooserOperator) || isDenial;
    }

    void asCondition(Range range) {
        if (!isTruth(range)) {
            // The inner brackets keep a comma from parting arguments.
            text_.wrap(range, "bool");
            text_.wrap(range, "");
        }
    }

    void convert(Range range, std::string_view type) {
        if (isScalarType(type) && text_[range.first] != "{") {
            text_.wrap(range, type);
        }
    }

    /// `int seen[10] = {0}`
    void fillWithZeros(std::size_t bracket, std::size_t brace, std::string_view type) {
        constexpr std::size_t longestFilled = 4096;
        const auto macro = macros_.find(text_[bracket + 1]);
        const std::string_view digits = macro != macros_.end() ? macro->second : text_[bracket + 1];
        std::size_t length = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), length);
        if (text_[bracket + 2] != "]" || length > longestFilled) {
            return;
        }
        const std::size_t closing = text_.partnerOf(brace);
        std::string zeros;
        for (std::size_t count = text_.listIn(brace).size(); count < length; ++count) {
            const bool needsComma = !zeros.empty() || !text_.is(closing - 1, {",", "{"});
            zeros += fmt::format("{}{}(0)", needsComma ? ", " : "", type);
        }
        text_.replace(closing, zeros + '}');
    }

    /// `int a = 1, b[2], c;`
    void declare(std::size_t typeAt) {
        const bool isGlobal = scopeEnds_.empty() && typeAt >= forgetAfter_;
        const bool isParameter = scopeEnds_.empty() && !isGlobal;
        std::size_t until = text_.size();
        if (!isGlobal) {
            until = isParameter ? forgetAfter_ : scopeEnds_.back();
        }
        for (std::size_t name = typeAt + 1; text_.isName(name) && text_[name + 1] != "(";) {
            Declared variable{text_[typeAt], 0, until};
            std::size_t after = name + 1;
            for (; text_[after] == "["; after = text_.partnerOf(after) + 1) {
                ++variable.dimensions;
            }
            variables_[text_[name]].push_back(variable);
            if (isGlobal && variable.dimensions == 0 && isScalarType(variable.type) && text_.is(after, {",", ";"})) {
                text_.replace(after, fmt::format(" = {}(0){}", variable.type, text_[after]));
            }
            if (variable.dimensions == 1 && text_[after] == "=" && text_[after + 1] == "{" &&
                isScalarType(variable.type)) {
                fillWithZeros(name + 1, after + 1, variable.type);
            }
            const std::size_t end = valueFrom(after).end;
            if (isParameter || text_[end] != ",") {
                break;
            }
            name = end + 1;
        }
    }

    void assign(std::size_t at) {
        std::size_t name = at - 1;
        std::size_t indices = 0;
        for (; text_[name] == "]"; name = text_.partnerOf(name) - 1) {
            ++indices;
        }
        // `(*p) = 1` has lost its star.
        name -= text_[name] == ")" && text_.partnerOf(name) + 2 == name ? 1 : 0;
        const Range value = valueFrom(at + 1);
        const Declared* target = text_[name - 1] != "." ? declared(name) : nullptr;
        const bool isKnown = target != nullptr && target->dimensions == indices && isScalarType(target->type);
        if (text_[at] == "=") {
            convert(value, isKnown ? target->type : "");
            return;
        }
        if (isKnown && indices == 0 && value.first < value.end) {
            // `x += y` is `x = T(x + (y))`. An element's index might have effects, and is not repeated.
            const std::string old = fmt::format("{}({})", target->type == "bool" ? "int" : "", text_[name]);
            text_.replace(at, "=");
            text_.wrap(value, target->type);
            text_.wrap(value, fmt::format("{} {} ", old, text_[at].substr(0, text_[at].size() - 1)));
        }
        if (isTruth(value)) {
            text_.wrap(value, "int");
        }
    }

    void passArguments(const Function& function, std::size_t opening) {
        const std::vector<Range> arguments = text_.listIn(opening);
        for (std::size_t at = 0; at < std::min(arguments.size(), function.parameters.size()); ++at) {
            if (const Parameter& parameter = function.parameters[at];
                !parameter.isWritten && parameter.lengths.empty()) {
                convert(arguments[at], parameter.type);
            }
        }
    }

    void testInFor(std::size_t opening) {
        std::vector<std::size_t> semicolons;
        for (std::size_t at = opening + 1; at < text_.partnerOf(opening); at = std::max(at, text_.partnerOf(at)) + 1) {
            if (text_[at] == ";") {
                semicolons.push_back(at);
            }
        }
        if (semicolons.size() == 2) {
            asCondition({semicolons[0] + 1, semicolons[1]});
        }
    }

    /// Makes a number of a truth that is computed with, or compared with one.
    void countTruth(Range range) {
        const auto comparesWithNumber = [&](std::size_t sign, std::size_t other) {
            return text_.is(sign, {"==", "!="}) && text_.is(other, {"0", "1"});
        };
        const bool isAddedOn =
            isAssignment(range.first - 1) && text_[range.first - 1] != "=" && text_.is(range.end, {";", ")", ","});
        if (isAddedOn || isArithmetic(range.first - 1) || isArithmetic(range.end) ||
            comparesWithNumber(range.end, range.end + 1)) {
            text_.wrap(range, "int");
        }
    }

    void visitName(std::size_t at) {
        if (startsType(text_[at])) {
            declare(at);
        } else if (text_[at] == printName() && text_[at + 1] == "(") {
            if (const Range value{at + 2, text_.partnerOf(at + 1)}; isTruth(value)) {
                text_.wrap(value, "int");
            }
        } else if (const Function* function = callee(at); function != nullptr && !scopeEnds_.empty()) {
            if (function->type == "bool") {
                countTruth({at, text_.partnerOf(at + 1) + 1});
            }
            passArguments(*function, at + 1);
        } else if (const Declared* variable = declared(at); variable != nullptr && variable->type == "bool" &&
                                                            variable->dimensions == 0 && text_[at - 1] != ".") {
            countTruth({at, at + 1});
        }
    }

    void visit(std::size_t at) {
        if (text_.is(at, {"if", "while"}) && text_[at + 1] == "(") {
            asCondition({at + 2, text_.partnerOf(at + 1)});
        } else if (text_[at] == "for" && text_[at + 1] == "(") {
            testInFor(at + 1);
        } else if (text_.is(at, {"&&", "||", "?"})) {
            asCondition(conditionBefore(at));
            if (text_[at] != "?") {
                asCondition(conditionFrom(at + 1));
            }
        } else if (text_[at] == "!") {
            countTruth({at, operandFrom(at + 1).end});
            asCondition(operandFrom(at + 1));
        } else if (text_[at] == "return" && function_ != nullptr) {
            convert(valueFrom(at + 1), function_->type);
        } else if (isAssignment(at)) {
            assign(at);
        } else if (text_[at] == "[") {
            // An index may not be a long.
            text_.wrap({at + 1, text_.partnerOf(at)}, "int");
        } else if (isCast(at)) {
            text_.replace({at, at + 3}, " ");
            text_.wrap(operandFrom(at + 3), text_[at + 1]);
        } else if (const Range group{at, text_.partnerOf(at) + 1}; text_[at] == "(") {
            if (!text_.isName(at - 1) && !text_.is(at - 1, {"if", "for", "while", "switch", "!"}) && isTruth(group)) {
                countTruth(group);
            }
        } else if (text_.isName(at)) {
            visitName(at);
        }
    }

    Text text_;
    std::vector<Function> functions_;
    std::multimap<std::string_view, const Function*> definitions_;
    /// Those that stand for one token.
    std::map<std::string_view, std::string_view> macros_;
    /// The last that has begun, and the end of its parameters or its body.
    const Function* function_ = nullptr;
    std::size_t forgetAfter_ = 0;
    std::vector<std::size_t> scopeEnds_;
    /// By name, the innermost last.
    std::map<std::string_view, std::vector<Declared>> variables_;
};

} // namespace

std::string spellConversions(std::string_view text) {
    return ConversionSpeller(text).run();
}

} // namespace phiscope::source::c
