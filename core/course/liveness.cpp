#include "core/course/dataflow.h"
#include "core/course/sets.h"

#include <fmt/format.h>

namespace phiscope::course {
namespace {

using trace::Code;
using trace::Weight;

class LivenessRounds {
public:
    explicit LivenessRounds(Telling& telling)
        : tell_(telling), program_(telling.program()), sets_(program_.blocks.size()), live_{sets_, sets_, sets_},
          table_(telling, "Liveness", {"block", "in", "out", "use", "def"}) {}

    LiveSets run() {
        for (const BlockId block : program_.allBlocks()) {
            summarise(block);
        }
        std::uint32_t round = 0;
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            tell_.say({fmt::format("Round {}. Liveness flows backwards, so the last block comes first.", ++round)});
            for (BlockId block(program_.blocks.size()); block.index-- > 0;) {
                hasChanged = visit(block) || hasChanged;
            }
        }
        tell_.say({fmt::format("Round {} changed no set, so this is the fixed point.", round)});
        return std::move(live_);
    }

private:
    Code set(const std::vector<NameId>& names) const { return {tell_.isHeard() ? tell_.setText(names) : ""}; }

    void show(BlockId block) {
        const Code in = set(live_.in[block.index]);
        const Code out = set(live_.out[block.index]);
        table_.set(block.index, {tell_.word(block), in, out, set(live_.uses[block.index]), set(sets_[block.index])});
        tell_.noteAbove(block, "in", in.text);
        tell_.noteBelow(block, "out", out.text);
    }

    void summarise(BlockId block) {
        for (const StatementId id : program_.statementsOf(block)) {
            const Statement& statement = program_[id];
            for (const NameId use : statement.uses) {
                if (statement.kind != StatementKind::Phi && program_.needsRoom(use) && !has(sets_[block.index], use)) {
                    addTo(live_.uses[block.index], use);
                }
            }
            if (program_.needsRoom(statement.target)) {
                addTo(sets_[block.index], statement.target);
            }
        }
        show(block);
        tell_.say({tell_.word(block), " reads ", set(live_.uses[block.index]), " before setting them, and sets ",
                   set(sets_[block.index]), ". Its in and out start empty."},
                  {block}, Weight::Minor);
    }

    std::vector<NameId> neededAlong(BlockId from, BlockId to) const {
        std::vector<NameId> needed = live_.in[to.index];
        const std::vector<StatementId> phis = program_.phisOf(to);
        const std::size_t source = phis.empty() ? 0 : program_.sourceIndex(from, to);
        for (const StatementId phi : phis) {
            if (program_.needsRoom(program_[phi].uses[source])) {
                addTo(needed, program_[phi].uses[source]);
            }
        }
        return needed;
    }

    bool visit(BlockId block) {
        std::vector<NameId> out;
        std::vector<BlockId> successors;
        for (const Exit& exit : program_[block].exits) {
            out = unionOf(out, neededAlong(block, exit.to));
            successors.push_back(exit.to);
        }
        std::vector<NameId> in = unionOf(live_.uses[block.index], without(out, sets_[block.index]));
        if (in == live_.in[block.index] && out == live_.out[block.index]) {
            tell_.say({tell_.word(block), " stays as it is."}, {block}, Weight::Minor);
            return false;
        }
        if (tell_.asks() && in != live_.in[block.index]) {
            ask(block, in, out);
        }
        live_.in[block.index] = std::move(in);
        live_.out[block.index] = std::move(out);
        show(block);
        const std::string reason =
            successors.empty() ? ", as it has no successor" : ", all that " + tell_.setText(successors) + " need";
        tell_.say({"Out of ", tell_.word(block), " is ", set(live_.out[block.index]), reason,
                   ". In is use ∪ (out − def), which is ", set(live_.in[block.index]), "."},
                  {block});
        return true;
    }

    trace::Words whyLive(BlockId block, NameId name, const std::vector<NameId>& out) const {
        const trace::Word home = tell_.word(block);
        if (has(live_.uses[block.index], name)) {
            return {home, " reads ", tell_.word(name), " before it sets it."};
        }
        if (has(sets_[block.index], name)) {
            return {home, " sets ", tell_.word(name), " before any read, so its old value is not needed."};
        }
        if (has(out, name)) {
            return {"A successor needs ", tell_.word(name), ", and ", home, " passes it through."};
        }
        return {home, " does not read ", tell_.word(name), ", and so far no successor needs it."};
    }

    void ask(BlockId block, const std::vector<NameId>& in, const std::vector<NameId>& out) {
        Exercise exercise{.kind = Exercise::Kind::Live,
                          .focus = {block},
                          .prompt = {"What is live at the start of ", tell_.word(block), " once this round visits it?"},
                          .isSet = true};
        for (const NameId name : unionOf(unionOf(in, sets_[block.index]), program_.variables())) {
            exercise.options.push_back({program_[name].text, has(in, name), whyLive(block, name, out), {}});
        }
        tell_.ask(std::move(exercise));
    }

    Telling& tell_;
    const Program& program_;
    /// What each block sets.
    std::vector<std::vector<NameId>> sets_;
    LiveSets live_;
    Table table_;
};

} // namespace

LiveSets findLiveness(Telling& telling) {
    return LivenessRounds(telling).run();
}

LiveSets livenessOf(Program& program) {
    Telling quiet(program);
    return findLiveness(quiet);
}

} // namespace phiscope::course
