#include "core/explain/tree_text.h"

#include "core/explain/phrase.h"
#include "core/translate/cases.h"

namespace phiscope::report {
namespace {

using cf::NodeKind;
using text::Style;

std::string labelOfCase(const Translation& translation, const cf::Node& node) {
    const spirv::Module& module = *translation.spirv;
    const spirv::Instruction& terminator = module[module[translation.tree[node.parent].block].terminator];
    const spirv::Instruction* selector = module.find(terminator.operand(0));
    const spirv::Instruction* type = selector != nullptr ? module.find(selector->type()) : nullptr;
    const bool isSigned = type != nullptr && type->operand(1) != 0 && type->operand(0) - 1 < 64;
    return translator::caseLabel(
        node, {.kind = ir::TypeKind::Int, .width = isSigned ? type->operand(0) : 64, .isSigned = isSigned});
}

} // namespace

text::StyledText printTreeNode(const Translation& translation, const spirv::Listing& listing, cf::NodeId id) {
    const cf::Node& node = translation.tree[id];
    const spirv::Module& module = *translation.spirv;
    Phrase line(translation, listing);
    if (node.kind == NodeKind::Block) {
        return line << node.block;
    }
    line.add(node.kind == NodeKind::Case ? labelOfCase(translation, node) : std::string(cf::nameOf(node.kind)),
             Style::Keyword, id);
    if (node.kind == NodeKind::Function) {
        line.add(" ").add(translation.ir.functions()[node.function.index].name, Style::Value, id);
    } else if (node.kind == NodeKind::If || node.kind == NodeKind::Switch) {
        line << " " << SpirvName{module[module[node.block].terminator].operand(0)};
    } else if (node.kind == NodeKind::Loop || node.kind == NodeKind::Entry) {
        line << " " << node.block;
    }
    if (node.merge && node.kind != NodeKind::Case) {
        line.add(", then ", Style::Comment);
        line << node.merge;
    }
    return line;
}

text::StyledText printBranch(const Translation& translation, const spirv::Listing& listing, cf::BranchId id) {
    const cf::Branch& branch = translation.tree[id];
    Phrase line(translation, listing);
    const bool isOrdinary = branch.kind == cf::BranchKind::Plain || branch.kind == cf::BranchKind::Merge;
    line.add(cf::nameOf(branch.kind), isOrdinary ? Style::Comment : Style::Keyword, id);
    if (branch.to) {
        line << " → " << branch.to;
    }
    return line;
}

} // namespace phiscope::report
