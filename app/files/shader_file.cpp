#include "app/files/shader_file.h"

#include "app/files/text_file.h"
#include "app/worker_link/worker_validation.h"
#include "core/source/c/bare_function.h"
#include "core/source/foreign.h"
#include "core/source/glsl.h"
#include "core/source/shadertoy.h"
#include "core/source/tac/tac.h"
#include "core/source/tokens.h"
#include "core/spirv/assemble.h"
#include "core/spirv/pasted_text.h"
#include "core/spirv/word_text.h"

#include "app/files/project.h"
#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QUuid>
#include <fmt/format.h>

#include <algorithm>

namespace phiscope::app {

QByteArray readShaderBytes(const QString& path) {
    if (QFileInfo(path).isDir()) {
        throw Error("this is a folder, not a shader: choose a file in it, or give it to phiscope-cli stats or verify");
    }
    QFile file(path);
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly))) {
        throw Error("cannot open the file: " + file.errorString().toStdString());
    }
    // A pipe or a device has no size to ask for.
    constexpr qint64 chunk = 1 << 20;
    QByteArray bytes;
    for (QByteArray more = file.read(chunk); !more.isEmpty(); more = file.read(chunk)) {
        bytes += more;
        if (std::max<qint64>(file.size(), bytes.size()) > ShaderFile::maxBytes) {
            throw Error(fmt::format("the file is larger than the limit of {} MiB", ShaderFile::maxBytes >> 20));
        }
    }
    if (file.error() != QFile::NoError) {
        throw Error("cannot read the file: " + file.errorString().toStdString());
    }
    return bytes;
}

namespace {

constexpr QLatin1String clipboardFolder(":/clipboard/");
constexpr QLatin1String untitledFolder(":/untitled/");

std::string decode(const QByteArray& bytes) {
    return decodeText(bytes).toStdString();
}

/// `..` after a link to a folder leads to the parent of its target, so only the file system can tidy such a path.
std::string includeName(const QDir& home, const QString& path) {
    const QFileInfo file(home.filePath(path));
    const QString real = QFileInfo(file.path()).canonicalFilePath() + '/' + file.fileName();
    return (QDir::isAbsolutePath(path) ? real : QDir(home.canonicalPath()).relativeFilePath(real)).toStdString();
}

void adopt(ShaderFile& file, source::Compiled compiled) {
    file.diagnostics = std::move(compiled.diagnostics);
    if (compiled.words.empty()) {
        // Where there is room for one message, it should be the cause.
        std::ranges::stable_partition(file.diagnostics,
                                      [](const Diagnostic& each) { return each.severity == Severity::Error; });
    } else {
        file.module = std::make_shared<spirv::Module>(std::move(compiled.words));
    }
}

void compile(ShaderFile& file, const source::Compiler& compiler) {
    source::checkOptions(file.options);
    const QFileInfo info(file.path);
    const auto readInclude = [&](const std::string& path) -> std::optional<source::IncludedFile> {
        try {
            file.includes << info.dir().filePath(QString::fromStdString(path));
            // A pipe or a device might never end.
            if (!QFileInfo(file.includes.back()).isFile()) {
                return std::nullopt;
            }
            return source::IncludedFile{includeName(info.dir(), QString::fromStdString(path)),
                                        decode(readShaderBytes(file.includes.back()))};
        } catch (const Error&) {
            return std::nullopt;
        }
    };
    const auto compileText = file.format == ShaderFormat::Hlsl ? source::compileHlsl : source::compileGlsl;
    adopt(file, compileText(file.text, info.fileName().toStdString(), readInclude, file.options, compiler));
    file.includes.removeDuplicates();
}

/// A listing in a comment of a shader is no part of it.
bool isAssembly(const std::string& text, const QString& path) {
    if (spirv::looksLikeAssembly(text) || path.endsWith(".spvasm", Qt::CaseInsensitive)) {
        return true;
    }
    if (!spirv::holdsInstructions(text)) {
        return false;
    }
    const source::Tokens code = source::tokensOf(text);
    return source::hasAny(code, {"OpMemoryModel", "OpLabel"}) || source::functionsIn(code).empty();
}

void readTac(ShaderFile& file, std::string text) {
    file.format = ShaderFormat::Tac;
    file.text = std::move(text);
    adopt(file, source::compileTac(file.text, QFileInfo(file.path).fileName().toStdString()));
}

void readBareFunction(ShaderFile& file, std::string text, const source::Compiler& compiler) {
    file.format = ShaderFormat::BareFunction;
    file.text = std::move(text);
    source::checkOptions(file.options);
    adopt(file, source::compileBareFunction(file.text, QFileInfo(file.path).fileName().toStdString(), file.options,
                                            compiler));
}

void parseText(ShaderFile& file, std::string text, const source::Compiler& compiler) {
    const std::string name = QFileInfo(file.path).fileName().toStdString();
    if (text.find_first_not_of(" \t\n") == std::string::npos) {
        if (isUntitled(file.path) || source::isTacName(name)) {
            throw Error("there is no code here yet", 1);
        }
        throw Error("the file is empty: check that the step that writes it succeeded", 1);
    }
    if (text.find('\0') != std::string::npos) {
        throw Error("this is neither text nor a SPIR-V binary, which starts with the magic number 0x07230203", 1);
    }
    if (text[text.find_first_not_of(" \t\n")] == '{' &&
        (text.find("\"phiscope-project\"") != std::string::npos || name.ends_with(".phiscope"))) {
        file.format = ShaderFormat::Binary;
        file.project = std::make_shared<Project>(readProject(text));
        file.module = file.project->module;
    } else if (source::isTacName(name)) {
        readTac(file, std::move(text));
    } else if (source::looksLikeShadertoyExport(text)) {
        file.format = ShaderFormat::ShadertoyExport;
        source::checkOptions(file.options);
        adopt(file, source::compileShadertoyExport(text, file.options, compiler));
    } else if (isAssembly(text, file.path)) {
        file.format = ShaderFormat::Assembly;
        file.text = std::move(text);
        file.module = std::make_shared<spirv::Module>(spirv::assemble(file.text));
    } else if (auto module = spirv::readWordText(text)) {
        file.format = ShaderFormat::Words;
        file.module = std::make_shared<spirv::Module>(std::move(*module));
    } else if (source::isBareFunctionFile(text, name) && file.options.stage.empty()) {
        readBareFunction(file, std::move(text), compiler);
    } else if (const auto explanation = source::explainForeignText(text, name)) {
        throw Error(std::string(*explanation), 1);
    } else if (!source::looksLikeGlsl(text, name) && !source::looksLikeHlsl({}, name) && source::looksLikeTac(text)) {
        readTac(file, std::move(text));
    } else if (const bool isHlsl = source::looksLikeHlsl(text, name);
               isHlsl || source::looksLikeGlsl(text, name) || !file.options.stage.empty()) {
        file.format = isHlsl ? ShaderFormat::Hlsl : ShaderFormat::Glsl;
        file.text = std::move(text);
        compile(file, compiler);
    } else if (source::looksLikeBareFunction(text)) {
        readBareFunction(file, std::move(text), compiler);
    } else {
        throw Error("this is not a SPIR-V binary, its words in hex, SPIR-V assembly, GLSL or HLSL, nor a function in "
                    "C's style or three-address code",
                    1);
    }
}

} // namespace

QString clipboardPath(const QByteArray& text) {
    return clipboardFolder +
           QString::fromLatin1(QCryptographicHash::hash(text, QCryptographicHash::Sha1).toHex().left(8)) + "/clipboard";
}

QString untitledPath(const QString& name) {
    return untitledFolder + QUuid::createUuid().toString(QUuid::Id128) + u'/' + name;
}

bool isUntitled(const QString& path) {
    return path.startsWith(untitledFolder);
}

source::CompileOptions withAbsoluteFolders(source::CompileOptions options) {
    for (std::string& folder : options.includeFolders) {
        folder = QDir(QString::fromStdString(folder)).absolutePath().toStdString();
    }
    return options;
}

std::string ShaderFile::shaderName() const {
    return project ? project->name : path == "-" ? "stdin" : QFileInfo(path).fileName().toStdString();
}

Diagnostic ShaderFile::locate(Diagnostic diagnostic) const {
    const bool isSource = !text.empty() && format != ShaderFormat::Assembly;
    if (isSource && module && diagnostic.instruction) {
        const spirv::SourcePosition position = module->sourcePosition(diagnostic.instruction);
        const spirv::Instruction* name = module->find(position.file);
        const bool here = name != nullptr && name->string(0) == QFileInfo(path).fileName().toStdString();
        diagnostic.line = here ? position.line : 1;
    }
    if (format == ShaderFormat::ShadertoyExport && diagnostic.instruction) {
        diagnostic.line = 0;
    }
    return diagnostic;
}

std::string ShaderFile::describe(const Diagnostic& diagnostic) const {
    QString name = isUntitled(path) ? QFileInfo(path).fileName() : path;
    if (path == "-" || path.startsWith(clipboardFolder)) {
        name = path == "-" ? "<stdin>" : "<clipboard>";
    }
    return formatDiagnostic(name.toStdString(), locate(diagnostic));
}

ShaderFile loadShaderFile(const QString& path, const source::CompileOptions& options,
                          const std::function<bool()>& isCancelled) {
    try {
        return loadShader(readShaderBytes(path), path, options, isCancelled);
    } catch (const Error& error) {
        return {.path = path, .diagnostics = {error.diagnostic()}};
    }
}

ShaderFile loadShader(const QByteArray& bytes, const QString& path, const source::CompileOptions& options,
                      const std::function<bool()>& isCancelled) {
    ShaderFile file{.path = path, .options = withAbsoluteFolders(options)};
    // Assembly that states no version is validated to find one.
    worker::Process process(isCancelled);
    std::optional<worker::ValidationIn> interruptible;
    if (isCancelled) {
        interruptible.emplace(process);
    }
    try {
        const auto raw = std::as_bytes(std::span(bytes.constData(), static_cast<std::size_t>(bytes.size())));
        if (spirv::looksLikeBinary(raw)) {
            file.format = ShaderFormat::Binary;
            file.module = std::make_shared<spirv::Module>(spirv::readBinary(raw));
        } else if (const auto explanation = source::explainForeignBinary({bytes.constData(), raw.size()})) {
            throw Error(std::string(*explanation), 1);
        } else {
            parseText(file, decode(bytes), source::ChildCompiler{isCancelled});
        }
    } catch (const Error& error) {
        file.diagnostics.push_back(error.diagnostic());
    }
    if (file.module) {
        const auto problems = file.module->problems();
        file.diagnostics.insert(file.diagnostics.end(), problems.begin(), problems.end());
    }
    return file;
}

} // namespace phiscope::app
