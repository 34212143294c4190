#include "core/analysis/register_estimate.h"

#include "core/analysis/weighted_liveness.h"

#include <algorithm>
#include <map>

namespace phiscope::analysis {
namespace {

/// Callees before their callers. A function that calls itself, which SPIR-V forbids, comes once all the same.
std::vector<ir::NodeId> calleesFirst(const ir::Module& module) {
    std::vector<ir::NodeId> order;
    std::vector<bool> isSeen(module.nodeCount());
    // A function comes up twice: to push its callees, and when they are done.
    std::vector<std::pair<ir::NodeId, bool>> pending;
    for (const ir::NodeId function : module.children(ir::Module::root())) {
        pending.emplace_back(function, false);
    }
    while (!pending.empty()) {
        const auto [function, isReady] = pending.back();
        pending.pop_back();
        if (isReady) {
            order.push_back(function);
        }
        if (isReady || !function || isSeen[function.index] || !module.isPresent(function)) {
            continue;
        }
        isSeen[function.index] = true;
        pending.emplace_back(function, true);
        for (const ir::NodeId block : module.blocksIn(function)) {
            for (const ir::ValueId value : module.instructions(block)) {
                if (module[value].op == ir::Op::Call) {
                    pending.emplace_back(module.calleeOf(value).node, false);
                }
            }
        }
    }
    return order;
}

class Estimator {
public:
    explicit Estimator(const ir::Module& module)
        : module_(module), result_{Divergence::ofNothing(module), Liveness::ofNothing(module)},
          weights_{std::vector<std::uint32_t>(module.valueCount()), std::vector<std::uint32_t>(module.valueCount()),
                   std::vector<std::uint32_t>(module.nodeCount())},
          peaks_(module.nodeCount()), starts_(module.nodeCount()), variableOf_(module.valueCount()) {
        for (ir::TypeId type(0); type.index < module.types.size(); ++type.index) {
            sizes_.push_back(registersFor(module.types, type));
        }
    }

    RegisterEstimate run() {
        for (const ir::NodeId function : calleesFirst(module_)) {
            const ir::Cfg cfg(module_, function);
            const ir::Uses uses(module_, cfg);
            result_.divergence.add(module_, cfg, uses);
            for (const ir::Use& use : uses.all()) {
                const bool isMask = module_.types.scalarKind(module_[use.value].type) == ir::TypeKind::Bool;
                const bool isVector = result_.divergence.of(use.value) && !isMask;
                weights_.ofValue[use.value.index] = isVector ? sizes_[module_[use.value].type.index] : 0;
            }
            weighMemoryAndCalls(cfg);
            addWeighted(result_.liveness, module_, cfg, uses, weights_);
            for (const ir::NodeId block : cfg.blocks()) {
                for (const ir::ValueId value : module_.instructions(block)) {
                    peaks_[function.index] = std::max(peaks_[function.index], result_.liveness.pressureAfter(value));
                }
            }
        }
        return std::move(result_);
    }

private:
    /// Places are counted in program order, one for each block's start and each instruction.
    struct Span {
        std::size_t first = 0;
        std::size_t last = 0;
        ir::NodeId firstBlock;
        ir::NodeId lastBlock;
        /// If not, it is a table of constants, and takes no register.
        bool holdsVariables = false;
    };

    /// The local or private variable that a pointer leads into. None for any other value.
    ir::ValueId variableOf(ir::ValueId pointer) const {
        if (!pointer || module_[pointer].op != ir::Op::Variable) {
            return pointer ? variableOf_[pointer.index] : pointer;
        }
        const ir::Type& type = module_.typeOf(pointer);
        const bool isOwn = type.storage == spv::StorageClass::Function || type.storage == spv::StorageClass::Private;
        return isOwn && type.element ? pointer : ir::ValueId();
    }

    void noteAccesses(ir::ValueId value, std::size_t place, std::map<ir::ValueId, Span>& spans) {
        const ir::Instruction instruction = module_[value];
        const auto operands = module_.operands(value);
        if (instruction.op == ir::Op::Access || instruction.op == ir::Op::Copy) {
            variableOf_[value.index] = variableOf(operands[0]);
            return;
        }
        for (const ir::ValueId operand : operands) {
            if (const ir::ValueId variable = variableOf(operand)) {
                Span& span =
                    spans.try_emplace(variable, Span{.first = place, .firstBlock = instruction.block}).first->second;
                span.last = place;
                span.lastBlock = instruction.block;
                const bool storesConstant = instruction.op == ir::Op::Store && module_[operands[1]].flags.global;
                span.holdsVariables = span.holdsVariables || (instruction.op != ir::Op::Load && !storesConstant);
            }
        }
    }

    /// What is accessed both inside a loop and outside it is needed on every trip.
    void widenOverLoops(Span& span) const {
        const auto startOf = [&](ir::NodeId loop) { return starts_[module_[loop].firstIn(ir::Arm::Body).index]; };
        const auto endOf = [&](ir::NodeId loop) { return starts_[module_[loop].next.index]; };
        const Span accessed = span;
        for (ir::NodeId loop = module_.innermostLoop(span.firstBlock); loop && endOf(loop) <= accessed.last;
             loop = module_.innermostLoop(loop)) {
            span.first = startOf(loop);
        }
        for (ir::NodeId loop = module_.innermostLoop(span.lastBlock); loop && startOf(loop) > accessed.first;
             loop = module_.innermostLoop(loop)) {
            span.last = endOf(loop);
        }
    }

    void weighMemoryAndCalls(const ir::Cfg& cfg) {
        std::map<ir::ValueId, Span> spans;
        std::size_t place = 0;
        for (const ir::NodeId block : cfg.blocks()) {
            starts_[block.index] = place++;
            for (const ir::ValueId value : module_.instructions(block)) {
                noteAccesses(value, place++, spans);
            }
        }
        std::vector<std::int64_t> changes(place + 1);
        for (auto& [variable, span] : spans) {
            if (span.holdsVariables) {
                widenOverLoops(span);
                changes[span.first] += sizes_[module_.typeOf(variable).element.index];
                changes[span.last] -= sizes_[module_.typeOf(variable).element.index];
            }
        }
        std::int64_t held = 0;
        place = 0;
        for (const ir::NodeId block : cfg.blocks()) {
            held += changes[place++];
            weights_.extraAtStart[block.index] = static_cast<std::uint32_t>(held);
            for (const ir::ValueId value : module_.instructions(block)) {
                held += changes[place++];
                const ir::NodeId callee =
                    module_[value].op == ir::Op::Call ? module_.calleeOf(value).node : ir::NodeId();
                weights_.extraAfter[value.index] =
                    static_cast<std::uint32_t>(held) + (callee ? peaks_[callee.index] : 0);
            }
        }
    }

    const ir::Module& module_;
    RegisterEstimate result_;
    Weights weights_;
    /// By type, by function, by block and by value.
    std::vector<std::uint32_t> sizes_;
    std::vector<std::uint32_t> peaks_;
    std::vector<std::size_t> starts_;
    std::vector<ir::ValueId> variableOf_;
};

} // namespace

RegisterEstimate estimateRegisters(const ir::Module& module) {
    return Estimator(module).run();
}

} // namespace phiscope::analysis
