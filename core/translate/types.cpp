#include "core/translate/declarations.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::translator {
namespace {

using ir::Type;
using ir::TypeKind;

constexpr std::uint32_t mostLanes = 16;

Type opaque(std::string name, bool canBePhi) {
    return {.kind = TypeKind::Opaque,
            .name = std::move(name),
            .phiRule = canBePhi ? ir::PhiRule::Allowed : ir::PhiRule::Forbidden};
}

std::string imageName(const spirv::Instruction& image) {
    constexpr std::array dimensions = {"1D", "2D", "3D", "Cube", "Rect", "Buffer", "Subpass"};
    return fmt::format("{}{}{}{}", image.operand(5) == 2 ? "image" : "texture",
                       image.operand(1) < dimensions.size() ? dimensions[image.operand(1)] : "",
                       image.operand(4) != 0 ? "MS" : "", image.operand(3) != 0 ? "Array" : "");
}

Type arrayType(Context& context, const spirv::Instruction& instruction) {
    const ir::ValueId length = context.value(instruction.operand(1));
    const ir::Module& module = context.module();
    const std::uint64_t count = module[length].op == ir::Op::Constant ? module.constantBits(length) : 0;
    return {.kind = TypeKind::Array,
            .element = context.type(instruction.operand(0)),
            .count = static_cast<std::uint32_t>(std::min<std::uint64_t>(count, UINT32_MAX)),
            .length = length};
}

Type imageType(Context& context, const spirv::Instruction& image) {
    return {.kind = TypeKind::Image,
            .element = context.type(image.operand(0)),
            .name = imageName(image),
            .image = {.dim = static_cast<spv::Dim>(image.operand(1)),
                      .isDepth = image.operand(2) == 1,
                      .isArrayed = image.operand(3) != 0,
                      .isMultisampled = image.operand(4) != 0,
                      .isStorage = image.operand(5) == 2,
                      .format = static_cast<spv::ImageFormat>(image.operand(6))}};
}

Type structType(Context& context, const spirv::Instruction& instruction) {
    const spirv::Id id = instruction.result();
    Type type{.kind = TypeKind::Struct, .count = static_cast<std::uint32_t>(instruction.operands().size())};
    for (spirv::Word index = 0; index < type.count; ++index) {
        type.members.push_back(context.type(instruction.operand(index)));
        type.memberInfo.push_back({.name = std::string(context.source.memberName(id, index))});
    }
    for (const spirv::Decoration& decoration : context.source.decorations(id)) {
        if (decoration.member < type.count) {
            type.memberInfo[decoration.member].decorations.add(
                decoration.kind, decoration.operands.empty() ? 0 : decoration.operands[0]);
        }
    }
    type.name = context.module().names[context.builder.names().symbol(context.source.name(id))];
    return type;
}

Type vectorOrMatrix(Context& context, const spirv::Instruction& instruction) {
    const ir::TypeId element = context.type(instruction.operand(0));
    const TypeKind kind = context[element].kind;
    const std::uint32_t count = instruction.operand(1);
    const bool isVector = instruction.opcode() == spv::Op::OpTypeVector;
    const bool fits = isVector ? kind == TypeKind::Bool || kind == TypeKind::Int || kind == TypeKind::Float
                               : kind == TypeKind::Vector;
    if (!fits || count < 2 || count > mostLanes) {
        return opaque(fmt::format("{}x{}", context[element].name, count), true);
    }
    return {.kind = isVector ? TypeKind::Vector : TypeKind::Matrix, .element = element, .count = count};
}

std::optional<Type> describe(Context& context, const spirv::Instruction& instruction) {
    const spirv::Word first = instruction.operand(0);
    switch (instruction.opcode()) {
    case spv::Op::OpTypeVoid: return Type{.kind = TypeKind::Void};
    case spv::Op::OpTypeBool: return Type{.kind = TypeKind::Bool};
    case spv::Op::OpTypeInt:
        return first == 8 || first == 16 || first == 32 || first == 64
                   ? Type{.kind = TypeKind::Int, .width = first, .isSigned = instruction.operand(1) != 0}
                   : opaque(fmt::format("int{}", first), true);
    case spv::Op::OpTypeFloat:
        return (first == 16 || first == 32 || first == 64) && instruction.operands().size() == 1
                   ? Type{.kind = TypeKind::Float, .width = first}
                   : opaque(fmt::format("float{}e{}", first, instruction.operand(1)), true);
    case spv::Op::OpTypeVector:
    case spv::Op::OpTypeMatrix: return vectorOrMatrix(context, instruction);
    case spv::Op::OpTypeArray: return arrayType(context, instruction);
    case spv::Op::OpTypeRuntimeArray: return Type{.kind = TypeKind::RuntimeArray, .element = context.type(first)};
    case spv::Op::OpTypeStruct: return structType(context, instruction);
    case spv::Op::OpTypePointer:
        return Type{.kind = TypeKind::Pointer,
                    .element = context.type(instruction.operand(1)),
                    .storage = static_cast<spv::StorageClass>(first)};
    case spv::Op::OpTypeImage: return imageType(context, instruction);
    case spv::Op::OpTypeSampler: return Type{.kind = TypeKind::Sampler};
    case spv::Op::OpTypeSampledImage: return Type{.kind = TypeKind::SampledImage, .element = context.type(first)};
    default: break;
    }
    const spv::Op opcode = instruction.opcode();
    if (opcode == spirv::newer::typeUntypedPointer) {
        return Type{.kind = TypeKind::Pointer, .storage = static_cast<spv::StorageClass>(first)};
    }
    constexpr std::string_view prefix = "OpType";
    const std::string name = instruction.type() == 0 && instruction.result() != 0 ? spirv::opcodeName(opcode) : "";
    if (!name.starts_with(prefix)) {
        return std::nullopt;
    }
    return opaque(name.substr(prefix.size()), opcode == spv::Op::OpTypeCooperativeMatrixNV ||
                                                  opcode == spirv::newer::typeCooperativeMatrix ||
                                                  opcode == spirv::newer::typeCooperativeVector);
}

} // namespace

bool translateType(Context& context, const spirv::Instruction& instruction) {
    ir::Types& types = context.builder.types();
    if (instruction.opcode() == spv::Op::OpTypeForwardPointer) {
        const spirv::Id id = instruction.operand(0);
        if (!context.source.definition(id)) {
            context.fail("the pointer type is never declared");
        }
        context.bindType(id, types.declare({.kind = TypeKind::Pointer,
                                            .storage = static_cast<spv::StorageClass>(instruction.operand(1)),
                                            .spirvId = id,
                                            .decorations = readDecorations(context.source, id)}));
        return true;
    }
    std::optional<Type> type = describe(context, instruction);
    if (!type) {
        return false;
    }
    if (const ir::TypeId announced = context.findType(instruction.result())) {
        if (type->element && types[announced].kind == TypeKind::Pointer) {
            types.setPointee(announced, type->element);
        }
        return true;
    }
    type->spirvId = instruction.result();
    type->decorations = readDecorations(context.source, instruction.result());
    context.bindType(instruction.result(), types.declare(std::move(*type)));
    return true;
}

} // namespace phiscope::translator
