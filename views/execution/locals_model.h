#pragma once

#include "views/execution/line_stepper.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// The variables, the call stack and the breakpoints, at the line that is about to run.
class LocalsModel : public LineModel {
    Q_OBJECT

public:
    explicit LocalsModel(LineStepper& stepper);

    Line lineAt(int index) const override { return entries_[index].line; }
    int find(const text::Ref& /*ref*/) const override { return none; }
    QString placeholder() const override;
    bool selectsAnyLine() const override { return true; }
    int lineOfStep() const override { return none; }
    int lineOfFunction() const override { return none; }
    /// On a frame, shows its variables.
    void select(int index) override;
    /// On a breakpoint, removes it.
    void activate(int index) override;

signals:
    /// As `LineStepper::addBreakpoint` takes it.
    void breakpointChosen(const QString& text);

protected:
    int rebuild() override;

private:
    struct Entry {
        Line line;
        std::optional<std::size_t> frame;
        std::optional<std::size_t> breakpoint;
    };

    void addHeading(const std::string& title);
    void addVariables(const std::string& title, std::span<const eval::SourceRun::Local> variables);
    void addStack(std::span<const eval::SourceRun::Frame> stack);
    void addBreakpoints();

    LineStepper& stepper_;
    std::size_t frame_ = 0;
    std::vector<Entry> entries_;
};

} // namespace phiscope::views
