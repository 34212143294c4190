#include "core/explain/sentence_parts.h"
#include "core/explain/sentence_pattern.h"
#include "core/ir/printer.h"
#include "core/translate/formula.h"

namespace phiscope::report {
namespace {

using trace::StepKind;

void tellInstruction(Phrase& say, const Translation& translation, const trace::Step& step) {
    const ir::Instruction result = translation.ir[step.value];
    say << step.instruction;
    if (result.op == ir::Op::Parameter || result.flags.expanded) {
        say << " is now " << step.value << ".";
    } else if (result.origin != step.instruction) {
        say << " needs no instruction: it is " << step.value << ", which exists already.";
    } else {
        say << " becomes " << ir::printInstruction(translation.ir, step.value, false) << ".";
    }
}

void tellOneTrip(Phrase& say, const Translation& translation, const trace::Step& step) {
    switch (translation.ir[step.node].from.purpose) {
    case ir::Purpose::Switch:
        say << "The IR has no switch, so the cases of " << step.construct
            << " become ifs in a row, inside a one-trip loop that a break can leave.";
        break;
    case ir::Purpose::Fallthrough:
        say << step.construct << " can fall through before its end, so it goes into a one-trip loop to break out of.";
        break;
    default:
        say << "A branch leaves " << step.construct
            << " early. Only a loop can be left so, and it gets one with a single trip.";
    }
}

void tellOpening(Phrase& say, const Translation& translation, const trace::Step& step) {
    if (!step.node) {
        say << "Every run that is left belongs to " << step.construct << ", so it needs no test.";
    } else if (translation.ir[step.node].kind == ir::NodeKind::Loop) {
        say << "Opening a loop for " << step.construct << ".";
    } else {
        say << "Opening " << step.node << " for " << step.construct << ".";
    }
}

void tellJump(Phrase& say, const Translation& translation, const trace::Step& step) {
    const cf::Branch& branch = translation.tree[step.branch()];
    say << "The " << (branch.kind == cf::BranchKind::Plain ? "plain branch" : cf::nameOf(branch.kind)) << " of "
        << branch.from;
    if (step.value) {
        say << " becomes " << ir::printInstruction(translation.ir, step.value) << " in " << step.node << ".";
    } else {
        say << " needs no jump: running off the end of " << step.node << " leads there.";
    }
}

void tellFormula(Phrase& say, const Translation& translation, const trace::Step& step) {
    const spirv::Instruction& instruction = (*translation.spirv)[step.instruction];
    const translator::Formula* formula = instruction.opcode() == spv::Op::OpExtInst
                                             ? translator::formulaForGlsl(instruction.operand(1))
                                             : translator::formulaForOpcode(instruction.opcode());
    say << "Hardware has no instruction for " << step.instruction << ", so it is built as ";
    say.add(formula->text, text::Style::String);
    say << ".";
}

} // namespace

void tellTranslation(Phrase& say, const Translation& translation, const trace::Step& step) {
    switch (step.kind) {
    case StepKind::Translate: tellInstruction(say, translation, step); break;
    case StepKind::Expand: tellFormula(say, translation, step); break;
    case StepKind::EmptyPhi:
        say << step.instruction << " gets " << (step.count() > 1 ? "an empty phi for each of its " : "an empty phi");
        if (step.count() > 1) {
            say << Count{step.count(), "leaf", "leaves"};
        }
        say << " in " << step.node << ". Its sources may not exist yet, so they wait for the second pass.";
        break;
    case StepKind::OpenConstruct: tellOpening(say, translation, step); break;
    case StepKind::OpenOneTripLoop: tellOneTrip(say, translation, step); break;
    case StepKind::Jump: tellJump(say, translation, step); break;
    case StepKind::PassExitOn:
        say << "A " << translation.ir.names[step.symbol()] << " had to break out of " << step.node << " on its way. ";
        if (step.value) {
            say << "The flag " << step.value << " tells it from the other breaks, and an if sends it on.";
        } else {
            say << "Nothing else gets out there, so it goes on with no flag.";
        }
        break;
    default: tellFromTable(say, translation, step, trace::Family::Translation);
    }
}

} // namespace phiscope::report
