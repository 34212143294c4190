#include "views/notes/notes_model.h"

#include "views/common/notes.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

namespace phiscope::views {

using text::Style;

NotesModel::NotesModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace.notes(), &Notes::changed, this, &NotesModel::invalidate);
    refresh();
}

void NotesModel::setOpen(std::optional<std::size_t> number) {
    open_ = number;
    refresh();
    if (const auto first = std::ranges::find(entries_, number, &Entry::number); first != entries_.end()) {
        emit lineWanted(static_cast<int>(first - entries_.begin()));
    }
}

int NotesModel::rebuild() {
    entries_.clear();
    const std::vector<report::PlacedNote>& notes = workspace().notes().all();
    for (std::size_t at = 0; at < notes.size(); ++at) {
        const report::PlacedNote& note = notes[at];
        const std::string label = workspace().hasTranslation() && (!note.target || note.target.step)
                                      ? report::describeTarget(workspace().translation(), workspace().listing(), note)
                                      : note.note.label;
        const bool isGone = workspace().hasTranslation() && !note.target;
        entries_.push_back({at,
                            {.text = styled(note.note.text.empty() ? "⚑ " : "✎ ", Style::String)
                                         .add(label, open_ == at ? Style::Plain : Style::Comment),
                             .tone = isGone ? Tone::Warning : Tone::Normal,
                             .wraps = true}});
        for (const QString& paragraph : toQString(note.note.text).split(u'\n', Qt::SkipEmptyParts)) {
            entries_.push_back(
                {at, {.text = styled(paragraph.toStdString()), .depth = 1, .isProse = true, .wraps = true}});
        }
    }
    return static_cast<int>(entries_.size());
}

Line NotesModel::lineAt(int index) const {
    return entries_[index].line;
}

QString NotesModel::placeholder() const {
    return tr(
        "No notes yet. Select an instruction, a block or a value and press Ctrl+N, or Ctrl+Shift+B for a bookmark.");
}

void NotesModel::select(int index) {
    const std::size_t number = entries_[index].number;
    if (workspace().notes().all()[number].target.ref == text::Ref()) {
        // So that the commands for notes mean this one.
        workspace().select({});
    }
    workspace().notes().goTo(number);
    if (number != open_) {
        emit chosen(number);
    }
}

} // namespace phiscope::views
