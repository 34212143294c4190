#pragma once

#include "core/base/diagnostic.h"
#include "core/source/compile_options.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace phiscope::spirv {
class Module;
}

namespace phiscope::app {
struct Project;
}

namespace phiscope::cli {

/// What only the reader of a file knows: how to speak of it and of its lines.
class FileOrigin {
public:
    virtual ~FileOrigin() = default;
    virtual std::string shaderName() const = 0;
    virtual Diagnostic locate(const Diagnostic& diagnostic) const = 0;
    virtual std::string describe(const Diagnostic& diagnostic) const = 0;
    /// Diagnostics are about this module from now on.
    virtual void replaceModule(const std::shared_ptr<const spirv::Module>& module) = 0;
};

/// What commands need of an `app::ShaderFile`, under the same names, but with no Qt.
struct InputFile {
    std::string text;
    std::shared_ptr<const spirv::Module> module;
    std::vector<Diagnostic> diagnostics;
    std::shared_ptr<const app::Project> project;
    /// The project's, for those that cannot include its header.
    std::optional<std::vector<std::string>> savedPasses;
    std::string savedEnvironment;
    /// Never null.
    std::shared_ptr<FileOrigin> origin;

    std::string shaderName() const { return origin->shaderName(); }
    Diagnostic locate(const Diagnostic& diagnostic) const { return origin->locate(diagnostic); }
    std::string describe(const Diagnostic& diagnostic) const { return origin->describe(diagnostic); }
};

/// Whether a path is of the kind `:/examples/julia.frag`, which only Qt can open.
inline bool isResource(const std::string& path) {
    return path.starts_with(':');
}

/// Reads a file of any form, and loads Qt unless it is a SPIR-V binary on disk. Does not throw over bad input.
InputFile readInputFile(const std::string& path, const source::CompileOptions& options);

} // namespace phiscope::cli
