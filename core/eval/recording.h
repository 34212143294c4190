#pragma once

#include "core/eval/numbers.h"
#include "core/ir/module.h"

#include <optional>

namespace phiscope::eval {

/// A place in a recorded run at which a debugger can stand.
struct Moment {
    enum class Kind : std::uint8_t {
        /// `value` has run. For a call, it has only begun.
        Instruction,
        /// The call `value` has come back.
        Returned,
        /// `construct`, an if or a loop, has tested its condition.
        Test,
        End,
    };

    Kind kind = Kind::Instruction;
    /// It is part of a formula, and nothing else reads it.
    bool isInsideFormula = false;
    /// How many calls are open.
    std::uint32_t depth = 0;
    ir::ValueId value;
    ir::NodeId construct;
    ir::NodeId block;
    /// The source that a phi took, or whether a test's condition held.
    std::uint32_t choice = 0;
};

/// All that one invocation did, to be asked about any of its moments. The module must outlive it.
class Recording {
public:
    /// Counts moments.
    using Time = std::uint32_t;

    /// A run that needs more is stopped. A wide value counts as several.
    static constexpr std::size_t maxMoments = 2'000'000;
    /// Of a larger aggregate, the rest is not kept.
    static constexpr std::size_t maxLeaves = 16;

    /// A block was entered.
    struct Visit {
        /// The first moment in or after it.
        Time time = 0;
        /// Among all visits, since an empty block takes no time.
        std::uint32_t order = 0;
        /// None for a function's first block.
        ir::NodeId from;
        /// For a loop's header, counted from 1 each time that the loop is entered.
        std::uint32_t trip = 0;
    };

    enum class Reach : std::uint8_t {
        NotYet,
        /// Only in an earlier trip of a loop around it, or an earlier call of its function.
        Earlier,
        Current,
    };

    struct Trips {
        /// Zero before the loop.
        std::uint32_t current = 0;
        std::uint32_t total = 0;
    };

    /// An edge between blocks, and when it was first taken.
    using Edges = std::map<std::pair<ir::NodeId, ir::NodeId>, Time>;

    explicit Recording(const ir::Module& module);

    const ir::Module& module() const { return *module_; }
    std::span<const Moment> moments() const { return moments_; }
    const Edges& edges() const { return edges_; }
    /// Where a NaN or an infinity arose that no operand had, or a NaN from an infinity. A formula counts as one
    /// instruction, since it may compute such numbers only to select others.
    std::span<const Time> nonFiniteOrigins() const { return origins_; }

    /// When an instruction ran, a parameter was passed, a block was entered or a construct tested its condition.
    std::vector<Time> timesOf(ir::ValueId value) const;
    std::vector<Time> timesOf(ir::NodeId node) const;
    /// The latest of those, up to and including a time.
    std::optional<Time> lastTime(ir::ValueId value, Time time) const;
    const Visit* lastVisit(ir::NodeId node, Time time) const;

    Reach reachOf(ir::NodeId block, Time time) const;
    Reach reachOf(ir::ValueId value, Time time) const;
    /// Of the loop's latest run.
    Trips tripsOf(ir::NodeId loop, Time time) const;

    enum class Digits : std::uint8_t { Few, All };
    /// What an instruction last gave, stored or returned: `0.5`, `(1.0, nan)`. Empty if that is nothing, or no number.
    std::string textOf(ir::ValueId value, Time time, Digits digits = Digits::All) const;
    bool isNonFinite(ir::ValueId value, Time time) const;
    /// The same as numbers, if it is a scalar or a vector.
    std::optional<Numbers> numbersOf(ir::ValueId value, Time time) const;

private:
    friend class Recorder;

    struct Run {
        Time begun = 0;
        /// Later than all moments while there is no value.
        Time finished = UINT32_MAX;
        std::uint32_t firstCell = 0;
        bool isNonFinite = false;
    };

    /// A scalar or vector of a value, and the first of its cells.
    struct Leaf {
        ir::TypeId type;
        std::uint32_t firstCell = 0;
    };

    /// What is kept of the values of a type.
    struct Kept {
        std::vector<Leaf> leaves;
        bool isPartial = false;
    };

    const Run* lastRun(ir::ValueId value, Time time) const;

    const ir::Module* module_;
    std::vector<Moment> moments_;
    std::vector<std::vector<Run>> runs_;
    std::vector<std::vector<Visit>> visits_;
    std::vector<std::uint64_t> cells_;
    std::map<ir::TypeId, Kept> kept_;
    std::vector<Time> origins_;
    Edges edges_;
};

/// The value to show beside an instruction: what it stores or returns, or else itself.
ir::ValueId shownValue(const ir::Module& module, ir::ValueId instruction);

} // namespace phiscope::eval
