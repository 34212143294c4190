#include "app/window/file_menu.h"

#include "app/document/document.h"
#include "app/document/examples.h"
#include "app/window/commands.h"
#include "app/window/compile_options_dialog.h"

#include "app/document/exports.h"
#include "core/source/glsl.h"
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMimeData>
#include <QResource>
#include <QSettings>

namespace phiscope::app {
namespace {

constexpr qsizetype mostRecentFiles = 10;

} // namespace

FileMenu::FileMenu(Document& document, QMenu* exports, QWidget* window)
    : QMenu(tr("&File"), window), document_(document), export_(exports) {
    QMenu& starters = *addMenu(tr("&New"));
    addCommand(starters, "newShader", tr("&Shader"), {}, [this] { openStarter("untitled.frag"); });
    addCommand(starters, "newFunction", tr("Bare &function, in C's style"), {}, [this] { openStarter("untitled.c"); });
    addCommand(starters, "newTac", tr("&Three-address code"), {}, [this] { openStarter("untitled.tac"); });
    addCommand(*this, "open", tr("&Open…"), QKeySequence::Open, [this] { chooseFile(); })->setIconText(tr("Open"));
    addCommand(*this, "openClipboard", tr("Open from &clipboard"), Qt::CTRL | Qt::ALT | Qt::Key_V,
               [this] { openClipboard(); });
    recent_ = addMenu(tr("Open &recent"));
    examples_ = addMenu(tr("E&xamples"));
    for (const Example& example : examples()) {
        examples_->addAction(example.title + u'\t' + example.shows, this,
                             [this, example] { document_.open(example.path); });
    }
    QAction* options = addCommand(*this, "compileOptions", tr("Compile o&ptions…"), Qt::CTRL | Qt::Key_Comma,
                                  [this] { chooseCompileOptions(); });
    options->setEnabled(false);
    const auto enableOptions = [this, options] {
        options->setEnabled(document_.file().format == ShaderFormat::Glsl ||
                            document_.file().format == ShaderFormat::Hlsl ||
                            document_.file().format == ShaderFormat::BareFunction);
    };
    connect(&document, &Document::opened, this, enableOptions);
    connect(&document, &Document::revised, this, enableOptions);
    addSeparator()->setObjectName("beforeExport");
    addMenu(export_);
    addSeparator();
    addCommand(*this, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [window] { window->close(); });

    recent_->setObjectName("recentFiles");
    examples_->menuAction()->setObjectName("examples");
    examples_->menuAction()->setIconVisibleInMenu(false);
    for (const auto signal : {&Document::opened, &Document::renamed}) {
        connect(&document, signal, this, [this] { remember(document_.file().path); });
    }
    connect(&document, &Document::lessonWanted, this, &FileMenu::remember);
    listRecentFiles();
}

void FileMenu::openStarter(const QString& name) {
    document_.openContent(untitledPath(name), QResource(":/starters/" + name).uncompressedData());
}

void FileMenu::chooseFile() {
    const QString shaders =
        "*.phiscope *.md *.spv *.spvasm *.glsl *.hlsl *.vert *.frag *.comp *.geom *.tesc *.tese *.mesh *.task *.rgen "
        "*.rint *.rahit *.rchit *.rmiss *.rcall *.tac *.c";
    const QString path = QFileDialog::getOpenFileName(parentWidget(), tr("Open a shader"), lastFolder(),
                                                      tr("Code, projects and lessons (%1);;All files (*)").arg(shaders),
                                                      nullptr, QFileDialog::HideNameFilterDetails);
    if (!path.isEmpty()) {
        document_.open(path);
    }
}

void FileMenu::openClipboard() {
    const QMimeData* copied = QGuiApplication::clipboard()->mimeData();
    const QByteArray text = QGuiApplication::clipboard()->text().toUtf8();
    if (copied != nullptr && copied->urls().value(0).isLocalFile()) {
        document_.open(copied->urls().front().toLocalFile());
    } else if (text.trimmed().isEmpty()) {
        emit document_.refused(tr("The clipboard holds no text. Copy GLSL, HLSL, a C function, three-address code, "
                                  "SPIR-V assembly or SPIR-V's words in hex."));
    } else {
        const std::string pasted = text.toStdString();
        const bool isGlsl = source::looksLikeGlsl(pasted, {}) && !source::looksLikeHlsl(pasted, {});
        document_.openContent(clipboardPath(text), text, {.stage = isGlsl ? source::guessStage(pasted) : ""});
    }
}

void FileMenu::chooseCompileOptions() {
    auto* dialog = new CompileOptionsDialog(document_.file().options, parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { document_.setCompileOptions(dialog->options()); });
    dialog->open();
}

void FileMenu::saveRepaired(const QByteArray& assembly) {
    const QString path = askWhereToWrite(parentWidget(), tr("Save the repaired module"),
                                         QFileInfo(document_.file().path).completeBaseName(), ".repaired.spvasm");
    if (path.isEmpty()) {
        return;
    }
    const QString error = writeWhole(path, assembly);
    if (error.isEmpty()) {
        document_.open(path);
    } else {
        emit document_.refused(error);
    }
}

void FileMenu::remember(const QString& path) {
    if (path.startsWith(":/") || path == "-") {
        return;
    }
    QStringList files = recentFiles();
    files.prepend(QFileInfo(path).absoluteFilePath());
    files.removeDuplicates();
    QSettings().setValue("recentFiles", files.mid(0, mostRecentFiles));
    listRecentFiles();
}

void FileMenu::listRecentFiles() {
    recent_->clear();
    for (const QString& path : recentFiles()) {
        recent_->addAction(literalLabel(QDir::toNativeSeparators(path)), this, [this, path] { document_.open(path); });
    }
    recent_->setEnabled(!recent_->isEmpty());
}

} // namespace phiscope::app
