#pragma once

#include "core/compare/hash.h"

#include <exception>
#include <functional>
#include <unordered_map>
#include <vector>

namespace phiscope::compare {

/// Thrown where a proof would take too long, or meets what it cannot model. It says nothing about the modules.
struct NoProof : std::exception {};

/// The steps that a proof may still take. It is a count, so a proof succeeds on every machine or on none.
class Budget {
public:
    explicit Budget(std::size_t steps) : left_(steps) {}

    void spend(std::size_t steps = 1) {
        if (steps > left_) {
            throw NoProof();
        }
        left_ -= steps;
    }

private:
    std::size_t left_;
};

/// A function of some booleans. Two that are equal for all values of these have the same number.
enum class Condition : std::uint32_t { Never, Always };

/// Reduced, ordered binary decision diagrams. The newest atom is tested first, so that a path's condition grows by a
/// node at each branch.
class Conditions {
public:
    explicit Conditions(Budget& budget);

    /// `subject` is the caller's name for what it tests, and `loopDepth` is passed on to all that is made from it.
    Condition addAtom(std::uint32_t subject, std::uint32_t loopDepth);

    Condition choose(Condition test, Condition then, Condition otherwise);
    Condition both(Condition first, Condition second) { return choose(first, second, Condition::Never); }
    Condition either(Condition first, Condition second) { return choose(first, Condition::Always, second); }
    Condition opposite(Condition condition) { return choose(condition, Condition::Never, Condition::Always); }

    /// The generalized cofactor: equal to `condition` wherever `known` holds, and the same for all conditions that
    /// agree there. `known` must be possible.
    Condition given(Condition condition, Condition known);

    std::uint32_t loopDepth(Condition condition) const { return node(condition).loopDepth; }

    /// With each atom of this loop depth replaced. `done` saves work between calls with one `replace`.
    Condition substitute(Condition condition, std::uint32_t depth,
                         const std::function<Condition(std::uint32_t subject)>& replace,
                         std::unordered_map<Condition, Condition>& done);

private:
    struct Node {
        /// Zero for the two constants.
        std::uint32_t atom = 0;
        Condition then{};
        Condition otherwise{};
        std::uint32_t loopDepth = 0;
    };
    struct Atom {
        std::uint32_t subject = 0;
        std::uint32_t loopDepth = 0;
    };

    Node node(Condition condition) const { return nodes_[static_cast<std::size_t>(condition)]; }
    Condition make(std::uint32_t atom, Condition then, Condition otherwise);
    /// Where no atom above `atom` is tested.
    Condition assuming(Condition condition, std::uint32_t atom, bool holds) const;

    Budget& budget_;
    std::vector<Node> nodes_;
    std::vector<Atom> atoms_;
    std::unordered_map<Hash, Condition> unique_;
    std::unordered_map<Hash, Condition> results_;
};

} // namespace phiscope::compare
