#include "app/cli/input_file.h"

#include "app/cli/qt_part.h"
#include "core/spirv/module.h"

#include <filesystem>
#include <fstream>

namespace phiscope::cli {
namespace {

/// Beyond this size the time to load Qt does not count, and its reader has the limit on files.
constexpr std::uintmax_t mostPlainBytes = std::uintmax_t{64} << 20;

class BinaryOrigin : public FileOrigin {
public:
    explicit BinaryOrigin(std::string path) : path_(std::move(path)) {}

    std::string shaderName() const override { return std::filesystem::path(path_).filename(); }
    Diagnostic locate(const Diagnostic& diagnostic) const override { return diagnostic; }
    std::string describe(const Diagnostic& diagnostic) const override { return formatDiagnostic(path_, diagnostic); }
    void replaceModule(const std::shared_ptr<const spirv::Module>& /*module*/) override {}

private:
    std::string path_;
};

/// Null unless it is a regular file of whole words that starts as a binary does. A pipe is left unread.
std::shared_ptr<const spirv::Module> readPlainBinary(const std::string& path) {
    std::error_code notRegular;
    const std::uintmax_t size = std::filesystem::file_size(path, notRegular);
    if (path == "-" || isResource(path) || notRegular || size > mostPlainBytes || size % sizeof(spirv::Word) != 0) {
        return nullptr;
    }
    std::vector<spirv::Word> words(size / sizeof(spirv::Word));
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(size)) ||
        !spirv::looksLikeBinary(std::as_bytes(std::span(words)))) {
        return nullptr;
    }
    return std::make_shared<spirv::Module>(std::move(words));
}

} // namespace

InputFile readInputFile(const std::string& path, const source::CompileOptions& options) {
    InputFile file{.origin = std::make_shared<BinaryOrigin>(path)};
    try {
        file.module = readPlainBinary(path);
    } catch (const Error& error) {
        file.diagnostics.push_back(error.diagnostic());
        return file;
    }
    if (!file.module) {
        return qtPart().readFile(path, options);
    }
    file.diagnostics.assign(file.module->problems().begin(), file.module->problems().end());
    return file;
}

} // namespace phiscope::cli
