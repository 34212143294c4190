#include "app/document/editing.h"
#include "app/document/examples.h"
#include "app/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("phiscope");
    QApplication::setApplicationName("phiscope");
    QApplication::setApplicationDisplayName("phiscope");
    QApplication::setApplicationVersion(PHISCOPE_VERSION);

    QCommandLineParser arguments;
    arguments.setApplicationDescription("Step through a shader's translation from SPIR-V to SSA.");
    arguments.addPositionalArgument(
        "FILE", "A SPIR-V binary, SPIR-V assembly, GLSL or HLSL. Without one, your unsaved edits or an example open.",
        "[FILE]");
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.process(application);
    if (arguments.positionalArguments().size() > 1) {
        arguments.showHelp(2);
    }

    phiscope::app::MainWindow window;
    window.show();
    const auto drafts = phiscope::app::KeptDraft::waiting();
    if (arguments.positionalArguments().isEmpty() && !drafts.empty()) {
        window.editing().resume(drafts.front());
    } else {
        window.document().open(arguments.positionalArguments().value(0, phiscope::app::examples().front().path));
    }
    return QApplication::exec();
}
