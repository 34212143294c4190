#pragma once

#include "core/compare/proof/symbolic_values.h"

#include <unordered_set>

namespace phiscope::compare {

/// What a run takes for granted about loops. It starts as hopeful as can be, and runs correct it.
struct LoopAssumptions {
    /// Whether a loop is followed trip by trip, until it proves to need many or to end in no one trip.
    bool unrolls = false;
    /// The loops that go round, and the cells that each changes.
    std::unordered_set<Hash> changing;
    /// Of each scalar that a loop carries. Those of one class that start alike are taken to stay alike.
    std::unordered_map<Hash, std::uint32_t> classes;
};

/// A scalar that a loop carries.
struct Recurrence {
    /// In `LoopAssumptions::classes`.
    Hash key = 0;
    Expression current{};
    Expression next{};
};

/// All that can be seen of an invocation.
struct Behaviour {
    struct Output {
        Expression value{};
        bool isInvariant = false;
    };

    /// As far as loops end that have a way out. If not, it has no memory and no outputs.
    bool alwaysEnds = false;
    /// With how the invocation ends.
    Expression memory{};
    /// By place, those that it writes.
    std::map<Hash, Output> outputs;
    /// The rest holds only if all with one `current` have one `next`.
    std::vector<Recurrence> recurrences;
};

/// Runs an entry point once, along all paths. It adds to `assumptions.changing` what it finds missing there, and its
/// result is then worthless. Throws NoProof.
Behaviour runSymbolically(const Subject& subject, LoopAssumptions& assumptions, Expressions& expressions,
                          Algebra& algebra, Budget& budget);

} // namespace phiscope::compare
