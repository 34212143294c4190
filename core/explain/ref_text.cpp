#include "core/explain/ref_text.h"

#include "core/explain/tree_text.h"
#include "core/ir/printer.h"
#include "core/spirv/listing.h"

namespace phiscope::report {

text::StyledText printRef(const Translation& translation, const spirv::Listing& listing, const text::Ref& ref) {
    if (const auto* instruction = std::get_if<spirv::InstructionId>(&ref)) {
        return listing.line(*instruction);
    }
    if (const auto* value = std::get_if<ir::ValueId>(&ref)) {
        return ir::printInstruction(translation.ir, *value);
    }
    if (const auto* node = std::get_if<cf::NodeId>(&ref)) {
        return printTreeNode(translation, listing, *node);
    }
    if (const auto* branch = std::get_if<cf::BranchId>(&ref)) {
        return printBranch(translation, listing, *branch);
    }
    if (const auto* node = std::get_if<ir::NodeId>(&ref)) {
        const bool isBlock = translation.ir[*node].kind == ir::NodeKind::Block;
        return ir::printRow(translation.ir,
                            {.kind = isBlock ? ir::RowKind::BlockLabel : ir::RowKind::Open, .node = *node});
    }
    return {};
}

std::string exportId(const text::Ref& ref) {
    const auto spell = [&]<typename Id>(Id id) {
        if constexpr (std::is_same_v<Id, std::monostate>) {
            return std::string();
        } else {
            return id ? " itevn"[ref.index()] + std::to_string(id.index) : std::string();
        }
    };
    return std::visit(spell, ref);
}

} // namespace phiscope::report
