#pragma once

#include "core/gpu/job/driver.h"
#include "core/gpu/probe/value_picture.h"
#include "core/gpu/verdict/verify.h"
#include "views/results/device_run.h"

namespace phiscope::views {

struct PreviewRequest {
    GpuSubject subject;
    gpu::Inputs inputs;
    std::string device;
    /// The name of the output to show. The first stands in for one that the shader lacks.
    std::string output;
    std::optional<gpu::Probe> probe;
    std::optional<gpu::Pick> pick;
};

/// All that the pane shows at one time.
struct PreviewFrame : DeviceRun {
    /// Why the original did not run. The plan is still there, so that the inputs can be mended.
    std::string failure;
    /// Why there is no translated outcome.
    std::string untranslated;
    std::string phase;

    /// Where a difference comes from: the first pass that has it, or a fault of the shader itself.
    std::string cause;
    bool flat = false;

    std::optional<gpu::Samples> samples;
    gpu::ValuePicture valuePicture;
    /// Why a probe has no samples.
    std::string probeFailure;
};

/// Makes frames, for one thread at a time. Its calls throw gpu::CannotRun if no pipeline can be planned.
class PreviewSession {
public:
    PreviewFrame render(gpu::Driver& driver, const PreviewRequest& request);
    /// The request's subject must have a phase.
    gpu::Verdict verify(gpu::Driver& driver, const PreviewRequest& request);

    /// The inputs that the request's shader has, with those of `vertexShader` if that fits it.
    std::vector<gpu::Guess> guesses(const PreviewRequest& request, const std::optional<gpu::Shader>& vertexShader);
    std::optional<std::string> pairingFault(const PreviewRequest& request, const gpu::Shader& vertexShader);

private:
    void turnTo(const PreviewRequest& request);
    void runTranslated(const gpu::Runner& runner, const GpuSubject& subject, PreviewFrame& frame);
    void runProbe(const gpu::Runner& runner, const PreviewRequest& request, PreviewFrame& frame);

    GpuBuilds builds_;
};

} // namespace phiscope::views
