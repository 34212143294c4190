#include "app/window/project_commands.h"

#include "app/document/document.h"
#include "app/document/exports.h"
#include "app/window/chain_commands.h"
#include "app/window/commands.h"
#include "app/window/panes.h"
#include "views/common/breakpoints.h"
#include "views/common/notes.h"
#include "views/graph/graph_pane.h"
#include "views/notes/notes_pane.h"
#include "views/preview/preview_pane.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>

namespace phiscope::app {
namespace {

/// Empty for a file that cannot be read.
QByteArray digestOfFile(const QString& path) {
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha1);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) && hash.addData(&file) ? hash.result()
                                                                                             : QByteArray();
}

} // namespace

ProjectCommands::ProjectCommands(Document& document, Panes& panes, QMenu& menu, QAction* before, QWidget* window)
    : QObject(window), document_(document), panes_(panes), window_(window), kept_(document) {
    const QList<QAction*> commands{
        addCommand(menu, "saveProject", tr("Save pro&ject"), Qt::CTRL | Qt::ALT | Qt::Key_S, [this] { save(); }),
        addCommand(menu, "saveProjectAs", tr("Save projec&t as…"), {}, [this] { saveAs(); })};
    menu.insertActions(before, commands);
    views::Workspace& workspace = document.workspace();
    for (QAction* command : commands) {
        command->setEnabled(false);
        connect(&workspace, &views::Workspace::moduleChanged, command,
                [&workspace, command] { command->setEnabled(workspace.module() != nullptr); });
    }
    const auto markUnsaved = [this] {
        hasUnsavedNotes_ = true;
        emit stateChanged();
    };
    connect(&workspace.notes(), &views::Notes::edited, this, markUnsaved);
    connect(&kept_, &KeptNotes::merged, this, markUnsaved);
    connect(&kept_, &KeptNotes::troubled, this, &ProjectCommands::troubled, Qt::QueuedConnection);
    connect(&kept_, &KeptNotes::loaded, this, &ProjectCommands::onNotesLoaded);
    connect(&document, &Document::aboutToOpen, this, &ProjectCommands::onAboutToOpen);
    connect(&document, &Document::opened, this, &ProjectCommands::onOpened);
    connect(&document, &Document::translated, this, [this] {
        if (std::exchange(awaitsTranslation_, false) && document_.workspace().hasTranslation()) {
            restorePlace(*document_.file().project);
        }
    });
}

Project ProjectCommands::capture() const {
    const views::Workspace& workspace = document_.workspace();
    const ShaderFile& file = document_.file();
    Project project{.name = file.shaderName(),
                    .module = workspace.module(),
                    .source = file.project ? file.project->source : file.text,
                    .passes = document_.builtInPasses(),
                    .topic = document_.topic(),
                    .environment = document_.environment(),
                    .inputs = panes_.view<views::PreviewPane>().inputs(),
                    .notes = workspace.notes().stored(),
                    .function = workspace.function(),
                    .graph = panes_.view<views::GraphPane>().choice(),
                    .chain = captureChain(panes_)};
    for (const views::Breakpoints::Entry& entry : workspace.breakpoints().all()) {
        project.breakpoints.push_back({entry.text, entry.isOn});
    }
    if (workspace.hasTranslation()) {
        const report::Anchors anchors(workspace.translation());
        if (workspace.step() != workspace.history().lastStep()) {
            project.step = anchors.of({.step = workspace.step()});
        }
        if (workspace.selection() != text::Ref()) {
            project.selection = anchors.of({workspace.selection()});
        }
    }
    return project;
}

void ProjectCommands::save() {
    if (!document_.workspace().module()) {
        return;
    }
    if (path_.isEmpty()) {
        saveAs();
    } else if (const QByteArray digest = digestOfFile(path_); !digest.isEmpty() && digest != digest_) {
        askAboutConflict();
    } else {
        saveTo(path_);
    }
}

void ProjectCommands::askAboutConflict() {
    const QString path = path_;
    QMessageBox box(
        QMessageBox::Warning, tr("The project has changed"),
        tr("%1 has changed on disk since this window last read or saved it.").arg(QFileInfo(path).fileName()),
        QMessageBox::Cancel, window_);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* overwrite = box.addButton(tr("Save mine over it"), QMessageBox::DestructiveRole);
    const QPushButton* load = box.addButton(tr("Load it and add my notes"), QMessageBox::ActionRole);
    box.setDefaultButton(box.addButton(tr("Save as…"), QMessageBox::AcceptRole));
    box.exec();
    // A file that was being read may have arrived meanwhile.
    if (path != path_) {
        return;
    }
    if (box.clickedButton() == overwrite) {
        saveTo(path);
    } else if (box.clickedButton() == load) {
        kept_.bringAlongTo(path);
        document_.open(path);
    } else if (box.clickedButton() == box.defaultButton()) {
        saveAs();
    }
}

void ProjectCommands::saveAs() {
    const QString path = askWhereToWrite(window_, tr("Save the project"), document_.file().path, ".phiscope");
    if (!path.isEmpty() && document_.workspace().module()) {
        saveTo(path);
    }
}

void ProjectCommands::saveTo(const QString& path) {
    kept_.keep();
    const QString failure = writeWhole(path, writeProject(capture()));
    // After what keeping had to say, which no longer holds once a project has the notes.
    QMetaObject::invokeMethod(this, [this, failure] { emit troubled(failure); }, Qt::QueuedConnection);
    if (!failure.isEmpty()) {
        return;
    }
    path_ = path;
    digest_ = digestOfFile(path);
    kept_.handOverTo(path);
    hasUnsavedNotes_ = false;
    emit stateChanged();
    emit remarked(tr("Saved %1").arg(QFileInfo(path).fileName()));
    emit saved(path);
}

bool ProjectCommands::mayClose() {
    if (!kept_.keep() && !mayLose(document_.file().path, capture())) {
        return false;
    }
    const std::map<QString, Project> stranded = kept_.stranded();
    return std::ranges::all_of(stranded, [this](const auto& each) { return mayLose(each.first, each.second); });
}

/// Unless the user cancels, the project is saved or given up.
bool ProjectCommands::mayLose(const QString& path, const Project& project) {
    QMessageBox box(QMessageBox::Warning, tr("Unsaved notes"),
                    tr("Your notes on %1 cannot be kept for next time. Save them as a project now?")
                        .arg(QFileInfo(path).fileName()),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    box.setTextFormat(Qt::PlainText);
    if (const int answer = box.exec(); answer != QMessageBox::Save) {
        return answer == QMessageBox::Discard;
    }
    const QString target = askWhereToWrite(window_, tr("Save the project"), path, ".phiscope");
    if (target.isEmpty()) {
        return false;
    }
    const QString failure = writeWhole(target, writeProject(project));
    emit troubled(failure);
    return failure.isEmpty();
}

void ProjectCommands::onAboutToOpen() {
    graph::Choice choice = panes_.view<views::GraphPane>().choice();
    gpu::Inputs inputs = panes_.view<views::PreviewPane>().inputs();
    if (!document_.hasBorrowedSettings()) {
        ownOverlays_ = choice.overlays;
        ownMesh_ = inputs.mesh;
        return;
    }
    choice.overlays = ownOverlays_;
    panes_.view<views::GraphPane>().setChoice(choice);
    if (std::exchange(inputs.mesh, ownMesh_) != ownMesh_) {
        panes_.view<views::PreviewPane>().setInputs(inputs);
    }
}

void ProjectCommands::onOpened() {
    const ShaderFile& file = document_.file();
    path_ = file.project ? file.path : QString();
    digest_ = file.project ? digestOfFile(path_) : QByteArray();
    awaitsTranslation_ = file.project != nullptr;
    if (file.project) {
        panes_.view<views::PreviewPane>().setInputs(file.project->inputs);
        for (const Project::Breakpoint& breakpoint : file.project->breakpoints) {
            document_.workspace().breakpoints().restore(breakpoint.text, breakpoint.isOn);
        }
    }
    emit stateChanged();
}

void ProjectCommands::onNotesLoaded(bool wereKept) {
    const std::shared_ptr<const Project>& project = document_.file().project;
    const views::Notes& notes = document_.workspace().notes();
    hasUnsavedNotes_ = project && notes.stored() != project->notes;
    if (wereKept && (project ? hasUnsavedNotes_ : !notes.all().empty())) {
        emit remarked(tr("Your notes are as you left them. Save the project to share them"));
    }
    if (!notes.all().empty()) {
        panes_.of<views::NotesPane>().bringForward();
    }
}

void ProjectCommands::restorePlace(const Project& project) {
    views::Workspace& workspace = document_.workspace();
    const report::Anchors anchors(workspace.translation());
    if (project.step) {
        workspace.seek(anchors.find({*project.step}).step);
    }
    if (project.selection) {
        workspace.select(anchors.find({*project.selection}).ref);
    }
    workspace.setFunction(project.function);
    panes_.view<views::GraphPane>().setChoice(project.graph);
}

} // namespace phiscope::app
