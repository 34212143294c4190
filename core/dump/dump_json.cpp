// The dump as JSON. docs/dump.schema.json describes it, and must change with it.

#include "core/dump/dump.h"

#include "core/explain/links.h"
#include "core/explain/phi_summary.h"
#include "core/explain/ref_text.h"
#include "core/explain/sentence.h"
#include "core/explain/state_text.h"
#include "core/explain/tree_text.h"
#include "core/ir/printer.h"
#include "core/marks/breakpoint.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace phiscope::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int formatVersion = 1;

Json idOf(const text::Ref& ref) {
    const std::string id = exportId(ref);
    return id.empty() ? Json() : Json(id);
}

Json numberOf(trace::StepId step) {
    return step ? Json(step.index + 1) : Json();
}

std::string_view phaseKindName(trace::PhaseKind kind) {
    switch (kind) {
    case trace::PhaseKind::Read: return "read";
    case trace::PhaseKind::Structure: return "structure";
    case trace::PhaseKind::Translate: return "translate";
    case trace::PhaseKind::Resolve: return "resolve";
    case trace::PhaseKind::Tool: return "tool";
    case trace::PhaseKind::Backend: return "backend";
    case trace::PhaseKind::Pass: break;
    }
    return "pass";
}

template <typename Refs>
Json idsOf(const Refs& refs) {
    Json ids = Json::array();
    for (const auto& ref : refs) {
        ids.push_back(idOf(ref));
    }
    return ids;
}

/// Writes each record on a line of its own as it is made, which diffs well and keeps no tree of the whole in memory.
class JsonDump {
public:
    JsonDump(const Translation& translation, const DumpOptions& options)
        : translation_(translation), source_(*translation.spirv), module_(translation.ir), options_(options),
          listing_(source_), links_(translation), lifetimes_(translation.history, module_),
          only_(translation.findFunction(options.function)) {}

    std::string write() {
        const trace::History& history = translation_.history;
        Json phases = Json::array();
        for (const trace::Phase& phase : history.phases) {
            phases.push_back({{"name", phase.name},
                              {"kind", phaseKindName(phase.kind)},
                              {"first", numberOf(phase.first)},
                              {"last", numberOf(phase.last)}});
        }
        text_ += '{';
        field("format", "phiscope-dump");
        field("version", formatVersion);
        field("spirvVersion", fmt::format("{}.{}", source_.version().major, source_.version().minor));
        field("function", only_ ? Json(module_.functions()[only_.index].name) : Json());
        field("step", numberOf(translation_.current));
        field("stepCount", history.stepCount);
        field("phases", phases);
        list(true, "messages", &JsonDump::writeMessages);
        list(true, "notes", &JsonDump::writeNotes);
        list(true, "state", &JsonDump::writeState);
        list(options_.views.listing, "instructions", &JsonDump::writeInstructions);
        list(options_.views.tree, "tree", &JsonDump::writeTree);
        list(options_.views.tree, "branches", &JsonDump::writeBranches);
        list(options_.views.ssa, "nodes", &JsonDump::writeNodes);
        list(options_.views.ssa, "values", &JsonDump::writeValues);
        list(options_.views.phis, "phis", &JsonDump::writePhis);
        list(options_.views.phis, "steps", &JsonDump::writeSteps);
        return text_ + "\n}\n";
    }

private:
    void append(const Json& value) { text_ += value.dump(-1, ' ', false, Json::error_handler_t::replace); }
    void separate(char opening) { text_ += text_.back() == opening ? "\n" : ",\n"; }

    void field(std::string_view name, const Json& value) {
        separate('{');
        text_ += fmt::format("\"{}\": ", name);
        append(value);
    }

    void list(bool isWanted, std::string_view name, void (JsonDump::*writer)()) {
        if (isWanted) {
            separate('{');
            text_ += fmt::format("\"{}\": [", name);
            (this->*writer)();
            text_ += "\n]";
        }
    }

    void record(const Json& value) {
        separate('[');
        append(value);
    }

    bool isWanted(spirv::FunctionId function) const { return !only_ || function == only_; }
    bool hasHappened(trace::StepId step) const { return step <= translation_.current; }
    ir::NodeId top() const { return only_ ? module_.functions()[only_.index].node : ir::Module::root(); }

    void writeMessages() {
        for (const Diagnostic& message : options_.messages.empty() ? translation_.diagnostics : options_.messages) {
            record({{"severity", message.severity == Severity::Error ? "error" : "warning"},
                    {"line", message.line},
                    {"instruction", idOf(message.instruction)},
                    {"text", message.message}});
        }
    }

    void writeNotes() {
        for (const PlacedNote& note : placeNotes(translation_, options_.notes)) {
            record({{"on", idOf(note.target.ref)},
                    {"step", numberOf(note.target.step)},
                    {"label", describeTarget(translation_, listing_, note)},
                    {"text", note.note.text}});
        }
    }

    void writeState() {
        for (const trace::StateTable* table : tablesAt(translation_.history, translation_.current)) {
            Json rows = Json::array();
            for (const trace::StateRow& row : trace::rowsAt(*table, translation_.current)) {
                Json cells = Json::array();
                for (const trace::Word& cell : row.cells) {
                    Phrase phrase(translation_, listing_);
                    phrase.addWord(cell);
                    cells.push_back(phrase.text());
                }
                rows.push_back({{"about", idOf(subjectOf(row))}, {"change", nameOf(row.change)}, {"cells", cells}});
            }
            record({{"title", table->title}, {"columns", table->columns}, {"rows", rows}});
        }
    }

    void writeInstructions() {
        const std::size_t end = only_ ? source_[only_].last.index + 1 : source_.instructions().size();
        for (auto id = only_ ? source_[only_].first : spirv::InstructionId(0); id.index < end; ++id.index) {
            std::vector<ir::ValueId> values = links_.valuesFrom(id);
            std::erase_if(values, [&](ir::ValueId value) { return !module_.isPresent(value); });
            const std::span<const spirv::Word> words = source_[id].words();
            record({{"id", idOf(id)},
                    {"line", source_.lineOf(id)},
                    {"opcode", spirv::opcodeName(source_[id].opcode())},
                    {"text", listing_.line(id).text()},
                    {"words", std::vector(words.begin(), words.end())},
                    {"values", idsOf(values)}});
        }
    }

    void writeTree() {
        const cf::Tree& tree = translation_.tree;
        for (cf::NodeId id(0); id.index < tree.nodes.size(); ++id.index) {
            if (const cf::Node& node = tree[id]; isWanted(node.function) && hasHappened(node.step)) {
                record({{"id", idOf(id)},
                        {"kind", cf::nameOf(node.kind)},
                        {"parent", idOf(node.parent)},
                        {"row", node.row},
                        {"label", labelOf(node.block)},
                        {"text", printTreeNode(translation_, listing_, id).text()},
                        {"step", numberOf(node.step)}});
            }
        }
    }

    Json labelOf(spirv::BlockId block) const { return block ? idOf(source_[block].first) : Json(); }

    void writeBranches() {
        const cf::Tree& tree = translation_.tree;
        for (cf::BranchId id(0); id.index < tree.branches.size(); ++id.index) {
            if (const cf::Branch& branch = tree[id];
                isWanted(source_[branch.from].function) && hasHappened(branch.step)) {
                record({{"id", idOf(id)},
                        {"kind", cf::nameOf(branch.kind)},
                        {"from", labelOf(branch.from)},
                        {"to", labelOf(branch.to)},
                        {"construct", idOf(branch.construct)},
                        {"step", numberOf(branch.step)}});
            }
        }
    }

    void writeNodes() {
        for (const ir::Row& row : ir::outline(module_, top())) {
            if (row.kind == ir::RowKind::Open || row.kind == ir::RowKind::BlockLabel) {
                const ir::Node node = module_[row.node];
                record({{"id", idOf(row.node)},
                        {"kind", ir::nameOf(node.kind)},
                        {"parent", node.parent == ir::Module::root() ? Json() : idOf(node.parent)},
                        {"list", static_cast<int>(node.arm)},
                        {"text", ir::printRow(module_, row).text()},
                        {"condition", idOf(module_.condition(row.node))},
                        {"label", labelOf(node.from.ends)},
                        {"construct", idOf(node.from.construct)},
                        {"step", numberOf(lifetimes_[row.node].made)}});
            }
        }
    }

    void writeValue(ir::ValueId id) {
        const ir::Instruction value = module_[id];
        record({{"id", idOf(id)},
                {"name", ir::valueName(module_, id)},
                {"op", ir::opName(module_, id)},
                {"type", module_.typeOf(id).name},
                {"block", idOf(value.block)},
                {"operands", idsOf(module_.operands(id))},
                {"text", ir::printInstruction(module_, id).text()},
                {"origin", idOf(value.origin)},
                {"step", numberOf(lifetimes_[id].made)}});
    }

    void writeValues() {
        for (ir::ValueId id(0); id.index < module_.valueCount(); ++id.index) {
            if (module_[id].flags.global) {
                writeValue(id);
            }
        }
        for (const ir::Row& row : ir::outline(module_, top())) {
            if (row.kind == ir::RowKind::Instruction) {
                writeValue(row.value);
            } else if (row.kind == ir::RowKind::Open && module_[row.node].kind == ir::NodeKind::Function) {
                std::ranges::for_each(module_.functionOf(row.node).parameters,
                                      [this](ir::ValueId parameter) { writeValue(parameter); });
            }
        }
    }

    void writePhis() {
        for (spirv::FunctionId function(0); function.index < module_.functions().size(); ++function.index) {
            for (const PhiGroup& group : isWanted(function)
                                             ? phiGroups(module_, module_.functions()[function.index].node)
                                             : std::vector<PhiGroup>()) {
                std::ranges::for_each(group.leaves, [&](ir::ValueId phi) { writePhi(group, phi); });
            }
        }
    }

    void writePhi(const PhiGroup& group, ir::ValueId phi) {
        Json sources = Json::array();
        for (std::uint32_t index = 0; index < module_.operands(phi).size(); ++index) {
            const PhiSource source = phiSource(module_, phi, index);
            sources.push_back(
                {{"from", idOf(source.predecessor)}, {"value", idOf(source.value)}, {"when", source.condition.text()}});
        }
        record({{"value", idOf(phi)},
                {"variable", group.variable},
                {"block", idOf(group.block)},
                {"sources", sources},
                {"walk", numberOf(walkOf(translation_.history, lifetimes_, phi))}});
    }

    void writeSteps() {
        const trace::History& history = translation_.history;
        for (trace::StepId id(0); id.index < history.steps.size() && hasHappened(id); ++id.index) {
            if (const spirv::FunctionId function = history.functionOf(id); !function || isWanted(function)) {
                record({{"number", numberOf(id)},
                        {"kind", nameOf(history[id].kind)},
                        {"parent", numberOf(history[id].parent)},
                        {"decision", history[id].isDecision},
                        {"about", idsOf(subjectsOf(history[id]))},
                        {"text", sentence(translation_, listing_, history[id]).text()}});
            }
        }
    }

    const Translation& translation_;
    const spirv::Module& source_;
    const ir::Module& module_;
    const DumpOptions& options_;
    const spirv::Listing listing_;
    const Links links_;
    const trace::Lifetimes lifetimes_;
    const spirv::FunctionId only_;
    std::string text_;
};

} // namespace

std::string dumpJson(const Translation& translation, const DumpOptions& options) {
    return JsonDump(translation, options).write();
}

} // namespace phiscope::report
