#pragma once

#include "app/cli/command.h"
#include "app/cli/input_file.h"

#include <span>

namespace phiscope::cli {

/// All of the command line that needs Qt. Loading Qt's libraries takes longer than translating a usual shader, so this
/// part is a shared library, which is loaded when it is first asked for.
struct QtPart {
    using MakeCommand = std::unique_ptr<Command> (*)();

    MakeCommand dump;
    MakeCommand run;
    MakeCommand render;
    MakeCommand verify;
    MakeCommand lint;
    MakeCommand isa;
    MakeCommand diff;
    MakeCommand blame;
    MakeCommand reduce;
    MakeCommand study;

    /// Reads a file of any form.
    InputFile (*readFile)(const std::string& path, const source::CompileOptions& options);
    /// Knows the folders of resources, such as `:/examples`.
    bool (*isFolder)(const std::string& path);
    std::vector<std::string> (*shadersInFolder)(const std::string& path);
    std::vector<passes::Definition> (*loadPlugins)(std::span<const std::string> paths);
};

/// Any thread may call it. Throws std::runtime_error if the library cannot be loaded.
const QtPart& qtPart();

} // namespace phiscope::cli

/// The one symbol that the library exports.
extern "C" const phiscope::cli::QtPart* phiscopeQtPart();
