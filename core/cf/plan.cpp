#include "core/cf/plan.h"

#include "core/cf/input_graph.h"
#include "core/spirv/branches.h"

namespace phiscope::cf {
namespace {

using spirv::BlockId;
using spv::Op;
using Number = FlowGraph::Block;

Plan emptyPlan(const spirv::Function& function, const InputGraph& input) {
    Plan plan{.first = function.firstBlock, .blocks = std::vector<Plan::Block>(function.blockCount)};
    for (const BlockId block : input.blocks) {
        if (block) {
            plan[block].isReachable = true;
        }
    }
    return plan;
}

bool isJoin(const FlowGraph& graph, Number number) {
    const auto sources = graph.predecessors(number);
    return sources.size() > 1 && sources[1] < number;
}

/// No plan can mend these.
void requireWholeBlocks(const spirv::Module& module, const InputGraph& input) {
    for (const BlockId block : input.blocks) {
        const spirv::InstructionId end = module[block].terminator;
        if (module[end].result() != 0 || module[end].opcode() == Op::OpStore || end == module[block].merge) {
            throw module.errorAt(end, "the block ends here without a branch or a return");
        }
    }
    if (!input.blocks.empty() && !input.graph.predecessors(0).empty()) {
        throw module.errorAt(module[input.blocks[input.graph.predecessors(0)[0]]].terminator,
                             "this branches to the function's first block, which only a call may enter");
    }
}

class Inference {
public:
    Inference(const spirv::Module& module, spirv::FunctionId function)
        : module_(module), input_(reducibleGraph(module, function)), plan_(emptyPlan(module[function], input_)) {}

    Plan run() {
        const auto count = static_cast<Number>(input_.blocks.size());
        for (Number number = 0; number < count; ++number) {
            if (input_.isHeader(number)) {
                addLoop(number);
            }
        }
        for (Number number = count; number-- > 1;) {
            addJoin(number);
        }
        for (Plan::Block& block : plan_.blocks) {
            if (!block.exits.empty()) {
                block.merge = block.exits.back();
                block.exits.pop_back();
            }
        }
        return std::move(plan_);
    }

private:
    BlockId blockFor(Number number) const {
        return input_.blocks[number] ? input_.blocks[number] : input_.loops[number].entries[0];
    }

    void addLoop(Number header) {
        plan_[blockFor(header)].headsLoop = true;
        const std::vector<BlockId>& entries = input_.loops[header].entries;
        for (std::uint32_t index = 0; index < entries.size(); ++index) {
            plan_[entries[index]].tangle = static_cast<std::uint32_t>(plan_.tangles.size());
            plan_[entries[index]].entry = index;
        }
        if (!entries.empty()) {
            plan_.tangles.push_back({entries, {}});
        }
    }

    /// The outermost loop that a block's dominator is in and the block is not.
    Number loopLeftFor(Number number) const {
        Number left = FlowGraph::noBlock;
        for (Number header = input_.loops[input_.graph.immediateDominator(number)].header;
             header != FlowGraph::noBlock && !input_.isInLoop(number, header); header = input_.loops[header].outer) {
            left = header;
        }
        return left;
    }

    /// A block with one way in could stay inside the loop, as the start of a break does. The loop's own test, and the
    /// merge that it was written with, read better behind it.
    bool readsAsExit(Number number, Number header) const {
        const spirv::InstructionId merge = module_[blockFor(header)].merge;
        if (merge && module_[merge].opcode() == Op::OpLoopMerge) {
            return module_.blockLabelled(module_[merge].operand(0)) == blockFor(number);
        }
        return plan_[blockFor(header)].exits.empty();
    }

    void addJoin(Number number) {
        const Number dominator = input_.graph.immediateDominator(number);
        // One block may branch to two entries of a cycle, which is one edge to its dispatcher.
        const bool pathsMeet = isJoin(input_.graph, number) || !input_.blocks[number];
        if (const Number header = loopLeftFor(number); header != FlowGraph::noBlock) {
            if (pathsMeet || readsAsExit(number, header)) {
                plan_[blockFor(header)].exits.push_back(blockFor(number));
            }
        } else if (pathsMeet) {
            Plan::Block& above = plan_[blockFor(dominator)];
            (input_.blocks[dominator] ? above.joins : plan_.tangles[above.tangle].joins).push_back(blockFor(number));
        }
    }

    const spirv::Module& module_;
    ReducibleGraph input_;
    Plan plan_;
};

} // namespace

Plan writtenPlan(const spirv::Module& module, spirv::FunctionId function) {
    const InputGraph input = inputGraph(module, function);
    requireWholeBlocks(module, input);
    Plan plan = emptyPlan(module[function], input);
    std::vector<bool> isNamed(plan.blocks.size());
    // Gives the block, if it is one of this function's that a run can get to.
    const auto name = [&](spirv::Id label) {
        const BlockId block = module.blockLabelled(label);
        if (!block || module[block].function != function || !plan[block].isReachable) {
            return BlockId();
        }
        isNamed[block.index - plan.first.index] = true;
        return block;
    };
    const auto noteBranch = [&](BlockId block) {
        if (!module[block].merge && (!plan.bareBranch || module[block].terminator < plan.bareBranch)) {
            plan.bareBranch = module[block].terminator;
        }
    };
    for (const BlockId block : input.blocks) {
        if (const spirv::InstructionId merge = module[block].merge) {
            Plan::Block& header = plan[block];
            header.headsLoop = module[merge].opcode() == Op::OpLoopMerge;
            header.headsSelection = !header.headsLoop;
            header.merge = name(module[merge].operand(0));
            header.continueTarget = header.headsLoop ? name(module[merge].operand(1)) : BlockId();
        }
        if (const auto& terminator = module[module[block].terminator]; terminator.opcode() == Op::OpSwitch) {
            spirv::forEachTarget(terminator, name);
            noteBranch(block);
        }
    }
    for (auto number = static_cast<Number>(input.blocks.size()); number-- > 0;) {
        const BlockId block = input.blocks[number];
        if (isJoin(input.graph, number) && !isNamed[block.index - plan.first.index]) {
            const BlockId dominator = input.blocks[input.graph.immediateDominator(number)];
            plan[dominator].joins.push_back(block);
            noteBranch(dominator);
        }
    }
    return plan;
}

Plan inferredPlan(const spirv::Module& module, spirv::FunctionId function) {
    return Inference(module, function).run();
}

} // namespace phiscope::cf
