#include "core/spirv/listing.h"

#include "core/spirv/operand_text.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <fmt/format.h>

namespace phiscope::spirv {
namespace {

using spv::Op;
using text::Style;

/// Types nest, so their made-up names could otherwise grow without bound.
constexpr std::size_t longestMadeUpName = 48;

bool isDigit(char character) {
    return std::isdigit(static_cast<unsigned char>(character)) != 0;
}

std::string asIdentifier(std::string_view name) {
    std::string identifier(name);
    std::ranges::replace_if(identifier, [](unsigned char character) { return std::isalnum(character) == 0; }, '_');
    return !identifier.empty() && isDigit(identifier[0]) ? "_" + identifier : identifier;
}

Style opcodeStyle(Op opcode) {
    if (opcode == Op::OpPhi) {
        return Style::Phi;
    }
    if (opcode == Op::OpLine || opcode == Op::OpNoLine) {
        return Style::Comment;
    }
    const bool controlFlow = opcode >= Op::OpLoopMerge && opcode <= Op::OpUnreachable;
    return controlFlow || opcode == Op::OpFunction || opcode == Op::OpFunctionEnd ? Style::Keyword : Style::Opcode;
}

Style idStyle(const Instruction* definition) {
    if (definition == nullptr) {
        return Style::Error;
    }
    const Op opcode = definition->opcode();
    if (opcode == Op::OpLabel) {
        return Style::Block;
    }
    if (opcode >= Op::OpConstantTrue && opcode <= Op::OpConstantNull) {
        return Style::Number;
    }
    const bool type = definition->type() == 0 && opcode != Op::OpString && opcode != Op::OpExtInstImport;
    return type ? Style::Type : Style::Value;
}

} // namespace

Listing::Listing(const Module& module) : module_(&module) {
    nameIds();
}

void Listing::nameIds() {
    // The names of an assembly file are kept exactly, so made-up ones give way to them.
    names_ = module_->assemblyText().names;
    std::unordered_map<std::string, unsigned> taken;
    for (const auto& [id, name] : names_) {
        taken[name] = 0;
    }
    for (std::size_t index = 0; index < module_->instructions().size(); ++index) {
        const Id id = module_->instructions()[index].result();
        const std::string wanted =
            id == 0 || names_.contains(id) ? "" : asIdentifier(suggestName(InstructionId(index)));
        if (wanted.empty()) {
            continue;
        }
        std::string name = wanted;
        while (!taken.try_emplace(name, 0).second) {
            name = fmt::format("{}_{}", wanted, taken[wanted]++);
        }
        names_[id] = std::move(name);
    }
}

std::string Listing::suggestName(InstructionId id) const {
    const Instruction& instruction = (*module_)[id];
    if (const auto given = module_->name(instruction.result()); !given.empty()) {
        return std::string(instruction.opcode() == Op::OpFunction ? demangle(given) : given);
    }
    const auto nameOf = [&](Id other) { return idName(other).substr(1, longestMadeUpName); };
    const Word first = instruction.operand(0);
    const Word second = instruction.operand(1);
    switch (instruction.opcode()) {
    case Op::OpTypeVoid: return "void";
    case Op::OpTypeBool: return "bool";
    case Op::OpTypeInt: return fmt::format("{}int{}", second != 0 ? "" : "u", first == 32 ? "" : std::to_string(first));
    case Op::OpTypeFloat:
        return first == 32 ? "float" : first == 64 ? "double" : first == 16 ? "half" : fmt::format("float{}", first);
    case Op::OpTypeVector: return fmt::format("v{}{}", second, nameOf(first));
    case Op::OpTypeMatrix: return fmt::format("mat{}{}", second, nameOf(first));
    case Op::OpTypeArray: return fmt::format("arr_{}_{}", nameOf(first), nameOf(second));
    case Op::OpTypeRuntimeArray: return fmt::format("arr_{}", nameOf(first));
    case Op::OpTypePointer: return fmt::format("ptr_{}_{}", operandTexts(id).front(), nameOf(second));
    case Op::OpConstantTrue: return "true";
    case Op::OpConstantFalse: return "false";
    case Op::OpConstant: {
        const Instruction* type = module_->find(instruction.type());
        const bool isFloat = type != nullptr && type->opcode() == Op::OpTypeFloat && type->operand(0) == 32;
        // The disassembler's nine digits would make 0.9 into 0.899999976.
        std::string literal = isFloat ? fmt::format("{}", std::bit_cast<float>(first)) : operandTexts(id).front();
        std::ranges::replace(literal, '-', 'n');
        return fmt::format("{}_{}", nameOf(instruction.type()), literal);
    }
    default: return {};
    }
}

std::string Listing::idName(Id id, IdSpelling spelling) const {
    const auto named = spelling == IdSpelling::Names ? names_.find(id) : names_.end();
    return "%" + (named != names_.end() ? named->second : std::to_string(id));
}

std::vector<std::string> Listing::operandTexts(InstructionId id) const {
    return spellOperands(*module_, id);
}

void Listing::addId(text::StyledText& line, Id id, IdSpelling spelling) const {
    const InstructionId definition = module_->definition(id);
    line.add(idName(id, spelling), idStyle(module_->find(id)), definition ? text::Ref(definition) : text::Ref());
}

text::StyledText Listing::line(InstructionId id, IdSpelling spelling) const {
    const Instruction& instruction = (*module_)[id];
    text::StyledText line;
    if (instruction.result() != 0) {
        addId(line, instruction.result(), spelling);
        line.add(" = ");
    }
    line.add(opcodeName(instruction.opcode()), opcodeStyle(instruction.opcode()), id);
    if (instruction.type() != 0) {
        addId(line.add(" "), instruction.type(), spelling);
    }
    for (const std::string& operand : operandTexts(id)) {
        line.add(" ");
        if (operand[0] == '%') {
            addId(line, static_cast<Id>(std::stoul(operand.substr(1))), spelling);
        } else if (operand[0] == '"') {
            line.add(operand, Style::String);
        } else {
            line.add(operand, isDigit(operand[0]) || operand[0] == '-' ? Style::Number : Style::Enumerant);
        }
    }
    return line;
}

std::string_view demangle(std::string_view name) {
    return name.substr(0, name.find('('));
}

} // namespace phiscope::spirv
