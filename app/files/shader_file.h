#pragma once

#include "core/base/diagnostic.h"
#include "core/source/compile_options.h"

#include <QByteArray>
#include <QStringList>

#include <functional>
#include <memory>
#include <vector>

namespace phiscope::spirv {
class Module;
}

namespace phiscope::app {

struct Project;

/// `Words` is a binary spelled as an array or in hex. Like any binary, it has no `text`. Nor has Shadertoy's
/// JSON, whose tabs are the module's source files.
enum class ShaderFormat : std::uint8_t {
    Unknown,
    Binary,
    Words,
    Assembly,
    Glsl,
    Hlsl,
    ShadertoyExport,
    Tac,
    BareFunction
};

/// A file as the window and the command line both see it. It has not been validated.
struct ShaderFile {
    /// A larger file is refused.
    static constexpr qint64 maxBytes = qint64{256} << 20;

    /// As the user gave it: a path, a `:/` resource, `-` for standard input, a `clipboardPath` or an `untitledPath`.
    QString path;
    /// Its include folders are absolute.
    source::CompileOptions options;
    ShaderFormat format = ShaderFormat::Unknown;
    /// The assembly or the source in UTF-8, with `\n` between lines. It is kept when it does not compile.
    std::string text;
    /// Null if nothing could be made of the file; `diagnostics` then has an error. A binary that breaks off has both.
    std::shared_ptr<const spirv::Module> module;
    /// All that reading found, the module's own `problems()` included.
    std::vector<Diagnostic> diagnostics;
    /// The files that it includes, whether or not they could be read.
    QStringList includes;
    /// If the file is a project. Its module counts as a binary, so there is no `text`.
    std::shared_ptr<const Project> project;

    /// The file's name, or for a project that of the shader in it.
    std::string shaderName() const;

    /// A later stage's diagnostic with its line made one of this file: in source, the line its instruction came
    /// from.
    Diagnostic locate(Diagnostic diagnostic) const;
    /// `FILE:LINE: error: message`, for any diagnostic about this file or its module.
    std::string describe(const Diagnostic& diagnostic) const;
};

/// Stands in for a path where text was pasted. Like a resource's, it starts with `:/`, and each text has its own.
QString clipboardPath(const QByteArray& text);

/// The same for a new file that has yet to be saved. Each call gives another.
QString untitledPath(const QString& name);
bool isUntitled(const QString& path);

/// So that the options mean the same from any working folder.
source::CompileOptions withAbsoluteFolders(source::CompileOptions options);

/// Throws Error if the file cannot be read, or is past the limit.
QByteArray readShaderBytes(const QString& path);

/// Reads a binary in either byte order or spelled as text, assembly, GLSL, HLSL, three-address code, a bare
/// function or a project. The content tells which.
/// It does not throw over bad input, and may be called from any thread. `isCancelled` stops the compiler.
ShaderFile loadShaderFile(const QString& path, const source::CompileOptions& options = {},
                          const std::function<bool()>& isCancelled = {});

/// The same for bytes at hand. `path` names GLSL's stage, and the folder of its includes.
ShaderFile loadShader(const QByteArray& bytes, const QString& path, const source::CompileOptions& options = {},
                      const std::function<bool()>& isCancelled = {});

} // namespace phiscope::app
