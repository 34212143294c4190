#include "core/source/tac/writer.h"

#include "core/spirv/program_kind.h"

#include <algorithm>
#include <array>
#include <bit>

namespace phiscope::source::tac {
namespace {

using spirv::Word;
using spv::Op;

constexpr Word version13 = 0x00010300;
constexpr Word bytesOfNumber = 4;
/// Well within what one instruction can hold.
constexpr std::size_t longestSourcePiece = 200'000;

template <typename Enumerant>
constexpr Word wordOf(Enumerant value) {
    return static_cast<Word>(value);
}

void addWithText(emitter::Section& section, Op opcode, const Writer::Words& before, std::string_view text) {
    section.begin(opcode);
    section.append(before);
    section.append(text);
    section.end();
}

void addSource(emitter::Section& section, spirv::Id file, std::string_view text) {
    for (bool isFirst = true; !text.empty(); isFirst = false) {
        std::size_t length = std::min(text.size(), longestSourcePiece);
        // A cut inside a UTF-8 sequence, which has at most four bytes, would leave it invalid.
        for (int back = 0;
             back < 3 && length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U; ++back) {
            --length;
        }
        if (isFirst) {
            addWithText(section, Op::OpSource, {wordOf(spv::SourceLanguage::Unknown), 0, file}, text.substr(0, length));
        } else {
            addWithText(section, Op::OpSourceContinued, {}, text.substr(0, length));
        }
        text.remove_prefix(length);
    }
}

} // namespace

void Writer::name(Id id, std::string_view text) {
    addWithText(names_, Op::OpName, {id}, text);
}

Writer::Id Writer::declared(Op opcode, const Words& operands) {
    const auto [known, isNew] = declared_.try_emplace({opcode, operands});
    if (isNew) {
        known->second = freshId();
        const bool hasType = opcode == Op::OpConstant || opcode == Op::OpConstantTrue || opcode == Op::OpConstantFalse;
        Words words = operands;
        words.insert(words.begin() + (hasType ? 1 : 0), known->second);
        declarations_.begin(opcode);
        declarations_.append(words);
        declarations_.end();
    }
    return known->second;
}

Writer::Id Writer::type(Type type) {
    if (type == Type::Bool) {
        return declared(Op::OpTypeBool, {});
    }
    return type == Type::Int ? declared(Op::OpTypeInt, {32, 1}) : declared(Op::OpTypeFloat, {32});
}

Writer::Id Writer::pointerType(spv::StorageClass storage, Type type) {
    return declared(Op::OpTypePointer, {wordOf(storage), this->type(type)});
}

Writer::Id Writer::constant(Type type, double number) {
    if (type == Type::Bool) {
        return declared(number != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, {this->type(type)});
    }
    const Word bits = type == Type::Float ? std::bit_cast<Word>(static_cast<float>(number))
                                          : static_cast<Word>(static_cast<std::int32_t>(number));
    return declared(Op::OpConstant, {this->type(type), bits});
}

Writer::Id Writer::block(spv::StorageClass storage, std::uint32_t binding, std::string_view typeName,
                         std::string_view variableName, const std::vector<Member>& members) {
    const Id structure = freshId();
    Words operands{structure};
    Word offset = 0;
    for (Word index = 0; index < members.size(); ++index) {
        const Member& member = members[index];
        Id memberType = type(member.type);
        if (member.length != 0) {
            const Words array{memberType, constant(Type::Int, member.length)};
            const bool isNew = !declared_.contains({Op::OpTypeArray, array});
            memberType = declared(Op::OpTypeArray, array);
            if (isNew) {
                decorations_.add(Op::OpDecorate, {memberType, wordOf(spv::Decoration::ArrayStride), bytesOfNumber});
            }
        }
        operands.push_back(memberType);
        addWithText(names_, Op::OpMemberName, {structure, index}, member.name);
        decorations_.add(Op::OpMemberDecorate, {structure, index, wordOf(spv::Decoration::Offset), offset});
        offset += std::max(member.length, 1U) * bytesOfNumber;
    }
    declarations_.begin(Op::OpTypeStruct);
    declarations_.append(operands);
    declarations_.end();
    const Id pointer = declared(Op::OpTypePointer, {wordOf(storage), structure});
    const Id variable = freshId();
    declarations_.add(Op::OpVariable, {pointer, variable, wordOf(storage)});
    decorations_.add(Op::OpDecorate, {structure, wordOf(spv::Decoration::Block)});
    decorations_.add(Op::OpDecorate, {variable, wordOf(spv::Decoration::DescriptorSet), 0});
    decorations_.add(Op::OpDecorate, {variable, wordOf(spv::Decoration::Binding), binding});
    name(structure, typeName);
    name(variable, variableName);
    return variable;
}

Writer::Id Writer::beginFunction(Id function, std::string_view text, Id parameterType) {
    Words signature{voidType()};
    if (parameterType != 0) {
        signature.push_back(parameterType);
    }
    name(function, text);
    code_.add(Op::OpFunction, {voidType(), function, 0, declared(Op::OpTypeFunction, signature)});
    return parameterType != 0 ? value(Op::OpFunctionParameter, parameterType, {}) : 0;
}

void Writer::beginBlock(Id label, std::uint32_t line) {
    // The line of one block does not reach into the next, so it is said for the label and again after it.
    line_ = 0;
    setLine(line);
    code_.add(Op::OpLabel, {label});
    line_ = 0;
}

void Writer::setLine(std::uint32_t line) {
    if (line != line_ && line != 0) {
        code_.add(Op::OpLine, {file_, line, 0});
    }
    line_ = line;
}

Writer::Id Writer::value(Op opcode, Id type, const Words& operands) {
    const Id result = freshId();
    code_.begin(opcode);
    code_.append(type);
    code_.append(result);
    code_.append(operands);
    code_.end();
    return result;
}

Writer::Id Writer::extended(Word instruction, Id type, Words operands) {
    if (extendedSet_ == 0) {
        extendedSet_ = freshId();
    }
    operands.insert(operands.begin(), {extendedSet_, instruction});
    return value(Op::OpExtInst, type, operands);
}

void Writer::statement(Op opcode, const Words& operands) {
    code_.begin(opcode);
    code_.append(operands);
    code_.end();
}

Writer::Words Writer::finish(Id entryPoint, const std::string& fileName, std::string_view text) {
    emitter::Section whole;
    whole.append(std::array<Word, spirv::headerWords>{spv::MagicNumber, version13, 0, lastId_ + 1, 0});
    whole.add(Op::OpCapability, {wordOf(spv::Capability::Shader)});
    if (extendedSet_ != 0) {
        addWithText(whole, Op::OpExtInstImport, {extendedSet_}, "GLSL.std.450");
    }
    whole.add(Op::OpMemoryModel, {wordOf(spv::AddressingModel::Logical), wordOf(spv::MemoryModel::GLSL450)});
    addWithText(whole, Op::OpEntryPoint, {wordOf(spv::ExecutionModel::GLCompute), entryPoint}, "main");
    whole.add(Op::OpExecutionMode, {entryPoint, wordOf(spv::ExecutionMode::LocalSize), 1, 1, 1});
    addWithText(whole, Op::OpString, {file_}, fileName);
    addWithText(whole, Op::OpSourceExtension, {}, spirv::markOf(spirv::ProgramKind::ThreeAddressCode));
    addSource(whole, file_, text);
    for (emitter::Section* section : {&names_, &decorations_, &declarations_, &code_}) {
        whole.append(section->words());
    }
    return std::move(whole.words());
}

} // namespace phiscope::source::tac
