#include "app/window/editing_commands.h"

#include "app/document/editing.h"
#include "app/files/shader_file.h"
#include "app/files/whole_file.h"
#include "app/window/commands.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace phiscope::app {
namespace {

QString askWhereToSave(QWidget* window, const QString& path) {
    if (isUntitled(path)) {
        // The ending tells the language and a shader's stage.
        const QFileInfo name(path);
        return askWhereToWrite(window, EditingCommands::tr("Save the source"), name.baseName(), u'.' + name.suffix());
    }
    const QString suggested =
        path.startsWith(":/") || path == "-" ? QDir::current().filePath(QFileInfo(path).fileName()) : path;
    return QFileDialog::getSaveFileName(window, EditingCommands::tr("Save the source"), suggested);
}

/// New files share their names, so each is known by the first line that was typed in it.
QString labelOf(const Draft& draft) {
    if (!isUntitled(draft.path)) {
        return QDir::toNativeSeparators(draft.path);
    }
    constexpr qsizetype longestExcerpt = 40;
    const QString name = QFileInfo(draft.path).fileName();
    const QStringList starter = draft.savedText.split(u'\n');
    for (const QString& line : draft.text.split(u'\n')) {
        if (!line.trimmed().isEmpty() && !starter.contains(line)) {
            return name + ": " + line.simplified().left(longestExcerpt);
        }
    }
    return name;
}

int askAboutEdits(QWidget* window, const QString& path, QMessageBox::StandardButtons buttons) {
    QMessageBox box(QMessageBox::Warning, EditingCommands::tr("Unsaved edits"),
                    EditingCommands::tr("Your edits to %1 cannot be kept for next time. Save them now?")
                        .arg(QFileInfo(path).fileName()),
                    buttons, window);
    box.setTextFormat(Qt::PlainText);
    return box.exec();
}

} // namespace

EditingCommands::EditingCommands(Editing& editing, QMenu& menu, QAction* before, QWidget* window)
    : QObject(window), editing_(editing), window_(window), drafts_(new QMenu(tr("Open &unsaved edits"), &menu)) {
    const QList<QAction*> commands{
        addCommand(menu, "reload", tr("Re&load"), Qt::Key_F5, [&editing] { editing.reload(); }),
        menu.addSeparator(),
        addCommand(menu, "save", tr("&Save"), QKeySequence::Save,
                   [this] {
                       if (!editing_.isEditable()) {
                           emit projectWanted();
                       } else if (editing_.hasFile()) {
                           editing_.save();
                       } else {
                           saveAs();
                       }
                   }),
        addCommand(menu, "saveAs", tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { saveAs(); }),
        addCommand(menu, "discardEdits", tr("&Discard edits"), {}, [&editing] { editing.discardEdits(); }),
        menu.addMenu(drafts_),
    };
    menu.insertActions(before, commands);
    drafts_->setObjectName("drafts");
    const auto enable = [&editing, commands] {
        commands[0]->setEnabled(!editing.path().isEmpty() && editing.path() != "-");
        commands[2]->setEnabled(!editing.path().isEmpty());
        commands[3]->setEnabled(editing.isEditable());
        commands[4]->setEnabled(editing.hasUnsavedEdits());
    };
    enable();
    connect(&editing, &Editing::stateChanged, this, enable);
    connect(&editing, &Editing::draftStranded, this, &EditingCommands::rescue, Qt::QueuedConnection);
    connect(&menu, &QMenu::aboutToShow, this, &EditingCommands::listDrafts);
}

bool EditingCommands::saveAs() {
    const QString path = askWhereToSave(window_, editing_.path());
    return !path.isEmpty() && editing_.saveAs(path);
}

void EditingCommands::listDrafts() {
    drafts_->clear();
    for (const Draft& draft : KeptDraft::waiting()) {
        drafts_->addAction(literalLabel(labelOf(draft)), this, [this, draft] { editing_.resume(draft); });
    }
    drafts_->setEnabled(!drafts_->isEmpty());
}

bool EditingCommands::mayClose() {
    if (editing_.keepEdits().isEmpty()) {
        return true;
    }
    const int answer =
        askAboutEdits(window_, editing_.path(), QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && saveAs());
}

void EditingCommands::rescue(const Draft& draft) {
    const QByteArray bytes = draft.text.toUtf8();
    while (askAboutEdits(window_, draft.path, QMessageBox::Save | QMessageBox::Discard) != QMessageBox::Discard) {
        const QString path = askWhereToSave(window_, draft.path);
        if (path.isEmpty()) {
            continue;
        }
        const QString failure = writeWholeFile(path, bytes);
        if (failure.isEmpty()) {
            return;
        }
        QMessageBox::warning(window_, tr("Unsaved edits"), tr("Cannot save there: %1.").arg(failure));
    }
}

} // namespace phiscope::app
