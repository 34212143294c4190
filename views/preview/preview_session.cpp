#include "views/preview/preview_session.h"

#include "core/ir/printer.h"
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

PreviewFrame PreviewSession::render(gpu::Driver& driver, const PreviewRequest& request) {
    turnTo(request);
    const gpu::Runner runner = driver.runner(request.device);
    const gpu::Shader& original = builds_.original();
    PreviewFrame frame{{.subject = request.subject,
                        .inputs = request.inputs,
                        .specValues = specValuesOf(request.inputs),
                        .shader = original,
                        .plan = gpu::makePlan(original, request.inputs),
                        .refusal = builds_.refusal(),
                        .pick = request.pick}};
    try {
        frame.original = runner(gpu::jobFor(frame.plan, original));
        if (request.pick && original.stage() == gpu::Stage::Fragment) {
            frame.quad = gpu::recordQuad(runner, frame.plan, original, *request.pick);
        }
    } catch (const gpu::CannotRun& reason) {
        frame.failure = reason.what();
        return frame;
    }
    frame.flat = gpu::isFlat(frame.plan, frame.original);
    runTranslated(runner, request.subject, frame);
    frame.chooseOutput(request.output);
    if (request.probe) {
        runProbe(runner, request, frame);
    }
    return frame;
}

void PreviewSession::runTranslated(const gpu::Runner& runner, const GpuSubject& subject, PreviewFrame& frame) {
    if (subject.phase == nullptr) {
        frame.untranslated = subject.whyUntranslated();
        return;
    }
    frame.phase = subject.phase->name;
    if (!frame.refusal.empty()) {
        frame.translated = frame.original;
        return;
    }
    try {
        frame.translated = runner(gpu::jobFor(frame.plan, builds_.at(*subject.phase).build.shader));
    } catch (const gpu::CannotRun& reason) {
        frame.untranslated = reason.what();
        return;
    }
    frame.differences = gpu::compare(frame.plan, frame.original, *frame.translated);
    if (frame.differences.empty()) {
        return;
    }
    if (const auto excuse = gpu::findExcuse(runner, frame.plan, builds_.original(), frame.original, frame.translated)) {
        frame.cause = "the original is itself unstable: " + *excuse;
    } else if (const trace::Phase* first = gpu::firstDifferingPhase(
                   runner, frame.plan, frame.original, subject.translated->translation.history,
                   [&](const trace::Phase& phase) { return builds_.at(phase).build.shader; })) {
        frame.cause = "first after " + first->name;
    }
}

void PreviewSession::runProbe(const gpu::Runner& runner, const PreviewRequest& request, PreviewFrame& frame) {
    const trace::Phase* phase = phaseToProbe(request.subject, *request.probe);
    if (phase == nullptr) {
        frame.probeFailure = "it does not last to the end of any pass";
        return;
    }
    try {
        const GpuBuilds::AtPhase& at = builds_.at(*phase);
        frame.samples = gpu::runProbe(runner, frame.plan, at.ir, at.build, *request.probe);
        if (request.probe->kind == gpu::Probe::Kind::Edge) {
            for (std::size_t source = 0; source < frame.samples->categories.size(); ++source) {
                frame.samples->categories[source] +=
                    ": " + ir::valueName(at.ir, at.ir.operands(request.probe->value)[source]);
            }
        }
        frame.valuePicture = gpu::paintSamples(*frame.samples);
    } catch (const gpu::CannotRun& reason) {
        frame.probeFailure = reason.what();
    }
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
                       builds_.at(*request.subject.phase).build.shader);
}

} // namespace phiscope::views
