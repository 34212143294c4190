#include "core/ir/paths.h"
#include "core/passes/each_function.h"
#include "core/passes/local_variables.h"
#include "core/ssa/function_walk.h"

#include <algorithm>
#include <ranges>

namespace phiscope::passes {
namespace {

using ir::NameKind;
using ir::NodeId;
using ir::Op;
using ir::ValueId;
using trace::StepKind;

class Promotion {
public:
    Promotion(ir::Builder& builder, trace::Recorder& recorder, const ir::Cfg& cfg)
        : builder_(builder), module_(builder.module()), recorder_(recorder), cfg_(cfg), walk_(builder, recorder, cfg) {}

    void run(std::vector<LocalVariable> variables) {
        for (LocalVariable& local : variables) {
            if (local.mustStay) {
                recorder_.record({.kind = StepKind::KeepVariable,
                                  .reason = static_cast<std::uint8_t>(*local.mustStay),
                                  .isDecision = true,
                                  .instruction = module_[local.variable].origin,
                                  .value = local.variable,
                                  .other = local.culprit});
            } else {
                promote(local);
            }
        }
        walk_.removeTrivialPhis();
    }

private:
    void promote(LocalVariable& local) {
        variable_ = local.variable;
        const ir::Instruction variable = module_[variable_];
        const ir::TypeId type = module_.types[variable.type].element;
        const auto isElsewhere = [&](const LeafAccess& access) {
            return module_[access.instruction].block != module_[local.accesses[0].instruction].block;
        };
        const trace::OpenStep step(recorder_, {.kind = StepKind::PromoteVariable,
                                               .isDecision = std::ranges::any_of(local.accesses, isElsewhere),
                                               .instruction = variable.origin,
                                               .value = variable_,
                                               .detail = static_cast<std::uint32_t>(local.accesses.size())});
        const auto leaves = module_.types.leavesOf(type);
        const auto paths = ir::leafPaths(module_, module_.names[builder_.names().stem(variable.name)], type);
        std::ranges::stable_sort(local.accesses, {}, &LeafAccess::leaf);
        for (std::uint32_t leaf = 0; leaf < leaves.size(); ++leaf) {
            symbol_ = builder_.names().symbol(paths[leaf]);
            walk_.setVariable(leaves[leaf].type, symbol_);
            promoteLeaf(std::ranges::equal_range(local.accesses, leaf, {}, &LeafAccess::leaf));
        }
        for (const ValueId pointer : local.pointers | std::views::reverse) {
            builder_.remove(pointer);
        }
        builder_.remove(variable_);
        recorder_.record({.kind = StepKind::RemoveVariable, .instruction = variable.origin, .value = variable_});
    }

    void promoteLeaf(std::span<const LeafAccess> accesses) {
        std::vector<ssa::Block> definers;
        for (const LeafAccess& access : accesses) {
            const ir::Instruction instruction = module_[access.instruction];
            if (instruction.op == Op::Store &&
                (definers.empty() || definers.back() != cfg_.numberOf(instruction.block))) {
                definers.push_back(cfg_.numberOf(instruction.block));
            }
        }
        walk_->begin(definers);
        block_ = {};
        for (const LeafAccess& access : accesses) {
            if (const NodeId block = module_[access.instruction].block; block != block_) {
                block_ = block;
                held_ = {};
            }
            if (module_[access.instruction].op == Op::Load) {
                read(access);
            } else {
                write(access);
            }
        }
        builder_.inheritFrom(variable_);
        walk_->finish();
    }

    /// What the leaf holds at an access, which asks the walk if its own block has not said.
    ValueId heldAt(ValueId access) {
        if (!held_) {
            const trace::OpenStep step(recorder_, stepFor(StepKind::ReadVariable, access, {}));
            builder_.inheritFrom(variable_);
            held_ = walk_->valueAtStart(cfg_.numberOf(block_));
        }
        builder_.inheritFrom(access);
        builder_.moveBefore(access);
        return module_.resolve(held_);
    }

    /// The literal that picks a lane, if the index is constant.
    std::optional<spirv::Word> fixedLane(ValueId lane) const {
        return module_[lane].op == Op::Constant ? std::optional(static_cast<spirv::Word>(module_.constantBits(lane)))
                                                : std::nullopt;
    }

    /// An index that is itself a promoted load may have turned constant, and out of range, since it was noted.
    bool isInRange(std::optional<spirv::Word> lane, ValueId vector) const {
        return lane && *lane < module_.typeOf(vector).count;
    }

    void read(const LeafAccess& access) {
        const ValueId load = access.instruction;
        ValueId value = heldAt(load);
        if (const ValueId lane = module_.resolve(access.lane)) {
            const auto fixed = fixedLane(lane);
            value = isInRange(fixed, value) ? builder_.infer(Op::Extract, {value}, {fixed.value_or(0)})
                                            : builder_.infer(Op::ExtractLane, {value, lane});
            builder_.rename(value, module_[load].name);
        } else if (module_[load].flags.nonUniform && !module_[value].flags.nonUniform) {
            value = builder_.infer(Op::Copy, {value});
            builder_.rename(value, module_[load].name);
        }
        builder_.replace(load, value);
        recorder_.record(stepFor(StepKind::ReplaceLoad, load, value));
    }

    void write(const LeafAccess& access) {
        const ValueId store = access.instruction;
        ValueId value = module_.operands(store)[1];
        if (const ValueId lane = module_.resolve(access.lane)) {
            const ValueId vector = heldAt(store);
            const auto fixed = fixedLane(lane);
            value = isInRange(fixed, vector) ? builder_.infer(Op::Insert, {value, vector}, {fixed.value_or(0)})
                                             : builder_.infer(Op::InsertLane, {vector, value, lane});
        }
        nameAsVersion(value);
        held_ = value;
        walk_->define(cfg_.numberOf(block_), value);
        builder_.remove(store);
        recorder_.record(stepFor(StepKind::RemoveStore, store, value));
    }

    void nameAsVersion(ValueId value) {
        const ir::Instruction instruction = module_[value];
        const bool isVersion = instruction.name && module_.names[instruction.name].kind == NameKind::Version &&
                               module_.names.isTelling(instruction.name);
        // A load of a local is about to give way to what that local holds.
        const bool readsLocal = instruction.op == Op::Load &&
                                module_.typeOf(module_.operands(value)[0]).storage == spv::StorageClass::Function;
        if (instruction.block && !isVersion && !readsLocal && (!instruction.name || module_.names.isTelling(symbol_))) {
            builder_.rename(value, NameKind::Version, symbol_);
        }
    }

    trace::Step stepFor(StepKind kind, ValueId access, ValueId other) const {
        return {.kind = kind,
                .instruction = module_[access].origin,
                .node = block_,
                .value = access,
                .other = other,
                .detail = symbol_.index};
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;
    const ir::Cfg& cfg_;
    ssa::FunctionWalk walk_;

    ValueId variable_;
    ir::SymbolId symbol_;
    /// The block of the current access, and what the leaf is known to hold there.
    NodeId block_;
    ValueId held_;
};

} // namespace

void promoteVariables(ir::Builder& builder, trace::Recorder& recorder) {
    LocalVariables locals(builder.module());
    forEachFunction(builder.module(), recorder, [&](NodeId function) {
        const ir::Cfg cfg(builder.module(), function);
        Promotion(builder, recorder, cfg).run(locals.find(cfg));
    });
}

} // namespace phiscope::passes
