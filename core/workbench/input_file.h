#pragma once

#include "core/workbench/input_request.h"

// A set of inputs as JSON. docs/your-inputs.md describes it.

namespace phiscope::workbench {

/// All in one text, by place, so that it reads back the same with any build of the shader and with no other file.
/// `guesses` are those of a plan that was made from the inputs. With them, each guessed number is written out too,
/// beside its name.
std::string writeInputs(const gpu::Inputs& inputs, std::span<const gpu::Guess> guesses = {});

/// Lays a file that was written so, or by hand, over the request. Paths in it start at its folder. Throws Error.
void readInputsFile(const std::string& path, const InputFiles& files, InputRequest& request);

/// What `writeInputs` wrote. Throws Error.
gpu::Inputs readInputs(std::string_view text);

/// In quotes.
std::string jsonString(std::string_view text);

} // namespace phiscope::workbench
