#include "core/ir/expression_words.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <optional>

namespace phiscope::ir::expr {
namespace {

using enum Op;
using Kind = Shape::Kind;

/// The op that a word means for each kind of operand that it takes.
struct Choice {
    std::optional<Op> floats;
    std::optional<Op> signedInts;
    std::optional<Op> unsignedInts;
    std::optional<Op> bools;

    Op operator()(Shape shape) const {
        const std::optional<Op> op = shape.isFloat()                ? floats
                                     : shape.kind == Kind::Signed   ? signedInts
                                     : shape.kind == Kind::Unsigned ? unsignedInts
                                                                    : bools;
        if (!op) {
            const Op named = floats.value_or(unsignedInts.value_or(bools.value_or(Undef)));
            throw TypeError(fmt::format("{} does not take {}", info(named).name, shape.name()));
        }
        return *op;
    }
};

Choice integers(Op ifSigned, Op ifUnsigned) {
    return {.signedInts = ifSigned, .unsignedInts = ifUnsigned};
}

Choice integers(Op op) {
    return integers(op, op);
}

/// The operand that the others are fitted to: the first with the most lanes.
Value widest(Items<Value> operands) {
    if (operands.empty()) {
        throw TypeError("a vector needs a lane");
    }
    return *std::ranges::max_element(operands, {}, [](Value each) { return each.isLiteral() ? 0 : each.lanes(); });
}

Value applyFitted(Op op, Shape result, Value model, Items<Value> operands) {
    std::vector<Value> fitted;
    fitted.reserve(operands.size());
    for (const Value& operand : operands) {
        fitted.push_back(like(model, operand));
    }
    return model.composer().apply(op, result, fitted);
}

Value lanewise(const Choice& choice, Items<Value> operands) {
    const Value model = widest(operands);
    return applyFitted(choice(model.shape()), model.shape(), model, operands);
}

Value compare(const Choice& choice, Items<Value> operands) {
    const Value model = widest(operands);
    return applyFitted(choice(model.shape()), Shape::bools(model.lanes()), model, operands);
}

Value reduce(Op op, Value a) {
    op = Choice{.bools = op}(a.shape());
    return a.lanes() == 1 ? a : a.composer().apply(op, Shape::bools(), {a});
}

/// An integer operand that need not have its neighbours' type. A literal becomes a 32-bit one.
Value anyInteger(Composer& composer, Value value, std::uint32_t lanes) {
    const Shape shape = value.isLiteral() ? Shape::ints() : value.shape();
    if (!shape.isInteger()) {
        throw TypeError(fmt::format("expected an integer, not {}", shape.name()));
    }
    return composer.fit(value, shape.withLanes(lanes));
}

/// For ops whose second operand counts bits or powers of two.
Value byAmount(const Choice& choice, Value a, Value amount) {
    const Value model = widest({a, amount});
    Composer& composer = model.composer();
    const Shape shape = (a.isLiteral() ? model : a).shape().withLanes(model.lanes());
    return composer.apply(choice(shape), shape, {composer.fit(a, shape), anyInteger(composer, amount, shape.lanes)});
}

Wide halves(Value pair) {
    const auto member = [&](spirv::Word index) {
        return pair.composer().apply(Extract, pair.shape(), {pair}, {index});
    };
    return {member(0), member(1)};
}

struct PackingOps {
    Op pack;
    Op unpack;
    std::uint32_t lanes;
};

PackingOps opsFor(Packing packing) {
    constexpr auto table = std::to_array<PackingOps>({
        {PackSnorm4x8, UnpackSnorm4x8, 4},
        {PackUnorm4x8, UnpackUnorm4x8, 4},
        {PackSnorm2x16, UnpackSnorm2x16, 2},
        {PackUnorm2x16, UnpackUnorm2x16, 2},
        {PackHalf2x16, UnpackHalf2x16, 2},
    });
    return table[static_cast<std::size_t>(packing)];
}

} // namespace

Value like(Value model, Value value) {
    return model.composer().fit(value, model.shape());
}

Value join(Items<Value> parts) {
    const Value model = widest(parts);
    std::vector<Value> fitted;
    std::uint32_t lanes = 0;
    for (const Value& part : parts) {
        fitted.push_back(model.composer().fit(part, model.shape().withLanes(part.isLiteral() ? 1 : part.lanes())));
        lanes += fitted.back().lanes();
    }
    return parts.size() == 1 ? model : model.composer().apply(Construct, model.shape().withLanes(lanes), fitted);
}

Value operator-(Value a) {
    return lanewise({FNegate, SNegate, SNegate}, {a});
}

Value operator+(Value a, Value b) {
    return lanewise({FAdd, IAdd, IAdd}, {a, b});
}

Value operator-(Value a, Value b) {
    return lanewise({FSub, ISub, ISub}, {a, b});
}

Value operator*(Value a, Value b) {
    const Value model = widest({a, b});
    const Value other = a.isLiteral() || a.lanes() < model.lanes() ? a : b;
    if (model.shape().isFloat() && model.lanes() > 1 && (other.isLiteral() || other.lanes() == 1)) {
        Composer& composer = model.composer();
        return composer.apply(Scale, model.shape(), {model, composer.fit(other, model.shape().scalar())});
    }
    return lanewise({FMul, IMul, IMul}, {a, b});
}

Value operator/(Value a, Value b) {
    return lanewise({FDiv, SDiv, UDiv}, {a, b});
}

Value operator%(Value a, Value b) {
    return lanewise({FRem, SRem, UMod}, {a, b});
}

Value mod(Value a, Value b) {
    return lanewise({FMod, SMod, UMod}, {a, b});
}

Value operator==(Value a, Value b) {
    return compare({FOrdEqual, IEqual, IEqual, LogicalEqual}, {a, b});
}

Value operator!=(Value a, Value b) {
    return compare({FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual}, {a, b});
}

Value operator<(Value a, Value b) {
    return compare({FOrdLessThan, SLessThan, ULessThan}, {a, b});
}

Value operator<=(Value a, Value b) {
    return compare({FOrdLessThanEqual, SLessThanEqual, ULessThanEqual}, {a, b});
}

Value operator>(Value a, Value b) {
    return compare({FOrdGreaterThan, SGreaterThan, UGreaterThan}, {a, b});
}

Value operator>=(Value a, Value b) {
    return compare({FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual}, {a, b});
}

Value isNan(Value a) {
    return compare({.floats = IsNan}, {a});
}

Value isInf(Value a) {
    return compare({.floats = IsInf}, {a});
}

Value operator!(Value a) {
    return lanewise({.bools = LogicalNot}, {a});
}

Value operator&&(Value a, Value b) {
    return lanewise({.bools = LogicalAnd}, {a, b});
}

Value operator||(Value a, Value b) {
    return lanewise({.bools = LogicalOr}, {a, b});
}

Value any(Value a) {
    return reduce(Any, a);
}

Value all(Value a) {
    return reduce(All, a);
}

Value select(Value condition, Value ifTrue, Value ifFalse) {
    const Value model = widest({ifTrue, ifFalse});
    Composer& composer = model.composer();
    const Shape shape = model.shape().withLanes(widest({model, condition}).lanes());
    // Before SPIR-V 1.4, choosing between vectors takes a condition for each lane.
    condition = composer.fit(condition, Shape::bools(shape.lanes));
    return composer.apply(Select, shape, {condition, composer.fit(ifTrue, shape), composer.fit(ifFalse, shape)});
}

Value abs(Value a) {
    return lanewise({.floats = FAbs, .signedInts = SAbs}, {a});
}

Value sign(Value a) {
    return lanewise({.floats = FSign, .signedInts = SSign}, {a});
}

Value min(Value a, Value b) {
    return lanewise({FMin, SMin, UMin}, {a, b});
}

Value max(Value a, Value b) {
    return lanewise({FMax, SMax, UMax}, {a, b});
}

Value clamp(Value a, Value low, Value high) {
    return lanewise({FClamp, SClamp, UClamp}, {a, low, high});
}

Value mix(Value a, Value b, Value share) {
    return lanewise({.floats = FMix}, {a, b, share});
}

Value fma(Value a, Value b, Value c) {
    return lanewise({.floats = Fma}, {a, b, c});
}

Value floor(Value a) {
    return lanewise({.floats = Floor}, {a});
}

Value ceil(Value a) {
    return lanewise({.floats = Ceil}, {a});
}

Value trunc(Value a) {
    return lanewise({.floats = Trunc}, {a});
}

Value roundEven(Value a) {
    return lanewise({.floats = RoundEven}, {a});
}

Value fract(Value a) {
    return lanewise({.floats = Fract}, {a});
}

Value sqrt(Value a) {
    return lanewise({.floats = Sqrt}, {a});
}

Value inverseSqrt(Value a) {
    return lanewise({.floats = InverseSqrt}, {a});
}

Value sin(Value a) {
    return lanewise({.floats = Sin}, {a});
}

Value cos(Value a) {
    return lanewise({.floats = Cos}, {a});
}

Value exp2(Value a) {
    return lanewise({.floats = Exp2}, {a});
}

Value log2(Value a) {
    return lanewise({.floats = Log2}, {a});
}

Value pow(Value a, Value b) {
    return lanewise({.floats = Pow}, {a, b});
}

Value saturate(Value a) {
    return clamp(a, 0.0, 1.0);
}

Value dot(Value a, Value b) {
    const Value model = widest({a, b});
    const Op op = Choice{.floats = Dot}(model.shape());
    return model.lanes() == 1 ? a * b : applyFitted(op, model.shape().scalar(), model, {a, b});
}

Value ldexp(Value a, Value exponent) {
    return byAmount({.floats = Ldexp}, a, exponent);
}

Value operator~(Value a) {
    return lanewise(integers(Not), {a});
}

Value operator&(Value a, Value b) {
    return lanewise(integers(BitwiseAnd), {a, b});
}

Value operator|(Value a, Value b) {
    return lanewise(integers(BitwiseOr), {a, b});
}

Value operator^(Value a, Value b) {
    return lanewise(integers(BitwiseXor), {a, b});
}

Value bitCount(Value a) {
    return lanewise(integers(BitCount), {a});
}

Value bitReverse(Value a) {
    return lanewise(integers(BitReverse), {a});
}

Value findLsb(Value a) {
    return lanewise(integers(FindILsb), {a});
}

Value findMsb(Value a) {
    return lanewise(integers(FindSMsb, FindUMsb), {a});
}

Value operator<<(Value a, Value amount) {
    return byAmount(integers(ShiftLeft), a, amount);
}

Value operator>>(Value a, Value amount) {
    return byAmount(integers(ShiftRightSigned, ShiftRight), a, amount);
}

Value bitFieldExtract(Value a, Value offset, Value count) {
    Composer& composer = a.composer();
    return composer.apply(integers(BitFieldSExtract, BitFieldUExtract)(a.shape()), a.shape(),
                          {a, anyInteger(composer, offset, 1), anyInteger(composer, count, 1)});
}

Value bitFieldInsert(Value a, Value field, Value offset, Value count) {
    const Value model = widest({a, field});
    Composer& composer = model.composer();
    return composer.apply(
        integers(BitFieldInsert)(model.shape()), model.shape(),
        {like(model, a), like(model, field), anyInteger(composer, offset, 1), anyInteger(composer, count, 1)});
}

Wide addCarry(Value a, Value b) {
    return halves(lanewise({.unsignedInts = IAddCarry}, {a, b}));
}

Wide subBorrow(Value a, Value b) {
    return halves(lanewise({.unsignedInts = ISubBorrow}, {a, b}));
}

Wide multiplyWide(Value a, Value b) {
    return halves(lanewise(integers(SMulExtended, UMulExtended), {a, b}));
}

Value convert(Value a, Shape to) {
    const Shape from = a.shape();
    Composer& composer = a.composer();
    to.lanes = from.lanes;
    if (to == from) {
        return a;
    }
    if (to.kind == Kind::Bool) {
        return a != 0;
    }
    if (from.kind == Kind::Bool) {
        return select(a, composer.fit(1, to), 0);
    }
    if (to.isFloat()) {
        return composer.apply(Choice{FConvert, SignedToFloat, UnsignedToFloat}(from), to, {a});
    }
    if (from.isFloat()) {
        return composer.apply(integers(FloatToSigned, FloatToUnsigned)(to), to, {a});
    }
    // The width changes first, in the source's signedness, because OpUConvert must give an unsigned type.
    if (to.width != from.width) {
        a = composer.apply(integers(SConvert, UConvert)(from), {from.kind, to.width, to.lanes}, {a});
    }
    return bitcast(a, to);
}

Value bitcast(Value a, Shape to) {
    const Shape from = a.shape();
    if (from.kind == Kind::Bool || from.width * from.lanes != to.width * to.lanes) {
        throw TypeError(fmt::format("the bits of {} do not make {}", from.name(), to.name()));
    }
    return to == from ? a : a.composer().apply(Bitcast, to, {a});
}

Value quantizeToHalf(Value a) {
    return lanewise({.floats = QuantizeToF16}, {a.composer().fit(a, Shape::floats(32, a.lanes()))});
}

Value pack(Packing packing, Value floats) {
    const PackingOps ops = opsFor(packing);
    Composer& composer = floats.composer();
    return composer.apply(ops.pack, Shape::uints(), {composer.fit(floats, Shape::floats(32, ops.lanes))});
}

Value unpack(Packing packing, Value word) {
    const PackingOps ops = opsFor(packing);
    Composer& composer = word.composer();
    return composer.apply(ops.unpack, Shape::floats(32, ops.lanes), {composer.fit(word, Shape::uints())});
}

} // namespace phiscope::ir::expr
