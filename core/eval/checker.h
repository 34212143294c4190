#pragma once

#include "core/eval/memory.h"
#include "core/eval/program.h"
#include "core/eval/races.h"

#include <memory>
#include <set>

namespace phiscope::eval {

/// What a checked run knows of its memory, and what it has found.
class Checker {
public:
    /// Says why a cell has no defined value: it is the cell, counted from 1, into which something unwritten was first
    /// read, or that of an undef. Zero for a defined value.
    using Origin = std::uint32_t;
    static constexpr Origin neverWritten = UINT32_MAX;

    /// Who has accessed each granule of some bytes. A page is made when it is first touched.
    struct Histories {
        static constexpr std::size_t pageSize = 256;
        std::vector<std::unique_ptr<std::array<RaceDetector::History, pageSize>>> pages;
    };

    /// What is kept beside an object.
    struct Shadow {
        std::span<const std::uint8_t> bytes;
        spv::StorageClass storage = spv::StorageClass::Max;
        /// A granule has 2 to the power of this bytes, and no number of the object is smaller.
        unsigned granuleShift = 0;
        /// Null for memory that invocations do not share, or that they cannot write.
        Histories* histories = nullptr;
        RaceDetector::Space space = RaceDetector::Space::Device;
        /// By granule. Empty for memory that the pipeline fills.
        std::vector<Origin> origins;
    };

    /// `waves` has the wave of each invocation of a workgroup.
    Checker(const Program& program, Memory& memory, const RunOptions& options, std::vector<std::uint32_t> waves);
    Checker(const Checker&) = delete;
    Checker& operator=(const Checker&) = delete;
    Checker(Checker&&) = delete;
    Checker& operator=(Checker&&) = delete;
    ~Checker();

    void beginWorkgroup(std::array<std::uint32_t, 3> workgroup);
    /// `absent` is an invocation that does not stand at the same barrier, if there is one.
    void passBarrier(const Occurrence& barrier, const std::optional<Occurrence>& absent);

    RaceDetector& races() { return races_; }
    Shadow& shadowOf(std::uint32_t object) {
        const bool isKnown = object < shadows_.size() && shadows_[object].storage != spv::StorageClass::Max;
        return isKnown ? shadows_[object] : addShadow(object);
    }
    RaceDetector::History& historyOf(const Shadow& shadow, std::uint64_t granule);
    void declare(std::uint32_t object, bool isInitialised);

    /// Gives the origin of what was read into a cell.
    Origin noteUnwrittenRead(std::uint32_t cell, const Occurrence& read, Pointer from);
    void noteOrderDependence(ir::ValueId atomic);

    bool isReported(Origin origin) const { return reportedOrigins_.contains(origin); }
    void reportUse(Origin origin, const Occurrence& use);
    void reportRace(const RaceDetector::Access& earlier, const RaceDetector::Access& later, Pointer place,
                    bool writesSameValue);
    void reportOutOfRange(const Occurrence& at, AccessKind kind, Pointer pointer);
    void reportComponentOutOfRange(const Occurrence& at, Hazard::Bounds bounds);

private:
    struct UnwrittenRead {
        Occurrence read;
        Pointer from;
    };

    Shadow& addShadow(std::uint32_t object);
    Occurrence occurrenceOf(const RaceDetector::Access& access) const;
    bool isRecorded(const Occurrence& occurrence) const;
    /// Counts it, and gives null unless its details are wanted: it is new, or the first in the recorded invocation.
    Hazard* report(Hazard::Kind kind, const Occurrence& at, ir::ValueId other = {}, bool writesSameValue = false);
    void locate(Hazard& hazard, Pointer pointer) const;

    const Program& program_;
    Memory& memory_;
    const RunOptions& options_;
    Hazards& hazards_;
    RaceDetector races_;
    /// That of the module's narrowest number.
    unsigned granuleShift_ = 2;
    std::vector<bool> holdsBools_;
    std::deque<Shadow> shadows_;
    /// By the bytes, since variables with one binding are objects of their own.
    std::map<const std::uint8_t*, Histories> histories_;
    std::unordered_map<Origin, UnwrittenRead> unwrittenReads_;
    std::set<Origin> reportedOrigins_;
    std::map<std::tuple<Hazard::Kind, ir::ValueId, ir::ValueId>, std::size_t> reported_;
    ir::ValueId lastBarrier_;
    /// The objects of shared memory that the workgroup has declared.
    std::vector<std::uint32_t> declaredShared_;
};

} // namespace phiscope::eval
