#pragma once

#include "core/gpu/job/driver.h"
#include "core/gpu/verdict/verify.h"
#include "core/workbench/input_request.h"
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

/// Asks the workbench, for one thread at a time. Its calls throw gpu::CannotRun if no pipeline can be planned.
class PreviewSession {
public:
    DeviceRun render(gpu::Driver& driver, const PreviewRequest& request);
    /// The request's subject must have a phase.
    gpu::Verdict verify(gpu::Driver& driver, const PreviewRequest& request);

    /// The inputs that the request's shader has, with those of `vertexShader` if that fits it.
    std::vector<gpu::Guess> guesses(const PreviewRequest& request, const std::optional<gpu::Shader>& vertexShader);
    std::optional<std::string> pairingFault(const PreviewRequest& request, const gpu::Shader& vertexShader);
    /// Throws Error for what does not fit the subject.
    gpu::Inputs bind(const GpuSubject& subject, const workbench::InputRequest& inputs);

private:
    void turnTo(const PreviewRequest& request);

    workbench::Builds builds_;
};

} // namespace phiscope::views
