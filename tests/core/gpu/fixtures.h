#pragma once

#include "core/gpu/verdict/results.h"
#include "core/gpu/vulkan/device.h"
#include "core/source/glsl.h"
#include "core/source/glslang/compile.h"
#include "core/spirv/assemble.h"

#include <set>

namespace phiscope::gpu::test {

/// Opening one takes long, so the suites share it.
inline const Runner& runner() {
    static Device device;
    static const Runner run = device.runner();
    return run;
}

/// `stage` is a file extension.
inline Words compile(const std::string& stage, const std::string& source) {
    const source::Compiled compiled =
        source::compileGlsl("#version 460\n" + source, "test." + stage, {}, {}, source::compileInProcess);
    if (compiled.words.empty()) {
        throw std::runtime_error(compiled.diagnostics.at(0).message);
    }
    return compiled.words;
}

inline Shader glsl(const std::string& stage, const std::string& source) {
    return Shader(compile(stage, source));
}

/// A shader, run once.
struct Run {
    explicit Run(const Shader& shader, const Inputs& inputs = {.size = {64, 64, 1}})
        : plan(makePlan(shader, inputs)), outcome(runner()(jobFor(plan, shader))) {}

    [[nodiscard]] const Output& output(std::string_view name) const {
        return plan.outputs.at(std::ranges::find(plan.outputs, name, &Output::name) - plan.outputs.begin());
    }
    [[nodiscard]] const Guess& guess(std::string_view name) const {
        return plan.guesses.at(std::ranges::find(plan.guesses, name, &Guess::name) - plan.guesses.begin());
    }
    [[nodiscard]] Picture picture() const { return pictureOf(plan, plan.outputs.at(0), outcome); }
    [[nodiscard]] Colour pixel(std::uint32_t x, std::uint32_t y) const {
        const Picture whole = picture();
        return whole.pixels.at(y * whole.width + x);
    }
    [[nodiscard]] std::size_t colourCount() const {
        const Picture whole = picture();
        return std::set(whole.pixels.begin(), whole.pixels.end()).size();
    }
    [[nodiscard]] double number(std::string_view buffer, std::string_view path, std::uint32_t component = 0) const {
        const std::vector<Field>& fields = output(buffer).layout.fields;
        const Field& field = fields.at(std::ranges::find(fields, path, &Field::path) - fields.begin());
        return readScalar(field.scalar, std::span(bytesOf(output(buffer), outcome)).subspan(field.offsetOf(component)));
    }

    Plan plan;
    Outcome outcome;
};

/// Why `attempt` throws CannotRun, or nothing.
template <class Attempt>
std::string refusal(Attempt attempt) {
    try {
        attempt();
    } catch (const CannotRun& reason) {
        return reason.what();
    }
    return {};
}

} // namespace phiscope::gpu::test
