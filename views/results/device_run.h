#pragma once

#include "core/gpu/replay/quad.h"
#include "core/gpu/verdict/results.h"
#include "views/common/gpu_subject.h"

namespace phiscope::views {

/// Two builds of a shader, run on the same inputs.
struct DeviceRun {
    GpuSubject subject;
    gpu::Inputs inputs;
    /// Texts by SpecId.
    std::map<spirv::Word, std::string> specValues;
    /// The build that gave `original`.
    std::optional<gpu::Shader> shader;
    gpu::Plan plan;

    /// Why the original was kept from the driver. Its translation then stands in for it.
    std::string refusal;
    gpu::Outcome original;
    std::optional<gpu::Outcome> translated;
    std::vector<gpu::Difference> differences;

    std::optional<gpu::Pick> pick;
    /// For a picked pixel at which something is drawn.
    std::optional<gpu::Quad> quad;

    /// The output that is shown, as an index into the plan's, and its pictures if it is an image.
    std::size_t output = 0;
    gpu::Picture originalPicture;
    gpu::Picture translatedPicture;
    gpu::Picture differencePicture;

    /// Shows the output with this name, or else the first that differs, or else the first.
    void chooseOutput(const std::string& name);
};

} // namespace phiscope::views
