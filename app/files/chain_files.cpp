#include "app/files/chain_files.h"

#include <algorithm>

namespace phiscope::app {

blame::Link linkOf(const ShaderFile& file) {
    const auto error = std::ranges::find(file.diagnostics, Severity::Error, &Diagnostic::severity);
    return {file.path.toStdString(), file.module,
            !file.module && error != file.diagnostics.end() ? file.describe(*error) : ""};
}

blame::ReadOutput outputReader(source::CompileOptions options) {
    return [options = std::move(options)](const std::string& bytes, const std::string& stage) {
        source::CompileOptions own = options;
        own.stage = stage;
        own.entryPoint.clear();
        const ShaderFile file = loadShader(QByteArray::fromStdString(bytes), "{out}", own);
        if (!file.module) {
            throw Error(linkOf(file).failure);
        }
        return file.module;
    };
}

} // namespace phiscope::app
