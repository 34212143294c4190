#pragma once

#include "views/lines/line_model.h"

#include <map>

namespace phiscope::views {

/// The control-flow tree of the current function, as far as it is known at the current step.
/// A block's only branch stands on its line, and so does the branch that is all there is to a list.
class TreeModel : public LineModel {
    Q_OBJECT

public:
    explicit TreeModel(Workspace& workspace);

    Line lineAt(int index) const override;
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    bool hasGuides() const override { return true; }

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override { return entries_[index].ref; }
    int lastUnder(int index) const override;
    bool canFold(int index) const override;

private:
    struct Entry {
        text::Ref ref;
        int depth;
        /// Another branch, told on the same line.
        cf::BranchId branch;
    };

    void followStep();
    void addBranches(cf::NodeId block, int depth);
    cf::BranchId branchOnLineOf(cf::NodeId node) const;
    void pinMessages();
    /// Whether a step has been taken. It notes which steps would change the lines.
    bool admit(trace::StepId step);

    std::vector<Entry> entries_;
    std::multimap<cf::NodeId, Diagnostic> pins_;
    /// Whether a later step adds to what is shown, and the last step that did.
    bool isPartial_ = false;
    trace::StepId newest_;
};

} // namespace phiscope::views
