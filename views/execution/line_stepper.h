#pragma once

#include "views/execution/execution.h"

namespace phiscope::views {

/// Moves an execution by lines of the source, and to breakpoints on them. Those follow their lines
/// through edits, and last until another file is opened.
class LineStepper : public QObject {
    Q_OBJECT

public:
    using Breakpoint = eval::SourceRun::Breakpoint;

    explicit LineStepper(Execution& execution, QObject* parent = nullptr);

    Execution& execution() const { return execution_; }
    std::span<const Breakpoint> breakpoints() const { return breakpoints_; }
    /// Why the last command did not do as it was asked, until the next move.
    const QString& problem() const { return problem_; }

    // These need an execution.
    std::size_t stopNumber() const { return execution_.source().stopAt(execution_.sourceTime()); }
    const eval::SourceRun::Stop& stop() const { return execution_.source().stops()[stopNumber()]; }
    /// An instruction on the line of each breakpoint that has any.
    std::vector<spirv::InstructionId> breakpointPlaces() const;

    void step(Execution::Stride stride, eval::SourceRun::Way way);
    /// With no breakpoint ahead, it goes to that end of the run. From the last end, it starts again.
    void runToBreakpoint(eval::SourceRun::Way way);
    void toggleBreakpoint(spirv::InstructionId onItsLine);
    /// `12`, or `12 if i == 3`. It replaces one on that line. Returns false, with a `problem`, for other text.
    bool addBreakpoint(const QString& text);
    void removeBreakpoint(std::size_t number);

signals:
    /// The breakpoints or the problem.
    void changed();

private:
    /// The first of the files that have code on a line, or none.
    std::optional<spirv::Id> fileWithCodeOn(std::uint32_t line) const;
    spirv::InstructionId placeOf(const Breakpoint& breakpoint) const;
    void setProblem(const QString& problem);

    Execution& execution_;
    /// The one whose lines the breakpoints count.
    std::shared_ptr<const spirv::Module> module_;
    std::vector<Breakpoint> breakpoints_;
    QString problem_;
};

} // namespace phiscope::views
