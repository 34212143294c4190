#include "core/compare/lineage.h"

#include "core/spirv/module.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

using spirv::InstructionId;

/// Whether the compiler left the ids as they were, as spirv-opt does. Two runs of a front end only share the first few.
bool keepsIds(const spirv::Module& first, const spirv::Module& second) {
    std::size_t shared = 0;
    std::size_t alike = 0;
    for (const spirv::Instruction& instruction : second.instructions()) {
        if (const spirv::Instruction* before = first.find(instruction.result())) {
            ++shared;
            alike += before->opcode() == instruction.opcode() ? 1 : 0;
        }
    }
    return 10 * alike >= 9 * shared;
}

} // namespace

Lineage::Lineage(const spirv::Module& first, const spirv::Module& second, const Comparison* comparison)
    : counterparts_{std::vector<InstructionId>(first.instructions().size()),
                    std::vector<InstructionId>(second.instructions().size())} {
    const auto pairByIds = [&](bool onlyEqualWords) {
        for (const spirv::Instruction& instruction : second.instructions()) {
            const spirv::Instruction* before = first.find(instruction.result());
            if (before != nullptr && (onlyEqualWords ? std::ranges::equal(before->words(), instruction.words())
                                                     : before->opcode() == instruction.opcode())) {
                pair(first.definition(instruction.result()), second.definition(instruction.result()));
            }
        }
    };
    const bool areIdsKept = keepsIds(first, second);
    if (areIdsKept) {
        pairByIds(true);
    }
    if (comparison != nullptr) {
        for (const auto& [ours, theirs] : comparison->counterparts()) {
            pair(ours, theirs);
        }
    }
    if (areIdsKept) {
        pairByIds(false);
    }
    // What has no id, as a store or a branch, follows the instruction before it.
    for (std::size_t at = 1; at < first.instructions().size(); ++at) {
        const InstructionId before = counterparts_[First][at - 1];
        const spirv::Instruction& ours = first.instructions()[at];
        if (before && ours.result() == 0 && before.index + 1 < second.instructions().size() &&
            second.instructions()[before.index + 1].opcode() == ours.opcode()) {
            pair(InstructionId(at), InstructionId(before.index + 1));
        }
    }
    pairReplacements(first, second);
}

/// A value that is gone, as a load or a copy, lives on in whatever its user takes in its place.
void Lineage::pairReplacements(const spirv::Module& first, const spirv::Module& second) {
    // From the end, so that the operands of what was just paired are looked at too.
    for (std::size_t at = first.instructions().size(); at-- > 0;) {
        const InstructionId partner = counterparts_[First][at];
        const spirv::Instruction& ours = first.instructions()[at];
        if (!partner || second[partner].opcode() != ours.opcode() ||
            !std::ranges::equal(second[partner].operandKinds(), ours.operandKinds())) {
            continue;
        }
        for (std::size_t index = 0; index < ours.operands().size(); ++index) {
            if (ours.operandKinds()[index] != spirv::WordKind::Id) {
                continue;
            }
            const InstructionId gone = first.definition(ours.operand(index));
            const InstructionId heir = second.definition(second[partner].operand(index));
            if (gone && heir && !counterparts_[First][gone.index]) {
                pair(gone, heir);
            }
        }
    }
}

InstructionId Lineage::counterpart(Side side, InstructionId instruction) const {
    return instruction && instruction.index < counterparts_[side].size() ? counterparts_[side][instruction.index]
                                                                         : InstructionId();
}

/// The first that is offered for an instruction stays.
void Lineage::pair(InstructionId first, InstructionId second) {
    InstructionId& forwards = counterparts_[First].at(first.index);
    InstructionId& backwards = counterparts_[Second].at(second.index);
    forwards = forwards ? forwards : second;
    backwards = backwards ? backwards : first;
}

} // namespace phiscope::compare
