#include "core/passes/copy_body.h"
#include "core/passes/each_function.h"
#include "core/passes/passes.h"

#include <algorithm>
#include <optional>

namespace phiscope::passes {
namespace {

using ir::NodeId;
using ir::Op;
using ir::ValueId;
using trace::KeepReason;
using trace::StepKind;

class Inlining {
public:
    Inlining(ir::Builder& builder, trace::Recorder& recorder)
        : builder_(builder), module_(builder.module()), recorder_(recorder), copier_(builder, recorder),
          facts_(module_.functions().size()) {}

    void run() {
        for (const NodeId function : module_.children(ir::Module::root())) {
            survey(function);
            allowance_ += inlineGrowthFactor * factsOf(function).size;
        }
        const std::vector<NodeId> order = calleesFirst();
        for (const NodeId function : order) {
            if (!factsOf(function).calls.empty()) {
                const trace::OpenStep step(recorder_, functionStep(module_, function));
                inlineInto(function);
                survey(function);
            }
            factsOf(function).isDone = true;
        }
        removeUncalled(order);
    }

private:
    struct Facts {
        std::vector<ValueId> calls;
        /// Every function that it names, in a call or in a carried instruction.
        std::vector<NodeId> references;
        /// Instructions and blocks.
        std::size_t size = 0;
        std::size_t returns = 0;
        bool endsInvocation = false;
        bool isDone = false;
        bool wasInlined = false;
    };

    Facts& factsOf(NodeId function) { return facts_[module_[function].number]; }

    void survey(NodeId function) {
        Facts facts;
        for (const NodeId block : module_.blocksIn(function)) {
            ++facts.size;
            for (const ValueId value : module_.instructions(block)) {
                const Op op = module_[value].op;
                ++facts.size;
                facts.returns += op == Op::Return ? 1 : 0;
                facts.endsInvocation = facts.endsInvocation ||
                                       (ir::isJump(op) && op != Op::Return && op != Op::Break && op != Op::Continue);
                if (op == Op::Call) {
                    facts.calls.push_back(value);
                }
                for (const ValueId operand : module_.operands(value)) {
                    if (module_[operand].op == Op::Function) {
                        facts.references.push_back(module_.functions()[module_.literals(operand)[0]].node);
                    }
                }
            }
        }
        factsOf(function) = std::move(facts);
    }

    std::vector<NodeId> calleesFirst() {
        std::vector<NodeId> order;
        std::vector<bool> isEntered(facts_.size());
        // A function is on the stack twice: to be entered, and below its callees to be finished.
        std::vector<std::pair<NodeId, bool>> stack;
        for (const NodeId root : module_.children(ir::Module::root())) {
            for (stack.emplace_back(root, false); !stack.empty();) {
                const auto [function, isFinished] = stack.back();
                stack.pop_back();
                if (isFinished) {
                    order.push_back(function);
                } else if (!isEntered[module_[function].number] && module_.isPresent(function)) {
                    isEntered[module_[function].number] = true;
                    stack.emplace_back(function, true);
                    for (const NodeId callee : factsOf(function).references) {
                        stack.emplace_back(callee, false);
                    }
                }
            }
        }
        return order;
    }

    bool isInContinueList(NodeId node) const {
        for (; module_[node].kind != ir::NodeKind::Function; node = module_[node].parent) {
            if (module_[module_[node].parent].kind == ir::NodeKind::Loop && module_[node].arm == ir::Arm::Continue) {
                return true;
            }
        }
        return false;
    }

    std::optional<KeepReason> whyKeep(ValueId call) {
        const ir::Function& callee = module_.calleeOf(call);
        const Facts& facts = factsOf(callee.node);
        if (facts.size == 0) {
            return KeepReason::NoBody;
        }
        if ((callee.control & static_cast<spirv::Word>(spv::FunctionControlMask::DontInline)) != 0) {
            return KeepReason::DontInline;
        }
        if (!facts.isDone) {
            return KeepReason::Recursive;
        }
        if (facts.endsInvocation && isInContinueList(module_[call].block)) {
            return KeepReason::DiscardInContinue;
        }
        const ir::Type& result = module_.types[callee.returnType];
        if (facts.returns > 1 && result.kind != ir::TypeKind::Void && result.phiRule != ir::PhiRule::Allowed) {
            return KeepReason::TypeCannotBePhi;
        }
        return facts.size > allowance_ ? std::optional(KeepReason::TooLarge) : std::nullopt;
    }

    void inlineInto(NodeId function) {
        std::vector<ssa::PendingPhi> pending;
        for (const ValueId call : factsOf(function).calls) {
            trace::Step step{
                .kind = StepKind::InlineCall, .isDecision = true, .instruction = module_[call].origin, .value = call};
            if (const auto reason = whyKeep(call)) {
                step.kind = StepKind::KeepCall;
                step.reason = static_cast<std::uint8_t>(*reason);
            } else {
                Facts& callee = factsOf(module_.calleeOf(call).node);
                allowance_ -= callee.size;
                callee.wasInlined = true;
                step.node = copier_.replaceCall(call, pending);
                step.other = module_[call].replacement;
            }
            recorder_.record(step);
        }
        ssa::resolveFunction(builder_, recorder_, function, pending);
    }

    bool isReachedFromOutside(NodeId function) const {
        return std::ranges::find(module_.entryPoints, function, &ir::EntryPoint::function) !=
                   module_.entryPoints.end() ||
               module_.functionOf(function).isLinked;
    }

    /// Callers come first, so a function that only removed ones name goes too.
    void removeUncalled(std::span<const NodeId> order) {
        std::vector<std::size_t> mentions(facts_.size());
        for (const NodeId function : order) {
            for (const NodeId callee : factsOf(function).references) {
                ++mentions[module_[callee].number];
            }
        }
        for (auto function = order.rbegin(); function != order.rend(); ++function) {
            if (factsOf(*function).wasInlined && mentions[module_[*function].number] == 0 &&
                !isReachedFromOutside(*function)) {
                for (const NodeId callee : factsOf(*function).references) {
                    --mentions[module_[callee].number];
                }
                builder_.remove(*function);
                recorder_.record({.kind = StepKind::RemoveDead, .isDecision = true, .node = *function});
            }
        }
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;
    BodyCopier copier_;
    std::vector<Facts> facts_;
    std::size_t allowance_ = inlineGrowthAllowance;
};

} // namespace

void inlineCalls(ir::Builder& builder, trace::Recorder& recorder) {
    Inlining(builder, recorder).run();
}

} // namespace phiscope::passes
