// Makes a draft whole again after edits: its control flow, and what no longer has a use.

#include "core/reduce/draft.h"

#include <unordered_map>
#include <unordered_set>

namespace phiscope::reduce {
namespace {

using enum spv::Op;

std::set<spirv::Id> targetsOf(const Block& block) {
    const Statement& last = block.body.back();
    std::set<spirv::Id> targets;
    const bool branches = last.opcode == OpBranch || last.opcode == OpBranchConditional || last.opcode == OpSwitch;
    for (std::size_t at = last.opcode == OpBranch ? 0 : 1; branches && at < last.operands.size(); ++at) {
        if (last.isId[at]) {
            targets.insert(last.operands[at]);
        }
    }
    return targets;
}

class FlowMender {
public:
    FlowMender(Draft& draft, Function& function) : draft_(draft), blocks_(function.blocks) {
        for (Block& block : blocks_) {
            byLabel_[block.label] = &block;
        }
    }

    void mend() {
        findReachable();
        for (Block& block : blocks_) {
            if (reachable_.contains(block.label) && block.merge() != nullptr) {
                mendConstruct(block);
            }
        }
        for (Block& block : blocks_) {
            for (const spirv::Id target : isKept(block) ? targetsOf(block) : std::set<spirv::Id>()) {
                predecessors_[target].insert(block.label);
            }
        }
        for (Block& block : blocks_) {
            if (isKept(block)) {
                mendPhis(block);
            }
        }
        for (Block& block : blocks_) {
            while (reachable_.contains(block.label) && absorbNext(block)) {
            }
        }
        std::erase_if(blocks_, [&](const Block& block) { return !isKept(block); });
    }

private:
    bool isKept(const Block& block) const { return reachable_.contains(block.label) || named_.contains(block.label); }

    void findReachable() {
        std::vector<spirv::Id> waiting{blocks_.front().label};
        while (!waiting.empty()) {
            const spirv::Id label = waiting.back();
            waiting.pop_back();
            if (reachable_.insert(label).second) {
                std::ranges::copy(targetsOf(*byLabel_.at(label)), std::back_inserter(waiting));
            }
        }
    }

    /// A loop that nothing comes back to is no loop. A block that only a merge instruction names must stay, empty.
    void mendConstruct(Block& header) {
        const Statement& merge = *header.merge();
        const bool isLoop = merge.opcode == OpLoopMerge;
        const auto comesBack = [&](const Block& block) {
            return &block >= &header && reachable_.contains(block.label) && targetsOf(block).contains(header.label);
        };
        const bool isContinued = isLoop && reachable_.contains(merge.operands[1]);
        const bool isLeftOnce =
            std::ranges::count_if(blocks_, [&](const Block& block) {
                return isLoop && reachable_.contains(block.label) && targetsOf(block).contains(merge.operands[0]);
            }) <= 1;
        const bool isOver = isLoop ? std::ranges::none_of(blocks_, comesBack) && (isContinued || isLeftOnce)
                                   : header.body.back().opcode == OpBranch;
        if (isOver) {
            header.body.erase(header.body.end() - 2);
            return;
        }
        for (std::size_t at = 0; at < (isLoop ? 2 : 1); ++at) {
            const spirv::Id label = merge.operands[at];
            named_.insert(label);
            if (!reachable_.contains(label)) {
                byLabel_.at(label)->body = {at == 0 ? Statement{OpUnreachable}
                                                    : Statement::withIds(OpBranch, 0, 0, {header.label})};
            }
        }
    }

    void mendPhis(Block& block) {
        for (Statement& phi : block.body) {
            if (phi.opcode != OpPhi) {
                continue;
            }
            Words sources;
            for (const spirv::Id predecessor : predecessors_[block.label]) {
                spirv::Id value = 0;
                for (std::size_t at = 0; at < phi.operands.size() && reachable_.contains(predecessor); at += 2) {
                    value = phi.operands[at + 1] == predecessor ? phi.operands[at] : value;
                }
                sources.insert(sources.end(), {value != 0 ? value : draft_.nullConstant(phi.type), predecessor});
            }
            if (sources.size() == 2) {
                draft_.replace(phi.result, sources.front());
                phi = {};
            } else if (!std::ranges::is_permutation(sources, phi.operands)) {
                phi = Statement::withIds(OpPhi, phi.type, phi.result, std::move(sources));
            }
        }
    }

    bool absorbNext(Block& block) {
        if (block.body.back().opcode != OpBranch || block.merge() != nullptr) {
            return false;
        }
        Block& next = *byLabel_.at(block.body.back().operands.front());
        if (&next == &block || predecessors_[next.label].size() != 1 || named_.contains(next.label)) {
            return false;
        }
        block.body.pop_back();
        std::ranges::move(next.body, std::back_inserter(block.body));
        draft_.replace(next.label, block.label);
        reachable_.erase(next.label);
        return true;
    }

    Draft& draft_;
    std::vector<Block>& blocks_;
    std::unordered_map<spirv::Id, Block*> byLabel_;
    std::unordered_set<spirv::Id> reachable_;
    /// The merge blocks and continue targets.
    std::unordered_set<spirv::Id> named_;
    std::unordered_map<spirv::Id, std::set<spirv::Id>> predecessors_;
};

bool describesAnId(const Statement& statement) {
    const spv::Op opcode = statement.opcode;
    return opcode == OpName || opcode == OpMemberName || opcode == OpDecorate || opcode == OpMemberDecorate ||
           opcode == OpDecorateString || opcode == OpMemberDecorateString || opcode == OpTypeForwardPointer ||
           opcode == OpExecutionMode;
}

class Sweeper {
public:
    explicit Sweeper(Draft& draft) : draft_(draft) {
        draft.forEachStatement([&](Statement& statement) { definitions_[statement.result] = &statement; });
        for (Function& function : draft.functions) {
            functions_[function.head.front().result] = &function;
        }
    }

    void sweep() {
        for (Statement& global : draft_.globals) {
            if (global.opcode == OpEntryPoint) {
                use(global.operands[1]);
            } else if (global.opcode == OpDecorate &&
                       static_cast<spv::Decoration>(global.operands[1]) == spv::Decoration::BuiltIn &&
                       static_cast<spv::BuiltIn>(global.operands[2]) == spv::BuiltIn::WorkgroupSize) {
                use(global.operands[0]);
            } else if (!describesAnId(global) && (global.result == 0 || hasEffect(draft_.module(), global))) {
                keep(global);
            }
        }
        while (!waiting_.empty()) {
            Statement& statement = *waiting_.back();
            waiting_.pop_back();
            use(statement.type);
            statement.forEachId([&](spirv::Id id) { use(id); });
            if (statement.opcode == OpFunction) {
                enter(*functions_.at(statement.result));
            } else if (statement.opcode == OpVariable) {
                std::ranges::for_each(stores_[statement.result], [&](Statement* store) { keep(*store); });
            }
        }
        std::erase_if(draft_.functions,
                      [&](const Function& function) { return !kept_.contains(&function.head.front()); });
        draft_.forEachStatement([&](Statement& statement) {
            if (!kept_.contains(&statement) && !describesAnId(statement) && statement.opcode != OpEntryPoint) {
                statement = {};
            }
        });
    }

private:
    void keep(Statement& statement) {
        if (kept_.insert(&statement).second) {
            waiting_.push_back(&statement);
        }
    }

    void use(spirv::Id id) {
        if (const auto definition = definitions_.find(id); id != 0 && definition != definitions_.end()) {
            keep(*definition->second);
        }
    }

    /// The variable that a store writes, if only the shader itself can read that.
    Statement* hiddenTargetOf(const Statement& store) {
        Statement* pointer = store.opcode == OpStore ? definitions_[store.operands[0]] : nullptr;
        while (pointer != nullptr && (pointer->opcode == OpAccessChain || pointer->opcode == OpInBoundsAccessChain)) {
            pointer = definitions_[pointer->operands[0]];
        }
        if (pointer == nullptr || pointer->opcode != OpVariable) {
            return nullptr;
        }
        const auto storage = static_cast<spv::StorageClass>(pointer->operands[0]);
        const bool isHidden = storage == spv::StorageClass::Function || storage == spv::StorageClass::Private ||
                              storage == spv::StorageClass::Workgroup;
        return isHidden ? pointer : nullptr;
    }

    void enter(Function& function) {
        std::ranges::for_each(function.head, [&](Statement& statement) { keep(statement); });
        for (Block& block : function.blocks) {
            for (Statement& statement : block.body) {
                const Statement* variable = hiddenTargetOf(statement);
                if (variable != nullptr && !kept_.contains(variable)) {
                    stores_[variable->result].push_back(&statement);
                } else if (statement.result == 0 || hasEffect(draft_.module(), statement)) {
                    keep(statement);
                }
            }
        }
    }

    Draft& draft_;
    std::unordered_map<spirv::Id, Statement*> definitions_;
    std::unordered_map<spirv::Id, Function*> functions_;
    /// They count once something reads their variable.
    std::unordered_map<spirv::Id, std::vector<Statement*>> stores_;
    std::unordered_set<const Statement*> kept_;
    std::vector<Statement*> waiting_;
};

void dropRemoved(Draft& draft) {
    const auto isRemoved = [](const Statement& statement) { return statement.opcode == OpNop; };
    std::erase_if(draft.globals, isRemoved);
    for (Function& function : draft.functions) {
        for (Block& block : function.blocks) {
            std::erase_if(block.body, isRemoved);
        }
    }
}

void dropMentionsOfWhatIsGone(Draft& draft) {
    std::unordered_set<spirv::Id> defined;
    draft.forEachStatement([&](const Statement& statement) { defined.insert(statement.result); });
    for (const Function& function : draft.functions) {
        for (const Block& block : function.blocks) {
            defined.insert(block.label);
        }
    }
    for (Statement& global : draft.globals) {
        if (describesAnId(global) && !defined.contains(global.operands.front())) {
            global = {};
        }
        for (std::size_t at = global.operands.size(); global.opcode == OpEntryPoint && at-- > 2;) {
            if (global.isId[at] && !defined.contains(global.operands[at])) {
                global.operands.erase(global.operands.begin() + static_cast<std::ptrdiff_t>(at));
                global.isId.pop_back();
            }
        }
    }
}

} // namespace

void tidy(Draft& draft, Sweep sweep) {
    draft.applyDroppedMembers();
    draft.applyAnnotations();
    dropRemoved(draft);
    for (Function& function : draft.functions) {
        if (!function.blocks.empty()) {
            FlowMender(draft, function).mend();
        }
    }
    draft.applyReplacements();
    if (sweep == Sweep::DropUnused) {
        Sweeper(draft).sweep();
    }
    dropMentionsOfWhatIsGone(draft);
    dropRemoved(draft);
}

} // namespace phiscope::reduce
