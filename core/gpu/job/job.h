#pragma once

#include "core/gpu/job/format.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <stdexcept>

// One draw or dispatch with every choice made. It is plain data, so it can cross to another process.

namespace phiscope::gpu {

/// Why a shader cannot run. `what()` is a clause for the user: "the device lacks Float64".
class CannotRun : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Stage : std::uint8_t { Vertex, Fragment, Compute };

struct Program {
    Stage stage{};
    Words words;
    std::string entry;
};

/// A place in a buffer that receives the device address of a place in another.
struct Address {
    std::uint32_t offset = 0;
    std::uint32_t targetBuffer = 0;
    std::uint32_t targetOffset = 0;
};

struct Buffer {
    Bytes bytes;
    std::vector<Address> addresses;
    /// For texel buffers.
    Format format;
    bool readBack = false;
};

enum class Dimension : std::uint8_t { Line, Plane, Volume, Cube };

struct ImageShape {
    Dimension dimension = Dimension::Plane;
    bool arrayed = false;
    bool multisampled = false;

    auto operator<=>(const ImageShape&) const = default;
};

struct Extent {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t depth = 1;

    [[nodiscard]] std::size_t count() const { return std::size_t{width} * height * depth; }
    [[nodiscard]] Extent atLevel(std::uint32_t level) const {
        return {std::max(width >> level, 1U), std::max(height >> level, 1U), std::max(depth >> level, 1U)};
    }
    auto operator<=>(const Extent&) const = default;
};

struct Image {
    ImageShape shape;
    Format format;
    Extent extent;
    std::uint32_t layers = 1;
    std::uint32_t levels = 1;
    /// Level after level, each with all its layers. With none, every channel is cleared to `clearBits`.
    Bytes texels;
    std::uint32_t clearBits = 0;
    bool readBack = false;
};

struct Slot {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;

    auto operator<=>(const Slot&) const = default;
};

enum class DescriptorKind : std::uint8_t {
    UniformBuffer,
    StorageBuffer,
    UniformTexelBuffer,
    StorageTexelBuffer,
    Sampler,
    SampledImage,
    CombinedImageSampler,
    StorageImage,
    InputAttachment,
    AccelerationStructure,
};

struct Sampling {
    bool linear = true;
    bool compares = false;
};

struct Binding {
    Slot slot;
    DescriptorKind kind{};
    /// For each array element, an index into the job's images or buffers. A sampler's are ignored, and an
    /// acceleration structure's buffer holds triangles.
    std::vector<std::uint32_t> resources;
    Sampling sampling;
    std::uint32_t attachmentIndex = 0;
};

struct Attribute {
    std::uint32_t location = 0;
    Format format;
    std::uint32_t buffer = 0;
};

struct Target {
    std::uint32_t location = 0;
    std::uint32_t image = 0;
    /// A bit for each channel that the shader writes.
    std::uint32_t channels = 0;
};

/// A list of triangles. The depth image gives the size.
struct Draw {
    std::uint32_t vertexCount = 0;
    std::vector<Attribute> attributes;
    std::vector<Target> targets;
    std::uint32_t depthImage = 0;
    bool cullsBackFaces = false;
    /// How many locations lie between the stages.
    std::uint32_t locationCount = 0;
};

struct Job {
    std::vector<Program> programs;
    std::vector<Buffer> buffers;
    std::vector<Image> images;
    std::vector<Binding> bindings;
    std::optional<std::uint32_t> pushConstantBuffer;
    /// With no draw, the job dispatches `groups`.
    std::optional<Draw> draw;
    Extent groups;
    /// The size of each, which must be within the device's limits.
    Extent workgroup;
};

/// What the job's buffers and images hold afterwards, by the same indices. Empty unless read back.
struct Outcome {
    std::vector<Bytes> buffers;
    std::vector<Bytes> images;
    std::string device;
    /// The device's own, or zero where nothing says.
    std::uint32_t subgroupSize = 0;
};

/// Runs a job somewhere, or throws. A RunFault says that these inputs may be to blame; anything else is final.
using Runner = std::function<Outcome(const Job&)>;

/// The driver crashed, or did not finish.
class RunFault : public CannotRun {
public:
    RunFault(const std::string& message, bool hung) : CannotRun(message), hung_(hung) {}
    [[nodiscard]] bool hung() const { return hung_; }

private:
    bool hung_;
};

} // namespace phiscope::gpu
