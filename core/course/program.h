#pragma once

#include "core/spirv/module.h"
#include "core/text/styled_text.h"

#include <map>
#include <optional>

// One function as a textbook writes it: the user's blocks, each a list of statements over names. The algorithms of the
// course work on this and not on the IR, whose ifs and loops have no critical edge and no cycle with two entries.

namespace phiscope::course {

using NameId = Handle<struct NameTag>;
using BlockId = Handle<struct BlockTag>;
using StatementId = Handle<struct StatementTag>;
using RecipeId = Handle<struct RecipeTag>;

enum class NameKind : std::uint8_t {
    /// It may be set any number of times.
    Variable,
    /// What a variable holds from one definition on.
    Version,
    /// A result that no variable holds, and that cannot be written inside its user.
    Temporary,
    Register,
    /// A place in memory for what has no register.
    Slot,
    /// A constant, or `undef`, as the source of a phi or a copy.
    Constant,
};

struct Name {
    NameKind kind = NameKind::Variable;
    std::string text;
    spirv::Id type = 0;
    /// For a variable itself, and for a version its variable.
    NameId variable;
    /// What declares a variable, or defines a temporary or a constant. None for `undef`.
    spirv::InstructionId origin;
    /// What a variable's versions are called before their number. Variables that shadow each other share it.
    std::string stem;
    /// The register that a value was given, which is then printed in its place.
    NameId home;
};

/// What a statement computes, over its uses.
struct Recipe {
    struct Piece {
        std::string text;
        text::Style style = text::Style::Plain;
        /// Stands for the statement's use of this index, in place of the text.
        std::optional<std::uint32_t> use;
    };
    /// Where the instructions find a use or leave the target.
    struct Port {
        spirv::Id id = 0;
        /// The id points to the value.
        bool isPointer = false;
    };

    std::vector<Piece> pieces;
    /// In the module's order.
    std::vector<spirv::InstructionId> parts;
    /// One for each use.
    std::vector<Port> inputs;
    Port output;
};

enum class StatementKind : std::uint8_t { Phi, Copy, Compute, Jump };

struct Statement {
    StatementKind kind = StatementKind::Compute;
    BlockId block;
    NameId target;
    /// For a phi, one for each predecessor of its block.
    std::vector<NameId> uses;
    /// None for a phi and for what an algorithm added. A copy has no need of its own.
    RecipeId recipe;
    /// None for what an algorithm added.
    spirv::InstructionId origin;
    /// The number of the version that it makes, if it sets a variable.
    std::uint32_t version = 0;
    bool isRemoved = false;
    /// It destroys a value that is still needed.
    bool isWrong = false;
};

struct Exit {
    BlockId to;
    /// `true`, `case 1, 2`. Empty if there is no choice.
    std::string label;
    /// The label that the terminator names for this way.
    spirv::Id target = 0;
};

struct Block {
    std::string name;
    /// The module's blocks that it stands for, in the order in which they run. None if an algorithm added it.
    std::vector<spirv::BlockId> covers;
    /// Phis come first and the jump last. Those that were removed keep their places.
    std::vector<StatementId> statements;
    std::vector<BlockId> predecessors;
    std::vector<Exit> exits;
    /// The numbers that the IR gives its phis here, by variable.
    std::map<NameId, std::uint32_t> phiVersions;
};

struct Program {
    const spirv::Module* module = nullptr;
    spirv::FunctionId function;
    std::vector<Name> names;
    std::vector<Recipe> recipes;
    std::vector<Statement> statements;
    /// All are reachable from the first, and stand in reverse postorder. Those that an algorithm adds follow.
    std::vector<Block> blocks;
    /// The lowest number that neither the IR nor this program has given to a version of each stem.
    std::map<std::string, std::uint32_t> freeVersions;

    const Name& operator[](NameId id) const { return names[id.index]; }
    Name& operator[](NameId id) { return names[id.index]; }
    const Recipe& operator[](RecipeId id) const { return recipes[id.index]; }
    const Statement& operator[](StatementId id) const { return statements[id.index]; }
    Statement& operator[](StatementId id) { return statements[id.index]; }
    const Block& operator[](BlockId id) const { return blocks[id.index]; }
    Block& operator[](BlockId id) { return blocks[id.index]; }

    std::vector<BlockId> allBlocks() const;
    std::vector<NameId> variables() const;
    /// Those that are not removed.
    std::vector<StatementId> statementsOf(BlockId block) const;
    std::vector<StatementId> phisOf(BlockId block) const;
    StatementId jumpOf(BlockId block) const { return (*this)[block].statements.back(); }
    /// Which source of the phis of `to` arrives from `from`.
    std::size_t sourceIndex(BlockId from, BlockId to) const;
    /// Whether a name stands for something that is set and read, and so can be live.
    bool needsRoom(NameId name) const;

    NameId add(Name name);
    NameId addUndefined(spirv::Id type);
    /// Gives the statement's target, a variable, way to a new version of it.
    NameId addVersion(StatementId definition);
    /// With the variable as its target and as each of its sources.
    StatementId addPhi(BlockId block, NameId variable);
    StatementId insert(Statement statement, std::size_t position);
    StatementId insertBefore(StatementId anchor, Statement statement);
    StatementId insertAfter(StatementId anchor, Statement statement);
    /// Puts a new block on an edge.
    BlockId split(BlockId from, BlockId to);
};

/// Empty for a jump with one way to go.
text::StyledText printStatement(const Program& program, StatementId id);
text::StyledText printName(const Program& program, NameId id);

/// As labelled three-address code.
std::string toText(const Program& program);

} // namespace phiscope::course
