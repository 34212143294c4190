#include "core/course/construction.h"
#include "core/course/dataflow.h"
#include "core/course/sets.h"

#include <deque>
#include <fmt/format.h>
#include <set>

namespace phiscope::course {
namespace {

using trace::Code;
using trace::Weight;

class PhiPlacement {
public:
    PhiPlacement(Telling& telling, const DominatorTree& tree, Pruning pruning)
        : tell_(telling), program_(telling.program()), tree_(tree), pruning_(pruning),
          table_(telling, "Worklist", {"block", "because it"}) {
        if (pruning != Pruning::Minimal) {
            live_ = livenessOf(program_);
        }
        for (const std::vector<NameId>& uses : live_.uses) {
            global_.insert(uses.begin(), uses.end());
        }
        for (const Statement& statement : program_.statements) {
            if (statement.target) {
                addTo(definers_[statement.target], statement.block);
            }
        }
    }

    void run() {
        for (const NameId variable : program_.variables()) {
            if (definers_[variable].empty()) {
                continue;
            }
            if (pruning_ == Pruning::SemiPruned && !global_.contains(variable)) {
                tell_.say({"No block reads ", tell_.word(variable),
                           " before setting it, so it never crosses an edge and needs no phi."});
            } else {
                place(variable);
            }
        }
    }

private:
    bool isWanted(NameId variable, BlockId join) const {
        return pruning_ != Pruning::Pruned || has(live_.in[join.index], variable);
    }

    void place(NameId variable) {
        const std::vector<BlockId>& definers = definers_[variable];
        std::deque<BlockId> worklist(definers.begin(), definers.end());
        std::set<BlockId> met;
        // Room for the phis of later variables would show where they go.
        tell_.newScene();
        for (const BlockId block : definers) {
            table_.set(block.index, {tell_.word(block), "sets " + program_[variable].text});
        }
        tell_.say(
            {tell_.word(variable), " is set in ", Code{tell_.setText(definers)}, ". Those blocks start its worklist."});
        if (tell_.asks()) {
            ask(variable);
        }
        for (; !worklist.empty(); worklist.pop_front()) {
            const BlockId block = worklist.front();
            const std::vector<BlockId>& frontier = tree_.frontiers[block.index];
            table_.erase(block.index);
            if (std::ranges::all_of(frontier, [&](BlockId join) { return met.contains(join); })) {
                tell_.say({"Take ", tell_.word(block),
                           frontier.empty() ? ". Its frontier is empty." : ". Its frontier has been dealt with."},
                          {block}, Weight::Minor);
            }
            for (const BlockId join : frontier) {
                if (!met.insert(join).second) {
                    continue;
                }
                const bool goesOnList = !has(definers, join);
                if (goesOnList) {
                    worklist.push_back(join);
                    table_.set(join.index, {tell_.word(join), "joins definitions"});
                }
                meet(variable, block, join, goesOnList);
            }
        }
    }

    void meet(NameId variable, BlockId block, BlockId join, bool goesOnList) {
        trace::Words sentence{"Take ", tell_.word(block), ". ", tell_.word(join), " is in its frontier, "};
        Focus focus{join};
        if (isWanted(variable, join)) {
            focus.statement = program_.addPhi(join, variable);
            tell_.show(focus.statement);
            sentence.insert(sentence.end(), {"so it gets a phi for ", tell_.word(variable), "."});
            sentence.emplace_back(goesOnList ? " A phi is a definition too, so that block joins the worklist." : "");
        } else {
            sentence.insert(sentence.end(), {"but ", tell_.word(variable), " is dead there, so it gets no phi."});
            sentence.emplace_back(goesOnList ? " Definitions still meet in it, so it joins the worklist." : "");
        }
        tell_.say(std::move(sentence), focus);
    }

    void ask(NameId variable) {
        std::map<BlockId, BlockId> causes;
        std::vector<BlockId> pending = definers_[variable];
        for (std::size_t at = 0; at < pending.size(); ++at) {
            for (const BlockId join : tree_.frontiers[pending[at].index]) {
                if (causes.try_emplace(join, pending[at]).second) {
                    pending.push_back(join);
                }
            }
        }
        const trace::Word name = tell_.word(variable);
        Exercise exercise{
            .kind = Exercise::Kind::Placement, .prompt = {"Which blocks get a phi for ", name, "?"}, .isSet = true};
        for (const BlockId block : program_.allBlocks()) {
            const trace::Word own = tell_.word(block);
            const auto cause = causes.find(block);
            trace::Words why;
            if (program_[block].predecessors.size() < 2) {
                why = {own, " is no join, so no two definitions can meet there."};
            } else if (cause == causes.end()) {
                why = {own, " is in the frontier of no block that sets ", name, " or joins its definitions."};
            } else if (!isWanted(variable, block)) {
                why = {"Definitions meet in ", own, ", but ", name, " is dead there, and this form is pruned."};
            } else {
                why = {own,
                       " is in the frontier of ",
                       tell_.word(cause->second),
                       has(definers_[variable], cause->second) ? ", which sets " : ", which joins definitions of ",
                       name,
                       "."};
            }
            if (program_[block].predecessors.size() > 1 || program_.blocks.size() <= 8) {
                const bool isRight = cause != causes.end() && isWanted(variable, block);
                exercise.options.push_back(tell_.optionFor(block, isRight, std::move(why)));
            }
        }
        tell_.ask(std::move(exercise));
    }

    Telling& tell_;
    Program& program_;
    const DominatorTree& tree_;
    const Pruning pruning_;
    LiveSets live_;
    /// The names that some block reads before it sets them.
    std::set<NameId> global_;
    std::map<NameId, std::vector<BlockId>> definers_;
    Table table_;
};

DominatorTree placePhis(Telling& telling, Pruning pruning) {
    Table table(telling, "Dominance", {"block", "idom", "frontier"});
    DominatorTree tree = findDominators(telling, table);
    PhiPlacement(telling, tree, pruning).run();
    return tree;
}

} // namespace

void constructByFrontiers(Telling& telling, Pruning pruning) {
    const std::size_t before = telling.program().statements.size();
    const DominatorTree tree = placePhis(telling, pruning);
    const std::string phis = counted(telling.program().statements.size() - before, "phi");
    for (const BlockId block : telling.program().allBlocks()) {
        telling.noteAbove(block, {}, {});
    }
    telling.newScene();
    telling.say({fmt::format("That makes {}. Renaming now walks down the dominator tree, with a stack of versions for "
                             "each variable.",
                             phis)});
    renameWithStacks(telling, tree);
    telling.say({fmt::format("Every name is now set once. This is SSA form, with {}.", phis)});
}

} // namespace phiscope::course
