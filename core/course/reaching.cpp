#include "core/course/dataflow.h"
#include "core/course/sets.h"

#include <fmt/format.h>

namespace phiscope::course {
namespace {

using trace::Code;
using trace::Weight;
using Definitions = std::vector<StatementId>;

/// A definition goes by the name that SSA form would give its value.
class ReachingRounds {
public:
    explicit ReachingRounds(Telling& telling)
        : tell_(telling), program_(telling.program()), variableOf_(program_.statements.size()),
          generated_(program_.blocks.size()), in_(generated_), out_(generated_), variablesSet_(generated_.size()),
          table_(telling, "Reaching definitions", {"block", "in", "out", "gen", "kills those of"}) {}

    std::vector<Definitions> run() {
        for (const BlockId block : program_.allBlocks()) {
            summarise(block);
        }
        std::uint32_t round = 0;
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            tell_.say({fmt::format("Round {}. Definitions flow forwards, so the entry comes first.", ++round)});
            for (const BlockId block : program_.allBlocks()) {
                hasChanged = visit(block) || hasChanged;
            }
        }
        tell_.say({fmt::format("Round {} changed no set, so this is the fixed point.", round)});
        return std::move(in_);
    }

private:
    const std::string& nameOf(StatementId definition) const { return program_[program_[definition].target].text; }

    Code set(const Definitions& definitions) const {
        std::vector<std::string> members;
        for (const StatementId id : std::span(definitions).first(std::min(definitions.size(), mostMembersNamed))) {
            members.push_back(nameOf(id));
        }
        return {setOf(members, definitions.size())};
    }

    void show(BlockId block) {
        const Code in = set(in_[block.index]);
        const Code out = set(out_[block.index]);
        table_.set(block.index, {tell_.word(block), in, out, set(generated_[block.index]),
                                 Code{tell_.setText(variablesSet_[block.index])}});
        tell_.noteAbove(block, "in", in.text);
        tell_.noteBelow(block, "out", out.text);
    }

    void summarise(BlockId block) {
        std::map<NameId, StatementId> last;
        for (const StatementId id : program_.statementsOf(block)) {
            const NameId target = program_[id].target;
            if (target && program_[target].kind == NameKind::Variable) {
                variableOf_[id.index] = target;
                last[target] = id;
                addTo(all_, id);
                program_.addVersion(id);
                tell_.show(id);
            }
        }
        for (const auto& [variable, definition] : last) {
            variablesSet_[block.index].push_back(variable);
            addTo(generated_[block.index], definition);
        }
        show(block);
        if (last.empty()) {
            tell_.say({tell_.word(block), " sets no variable."}, {block}, Weight::Minor);
            return;
        }
        tell_.say({"Each assignment gets a number. ", tell_.word(block), " generates ", set(generated_[block.index]),
                   ", its last to each variable, and kills all others to ",
                   Code{tell_.setText(variablesSet_[block.index])}, "."},
                  {block}, Weight::Minor);
    }

    bool visit(BlockId block) {
        Definitions in;
        for (const BlockId predecessor : program_[block].predecessors) {
            in = unionOf(in, out_[predecessor.index]);
        }
        Definitions out = in;
        std::erase_if(out, [&](StatementId id) { return has(variablesSet_[block.index], variableOf_[id.index]); });
        out = unionOf(out, generated_[block.index]);
        if (in == in_[block.index] && out == out_[block.index]) {
            tell_.say({tell_.word(block), " stays as it is."}, {block}, Weight::Minor);
            return false;
        }
        if (tell_.asks() && program_[block].predecessors.size() > 1 && in != in_[block.index]) {
            ask(block, in);
        }
        in_[block.index] = std::move(in);
        out_[block.index] = std::move(out);
        show(block);
        const std::vector<BlockId>& predecessors = program_[block].predecessors;
        const std::string reason =
            predecessors.empty() ? ", as it is the entry" : ", all that leaves " + tell_.setText(predecessors);
        tell_.say({"In of ", tell_.word(block), " is ", set(in_[block.index]), reason,
                   ". Out is gen ∪ (in − kill), which is ", set(out_[block.index]), "."},
                  {block});
        return true;
    }

    trace::Words whyItReaches(BlockId block, StatementId definition) const {
        const Code name{nameOf(definition)};
        for (const BlockId predecessor : program_[block].predecessors) {
            if (has(out_[predecessor.index], definition)) {
                return {name, " leaves the predecessor ", tell_.word(predecessor), "."};
            }
        }
        for (const BlockId predecessor : program_[block].predecessors) {
            if (has(in_[predecessor.index], definition)) {
                return {name,
                        " enters ",
                        tell_.word(predecessor),
                        ", which sets ",
                        tell_.word(variableOf_[definition.index]),
                        " again and so kills it."};
            }
        }
        return {name, " is not, so far, in the out of any predecessor of ", tell_.word(block), "."};
    }

    void ask(BlockId block, const Definitions& in) {
        // A variable that has gained a definition, and has another that does not reach.
        const Definitions absent = without(all_, in);
        const Definitions gained = without(in, in_[block.index]);
        const auto telling = std::ranges::find_if(gained, [&](StatementId id) {
            return std::ranges::any_of(
                absent, [&](StatementId other) { return variableOf_[other.index] == variableOf_[id.index]; });
        });
        if (telling == gained.end()) {
            return;
        }
        const NameId variable = variableOf_[telling->index];
        Exercise exercise{.kind = Exercise::Kind::Reaching,
                          .focus = {block},
                          .prompt = {"Which definitions of ", tell_.word(variable), " reach the start of ",
                                     tell_.word(block), " once this round visits it?"},
                          .isSet = true};
        for (const StatementId id : all_) {
            if (variableOf_[id.index] == variable) {
                exercise.options.push_back({nameOf(id), has(in, id), whyItReaches(block, id), {}});
            }
        }
        tell_.ask(std::move(exercise));
    }

    Telling& tell_;
    Program& program_;
    std::vector<NameId> variableOf_;
    Definitions all_;
    // By block.
    std::vector<Definitions> generated_;
    std::vector<Definitions> in_;
    std::vector<Definitions> out_;
    std::vector<std::vector<NameId>> variablesSet_;
    Table table_;
};

} // namespace

std::vector<std::vector<StatementId>> findReachingDefinitions(Telling& telling) {
    return ReachingRounds(telling).run();
}

} // namespace phiscope::course
