#include "core/graph/variable_rows.h"

#include "core/graph/diagram.h"
#include "core/spirv/glsl_names.h"
#include "core/spirv/listing.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <fmt/format.h>

namespace phiscope::graph {
namespace {

using spv::Op;
using text::Style;
using text::StyledText;

constexpr int deepest = 3;
constexpr int longestExpression = 24;

std::string_view operatorOf(Op opcode) {
    constexpr std::pair<std::string_view, std::array<Op, 4>> table[] = {
        {"+", {Op::OpIAdd, Op::OpFAdd}},
        {"-", {Op::OpISub, Op::OpFSub}},
        {"*", {Op::OpIMul, Op::OpFMul, Op::OpVectorTimesScalar, Op::OpMatrixTimesVector}},
        {"*", {Op::OpMatrixTimesMatrix, Op::OpMatrixTimesScalar, Op::OpVectorTimesMatrix}},
        {"/", {Op::OpSDiv, Op::OpUDiv, Op::OpFDiv}},
        {"%", {Op::OpSMod, Op::OpUMod, Op::OpFMod}},
        {"<", {Op::OpSLessThan, Op::OpULessThan, Op::OpFOrdLessThan}},
        {">", {Op::OpSGreaterThan, Op::OpUGreaterThan, Op::OpFOrdGreaterThan}},
        {"<=", {Op::OpSLessThanEqual, Op::OpULessThanEqual, Op::OpFOrdLessThanEqual}},
        {">=", {Op::OpSGreaterThanEqual, Op::OpUGreaterThanEqual, Op::OpFOrdGreaterThanEqual}},
        {"==", {Op::OpIEqual, Op::OpFOrdEqual}},
        {"!=", {Op::OpINotEqual, Op::OpFOrdNotEqual, Op::OpFUnordNotEqual}},
        {"&&", {Op::OpLogicalAnd}},
        {"||", {Op::OpLogicalOr}},
        {"&", {Op::OpBitwiseAnd}},
        {"|", {Op::OpBitwiseOr}},
        {"^", {Op::OpBitwiseXor}},
        {"<<", {Op::OpShiftLeftLogical}},
        {">>", {Op::OpShiftRightLogical, Op::OpShiftRightArithmetic}},
    };
    const auto row =
        std::ranges::find_if(table, [&](const auto& each) { return std::ranges::count(each.second, opcode) > 0; });
    return row == std::end(table) ? "" : row->first;
}

bool isConversion(Op opcode) {
    return opcode >= Op::OpConvertFToU && opcode <= Op::OpFConvert;
}

} // namespace

VariableRows::VariableRows(const spirv::Module& module, const spirv::Listing& listing,
                           const spirv::LocalVariable& variable, const ssa::Textbook& textbook,
                           std::span<const spirv::BlockId> blocks)
    : module_(module), listing_(listing), textbook_(textbook), name_(nameOf(module[variable.declaration].result())) {
    for (const spirv::VariableAccess& access : variable.accesses) {
        accesses_[access.block].push_back(access);
    }
    const auto number = [&](ssa::Textbook::Version version, spirv::InstructionId definition, bool isPhi) {
        versions_.emplace(version, Numbered{static_cast<std::uint32_t>(versions_.size() + 1), definition, isPhi});
    };
    for (const spirv::BlockId block : blocks) {
        if (textbook.phis.contains(block)) {
            number(textbook.phis.at(block).version, module[block].first, true);
        }
        for (const spirv::VariableAccess& access : accesses_[block]) {
            if (access.writes) {
                number(textbook.written.at(access.instruction), access.instruction, false);
            }
        }
    }
}

std::string VariableRows::nameOf(spirv::Id id) const {
    return module_.name(id).empty() ? listing_.idName(id) : std::string(spirv::demangle(module_.name(id)));
}

StyledText VariableRows::version(ssa::Textbook::Version version) const {
    if (version == ssa::Textbook::undefined) {
        return StyledText().add("undef", Style::Number);
    }
    const Numbered& numbered = versions_.at(version);
    const bool endsInDigit = std::isdigit(static_cast<unsigned char>(name_.back())) != 0;
    return StyledText().add(fmt::format("{}{}{}", name_, endsInDigit ? "." : "", numbered.number),
                            numbered.isPhi ? Style::Phi : Style::Value, numbered.definition);
}

std::string VariableRows::constantText(const spirv::Instruction& constant) const {
    const spirv::Instruction* type = module_.find(constant.type());
    if (type != nullptr && type->opcode() == Op::OpTypeFloat && type->operand(0) == 32) {
        return fmt::format("{}", std::bit_cast<float>(constant.operand(0)));
    }
    return listing_.operandTexts(module_.definition(constant.result())).back();
}

void VariableRows::writeCall(Expression& to, const spirv::Instruction& instruction, int depth) const {
    const Op opcode = instruction.opcode();
    const bool isList = opcode == Op::OpCompositeConstruct || opcode == Op::OpConstantComposite;
    std::string callee = isList                         ? ""
                         : opcode == Op::OpFunctionCall ? nameOf(instruction.operand(0))
                                                        : spirv::operationName(module_, instruction);
    if (opcode != Op::OpFunctionCall) {
        callee.erase(0, callee.starts_with("Op") ? 2 : 0);
        std::ranges::transform(callee, callee.begin(), [](unsigned char letter) { return std::tolower(letter); });
    }
    to.text.add(callee, Style::Opcode).add("(");
    const std::size_t first = opcode == Op::OpFunctionCall ? 1 : spirv::isExtInst(opcode) ? 2 : 0;
    const bool isHidden = depth == 0 || instruction.operands().size() > first + 4;
    for (std::size_t at = first; at < instruction.operands().size() && !isHidden; ++at) {
        if (instruction.operandKinds()[at] == spirv::WordKind::Id) {
            to.text.add(at == first ? "" : ", ");
            write(to, instruction.operand(at), depth - 1, false);
        }
    }
    to.text.add(isHidden ? "…)" : ")");
}

void VariableRows::write(Expression& to, spirv::Id value, int depth, bool isOperand) const {
    const spirv::Instruction* instruction = module_.find(value);
    const Op opcode = instruction != nullptr ? instruction->opcode() : Op::OpUndef;
    const spirv::InstructionId id = module_.definition(value);
    if (opcode == Op::OpConstant) {
        to.text.add(constantText(*instruction), Style::Number);
    } else if (opcode == Op::OpConstantTrue || opcode == Op::OpConstantFalse) {
        to.text.add(opcode == Op::OpConstantTrue ? "true" : "false", Style::Number);
    } else if (opcode == Op::OpLoad && textbook_.read.contains(id)) {
        to.text.add(version(textbook_.read.at(id)));
        to.loads.insert(id);
    } else if (opcode == Op::OpLoad) {
        const spirv::Instruction* pointer = module_.find(instruction->operand(0));
        const bool isPart = pointer != nullptr && pointer->opcode() == Op::OpAccessChain;
        to.text.add(nameOf(isPart ? pointer->operand(0) : instruction->operand(0)) + (isPart ? "[…]" : ""));
    } else if (!module_.name(value).empty() || opcode == Op::OpUndef || opcode == Op::OpPhi) {
        to.text.add(nameOf(value));
    } else if (depth == 0 && isOperand) {
        to.text.add("…", Style::Comment);
    } else if (isConversion(opcode) && depth > 0) {
        write(to, instruction->operand(0), depth - 1, isOperand);
    } else if (const std::string_view sign = operatorOf(opcode); !sign.empty() && depth > 0) {
        to.text.add(isOperand ? "(" : "");
        write(to, instruction->operand(0), depth - 1, true);
        to.text.add(fmt::format(" {} ", sign));
        write(to, instruction->operand(1), depth - 1, true);
        to.text.add(isOperand ? ")" : "");
    } else if (!sign.empty() || isConversion(opcode)) {
        to.text.add("…", Style::Comment);
    } else {
        writeCall(to, *instruction, depth);
    }
}

VariableRows::Expression VariableRows::shortened(spirv::Id value) const {
    Expression expression;
    for (int depth = deepest; depth >= 0; --depth) {
        expression = {};
        write(expression, value, depth, false);
        if (columnsOf(expression.text) <= longestExpression) {
            break;
        }
    }
    return expression;
}

VariableRows::Expression VariableRows::definitionBy(const spirv::VariableAccess& access) const {
    const spirv::Instruction& instruction = module_[access.instruction];
    const bool storesValue = instruction.opcode() == Op::OpStore || instruction.opcode() == Op::OpVariable;
    Expression stored = storesValue ? shortened(instruction.operand(1)) : Expression();
    StyledText line = version(textbook_.written.at(access.instruction)).add(" = ");
    if (!access.reads) {
        line.add(storesValue ? stored.text : StyledText().add("…", Style::Comment));
    } else {
        line.add(storesValue                                  ? "update"
                 : instruction.opcode() == Op::OpFunctionCall ? nameOf(instruction.operand(0))
                                                              : spirv::operationName(module_, instruction),
                 Style::Opcode);
        line.add("(").add(version(textbook_.read.at(access.instruction)));
        line.add(storesValue ? ", " : "").add(stored.text).add(")");
    }
    return {std::move(line), std::move(stored.loads)};
}

std::vector<VariableRows::Line> VariableRows::linesOf(spirv::BlockId block) const {
    std::map<spirv::InstructionId, StyledText> lines;
    std::set<spirv::InstructionId> shown;
    for (const spirv::VariableAccess& access : accesses_.at(block)) {
        if (access.writes) {
            Expression definition = definitionBy(access);
            lines[access.instruction] = std::move(definition.text);
            shown.merge(definition.loads);
        }
    }
    const spirv::InstructionId end = module_[block].terminator;
    const Op opcode = end ? module_[end].opcode() : Op::OpNop;
    const std::string_view word = opcode == Op::OpBranchConditional ? "if "
                                  : opcode == Op::OpSwitch          ? "switch "
                                  : opcode == Op::OpReturnValue     ? "return "
                                                                    : "";
    if (Expression test = word.empty() ? Expression() : shortened(module_[end].operand(0)); !test.loads.empty()) {
        lines[end].add(word, Style::Keyword).add(test.text);
        shown.merge(test.loads);
    }
    std::set<ssa::Textbook::Version> used;
    for (const spirv::VariableAccess& access : accesses_.at(block)) {
        if (!access.writes && !shown.contains(access.instruction) &&
            used.insert(textbook_.read.at(access.instruction)).second) {
            lines[access.instruction].add("use ", Style::Comment).add(version(textbook_.read.at(access.instruction)));
        }
    }
    std::vector<Line> ordered;
    ordered.reserve(lines.size());
    for (auto& [instruction, text] : lines) {
        ordered.push_back({instruction, std::move(text)});
    }
    return ordered;
}

} // namespace phiscope::graph
