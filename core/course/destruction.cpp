#include "core/course/destruction.h"

#include "core/course/dataflow.h"
#include "core/course/sets.h"

#include <fmt/format.h>

namespace phiscope::course {
namespace {

using trace::Weight;

struct Move {
    NameId to;
    NameId from;
    StatementId phi;
};

/// What the phis of `to` ask of the edge, in their order.
std::vector<Move> movesOn(const Program& program, BlockId from, BlockId to) {
    std::vector<Move> moves;
    const std::size_t source = program.sourceIndex(from, to);
    for (const StatementId phi : program.phisOf(to)) {
        if (program[phi].uses[source] != program[phi].target) {
            moves.push_back({program[phi].target, program[phi].uses[source], phi});
        }
    }
    return moves;
}

StatementId appendCopy(Telling& telling, BlockId block, NameId to, NameId from) {
    Program& program = telling.program();
    const StatementId copy =
        program.insertBefore(program.jumpOf(block), {.kind = StatementKind::Copy, .target = to, .uses = {from}});
    telling.show(copy);
    return copy;
}

void removePhis(Telling& telling, BlockId block) {
    const std::vector<StatementId> phis = telling.program().phisOf(block);
    for (const StatementId phi : phis) {
        telling.program()[phi].isRemoved = true;
        telling.show(phi);
    }
    if (!phis.empty()) {
        telling.say({"Every edge into ", telling.word(block), " has its copies, so its ",
                     phis.size() == 1 ? "phi goes." : "phis go."},
                    {block, phis.front()});
    }
}

/// Why the old value of a name is still needed at the end of `from`, other than on the edge to `to`. Empty if it is
/// not.
trace::Words otherNeedFor(const Telling& telling, const LiveSets& live, NameId name, BlockId from, BlockId to) {
    const Program& program = telling.program();
    if (std::ranges::count(program[program.jumpOf(from)].uses, name) > 0) {
        return {"the branch that follows it tests the old "};
    }
    for (const Exit& exit : program[from].exits) {
        const bool isRead = has(live.in[exit.to.index], name) ||
                            std::ranges::count(movesOn(program, from, exit.to), name, &Move::from) > 0;
        if (exit.to != to && isRead) {
            return {"it also runs on the way to ", telling.word(exit.to), ", which needs the old "};
        }
    }
    return {};
}

/// Gives how many of the copies are wrong.
std::size_t copyNaively(Telling& telling, const LiveSets& live, BlockId from, BlockId to, Table& table) {
    Program& program = telling.program();
    const std::vector<Move> moves = movesOn(program, from, to);
    std::size_t wrong = 0;
    for (auto move = moves.begin(); move != moves.end(); ++move) {
        const StatementId copy = appendCopy(telling, from, move->to, move->from);
        trace::Words sentence{telling.word(copy), " goes at the end of ", telling.word(from), "."};
        const trace::Words need = otherNeedFor(telling, live, move->to, from, to);
        const bool isSwap = std::ranges::find(moves.begin(), move, move->from, &Move::to) != move;
        if (isSwap) {
            sentence.insert(sentence.end(),
                            {" That is wrong: the copy before has already overwritten ", telling.word(move->from),
                             ", and phis read all at once. This is the swap "
                             "problem."});
        } else if (!need.empty()) {
            sentence.emplace_back(" That is wrong: ");
            sentence.insert(sentence.end(), need.begin(), need.end());
            sentence.insert(sentence.end(), {telling.word(move->to), ". This is the lost-copy problem."});
        }
        if (isSwap || !need.empty()) {
            ++wrong;
            program[copy].isWrong = true;
            telling.show(copy);
            table.set(copy.index, {telling.word(copy), telling.word(from), isSwap ? "swap" : "lost copy"});
        }
        telling.say(std::move(sentence), {to, copy, from});
    }
    return wrong;
}

/// A copy may go once nothing else on its edge reads its target. What is left then are cycles.
void copyInParallel(Telling& telling, BlockId from, BlockId to, Table& table) {
    Program& program = telling.program();
    std::vector<Move> moves = movesOn(program, from, to);
    const auto show = [&](const Move& move) {
        table.set(move.phi.index, {telling.word(move.to), telling.word(move.from)});
    };
    const auto isFree = [&](const Move& move) { return std::ranges::count(moves, move.to, &Move::from) == 0; };
    std::ranges::for_each(moves, show);
    const bool isAlone = moves.size() == 1;
    if (moves.size() > 1) {
        telling.say({fmt::format("The edge asks for {} at once. They need an order in which none destroys what "
                                 "another reads.",
                                 counted(moves.size(), "copy", "copies"))},
                    {.block = to, .from = from}, Weight::Minor);
    }
    while (!moves.empty()) {
        if (const auto next = std::ranges::find_if(moves, isFree); next != moves.end()) {
            const StatementId copy = appendCopy(telling, from, next->to, next->from);
            table.erase(next->phi.index);
            trace::Words sentence{telling.word(copy), " goes at the end of ", telling.word(from)};
            if (!isAlone) {
                sentence.insert(sentence.end(), {", as no copy that is left reads ", telling.word(next->to)});
            }
            sentence.emplace_back(".");
            telling.say(std::move(sentence), {to, copy, from});
            moves.erase(next);
            continue;
        }
        const NameId saved = moves.front().to;
        Name spare = program[saved];
        spare.text += "'";
        const NameId temporary = program.add(std::move(spare));
        const StatementId copy = appendCopy(telling, from, temporary, saved);
        for (Move& move : moves) {
            if (move.from == saved) {
                move.from = temporary;
                show(move);
            }
        }
        telling.say({"Each copy that is left would destroy what another reads: they form a cycle. ", telling.word(copy),
                     " saves one value, and so breaks it."},
                    {to, copy, from});
    }
}

/// The block that holds the copies of an edge.
BlockId roomOn(Telling& telling, BlockId from, BlockId to) {
    Program& program = telling.program();
    if (program[from].exits.size() == 1 && program[program.jumpOf(from)].uses.empty()) {
        return from;
    }
    const BlockId middle = program.split(from, to);
    telling.newScene();
    const bool isCritical = program[from].exits.size() > 1 && program[to].predecessors.size() > 1;
    telling.say({"The edge from ", telling.word(from), " to ", telling.word(to),
                 isCritical ? " is critical: the first has other ways out, and the second other ways in, so a copy in "
                              "either would run on other paths too. "
                            : " follows a test, which a copy must not come before. ",
                 "The new block ", telling.word(middle), " splits it."},
                {middle});
    return middle;
}

} // namespace

void foldCopies(Telling& telling) {
    Program& program = telling.program();
    std::map<NameId, std::vector<StatementId>> users;
    for (StatementId id(0); id.index < program.statements.size(); ++id.index) {
        for (const NameId use : program[id].uses) {
            users[use].push_back(id);
        }
    }
    bool hasFolded = false;
    for (StatementId id(0); id.index < program.statements.size(); ++id.index) {
        Statement& copy = program[id];
        if (copy.kind != StatementKind::Copy || copy.isRemoved || !program.needsRoom(copy.uses.front())) {
            continue;
        }
        const NameId source = copy.uses.front();
        copy.isRemoved = true;
        telling.show(id);
        for (const StatementId user : std::exchange(users[copy.target], {})) {
            std::ranges::replace(program[user].uses, copy.target, source);
            users[source].push_back(user);
            telling.show(user);
        }
        telling.say({"SSA form has no need of the copy ", telling.word(id), ": its users can read ",
                     telling.word(source), ". Optimisers fold it away, and so do we."},
                    {copy.block, id});
        hasFolded = true;
    }
    if (hasFolded) {
        telling.newScene();
    }
}

void insertNaiveCopies(Telling& telling) {
    Program& program = telling.program();
    Table table(telling, "Copies that destroy a value", {"copy", "in", "problem"});
    telling.say({"No machine has a phi. The naive way out puts a copy for each at the end of each predecessor."});
    const LiveSets live = livenessOf(program);
    std::size_t wrong = 0;
    for (const BlockId block : program.allBlocks()) {
        for (const BlockId predecessor : program[block].predecessors) {
            wrong += copyNaively(telling, live, predecessor, block, table);
        }
        removePhis(telling, block);
    }
    telling.newScene();
    telling.say({wrong == 0 ? "No phi is left, and here the naive copies destroy nothing."
                            : fmt::format("No phi is left, but the code is wrong in {}.", counted(wrong, "place"))});
}

void insertCopies(Telling& telling) {
    Program& program = telling.program();
    Table table(telling, "Copies still to make on this edge", {"to", "from"});
    telling.say({"No machine has a phi. The phis of a block are one parallel copy on each edge into it."});
    for (const BlockId block : program.allBlocks()) {
        const std::vector<BlockId> predecessors = program[block].predecessors;
        for (const BlockId predecessor : predecessors) {
            if (!movesOn(program, predecessor, block).empty()) {
                copyInParallel(telling, roomOn(telling, predecessor, block), block, table);
            }
        }
        removePhis(telling, block);
    }
    telling.newScene();
    telling.say({"No phi is left, and no copy destroys a value that is still needed."});
}

} // namespace phiscope::course
