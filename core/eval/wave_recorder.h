#pragma once

#include "core/eval/program.h"
#include "core/eval/wave_recording.h"

#include <unordered_map>

namespace phiscope::eval {

/// Writes what a wave tells it into a WaveRecording, and what all waves write into its MemoryHistory.
class WaveRecorder {
public:
    /// `lane` is the recording of the one lane, if there is one.
    WaveRecorder(WaveRecording& recording, const Program& program, const Memory& memory, const Recording* lane);
    WaveRecorder(const WaveRecorder&) = delete;
    WaveRecorder& operator=(const WaveRecorder&) = delete;
    WaveRecorder(WaveRecorder&&) = delete;
    WaveRecorder& operator=(WaveRecorder&&) = delete;
    /// Puts the writes in order, also after a run that has thrown.
    ~WaveRecorder();

    /// Only the recorded workgroup's variables are kept, though others have the same objects.
    void beginWorkgroup(bool isRecorded) { isInWorkgroup_ = isRecorded; }
    /// Once a wave has declared the globals, and before it runs.
    void findSharedMemory();
    void write(const Occurrence& by, bool isOfRecordedWave, Pointer pointer, ir::TypeId type);

    // Only the recorded wave calls these.
    void start(std::uint32_t size, std::uint32_t number, std::span<const std::uint32_t> invocations,
               std::uint32_t recordedLane);
    /// A variable of the recorded lane.
    void declare(std::uint32_t object);
    void setLanes(WaveRecording::Lanes lanes);
    /// `from` has the block that each lane was in.
    void enter(ir::NodeId block, std::span<const ir::NodeId> from);
    void add(const Moment& moment);
    /// For each active lane in turn, after `add`.
    void keep(std::uint32_t choice, std::span<const Cell> cells);
    void test(const Mask& holds);
    void end();

private:
    WaveRecording::Time now() const { return static_cast<WaveRecording::Time>(recording_.moments_.size()); }
    void addRegion(std::uint32_t object);

    WaveRecording& recording_;
    MemoryHistory& history_;
    const Program& program_;
    const Memory& memory_;
    const Recording* lane_;
    std::unordered_map<std::uint32_t, std::size_t> regionOfObject_;
    bool hasSharedMemory_ = false;
    bool isInWorkgroup_ = false;
    std::uint32_t visits_ = 0;
    /// Counted against `WaveRecording::maxCells`, beside the cells themselves.
    std::size_t cellsOfMasks_ = 0;
};

} // namespace phiscope::eval
