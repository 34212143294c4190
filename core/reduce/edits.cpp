#include "core/reduce/edits.h"

#include "core/eval/numbers.h"
#include "core/gpu/reflect/types.h"
#include "core/spirv/branches.h"
#include "core/spirv/debug_info.h"

namespace phiscope::reduce {
namespace {

using enum spv::Op;

/// A larger constant would be longer than the code that it replaces.
constexpr std::size_t mostLeavesOfConstant = 16;

Edit removal(spirv::InstructionId id) {
    return [id](Draft& draft) { draft[id] = {}; };
}

Edit replacement(spirv::InstructionId id, spirv::Id by) {
    return [id, by](Draft& draft) {
        draft.replace(draft[id].result, by);
        draft[id] = {};
    };
}

Edit constantInPlaceOf(spirv::InstructionId id, std::vector<std::uint64_t> bits) {
    return [id, bits = std::move(bits)](Draft& draft) {
        std::span<const std::uint64_t> left = bits;
        replacement(id, draft.constant(draft[id].type, left))(draft);
    };
}

/// Calls `visit(id, instruction)` for those in blocks, but for labels.
template <typename Visit>
void forEachInBlocks(const spirv::Module& module, Visit visit) {
    for (const spirv::Block& block : module.blocks()) {
        for (std::uint32_t at = block.first.index + 1; at <= block.terminator.index; ++at) {
            visit(spirv::InstructionId(at), module.instructions()[at]);
        }
    }
}

template <typename Visit>
void forEachGlobal(const spirv::Module& module, Visit visit) {
    const std::size_t end =
        module.functions().empty() ? module.instructions().size() : module.functions().front().first.index;
    for (std::size_t at = 0; at < end; ++at) {
        visit(spirv::InstructionId(at), module.instructions()[at]);
    }
}

/// By instruction: its last run, or null.
std::vector<const blame::Event*> lastRunsOf(const Subject& subject) {
    std::vector<const blame::Event*> runs(subject.module.instructions().size());
    for (std::size_t at = 1; subject.trace != nullptr && at < subject.trace->events.size(); ++at) {
        runs[subject.trace->events[at].instruction.index] = &subject.trace->events[at];
    }
    return runs;
}

/// What an instruction gave, or where it never ran a number that is safe to divide by. None if it can be no constant.
std::optional<std::vector<std::uint64_t>> bitsOf(const Subject& subject, const spirv::Instruction& instruction,
                                                 const blame::Event* run) {
    if (run == nullptr) {
        const auto vector = gpu::vectorType(subject.module, instruction.type());
        if (!vector) {
            return std::nullopt;
        }
        return std::vector<std::uint64_t>(vector->count,
                                          vector->scalar.isReal() ? eval::encodeFloat(1, vector->scalar.bits) : 1);
    }
    if (run->value.count == 0 || run->value.count > mostLeavesOfConstant) {
        return std::nullopt;
    }
    std::vector<std::uint64_t> bits;
    for (const blame::Datum& datum : std::span(subject.trace->data).subspan(run->value.first, run->value.count)) {
        if (!datum.leaf.isNumber() || datum.isUnknown) {
            return std::nullopt;
        }
        bits.push_back(datum.isOpen ? 0 : datum.bits);
    }
    return bits;
}

std::vector<Edit> dropDebugInfo(const Subject& subject) {
    std::vector<Edit> edits;
    const auto consider = [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
        const spv::Op opcode = instruction.opcode();
        const bool isOtherEntry = opcode == OpEntryPoint && instruction.operand(1) != subject.main;
        if (opcode == OpName || opcode == OpMemberName || isOtherEntry ||
            spirv::isDebugInfo(subject.module, instruction)) {
            edits.push_back(removal(id));
        }
    };
    forEachGlobal(subject.module, consider);
    forEachInBlocks(subject.module, consider);
    return edits;
}

std::vector<Edit> defineUndefined(const Subject& subject) {
    std::vector<Edit> edits;
    const auto consider = [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
        if (instruction.opcode() == OpUndef) {
            edits.emplace_back([id](Draft& draft) {
                if (draft.module().blockOf(id)) {
                    replacement(id, draft.nullConstant(draft[id].type))(draft);
                } else {
                    draft[id].opcode = OpConstantNull;
                }
            });
        }
    };
    forEachGlobal(subject.module, consider);
    forEachInBlocks(subject.module, consider);
    return edits;
}

/// Once the built-ins are constants, all invocations would write one place, so only one may be left.
std::vector<Edit> keepOneInvocation(const Subject& subject) {
    const spirv::Module& module = subject.module;
    const auto entry = std::ranges::find(module.entryPoints(), subject.main, &spirv::EntryPoint::function);
    if (entry == module.entryPoints().end() || entry->model != spv::ExecutionModel::GLCompute) {
        return {};
    }
    std::vector<Edit> parts;
    const std::vector<const blame::Event*> runs = lastRunsOf(subject);
    forEachInBlocks(module, [&](spirv::InstructionId id, const spirv::Instruction& load) {
        const spirv::Instruction* pointer =
            load.opcode() == OpLoad ? module.find(module.find(load.operand(0))->type()) : nullptr;
        if (pointer != nullptr && static_cast<spv::StorageClass>(pointer->operand(0)) == spv::StorageClass::Input) {
            if (auto bits = bitsOf(subject, load, runs[id.index])) {
                parts.push_back(constantInPlaceOf(id, std::move(*bits)));
            }
        }
    });
    forEachGlobal(module, [&](spirv::InstructionId id, const spirv::Instruction& global) {
        const auto mode = static_cast<spv::ExecutionMode>(global.operand(1));
        if ((global.opcode() == OpExecutionMode || global.opcode() == OpExecutionModeId) &&
            (mode == spv::ExecutionMode::LocalSize || mode == spv::ExecutionMode::LocalSizeId)) {
            const Words operands{global.operand(0), static_cast<spirv::Word>(spv::ExecutionMode::LocalSize), 1, 1, 1};
            parts.emplace_back([id, operands](Draft& draft) {
                draft[id] = {OpExecutionMode, 0, 0, operands, {true, false, false, false, false}};
            });
        } else if (global.opcode() == OpDecorate &&
                   static_cast<spv::Decoration>(global.operand(1)) == spv::Decoration::BuiltIn &&
                   static_cast<spv::BuiltIn>(global.operand(2)) == spv::BuiltIn::WorkgroupSize) {
            parts.push_back(removal(id));
        }
    });
    return {[parts = std::move(parts)](Draft& draft) {
        std::ranges::for_each(parts, [&](const Edit& part) { part(draft); });
    }};
}

/// A switch stays one at first, since its cases may still break out of it.
Edit alwaysGoingTo(spirv::InstructionId id, spirv::Id target) {
    return [id, target](Draft& draft) {
        Statement& branch = draft[id];
        const bool hasCases = branch.opcode == OpSwitch && branch.operands.size() > 2;
        branch = hasCases ? Statement::withIds(OpSwitch, 0, 0, {branch.operands.front(), target})
                          : Statement::withIds(OpBranch, 0, 0, {target});
    };
}

std::vector<std::set<spirv::Id>> waysTaken(const Subject& subject) {
    std::vector<std::set<spirv::Id>> ways(subject.module.instructions().size());
    for (std::size_t at = 1; subject.trace != nullptr && at < subject.trace->events.size(); ++at) {
        ways[subject.trace->events[at].instruction.index].insert(subject.trace->events[at].choice);
    }
    return ways;
}

std::vector<Edit> keepPathTaken(const Subject& subject) {
    std::vector<Edit> edits;
    const std::vector<std::set<spirv::Id>> ways = waysTaken(subject);
    forEachInBlocks(subject.module, [&](spirv::InstructionId id, const spirv::Instruction& branch) {
        const std::set<spirv::Id>& taken = ways[id.index];
        if ((branch.opcode() == OpBranchConditional || branch.opcode() == OpSwitch) && taken.size() == 1 &&
            *taken.begin() != 0) {
            edits.push_back(alwaysGoingTo(id, *taken.begin()));
        }
    });
    return edits;
}

/// For branches that went both ways or never ran, such as a loop's test.
template <bool TakesLast>
std::vector<Edit> forceBranches(const Subject& subject) {
    std::vector<Edit> edits;
    const std::vector<std::set<spirv::Id>> ways = waysTaken(subject);
    forEachInBlocks(subject.module, [&](spirv::InstructionId id, const spirv::Instruction& branch) {
        std::vector<spirv::Id> targets;
        spirv::forEachTarget(branch, [&](spirv::Id target) { targets.push_back(target); });
        if (branch.opcode() != OpBranch && !targets.empty() && ways[id.index].size() != 1) {
            edits.push_back(alwaysGoingTo(id, TakesLast ? targets.back() : targets.front()));
        }
    });
    return edits;
}

std::vector<Edit> dropEffects(const Subject& subject) {
    const spirv::Module& module = subject.module;
    std::vector<bool> isUsed(module.idBound());
    for (const spirv::Instruction& instruction : module.instructions()) {
        isUsed[instruction.type()] = true;
        if (instruction.opcode() != OpName && instruction.opcode() != OpDecorate &&
            instruction.opcode() != OpMemberDecorate) {
            Statement::of(instruction).forEachId([&](spirv::Id id) { isUsed[id] = true; });
        }
    }
    std::vector<Edit> edits;
    forEachInBlocks(module, [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
        const spirv::Block& block = module[module.blockOf(id)];
        if (id != block.terminator && id != block.merge &&
            (instruction.result() == 0 || !isUsed[instruction.result()])) {
            edits.push_back(removal(id));
        }
    });
    forEachGlobal(module, [&](spirv::InstructionId id, const spirv::Instruction& global) {
        if (global.result() != 0 && !isUsed[global.result()]) {
            edits.push_back(removal(id));
        }
    });
    return edits;
}

std::vector<Edit> useRecordedValues(const Subject& subject) {
    std::vector<Edit> edits;
    const std::vector<const blame::Event*> runs = lastRunsOf(subject);
    forEachInBlocks(subject.module, [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
        if (auto bits = instruction.type() != 0 ? bitsOf(subject, instruction, runs[id.index]) : std::nullopt) {
            edits.push_back(constantInPlaceOf(id, std::move(*bits)));
        }
    });
    return edits;
}

std::vector<Edit> forwardStores(const Subject& subject) {
    const spirv::Module& module = subject.module;
    std::vector<Edit> edits;
    const std::vector<const blame::Event*> runs = lastRunsOf(subject);
    forEachInBlocks(module, [&](spirv::InstructionId id, const spirv::Instruction& load) {
        const auto store = load.opcode() == OpLoad && runs[id.index] != nullptr
                               ? storeBehind(*subject.trace, *runs[id.index])
                               : std::nullopt;
        const spirv::InstructionId writer = store ? subject.trace->events[*store].instruction : spirv::InstructionId();
        if (writer && writer < id && module.functionOf(writer) == module.functionOf(id)) {
            edits.push_back(replacement(id, module[writer].operand(1)));
        }
    });
    return edits;
}

/// Puts in a value's place the nearest of its own type that it is made from, which shortens the way from the fault to
/// the output.
template <bool TakesLast>
std::vector<Edit> skipSteps(const Subject& subject) {
    constexpr std::size_t mostAncestors = 32;
    const spirv::Module& module = subject.module;
    std::vector<Edit> edits;
    forEachInBlocks(module, [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
        if (instruction.type() == 0 || module.find(instruction.type())->opcode() == OpTypePointer) {
            return;
        }
        std::vector<spirv::Id> ancestors{instruction.result()};
        for (std::size_t next = 0; next < std::min(ancestors.size(), mostAncestors); ++next) {
            const spirv::Instruction& ancestor = *module.find(ancestors[next]);
            if (next > 0 && ancestor.type() == instruction.type()) {
                edits.push_back(replacement(id, ancestor.result()));
                return;
            }
            const std::size_t first = ancestors.size();
            Statement::of(ancestor).forEachId([&](spirv::Id operand) {
                const spirv::InstructionId made = module.definition(operand);
                if (made < id && module[made].type() != 0 && module[made].opcode() != OpFunction &&
                    module.functionOf(made)) {
                    ancestors.push_back(operand);
                }
            });
            if (TakesLast) {
                std::reverse(ancestors.begin() + static_cast<std::ptrdiff_t>(first), ancestors.end());
            }
        }
    });
    return edits;
}

std::vector<Edit> dropMembers(const Subject& subject) {
    const spirv::Module& module = subject.module;
    std::map<spirv::Id, std::set<spirv::Word>> picked;
    forEachInBlocks(module, [&](spirv::InstructionId, const spirv::Instruction& instruction) {
        forEachMemberPicked(
            module, instruction.opcode(), instruction.operands(),
            [&](spirv::Id structure, std::size_t, spirv::Word member) { picked[structure].insert(member); });
    });
    std::vector<Edit> edits;
    for (const auto& [structure, members] : picked) {
        for (spirv::Word member = 0; member < module.find(structure)->operands().size(); ++member) {
            if (!members.contains(member)) {
                edits.emplace_back([id = structure, member](Draft& draft) { draft.dropMember(id, member); });
            }
        }
    }
    return edits;
}

std::vector<Edit> dropDeclarations(const Subject& subject) {
    using enum spv::Decoration;
    std::vector<Edit> edits;
    forEachGlobal(subject.module, [&](spirv::InstructionId id, const spirv::Instruction& global) {
        const spv::Op opcode = global.opcode();
        const auto kind = static_cast<spv::Decoration>(global.operand(opcode == OpMemberDecorate ? 2 : 1));
        const bool isHint =
            (opcode == OpDecorate || opcode == OpMemberDecorate) &&
            (kind == RelaxedPrecision || kind == NonReadable || kind == Restrict || kind == NoContraction);
        const bool isShader =
            opcode == OpCapability && static_cast<spv::Capability>(global.operand(0)) == spv::Capability::Shader;
        if (isHint || opcode == OpExtension || opcode == OpDecorateString || opcode == OpMemberDecorateString ||
            (opcode == OpCapability && !isShader)) {
            edits.push_back(removal(id));
        }
    });
    return edits;
}

constexpr Strategy allStrategies[] = {
    {"dropping names and debug information", dropDebugInfo},
    {"giving undefined values a value", defineUndefined},
    {"keeping one invocation", keepOneInvocation},
    {"writing the path out as one block", straightenPath},
    {"keeping the path that was taken", keepPathTaken},
    {"dropping stores and calls", dropEffects},
    {"replacing values by constants", useRecordedValues},
    {"replacing loads by what was stored", forwardStores},
    {"skipping steps", skipSteps<false>},
    {"skipping steps", skipSteps<true>},
    {"deciding branches", forceBranches<true>},
    {"deciding branches", forceBranches<false>},
    {"dropping members", dropMembers},
    {"dropping declarations", dropDeclarations},
};

} // namespace

std::span<const Strategy> strategies() {
    return allStrategies;
}

} // namespace phiscope::reduce
