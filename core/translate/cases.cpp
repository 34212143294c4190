#include "core/translate/cases.h"

#include "core/ir/constant_text.h"

#include <algorithm>

namespace phiscope::translator {
namespace {

using ir::Op;
using ir::ValueId;

constexpr std::size_t mostLiteralsShown = 4;

} // namespace

std::string caseLabel(const cf::Node& node, const ir::Type& selector) {
    if (node.isDefault) {
        return "default";
    }
    std::string label = "case ";
    for (std::size_t index = 0; index < std::min(node.literals.size(), mostLiteralsShown); ++index) {
        label += (index == 0 ? "" : ", ") + ir::laneText(selector, node.literals[index]);
    }
    return node.literals.size() > mostLiteralsShown ? label + ", …" : label;
}

ValueId caseCondition(ir::Builder& builder, const cf::Tree& tree, ValueId selector,
                      std::span<const cf::NodeId> remaining, ValueId fallsIn) {
    const cf::Node& tested = tree[remaining[0]];
    // The default takes whatever no later case does, and so also a run that falls in.
    ValueId condition = tested.isDefault ? ValueId() : fallsIn;
    for (const cf::NodeId each : tested.isDefault ? remaining.subspan(1) : remaining.first(1)) {
        for (const std::uint64_t literal : tree[each].literals) {
            const ValueId test = builder.infer(tested.isDefault ? Op::INotEqual : Op::IEqual,
                                               {selector, builder.constant(builder.typeOf(selector), {literal})});
            condition =
                condition ? builder.infer(tested.isDefault ? Op::LogicalAnd : Op::LogicalOr, {condition, test}) : test;
        }
    }
    const std::string name = tested.isDefault
                                 ? "in_default"
                                 : "in_case_" + ir::laneText(builder.module().typeOf(selector), tested.literals[0]);
    builder.rename(condition, ir::NameKind::Path, builder.names().symbol(name));
    return condition;
}

} // namespace phiscope::translator
