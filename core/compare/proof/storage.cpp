#include "core/compare/proof/storage.h"

#include "core/ir/effects.h"

#include <algorithm>
#include <utility>

namespace phiscope::compare {
namespace {

constexpr std::size_t mostScalars = 4'096;
constexpr std::size_t mostCandidates = 64;
constexpr std::uint32_t deepestType = 32;

/// Whether outputs are read only when the invocation has ended.
bool ownsItsOutputs(spv::ExecutionModel model) {
    using enum spv::ExecutionModel;
    return model == Vertex || model == Fragment || model == TessellationEvaluation;
}

/// The variables that a function uses, and whether it only loads from and stores to each.
std::map<ir::ValueId, bool> variablesUsedBy(const ir::Module& module, ir::NodeId function) {
    std::map<ir::ValueId, bool> variables;
    for (const ir::NodeId block : module.blocksIn(function)) {
        for (const ir::ValueId value : module.instructions(block)) {
            const ir::Op op = module[value].op;
            const bool accesses = (op == ir::Op::Load || op == ir::Op::Store) && !ir::isVolatile(module, value);
            for (std::uint32_t at = 0; at < module.operands(value).size(); ++at) {
                const ir::ValueId operand = module.operands(value)[at];
                const ir::ValueId root = operand ? ir::rootOf(module, operand) : operand;
                if (root && module[root].op == ir::Op::Variable) {
                    bool& isPlain = variables.try_emplace(root, true).first->second;
                    isPlain = isPlain && at == 0 && (accesses || op == ir::Op::Access || op == ir::Op::Copy);
                }
            }
        }
    }
    return variables;
}

} // namespace

Storage::Storage(const ir::Module& module, const ir::EntryPoint& entry, Places& places)
    : module_(module), places_(places) {
    std::map<ir::ValueId, bool> used = variablesUsedBy(module, entry.function);
    // An output that is only initialized is written too.
    for (const ir::ValueId listed : entry.variables) {
        if (module[listed].op == ir::Op::Variable && !module.operands(listed).empty() &&
            module.typeOf(listed).storage == spv::StorageClass::Output) {
            used.try_emplace(listed, true);
        }
    }
    for (const auto& [variable, isPlain] : used) {
        const ir::Type& pointer = module.typeOf(variable);
        const bool isOutput = pointer.storage == spv::StorageClass::Output;
        const bool isOwn = pointer.storage == spv::StorageClass::Function ||
                           pointer.storage == spv::StorageClass::Private || (isOutput && ownsItsOutputs(entry.model));
        if (isOwn && isPlain && pointer.element && countScalars(pointer.element) <= mostScalars) {
            addCells(variable);
        } else if (isOutput && !module.operands(variable).empty()) {
            throw NoProof();
        }
    }
}

void Storage::addCells(ir::ValueId variable) {
    const ir::Type& pointer = module_.typeOf(variable);
    auto cell = static_cast<std::uint32_t>(cellShapes_.size());
    variables_[variable] = cell;
    std::ranges::copy(shapesOf(pointer.element), std::back_inserter(cellShapes_));
    if (pointer.storage != spv::StorageClass::Output) {
        return;
    }
    const Place place = places_.start(variable);
    if (place.base) {
        throw NoProof();
    }
    const ir::Type& block = module_.types[module_.types.withoutArrays(pointer.element)];
    const bool isInvariant =
        module_.decorations(variable).invariant ||
        std::ranges::any_of(block.memberInfo, [](const ir::Member& member) { return member.decorations.invariant; });
    for (const Hash hash : hashesOf(place)) {
        outputs_.push_back({hash, cell++, isInvariant});
    }
}

std::size_t Storage::countScalars(ir::TypeId type, std::uint32_t depth) {
    if (const auto known = counts_.find(type); known != counts_.end()) {
        return known->second;
    }
    const ir::Type& whole = module_.types[type];
    std::size_t count = whole.kind == ir::TypeKind::Void ? 0 : module_.types.lanes(type);
    if (depth > deepestType || (whole.isArray() && whole.count == 0)) {
        count = mostScalars + 1;
    } else if (whole.kind == ir::TypeKind::Struct) {
        count = 0;
        for (const ir::TypeId member : whole.members) {
            count += countScalars(member, depth + 1);
        }
    } else if (whole.isAggregate()) {
        count = whole.count * countScalars(whole.element, depth + 1);
    }
    return counts_[type] = std::min(count, mostScalars + 1);
}

const std::vector<eval::Shape>& Storage::shapesOf(ir::TypeId type) {
    if (const auto known = shapes_.find(type); known != shapes_.end()) {
        return known->second;
    }
    const std::size_t count = countScalars(type);
    if (count > mostScalars) {
        throw NoProof();
    }
    const ir::Type& whole = module_.types[type];
    std::vector<eval::Shape> shapes(whole.isAggregate() ? 0 : count, scalarShapeOf(module_.types, type));
    for (std::uint32_t part = 0; shapes.size() < count; ++part) {
        std::ranges::copy(shapesOf(whole.part(part)), std::back_inserter(shapes));
    }
    return shapes_[type] = std::move(shapes);
}

std::uint32_t Storage::offsetOfPart(ir::TypeId type, std::uint32_t index) {
    const ir::Type& whole = module_.types[type];
    if (index >= whole.count || (!whole.isAggregate() && whole.kind != ir::TypeKind::Vector)) {
        throw NoProof();
    }
    std::size_t offset = whole.kind == ir::TypeKind::Struct ? 0 : index * countScalars(whole.element);
    for (const ir::TypeId member : std::span(whole.members).first(whole.members.empty() ? 0 : index)) {
        offset += countScalars(member);
    }
    return static_cast<std::uint32_t>(offset);
}

Address Storage::start(ir::ValueId pointer) {
    Address address{.type = module_.typeOf(pointer).element};
    if (const auto found = variables_.find(pointer); found != variables_.end()) {
        address.cell = found->second;
    } else {
        address.place = places_.start(pointer);
        if (!address.place->base) {
            address.candidates.push_back(*address.place);
        }
    }
    return address;
}

void Storage::step(Address& address, std::uint64_t index) {
    const auto part = static_cast<std::uint32_t>(index);
    if (part != index || (address.place && !places_.step(*address.place, part))) {
        throw NoProof();
    }
    if (!std::ranges::all_of(address.candidates, [&](Place& each) { return places_.step(each, part); })) {
        address.candidates.clear();
    }
    address.cell += address.place ? 0 : offsetOfPart(address.type, part);
    address.type = module_.types[address.type].part(part);
}

void Storage::step(Address& address, ir::ValueId index) {
    if (!address.type || module_.types[address.type].kind == ir::TypeKind::Struct ||
        !module_.types[address.type].element || (address.place && !places_.step(*address.place, index))) {
        throw NoProof();
    }
    const ir::Type& whole = module_.types[address.type];
    address.steps.push_back({static_cast<std::uint32_t>(countScalars(whole.element)), whole.count});
    const std::vector<Place> wholes = std::exchange(address.candidates, {});
    if (wholes.size() * whole.count <= mostCandidates) {
        for (const Place& each : wholes) {
            for (std::uint32_t element = 0; element < whole.count; ++element) {
                if (!places_.step(address.candidates.emplace_back(each), element)) {
                    throw NoProof();
                }
            }
        }
    }
    address.type = whole.element;
}

std::vector<Hash> Storage::hashesOf(const Place& place) {
    if (!place.type) {
        throw NoProof();
    }
    const std::size_t count = shapesOf(place.type).size();
    std::vector<Hash> hashes;
    for (std::uint32_t part = 0; hashes.size() < count; ++part) {
        if (!module_.types[place.type].isAggregate()) {
            hashes.push_back(places_.hashOfPlace(place, part));
        } else if (Place inner = place; places_.step(inner, part)) {
            std::ranges::copy(hashesOf(inner), std::back_inserter(hashes));
        } else {
            throw NoProof();
        }
    }
    return hashes;
}

} // namespace phiscope::compare
