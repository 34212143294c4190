#include "core/lint/guesses.h"

#include "core/ir/effects.h"
#include "core/lint/uniformity.h"

#include <algorithm>

namespace phiscope::lint {
namespace {

gpu::Slot slotOf(const ir::Module& module, ir::ValueId variable) {
    const ir::Decorations& place = module.decorations(variable);
    return {place.set.value_or(0), place.binding.value_or(0)};
}

/// The bytes of the member of a block that a pointer leads into, or else all of them.
std::pair<std::uint32_t, std::uint32_t> bytesOfMember(const ir::Module& module, ir::ValueId pointer) {
    std::pair<std::uint32_t, std::uint32_t> range{0, UINT32_MAX};
    const auto operands = module.operands(pointer);
    if (module[pointer].op != ir::Op::Access || operands.size() < 2 || !module[operands[0]].flags.global ||
        module[operands[1]].op != ir::Op::Constant) {
        return range;
    }
    const std::vector<ir::Member>& members = module.types[module.typeOf(operands[0]).element].memberInfo;
    if (module.constantBits(operands[1]) < members.size()) {
        range.first = members[module.constantBits(operands[1])].decorations.offset.value_or(0);
    }
    for (const ir::Member& member : members) {
        if (const std::uint32_t offset = member.decorations.offset.value_or(0); offset > range.first) {
            range.second = std::min(range.second, offset);
        }
    }
    return range;
}

class GuessSeeds {
public:
    GuessSeeds(const ir::Module& module, const Trial& trial, Guesses::Workgroups workgroups)
        : module_(module), trial_(trial), workgroups_(workgroups) {
        for (const gpu::Guess& guess : trial.plan.guesses) {
            (guess.edited ? given_ : guessed_).insert(guess.key);
        }
    }

    bool isGuess(ir::ValueId value) const {
        const ir::Op op = module_[value].op;
        const auto operands = module_.operands(value);
        if (op == ir::Op::Call || op == ir::Op::Carried || op == ir::Op::Parameter) {
            return true;
        }
        if (op == ir::Op::ArrayLength) {
            return !isWhollyGiven(module_, ir::rootOf(module_, operands[0]), trial_.inputs);
        }
        if (!ir::info(op).effects.reads || operands.empty() || module_.typeOf(value).holdsImages) {
            return !operands.empty() && module_.typeOf(operands[0]).holdsImages;
        }
        switch (module_.typeOf(operands[0]).storage) {
        case spv::StorageClass::Function:
        case spv::StorageClass::Private:
        case spv::StorageClass::Output:
        case spv::StorageClass::Workgroup: return false;
        case spv::StorageClass::Input: return isGuessedInput(builtInOf(module_, value));
        case spv::StorageClass::PushConstant: return isGuessedField(operands[0], gpu::InputKind::PushConstant);
        case spv::StorageClass::Uniform:
        case spv::StorageClass::StorageBuffer: return isGuessedField(operands[0], gpu::InputKind::Field);
        default: return true;
        }
    }

private:
    bool isGuessedInput(std::optional<spv::BuiltIn> builtIn) const {
        using enum spv::BuiltIn;
        if (trial_.shader.stage() != gpu::Stage::Compute) {
            return true;
        }
        const bool tellsOfWorkgroup = builtIn == WorkgroupId || builtIn == GlobalInvocationId;
        return !trial_.inputs.groups &&
               (builtIn == NumWorkgroups || (tellsOfWorkgroup && workgroups_ == Guesses::Workgroups::AnyMore));
    }

    bool isGuessedField(ir::ValueId pointer, gpu::InputKind kind) const {
        const ir::ValueId variable = ir::rootOf(module_, pointer);
        if (isWhollyGiven(module_, variable, trial_.inputs)) {
            return false;
        }
        const auto [first, end] = bytesOfMember(module_, pointer);
        const gpu::InputKey from{kind, slotOf(module_, variable), first};
        const gpu::InputKey to{kind, from.slot, end};
        const auto hasAny = [&](const std::set<gpu::InputKey>& keys) {
            return keys.lower_bound(from) != keys.lower_bound(to);
        };
        return hasAny(guessed_) || !hasAny(given_);
    }

    const ir::Module& module_;
    const Trial& trial_;
    Guesses::Workgroups workgroups_;
    std::set<gpu::InputKey> given_;
    std::set<gpu::InputKey> guessed_;
};

/// The operand that says where an instruction reads or writes, if one does.
ir::ValueId addressOf(const ir::Module& module, ir::ValueId value) {
    const auto operands = module.operands(value);
    switch (module[value].op) {
    case ir::Op::ImageRead:
    case ir::Op::ImageWrite: return operands[1];
    case ir::Op::ExtractLane:
    case ir::Op::InsertLane: return operands[operands.size() - 1];
    default:
        return !operands.empty() && module.typeOf(operands[0]).kind == ir::TypeKind::Pointer ? operands[0]
                                                                                             : ir::ValueId();
    }
}

} // namespace

Guesses::Guesses(const ir::Module& module, const Trial& trial, Workgroups workgroups) : source_(module.source()) {
    const GuessSeeds seeds(module, trial, workgroups);
    const Spread spread(
        module,
        [&](const ir::Module&, ir::ValueId value) {
            return seeds.isGuess(value) ? analysis::DivergenceSeed{analysis::DivergenceReason::Input}
                                        : analysis::DivergenceSeed();
        },
        Spread::Memory::IfAnyStoreHasIt);
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        const bool isDecided = spread.controlOf(block) || spread.discardBefore(block);
        if (isDecided && module[block].from.ends) {
            blocks_.insert(module[block].from.ends);
        }
        for (const ir::ValueId value : module.instructions(block)) {
            const spirv::InstructionId origin = module[value].origin;
            if (!origin || module[value].op == ir::Op::Phi) {
                continue;
            }
            if (isDecided) {
                blocks_.insert(source_.blockOf(origin));
            }
            if (const ir::ValueId address = addressOf(module, value); address && spread.reaches(address)) {
                addresses_.insert(origin);
            }
        }
    }
}

bool Guesses::decideWhether(spirv::InstructionId instruction) const {
    return instruction && blocks_.contains(source_.blockOf(instruction));
}

bool isWhollyGiven(const ir::Module& module, ir::ValueId variable, const gpu::Inputs& inputs) {
    return variable && module.decorations(variable).binding && inputs.buffers.contains(slotOf(module, variable));
}

} // namespace phiscope::lint
