#include "core/course/allocation.h"

#include "core/course/interference.h"
#include "core/course/sets.h"

#include <cmath>
#include <fmt/format.h>

namespace phiscope::course {
namespace {

using trace::Code;
using trace::Weight;

std::vector<NameId> valuesReadBy(const Program& program, const Statement& statement) {
    std::vector<NameId> read;
    for (const NameId use : statement.uses) {
        if (!statement.isRemoved && program.needsRoom(use)) {
            addTo(read, use);
        }
    }
    return read;
}

/// How often each block is taken to run: ten times for each loop around it. A loop is what leads to a back edge from
/// below its head.
std::vector<double> frequenciesOf(const Program& program) {
    constexpr int deepestCounted = 8;
    const auto positionOf = [&](BlockId block) {
        return program[block].covers.empty() ? program[block].predecessors.front() : block;
    };
    std::vector<int> depths(program.blocks.size());
    for (const BlockId head : program.allBlocks()) {
        std::set<BlockId> body;
        std::vector<BlockId> pending;
        if (!program[head].covers.empty()) {
            pending = program[head].predecessors;
        }
        while (!pending.empty()) {
            const BlockId block = pending.back();
            pending.pop_back();
            if (positionOf(block) >= head && body.insert(block).second) {
                ++depths[block.index];
                pending.insert(pending.end(), program[block].predecessors.begin(), program[block].predecessors.end());
            }
        }
    }
    std::vector<double> frequencies;
    std::ranges::transform(depths, std::back_inserter(frequencies),
                           [](int depth) { return std::pow(10.0, std::min(depth, int{deepestCounted})); });
    return frequencies;
}

class Allocation {
public:
    Allocation(Telling& telling, std::uint32_t registers)
        : tell_(telling), program_(telling.program()), registers_(registers), frequencies_(frequenciesOf(program_)) {}

    void run() {
        for (bool isDone = false; !isDone;) {
            Interference graph(tell_);
            findMentions();
            coalesce(graph);
            Table stack(tell_, "Stack", {"name", "neighbours left"});
            const std::vector<NameId> uncoloured = select(graph, simplify(graph, stack), stack);
            graph.close();
            for (const NameId name : uncoloured) {
                spill(name);
            }
            isDone = uncoloured.empty();
        }
        assignHomes();
    }

private:
    void findMentions() {
        mentions_.clear();
        for (StatementId id(0); id.index < program_.statements.size(); ++id.index) {
            for (const NameId name : valuesReadBy(program_, program_[id])) {
                addTo(mentions_[name], id);
            }
            if (!program_[id].isRemoved && program_.needsRoom(program_[id].target)) {
                addTo(mentions_[program_[id].target], id);
            }
        }
    }

    void rename(StatementId id, NameId before, NameId after) {
        std::ranges::replace(program_[id].uses, before, after);
        program_[id].target = program_[id].target == before ? after : program_[id].target;
    }

    /// The neighbours of the two together that would keep as many neighbours as there are registers.
    std::size_t hardNeighbours(const Interference& graph, NameId first, NameId second) const {
        std::set<NameId> all = graph.neighboursOf(first);
        all.insert(graph.neighboursOf(second).begin(), graph.neighboursOf(second).end());
        return std::ranges::count_if(all, [&](NameId other) {
            const std::set<NameId>& own = graph.neighboursOf(other);
            return own.size() - (own.contains(first) && own.contains(second) ? 1 : 0) >= registers_;
        });
    }

    void coalesce(Interference& graph) {
        for (StatementId id(0); id.index < program_.statements.size(); ++id.index) {
            const Statement& copy = program_[id];
            if (copy.kind != StatementKind::Copy || copy.isRemoved) {
                continue;
            }
            const NameId kept = copy.target;
            const NameId gone = copy.uses.front();
            if (!program_.needsRoom(kept) || !program_.needsRoom(gone) || brief_.contains(kept) ||
                brief_.contains(gone)) {
                continue;
            }
            const Focus focus{.block = copy.block, .statement = id, .name = kept};
            if (kept == gone) {
                continue;
            }
            if (graph.neighboursOf(kept).contains(gone)) {
                tell_.say({tell_.word(id), " has to stay: its two names interfere."}, focus);
            } else if (const std::size_t hard = hardNeighbours(graph, kept, gone); hard >= registers_) {
                tell_.say(
                    {tell_.word(id), fmt::format(" stays for now. As one, its names would have {} of degree {} or "
                                                 "more, and might not get a register.",
                                                 counted(hard, "neighbour"), registers_)},
                    focus);
            } else {
                const trace::Word before = tell_.word(id);
                merge(graph, kept, gone);
                tell_.say(
                    {"The names of ", before,
                     fmt::format(" do not interfere, and as one have fewer than {} neighbours of degree {} or more. "
                                 "They coalesce into ",
                                 registers_, registers_),
                     tell_.word(kept), ", and the copy goes."},
                    focus);
            }
        }
    }

    void merge(Interference& graph, NameId kept, NameId gone) {
        graph.merge(kept, gone);
        for (const StatementId id : mentions_[gone]) {
            if (!program_[id].isRemoved) {
                rename(id, gone, kept);
                program_[id].isRemoved =
                    program_[id].kind == StatementKind::Copy && program_[id].target == program_[id].uses.front();
                tell_.show(id);
            }
        }
        mentions_[kept] = unionOf(mentions_[kept], mentions_[gone]);
    }

    double costOf(NameId name) {
        double cost = 0;
        for (const StatementId id : mentions_[name]) {
            cost += program_[id].isRemoved ? 0 : frequencies_[program_[id].block.index];
        }
        return cost;
    }

    /// Brief names alone never have too many neighbours, given the least number of registers, so one that is not
    /// brief is always left to choose.
    std::vector<NameId> simplify(Interference& graph, Table& table) {
        std::map<NameId, std::size_t> degrees;
        std::map<NameId, double> costs;
        std::set<NameId> easy;
        for (const auto& [name, others] : graph.nodes()) {
            degrees[name] = others.size();
            costs[name] = brief_.contains(name) ? HUGE_VAL : costOf(name);
            if (others.size() < registers_) {
                easy.insert(name);
            }
        }
        const auto costPerNeighbour = [&](const std::pair<const NameId, std::size_t>& node) {
            return costs[node.first] / static_cast<double>(node.second);
        };
        std::vector<NameId> stack;
        while (!degrees.empty()) {
            const NameId name =
                easy.empty() ? std::ranges::min_element(degrees, {}, costPerNeighbour)->first : *easy.begin();
            const std::size_t degree = degrees.extract(name).mapped();
            easy.erase(name);
            stack.push_back(name);
            for (const NameId other : graph.neighboursOf(name)) {
                if (const auto left = degrees.find(other); left != degrees.end() && --left->second < registers_) {
                    easy.insert(other);
                }
            }
            graph.label(name, "", true);
            table.set(name.index, {tell_.word(name), std::to_string(degree)});
            if (degree < registers_) {
                tell_.say({tell_.word(name), fmt::format(" has {} left, fewer than {}, so a register will be free for "
                                                         "it. It goes on the stack.",
                                                         counted(degree, "neighbour"), registers_)},
                          {.name = name});
            } else {
                tell_.say({fmt::format("Every name has {} or more neighbours left. ", registers_), tell_.word(name),
                           fmt::format(" is the cheapest to spill, with {:.0f} weighted uses for {}. It goes on the "
                                       "stack all the same, as those may share registers.",
                                       costs[name], counted(degree, "neighbour"))},
                          {.name = name});
            }
        }
        return stack;
    }

    /// Gives the names that find no register.
    std::vector<NameId> select(Interference& graph, const std::vector<NameId>& stack, Table& table) {
        colours_.clear();
        std::vector<NameId> uncoloured;
        for (auto name = stack.rbegin(); name != stack.rend(); ++name) {
            std::vector<std::uint32_t> taken;
            for (const NameId other : graph.neighboursOf(*name)) {
                if (const auto colour = colours_.find(other); colour != colours_.end()) {
                    addTo(taken, colour->second);
                }
            }
            table.erase(name->index);
            if (taken.size() == registers_) {
                uncoloured.push_back(*name);
                graph.label(*name, "spill", false, true);
                tell_.say({tell_.word(*name),
                           " comes off the stack, and its neighbours hold every register. It must be "
                           "spilled."},
                          {.name = *name});
                continue;
            }
            std::uint32_t colour = 0;
            while (has(taken, colour)) {
                ++colour;
            }
            colours_[*name] = colour;
            graph.label(*name, fmt::format("r{}", colour));
            tell_.say({tell_.word(*name), " comes off the stack and takes ", Code{fmt::format("r{}", colour)},
                       ", the first register that no neighbour holds."},
                      {.name = *name});
        }
        return uncoloured;
    }

    /// Each statement gets a brief name of its own, which is loaded before it or stored after it. A copy with a
    /// register or a constant at its other end is that load or store already.
    void spill(NameId name) {
        const Name spilled = program_[name];
        const NameId slot = program_.add({.kind = NameKind::Slot,
                                          .text = fmt::format("mem[{}]", slots_.size()),
                                          .type = spilled.type,
                                          .variable = spilled.variable});
        slots_[name] = slot;
        std::size_t made = 0;
        for (const StatementId id : mentions_[name]) {
            const Statement statement = program_[id];
            if (statement.isRemoved) {
                continue;
            }
            const NameId otherEnd =
                statement.target == name && !statement.uses.empty() ? statement.uses.front() : statement.target;
            if (statement.kind == StatementKind::Copy && program_[otherEnd].kind != NameKind::Slot) {
                rename(id, name, slot);
                tell_.show(id);
                continue;
            }
            Name stand = spilled;
            stand.text = fmt::format("{}_{}", spilled.text, ++made);
            const NameId brief = program_.add(std::move(stand));
            brief_.insert(brief);
            rename(id, name, brief);
            tell_.show(id);
            if (std::ranges::count(statement.uses, name) > 0) {
                tell_.show(program_.insertBefore(id, {.kind = StatementKind::Copy, .target = brief, .uses = {slot}}));
            }
            if (statement.target == name) {
                tell_.show(program_.insertAfter(id, {.kind = StatementKind::Copy, .target = slot, .uses = {brief}}));
            }
        }
        tell_.say({tell_.word(name), " now lives in ", tell_.word(slot),
                   ": it is stored after each write and loaded before each read, so it is never live for long."});
    }

    void assignHomes() {
        Table table(tell_, "Homes", {"name", "is in"});
        for (const auto& [name, slot] : slots_) {
            table.set(name.index, {tell_.word(name), tell_.word(slot)});
        }
        std::map<std::uint32_t, NameId> homes;
        for (const auto& [name, colour] : colours_) {
            const auto [home, isNew] = homes.try_emplace(colour);
            if (isNew) {
                home->second = program_.add({.kind = NameKind::Register, .text = fmt::format("r{}", colour)});
            }
            program_[name].home = home->second;
            if (!brief_.contains(name)) {
                table.set(name.index, {tell_.word(name), tell_.word(home->second)});
            }
        }
        std::size_t copies = 0;
        for (StatementId id(0); id.index < program_.statements.size(); ++id.index) {
            Statement& statement = program_[id];
            if (statement.isRemoved) {
                continue;
            }
            if (statement.kind == StatementKind::Copy && program_.needsRoom(statement.target) &&
                program_.needsRoom(statement.uses.front())) {
                statement.isRemoved = program_[statement.target].home == program_[statement.uses.front()].home;
                copies += statement.isRemoved ? 0 : 1;
            }
            tell_.show(id);
        }
        tell_.say({fmt::format("Each name gives way to its register. The code takes {} of {}, with {} spilled and {} "
                               "between registers.",
                               homes.size(), counted(registers_, "register"), counted(slots_.size(), "value"),
                               counted(copies, "copy", "copies"))});
    }

    Telling& tell_;
    Program& program_;
    const std::uint32_t registers_;
    const std::vector<double> frequencies_;
    std::map<NameId, std::vector<StatementId>> mentions_;
    /// What spilling made, which spilling again would not shorten.
    std::set<NameId> brief_;
    std::map<NameId, std::uint32_t> colours_;
    std::map<NameId, NameId> slots_;
};

StatementId hungriestStatement(const Program& program) {
    const auto found = std::ranges::max_element(
        program.statements, {}, [&](const Statement& statement) { return valuesReadBy(program, statement).size(); });
    return StatementId(found - program.statements.begin());
}

} // namespace

void allocateRegisters(Telling& telling, std::uint32_t registers) {
    const Program& program = telling.program();
    const StatementId hungriest = hungriestStatement(program);
    if (const std::size_t least = valuesReadBy(program, program[hungriest]).size(); registers < least) {
        throw Error(fmt::format("'{}' reads {} values at once, so this function needs at least {} registers",
                                printStatement(program, hungriest).text(), least, least));
    }
    Allocation(telling, registers).run();
}

} // namespace phiscope::course
