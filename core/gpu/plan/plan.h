#pragma once

#include "core/gpu/inputs/inputs.h"
#include "core/gpu/patch/patch.h"
#include "core/gpu/reflect/contents.h"

namespace phiscope::gpu {

/// How an image's numbers become colours.
enum class Tone : std::uint8_t { Colour, Signed, Ranged };

/// Every channel of an attachment starts as these bits, so what still holds them was not drawn.
constexpr std::uint32_t unwrittenBits = 0xF1F1F1F1;

/// The elements of a longer array of descriptors repeat these, but for textures that the user gives.
constexpr std::uint32_t distinctDescriptors = 4;

/// Something that a run leaves behind.
struct Output {
    std::string name;
    bool isImage = false;
    /// Into the job's images or buffers.
    std::uint32_t index = 0;

    Tone tone = Tone::Colour;
    /// A bit for each channel that means something.
    std::uint32_t channels = 0xF;

    /// A buffer is this layout `rows` times, `stride` bytes apart.
    Layout layout;
    std::uint32_t rows = 1;
    std::uint32_t stride = 0;

    /// Where two shaders declare an image with different formats, this is the narrower, and the wider is its twin.
    std::optional<std::uint32_t> twin;
    /// Where the shader declares it, for a buffer or an image that has a descriptor.
    std::optional<Slot> slot;
};

/// A pipeline built around a shader, with data for all its inputs. It serves every build of that shader.
struct Plan {
    /// Lacks the shader's own program: see `jobFor`.
    Job job;
    /// The most telling first.
    std::vector<Output> outputs;
    std::vector<Guess> guesses;
    std::optional<scene::Mesh> mesh;
    /// Where each resource is really bound.
    std::map<ResourceKey, Slot> boundAt;
    /// For a vertex shader: what is recorded of each vertex, and where.
    std::vector<Varying> captured;
    Slot captureSlot;
};

/// Throws CannotRun.
Plan makePlan(const Shader& shader, const Inputs& inputs);

/// The fields of an output that is a buffer.
Contents contentsOf(const Plan& plan, const Output& output);

/// Why the one cannot feed the other, if it cannot.
std::optional<std::string> pairingFault(const Shader& vertexShader, const Shader& fragmentShader);

/// Adds code to a shader, and to the job whatever that code needs.
using Instrument = std::function<void(Patch&, Job&)>;

/// The plan with one build of its shader in place.
Job jobFor(const Plan& plan, const Shader& build, const Instrument& instrument = {});

/// The same with no code added, for a look at what the driver makes of the shader itself.
Job plainJobFor(const Plan& plan, const Shader& build);

/// Runs one workgroup of a compute shader and returns the given buffers as it left them. Others hold zeros.
std::map<Slot, Words> runWorkgroup(const Runner& runner, const Shader& shader, std::map<Slot, Words> buffers);

} // namespace phiscope::gpu
