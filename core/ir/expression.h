#pragma once

#include "core/ir/builder.h"

#include <concepts>
#include <variant>

// Expressions over the builder. This file has their values and statements; `expression_words.h` has the operators.

namespace phiscope::ir::expr {

/// A scalar or vector type. Unlike a TypeId, naming one adds nothing to the module.
struct Shape {
    enum class Kind : std::uint8_t { Bool, Signed, Unsigned, Float };

    Kind kind = Kind::Float;
    /// Zero for booleans.
    std::uint32_t width = 32;
    std::uint32_t lanes = 1;

    static constexpr Shape bools(std::uint32_t lanes = 1) { return {Kind::Bool, 0, lanes}; }
    static constexpr Shape ints(std::uint32_t width = 32, std::uint32_t lanes = 1) {
        return {Kind::Signed, width, lanes};
    }
    static constexpr Shape uints(std::uint32_t width = 32, std::uint32_t lanes = 1) {
        return {Kind::Unsigned, width, lanes};
    }
    static constexpr Shape floats(std::uint32_t width = 32, std::uint32_t lanes = 1) {
        return {Kind::Float, width, lanes};
    }
    /// Throws TypeError for any other type.
    static Shape of(const Types& types, TypeId type);

    constexpr Shape withLanes(std::uint32_t count) const { return {kind, width, count}; }
    constexpr Shape scalar() const { return withLanes(1); }
    constexpr bool isFloat() const { return kind == Kind::Float; }
    constexpr bool isInteger() const { return kind == Kind::Signed || kind == Kind::Unsigned; }
    TypeId typeIn(Types& types) const;
    /// `f32`, `u16x3`, `boolx2`
    std::string name() const;

    friend bool operator==(Shape, Shape) = default;
};

class Composer;

/// A scalar or a vector, or a literal that takes its type from the value it meets. It is cheap to copy, and lasts as
/// long as its composer and the arm or loop body that it was made in.
class Value {
public:
    using Literal = std::variant<bool, std::int64_t, std::uint64_t, double>;

    Value(double literal) : literal_(literal) {}
    template <std::same_as<bool> Bool>
    Value(Bool literal) : literal_(literal) {}
    template <std::signed_integral Int>
    Value(Int literal) : literal_(std::int64_t{literal}) {}
    template <std::unsigned_integral Int>
        requires(!std::same_as<Int, bool>)
    Value(Int literal) : literal_(std::uint64_t{literal}) {}

    bool isLiteral() const { return composer_ == nullptr; }
    /// Both throw TypeError for a literal.
    Composer& composer() const;
    Shape shape() const;
    std::uint32_t lanes() const { return shape().lanes; }

    Value operator[](std::uint32_t lane) const;
    /// The lanes that some of the letters `xyzw` name.
    Value swizzle(std::string_view letters) const;
    /// A copy with `part` in the lanes that `mask` names.
    Value with(std::string_view mask, Value part) const;

private:
    friend class Composer;

    Value(Composer& composer, std::uint32_t term) : composer_(&composer), term_(term) {}

    Composer* composer_ = nullptr;
    std::uint32_t term_ = 0;
    Literal literal_;
};

/// Memory that holds a scalar or a vector.
class Place {
public:
    Shape shape() const { return pointer_.shape(); }
    Value load() const;
    void store(Value value) const;
    /// Changes only the lanes that `mask` names.
    void store(std::string_view mask, Value part) const { store(load().with(mask, part)); }

    // For the inputs of a fragment shader.
    Value atCentroid() const;
    Value atSample(Value sample) const;
    Value atOffset(Value offset) const;

private:
    friend class Composer;

    explicit Place(Value pointer) : pointer_(pointer) {}

    /// It has the shape of what it points at.
    Value pointer_;
};

/// Collects expressions, and writes them at the builder's cursor.
///
/// C++ leaves open which operand of `a * b + c * d` is computed first, so instructions made on the spot would come in
/// an order that depends on the compiler. An expression is therefore checked where it is made, but written only when
/// `write` or a statement needs it, operands from left to right.
class Composer {
public:
    using Block = std::function<void()>;

    explicit Composer(Builder& builder) : builder_(builder) {}
    Composer(const Composer&) = delete;
    Composer& operator=(const Composer&) = delete;

    Value value(ValueId existing);
    Place place(ValueId pointer);
    /// `value` with exactly this shape: a literal becomes a constant, and a scalar is repeated over the lanes.
    Value fit(Value value, Shape shape);
    /// One instruction, for defining words. Its operands are not checked against its op until it is written.
    Value apply(Op op, Shape shape, Items<Value> operands, Items<spirv::Word> literals = {});
    /// Writes what is still unwritten of an expression.
    ValueId write(Value value);

    // Statements. Each first writes all that was composed before it.
    /// A new local variable, which `promote` turns into phis.
    Place temporary(Value initial);
    void ifThen(Value condition, const Block& thenArm, const Block& elseArm = {});
    /// Repeats `body` until it breaks.
    void loop(const Block& body);
    void breakIf(Value condition) { jumpIf(condition, Op::Break); }
    void continueIf(Value condition) { jumpIf(condition, Op::Continue); }

private:
    friend class Value;
    friend class Place;
    friend class Strictly;

    struct Strictness {
        bool exact = false;
        bool fullPrecision = false;
    };
    struct Term {
        Op op = Op::Undef;
        /// That of both members, for an op that gives a pair.
        Shape shape;
        std::vector<std::uint32_t> operands;
        std::vector<spirv::Word> literals;
        /// Of each lane of a constant.
        std::uint64_t bits = 0;
        Strictness strictness;
        ValueId written;
        bool isOperand = false;
        bool isOutOfScope = false;
    };

    Value add(Term term);
    const Term& termOf(Value value) const;
    ValueId writeTerm(std::uint32_t index);
    void writePending();
    ValueId store(Value pointer, Value value);
    void runScoped(const Block& block);
    void jumpIf(Value condition, Op jump);

    Builder& builder_;
    std::vector<Term> terms_;
    std::uint32_t firstPending_ = 0;
    Strictness strictness_;
};

/// While it lives, what is composed keeps a promise beyond the flags of the builder's context.
class Strictly {
public:
    enum Promise : std::uint8_t {
        /// A driver must not rearrange it.
        Exact,
        /// Relaxed precision does not apply to it, as for the bits of a float.
        FullPrecision,
    };

    /// Applies to the composer of `any`.
    Strictly(Promise promise, Value any);
    Strictly(const Strictly&) = delete;
    Strictly& operator=(const Strictly&) = delete;
    ~Strictly() { composer_.strictness_ = before_; }

private:
    Composer& composer_;
    Composer::Strictness before_;
};

} // namespace phiscope::ir::expr
