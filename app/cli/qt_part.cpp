#include "app/cli/qt_part.h"

#include "app/files/chain_files.h"
#include "app/files/plugins.h"
#include "app/files/project.h"
#include "app/files/shader_file.h"

#include <QFileInfo>

namespace phiscope::cli {
namespace {

class ShaderFileOrigin : public FileOrigin {
public:
    explicit ShaderFileOrigin(app::ShaderFile file) : file_(std::move(file)) {}

    std::string shaderName() const override { return file_.shaderName(); }
    Diagnostic locate(const Diagnostic& diagnostic) const override { return file_.locate(diagnostic); }
    std::string describe(const Diagnostic& diagnostic) const override { return file_.describe(diagnostic); }
    void replaceModule(const std::shared_ptr<const spirv::Module>& module) override { file_.module = module; }

private:
    app::ShaderFile file_;
};

InputFile readAnyForm(const std::string& path, const source::CompileOptions& options) {
    app::ShaderFile loaded = app::loadShaderFile(QString::fromStdString(path), options);
    InputFile file{
        .text = loaded.text, .module = loaded.module, .diagnostics = loaded.diagnostics, .project = loaded.project};
    if (loaded.project) {
        file.savedPasses = loaded.project->passes;
        file.savedEnvironment = loaded.project->environment;
    }
    file.origin = std::make_shared<ShaderFileOrigin>(std::move(loaded));
    return file;
}

bool isFolderToQt(const std::string& path) {
    return QFileInfo(QString::fromStdString(path)).isDir();
}

constexpr QtPart thisPart{.dump = dumpCommand,
                          .run = runCommand,
                          .render = renderCommand,
                          .verify = verifyCommand,
                          .lint = lintCommand,
                          .isa = isaCommand,
                          .diff = diffCommand,
                          .blame = blameCommand,
                          .reduce = reduceCommand,
                          .study = studyCommand,
                          .readFile = readAnyForm,
                          .isFolder = isFolderToQt,
                          .shadersInFolder = app::shadersInFolder,
                          .loadPlugins = app::loadPlugins};

} // namespace
} // namespace phiscope::cli

const phiscope::cli::QtPart* phiscopeQtPart() {
    return &phiscope::cli::thisPart;
}
