#pragma once

#include "core/explain/compact/folding.h"
#include "core/ir/printer.h"

#include <map>
#include <span>

namespace phiscope::compact {

/// One line of the SSA text, not yet printed.
struct Line {
    ir::Row row;
    /// Otherwise it is printed as in the full form.
    bool isCompact = false;
    /// Of its row in the full form.
    std::uint32_t position = 0;
};

/// The SSA text as code. Each of its lines is a row of the full form, and hides other rows, which are its *parts*: the
/// values that are folded into it, and for a construct also its labels and whatever of it is empty.
///
/// It refers to its module, and holds for the step at which it was made.
class Form {
public:
    static constexpr int columns = 90;

    /// Of a function, or with `Module::root()` of the whole module.
    Form(const ir::Module& module, ir::NodeId node);

    /// Those of the full form.
    std::span<const ir::Row> rows() const { return rows_; }
    /// A line that is, or hides, one of `unfolded` gives way to its rows of the full form.
    std::vector<Line> lines(std::span<const text::Ref> unfolded = {}) const;
    /// Without its indentation.
    text::StyledText print(const Line& line) const;

    /// The values and nodes that a line hides.
    std::vector<text::Ref> partsOf(const Line& line) const;
    /// The row of the line that is, or first hides, a value or a node. Its depth is not given.
    ir::Row lineOf(const text::Ref& ref) const;
    /// All that unfolds together with a value or a node, and that itself.
    std::vector<text::Ref> unfoldedWith(const text::Ref& ref) const;

private:
    void findShownRows();
    bool needsSecondArm(ir::NodeId construct, bool isContinued) const;
    /// The loop for the test at its head, and any other construct itself.
    ir::NodeId shownFor(ir::NodeId construct) const;
    ir::ValueId finalReturnOf(ir::NodeId function) const;
    void addParts(ir::NodeId construct, std::vector<text::Ref>& parts) const;
    text::StyledText printOpening(ir::NodeId construct) const;
    text::StyledText printJumpsBlock(ir::ValueId jump) const;

    const ir::Module* module_;
    Folding folding_;
    std::vector<ir::Row> rows_;
    std::vector<bool> isShown_;
    /// By loop.
    std::map<ir::NodeId, ir::NodeId> headTests_;
};

} // namespace phiscope::compact
