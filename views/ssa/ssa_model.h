#pragma once

#include "core/explain/compact/form.h"
#include "views/lines/line_model.h"

#include <map>
#include <optional>
#include <set>

namespace phiscope::views {

/// The IR of the current function at the current step, as text. Once the IR is finished, the gutter has the
/// registers that are live after each line, and notes say what the steps so far have found divergent.
class SsaModel : public LineModel {
    Q_OBJECT

public:
    explicit SsaModel(Workspace& workspace);

    /// Whether it reads as code. The lines that the current step concerns, and those that the user has unfolded, are
    /// then still shown in full.
    void setCompact(bool isCompact);

    Line lineAt(int index) const override;
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return 4; }
    bool takesBreakpoints() const override { return true; }
    bool hasGuides() const override { return true; }
    bool hasDetails() const override { return isCompact_; }
    void toggleDetail(int index) override;
    bool hidesText(int index, const QString& text) const override;
    int uncoverText(int index, const QString& text) override;
    void activate(int index) override;

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override { return entryAt(index).row.ref(); }
    int lastUnder(int index) const override;
    bool canFold(int index) const override;

private:
    /// Those of the full form.
    std::span<const ir::Row> rows() const { return form_ ? form_->rows() : rows_; }
    int entryCount() const { return static_cast<int>(form_ ? entries_.size() : rows_.size()); }
    compact::Line entryAt(int index) const;
    template <typename Test>
    int findRow(int from, Test test) const;
    text::Ref partWithText(int index, const QString& text) const;

    void chooseForm();
    void followStep();
    void readFunction();
    std::vector<text::Ref> unfoldedByStep() const;
    void followSelection();
    void noteDiscoveries();
    bool isFoundDivergent(const text::Ref& ref) const;
    void addAnalysis(Line& line, int index) const;

    bool wantsCompact_ = false;
    bool isCompact_ = false;
    /// The function that has been read, as `rows_` or as `form_`. None if it must be read again.
    ir::NodeId function_;
    std::vector<ir::Row> rows_;
    std::optional<compact::Form> form_;
    std::vector<compact::Line> entries_;
    /// One thing in each line that the user has unfolded, and all that is shown in full because of those.
    std::vector<text::Ref> unfolded_;
    std::set<text::Ref> refoldable_;
    std::vector<text::Ref> unfoldedByStep_;
    /// The most registers that are live in the function, if the analyses hold for these rows.
    std::optional<std::uint32_t> peak_;
    /// The lines of the selected value's live range.
    int rangeFirst_ = none;
    int rangeLast_ = none;
    /// The step that finds each value or construct divergent. It is worked out once the step is not the last.
    std::optional<std::map<text::Ref, trace::StepId>> discoveries_;
    /// How many edits the rows have seen.
    std::uint32_t edits_ = 0;
};

} // namespace phiscope::views
