#include "views/common/notes.h"

#include "core/spirv/counterpart.h"
#include "views/common/workspace.h"

#include <algorithm>

namespace phiscope::views {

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
    connect(&workspace, &Workspace::translationChanged, this, &Notes::place);
    // Views hear of the new translation before they hear of the notes in it.
    connect(&workspace, &Workspace::translationChanged, this, &Notes::changed, Qt::QueuedConnection);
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
    for (const report::Note& note : notes) {
        const bool isKnown = std::ranges::any_of(std::span(notes_).first(first), [&](const report::PlacedNote& own) {
            return own.note.label == note.label && own.note.text == note.text;
        });
        if (!isKnown) {
            notes_.push_back({note});
            homes_.push_back(note.isOrphan ? nullptr : module);
        }
    }
    carry(first);
    place();
    emit changed();
}

void Notes::carry(std::size_t first) {
    // With less, a note whose instruction is gone would land on any other with its opcode.
    constexpr std::size_t leastContext = 4;
    const std::shared_ptr<const spirv::Module>& now = workspace_.module();
    for (std::size_t at = first; at < notes_.size(); ++at) {
        if (!homes_[at]) {
            continue;
        }
        const spirv::Module& before = *homes_[at];
        report::Anchor anchor = notes_[at].note.anchor;
        bool isFound = true;
        for (spirv::InstructionId* instruction : {&anchor.instruction, &anchor.place}) {
            if (instruction->index < before.instructions().size() &&
                !std::ranges::equal(before.words(), now->words())) {
                *instruction = spirv::counterpartOf(*instruction, before, *now, leastContext);
                isFound = isFound && *instruction;
            }
        }
        notes_[at].note.isOrphan = !isFound;
        if (isFound) {
            notes_[at].note.anchor = anchor;
            homes_[at] = now;
        }
    }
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
    notes_.erase(notes_.begin() + static_cast<std::ptrdiff_t>(number));
    homes_.erase(homes_.begin() + static_cast<std::ptrdiff_t>(number));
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
