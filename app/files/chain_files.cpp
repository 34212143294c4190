#include "app/files/chain_files.h"

#include "core/source/glsl.h"
#include "core/source/tac/tac.h"
#include "core/spirv/listing.h"
#include "core/spirv/program_kind.h"

#include <QDirIterator>
#include <fmt/format.h>

#include <algorithm>

namespace phiscope::app {
namespace {

bool isShaderName(const QString& name) {
    return name.endsWith(".phiscope") || name.endsWith(".spv", Qt::CaseInsensitive) ||
           name.endsWith(".spvasm", Qt::CaseInsensitive) || source::looksLikeGlsl({}, name.toStdString()) ||
           source::looksLikeHlsl({}, name.toStdString()) || source::isTacName(name.toStdString());
}

} // namespace

std::vector<std::string> shadersInFolder(const std::string& path) {
    std::vector<std::string> files;
    QDirIterator entries(QString::fromStdString(path), QDir::Files, QDirIterator::Subdirectories);
    while (!path.empty() && entries.hasNext()) {
        if (const QFileInfo entry = entries.nextFileInfo(); isShaderName(entry.fileName())) {
            files.push_back(entry.filePath().toStdString());
        }
    }
    std::ranges::sort(files);
    return files;
}

std::string assemblyOf(const spirv::Module& module) {
    const spirv::Listing listing(module);
    std::string text = fmt::format("; Version: {}.{}\n", module.version().major, module.version().minor);
    for (std::size_t at = 0; at < module.instructions().size(); ++at) {
        text += listing.line(spirv::InstructionId(at), spirv::IdSpelling::Numbers).text() + '\n';
    }
    return text;
}

blame::Link linkOf(const ShaderFile& file) {
    const auto error = std::ranges::find(file.diagnostics, Severity::Error, &Diagnostic::severity);
    return {file.path.toStdString(), spirv::asToolsTakeIt(file.module),
            !file.module && error != file.diagnostics.end() ? file.describe(*error) : ""};
}

blame::ReadOutput outputReader(source::CompileOptions options) {
    return [options = std::move(options)](const std::string& bytes, const std::string& stage) {
        source::CompileOptions own = options;
        own.stage = stage;
        own.entryPoint.clear();
        const ShaderFile file = loadShader(QByteArray::fromStdString(bytes), "{out}", own);
        if (file.module) {
            return file.module;
        }
        // It has no name to tell its language by, and not all HLSL has a word that gives it away.
        const ShaderFile asHlsl = loadShader(QByteArray::fromStdString(bytes), "{out}.hlsl", own);
        if (!asHlsl.module || asHlsl.module->entryPoints().empty()) {
            throw Error(linkOf(file).failure);
        }
        return asHlsl.module;
    };
}

} // namespace phiscope::app
