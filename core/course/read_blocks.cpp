#include "core/course/read_blocks.h"

#include "core/spirv/branches.h"
#include "core/spirv/case_text.h"
#include "core/spirv/debug_info.h"

#include <algorithm>
#include <utility>

namespace phiscope::course {
namespace {

using spv::Op;

/// Until `ordered`, a block's id is its position in the function, and one that is gone covers nothing.
class BlockReader {
public:
    BlockReader(const spirv::Module& module, spirv::FunctionId function)
        : module_(module), function_(function), blocks_(module[function].blockCount) {}

    std::vector<Block> read() {
        for (BlockId id(0); id.index < blocks_.size(); ++id.index) {
            readExits(id);
        }
        const std::vector<BlockId> order = reversePostorder();
        for (const BlockId id : order) {
            for (const Exit& exit : at(id).exits) {
                at(exit.to).predecessors.push_back(id);
            }
        }
        for (const BlockId id : order) {
            if (at(id).name.empty() && at(id).predecessors.size() == 1 && !hasPhi(id) && !joinPredecessor(id)) {
                bypass(id);
            }
        }
        return ordered(order);
    }

private:
    Block& at(BlockId id) { return blocks_[id.index]; }

    void addExit(BlockId from, spirv::Id label, const std::string& prefix, const std::string& word) {
        const spirv::BlockId target = module_.blockLabelled(label);
        if (!target || module_[target].function != function_ || target == module_[function_].firstBlock) {
            throw module_.errorAt(module_[at(from).covers.front()].terminator,
                                  "this branch leads to no block that may be branched to");
        }
        const BlockId to(target.index - module_[function_].firstBlock.index);
        constexpr std::size_t longestLabel = 20;
        std::vector<Exit>& exits = at(from).exits;
        const auto known = std::ranges::find(exits, to, &Exit::to);
        if (known == exits.end()) {
            exits.push_back({to, prefix + word, label});
        } else if (!known->label.ends_with("…")) {
            known->label += ", " + (known->label.size() < longestLabel ? word : "…");
        }
    }

    void readExits(BlockId id) {
        const spirv::BlockId own(module_[function_].firstBlock.index + id.index);
        at(id).covers = {own};
        at(id).name = module_.name(module_[own].label);
        if (!module_[own].terminator) {
            throw module_.errorAt(module_[own].first, "this block has no terminator");
        }
        const spirv::Instruction& terminator = module_[module_[own].terminator];
        if (terminator.opcode() == Op::OpBranch) {
            addExit(id, terminator.operand(0), "", "");
        } else if (terminator.opcode() == Op::OpBranchConditional) {
            addExit(id, terminator.operand(1), "", "true");
            addExit(id, terminator.operand(2), "", "false");
        } else if (terminator.opcode() == Op::OpSwitch) {
            for (const spirv::SwitchCase& branch : spirv::switchCases(terminator)) {
                addExit(id, branch.target, "case ", spirv::caseText(module_, terminator, branch.literal));
            }
            addExit(id, terminator.operand(1), "", "default");
        }
    }

    /// Searching the latest successor first keeps the order of the text wherever that is a reverse postorder.
    std::vector<BlockId> reversePostorder() {
        std::vector<BlockId> order;
        std::vector<bool> isSeen(blocks_.size());
        std::vector<std::pair<BlockId, bool>> pending{{BlockId(0), false}};
        while (!pending.empty()) {
            const auto [id, isLeaving] = pending.back();
            pending.pop_back();
            if (isLeaving) {
                order.push_back(id);
            } else if (!isSeen[id.index]) {
                isSeen[id.index] = true;
                pending.emplace_back(id, true);
                const auto firstSuccessor = static_cast<std::ptrdiff_t>(pending.size());
                for (const Exit& exit : at(id).exits) {
                    pending.emplace_back(exit.to, false);
                }
                std::sort(pending.begin() + firstSuccessor, pending.end());
            }
        }
        std::ranges::reverse(order);
        return order;
    }

    /// The first that is part of a statement, which may be the terminator.
    Op firstOpcode(BlockId id) {
        spirv::InstructionId first = module_[at(id).covers.front()].first;
        while (isScaffolding(module_, module_[first])) {
            ++first.index;
        }
        return module_[first].opcode();
    }

    bool hasPhi(BlockId id) { return firstOpcode(id) == Op::OpPhi; }

    void renamePredecessor(BlockId of, BlockId before, BlockId after) {
        std::ranges::replace(at(of).predecessors, before, after);
    }

    bool joinPredecessor(BlockId id) {
        const BlockId above = at(id).predecessors.front();
        Block& host = at(above);
        const spirv::InstructionId jump = module_[host.covers.back()].terminator;
        if (host.exits.size() != 1 || module_[jump].opcode() != Op::OpBranch) {
            return false;
        }
        host.covers.push_back(at(id).covers.front());
        host.exits = std::move(at(id).exits);
        for (const Exit& exit : host.exits) {
            renamePredecessor(exit.to, id, above);
        }
        at(id) = {};
        return true;
    }

    /// Two edges between the same blocks could not be told apart, and a phi of the module names its predecessors.
    void bypass(BlockId id) {
        if (firstOpcode(id) != Op::OpBranch) {
            return;
        }
        const BlockId above = at(id).predecessors.front();
        const BlockId below = at(id).exits.front().to;
        std::vector<Exit>& exits = at(above).exits;
        if (std::ranges::count(exits, below, &Exit::to) > 0 || hasPhi(below)) {
            return;
        }
        std::ranges::find(exits, id, &Exit::to)->to = below;
        renamePredecessor(below, id, above);
        at(id) = {};
    }

    std::vector<Block> ordered(const std::vector<BlockId>& order) {
        std::vector<BlockId> positions(blocks_.size());
        std::vector<Block> kept;
        for (const BlockId id : order) {
            if (!at(id).covers.empty()) {
                positions[id.index] = BlockId(kept.size());
                kept.push_back(std::move(at(id)));
            }
        }
        for (Block& block : kept) {
            for (BlockId& predecessor : block.predecessors) {
                predecessor = positions[predecessor.index];
            }
            std::ranges::sort(block.predecessors);
            for (Exit& exit : block.exits) {
                exit.to = positions[exit.to.index];
            }
        }
        return kept;
    }

    const spirv::Module& module_;
    const spirv::FunctionId function_;
    std::vector<Block> blocks_;
};

} // namespace

bool isScaffolding(const spirv::Module& module, const spirv::Instruction& instruction) {
    switch (instruction.opcode()) {
    case Op::OpLabel:
    case Op::OpSelectionMerge:
    case Op::OpLoopMerge:
    case Op::OpLine:
    case Op::OpNoLine:
    case Op::OpNop: return true;
    default: return spirv::isDebugInfo(module, instruction);
    }
}

std::vector<Block> readBlocks(const spirv::Module& module, spirv::FunctionId function) {
    return BlockReader(module, function).read();
}

} // namespace phiscope::course
