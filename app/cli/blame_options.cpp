#include "app/cli/blame_options.h"

#include "app/cli/gpu_options.h"
#include "app/files/chain_files.h"
#include "app/worker_link/worker_gpu.h"
#include "core/base/process.h"
#include "core/spirv/specialize.h"

#include <algorithm>

namespace phiscope::cli {

std::vector<Option> BlameOptions::options() {
    return joined(
        {{{"--opt", "FLAGS", "Run these passes of spirv-opt one at a time: --opt=-O", &optimiserFlags_},
          {"--through", "COMMAND",
           "Run this compiler, with no shell: 'my-opt {in} -o {out}'. It may be given several times", &commands_},
          {"--time-limit", "SECONDS", "For each command (default: 60), and each run on a device (default: 20)",
           &seconds_},
          {"--on",
           "WHERE",
           "Where both sides run; auto takes the device for what the interpreter cannot do",
           &engine_,
           false,
           {"auto", "interpreter", "gpu"}},
          deviceOption(device_)},
         inputs_.options()});
}

std::vector<blame::Step> BlameOptions::steps() const {
    if (!optimiserFlags_.empty() && !findProgram("spirv-opt")) {
        throw Error("--opt needs spirv-opt on PATH: it comes with SPIRV-Tools");
    }
    try {
        std::vector<blame::Step> steps =
            optimiserFlags_.empty() ? std::vector<blame::Step>() : blame::optimiserSteps(optimiserFlags_);
        for (const std::string& command : commands_) {
            steps.push_back(blame::commandStep(command));
        }
        return steps;
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

blame::StepOptions BlameOptions::stepOptions(const Settings& settings) const {
    blame::StepOptions options{.read = app::outputReader(settings.compile)};
    if (seconds_ != 0) {
        options.timeLimit = std::chrono::seconds(seconds_);
    }
    return options;
}

gpu::Inputs BlameOptions::bindInputs(const app::ShaderFile& first, const Settings& settings,
                                     std::set<std::string>* unknown) const {
    const spirv::Module module = spirv::specialize(*first.module, settings.specConstants);
    gpu::Inputs all;
    try {
        const std::vector<gpu::EntryChoice> entries = gpu::previewableEntries(module, settings.entryPoint);
        // Each entry point may have only some of the inputs.
        std::vector<std::string> misses;
        for (const gpu::EntryChoice& entry : entries) {
            const auto makeShader = [&](const gpu::SpecValues& values) {
                return gpu::specialized(module, entry, values);
            };
            // Inputs go by place, so those of several entry points make one set.
            gpu::Inputs own = inputs_.bind(first.project.get(), makeShader,
                                           unknown != nullptr || entries.size() > 1 ? &misses : nullptr);
            own.values.merge(all.values);
            own.buffers.merge(all.buffers);
            own.textures.merge(all.textures);
            all = std::move(own);
            for (const gpu::SpecConstant& constant : settings.specConstants.empty()
                                                         ? std::vector<gpu::SpecConstant>()
                                                         : makeShader({}).interface().specConstants) {
                if (settings.specConstants.contains(constant.id)) {
                    all.values.try_emplace({gpu::InputKind::SpecConstant, {}, constant.id},
                                           std::vector{constant.value});
                }
            }
        }
        for (const std::string& name : misses) {
            if (std::ranges::count(misses, name) < std::ssize(entries)) {
                continue;
            }
            if (unknown == nullptr) {
                throw Error("no entry point has an input named " + name);
            }
            unknown->insert(name);
        }
    } catch (const gpu::CannotRun&) {
        // Blame says why it cannot run, and can still validate it.
        return all;
    }
    return all;
}

blame::Options BlameOptions::searchOptions(const app::ShaderFile& first, const Settings& settings,
                                           std::set<std::string>* unknown) const {
    blame::Options options{.entryPoint = settings.entryPoint, .environment = settings.environment};
    if (first.module) {
        options.inputs = bindInputs(first, settings, unknown);
    }
    if (engine_ != "auto") {
        options.engine = engine_ == "gpu" ? blame::Options::Engine::Device : blame::Options::Engine::Interpreter;
    }
    options.device = [this](const gpu::Job& job) {
        // Each thread keeps its worker, and so its device, from file to file.
        thread_local worker::Process process;
        return worker::Gpu(process, seconds_ != 0 ? std::chrono::seconds(seconds_) : worker::Gpu::defaultLimit)
            .run(device_, job);
    };
    return options;
}

} // namespace phiscope::cli
