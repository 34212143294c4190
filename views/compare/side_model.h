#pragma once

#include "core/compare/comparison.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

class ChainSession;

/// One of the two listings of a comparison of two links. Both have the same number of lines, so that partners lie side
/// by side.
class SideModel : public LineModel {
    Q_OBJECT

public:
    SideModel(Workspace& workspace, ChainSession& session, compare::Side side);

    /// Null empties it. `link` is this side's.
    void show(std::shared_ptr<const compare::Comparison> comparison, std::vector<compare::Passage> passages,
              std::size_t link);
    /// The start of the next run of differences after a line, or before it. It wraps round, and is `none` if there is
    /// none.
    int differenceFrom(int index, bool forwards) const;
    /// `none` if the instruction has no line, or one that is left out.
    int lineOf(spirv::InstructionId instruction) const;

    Line lineAt(int index) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return gutterWidth_; }
    bool selectsAnyLine() const override { return true; }
    int lineOfStep() const override { return none; }
    int lineOfFunction() const override { return none; }
    void select(int index) override;
    void activate(int index) override;

signals:
    /// The user asked for the lines that are left out.
    void everyLineWanted();

protected:
    int rebuild() override { return static_cast<int>(passages_.size()); }
    text::Ref refAt(int index) const override;

private:
    const compare::Line& comparedAt(int index) const { return comparison_->lines()[passages_[index].line]; }
    spirv::InstructionId originAt(int index) const;

    ChainSession& session_;
    compare::Side side_;
    std::size_t link_ = 0;
    std::shared_ptr<const compare::Comparison> comparison_;
    std::vector<compare::Passage> passages_;
    int gutterWidth_ = 0;
};

} // namespace phiscope::views
