#include "core/dump/dump.h"

#include "core/explain/compact/form.h"
#include "core/explain/links.h"
#include "core/explain/phi_summary.h"
#include "core/explain/sentence.h"
#include "core/explain/state_text.h"
#include "core/explain/tree_text.h"
#include "core/ir/printer.h"
#include "core/spirv/listing.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>
#include <utility>

namespace phiscope::report {
namespace {

constexpr std::size_t resultColumn = 16;
constexpr std::size_t commentColumn = 72;
constexpr std::size_t wordsPerLine = 8;
/// Deeper levels are not indented further, so that a dump's size does not grow with the square of the nesting.
constexpr std::size_t deepestIndent = 40;

class Dump {
public:
    Dump(const Translation& translation, const DumpOptions& options)
        : translation_(translation), source_(*translation.spirv), module_(translation.ir), listing_(source_),
          views_(options.views), messages_(options.messages.empty() ? translation.diagnostics : options.messages),
          notes_(placeNotes(translation, options.notes)) {
        for (const PlacedNote& note : notes_) {
            notesOn_.emplace(note.target.ref, note.note.text.empty() ? "bookmark" : "note: " + note.note.text);
        }
        const spirv::FunctionId only = translation.findFunction(options.function);
        isWhole_ = !only;
        for (spirv::FunctionId function(0); function.index < module_.functions().size(); ++function.index) {
            if (isWhole_ || function == only) {
                functions_.push_back(function);
            }
        }
    }

    std::string write() {
        const trace::History& history = translation_.history;
        if (!history.steps.empty() && translation_.current != history.lastStep()) {
            line(0, fmt::format("; Step {} of {}: {}", translation_.current.index + 1, history.steps.size(),
                                sentenceAt(translation_.current)));
        }
        section(!tablesAt(history, translation_.current).empty(), "State", &Dump::writeState);
        section(!notes_.empty(), "Notes", &Dump::writeNotes);
        section(views_.listing, "SPIR-V", &Dump::writeListing);
        section(views_.tree, "Control-flow tree", &Dump::writeTree);
        section(views_.phis, "Phis", &Dump::writePhis);
        section(views_.ssa, "SSA", &Dump::writeSsa);
        return std::move(text_);
    }

private:
    void section(bool isWanted, std::string_view title, void (Dump::*writer)()) {
        if (isWanted) {
            text_ += fmt::format("{}; ---- {} ----\n", text_.empty() ? "" : "\n", title);
            (this->*writer)();
        }
    }

    /// A line break in a name or a note would end the comment that it stands in, so it is spelt out.
    void line(std::size_t depth, std::string_view content) {
        text_.append(2 * std::min(depth, deepestIndent), ' ');
        for (const char character : content) {
            if (character == '\n' || character == '\r' || character == '\0') {
                text_ += character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\0";
            } else {
                text_ += character;
            }
        }
        text_ += '\n';
    }

    void writeNotesOn(const text::Ref& ref, std::size_t depth) {
        for (auto [note, end] = notesOn_.equal_range(ref); note != end; ++note) {
            line(depth, "; ^ " + note->second);
        }
    }

    void writeState() {
        for (const trace::StateTable* table : tablesAt(translation_.history, translation_.current)) {
            const std::vector<trace::StateRow> rows = trace::rowsAt(*table, translation_.current);
            const StateLayout layout(translation_, listing_, *table, rows);
            line(0, "; " + table->title);
            line(0, "; " + layout.heading().text());
            for (const trace::StateRow& row : rows) {
                line(0, "; " + layout.line(row).text());
            }
        }
    }

    void writeNotes() {
        for (const PlacedNote& note : notes_) {
            line(0, fmt::format("; {} {}", note.note.text.empty() ? "Bookmark on" : "On",
                                describeTarget(translation_, listing_, note)));
            for (std::string_view rest = note.note.text; !rest.empty();) {
                const std::size_t length = std::min(rest.find('\n'), rest.size());
                line(0, fmt::format(";   | {}", rest.substr(0, length)));
                rest.remove_prefix(std::min(length + 1, rest.size()));
            }
        }
    }

    std::string sentenceAt(trace::StepId step) const {
        return sentence(translation_, listing_, translation_.history[step]).text();
    }
    bool hasHappened(trace::StepId step) const { return step <= translation_.current; }

    /// By instruction, what is said beside it.
    std::multimap<spirv::InstructionId, std::string> annotations() const {
        std::multimap<spirv::InstructionId, std::string> notes;
        for (const Diagnostic& diagnostic : messages_) {
            notes.emplace(diagnostic.instruction,
                          (diagnostic.severity == Severity::Error ? "error: " : "warning: ") + diagnostic.message);
        }
        for (cf::BranchId id(0); id.index < translation_.tree.branches.size(); ++id.index) {
            if (const cf::Branch& branch = translation_.tree[id]; hasHappened(branch.step)) {
                notes.emplace(source_[branch.from].terminator, printBranch(translation_, listing_, id).text());
            }
        }
        for (const ir::NodeId block : module_.blocksIn(ir::Module::root())) {
            if (const spirv::BlockId ends = module_[block].from.ends) {
                notes.emplace(source_[ends].first, ir::blockName(module_, block));
            }
            for (const ir::ValueId value : module_.instructions(block)) {
                if (!ir::isJump(module_[value].op)) {
                    notes.emplace(module_[value].origin, ir::printInstruction(module_, value, false).text());
                }
            }
        }
        return notes;
    }

    void writeListing() {
        line(0, fmt::format("; Version: {}.{}", source_.version().major, source_.version().minor));
        const auto notes = annotations();
        const spirv::InstructionId end(isWhole_ ? source_.instructions().size()
                                                : source_[functions_[0]].last.index + 1);
        for (auto id = isWhole_ ? spirv::InstructionId(0) : source_[functions_[0]].first; id < end; ++id.index) {
            std::string code = listing_.line(id).text();
            const std::size_t opcodeAt = source_[id].result() != 0 ? code.find(" = ") + 3 : 0;
            code.insert(0, resultColumn - std::min(opcodeAt, resultColumn), ' ');
            // A string of the module may hold line breaks, which the assembler needs as they are.
            text_ += code;
            std::size_t column = code.size();
            const auto [first, last] = notes.equal_range(id);
            for (auto note = first; note != last; ++note) {
                text_.append(commentColumn - std::min(std::exchange(column, 0), commentColumn), ' ');
                line(0, " ; " + note->second);
            }
            text_ += first == last ? "\n" : "";
            writeNotesOn(id, resultColumn / 2);
        }
        if (isWhole_) {
            writeUnparsed();
        }
    }

    void writeUnparsed() {
        auto words = source_.unparsedWords();
        if (!words.empty()) {
            line(0, "; The rest could not be parsed: " + source_.problems().back().message);
        }
        for (; !words.empty(); words = words.subspan(std::min(wordsPerLine, words.size()))) {
            line(0, fmt::format("; {:08x}", fmt::join(words.first(std::min(wordsPerLine, words.size())), " ")));
        }
    }

    void writeTree() {
        const cf::Tree& tree = translation_.tree;
        for (const spirv::FunctionId function : functions_) {
            std::vector<std::pair<cf::NodeId, std::size_t>> pending{{tree.functions[function.index], 0}};
            while (!pending.empty()) {
                const auto [id, depth] = pending.back();
                pending.pop_back();
                if (!id || !hasHappened(tree[id].step)) {
                    continue;
                }
                std::string row = printTreeNode(translation_, listing_, id).text();
                for (std::uint32_t index = 0; index < tree[id].branchCount; ++index) {
                    if (const cf::BranchId branch(tree[id].firstBranch.index + index); hasHappened(tree[branch].step)) {
                        row += (index == 0 ? "  ; " : ", ") + printBranch(translation_, listing_, branch).text();
                    }
                }
                line(depth, row);
                writeNotesOn(id, depth);
                for (std::uint32_t index = 0; index < tree[id].branchCount; ++index) {
                    writeNotesOn(cf::BranchId(tree[id].firstBranch.index + index), depth);
                }
                for (const cf::NodeId child : tree[id].children | std::views::reverse) {
                    pending.emplace_back(child, depth + 1);
                }
            }
        }
    }

    void writePhis() {
        const trace::Lifetimes lifetimes(translation_.history, module_);
        const std::size_t before = text_.size();
        for (const spirv::FunctionId function : functions_) {
            const ir::Function& described = module_.functions()[function.index];
            const std::vector<PhiGroup> groups = phiGroups(module_, described.node);
            if (!groups.empty()) {
                line(0, "function " + described.name);
            }
            for (const PhiGroup& group : groups) {
                for (const ir::ValueId phi : group.leaves) {
                    writePhi(phi, walkOf(translation_.history, lifetimes, phi));
                }
            }
        }
        if (text_.size() == before) {
            line(0, "; none");
        }
    }

    void writePhi(ir::ValueId phi, trace::StepId walk) {
        const ir::NodeId block = module_[phi].block;
        const std::string role = ir::blockRole(module_, block);
        line(1, fmt::format("{} in {}{}", ir::valueName(module_, phi), ir::blockName(module_, block),
                            role.empty() ? "" : " (" + role + ")"));
        for (std::uint32_t index = 0; index < module_.operands(phi).size(); ++index) {
            const PhiSource source = phiSource(module_, phi, index);
            line(2, fmt::format("{}, {}: {}", ir::blockName(module_, source.predecessor), source.condition.text(),
                                source.expression.text()));
        }
        if (walk) {
            writeWalk(walk);
        }
    }

    /// A walk that placed a phi further up stops there, since that phi has an entry of its own.
    void writeWalk(trace::StepId walk) {
        const trace::History& history = translation_.history;
        std::vector<std::pair<trace::StepId, std::size_t>> pending{{walk, 0}};
        while (!pending.empty()) {
            const auto [id, depth] = pending.back();
            pending.pop_back();
            if (!hasHappened(id)) {
                continue;
            }
            const trace::StepId last = history.lastInside(id);
            const bool placesOther =
                id != walk && history[last].kind == trace::StepKind::WalkPlacePhi && history[last].parent == id;
            line(2, "; " + std::string(2 * std::min(depth, deepestIndent), ' ') +
                        sentenceAt(placesOther && hasHappened(last) ? last : id));
            const auto children = placesOther ? std::vector<trace::StepId>() : history.children(id);
            for (const trace::StepId child : children | std::views::reverse) {
                pending.emplace_back(child, depth + 1);
            }
        }
    }

    void writeSsa() {
        const ir::NodeId node = isWhole_ ? ir::Module::root() : module_.functions()[functions_[0].index].node;
        if (!views_.isSsaCompact) {
            const std::vector<ir::Row> rows = ir::outline(module_, node);
            for (const ir::Row& row : rows) {
                writeRow(row, ir::printRow(module_, row), &row == rows.data());
            }
            return;
        }
        const compact::Form form(module_, node);
        const trace::History& history = translation_.history;
        const std::vector<compact::Line> lines =
            form.lines(history.steps.empty() ? std::vector<text::Ref>() : subjectsOf(history[translation_.current]));
        for (const compact::Line& each : lines) {
            writeRow(each.row, form.print(each), &each == lines.data());
            for (const text::Ref& part : notesOn_.empty() ? std::vector<text::Ref>() : form.partsOf(each)) {
                writeNotesOn(part, each.row.depth);
            }
        }
    }

    void writeRow(const ir::Row& row, const text::StyledText& printed, bool isFirst) {
        text_ += row.kind == ir::RowKind::Open && row.depth == 0 && !isFirst ? "\n" : "";
        line(row.depth, printed.text());
        if (row.kind != ir::RowKind::SecondArm && row.kind != ir::RowKind::Close) {
            writeNotesOn(row.ref(), row.depth);
        }
    }

    const Translation& translation_;
    const spirv::Module& source_;
    const ir::Module& module_;
    spirv::Listing listing_;
    DumpViews views_;
    const std::vector<Diagnostic>& messages_;
    const std::vector<PlacedNote> notes_;
    std::multimap<text::Ref, std::string> notesOn_;
    std::vector<spirv::FunctionId> functions_;
    bool isWhole_ = true;
    std::string text_;
};

} // namespace

std::string dumpText(const Translation& translation, const DumpOptions& options) {
    return Dump(translation, options).write();
}

} // namespace phiscope::report
