#include "core/gpu/reflect/reflect.h"

#include "core/gpu/reflect/layout.h"
#include "core/gpu/reflect/types.h"
#include "core/gpu/reflect/usage.h"
#include "core/gpu/reflect/varyings.h"

#include <fmt/format.h>

namespace phiscope::gpu {
namespace {

using ir::TypeKind;

Format declaredFormat(spv::ImageFormat format, Numeric sampled) {
    constexpr auto f = Numeric::Float;
    constexpr auto un = Numeric::Unorm;
    constexpr auto sn = Numeric::Snorm;
    constexpr auto i = Numeric::Int;
    constexpr auto u = Numeric::Uint;
    // In the order of spv::ImageFormat, from Rgba32f.
    static constexpr Format formats[] = {
        {{f, 32}, 4}, {{f, 16}, 4},  {{f, 32}, 1},  {{un, 8}, 4},  {{sn, 8}, 4},  {{f, 32}, 2}, {{f, 16}, 2},
        {{f, 11}, 3}, {{f, 16}, 1},  {{un, 16}, 4}, {{un, 10}, 4}, {{un, 16}, 2}, {{un, 8}, 2}, {{un, 16}, 1},
        {{un, 8}, 1}, {{sn, 16}, 4}, {{sn, 16}, 2}, {{sn, 8}, 2},  {{sn, 16}, 1}, {{sn, 8}, 1}, {{i, 32}, 4},
        {{i, 16}, 4}, {{i, 8}, 4},   {{i, 32}, 1},  {{i, 32}, 2},  {{i, 16}, 2},  {{i, 8}, 2},  {{i, 16}, 1},
        {{i, 8}, 1},  {{u, 32}, 4},  {{u, 16}, 4},  {{u, 8}, 4},   {{u, 32}, 1},  {{u, 10}, 4}, {{u, 32}, 2},
        {{u, 16}, 2}, {{u, 8}, 2},   {{u, 16}, 1},  {{u, 8}, 1},   {{u, 64}, 1},  {{i, 64}, 1},
    };
    const std::size_t index = static_cast<std::size_t>(format) - 1;
    return index < std::size(formats) ? formats[index] : Format{{sampled, 32}, 4};
}

Dimension dimensionOf(spv::Dim dim) {
    switch (dim) {
    case spv::Dim::Dim1D:
    case spv::Dim::Buffer: return Dimension::Line;
    case spv::Dim::Dim3D: return Dimension::Volume;
    case spv::Dim::Cube: return Dimension::Cube;
    default: return Dimension::Plane;
    }
}

void describeImage(const Declarations& declared, const ir::Type& type, Resource& resource) {
    const ir::ImageInfo& image = type.image;
    ResourceKey& key = resource.key;
    resource.holdsDepth = image.isDepth;
    if (image.dim == spv::Dim::Buffer) {
        key.kind = image.isStorage ? DescriptorKind::StorageTexelBuffer : DescriptorKind::UniformTexelBuffer;
    } else if (image.dim == spv::Dim::SubpassData) {
        key.kind = DescriptorKind::InputAttachment;
    } else if (image.isStorage) {
        key.kind = DescriptorKind::StorageImage;
    }
    key.shape = {dimensionOf(image.dim), image.isArrayed, image.isMultisampled};
    key.format = declaredFormat(image.format, declared.vectorOf(type.element).value_or(VectorType()).scalar.numeric);
    if (key.kind == DescriptorKind::InputAttachment && key.shape.multisampled) {
        throw CannotRun("the preview has no multisampled input attachments");
    }
}

bool hasOnlyReadOnlyMembers(const ir::Type& type) {
    return type.kind == TypeKind::Struct &&
           std::ranges::all_of(type.memberInfo, [](const ir::Member& each) { return each.decorations.nonWritable; });
}

class Reflector {
public:
    Reflector(std::shared_ptr<const spirv::Module> source, const spirv::EntryPoint& entry)
        : declared_(std::move(source)), module_(declared_.module()), source_(module_.source()),
          entry_(declaredEntry(entry)), usage_(findUsage(source_, entry)), layouts_(declared_, usage_) {}

    Interface run() {
        interface_.stage = stageOf(entry_.model).value();
        interface_.fetchesTexels = usage_.fetchesTexels;
        interface_.writesDepth = entry_.findMode(spv::ExecutionMode::DepthReplacing) != nullptr;
        const std::array<ir::Dimension, 3> size = module_.workgroupSize(entry_);
        interface_.workgroup = {sizeOf(size[0]), sizeOf(size[1]), sizeOf(size[2])};
        for (const ir::ValueId global : module_.globals()) {
            if (module_.typeOf(global).kind == TypeKind::Pointer) {
                addVariable(global);
            } else if (const std::optional<std::uint32_t> specId = module_.decorations(global).specId) {
                addSpecConstant(global, *specId);
            }
        }
        interface_.pointees = layouts_.readPointees();
        for (Varying& input : interface_.inputs) {
            input.choices = input.scalar.isInteger() ? choicesOf(input) : 0;
        }
        for (std::vector<Varying>* varyings : {&interface_.inputs, &interface_.outputs}) {
            std::ranges::stable_sort(*varyings, {},
                                     [](const Varying& v) { return std::pair(v.location, v.component); });
        }
        return std::move(interface_);
    }

private:
    [[nodiscard]] const ir::EntryPoint& declaredEntry(const spirv::EntryPoint& entry) const {
        const auto found = std::ranges::find(module_.entryPoints, entry.instruction, &ir::EntryPoint::origin);
        if (found == module_.entryPoints.end()) {
            throw CannotRun(fmt::format("the entry point {} has no function", entry.name));
        }
        return *found;
    }

    [[nodiscard]] std::uint32_t choicesOf(const Varying& input) const {
        const std::uint32_t ofMember =
            input.indices.empty() ? 0 : usage_.choicesOf(pointeeType(source_, input.variable), input.indices.front());
        return ofMember != 0 ? ofMember : usage_.choicesOf(input.variable);
    }

    [[nodiscard]] std::uint32_t sizeOf(ir::Dimension axis) const {
        const double size =
            axis.specialized ? constantValue(source_, module_.spirvIdOf(axis.specialized)).value_or(1) : axis.size;
        return static_cast<std::uint32_t>(std::clamp(size, 0.0, 0x1p31));
    }

    void addSpecConstant(ir::ValueId constant, std::uint32_t specId) {
        const spirv::Id id = module_.spirvIdOf(constant);
        interface_.specConstants.push_back({specId, variableName(source_, id),
                                            declared_.vectorOf(module_[constant].type).value_or(VectorType()).scalar,
                                            constantValue(source_, id).value_or(0)});
    }

    void addVariable(ir::ValueId variable) {
        using enum spv::StorageClass;
        const spv::StorageClass storage = module_.typeOf(variable).storage;
        const bool isUsed = usage_.variables.contains(module_.spirvIdOf(variable));
        if (storage == Input || storage == Output) {
            if (std::ranges::count(entry_.variables, variable) != 0) {
                readVaryings(declared_, variable, storage == Input ? interface_.inputs : interface_.outputs);
                const std::optional<spv::BuiltIn> which = module_.decorations(variable).builtIn;
                interface_.knowsItsWorkgroup |=
                    isUsed && (which == spv::BuiltIn::GlobalInvocationId || which == spv::BuiltIn::WorkgroupId);
            }
        } else if (isUsed && storage == PushConstant) {
            interface_.pushConstantVariable = module_.spirvIdOf(variable);
            interface_.pushConstants = layouts_.read(heldBy(variable));
        } else if (isUsed && (storage == Uniform || storage == UniformConstant || storage == StorageBuffer)) {
            interface_.resources.push_back(describeResource(variable));
        }
    }

    [[nodiscard]] CannotRun cannotBind(ir::ValueId variable) const {
        return CannotRun(fmt::format("the preview cannot bind {}, which has no binding or no type",
                                     variableName(source_, module_.spirvIdOf(variable))));
    }

    [[nodiscard]] ir::TypeId heldBy(ir::ValueId variable) const {
        const ir::TypeId type = declared_.heldBy(variable);
        if (!type) {
            throw cannotBind(variable);
        }
        return type;
    }

    Resource describeResource(ir::ValueId variable) {
        const spirv::Id id = module_.spirvIdOf(variable);
        const ir::Decorations& decorations = module_.decorations(variable);
        if (!decorations.binding) {
            throw cannotBind(variable);
        }
        Resource resource{.key = {.slot = {decorations.set.value_or(0), *decorations.binding}},
                          .name = variableName(source_, id),
                          .variable = id,
                          .compared = usage_.compared.contains(id),
                          .attachmentIndex = decorations.inputAttachment.value_or(0)};
        ir::TypeId type = heldBy(variable);
        if (declared_[type].isArray()) {
            const auto stated = static_cast<std::uint32_t>(declared_.memory().count(type));
            resource.count = stated != 0 ? stated : std::max(usage_.descriptorsNeeded[id], runtimeDescriptorCount);
            type = declared_[type].element;
        }
        describeType(type, module_.typeOf(variable).storage, resource);
        const DescriptorKind kind = resource.key.kind;
        resource.writable = (kind == DescriptorKind::StorageBuffer || kind == DescriptorKind::StorageImage ||
                             kind == DescriptorKind::StorageTexelBuffer) &&
                            !decorations.nonWritable && !hasOnlyReadOnlyMembers(declared_[type]);
        return resource;
    }

    void describeType(ir::TypeId typeId, spv::StorageClass storage, Resource& resource) {
        const ir::Type& type = declared_[typeId];
        ResourceKey& key = resource.key;
        switch (type.kind) {
        case TypeKind::Sampler: key.kind = DescriptorKind::Sampler; break;
        case TypeKind::SampledImage:
            key.kind = DescriptorKind::CombinedImageSampler;
            describeImage(declared_, declared_[type.element], resource);
            break;
        case TypeKind::Image:
            key.kind = DescriptorKind::SampledImage;
            describeImage(declared_, type, resource);
            break;
        case TypeKind::Struct:
            key.kind = storage == spv::StorageClass::StorageBuffer || type.decorations.bufferBlock
                           ? DescriptorKind::StorageBuffer
                           : DescriptorKind::UniformBuffer;
            resource.layout = layouts_.read(typeId);
            break;
        default:
            const spv::Op opcode = definitionOf(source_, type.spirvId).opcode();
            if (opcode != spv::Op::OpTypeAccelerationStructureKHR) {
                throw CannotRun(
                    fmt::format("the preview cannot bind {}, an {}", resource.name, spirv::opcodeName(opcode)));
            }
            key.kind = DescriptorKind::AccelerationStructure;
        }
    }

    Declarations declared_;
    const ir::Module& module_;
    const spirv::Module& source_;
    const ir::EntryPoint& entry_;
    Usage usage_;
    LayoutReader layouts_;
    Interface interface_;
};

} // namespace

std::optional<Stage> stageOf(spv::ExecutionModel model) {
    switch (model) {
    case spv::ExecutionModel::Vertex: return Stage::Vertex;
    case spv::ExecutionModel::Fragment: return Stage::Fragment;
    case spv::ExecutionModel::GLCompute: return Stage::Compute;
    default: return std::nullopt;
    }
}

const spirv::EntryPoint& entryPointOf(const spirv::Module& module, const Program& program) {
    for (const spirv::EntryPoint& entry : module.entryPoints()) {
        if (entry.name == program.entry && stageOf(entry.model) == program.stage) {
            return entry;
        }
    }
    throw CannotRun(fmt::format("it has no {} entry point named {}", stageName(program.stage), program.entry));
}

std::string_view stageName(Stage stage) {
    switch (stage) {
    case Stage::Vertex: return "vertex";
    case Stage::Fragment: return "fragment";
    case Stage::Compute: break;
    }
    return "compute";
}

Interface reflect(std::shared_ptr<const spirv::Module> module, const spirv::EntryPoint& entry) {
    return Reflector(std::move(module), entry).run();
}

} // namespace phiscope::gpu
