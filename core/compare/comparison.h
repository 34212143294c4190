#pragma once

#include "core/compare/align.h"
#include "core/ir/module.h"
#include "core/text/styled_text.h"

#include <memory>

// Two modules, compared as IR. Ids, names, the order of independent instructions and the spelling of swizzles and
// access chains are no difference, and the interfaces are matched by location, binding and offset.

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

/// One line of the two listings side by side.
struct Line {
    Change change = Change::Same;
    bool isInterface = false;
    /// `none` on a side that lacks it.
    Pair rows{none, none};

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
    bool isSame() const;
    /// `differs: in the code, 2 lines changed, 1 added; the interface is the same`
    std::string verdict() const;

    /// A value goes by one name on both sides, and one that only a side has gets a prime if its name is taken. What
    /// differs from the other side has the style Error. The text refers to nothing, and is not indented.
    text::StyledText print(const Line& line, Side side) const;
    std::uint32_t depthOf(const Line& line, Side side) const;
    /// None for the rows of a construct, and for a side that lacks the line.
    spirv::InstructionId originOf(const Line& line, Side side) const;
    /// In the source that the module names, or else as messages count. Zero if there is none.
    std::uint32_t lineNumberOf(const Line& line, Side side) const;
    /// Every line, or those that differ, each with a few around it and the first line of its function.
    std::vector<Passage> passages(bool everyLine) const;

private:
    struct Parts;

    void listInterface();
    void listCode();

    std::unique_ptr<const Parts> parts_;
    std::vector<Line> lines_;
};

/// The passages in the manner of a unified diff, with each side's line numbers.
std::string toText(const Comparison& comparison, bool everyLine);

} // namespace phiscope::compare
