// Breaches of the rules in section 2.11 of the SPIR-V specification, "Structured Control Flow".

#include "core/cf/fault_survey.h"
#include "core/spirv/branches.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <set>

namespace phiscope::cf {
namespace {

using spirv::BlockId;
using spirv::InstructionId;
using spv::Op;

void blameBranch(Fault& fault, BlockId from, BlockId to, std::string_view label) {
    fault.edges.push_back({.from = from, .to = to});
    fault.edges.back().label = label;
}

class StructureCheck {
public:
    explicit StructureCheck(FaultSurvey& survey)
        : survey_(survey), module_(survey.module), nest_(reducibleGraph(module_, survey.function, Edges::Structural)),
          owners_(survey.blocks.size()), depths_(survey.blocks.size()) {}

    void run() {
        // With a loop unannounced, every other rule would be judged against the wrong constructs.
        if (!checkLoops() || !findOwners()) {
            return;
        }
        for (const BlockId block : nest_.blocks) {
            if (block && !survey_.isFull()) {
                checkMerge(block);
                checkSelection(block);
                for (const BlockId target : survey_.successors(block)) {
                    checkExit(block, target);
                }
            }
        }
    }

private:
    const spirv::Instruction& terminatorOf(BlockId block) const { return module_[module_[block].terminator]; }
    bool isHeader(BlockId block) const { return block && module_[block].merge; }
    bool isLoop(BlockId block) const {
        return isHeader(block) && module_[module_[block].merge].opcode() == Op::OpLoopMerge;
    }
    bool isSwitch(BlockId block) const {
        return isHeader(block) && !isLoop(block) && terminatorOf(block).opcode() == Op::OpSwitch;
    }
    BlockId mergeOf(BlockId header) const { return module_.blockLabelled(module_[module_[header].merge].operand(0)); }
    BlockId continueOf(BlockId header) const {
        return isLoop(header) ? module_.blockLabelled(module_[module_[header].merge].operand(1)) : BlockId();
    }
    std::string_view kindOf(BlockId header) const {
        return isLoop(header) ? "loop" : isSwitch(header) ? "switch" : "selection";
    }
    BlockId ownerOf(BlockId block) const { return owners_[survey_.positionOf(block)]; }
    /// The header of the innermost construct that a block's terminator is in.
    BlockId constructAt(BlockId block) const { return isHeader(block) ? block : ownerOf(block); }
    bool isInNest(BlockId block) const { return survey_.numberIn(nest_, block) != FlowGraph::noBlock; }

    /// By dominance alone, a block that a branch reaches past a merge is inside the construct. Its author meant it to
    /// be behind, and so that branch is the one to blame.
    bool followsMergeOf(BlockId header, BlockId block) const {
        const BlockId merge = mergeOf(header);
        return survey_.dominates(nest_, header, merge) && merge != header &&
               std::ranges::any_of(survey_.predecessors(block), [&](BlockId from) {
                   return survey_.dominates(nest_, merge, from) && !survey_.dominates(nest_, block, from);
               });
    }

    /// False if the constructs nest past the limit, which the validator reports.
    bool findOwners() {
        for (FlowGraph::Block number = 1; number < nest_.blocks.size(); ++number) {
            const BlockId block = nest_.blocks[number];
            const BlockId dominator = nest_.blocks[nest_.graph.immediateDominator(number)];
            if (!block || !dominator) {
                continue;
            }
            BlockId owner = constructAt(dominator);
            if (owner && mergeOf(owner) == block) {
                owner = ownerOf(owner);
            }
            while (owner && followsMergeOf(owner, block)) {
                owner = ownerOf(owner);
            }
            owners_[survey_.positionOf(block)] = owner;
            depths_[survey_.positionOf(block)] = owner ? depths_[survey_.positionOf(owner)] + 1 : 0;
            if (depths_[survey_.positionOf(block)] > spirv::maxNesting) {
                return false;
            }
        }
        for (const BlockId header : nest_.blocks) {
            if (isHeader(header)) {
                namers_.emplace(mergeOf(header), header);
                if (isLoop(header) && continueOf(header) != header) {
                    namers_.emplace(continueOf(header), header);
                }
            }
        }
        return true;
    }

    /// The constructs that a branch from a block may leave, innermost first: its own, a switch, and a loop.
    std::vector<BlockId> leavable(BlockId block) const {
        std::vector<BlockId> found;
        bool hasSwitch = false;
        for (BlockId at = constructAt(block); at && (found.empty() || !isLoop(found.back())); at = ownerOf(at)) {
            if (found.empty() || isLoop(at) || (isSwitch(at) && !hasSwitch)) {
                found.push_back(at);
            }
            hasSwitch = hasSwitch || isSwitch(at);
        }
        return found;
    }

    void tellRole(Explainer& say, BlockId block, BlockId header) const {
        say << (mergeOf(header) == block ? "the merge of the " : "the continue target of the ") << kindOf(header)
            << " at " << header;
    }

    bool checkLoops() {
        bool areAnnounced = true;
        const ReducibleGraph& flow = survey_.flow;
        for (FlowGraph::Block number = 0; number < flow.blocks.size(); ++number) {
            const BlockId header = flow.blocks[number];
            if (!flow.isHeader(number) || isLoop(header)) {
                continue;
            }
            areAnnounced = false;
            if (header) {
                survey_.report(FaultKind::MissingLoopMerge, module_[header].terminator,
                               [&](Fault& fault) { describeUnannouncedLoop(fault, number); });
            } else {
                survey_.report(FaultKind::SeveralEntries, module_[flow.loops[number].entries[0]].first,
                               [&](Fault& fault) { describeTangle(fault, number); });
            }
        }
        return areAnnounced;
    }

    bool isOnCycle(BlockId block, FlowGraph::Block header) const {
        return survey_.isReachable(block) && survey_.flow.isInLoop(survey_.numberIn(survey_.flow, block), header);
    }

    void describeTangle(Fault& fault, FlowGraph::Block dispatcher) const {
        const std::vector<BlockId>& entries = survey_.flow.loops[dispatcher].entries;
        Explainer(survey_, fault) << entries << " are on one cycle, and each can be entered from outside it. A loop "
                                  << "must have a single header, so no merge instruction can describe this.";
        for (const BlockId entry : entries) {
            for (const BlockId from : survey_.predecessors(entry)) {
                if (survey_.isReachable(from) && !isOnCycle(from, dispatcher)) {
                    blameBranch(fault, from, entry, "enters the cycle");
                }
            }
        }
    }

    void describeUnannouncedLoop(Fault& fault, FlowGraph::Block number) const {
        const BlockId header = survey_.flow.blocks[number];
        std::vector<BlockId> latches;
        for (const BlockId from : survey_.predecessors(header)) {
            if (isOnCycle(from, number)) {
                latches.push_back(from);
                blameBranch(fault, from, header, "back edge");
            }
        }
        Explainer(survey_, fault) << latches << (latches.size() == 1 ? " branches" : " branch") << " back to " << header
                                  << ", which makes it a loop header, but it has no OpLoopMerge.";
        std::set<BlockId> exits;
        for (const BlockId block : survey_.blocks) {
            for (const BlockId target : isOnCycle(block, number) ? survey_.successors(block) : std::vector<BlockId>()) {
                if (!isOnCycle(target, number)) {
                    exits.insert(target);
                }
            }
        }
        if (latches.size() == 1 && exits.size() == 1 && !isHeader(header)) {
            fault.repair = {
                {module_[header].terminator,
                 false,
                 {fmt::format("OpLoopMerge {} {} None", survey_.nameOf(*exits.begin()), survey_.nameOf(latches[0]))}}};
        }
    }

    void checkMerge(BlockId header) {
        if (isHeader(header) && (mergeOf(header) == header || !survey_.dominates(nest_, header, mergeOf(header)))) {
            survey_.report(FaultKind::SharedMerge, module_[header].merge,
                           [&](Fault& fault) { describeSharedMerge(fault, header); });
        }
    }

    void describeSharedMerge(Fault& fault, BlockId header) const {
        const BlockId merge = mergeOf(header);
        const auto [first, last] = namers_.equal_range(merge);
        const auto other = std::find_if(first, last, [&](const auto& namer) { return namer.second != header; });
        Explainer say(survey_, fault);
        say << merge << (other != last ? " is both this " : " is this ") << kindOf(header) << "'s merge";
        if (other != last) {
            tellRole(say << " and ", merge, other->second);
            fault.edges.push_back(
                {other->second, merge, false, mergeOf(other->second) == merge ? "merge" : "continue"});
        } else {
            say << ", but a run can get there without going through " << header << " first";
        }
        say << ". The " << kindOf(header) << " at " << header << " needs a merge block of its own.";
        fault.edges.push_back({header, merge, false, "merge"});
        if (merge != header) {
            giveOwnMerge(fault, header);
        }
    }

    void giveOwnMerge(Fault& fault, BlockId header) const {
        const BlockId merge = mergeOf(header);
        const std::string fresh = survey_.freshName("merge_of", module_[header].label);
        std::vector<std::string> operands = survey_.operandsOf(module_[header].merge);
        operands[0] = fresh;
        fault.repair = {survey_.withOperands(module_[header].merge, operands)};
        std::set<std::string> moved;
        BlockId last = header;
        for (const BlockId from : survey_.predecessors(merge)) {
            if (isInNest(from) && std::ranges::count(leavable(from), header) != 0) {
                fault.repair.push_back(survey_.withOperand(module_[from].terminator, survey_.nameOf(merge), fresh));
                moved.insert(survey_.nameOf(from));
                last = std::max(last, from);
            }
        }
        ListingEdit block{InstructionId(module_[last].terminator.index + 1), false, {fresh + " = OpLabel"}};
        for (const InstructionId phi : moved.empty() ? std::vector<InstructionId>() : survey_.phisOf(merge)) {
            const std::string inner = survey_.freshName("part_of", module_[phi].result()) + "_" + fresh.substr(1);
            std::string& line = block.lines.emplace_back(
                fmt::format("{} = OpPhi {}", inner, survey_.listing.idName(module_[phi].type())));
            const std::vector<std::string> sources = survey_.operandsOf(phi);
            std::vector<std::string> kept;
            for (std::size_t at = 0; at + 1 < sources.size(); at += 2) {
                if (moved.contains(sources[at + 1])) {
                    line += fmt::format(" {} {}", sources[at], sources[at + 1]);
                } else {
                    kept.insert(kept.end(), {sources[at], sources[at + 1]});
                }
            }
            kept.insert(kept.end(), {inner, fresh});
            fault.repair.push_back(survey_.withOperands(phi, kept));
        }
        block.lines.push_back(moved.empty() ? "OpUnreachable" : "OpBranch " + survey_.nameOf(merge));
        fault.repair.push_back(std::move(block));
    }

    /// A branch two ways needs no merge instruction if one way is an exit, or leads where an earlier one does.
    void checkSelection(BlockId block) {
        const Op opcode = terminatorOf(block).opcode();
        if (opcode != Op::OpBranchConditional && opcode != Op::OpSwitch) {
            return;
        }
        std::size_t newTargets = 0;
        for (const BlockId target : survey_.successors(block)) {
            const bool isExit =
                namers_.contains(target) || survey_.numberIn(nest_, target) <= survey_.numberIn(nest_, block);
            newTargets += branchedTo_.insert(target).second && !isExit ? 1 : 0;
        }
        if (isSwitch(block)) {
            checkCases(block);
        } else if ((!isHeader(block) || isLoop(block)) && (opcode == Op::OpSwitch || newTargets == 2)) {
            survey_.report(FaultKind::MissingSelectionMerge, module_[block].terminator,
                           [&](Fault& fault) { describeBareSelection(fault, block); });
        }
    }

    /// Where the paths that part at a block meet again; if they never do, the last of its own targets.
    BlockId mergeFor(BlockId block) const {
        BlockId lastTarget;
        for (const BlockId candidate : nest_.blocks) {
            if (!candidate || candidate == nest_.blocks[0] || namers_.contains(candidate) ||
                nest_.blocks[nest_.graph.immediateDominator(survey_.numberIn(nest_, candidate))] != block) {
                continue;
            }
            const auto isForward = [&](BlockId from) { return !survey_.dominates(nest_, candidate, from); };
            if (std::ranges::count_if(survey_.predecessors(candidate), isForward) > 1) {
                return candidate;
            }
            lastTarget = lastTarget ? std::max(lastTarget, candidate) : candidate;
        }
        return lastTarget;
    }

    void describeBareSelection(Fault& fault, BlockId block) const {
        const std::vector<BlockId> targets = survey_.successors(block);
        Explainer say(survey_, fault);
        say << block << " branches to " << targets << " with no OpSelectionMerge to say where the paths meet. ";
        say << (terminatorOf(block).opcode() == Op::OpSwitch ? "A switch always needs one."
                : isLoop(block)
                    ? "Its OpLoopMerge would do only if one way led straight to the loop's merge or continue target."
                    : "Only a break or a continue may do without one.");
        for (const BlockId target : targets) {
            blameBranch(fault, block, target, "no merge declared");
        }
        const BlockId merge = mergeFor(block);
        if (!merge) {
            return;
        }
        ListingEdit added{module_[block].terminator, false, {}};
        if (isLoop(block)) {
            const std::string fresh = survey_.freshName("body_of", module_[block].label);
            added.lines = {"OpBranch " + fresh, fresh + " = OpLabel"};
            for (const BlockId target : targets) {
                for (const InstructionId phi : survey_.phisOf(target)) {
                    fault.repair.push_back(survey_.withOperand(phi, survey_.nameOf(block), fresh));
                }
            }
        }
        added.lines.push_back(fmt::format("OpSelectionMerge {} None", survey_.nameOf(merge)));
        fault.repair.push_back(std::move(added));
    }

    /// By each case of a switch, the one that it falls into.
    std::map<BlockId, BlockId> fallthroughs(BlockId header) const {
        std::map<BlockId, BlockId> found;
        const std::vector<BlockId> cases = survey_.successors(header);
        for (const BlockId target : cases) {
            for (const BlockId from : survey_.predecessors(target)) {
                if (target == mergeOf(header) || from == header || !survey_.dominates(nest_, header, from) ||
                    ownerOf(target) != header) {
                    continue;
                }
                const BlockId source = nest_.blocks[nest_.graph.highestDominatorFrom(
                    survey_.numberIn(nest_, from), survey_.numberIn(nest_, header) + 1)];
                if (source != target && std::ranges::binary_search(cases, source)) {
                    found[source] = target;
                }
            }
        }
        return found;
    }

    void checkCases(BlockId header) {
        const std::map<BlockId, BlockId> fallsInto = fallthroughs(header);
        const BlockId defaultCase = module_.blockLabelled(terminatorOf(header).operand(1));
        std::vector<BlockId> listed;
        for (const spirv::SwitchCase& each : spirv::switchCases(terminatorOf(header))) {
            listed.push_back(module_.blockLabelled(each.target));
        }
        const auto nextOf = [&](BlockId from) { return fallsInto.contains(from) ? fallsInto.at(from) : BlockId(); };
        const bool defaultIsListed = std::ranges::count(listed, defaultCase) != 0;
        for (std::size_t at = 0; at < listed.size(); ++at) {
            BlockId next = nextOf(listed[at]);
            next = next == defaultCase && !defaultIsListed ? nextOf(next) : next;
            const BlockId following = at + 1 < listed.size() ? listed[at + 1] : BlockId();
            if (next && following != listed[at] && following != next) {
                return survey_.report(FaultKind::CaseOrder, module_[header].terminator, [&](Fault& fault) {
                    Explainer(survey_, fault) << "The case at " << listed[at] << " falls through into the case at "
                                              << next << ", so the OpSwitch must list that one directly after it.";
                    fault.edges.push_back({listed[at], next, false, "falls through"});
                    reorderCases(fault, header, listed, fallsInto);
                });
            }
        }
    }

    void reorderCases(Fault& fault, BlockId header, std::span<const BlockId> listed,
                      const std::map<BlockId, BlockId>& fallsInto) const {
        std::set<BlockId> fallenInto;
        for (const auto& [from, to] : fallsInto) {
            if (!fallenInto.insert(to).second) {
                return;
            }
        }
        std::map<BlockId, std::size_t> ranks;
        for (BlockId at : survey_.successors(header)) {
            for (bool goesOn = !fallenInto.contains(at); goesOn; at = goesOn ? fallsInto.at(at) : at) {
                ranks.try_emplace(at, ranks.size());
                goesOn = fallsInto.contains(at);
            }
        }
        const std::vector<std::string> operands = survey_.operandsOf(module_[header].terminator);
        std::multimap<std::size_t, std::string> pairs;
        for (std::size_t at = 0; at < listed.size() && ranks.contains(listed[at]); ++at) {
            pairs.emplace(ranks[listed[at]], operands[2 + 2 * at] + " " + operands[3 + 2 * at]);
        }
        std::vector<std::string> reordered{operands[0], operands[1]};
        for (const auto& [rank, pair] : pairs) {
            reordered.push_back(pair);
        }
        if (pairs.size() == listed.size()) {
            fault.repair = {survey_.withOperands(module_[header].terminator, reordered)};
        }
    }

    void checkExit(BlockId from, BlockId to) {
        const bool goesBack = survey_.dominates(nest_, to, from);
        if (goesBack ? !isLoop(to) || survey_.dominates(nest_, continueOf(to), from)
                     : ownerOf(to) == constructAt(from)) {
            return;
        }
        const std::vector<BlockId> ways = leavable(from);
        const auto leadsThere = [&](BlockId header) { return mergeOf(header) == to || continueOf(header) == to; };
        if (!ways.empty() && std::ranges::none_of(ways, leadsThere)) {
            survey_.report(FaultKind::IllegalExit, module_[from].terminator,
                           [&](Fault& fault) { describeExit(fault, from, to, ways); });
        }
    }

    void describeExit(Fault& fault, BlockId from, BlockId to, std::span<const BlockId> ways) const {
        Explainer say(survey_, fault);
        say << from << " branches to " << to;
        if (survey_.dominates(nest_, to, from)) {
            say << ", a loop's header, without going through its continue target " << continueOf(to);
        } else {
            if (const auto namer = namers_.find(to); namer != namers_.end()) {
                tellRole(say << ", ", to, namer->second);
                say << ",";
            }
            say << " and so leaves the " << kindOf(ways[0]) << " at " << ways[0] << " illegally";
        }
        say << ". From here a branch may leave only for ";
        for (const BlockId header : ways) {
            say << (header == ways[0] ? "" : ", or for ") << mergeOf(header) << ", ";
            tellRole(say, mergeOf(header), header);
            if (isLoop(header)) {
                say << ", or for its continue target " << continueOf(header);
            }
        }
        say << ". To get further, take one of those and test a flag there.";
        blameBranch(fault, from, to, "illegal exit");
    }

    FaultSurvey& survey_;
    const spirv::Module& module_;
    const ReducibleGraph nest_;
    /// By position, the header of the innermost construct that a block is in. A header is not in its own.
    std::vector<BlockId> owners_;
    std::vector<std::uint32_t> depths_;
    /// By a merge block or a continue target, the headers that name it.
    std::multimap<BlockId, BlockId> namers_;
    std::set<BlockId> branchedTo_;
};

} // namespace

void findStructureFaults(FaultSurvey& survey) {
    // Kernels need no structure.
    if (survey.module.declares(spv::Capability::Shader) || !survey.module.declares(spv::Capability::Kernel)) {
        StructureCheck(survey).run();
    }
}

} // namespace phiscope::cf
