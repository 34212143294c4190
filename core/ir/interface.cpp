#include "core/ir/interface.h"

#include <algorithm>
#include <array>
#include <utility>

namespace phiscope::ir {
namespace {

// The same two tables read and write.
using NumberField = std::pair<spv::Decoration, std::optional<std::uint32_t> Decorations::*>;
constexpr auto numberFields = std::to_array<NumberField>({
    {spv::Decoration::DescriptorSet, &Decorations::set},
    {spv::Decoration::Binding, &Decorations::binding},
    {spv::Decoration::Location, &Decorations::location},
    {spv::Decoration::Component, &Decorations::component},
    {spv::Decoration::Index, &Decorations::index},
    {spv::Decoration::InputAttachmentIndex, &Decorations::inputAttachment},
    {spv::Decoration::SpecId, &Decorations::specId},
    {spv::Decoration::Offset, &Decorations::offset},
    {spv::Decoration::ArrayStride, &Decorations::arrayStride},
    {spv::Decoration::MatrixStride, &Decorations::matrixStride},
});

using FlagField = std::pair<spv::Decoration, bool Decorations::*>;
constexpr auto flagFields = std::to_array<FlagField>({
    {spv::Decoration::RowMajor, &Decorations::rowMajor},
    {spv::Decoration::ColMajor, &Decorations::columnMajor},
    {spv::Decoration::Block, &Decorations::block},
    {spv::Decoration::BufferBlock, &Decorations::bufferBlock},
    {spv::Decoration::Flat, &Decorations::flat},
    {spv::Decoration::NoPerspective, &Decorations::noPerspective},
    {spv::Decoration::Centroid, &Decorations::centroid},
    {spv::Decoration::Sample, &Decorations::sample},
    {spv::Decoration::Patch, &Decorations::patch},
    {spv::Decoration::PerVertexKHR, &Decorations::perVertex},
    {spv::Decoration::PerPrimitiveEXT, &Decorations::perPrimitive},
    {spv::Decoration::Invariant, &Decorations::invariant},
    {spv::Decoration::RelaxedPrecision, &Decorations::relaxed},
    {spv::Decoration::NonWritable, &Decorations::nonWritable},
    {spv::Decoration::NonReadable, &Decorations::nonReadable},
    {spv::Decoration::Volatile, &Decorations::isVolatile},
    {spv::Decoration::Coherent, &Decorations::coherent},
});

} // namespace

void Decorations::add(spv::Decoration kind, spirv::Word operand) {
    if (kind == spv::Decoration::BuiltIn) {
        builtIn = static_cast<spv::BuiltIn>(operand);
    }
    for (const auto& [each, field] : numberFields) {
        if (each == kind) {
            this->*field = operand;
        }
    }
    for (const auto& [each, field] : flagFields) {
        if (each == kind) {
            this->*field = true;
        }
    }
}

std::vector<Decorations::Spelled> Decorations::spelled() const {
    std::vector<Spelled> all;
    if (builtIn) {
        all.push_back({spv::Decoration::BuiltIn, static_cast<spirv::Word>(*builtIn)});
    }
    for (const auto& [kind, field] : numberFields) {
        if (this->*field) {
            all.push_back({kind, this->*field});
        }
    }
    for (const auto& [kind, field] : flagFields) {
        if (this->*field) {
            all.push_back({kind});
        }
    }
    return all;
}

bool Target::declares(spv::Capability capability) const {
    return std::ranges::find(capabilities, capability) != capabilities.end();
}

void Target::require(spv::Capability capability, std::string_view extension) {
    if (!declares(capability)) {
        capabilities.push_back(capability);
    }
    if (!extension.empty() && std::ranges::find(extensions, extension) == extensions.end()) {
        extensions.emplace_back(extension);
    }
}

} // namespace phiscope::ir
