#pragma once

#include "app/cli/input_options.h"
#include "app/files/shader_file.h"
#include "core/blame/blame.h"

#include <set>

namespace phiscope::cli {

/// What `blame` and `reduce` share: the compiler, the inputs, and where to run.
class BlameOptions {
public:
    std::vector<Option> options();

    [[nodiscard]] bool hasSteps() const { return !optimiserFlags_.empty() || !commands_.empty(); }
    /// Throws UsageError, or Error if spirv-opt is not there.
    [[nodiscard]] std::vector<blame::Step> steps() const;
    [[nodiscard]] blame::StepOptions stepOptions(const Settings& settings) const;
    [[nodiscard]] const InputOptions& inputs() const { return inputs_; }

    /// With the inputs bound to the first module's names. It serves the calling thread only. With `unknown`, names
    /// that the module lacks are put there and passed over. Throws Error.
    [[nodiscard]] blame::Options searchOptions(const app::ShaderFile& first, const Settings& settings,
                                               std::set<std::string>* unknown = nullptr) const;

private:
    [[nodiscard]] gpu::Inputs bindInputs(const app::ShaderFile& first, const Settings& settings,
                                         std::set<std::string>* unknown) const;

    std::string optimiserFlags_;
    std::vector<std::string> commands_;
    /// Zero leaves commands and the device their own limits.
    std::uint32_t seconds_ = 0;
    std::string engine_ = "auto";
    std::string device_;
    InputOptions inputs_;
};

} // namespace phiscope::cli
