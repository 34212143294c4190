#include "core/emit/declarations.h"

#include "core/base/reserve.h"
#include "core/spirv/debug_info.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace phiscope::emitter {
namespace {

using ir::TypeKind;
using spirv::Id;
using spirv::Word;
using spv::Op;

constexpr Word fastMathDefaultMode = 6028;

/// Those that `spirv::Module` indexes, and that are written again from there with their groups spread.
bool isIndexedDecoration(Op opcode) {
    return (opcode >= Op::OpDecorate && opcode <= Op::OpGroupMemberDecorate) || opcode == Op::OpDecorateId ||
           opcode == Op::OpDecorateString || opcode == Op::OpMemberDecorateString;
}

/// Whether an instruction belongs behind the names.
bool followsNames(const spirv::Instruction& instruction) {
    const Op opcode = instruction.opcode();
    return opcode == Op::OpTypeForwardPointer || spirv::opcodeName(opcode).find("Decorat") != std::string::npos ||
           (instruction.result() != 0 && opcode != Op::OpString && opcode != Op::OpExtInstImport);
}

bool computesNumbers(ir::Op op) {
    const ir::Typing typing = ir::info(op).typing;
    return typing == ir::Typing::FloatMath || typing == ir::Typing::IntMath || typing == ir::Typing::Scale ||
           typing == ir::Typing::Dot || typing == ir::Typing::FloatCompare || op == ir::Op::Ldexp ||
           op == ir::Op::Carried;
}

} // namespace

Declarations::Declarations(const ir::Module& module)
    : module_(module), source_(module.source()), isKept_(source_.idBound()), madeTypes_(module.types.size()) {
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
    std::erase_if(outside_, [&](spirv::InstructionId id) { return spirv::isDebugInfo(source_, source_[id]); });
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
        hasFastMathDefault_ =
            hasFastMathDefault_ || (opcode == Op::OpExecutionModeId && instruction.operand(1) == fastMathDefaultMode);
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
        if (module_[global].op == ir::Op::Declared) {
            isKept_[module_.spirvIdOf(global)] = true;
        }
    }
    for (const ir::NodeId function : module_.children(ir::Module::root())) {
        isKept_[module_.functionOf(function).spirvId] = true;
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
        imports_.begin(Op::OpExtInstImport);
        imports_.append(glsl_);
        imports_.append("GLSL.std.450");
        imports_.end();
    }
    return glsl_;
}

Id Declarations::typeId(ir::TypeId type) {
    const ir::Type& described = module_.types[type];
    if (described.spirvId != 0 || madeTypes_[type.index] != 0) {
        return std::max(described.spirvId, madeTypes_[type.index]);
    }
    const Id element = described.element ? typeId(described.element) : 0;
    const Id member = described.members.empty() ? 0 : typeId(described.members[0]);
    const Id id = madeTypes_[type.index] = freshId();
    switch (described.kind) {
    case TypeKind::Void:
    case TypeKind::Bool: made_.add(described.kind == TypeKind::Void ? Op::OpTypeVoid : Op::OpTypeBool, {id}); break;
    case TypeKind::Int: made_.add(Op::OpTypeInt, {id, described.width, Word{described.isSigned}}); break;
    case TypeKind::Float: made_.add(Op::OpTypeFloat, {id, described.width}); break;
    case TypeKind::Pointer: made_.add(Op::OpTypePointer, {id, static_cast<Word>(described.storage), element}); break;
    case TypeKind::Struct: made_.add(Op::OpTypeStruct, {id, member, member}); break;
    default:
        made_.add(described.kind == TypeKind::Vector ? Op::OpTypeVector : Op::OpTypeMatrix,
                  {id, element, described.count});
    }
    return id;
}

Id Declarations::scalarConstant(ir::TypeId type, std::uint64_t bits) {
    const auto [known, isNew] = madeScalars_.try_emplace({type, bits});
    if (!isNew) {
        return known->second;
    }
    const ir::Type& scalar = module_.types[type];
    const Id typeWord = typeId(type);
    const Id id = known->second = freshId();
    if (scalar.kind == TypeKind::Bool) {
        made_.add(bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, {typeWord, id});
    } else if (scalar.width == 64) {
        made_.add(Op::OpConstant, {typeWord, id, static_cast<Word>(bits), static_cast<Word>(bits >> 32U)});
    } else {
        // A narrow signed integer fills its word with its sign.
        const bool isNegative = scalar.isSigned && (bits >> (scalar.width - 1)) != 0;
        made_.add(Op::OpConstant,
                  {typeWord, id, static_cast<Word>(isNegative ? bits | (UINT64_MAX << scalar.width) : bits)});
    }
    return id;
}

Id Declarations::undefId(ir::TypeId type) {
    const auto [known, isNew] = madeUndefs_.try_emplace(type);
    if (isNew) {
        const Id typeWord = typeId(type);
        made_.add(Op::OpUndef, {typeWord, known->second = freshId()});
    }
    return known->second;
}

Id Declarations::globalId(ir::ValueId value) {
    const ir::Instruction global = module_[value];
    if (const Id declared = module_.spirvIdOf(value); declared != 0) {
        if (!isKept(declared)) {
            throw source_.errorAt(global.origin, "this is used, but could not be translated");
        }
        return declared;
    }
    const ir::TypeId scalar = module_.types.scalarOf(global.type);
    if (global.op == ir::Op::Undef) {
        return undefId(global.type);
    }
    if (global.op == ir::Op::Constant && scalar == global.type) {
        return scalarConstant(scalar, module_.constantBits(value));
    }
    if (const auto known = madeGlobals_.find(value.index); known != madeGlobals_.end()) {
        return known->second;
    }
    std::vector<Word> words{typeId(global.type), freshId()};
    for (std::uint32_t lane = 0; global.op == ir::Op::Constant && lane < module_.types.lanes(global.type); ++lane) {
        words.push_back(scalarConstant(scalar, module_.constantBits(value, lane)));
    }
    for (const ir::ValueId part : module_.operands(value)) {
        words.push_back(globalId(part));
    }
    made_.begin(global.op == ir::Op::Null ? Op::OpConstantNull : Op::OpConstantComposite);
    made_.append(words);
    made_.end();
    return madeGlobals_[value.index] = words[1];
}

void Declarations::copyDecoration(Id target, const spirv::Decoration& decoration) {
    const Op written = source_[decoration.instruction].opcode();
    const bool isMember = decoration.member != spirv::Decoration::noMember;
    const Op ofMember = written == Op::OpDecorate || written == Op::OpMemberDecorate ? Op::OpMemberDecorate
                                                                                     : Op::OpMemberDecorateString;
    annotations_.begin(isMember ? ofMember : written);
    annotations_.append(target);
    if (isMember) {
        annotations_.append(decoration.member);
    }
    annotations_.append(static_cast<Word>(decoration.kind));
    annotations_.append(decoration.operands);
    annotations_.end();
}

void Declarations::decorate(Id id, ir::ValueId value) {
    using spv::Decoration;
    const ir::Instruction instruction = module_[value];
    const auto add = [&](Decoration kind) { annotations_.add(Op::OpDecorate, {id, static_cast<Word>(kind)}); };
    bool hasFastMathMode = false;
    if (instruction.flags.decorated) {
        for (const spirv::Decoration& decoration : source_.decorations(source_[instruction.origin].result())) {
            hasFastMathMode = hasFastMathMode || decoration.kind == Decoration::FPFastMathMode;
            if (decoration.kind != Decoration::NoContraction && decoration.kind != Decoration::RelaxedPrecision &&
                decoration.kind != Decoration::NonUniform) {
                copyDecoration(id, decoration);
            }
        }
    }
    if (instruction.flags.exact && computesNumbers(instruction.op) && !hasFastMathMode) {
        // A module that sets a default for fast math may not use NoContraction.
        if (hasFastMathDefault_) {
            annotations_.add(Op::OpDecorate, {id, static_cast<Word>(Decoration::FPFastMathMode), 0});
        } else {
            add(Decoration::NoContraction);
        }
    }
    if (instruction.flags.relaxed) {
        add(Decoration::RelaxedPrecision);
    }
    if (instruction.flags.nonUniform) {
        add(Decoration::NonUniform);
    }
}

void Declarations::name(Id id, std::string_view name) {
    names_.begin(Op::OpName);
    names_.append(id);
    names_.append(name);
    names_.end();
}

bool Declarations::isDropped(const spirv::Instruction& instruction) const {
    const Id function = instruction.operand(instruction.opcode() == Op::OpEntryPoint ? 1 : 0);
    const auto isChosen = [&](const ir::EntryPoint& entry) {
        return module_.functionOf(entry.function).spirvId == function;
    };
    switch (instruction.opcode()) {
    case Op::OpString: return !isKept(instruction.result());
    case Op::OpName:
    case Op::OpMemberName: return !isKept(instruction.operand(0));
    case Op::OpEntryPoint:
        return std::ranges::none_of(module_.entryPoints, [&](const ir::EntryPoint& entry) {
            return isChosen(entry) && entry.name == instruction.string(2);
        });
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId: return std::ranges::none_of(module_.entryPoints, isChosen);
    default: return isIndexedDecoration(instruction.opcode());
    }
}

std::vector<Word> Declarations::finish(std::span<const Word> functions) {
    const auto lastKept = std::find(isKept_.rbegin(), isKept_.rend(), true);
    const Id bound = std::max(lastId_ + 1, static_cast<Id>(std::distance(lastKept, isKept_.rend())));
    Section whole;
    reserveTable(whole.words(), functions.size() + source_.words().size() / 4);
    whole.append(std::array<Word, spirv::headerWords>{spv::MagicNumber, source_.words()[1], 0, bound, 0});

    // Each of our sections goes in once, in front of the first instruction that must follow it.
    const auto flush = [&](Section& section) { whole.append(std::exchange(section.words(), {})); };
    const auto flushAll = [&] {
        for (Section* section : {&imports_, &names_, &annotations_, &made_}) {
            flush(*section);
        }
        whole.append(std::exchange(functions, {}));
    };
    bool isPastNames = false;
    for (const spirv::InstructionId id : outside_) {
        const spirv::Instruction& instruction = source_[id];
        if (instruction.opcode() == Op::OpMemoryModel) {
            flush(imports_);
        }
        if (!isPastNames && followsNames(instruction)) {
            isPastNames = true;
            flush(names_);
            flush(annotations_);
        }
        if (!source_.functions().empty() && id > source_.functions().front().first) {
            flushAll();
        }
        if (!isDropped(instruction)) {
            whole.append(instruction.words());
        }
    }
    flushAll();
    return std::move(whole.words());
}

} // namespace phiscope::emitter
