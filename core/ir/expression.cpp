#include "core/ir/expression.h"

#include "core/base/float_bits.h"

#include <bit>
#include <fmt/format.h>
#include <numeric>
#include <utility>

namespace phiscope::ir::expr {
namespace {

using Kind = Shape::Kind;

constexpr std::uint32_t maxLanes = 16;

void requireSupported(Shape shape) {
    const std::uint32_t narrowest = shape.isFloat() ? 16 : 8;
    const bool isWidthKnown = std::has_single_bit(shape.width) && shape.width >= narrowest && shape.width <= 64;
    if (shape.lanes == 0 || shape.lanes > maxLanes || (shape.kind != Kind::Bool && !isWidthKnown)) {
        throw TypeError(fmt::format("there is no arithmetic on {}", shape.name()));
    }
}

template <typename Literal>
std::uint64_t bitsOf(Literal literal, Shape shape) {
    if constexpr (std::same_as<Literal, bool>) {
        if (shape.kind == Kind::Bool) {
            return literal;
        }
    } else if (shape.isFloat()) {
        return encodeFloat(static_cast<double>(literal), shape.width);
    } else if constexpr (std::integral<Literal>) {
        if (shape.isInteger()) {
            const std::uint64_t mask = lowBits(shape.width);
            const bool isSigned = shape.kind == Kind::Signed;
            const std::uint64_t highest = isSigned ? mask >> 1 : mask;
            const std::int64_t lowest = isSigned ? -static_cast<std::int64_t>(highest) - 1 : 0;
            if (std::cmp_less_equal(lowest, literal) && std::cmp_less_equal(literal, highest)) {
                return static_cast<std::uint64_t>(literal) & mask;
            }
        }
    }
    throw TypeError(fmt::format("{} is not a value of {}", literal, shape.name()));
}

std::vector<spirv::Word> lanesNamed(std::string_view letters, Shape shape) {
    const std::string_view known = std::string_view("xyzw").substr(0, shape.lanes);
    if (letters.empty() || letters.size() > 4 || letters.find_first_not_of(known) != std::string_view::npos) {
        throw TypeError(fmt::format("{} has no lanes .{}", shape.name(), letters));
    }
    std::vector<spirv::Word> lanes;
    for (const char letter : letters) {
        lanes.push_back(static_cast<spirv::Word>(known.find(letter)));
    }
    return lanes;
}

Shape floatsAt(const Place& place) {
    if (!place.shape().isFloat()) {
        throw TypeError(fmt::format("{} cannot be interpolated", place.shape().name()));
    }
    return place.shape();
}

/// Changes the builder's flags for as long as it lives.
class FlagScope {
public:
    FlagScope(Builder& builder, Flags flags)
        : builder_(builder), before_(std::exchange(builder.context.flags, flags)) {}
    FlagScope(const FlagScope&) = delete;
    FlagScope& operator=(const FlagScope&) = delete;
    ~FlagScope() { builder_.context.flags = before_; }

private:
    Builder& builder_;
    Flags before_;
};

} // namespace

Shape Shape::of(const Types& types, TypeId type) {
    if (!type) {
        throw TypeError("expected a scalar or a vector, not a value without a type");
    }
    const TypeId scalar = types.scalarOf(type);
    const std::uint32_t lanes = types.lanes(type);
    Shape shape;
    switch (scalar ? types[scalar].kind : TypeKind::Void) {
    case TypeKind::Bool: shape = bools(lanes); break;
    case TypeKind::Int: shape = (types[scalar].isSigned ? ints : uints)(types[scalar].width, lanes); break;
    case TypeKind::Float: shape = floats(types[scalar].width, lanes); break;
    default: throw TypeError(fmt::format("expected a scalar or a vector, not {}", types[type].name));
    }
    requireSupported(shape);
    return shape;
}

TypeId Shape::typeIn(Types& types) const {
    const TypeId lane = isFloat()     ? types.floating(width)
                        : isInteger() ? types.integer(width, kind == Kind::Signed)
                                      : types.boolean();
    return types.vector(lane, lanes);
}

std::string Shape::name() const {
    const char letter = isFloat() ? 'f' : kind == Kind::Signed ? 'i' : 'u';
    const std::string lane = kind == Kind::Bool ? "bool" : fmt::format("{}{}", letter, width);
    return lanes == 1 ? lane : fmt::format("{}x{}", lane, lanes);
}

Composer& Value::composer() const {
    if (isLiteral()) {
        throw TypeError("a literal has no type until it meets a value");
    }
    return *composer_;
}

Shape Value::shape() const {
    return composer().termOf(*this).shape;
}

Value Value::operator[](std::uint32_t lane) const {
    if (lane >= lanes()) {
        throw TypeError(fmt::format("{} has no lane {}", shape().name(), lane));
    }
    return lanes() == 1 ? *this : composer_->apply(Op::Extract, shape().scalar(), {*this}, {lane});
}

Value Value::swizzle(std::string_view letters) const {
    const std::vector<spirv::Word> picked = lanesNamed(letters, shape());
    const Shape result = shape().withLanes(static_cast<std::uint32_t>(picked.size()));
    if (lanes() == 1 || result.lanes == 1) {
        return composer_->fit((*this)[picked[0]], result);
    }
    return composer_->apply(Op::Shuffle, result, {*this, *this}, picked);
}

Value Value::with(std::string_view mask, Value part) const {
    const std::vector<spirv::Word> replaced = lanesNamed(mask, shape());
    std::vector<spirv::Word> picked(lanes());
    std::iota(picked.begin(), picked.end(), 0);
    spirv::Word next = lanes();
    for (const spirv::Word lane : replaced) {
        if (std::exchange(picked[lane], next++) != lane) {
            throw TypeError(fmt::format("the mask .{} names a lane twice", mask));
        }
    }
    part = composer_->fit(part, shape().withLanes(static_cast<std::uint32_t>(replaced.size())));
    if (lanes() == 1) {
        return part;
    }
    return replaced.size() == 1 ? composer_->apply(Op::Insert, shape(), {part, *this}, replaced)
                                : composer_->apply(Op::Shuffle, shape(), {*this, part}, picked);
}

Value Place::load() const {
    return pointer_.composer().apply(Op::Load, shape(), {pointer_});
}

void Place::store(Value value) const {
    pointer_.composer().store(pointer_, value);
}

Value Place::atCentroid() const {
    return pointer_.composer().apply(Op::InterpolateAtCentroid, floatsAt(*this), {pointer_});
}

Value Place::atSample(Value sample) const {
    Composer& composer = pointer_.composer();
    const bool isUnsigned = !sample.isLiteral() && sample.shape().kind == Kind::Unsigned;
    sample = composer.fit(sample, isUnsigned ? Shape::uints() : Shape::ints());
    return composer.apply(Op::InterpolateAtSample, floatsAt(*this), {pointer_, sample});
}

Value Place::atOffset(Value offset) const {
    Composer& composer = pointer_.composer();
    offset = composer.fit(offset, Shape::floats(32, 2));
    return composer.apply(Op::InterpolateAtOffset, floatsAt(*this), {pointer_, offset});
}

Value Composer::value(ValueId existing) {
    const TypeId type = existing ? builder_.typeOf(existing) : TypeId();
    return add({.shape = Shape::of(builder_.types(), type), .written = existing});
}

Place Composer::place(ValueId pointer) {
    const Types& types = builder_.types();
    const TypeId type = pointer ? builder_.typeOf(pointer) : TypeId();
    if (!type || types[type].kind != TypeKind::Pointer) {
        throw TypeError("expected a pointer");
    }
    return Place(add({.shape = Shape::of(types, types[type].element), .written = pointer}));
}

Value Composer::fit(Value value, Shape shape) {
    requireSupported(shape);
    if (value.isLiteral()) {
        const std::uint64_t bits = std::visit([&](auto literal) { return bitsOf(literal, shape); }, value.literal_);
        return add({.op = Op::Constant, .shape = shape, .bits = bits});
    }
    const Term& term = termOf(value);
    if (term.shape == shape) {
        return value;
    }
    if (term.shape != shape.scalar()) {
        throw TypeError(fmt::format("expected {}, not {}", shape.name(), term.shape.name()));
    }
    if (term.op == Op::Constant) {
        return add({.op = Op::Constant, .shape = shape, .bits = term.bits});
    }
    return apply(Op::Construct, shape, std::vector(shape.lanes, value));
}

Value Composer::apply(Op op, Shape shape, Items<Value> operands, Items<spirv::Word> literals) {
    requireSupported(shape);
    Term term{.op = op, .shape = shape, .literals = {literals.begin(), literals.end()}, .strictness = strictness_};
    term.operands.reserve(operands.size());
    for (const Value& operand : operands) {
        termOf(operand);
        term.operands.push_back(operand.term_);
    }
    for (const std::uint32_t operand : term.operands) {
        terms_[operand].isOperand = true;
    }
    return add(std::move(term));
}

ValueId Composer::write(Value value) {
    termOf(value);
    return writeTerm(value.term_);
}

Place Composer::temporary(Value initial) {
    const TypeId type = builder_.typeOf(write(initial));
    const ValueId variable = builder_.add(Op::Variable, builder_.types().pointer(spv::StorageClass::Function, type));
    const Place result = place(variable);
    const ValueId firstStore = store(result.pointer_, initial);
    // Variables stand at the top of their function.
    builder_.moveToStart(builder_.module()[builder_.function()].firstIn(Arm::Body));
    builder_.move(variable);
    builder_.moveAfter(firstStore);
    return result;
}

void Composer::ifThen(Value condition, const Block& thenArm, const Block& elseArm) {
    const ValueId test = write(fit(condition, Shape::bools()));
    writePending();
    builder_.split();
    builder_.beginIf(test);
    runScoped(thenArm);
    builder_.beginSecondArm();
    runScoped(elseArm);
    builder_.endConstruct();
}

void Composer::loop(const Block& body) {
    writePending();
    builder_.split();
    builder_.beginLoop();
    runScoped(body);
    builder_.beginSecondArm();
    builder_.endConstruct();
}

Value Composer::add(Term term) {
    terms_.push_back(std::move(term));
    return {*this, static_cast<std::uint32_t>(terms_.size() - 1)};
}

const Composer::Term& Composer::termOf(Value value) const {
    if (&value.composer() != this) {
        throw TypeError("the value belongs to another composer");
    }
    if (terms_[value.term_].isOutOfScope) {
        throw TypeError("the value was made in an arm or a loop that has ended; pass it on in a temporary");
    }
    return terms_[value.term_];
}

// It recurses as deep as a formula is nested, which does not depend on the module.
ValueId Composer::writeTerm(std::uint32_t index) {
    Term& term = terms_[index];
    if (term.written) {
        return term.written;
    }
    std::vector<ValueId> operands;
    operands.reserve(term.operands.size());
    for (const std::uint32_t operand : term.operands) {
        operands.push_back(writeTerm(operand));
    }
    Types& types = builder_.types();
    const TypeId type = term.shape.typeIn(types);
    if (term.op == Op::Constant) {
        return term.written = builder_.constant(type, {term.bits});
    }
    Flags flags = builder_.context.flags;
    flags.exact = flags.exact || term.strictness.exact;
    flags.relaxed = flags.relaxed && !term.strictness.fullPrecision;
    const FlagScope scope(builder_, flags);
    const bool isPair = info(term.op).typing == Typing::Pair;
    return term.written = builder_.add(term.op, isPair ? types.pair(type) : type, operands, term.literals);
}

// Only whole expressions are taken in the order they were made, since that order is the compiler's within each.
void Composer::writePending() {
    for (; firstPending_ < terms_.size(); ++firstPending_) {
        if (!terms_[firstPending_].isOperand && terms_[firstPending_].op != Op::Constant) {
            writeTerm(firstPending_);
        }
    }
}

ValueId Composer::store(Value pointer, Value value) {
    const ValueId stored = write(fit(value, pointer.shape()));
    writePending();
    return builder_.add(Op::Store, builder_.types().voidType(), {write(pointer), stored});
}

void Composer::runScoped(const Block& block) {
    const std::size_t first = terms_.size();
    if (block) {
        block();
    }
    firstPending_ = static_cast<std::uint32_t>(terms_.size());
    for (Term& term : std::span(terms_).subspan(first)) {
        term.isOutOfScope = true;
    }
}

void Composer::jumpIf(Value condition, Op jump) {
    if (!builder_.module().innermostLoop(builder_.block())) {
        throw TypeError(fmt::format("{} outside a loop", info(jump).name));
    }
    ifThen(condition, [&] { builder_.add(jump, builder_.types().voidType()); });
}

Strictly::Strictly(Promise promise, Value any) : composer_(any.composer()), before_(composer_.strictness_) {
    (promise == Exact ? composer_.strictness_.exact : composer_.strictness_.fullPrecision) = true;
}

} // namespace phiscope::ir::expr
