#pragma once

#include "core/eval/mask.h"
#include "core/eval/memory_history.h"
#include "core/eval/recording.h"

namespace phiscope::eval {

/// All that the lanes of one wave did, to be asked about any of its moments. The module must outlive it.
class WaveRecording {
public:
    /// Counts the wave's moments, which include those in which the recorded lane is off.
    using Time = std::uint32_t;

    /// Past this, or past `Recording::maxMoments`, the run goes on unrecorded.
    static constexpr std::size_t maxCells = std::size_t{1} << 24U;
    /// Of a larger value, the rest is not kept.
    static constexpr std::uint32_t maxCellsOfValue = 16;

    /// Why a lane is off.
    enum class Idle : std::uint8_t {
        No,
        OtherArm,
        OtherCase,
        /// It waits at the loop's continue list.
        Continued,
        LeftLoop,
        LeftSwitch,
        Returned,
        Discarded,
        /// There are too few invocations to fill the wave.
        Unused,
    };

    /// What each lane is doing, for as long as that stays the same.
    struct Lanes {
        struct Waiting {
            Mask lanes;
            Idle why = Idle::No;
            /// The if, loop or function.
            ir::NodeId construct;

            friend bool operator==(const Waiting&, const Waiting&) = default;
        };

        Mask active;
        Mask helpers;
        std::vector<Waiting> waiting;

        friend bool operator==(const Lanes&, const Lanes&) = default;
    };

    /// The wave has entered a block.
    struct Visit {
        /// The first moment in or after it.
        Time time = 0;
        std::uint32_t order = 0;
        std::uint32_t lanes = 0;
        /// How many edges its lanes came by.
        std::uint32_t edges = 1;
    };

    /// By block, when it first happened there.
    using Firsts = std::map<ir::NodeId, Time>;

    explicit WaveRecording(const ir::Module& module);

    const ir::Module& module() const { return *module_; }
    std::uint32_t size() const { return size_; }
    /// Its SubgroupId.
    std::uint32_t number() const { return number_; }
    /// By lane, of those that are used.
    std::span<const std::uint32_t> invocations() const { return invocations_; }
    std::uint32_t recordedLane() const { return recordedLane_; }
    /// Their `choice` is not set: ask `choiceOf`.
    std::span<const Moment> moments() const { return moments_; }
    bool isCutShort() const { return isCutShort_; }
    const MemoryHistory& memory() const { return memory_; }

    const Lanes& lanesAt(Time time) const { return lanes_[details_[time].lanes]; }
    const Lanes& lanesAt(const Visit& visit) const { return lanes_[visit.lanes]; }
    Lanes::Waiting idlenessOf(std::uint32_t lane, const Lanes& lanes) const;

    /// When an instruction ran or its call came back, or a construct tested its condition.
    std::span<const Time> timesOf(ir::ValueId instruction) const { return runs_[instruction.index]; }
    std::span<const Time> timesOf(ir::NodeId construct) const { return tests_[construct.index]; }
    /// The latest of those, up to and including a time.
    std::optional<Time> lastTime(ir::ValueId instruction, Time time) const;
    std::optional<Time> lastTime(ir::NodeId construct, Time time) const;
    const Visit* lastVisit(ir::NodeId block, Time time) const;
    /// Whether its latest visit was in this trip of each loop around it, and in this call of its function.
    bool isCurrent(ir::NodeId block, Time time) const;

    /// What a moment's instruction gave, stored or returned in a lane. Empty if the lane was off, or that is no number.
    std::string textOf(Time time, std::uint32_t lane, Recording::Digits digits = Recording::Digits::All) const;
    /// The source that a phi took, or whether a test's condition held. None if the lane was off.
    std::optional<std::uint32_t> choiceOf(Time time, std::uint32_t lane) const;

    /// The blocks at whose end lanes went different ways, and those that lanes came to by different edges.
    const Firsts& splits() const { return splits_; }
    const Firsts& joins() const { return joins_; }
    /// Those that any lane took.
    const Recording::Edges& edges() const { return edges_; }

    /// The latest moment of the recorded lane's own Recording, and the reverse.
    Recording::Time laneTimeAt(Time time) const { return details_[time].laneTime; }
    Time timeOfLaneTime(Recording::Time laneTime) const;

private:
    friend class WaveRecorder;

    /// The active lanes follow each other in `cells_`, each with its choice if the moment has one, and then its value.
    struct Details {
        std::uint32_t lanes = 0;
        std::uint32_t firstCell = 0;
        std::uint32_t cellsPerLane = 0;
        Recording::Time laneTime = 0;
    };

    bool hasChoice(const Moment& moment) const;
    std::span<const Cell> cellsOf(Time time, std::uint32_t lane) const;

    const ir::Module* module_;
    std::shared_ptr<const Layouts> layouts_;
    std::uint32_t size_ = 0;
    std::uint32_t number_ = 0;
    std::vector<std::uint32_t> invocations_;
    std::uint32_t recordedLane_ = 0;
    bool isCutShort_ = false;

    std::vector<Moment> moments_;
    std::vector<Details> details_;
    std::vector<Lanes> lanes_;
    std::vector<Cell> cells_;
    std::vector<std::vector<Time>> runs_;
    std::vector<std::vector<Time>> tests_;
    std::vector<std::vector<Visit>> visits_;
    Firsts splits_;
    Firsts joins_;
    Recording::Edges edges_;
    MemoryHistory memory_;
};

/// `in the other arm`, `left the loop`
std::string_view nameOf(WaveRecording::Idle why);

} // namespace phiscope::eval
