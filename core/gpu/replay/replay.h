#pragma once

#include "core/eval/activity.h"
#include "core/eval/wave_recording.h"
#include "core/gpu/replay/quad.h"

// One invocation of a device's run, done again in the interpreter and checked against what the device left.

namespace phiscope::gpu {

/// In rising order of gravity.
enum class Agreement : std::uint8_t {
    /// By the tolerance of `compare`.
    Same,
    /// Within `nearTolerance`, as texture filtering and a device's own sine may be.
    Near,
    Differs,
};

/// A step of an 8-bit colour, or that share of a number above 1.
constexpr double nearTolerance = 1.0 / 255;

/// Something that the run wrote.
struct Check {
    std::string name;
    std::string interpreted;
    std::string onDevice;
    Agreement agreement = Agreement::Same;
    /// The two as colours, if they are.
    std::optional<std::array<Texel, 2>> colours;
};

struct ReplayRequest {
    const ir::Module& module;
    /// The build that gave `outcome`.
    const Shader& shader;
    const Inputs& inputs;
    const Plan& plan;
    const Outcome& outcome;
    Pick pick;
    /// For a fragment shader.
    const std::optional<Quad>& quad;
    std::function<bool()> isCancelled;
    /// Zero leaves it to `usualWaveSize`.
    std::uint32_t subgroupSize = 0;
};

struct Replay {
    static constexpr std::size_t maxChecks = 1024;

    eval::Recording recording;
    /// Of the wave that the picked invocation is a lane of.
    eval::WaveRecording wave{recording.module()};
    /// These two are of that wave, or for a compute shader of its workgroup.
    eval::Hazards hazards;
    eval::Activity activity;
    /// By the number that the wave and the hazards know an invocation by.
    std::vector<Pick> invocations;
    /// The shader can tell how large its wave is, and the device's has another size. Nothing is checked then.
    bool hasOtherWaves = false;
    /// Why the interpreter could not go on. Nothing is checked then.
    std::optional<Diagnostic> stop;
    bool discarded = false;
    /// The pixel differs from the device's, and visibly so from itself when its inputs move by a rounding. No two ways
    /// of running it need agree.
    bool isUnstable = false;
    /// The gravest first: the outputs of a fragment or a vertex, or what a compute invocation's workgroup changed.
    std::vector<Check> checks;
    /// By Agreement, also of those past `maxChecks`.
    std::array<std::size_t, 3> counts{};
};

/// The largest pick in each axis.
Pick lastPick(const Plan& plan, Stage stage);

/// The global id of a compute invocation, in workgroups of a size.
Pick pickOf(const eval::Occurrence& occurrence, Extent workgroup);

/// `pixel (12, 40)`, `vertex 3`, `invocation (5, 0, 0)`
std::string nameOf(Pick pick, Stage stage);

/// Whether it has a subgroup operation, or reads a built-in that tells of its subgroup.
bool seesItsWave(const ir::Module& module);

/// The device's for a shader that can tell, if that is known. Otherwise 32, or less for a workgroup that is smaller.
std::uint32_t usualWaveSize(const ir::Module& module, const Plan& plan, std::uint32_t onDevice);

/// Throws CannotRun if the device's run had no such invocation.
Replay replay(const ReplayRequest& request);

// The two halves of the check, in replay_check.cpp.
void checkOutputs(const ReplayRequest& request, const eval::Outcome& interpreted, Replay& replay);
void checkMemory(const ReplayRequest& request, const eval::Resources& before, const eval::Resources& after,
                 Replay& replay);

} // namespace phiscope::gpu
