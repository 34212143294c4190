#include "app/window/file_menu.h"

#include "app/document/document.h"
#include "app/document/examples.h"
#include "app/window/commands.h"
#include "app/window/compile_options_dialog.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMimeData>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace phiscope::app {
namespace {

constexpr qsizetype mostRecentFiles = 10;

QStringList recentFiles() {
    return QSettings().value("recentFiles").toStringList();
}

QDir lastFolder() {
    return recentFiles().isEmpty() ? QDir::current() : QFileInfo(recentFiles().front()).dir();
}

} // namespace

FileMenu::FileMenu(Document& document, QWidget* window) : QMenu(tr("&File"), window), document_(document) {
    addCommand(*this, "open", tr("&Open…"), QKeySequence::Open, [this] { chooseFile(); })->setIconText(tr("Open"));
    addCommand(*this, "openClipboard", tr("Open from &clipboard"), Qt::CTRL | Qt::SHIFT | Qt::Key_V,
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
                            document_.file().format == ShaderFormat::Hlsl);
    };
    connect(&document, &Document::opened, this, enableOptions);
    connect(&document, &Document::revised, this, enableOptions);
    addSeparator()->setObjectName("beforeExport");
    export_ = addMenu(tr("&Export"));
    addCommand(*export_, "exportDump", tr("Annotated &dump of this step…"), Qt::CTRL | Qt::Key_D,
               [this] { chooseExport(ExportKind::Dump); });
    addCommand(*export_, "exportSpirv", tr("Emitted &SPIR-V…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E,
               [this] { chooseExport(ExportKind::Spirv); });
    addSeparator();
    addCommand(*this, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [window] { window->close(); });

    recent_->setObjectName("recentFiles");
    for (const auto& [menu, name] : {std::pair(examples_, "examples"), {export_, "export"}}) {
        menu->menuAction()->setObjectName(name);
        menu->menuAction()->setIconVisibleInMenu(false);
    }
    export_->setEnabled(false);
    connect(&document, &Document::opened, this, &FileMenu::remember);
    connect(&document, &Document::renamed, this, &FileMenu::remember);
    connect(&document.workspace(), &views::Workspace::translationChanged, this,
            [this] { export_->setEnabled(document_.workspace().hasTranslation()); });
    listRecentFiles();
}

void FileMenu::addButtonsTo(QToolBar& bar) const {
    addButton(bar, findChild<QAction*>("open"), true);
    for (const QMenu* menu : {examples_, export_}) {
        addButton(bar, menu->menuAction(), true)->setPopupMode(QToolButton::InstantPopup);
    }
}

void FileMenu::chooseFile() {
    const QString shaders =
        "*.spv *.spvasm *.glsl *.hlsl *.vert *.frag *.comp *.geom *.tesc *.tese *.mesh *.task *.rgen "
        "*.rint *.rahit *.rchit *.rmiss *.rcall";
    const QString path = QFileDialog::getOpenFileName(parentWidget(), tr("Open a shader"), lastFolder().path(),
                                                      tr("Shaders (%1);;All files (*)").arg(shaders), nullptr,
                                                      QFileDialog::HideNameFilterDetails);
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
        emit document_.refused(
            tr("The clipboard holds no text. Copy GLSL, HLSL, SPIR-V assembly or SPIR-V's words in hex."));
    } else {
        document_.openContent(clipboardPath(text), text);
    }
}

void FileMenu::chooseCompileOptions() {
    auto* dialog = new CompileOptionsDialog(document_.file().options, parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { document_.setCompileOptions(dialog->options()); });
    dialog->open();
}

void FileMenu::chooseExport(ExportKind kind) {
    const bool isDump = kind == ExportKind::Dump;
    const QString name = QFileInfo(document_.file().path).fileName() + (isDump ? ".dump.txt" : ".emitted.spv");
    const QString path = QFileDialog::getSaveFileName(
        parentWidget(), isDump ? tr("Export the annotated dump") : tr("Export the emitted SPIR-V"),
        lastFolder().filePath(name), isDump ? tr("Text (*.txt)") : tr("SPIR-V binary (*.spv)"));
    if (!path.isEmpty()) {
        exportAs(kind, path);
    }
}

void FileMenu::exportAs(ExportKind kind, const QString& path) {
    const views::Workspace& workspace = document_.workspace();
    if (!workspace.hasTranslation()) {
        emit exported(path + tr(": error: there is no translation to export"));
        return;
    }
    const auto work = [path, kind, translated = workspace.translated(), step = workspace.step()](
                          const auto& /*ticket*/) { return exportTo(path, kind, *translated, step); };
    exporting_.remove_if([](const views::LatestJob& job) { return !job.isRunning(); });
    exporting_.emplace_back().start(work, [this](const QString& error) { emit exported(error); });
}

void FileMenu::saveRepaired(const QByteArray& assembly) {
    const QString name = QFileInfo(document_.file().path).completeBaseName() + ".repaired.spvasm";
    const QString path = QFileDialog::getSaveFileName(parentWidget(), tr("Save the repaired module"),
                                                      lastFolder().filePath(name), tr("SPIR-V assembly (*.spvasm)"));
    if (path.isEmpty()) {
        return;
    }
    const QString error = writeWhole(path, assembly);
    if (error.isEmpty()) {
        document_.open(path);
    }
    emit exported(error);
}

void FileMenu::remember() {
    const QString& path = document_.file().path;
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
