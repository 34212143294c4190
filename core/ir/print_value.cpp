// The part of the printer for operands and instructions.

#include "core/ir/carried.h"
#include "core/ir/constant_text.h"
#include "core/ir/operand_role.h"
#include "core/ir/printer.h"
#include "core/ir/subgroup.h"
#include "core/spirv/operand_text.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace phiscope::ir {
namespace {

using text::Style;
using text::StyledText;

constexpr std::size_t longestInlineAggregate = 56;
constexpr std::size_t longestInlineString = 40;

std::string declaredText(const Module& module, ValueId value) {
    const spirv::Instruction& declaration = module.source()[module[value].origin];
    if (declaration.opcode() != spv::Op::OpString && declaration.opcode() != spv::Op::OpExtInstImport) {
        return module.names.spell(module[value].name);
    }
    std::string quoted = "\"";
    for (const char character : declaration.string(0)) {
        // A cut inside a UTF-8 sequence would leave the line invalid.
        if (quoted.size() > longestInlineString && (static_cast<unsigned char>(character) & 0xC0U) != 0x80U) {
            return quoted + "…\"";
        }
        quoted += character == '\n' ? std::string("\\n") : std::string(1, character);
    }
    return quoted + "\"";
}

std::string aggregateText(const Module& module, ValueId value, std::size_t room) {
    const std::string& type = module.typeOf(value).name;
    std::string parts;
    for (const ValueId part : module.operands(value)) {
        const std::size_t used = type.size() + parts.size() + 2;
        parts += parts.empty() ? "" : ", ";
        if (used >= room) {
            parts += "…";
            break;
        }
        const bool nests = module[part].op == Op::Construct;
        parts += nests ? aggregateText(module, part, room - used) : valueName(module, part);
    }
    return fmt::format("{}({})", type, parts);
}

std::string laneLetters(const Module::Literals& lanes, std::uint32_t first) {
    std::string letters = ".";
    for (const spirv::Word lane : lanes) {
        letters += lane - first < 4 ? "xyzw"[lane - first] : '_';
    }
    return letters;
}

void addPath(StyledText& line, const Module& module, ValueId whole, const Module::Literals& path) {
    line.add(printOperand(module, whole));
    if (module.typeOf(whole).kind == TypeKind::Vector && module.typeOf(whole).count <= 4) {
        line.add(laneLetters(path, 0));
        return;
    }
    for (const spirv::Word index : path) {
        line.add("[").add(std::to_string(index), Style::Number).add("]");
    }
}

void addPhiSources(StyledText& line, const Module& module, ValueId phi) {
    const auto sources = module.operands(phi);
    line.add(sources.empty() ? "(no sources yet)" : "", Style::Comment);
    for (std::uint32_t index = 0; index < sources.size(); ++index) {
        const NodeId from = module.phiPredecessor(phi, index);
        line.add(index == 0 ? "" : ", ").add(blockName(module, from), Style::Block, from).add(": ");
        line.add(printOperand(module, sources[index]));
    }
}

/// The names of the bits of an image or memory operand mask.
std::string maskText(Op op, spirv::Word mask) {
    constexpr std::array memory = {"volatile", "aligned", "nontemporal", "available", "visible", "nonprivate"};
    constexpr std::array image = {"bias",        "lod",         "grad",        "offset",  "offset",     "offsets",
                                  "sample",      "min_lod",     "available",   "visible", "nonprivate", "volatile",
                                  "sign_extend", "zero_extend", "nontemporal", "",        "offsets"};
    const auto names = op == Op::Load || op == Op::Store ? std::span<const char* const>(memory) : image;
    std::string text;
    for (std::uint32_t bit = 0; bit < 32; ++bit) {
        if (((mask >> bit) & 1U) != 0) {
            text += (text.empty() ? "" : "|") + (bit < names.size() ? names[bit] : fmt::format("bit{}", bit));
        }
    }
    return text.empty() ? "none" : text;
}

/// The operands of a carried instruction as its origin spells them, or none if that says no more than its words do.
std::vector<std::string> spelledByOrigin(const Module& module, ValueId value) {
    const spirv::InstructionId origin = module[value].origin;
    if (!origin || module.source()[origin].opcode() != carried::opcodeOf(module, value)) {
        return {};
    }
    const auto kinds = module.source()[origin].operandKinds();
    if (std::ranges::find(kinds, spirv::WordKind::Enumerant) == kinds.end()) {
        return {};
    }
    std::vector<std::string> pieces = spirv::spellOperands(module.source(), origin);
    const auto ids = std::ranges::count_if(pieces, [](const std::string& piece) { return piece.starts_with('%'); });
    return std::cmp_equal(ids, module.operands(value).size()) ? pieces : std::vector<std::string>();
}

bool isIntegerDotProduct(Op op) {
    const spv::Op opcode = info(op).encoding.opcode;
    return opcode >= spv::Op::OpSDot && opcode <= spv::Op::OpSUDotAccSat;
}

StyledText printInRole(const Module& module, ValueId operand, OperandRole role) {
    if (role == OperandRole::Value || !operand || module[operand].op != Op::Constant) {
        return printOperand(module, operand);
    }
    const auto word = static_cast<spirv::Word>(module.constantBits(operand));
    const std::string name = role == OperandRole::Scope
                                 ? spirv::enumerantName(static_cast<spv::Scope>(word))
                                 : spirv::enumerantName(static_cast<spv::MemorySemanticsMask>(word));
    return StyledText().add(name, Style::Enumerant, operand);
}

void addOperands(StyledText& line, const Module& module, ValueId value) {
    const Op op = module[value].op;
    const auto operands = module.operands(value);
    const auto literals = module.literals(value);
    bool isFirst = true;
    const auto next = [&]() -> StyledText& { return line.add(std::exchange(isFirst, false) ? " " : ", "); };
    const auto addValue = [&](ValueId operand) { next().add(printOperand(module, operand)); };
    const auto addWord = [&](spirv::Word word) { next().add(std::to_string(word), Style::Number); };

    if (op == Op::Phi) {
        return addPhiSources(next(), module, value);
    }
    if (isCarried(op)) {
        const std::vector<std::string> pieces = spelledByOrigin(module, value);
        std::uint32_t nextOperand = 0;
        for (const std::string& piece : pieces) {
            if (piece.starts_with('%')) {
                addValue(operands[nextOperand++]);
            } else {
                const bool isNumber = piece.find_first_not_of("0123456789") == std::string::npos;
                next().add(piece, isNumber ? Style::Number : Style::Enumerant);
            }
        }
        return pieces.empty() ? carried::forEachWord(module, value, addValue, addWord) : void();
    }
    if (const auto operation = groupOperationOf(module, value)) {
        next().add(spirv::enumerantName(*operation), Style::Enumerant);
        std::ranges::for_each(operands.toVector(), addValue);
        return;
    }
    if (op == Op::Extract || op == Op::Insert) {
        addPath(next(), module, operands[operands.size() - 1], literals);
        return op == Op::Insert ? addValue(operands[0]) : void();
    }
    if (op == Op::Shuffle && module.typeOf(operands[0]).count <= 4 &&
        std::ranges::all_of(literals.toVector(),
                            [&](spirv::Word lane) { return lane < module.typeOf(operands[0]).count; })) {
        return addPath(next(), module, operands[0], literals);
    }
    if (op == Op::SpecConstant || op == Op::Constant) {
        next().add(constantText(module, value), Style::Number);
        return;
    }
    const Arity arity = info(op).arity;
    for (std::uint32_t index = 0; index <= operands.size(); ++index) {
        for (std::uint32_t at = 0; index == arity.operands && at < literals.size(); ++at) {
            if (at == 0 && arity.orMore) {
                next().add(maskText(op, literals[0]), Style::Enumerant);
            } else if (isIntegerDotProduct(op) && literals[at] == 0) {
                next().add("PackedVectorFormat4x8Bit", Style::Enumerant);
            } else if (!info(op).effects.declares) {
                addWord(literals[at]);
            }
        }
        if (index < operands.size()) {
            next().add(printInRole(module, operands[index], roleOfOperand(op, index)));
        }
    }
}

} // namespace

std::string valueName(const Module& module, ValueId value) {
    if (!value) {
        return "?";
    }
    const Instruction instruction = module[value];
    switch (instruction.op) {
    case Op::Constant: return constantText(module, value);
    case Op::Undef: return "undef";
    case Op::Null: return "null";
    case Op::Function: return module.functions()[module.literals(value)[0]].name;
    case Op::Declared: return declaredText(module, value);
    default:
        if (instruction.name) {
            return module.names.spell(instruction.name);
        }
        const bool isConstantAggregate = instruction.flags.global && instruction.op == Op::Construct;
        return isConstantAggregate ? aggregateText(module, value, longestInlineAggregate)
                                   : fmt::format("t{}", value.index);
    }
}

StyledText printOperand(const Module& module, ValueId value) {
    if (!value) {
        return StyledText().add("?", Style::Comment);
    }
    const Instruction instruction = module[value];
    const bool isLiteral = instruction.flags.global && !instruction.name && instruction.op != Op::Function;
    const Style style = instruction.op == Op::Phi ? Style::Phi : isLiteral ? Style::Number : Style::Value;
    return StyledText().add(valueName(module, value), style, value);
}

std::string opName(const Module& module, ValueId value) {
    const Op op = module[value].op;
    return isCarried(op) ? spirv::opcodeName(carried::opcodeOf(module, value)) : std::string(info(op).name);
}

StyledText printInstruction(const Module& module, ValueId value, bool withType) {
    const Instruction instruction = module[value];
    const Op op = instruction.op;
    StyledText line;
    if (module.typeOf(value).kind != TypeKind::Void) {
        line.add(printOperand(module, value));
        if (withType) {
            line.add(": ").add(module.typeOf(value).name, Style::Type);
        }
        line.add(" = ");
    }
    line.add(isCarried(op) ? "carried " : "", Style::Carried, value);
    const Style style = isCarried(op)   ? Style::Carried
                        : op == Op::Phi ? Style::Phi
                        : isJump(op)    ? Style::Keyword
                                        : Style::Opcode;
    line.add(opName(module, value), style, value);
    addOperands(line, module, value);
    line.add(instruction.flags.exact ? " exact" : "", Style::Comment);
    line.add(instruction.flags.relaxed ? " relaxed" : "", Style::Comment);
    line.add(instruction.flags.nonUniform ? " nonuniform" : "", Style::Comment);
    return line;
}

} // namespace phiscope::ir
