#include "core/llvm/lower/context.h"

#include "core/eval/constant.h"
#include "core/ir/printer.h"
#include "core/spirv/non_semantic.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace phiscope::llvm {
namespace {

using ir::Op;
using ir::TypeKind;

/// Bounds the memory that copies of large aggregates take, which write no line.
constexpr std::size_t maxCells = 2'000'000;

std::vector<std::uint64_t> countCells(const ir::Module& module, const ir::MemoryLayout& layout) {
    constexpr std::uint64_t tooMany = maxScalars + 1;
    std::vector<std::uint64_t> counts(module.types.size());
    std::vector<std::uint32_t> depths(module.types.size());
    // A type's parts are declared before it.
    for (ir::TypeId id(0); id.index < counts.size(); ++id.index) {
        const ir::Type& type = module.types[id];
        std::uint64_t count = type.kind == TypeKind::Pointer || type.kind == TypeKind::SampledImage ? 2 : 1;
        if (type.kind == TypeKind::Void || type.kind == TypeKind::Struct) {
            count = 0;
            for (const ir::TypeId member : type.members) {
                count += counts[member.index];
                depths[id.index] = std::max(depths[id.index], depths[member.index] + 1);
            }
        } else if (type.isArray() || type.kind == TypeKind::Vector || type.kind == TypeKind::Matrix) {
            // Elements that take no cell still have to be walked.
            count = layout.count(id) > maxScalars ? tooMany : layout.count(id) * counts[type.element.index];
            depths[id.index] = depths[type.element.index] + 1;
        }
        counts[id.index] = depths[id.index] > maxDepth ? tooMany : std::min(count, tooMany);
    }
    return counts;
}

bool worksOnOpaque(const ir::Module& module, ir::ValueId value) {
    const auto isOpaque = [&](ir::ValueId each) { return each && module.typeOf(each).kind == TypeKind::Opaque; };
    return isOpaque(value) || std::ranges::any_of(module.operands(value).toVector(), isOpaque);
}

} // namespace

Context::Context(const ir::Module& lowered, Target& to, const std::map<std::uint32_t, double>& specValues, Tables known)
    : module(lowered), target(to), writer(to.writer), constants(eval::evaluateGlobals(lowered, specValues)),
      layout(lowered,
             [this](ir::ValueId length) {
                 const auto found = constants.find(length);
                 return found == constants.end() ? std::nullopt : std::optional(found->second.asUnsigned());
             }),
      tables(std::move(known)), cellCounts_(countCells(lowered, layout)) {}

const Held& Context::operator[](ir::ValueId value) {
    if (!value) {
        fail("an operand is missing");
    }
    Frame& home = module[value].flags.global ? globals_ : *frame;
    if (const auto found = home.find(value.index); found != home.end()) {
        return found->second;
    }
    if (!module[value].flags.global) {
        fail(fmt::format("{} is used before it is defined", ir::valueName(module, value)));
    }
    Held held;
    if (const auto numbers = constants.find(value); numbers != constants.end()) {
        for (unsigned lane = 0; lane < numbers->second.shape.lanes; ++lane) {
            held.cells.push_back(writer.constant(scalarType(module[value].type), numbers->second.bits[lane]));
        }
        return globals_[value.index] = std::move(held);
    }
    if (++globalDepth_ > maxDepth) {
        fail(fmt::format("constants nest deeper than the limit of {} levels", maxDepth));
    }
    auto interrupted = std::tuple(writer.site, writer.stem, writer.floatFlags, std::exchange(caller, 0));
    writer.inPrologue([&] { held = lowerValue(value); });
    std::tie(writer.site, writer.stem, writer.floatFlags, caller) = std::move(interrupted);
    --globalDepth_;
    return globals_[value.index] = std::move(held);
}

ir::ValueId Context::operandId(ir::ValueId user, std::size_t index) const {
    const auto operands = module.operands(user);
    if (index >= operands.size() || !operands[index]) {
        fail(fmt::format("{} lacks an operand", ir::opName(module, user)));
    }
    return operands[index];
}

std::uint64_t Context::constantOperand(ir::ValueId user, std::size_t index) {
    const std::optional<std::uint64_t> bits = operand(user, index).at(0).bits;
    if (!bits) {
        throw NoLowering("an operand that has to be a constant is none");
    }
    return *bits;
}

Held Context::lowerValue(ir::ValueId value) {
    enter(value);
    Held held;
    try {
        held = lowerByFamily(value);
    } catch (const NoLowering& refusal) {
        held = placeholder(value, refusal.what());
    }
    const std::vector<Type> expected = cellTypes(module[value].type);
    if (!std::ranges::equal(held.cells, expected, {}, &Value::type) && !held.pointer.space) {
        fail(fmt::format("the operands of {} do not fit its result", ir::opName(module, value)));
    }
    spend(held.cells.size());
    return held;
}

Held Context::lowerByFamily(ir::ValueId value) {
    const ir::Instruction instruction = module[value];
    if (ir::isCarried(instruction.op) && instruction.origin &&
        spirv::isNonSemantic(module.source(), instruction.origin) && cellCount(instruction.type) == 0) {
        note(value, "has no effect on the shader's results, so it is left out.");
        return {};
    }
    for (const auto family : {lowerMemory, lowerImage, lowerComposite}) {
        if (std::optional<Held> held = family(*this, value)) {
            return std::move(*held);
        }
    }
    if (!worksOnOpaque(module, value)) {
        for (const auto family : {lowerConversion, lowerAtomic, lowerWave, lowerArithmetic}) {
            if (std::optional<Values> cells = family(*this, value)) {
                return {std::move(*cells)};
            }
        }
    }
    throw NoLowering("");
}

Held Context::placeholder(ir::ValueId value, const std::string& reason) {
    Values operands;
    for (const ir::ValueId operand : module.operands(value)) {
        if (operand && module[operand].op != Op::Declared && module[operand].op != Op::Function) {
            escape((*this)[operand]);
            std::ranges::copy((*this)[operand].cells, std::back_inserter(operands));
        }
    }
    const spirv::InstructionId origin = module[value].origin;
    std::string name = origin ? spirv::opcodeName(module.source()[origin].opcode()) : ir::opName(module, value);
    note(value,
         fmt::format("has no lowering{}{}. It becomes a placeholder that keeps its operands alive.",
                     reason.empty() ? "" : ": ", reason),
         true);
    Held held{target.placeholder(name, operands, cellTypes(module[value].type))};
    result.placeholders.push_back({writer.site, std::move(name), reason});
    return held;
}

void Context::enter(ir::ValueId value) {
    const ir::Instruction instruction = module[value];
    writer.site = static_cast<std::uint32_t>(result.sites.size());
    result.sites.push_back({.value = value, .origin = instruction.origin, .caller = caller});
    writer.stem = instruction.name ? plainName(module.names.spell(instruction.name)) : "";
    writer.floatFlags = target.floatFlags(instruction.flags.exact);
}

void Context::enter(ir::NodeId construct, spirv::InstructionId origin) {
    writer.site = static_cast<std::uint32_t>(result.sites.size());
    result.sites.push_back({.construct = construct, .origin = origin, .caller = caller});
    writer.stem.clear();
}

void Context::note(ir::ValueId subject, std::string predicate, bool isRemarkable) {
    if (noted_.insert(subject).second) {
        result.notes.push_back({subject, std::move(predicate), isRemarkable});
    }
}

void Context::spend(std::size_t cells) {
    cellsMade_ += cells + 1;
    if (writer.lineCount() > maxLines || cellsMade_ > maxCells) {
        fail(fmt::format("with every call inlined, the shader is larger than the limit of {} LLVM instructions",
                         maxLines));
    }
}

void Context::escape(const Held& held) {
    if (held.pointer.variable) {
        arrayUses[held.pointer.variable].varies = true;
    }
}

void Context::fail(const std::string& message) const {
    const spirv::InstructionId origin = result.sites[writer.site].origin;
    throw origin ? module.source().errorAt(origin, message) : Error(message);
}

Type Context::scalarType(ir::TypeId type) const {
    const ir::Type& scalar = module.types[module.types.scalarOf(type)];
    switch (scalar.kind) {
    case TypeKind::Bool: return i1;
    case TypeKind::Int: return Type::integer(scalar.width);
    case TypeKind::Float: return Type::floating(scalar.width);
    default: throw NoLowering(fmt::format("a {} is no number", scalar.name));
    }
}

std::uint64_t Context::cellCount(ir::TypeId type) const {
    const std::uint64_t count = type ? cellCounts_[type.index] : 0;
    if (count > maxScalars) {
        fail(fmt::format("a value of type {} is past the limit of {} scalars and {} levels", module.types[type].name,
                         maxScalars, maxDepth));
    }
    return count;
}

std::vector<Type> Context::cellTypes(ir::TypeId type) const {
    std::vector<Type> types;
    addCellTypes(type, types);
    return types;
}

void Context::addCellTypes(ir::TypeId type, std::vector<Type>& types) const {
    if (cellCount(type) == 0) {
        return;
    }
    const ir::Type& described = module.types[type];
    switch (described.kind) {
    case TypeKind::Pointer: types.insert(types.end(), {target.baseType(spaceOf(type)), i32}); break;
    case TypeKind::Image:
    case TypeKind::Sampler:
    case TypeKind::SampledImage: types.insert(types.end(), cellCount(type), target.baseType(Space::Descriptors)); break;
    case TypeKind::Opaque: types.push_back(i32); break;
    case TypeKind::Matrix:
    case TypeKind::Array:
    case TypeKind::Struct:
        for (std::uint32_t index = 0; index < layout.count(type); ++index) {
            addCellTypes(described.part(index), types);
        }
        break;
    default: types.insert(types.end(), cellCount(type), scalarType(type));
    }
}

Space Context::spaceOf(ir::TypeId pointer) const {
    using spv::StorageClass;
    if (module.types[pointer].kind != TypeKind::Pointer) {
        fail(fmt::format("a pointer is needed here, not a {}", module.types[pointer].name));
    }
    switch (module.types[pointer].storage) {
    case StorageClass::Function:
    case StorageClass::Private: return Space::Private;
    case StorageClass::Output: return stage.exports() ? Space::Private : Space::Unknown;
    case StorageClass::Workgroup: return Space::Workgroup;
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer: return Space::Buffer;
    case StorageClass::PushConstant: return Space::PushConstant;
    case StorageClass::PhysicalStorageBuffer: return Space::Physical;
    case StorageClass::UniformConstant: return Space::Descriptors;
    case StorageClass::Input: return Space::Input;
    case StorageClass::Image: return Space::Texel;
    default: return Space::Unknown;
    }
}

Space Context::spaceOf(ir::ValueId pointer) {
    return (*this)[pointer].pointer.space.value_or(spaceOf(module[pointer].type));
}

} // namespace phiscope::llvm
