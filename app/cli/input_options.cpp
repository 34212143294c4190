#include "app/cli/input_options.h"

#include "app/files/input_files.h"
#include "app/files/project.h"
#include "core/gpu/job/admission.h"
#include "core/gpu/verdict/builds.h"
#include "core/workbench/input_file.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace phiscope::cli {

std::pair<std::string, std::string> splitAssignment(const std::string& text, std::string_view option,
                                                    std::string_view example) {
    const std::size_t equals = text.find('=');
    const std::string name(workbench::trimmed(std::string_view(text).substr(0, equals)));
    // No name starts with a digit, so what does must be a slot.
    const bool isBadSlot = name.find_first_of("0123456789") == 0 && !workbench::parseSlot(name);
    if (equals == std::string::npos || name.empty() || isBadSlot) {
        throw UsageError(fmt::format("{} takes something like {}, not '{}'", option, example, text));
    }
    return {name, text.substr(equals + 1)};
}

std::vector<Option> InputOptions::options() {
    return {
        {"--inputs", "FILE.json", "A set of inputs, as saved or as written by hand", &file_},
        {"--set", "NAME=VALUE", "A uniform, push constant or specialization constant: gain=2, tint=1,0,0", &values_},
        {"--buffer", "SET:BINDING=DATA",
         "A buffer, by slot or name: @FILE (.npy, .csv or raw), zeros:N, or 32-bit words such as 7,-1,0xff,0.5",
         &buffers_},
        {"--texture", "SET:BINDING=FILE", "A picture for an image, by slot or name", &textures_},
        {"--groups", "X,Y,Z", "How many workgroups to run, or all to cover the data", &groups_},
        {"--size", "WxH", "Of pictures and of storage images that are not given, in pixels", &size_},
        {"--time", "SECONDS", "The clock that guesses follow (default: 1)", &time_},
        {"--rest", "HOW", "What numbers that are not given start as", &rest_, false, {"guess", "zero"}}};
}

workbench::InputRequest InputOptions::layOver(gpu::Inputs base, const workbench::InputFiles& files) const {
    workbench::InputRequest request{std::move(base)};
    if (!file_.empty()) {
        workbench::readInputsFile(file_, files, request);
    }
    for (const std::string& option : values_) {
        const auto [name, text] = splitAssignment(option, "--set", "gain=2 or tint=1,0,0");
        request.values.push_back(workbench::parseValue(name, text));
    }
    std::set<std::string> targets;
    for (const std::string& option : buffers_) {
        const auto [target, text] = splitAssignment(option, "--buffer", "0:1=4,5,6 or 0:1=@data.npy");
        const auto slot = workbench::parseSlot(target);
        if (!targets.insert(slot ? fmt::format("at {}:{}", slot->set, slot->binding) : target).second) {
            throw UsageError(fmt::format("the buffer {} is given twice", target));
        }
        request.buffers.push_back(workbench::parseBuffer(target, text, files));
    }
    for (const std::string& option : textures_) {
        const auto [target, path] = splitAssignment(option, "--texture", "0:2=wood.png");
        request.textures.push_back(
            {target, std::make_shared<gpu::Picture>(files.readPicture(path.substr(path.starts_with('@') ? 1 : 0)))});
    }
    gpu::Inputs& inputs = request.base;
    if (!groups_.empty()) {
        inputs.oneWorkgroup = false;
        inputs.groups = groups_ == "all" ? std::nullopt : std::optional(workbench::parseGroups(groups_));
    }
    if (!size_.empty()) {
        inputs.size = workbench::parseSize(size_);
        inputs.sizeIsChosen = true;
    }
    if (!time_.empty()) {
        inputs.time = workbench::parseTime(time_);
    }
    if (!rest_.empty()) {
        inputs.zeroesRest = rest_ == "zero";
    }
    return request;
}

const workbench::InputRequest& InputOptions::request() const {
    const std::scoped_lock lock(reading_);
    if (request_) {
        return *request_;
    }
    const workbench::InputFiles plain = app::inputFiles();
    const auto noting = [this](const auto& read) {
        return [this, read](const std::string& path) { return read(filesRead_.emplace_back(path)); };
    };
    try {
        return request_.emplace(
            layOver(defaults_, {noting(plain.readBytes), plain.decodeText, noting(plain.readPicture)}));
    } catch (const workbench::WrongSpelling& error) {
        throw UsageError(error.what());
    }
}

void InputOptions::refuseOverwriting(const std::string& path) const {
    request();
    for (const std::string& read : filesRead_) {
        if (std::error_code unknown; std::filesystem::equivalent(read, path, unknown)) {
            throw UsageError(
                fmt::format("{} is one of the inputs, and would be overwritten; choose another name", path));
        }
    }
}

gpu::Inputs InputOptions::bind(const app::Project* project, const workbench::ShaderMaker& makeShader,
                               std::vector<std::string>* unknown) const {
    const workbench::InputRequest& own = request();
    if (project == nullptr) {
        return workbench::bindInputs(own, makeShader, unknown);
    }
    gpu::Inputs saved = project->inputs;
    if (!saved.sizeIsChosen) {
        saved.size = defaults_.size;
    }
    return workbench::bindInputs(layOver(std::move(saved), app::inputFiles()), makeShader, unknown);
}

gpu::Inputs InputOptions::resolve(const Input& input, const gpu::EntryChoice& entry) const {
    return bind(input.file.project.get(), [&](const gpu::SpecValues& specValues) {
        try {
            return gpu::specialized(*input.file.module, entry, specValues);
        } catch (const gpu::InvalidModule&) {
            if (!input.translation || !gpu::isWhole(*input.translation)) {
                throw;
            }
            return gpu::buildFrom(input.translation->ir, entry, specValues, gpu::Shader::Origin::Emitter).shader;
        }
    });
}

} // namespace phiscope::cli
