#pragma once

#include "core/workbench/run.h"

// What a run of three-address code or of a bare function tells its user.

namespace phiscope::workbench {

/// A line for each value that was printed, one for each element of an array that changed (`a[3] = 7`), and last one
/// with the values that were returned. None for a shader.
std::optional<std::string> programOutput(const Prepared& run, const gpu::Outcome& outcome);

/// A warning that names the inputs which were left to a guess, with their values. None for a shader.
std::optional<Diagnostic> guessedInputsWarning(const Prepared& run);

} // namespace phiscope::workbench
