#include "core/gpu/patch/guard.h"

#include "core/gpu/patch/recorder.h"
#include "core/gpu/patch/undefined.h"
#include "core/gpu/reflect/reflect.h"
#include "core/gpu/reflect/types.h"
#include "core/spirv/branches.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

// About what an integrated GPU gets through before its watchdog fires, with short loop bodies.
constexpr std::uint64_t tripsInAll = std::uint64_t{1} << 34U;
constexpr std::uint64_t fewestTrips = 1U << 12U;
constexpr std::uint64_t mostTrips = 1U << 20U;
constexpr Scalar budgetType{Numeric::Uint, 32};

/// Makes each trip of each loop pay, and return from its function when it cannot. The counter then stays at zero, so
/// the loops of the callers end too. A return adds no edge to the loop's merge block, and so disturbs no dominance.
class LoopGuard {
public:
    LoopGuard(Patch& patch, Slot budget)
        : patch_(patch), module_(patch.module()), budget_(patch, budget), uint_(patch.uintType()),
          tripsLeft_(patch.variable(spv::StorageClass::Private, uint_)) {
        // The first to run out zeroes the budget, which spares those that start later the wait.
        patch_.moveToEntry();
        patch_.statement(OpStore, {tripsLeft_, patch_.value(OpLoad, uint_, {budget_.pointerTo(0, 0)})});
    }

    void guard(const spirv::Block& header) {
        const spirv::Id goOn = addCheck(header);
        forEachTarget(module_[header.terminator], [&](spirv::Id target) {
            if (target != header.label) {
                renamePredecessor(target, header.label, goOn);
            }
        });
        // A continue construct may not return, so a header that is its own continue target gets another.
        const spirv::Word& continueTarget = module_[header.merge].operands()[1];
        if (continueTarget == header.label) {
            patch_.rewrite(continueTarget, addContinueBlock(header));
        }
    }

private:
    /// Goes between the header's merge instruction and its branch. Returns the block that now ends in that branch.
    spirv::Id addCheck(const spirv::Block& header) {
        const spirv::Id check = patch_.newId();
        const spirv::Id giveUp = patch_.newId();
        const spirv::Id goOn = patch_.newId();
        const spirv::Id zero = patch_.uintConstant(0);
        patch_.moveBefore(header.terminator);
        patch_.statement(OpBranch, {check});

        patch_.statement(OpLabel, {check});
        const spirv::Id left = patch_.value(OpLoad, uint_, {tripsLeft_});
        const spirv::Id isSpent = patch_.value(OpIEqual, patch_.type(OpTypeBool), {left, zero});
        patch_.statement(OpSelectionMerge, {goOn, 0});
        patch_.statement(OpBranchConditional, {isSpent, giveUp, goOn});

        patch_.statement(OpLabel, {giveUp});
        budget_.storeWord(0, 0, zero);
        const spirv::Id result = module_[module_[header.function].first].type();
        if (definitionOf(module_, result).opcode() == OpTypeVoid) {
            patch_.statement(OpReturn, {});
        } else {
            patch_.statement(OpReturnValue, {patch_.value(OpUndef, result, {})});
        }

        patch_.statement(OpLabel, {goOn});
        patch_.statement(OpStore, {tripsLeft_, patch_.value(OpISub, uint_, {left, patch_.uintConstant(1)})});
        return goOn;
    }

    spirv::Id addContinueBlock(const spirv::Block& header) {
        const spirv::Id label = patch_.newId();
        const spirv::Block& last = backEdgeBlock(header);
        retarget(last, header.label, label);
        renamePredecessor(header.label, last.label, label);
        patch_.moveBefore(spirv::InstructionId(last.terminator.index + 1));
        patch_.statement(OpLabel, {label});
        patch_.statement(OpBranch, {header.label});
        return label;
    }

    [[nodiscard]] const spirv::Block& backEdgeBlock(const spirv::Block& header) const {
        std::vector<spirv::Id> inLoop{header.label};
        std::unordered_set<spirv::Id> seen{header.label, module_[header.merge].operand(0)};
        for (std::size_t next = 0; next < inLoop.size(); ++next) {
            const spirv::Block& block = module_[module_.blockLabelled(inLoop[next])];
            bool goesBack = false;
            forEachTarget(module_[block.terminator], [&](spirv::Id target) {
                goesBack = goesBack || target == header.label;
                if (seen.insert(target).second) {
                    inLoop.push_back(target);
                }
            });
            if (goesBack) {
                return block;
            }
        }
        return header;
    }

    void retarget(const spirv::Block& block, spirv::Id from, spirv::Id to) {
        const spirv::Instruction& branch = module_[block.terminator];
        for (std::size_t at = 0; at < branch.operands().size(); ++at) {
            if (branch.operandKinds()[at] == spirv::WordKind::Id && branch.operand(at) == from) {
                patch_.rewrite(branch.operands()[at], to);
            }
        }
    }

    void renamePredecessor(spirv::Id label, spirv::Id from, spirv::Id to) {
        const spirv::Block& block = module_[module_.blockLabelled(label)];
        for (std::uint32_t index = block.first.index; index < block.terminator.index; ++index) {
            const spirv::Instruction& phi = module_.instructions()[index];
            for (std::size_t at = 1; phi.opcode() == OpPhi && at < phi.operands().size(); at += 2) {
                if (phi.operand(at) == from) {
                    patch_.rewrite(phi.operands()[at], to);
                }
            }
        }
    }

    Patch& patch_;
    const spirv::Module& module_;
    Recorder budget_;
    spirv::Id uint_;
    spirv::Id tripsLeft_;
};

void budgetLoops(Patch& patch, Slot budget) {
    const spirv::Module& module = patch.module();
    std::optional<LoopGuard> loops;
    for (const spirv::FunctionId id : calledFunctions(module, patch.entry())) {
        const spirv::Function& function = module[id];
        for (const spirv::Block& block : module.blocks().subspan(function.firstBlock.index, function.blockCount)) {
            if (!block.merge || module[block.merge].opcode() != OpLoopMerge) {
                continue;
            }
            if (!loops) {
                loops.emplace(patch, budget);
            }
            loops->guard(block);
        }
    }
}

/// By the type of a pointer to an array of descriptors, how many the job binds. It goes by type because such a
/// pointer can be passed to a function.
std::map<spirv::Id, std::uint32_t> descriptorCounts(const spirv::Module& module, const Job& job) {
    std::map<spirv::Id, std::uint32_t> counts;
    for (const spirv::Instruction& global : module.instructions().first(module.functions().front().first.index)) {
        const auto number = decorationValue(module, global.result(), spv::Decoration::Binding);
        if (global.opcode() != OpVariable || !number || !isArray(module, pointeeType(module, global.result()))) {
            continue;
        }
        const Slot slot{decorationValue(module, global.result(), spv::Decoration::DescriptorSet).value_or(0), *number};
        const auto binding = std::ranges::find(job.bindings, slot, &Binding::slot);
        if (binding != job.bindings.end()) {
            const auto bound = static_cast<std::uint32_t>(binding->resources.size());
            const std::uint32_t count = elementCount(module, pointeeType(module, global.result())).value_or(bound);
            std::uint32_t& known = counts.try_emplace(global.type(), count).first->second;
            known = std::min(known, count);
        }
    }
    return counts;
}

// Wrapping keeps different indices apart, where clamping would send all that are too large to one element.
void wrapIndex(Patch& patch, const spirv::Word& index, std::uint32_t count) {
    const spirv::Module& module = patch.module();
    if (const auto known = constantValue(module, index); known && *known >= 0 && *known < count) {
        return;
    }
    const spirv::Id type = definitionOf(module, index).type();
    const bool isSigned = vectorType(module, type).value().scalar.numeric == Numeric::Int;
    // A remainder of a negative number is undefined.
    const spirv::Id positive = patch.value(OpBitwiseAnd, type, {index, patch.splat(type, INT32_MAX)});
    const spirv::Id wrapped = patch.value(isSigned ? OpSMod : OpUMod, type, {positive, patch.splat(type, count)});
    if (module.findDecoration(index, spv::Decoration::NonUniform) != nullptr) {
        patch.decorate(wrapped, spv::Decoration::NonUniform);
    }
    patch.rewrite(index, wrapped);
}

void wrapDescriptorIndices(Patch& patch, const Job& job) {
    const spirv::Module& module = patch.module();
    const std::map<spirv::Id, std::uint32_t> counts = descriptorCounts(module, job);
    if (counts.empty()) {
        return;
    }
    forEachInstruction(module, calledFunctions(module, patch.entry()),
                       [&](spirv::InstructionId id, const spirv::Instruction& chain) {
                           if (!isAccessChain(chain.opcode()) || chain.operands().size() < 2) {
                               return;
                           }
                           const auto count = counts.find(definitionOf(module, chain.operand(0)).type());
                           if (count != counts.end()) {
                               patch.moveBefore(id);
                               wrapIndex(patch, chain.operands()[1], count->second);
                           }
                       });
}

std::uint64_t invocationsOf(const Job& job) {
    if (job.draw) {
        return std::max<std::uint64_t>(job.images.at(job.draw->depthImage).extent.count(), job.draw->vertexCount);
    }
    return job.groups.count() * job.workgroup.count();
}

} // namespace

std::uint32_t addTripBudget(Job& job, std::uint32_t atMost) {
    const std::uint64_t share = tripsInAll / std::max<std::uint64_t>(invocationsOf(job), 1);
    const auto trips = std::min(static_cast<std::uint32_t>(std::clamp(share, fewestTrips, mostTrips)), atMost);
    addRecordBuffer(job, 1);
    writeScalar(budgetType, trips, job.buffers.back().bytes);
    return trips;
}

bool ranOutOfTrips(const Outcome& outcome) {
    return readBits(budgetType, outcome.buffers.back()) == 0;
}

std::optional<Program> guarded(const Program& program, const Job& job, Guards guards) {
    const spirv::Module module(program.words);
    Patch patch(module, entryPointOf(module, program));
    if (guards == Guards::All) {
        budgetLoops(patch, job.bindings.back().slot);
        pinIndices(patch, true);
    }
    wrapDescriptorIndices(patch, job);
    Words words = patch.finish();
    if (words.size() == program.words.size()) {
        return std::nullopt;
    }
    return Program{program.stage, std::move(words), program.entry};
}

} // namespace phiscope::gpu
