#include "app/cli/gpu_options.h"
#include "app/cli/input_options.h"
#include "app/cli/output.h"
#include "app/files/png.h"
#include "app/worker_link/worker_gpu.h"
#include "core/workbench/probe_by_name.h"
#include "core/workbench/render.h"

#include <fmt/format.h>

namespace phiscope::cli {
namespace {

std::string legendText(const gpu::ValuePicture& painted) {
    std::string text =
        painted.range ? fmt::format("range: {:.6g} to {:.6g}\n", painted.range->first, painted.range->second) : "";
    for (const gpu::LegendEntry& entry : painted.entries) {
        text += fmt::format("{}: {} pixels, #{:02x}{:02x}{:02x}{}\n", entry.label, entry.pixels, entry.colour[0],
                            entry.colour[1], entry.colour[2], entry.stripe == entry.colour ? "" : " with stripes");
    }
    return text;
}

class RenderCommand : public Command {
public:
    std::vector<Option> options() override {
        return joined({{fileArgument(path_),
                        {"-o,--output", "OUT.png", "Where to write the picture", &output_, true},
                        {"--original", "", "Run the input instead of its translation", &original_},
                        {"--value", "ID", "Draw a value of a fragment shader: sum.3 or %42", &value_},
                        {"--edge", "ID", "Draw the edge that a phi came through", &edge_},
                        {"--trips", "BLOCK", "Draw the trip count of the loop around a block: b4", &trips_},
                        {"--function", "NAME", "Where to look for that value or block (default: the entry point first)",
                         &function_},
                        deviceOption(device_)},
                       inputs_.options()});
    }

    Status run(const Settings& settings) override {
        inputs_.setDefaults({.size = {512, 512, 1}});
        inputs_.refuseOverwriting(output_);
        if (int{original_} + int{!value_.empty()} + int{!edge_.empty()} + int{!trips_.empty()} > 1) {
            throw UsageError("take only one of --original, --value, --edge and --trips");
        }
        Input input = readInput(path_, settings);
        std::string png;
        attemptOnDevice(input, [&](const Translation&) { png = app::encodePng(draw(input, settings)).toStdString(); });
        printMessages(input.messages());
        if (!input.failed()) {
            writeOutput(output_, png);
            if (output_ == "-") {
                printMessages(legend_);
            } else {
                writeOutput("-", legend_);
            }
        }
        return input.status();
    }

private:
    gpu::Picture draw(const Input& input, const Settings& settings) {
        using Sides = workbench::RenderRequest::Sides;
        // The input outlives the request, so this pointer need own nothing.
        const std::shared_ptr<const Translation> translation(std::shared_ptr<void>(), &input.translation.value());
        const gpu::EntryChoice entry = gpu::mostVisualEntry(*translation->spirv, settings.entryPoint);
        const workbench::Subject subject = workbench::Subject::finished(translation, entry);
        const workbench::RenderRequest request{.subject = subject,
                                               .inputs = inputs_.resolve(input, entry),
                                               .sides = original_ ? Sides::Original : Sides::Translated,
                                               .probe = findProbe(*translation, entry),
                                               .probePhase = subject.phase};
        worker::Process process;
        worker::Gpu driver(process);
        workbench::Builds builds;
        workbench::Frame frame = workbench::render(driver.runner(device_), builds, request);
        if (frame.plan.outputs.empty() || !frame.plan.outputs.front().isImage) {
            throw gpu::CannotRun("this compute shader writes no image; `run` prints its buffers");
        }
        if (!frame.failure.empty() || !frame.probeFailure.empty()) {
            throw gpu::CannotRun(frame.failure + frame.probeFailure);
        }
        legend_ = legendText(frame.valuePicture);
        return std::move(request.probe ? frame.valuePicture.picture : frame.originalPicture);
    }

    [[nodiscard]] std::optional<gpu::Probe> findProbe(const Translation& translation,
                                                      const gpu::EntryChoice& entry) const {
        using enum gpu::Probe::Kind;
        for (const auto& [kind, name] : {std::pair(Value, value_), std::pair(Edge, edge_), std::pair(Trips, trips_)}) {
            if (!name.empty()) {
                return workbench::findProbe(translation, entry, function_, kind, name);
            }
        }
        return std::nullopt;
    }

    std::string path_;
    std::string output_;
    InputOptions inputs_;
    bool original_ = false;
    std::string value_;
    std::string edge_;
    std::string trips_;
    std::string function_;
    std::string device_;
    std::string legend_;
};

} // namespace

std::unique_ptr<Command> renderCommand() {
    return std::make_unique<RenderCommand>();
}

} // namespace phiscope::cli
