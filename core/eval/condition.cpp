#include "core/eval/condition.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>

namespace phiscope::eval {
namespace {

/// Keeps the recursion shallow.
constexpr std::size_t longestCondition = 500;

Quantity truthOf(bool isTrue) {
    return {isTrue ? 1.0 : 0.0};
}

/// Works an expression out as it reads it, with a function for each level of precedence.
class ConditionReader {
public:
    ConditionReader(std::string_view text, const QuantityOf& quantityOf) : rest_(text), quantityOf_(quantityOf) {}

    bool whole() {
        if (isAtEnd()) {
            return true;
        }
        const Quantity result = either();
        if (!isAtEnd()) {
            fail("an operator");
        }
        return isTrue(result);
    }

private:
    static bool isTrue(Quantity quantity) { return quantity.number < 0 || quantity.number > 0; }

    bool isAtEnd() {
        while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
            rest_.remove_prefix(1);
        }
        return rest_.empty();
    }

    bool take(std::string_view token) {
        const bool isThere = !isAtEnd() && rest_.starts_with(token);
        rest_.remove_prefix(isThere ? token.size() : 0);
        return isThere;
    }

    [[noreturn]] void fail(std::string_view wanted) const {
        throw Error(rest_.empty() ? fmt::format("the condition ends where {} should come", wanted)
                                  : fmt::format("the condition needs {} before '{}'", wanted, rest_));
    }

    Quantity inside(std::string_view closing) {
        const Quantity result = either();
        if (!take(closing)) {
            fail(fmt::format("a '{}'", closing));
        }
        return result;
    }

    /// The right side of `&&` or `||` is only read where the left has settled it, so that it can guard an index.
    Quantity rightSide(bool isSettled, Quantity (ConditionReader::*read)()) {
        const bool wasSkipping = isSkipping_;
        isSkipping_ = isSkipping_ || isSettled;
        const Quantity result = (this->*read)();
        isSkipping_ = wasSkipping;
        return result;
    }

    Quantity either() {
        Quantity left = both();
        while (take("||")) {
            const Quantity right = rightSide(isTrue(left), &ConditionReader::both);
            left = truthOf(isTrue(left) || isTrue(right));
        }
        return left;
    }

    Quantity both() {
        Quantity left = comparison();
        while (take("&&")) {
            const Quantity right = rightSide(!isTrue(left), &ConditionReader::comparison);
            left = truthOf(isTrue(left) && isTrue(right));
        }
        return left;
    }

    Quantity comparison() {
        const Quantity left = sum();
        if (take("==")) {
            return truthOf(left.number == sum().number);
        }
        if (take("!=")) {
            return truthOf(left.number != sum().number);
        }
        if (take("<=")) {
            return truthOf(left.number <= sum().number);
        }
        if (take(">=")) {
            return truthOf(left.number >= sum().number);
        }
        if (take("<")) {
            return truthOf(left.number < sum().number);
        }
        return take(">") ? truthOf(left.number > sum().number) : left;
    }

    Quantity sum() {
        Quantity left = product();
        while (true) {
            const bool adds = take("+");
            if (!adds && !take("-")) {
                return left;
            }
            const Quantity right = product();
            left = {left.number + (adds ? right.number : -right.number), left.isInteger && right.isInteger};
        }
    }

    Quantity product() {
        Quantity left = unary();
        while (!isAtEnd() && std::string_view("*/%").find(rest_.front()) != std::string_view::npos) {
            const char sign = rest_.front();
            rest_.remove_prefix(1);
            const Quantity right = unary();
            left.isInteger = left.isInteger && right.isInteger;
            if (sign == '*') {
                left.number *= right.number;
            } else if (sign == '%') {
                left.number = std::fmod(left.number, right.number);
            } else {
                left.number = left.isInteger ? std::trunc(left.number / right.number) : left.number / right.number;
            }
        }
        return left;
    }

    Quantity unary() {
        if (take("!")) {
            return truthOf(!isTrue(unary()));
        }
        if (take("-")) {
            const Quantity operand = unary();
            return {-operand.number, operand.isInteger};
        }
        if (take("(")) {
            return inside(")");
        }
        const bool isNumber =
            !isAtEnd() && (std::isdigit(static_cast<unsigned char>(rest_.front())) != 0 || rest_.front() == '.');
        return isNumber ? number() : named();
    }

    Quantity number() {
        const auto format = take("0x") ? std::chars_format::hex : std::chars_format::general;
        double value = 0;
        const auto [end, fault] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, format);
        if (fault != std::errc()) {
            fail("a number");
        }
        const std::string_view digits = rest_.substr(0, static_cast<std::size_t>(end - rest_.data()));
        const bool isInteger =
            format == std::chars_format::hex || digits.find_first_of(".eE") == std::string_view::npos;
        rest_.remove_prefix(digits.size());
        rest_.remove_prefix(rest_.starts_with(isInteger ? 'u' : 'f') ? 1 : 0);
        // As in a shader, 0.1 is the nearest float, so that it equals a variable that was given 0.1.
        return {isInteger ? value : static_cast<float>(value), isInteger};
    }

    std::string name() {
        std::size_t length = 0;
        while (!isAtEnd() && length < rest_.size() &&
               (std::isalnum(static_cast<unsigned char>(rest_[length])) != 0 || rest_[length] == '_')) {
            ++length;
        }
        if (length == 0) {
            fail("a name or a number");
        }
        const std::string word(rest_.substr(0, length));
        rest_.remove_prefix(length);
        return word;
    }

    Quantity called(const std::string& function) {
        const Quantity argument = inside(")");
        if (function == "abs") {
            return {std::fabs(argument.number), argument.isInteger};
        }
        if (function != "isnan" && function != "isinf") {
            throw Error(fmt::format("a condition cannot call {}; it has abs, isnan and isinf", function));
        }
        return truthOf(function == "isnan" ? std::isnan(argument.number) : std::isinf(argument.number));
    }

    Quantity named() {
        std::string path = name();
        if (path == "true" || path == "false") {
            return truthOf(path == "true");
        }
        if (take("(")) {
            return called(path);
        }
        while (true) {
            if (take(".")) {
                path += '.' + name();
            } else if (take("[")) {
                path += fmt::format("[{:.0f}]", inside("]").number);
            } else {
                return isSkipping_ ? Quantity() : quantityOf_(path);
            }
        }
    }

    std::string_view rest_;
    const QuantityOf& quantityOf_;
    bool isSkipping_ = false;
};

} // namespace

bool holds(std::string_view condition, const QuantityOf& quantityOf) {
    if (condition.size() > longestCondition) {
        throw Error(fmt::format("a condition has at most {} characters", longestCondition));
    }
    return ConditionReader(condition, quantityOf).whole();
}

} // namespace phiscope::eval
