#pragma once

#include "core/source/glsl.h"
#include "core/source/glslang/compile.h"
#include "core/spirv/module.h"

#include <QString>

#include <filesystem>
#include <map>

// The compilers with glslang in this process, which then builds its tables once for all tests.

namespace phiscope::test {

inline source::Compiled glsl(std::string_view text, const std::string& name, const source::IncludeReader& files = {},
                             const source::CompileOptions& options = {}) {
    return source::compileGlsl(text, name, files, options, source::compileInProcess);
}

inline source::Compiled hlsl(std::string_view text, const std::string& name, const source::IncludeReader& files = {},
                             const source::CompileOptions& options = {}) {
    return source::compileHlsl(text, name, files, options, source::compileInProcess);
}

inline source::IncludeReader filesOf(std::map<std::string, std::string> files) {
    return [files = std::move(files)](const std::string& path) {
        const std::string name = std::filesystem::path(path).lexically_normal();
        return files.contains(name) ? std::optional(source::IncludedFile{name, files.at(name)}) : std::nullopt;
    };
}

/// Empty if there is none.
inline QString firstMessage(const source::Compiled& compiled) {
    return compiled.diagnostics.empty() ? "" : QString::fromStdString(formatDiagnostic("f", compiled.diagnostics[0]));
}

/// Zero if there is none.
inline spirv::Id idNamed(const spirv::Module& module, std::string_view name) {
    for (spirv::Id id = 1; id < module.idBound(); ++id) {
        if (module.name(id) == name) {
            return id;
        }
    }
    return 0;
}

} // namespace phiscope::test
