#include "views/common/notes.h"

#include "core/spirv/counterpart.h"
#include "views/common/workspace.h"

#include <algorithm>

namespace phiscope::views {
namespace {

using report::Note;

/// A note as it lies in another version of its module, where it may be an orphan.
Note carriedNote(Note note, const spirv::Module& before, const spirv::Module& now) {
    // With less, a note whose instruction is gone would land on any other with its opcode.
    constexpr std::size_t leastContext = 4;
    report::Anchor anchor = note.anchor;
    note.isOrphan = false;
    for (spirv::InstructionId* instruction : {&anchor.instruction, &anchor.place}) {
        if (instruction->index < before.instructions().size() && !std::ranges::equal(before.words(), now.words())) {
            *instruction = spirv::counterpartOf(*instruction, before, now, leastContext);
            note.isOrphan = note.isOrphan || !*instruction;
        }
    }
    if (!note.isOrphan) {
        note.anchor = anchor;
    }
    return note;
}

std::vector<Note> carriedNotes(const NoteSet& set, const spirv::Module& now) {
    std::vector<Note> carried;
    for (const Note& note : set.notes) {
        carried.push_back(note.isOrphan ? note : carriedNote(note, *set.module, now));
    }
    return carried;
}

/// For each of `notes`, the one of `others` that is the same note, if any. No two share one.
std::vector<std::optional<std::size_t>> twinsAmong(std::span<const Note> notes, std::span<const Note> others) {
    std::vector<std::optional<std::size_t>> twins(notes.size());
    std::vector<bool> isTaken(others.size());
    const auto pairUp = [&](const auto& isOnSameThing) {
        for (std::size_t own = 0; own < notes.size(); ++own) {
            for (std::size_t other = 0; other < others.size() && !twins[own]; ++other) {
                if (!isTaken[other] && notes[own].text == others[other].text &&
                    isOnSameThing(notes[own], others[other])) {
                    twins[own] = other;
                    isTaken[other] = true;
                }
            }
        }
    };
    pairUp([](const Note& a, const Note& b) { return !a.isOrphan && !b.isOrphan && a.anchor == b.anchor; });
    // An orphan's anchor counts in some other module, so only its label tells what it was on.
    pairUp([](const Note& a, const Note& b) { return (a.isOrphan || b.isOrphan) && a.label == b.label; });
    return twins;
}

} // namespace

Notes::Notes(Workspace& workspace) : QObject(&workspace), workspace_(workspace) {
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        if (!workspace_.isRevision()) {
            notes_.clear();
            homes_.clear();
        }
        carry(0);
        // Views print their lines again at this signal already.
        place();
    });
    connect(&workspace, &Workspace::translationChanged, this, [this] {
        place();
        workspace_.announce([this] { emit changed(); });
    });
}

std::vector<report::Note> Notes::stored() const {
    std::vector<report::Note> notes;
    std::ranges::transform(notes_, std::back_inserter(notes), &report::PlacedNote::note);
    return notes;
}

std::optional<std::size_t> Notes::find(const report::Target& target) const {
    const auto found = std::ranges::find(notes_, target, &report::PlacedNote::target);
    return target && found != notes_.end() ? std::optional<std::size_t>(found - notes_.begin()) : std::nullopt;
}

void Notes::take(std::span<const report::Note> notes, const std::shared_ptr<const spirv::Module>& module) {
    const std::size_t first = notes_.size();
    const auto twins = twinsAmong(carriedNotes({module, {notes.begin(), notes.end()}}, *workspace_.module()), stored());
    for (std::size_t at = 0; at < notes.size(); ++at) {
        if (!twins[at]) {
            notes_.push_back({notes[at]});
            homes_.push_back(notes[at].isOrphan ? nullptr : module);
        }
    }
    carry(first);
    place();
    emit changed();
}

void Notes::merge(const NoteSet& before, const NoteSet& after) {
    const std::vector<Note> had = carriedNotes(before, *workspace_.module());
    const std::vector<Note> has = carriedNotes(after, *workspace_.module());
    const auto survivors = twinsAmong(had, has);
    const auto asItWas = twinsAmong(stored(), had);
    for (std::size_t at = notes_.size(); at-- > 0;) {
        if (const std::optional<std::size_t> known = asItWas[at]; known && !survivors[*known]) {
            erase(at);
        }
    }
    const auto earlier = twinsAmong(has, had);
    std::vector<Note> added;
    for (std::size_t at = 0; at < has.size(); ++at) {
        if (!earlier[at]) {
            added.push_back(after.notes[at]);
        }
    }
    take(added, after.module);
}

void Notes::carry(std::size_t first) {
    for (std::size_t at = first; at < notes_.size(); ++at) {
        if (homes_[at]) {
            notes_[at].note = carriedNote(notes_[at].note, *homes_[at], *workspace_.module());
            homes_[at] = notes_[at].note.isOrphan ? homes_[at] : workspace_.module();
        }
    }
}

void Notes::erase(std::size_t number) {
    notes_.erase(notes_.begin() + static_cast<std::ptrdiff_t>(number));
    homes_.erase(homes_.begin() + static_cast<std::ptrdiff_t>(number));
    emit removed(number);
}

void Notes::place() {
    if (workspace_.hasTranslation()) {
        notes_ = report::placeNotes(workspace_.translation(), stored());
        return;
    }
    for (report::PlacedNote& note : notes_) {
        note.target = {};
    }
}

std::size_t Notes::open(const report::Target& target) {
    if (const auto known = find(target)) {
        return *known;
    }
    report::PlacedNote note{{report::Anchors(workspace_.translation()).of(target)}, target};
    note.note.label = report::describeTarget(workspace_.translation(), workspace_.listing(), note);
    notes_.push_back(std::move(note));
    homes_.push_back(workspace_.module());
    emit changed();
    emit edited();
    return notes_.size() - 1;
}

void Notes::setText(std::size_t number, std::string text) {
    if (notes_[number].note.text != text) {
        notes_[number].note.text = std::move(text);
        emit changed();
        emit edited();
    }
}

void Notes::remove(std::size_t number) {
    erase(number);
    emit changed();
    emit edited();
}

void Notes::goTo(std::size_t number) const {
    const report::Target target = notes_[number].target;
    const auto showWhileItLives = [&](auto id) {
        if (const trace::Lifetimes::Span life = workspace_.lifetimes()[id]; !workspace_.ir().isPresent(id)) {
            workspace_.jumpTo(life.removed ? trace::StepId(life.removed.index - 1) : workspace_.history().lastStep());
        }
    };
    if (const auto* value = std::get_if<ir::ValueId>(&target.ref)) {
        showWhileItLives(*value);
    } else if (const auto* node = std::get_if<ir::NodeId>(&target.ref)) {
        showWhileItLives(*node);
    }
    if (target.step) {
        workspace_.jumpTo(target.step);
    } else if (target) {
        workspace_.select(target.ref);
    }
}

} // namespace phiscope::views
