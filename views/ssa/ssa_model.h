#pragma once

#include "core/ir/printer.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// The IR of the current function at the current step, as text.
class SsaModel : public LineModel {
    Q_OBJECT

public:
    explicit SsaModel(Workspace& workspace);

    Line lineAt(int index) const override;
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    bool hasGuides() const override { return true; }

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override { return rows_[index].ref(); }
    int lastUnder(int index) const override;
    bool canFold(int index) const override { return rows_[index].kind == ir::RowKind::Open; }

private:
    std::vector<ir::Row> rows_;
    /// How many edits the rows have seen.
    std::uint32_t edits_ = 0;
};

} // namespace phiscope::views
