#include "core/compare/places.h"

#include "core/ir/paths.h"
#include "core/spirv/operand_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace phiscope::compare {
namespace {

using ir::TypeKind;
using Storage = spv::StorageClass;

// A chain of chains would otherwise have names that grow with its length.
constexpr std::size_t longestName = 80;

bool hasLayout(Storage storage) {
    return storage == Storage::Uniform || storage == Storage::StorageBuffer || storage == Storage::PushConstant ||
           storage == Storage::PhysicalStorageBuffer;
}

std::string withoutMarks(std::string name) {
    std::erase(name, Place::indexMark);
    return name;
}

/// ` rgba8`, for an image that has one.
std::string formatOf(const ir::Module& module, const ir::Type& type) {
    constexpr std::size_t formatOperand = 6;
    if (type.kind != TypeKind::Image || type.image.format == spv::ImageFormat::Unknown) {
        return {};
    }
    std::string name =
        spirv::spellOperands(module.source(), module.source().definition(type.spirvId)).at(formatOperand);
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return ' ' + name;
}

} // namespace

Hash Places::detailOfType(ir::TypeId type, bool isBuiltIn) const {
    const ir::Type& whole = module_.types[type];
    const ir::TypeId element = module_.types.withoutArrays(type);
    const ir::Type& inner = module_.types[element];
    const Hash count = whole.isArray() ? 1 + std::uint64_t{whole.count} : 0;
    if (inner.kind == TypeKind::Image || inner.kind == TypeKind::SampledImage) {
        const ir::Type& image = inner.kind == TypeKind::Image ? inner : module_.types[inner.element];
        return hashOf(count, declarations_.hashOfDeclaration(image.spirvId));
    }
    // A built-in may be signed or not, where an attribute must be as its format is.
    return isBuiltIn ? hashOf(count, declarations_.hashOfType(element))
                     : declarations_.hashOfDeclaration(whole.spirvId);
}

std::optional<Item> Places::itemOfVariable(ir::ValueId variable) const {
    const spirv::Id id = module_.spirvIdOf(variable);
    const Storage storage = module_.typeOf(variable).storage;
    const ir::Type& whole = module_.types[module_.typeOf(variable).element];
    const ir::Type& inner = module_.types[module_.types.withoutArrays(module_.typeOf(variable).element)];
    const ir::Decorations& decorations = module_.decorations(variable);
    Item item{.detail = detailOfType(module_.typeOf(variable).element, decorations.builtIn.has_value()),
              .type = whole.name,
              .name = std::string(module_.names[module_.names[module_[variable].name].symbol]),
              .origin = module_[variable].origin,
              .lanes = module_.types.lanes(module_.typeOf(variable).element)};
    if (const auto binding = decorations.binding) {
        const spirv::Word set = decorations.set.value_or(0);
        item.group = Item::Group::Descriptor;
        item.order = {set, *binding};
        // DXC puts a buffer, a texture and a sampler in one binding.
        item.key =
            hashOf(Tag::Descriptor, set, *binding, inner.kind == TypeKind::SampledImage ? TypeKind::Image : inner.kind);
        item.notes = formatOf(module_, inner);
        item.where = fmt::format("set {}, binding {}", set, *binding);
    } else if (storage == Storage::PushConstant) {
        item.group = Item::Group::PushConstant;
        item.key = hashOf(Tag::Descriptor);
        item.where = "push constants";
    } else if (storage == Storage::Input || storage == Storage::Output) {
        item.group = storage == Storage::Input ? Item::Group::Input : Item::Group::Output;
        // A block whose members have locations or built-ins of their own is listed by those that are used.
        item.isListed = declarations_.locate(item, id);
        if (!item.isListed && !declarations_.locate(item, inner.spirvId, 0)) {
            return std::nullopt;
        }
    } else {
        return std::nullopt;
    }
    // So is a buffer, of which one build may declare more than the other.
    if (hasLayout(storage)) {
        const bool isStorage = storage == Storage::StorageBuffer || inner.decorations.bufferBlock;
        item.detail = hashOf(isStorage, whole.isArray(), whole.isArray() ? whole.count : 0);
        item.bytes = layout_.bytes(module_.types.withoutArrays(module_.typeOf(variable).element));
        item.type = storage == Storage::PushConstant ? "block" : isStorage ? "storage buffer" : "uniform buffer";
        item.type += whole.isArray() ? fmt::format("[{}]", whole.count) : "";
    }
    item.detail =
        hashOf(item.detail, item.isListed, declarations_.hashOfDeclaration(module_.source()[item.origin].operand(1)));
    declarations_.describe(item, id);
    return item;
}

Place Places::start(ir::ValueId pointer) {
    const ir::Type& type = module_.typeOf(pointer);
    Place place{.base = pointer, .inBytes = hasLayout(type.storage), .type = type.element};
    const bool isGlobal = module_[pointer].op == ir::Op::Variable && module_[pointer].flags.global;
    if (auto item = isGlobal && type.element ? itemOfVariable(pointer) : std::nullopt) {
        place.base = {};
        place.name = item->name;
        place.field = place.item = declarations_.intern(std::move(*item));
    }
    place.laneStride = place.inBytes && place.type ? laneSize(place.type) : 1;
    return place;
}

bool Places::step(Place& place, std::uint32_t index) {
    if (!place.type) {
        return false;
    }
    const ir::Type& whole = module_.types[place.type];
    if (whole.kind == TypeKind::Struct) {
        return index < whole.members.size() && stepToMember(place, index);
    }
    if (whole.kind < TypeKind::Vector || whole.kind > TypeKind::RuntimeArray) {
        return false;
    }
    if (place.name.size() < longestName) {
        place.name = ir::partPath(module_, place.name, place.type, index);
    }
    if (const std::uint32_t stride = strideIn(place); stride != 0) {
        place.offset += std::uint64_t{index} * stride;
    } else {
        place.path = hashOf(place.path, index);
    }
    if (whole.kind == TypeKind::Vector) {
        place.lane = index;
    }
    enterElement(place);
    return true;
}

bool Places::step(Place& place, ir::ValueId index) {
    if (module_[index].op == ir::Op::Constant) {
        const std::uint64_t number = module_.constantBits(index);
        return number <= UINT32_MAX && step(place, static_cast<std::uint32_t>(number));
    }
    const TypeKind whole = place.type ? module_.types[place.type].kind : TypeKind::Void;
    if (whole < TypeKind::Vector || whole > TypeKind::RuntimeArray) {
        return false;
    }
    const std::uint32_t stride = strideIn(place);
    place.name += {'[', Place::indexMark, ']'};
    place.strides += stride != 0 ? fmt::format(", stride {}", stride) : "";
    place.path = hashOf(place.path, Tag::Dynamic, stride);
    place.indices.push_back(index);
    enterElement(place);
    return true;
}

/// How far apart the elements, columns or lanes lie, or zero if that is not known.
std::uint32_t Places::strideIn(const Place& place) const {
    const ir::Type& whole = module_.types[place.type];
    if (whole.kind == TypeKind::Vector) {
        return place.laneStride;
    }
    if (!place.inBytes) {
        return 0;
    }
    if (whole.kind == TypeKind::Matrix) {
        return place.rowMajor ? laneSize(whole.element) : place.matrixStride;
    }
    return whole.decorations.arrayStride.value_or(0);
}

std::uint32_t Places::laneSize(ir::TypeId type) const {
    return module_.types[module_.types.scalarOf(type)].width / 8;
}

bool Places::stepToMember(Place& place, std::uint32_t index) {
    const ir::Type& whole = module_.types[place.type];
    // GLSL calls the members of a block that has no name by their own.
    if (!place.base && place.name == whole.name && !module_.source().memberName(whole.spirvId, index).empty()) {
        place.name.clear();
    }
    if (place.name.size() < longestName) {
        place.name += (place.base || !place.name.empty() ? "." : "") + ir::partPath(module_, "", place.type, index);
    }
    place.type = whole.members[index];
    if (!place.base && !declarations_.items()[place.item].isListed) {
        return stepToVarying(place, whole.spirvId, index);
    }
    if (const ir::Decorations& member = whole.memberInfo[index].decorations; member.offset && place.inBytes) {
        const bool isByBytes = matrices_ == MatrixReading::ByBytes;
        place.offset += *member.offset;
        place.matrixStride = isByBytes ? member.matrixStride.value_or(0) : 0;
        place.rowMajor = isByBytes && member.rowMajor;
        place.isDeclaredRowMajor = member.rowMajor;
        if (!isByBytes && member.matrixStride) {
            place.decorations += hashOf(*member.matrixStride, member.rowMajor);
        }
    } else {
        place.path = hashOf(place.path, index);
    }
    place.laneStride = place.inBytes ? laneSize(place.type) : 1;
    findField(place, whole.spirvId, index);
    place.decorations += declarations_.hashOfDecorations(whole.spirvId, index);
    return true;
}

/// The member becomes the same item as a variable of its own would be.
bool Places::stepToVarying(Place& place, spirv::Id block, std::uint32_t index) {
    const Item& variable = declarations_.items()[place.item];
    const spirv::Instruction& declaration = module_.source()[variable.origin];
    const ir::Type& type = module_.types[place.type];
    Item item{.group = variable.group,
              .detail =
                  hashOf(detailOfType(place.type,
                                      declarations_.decoration(block, spv::Decoration::BuiltIn, index).has_value()),
                         true, declarations_.hashOfDeclaration(declaration.operand(1))),
              .type = type.name,
              .name = withoutMarks(place.name),
              .origin = variable.origin,
              .lanes = module_.types.lanes(place.type)};
    if (!declarations_.locate(item, block, index)) {
        return false;
    }
    declarations_.describe(item, declaration.result());
    declarations_.describe(item, block, index);
    place.field = place.item = declarations_.intern(std::move(item));
    return true;
}

void Places::enterElement(Place& place) {
    const ir::Type& whole = module_.types[place.type];
    place.type = whole.element;
    if (whole.kind != TypeKind::Vector) {
        const bool isStrided = whole.kind == TypeKind::Matrix && place.rowMajor;
        place.laneStride = !place.inBytes ? 1 : isStrided ? place.matrixStride : laneSize(place.type);
        const std::uint32_t matrix = place.inBytes && whole.kind == TypeKind::Matrix ? place.field : none;
        findField(place, 0, 0, matrix);
    }
}

Hash Places::detailOfField(const Place& place) const {
    const ir::Type& type = module_.types[place.type];
    if (type.kind != TypeKind::Matrix) {
        return hashOf(declarations_.hashOfType(place.type), place.laneStride);
    }
    // A matrix by rows lies as its transpose does by columns.
    const std::uint32_t rows = module_.types.lanes(type.element);
    return hashOf(TypeKind::Matrix, laneSize(type.element), place.matrixStride,
                  place.rowMajor ? hashOf(rows, type.count) : hashOf(type.count, rows));
}

/// A column is not listed, and has its `matrix` for a parent.
void Places::findField(Place& place, spirv::Id holder, spirv::Word member, std::uint32_t matrix) {
    if (place.base) {
        return;
    }
    const ir::Type& type = module_.types[place.type];
    const Item& variable = declarations_.items()[place.item];
    const bool isMatrix = type.kind == TypeKind::Matrix;
    Item field{.group = variable.group,
               .isListed = place.inBytes && matrix == none && !type.isArray() && type.kind != TypeKind::Struct,
               .order = {variable.order[0], variable.order[1], 1 + place.offset},
               .key = hashOf(variable.key, place.path, place.offset),
               .detail = hashOf(detailOfField(place), matrix == none) + place.decorations,
               .where = "offset " + std::to_string(place.offset) + place.strides,
               .type = type.name,
               .name = withoutMarks(place.name),
               .notes = place.isDeclaredRowMajor ? " RowMajor" : "",
               .origin = variable.origin,
               .parent = matrix != none ? matrix : place.item,
               .lanes = module_.types.lanes(place.type),
               .bytes =
                   place.inBytes && (type.isArray() || type.kind == TypeKind::Struct) ? layout_.bytes(place.type) : 0,
               .isRowMajor = isMatrix && place.inBytes ? std::optional(place.isDeclaredRowMajor) : std::nullopt};
    declarations_.describe(field, holder, member);
    place.field = declarations_.intern(std::move(field));
}

Hash Places::hashOfPlace(const Place& place, std::optional<std::uint32_t> lane) const {
    const ir::TypeId type = lane ? module_.types.scalarOf(place.type) : place.type;
    const Hash hash =
        hashOf(place.base ? 0 : declarations_.items()[place.item].key, place.path,
               place.offset + std::uint64_t{lane.value_or(0)} * place.laneStride, declarations_.hashOfType(type));
    switch (type ? module_.types[type].kind : TypeKind::Void) {
    case TypeKind::Vector: return hashOf(hash, place.laneStride);
    case TypeKind::Matrix:
    case TypeKind::Array: return hashOf(hash, place.matrixStride, place.rowMajor);
    default: return hash;
    }
}

} // namespace phiscope::compare
