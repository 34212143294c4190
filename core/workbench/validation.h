#pragma once

#include "core/cf/faults.h"

#include <optional>

namespace phiscope::workbench {

/// All that there is to say about the validity of a module that a user has brought.
struct Validation {
    /// The validator's, in the file's own names. It is a warning if the module is valid but Vulkan would not take it.
    std::optional<Diagnostic> verdict;
    /// Of an invalid module, what is wrong with its control flow.
    std::vector<cf::Fault> faults;

    bool isValid() const { return !verdict || verdict->severity == Severity::Warning; }
};

/// An empty environment means the module's own. Throws Error for an unknown one, and if the validator takes too long.
Validation validateInput(const spirv::Module& module, std::string_view environment = {});

} // namespace phiscope::workbench
