#include "core/gpu/reflect/varyings.h"

#include <fmt/format.h>

namespace phiscope::gpu {
namespace {

constexpr std::size_t mostVaryings = 256;
constexpr std::size_t deepestVarying = 32;
// Leaves room for the elements of the clip and cull arrays.
constexpr std::uint32_t locationsPerBuiltIn = 64;

/// Gives the varying its own decorations or a member's. Returns false for one that the preview has no use for.
bool place(const ir::Target& target, const ir::Decorations& decorations, Varying& varying) {
    using enum spv::BuiltIn;
    varying.location = decorations.location.value_or(varying.location);
    varying.component = decorations.component.value_or(0);
    if (!decorations.builtIn) {
        // Index 1 is the second source of a blend, which no attachment receives.
        return decorations.index.value_or(0) == 0;
    }
    varying.location = Varying::firstBuiltIn + static_cast<std::uint32_t>(*decorations.builtIn) * locationsPerBuiltIn;
    switch (*decorations.builtIn) {
    case Position: varying.name = "gl_Position"; return true;
    case PointSize: varying.name = "gl_PointSize"; return true;
    case ClipDistance: varying.name = "gl_ClipDistance"; return target.declares(spv::Capability::ClipDistance);
    case CullDistance: varying.name = "gl_CullDistance"; return target.declares(spv::Capability::CullDistance);
    default: return false;
    }
}

/// Returns the location after the last that it took.
std::uint32_t flatten(const Declarations& declared, ir::TypeId typeId, Varying varying,
                      std::vector<Varying>& varyings) {
    if (varyings.size() >= mostVaryings || varying.indices.size() > deepestVarying) {
        throw CannotRun(
            fmt::format("it has more inputs or outputs than the limit of {}, or nests them more than {} deep",
                        mostVaryings, deepestVarying));
    }
    const ir::Type& type = declared[typeId];
    if (const auto vector = declared.vectorOf(typeId)) {
        varying.type = type.spirvId;
        varying.scalar = vector->scalar;
        varying.count = vector->count;
        varyings.push_back(varying);
        return varying.location + (vector->scalar.bits * vector->count > 128 ? 2 : 1);
    }
    const bool isStruct = type.kind == ir::TypeKind::Struct;
    const std::size_t count = declared.memory().count(typeId);
    for (std::uint32_t index = 0; index < std::min(count, mostVaryings + 1); ++index) {
        Varying part = varying;
        part.indices.push_back(index);
        const bool isNamed = isStruct && !type.memberInfo[index].name.empty();
        part.name += isNamed ? '.' + type.memberInfo[index].name : fmt::format("[{}]", index);
        if (!isStruct || place(declared.module().target, type.memberInfo[index].decorations, part)) {
            varying.location = flatten(declared, type.part(index), std::move(part), varyings);
        }
    }
    return varying.location;
}

} // namespace

void readVaryings(const Declarations& declared, ir::ValueId variable, std::vector<Varying>& varyings) {
    const ir::Module& module = declared.module();
    const spirv::Id id = module.spirvIdOf(variable);
    Varying varying{.name = variableName(module.source(), id), .variable = id};
    if (const ir::TypeId type = declared.heldBy(variable);
        type && place(module.target, module.decorations(variable), varying)) {
        flatten(declared, type, std::move(varying), varyings);
    }
}

std::string variableName(const spirv::Module& module, spirv::Id variable) {
    std::string_view name = module.name(variable);
    if (name.empty() && definitionOf(module, variable).opcode() == spv::Op::OpVariable) {
        const spirv::Id type = pointeeType(module, variable);
        name = definitionOf(module, type).opcode() == spv::Op::OpTypeStruct ? module.name(type) : "";
    }
    for (const std::string_view prefix : {"in.var.", "out.var.", "type.", "entryPointParam_", "@entryPointOutput."}) {
        if (name.starts_with(prefix)) {
            name.remove_prefix(prefix.size());
        }
    }
    return name.empty() ? fmt::format("%{}", variable) : std::string(name);
}

} // namespace phiscope::gpu
