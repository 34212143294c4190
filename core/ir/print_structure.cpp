// The part of the printer for functions, constructs and blocks.

#include "core/ir/printer.h"
#include "core/spirv/operand_text.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>

namespace phiscope::ir {
namespace {

using text::Style;
using text::StyledText;

std::string storageName(spv::StorageClass storage) {
    constexpr std::array names = {"uniform constant", "input",   "uniform",       "output",  "workgroup",
                                  "cross-workgroup",  "private", "function",      "generic", "push constant",
                                  "atomic counter",   "image",   "storage buffer"};
    const auto index = static_cast<std::size_t>(storage);
    return index < names.size() ? names[index] : spirv::enumerantName(storage);
}

/// Where the pipeline finds a global.
std::string bindingText(const Module& module, ValueId global) {
    std::string text = module[global].op == Op::Variable ? storageName(module.typeOf(global).storage) : "";
    const auto add = [&](std::string_view label, const auto& value) {
        if (value) {
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", label, *value);
        }
    };
    const Decorations& decorations = module.decorations(global);
    add("set", decorations.set);
    add("binding", decorations.binding);
    add("location", decorations.location);
    if (const auto builtIn =
            global == module.workgroupSizeConstant ? spv::BuiltIn::WorkgroupSize : decorations.builtIn) {
        add("built-in", std::optional(spirv::enumerantName(*builtIn)));
    }
    add("id", decorations.specId);
    return text;
}

StyledText& addComment(StyledText& line, const std::string& comment) {
    return line.add(comment.empty() ? "" : "  ; " + comment, Style::Comment);
}

StyledText printOpening(const Module& module, NodeId id) {
    StyledText line;
    if (module[id].kind == NodeKind::Function) {
        const Function& function = module.functionOf(id);
        line.add("function ", Style::Keyword, id).add(function.name, Style::Value, id).add("(");
        for (const ValueId parameter : function.parameters) {
            line.add(parameter == function.parameters.front() ? "" : ", ").add(printOperand(module, parameter));
            line.add(": ").add(module.typeOf(parameter).name, Style::Type);
        }
        line.add(")");
        if (module.types[function.returnType].kind != TypeKind::Void) {
            line.add(": ").add(module.types[function.returnType].name, Style::Type);
        }
    } else if (module[id].kind == NodeKind::If) {
        line.add("if ", Style::Keyword, id).add(printOperand(module, module.condition(id)));
    } else {
        line.add("loop", Style::Keyword, id);
    }
    return addComment(line.add(" {"), constructReason(module, id));
}

StyledText printClosing(const Module& module, NodeId id) {
    StyledText line;
    line.add("}", Style::Plain, id);
    if (module[id].kind == NodeKind::Loop && module[id].condition) {
        line.add(module[id].exitsWhen ? " until " : " while ", Style::Keyword, id);
        line.add(printOperand(module, module.condition(id)));
    }
    return line;
}

std::string roleAtListStart(const Node& parent, Arm arm) {
    const bool isFirst = arm == Arm::Then;
    if (parent.kind == NodeKind::Function) {
        return "entry";
    }
    if (parent.kind == NodeKind::If) {
        return isFirst ? "then" : parent.from.purpose == Purpose::Case ? "other cases" : "else";
    }
    if (parent.isOneTripLoop()) {
        return !isFirst ? "never reached" : parent.from.purpose == Purpose::Switch ? "switch" : "one trip";
    }
    return isFirst ? "loop header" : "continue";
}

std::string roleBehind(const Module& module, const Node& construct) {
    switch (construct.from.purpose) {
    case Purpose::Written: return construct.kind == NodeKind::If ? "merge" : "loop exit";
    case Purpose::Case: return fmt::format("after {}", module.names[construct.from.detail]);
    case Purpose::Switch: return "switch merge";
    case Purpose::Return: return fmt::format("after {}()", module.names[construct.from.detail]);
    default: return "merge";
    }
}

std::string roleInStructure(const Module& module, NodeId block) {
    const Node node = module[block];
    const bool continuesSplitBlock = node.previous && module[node.previous].kind == NodeKind::Loop &&
                                     module[node.previous].from.purpose == Purpose::Return;
    if (node.from.detail && !continuesSplitBlock) {
        return std::string(module.names[node.from.detail]);
    }
    if (!node.previous) {
        return node.parent ? roleAtListStart(module[node.parent], node.arm) : "";
    }
    return module[node.previous].kind == NodeKind::Block ? "" : roleBehind(module, module[node.previous]);
}

} // namespace

std::string_view nameOf(NodeKind kind) {
    constexpr std::array names = {"module", "function", "block", "if", "loop"};
    return names[static_cast<std::size_t>(kind)];
}

std::string blockName(const Module& module, NodeId block) {
    return fmt::format("b{}", module[block].number);
}

std::string blockRole(const Module& module, NodeId block) {
    std::string role = roleInStructure(module, block);
    const spirv::BlockId typed = module[block].from.ends;
    if (!typed || !module.hasSource() ||
        spirv::programKindOf(module.source()) != spirv::ProgramKind::ThreeAddressCode) {
        return role;
    }
    const std::string_view label = module.source().name(module.source()[typed].label);
    if (label.empty() || label == role) {
        return role;
    }
    return role.empty() ? std::string(label) : fmt::format("{}, {}", label, role);
}

std::string constructReason(const Module& module, NodeId construct) {
    const std::string_view detail = module.names[module[construct].from.detail];
    switch (module[construct].from.purpose) {
    case Purpose::Written: return "";
    case Purpose::Case: return std::string(detail);
    case Purpose::Flag: return fmt::format("passes on the {}", detail);
    case Purpose::Entry: return fmt::format("{}, one of the loop's entries", detail);
    case Purpose::Switch: return "one trip, for the switch";
    case Purpose::IfBreak:
        return fmt::format("one trip, for an early exit from {}", detail.empty() ? "the if" : detail);
    case Purpose::Fallthrough: return "one trip, for an early fallthrough";
    case Purpose::Return: return fmt::format("one trip, for the returns of {}", detail);
    }
    return "";
}

std::vector<Row> outline(const Module& module, NodeId node) {
    std::vector<Row> rows;
    // What is still to print, last first.
    std::vector<Row> pending;
    const auto postpone = [&](NodeId parent, Arm arm, std::uint32_t depth) {
        for (NodeId child = module[parent].lastIn(arm); child; child = module[child].previous) {
            pending.push_back(
                {module[child].kind == NodeKind::Block ? RowKind::BlockLabel : RowKind::Open, depth, child});
        }
    };
    if (node == Module::root()) {
        for (const ValueId global : module.globals()) {
            if (module[global].name && module[global].op != Op::Declared) {
                rows.push_back({.kind = RowKind::Global, .value = global});
            }
        }
        postpone(node, Arm::Body, 0);
    } else if (module.isPresent(node)) {
        pending.push_back({module[node].kind == NodeKind::Block ? RowKind::BlockLabel : RowKind::Open, 0, node});
    }
    while (!pending.empty()) {
        const Row row = pending.back();
        pending.pop_back();
        rows.push_back(row);
        if (row.kind == RowKind::BlockLabel) {
            for (const ValueId value : module.instructions(row.node)) {
                rows.push_back({RowKind::Instruction, row.depth + 1, row.node, value});
            }
        } else if (row.kind == RowKind::Open) {
            pending.push_back({RowKind::Close, row.depth, row.node});
            if (module[row.node].firstIn(Arm::Else)) {
                postpone(row.node, Arm::Else, row.depth + 1);
                pending.push_back({RowKind::SecondArm, row.depth, row.node});
            }
            postpone(row.node, Arm::Then, row.depth + 1);
        }
    }
    return rows;
}

StyledText printRow(const Module& module, const Row& row) {
    StyledText line;
    switch (row.kind) {
    case RowKind::Global:
        line = printInstruction(module, row.value);
        return addComment(line, bindingText(module, row.value));
    case RowKind::Open: return printOpening(module, row.node);
    case RowKind::SecondArm:
        line.add("} ").add(module[row.node].kind == NodeKind::If ? "else" : "continue", Style::Keyword, row.node);
        return line.add(" {");
    case RowKind::Close: return printClosing(module, row.node);
    case RowKind::BlockLabel:
        line.add(blockName(module, row.node), Style::Block, row.node).add(":");
        return addComment(line, blockRole(module, row.node));
    case RowKind::Instruction: return printInstruction(module, row.value);
    }
    return line;
}

std::string toText(const Module& module, NodeId node) {
    std::string text;
    for (const Row& row : outline(module, node)) {
        if (row.kind == RowKind::Open && row.depth == 0 && !text.empty()) {
            text += '\n';
        }
        text.append(std::size_t{2} * row.depth, ' ').append(printRow(module, row).text()).append("\n");
    }
    return text;
}

} // namespace phiscope::ir
