#pragma once

#include "views/execution/execution.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// The functions that ran, as SSA text with the values of the current moment beside it and the path so far lit.
class RunCodeModel : public LineModel {
    Q_OBJECT

public:
    explicit RunCodeModel(Execution& execution);

    Line lineAt(int index) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return 2; }
    bool hasGuides() const override { return true; }
    int lineOfStep() const override { return none; }
    int lineOfFunction() const override { return none; }
    /// Runs on to the line.
    void activate(int index) override;

    int currentLine() const { return current_; }

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override { return rows_[index].ref(); }
    int lastUnder(int index) const override;
    bool canFold(int index) const override { return rows_[index].kind == ir::RowKind::Open; }

private:
    void followMoment();
    eval::Recording::Reach reachOf(const ir::Row& row) const;
    void addValue(text::StyledText& line, ir::ValueId value) const;
    void addOutcome(text::StyledText& line, const ir::Row& row) const;

    Execution& execution_;
    std::span<const ir::Row> rows_;
    int current_ = none;
};

/// Each time that the selection ran. With none that ran, the results beside the device's.
class RunHistoryModel : public LineModel {
    Q_OBJECT

public:
    explicit RunHistoryModel(Execution& execution);

    Line lineAt(int index) const override;
    int find(const text::Ref& /*ref*/) const override { return none; }
    QString placeholder() const override;
    int gutterWidth() const override;
    /// Goes to that time.
    void select(int index) override;
    void activate(int index) override { select(index); }

    QString title() const;

protected:
    int rebuild() override;

private:
    void followMoment();
    Line timeLine(int index) const;
    Line checkLine(int index) const;

    Execution& execution_;
    text::Ref subject_;
    std::vector<Execution::Time> times_;
    /// The latest of those that has come.
    int current_ = none;
};

} // namespace phiscope::views
