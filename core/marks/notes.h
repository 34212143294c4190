#pragma once

#include "core/text/styled_text.h"
#include "core/translation.h"

namespace phiscope::spirv {
class Listing;
}

namespace phiscope::report {

/// What a note is on in one translation: something that a view shows, or else a step.
struct Target {
    text::Ref ref;
    trace::StepId step;

    explicit operator bool() const { return step || ref != text::Ref(); }
    bool operator==(const Target&) const = default;
};

/// The same in terms of the module alone, so that it holds under other passes and in other releases.
struct Anchor {
    enum class Kind : std::uint8_t { Instruction, TreeNode, Branch, Value, IrNode, Step };

    Kind kind = Kind::Instruction;
    /// The kind of node, the op or the kind of step.
    std::string what;
    /// For a step.
    std::string phase;
    /// The instruction that it comes from.
    spirv::InstructionId instruction;
    /// The label of the block that a phi or a step is at, or that a branch goes to.
    spirv::InstructionId place;
    /// How many earlier ones agree with it in all the rest.
    std::uint32_t repeat = 0;

    bool operator==(const Anchor&) const = default;
};

struct Note {
    Anchor anchor;
    /// How its target read when it was written, which is all that is left to show once that is gone.
    std::string label;
    /// A bookmark has none.
    std::string text;
    /// An edit of the source took its instruction away, so the anchor's numbers are another module's.
    bool isOrphan = false;

    bool operator==(const Note&) const = default;
};

/// Turns targets into anchors and back. The translation may be at any step, and must outlive it.
class Anchors {
public:
    explicit Anchors(const Translation& translation);

    Anchor of(const Target& target) const;
    /// None if this translation has no such thing.
    Target find(const Note& note) const;

private:
    std::size_t countOf(Anchor::Kind kind) const;
    spirv::InstructionId originOf(const Target& target) const;
    Anchor withoutRepeat(const Target& target) const;
    spirv::InstructionId placeOf(cf::NodeId node) const;
    spirv::InstructionId placeOf(ir::NodeId node) const;

    const Translation& translation_;
    /// By value, the block that it was made in.
    std::vector<ir::NodeId> homes_;
};

/// A note with its target in one translation.
struct PlacedNote {
    Note note;
    Target target;
};

std::vector<PlacedNote> placeNotes(const Translation& translation, std::span<const Note> notes);

/// `step 12: place phi`, or the target's line in its own view; for one that is gone, that and how it read.
std::string describeTarget(const Translation& translation, const spirv::Listing& listing, const PlacedNote& note);

} // namespace phiscope::report
