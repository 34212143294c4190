#include "views/notes/notes_pane.h"

#include "views/common/notes.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/lines/line_view.h"
#include "views/notes/notes_model.h"

#include <QAction>
#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace phiscope::views {

NotesPane::NotesPane(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), model_(new NotesModel(workspace)), editing_(new QWidget),
      editor_(new QPlainTextEdit) {
    auto* list = new LineView(model_);
    list->setAccessibleName(tr("All notes"));
    editor_->setObjectName("noteEditor");
    editor_->setAccessibleName(tr("Text of the note"));
    editor_->setPlaceholderText(tr("Write here. With no text, it is a bookmark."));
    editor_->setTabChangesFocus(true);
    editor_->setFixedHeight(84);
    auto* done = new QPushButton(tr("Done"));
    done->setToolTip(tr("Close the editor (Ctrl+Enter)"));
    done->setShortcut(Qt::CTRL | Qt::Key_Return);
    auto* remove = new QPushButton(tr("Remove"));
    remove->setObjectName("removeNote");

    auto* buttons = new QVBoxLayout;
    buttons->addWidget(done);
    buttons->addWidget(remove);
    buttons->addStretch();
    auto* row = new QHBoxLayout(editing_);
    row->setContentsMargins(6, 4, 6, 6);
    row->addWidget(editor_, 1);
    row->addLayout(buttons);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(list, 1);
    column->addWidget(editing_);
    setFocusProxy(list);

    connect(model_, &NotesModel::chosen, this, &NotesPane::edit, Qt::QueuedConnection);
    connect(editor_, &QPlainTextEdit::textChanged, this, [this] {
        if (open_) {
            workspace_.notes().setText(*open_, editor_->toPlainText().toStdString());
        }
    });
    connect(done, &QPushButton::clicked, this, [this] {
        setFocus();
        edit({});
    });
    connect(remove, &QPushButton::clicked, this, [this] {
        if (const std::optional<std::size_t> number = open_) {
            edit({});
            workspace_.notes().remove(*number);
        }
    });
    // Another window may remove a note while this one's editor is open.
    connect(&workspace.notes(), &Notes::removed, this, [this](std::size_t number) {
        if (open_ == number) {
            edit({});
        } else if (open_ > number) {
            open_ = *open_ - 1;
            model_->setOpen(open_);
        }
    });
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        if (!workspace_.isRevision()) {
            edit({});
        }
    });
    addActions();
    edit({});
}

void NotesPane::addActions() {
    const auto add = [this](const char* name, const QString& text, const QKeySequence& key, auto run) {
        QAction* action = addAction(text, key, this, run);
        action->setObjectName(name);
        action->setEnabled(false);
        connect(&workspace_, &Workspace::translationChanged, action,
                [this, action] { action->setEnabled(workspace_.hasTranslation()); });
    };
    add("note", tr("Write a &note"), Qt::CTRL | Qt::Key_N, [this] { write(targetAtHand()); });
    add("noteOnStep", tr("Write a note on this &step"), Qt::CTRL | Qt::SHIFT | Qt::Key_N,
        [this] { write({.step = workspace_.step()}); });
    add("bookmark", tr("&Bookmark"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, [this] { toggleBookmark(); });
    add("nextNote", tr("&Go to the next note"), Qt::CTRL | Qt::Key_J, [this] { goToNext(); });
}

report::Target NotesPane::targetAtHand() const {
    return workspace_.selection() == text::Ref() ? report::Target{.step = workspace_.step()}
                                                 : report::Target{workspace_.selection()};
}

void NotesPane::write(const report::Target& target) {
    emit attentionWanted();
    edit(workspace_.notes().open(target));
    editor_->setFocus();
}

void NotesPane::toggleBookmark() {
    Notes& notes = workspace_.notes();
    const std::optional<std::size_t> known = notes.find(targetAtHand());
    edit({});
    if (!known) {
        notes.open(targetAtHand());
    } else if (notes.all()[*known].note.text.empty()) {
        notes.remove(*known);
    }
    emit attentionWanted();
}

void NotesPane::goToNext() {
    if (const std::size_t count = workspace_.notes().all().size(); count > 0) {
        const std::size_t next = open_ ? (*open_ + 1) % count : 0;
        workspace_.notes().goTo(next);
        edit(next);
    }
    emit attentionWanted();
}

void NotesPane::edit(std::optional<std::size_t> number) {
    open_.reset();
    number = number < workspace_.notes().all().size() ? number : std::nullopt;
    editor_->setPlainText(number ? toQString(workspace_.notes().all()[*number].note.text) : QString());
    editor_->moveCursor(QTextCursor::End);
    editing_->setVisible(number.has_value());
    open_ = number;
    model_->setOpen(number);
}

} // namespace phiscope::views
