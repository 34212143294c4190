#include "core/course/study.h"

#include "core/course/allocation.h"
#include "core/course/construction.h"
#include "core/course/dataflow.h"
#include "core/course/destruction.h"

namespace phiscope::course {
namespace {

/// What leaves SSA form starts from the pruned form, which it does not tell of.
void startInSsaForm(Telling& telling) {
    Telling quiet(telling.program());
    constructByFrontiers(quiet, Pruning::Pruned);
    telling.startFromHere();
}

/// Allocation works on the user's own variables, as a textbook's does. One that may be read before it is set needs a
/// register from the start.
void startWithNoPhis(Telling& telling) {
    Program& program = telling.program();
    Telling quiet(program);
    insertCopies(quiet);
    const LiveSets live = livenessOf(program);
    std::size_t position = 0;
    for (const NameId unset : live.in.front()) {
        const NameId undefined = program.addUndefined(program[unset].type);
        program.insert({.kind = StatementKind::Copy, .block = BlockId(0), .target = unset, .uses = {undefined}},
                       position++);
    }
    telling.startFromHere();
}

void runTopic(Telling& telling, const Topic& topic) {
    switch (topic.algorithm) {
    case Algorithm::Minimal: constructByFrontiers(telling, Pruning::Minimal); break;
    case Algorithm::SemiPruned: constructByFrontiers(telling, Pruning::SemiPruned); break;
    case Algorithm::Pruned: constructByFrontiers(telling, Pruning::Pruned); break;
    case Algorithm::Braun: constructByAsking(telling); break;
    case Algorithm::Liveness: findLiveness(telling); break;
    case Algorithm::Reaching: findReachingDefinitions(telling); break;
    case Algorithm::NaiveCopies:
        startInSsaForm(telling);
        foldCopies(telling);
        insertNaiveCopies(telling);
        break;
    case Algorithm::LeaveSsa:
        startInSsaForm(telling);
        foldCopies(telling);
        insertCopies(telling);
        break;
    case Algorithm::Allocate:
        startWithNoPhis(telling);
        allocateRegisters(telling, topic.registers);
        break;
    }
}

} // namespace

Study study(Program program, const Topic& topic, trace::Recorder* recorder) {
    Study result{.program = std::move(program)};
    Telling telling(result, recorder);
    try {
        runTopic(telling, topic);
    } catch (const Error& error) {
        telling.refuse(error.what());
    }
    return result;
}

} // namespace phiscope::course
