#include "core/compare/proof/symbolic_values.h"

#include "core/compare/normal_form.h"
#include "core/ir/effects.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

using ir::Op;
using ir::ValueId;

constexpr std::uint32_t deepestGlobal = 200;

Scalars joined(std::span<const Scalars> lists) {
    Scalars all;
    for (const Scalars& list : lists) {
        all.insert(all.end(), list.begin(), list.end());
    }
    return all;
}

bool readsWhatCanChange(Op op) {
    return op == Op::ImageRead || op == Op::ImageSparseRead || op == Op::IsHelper;
}

} // namespace

SymbolicValues::SymbolicValues(const Subject& subject, Expressions& expressions, Algebra& algebra, Budget& budget)
    : subject_(subject), module_(subject.module), expressions_(expressions), algebra_(algebra), budget_(budget),
      slots_(module_.valueCount()) {}

Cells SymbolicValues::initialCells() {
    Cells cells;
    for (const eval::Shape shape : subject_.storage.cellShapes()) {
        cells.push_back(undefined(shape));
    }
    for (const auto& [variable, first] : subject_.storage.variables()) {
        if (module_[variable].flags.global && !module_.operands(variable).empty()) {
            std::ranges::copy(read(module_.operands(variable)[0], Condition::Always), cells.begin() + first);
        }
    }
    return cells;
}

void SymbolicValues::define(ValueId value, Scalars scalars) {
    budget_.spend(1 + scalars.size() / 4);
    slots_[value.index] = {true, std::move(scalars), nullptr, module_[value].flags.global ? nullptr : loop};
}

const SymbolicValues::Slot& SymbolicValues::slotOf(ValueId value) {
    if (!value || (!slots_[value.index].isDefined && !module_[value].flags.global)) {
        throw NoProof();
    }
    Slot& slot = slots_[value.index];
    if (!slot.isDefined) {
        defineGlobal(value);
    }
    for (; slot.loop != nullptr && slot.loop->hasEnded; slot.loop = slot.loop->outer) {
        for (Expression& scalar : slot.scalars) {
            scalar = expressions_.after(slot.loop->exit, scalar);
        }
    }
    return slot;
}

Scalars SymbolicValues::read(ValueId value, Condition reached) {
    const Slot& slot = slotOf(value);
    Scalars scalars = slot.scalars;
    budget_.spend(1 + scalars.size() / 4);
    for (Expression& scalar : scalars) {
        scalar = expressions_.given(scalar, reached);
    }
    if (!slot.address) {
        return scalars;
    }
    if (!slot.address->place) {
        throw NoProof();
    }
    const Hash label = hashOf(Tag::Pointer, subject_.places.hashOfPlace(*slot.address->place), slot.address->marks);
    return {expressions_.opaque(label, noNumber, std::move(scalars))};
}

void SymbolicValues::defineGlobal(ValueId value) {
    const Op op = module_[value].op;
    if (op == Op::Variable) {
        defineVariable(value);
        return;
    }
    if (!ir::info(op).effects.declares) {
        if (++globalDepth_ > deepestGlobal || !ir::info(op).effects.isPure()) {
            throw NoProof();
        }
        Path everywhere;
        execute(value, everywhere);
        --globalDepth_;
        return;
    }
    const std::optional<std::uint32_t> specId = module_.decorations(value).specId;
    const bool isDeclared = op == Op::Declared;
    Scalars scalars;
    for (const eval::Shape shape :
         isDeclared && (!module_[value].type || module_.typeOf(value).kind == ir::TypeKind::Void)
             ? std::vector{noNumber}
             : subject_.storage.shapesOf(module_[value].type)) {
        const auto index = static_cast<std::uint32_t>(scalars.size());
        if (op == Op::Undef) {
            scalars.push_back(undefined(shape));
        } else if (isDeclared) {
            const Hash declaration = subject_.declarations.hashOfDeclaration(module_.spirvIdOf(value));
            scalars.push_back(expressions_.opaque(hashOf(declaration, index), shape));
        } else if (op == Op::SpecConstant && specId) {
            scalars.push_back(expressions_.opaque(hashOf(Tag::SpecConstant, *specId), shape));
        } else if (op == Op::Null) {
            scalars.push_back(algebra_.constant(shape, 0));
        } else if ((op == Op::Constant || op == Op::SpecConstant) && shape != noNumber) {
            scalars.push_back(algebra_.constant(shape, module_.constantBits(value, index)));
        } else {
            throw NoProof();
        }
    }
    define(value, std::move(scalars));
}

void SymbolicValues::defineVariable(ValueId variable) {
    const Address address = subject_.storage.start(variable);
    Scalars base;
    if (address.place && address.place->base) {
        // The pipeline does not know it, so it goes by the order of first use.
        const spirv::Id id = module_[variable].flags.global ? module_.spirvIdOf(variable) : 0;
        const Hash label =
            hashOf(Op::Variable, variablesInMemory_++, module_.typeOf(variable).storage,
                   subject_.declarations.hashOfType(address.type), subject_.declarations.hashOfDecorations(id),
                   module_.decorations(variable).location.value_or(none),
                   module_.decorations(variable).builtIn.value_or(spv::BuiltIn::Max));
        const auto initializer = module_.operands(variable);
        base.push_back(expressions_.opaque(label, noNumber,
                                           initializer.empty() ? Scalars() : read(initializer[0], Condition::Always)));
    }
    define(variable, std::move(base));
    slots_[variable.index].address = std::make_shared<Address>(address);
}

std::pair<Address, Scalars> SymbolicValues::addressOf(ValueId pointer, Condition reached) {
    const Slot& slot = slotOf(pointer);
    Scalars scalars = slot.scalars;
    for (Expression& scalar : scalars) {
        scalar = expressions_.given(scalar, reached);
    }
    return {slot.address ? *slot.address : subject_.storage.start(pointer), std::move(scalars)};
}

void SymbolicValues::access(ValueId chain, Condition reached) {
    const auto operands = module_.operands(chain);
    auto [address, indices] = addressOf(operands[0], reached);
    for (std::uint32_t at = 1; at < operands.size(); ++at) {
        const Expression index = read(operands[at], reached).at(0);
        if (const std::optional<std::uint64_t> known = expressions_.bitsOf(index)) {
            subject_.storage.step(address, *known);
        } else {
            subject_.storage.step(address, operands[at]);
            indices.push_back(index);
        }
    }
    address.marks |= marksOf(chain);
    define(chain, std::move(indices));
    slots_[chain.index].address = std::make_shared<Address>(std::move(address));
}

Expression SymbolicValues::pick(const Cells& cells, std::uint32_t cell, std::span<const Address::Step> steps,
                                std::span<const Expression> indices) {
    if (steps.empty()) {
        return cells[cell];
    }
    Scalars operands{indices.front()};
    for (std::uint32_t element = 0; element < steps.front().count; ++element) {
        operands.push_back(pick(cells, cell + element * steps.front().stride, steps.subspan(1), indices.subspan(1)));
    }
    return expressions_.opaque(hashOf(Op::ExtractLane), expressions_[cells[cell]].shape, std::move(operands));
}

/// `given` is the indices and the new value. Each cell that they could name gets it if they do.
void SymbolicValues::put(Cells& cells, std::uint32_t cell, std::span<const Address::Step> steps, Hash position,
                         const Scalars& given) {
    if (steps.empty()) {
        Scalars operands = given;
        operands.push_back(cells[cell]);
        cells[cell] = given.size() == 1
                          ? given[0]
                          : expressions_.opaque(position, expressions_[cells[cell]].shape, std::move(operands));
        return;
    }
    for (std::uint32_t element = 0; element < steps.front().count; ++element) {
        put(cells, cell + element * steps.front().stride, steps.subspan(1), hashOf(position, element), given);
    }
}

/// As a load from a copy of the array would be, so that it makes no difference whether a compiler has made one.
Scalars SymbolicValues::pickAmongPlaces(ValueId load, const Address& address, const Scalars& indices) {
    const std::vector<eval::Shape>& shapes = subject_.storage.shapesOf(module_[load].type);
    Cells copy;
    for (const Place& place : address.candidates) {
        const std::vector<Hash> places = subject_.storage.hashesOf(place);
        for (std::size_t at = 0; at < shapes.size(); ++at) {
            copy.push_back(expressions_.opaque(hashOf(labelOf(load), places.at(at), address.marks), shapes[at]));
        }
    }
    std::vector<Address::Step> steps = address.steps;
    auto stride = static_cast<std::uint32_t>(copy.size());
    for (Address::Step& step : steps) {
        stride /= step.count;
        step.stride = stride;
    }
    Scalars scalars;
    for (std::uint32_t at = 0; at < shapes.size(); ++at) {
        scalars.push_back(pick(copy, at, steps, indices));
    }
    return scalars;
}

Scalars SymbolicValues::load(ValueId value, Path& path) {
    auto [address, operands] = addressOf(module_.operands(value)[0], path.reached);
    const std::vector<eval::Shape>& shapes = subject_.storage.shapesOf(module_[value].type);
    Scalars scalars;
    if (!address.place) {
        for (std::uint32_t at = 0; at < shapes.size(); ++at) {
            scalars.push_back(pick(path.cells, address.cell + at, address.steps, operands));
        }
        return scalars;
    }
    if (!ir::readsConstantMemory(module_, value)) {
        operands.push_back(path.cells[memoryCell]);
    } else if (!address.steps.empty() && !address.candidates.empty() && address.marks == 0) {
        return pickAmongPlaces(value, address, operands);
    }
    const std::vector<Hash> places = subject_.storage.hashesOf(*address.place);
    for (std::size_t at = 0; at < shapes.size(); ++at) {
        scalars.push_back(
            expressions_.opaque(hashOf(labelOf(value), places.at(at), address.marks), shapes[at], operands));
    }
    return scalars;
}

void SymbolicValues::store(ValueId value, Path& path) {
    auto [address, operands] = addressOf(module_.operands(value)[0], path.reached);
    const Scalars stored = read(module_.operands(value)[1], path.reached);
    const std::vector<Hash> places = address.place ? subject_.storage.hashesOf(*address.place) : std::vector<Hash>();
    for (std::uint32_t at = 0; at < stored.size(); ++at) {
        Scalars all = operands;
        all.push_back(stored[at]);
        if (address.place) {
            all.push_back(path.cells[memoryCell]);
            path.cells[memoryCell] =
                expressions_.opaque(hashOf(labelOf(value), places.at(at), address.marks), noNumber, std::move(all));
        } else {
            put(path.cells, address.cell + at, address.steps, hashOf(Op::InsertLane), all);
        }
    }
}

std::optional<Scalars> SymbolicValues::rearrange(ValueId value, std::span<const Scalars> operands) {
    const Op op = module_[value].op;
    const std::size_t count = subject_.storage.shapesOf(module_[value].type).size();
    const auto offsetIn = [&](std::uint32_t whole) {
        ir::TypeId type = module_[module_.operands(value)[whole]].type;
        std::uint32_t offset = 0;
        for (const spirv::Word index : module_.literals(value)) {
            offset += subject_.storage.offsetOfPart(type, index);
            type = module_.types[type].part(index);
        }
        return offset;
    };
    const auto isOpaque = [&](ValueId each) { return module_.typeOf(each).kind == ir::TypeKind::Opaque; };
    if (isOpaque(value) || std::ranges::any_of(module_.operands(value).toVector(), isOpaque)) {
        return std::nullopt;
    }
    Scalars result;
    switch (op) {
    case Op::Copy:
    case Op::CopyLogical:
    case Op::Construct: return joined(operands);
    case Op::Extract: std::copy_n(operands[0].begin() + offsetIn(0), count, std::back_inserter(result)); return result;
    case Op::Insert:
        result = operands[1];
        std::ranges::copy(operands[0], result.begin() + offsetIn(1));
        return result;
    case Op::Shuffle: {
        const Scalars all = joined(operands);
        for (const spirv::Word index : module_.literals(value)) {
            result.push_back(index < all.size() ? all[index] : undefined(expressions_[all.front()].shape));
        }
        return result;
    }
    case Op::ExtractLane:
        if (const auto known = expressions_.bitsOf(operands[1][0]); known && *known < operands[0].size()) {
            return Scalars{operands[0][*known]};
        }
        return Scalars{pick(operands[0], 0,
                            std::array{Address::Step{1, static_cast<std::uint32_t>(operands[0].size())}}, operands[1])};
    default: return std::nullopt;
    }
}

Hash SymbolicValues::marksOf(ValueId value) const {
    const ir::Instruction instruction = module_[value];
    const Hash decorations =
        instruction.flags.decorated && instruction.origin
            ? subject_.declarations.hashOfDecorations(module_.source()[instruction.origin].result())
            : 0;
    return decorations + (instruction.flags.nonUniform ? hashOf(spv::Decoration::NonUniform) : 0);
}

Hash SymbolicValues::labelOf(ValueId value) const {
    const Op op = module_[value].op;
    Hash label = hashOf(op, marksOf(value), module_[value].flags.exact);
    if (ir::isCarried(op)) {
        label = hashOf(label, subject_.declarations.hashOfDeclaration(module_.typeOf(value).spirvId));
    }
    for (const spirv::Word literal : tellingLiterals(module_, value)) {
        label = hashOf(label, literal);
    }
    return label;
}

/// A derivative depends on which invocations take it. One that all of these have already taken can be used again.
Expression SymbolicValues::sharedQuadWork(Hash label, Scalars operands, Condition reached) {
    const Expression work = expressions_.opaque(label, noNumber, std::move(operands));
    Condition& taken = quadWork_.try_emplace(work, reached).first->second;
    if (expressions_.conditions.both(taken, reached) != reached) {
        taken = reached;
    }
    return expressions_.opaque(label, noNumber, {work, expressions_.truth(taken)});
}

Scalars SymbolicValues::uninterpreted(ValueId value, std::span<const Scalars> operands, Path& path) {
    const Op op = module_[value].op;
    const ir::Effects effects = ir::effectsOf(module_, value);
    const std::uint32_t depth = loop != nullptr ? loop->exit.depth : 0;
    const Hash label =
        hashOf(labelOf(value), subject_.declarations.hashOfType(module_[value].type), effects.convergent ? depth : 0);
    Scalars all = joined(operands);
    const bool isInOrder = effects.writes || (effects.convergent && !effects.needsQuad);
    if (isInOrder || readsWhatCanChange(op)) {
        all.push_back(path.cells[memoryCell]);
    }
    if (isInOrder && effects.convergent) {
        all.push_back(expressions_.truth(path.reached));
    }
    const Expression whole = effects.needsQuad && !isInOrder ? sharedQuadWork(label, std::move(all), path.reached)
                                                             : expressions_.opaque(label, noNumber, std::move(all));
    if (isInOrder) {
        path.cells[memoryCell] = whole;
    }
    Scalars result;
    for (const eval::Shape shape : subject_.storage.shapesOf(module_[value].type)) {
        result.push_back(expressions_.opaque(hashOf(Op::Extract, result.size()), shape, {whole}));
    }
    return result;
}

void SymbolicValues::execute(ValueId value, Path& path) {
    const Op op = module_[value].op;
    const auto operands = module_.operands(value);
    const bool isPlainAccess = (op == Op::Load || op == Op::Store) && !ir::isVolatile(module_, value);
    if (op == Op::Call) {
        throw NoProof();
    }
    if (op == Op::Variable) {
        defineVariable(value);
        const Address& address = *slots_[value.index].address;
        if (!address.place && !operands.empty()) {
            std::ranges::copy(read(operands[0], path.reached), path.cells.begin() + address.cell);
        }
    } else if (op == Op::Access || (op == Op::Copy && module_.typeOf(value).kind == ir::TypeKind::Pointer)) {
        access(value, path.reached);
    } else if (isPlainAccess && op == Op::Load) {
        define(value, load(value, path));
    } else if (isPlainAccess) {
        store(value, path);
    } else {
        std::vector<Scalars> given;
        for (const ValueId operand : operands) {
            given.push_back(read(operand, path.reached));
        }
        std::optional<Scalars> result = marksOf(value) == 0 ? rearrange(value, given) : std::nullopt;
        if (!result) {
            result = Algebra::covers(module_, value) ? algebra_.apply(module_, value, given)
                                                     : uninterpreted(value, given, path);
        }
        define(value, std::move(*result));
    }
}

} // namespace phiscope::compare
