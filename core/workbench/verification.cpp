#include "core/workbench/verification.h"

#include "core/emit/emit.h"
#include "core/gpu/reflect/entry_cutter.h"
#include "core/gpu/verdict/builds.h"

#include <fmt/format.h>

namespace phiscope::workbench {
namespace {

using Result = gpu::Verdict::Result;

class TranslationVerifier {
public:
    TranslationVerifier(const gpu::Runner& runner, const Translation& translation, const Options& options)
        : runner_(runner), translation_(translation), options_(options), originals_(*translation.spirv) {
        try {
            emitted_.emplace(emitter::toSpirv(translation.ir).words);
            builds_.emplace(*emitted_);
        } catch (const Error& error) {
            emitFailure_ = error.what();
        }
    }

    [[nodiscard]] EntryVerdict verify(const gpu::EntryChoice& entry, const InputBinder& bind) const {
        EntryVerdict result{entry};
        try {
            const spirv::Module part(originals_.cut(entry));
            const ShaderMaker makeOriginal = [&](const gpu::SpecValues& values) {
                return gpu::specialized(part, entry, values);
            };
            result.given = bind(makeOriginal);
            result.original = makeOriginal(gpu::specValuesOf(result.given));
        } catch (const gpu::CannotRun& reason) {
            result.verdict.reason = reason.what();
            return result;
        }
        try {
            result.verdict = gpu::verify(runner_, *result.original, buildOf(entry, result.given), result.given);
            if (result.verdict.result == Result::Differs) {
                result.verdict.reason += guiltyPhase(*result.original, result.verdict.inputs);
            }
        } catch (const gpu::CannotRun& reason) {
            result.verdict = {.result = Result::Differs,
                              .reason = fmt::format("only the translation fails: {}", reason.what())};
        }
        return result;
    }

private:
    [[nodiscard]] gpu::Shader buildOf(const gpu::EntryChoice& entry, const gpu::Inputs& inputs) const {
        if (!builds_) {
            throw gpu::CannotRun(emitFailure_);
        }
        return gpu::specialized(spirv::Module(builds_->cut(entry)), entry, gpu::specValuesOf(inputs));
    }

    /// Translates again with history, which only a difference makes worth its cost.
    [[nodiscard]] std::string guiltyPhase(const gpu::Shader& original, const gpu::Inputs& inputs) const {
        Options options = options_;
        options.keepHistory = true;
        options.entryPoint = original.entry().name;
        const Translation traced = translate(translation_.spirv, options);
        const gpu::Plan plan = gpu::makePlan(original, inputs);
        const trace::Phase* phase = gpu::firstDifferingPhase(
            runner_, plan, runner_(gpu::jobFor(plan, original)), traced.history, [&](const trace::Phase& at) {
                return gpu::buildFrom(traced.irAt(at.last), original.choice(), gpu::specValuesOf(inputs)).shader;
            });
        return phase != nullptr ? "; first after " + phase->name : "";
    }

    const gpu::Runner& runner_;
    const Translation& translation_;
    const Options& options_;
    gpu::EntryCutter originals_;
    std::optional<spirv::Module> emitted_;
    std::optional<gpu::EntryCutter> builds_;
    std::string emitFailure_;
};

} // namespace

std::vector<EntryVerdict> verifyTranslation(const gpu::Runner& runner, const Translation& translation,
                                            const Options& options, const InputBinder& bind) {
    const std::vector<gpu::EntryChoice> entries = gpu::previewableEntries(*translation.spirv, options.entryPoint);
    const TranslationVerifier verifier(runner, translation, options);
    std::vector<EntryVerdict> verdicts;
    verdicts.reserve(entries.size());
    for (const gpu::EntryChoice& entry : entries) {
        verdicts.push_back(verifier.verify(entry, bind));
    }
    return verdicts;
}

} // namespace phiscope::workbench
