#include "core/gpu/reflect/reflect.h"

#include "core/gpu/reflect/layout.h"
#include "core/gpu/reflect/types.h"
#include "core/gpu/reflect/usage.h"
#include "core/gpu/reflect/varyings.h"

#include <fmt/format.h>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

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

void describeImage(const spirv::Module& module, const spirv::Instruction& type, Resource& resource) {
    ResourceKey& key = resource.key;
    resource.holdsDepth = type.operand(2) == 1;
    const auto dim = static_cast<spv::Dim>(type.operand(1));
    const bool storage = type.operand(5) == 2;
    if (dim == spv::Dim::Buffer) {
        key.kind = storage ? DescriptorKind::StorageTexelBuffer : DescriptorKind::UniformTexelBuffer;
    } else if (dim == spv::Dim::SubpassData) {
        key.kind = DescriptorKind::InputAttachment;
    } else if (storage) {
        key.kind = DescriptorKind::StorageImage;
    }
    key.shape = {dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer ? Dimension::Line
                 : dim == spv::Dim::Dim3D                          ? Dimension::Volume
                 : dim == spv::Dim::Cube                           ? Dimension::Cube
                                                                   : Dimension::Plane,
                 type.operand(3) != 0, type.operand(4) != 0};
    const Scalar sampled = vectorType(module, type.operand(0)).value_or(VectorType()).scalar;
    key.format = declaredFormat(static_cast<spv::ImageFormat>(type.operand(6)), sampled.numeric);
    if (key.kind == DescriptorKind::InputAttachment && key.shape.multisampled) {
        throw CannotRun("the preview has no multisampled input attachments");
    }
}

class Reflector {
public:
    Reflector(const spirv::Module& module, const spirv::EntryPoint& entry)
        : module_(module), entry_(entry), usage_(findUsage(module, entry)), layouts_(module, usage_) {}

    Interface run(Stage stage) {
        interface_.stage = stage;
        interface_.fetchesTexels = usage_.fetchesTexels;
        for (const spirv::Instruction& instruction : module_.instructions()) {
            const spv::Op opcode = instruction.opcode();
            if (opcode == OpFunction) {
                break;
            }
            if (opcode == OpVariable || opcode == spirv::newer::untypedVariable) {
                addVariable(instruction.result(), static_cast<spv::StorageClass>(instruction.operand(0)));
            } else if ((opcode == OpExecutionMode || opcode == OpExecutionModeId) &&
                       instruction.operand(0) == entry_.function) {
                addMode(instruction);
            } else if (instruction.type() != 0) {
                addConstant(instruction);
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
    [[nodiscard]] std::uint32_t choicesOf(const Varying& input) const {
        const std::uint32_t ofMember =
            input.indices.empty() ? 0 : usage_.choicesOf(pointeeType(module_, input.variable), input.indices.front());
        return ofMember != 0 ? ofMember : usage_.choicesOf(input.variable);
    }

    void addMode(const spirv::Instruction& mode) {
        const auto kind = static_cast<spv::ExecutionMode>(mode.operand(1));
        if (kind == spv::ExecutionMode::LocalSize) {
            interface_.workgroup = {mode.operand(2), mode.operand(3), mode.operand(4)};
        } else if (kind == spv::ExecutionMode::LocalSizeId) {
            setWorkgroup(mode.operands().subspan(2));
        } else if (kind == spv::ExecutionMode::DepthReplacing) {
            interface_.writesDepth = true;
        }
    }

    void setWorkgroup(std::span<const spirv::Id> sizes) {
        const auto size = [&](std::size_t axis) {
            return static_cast<std::uint32_t>(std::clamp(constantValue(module_, sizes[axis]).value_or(1), 0.0, 0x1p31));
        };
        if (sizes.size() == 3) {
            interface_.workgroup = {size(0), size(1), size(2)};
        }
    }

    [[nodiscard]] spv::BuiltIn builtIn(spirv::Id id) const {
        const auto value = decorationValue(module_, id, spv::Decoration::BuiltIn);
        return value ? static_cast<spv::BuiltIn>(*value) : spv::BuiltIn::Max;
    }

    void addConstant(const spirv::Instruction& constant) {
        const spirv::Id id = constant.result();
        if (builtIn(id) == spv::BuiltIn::WorkgroupSize) {
            setWorkgroup(constant.operands());
        } else if (const auto specId = decorationValue(module_, id, spv::Decoration::SpecId)) {
            interface_.specConstants.push_back({*specId, variableName(module_, id),
                                                vectorType(module_, constant.type()).value_or(VectorType()).scalar,
                                                constantValue(module_, id).value_or(0)});
        }
    }

    void addVariable(spirv::Id variable, spv::StorageClass storage) {
        using enum spv::StorageClass;
        if (storage == Input || storage == Output) {
            if (std::ranges::count(entry_.interface, variable) != 0) {
                readVaryings(module_, variable, storage == Input ? interface_.inputs : interface_.outputs);
                const spv::BuiltIn which = builtIn(variable);
                interface_.knowsItsWorkgroup |=
                    usage_.variables.contains(variable) &&
                    (which == spv::BuiltIn::GlobalInvocationId || which == spv::BuiltIn::WorkgroupId);
            }
        } else if (!usage_.variables.contains(variable)) {
            return;
        } else if (storage == PushConstant) {
            interface_.pushConstantVariable = variable;
            interface_.pushConstants = layouts_.read(pointeeType(module_, variable));
        } else if (storage == Uniform || storage == UniformConstant || storage == StorageBuffer) {
            interface_.resources.push_back(describeResource(variable, storage));
        }
    }

    Resource describeResource(spirv::Id variable, spv::StorageClass storage) {
        Resource resource{.name = variableName(module_, variable), .variable = variable};
        const auto binding = decorationValue(module_, variable, spv::Decoration::Binding);
        if (!binding || pointeeType(module_, variable) == 0) {
            throw CannotRun(fmt::format("the preview cannot bind {}, which has no binding or no type", resource.name));
        }
        resource.key.slot = {decorationValue(module_, variable, spv::Decoration::DescriptorSet).value_or(0), *binding};
        resource.compared = usage_.compared.contains(variable);
        resource.attachmentIndex =
            decorationValue(module_, variable, spv::Decoration::InputAttachmentIndex).value_or(0);

        const spirv::Instruction* type = &definitionOf(module_, pointeeType(module_, variable));
        if (type->opcode() == OpTypeArray || type->opcode() == OpTypeRuntimeArray) {
            const std::uint32_t needed = std::max(usage_.descriptorsNeeded[variable], runtimeDescriptorCount);
            resource.count = elementCount(module_, type->result()).value_or(needed);
            type = &definitionOf(module_, type->operand(0));
        }
        describeType(*type, storage, resource);
        const DescriptorKind kind = resource.key.kind;
        resource.writable = (kind == DescriptorKind::StorageBuffer || kind == DescriptorKind::StorageImage ||
                             kind == DescriptorKind::StorageTexelBuffer) &&
                            !isReadOnly(variable, *type);
        return resource;
    }

    void describeType(const spirv::Instruction& type, spv::StorageClass storage, Resource& resource) {
        ResourceKey& key = resource.key;
        switch (type.opcode()) {
        case OpTypeSampler: key.kind = DescriptorKind::Sampler; break;
        case OpTypeAccelerationStructureKHR: key.kind = DescriptorKind::AccelerationStructure; break;
        case OpTypeSampledImage:
            key.kind = DescriptorKind::CombinedImageSampler;
            describeImage(module_, definitionOf(module_, type.operand(0)), resource);
            break;
        case OpTypeImage:
            key.kind = DescriptorKind::SampledImage;
            describeImage(module_, type, resource);
            break;
        case OpTypeStruct:
            key.kind = storage == spv::StorageClass::StorageBuffer ||
                               module_.findDecoration(type.result(), spv::Decoration::BufferBlock) != nullptr
                           ? DescriptorKind::StorageBuffer
                           : DescriptorKind::UniformBuffer;
            resource.layout = layouts_.read(type.result());
            break;
        default:
            throw CannotRun(
                fmt::format("the preview cannot bind {}, an {}", resource.name, spirv::opcodeName(type.opcode())));
        }
    }

    [[nodiscard]] bool isReadOnly(spirv::Id variable, const spirv::Instruction& type) const {
        bool members = type.opcode() == OpTypeStruct;
        for (spirv::Word member = 0; members && member < type.operands().size(); ++member) {
            members = module_.findDecoration(type.result(), spv::Decoration::NonWritable, member) != nullptr;
        }
        return members || module_.findDecoration(variable, spv::Decoration::NonWritable) != nullptr;
    }

    const spirv::Module& module_;
    const spirv::EntryPoint& entry_;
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

Interface reflect(const spirv::Module& module, const spirv::EntryPoint& entry) {
    return Reflector(module, entry).run(stageOf(entry.model).value());
}

} // namespace phiscope::gpu
