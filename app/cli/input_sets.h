#pragma once

#include "app/cli/command.h"
#include "core/gpu/verdict/verify.h"

namespace phiscope::cli {

/// Shows and saves the sets of inputs behind a verdict, for the commands that try several.
class InputSetOptions {
public:
    std::vector<Option> options();

    /// A single file cannot hold the sets of several verdicts. Throws UsageError.
    void requireFolder() const;
    [[nodiscard]] const std::string& target() const { return target_; }

    /// Saves what was asked for, and returns what is to be printed. `planned` is the shader that the sets were planned
    /// for: the original, or for a pair the first `alsoFeeding` the second. `label` names its files. Throws Error.
    [[nodiscard]] std::string report(std::string label, const gpu::Verdict& verdict, const gpu::Shader& planned,
                                     const gpu::Inputs& given) const;

private:
    [[nodiscard]] bool isOneFile() const;

    bool shows_ = false;
    std::string target_;
};

} // namespace phiscope::cli
