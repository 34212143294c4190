// The declarations that the input does not have: types, constants and variables that the builder made.

#include "core/emit/declarations.h"
#include "core/ir/effects.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::emitter {

using ir::TypeKind;
using spirv::Id;
using spirv::Word;

Id Declarations::uniqueType(spv::Op opcode, std::vector<Word> operands) {
    if (uniqueTypes_.empty()) {
        for (const spirv::InstructionId id : outside_) {
            const spirv::Instruction& declared = source_[id];
            if (declared.opcode() >= spv::Op::OpTypeVoid && declared.opcode() <= spv::Op::OpTypeFunction) {
                std::vector<Word> key(declared.operands().begin(), declared.operands().end());
                key.push_back(static_cast<Word>(declared.opcode()));
                uniqueTypes_.emplace(std::move(key), declared.result());
            }
        }
    }
    operands.push_back(static_cast<Word>(opcode));
    const auto [known, isNew] = uniqueTypes_.try_emplace(operands);
    if (isNew) {
        known->second = freshId();
        Section& types = made(Part::Types);
        types.begin(opcode);
        types.append(known->second);
        types.append(std::span(operands).first(operands.size() - 1));
        types.end();
    }
    return known->second;
}

Id Declarations::typeId(ir::TypeId type) {
    if (const Id declared = module_.types[type].spirvId; declared != 0) {
        return declared;
    }
    if (madeTypes_[type.index] == 0) {
        const Id id = makeType(type);
        madeTypes_[type.index] = id;
    }
    return madeTypes_[type.index];
}

void Declarations::requireWidth(const ir::Type& number) {
    const bool isFloat = number.kind == TypeKind::Float;
    if (number.width == 8) {
        require(spv::Capability::Int8);
    } else if (number.width == 16) {
        require(isFloat ? spv::Capability::Float16 : spv::Capability::Int16);
    } else if (number.width == 64) {
        require(isFloat ? spv::Capability::Float64 : spv::Capability::Int64);
    }
}

Id Declarations::makeType(ir::TypeId type) {
    const ir::Type& described = module_.types[type];
    switch (described.kind) {
    case TypeKind::Void: return uniqueType(spv::Op::OpTypeVoid, {});
    case TypeKind::Bool: return uniqueType(spv::Op::OpTypeBool, {});
    case TypeKind::Int:
        requireWidth(described);
        return uniqueType(spv::Op::OpTypeInt, {described.width, Word{described.isSigned}});
    case TypeKind::Float: requireWidth(described); return uniqueType(spv::Op::OpTypeFloat, {described.width});
    case TypeKind::Vector: return uniqueType(spv::Op::OpTypeVector, {typeId(described.element), described.count});
    case TypeKind::Matrix: return uniqueType(spv::Op::OpTypeMatrix, {typeId(described.element), described.count});
    case TypeKind::Image: {
        const ir::ImageInfo& image = described.image;
        return uniqueType(spv::Op::OpTypeImage, {typeId(described.element), static_cast<Word>(image.dim),
                                                 Word{image.isDepth}, Word{image.isArrayed}, Word{image.isMultisampled},
                                                 image.isStorage ? 2U : 1U, static_cast<Word>(image.format)});
    }
    case TypeKind::Sampler: return uniqueType(spv::Op::OpTypeSampler, {});
    case TypeKind::SampledImage: return uniqueType(spv::Op::OpTypeSampledImage, {typeId(described.element)});
    case TypeKind::Array:
    case TypeKind::RuntimeArray:
    case TypeKind::Struct: return makeAggregate(type);
    case TypeKind::Pointer: return makePointer(type);
    case TypeKind::Opaque: break;
    }
    throw Error(fmt::format("the opaque type {} is not the input's, so it cannot be emitted", described.name));
}

Id Declarations::makeAggregate(ir::TypeId type) {
    const ir::Type& described = module_.types[type];
    spv::Op opcode = spv::Op::OpTypeStruct;
    std::vector<Word> operands;
    if (described.kind == TypeKind::Array) {
        opcode = spv::Op::OpTypeArray;
        operands = {typeId(described.element),
                    described.length ? globalId(described.length) : wordConstant(described.count)};
    } else if (described.kind == TypeKind::RuntimeArray) {
        opcode = spv::Op::OpTypeRuntimeArray;
        operands = {typeId(described.element)};
    }
    for (const ir::TypeId member : described.members) {
        operands.push_back(typeId(member));
    }
    // A member that points back at it has had it written.
    if (madeTypes_[type.index] != 0) {
        return madeTypes_[type.index];
    }
    const Id id = freshId();
    Section& types = made(Part::Types);
    types.begin(opcode);
    types.append(id);
    types.append(operands);
    types.end();
    writeDecorations(id, described.decorations);
    if (described.kind == TypeKind::Struct) {
        name(id, described.name);
    }
    for (Word index = 0; index < described.memberInfo.size(); ++index) {
        const ir::Member& member = described.memberInfo[index];
        writeDecorations(id, member.decorations, index);
        if (!member.name.empty()) {
            Section& names = made(Part::Names);
            names.begin(spv::Op::OpMemberName);
            names.append(std::array{id, index});
            names.append(member.name);
            names.end();
        }
    }
    return id;
}

Id Declarations::makePointer(ir::TypeId type) {
    const ir::Type& described = module_.types[type];
    const auto storage = static_cast<Word>(described.storage);
    Section& types = made(Part::Types);
    Id id = 0;
    if (!described.element) {
        id = freshId();
        types.add(spirv::newer::typeUntypedPointer, {id, storage});
    } else if (described.element > type) {
        // It was declared ahead of its pointee, which may hold it.
        id = madeTypes_[type.index] = freshId();
        types.add(spv::Op::OpTypeForwardPointer, {id, storage});
        types.add(spv::Op::OpTypePointer, {id, storage, typeId(described.element)});
    } else {
        const Id pointee = typeId(described.element);
        id = freshId();
        types.add(spv::Op::OpTypePointer, {id, storage, pointee});
    }
    writeDecorations(id, described.decorations);
    return id;
}

Id Declarations::signatureId(const ir::Function& function) {
    if (function.signature != 0) {
        return function.signature;
    }
    std::vector<Word> operands{typeId(function.returnType)};
    for (const ir::ValueId parameter : function.parameters) {
        operands.push_back(typeId(module_[parameter].type));
    }
    return uniqueType(spv::Op::OpTypeFunction, std::move(operands));
}

void Declarations::writeDecorations(Id id, const ir::Decorations& decorations, Word member) {
    Section& annotations = made(Part::Annotations);
    const bool isMember = member != spirv::Decoration::noMember;
    for (const ir::Decorations::Spelled& decoration : decorations.spelled()) {
        annotations.begin(isMember ? spv::Op::OpMemberDecorate : spv::Op::OpDecorate);
        annotations.append(id);
        if (isMember) {
            annotations.append(member);
        }
        annotations.append(static_cast<Word>(decoration.kind));
        if (decoration.operand) {
            annotations.append(*decoration.operand);
        }
        annotations.end();
    }
}

Id Declarations::wordConstant(Word word) {
    const auto [known, isNew] = madeWords_.try_emplace(word);
    if (isNew) {
        const Id type = uniqueType(spv::Op::OpTypeInt, {32, 0});
        known->second = freshId();
        made(Part::Types).add(spv::Op::OpConstant, {type, known->second, word});
    }
    return known->second;
}

void Declarations::writeScalar(Id id, ir::TypeId type, std::uint64_t bits, bool isSpecialized) {
    const ir::Type& scalar = module_.types[type];
    const Id typeWord = typeId(type);
    Section& types = made(Part::Types);
    if (scalar.kind == TypeKind::Bool) {
        const spv::Op ifTrue = isSpecialized ? spv::Op::OpSpecConstantTrue : spv::Op::OpConstantTrue;
        const spv::Op ifFalse = isSpecialized ? spv::Op::OpSpecConstantFalse : spv::Op::OpConstantFalse;
        types.add(bits != 0 ? ifTrue : ifFalse, {typeWord, id});
        return;
    }
    const spv::Op opcode = isSpecialized ? spv::Op::OpSpecConstant : spv::Op::OpConstant;
    if (scalar.width == 64) {
        types.add(opcode, {typeWord, id, static_cast<Word>(bits), static_cast<Word>(bits >> 32U)});
        return;
    }
    // A narrow signed integer fills its word with its sign.
    const bool isNegative = scalar.isSigned && (bits >> (scalar.width - 1)) != 0;
    types.add(opcode, {typeWord, id, static_cast<Word>(isNegative ? bits | (UINT64_MAX << scalar.width) : bits)});
}

Id Declarations::scalarConstant(ir::TypeId type, std::uint64_t bits) {
    const auto [known, isNew] = madeScalars_.try_emplace({type, bits});
    if (isNew) {
        known->second = freshId();
        writeScalar(known->second, type, bits, false);
    }
    return known->second;
}

Id Declarations::undefId(ir::TypeId type) {
    const auto [known, isNew] = madeUndefs_.try_emplace(type);
    if (isNew) {
        // A phi of logical pointers may choose a null one, but not an undefined one.
        const bool isNull = ir::isLogicalPointer(module_, type) && module_.types[type].phiRule == ir::PhiRule::Allowed;
        const Id typeWord = typeId(type);
        known->second = freshId();
        made(Part::Types).add(isNull ? spv::Op::OpConstantNull : spv::Op::OpUndef, {typeWord, known->second});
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
    if (global.op == ir::Op::Undef) {
        return undefId(global.type);
    }
    if (global.op == ir::Op::Constant && module_.types[global.type].kind != TypeKind::Vector) {
        return scalarConstant(global.type, module_.constantBits(value));
    }
    if (const auto known = madeGlobals_.find(value.index); known != madeGlobals_.end()) {
        return known->second;
    }
    const Id id = makeGlobal(value);
    madeGlobals_[value.index] = id;
    writeDecorations(id, module_.decorations(value));
    if (global.name) {
        name(id, module_.names[module_.names[global.name].symbol]);
    }
    return id;
}

bool Declarations::dependsOnSpecialization(ir::ValueId global) const {
    const ir::Op op = module_[global].op;
    if (op != ir::Op::Construct) {
        return op != ir::Op::Constant && op != ir::Op::Null && op != ir::Op::Undef;
    }
    return std::ranges::any_of(module_.operands(global).toVector(),
                               [&](ir::ValueId part) { return dependsOnSpecialization(part); });
}

Id Declarations::makeGlobal(ir::ValueId value) {
    const ir::Instruction global = module_[value];
    const Id id = freshId();
    if (global.op == ir::Op::Function) {
        const ir::Function& function = module_.functions()[module_.literals(value)[0]];
        if (!module_.isPresent(function.node)) {
            throw Error(fmt::format("the function {} is used, but is not in the module", function.name));
        }
        name(id, function.name);
        return id;
    }
    if (global.op == ir::Op::SpecConstant) {
        writeScalar(id, global.type, module_.constantBits(value), true);
        return id;
    }
    std::vector<Word> words{typeId(global.type), id};
    spv::Op opcode = spv::Op::OpConstantComposite;
    switch (global.op) {
    case ir::Op::Null: opcode = spv::Op::OpConstantNull; break;
    case ir::Op::Constant:
        for (std::uint32_t lane = 0; lane < module_.types.lanes(global.type); ++lane) {
            words.push_back(scalarConstant(module_.types.scalarOf(global.type), module_.constantBits(value, lane)));
        }
        break;
    case ir::Op::Construct: opcode = dependsOnSpecialization(value) ? spv::Op::OpSpecConstantComposite : opcode; break;
    case ir::Op::Variable:
        opcode = spv::Op::OpVariable;
        words.push_back(static_cast<Word>(module_.types[global.type].storage));
        break;
    default: {
        const ir::OpInfo& row = ir::info(global.op);
        if (!row.effects.isPure() || row.encoding.glsl != 0) {
            throw Error(fmt::format("SPIR-V has no {} outside a function", row.name));
        }
        opcode = spv::Op::OpSpecConstantOp;
        words.push_back(static_cast<Word>(row.encoding.opcode));
    }
    }
    for (const ir::ValueId part : module_.operands(value)) {
        words.push_back(globalId(part));
    }
    if (opcode == spv::Op::OpSpecConstantOp) {
        std::ranges::copy(module_.literals(value).toVector(), std::back_inserter(words));
    }
    Section& types = made(Part::Types);
    types.begin(opcode);
    types.append(words);
    types.end();
    return id;
}

} // namespace phiscope::emitter
