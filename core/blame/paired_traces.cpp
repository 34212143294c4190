#include "core/blame/paired_traces.h"

namespace phiscope::blame {

bool PairedTraces::hasSwappedTargets(DatumId branch) const {
    const Pairing::Match& match = pairing[branch];
    if (guilty[branch].origin != Datum::Origin::Branch || match.grade != Pairing::Grade::Exact) {
        return false;
    }
    const spirv::Instruction& ours = guilty.instructionOf(branch);
    const spirv::Instruction& theirs = reference.instructionOf(match.partner);
    const auto names = [](const spirv::Instruction& instruction, spirv::Id label) {
        return std::ranges::count(instruction.operands().subspan(1), label) > 0;
    };
    const spirv::Id taken = guilty.eventOf(branch).choice;
    const spirv::Id wanted = reference.eventOf(match.partner).choice;
    return ours.opcode() == theirs.opcode() && taken != wanted && names(ours, wanted) && names(theirs, taken);
}

bool PairedTraces::marksProgress(DatumId datum) const {
    return guilty[datum].origin == Datum::Origin::Computed && pairing[datum].grade == Pairing::Grade::Exact;
}

DatumId PairedTraces::positionBefore(DatumId inReference) const {
    DatumId position = 0;
    DatumId latest = 0;
    for (DatumId id = 0; id < endOfTime(); ++id) {
        if (marksProgress(id) && pairing[id].partner < inReference && pairing[id].partner > latest) {
            latest = pairing[id].partner;
            position = id;
        }
    }
    return position;
}

DatumId PairedTraces::lastExactBefore(DatumId datum) const {
    while (datum > 0 && !marksProgress(--datum)) {
    }
    return datum;
}

} // namespace phiscope::blame
