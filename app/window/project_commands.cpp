#include "app/window/project_commands.h"

#include "app/document/document.h"
#include "app/document/exports.h"
#include "app/window/commands.h"
#include "app/window/pane.h"
#include "app/window/panes.h"
#include "views/common/breakpoints.h"
#include "views/common/notes.h"
#include "views/graph/graph_pane.h"
#include "views/preview/preview_pane.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QMenu>
#include <QMessageBox>
#include <QStandardPaths>

namespace phiscope::app {
namespace {

QString keptNotesOf(const QString& path) {
    const QByteArray key =
        QCryptographicHash::hash(QFileInfo(path).absoluteFilePath().toUtf8(), QCryptographicHash::Sha1);
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/notes/" + key.toHex() +
           ".phiscope";
}

} // namespace

ProjectCommands::ProjectCommands(Document& document, Panes& panes, QMenu& menu, QAction* before, QWidget* window)
    : QObject(window), document_(document), panes_(panes), window_(window) {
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
    keeping_.setSingleShot(true);
    keeping_.setInterval(std::chrono::milliseconds(500));
    connect(&keeping_, &QTimer::timeout, this, &ProjectCommands::keepNotes);
    connect(&workspace.notes(), &views::Notes::edited, this, [this, &workspace] {
        unkept_ = {
            keptNotesOf(document_.file().path),
            {.name = document_.file().shaderName(), .module = workspace.module(), .notes = workspace.notes().stored()}};
        keeping_.start();
        hasUnsavedNotes_ = true;
        emit stateChanged();
    });
    connect(&document, &Document::renamed, &workspace.notes(), [&workspace] {
        if (!workspace.notes().all().empty()) {
            emit workspace.notes().edited();
        }
    });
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
                    .passes = document_.passes(),
                    .environment = document_.environment(),
                    .inputs = panes_.preview().inputs(),
                    .notes = workspace.notes().stored(),
                    .function = workspace.function(),
                    .graph = panes_.graph().choice()};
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
    if (document_.workspace().module()) {
        path_.isEmpty() ? saveAs() : saveTo(path_);
    }
}

void ProjectCommands::saveAs() {
    const QString path = askWhereToWrite(window_, tr("Save the project"), document_.file().path, ".phiscope");
    if (!path.isEmpty()) {
        saveTo(path);
    }
}

void ProjectCommands::saveTo(const QString& path) {
    const QString failure = writeWhole(path, writeProject(capture()));
    emit troubled(failure);
    if (!failure.isEmpty()) {
        return;
    }
    path_ = path;
    if (!keepNotes()) {
        unkept_.reset();
        emit troubled({});
    }
    QFile::remove(keptNotesOf(path));
    hasUnsavedNotes_ = false;
    emit stateChanged();
    emit remarked(tr("Saved %1").arg(QFileInfo(path).fileName()));
    emit saved(path);
}

bool ProjectCommands::keepNotes() {
    keeping_.stop();
    if (!unkept_) {
        return true;
    }
    QFileInfo(unkept_->first).dir().mkpath(".");
    if (const QString failure = writeWhole(unkept_->first, writeProject(unkept_->second)); !failure.isEmpty()) {
        emit troubled(tr("Your notes cannot be kept for next time, so save them as a project. %1").arg(failure));
        return false;
    }
    unkept_.reset();
    return true;
}

bool ProjectCommands::mayClose() {
    if (keepNotes()) {
        return true;
    }
    const auto answer = QMessageBox::warning(window_, tr("Unsaved notes"),
                                             tr("Your notes cannot be kept for next time. Save them as a project now?"),
                                             QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    if (answer == QMessageBox::Save) {
        saveAs();
    }
    return answer == QMessageBox::Discard || !unkept_;
}

void ProjectCommands::onOpened() {
    keepNotes();
    const ShaderFile& file = document_.file();
    path_ = file.project ? file.path : QString();
    awaitsTranslation_ = file.project != nullptr;
    views::Notes& notes = document_.workspace().notes();
    const QFileInfo keptFile(keptNotesOf(file.path));
    const std::shared_ptr<const Project> kept =
        file.module && keptFile.exists() ? loadShaderFile(keptFile.filePath()).project : nullptr;
    // Kept notes stand for the project's own, unless someone has written the project since.
    if (file.project && (!kept || keptFile.lastModified() <= QFileInfo(file.path).lastModified())) {
        notes.take(file.project->notes, file.module);
    }
    if (kept) {
        notes.take(kept->notes, kept->module);
    }
    if (file.project) {
        panes_.preview().setInputs(file.project->inputs);
        for (const Project::Breakpoint& breakpoint : file.project->breakpoints) {
            document_.workspace().breakpoints().restore(breakpoint.text, breakpoint.isOn);
        }
    }
    hasUnsavedNotes_ = file.project && notes.stored() != file.project->notes;
    emit stateChanged();
    if (kept && (hasUnsavedNotes_ || (!file.project && !kept->notes.empty()))) {
        emit remarked(tr("Your notes are as you left them. Save the project to share them"));
    }
    if (!notes.all().empty()) {
        panes_["notes"].bringForward();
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
    panes_.graph().setChoice(project.graph);
}

} // namespace phiscope::app
