#pragma once

#include "app/cli/input.h"
#include "core/workbench/input_request.h"

#include <mutex>

namespace phiscope::cli {

/// The user's inputs, which every command that runs a shader takes alike. A project's own lie under them, then the
/// file of `--inputs`, then the other options.
class InputOptions {
public:
    std::vector<Option> options();

    /// For what neither a project nor the user says. Call it before anything below.
    void setDefaults(gpu::Inputs defaults) { defaults_ = std::move(defaults); }
    [[nodiscard]] bool hasFile() const { return !file_.empty(); }
    [[nodiscard]] const std::vector<std::string>& buffers() const { return buffers_; }

    /// Reads the files, once. Call it early, so that a misspelt option ends the command before any work. Any thread
    /// may call it and what follows. Throws UsageError, or Error over a file.
    const workbench::InputRequest& request() const;
    /// Throws UsageError if writing there would replace one of those files.
    void refuseOverwriting(const std::string& path) const;

    /// With the names of the input's entry point. Throws Error for what does not fit it, and gpu::CannotRun.
    [[nodiscard]] gpu::Inputs resolve(const Input& input, const gpu::EntryChoice& entry) const;
    /// Over the inputs of the project, if there is one. See workbench::bindInputs.
    [[nodiscard]] gpu::Inputs bind(const app::Project* project, const workbench::ShaderMaker& makeShader,
                                   std::vector<std::string>* unknown = nullptr) const;

private:
    [[nodiscard]] workbench::InputRequest layOver(gpu::Inputs base, const workbench::InputFiles& files) const;

    std::string file_;
    std::vector<std::string> values_;
    std::vector<std::string> buffers_;
    std::vector<std::string> textures_;
    std::string groups_;
    std::string size_;
    std::string time_;
    std::string rest_;
    gpu::Inputs defaults_;

    mutable std::mutex reading_;
    mutable std::optional<workbench::InputRequest> request_;
    mutable std::vector<std::string> filesRead_;
};

/// Splits `NAME=VALUE`. Throws UsageError, which says that `option` takes something like `example`.
std::pair<std::string, std::string> splitAssignment(const std::string& text, std::string_view option,
                                                    std::string_view example);

} // namespace phiscope::cli
