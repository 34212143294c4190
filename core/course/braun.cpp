#include "core/course/construction.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::course {
namespace {

using trace::Weight;

/// The paper's recursion runs on a stack of its own, since it is as deep as the function is long.
class Asking {
public:
    explicit Asking(Telling& telling)
        : tell_(telling), program_(telling.program()), states_(program_.blocks.size()),
          blockTable_(telling, "Blocks", {"block", "filled", "sealed", "incomplete phis"}),
          definitionTable_(telling, "Current definitions", {"variable", "in", "is"}) {}

    void run() {
        for (const BlockId block : program_.allBlocks()) {
            showBlock(block);
        }
        tell_.say({"Blocks are filled in order, and a read looks backwards for its definition. A block is sealed once "
                   "all of its predecessors are filled."});
        seal(BlockId(0));
        for (const BlockId block : program_.allBlocks()) {
            for (const StatementId statement : program_.statementsOf(block)) {
                fill(statement);
            }
            stateOf(block).isFilled = true;
            showBlock(block);
            for (const Exit& exit : program_[block].exits) {
                if (++stateOf(exit.to).filledPredecessors == program_[exit.to].predecessors.size()) {
                    seal(exit.to);
                }
            }
        }
        tell_.newScene();
        tell_.say({fmt::format("Every block is filled and sealed. This is SSA form: of {} made, {} left.",
                               counted(made_, "phi"),
                               made_ - removed_ == 1 ? "1 is" : fmt::format("{} are", made_ - removed_))});
    }

private:
    struct State {
        bool isFilled = false;
        bool isSealed = false;
        std::size_t filledPredecessors = 0;
        std::vector<StatementId> incomplete;
        std::map<NameId, NameId> definitions;
    };

    /// A block that waits for what a predecessor answers.
    struct Waiting {
        BlockId block;
        /// None if it has one predecessor.
        StatementId phi;
        std::size_t source = 0;
        /// False for a phi that is completed late, when its block may have set the variable again.
        bool definesVariable = true;
    };

    State& stateOf(BlockId block) { return states_[block.index]; }

    void showBlock(BlockId block) {
        const State& state = stateOf(block);
        std::vector<NameId> incomplete;
        for (const StatementId phi : state.incomplete) {
            incomplete.push_back(program_[phi].target);
        }
        blockTable_.set(block.index, {tell_.word(block), state.isFilled ? "yes" : "no", state.isSealed ? "yes" : "no",
                                      trace::Code{incomplete.empty() ? "" : tell_.setText(incomplete)}});
    }

    NameId current(NameId name) const {
        for (auto found = replacements_.find(name); found != replacements_.end(); found = replacements_.find(name)) {
            name = found->second;
        }
        return name;
    }

    void define(NameId variable, BlockId block, NameId value) {
        stateOf(block).definitions[variable] = value;
        holders_[value].emplace_back(variable, block);
        definitionTable_.set(std::uint64_t{variable.index} << 32U | block.index,
                             {tell_.word(variable), tell_.word(block), tell_.word(value)});
    }

    void setUse(StatementId user, std::size_t index, NameId value) {
        program_[user].uses[index] = value;
        users_[value].push_back(user);
        tell_.show(user);
    }

    NameId undefined(NameId variable) {
        const auto [known, isNew] = undefined_.try_emplace(variable);
        if (isNew) {
            known->second = program_.addUndefined(program_[variable].type);
        }
        return known->second;
    }

    void fill(StatementId id) {
        const BlockId block = program_[id].block;
        for (std::size_t at = 0; at < program_[id].uses.size() && program_[id].kind != StatementKind::Phi; ++at) {
            if (const NameId variable = program_[id].uses[at]; program_[variable].kind == NameKind::Variable) {
                const bool isLocal = stateOf(block).definitions.contains(variable);
                const NameId value = read(variable, block, {});
                setUse(id, at, value);
                tell_.say({isLocal ? "In " : "So in ", tell_.word(block), ", ", tell_.word(variable), " reads as ",
                           tell_.word(value), isLocal ? ", its current definition there." : "."},
                          {block, id});
            }
        }
        if (const NameId variable = program_[id].target; variable && program_[variable].kind == NameKind::Variable) {
            define(variable, block, program_.addVersion(id));
            tell_.show(id);
            tell_.say({tell_.word(program_[id].target), " is now the current definition of ", tell_.word(variable),
                       " in ", tell_.word(block), "."},
                      {block, id});
        }
    }

    StatementId newPhi(NameId variable, BlockId block) {
        const StatementId phi = program_.addPhi(block, variable);
        define(variable, block, program_.addVersion(phi));
        tell_.show(phi);
        ++made_;
        return phi;
    }

    /// Gives the answer of a block that has one at once. Otherwise the block waits, and none is given.
    NameId ask(NameId variable, BlockId block, std::vector<Waiting>& waiting) {
        const Focus focus = waiting.empty() ? Focus{block} : Focus{.block = waiting.back().block, .from = block};
        const trace::Word own = tell_.word(block);
        State& state = stateOf(block);
        if (const auto known = state.definitions.find(variable); known != state.definitions.end()) {
            if (!waiting.empty()) {
                tell_.say({own, " answers ", tell_.word(known->second), ", its current definition."}, focus,
                          Weight::Minor);
            }
            return known->second;
        }
        if (!state.isSealed) {
            const StatementId phi = newPhi(variable, block);
            state.incomplete.push_back(phi);
            showBlock(block);
            tell_.say({own, " is not sealed, so not all of its predecessors can be asked for ", tell_.word(variable),
                       ". The incomplete phi ", tell_.word(program_[phi].target), " stands in."},
                      {block, phi});
            return program_[phi].target;
        }
        const std::vector<BlockId>& predecessors = program_[block].predecessors;
        if (predecessors.empty()) {
            define(variable, block, undefined(variable));
            tell_.say({"Nothing comes before ", own, ", so ", tell_.word(variable), " is undefined there."}, {block});
            return undefined(variable);
        }
        if (predecessors.size() == 1) {
            tell_.say({own, " has no definition of ", tell_.word(variable), ", and asks its one predecessor."},
                      {.block = block, .from = predecessors.front()}, Weight::Minor);
            waiting.push_back({block});
            return {};
        }
        const StatementId phi = newPhi(variable, block);
        tell_.say({own, " is a join with no definition of ", tell_.word(variable), ". It gets the phi ",
                   tell_.word(program_[phi].target),
                   " before it asks, so that a question which comes round ends there."},
                  {block, phi});
        waiting.push_back({block, phi});
        return {};
    }

    /// Asks `block`, on behalf of those that are waiting, and gives the last answer.
    NameId read(NameId variable, BlockId block, std::vector<Waiting> waiting) {
        NameId answer = ask(variable, block, waiting);
        while (!waiting.empty()) {
            Waiting& top = waiting.back();
            const std::vector<BlockId>& predecessors = program_[top.block].predecessors;
            if (!answer) {
                answer = ask(variable, predecessors[top.source], waiting);
                continue;
            }
            if (top.phi) {
                setUse(top.phi, top.source, answer);
                tell_.say({tell_.word(program_[top.phi].target), " takes ", tell_.word(answer), " from ",
                           tell_.word(predecessors[top.source]), "."},
                          {top.block, top.phi, predecessors[top.source]});
                if (++top.source < predecessors.size()) {
                    answer = {};
                    continue;
                }
                removeIfTrivial(top.phi);
                answer = current(program_[top.phi].target);
            }
            if (top.definesVariable) {
                define(variable, top.block, answer);
            }
            waiting.pop_back();
        }
        return answer;
    }

    /// The one value besides itself that a complete phi merges, if there is no other.
    NameId onlySource(StatementId phi) {
        const NameId own = program_[phi].target;
        const NameId variable = program_[own].variable;
        NameId only;
        for (const NameId source : program_[phi].uses) {
            const bool isMissing = source == variable;
            if (isMissing || (only && source != only && source != own)) {
                return {};
            }
            only = source == own ? only : source;
        }
        return only ? only : undefined(variable);
    }

    void removeIfTrivial(StatementId first) {
        for (std::vector<StatementId> pending{first}; !pending.empty();) {
            const StatementId phi = pending.back();
            pending.pop_back();
            const NameId only = program_[phi].isRemoved ? NameId() : onlySource(phi);
            if (!only) {
                continue;
            }
            const NameId own = program_[phi].target;
            const trace::Word before = tell_.word(phi);
            program_[phi].isRemoved = true;
            tell_.show(phi);
            ++removed_;
            replace(own, only, pending);
            tell_.say({before, " is trivial: it merges nothing but ", tell_.word(only),
                       ", which takes its place everywhere.", phi == first ? "" : " The last removal made it so."},
                      {program_[phi].block, phi});
        }
    }

    void replace(NameId own, NameId by, std::vector<StatementId>& phisToCheck) {
        replacements_[own] = by;
        for (const StatementId user : std::exchange(users_[own], {})) {
            for (std::size_t at = 0; at < program_[user].uses.size() && !program_[user].isRemoved; ++at) {
                if (program_[user].uses[at] == own) {
                    setUse(user, at, by);
                }
            }
            if (program_[user].kind == StatementKind::Phi) {
                phisToCheck.push_back(user);
            }
        }
        for (const auto& [variable, block] : std::exchange(holders_[own], {})) {
            if (stateOf(block).definitions[variable] == own) {
                define(variable, block, by);
            }
        }
    }

    void seal(BlockId block) {
        stateOf(block).isSealed = true;
        const std::vector<StatementId> incomplete = std::exchange(stateOf(block).incomplete, {});
        showBlock(block);
        tell_.say({"No predecessor of ", tell_.word(block), " is left to fill, so it is sealed",
                   incomplete.empty() ? "." : ", and its incomplete phis can ask them."},
                  {block}, incomplete.empty() ? Weight::Minor : Weight::Decision);
        for (const StatementId phi : incomplete) {
            read(program_[program_[phi].target].variable, program_[block].predecessors.front(),
                 {{.block = block, .phi = phi, .definesVariable = false}});
        }
    }

    Telling& tell_;
    Program& program_;
    std::vector<State> states_;
    std::map<NameId, NameId> replacements_;
    std::map<NameId, NameId> undefined_;
    std::map<NameId, std::vector<StatementId>> users_;
    /// The variables and blocks of which a value is or was the current definition.
    std::map<NameId, std::vector<std::pair<NameId, BlockId>>> holders_;
    std::size_t made_ = 0;
    std::size_t removed_ = 0;
    Table blockTable_;
    Table definitionTable_;
};

} // namespace

void constructByAsking(Telling& telling) {
    Asking(telling).run();
}

} // namespace phiscope::course
