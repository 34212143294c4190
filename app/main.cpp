#include "app/files/plugins.h"
#include "app/window/chain_commands.h"
#include "app/window/main_window.h"
#include "core/base/version.h"
#include "core/source/glsl.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace {

std::vector<std::string> valuesOf(const QCommandLineParser& arguments, const QString& option) {
    std::vector<std::string> values;
    for (const QString& value : arguments.values(option)) {
        values.push_back(value.toStdString());
    }
    return values;
}

phiscope::source::CompileOptions compileOptionsOf(const QCommandLineParser& arguments) {
    return {.stage = arguments.value("stage").toStdString(),
            .includeFolders = valuesOf(arguments, "I"),
            .defines = valuesOf(arguments, "D"),
            .entryPoint = arguments.value("entry").toStdString()};
}

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

} // namespace

int main(int argc, char** argv) {
    // Qt aborts where it finds no display, and --help needs none.
    if (!hasDisplay()) {
        qputenv("QT_QPA_PLATFORM", "minimal");
    }
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("phiscope");
    QApplication::setApplicationName("phiscope");
    QApplication::setApplicationDisplayName("phiscope");
    QApplication::setDesktopFileName("phiscope");
    QApplication::setApplicationVersion(phiscope::releaseVersion());

    QCommandLineParser arguments;
    arguments.setApplicationDescription("Step through a shader's translation from SPIR-V to SSA.");
    arguments.addPositionalArgument(
        "FILE",
        "SPIR-V as a binary, in hex or as assembly, GLSL, HLSL, a project or a lesson. Without one, your "
        "unsaved edits or an example open. Several, or a folder of them, open as a chain in which to find a "
        "miscompile.",
        "[FILE...]");
    arguments.addOptions({{"stage", "The stage of GLSL or HLSL, such as vert, frag or comp.", "STAGE"},
                          {"I", "Look for included files here too.", "FOLDER"},
                          {"D", "Define a macro in GLSL or HLSL.", "NAME[=VALUE]"},
                          {"entry", "The function where HLSL starts.", "NAME"},
                          {"plugin", "Load the passes of a shared library, and run them too.", "FILE.so"}});
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.process(application);
    const phiscope::source::CompileOptions options = compileOptionsOf(arguments);
    std::vector<phiscope::passes::Definition> ownPasses;
    try {
        phiscope::source::checkOptions(options);
        ownPasses = phiscope::app::loadPlugins(valuesOf(arguments, "plugin"));
    } catch (const phiscope::Error& error) {
        fmt::print(stderr, "phiscope: error: {}\n", error.what());
        return 2;
    }
    if (QApplication::platformName() == "minimal") {
        fmt::print(stderr, "phiscope: error: there is no display: phiscope-cli does the same work without one\n");
        return 1;
    }

    phiscope::app::MainWindow window;
    window.document().setOwnPasses(std::move(ownPasses));
    if (arguments.positionalArguments().isEmpty()) {
        window.openWithoutFile();
    } else if (arguments.positionalArguments().size() > 1 ||
               QFileInfo(arguments.positionalArguments().front()).isDir()) {
        window.chains().open(arguments.positionalArguments(), options);
    } else {
        window.document().open(arguments.positionalArguments().front(), options);
    }
    window.show();
    return QApplication::exec();
}
