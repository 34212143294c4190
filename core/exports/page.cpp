#include "core/exports/page.h"

#include "core/explain/ref_text.h"
#include "core/explain/sentence.h"
#include "core/exports/page/fixed_panes.h"
#include "core/exports/page/graph_stages.h"
#include "core/exports/page/phi_sources.h"
#include "core/exports/page/relatives.h"
#include "core/exports/page/ssa_rows.h"
#include "core/exports/page/state_tables.h"
#include "core/graph/requests.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace phiscope::exports {
namespace {

using page::Json;
using page::numberOf;
using report::exportId;
using spirv::FunctionId;
using trace::StepId;

/// A JSON object whose fields are spelled as they come, so that a large page is never held as a tree.
class SpelledObject {
public:
    void add(std::string_view name, const Json& value) { addSpelled(name, page::spell(value)); }
    void add(std::string_view name, const page::Pool& pool) { addSpelled(name, pool.spelled()); }
    std::string finish() { return std::move(spelled_ += '}'); }

private:
    void addSpelled(std::string_view name, std::string_view value) {
        spelled_.append(spelled_.empty() ? "{\"" : ",\"").append(name).append("\":").append(value);
    }

    std::string spelled_;
};

class PageWriter {
public:
    PageWriter(Subject& subject, const PageOptions& options, const graph::Engine& engine)
        : subject_(subject), translation_(subject.translation), source_(*translation_.spirv),
          history_(translation_.history), options_(options), sent_(translation_.current),
          studio_{subject, lines_, engine} {
        chooseExtent();
        if (hasError(subject.messages)) {
            faults_ = cf::findFaults(source_, subject.listing);
            studio_.faults = std::make_shared<std::vector<cf::Fault>>(faults_);
        }
    }

    std::string write() {
        data_.add("notice", notice());
        data_.add("stepCount", history_.steps.size());
        data_.add("sent", {{"step", numberOf(sent_)},
                           {"function", page::indexOf(options_.function)},
                           {"selection", exportId(options_.selection)}});
        data_.add("colours", page::colours());
        data_.add("phases", phases());
        data_.add("listing", page::listingOf(subject_, only_, lines_));
        data_.add("tree", page::treeOf(subject_, functions_, lines_));
        data_.add("remarks", page::remarksOf(subject_, faults_, lines_));
        addWhatChanges();
        translation_.seek(history_.lastStep());
        data_.add("relatives", page::relativesOf(subject_, only_, lines_));
        translation_.seek(sent_);
        data_.add("replacements", page::replacementsOf(history_, lines_));
        data_.add("figures", studio_.figures.figures());
        data_.add("paints", studio_.figures.paints());
        data_.add("names", lines_.names());
        data_.add("patterns", lines_.patterns());
        data_.add("lines", lines_.lines());
        return data_.finish();
    }

private:
    bool isWanted(FunctionId function) const { return !only_ || function == only_; }

    void chooseExtent() {
        const bool isLarge = source_.instructions().size() > mostInstructionsOfWholePage;
        if (options_.function.index < source_.functions().size() && (options_.isOnlyThatFunction || isLarge)) {
            only_ = options_.function;
        }
        const std::size_t size =
            only_ ? source_[only_].last.index + 1 - source_[only_].first.index : source_.instructions().size();
        if (size > mostInstructionsOfPage) {
            throw Error(fmt::format("a web page holds at most {} instructions, and this {} has {}; export it as text",
                                    mostInstructionsOfPage, only_ ? "function" : "module", size));
        }
        isStepped_ = size <= mostInstructionsOfSteppedPage;
        const std::size_t count = std::min(source_.functions().size(), subject_.finishedIr.functions().size());
        for (FunctionId id(0); id.index < count; ++id.index) {
            if (isWanted(id) && source_[id].blockCount > 0) {
                functions_.push_back(id);
            }
        }
    }

    std::string notice() const {
        if (!only_ || (isStepped_ && source_.functions().size() == 1)) {
            return "";
        }
        return fmt::format("The module has {} instructions. This page holds only the function {}{}.",
                           source_.instructions().size(), subject_.finishedIr.functions()[only_.index].name,
                           isStepped_ ? "" : ", and that at one step, because of its size");
    }

    bool hasErrorIn(FunctionId function) const {
        return std::ranges::any_of(subject_.messages, [&](const Diagnostic& message) {
            return message.severity == Severity::Error && message.instruction &&
                   source_.functionOf(message.instruction) == function;
        });
    }

    /// A function that an algorithm has left out has the one step that says so.
    bool isStudied(FunctionId function) const {
        const std::optional<course::Sitting> sitting = course::sittingOf(history_, function);
        return sitting && sitting->last > sitting->stepAt(1);
    }

    /// The graph that a function opens with.
    graph::Choice firstChoiceFor(FunctionId function) const {
        graph::Choice choice = function == options_.function ? options_.graph : graph::Choice();
        if (!choice.mode && isStudied(function)) {
            choice.mode = graph::Mode::Textbook;
        } else if (!choice.mode) {
            choice.mode =
                hasErrorIn(function) ? graph::Mode::Input : graph::modeThatSuits(subject_.finishedIr, function);
        }
        choice.mode = isStepped_ ? *choice.mode : graph::modeThatCanBeShown(*choice.mode, &translation_, function);
        return choice;
    }

    /// The graphs that a function offers, in the order of their buttons.
    std::vector<graph::Choice> choicesFor(FunctionId function) const {
        std::vector<graph::Choice> choices;
        if (isStepped_) {
            choices = {{.mode = graph::Mode::Input}, {.mode = graph::Mode::Blocks}};
            if (graph::modeThatSuits(subject_.finishedIr, function) == graph::Mode::Values) {
                choices.push_back({.mode = graph::Mode::Values});
            }
        }
        const graph::Choice first = firstChoiceFor(function);
        if (const auto usual = std::ranges::find(choices, first.mode, &graph::Choice::mode); usual != choices.end()) {
            *usual = first;
        } else {
            choices.push_back(first);
        }
        return choices;
    }

    Json phases() const {
        Json all = Json::array();
        for (const trace::Phase& phase : history_.phases) {
            all.push_back({{"name", phase.name},
                           {"help", phase.help},
                           {"first", numberOf(phase.first)},
                           {"last", numberOf(phase.last)}});
        }
        return all;
    }

    /// The ends of the edge that a step goes along, if it goes along one.
    std::string edgeOf(const trace::Step& step) const {
        if (step.isWalk()) {
            return exportId(step.node) + ' ' + exportId(step.asker);
        }
        if (step.kind == trace::StepKind::FillSource) {
            return exportId(step.node) + ' ' + exportId(translation_.ir[step.value].block);
        }
        if (const cf::BranchId id = step.branch(); id && translation_.tree[id].to) {
            const cf::Branch& branch = translation_.tree[id];
            return exportId(source_[branch.from].first) + ' ' + exportId(source_[branch.to].first);
        }
        return "";
    }

    void addStep(page::Records& steps, FunctionId function) {
        const trace::Step& step = history_[translation_.current];
        std::string about;
        for (const text::Ref& ref : report::subjectsOf(step)) {
            about.append(about.empty() ? "" : " ").append(exportId(ref));
        }
        const text::StyledText sentence = report::sentence(translation_, subject_.listing, step);
        steps.add({numberOf(translation_.current), numberOf(step.parent), page::indexOf(function),
                   step.isDecision ? 1 : 0, step.isWalk() ? 1 : 0, lines_.add(sentence), about, edgeOf(step)});
    }

    /// Goes through the steps once. Each part keeps only what a step changes in it.
    void addWhatChanges() {
        const StepId first = isStepped_ ? StepId(0) : sent_;
        const StepId last = isStepped_ ? history_.lastStep() : sent_;
        Json functions = Json::array();
        std::vector<std::pair<std::size_t, page::GraphStages>> graphs;
        for (const FunctionId id : functions_) {
            for (const graph::Choice& choice : choicesFor(id)) {
                graphs.emplace_back(functions.size(), page::GraphStages(studio_, id, choice));
            }
            functions.push_back({{"index", id.index},
                                 {"name", subject_.finishedIr.functions()[id.index].name},
                                 {"start", exportId(source_[id].first)},
                                 {"firstGraph", graph::nameOf(firstChoiceFor(id).mode.value_or(graph::Mode::Input))}});
        }

        translation_.seek(first);
        page::Records steps{"number", "parent", "function", "isDecision", "isWalk", "sentence", "about", "edge"};
        page::SsaRows ssa(translation_.ir, only_ ? translation_.ir.functions()[only_.index].node : ir::Module::root(),
                          lines_);
        page::PhiSources phis(subject_, only_, lines_);
        page::StateTables tables(subject_, lines_);
        std::uint32_t editsSeen = history_[first].editsEnd;
        // A step comes after the one that opens it, and finding that one's function anew takes as long as it is deep.
        std::vector<FunctionId> functionOfStep;
        for (StepId id(0); id <= last; ++id.index) {
            const trace::Step& step = history_[id];
            FunctionId function = step.parent ? functionOfStep[step.parent.index] : FunctionId();
            function = step.kind == trace::StepKind::Function ? step.function() : function;
            functionOfStep.push_back(function);
            if (id < first || (function && !isWanted(function) && id != sent_)) {
                continue;
            }
            translation_.seek(id);
            const std::uint32_t firstEdit = std::exchange(editsSeen, step.editsEnd);
            const auto edits = std::span(history_.edits).subspan(firstEdit, editsSeen - firstEdit);
            const bool isMilestone = id == sent_ || id == history_.phaseOf(id).last;
            addStep(steps, function);
            ssa.visit(id, edits, isMilestone);
            phis.visit(edits, isMilestone);
            tables.visit(edits);
            for (auto& [owner, stages] : graphs) {
                stages.visit(edits, isMilestone);
            }
        }

        for (const auto& [owner, stages] : graphs) {
            functions[owner]["graphs"].push_back(stages.json());
        }
        data_.add("functions", functions);
        data_.add("steps", steps.json());
        data_.add("ssa", ssa.json());
        data_.add("phis", phis.json());
        data_.add("tables", tables.json());
    }

    const Subject& subject_;
    Translation& translation_;
    const spirv::Module& source_;
    const trace::History& history_;
    const PageOptions& options_;
    /// The step that the page opens at.
    const StepId sent_;
    FunctionId only_;
    bool isStepped_ = true;
    /// Those with a body that the page holds.
    std::vector<FunctionId> functions_;
    std::vector<cf::Fault> faults_;
    page::LineTable lines_;
    page::GraphStudio studio_;
    SpelledObject data_;
};

} // namespace

std::string pageData(Subject& subject, const PageOptions& options, const graph::Engine& engine) {
    return PageWriter(subject, options, engine).write();
}

} // namespace phiscope::exports
