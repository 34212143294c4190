#include "core/emit/declarations.h"

#include "core/base/reserve.h"
#include "core/spirv/debug_info.h"
#include "core/spirv/program_kind.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace phiscope::emitter {
namespace {

using spirv::Id;
using spirv::Word;
using spv::Op;

constexpr auto fastMathDefaultMode = static_cast<spv::ExecutionMode>(6028);

/// Those that `spirv::Module` indexes, and that are written again from there with their groups spread.
bool isIndexedDecoration(Op opcode) {
    return (opcode >= Op::OpDecorate && opcode <= Op::OpGroupMemberDecorate) || opcode == Op::OpDecorateId ||
           opcode == Op::OpDecorateString || opcode == Op::OpMemberDecorateString;
}

bool computesNumbers(ir::Op op) {
    const ir::Typing typing = ir::info(op).typing;
    return typing == ir::Typing::FloatMath || typing == ir::Typing::IntMath || typing == ir::Typing::Scale ||
           typing == ir::Typing::Dot || typing == ir::Typing::FloatCompare || op == ir::Op::Ldexp ||
           op == ir::Op::Carried;
}

/// Whether a fast-math mode means anything to an instruction.
bool handlesFloats(const ir::Module& module, ir::ValueId value) {
    const auto isFloat = [&](ir::ValueId each) {
        return each && module.types.scalarKind(module[each].type) == ir::TypeKind::Float;
    };
    return isFloat(value) || std::ranges::any_of(module.operands(value).toVector(), isFloat);
}

} // namespace

Declarations::Declarations(const ir::Module& module)
    : module_(module), nothing_({spv::MagicNumber, module.target.version, 0, 1, 0}),
      source_(module.hasSource() ? module.source() : nothing_), target_(module.target), isKept_(source_.idBound()),
      madeTypes_(module.types.size()), uses_(module.functions().size()) {
    hasFastMathDefault_ = std::ranges::any_of(
        module.entryPoints, [](const ir::EntryPoint& entry) { return entry.findMode(fastMathDefaultMode) != nullptr; });
    spirv::InstructionId next(0);
    const auto takeUpTo = [&](std::size_t end) {
        for (; next.index < end; ++next.index) {
            outside_.push_back(next);
        }
    };
    for (const spirv::Function& function : source_.functions()) {
        takeUpTo(function.first.index);
        next.index = function.last.index + 1;
    }
    takeUpTo(source_.instructions().size());
    std::erase_if(outside_, [&](spirv::InstructionId id) {
        return spirv::isDebugInfo(source_, source_[id]) &&
               spirv::kindMarkedBy(source_[id]) == spirv::ProgramKind::Shader;
    });
    findKept();
}

void Declarations::findKept() {
    for (const spirv::InstructionId id : outside_) {
        const spirv::Instruction& instruction = source_[id];
        const Op opcode = instruction.opcode();
        if (instruction.result() != 0 && opcode != Op::OpString && opcode != Op::OpDecorationGroup) {
            isKept_[instruction.result()] = true;
        }
        if (opcode == Op::OpExtInstImport && instruction.string(0) == "GLSL.std.450") {
            glsl_ = instruction.result();
        }
        // A string stays only if more than debug information uses it.
        for (std::size_t at = 0; at < instruction.operands().size() && opcode != Op::OpName; ++at) {
            const auto* used =
                instruction.operandKinds()[at] == spirv::WordKind::Id ? source_.find(instruction.operand(at)) : nullptr;
            if (used != nullptr && used->opcode() == Op::OpString) {
                isKept_[used->result()] = true;
            }
        }
    }
    for (const ir::ValueId global : module_.globals()) {
        if (module_[global].op == ir::Op::Declared && module_[global].origin) {
            isKept_[module_.spirvIdOf(global)] = true;
        }
    }
    for (const ir::NodeId function : module_.children(ir::Module::root())) {
        if (const Id id = module_.functionOf(function).spirvId; id != 0) {
            isKept_[id] = true;
        }
    }
    for (Id id = 1; id < isKept_.size(); ++id) {
        for (const spirv::Decoration& decoration :
             isKept_[id] ? source_.decorations(id) : std::span<const spirv::Decoration>()) {
            copyDecoration(id, decoration);
        }
    }
}

Id Declarations::freshId() {
    while (isKept(++lastId_)) {
    }
    if (lastId_ >= spirv::maxIdBound) {
        throw Error(fmt::format("the module would need more ids than SPIR-V's limit of {}", spirv::maxIdBound - 1));
    }
    return lastId_;
}

Id Declarations::glslImport() {
    if (glsl_ == 0) {
        glsl_ = freshId();
        Section& imports = made(Part::Imports);
        imports.begin(Op::OpExtInstImport);
        imports.append(glsl_);
        imports.append("GLSL.std.450");
        imports.end();
    }
    return glsl_;
}

void Declarations::copyDecoration(Id target, const spirv::Decoration& decoration) {
    Section& annotations = made(Part::Annotations);
    const spirv::Instruction& original = source_[decoration.instruction];
    const Op written = original.opcode();
    const bool isMember = decoration.member != spirv::Decoration::noMember;
    const Op ofMember = written == Op::OpDecorate || written == Op::OpMemberDecorate ? Op::OpMemberDecorate
                                                                                     : Op::OpMemberDecorateString;
    // Through a group, compilers decorate parameters in ways that the validator takes from no other instruction.
    const spirv::Instruction* first = source_.find(original.operand(0));
    const bool keepsGroup =
        !isMember && !isKept(target) && first != nullptr && first->opcode() == Op::OpDecorationGroup;
    const Id group = keepsGroup ? freshId() : 0;
    annotations.begin(isMember ? ofMember : written);
    annotations.append(keepsGroup ? group : target);
    if (isMember) {
        annotations.append(decoration.member);
    }
    annotations.append(static_cast<Word>(decoration.kind));
    annotations.append(decoration.operands);
    annotations.end();
    if (keepsGroup) {
        annotations.add(Op::OpDecorationGroup, {group});
        annotations.add(Op::OpGroupDecorate, {group, target});
    }
}

void Declarations::decorate(Id id, ir::ValueId value) {
    using spv::Decoration;
    const ir::Instruction instruction = module_[value];
    const ir::Flags flags = instruction.flags;
    Section& annotations = made(Part::Annotations);
    const auto add = [&](Decoration kind) { annotations.add(Op::OpDecorate, {id, static_cast<Word>(kind)}); };
    const bool mustBeExact = flags.exact && computesNumbers(instruction.op);
    const bool keepsFastMath = flags.ownFastMath && (flags.decorated || handlesFloats(module_, value));
    if (instruction.origin && (flags.decorated || keepsFastMath)) {
        for (const spirv::Decoration& decoration : source_.decorations(source_[instruction.origin].result())) {
            const bool isFlag = decoration.kind == Decoration::NoContraction ||
                                decoration.kind == Decoration::RelaxedPrecision ||
                                decoration.kind == Decoration::NonUniform;
            // A part of a formula that must be exact gets the strictest mode, below.
            const bool isInherited = decoration.kind == Decoration::FPFastMathMode && !mustBeExact;
            if (flags.decorated ? !isFlag : isInherited) {
                copyDecoration(id, decoration);
            }
        }
    }
    if (mustBeExact && !(flags.decorated && flags.ownFastMath)) {
        // A module that sets a default for fast math may not use NoContraction.
        if (hasFastMathDefault_ || flags.ownFastMath) {
            annotations.add(Op::OpDecorate, {id, static_cast<Word>(Decoration::FPFastMathMode), 0});
        } else {
            add(Decoration::NoContraction);
        }
    }
    if (flags.relaxed) {
        add(Decoration::RelaxedPrecision);
    }
    if (flags.nonUniform) {
        add(Decoration::NonUniform);
    }
}

void Declarations::name(Id id, std::string_view name) {
    Section& names = made(Part::Names);
    names.begin(Op::OpName);
    names.append(id);
    names.append(name);
    names.end();
}

bool Declarations::isDropped(const spirv::Instruction& instruction) const {
    switch (instruction.opcode()) {
    case Op::OpString: return !isKept(instruction.result());
    case Op::OpName:
    case Op::OpMemberName: return !isKept(instruction.operand(0));
    // These are written from the IR.
    case Op::OpCapability:
    case Op::OpExtension:
    case Op::OpMemoryModel:
    case Op::OpEntryPoint:
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId: return true;
    default: return isIndexedDecoration(instruction.opcode());
    }
}

/// The earliest part that an instruction may be in. One of an unknown kind thus stays with the one before it.
Declarations::Part Declarations::partOf(spirv::InstructionId id) const {
    const spirv::Instruction& instruction = source_[id];
    if (!source_.functions().empty() && id > source_.functions().front().first) {
        return Part::AfterFunctions;
    }
    switch (instruction.opcode()) {
    case Op::OpExtension: return Part::Extensions;
    case Op::OpExtInstImport: return Part::Imports;
    case Op::OpMemoryModel: return Part::AfterMemoryModel;
    case Op::OpEntryPoint: return Part::EntryPoints;
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId: return Part::Modes;
    case Op::OpString:
    case Op::OpSourceExtension:
    case Op::OpName:
    case Op::OpMemberName: return Part::Names;
    case Op::OpTypeForwardPointer: return Part::Types;
    default: break;
    }
    if (spirv::opcodeName(instruction.opcode()).find("Decorat") != std::string::npos) {
        return Part::Annotations;
    }
    return instruction.result() != 0 ? Part::Types : Part::Capabilities;
}

std::vector<Word> Declarations::finish(std::span<const Word> functions) {
    writeEntryPoints();
    writeTarget();
    const auto lastKept = std::find(isKept_.rbegin(), isKept_.rend(), true);
    const Id bound = std::max(lastId_ + 1, static_cast<Id>(std::distance(lastKept, isKept_.rend())));
    Section whole;
    reserveTable(whole.words(), functions.size() + source_.words().size() / 4);
    whole.append(std::array<Word, spirv::headerWords>{spv::MagicNumber, target_.version, 0, bound, 0});

    // In each part, what is kept comes before what is made.
    auto kept = outside_.begin();
    for (std::size_t index = 0; index < partCount; ++index) {
        const auto part = static_cast<Part>(index);
        // Nothing follows the types but the functions, so the many declarations need not be told apart.
        const auto isInPart = [&](spirv::InstructionId id) {
            const bool isPlainlyIn =
                part == Part::Types && !source_.functions().empty() && id < source_.functions().front().first;
            return isPlainlyIn || partOf(id) <= part;
        };
        for (; kept != outside_.end() && isInPart(*kept); ++kept) {
            if (!isDropped(source_[*kept])) {
                whole.append(source_[*kept].words());
            }
        }
        whole.append(part == Part::Functions ? functions : std::span<const Word>(made(part).words()));
    }
    return std::move(whole.words());
}

} // namespace phiscope::emitter
