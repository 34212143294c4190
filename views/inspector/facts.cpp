#include "views/inspector/facts.h"

#include "core/explain/sentence.h"
#include "core/ir/printer.h"
#include "core/translate/formula.h"
#include "views/common/print_ref.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

namespace phiscope::views {
namespace {

using text::Style;
using text::StyledText;

constexpr std::size_t longestList = 24;

std::string_view helpFor(cf::NodeKind kind) {
    using enum cf::NodeKind;
    switch (kind) {
    case Function: return "The root of the function's tree.";
    case Block: return "A SPIR-V block: instructions that run in order, up to a branch.";
    case If: return "A selection: one of two lists runs, and control goes on at the merge block.";
    case Loop: return "A body and a continue list, repeated until a break leaves for the merge block.";
    case Switch: return "A choice among cases. The IR has no switch, so each case becomes an if.";
    case Case: return "The blocks that run for some values of the switch's selector.";
    case Region: return "Paths that meet at a block which no merge instruction names.";
    case Dispatch: return "The choice among the entries of a cycle that has several, at the start of each trip.";
    case Entry: return "What runs when a branch has asked for this entry of the cycle.";
    case Then: return "What runs when the condition holds.";
    case Else: return "What runs when the condition does not hold.";
    case Body: return "The part of a loop that starts at its header.";
    case Continue: return "The part of a loop that runs after each trip, up to the back edge.";
    }
    return {};
}

std::string_view helpFor(cf::BranchKind kind) {
    using enum cf::BranchKind;
    switch (kind) {
    case Plain: return "Goes into the block that comes next in the tree.";
    case Merge: return "Goes to an if's merge block from the end of one of its lists.";
    case IfBreak: return "Goes to an if's merge block from before the end of its list.";
    case SwitchBreak: return "Leaves a switch for its merge block.";
    case Fallthrough: return "Goes from one case into the next.";
    case LoopBreak: return "Leaves a loop for its merge block.";
    case Continue: return "Goes to a loop's continue target.";
    case BackEdge: return "Goes back to a loop's header for another trip.";
    case Return: return "Leaves the function.";
    case Discard: return "Ends the invocation.";
    case Unreachable: return "Promises that no run gets here.";
    }
    return {};
}

std::string_view helpFor(analysis::DivergenceReason reason) {
    using enum analysis::DivergenceReason;
    switch (reason) {
    case Input: return "each invocation has its own input";
    case OwnMemory: return "each invocation has its own copy of this memory";
    case Operation: return "the operation gives each invocation its own result";
    case Unknown: return "nothing is known of it here";
    case Operand: return "it depends on a divergent value";
    case Join: return "invocations arrive by different edges";
    case LoopExit: return "invocations leave its loop on different trips";
    case Jump: return "invocations jump out of it at different times";
    }
    return {};
}

const translator::Formula* formulaOf(const spirv::Module& module, spirv::InstructionId id) {
    const spirv::Instruction& instruction = module[id];
    if (!spirv::isExtInst(instruction.opcode())) {
        return translator::formulaForOpcode(instruction.opcode());
    }
    const spirv::Instruction* set = module.find(instruction.operand(0));
    return set && set->string(0) == "GLSL.std.450" ? translator::formulaForGlsl(instruction.operand(1)) : nullptr;
}

/// Visits the selection.
class Facts {
public:
    explicit Facts(const Workspace& workspace) : workspace_(workspace), spirv_(*workspace.module()) {}

    std::vector<Line> lines;

    void operator()(std::monostate /*nothing*/) {
        prose(styled("Select anything, in any view, to see what it is and where it came from.", Style::Comment));
        heading(fmt::format("SPIR-V {}.{}", spirv_.version().major, spirv_.version().minor));
        fact("Instructions", styled(std::to_string(spirv_.instructions().size())));
        fact("Blocks", styled(std::to_string(spirv_.blocks().size())));
        fact("Functions", styled(std::to_string(spirv_.functions().size())));
        std::vector<text::Ref> entryPoints;
        for (const spirv::EntryPoint& entryPoint : spirv_.entryPoints()) {
            entryPoints.emplace_back(entryPoint.instruction);
        }
        list("Entry points", entryPoints);
        messagesAbout({});
    }

    void operator()(spirv::InstructionId id) {
        code(print(id));
        sourceLineOf(id);
        messagesAbout(id);
        formula(id, "Expands to");
        if (workspace_.hasTranslation()) {
            list("Became", relativesOfForm<ir::ValueId, ir::NodeId>());
            list("In the tree", relativesOfForm<cf::NodeId, cf::BranchId>());
        }
    }

    void operator()(cf::NodeId id) {
        const cf::Tree& tree = workspace_.translation().tree;
        code(print(id));
        prose(styled(helpFor(tree[id].kind)));
        std::vector<text::Ref> parents;
        for (cf::NodeId parent = tree[id].parent; parent; parent = tree[parent].parent) {
            parents.emplace_back(parent);
        }
        otherForms();
        list("Inside", parents);
        step("Found", tree[id].step);
    }

    void operator()(cf::BranchId id) {
        const cf::Branch& branch = workspace_.translation().tree[id];
        code(print(id));
        prose(styled(helpFor(branch.kind)));
        if (branch.construct) {
            fact("Belongs to", print(branch.construct));
        }
        otherForms();
        step("Classified", branch.step);
    }

    void operator()(ir::ValueId id) {
        const ir::Module& module = workspace_.ir();
        const ir::Instruction value = module[id];
        code(print(id));
        prose(styled(ir::opName(module, id), Style::Opcode).add(": ").add(ir::info(value.op).help));
        if (value.type && module.typeOf(id).kind != ir::TypeKind::Void) {
            fact("Type", styled(module.typeOf(id).name, Style::Value));
        }
        if (value.block) {
            fact("In", print(value.block));
        }
        if (value.replacement) {
            fact("Replaced by", ir::printOperand(module, module.resolve(id)));
        }
        flags(value.flags);
        if (workspace_.isIrFinished() && value.block && value.type) {
            backendFacts(id);
        }
        if (value.origin) {
            if (value.flags.expanded) {
                formula(value.origin, "Part of");
            }
            list("From", {value.origin});
            sourceLineOf(value.origin);
        }
        lifetime(workspace_.lifetimes()[id]);
        list("Used by", report::usesOf(module, report::Relatives({id}), workspace_.functionNode()));
    }

    void operator()(ir::NodeId id) {
        code(print(id));
        const ir::Node node = workspace_.ir()[id];
        if (node.kind == ir::NodeKind::Block && !node.from.ends) {
            prose(styled("Translation made this block: no SPIR-V block ends with it."));
        }
        if (workspace_.isIrFinished() && node.parent &&
            (node.kind == ir::NodeKind::If || node.kind == ir::NodeKind::Loop)) {
            divergence(workspace_.translated()->divergence.of(id));
        }
        list("From", relativesOfForm<spirv::InstructionId, cf::NodeId>());
        lifetime(workspace_.lifetimes()[id]);
    }

private:
    StyledText print(const text::Ref& ref) const { return printRef(workspace_, ref); }

    void heading(std::string_view title) { lines.push_back({.text = styled(title), .tone = Tone::Heading}); }
    void prose(StyledText text) { lines.push_back({.text = std::move(text), .isProse = true, .wraps = true}); }
    void code(StyledText text) { lines.push_back({.text = std::move(text), .wraps = true}); }
    void fact(std::string_view label, const StyledText& value) {
        prose(styled(label, Style::Comment).add("  ").add(value));
    }

    void list(std::string_view title, const std::vector<text::Ref>& refs) {
        if (!refs.empty()) {
            heading(title);
        }
        for (const text::Ref& ref : std::span(refs).first(std::min(refs.size(), longestList))) {
            code(linkedTo(ref, print(ref)));
            if (const auto* value = std::get_if<ir::ValueId>(&ref); value && !workspace_.ir().isPresent(*value)) {
                lines.back().tone = Tone::Faded;
                lines.back().tip = QObject::tr("Not there at this step");
            }
        }
        if (refs.size() > longestList) {
            prose(styled(fmt::format("and {} more", refs.size() - longestList), Style::Comment));
        }
    }

    template <typename... Form>
    std::vector<text::Ref> relativesOfForm() const {
        std::vector<text::Ref> found;
        std::ranges::copy_if(workspace_.relatives().all(), std::back_inserter(found), [&](const text::Ref& ref) {
            return ref != workspace_.selection() && (std::holds_alternative<Form>(ref) || ...);
        });
        return found;
    }

    void otherForms() {
        list("From", relativesOfForm<spirv::InstructionId>());
        list("Became", relativesOfForm<ir::ValueId, ir::NodeId>());
    }

    void sourceLineOf(spirv::InstructionId id) {
        const spirv::SourcePosition position = spirv_.sourcePosition(id);
        if (const spirv::Instruction* file = spirv_.find(position.file); file != nullptr && position.line > 0) {
            prose(styled(fmt::format("line {} of {}", position.line, file->string(0)), Style::Comment));
        }
    }

    /// With no instruction, all of them.
    void messagesAbout(spirv::InstructionId id) {
        for (const Diagnostic& diagnostic : workspace_.diagnostics()) {
            if (!id || diagnostic.instruction == id) {
                lines.push_back(messageLine(diagnostic));
            }
        }
    }

    void formula(spirv::InstructionId id, std::string_view relation) {
        if (const translator::Formula* found = formulaOf(spirv_, id)) {
            heading(fmt::format("{} the formula of {}", relation, found->name));
            code(styled(found->text));
        }
    }

    void flags(ir::Flags flags) {
        if (flags.exact) {
            fact("Exact", styled("computed as written, never fused or reordered"));
        }
        if (flags.relaxed) {
            fact("Relaxed", styled("may be computed at 16 bits"));
        }
        if (flags.nonUniform) {
            fact("Non-uniform", styled("may differ between invocations"));
        }
    }

    void step(std::string_view what, trace::StepId id) {
        if (!id) {
            return;
        }
        heading(fmt::format("{}{}", what, id > workspace_.step() ? " later" : ""));
        prose(report::sentence(workspace_.translation(), workspace_.listing(), workspace_.history()[id]));
        const std::string go = fmt::format("Go to step {}, in {}", id.index + 1, workspace_.history().phaseOf(id).name);
        lines.push_back({.text = styled(go), .step = id, .tone = Tone::Command});
    }

    void lifetime(trace::Lifetimes::Span span) {
        step("Made", span.made);
        step("Removed", span.removed);
    }

    void divergence(const std::optional<analysis::DivergenceCause>& cause) {
        StyledText verdict = styled(cause ? helpFor(cause->reason) : "the same in all invocations that run together");
        if (cause && (cause->value || cause->construct)) {
            verdict.add(" (")
                .add(nameRef(workspace_, cause->value ? text::Ref(cause->value) : text::Ref(cause->construct)))
                .add(")");
        }
        fact(cause ? "Divergent" : "Uniform", verdict);
    }

    void backendFacts(ir::ValueId id) {
        const ir::Module& module = workspace_.ir();
        const std::uint32_t registers = analysis::registersFor(module.types, module[id].type);
        const auto [block, lastUser] = workspace_.translated()->liveness.endOf(id);
        if (registers == 0 || !block) {
            return;
        }
        divergence(workspace_.translated()->divergence.of(id));
        StyledText range = styled(fmt::format("{} register{}, up to ", registers, registers == 1 ? "" : "s"));
        fact("Live", range.add(lastUser ? nameRef(workspace_, lastUser).add(" in ") : styled("the end of "))
                         .add(nameRef(workspace_, block)));
    }

    const Workspace& workspace_;
    const spirv::Module& spirv_;
};

} // namespace

std::vector<Line> factsOfSelection(const Workspace& workspace) {
    Facts facts(workspace);
    std::visit(facts, workspace.selection());
    return std::move(facts.lines);
}

} // namespace phiscope::views
