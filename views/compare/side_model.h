#pragma once

#include "core/compare/comparison.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// One of the two listings of a comparison. Both have the same number of lines, so that partners lie side by side.
/// The first side is the workspace's module, whose instructions the lines stand for.
class SideModel : public LineModel {
    Q_OBJECT

public:
    SideModel(Workspace& workspace, compare::Side side);

    /// Null empties it.
    void show(std::shared_ptr<const compare::Comparison> comparison, bool everyLine);
    /// The start of the next run of differences after a line, or before it. It wraps round, and is `none` if there is
    /// none.
    int differenceFrom(int index, bool forwards) const;

    Line lineAt(int index) const override;
    QString placeholder() const override { return {}; }
    int gutterWidth() const override { return gutterWidth_; }
    int lineOfStep() const override { return none; }
    void activate(int index) override;

signals:
    /// The user asked for the lines that are left out.
    void everyLineWanted();

protected:
    int rebuild() override { return static_cast<int>(passages_.size()); }
    text::Ref refAt(int index) const override;

private:
    const compare::Line& comparedAt(int index) const { return comparison_->lines()[passages_[index].line]; }

    compare::Side side_;
    std::shared_ptr<const compare::Comparison> comparison_;
    std::vector<compare::Passage> passages_;
    int gutterWidth_ = 0;
};

} // namespace phiscope::views
