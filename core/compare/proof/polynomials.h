#pragma once

#include "core/compare/proof/expressions.h"

#include <map>
#include <set>

namespace phiscope::compare {

/// Sums and products, multiplied out as far as they stay small. That is exact for integers, and for floats it forgets
/// how they round. Each gives nothing where a float's coefficient would leave the normal numbers.
class Polynomials {
public:
    explicit Polynomials(Expressions& expressions) : expressions_(expressions) {}

    std::optional<Expression> add(Expression first, Expression second);
    std::optional<Expression> multiply(Expression first, Expression second);
    /// Of floats.
    std::optional<Expression> divide(Expression dividend, Expression divisor);

    /// The first float that was met within four steps of this one, since two compilers may fold a constant differently.
    std::uint64_t representative(eval::Shape shape, std::uint64_t bits);

private:
    /// The coefficient of each product.
    using Terms = std::map<Expression, std::uint64_t>;

    Terms termsOf(Expression expression);
    /// A sum of more terms becomes a single factor.
    std::optional<Terms> fewTermsOf(Expression expression, std::size_t mostTerms);
    Expression sumOf(eval::Shape shape, const Terms& terms);
    Expression productOf(Expression first, Expression second, std::int64_t powerOfSecond);
    Expression one(eval::Shape shape);

    Expressions& expressions_;
    /// By width, the magnitudes that stand for those near them.
    std::map<unsigned, std::set<std::uint64_t>> representatives_;
};

} // namespace phiscope::compare
