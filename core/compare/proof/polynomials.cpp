#include "core/compare/proof/polynomials.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace phiscope::compare {
namespace {

using TermKind = ExpressionNode::Kind;

// They keep the work for each instruction bounded.
constexpr std::size_t mostTermsToAdd = 48;
constexpr std::size_t mostTermsToMultiply = 6;
constexpr std::size_t mostFactors = 16;
constexpr std::int64_t highestPower = 1 << 20;

constexpr std::uint64_t stepsOfRounding = 4;

/// Arithmetic on the bits of coefficients.
struct Coefficients {
    eval::Shape shape;

    bool isFloat() const { return shape.kind == eval::Kind::Float; }
    double valueOf(std::uint64_t bits) const { return decodeFloat(bits, shape.width); }
    std::uint64_t signBit() const { return std::uint64_t{1} << (shape.width - 1U); }
    std::uint64_t one() const { return isFloat() ? encodeFloat(1, shape.width) : 1; }
    bool isZero(std::uint64_t bits) const { return isFloat() ? valueOf(bits) == 0 : bits == 0; }

    std::optional<std::uint64_t> normal(double value) const {
        const std::uint64_t bits = encodeFloat(value, shape.width);
        const std::uint64_t exponent = encodeFloat(HUGE_VAL, shape.width);
        return (bits & exponent) != 0 && (bits & exponent) != exponent ? std::optional(bits) : std::nullopt;
    }

    std::optional<std::uint64_t> sum(std::uint64_t first, std::uint64_t second) const {
        if (!isFloat()) {
            return (first + second) & lowBits(shape.width);
        }
        const double value = valueOf(first) + valueOf(second);
        return value == 0 ? 0 : normal(value);
    }

    std::optional<std::uint64_t> product(std::uint64_t first, std::uint64_t second) const {
        return isFloat() ? normal(valueOf(first) * valueOf(second)) : (first * second) & lowBits(shape.width);
    }

    std::optional<std::uint64_t> quotient(std::uint64_t first, std::uint64_t second) const {
        return normal(valueOf(first) / valueOf(second));
    }

    /// Returns false if it cannot.
    bool accumulate(std::map<Expression, std::uint64_t>& terms, Expression term,
                    std::optional<std::uint64_t> more) const {
        const std::optional<std::uint64_t> total = more ? sum(terms[term], *more) : std::nullopt;
        terms[term] = total.value_or(0);
        return total.has_value();
    }
};

} // namespace

std::uint64_t Polynomials::representative(eval::Shape shape, std::uint64_t bits) {
    const Coefficients numbers{shape};
    if (!numbers.isFloat() || !numbers.normal(numbers.valueOf(bits))) {
        return bits;
    }
    std::set<std::uint64_t>& known = representatives_.try_emplace(shape.width, std::set{numbers.one()}).first->second;
    const std::uint64_t magnitude = bits & ~numbers.signBit();
    // A half has so few bits that four steps are no longer rounding.
    const std::uint64_t reach = shape.width < 32 ? 1 : stepsOfRounding;
    auto near = known.lower_bound(magnitude - reach);
    if (known.contains(magnitude) || near == known.end() || *near > magnitude + reach) {
        near = known.insert(magnitude).first;
    }
    return *near | (bits & numbers.signBit());
}

Expression Polynomials::one(eval::Shape shape) {
    return expressions_.make({TermKind::Product, shape});
}

Polynomials::Terms Polynomials::termsOf(Expression expression) {
    const ExpressionNode& node = expressions_[expression];
    const Coefficients numbers{node.shape};
    Terms terms;
    if (node.kind == TermKind::Sum) {
        for (std::size_t at = 0; at < node.operands.size(); ++at) {
            terms[node.operands[at]] = node.numbers[at];
        }
    } else if (node.kind != TermKind::Constant) {
        terms[expression] = numbers.one();
    } else if (!numbers.isZero(node.numbers[0])) {
        terms[one(node.shape)] = node.numbers[0];
    }
    return terms;
}

std::optional<Polynomials::Terms> Polynomials::fewTermsOf(Expression expression, std::size_t mostTerms) {
    Terms terms = termsOf(expression);
    const Coefficients numbers{expressions_[expression].shape};
    if (terms.size() <= mostTerms) {
        return terms;
    }
    // So that it makes no difference whether a constant is multiplied in before or after.
    if (!numbers.isFloat()) {
        std::uint64_t common = 0;
        for (const auto& [term, coefficient] : terms) {
            common = std::gcd(common, coefficient);
        }
        for (auto& [term, coefficient] : terms) {
            coefficient /= common;
        }
        return Terms{{sumOf(numbers.shape, terms), common}};
    }
    const std::uint64_t leading = terms.begin()->second;
    for (auto& [term, coefficient] : terms) {
        const std::optional<std::uint64_t> scaled = numbers.quotient(coefficient, leading);
        if (!scaled) {
            return std::nullopt;
        }
        coefficient = *scaled;
    }
    return Terms{{sumOf(numbers.shape, terms), leading}};
}

Expression Polynomials::sumOf(eval::Shape shape, const Terms& terms) {
    const Coefficients numbers{shape};
    ExpressionNode sum{TermKind::Sum, shape};
    for (const auto& [term, coefficient] : terms) {
        if (!numbers.isZero(coefficient)) {
            sum.operands.push_back(term);
            sum.numbers.push_back(representative(shape, coefficient));
        }
    }
    if (sum.operands.empty() || (sum.operands.size() == 1 && sum.operands[0] == one(shape))) {
        return expressions_.constant(shape, sum.operands.empty() ? 0 : sum.numbers[0]);
    }
    const bool isOneTerm = sum.operands.size() == 1 && sum.numbers[0] == numbers.one();
    return isOneTerm ? sum.operands[0] : expressions_.make(std::move(sum));
}

Expression Polynomials::productOf(Expression first, Expression second, std::int64_t powerOfSecond) {
    std::map<Expression, std::int64_t> powers;
    const auto include = [&](Expression factor, std::int64_t power) {
        const ExpressionNode& node = expressions_[factor];
        const auto isModest = [](std::uint64_t each) {
            return std::abs(static_cast<std::int64_t>(each)) < highestPower;
        };
        if (node.kind != TermKind::Product || node.operands.size() > mostFactors ||
            !std::ranges::all_of(node.numbers, isModest)) {
            powers[factor] += power;
            return;
        }
        for (std::size_t at = 0; at < node.operands.size(); ++at) {
            powers[node.operands[at]] += power * static_cast<std::int64_t>(node.numbers[at]);
        }
    };
    include(first, 1);
    include(second, powerOfSecond);
    ExpressionNode product{TermKind::Product, expressions_[first].shape};
    for (const auto& [factor, power] : powers) {
        if (power != 0) {
            product.operands.push_back(factor);
            product.numbers.push_back(static_cast<std::uint64_t>(power));
        }
    }
    const bool isOneFactor = product.operands.size() == 1 && product.numbers[0] == 1;
    return isOneFactor ? product.operands[0] : expressions_.make(std::move(product));
}

std::optional<Expression> Polynomials::add(Expression first, Expression second) {
    const Coefficients numbers{expressions_[first].shape};
    Terms terms;
    for (const Expression each : {first, second}) {
        const std::optional<Terms> own = fewTermsOf(each, mostTermsToAdd);
        const auto isAdded = [&](const auto& term) { return numbers.accumulate(terms, term.first, term.second); };
        if (!own || !std::ranges::all_of(*own, isAdded)) {
            return std::nullopt;
        }
    }
    return sumOf(numbers.shape, terms);
}

std::optional<Expression> Polynomials::multiply(Expression first, Expression second) {
    const Coefficients numbers{expressions_[first].shape};
    const bool scales = expressions_.bitsOf(first) || expressions_.bitsOf(second);
    const std::optional<Terms> left = fewTermsOf(first, scales ? SIZE_MAX : mostTermsToMultiply);
    const std::optional<Terms> right = fewTermsOf(second, scales ? SIZE_MAX : mostTermsToMultiply);
    if (!left || !right) {
        return std::nullopt;
    }
    Terms terms;
    for (const auto& [leftTerm, leftCoefficient] : *left) {
        for (const auto& [rightTerm, rightCoefficient] : *right) {
            if (!numbers.accumulate(terms, productOf(leftTerm, rightTerm, 1),
                                    numbers.product(leftCoefficient, rightCoefficient))) {
                return std::nullopt;
            }
        }
    }
    return sumOf(numbers.shape, terms);
}

std::optional<Expression> Polynomials::divide(Expression dividend, Expression divisor) {
    const Coefficients numbers{expressions_[divisor].shape};
    const std::optional<Terms> below = fewTermsOf(divisor, 1);
    const std::optional<std::uint64_t> scale =
        below && !below->empty() ? numbers.quotient(numbers.one(), below->begin()->second) : std::nullopt;
    if (!scale) {
        return std::nullopt;
    }
    return multiply(dividend,
                    sumOf(numbers.shape, {{productOf(one(numbers.shape), below->begin()->first, -1), *scale}}));
}

} // namespace phiscope::compare
