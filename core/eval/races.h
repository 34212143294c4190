#pragma once

#include "core/eval/hazards.h"

#include <span>
#include <unordered_map>

namespace phiscope::eval {

/// Says which accesses of a dispatch are ordered: by one invocation's program order, by barriers, or by a memory
/// barrier or release that an atomic then hands on. For the last it does not ask which atomic was seen by whom, so it
/// may take a race for a hand-over, but never the reverse.
class RaceDetector {
public:
    /// The kinds of memory that barriers order apart.
    enum class Space : std::uint8_t { Shared, Device };

    struct Access {
        /// None for no access.
        ir::ValueId instruction;
        /// Counted over the whole dispatch.
        std::uint32_t invocation = 0;
        std::uint32_t clock = 0;
        std::uint32_t moment = 0;
        AccessKind kind = AccessKind::Read;
    };

    /// What is remembered of one number in memory. A later access that races with any earlier one also races with one
    /// of these: of two invocations that read, at least one is not the writer.
    struct History {
        Access write;
        /// Reads and atomics since then.
        std::array<Access, 2> others;
    };

    /// `waves` has the wave of each invocation of a workgroup.
    explicit RaceDetector(std::vector<std::uint32_t> waves);

    std::uint32_t workgroupSize() const { return static_cast<std::uint32_t>(waves_.size()); }
    void beginWorkgroup(std::uint32_t number);

    Access stamp(const Occurrence& occurrence, AccessKind kind) const {
        return {occurrence.instruction, first_ + occurrence.invocation, clock_, occurrence.moment, kind};
    }
    /// Adds an access to a history, and gives an earlier one that it races with, if there is one.
    std::optional<Access> add(History& history, const Access& access, Space space) const;
    /// By program order or by barriers.
    bool isOrdered(const Access& earlier, const Access& later, Space space) const;
    Hazard::Missing whatIsMissing(const Access& earlier, const Access& later) const;

    // Invocations are counted within the workgroup.
    void fence(std::uint32_t invocation, Space space);
    void passSubgroupBarrier(std::uint32_t invocation);
    void passWorkgroupBarrier();
    /// An atomic write makes known what its invocation has fenced.
    void release(std::uint32_t invocation);
    /// An atomic read of what `write` left.
    void acquire(std::uint32_t invocation, const Access& write);

private:
    /// For each space, the clock before which accesses are ordered.
    struct Clocks {
        std::uint32_t shared = 0;
        std::uint32_t device = 0;

        std::uint32_t& operator[](Space space) { return space == Space::Shared ? shared : device; }
        std::uint32_t operator[](Space space) const { return space == Space::Shared ? shared : device; }
    };

    bool races(const Access& earlier, const Access& later, Space space) const;
    bool isHandedOver(const Access& earlier, const Access& later, Space space) const;

    std::vector<std::uint32_t> waves_;
    /// Moves on with each barrier, fence and hand-over.
    std::uint32_t clock_ = 1;

    // Of the workgroup that runs.
    std::uint32_t first_ = 0;
    Clocks barrier_;
    bool hasFencedDevice_ = false;
    std::vector<std::uint32_t> subgroupBarriers_;
    std::vector<Clocks> fenced_;
    std::vector<std::uint32_t> acquired_;
    std::uint32_t acquiredByAny_ = 0;
    /// A barrier passes on to all what any has acquired.
    std::uint32_t acquiredByAll_ = 0;

    std::unordered_map<std::uint32_t, Clocks> releasedByInvocation_;
    std::unordered_map<std::uint32_t, Clocks> releasedByWorkgroup_;
};

} // namespace phiscope::eval
