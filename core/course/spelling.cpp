#include "core/course/spelling.h"

#include "core/course/operands.h"
#include "core/spirv/glsl_names.h"
#include "core/spirv/listing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <fmt/format.h>

namespace phiscope::course {
namespace {

using spv::Op;
using text::Style;

constexpr int loosest = 0;
constexpr int prefixPrecedence = 12;
constexpr int tightest = 13;
constexpr int deepestOperand = 64;
constexpr std::size_t longestConstantList = 4;
constexpr std::string_view laneNames = "xyzw";

struct Operator {
    std::string_view sign;
    int precedence = 0;
    std::array<Op, 4> opcodes{};
};

const Operator* operatorOf(Op opcode) {
    static constexpr auto table = std::to_array<Operator>({
        {"-", prefixPrecedence, {Op::OpSNegate, Op::OpFNegate}},
        {"!", prefixPrecedence, {Op::OpLogicalNot}},
        {"~", prefixPrecedence, {Op::OpNot}},
        {"*", 11, {Op::OpIMul, Op::OpFMul, Op::OpVectorTimesScalar, Op::OpMatrixTimesVector}},
        {"*", 11, {Op::OpMatrixTimesMatrix, Op::OpMatrixTimesScalar, Op::OpVectorTimesMatrix}},
        {"/", 11, {Op::OpSDiv, Op::OpUDiv, Op::OpFDiv}},
        {"%", 11, {Op::OpSMod, Op::OpSRem, Op::OpUMod, Op::OpFMod}},
        {"+", 10, {Op::OpIAdd, Op::OpFAdd}},
        {"-", 10, {Op::OpISub, Op::OpFSub}},
        {"<<", 9, {Op::OpShiftLeftLogical}},
        {">>", 9, {Op::OpShiftRightLogical, Op::OpShiftRightArithmetic}},
        {"<", 8, {Op::OpSLessThan, Op::OpULessThan, Op::OpFOrdLessThan}},
        {">", 8, {Op::OpSGreaterThan, Op::OpUGreaterThan, Op::OpFOrdGreaterThan}},
        {"<=", 8, {Op::OpSLessThanEqual, Op::OpULessThanEqual, Op::OpFOrdLessThanEqual}},
        {">=", 8, {Op::OpSGreaterThanEqual, Op::OpUGreaterThanEqual, Op::OpFOrdGreaterThanEqual}},
        {"==", 7, {Op::OpIEqual, Op::OpFOrdEqual, Op::OpLogicalEqual}},
        {"!=", 7, {Op::OpINotEqual, Op::OpFOrdNotEqual, Op::OpFUnordNotEqual, Op::OpLogicalNotEqual}},
        {"&", 6, {Op::OpBitwiseAnd}},
        {"^", 5, {Op::OpBitwiseXor}},
        {"|", 4, {Op::OpBitwiseOr}},
        {"&&", 3, {Op::OpLogicalAnd}},
        {"||", 2, {Op::OpLogicalOr}},
    });
    const auto found = std::ranges::find_if(
        table, [opcode](const Operator& row) { return std::ranges::count(row.opcodes, opcode) > 0; });
    return found == table.end() ? nullptr : &*found;
}

/// An empty instruction stands for an id that nothing defines.
const spirv::Instruction& definitionOf(const spirv::Module& module, spirv::Id id) {
    static constexpr spirv::Word word = 1U << spv::WordCountShift;
    static constexpr spirv::WordKind kind = spirv::WordKind::Opcode;
    static const spirv::Instruction nothing(&word, &kind);
    const spirv::Instruction* found = module.find(id);
    return found != nullptr ? *found : nothing;
}

std::string scalarName(const spirv::Instruction& type) {
    switch (type.opcode()) {
    case Op::OpTypeBool: return "bool";
    case Op::OpTypeInt: return type.operand(1) != 0 ? "int" : "uint";
    case Op::OpTypeFloat: return type.operand(0) == 64 ? "double" : "float";
    default: return "";
    }
}

/// Empty for what GLSL has no short name for.
std::string typeName(const spirv::Module& module, spirv::Id id) {
    const spirv::Instruction& type = definitionOf(module, id);
    if (type.opcode() == Op::OpTypeVector) {
        const std::string scalar = scalarName(definitionOf(module, type.operand(0)));
        return fmt::format("{}vec{}", scalar == "float" ? "" : scalar.substr(0, 1), type.operand(1));
    }
    if (type.opcode() == Op::OpTypeMatrix) {
        return fmt::format("mat{}", type.operand(1));
    }
    return type.opcode() == Op::OpTypeStruct ? std::string(module.name(id)) : scalarName(type);
}

std::string numberText(const spirv::Instruction& constant, const spirv::Instruction& type) {
    const std::uint64_t bits = constant.operand(0) | std::uint64_t{constant.operand(1)} << 32U;
    const spirv::Word width = type.operand(0);
    if (type.opcode() == Op::OpTypeInt && type.operand(1) == 0) {
        return std::to_string(bits);
    }
    if (type.opcode() == Op::OpTypeInt) {
        return std::to_string(width > 32 ? static_cast<std::int64_t>(bits) : static_cast<std::int32_t>(bits));
    }
    if (width < 32) {
        return fmt::format("half({:#x})", bits);
    }
    const std::string text = width == 32 ? fmt::format("{}", std::bit_cast<float>(constant.operand(0)))
                                         : fmt::format("{}", std::bit_cast<double>(bits));
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

/// `FMix` as `mix`, `SmoothStep` as `smoothstep`, and every way to sample an image as `texture`.
std::string functionName(const spirv::Module& module, const spirv::Instruction& instruction) {
    std::string name = spirv::operationName(module, instruction);
    if (name.starts_with("ImageSample")) {
        return "texture";
    }
    const bool hasTypeLetter = spirv::isGlslInstruction(module, instruction) && name.size() > 1 &&
                               std::isupper(static_cast<unsigned char>(name[1])) != 0;
    name.erase(0, hasTypeLetter ? 1 : 0);
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return name;
}

} // namespace

std::string nameOfId(const spirv::Module& module, spirv::Id id) {
    return module.name(id).empty() ? fmt::format("%{}", id) : std::string(spirv::demangle(module.name(id)));
}

Speller::Speller(const Program& program, const Operands& operands)
    : program_(program), module_(*program.module), operands_(operands) {}

void Speller::add(std::string text, Style style) {
    recipe.pieces.push_back({std::move(text), style, std::nullopt});
}

void Speller::spell(spirv::InstructionId root) {
    const spirv::Instruction& instruction = module_[root];
    recipe.parts.push_back(root);
    if (instruction.opcode() == Op::OpStore) {
        writeStore(instruction);
    } else if (module_[module_.blockOf(root)].terminator == root) {
        writeJump(instruction);
    } else {
        writeInstruction(instruction, loosest);
    }
    std::ranges::sort(recipe.parts);
    recipe.parts.erase(std::unique(recipe.parts.begin(), recipe.parts.end()), recipe.parts.end());
}

void Speller::addUse(NameId variable) {
    add(recipe.pieces.size() == 1 ? " " : ", ");
    writeUse(variable, {module_[program_[variable].origin].result(), true});
}

std::string Speller::constantText(spirv::Id value) {
    writeOperand(value, loosest);
    std::string text;
    for (const Recipe::Piece& piece : recipe.pieces) {
        text += piece.text;
    }
    return text;
}

void Speller::writeUse(NameId name, Recipe::Port port) {
    const auto index = static_cast<std::uint32_t>(std::ranges::find(uses, name) - uses.begin());
    if (index == uses.size()) {
        uses.push_back(name);
        recipe.inputs.push_back(port);
    }
    recipe.pieces.push_back({.use = index});
}

void Speller::writeOperand(spirv::Id value, int precedence) {
    const spirv::Instruction& instruction = definitionOf(module_, value);
    if (++depth_ > deepestOperand) {
        throw module_.errorAt(module_.definition(value), "this value nests too deeply to be written as a statement");
    }
    if (operands_.isInlined(value)) {
        recipe.parts.push_back(module_.definition(value));
        writeInstruction(instruction, precedence);
    } else if (const NameId variable = operands_.variableAt(value)) {
        writeUse(variable, {value, true});
    } else if (const NameId temporary = operands_.temporaryFor(value)) {
        writeUse(temporary, {value, false});
    } else {
        writeConstant(instruction);
    }
    --depth_;
}

void Speller::writeConstant(const spirv::Instruction& constant) {
    const std::span<const spirv::Word> parts = constant.operands();
    switch (constant.opcode()) {
    case Op::OpConstant: add(numberText(constant, definitionOf(module_, constant.type())), Style::Number); return;
    case Op::OpConstantTrue: add("true", Style::Number); return;
    case Op::OpConstantFalse: add("false", Style::Number); return;
    case Op::OpConstantNull: add("0", Style::Number); return;
    case Op::OpUndef: add("undef", Style::Number); return;
    case Op::OpConstantComposite: break;
    default: add(nameOfId(module_, constant.result())); return;
    }
    const bool isSplat = std::adjacent_find(parts.begin(), parts.end(), std::not_equal_to()) == parts.end();
    add(typeName(module_, constant.type()), Style::Type);
    add("(");
    if (isSplat && !parts.empty()) {
        writeOperand(parts.front(), loosest);
    } else if (parts.size() > longestConstantList || depth_ > deepestOperand / 8) {
        add("…", Style::Comment);
    } else {
        for (std::size_t at = 0; at < parts.size(); ++at) {
            add(at == 0 ? "" : ", ");
            writeOperand(parts[at], loosest);
        }
    }
    add(")");
}

/// Gives the member's type.
spirv::Id Speller::writeMember(spirv::Id type, spirv::Word index) {
    const spirv::Instruction& whole = definitionOf(module_, type);
    if (whole.opcode() == Op::OpTypeStruct) {
        const std::string_view name = module_.memberName(type, index);
        add(name.empty() ? fmt::format(".{}", index) : fmt::format(".{}", name));
        return whole.operand(index);
    }
    const bool isLane = whole.opcode() == Op::OpTypeVector && index < laneNames.size();
    add(isLane ? fmt::format(".{}", laneNames[index]) : fmt::format("[{}]", index));
    return whole.operand(0);
}

void Speller::writeChain(const spirv::Instruction& chain) {
    const spirv::Instruction& base = definitionOf(module_, chain.operand(0));
    spirv::Id type = definitionOf(module_, base.type()).operand(1);
    // The members of a block with no name of its own are named as if they were globals. Three-address code has no
    // block that its user named.
    const bool isNameless = base.opcode() == Op::OpVariable && !operands_.variableAt(base.result()) &&
                            !module_.memberName(type, 0).empty() &&
                            (module_.name(base.result()).empty() || operands_.isThreeAddressCode());
    const std::size_t firstPiece = recipe.pieces.size();
    if (!isNameless) {
        writeOperand(chain.operand(0), tightest);
    }
    for (const spirv::Id index : chain.operands().subspan(std::min<std::size_t>(1, chain.operands().size()))) {
        if (const spirv::Instruction& constant = definitionOf(module_, index); constant.opcode() == Op::OpConstant) {
            type = writeMember(type, constant.operand(0));
        } else {
            add("[");
            writeOperand(index, loosest);
            add("]");
            type = definitionOf(module_, type).operand(0);
        }
    }
    if (isNameless && firstPiece < recipe.pieces.size()) {
        recipe.pieces[firstPiece].text.erase(0, 1);
    }
}

/// A variable or a part of one goes by its name, and what a pointer that was computed points to by `*`.
void Speller::writePlace(spirv::Id pointer) {
    const spirv::Instruction& definition = definitionOf(module_, pointer);
    const bool isNamed = definition.opcode() == Op::OpVariable || definition.opcode() == Op::OpFunctionParameter ||
                         (isAccessChain(definition) && definition.operands().size() > 1);
    if (!isNamed) {
        add("*");
    }
    writeOperand(pointer, tightest);
}

void Speller::writeShuffle(const spirv::Instruction& shuffle) {
    const spirv::Word width = definitionOf(module_, definitionOf(module_, shuffle.operand(0)).type()).operand(1);
    std::string lanes = ".";
    for (std::size_t at = 2; at < shuffle.operands().size(); ++at) {
        if (shuffle.operand(at) >= std::min<std::size_t>(width, laneNames.size())) {
            writeCall("shuffle", shuffle, 0);
            return;
        }
        lanes += laneNames[shuffle.operand(at)];
    }
    if (shuffle.operand(0) != shuffle.operand(1) && module_.blockOf(module_.definition(shuffle.operand(1)))) {
        writeCall("shuffle", shuffle, 0);
        return;
    }
    writeOperand(shuffle.operand(0), tightest);
    add(lanes);
}

void Speller::writeCall(const std::string& callee, const spirv::Instruction& instruction, std::size_t firstArgument) {
    add(callee, Style::Opcode);
    add("(");
    bool isFirst = true;
    for (std::size_t at = firstArgument; at < instruction.operands().size(); ++at) {
        if (instruction.operandKinds()[at] == spirv::WordKind::Id) {
            add(std::exchange(isFirst, false) ? "" : ", ");
            writeOperand(instruction.operand(at), loosest);
        }
    }
    add(")");
}

void Speller::writeInstruction(const spirv::Instruction& instruction, int precedence) {
    const Op opcode = instruction.opcode();
    if (const Operator* found = operatorOf(opcode)) {
        const bool needsBrackets = found->precedence < precedence;
        add(needsBrackets ? "(" : "");
        if (found->precedence == prefixPrecedence) {
            add(std::string(found->sign));
            writeOperand(instruction.operand(0), tightest);
        } else {
            writeOperand(instruction.operand(0), found->precedence);
            add(fmt::format(" {} ", found->sign));
            writeOperand(instruction.operand(1), found->precedence + 1);
        }
        add(needsBrackets ? ")" : "");
    } else if (opcode == Op::OpLoad) {
        writePlace(instruction.operand(0));
    } else if (opcode == Op::OpCopyObject) {
        writeOperand(instruction.operand(0), precedence);
    } else if (isAccessChain(instruction)) {
        writeChain(instruction);
    } else if (opcode == Op::OpCompositeExtract) {
        writeOperand(instruction.operand(0), tightest);
        spirv::Id type = definitionOf(module_, instruction.operand(0)).type();
        for (std::size_t at = 1; at < instruction.operands().size(); ++at) {
            type = writeMember(type, instruction.operand(at));
        }
    } else if (opcode == Op::OpVectorShuffle) {
        writeShuffle(instruction);
    } else if (opcode == Op::OpCompositeConstruct || opcode == Op::OpBitcast ||
               (opcode >= Op::OpConvertFToU && opcode <= Op::OpFConvert)) {
        writeCall(typeName(module_, instruction.type()), instruction, 0);
    } else if (opcode == Op::OpFunctionCall) {
        writeCall(nameOfId(module_, instruction.operand(0)), instruction, 1);
    } else {
        writeCall(functionName(module_, instruction), instruction, spirv::isExtInst(opcode) ? 2 : 0);
    }
}

/// A store to a part of a variable makes a new whole of the old one, as in Cytron et al.
void Speller::writeStore(const spirv::Instruction& store) {
    const NameId variable = operands_.variableAt(store.operand(0));
    if (!variable) {
        writePlace(store.operand(0));
        add(" = ");
        writeOperand(store.operand(1), loosest);
        return;
    }
    recipe.output = {module_[program_[variable].origin].result(), true};
    if (recipe.output.id == store.operand(0)) {
        writeOperand(store.operand(1), loosest);
    } else {
        writeCall("update", store, 0);
    }
}

void Speller::writeJump(const spirv::Instruction& jump) {
    switch (jump.opcode()) {
    case Op::OpBranch: return;
    case Op::OpReturn: add("return", Style::Keyword); return;
    case Op::OpKill: add("discard", Style::Keyword); return;
    case Op::OpBranchConditional: add("if ", Style::Keyword); break;
    case Op::OpSwitch: add("switch ", Style::Keyword); break;
    case Op::OpReturnValue: add("return ", Style::Keyword); break;
    default: writeCall(functionName(module_, jump), jump, 0); return;
    }
    writeOperand(jump.operand(0), loosest);
}

} // namespace phiscope::course
