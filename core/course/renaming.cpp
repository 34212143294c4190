#include "core/course/construction.h"

#include <algorithm>

namespace phiscope::course {
namespace {

using trace::Code;
using trace::Weight;

class Renaming {
public:
    Renaming(Telling& telling, const DominatorTree& tree)
        : tell_(telling), program_(telling.program()), tree_(tree),
          table_(telling, "Stacks", {"variable", "top", "below it"}) {
        for (const NameId variable : program_.variables()) {
            stacks_[variable].push_back(program_.addUndefined(program_[variable].type));
        }
    }

    void run() {
        std::vector<std::pair<BlockId, bool>> pending{{BlockId(0), false}};
        while (!pending.empty()) {
            const auto [block, isLeaving] = pending.back();
            pending.pop_back();
            if (isLeaving) {
                leave(block);
                continue;
            }
            for (const StatementId statement : program_.statementsOf(block)) {
                rename(statement);
            }
            for (const Exit& exit : program_[block].exits) {
                fillSources(block, exit.to);
            }
            pending.emplace_back(block, true);
            const std::vector<BlockId>& children = tree_.children[block.index];
            std::for_each(children.rbegin(), children.rend(),
                          [&](BlockId child) { pending.emplace_back(child, false); });
        }
    }

private:
    bool isVariable(NameId name) const { return name && program_[name].kind == NameKind::Variable; }

    void showStack(NameId variable) {
        const std::vector<NameId>& stack = stacks_[variable];
        std::string below;
        for (std::size_t at = stack.size() - 1, shown = 0; at-- > 1 && shown++ <= mostMembersNamed;) {
            below += (below.empty() ? "" : ", ") + (shown > mostMembersNamed ? "…" : program_[stack[at]].text);
        }
        table_.set(variable.index, {tell_.word(variable), tell_.word(stack.back()), Code{below}});
    }

    void rename(StatementId id) {
        trace::Words sentence{"In ", tell_.word(program_[id].block), ", "};
        const std::size_t opening = sentence.size();
        bool isAsked = false;
        for (std::size_t at = 0; at < program_[id].uses.size() && program_[id].kind != StatementKind::Phi; ++at) {
            const NameId variable = program_[id].uses[at];
            if (!isVariable(variable)) {
                continue;
            }
            if (!std::exchange(isAsked, true)) {
                ask(variable, {program_[id].block, id},
                    {"Which version of ", tell_.word(variable), " does ", tell_.word(id), " read?"});
            }
            const bool isFirst = sentence.size() == opening;
            program_[id].uses[at] = stacks_[variable].back();
            sentence.insert(sentence.end(),
                            {isFirst ? "" : ", ", tell_.word(variable), " reads as ", tell_.word(program_[id].uses[at]),
                             isFirst ? ", the top of its stack" : ""});
        }
        if (const NameId variable = program_[id].target; isVariable(variable)) {
            const NameId version = program_.addVersion(id);
            stacks_[variable].push_back(version);
            made_[variable].push_back(id);
            showStack(variable);
            sentence.insert(sentence.end(), {sentence.size() == opening ? "" : ", and ",
                                             program_[id].kind == StatementKind::Phi ? "the phi" : "the assignment",
                                             " makes ", tell_.word(version), ", which is pushed"});
        }
        if (sentence.size() > opening) {
            sentence.emplace_back(".");
            tell_.show(id);
            tell_.say(std::move(sentence), {program_[id].block, id});
        }
    }

    void fillSources(BlockId from, BlockId to) {
        const std::size_t source = program_.sourceIndex(from, to);
        for (const StatementId phi : program_.phisOf(to)) {
            const NameId variable = program_[phi].uses[source];
            if (!isVariable(variable)) {
                continue;
            }
            const Focus focus{to, phi, from};
            ask(variable, focus,
                {"Which version of ", tell_.word(variable), " does the phi in ", tell_.word(to), " take from ",
                 tell_.word(from), "?"});
            program_[phi].uses[source] = stacks_[variable].back();
            tell_.show(phi);
            tell_.say({"At the end of ", tell_.word(from), " the top of the stack of ", tell_.word(variable), " is ",
                       tell_.word(stacks_[variable].back()), ". The phi in ", tell_.word(to),
                       " takes that on this edge."},
                      focus);
        }
    }

    void leave(BlockId block) {
        std::vector<NameId> popped;
        for (const StatementId id : program_.statementsOf(block)) {
            const NameId target = program_[id].target;
            if (target && program_[target].kind == NameKind::Version) {
                popped.push_back(target);
                stacks_[program_[target].variable].pop_back();
                showStack(program_[target].variable);
            }
        }
        if (!popped.empty()) {
            tell_.say({"All that ", tell_.word(block), " dominates is renamed, so ", Code{tell_.setText(popped)},
                       popped.size() == 1 ? " is popped." : " are popped."},
                      {block}, Weight::Minor);
        }
    }

    void ask(NameId variable, const Focus& focus, trace::Words prompt) {
        if (!tell_.asks()) {
            return;
        }
        const BlockId reader = focus.from ? focus.from : focus.block;
        const NameId top = stacks_[variable].back();
        Exercise exercise{.kind = Exercise::Kind::Renaming, .focus = focus, .prompt = std::move(prompt)};
        for (const StatementId definition : made_[variable]) {
            const NameId version = program_[definition].target;
            const trace::Word home = tell_.word(program_[definition].block);
            trace::Words why{tell_.word(version), " is set in ", home};
            if (version == top) {
                why.emplace_back(", and is the last version on the way down the dominator tree to here.");
            } else if (tree_.dominates(program_[definition].block, reader)) {
                why.emplace_back(", but a later version stands between that and here.");
            } else {
                why.insert(why.end(), {", which does not dominate ", tell_.word(reader), ", so it has been popped."});
            }
            exercise.options.push_back({program_[version].text, version == top, std::move(why), {}});
        }
        tell_.ask(std::move(exercise));
    }

    Telling& tell_;
    Program& program_;
    const DominatorTree& tree_;
    /// At the bottom of each lies `undef`.
    std::map<NameId, std::vector<NameId>> stacks_;
    std::map<NameId, std::vector<StatementId>> made_;
    Table table_;
};

} // namespace

void renameWithStacks(Telling& telling, const DominatorTree& tree) {
    Renaming(telling, tree).run();
}

} // namespace phiscope::course
