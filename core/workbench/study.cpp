#include "core/workbench/study.h"

#include "core/course/phase.h"
#include "core/course/rewrite.h"
#include "core/gpu/replay/interpreted.h"
#include "core/gpu/replay/sample.h"
#include "core/gpu/verdict/builds.h"
#include "core/gpu/verdict/results.h"
#include "core/passes/context.h"
#include "core/workbench/output_forms.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sstream>

namespace phiscope::workbench {
namespace {

/// A proof is made while the user waits for the translation.
constexpr std::uint64_t proofStepLimit = 2'000'000;
/// Rewritten code is slower, by its copies and by the structure that it is given.
constexpr std::uint64_t slowdownAllowed = 8;
constexpr std::uint32_t pixelsOfTile = 4;

/// All that a run leaves behind.
struct Remains {
    std::vector<eval::Outcome> invocations;
    gpu::Outcome memory;
    /// A line for each number of the buffers.
    std::vector<std::string> fields;
};

class Bench {
public:
    Bench(const ir::Module& original, const ProofInputs& on)
        : inputs_(on.inputs),
          shader_(gpu::buildFrom(original, on.entry, gpu::specValuesOf(inputs_), gpu::Shader::Origin::Emitter).shader),
          plan_(gpu::makePlan(shader_, inputs_)) {
        if (shader_.stage() == gpu::Stage::Fragment) {
            invocations_ = gpu::sampleFragments(gpu::Raster(plan_, shader_), pixelsOfTile).inputs;
        } else if (shader_.stage() == gpu::Stage::Vertex) {
            invocations_ = gpu::sampleVertices(plan_, shader_);
        }
    }

    Remains run(const ir::Module& module, std::uint64_t stepLimit) const {
        eval::RunOptions options = gpu::runOptionsFor(shader_, inputs_, plan_);
        options.stepLimit = stepLimit;
        eval::Resources resources = gpu::resourcesOf(plan_, shader_.interface());
        Remains remains;
        switch (shader_.stage()) {
        case gpu::Stage::Compute: eval::runDispatch(module, resources, options); break;
        case gpu::Stage::Vertex:
            remains.invocations = eval::runVertices(module, resources, invocations_, options);
            break;
        case gpu::Stage::Fragment: remains.invocations = eval::runFragments(module, resources, invocations_, options);
        }
        remains.memory = gpu::outcomeOf(plan_, resources);
        std::istringstream text(shader_.stage() == gpu::Stage::Compute ? typedText(plan_, remains.memory) : "");
        for (std::string line; std::getline(text, line);) {
            if (line.find(" = ") != std::string::npos) {
                remains.fields.push_back(line.substr(line.find_first_not_of(' ')));
            }
        }
        return remains;
    }

    Proof judge(const Remains& before, const Remains& after) const {
        constexpr std::size_t mostQuoted = 3;
        const auto [expected, got] = std::ranges::mismatch(before.fields, after.fields);
        if (expected != before.fields.end() && got != after.fields.end()) {
            return {Proof::Verdict::Differs,
                    fmt::format("The interpreter shows the damage: this code gives {}, and the original {}.", *got,
                                *expected)};
        }
        const std::string_view noun = shader_.stage() == gpu::Stage::Vertex ? "vertices" : "pixels";
        std::size_t differing = 0;
        for (std::size_t at = 0; at < before.invocations.size(); ++at) {
            const eval::Outcome& first = before.invocations[at];
            const eval::Outcome& second = after.invocations[at];
            const bool isSame = first.discarded == second.discarded &&
                                first.outputs.locations == second.outputs.locations &&
                                first.outputs.builtIns == second.outputs.builtIns;
            differing += isSame ? 0 : 1;
        }
        if (differing > 0) {
            return {Proof::Verdict::Differs, fmt::format("The interpreter shows the damage: {} of {} {} come out "
                                                         "otherwise than in the original.",
                                                         differing, before.invocations.size(), noun)};
        }
        for (const gpu::Output& output : plan_.outputs) {
            if (gpu::bytesOf(output, before.memory) != gpu::bytesOf(output, after.memory)) {
                return {Proof::Verdict::Differs, fmt::format("The interpreter shows the damage: this code leaves other "
                                                             "words in {} than the original.",
                                                             output.name)};
            }
        }
        std::string result = "leave the same words";
        if (!before.invocations.empty()) {
            result = fmt::format("give the same words for {} {}", before.invocations.size(), noun);
        } else if (!before.fields.empty() && before.fields.size() <= mostQuoted) {
            result = fmt::format("give {}", fmt::join(before.fields, ", "));
        }
        return {
            Proof::Verdict::Same,
            fmt::format("The interpreter runs this code and the original on the same inputs, and both {}.", result)};
    }

private:
    const gpu::Inputs& inputs_;
    const gpu::Shader shader_;
    const gpu::Plan plan_;
    std::vector<eval::Varyings> invocations_;
};

Proof cannotRun(std::string_view what, std::string_view why) {
    return {Proof::Verdict::CouldNotRun, fmt::format("The interpreter cannot run {}, so it proves nothing here: {}{}",
                                                     what, why, why.ends_with('?') ? "" : ".")};
}

} // namespace

Translation codeLeftBy(const spirv::Module& module, std::span<const course::Study> studies) {
    std::vector<const course::Program*> programs;
    for (const course::Study& study : studies) {
        if (study.refusal.empty()) {
            programs.push_back(&study.program);
        }
    }
    return translate(std::make_shared<const spirv::Module>(course::rewritten(module, programs)));
}

Proof prove(const ir::Module& original, const Translation& rewritten, const ProofInputs& on) {
    if (!gpu::isWhole(rewritten)) {
        return cannotRun("this code",
                         rewritten.diagnostics.empty() ? "it is not whole" : rewritten.diagnostics.front().message);
    }
    try {
        const Bench bench(original, on);
        const Remains before = bench.run(original, proofStepLimit);
        try {
            return bench.judge(before, bench.run(rewritten.ir, proofStepLimit * slowdownAllowed));
        } catch (const Error& error) {
            return {Proof::Verdict::Differs,
                    fmt::format("The interpreter runs the original to its end, but not this code: {}.", error.what())};
        }
    } catch (const gpu::CannotRun& reason) {
        return cannotRun("this shader", reason.what());
    } catch (const Error& error) {
        return cannotRun("this shader", error.what());
    }
}

passes::Definition studyPhase(const course::Topic& topic, ProofInputs on, std::shared_ptr<Findings> findings) {
    return course::phaseFor(topic, [topic, on = std::move(on), findings = std::move(findings)](
                                       passes::Context& context, std::vector<course::Study> studies) {
        Findings found{std::move(studies)};
        const auto isFinished = [](const course::Study& study) { return study.refusal.empty(); };
        if (course::info(topic.algorithm).rewrites && std::ranges::any_of(found.studies, isFinished)) {
            found.code = codeLeftBy(context.module().source(), found.studies);
            found.proof = prove(context.module(), *found.code, on);
            context.narrate({found.proof->sentence});
        }
        if (findings) {
            *findings = std::move(found);
        }
    });
}

Translation withStudy(const Translation& translation, passes::Definition phase) {
    Options options = translation.options;
    options.keepHistory = true;
    options.tools.push_back(std::move(phase));
    return translate(translation.spirv, options);
}

} // namespace phiscope::workbench
