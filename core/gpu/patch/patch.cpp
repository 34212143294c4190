#include "core/gpu/patch/patch.h"

#include "core/gpu/reflect/types.h"

#include <algorithm>
#include <cstring>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

template <class Enum>
spirv::Word word(Enum value) {
    return static_cast<spirv::Word>(value);
}

Words joined(Words head, std::span<const spirv::Word> tail) {
    head.insert(head.end(), tail.begin(), tail.end());
    return head;
}

void append(Words& to, spv::Op opcode, const Words& rest) {
    to.push_back(word(rest.size() + 1) << spv::WordCountShift | word(opcode));
    to.insert(to.end(), rest.begin(), rest.end());
}

/// Whether it belongs to the sections that come before types, constants and global variables.
bool precedesTypes(const spirv::Instruction& instruction) {
    const spv::Op opcode = instruction.opcode();
    if (instruction.result() != 0) {
        return opcode == OpExtInstImport || opcode == OpString || opcode == OpDecorationGroup;
    }
    return opcode != OpLine && opcode != OpNoLine && opcode != OpTypeForwardPointer;
}

} // namespace

Patch::Patch(const spirv::Module& module, const spirv::EntryPoint& entry)
    : module_(module), entry_(entry), bound_(module.idBound()), firstFunction_(module.functions().front().first) {
    for (std::uint32_t at = 0; at <= firstFunction_.index; ++at) {
        const spirv::Instruction& instruction = module.instructions()[at];
        const spv::Op opcode = instruction.opcode();
        if (!afterCapabilities_ && opcode != OpCapability) {
            afterCapabilities_ = spirv::InstructionId(at);
        }
        if (!firstType_ && !precedesTypes(instruction)) {
            firstType_ = spirv::InstructionId(at);
        }
        if (opcode == OpTypeBool || opcode == OpTypeInt || opcode == OpTypeFloat || opcode == OpTypeVector) {
            interned_.emplace(joined({word(opcode)}, instruction.operands()), instruction.result());
        }
    }
}

void Patch::moveToCodeFrom(spirv::InstructionId instruction) {
    cursor_ = instruction;
    // Debug instructions may stand among the phis and variables, so look for the last of those.
    for (std::uint32_t at = instruction.index;; ++at) {
        const spv::Op opcode = module_.instructions()[at].opcode();
        if (opcode == OpPhi || opcode == OpVariable || opcode == spirv::newer::untypedVariable ||
            (opcode == OpLabel && at == instruction.index)) {
            cursor_ = spirv::InstructionId(at + 1);
        } else if (opcode != OpLine && opcode != OpNoLine && !spirv::isExtInst(opcode)) {
            return;
        }
    }
}

void Patch::moveToEntry() {
    const spirv::Function& function = module_[module_.functionOf(module_.definition(entry_.function))];
    moveToCodeFrom(module_[function.firstBlock].first);
}

spirv::Id Patch::value(spv::Op opcode, spirv::Id type, const Words& operands, spirv::Id result) {
    result = result != 0 ? result : newId();
    statement(opcode, joined({type, result}, operands));
    return result;
}

void Patch::statement(spv::Op opcode, const Words& operands) {
    append(before_[cursor_], opcode, operands);
}

void Patch::rewrite(const spirv::Word& word, spirv::Word value) {
    rewritten_[&word] = value;
}

spirv::Id Patch::type(spv::Op opcode, const Words& operands) {
    spirv::Id& id = interned_[joined({word(opcode)}, operands)];
    if (id == 0) {
        id = distinctType(opcode, operands);
    }
    return id;
}

spirv::Id Patch::distinctType(spv::Op opcode, const Words& operands) {
    const spirv::Id id = newId();
    append(before_[firstFunction_], opcode, joined({id}, operands));
    return id;
}

spirv::Id Patch::pointerType(spv::StorageClass storage, spirv::Id pointee) {
    return type(OpTypePointer, {word(storage), pointee});
}

spirv::Id Patch::constant(spv::Op opcode, spirv::Id type, const Words& operands) {
    spirv::Id& id = interned_[joined({word(opcode), type}, operands)];
    if (id == 0) {
        id = newId();
        append(before_[firstFunction_], opcode, joined({type, id}, operands));
    }
    return id;
}

spirv::Id Patch::splat(spirv::Id type, double value) {
    const VectorType vector = vectorType(module_, type).value();
    if (vector.count > 1) {
        return constant(OpConstantComposite, type, Words(vector.count, splat(vector.componentType, value)));
    }
    if (vector.scalar.numeric == Numeric::Bool) {
        return constant(value != 0 ? OpConstantTrue : OpConstantFalse, type);
    }
    Words literal(vector.scalar.bits > 32 ? 2 : 1);
    writeScalar(vector.scalar, value, {reinterpret_cast<std::uint8_t*>(literal.data()), vector.scalar.size()});
    return constant(OpConstant, type, literal);
}

spirv::Id Patch::variable(spv::StorageClass storage, spirv::Id pointee) {
    const spirv::Id pointer = pointerType(storage, pointee);
    const spirv::Id id = newId();
    append(before_[firstFunction_], OpVariable, {pointer, id, word(storage)});
    if (storage == spv::StorageClass::Input) {
        addedInterface_[entry_.instruction].push_back(id);
    } else if (module_.version() >= spirv::Version{1, 4}) {
        // Other entry points may call the functions that use it.
        for (const spirv::EntryPoint& entry : module_.entryPoints()) {
            addedInterface_[entry.instruction].push_back(id);
        }
    }
    return id;
}

void Patch::decorate(spirv::Id id, spv::Decoration kind, const Words& operands) {
    append(before_[firstType_], OpDecorate, joined({id, word(kind)}, operands));
}

void Patch::decorateMember(spirv::Id id, spirv::Word member, spv::Decoration kind, const Words& operands) {
    append(before_[firstType_], OpMemberDecorate, joined({id, member, word(kind)}, operands));
}

void Patch::requireCapability(spv::Capability capability) {
    append(before_[spirv::InstructionId(0)], OpCapability, {word(capability)});
}

void Patch::requireExtension(std::string_view name) {
    Words text(spirv::wordsOfString(name));
    std::memcpy(text.data(), name.data(), name.size());
    append(before_[afterCapabilities_], OpExtension, text);
}

spirv::Id Patch::loadBuiltIn(spv::BuiltIn builtIn, spirv::Id type) {
    auto& [input, inputType] = builtIns_[builtIn];
    if (input == 0) {
        const auto own = std::ranges::find_if(entry_.interface, [&](spirv::Id id) {
            return decorationValue(module_, id, spv::Decoration::BuiltIn) == word(builtIn);
        });
        if (own != entry_.interface.end()) {
            input = *own;
            inputType = pointeeType(module_, input);
        } else {
            input = variable(spv::StorageClass::Input, type);
            inputType = type;
            decorate(input, spv::Decoration::BuiltIn, {word(builtIn)});
        }
    }
    const spirv::Id loaded = value(OpLoad, inputType, {input});
    return inputType == type ? loaded : value(OpBitcast, type, {loaded});
}

Words Patch::finish() const {
    Words words(module_.words().begin(), module_.words().begin() + spirv::headerWords);
    words[3] = bound_;
    auto rewrite = rewritten_.begin();
    for (std::uint32_t at = 0; at < module_.instructions().size(); ++at) {
        if (const auto added = before_.find(spirv::InstructionId(at)); added != before_.end()) {
            words.insert(words.end(), added->second.begin(), added->second.end());
        }
        const std::size_t start = words.size();
        for (const spirv::Word& own : module_.instructions()[at].words()) {
            words.push_back(rewrite != rewritten_.end() && rewrite->first == &own ? (rewrite++)->second : own);
        }
        if (const auto added = addedInterface_.find(spirv::InstructionId(at)); added != addedInterface_.end()) {
            words.insert(words.end(), added->second.begin(), added->second.end());
            words[start] += word(added->second.size()) << spv::WordCountShift;
        }
    }
    return words;
}

} // namespace phiscope::gpu
