#include "core/explain/sentence_parts.h"
#include "core/explain/sentence_pattern.h"
#include "core/ir/printer.h"

#include <fmt/format.h>

namespace phiscope::report {
namespace {

using trace::FoldReason;
using trace::KeepReason;
using trace::StepKind;

void tellVariable(Phrase& say, const ir::Module& module, ir::ValueId variable) {
    say.add(module.names[module.names[module[variable].name].symbol], text::Style::Value, variable);
}

void tellKeepReason(Phrase& say, const ir::Module& module, const trace::Step& step) {
    switch (static_cast<KeepReason>(step.reason)) {
    case KeepReason::PassedToCall:
        say << "a pointer to it is passed to " << module.calleeOf(step.other).node << ". Inlining first would free it";
        break;
    case KeepReason::Escapes:
        say << "a pointer to it escapes into ";
        say.add(ir::opName(module, step.other), text::Style::Opcode, step.other);
        break;
    case KeepReason::DynamicIndex:
        say << step.other << " indexes it with something other than a constant in range";
        break;
    case KeepReason::TypeCannotBePhi:
        say << "a "
            << (step.kind == StepKind::KeepCall ? module.typeOf(step.value)
                                                : module.types[module.typeOf(step.value).element])
                   .name
            << " cannot flow through a phi";
        break;
    case KeepReason::TooManyLeaves:
        say << step.other
            << fmt::format(" reaches into an aggregate that stays whole, having more than {} leaves or a size "
                           "that specialization sets",
                           ir::maxLeaves);
        break;
    case KeepReason::Volatile: say << "an access to it is volatile"; break;
    case KeepReason::DiscardInContinue:
        say << "it is in a continue list, which no jump may leave, and the callee can end the invocation";
        break;
    case KeepReason::TooLarge: say << "inlining has grown the module as far as it may"; break;
    case KeepReason::Recursive: say << "the callee calls back into this function"; break;
    case KeepReason::DontInline: say << "the module marks it DontInline"; break;
    case KeepReason::NoBody: say << "the callee has no body here"; break;
    }
    say << ".";
}

void tellFold(Phrase& say, const ir::Module& module, const trace::Step& step) {
    say << ir::printInstruction(module, step.value, false);
    switch (static_cast<FoldReason>(step.reason)) {
    case FoldReason::Constant: say << " has only constant operands, and comes to "; break;
    case FoldReason::Copy: say << " changes nothing, and gives way to "; break;
    case FoldReason::PartOfComposite: say << " only takes apart what was just put together, and gives way to "; break;
    case FoldReason::Algebra: say << " is, for every input, the same as "; break;
    case FoldReason::ConstantCondition: say << " always chooses "; break;
    }
    say << step.other << ".";
}

void tellRemoval(Phrase& say, const ir::Module& module, const trace::Step& step) {
    if (step.value) {
        say << "Nothing with an effect depends on " << step.value << ", so it goes.";
    } else if (module[step.node].kind == ir::NodeKind::Function) {
        say << "Nothing calls " << step.node << " any more, so it goes.";
    } else {
        say << "Nothing is left in " << step.node << " and no phi needs it, so it goes.";
    }
}

} // namespace

void tellPass(Phrase& say, const Translation& translation, const trace::Step& step) {
    const ir::Module& module = translation.ir;
    switch (step.kind) {
    case StepKind::PromoteVariable:
        tellVariable(say, module, step.value);
        say << " is only loaded and stored (" << Count{step.count(), "access", "accesses"}
            << "), so it can leave memory: each load becomes the value that was stored last.";
        break;
    case StepKind::KeepVariable:
        tellVariable(say, module, step.value);
        say << " stays in memory: ";
        tellKeepReason(say, module, step);
        break;
    case StepKind::RemoveVariable:
        say << "Nothing loads or stores ";
        tellVariable(say, module, step.value);
        say << " any more, so it goes.";
        break;
    case StepKind::RemoveDead: tellRemoval(say, module, step); break;
    case StepKind::InlineCall:
        say << "The call to " << module.calleeOf(step.value).node << " gives way to a copy of its body"
            << (step.node ? ", in a one-trip loop that its returns break out of." : ".");
        break;
    case StepKind::KeepCall:
        say << "The call to " << module.calleeOf(step.value).node << " stays: ";
        tellKeepReason(say, module, step);
        break;
    case StepKind::Fold: tellFold(say, module, step); break;
    case StepKind::FoldBranch:
        if (module[step.node].kind == ir::NodeKind::If) {
            say << "The condition of " << step.node << " is always " << step.value
                << ", so one of its lists takes its place.";
        } else if (step.value) {
            say << "The exit condition of " << step.node << " is always " << step.value << ", so it is settled now.";
        } else {
            say << "Only the break at its very end leaves " << step.node << ", so its body takes its place.";
        }
        break;
    default: tellFromTable(say, translation, step, trace::Family::Pass);
    }
}

} // namespace phiscope::report
