#pragma once

#include "core/gpu/probe/value_picture.h"
#include "core/gpu/replay/quad.h"
#include "core/gpu/verdict/results.h"
#include "core/workbench/builds.h"

namespace phiscope::workbench {

struct RenderRequest {
    /// A side that runs alone takes the original's place in the frame.
    enum class Sides : std::uint8_t { Both, Original, Translated };

    Subject subject;
    gpu::Inputs inputs;
    Sides sides = Sides::Both;
    /// The name of the output to show. The first stands in for one that the shader lacks.
    std::string output;
    std::optional<gpu::Probe> probe;
    /// One at whose end the probed value or loop exists, or null if there is none.
    const trace::Phase* probePhase = nullptr;
    std::optional<gpu::Pick> pick;
};

/// Two builds of a shader, run on the same inputs.
struct Frame {
    gpu::Inputs inputs;
    gpu::SpecValues specValues;
    /// The build that gave `original`.
    std::optional<gpu::Shader> shader;
    gpu::Plan plan;

    /// Why the original was kept from the driver. Its translation then stands in for it.
    std::string refusal;
    /// Why the original did not run. The plan is still there, so that the inputs can be mended.
    std::string failure;
    gpu::Outcome original;
    bool flat = false;

    std::optional<gpu::Outcome> translated;
    /// Why there is no translated outcome.
    std::string untranslated;
    /// The name of the phase that it is from.
    std::string phase;
    std::vector<gpu::Difference> differences;
    /// Where a difference comes from: the first pass that has it, or a fault of the shader itself.
    std::string cause;
    /// The two agree only as closely as the original's RelaxedPrecision asks.
    bool neededRelaxedPrecision = false;

    std::optional<gpu::Pick> pick;
    /// For a picked pixel at which something is drawn.
    std::optional<gpu::Quad> quad;

    std::optional<gpu::Samples> samples;
    gpu::ValuePicture valuePicture;
    /// Why a probe has no samples.
    std::string probeFailure;

    /// The output that is shown, as an index into the plan's, and its pictures if it is an image.
    std::size_t output = 0;
    gpu::Picture originalPicture;
    gpu::Picture translatedPicture;
    gpu::Picture differencePicture;

    /// Shows the output with this name, or else the first that differs, or else the first.
    void chooseOutput(const std::string& name);
};

/// Turns the builds to the request's subject. Throws gpu::CannotRun if no pipeline can be planned.
Frame render(const gpu::Runner& runner, Builds& builds, const RenderRequest& request);

/// Two shaders of which neither was made from the other, as `original` and `translated`. Throws gpu::CannotRun.
Frame renderPair(const gpu::Runner& runner, const gpu::Shader& first, const gpu::Shader& second,
                 const gpu::Inputs& inputs);

} // namespace phiscope::workbench
