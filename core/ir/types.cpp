#include "core/ir/types.h"

#include "core/spirv/operand_text.h"

#include <algorithm>
#include <fmt/format.h>
#include <optional>

namespace phiscope::ir {
namespace {

/// Bounds the recursion over a type that splits.
constexpr std::uint32_t maxSplitDepth = 16;
constexpr std::size_t longestInnerName = 60;

std::optional<std::tuple<TypeKind, std::uint32_t, std::uint32_t>> keyOf(const Type& type) {
    switch (type.kind) {
    case TypeKind::Void:
    case TypeKind::Bool:
    case TypeKind::Int:
    case TypeKind::Float: return {{type.kind, type.width, type.isSigned}};
    case TypeKind::Vector:
    case TypeKind::Matrix: return {{type.kind, type.element.index, type.count}};
    case TypeKind::Pointer: return {{type.kind, type.element.index, static_cast<std::uint32_t>(type.storage)}};
    default: return std::nullopt;
    }
}

std::string lanePrefix(const Type& lane) {
    switch (lane.kind) {
    case TypeKind::Bool: return "b";
    case TypeKind::Int: return (lane.isSigned ? "i" : "u") + (lane.width == 32 ? "" : std::to_string(lane.width));
    case TypeKind::Float: return lane.width == 32 ? "" : lane.width == 64 ? "d" : fmt::format("f{}", lane.width);
    default: return lane.name.substr(0, longestInnerName) + "_";
    }
}

} // namespace

TypeId Types::declare(Type type) {
    const TypeId id(types_.size());
    if (const auto key = keyOf(type)) {
        const auto [known, isNew] = interned_.try_emplace(*key, id);
        if (!isNew && type.kind != TypeKind::Pointer) {
            return known->second;
        }
    }
    if (type.spirvId != 0) {
        declared_.emplace(type.spirvId, id);
    }
    if (type.kind == TypeKind::Vector) {
        type.width = (*this)[type.element].width;
        type.isSigned = (*this)[type.element].isSigned;
    }
    if (type.kind == TypeKind::Struct) {
        type.count = static_cast<std::uint32_t>(type.members.size());
        type.memberInfo.resize(type.members.size());
    }
    noteContents(type);
    hasVolatile_ = hasVolatile_ || type.holdsVolatile;
    if (type.name.empty()) {
        type.name = nameOf(type);
    }
    type.phiRule = phiRuleOf(type);
    countLeaves(type);
    types_.push_back(std::move(type));
    return id;
}

TypeId Types::withSpirvId(spirv::Id id) const {
    const auto found = declared_.find(id);
    return found != declared_.end() ? found->second : TypeId();
}

TypeId Types::withoutArrays(TypeId id) const {
    while ((*this)[id].isArray()) {
        id = (*this)[id].element;
    }
    return id;
}

void Types::noteContents(Type& type) const {
    type.holdsImages =
        type.kind == TypeKind::Image || type.kind == TypeKind::Sampler || type.kind == TypeKind::SampledImage;
    const auto takeFrom = [&](TypeId part) {
        type.holdsImages = type.holdsImages || (*this)[part].holdsImages;
        type.holdsVolatile = type.holdsVolatile || (*this)[part].holdsVolatile;
    };
    if (type.isArray()) {
        takeFrom(type.element);
    }
    std::ranges::for_each(type.members, takeFrom);
    for (const Member& member : type.memberInfo) {
        type.holdsVolatile = type.holdsVolatile || member.decorations.isVolatile;
    }
}

void Types::setPointee(TypeId pointer, TypeId pointee) {
    Type& type = types_[pointer.index];
    if (const auto untyped = interned_.find(*keyOf(type)); untyped != interned_.end() && untyped->second == pointer) {
        interned_.erase(untyped);
    }
    type.element = pointee;
    type.name = nameOf(type);
    interned_.try_emplace(*keyOf(type), pointer);
}

void Types::countLeaves(Type& type) const {
    // A matrix that the module may only store can cross a phi only as columns.
    const bool canSplit = type.phiRule == PhiRule::Allowed || type.kind == TypeKind::Matrix;
    if (!type.isAggregate() || !canSplit || type.count > maxLeaves) {
        return;
    }
    std::uint32_t leaves = 0;
    std::uint32_t depth = 0;
    for (std::uint32_t index = 0; index < type.count; ++index) {
        leaves += (*this)[type.part(index)].leaves;
        depth = std::max(depth, (*this)[type.part(index)].depth + 1);
    }
    if (leaves > 0 && leaves <= maxLeaves && depth <= maxSplitDepth) {
        type.splits = true;
        type.leaves = leaves;
        type.depth = depth;
    }
}

PhiRule Types::phiRuleOf(const Type& type) const {
    const auto allowedIf = [](bool allowed, PhiRule otherwise) { return allowed ? PhiRule::Allowed : otherwise; };
    const auto isAllowed = [&](TypeId part) { return (*this)[part].phiRule == PhiRule::Allowed; };
    switch (type.kind) {
    case TypeKind::Bool: return PhiRule::Allowed;
    case TypeKind::Int:
        return allowedIf(type.width == 8 ? capabilities_.int8 : type.width != 16 || capabilities_.int16,
                         PhiRule::Widened);
    case TypeKind::Float: return allowedIf(type.width != 16 || capabilities_.float16, PhiRule::Widened);
    case TypeKind::Vector: return (*this)[type.element].phiRule;
    case TypeKind::Matrix:
    case TypeKind::Array: return allowedIf(isAllowed(type.element), PhiRule::Forbidden);
    case TypeKind::Struct: return allowedIf(std::ranges::all_of(type.members, isAllowed), PhiRule::Forbidden);
    case TypeKind::Pointer:
        return allowedIf(
            capabilities_.allPointers || type.storage == spv::StorageClass::PhysicalStorageBuffer ||
                (type.storage == spv::StorageClass::StorageBuffer && capabilities_.storageBufferPointers) ||
                (type.storage == spv::StorageClass::Workgroup && capabilities_.workgroupPointers),
            PhiRule::Forbidden);
    case TypeKind::Opaque:
        // Only whoever declares it knows.
        return type.phiRule;
    default: return PhiRule::Forbidden;
    }
}

std::string Types::nameOf(const Type& type) const {
    const std::string inner = type.element ? (*this)[type.element].name.substr(0, longestInnerName) : "untyped";
    switch (type.kind) {
    case TypeKind::Void: return "void";
    case TypeKind::Bool: return "bool";
    case TypeKind::Int: return (type.isSigned ? "int" : "uint") + (type.width == 32 ? "" : std::to_string(type.width));
    case TypeKind::Float:
        return type.width == 32 ? "float" : type.width == 64 ? "double" : fmt::format("float{}", type.width);
    case TypeKind::Vector: return fmt::format("{}vec{}", lanePrefix((*this)[type.element]), type.count);
    case TypeKind::Matrix: {
        const std::uint32_t rows = lanes(type.element);
        return fmt::format("{}mat{}{}", lanePrefix((*this)[scalarOf(type.element)]), type.count,
                           rows == type.count ? "" : fmt::format("x{}", rows));
    }
    case TypeKind::Array: return fmt::format("{}[{}]", inner, type.count != 0 ? std::to_string(type.count) : "spec");
    case TypeKind::RuntimeArray: return inner + "[]";
    case TypeKind::Pointer:
        // In a shader, the variable that a pointer leads into says where it points.
        return capabilities_.allPointers ? fmt::format("&{} {}", spirv::enumerantName(type.storage), inner)
                                         : "&" + inner;
    case TypeKind::Sampler: return "sampler";
    case TypeKind::SampledImage: return "sampled " + inner;
    default: return fmt::format("{}{}", type.kind == TypeKind::Struct ? "struct" : "type", type.spirvId);
    }
}

TypeId Types::intern(Type type) {
    const auto known = interned_.find(*keyOf(type));
    return known != interned_.end() ? known->second : declare(std::move(type));
}

TypeId Types::voidType() {
    return intern({.kind = TypeKind::Void});
}

TypeId Types::boolean() {
    return intern({.kind = TypeKind::Bool});
}

TypeId Types::integer(std::uint32_t width, bool isSigned) {
    return intern({.kind = TypeKind::Int, .width = width, .isSigned = isSigned});
}

TypeId Types::floating(std::uint32_t width) {
    return intern({.kind = TypeKind::Float, .width = width});
}

TypeId Types::vector(TypeId scalar, std::uint32_t lanes) {
    return lanes == 1 ? scalar : intern({.kind = TypeKind::Vector, .element = scalar, .count = lanes});
}

TypeId Types::matrix(TypeId column, std::uint32_t columns) {
    return intern({.kind = TypeKind::Matrix, .element = column, .count = columns});
}

TypeId Types::pointer(spv::StorageClass storage, TypeId pointee) {
    return intern({.kind = TypeKind::Pointer, .element = pointee, .storage = storage});
}

TypeId Types::pair(TypeId member) {
    const auto [known, isNew] = interned_.try_emplace({TypeKind::Struct, member.index, 2});
    if (isNew) {
        known->second = declare({.kind = TypeKind::Struct,
                                 .count = 2,
                                 .members = {member, member},
                                 .name = (*this)[member].name + " pair"});
    }
    return known->second;
}

std::vector<Types::Leaf> Types::leavesOf(TypeId id) const {
    const Type& type = (*this)[id];
    if (!type.splits) {
        return {{id, {}}};
    }
    std::vector<Leaf> leaves;
    for (std::uint32_t index = 0; index < type.count; ++index) {
        for (Leaf& leaf : leavesOf(type.part(index))) {
            leaf.path.insert(leaf.path.begin(), index);
            leaves.push_back(std::move(leaf));
        }
    }
    return leaves;
}

std::uint32_t Types::firstLeafOfPart(TypeId id, std::uint32_t index) const {
    std::uint32_t first = 0;
    for (std::uint32_t before = 0; before < index; ++before) {
        first += (*this)[(*this)[id].part(before)].leaves;
    }
    return first;
}

} // namespace phiscope::ir
