#pragma once

#include "app/cli/input.h"
#include "core/gpu/verdict/builds.h"

// What the commands that use Vulkan share.

namespace phiscope::cli {

inline Option deviceOption(std::string& name) {
    return {"--device", "NAME", "A part of the Vulkan device's name (default: the best one)", &name};
}

inline std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
    std::vector<Option> all;
    for (const std::vector<Option>& list : lists) {
        all.insert(all.end(), list.begin(), list.end());
    }
    return all;
}

/// Runs work on a translation that has no errors. Why it cannot run joins the diagnostics. If it can, what the
/// validator found in the input was mended, and is only a warning.
inline void attemptOnDevice(Input& input, const std::function<void(const Translation&)>& work) {
    input.attempt([&](const Translation& translation) {
        if (!gpu::isWhole(translation)) {
            return;
        }
        try {
            work(translation);
            for (Diagnostic& diagnostic : input.file.diagnostics) {
                diagnostic.severity = Severity::Warning;
            }
        } catch (const gpu::CannotRun& reason) {
            throw Error(reason.what());
        }
    });
}

} // namespace phiscope::cli
