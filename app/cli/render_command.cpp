#include "app/cli/gpu_options.h"
#include "app/cli/output.h"
#include "app/worker_link/worker_gpu.h"
#include "core/gpu/probe/value_picture.h"
#include "core/gpu/verdict/results.h"
#include "core/ir/printer.h"

#include "app/files/png.h"
#include "app/files/project.h"
#include <QStringList>
#include <fmt/format.h>

namespace phiscope::cli {
namespace {

gpu::Extent parseSize(const std::string& text) {
    const QStringList sides = QString::fromStdString(text).split('x');
    const gpu::Extent size{sides.first().toUInt(), sides.last().toUInt(), 1};
    if (sides.size() != 2 || size.count() == 0 || std::max(size.width, size.height) > gpu::Inputs::maxSide) {
        throw UsageError(
            fmt::format("--size takes two sides from 1 to {}, such as 640x480, not '{}'", gpu::Inputs::maxSide, text));
    }
    return size;
}

ir::NodeId loopOfBlock(const ir::Module& module, ir::NodeId function, std::string_view name) {
    for (const ir::NodeId block : module.blocksIn(function)) {
        if (ir::blockName(module, block) == name) {
            return gpu::realLoopAround(module, block);
        }
    }
    return {};
}

/// By its name in the SSA text, or else by the SPIR-V id that it came from.
ir::ValueId findValue(const ir::Module& module, ir::NodeId function, const std::string& name) {
    const ir::Function& own = module.functionOf(function);
    std::vector<ir::ValueId> values = own.parameters;
    for (const ir::NodeId block : module.blocksIn(function)) {
        for (const ir::ValueId value : module.instructions(block)) {
            values.push_back(value);
        }
    }
    auto found = std::ranges::find(values, name, [&](ir::ValueId value) { return ir::valueName(module, value); });
    if (found != values.end()) {
        return *found;
    }
    const spirv::InstructionId origin = module.source().definition(QString::fromStdString(name).remove('%').toUInt());
    const auto last = std::ranges::find(values.rbegin(), values.rend(), origin,
                                        [&](ir::ValueId value) { return module[value].origin; });
    return origin && last != values.rend() ? *last : ir::ValueId();
}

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
        return {fileArgument(path_),
                {"-o,--output", "OUT.png", "Where to write the picture", &output_, true},
                {"--size", "WxH", "In pixels", &size_},
                {"--original", "", "Run the input instead of its translation", &original_},
                {"--value", "ID", "Draw a value of a fragment shader: sum.3 or %42", &value_},
                {"--edge", "ID", "Draw the edge that a phi came through", &edge_},
                {"--trips", "BLOCK", "Draw the trip count of the loop around a block: b4", &trips_},
                {"--function", "NAME", "Where to look for that value or block (default: the entry point first)",
                 &function_},
                deviceOption(device_)};
    }

    Status run(const Settings& settings) override {
        const gpu::Extent size = parseSize(size_);
        if (int{original_} + int{!value_.empty()} + int{!edge_.empty()} + int{!trips_.empty()} > 1) {
            throw UsageError("take only one of --original, --value, --edge and --trips");
        }
        Input input = readInput(path_, settings);
        gpu::Inputs inputs = input.file.project ? input.file.project->inputs : gpu::Inputs();
        inputs.size = size;
        std::string png;
        attemptOnDevice(input, [&](const Translation& translation) {
            png = app::encodePng(draw(translation, settings, inputs)).toStdString();
        });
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
    gpu::Picture draw(const Translation& translation, const Settings& settings, const gpu::Inputs& inputs) {
        const gpu::EntryChoice entry = gpu::mostVisualEntry(*translation.spirv, settings.entryPoint);
        const gpu::Shader original =
            original_ ? gpu::Shader(translation.spirv->words(), entry) : gpu::originalOrEmitted(translation, entry);
        const gpu::Plan plan = gpu::makePlan(original, inputs);
        if (plan.outputs.empty() || !plan.outputs.front().isImage) {
            throw gpu::CannotRun("this compute shader writes no image; `run --on gpu` prints its buffers");
        }
        worker::Process process;
        worker::Gpu driver(process);
        const gpu::Runner runner = driver.runner(device_);
        if (original_) {
            return gpu::pictureOf(plan, plan.outputs.front(), runner(gpu::jobFor(plan, original)));
        }
        const gpu::Build build = gpu::buildFrom(translation.ir, original.choice());
        if (value_.empty() && edge_.empty() && trips_.empty()) {
            return gpu::pictureOf(plan, plan.outputs.front(), runner(gpu::jobFor(plan, build.shader)));
        }
        const gpu::Probe probe = findProbe(translation.ir, entry);
        gpu::ValuePicture painted = gpu::paintSamples(gpu::runProbe(runner, plan, translation.ir, build, probe));
        legend_ = legendText(painted);
        return std::move(painted.picture);
    }

    [[nodiscard]] gpu::Probe findProbe(const ir::Module& module, const gpu::EntryChoice& choice) const {
        const auto entry = std::ranges::find(module.entryPoints, choice.name, &ir::EntryPoint::name);
        std::vector<ir::Function> functions(module.functions().begin(), module.functions().end());
        std::ranges::stable_partition(functions,
                                      [&](const ir::Function& function) { return function.node == entry->function; });
        for (const ir::Function& function : functions) {
            if (!module.isPresent(function.node) || (!function_.empty() && function.name != function_)) {
                continue;
            }
            if (!trips_.empty()) {
                if (const ir::NodeId loop = loopOfBlock(module, function.node, trips_)) {
                    return {gpu::Probe::Kind::Trips, {}, loop};
                }
            } else if (const ir::ValueId value = findValue(module, function.node, value_ + edge_)) {
                return {edge_.empty() ? gpu::Probe::Kind::Value : gpu::Probe::Kind::Edge, value, {}};
            }
        }
        throw Error(
            trips_.empty()
                ? fmt::format("there is no value {} after these passes; `dump --view ssa` lists them", value_ + edge_)
                : fmt::format("there is no block {} in a loop", trips_));
    }

    std::string path_;
    std::string output_;
    std::string size_ = "512x512";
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
