#include "core/exports/worksheet_course.h"

#include "core/course/dataflow.h"
#include "core/course/dominators.h"
#include "core/course/read.h"
#include "core/ir/printer.h"
#include "core/quiz/lattice_questions.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace phiscope::exports {
namespace {

using course::Algorithm;
using course::Program;

/// The most that a worksheet takes unless an algorithm was chosen for it.
constexpr std::size_t mostBlocksUnasked = 20;
constexpr std::size_t mostStatementsUnasked = 100;

/// Its first cell is given, and the others are the answers.
using TableRow = std::vector<std::string>;

void addTable(Exercises& exercises, const TableRow& headings, const std::vector<TableRow>& rows) {
    Markup& page = exercises.page;
    page.open("table").open("thead").open("tr");
    for (const std::string& heading : headings) {
        page.element("th", {}, heading);
    }
    page.close().close();
    for (const TableRow& row : rows) {
        page.open("tr").element("th", {}, row.front());
        for (const std::string& answer : std::span(row).subspan(1)) {
            page.element("td", {}, exercises.sheet == Sheet::Answers ? answer : "");
        }
        page.close();
    }
    page.close();
}

/// Each block stays whole, in one of two columns.
void addListing(Markup& page, const Program& program) {
    const std::string text = course::toText(program);
    page.open("div", {{"class", "listing"}});
    for (std::size_t start = 0, end = 0; end < text.size(); start = end) {
        do {
            end = text.find('\n', end) + 1;
        } while (end < text.size() && text[end] == ' ');
        page.element("pre", {}, std::string_view(text).substr(start, end - start));
    }
    page.close();
}

template <typename Member, typename Name>
std::string wholeSet(const std::vector<Member>& members, const Name& nameOf) {
    std::vector<std::string> names;
    std::ranges::transform(members, std::back_inserter(names), nameOf);
    return course::setOf(names, names.size());
}

std::string blockSet(const Program& program, const std::vector<course::BlockId>& blocks) {
    return wholeSet(blocks, [&](course::BlockId block) { return program[block].name; });
}

void addProgram(Exercises& exercises, const Program& program, std::string_view remark = {}) {
    exercises.page.open("section").element("h2", {}, "The function");
    exercises.page.element("p", {}, remark);
    addListing(exercises.page, program);
    exercises.page.close();
}

void addFrontiers(Exercises& exercises, Program program) {
    course::Telling quiet(program);
    course::Table unseen(quiet, {}, {});
    const course::DominatorTree tree = course::findDominators(quiet, unseen);
    std::vector<TableRow> rows;
    for (const course::BlockId block : program.allBlocks()) {
        const course::BlockId parent = tree.parents[block.index];
        rows.push_back({program[block].name, parent ? program[parent].name : "none",
                        blockSet(program, tree.frontiers[block.index])});
    }
    exercises.start("Dominance", "Draw the graph. Then give each block's immediate dominator, and its frontier.");
    addTable(exercises, {"block", "immediate dominator", "dominance frontier"}, rows);
    exercises.page.close();
}

void addLiveSets(Exercises& exercises, Program program) {
    const course::LiveSets live = course::livenessOf(program);
    const auto nameOf = [&](course::NameId name) { return program[name].text; };
    std::vector<TableRow> rows;
    for (const course::BlockId block : program.allBlocks()) {
        rows.push_back(
            {program[block].name, wholeSet(live.in[block.index], nameOf), wholeSet(live.out[block.index], nameOf)});
    }
    exercises.start("Liveness", "What is live at the start and at the end of each block, at the fixed point?");
    addTable(exercises, {"block", "live in", "live out"}, rows);
    exercises.page.close();
}

void addReachingSets(Exercises& exercises, Program program) {
    course::Telling quiet(program);
    const auto reaching = course::findReachingDefinitions(quiet);
    const auto nameOf = [&](course::StatementId definition) { return program[program[definition].target].text; };
    std::vector<TableRow> rows;
    for (const course::BlockId block : program.allBlocks()) {
        rows.push_back({program[block].name, wholeSet(reaching[block.index], nameOf)});
    }
    addProgram(exercises, program, "Each definition has a number, to name it by.");
    exercises.start("Reaching definitions", "Which definitions may reach the start of each block?");
    addTable(exercises, {"block", "reaching its start"}, rows);
    exercises.page.close();
}

void addPlacement(Exercises& exercises, const Program& before, const Program& ssa, Algorithm algorithm) {
    std::map<course::NameId, std::vector<course::BlockId>> homes;
    for (const course::BlockId block : ssa.allBlocks()) {
        for (const course::StatementId phi : ssa.phisOf(block)) {
            homes[ssa[ssa[phi].target].variable].push_back(block);
        }
    }
    std::vector<TableRow> rows;
    for (const course::NameId variable : before.variables()) {
        rows.push_back({before[variable].text, blockSet(ssa, homes[variable])});
    }
    exercises.start("Placing phis", fmt::format("Which blocks get a phi for each variable? The method is that of {}.",
                                                course::info(algorithm).title));
    addTable(exercises, {"variable", "blocks with a phi"}, rows);
    exercises.page.close();
}

void addRenaming(Exercises& exercises, Program ssa) {
    for (const course::BlockId block : ssa.allBlocks()) {
        for (const course::StatementId statement : ssa.statementsOf(block)) {
            for (std::size_t at = 0; at < ssa[statement].uses.size(); ++at) {
                course::Name shown = ssa[ssa[statement].uses[at]];
                if (exercises.sheet == Sheet::Questions && shown.kind == course::NameKind::Version) {
                    shown.text = ssa[shown.variable].stem + ".___";
                }
                if (ssa[statement].kind == course::StatementKind::Phi) {
                    shown.text = ssa[ssa[block].predecessors[at]].name + ": " + shown.text;
                }
                const course::NameId name = ssa.add(std::move(shown));
                ssa[statement].uses[at] = name;
            }
        }
    }
    exercises.needsNewPage = true;
    exercises.start("Renaming", "The phis are placed, and each definition has its number. Which version does each "
                                "use read?");
    addListing(exercises.page, ssa);
    exercises.page.close();
}

void addConstruction(Exercises& exercises, const Program& program, const course::Study& study, Algorithm algorithm) {
    addProgram(exercises, program);
    if (algorithm != Algorithm::Braun) {
        addFrontiers(exercises, program);
    }
    if (algorithm == Algorithm::Pruned) {
        addLiveSets(exercises, program);
    }
    addPlacement(exercises, program, study.program, algorithm);
    addRenaming(exercises, study.program);
}

Program programOf(const Subject& subject, spirv::FunctionId function) {
    return course::readProgram(*subject.translation.spirv, function, course::Numbering(subject.finishedIr));
}

} // namespace

void Exercises::start(std::string_view title, std::string_view task) {
    page.open("section", {{"class", std::exchange(needsNewPage, false) ? "overleaf" : ""}});
    page.element("h2", {}, fmt::format("{}. {}", ++count, title)).element("p", {}, task);
}

bool hasExercises(Algorithm algorithm) {
    return algorithm != Algorithm::NaiveCopies && algorithm != Algorithm::LeaveSsa && algorithm != Algorithm::Allocate;
}

void addExercisesOf(Algorithm algorithm, Exercises& exercises, const Subject& subject, spirv::FunctionId function) {
    const Program program = programOf(subject, function);
    if (program.blocks.size() > course::mostBlocksAsked) {
        throw Error(fmt::format("this function has {} blocks, and a worksheet for an algorithm takes {}",
                                program.blocks.size(), course::mostBlocksAsked));
    }
    if (algorithm == Algorithm::Liveness) {
        addProgram(exercises, program);
        addLiveSets(exercises, program);
    } else if (algorithm == Algorithm::Reaching) {
        addReachingSets(exercises, program);
    } else if (const course::Study study = course::study(program, {algorithm}); study.refusal.empty()) {
        addConstruction(exercises, program, study, algorithm);
    } else {
        throw Error("the algorithm does not finish on this function: " + study.refusal);
    }
}

void addExercisesIfShort(Exercises& exercises, const Subject& subject, spirv::FunctionId function) {
    Program program;
    try {
        program = programOf(subject, function);
    } catch (const Error&) {
        // The other exercises need no textbook form.
        return;
    }
    if (program.blocks.size() > mostBlocksUnasked || program.statements.size() > mostStatementsUnasked) {
        return;
    }
    const course::Study study = course::study(program, {Algorithm::Pruned});
    if (study.refusal.empty() &&
        std::ranges::count(study.program.statements, course::StatementKind::Phi, &course::Statement::kind) > 0) {
        addConstruction(exercises, program, study, Algorithm::Pruned);
        exercises.needsNewPage = true;
    }
}

void addLatticeExercise(Exercises& exercises, const Subject& subject, spirv::FunctionId function) {
    const trace::History& history = subject.translation.history;
    const auto tables = report::latticeTablesOf(history);
    const auto table =
        std::ranges::find(tables, function, [&](const auto* each) { return history.functionOf(each->from); });
    if (table == tables.end() || (*table)->versions.empty()) {
        return;
    }
    const trace::StepId fixedPoint((*table)->until.index - 1);
    const report::LatticeStates states = report::latticeAt(**table, fixedPoint);
    const ir::Module module = subject.translation.irAt(fixedPoint);
    exercises.needsNewPage = exercises.count > 0;
    exercises.start("Constant propagation", "Run SCCP to its fixed point. What is each value then: a constant, ⊥ if it "
                                            "varies, or ⊤ if it never runs?");
    Markup& page = exercises.page;
    page.open("pre", {{"class", "lattice"}});
    for (const ir::Row& row : ir::outline(module, module.functions()[function.index].node)) {
        page.open("div").element("span", {},
                                 std::string(std::size_t{2} * row.depth, ' ') + ir::printRow(module, row).text());
        if (const auto state = states.find(row.value); state != states.end()) {
            const auto* constant = std::get_if<ir::ValueId>(&state->second);
            const std::string answer =
                constant != nullptr ? ir::printOperand(module, *constant).text() : std::get<std::string>(state->second);
            page.element("span", {{"class", "blank"}}, exercises.sheet == Sheet::Answers ? answer : "");
        }
        page.close();
    }
    page.close().close();
}

} // namespace phiscope::exports
