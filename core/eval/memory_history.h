#pragma once

#include "core/eval/elements.h"
#include "core/eval/hazards.h"

namespace phiscope::eval {

/// What the memory of a recorded run held at each moment of its wave, and who had written it.
class MemoryHistory {
public:
    /// Counts the moments of a WaveRecording.
    using Time = std::uint32_t;

    /// Later writes are not kept.
    static constexpr std::size_t maxWrites = 2'000'000;

    /// A buffer, a variable of shared memory, or a variable of the recorded invocation.
    struct Region {
        ir::ValueId variable;
        spv::StorageClass storage = spv::StorageClass::Max;
        std::string name;
        /// Its scalars and vectors.
        std::uint64_t entries = 0;
    };

    struct Entry {
        std::string path;
        ir::TypeId type;
        /// With `?` for a number that nothing has written. Empty for what is no number.
        std::string text;
        /// None where it is undefined in part, or no number.
        std::optional<Numbers> numbers;
        /// The latest write to any part of it. None if it is as the run found it.
        std::optional<Occurrence> writer;
        Time writtenAt = 0;
    };

    std::span<const Region> regions() const { return regions_; }
    Entry entryAfter(std::size_t region, std::uint64_t number, Time time) const;
    /// With what other waves have written since the moment before.
    Entry entryBefore(std::size_t region, std::uint64_t number, Time time) const;
    /// The number of the entry with a path, if the region has one.
    std::optional<std::uint64_t> find(std::size_t region, std::string_view path) const {
        return elements_->numberOf(logs_[region].initially(), path);
    }
    bool isCutShort() const { return writeCount_ >= maxWrites; }

private:
    friend class WaveRecorder;

    /// Each moment has two: that of the other waves, and then its own.
    using Turn = std::uint32_t;
    static Turn turnBefore(Time time) { return 2 * time; }
    static Turn turnOf(Time time) { return 2 * time + 1; }

    struct Write {
        std::uint32_t offset = 0;
        Turn turn = 0;
        Occurrence by;
        Cell bits = 0;
    };

    struct Log {
        /// Without its bytes.
        Memory::Contents contents;
        Bytes initial;
        bool isInitialised = true;
        /// Once the run has ended, by offset and then by time.
        std::vector<Write> writes;
        /// When each call of its function made a local variable anew.
        std::vector<Turn> declarations;

        Memory::Contents initially() const;
        const Write* lastWrite(std::uint64_t offset, Turn turn) const;
    };

    Entry entryAt(std::size_t region, std::uint64_t number, Turn turn) const;

    const ir::Module* module_ = nullptr;
    std::shared_ptr<const Layouts> layouts_;
    std::shared_ptr<const Elements> elements_;
    std::vector<Region> regions_;
    std::vector<Log> logs_;
    std::size_t writeCount_ = 0;
};

} // namespace phiscope::eval
