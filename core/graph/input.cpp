#include "core/graph/input.h"

#include "core/spirv/branches.h"
#include "core/spirv/case_text.h"
#include "core/spirv/listing.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <set>
#include <utility>

namespace phiscope::graph {
namespace {

using spv::Op;
using text::Style;
using text::StyledText;

/// A longer run of ordinary instructions starts folded.
constexpr std::size_t longestOpenRun = 4;
constexpr std::size_t longestCaseList = 20;
/// In lines.
constexpr std::size_t longestExplanation = 10;
constexpr std::uint32_t none = UINT32_MAX;

struct Target {
    std::uint32_t block = 0;
    std::string label;
};

/// Blocks are numbered by their position in the function.
struct Block {
    std::vector<Target> targets;
    std::uint32_t merge = none;
    std::uint32_t continueTarget = none;
    bool isLoopHeader = false;
    bool isLoopMerge = false;
    bool isContinueTarget = false;
    bool isReachable = false;
    /// In reading order.
    std::uint32_t position = none;
    /// The selection header that it is the first block of an arm of, and where that arm ends.
    std::uint32_t armOf = none;
    std::uint32_t armEnd = 0;
    BoxId box;
};

using FaultWords = std::set<std::string>;

class InputMaker {
public:
    explicit InputMaker(const InputSource& source)
        : source_(source), module_(source.module), function_(module_[source.function]), blocks_(function_.blockCount) {}

    Diagram make() {
        for (std::uint32_t at = 0; at < blocks_.size(); ++at) {
            readBranches(at);
        }
        findReachable();
        findOrder();
        readFaults();
        addBoxes();
        for (const std::uint32_t at : order_) {
            addEdges(at);
        }
        for (const auto& [ends, words] : faultyEdges_) {
            addEdge(ends.first, {ends.second, ""}, EdgeKind::Claim, words);
        }
        return std::move(diagram_);
    }

private:
    const spirv::Block& input(std::uint32_t at) const {
        return module_[spirv::BlockId(function_.firstBlock.index + at)];
    }

    std::uint32_t numberOf(spirv::Id label) const { return numberOf(module_.blockLabelled(label)); }

    std::uint32_t numberOf(spirv::BlockId block) const {
        return block && module_[block].function == source_.function ? block.index - function_.firstBlock.index : none;
    }

    void readBranches(std::uint32_t at) {
        Block& block = blocks_[at];
        if (input(at).merge) {
            const spirv::Instruction& merge = module_[input(at).merge];
            block.merge = numberOf(merge.operand(0));
            block.isLoopHeader = merge.opcode() == Op::OpLoopMerge;
            block.continueTarget = block.isLoopHeader ? numberOf(merge.operand(1)) : none;
        }
        if (block.isLoopHeader && block.merge != none) {
            blocks_[block.merge].isLoopMerge = true;
        }
        if (block.continueTarget != none) {
            blocks_[block.continueTarget].isContinueTarget = true;
        }
        if (input(at).terminator) {
            block.targets = targetsOf(module_[input(at).terminator]);
        }
    }

    /// One for each block, with all the words that lead to it.
    std::vector<Target> targetsOf(const spirv::Instruction& terminator) const {
        std::vector<Target> targets;
        std::unordered_map<std::uint32_t, std::size_t> known;
        const auto add = [&](spirv::Id label, const std::string& prefix, const std::string& word) {
            const auto [found, isNew] = known.try_emplace(numberOf(label), targets.size());
            if (isNew) {
                targets.push_back({numberOf(label), prefix + word});
            } else if (std::string& words = targets[found->second].label; !words.ends_with("…")) {
                words += ", " + (words.size() < longestCaseList ? word : "…");
            }
        };
        if (terminator.opcode() == Op::OpBranch) {
            add(terminator.operand(0), "", "");
        } else if (terminator.opcode() == Op::OpBranchConditional) {
            add(terminator.operand(1), "", "true");
            add(terminator.operand(2), "", "false");
        } else if (terminator.opcode() == Op::OpSwitch) {
            for (const spirv::SwitchCase& branch : spirv::switchCases(terminator)) {
                add(branch.target, "case ", spirv::caseText(module_, terminator, branch.literal));
            }
            add(terminator.operand(1), "", "default");
        }
        std::erase_if(targets, [](const Target& target) { return target.block == none; });
        return targets;
    }

    void readFaults() {
        for (const cf::Fault& fault : source_.faults) {
            faultsAt_.emplace(fault.instruction, &fault);
            named_.insert(fault.instruction.index);
            for (const text::Span& span : fault.explanation.spans()) {
                if (const auto* instruction = std::get_if<spirv::InstructionId>(&span.ref)) {
                    named_.insert(instruction->index);
                }
            }
            for (const cf::FaultEdge& edge : fault.edges) {
                const std::pair ends(numberOf(edge.from), numberOf(edge.to));
                if (ends.first != none && ends.second != none) {
                    (edge.isBranch ? faultyBranches_ : faultyEdges_)[ends].insert(edge.label);
                }
            }
        }
    }

    void findReachable() {
        std::vector<std::uint32_t> pending(blocks_.empty() ? 0 : 1, 0);
        while (!pending.empty()) {
            Block& block = blocks_[pending.back()];
            pending.pop_back();
            if (!std::exchange(block.isReachable, true)) {
                std::ranges::transform(block.targets, std::back_inserter(pending), &Target::block);
            }
        }
    }

    /// Reverse postorder, with merge blocks and continue targets searched first, so that they end up behind their
    /// constructs. Blocks that nothing names follow the rest.
    void findOrder() {
        std::vector<bool> isSeen(blocks_.size());
        for (std::uint32_t root = 0; root < blocks_.size(); ++root) {
            std::vector<std::uint32_t> finished;
            std::vector<std::pair<std::uint32_t, bool>> pending{{root, false}};
            while (!pending.empty()) {
                const auto [at, isLeaving] = pending.back();
                pending.pop_back();
                if (isLeaving) {
                    finished.push_back(at);
                } else if (at != none && !isSeen[at]) {
                    isSeen[at] = true;
                    pending.emplace_back(at, true);
                    for (const Target& target : blocks_[at].targets) {
                        pending.emplace_back(target.block, false);
                    }
                    pending.emplace_back(blocks_[at].continueTarget, false);
                    pending.emplace_back(blocks_[at].merge, false);
                }
            }
            order_.insert(order_.end(), finished.rbegin(), finished.rend());
        }
        for (std::uint32_t position = 0; position < order_.size(); ++position) {
            blocks_[order_[position]].position = position;
        }
    }

    void findArms(std::uint32_t header, std::uint32_t end) {
        std::vector<std::uint32_t> starts;
        for (const Target& target : blocks_[header].targets) {
            const std::uint32_t position = blocks_[target.block].position;
            if (position > blocks_[header].position && position < end) {
                starts.push_back(position);
            }
        }
        std::ranges::sort(starts, std::greater());
        for (const std::uint32_t start : starts) {
            blocks_[order_[start]].armOf = header;
            blocks_[order_[start]].armEnd = std::exchange(end, start);
        }
    }

    /// Each construct and each arm becomes a group. One that would reach past the group around it is cut short.
    void addBoxes() {
        std::vector<std::pair<BoxId, std::uint32_t>> open{{BoxId(), none}};
        const auto openUntil = [&](std::uint32_t end) {
            open.emplace_back(diagram_.add(BoxKind::Group, open.back().first), std::min(end, open.back().second));
        };
        for (const std::uint32_t at : order_) {
            Block& block = blocks_[at];
            while (open.back().second <= block.position) {
                open.pop_back();
            }
            if (block.armOf != none) {
                openUntil(block.armEnd);
            }
            if (block.merge != none && blocks_[block.merge].position > block.position) {
                openUntil(blocks_[block.merge].position);
                if (!block.isLoopHeader) {
                    findArms(at, open.back().second);
                }
            }
            block.box = diagram_.add(BoxKind::Block, open.back().first, input(at).first);
            diagram_[block.box].isUnreachable = !block.isReachable;
            addRows(at);
        }
    }

    std::string_view roleOf(std::uint32_t at) const {
        const Block& block = blocks_[at];
        return !block.isReachable       ? " never reached"
               : !input(at).terminator  ? " has no terminator"
               : block.isLoopHeader     ? " loop header"
               : block.isContinueTarget ? " continue"
               : at == 0                ? " entry"
                                        : "";
    }

    void addLine(BoxId box, spirv::InstructionId id, const text::Ref& fold = {}) {
        StyledText line = source_.listing.line(id);
        const int columns = columnsOf(line);
        diagram_.addRow(box, {.ref = id, .text = std::move(line), .fold = fold, .isFaulty = faultsAt_.contains(id)},
                        columns);
        addExplanations(box, id);
    }

    void addExplanations(BoxId box, spirv::InstructionId id) {
        for (auto [fault, end] = faultsAt_.equal_range(id); fault != end; ++fault) {
            diagram_[box].isFaulty = true;
            for (StyledText& line :
                 wrapUnderMark("✗ ", fault->second->explanation, Style::Error, maxColumns - 4, longestExplanation)) {
                const int columns = columnsOf(line);
                diagram_.addRow(box, {.ref = id, .text = std::move(line), .isFaulty = true}, columns);
            }
        }
    }

    void addRows(std::uint32_t at) {
        const spirv::Block& block = input(at);
        const BoxId box = blocks_[at].box;
        StyledText title;
        title.add(source_.listing.idName(block.label), Style::Block, block.first).add(roleOf(at), Style::Comment);
        diagram_.addFixedRow(box, title, block.first);
        addExplanations(box, block.first);
        const std::uint32_t end = block.terminator          ? block.terminator.index + 1
                                  : at + 1 < blocks_.size() ? input(at + 1).first.index
                                                            : function_.last.index + 1;
        std::vector<spirv::InstructionId> run;
        for (spirv::InstructionId id(block.first.index + 1); id.index < end; ++id.index) {
            const Op opcode = module_[id].opcode();
            if (opcode == Op::OpPhi || id == block.merge || id == block.terminator || named_.contains(id.index)) {
                addRun(box, std::exchange(run, {}));
                addLine(box, id);
            } else if (opcode != Op::OpLine && opcode != Op::OpNoLine) {
                run.push_back(id);
            }
        }
        addRun(box, run);
    }

    void addRun(BoxId box, const std::vector<spirv::InstructionId>& run) {
        const bool isLong = run.size() > longestOpenRun;
        if (!isLong || source_.folds.isToggled(run.front())) {
            for (const spirv::InstructionId id : run) {
                addLine(box, id, isLong && id == run.front() ? text::Ref(id) : text::Ref());
            }
            return;
        }
        Row row{.ref = run.front(), .fold = run.front(), .isFolded = true};
        row.text.add(fmt::format("{} instructions", run.size()), Style::Comment);
        const Place place = diagram_.addRow(box, row, columnsOf(row.text));
        for (const spirv::InstructionId id : run) {
            diagram_.cover(id, place);
        }
    }

    EdgeKind kindOf(const Block& from, const Block& to) const {
        return to.position <= from.position                             ? EdgeKind::Back
               : to.isLoopMerge                                         ? EdgeKind::Break
               : to.isContinueTarget && to.position > from.position + 1 ? EdgeKind::Continue
                                                                        : EdgeKind::Flow;
    }

    void addEdge(std::uint32_t from, const Target& target, EdgeKind kind, const FaultWords& words = {}) {
        const Block& to = blocks_[target.block];
        Edge edge{.from = blocks_[from].box, .to = to.box, .kind = kind};
        edge.source = input(from).first;
        edge.target = input(target.block).first;
        if (!target.label.empty() || !words.empty()) {
            edge.isLabelledAtHead = to.armOf == from && kind != EdgeKind::Structure;
            edge.label = diagram_.add(BoxKind::Label, {}, edge.target);
            diagram_[edge.label].isFaulty = !words.empty();
        }
        if (!target.label.empty()) {
            diagram_.addFixedRow(edge.label, StyledText().add(target.label, Style::Comment), edge.target);
        }
        for (const std::string& word : words) {
            diagram_.addFixedRow(edge.label, StyledText().add("✗ " + word, Style::Error), edge.target);
        }
        diagram_.edges.push_back(edge);
    }

    void addEdges(std::uint32_t at) {
        const Block& block = blocks_[at];
        for (const Target& target : block.targets) {
            if (const auto faulty = faultyBranches_.find({at, target.block}); faulty != faultyBranches_.end()) {
                addEdge(at, target, EdgeKind::Fault, faulty->second);
            } else {
                addEdge(at, target, kindOf(block, blocks_[target.block]));
            }
        }
        for (const Target& named : {Target{block.continueTarget, "continue"}, Target{block.merge, "merge"}}) {
            if (source_.withStructure && named.block != none && named.block != at) {
                addEdge(at, named, EdgeKind::Structure);
            }
        }
    }

    const InputSource& source_;
    const spirv::Module& module_;
    const spirv::Function& function_;
    std::vector<Block> blocks_;
    std::vector<std::uint32_t> order_;
    std::multimap<spirv::InstructionId, const cf::Fault*> faultsAt_;
    /// The instructions that a fault speaks of, which are never folded away.
    std::unordered_set<std::uint32_t> named_;
    // By the numbers of the blocks at their ends.
    std::map<std::pair<std::uint32_t, std::uint32_t>, FaultWords> faultyBranches_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, FaultWords> faultyEdges_;
    Diagram diagram_;
};

} // namespace

Diagram inputDiagram(const InputSource& source) {
    return InputMaker(source).make();
}

} // namespace phiscope::graph
