#pragma once

#include "core/marks/notes.h"

#include <QObject>

#include <optional>

namespace phiscope::views {

class Workspace;

/// Notes with the module that they were written on.
struct NoteSet {
    std::shared_ptr<const spirv::Module> module;
    std::vector<report::Note> notes;
};

/// The user's notes and bookmarks on the open shader. They follow it through other passes and through edits.
class Notes : public QObject {
    Q_OBJECT

public:
    explicit Notes(Workspace& workspace);

    const std::vector<report::PlacedNote>& all() const { return notes_; }
    std::vector<report::Note> stored() const;
    /// The first that is on a target.
    std::optional<std::size_t> find(const report::Target& target) const;

    /// Adds the notes that it lacks. They were written on `module`, which may be another version of the open one.
    void take(std::span<const report::Note> notes, const std::shared_ptr<const spirv::Module>& module);
    /// Adds and removes what someone else did between two versions of their notes. One that both have reworded is
    /// kept in both wordings.
    void merge(const NoteSet& before, const NoteSet& after);
    /// The note on a target, which is made as a bookmark if there is none. Needs a translation.
    std::size_t open(const report::Target& target);
    void setText(std::size_t number, std::string text);
    void remove(std::size_t number);
    /// Shows its target, at a step at which that exists.
    void goTo(std::size_t number) const;

signals:
    void changed();
    /// By the user. `changed` comes first.
    void edited();
    /// The later ones have moved up. `changed` follows.
    void removed(std::size_t number);

private:
    void carry(std::size_t first);
    void erase(std::size_t number);
    void place();

    Workspace& workspace_;
    std::vector<report::PlacedNote> notes_;
    /// By note, the module that its anchor counts in. An orphan keeps its own, since an undo may bring that back.
    std::vector<std::shared_ptr<const spirv::Module>> homes_;
};

} // namespace phiscope::views
