#include "core/graph/rows.h"

#include "core/explain/links.h"
#include "core/ir/printer.h"
#include "core/spirv/glsl_names.h"

#include <algorithm>
#include <ranges>

namespace phiscope::graph {
namespace {

using text::Style;
using text::StyledText;

StyledText printResult(const ir::Module& module, ir::ValueId value) {
    return ir::printOperand(module, value).add(": ").add(module.typeOf(value).name, Style::Type);
}

StyledText printOperation(const ir::Module& module, ir::ValueId value) {
    const StyledText whole = ir::printInstruction(module, value, false);
    const bool hasResult = module.typeOf(value).kind != ir::TypeKind::Void;
    const std::size_t start = hasResult ? ir::valueName(module, value).size() + std::string_view(" = ").size() : 0;
    StyledText operation;
    for (const text::Span& span : whole.spans()) {
        if (span.begin + span.length > start) {
            operation.add(whole.textOf(span).substr(start - std::min<std::size_t>(start, span.begin)), span.style,
                          span.ref);
        }
    }
    return operation;
}

/// The leaves of a matrix are named `m[0]` to `m[3]`, so the name of one, less its index, names the whole.
StyledText printArgument(const ir::Module& module, ir::ValueId argument) {
    const spirv::InstructionId origin = argument ? module[argument].origin : spirv::InstructionId();
    const spirv::Instruction* type = origin ? module.source().find(module.source()[origin].type()) : nullptr;
    const ir::ValueId value = module.resolve(argument);
    if (type == nullptr || type->opcode() != spv::Op::OpTypeMatrix) {
        return ir::printOperand(module, value);
    }
    const std::string leaf = ir::valueName(module, value);
    return StyledText().add(leaf.substr(0, leaf.rfind('[')), Style::Value, value);
}

StyledText printCall(const ir::Module& module, const Row& row) {
    StyledText call = row.text;
    for (std::size_t at = 0; at < row.arguments.size(); ++at) {
        call.add(at == 0 ? " " : ", ").add(printArgument(module, row.arguments[at]));
    }
    return call;
}

StyledText printPhiSource(const ir::Module& module, ir::ValueId phi, ir::NodeId predecessor) {
    ir::ValueId source;
    const auto sources = module.operands(phi);
    // Sources are in program order, which is nearly always the order of their blocks' numbers.
    const auto indices = std::views::iota(std::uint32_t{0}, sources.size());
    const auto blockOf = [&](std::uint32_t at) { return module.phiPredecessor(phi, at); };
    auto found = std::ranges::lower_bound(indices, predecessor, {}, blockOf);
    if (found == indices.end() || blockOf(*found) != predecessor) {
        found = std::ranges::find(indices, predecessor, blockOf);
    }
    if (found != indices.end()) {
        source = sources[*found];
    }
    return ir::printOperand(module, phi).add(" ← ", Style::Comment).add(ir::printOperand(module, source));
}

StyledText printConstruct(const ir::Module& module, ir::NodeId id) {
    const ir::Node node = module[id];
    const bool isIf = node.kind == ir::NodeKind::If;
    const std::string reason = ir::constructReason(module, id);
    StyledText line;
    line.add(isIf ? "if" : "loop", Style::Keyword, id);
    if (const ir::ValueId condition = module.condition(id)) {
        line.add(isIf ? " " : node.exitsWhen ? " until " : " while ", Style::Keyword, id);
        line.add(reason.empty() ? ir::printExpression(module, condition) : ir::printOperand(module, condition));
    }
    return line.add(reason.empty() ? "" : " · " + reason, Style::Comment);
}

StyledText printInFull(const ir::Module& module, const Row& row) {
    const auto value = [&] { return std::get<ir::ValueId>(row.ref); };
    switch (row.kind) {
    case RowKind::Timed:
    case RowKind::Fixed:
    case RowKind::Compact: return row.text;
    case RowKind::Instruction: return ir::printInstruction(module, value(), false).add(row.text);
    case RowKind::Result: return printResult(module, value());
    case RowKind::Operation: return printOperation(module, value());
    case RowKind::Formula: return ir::printOperand(module, value()).add(" = ").add(printCall(module, row));
    case RowKind::FormulaCall: return printCall(module, row);
    case RowKind::PhiSource: return printPhiSource(module, value(), row.predecessor);
    case RowKind::Construct: return printConstruct(module, std::get<ir::NodeId>(row.ref)).add(row.text);
    }
    return {};
}

/// `vec3(0.1, 0.2, 0.3)` becomes `vec3(…)`, so that the names after it are not what gets cut.
StyledText shortenConstants(const StyledText& line) {
    constexpr std::size_t shortEnough = 12;
    StyledText shorter;
    for (const text::Span& span : line.spans()) {
        const std::string_view piece = line.textOf(span);
        const bool isLong = span.style == Style::Number && piece.size() > shortEnough && piece.ends_with(')');
        shorter.add(isLong ? std::string(piece.substr(0, piece.find('('))) + "(…)" : std::string(piece), span.style,
                    span.ref);
    }
    return shorter;
}

/// A phi starts with a remark in place of its sources, which may be the longer of the two.
int columnsAtBirth(const ir::Module& module, const Row& row) {
    const auto* value = std::get_if<ir::ValueId>(&row.ref);
    const bool showsSources = row.kind == RowKind::Instruction || row.kind == RowKind::Operation;
    if (!showsSources || value == nullptr || module[*value].op != ir::Op::Phi) {
        return 0;
    }
    StyledText line = row.kind == RowKind::Instruction ? ir::printOperand(module, *value).add(" = ") : StyledText();
    return columnsOf(line.add("phi (no sources yet)"));
}

} // namespace

StyledText printRow(const ir::Module& module, const Row& row) {
    StyledText line = printInFull(module, row);
    const bool isOfValueBox = row.kind == RowKind::Operation || row.kind == RowKind::FormulaCall;
    const int widestInBlock = row.kind == RowKind::Compact ? maxCompactColumns : maxColumns;
    return columnsOf(line) > (isOfValueBox ? maxValueColumns : widestInBlock) ? shortenConstants(line) : line;
}

bool isPresent(const ir::Module& module, const text::Ref& ref) {
    const auto* value = std::get_if<ir::ValueId>(&ref);
    const auto* node = std::get_if<ir::NodeId>(&ref);
    return value != nullptr ? module.isPresent(*value) : node == nullptr || module.isPresent(*node);
}

bool isPresent(const ir::Module& module, const Row& row) {
    return isPresent(module, row.ref) || (row.firstPart && module.isPresent(row.firstPart));
}

bool isPresent(const ir::Module& module, const Edge& edge) {
    if (!isPresent(module, edge.source) || !isPresent(module, edge.target)) {
        return false;
    }
    const auto* used = std::get_if<ir::ValueId>(&edge.source);
    if (used == nullptr || keyOf(edge.target) == 0) {
        return true;
    }
    if (const auto* construct = std::get_if<ir::NodeId>(&edge.target)) {
        return module.condition(*construct) == *used;
    }
    const auto operands = module.operands(std::get<ir::ValueId>(edge.target));
    return std::find(operands.begin(), operands.end(), *used) != operands.end();
}

text::StyledText printRow(const Translation& translation, const Row& row) {
    if (row.kind != RowKind::Timed) {
        return printRow(translation.ir, row);
    }
    const Reading* reading = row.readingAt(translation.current);
    return reading != nullptr ? reading->text : text::StyledText();
}

bool isPresent(const Translation& translation, const Edge& edge) {
    if (edge.kind != EdgeKind::Interference) {
        return isPresent(translation.ir, edge);
    }
    return edge.madeAt <= translation.current && translation.current < edge.removedAt;
}

Life lifeOf(const ir::Module& module, const trace::Lifetimes& lifetimes, trace::StepId step, const Box& box,
            const Row& row) {
    if (row.kind == RowKind::Timed) {
        const Reading* reading = row.readingAt(step);
        if (reading == nullptr || reading->text.empty()) {
            return Life::Unmade;
        }
        return reading->isRemoved ? Life::Removed : Life::Present;
    }
    if (isPresent(module, row) && (row.firstPart || isPresent(module, box.ref))) {
        return Life::Present;
    }
    const auto* value = std::get_if<ir::ValueId>(&row.ref);
    const bool wasMade = value != nullptr && lifetimes[*value].made <= step;
    return wasMade && !module.isPresent(*value) ? Life::Removed : Life::Unmade;
}

Place addRow(Diagram& diagram, const StageIr& stage, BoxId box, Row row) {
    int columns = columnsOf(printRow(stage.all(), row));
    if (stage.changes() && row.kind != RowKind::Fixed) {
        const bool wasThere = isPresent(stage.before(), row);
        columns =
            std::max(columns, wasThere ? columnsOf(printRow(stage.before(), row)) : columnsAtBirth(stage.all(), row));
    }
    return diagram.addRow(box, std::move(row), columns);
}

std::vector<std::vector<ir::ValueId>> runsOf(const ir::Module& module, ir::NodeId block) {
    std::vector<std::vector<ir::ValueId>> runs;
    spirv::InstructionId formula;
    for (const ir::ValueId id : module.instructions(block)) {
        const ir::Instruction value = module[id];
        if (!value.flags.expanded || !formula || value.origin != formula) {
            runs.emplace_back();
        }
        runs.back().push_back(id);
        formula = value.flags.expanded ? value.origin : spirv::InstructionId();
    }
    return runs;
}

Row formulaRow(const IrSource& source, std::span<const ir::ValueId> parts, RowKind kind) {
    const ir::Module& module = source.stage.all();
    const spirv::InstructionId origin = module[parts.front()].origin;
    const spirv::Instruction& instruction = module.source()[origin];
    const auto result = std::find_if(parts.rbegin(), parts.rend() - 1,
                                     [&](ir::ValueId part) { return module.typeOf(part).kind != ir::TypeKind::Void; });
    Row row{.kind = kind, .ref = *result, .firstPart = parts.front(), .fold = origin, .isFolded = true};
    row.text.add(spirv::operationName(module.source(), instruction), Style::Opcode, origin);
    for (std::size_t at = spirv::isExtInst(instruction.opcode()) ? 2 : 0; at < instruction.operands().size(); ++at) {
        // Inlining repeats an instruction's values, and the last ones before the formula are its own.
        std::vector<ir::ValueId> made = source.links.valuesFrom(module.source().definition(instruction.operand(at)));
        const auto after = std::ranges::lower_bound(made, parts.front());
        row.arguments.push_back(made.empty() ? ir::ValueId() : after == made.begin() ? *after : *(after - 1));
    }
    return row;
}

} // namespace phiscope::graph
