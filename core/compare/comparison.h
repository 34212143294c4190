#pragma once

#include "core/compare/align.h"
#include "core/ir/module.h"
#include "core/text/styled_text.h"

#include <memory>

// Two modules, compared as IR. Ids, names, the order of independent instructions and the spelling of swizzles and
// access chains are no difference, and the interfaces are matched by location, binding and offset. Lines that do differ
// are weighed, since most of what a compiler rewrites computes the same.

namespace phiscope::compare {

enum class Change : std::uint8_t {
    Same,
    /// It plays the same part on both sides, with another op, type or operand.
    Changed,
    /// It is the same, but runs under other conditions or at another time. It has a line on each side.
    Moved,
    Removed,
    Added,
};

/// What a change does to the results. Each is heavier than the one before.
enum class Weight : std::uint8_t {
    /// Nothing: the line is the same, or part of an exact rewrite.
    None,
    /// It can round otherwise, as Vulkan allows.
    Rounding,
    /// It was not shown to be either.
    Matters,
};

/// One line of the two listings side by side.
struct Line {
    Change change = Change::Same;
    bool isInterface = false;
    /// `none` on a side that lacks it.
    Pair rows{none, none};
    Weight weight = Weight::None;

    bool has(Side side) const { return rows[side] != none; }
};

/// A line, or a run of lines that are the same and are left out.
struct Passage {
    std::size_t line = 0;
    std::size_t skipped = 0;
};

class Comparison {
public:
    /// Their phis must be resolved.
    Comparison(ir::Module first, ir::Module second);
    ~Comparison();

    /// The interface, and then each function.
    const std::vector<Line>& lines() const { return lines_; }
    /// Whether no line matters. Some may round otherwise.
    bool isSame() const;
    /// Of the lines that differ. One that has moved counts once.
    std::size_t count(Weight weight) const;
    /// `differs: in the code, 2 lines changed, 1 added; the interface is the same`
    std::string verdict() const;

    /// In that side's own names. What differs from the other side has the style Error. The text refers to nothing, and
    /// is not indented.
    text::StyledText print(const Line& line, Side side) const;
    /// What a reader needs who sees a line that differs among those of the first side: what its operands are called
    /// there, or where they lie if both sides print alike. Mostly empty.
    std::string remarkOn(const Line& line, Side side) const;
    std::uint32_t depthOf(const Line& line, Side side) const;
    /// None for the rows of a construct, and for a side that lacks the line.
    spirv::InstructionId originOf(const Line& line, Side side) const;
    /// The instructions of the two modules that play the same part, whether or not they are still the same.
    std::vector<std::array<spirv::InstructionId, 2>> counterparts() const;
    /// In the source that the module names, or else as messages count. Zero if there is none.
    std::uint32_t lineNumberOf(const Line& line, Side side) const;
    /// Every line, or those that weigh at least that much, each with a few around it and the first line of its
    /// function.
    std::vector<Passage> passages(bool everyLine, Weight least = Weight::Rounding) const;

private:
    struct Parts;

    std::unique_ptr<const Parts> parts_;
    std::vector<Line> lines_;
    bool combinesSamplers_ = false;
};

/// The passages in the manner of a unified diff, with each side's line numbers, and then the lines that can round
/// otherwise.
std::string toText(const Comparison& comparison, bool everyLine);

} // namespace phiscope::compare
