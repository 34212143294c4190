#include "core/gpu/reflect/varyings.h"

#include "core/gpu/reflect/types.h"

#include <fmt/format.h>

namespace phiscope::gpu {
namespace {

constexpr std::size_t mostVaryings = 256;
constexpr std::size_t deepestVarying = 32;
// Leaves room for the elements of the clip and cull arrays.
constexpr std::uint32_t locationsPerBuiltIn = 64;

/// Gives the varying its own decorations or a member's. Returns false for one that the preview has no use for.
bool place(const spirv::Module& module, spirv::Id id, spirv::Word member, Varying& varying) {
    using enum spv::BuiltIn;
    varying.location = decorationValue(module, id, spv::Decoration::Location, member).value_or(varying.location);
    varying.component = decorationValue(module, id, spv::Decoration::Component, member).value_or(0);
    const auto builtIn = decorationValue(module, id, spv::Decoration::BuiltIn, member);
    if (!builtIn) {
        // Index 1 is the second source of a blend, which no attachment receives.
        return decorationValue(module, id, spv::Decoration::Index, member).value_or(0) == 0;
    }
    varying.location = Varying::firstBuiltIn + *builtIn * locationsPerBuiltIn;
    switch (static_cast<spv::BuiltIn>(*builtIn)) {
    case Position: varying.name = "gl_Position"; return true;
    case PointSize: varying.name = "gl_PointSize"; return true;
    case ClipDistance: varying.name = "gl_ClipDistance"; return module.declares(spv::Capability::ClipDistance);
    case CullDistance: varying.name = "gl_CullDistance"; return module.declares(spv::Capability::CullDistance);
    default: return false;
    }
}

/// Returns the location after the last that it took.
std::uint32_t flatten(const spirv::Module& module, Varying varying, std::vector<Varying>& varyings) {
    if (varyings.size() >= mostVaryings || varying.indices.size() > deepestVarying) {
        throw CannotRun("it has more inputs or outputs than any device allows");
    }
    if (const auto vector = vectorType(module, varying.type)) {
        varying.scalar = vector->scalar;
        varying.count = vector->count;
        varyings.push_back(varying);
        return varying.location + (vector->scalar.bits * vector->count > 128 ? 2 : 1);
    }
    const spirv::Instruction& type = definitionOf(module, varying.type);
    const bool isStruct = type.opcode() == spv::Op::OpTypeStruct;
    const std::size_t count = isStruct ? type.operands().size() : elementCount(module, varying.type).value_or(0);
    for (std::uint32_t index = 0; index < std::min(count, mostVaryings + 1); ++index) {
        Varying part = varying;
        part.indices.push_back(index);
        part.type = type.operand(isStruct ? index : 0);
        const std::string_view member = isStruct ? module.memberName(varying.type, index) : "";
        part.name += member.empty() ? fmt::format("[{}]", index) : fmt::format(".{}", member);
        if (!isStruct || place(module, varying.type, index, part)) {
            varying.location = flatten(module, std::move(part), varyings);
        }
    }
    return varying.location;
}

} // namespace

void readVaryings(const spirv::Module& module, spirv::Id variable, std::vector<Varying>& varyings) {
    Varying varying{
        .name = variableName(module, variable), .variable = variable, .type = pointeeType(module, variable)};
    if (place(module, variable, spirv::Decoration::noMember, varying)) {
        flatten(module, std::move(varying), varyings);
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
