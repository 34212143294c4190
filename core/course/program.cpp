#include "core/course/program.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::course {

using text::Style;
using text::StyledText;

std::vector<BlockId> Program::allBlocks() const {
    std::vector<BlockId> all;
    for (BlockId id(0); id.index < blocks.size(); ++id.index) {
        all.push_back(id);
    }
    return all;
}

std::vector<NameId> Program::variables() const {
    std::vector<NameId> all;
    for (NameId id(0); id.index < names.size(); ++id.index) {
        if ((*this)[id].kind == NameKind::Variable) {
            all.push_back(id);
        }
    }
    return all;
}

std::vector<StatementId> Program::statementsOf(BlockId block) const {
    std::vector<StatementId> kept = (*this)[block].statements;
    std::erase_if(kept, [this](StatementId id) { return (*this)[id].isRemoved; });
    return kept;
}

std::vector<StatementId> Program::phisOf(BlockId block) const {
    std::vector<StatementId> phis;
    for (const StatementId id : (*this)[block].statements) {
        if ((*this)[id].kind != StatementKind::Phi) {
            break;
        }
        if (!(*this)[id].isRemoved) {
            phis.push_back(id);
        }
    }
    return phis;
}

std::size_t Program::sourceIndex(BlockId from, BlockId to) const {
    const std::vector<BlockId>& predecessors = (*this)[to].predecessors;
    return std::ranges::find(predecessors, from) - predecessors.begin();
}

bool Program::needsRoom(NameId name) const {
    return name && (*this)[name].kind != NameKind::Constant && (*this)[name].kind != NameKind::Slot;
}

NameId Program::add(Name name) {
    names.push_back(std::move(name));
    return NameId(names.size() - 1);
}

NameId Program::addUndefined(spirv::Id type) {
    return add({.kind = NameKind::Constant, .text = "undef", .type = type});
}

NameId Program::addVersion(StatementId definition) {
    Statement& statement = (*this)[definition];
    const Name& variable = (*this)[statement.target];
    const bool isPhi = statement.kind == StatementKind::Phi;
    statement.target = add({.kind = NameKind::Version,
                            .text = fmt::format("{}.{}", variable.stem, statement.version),
                            .type = variable.type,
                            .variable = statement.target,
                            .origin = isPhi ? variable.origin : statement.origin});
    return statement.target;
}

StatementId Program::addPhi(BlockId block, NameId variable) {
    const Block& home = (*this)[block];
    const auto numbered = home.phiVersions.find(variable);
    const auto firstOther = std::ranges::find_if(
        home.statements, [this](StatementId id) { return (*this)[id].kind != StatementKind::Phi; });
    return insert(
        {.kind = StatementKind::Phi,
         .block = block,
         .target = variable,
         .uses = std::vector(home.predecessors.size(), variable),
         .version = numbered != home.phiVersions.end() ? numbered->second : freeVersions[(*this)[variable].stem]++},
        firstOther - home.statements.begin());
}

StatementId Program::insert(Statement statement, std::size_t position) {
    const StatementId id(statements.size());
    std::vector<StatementId>& list = (*this)[statement.block].statements;
    list.insert(list.begin() + static_cast<std::ptrdiff_t>(position), id);
    statements.push_back(std::move(statement));
    return id;
}

StatementId Program::insertBefore(StatementId anchor, Statement statement) {
    statement.block = (*this)[anchor].block;
    const std::vector<StatementId>& list = (*this)[statement.block].statements;
    return insert(std::move(statement), std::ranges::find(list, anchor) - list.begin());
}

StatementId Program::insertAfter(StatementId anchor, Statement statement) {
    const std::vector<StatementId>& list = (*this)[(*this)[anchor].block].statements;
    return insertBefore(*(std::ranges::find(list, anchor) + 1), std::move(statement));
}

BlockId Program::split(BlockId from, BlockId to) {
    const BlockId middle(blocks.size());
    blocks.push_back({.name = fmt::format("{}_{}", (*this)[from].name, (*this)[to].name),
                      .predecessors = {from},
                      .exits = {{.to = to}}});
    insert({.kind = StatementKind::Jump, .block = middle}, 0);
    std::ranges::find((*this)[from].exits, to, &Exit::to)->to = middle;
    (*this)[to].predecessors[sourceIndex(from, to)] = middle;
    return middle;
}

StyledText printName(const Program& program, NameId id) {
    const Name& name = program[program[id].home ? program[id].home : id];
    const spirv::InstructionId origin = program[id].origin;
    const bool isLinked = origin && name.kind != NameKind::Constant;
    return StyledText().add(name.text, name.kind == NameKind::Constant ? Style::Number : Style::Value,
                            isLinked ? text::Ref(origin) : text::Ref());
}

StyledText printStatement(const Program& program, StatementId id) {
    const Statement& statement = program[id];
    StyledText line;
    if (statement.target) {
        line.add(printName(program, statement.target)).add(" = ");
    }
    if (statement.kind == StatementKind::Phi) {
        line.add("φ", Style::Phi).add("(");
        for (std::size_t at = 0; at < statement.uses.size(); ++at) {
            line.add(at == 0 ? "" : ", ").add(printName(program, statement.uses[at]));
        }
        line.add(")");
    } else if (statement.kind == StatementKind::Copy) {
        line.add(printName(program, statement.uses.front()));
    } else if (statement.recipe) {
        for (const Recipe::Piece& piece : program[statement.recipe].pieces) {
            if (piece.use) {
                line.add(printName(program, statement.uses[*piece.use]));
            } else {
                line.add(piece.text, piece.style);
            }
        }
    }
    return line;
}

namespace {

std::string waysOut(const Program& program, const Block& block) {
    if (block.exits.size() == 1) {
        return "goto " + program[block.exits.front().to].name;
    }
    if (block.exits.size() == 2 && block.exits.front().label == "true") {
        return fmt::format("goto {} else {}", program[block.exits[0].to].name, program[block.exits[1].to].name);
    }
    std::string ways;
    for (const Exit& exit : block.exits) {
        ways += fmt::format("{}{}: {}", ways.empty() ? "goto " : ", ", exit.label, program[exit.to].name);
    }
    return ways;
}

} // namespace

std::string toText(const Program& program) {
    std::string text;
    for (const BlockId block : program.allBlocks()) {
        text += program[block].name + ":\n";
        for (const StatementId id : program.statementsOf(block)) {
            std::string line = printStatement(program, id).text();
            if (program[id].kind == StatementKind::Jump && !program[block].exits.empty()) {
                line += (line.empty() ? "" : " ") + waysOut(program, program[block]);
            }
            if (!line.empty()) {
                text += fmt::format("    {}{}\n", line, program[id].isWrong ? "  # wrong" : "");
            }
        }
    }
    return text;
}

} // namespace phiscope::course
