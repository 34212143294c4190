#include "views/preview/preview_session.h"

#include "views/common/workspace.h"

namespace phiscope::views {
namespace {

/// The subject's phase if what is probed exists at its end, or else the nearest phase at whose end it does.
const trace::Phase* phaseToProbe(const GpuSubject& subject, const gpu::Probe& probe) {
    const trace::Lifetimes& lifetimes = subject.translated->lifetimes;
    const trace::Lifetimes::Span life = probe.loop ? lifetimes[probe.loop] : lifetimes[probe.value];
    const trace::Phase* found = nullptr;
    for (const trace::Phase* phase : gpu::runnablePhases(subject.translated->translation.history)) {
        const bool exists = (!life.made || life.made <= phase->last) && (!life.removed || life.removed > phase->last);
        if (exists && (found == nullptr || (subject.phase != nullptr && phase->last <= subject.phase->last))) {
            found = phase;
        }
    }
    return found;
}

} // namespace

void PreviewSession::turnTo(const PreviewRequest& request) {
    builds_.turnTo(request.subject, specValuesOf(request.inputs));
}

DeviceRun PreviewSession::render(gpu::Driver& driver, const PreviewRequest& request) {
    const bool probes = request.probe && request.subject.translated;
    const workbench::RenderRequest asked{.subject = request.subject,
                                         .inputs = request.inputs,
                                         .output = request.output,
                                         .probe = request.probe,
                                         .probePhase = probes ? phaseToProbe(request.subject, *request.probe) : nullptr,
                                         .pick = request.pick};
    return {workbench::render(driver.runner(request.device), builds_, asked), request.subject};
}

gpu::Inputs PreviewSession::bind(const GpuSubject& subject, const workbench::InputRequest& inputs) {
    return workbench::bindInputs(inputs, [&](const gpu::SpecValues& specValues) {
        builds_.turnTo(subject, specValues);
        return builds_.original();
    });
}

std::vector<gpu::Guess> PreviewSession::guesses(const PreviewRequest& request,
                                                const std::optional<gpu::Shader>& vertexShader) {
    turnTo(request);
    const bool paired = vertexShader && !pairingFault(request, *vertexShader);
    return gpu::makePlan(builds_.original(), {.size = {}, .vertexShader = paired ? vertexShader : std::nullopt})
        .guesses;
}

std::optional<std::string> PreviewSession::pairingFault(const PreviewRequest& request,
                                                        const gpu::Shader& vertexShader) {
    turnTo(request);
    return gpu::pairingFault(vertexShader, builds_.original());
}

gpu::Verdict PreviewSession::verify(gpu::Driver& driver, const PreviewRequest& request) {
    turnTo(request);
    return gpu::verify(driver.runner(request.device), builds_.original(),
                       builds_.at(*request.subject.phase).build.shader, request.inputs);
}

} // namespace phiscope::views
