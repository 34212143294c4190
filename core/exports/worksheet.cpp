#include "core/exports/worksheet.h"

#include "core/course/phase.h"
#include "core/course/walk.h"
#include "core/explain/phi_summary.h"
#include "core/exports/inks.h"
#include "core/exports/worksheet_course.h"
#include "core/exports/worksheet_problem.h"
#include "core/ir/printer.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace phiscope::exports {
namespace {

constexpr std::size_t mostVariables = 8;

void writeLine(Markup& page, const ir::Module& module, const spirv::Listing& listing, const ir::Row& row, Sheet sheet) {
    const text::StyledText line = ir::printRow(module, row);
    const report::Palette& palette = report::palette(report::Scheme::Light);
    page.open("div").text(std::string(std::size_t{2} * row.depth, ' '));
    const bool isPhi = row.value && module[row.value].op == ir::Op::Phi;
    bool isAmongSources = false;
    for (const text::Span& span : line.spans()) {
        if (isAmongSources && std::holds_alternative<ir::ValueId>(span.ref)) {
            page.element("span", {{"class", "blank"}}, sheet == Sheet::Answers ? line.textOf(span) : "");
        } else {
            page.element("span", {{"style", "color:" + hexOf(palette.ink(span.style))}}, line.textOf(span));
        }
        isAmongSources = isPhi && (isAmongSources || span.style == text::Style::Block);
    }
    if (const spirv::InstructionId origin = isPhi ? module[row.value].origin : spirv::InstructionId();
        origin && module.source()[origin].opcode() == spv::Op::OpPhi) {
        page.element("span", {{"class", "given"}}, "  ; " + listing.line(origin).text());
    } else if (row.kind == ir::RowKind::BlockLabel && module[row.node].from.ends) {
        page.element("span", {{"class", "given"}},
                     "  ends " + listing.idName(module.source()[module[row.node].from.ends].label));
    }
    page.close();
}

/// In characters, with room for handwriting. All blanks are alike, since a width would be a hint.
std::size_t widthOfBlanks(const ir::Module& module, std::span<const report::PhiGroup> groups) {
    std::size_t longest = 8;
    for (const report::PhiGroup& group : groups) {
        for (const ir::ValueId phi : group.leaves) {
            for (const ir::ValueId source : module.operands(phi)) {
                longest = std::max(longest, ir::printOperand(module, source).text().size());
            }
        }
    }
    return longest + longest / 4;
}

/// An OpPhi names its constants by their ids, which the IR does not show.
std::set<std::string> constantsOfOpPhis(const ir::Module& module, const spirv::Listing& listing,
                                        std::span<const report::PhiGroup> groups) {
    const spirv::Module& source = module.source();
    std::set<std::string> lines;
    for (const report::PhiGroup& group : groups) {
        for (const ir::ValueId phi : group.leaves) {
            if (!module[phi].origin || source[module[phi].origin].opcode() != spv::Op::OpPhi) {
                continue;
            }
            for (const ir::ValueId value : module.operands(phi)) {
                if (value && module[value].flags.global) {
                    const spirv::InstructionId origin = module[value].origin;
                    const std::string name = origin ? listing.idName(source[origin].result()) + " = " : "";
                    lines.insert(name + ir::printOperand(module, value).text());
                }
            }
        }
    }
    return lines;
}

std::set<spirv::InstructionId> variablesWithPhis(const Subject& subject, spirv::FunctionId function) {
    const course::Program program = course::walkOf(subject.translation.history, subject.finishedIr, function).program;
    std::set<spirv::InstructionId> declarations;
    for (const course::Statement& statement : program.statements) {
        if (statement.kind == course::StatementKind::Phi && program[statement.target].variable) {
            declarations.insert(program[program[statement.target].variable].origin);
        }
    }
    return declarations;
}

void addFollowedVariables(Exercises& exercises, const Subject& subject, spirv::FunctionId function,
                          const graph::Engine& engine) {
    graph::Request request = subject.requestFor(function, {.mode = graph::Mode::Textbook});
    const trace::History& history = subject.translation.history;
    request.sitting.reset();
    request.stage = {history.lastStep(), history.lastStep()};
    request.blanksPhis = exercises.sheet == Sheet::Questions;
    request.remarks.clear();
    const spirv::Module& source = *subject.translation.spirv;
    std::size_t followed = 0;
    graph::Composer composer;
    for (const spirv::InstructionId variable : variablesWithPhis(subject, function)) {
        if (followed < mostVariables) {
            request.variables = {variable};
            ++followed;
            exercises.start(
                "Follow " + subject.listing.idName(source[variable].result()).substr(1),
                "Each φ takes one version for each edge into its block. Which arrives from each block that it names?");
            graph::Picture picture = composer.compose(request, engine);
            picture.diagram.caption.clear();
            exercises.page.add(printedGraph(subject, picture)).close();
        }
    }
}

/// The IR with its phis, and still with the stores that they are to be worked out from.
void addWholeFunction(Exercises& exercises, const Subject& subject, spirv::FunctionId function) {
    Markup& page = exercises.page;
    const trace::History& history = subject.translation.history;
    const auto promote = std::ranges::find(history.phases, "promote", &trace::Phase::name);
    const graph::StageIr stage(history, subject.finishedIr,
                               promote == history.phases.end() ? graph::Stage{history.lastStep(), history.lastStep()}
                                                               : graph::Stage{promote->first, promote->last});
    const ir::Module& module = stage.all();
    const ir::NodeId node =
        function.index < module.functions().size() ? module.functions()[function.index].node : ir::NodeId();
    if (const auto groups = node ? report::phiGroups(module, node) : std::vector<report::PhiGroup>(); !groups.empty()) {
        exercises.start("The whole function", "This is the IR. The loads of local variables are gone, and "
                                              "their stores are left as clues. Which value arrives from "
                                              "each block that a phi names?");
        page.open("pre", {{"style", fmt::format("--blank:{}ch", widthOfBlanks(module, groups))}});
        for (const std::string& constant : constantsOfOpPhis(module, subject.listing, groups)) {
            page.element("div", {{"class", "given"}}, "; " + constant);
        }
        for (const ir::Row& row : ir::outline(module, node)) {
            if (module.resolve(row.value) == row.value) {
                writeLine(page, module, subject.listing, row, exercises.sheet);
            }
        }
        page.close().close();
    }
}

} // namespace

Markup worksheet(const Subject& subject, spirv::FunctionId function, Sheet sheet, const graph::Engine& engine) {
    Exercises exercises{sheet};
    std::string title = "Exercises on " + subject.name;
    const trace::Phase* study = course::studyPhaseOf(subject.translation.history);
    if (const auto topic = study != nullptr ? course::findTopic(study->name) : std::nullopt;
        topic && hasExercises(topic->algorithm)) {
        title += fmt::format(": {}", course::info(topic->algorithm).title);
        addExercisesOf(topic->algorithm, exercises, subject, function);
    } else {
        addExercisesIfShort(exercises, subject, function);
        addFollowedVariables(exercises, subject, function, engine);
        addWholeFunction(exercises, subject, function);
        addLatticeExercise(exercises, subject, function);
    }
    if (exercises.count == 0) {
        throw Error("this function has no phi to ask about; choose another function");
    }
    return sheetHeading(title, sheet).add(exercises.page);
}

} // namespace phiscope::exports
