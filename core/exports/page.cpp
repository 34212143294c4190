#include "core/exports/page.h"

#include "core/explain/phi_summary.h"
#include "core/explain/ref_text.h"
#include "core/explain/sentence.h"
#include "core/explain/tree_text.h"
#include "core/exports/inks.h"
#include "core/exports/page_graphs.h"
#include "core/ir/printer.h"

#include <fmt/format.h>
#include <ranges>

namespace phiscope::exports {
namespace {

using Json = nlohmann::json;
using report::exportId;
using spirv::FunctionId;
using trace::StepId;

/// Steps count from 1, and 0 is none.
std::uint32_t numberOf(StepId step) {
    return step.index + 1;
}

/// Splices that turn one list of different lines into another: a position, and a line to put there or its complement
/// to take from there.
Json splicesBetween(const std::vector<std::uint32_t>& before, const std::vector<std::uint32_t>& after) {
    const auto [oldStart, newStart] = std::ranges::mismatch(before, after);
    auto [oldEnd, newEnd] = std::pair(before.end(), after.end());
    for (; oldEnd != oldStart && newEnd != newStart && oldEnd[-1] == newEnd[-1]; --oldEnd, --newEnd) {
    }
    std::unordered_set<std::uint32_t> toCome(newStart, newEnd);
    Json splices = Json::array();
    auto old = oldStart;
    for (auto next = newStart; next != newEnd || old != oldEnd;) {
        if (old != oldEnd && !toCome.contains(*old)) {
            splices.push_back({next - after.begin(), ~std::int64_t{*old++}});
            continue;
        }
        if (old != oldEnd && *old == *next) {
            ++old;
        } else {
            splices.push_back({next - after.begin(), *next});
        }
        toCome.erase(*next++);
    }
    return splices;
}

Json colours() {
    Json schemes;
    for (const NamedInk& ink : namedInks()) {
        schemes["light"][std::string(ink.name)] = hexOf(report::palette(report::Scheme::Light).*ink.member);
        schemes["dark"][std::string(ink.name)] = hexOf(report::palette(report::Scheme::Dark).*ink.member);
    }
    for (int style = 0; style <= static_cast<int>(text::Style::Error); ++style) {
        const report::Rgb ink = report::palette(report::Scheme::Light).ink(static_cast<text::Style>(style));
        schemes["styles"].push_back(spellInk({roleWith(ink)}, std::nullopt));
    }
    return schemes;
}

class PageWriter {
public:
    PageWriter(Subject& subject, const PageOptions& options, const graph::Engine& engine)
        : subject_(subject), translation_(subject.translation), source_(*translation_.spirv),
          history_(translation_.history), options_(options), sent_(translation_.current),
          graphs_(subject, lines_, engine) {
        const bool isLarge = source_.instructions().size() > mostInstructionsOfWholePage;
        const bool isDeclared = options.function.index < subject.finishedIr.functions().size();
        only_ = isDeclared && (options.isOnlyThatFunction || isLarge) ? options.function : FunctionId();
        isStepped_ = !only_ || source_[only_].last.index - source_[only_].first.index <= mostInstructionsOfSteppedPage;
    }

    std::string write() {
        Json data = {{"name", subject_.name},
                     {"notice", notice()},
                     {"step", numberOf(sent_)},
                     {"stepCount", history_.steps.size()},
                     {"function", options_.function.index},
                     {"selection", exportId(options_.selection)},
                     {"preview", options_.preview},
                     {"previewFailure", options_.previewFailure},
                     {"colours", colours()},
                     {"mode", graph::nameOf(choicesFor(options_.function).back().mode.value_or(graph::Mode::Input))}};
        data["functions"] = functions();
        data["phases"] = phases();
        data["listing"] = listing();
        data["tree"] = tree();
        data["remarks"] = remarks();
        data["links"] = links();
        data["steps"] = steps();
        data["phis"] = std::move(phis_);
        data["graphs"] = graphs_.json();
        std::string json = data.dump(-1, ' ', false, Json::error_handler_t::replace);
        json.insert(json.size() - 1, ",\n\"lines\":" + lines_.json());
        // Nothing in a script element is markup unless it starts with this character.
        std::string safe;
        for (const char character : json) {
            character == '<' ? safe += "\\u003c" : safe += character;
        }
        return safe;
    }

private:
    bool isWanted(FunctionId function) const { return !only_ || function == only_; }

    std::vector<FunctionId> wantedFunctions() const {
        std::vector<FunctionId> wanted;
        for (FunctionId id(0); id.index < subject_.finishedIr.functions().size(); ++id.index) {
            if (isWanted(id) && source_[id].blockCount > 0) {
                wanted.push_back(id);
            }
        }
        return wanted;
    }

    /// The last is the one to open with.
    std::vector<graph::Choice> choicesFor(FunctionId function) const {
        if (!function) {
            return {{}};
        }
        std::vector<graph::Choice> choices{{.mode = graph::Mode::Input},
                                           {.mode = graph::modeThatSuits(subject_.finishedIr, function)}};
        if (function == options_.function) {
            graph::Choice chosen = options_.graph;
            chosen.mode = chosen.mode ? chosen.mode : choices.back().mode;
            std::erase_if(choices, [&](const graph::Choice& choice) { return choice.mode == chosen.mode; });
            choices.resize(isStepped_ ? choices.size() : 0);
            choices.push_back(chosen);
        }
        return choices;
    }

    std::string notice() const {
        if (!only_ || (isStepped_ && source_.functions().size() == 1)) {
            return "";
        }
        return fmt::format("The module has {} instructions. This page holds only the function {}{}.",
                           source_.instructions().size(), subject_.finishedIr.functions()[only_.index].name,
                           isStepped_ ? "" : ", and that at one step, because of its size");
    }

    Json functions() const {
        Json all = Json::array();
        for (const FunctionId id : wantedFunctions()) {
            const ir::Function& function = subject_.finishedIr.functions()[id.index];
            all.push_back({{"index", id.index}, {"name", function.name}, {"start", exportId(source_[id].first)}});
        }
        return all;
    }

    Json phases() const {
        Json all = Json::array();
        for (const trace::Phase& phase : history_.phases) {
            all.push_back({{"name", phase.name}, {"first", numberOf(phase.first)}, {"last", numberOf(phase.last)}});
        }
        return all;
    }

    Json listing() {
        Json rows = Json::array();
        const std::size_t end = only_ ? source_[only_].last.index + 1 : source_.instructions().size();
        for (auto id = only_ ? source_[only_].first : spirv::InstructionId(0); id.index < end; ++id.index) {
            const bool isInBlock = source_.blockOf(id) && source_[id].opcode() != spv::Op::OpLabel;
            rows.push_back({lines_.add(subject_.listing.line(id), id, isInBlock ? 1 : 0), source_.lineOf(id)});
        }
        return rows;
    }

    Json tree() {
        const cf::Tree& tree = translation_.tree;
        Json rows = Json::array();
        for (const FunctionId function : wantedFunctions()) {
            std::vector<std::pair<cf::NodeId, std::uint32_t>> pending{{tree.functions[function.index], 0}};
            while (!pending.empty() && pending.back().first) {
                const auto [id, depth] = pending.back();
                pending.pop_back();
                const cf::Node& node = tree[id];
                rows.push_back({lines_.add(report::printTreeNode(translation_, subject_.listing, id), id, depth),
                                numberOf(node.step), function.index});
                for (cf::BranchId at = node.firstBranch; at.index - node.firstBranch.index < node.branchCount;
                     ++at.index) {
                    rows.push_back({lines_.add(report::printBranch(translation_, subject_.listing, at), at, depth + 1),
                                    numberOf(tree[at].step), function.index});
                }
                for (const cf::NodeId child : node.children | std::views::reverse) {
                    pending.emplace_back(child, depth + 1);
                }
            }
        }
        return rows;
    }

    Json remarks() const {
        Json all = Json::array();
        for (const Diagnostic& message : subject_.messages) {
            all.push_back({{"kind", message.severity == Severity::Error ? "error" : "warning"},
                           {"on", exportId(message.instruction)},
                           {"label", message.line > 0 ? fmt::format("line {}", message.line) : subject_.name},
                           {"text", message.message}});
        }
        for (const report::PlacedNote& note : subject_.notes) {
            all.push_back({{"kind", "note"},
                           {"on", exportId(note.target.ref)},
                           {"step", numberOf(note.target.step)},
                           {"label", report::describeTarget(translation_, subject_.listing, note)},
                           {"text", note.note.text}});
        }
        return all;
    }

    template <typename Id>
    void addLinks(Json& links, std::size_t count) const {
        for (Id id(0); id.index < count; ++id.index) {
            const text::Ref ref = id;
            if (const FunctionId function = report::functionOf(translation_, ref); !function || isWanted(function)) {
                const report::Relatives relatives = subject_.links.relatives(translation_, {&ref, 1});
                Json& own = links[exportId(ref)] = {function ? Json(function.index) : Json()};
                for (const text::Ref& other : relatives.all().subspan(1)) {
                    own.push_back(exportId(other));
                }
            }
        }
    }

    /// By id: its function, and then its other forms.
    Json links() const {
        Json all = Json::object();
        addLinks<spirv::InstructionId>(all, source_.instructions().size());
        addLinks<cf::NodeId>(all, translation_.tree.nodes.size());
        addLinks<cf::BranchId>(all, translation_.tree.branches.size());
        addLinks<ir::ValueId>(all, translation_.ir.valueCount());
        addLinks<ir::NodeId>(all, translation_.ir.nodeCount());
        return all;
    }

    Json spliceText() {
        constexpr std::size_t rowKinds = 6;
        const ir::Module& module = translation_.ir;
        const ir::NodeId top = only_ ? module.functions()[only_.index].node : ir::Module::root();
        std::vector<std::uint32_t> now;
        for (const ir::Row& row : top ? ir::outline(module, top) : std::vector<ir::Row>()) {
            const std::size_t slot =
                (row.value ? row.value.index : row.node.index) * rowKinds + static_cast<std::size_t>(row.kind);
            now.push_back(textCache_.get(slot, row.ref(), row.depth, [&] { return ir::printRow(module, row); }));
        }
        Json splices = splicesBetween(text_, now);
        text_ = std::move(now);
        return splices;
    }

    /// Adds how a phi's sources read now, unless they read so before.
    void addSources(ir::ValueId phi) {
        const ir::Module& module = translation_.ir;
        Json rows = Json::array();
        for (std::uint32_t at = 0; at < module.operands(phi).size(); ++at) {
            const report::PhiSource source = report::phiSource(module, phi, at);
            text::StyledText line;
            line.add(ir::blockName(module, source.predecessor), text::Style::Block, source.predecessor).add(", ");
            rows.push_back(lines_.add(line.add(source.condition).add(": ").add(source.expression),
                                      source.value ? text::Ref(source.value) : text::Ref(), 1));
        }
        Json& entry = phis_[exportId(phi)];
        if (entry.is_null()) {
            const StepId walk = report::walkOf(history_, subject_.lifetimes, phi);
            entry = {{"walk", numberOf(walk)},
                     {"last", walk ? numberOf(history_.lastInside(walk)) : 0},
                     {"sources", Json::array()}};
        }
        if (entry["sources"].empty() || entry["sources"].back()[1] != rows) {
            entry["sources"].push_back({numberOf(translation_.current), rows});
        }
    }

    void addPhis(std::span<const ir::Edit> edits, bool isMilestone) {
        const ir::Module& module = translation_.ir;
        for (const ir::Edit& edit : edits) {
            using enum ir::EditKind;
            const ir::ValueId value(edit.target);
            if ((edit.kind == InsertValue || edit.kind == SetOperand || edit.kind == SetPayload) &&
                module[value].op == ir::Op::Phi && module.isPresent(value)) {
                addSources(value);
            }
        }
        for (const FunctionId function : isMilestone ? wantedFunctions() : std::vector<FunctionId>()) {
            const ir::NodeId node = module.functions()[function.index].node;
            for (const report::PhiGroup& group :
                 node&& module.isPresent(node) ? report::phiGroups(module, node) : std::vector<report::PhiGroup>()) {
                std::ranges::for_each(group.leaves, [this](ir::ValueId phi) { addSources(phi); });
            }
        }
    }

    Json visit(StepId id, FunctionId function, std::span<const ir::Edit> edits, bool isFirst) {
        const trace::Step& step = history_[id];
        translation_.seek(id);
        textCache_.touch(translation_.ir, edits);
        const bool isMilestone = id == sent_ || id == history_.phaseOf(id).last;
        addPhis(edits, isMilestone);
        for (const FunctionId each : wantedFunctions()) {
            for (const graph::Choice& choice : choicesFor(each)) {
                graphs_.visit(each, choice, !function || function == each ? edits : edits.first(0), !isMilestone);
            }
        }
        Json about = Json::array();
        std::ranges::transform(report::subjectsOf(step), std::back_inserter(about), exportId);
        Json record = {{"n", numberOf(id)},
                       {"text", lines_.add(report::sentence(translation_, subject_.listing, step))},
                       {"parent", numberOf(step.parent)},
                       {"about", about}};
        if (function) {
            record["function"] = function.index;
        }
        if (step.isDecision) {
            record["decision"] = true;
        }
        if (step.isWalk()) {
            record["edge"] = {exportId(step.node), exportId(step.asker)};
        }
        if (isFirst || !edits.empty()) {
            record["splices"] = spliceText();
        }
        return record;
    }

    Json steps() {
        Json all = Json::array();
        std::uint32_t editsSeen = isStepped_ ? 0 : history_[sent_].editsEnd;
        for (StepId id = isStepped_ ? StepId(0) : sent_; id <= (isStepped_ ? history_.lastStep() : sent_); ++id.index) {
            if (const FunctionId function = history_.functionOf(id); !function || isWanted(function) || id == sent_) {
                const std::uint32_t first = std::exchange(editsSeen, history_[id].editsEnd);
                all.push_back(
                    visit(id, function, std::span(history_.edits).subspan(first, editsSeen - first), all.empty()));
            }
        }
        translation_.seek(sent_);
        return all;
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
    LineTable lines_;
    LineCache textCache_{lines_};
    std::vector<std::uint32_t> text_;
    PageGraphs graphs_;
    Json phis_ = Json::object();
};

} // namespace

std::string pageData(Subject& subject, const PageOptions& options, const graph::Engine& engine) {
    return PageWriter(subject, options, engine).write();
}

} // namespace phiscope::exports
