#pragma once

#include "core/blame/finding.h"
#include "core/blame/trace.h"

#include <set>

// What one invocation, traced on both sides, says about who is to blame.

namespace phiscope::blame {

/// An instruction, with the way that it went if it is a phi or a branch.
using Deed = std::pair<spirv::InstructionId, spirv::Word>;

/// A reason to suspect an instruction of the guilty side, and what to tell if it is the one.
struct Charge {
    Deed deed;
    /// About 1 for one that leaves little doubt.
    double weight = 0;
    /// Without what names the links, the inputs, the invocation and the sites.
    Finding finding;
    spirv::InstructionId counterpart;
};

struct Judgement {
    /// In rising order of gravity.
    enum class Kind : std::uint8_t {
        Agrees,
        /// It went wrong on what another invocation gave it.
        Misled,
        /// Its results differ, as they may.
        Rounding,
        Undefined,
        Wrong,
    };

    Kind kind = Kind::Agrees;
    std::vector<Charge> charges;
    /// What was seen to go right.
    std::set<Deed> cleared;
};

/// For two builds of a shader. `wasStopped` says that the guilty side's run met its limit or an access out of range.
Judgement judgeBuilds(const Trace& reference, const Trace& guilty, bool wasStopped);

/// For one module that ran in the interpreter and on a device.
Judgement judgeDevice(const Trace& interpreted, const Trace& onDevice);

/// A charge against the instruction that gave `actual`. `expected` is a datum of the reference, or none.
Charge chargeOf(const Trace& reference, DatumId expected, const Trace& guilty, DatumId actual, Finding::Kind kind,
                double weight);

/// Whether two results are as close as a comparison of outcomes asks.
bool resultsAgree(const Datum& a, const Datum& b);

/// Whether the way that an invocation went, or where it read or wrote, hung on a value that is left open.
bool wasSteeredByOpenValue(const Trace& trace);

} // namespace phiscope::blame
