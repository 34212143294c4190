#pragma once

#include "core/ir/printer.h"
#include "views/lines/line_model.h"

#include <map>
#include <optional>

namespace phiscope::views {

/// The IR of the current function at the current step, as text. Once the IR is finished, the gutter has the
/// registers that are live after each line, and notes say what the steps so far have found divergent.
class SsaModel : public LineModel {
    Q_OBJECT

public:
    explicit SsaModel(Workspace& workspace);

    Line lineAt(int index) const override;
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return 4; }
    bool takesBreakpoints() const override { return true; }
    bool hasGuides() const override { return true; }

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override { return rows_[index].ref(); }
    int lastUnder(int index) const override;
    bool canFold(int index) const override { return rows_[index].kind == ir::RowKind::Open; }

private:
    void followSelection();
    void noteDiscoveries();
    bool isFoundDivergent(const ir::Row& row) const;
    void addAnalysis(Line& line, int index) const;

    std::vector<ir::Row> rows_;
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
