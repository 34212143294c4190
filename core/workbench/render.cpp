#include "core/workbench/render.h"

#include "core/gpu/verdict/verify.h"
#include "core/ir/printer.h"

#include <algorithm>

namespace phiscope::workbench {
namespace {

void findDifferences(const gpu::Runner& runner, Frame& frame) {
    frame.differences = gpu::compare(frame.plan, frame.original, frame.translated.value());
    if (!frame.differences.empty() &&
        gpu::relaxedPrecisionExplains(runner, frame.plan, frame.shader.value(), frame.original, *frame.translated)) {
        frame.differences.clear();
        frame.neededRelaxedPrecision = true;
    }
}

void runTranslated(const gpu::Runner& runner, Builds& builds, Frame& frame) {
    const Subject& subject = builds.subject();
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
        frame.translated = runner(gpu::jobFor(frame.plan, builds.at(*subject.phase).build.shader));
    } catch (const gpu::CannotRun& reason) {
        frame.untranslated = reason.what();
        return;
    }
    findDifferences(runner, frame);
    if (frame.differences.empty()) {
        return;
    }
    const auto buildAt = [&](const trace::Phase& phase) { return builds.at(phase).build.shader; };
    const trace::History& history = subject.translation->history;
    if (const auto excuse = gpu::findExcuse(runner, frame.plan, builds.original(), frame.original, frame.translated)) {
        frame.cause = "the original is itself unstable: " + *excuse;
    } else if (history.steps.empty()) {
        return;
    } else if (const trace::Phase* first =
                   gpu::firstDifferingPhase(runner, frame.plan, frame.original, history, buildAt)) {
        frame.cause = "first after " + first->name;
    }
}

void runProbe(const gpu::Runner& runner, Builds& builds, const RenderRequest& request, Frame& frame) {
    if (request.probePhase == nullptr) {
        frame.probeFailure = "it does not last to the end of any pass";
        return;
    }
    try {
        const gpu::Probe& probe = request.probe.value();
        const Builds::AtPhase& at = builds.at(*request.probePhase);
        frame.samples = gpu::runProbe(runner, frame.plan, at.ir, at.build, probe);
        if (probe.kind == gpu::Probe::Kind::Edge) {
            for (std::size_t source = 0; source < frame.samples->categories.size(); ++source) {
                frame.samples->categories[source] += ": " + ir::valueName(at.ir, at.ir.operands(probe.value)[source]);
            }
        }
        frame.valuePicture = gpu::paintSamples(*frame.samples);
    } catch (const gpu::CannotRun& reason) {
        frame.probeFailure = reason.what();
    }
}

} // namespace

void Frame::chooseOutput(const std::string& name) {
    output = differences.empty() ? 0 : differences.front().output;
    if (const auto named = std::ranges::find(plan.outputs, name, &gpu::Output::name); named != plan.outputs.end()) {
        output = static_cast<std::size_t>(named - plan.outputs.begin());
    }
    if (plan.outputs.empty() || !plan.outputs[output].isImage) {
        return;
    }
    const gpu::Output& shown = plan.outputs[output];
    originalPicture = gpu::pictureOf(plan, shown, original);
    if (translated) {
        const bool equal = !shown.twin && gpu::bytesOf(shown, original) == gpu::bytesOf(shown, *translated);
        translatedPicture = equal ? originalPicture : gpu::pictureOf(plan, shown, *translated);
    }
    if (translated && !differences.empty()) {
        differencePicture = gpu::differencePicture(plan, shown, original, *translated);
    }
}

Frame render(const gpu::Runner& runner, Builds& builds, const RenderRequest& request) {
    Frame frame{.inputs = request.inputs, .specValues = gpu::specValuesOf(request.inputs), .pick = request.pick};
    builds.turnTo(request.subject, frame.specValues);
    frame.plan = gpu::makePlan(builds.original(), request.inputs);
    frame.refusal = builds.refusal();
    if (request.sides == RenderRequest::Sides::Original && !frame.refusal.empty()) {
        throw gpu::CannotRun(frame.refusal);
    }
    const bool skipsOriginal = request.sides == RenderRequest::Sides::Translated && request.subject.phase != nullptr;
    frame.shader = skipsOriginal ? builds.at(*request.subject.phase).build.shader : builds.original();
    try {
        frame.original = runner(gpu::jobFor(frame.plan, *frame.shader));
        if (request.pick && frame.shader->stage() == gpu::Stage::Fragment) {
            frame.quad = gpu::recordQuad(runner, frame.plan, *frame.shader, *request.pick);
        }
    } catch (const gpu::CannotRun& reason) {
        frame.failure = reason.what();
        return frame;
    }
    frame.flat = gpu::isFlat(frame.plan, frame.original);
    if (request.sides == RenderRequest::Sides::Both) {
        runTranslated(runner, builds, frame);
    }
    frame.chooseOutput(request.output);
    if (request.probe) {
        runProbe(runner, builds, request, frame);
    }
    return frame;
}

Frame renderPair(const gpu::Runner& runner, const gpu::Shader& first, const gpu::Shader& second,
                 const gpu::Inputs& inputs) {
    Frame frame{.inputs = inputs,
                .specValues = gpu::specValuesOf(inputs),
                .shader = first,
                .plan = gpu::makePlan(first.alsoFeeding(second), inputs)};
    frame.original = runner(gpu::jobFor(frame.plan, first));
    frame.translated = runner(gpu::jobFor(frame.plan, second));
    frame.flat = gpu::isFlat(frame.plan, frame.original);
    findDifferences(runner, frame);
    return frame;
}

} // namespace phiscope::workbench
