#include "core/explain/phi_summary.h"

#include "core/ir/printer.h"

#include <algorithm>
#include <map>

namespace phiscope::report {
namespace {

using ir::Arm;
using ir::NodeId;
using ir::ValueId;
using text::Style;
using text::StyledText;

constexpr int mostConditions = 2;

/// A leaf goes by its variable: `m[2]` and `light.color` by `m` and `light`.
std::string variableOf(const ir::Module& module, ValueId phi) {
    const ir::NameId name = module[phi].name;
    if (!name || module.names[name].kind == ir::NameKind::SpirvId) {
        return ir::valueName(module, phi);
    }
    const std::string_view path = module.names[module.names[name].symbol];
    const spirv::InstructionId origin = module[phi].origin;
    const std::string_view declared = origin ? module.source().name(module.source()[origin].result()) : "";
    // A name may have dots of its own, as DXC's `param.var.x` does.
    return std::string(path.substr(0, path.find_first_of(".[", path.starts_with(declared) ? declared.size() : 0)));
}

void addCondition(StyledText& text, const ir::Module& module, ValueId condition, bool holds) {
    text.add(holds ? "if " : "unless ", Style::Keyword).add(ir::printExpression(module, condition));
}

/// The tests that a run has passed between the construct which a phi follows and one of its predecessors.
StyledText conditionsOnTheWay(const ir::Module& module, NodeId predecessor, NodeId outermost) {
    StyledText text;
    int named = 0;
    for (NodeId at = predecessor; at && at != outermost && named < mostConditions; at = module[at].parent) {
        const ir::Node parent = module[module[at].parent];
        StyledText test;
        if (parent.kind == ir::NodeKind::If && parent.from.purpose == ir::Purpose::Case) {
            test.add(module[at].arm == Arm::Then ? "" : "not ")
                .add(module.names[parent.from.detail], Style::Keyword, module[at].parent);
        } else if (parent.kind == ir::NodeKind::If) {
            addCondition(test, module, module.condition(module[at].parent), module[at].arm == Arm::Then);
        } else if (parent.from.purpose == ir::Purpose::Switch) {
            // What follows a switch's last test is its last case, or else what no case takes.
            NodeId first = at;
            while (module[first].previous && module[module[first].previous].from.purpose != ir::Purpose::Case) {
                first = module[first].previous;
            }
            if (module[at].from.purpose != ir::Purpose::Case) {
                const ir::SymbolId label = module[first].from.detail ? module[first].from.detail
                                           : module[first].next      ? module[module[first].next].from.detail
                                                                     : ir::SymbolId();
                test.add(label ? module.names[label] : "no case", Style::Keyword, first);
            }
        }
        if (!test.empty()) {
            // A chain of else-ifs reads as it was written.
            const bool chains = test.text().starts_with("unless ") && text.text().starts_with("if ");
            text = chains ? StyledText().add("else ", Style::Keyword).add(text)
                          : test.add(text.empty() ? "" : ", ").add(text);
            ++named;
        }
    }
    return text;
}

StyledText conditionOf(const ir::Module& module, NodeId block, NodeId predecessor) {
    const ir::Node node = module[block];
    StyledText text;
    if (!node.previous && node.arm == Arm::Body) {
        return text.add(predecessor == module[node.parent].previous ? "on entry" : "from the last trip",
                        Style::Keyword);
    }
    const NodeId construct = node.previous ? node.previous : node.parent;
    if (module[construct].kind == ir::NodeKind::Loop && node.previous &&
        predecessor == module[construct].lastIn(Arm::Continue)) {
        addCondition(text, module, module.condition(construct), module[construct].exitsWhen);
        return text;
    }
    text = conditionsOnTheWay(module, predecessor, construct);
    return text.empty() ? text.add("otherwise", Style::Keyword) : text;
}

} // namespace

std::vector<PhiGroup> phiGroups(const ir::Module& module, NodeId function) {
    std::vector<PhiGroup> groups;
    std::map<std::string, std::size_t> firstSeen;
    for (const NodeId block : module.isPresent(function) ? module.blocksIn(function) : std::vector<NodeId>()) {
        std::map<std::pair<std::string, spirv::InstructionId>, std::size_t> inBlock;
        for (ValueId phi = module[block].firstValue; phi && module[phi].op == ir::Op::Phi; phi = module[phi].next) {
            std::string variable = variableOf(module, phi);
            firstSeen.try_emplace(variable, firstSeen.size());
            const auto [group, isNew] = inBlock.try_emplace({variable, module[phi].origin}, groups.size());
            if (isNew) {
                groups.push_back({std::move(variable), block, {}});
            }
            groups[group->second].leaves.push_back(phi);
        }
    }
    std::ranges::stable_sort(groups, {}, [&](const PhiGroup& group) { return firstSeen[group.variable]; });
    return groups;
}

PhiSource phiSource(const ir::Module& module, ValueId phi, std::uint32_t index) {
    const NodeId block = module[phi].block;
    PhiSource source{.predecessor = module.phiPredecessor(phi, index), .value = module.operands(phi)[index]};
    if (block && module.isPresent(source.predecessor)) {
        source.condition = conditionOf(module, block, source.predecessor);
    }
    source.expression = ir::printOperand(module, source.value);
    if (const StyledText written = ir::printExpression(module, source.value);
        written.text() != source.expression.text()) {
        const bool isTelling = module.names.isTelling(module[source.value].name);
        source.expression = isTelling ? source.expression.add(" = ").add(written) : written;
    }
    return source;
}

trace::StepId walkOf(const trace::History& history, const trace::Lifetimes& lifetimes, ValueId phi) {
    using trace::StepKind;
    const trace::StepId made = lifetimes[phi].made;
    if (!made || history[made].kind == StepKind::PassExitOn) {
        return made;
    }
    if (history[made].kind == StepKind::WalkPlacePhi) {
        return history[made].parent;
    }
    // An empty phi or a placeholder, which a later step filled.
    const auto filling =
        std::find_if(history.steps.begin() + made.index, history.steps.end(), [&](const trace::Step& step) {
            return step.value == phi && (step.kind == StepKind::ResolvePhi || step.kind == StepKind::WalkAsk);
        });
    return filling != history.steps.end() ? trace::StepId(filling - history.steps.begin()) : made;
}

} // namespace phiscope::report
