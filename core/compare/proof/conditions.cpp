#include "core/compare/proof/conditions.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

/// The operations recurse once for each.
constexpr std::size_t mostAtoms = 5'000;

} // namespace

Conditions::Conditions(Budget& budget) : budget_(budget), nodes_(2), atoms_(1) {}

Condition Conditions::addAtom(std::uint32_t subject, std::uint32_t loopDepth) {
    if (atoms_.size() > mostAtoms) {
        throw NoProof();
    }
    atoms_.push_back({subject, loopDepth});
    return make(static_cast<std::uint32_t>(atoms_.size() - 1), Condition::Always, Condition::Never);
}

Condition Conditions::make(std::uint32_t atom, Condition then, Condition otherwise) {
    if (then == otherwise) {
        return then;
    }
    const auto [found, isNew] =
        unique_.try_emplace(hashOf(atom, then, otherwise), static_cast<Condition>(nodes_.size()));
    if (isNew) {
        nodes_.push_back(
            {atom, then, otherwise, std::max({atoms_[atom].loopDepth, loopDepth(then), loopDepth(otherwise)})});
    }
    return found->second;
}

Condition Conditions::assuming(Condition condition, std::uint32_t atom, bool holds) const {
    const Node top = node(condition);
    if (top.atom != atom) {
        return condition;
    }
    return holds ? top.then : top.otherwise;
}

Condition Conditions::choose(Condition test, Condition then, Condition otherwise) {
    if (test == Condition::Always || then == otherwise) {
        return then;
    }
    if (test == Condition::Never) {
        return otherwise;
    }
    if (then == Condition::Always && otherwise == Condition::Never) {
        return test;
    }
    const Hash key = hashOf(test, then, otherwise);
    if (const auto known = results_.find(key); known != results_.end()) {
        return known->second;
    }
    budget_.spend();
    const std::uint32_t atom = std::max({node(test).atom, node(then).atom, node(otherwise).atom});
    const auto half = [&](bool holds) {
        return choose(assuming(test, atom, holds), assuming(then, atom, holds), assuming(otherwise, atom, holds));
    };
    const Condition ifSo = half(true);
    return results_[key] = make(atom, ifSo, half(false));
}

Condition Conditions::given(Condition condition, Condition known) {
    if (node(known).atom == 0 || node(condition).atom == 0) {
        return condition;
    }
    if (condition == known) {
        return Condition::Always;
    }
    const Hash key = hashOf(condition, known);
    if (const auto found = results_.find(key); found != results_.end()) {
        return found->second;
    }
    budget_.spend();
    const std::uint32_t atom = std::max(node(condition).atom, node(known).atom);
    const auto half = [&](bool holds) { return given(assuming(condition, atom, holds), assuming(known, atom, holds)); };
    if (assuming(known, atom, false) == Condition::Never) {
        return results_[key] = half(true);
    }
    if (assuming(known, atom, true) == Condition::Never) {
        return results_[key] = half(false);
    }
    const Condition ifSo = half(true);
    return results_[key] = make(atom, ifSo, half(false));
}

Condition Conditions::substitute(Condition condition, std::uint32_t depth,
                                 const std::function<Condition(std::uint32_t)>& replace,
                                 std::unordered_map<Condition, Condition>& done) {
    const Node top = node(condition);
    if (top.loopDepth < depth) {
        return condition;
    }
    if (const auto known = done.find(condition); known != done.end()) {
        return known->second;
    }
    budget_.spend();
    // The older atoms are replaced first, so that the new ones keep their order.
    const Condition otherwise = substitute(top.otherwise, depth, replace, done);
    const Condition then = substitute(top.then, depth, replace, done);
    const Atom atom = atoms_[top.atom];
    const Condition test =
        atom.loopDepth < depth ? make(top.atom, Condition::Always, Condition::Never) : replace(atom.subject);
    return done[condition] = choose(test, then, otherwise);
}

} // namespace phiscope::compare
