#include "core/translate/function.h"

#include "core/translate/cases.h"
#include "core/translate/instructions.h"
#include "core/translate/nesting.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace phiscope::translator {
namespace {

using cf::BranchKind;
using cf::NodeKind;
using ir::Op;
using ir::Purpose;
using ir::ValueId;
using trace::StepKind;

/// Walks the tree with a stack of tasks, since it may be deeper than the call stack allows.
class FunctionTranslator {
public:
    FunctionTranslator(Context& context, const cf::Tree& tree, spirv::FunctionId function)
        : context_(context), source_(context.source), builder_(context.builder), tree_(tree), function_(function),
          nesting_(context.builder, context.recorder) {}

    Unresolved run() {
        unresolved_.blocks.resize(source_[function_].blockCount);
        pushList(tree_.functions[function_.index]);
        while (!tasks_.empty()) {
            const Task task = tasks_.back();
            tasks_.pop_back();
            (this->*task.action)(task.node);
        }
        if (source_[function_].blockCount != 0) {
            builder_.block();
        }
        return std::move(unresolved_);
    }

private:
    struct Task {
        void (FunctionTranslator::*action)(cf::NodeId);
        cf::NodeId node;
    };

    struct Switch {
        ValueId selector;
        std::vector<cf::NodeId> cases;
        bool hasDefault = false;
        std::size_t current = 0;
        /// Of the current case. The last one needs none if there is a default.
        ValueId condition;
    };

    void pushList(cf::NodeId list) {
        tasks_.push_back({&FunctionTranslator::endList, list});
        for (const cf::NodeId child : tree_[list].children | std::views::reverse) {
            tasks_.push_back({&FunctionTranslator::visit, child});
        }
    }

    const spirv::Instruction& terminatorOf(spirv::BlockId block) const { return source_[source_[block].terminator]; }

    /// Makes the instruction that opens a construct the origin of what follows.
    void attributeTo(cf::NodeId construct) {
        const cf::Node& node = tree_[construct];
        const spirv::Block& header = source_[node.kind == NodeKind::Case ? tree_[node.parent].block : node.block];
        context_.beginInstruction(node.kind == NodeKind::Loop && header.merge ? header.merge : header.terminator);
    }

    void record(StepKind kind, cf::NodeId construct, ir::NodeId node = {}) {
        context_.recorder.record({.kind = kind,
                                  .isDecision = kind == StepKind::OpenOneTripLoop,
                                  .instruction = builder_.context.origin,
                                  .construct = construct,
                                  .node = node});
    }

    void visit(cf::NodeId id) {
        const NodeKind kind = tree_[id].kind;
        if (kind == NodeKind::Block) {
            return translateBlock(id);
        }
        attributeTo(id);
        tasks_.push_back({&FunctionTranslator::close, id});
        if (kind == NodeKind::Loop) {
            openLoop(id);
        } else if (kind == NodeKind::Switch) {
            openSwitch(id);
        } else if (kind == NodeKind::Dispatch) {
            pushList(id);
        } else if (kind == NodeKind::Entry) {
            openEntry(id);
        } else {
            openSelection(id);
        }
    }

    void translateBlock(cf::NodeId id) {
        const spirv::BlockId block = tree_[id].block;
        const spirv::Block& range = source_[block];
        context_.beginInstruction(range.first);
        const ir::NodeId made =
            builder_.startBlock({.ends = block, .construct = id, .detail = std::exchange(label_, {})});
        unresolved_.blocks[block.index - source_[function_].firstBlock.index] = made;
        const trace::OpenStep step(
            context_.recorder,
            {.kind = StepKind::StartBlock, .instruction = range.first, .construct = id, .node = made});
        if (block == source_[function_].firstBlock) {
            bindParameters();
        }
        for (spirv::InstructionId at(range.first.index + 1); at < range.terminator; ++at.index) {
            if (source_[at].opcode() == spv::Op::OpPhi) {
                addEmptyPhis(at, made);
            } else if (at != range.merge) {
                translateInstruction(context_, at);
            }
        }
    }

    void bindParameters() {
        for (const ValueId parameter : context_.module().functions()[function_.index].parameters) {
            const spirv::InstructionId origin = context_.module()[parameter].origin;
            context_.beginInstruction(origin);
            context_.bind(source_[origin].result(), builder_.typeOf(parameter), {parameter});
            context_.recorder.record({.kind = StepKind::Translate, .instruction = origin, .value = parameter});
        }
    }

    void addEmptyPhis(spirv::InstructionId id, ir::NodeId block) {
        context_.beginInstruction(id);
        const ir::TypeId type = context_.type(source_[id].type());
        Leaves phis;
        for (const ir::Types::Leaf& leaf : builder_.types().leavesOf(type)) {
            phis.push_back(builder_.addPhi(block, leaf.type));
        }
        context_.bind(source_[id].result(), type, {.leaves = phis});
        context_.recorder.record({.kind = StepKind::EmptyPhi,
                                  .isDecision = true,
                                  .instruction = id,
                                  .node = block,
                                  .value = phis[0],
                                  .detail = static_cast<std::uint32_t>(phis.size())});
        unresolved_.phis.emplace_back(id, std::move(phis));
    }

    void openOneTrip(cf::NodeId id, Purpose purpose) {
        levels_[id.index] = nesting_.nextLevel();
        record(StepKind::OpenOneTripLoop, id, nesting_.beginLoop({.purpose = purpose, .construct = id}));
    }

    void openSelection(cf::NodeId id) {
        const cf::Node& node = tree_[id];
        if (node.isLeftEarly) {
            openOneTrip(id, Purpose::IfBreak);
        }
        if (node.kind == NodeKind::Region) {
            return pushList(id);
        }
        const ValueId condition = context_.value(terminatorOf(node.block).operand(0));
        record(StepKind::OpenConstruct, id,
               nesting_.beginIf(condition, {.construct = id}, controlOf(node.block, spv::Op::OpSelectionMerge)));
        pushArms(id);
    }

    std::span<const spirv::Word> controlOf(spirv::BlockId header, spv::Op opcode) const {
        const spirv::InstructionId merge = source_[header].merge;
        return merge && source_[merge].opcode() == opcode
                   ? source_[merge].operands().subspan(opcode == spv::Op::OpLoopMerge ? 2 : 1)
                   : std::span<const spirv::Word>();
    }

    void openLoop(cf::NodeId id) {
        levels_[id.index] = nesting_.nextLevel();
        record(StepKind::OpenConstruct, id,
               nesting_.beginLoop({.construct = id}, controlOf(tree_[id].block, spv::Op::OpLoopMerge)));
        if (tree_[id].hasSeveralEntries) {
            addSelector(id);
        }
        pushArms(id);
    }

    void addSelector(cf::NodeId loop) {
        const ir::NodeId header = builder_.startBlock({.construct = loop});
        const ValueId phi = builder_.addPhi(header, builder_.types().integer());
        builder_.rename(phi, ir::NameKind::Version, builder_.names().symbol("entry"));
        unresolved_.selectors[tree_[loop].block].phi = phi;
        context_.recorder.record({.kind = StepKind::AddSelector,
                                  .isDecision = true,
                                  .instruction = builder_.context.origin,
                                  .construct = loop,
                                  .node = header,
                                  .value = phi});
    }

    /// No run gets past an entry's list, so the last one needs no test.
    void openEntry(cf::NodeId id) {
        ir::NodeId test;
        if (tree_.nextSibling(id)) {
            const ValueId selector = unresolved_.selectors[tree_[tree_[id].parent].block].phi;
            test =
                nesting_.beginIf(builder_.infer(Op::IEqual, {selector, builder_.index(tree_[id].row)}),
                                 {.purpose = Purpose::Entry,
                                  .construct = id,
                                  .detail = builder_.names().symbol(context_.nameOf(source_[tree_[id].block].label))});
        }
        record(StepKind::OpenConstruct, id, test);
        pushList(id);
    }

    void pushArms(cf::NodeId id) {
        pushList(tree_[id].children[1]);
        tasks_.push_back({&FunctionTranslator::beginSecondArm, id});
        pushList(tree_[id].children[0]);
    }

    void beginSecondArm(cf::NodeId id) {
        if (tree_[id].kind == NodeKind::Loop) {
            nesting_.beginContinue();
        } else {
            nesting_.beginElse();
        }
    }

    void openSwitch(cf::NodeId id) {
        Switch opened{context_.value(terminatorOf(tree_[id].block).operand(0)), tree_.casesInOrder(id)};
        if (context_.module().typeOf(opened.selector).kind != ir::TypeKind::Int) {
            context_.fail("the selector is not an integer");
        }
        opened.hasDefault = std::ranges::any_of(opened.cases, [&](cf::NodeId each) { return tree_[each].isDefault; });
        for (const cf::NodeId each : opened.cases | std::views::reverse) {
            tasks_.push_back({&FunctionTranslator::openCase, each});
        }
        switches_.push_back(std::move(opened));
        openOneTrip(id, Purpose::Switch);
    }

    void openCase(cf::NodeId id) {
        attributeTo(id);
        Switch& open = switches_.back();
        const auto remaining = std::span(open.cases).subspan(open.current);
        const bool isFallenInto = open.current > 0 && tree_[open.cases[open.current - 1]].merge;
        label_ = builder_.names().symbol(caseLabel(tree_[id], context_.module().typeOf(open.selector)));
        ir::NodeId test;
        if (remaining.size() == 1 && open.hasDefault) {
            open.condition = {};
        } else {
            open.condition =
                caseCondition(builder_, tree_, open.selector, remaining, isFallenInto ? open.condition : ValueId());
            // Flatten and DontFlatten go to each of the ifs that a switch becomes.
            test = nesting_.beginIf(open.condition, {.purpose = Purpose::Case, .construct = id, .detail = label_},
                                    controlOf(tree_[tree_[id].parent].block, spv::Op::OpSelectionMerge));
        }
        record(StepKind::OpenConstruct, id, test);
        if (tree_[id].isLeftEarly) {
            openOneTrip(id, Purpose::Fallthrough);
        }
        if (tree_[id].children.empty()) {
            builder_.startBlock({.construct = id, .detail = std::exchange(label_, {})});
        }
        tasks_.push_back({&FunctionTranslator::close, id});
        pushList(id);
    }

    void close(cf::NodeId id) {
        const cf::Node& node = tree_[id];
        attributeTo(id);
        if (node.kind == NodeKind::Loop) {
            closeLoop(node);
        } else if (node.kind == NodeKind::If) {
            nesting_.endIf();
        } else if (node.kind == NodeKind::Switch) {
            switches_.pop_back();
        } else if (node.kind == NodeKind::Entry && tree_.nextSibling(id)) {
            nesting_.beginElse();
            nesting_.endIf();
        }
        if (node.isLeftEarly || node.kind == NodeKind::Switch) {
            nesting_.endOneTrip();
        }
        if (node.kind == NodeKind::Case) {
            ++switches_.back().current;
            if (switches_.back().condition) {
                nesting_.beginElse();
                nesting_.endIf();
            }
        }
        if (!node.merge && node.kind != NodeKind::Case) {
            builder_.block();
        }
        record(StepKind::CloseConstruct, id);
    }

    void closeLoop(const cf::Node& loop) {
        if (!loop.exitOnBackEdge) {
            return nesting_.endLoop();
        }
        const spirv::BlockId latch = tree_[loop.exitOnBackEdge].from;
        context_.beginInstruction(source_[latch].terminator);
        nesting_.endLoop(context_.value(terminatorOf(latch).operand(0)),
                         source_.blockLabelled(terminatorOf(latch).operand(1)) == loop.merge);
    }

    void endList(cf::NodeId list) {
        const cf::BranchId id = tree_[list].exit;
        if (!id) {
            return;
        }
        const cf::Branch& branch = tree_[id];
        context_.beginInstruction(source_[branch.from].terminator);
        const ir::NodeId block = builder_.block();
        if (branch.firstEntry) {
            unresolved_.selectors[branch.firstEntry].parents.emplace_back(block, builder_.index(branch.entry));
        }
        ValueId jump;
        if (!branch.to) {
            jump = endFunction(terminatorOf(branch.from));
        } else if (!branch.isTail) {
            const bool repeats = branch.kind == BranchKind::Continue || branch.kind == BranchKind::BackEdge;
            jump = nesting_.leave(
                {levels_.at(branch.construct.index), repeats ? Op::Continue : Op::Break, cf::nameOf(branch.kind)});
        }
        context_.recorder.record({.kind = StepKind::Jump,
                                  .instruction = builder_.context.origin,
                                  .construct = tree_.nodeOf(branch.from),
                                  .node = block,
                                  .value = jump,
                                  .detail = id.index});
    }

    ValueId endFunction(const spirv::Instruction& terminator) {
        const spv::Op opcode = terminator.opcode();
        if (opcode == spv::Op::OpReturn || opcode == spv::Op::OpReturnValue) {
            const Operands result = gather(context_, terminator);
            const ir::TypeId given =
                result.values.empty() ? builder_.types().voidType() : builder_.typeOf(result.values[0]);
            if (given != context_.module().functions()[function_.index].returnType) {
                context_.fail("what is returned is not of the function's result type");
            }
            return nesting_.end(Op::Return, result.values);
        }
        if (const auto op = ir::opForOpcode(opcode)) {
            if (!ir::isJump(*op)) {
                context_.fail("the block ends here without a branch or a return");
            }
            return nesting_.end(*op);
        }
        const Operands operands = gatherCarried(context_, terminator);
        return nesting_.end(Op::CarriedExit, operands.values, operands.literals);
    }

    Context& context_;
    const spirv::Module& source_;
    ir::Builder& builder_;
    const cf::Tree& tree_;
    spirv::FunctionId function_;
    Nesting nesting_;

    std::vector<Task> tasks_;
    std::vector<Switch> switches_;
    /// By tree node, the IR loop that its exits break out of.
    std::unordered_map<std::uint32_t, Nesting::Level> levels_;
    /// For the next block, if it starts a case.
    ir::SymbolId label_;
    Unresolved unresolved_;
};

} // namespace

Unresolved translateFunction(Context& context, const cf::Tree& tree, spirv::FunctionId function) {
    context.beginFunction(function);
    return FunctionTranslator(context, tree, function).run();
}

} // namespace phiscope::translator
