#include "core/ssa/repair.h"

#include "core/ir/carried.h"
#include "core/ir/effects.h"
#include "core/ir/uses.h"

#include <algorithm>

namespace phiscope::ssa {
namespace {

using ir::NodeId;
using ir::Op;
using ir::PhiRule;
using ir::Use;
using ir::ValueId;
using trace::StepKind;

class Repair {
public:
    Repair(ir::Builder& builder, trace::Recorder& recorder, const ir::Cfg& cfg, FunctionWalk& walk)
        : builder_(builder), module_(builder.module()), recorder_(recorder), cfg_(cfg), walk_(walk) {}

    void run() {
        for (const NodeId block : cfg_.blocks()) {
            ir::forEachUse(module_, block, [&](const Use& use) { note(use); });
        }
        // What is made again has operands of its own, which may be out of reach in turn.
        while (!toRebuild_.empty()) {
            const Use use = toRebuild_.back();
            toRebuild_.pop_back();
            rebuild(use);
        }
        forEachValue(toSpill_, &Repair::spill);
        forEachValue(toLead_, &Repair::lead);
    }

private:
    void forEachValue(std::vector<Use>& uses, void (Repair::*mend)(std::span<const Use>)) {
        std::ranges::stable_sort(uses, {}, &Use::value);
        for (auto first = uses.begin(); first != uses.end();) {
            const auto last = std::ranges::upper_bound(first, uses.end(), first->value, {}, &Use::value);
            (this->*mend)(std::span(first, last));
            first = last;
        }
    }

    void note(const Use& use) {
        const ir::Instruction definition = module_[use.value];
        if (!definition.block || definition.block == use.block) {
            return;
        }
        const ir::Type& type = module_.types[definition.type];
        if (cfg_.dominates(definition.block, use.block)) {
            // SPIR-V wants an image or a sampler in the very block that uses it.
            if (type.holdsImages && ir::effectsOf(module_, use.value).isPure()) {
                toRebuild_.push_back(use);
            }
        } else if (mustBeMadeAgain(use.value)) {
            toRebuild_.push_back(use);
        } else if (definition.op != Op::Phi && type.phiRule == PhiRule::Forbidden) {
            toSpill_.push_back(use);
        } else {
            toLead_.push_back(use);
        }
    }

    bool mustBeMadeAgain(ValueId value) const {
        const ir::Instruction definition = module_[value];
        const ir::Type& type = module_.types[definition.type];
        if (definition.op == Op::Carried) {
            return type.phiRule == PhiRule::Forbidden || ir::isUntypedAccess(module_, value);
        }
        // Even where a phi may hold a pointer, it may not hold one into a matrix, nor one whose length is asked for.
        const bool extendsPointer =
            type.kind == ir::TypeKind::Pointer && (definition.op == Op::Access || definition.op == Op::Copy);
        // A conversion with a rounding mode may only be stored.
        const bool mayHaveRoundingMode = definition.op == Op::FConvert && definition.flags.decorated;
        return (type.phiRule == PhiRule::Forbidden || extendsPointer || mayHaveRoundingMode) &&
               ir::effectsOf(module_, value).isPure();
    }

    void redirect(const Use& use, ValueId to, StepKind kind) {
        ir::redirect(builder_, use, to);
        recorder_.record({.kind = kind,
                          .isDecision = kind == StepKind::Rebuild,
                          .instruction = module_[use.value].origin,
                          .node = use.block,
                          .value = use.value,
                          .other = to});
    }

    void rebuild(const Use& use) {
        const ir::Instruction original = module_[use.value];
        ir::moveToUse(builder_, use);
        builder_.context = {original.origin, original.flags};
        const ValueId copy = builder_.add(original.op, original.type, module_.operands(use.value).toVector(),
                                          module_.literals(use.value).toVector());
        builder_.nameLike(copy, use.value);
        redirect(use, copy, StepKind::Rebuild);
        ir::forEachOperand(module_, copy, [&](const Use& operand) { note(operand); });
    }

    /// A variable keeps what no phi may hold and what cannot be repeated either: a call, or a load of memory that may
    /// have changed.
    void spill(std::span<const Use> uses) {
        const ValueId value = uses[0].value;
        builder_.context = {module_[value].origin};
        builder_.moveToStart(cfg_.blocks()[0]);
        const ValueId variable =
            builder_.add(Op::Variable, builder_.types().pointer(spv::StorageClass::Function, builder_.typeOf(value)));
        builder_.rename(variable, ir::NameKind::Pointer, builder_.names().symbol("kept"));
        builder_.moveAfter(value);
        builder_.infer(Op::Store, {variable, value});
        builder_.inheritFrom(value);
        for (const Use& use : uses) {
            ir::moveToUse(builder_, use);
            const ValueId copy = builder_.infer(Op::Load, {variable});
            builder_.nameLike(copy, value);
            redirect(use, copy, StepKind::Rebuild);
        }
    }

    ValueId convert(ValueId value, ir::TypeId to) {
        const ir::Types& types = module_.types;
        const Op op = types.scalarKind(to) == ir::TypeKind::Float ? Op::FConvert
                      : types[to].isSigned                        ? Op::SConvert
                                                                  : Op::UConvert;
        return builder_.add(op, to, {value});
    }

    ir::TypeId widened(ir::TypeId narrow) {
        ir::Types& types = builder_.types();
        const bool isFloat = types.scalarKind(narrow) == ir::TypeKind::Float;
        return types.vector(isFloat ? types.floating() : types.integer(32, types[narrow].isSigned),
                            types.lanes(narrow));
    }

    /// All the uses are of one value.
    void lead(std::span<const Use> uses) {
        const ValueId value = uses[0].value;
        const ir::Instruction definition = module_[value];
        builder_.inheritFrom(value);
        builder_.context.flags.expanded = false;
        ValueId crossing = value;
        if (module_.types[definition.type].phiRule == PhiRule::Widened) {
            builder_.moveAfter(value);
            crossing = convert(value, widened(definition.type));
        }
        const Block home = cfg_.numberOf(definition.block);
        walk_.setVariable(builder_.typeOf(crossing), builder_.names().stem(definition.name));
        // A run that gets from the definition to an earlier block has gone round a loop, and will pass it again.
        walk_->begin(std::span(&home, 1), true);
        walk_->define(home, crossing);
        for (const Use& use : uses) {
            const trace::OpenStep step(recorder_, {.kind = StepKind::RepairUse,
                                                   .isDecision = &use == uses.data(),
                                                   .instruction = definition.origin,
                                                   .node = use.block,
                                                   .value = value,
                                                   .other = use.user});
            ValueId arrived = walk_->valueAtStart(cfg_.numberOf(use.block));
            walk_->finish();
            if (crossing != value) {
                ir::moveToUse(builder_, use);
                arrived = convert(arrived, definition.type);
            }
            redirect(use, arrived, StepKind::Repaired);
        }
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;
    const ir::Cfg& cfg_;
    FunctionWalk& walk_;
    std::vector<Use> toRebuild_;
    std::vector<Use> toSpill_;
    std::vector<Use> toLead_;
};

} // namespace

void repairDominance(ir::Builder& builder, trace::Recorder& recorder, const ir::Cfg& cfg, FunctionWalk& walk) {
    Repair(builder, recorder, cfg, walk).run();
}

} // namespace phiscope::ssa
