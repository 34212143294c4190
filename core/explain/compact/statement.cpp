#include "core/explain/compact/statement.h"

#include "core/explain/compact/expression.h"
#include "core/ir/printer.h"

#include <algorithm>

namespace phiscope::compact {
namespace {

using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::ValueId;
using text::Style;
using text::StyledText;

/// The block that is all of an arm, if one is.
NodeId onlyBlockIn(const ir::Module& module, NodeId construct, ir::Arm arm) {
    const NodeId first = module[construct].firstIn(arm);
    return first && first == module[construct].lastIn(arm) && module[first].kind == NodeKind::Block ? first : NodeId();
}

/// The compact form has no labels, so an edge goes by what it is. A jump's row gives the name of its block.
std::string edgeName(const ir::Module& module, const Folding& folding, NodeId from, NodeId to) {
    const ir::Node source = module[from];
    const ir::Node target = module[to];
    const bool followsLoop = target.previous && module[target.previous].kind == NodeKind::Loop;
    if (const ValueId jump = module.jumpOf(from)) {
        const bool isHeadTest = followsLoop && headTestOf(module, folding, target.previous) == source.parent;
        return isHeadTest ? "done" : ir::opName(module, jump) + " " + ir::blockName(module, from);
    }
    if (followsLoop) {
        return "done";
    }
    if (target.previous && target.previous == source.parent) {
        return source.arm == ir::Arm::Then ? "then" : "else";
    }
    if (target.previous || !target.parent || module[target.parent].kind != NodeKind::Loop) {
        return ir::blockName(module, from);
    }
    if (target.arm == ir::Arm::Continue) {
        return "body";
    }
    return source.parent == target.parent ? "repeat" : "before";
}

StyledText printPhi(const ir::Module& module, const Folding& folding, ValueId phi) {
    const auto sources = module.operands(phi);
    const NodeId block = module[phi].block;
    StyledText line = StyledText().add("phi", Style::Phi, phi).add("(");
    line.add(sources.empty() ? "no sources yet" : "", Style::Comment);
    for (std::uint32_t at = 0; at < sources.size() && block; ++at) {
        const NodeId from = module.phiPredecessor(phi, at);
        line.add(at == 0 ? "" : ", ").add(edgeName(module, folding, from, block), Style::Block, from);
        line.add(": ").add(printName(module, sources[at]));
    }
    return line.add(")");
}

StyledText printVariables(const ir::Module& module, std::vector<ValueId> variables) {
    std::ranges::sort(variables);
    StyledText line = StyledText().add("var ", Style::Keyword);
    for (const ValueId variable : variables) {
        const std::string name = ir::valueName(module, variable);
        const ir::TypeId held = module.typeOf(variable).element;
        line.add(variable == variables.front() ? "" : ", ");
        line.add(name.substr(name.starts_with('&') ? 1 : 0), Style::Value, variable);
        line.add(": ").add(held ? module.types[held].name : module.typeOf(variable).name, Style::Type);
    }
    return line;
}

/// `exact` if all that a line computes is, and `partly exact` if some is.
StyledText printFlags(const ir::Module& module, const std::vector<ValueId>& parts) {
    const auto computes = [&](ValueId part) {
        const Op op = module[part].op;
        return op != Op::Load && op != Op::Store && op != Op::Access && op != Op::Extract && op != Op::Shuffle &&
               op != Op::Construct && !ir::isJump(op);
    };
    StyledText remarks;
    const auto remark = [&](const std::string& word, auto has) {
        const auto isMarked = [&](ValueId part) { return has(module[part].flags); };
        if (std::ranges::any_of(parts, isMarked)) {
            const bool isAll =
                std::ranges::all_of(parts, [&](ValueId part) { return isMarked(part) || !computes(part); });
            remarks.add((isAll ? " " : " partly ") + word, Style::Comment);
        }
    };
    remark("exact", [](ir::Flags flags) { return flags.exact; });
    remark("relaxed", [](ir::Flags flags) { return flags.relaxed; });
    remark("nonuniform", [](ir::Flags flags) { return flags.nonUniform; });
    return remarks;
}

} // namespace

std::optional<Guard> guardOf(const ir::Module& module, NodeId construct) {
    const NodeId then = onlyBlockIn(module, construct, ir::Arm::Then);
    const NodeId otherwise = onlyBlockIn(module, construct, ir::Arm::Else);
    if (module[construct].kind != NodeKind::If || !then || !otherwise) {
        return std::nullopt;
    }
    const bool jumpsWhen = static_cast<bool>(module[then].firstValue);
    const ValueId first = module[jumpsWhen ? then : otherwise].firstValue;
    if (!first || !ir::isJump(module[first].op) || module[jumpsWhen ? otherwise : then].firstValue) {
        return std::nullopt;
    }
    return Guard{first, jumpsWhen};
}

NodeId headTestOf(const ir::Module& module, const Folding& folding, NodeId loop) {
    if (module[loop].kind != NodeKind::Loop || module[loop].isOneTripLoop() || module[loop].condition) {
        return {};
    }
    NodeId at = module[loop].firstIn(ir::Arm::Body);
    for (; at && module[at].kind == NodeKind::Block; at = module[at].next) {
        // From the end, since a header may have very many phis.
        ValueId value = module[at].lastValue;
        while (value && !folding.hasRow(value)) {
            value = module[value].previous;
        }
        if (value && (module[value].op != Op::Phi || module[at].previous)) {
            return {};
        }
    }
    const std::optional<Guard> guard = at ? guardOf(module, at) : std::nullopt;
    return guard && module[guard->jump].op == Op::Break && module[at].next ? at : NodeId();
}

StyledText printStatement(const ir::Module& module, const Folding& folding, ValueId value) {
    const std::vector<ValueId> parts = folding.partsOf(value);
    if (module[value].op == Op::Variable) {
        return printVariables(module, parts);
    }
    StyledText line;
    if (module.typeOf(value).kind != ir::TypeKind::Void) {
        const Call* call = folding.callOf(value);
        for (const ValueId result : call != nullptr ? call->results : std::vector{value}) {
            line.add(line.empty() ? "" : ", ").add(printName(module, result));
        }
        line.add(" = ");
    }
    line.add(module[value].op == Op::Phi ? printPhi(module, folding, value)
                                         : printOperation(module, folding, value).text);
    return line.add(printFlags(module, parts));
}

StyledText printCondition(const ir::Module& module, const Folding& folding, NodeId construct, bool holds) {
    const Expression condition = printUse(module, folding, module.condition(construct));
    StyledText line =
        holds ? condition.text : StyledText().add("!", Style::Keyword).add(condition.within(Binding::Postfix));
    return line.add(printFlags(module, folding.partsOf(construct)));
}

StyledText printWhile(const ir::Module& module, const Folding& folding, NodeId loop, NodeId test) {
    const std::optional<Guard> guard = guardOf(module, test);
    const bool staysWhen = !guard || !guard->jumpsWhen;
    return StyledText().add("while ", Style::Keyword, loop).add(printCondition(module, folding, test, staysWhen));
}

} // namespace phiscope::compact
