#pragma once

#include "app/cli/command.h"

#include <span>
#include <string>
#include <string_view>

namespace phiscope::cli {

/// Throws UsageError if an option whose value is called `OUT...` names a file that another option reads, under any
/// name or as standard input.
void refuseOverwritingInputs(std::span<const Option> options);

/// Writes a file whole or not at all. A path of `-` is standard output. Throws Error.
/// If the reader of a pipe has gone, the program ends with SIGPIPE and no message, as others do.
void writeOutput(const std::string& path, std::string_view bytes);

/// To standard error.
void printMessages(std::string_view text);

} // namespace phiscope::cli
