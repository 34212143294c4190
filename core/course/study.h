#pragma once

#include "core/course/algorithm.h"
#include "core/course/program.h"
#include "core/trace/words.h"

namespace phiscope::trace {
class Recorder;
}

namespace phiscope::course {

/// How many of an algorithm's steps are done. Zero is before the first.
using Time = std::uint32_t;
constexpr Time never = UINT32_MAX;

/// How a line reads from some time on.
struct Frame {
    Time from = 0;
    /// Empty while there is no such line.
    text::StyledText text;
    bool isRemoved = false;
    bool isWrong = false;
};

/// In the order of time. Before the first, there is no such line.
using Film = std::vector<Frame>;

/// What a step or a question is about. Any part may be none.
struct Focus {
    BlockId block;
    StatementId statement;
    /// The other end of an edge into `block`.
    BlockId from;
    /// A node of the graph of interference.
    NameId name;
};

/// A question that a step settles.
struct Exercise {
    enum class Kind : std::uint8_t { Frontier, Placement, Renaming, Live, Reaching };

    struct Option {
        std::string text;
        bool isRight = false;
        /// Why it is right, or why it is wrong.
        trace::Words why;
        /// The label of a block, for an option that can be chosen by a click on that.
        spirv::InstructionId block;
    };

    Kind kind = Kind::Frontier;
    /// It is asked at this time, and the next step answers it.
    Time askedAt = 0;
    Focus focus;
    trace::Words prompt;
    /// At least one is right, and at least one wrong.
    std::vector<Option> options;
    /// The answer is all the right ones together.
    bool isSet = false;
};

/// The graph of interference of one round of register allocation.
struct Web {
    struct Node {
        NameId name;
        Film film;
    };
    struct Link {
        NameId first;
        NameId second;
        Time from = 0;
        Time until = never;
    };

    Time from = 0;
    Time until = never;
    std::vector<Node> nodes;
    std::vector<Link> links;
};

/// An algorithm's run on one function, as a picture and a quiz need it. Its sentences and tables go to the recorder.
struct Study {
    struct BlockFilms {
        Time madeAt = 0;
        /// What the algorithm notes beside the block's name, and below its statements.
        Film above;
        Film below;
    };

    /// As the algorithm left it.
    Program program;
    /// By statement, and by block.
    std::vector<Film> statements;
    std::vector<BlockFilms> blocks;
    /// One for each step.
    std::vector<Focus> foci;
    /// Only for graphs small enough to draw.
    std::vector<Web> webs;
    /// In the order of time. A function of more than `mostBlocksAsked` blocks has none.
    std::vector<Exercise> exercises;
    /// Why it did not come to its end, as its last step says too. Empty if it did.
    std::string refusal;
};

constexpr std::size_t mostBlocksAsked = 64;
constexpr Time mostSteps = 100'000;

/// Runs an algorithm, and with a recorder tells it each step. It gives the same steps each time.
Study study(Program program, const Topic& topic, trace::Recorder* recorder = nullptr);

} // namespace phiscope::course
