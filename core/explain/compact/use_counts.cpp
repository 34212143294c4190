#include "core/explain/compact/use_counts.h"

#include "core/ir/uses.h"

namespace phiscope::compact {

UseCounts::UseCounts(const ir::Module& module, std::span<const ir::NodeId> blocks) : positions_(module.valueCount()) {
    std::size_t count = 0;
    for (const ir::NodeId block : blocks) {
        for (const ir::ValueId value : module.instructions(block)) {
            positions_[value.index] = Position(count++);
        }
    }
    counts_.resize(count);
    const auto countUse = [&](const ir::Use& use) {
        if (!positionOf(use.value)) {
            return;
        }
        const bool isOutOfOrder =
            use.user && (module[use.user].op == ir::Op::Phi || positionOf(use.user) <= positionOf(use.value));
        Count& counted = counts_[positionOf(use.value).index];
        ++counted.uses;
        counted.isPinned = counted.isPinned || isOutOfOrder || use.block != module[use.value].block;
    };
    for (const ir::NodeId block : blocks) {
        ir::forEachUse(module, block, countUse);
    }
}

void UseCounts::add(ir::ValueId value, int uses) {
    if (const Position position = positionOf(value)) {
        counts_[position.index].uses += uses;
    }
}

void UseCounts::pin(ir::ValueId value) {
    if (const Position position = positionOf(value)) {
        counts_[position.index].isPinned = true;
    }
}

bool hasAuthorsName(const ir::Module& module, ir::ValueId value) {
    const ir::Instruction instruction = module[value];
    if (!module.names.isTelling(instruction.name)) {
        return false;
    }
    const ir::NameKind kind = module.names[instruction.name].kind;
    const bool repeatsPath = instruction.op == ir::Op::Load || instruction.op == ir::Op::Extract;
    return kind == ir::NameKind::Version || (kind == ir::NameKind::Path && !repeatsPath);
}

} // namespace phiscope::compact
