#include "views/execution/line_stepper.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/execution/line_following.h"

#include <QRegularExpression>

namespace phiscope::views {

using Way = eval::SourceRun::Way;

LineStepper::LineStepper(Execution& execution, QObject* parent)
    : QObject(parent), execution_(execution), module_(execution.workspace().module()) {
    connect(&execution.workspace(), &Workspace::moduleChanged, this, [this] {
        const auto before = std::exchange(module_, execution_.workspace().module());
        if (execution_.workspace().isRevision() && before && module_) {
            followEdit(breakpoints_, *before, *module_);
        } else {
            breakpoints_.clear();
        }
    });
    connect(&execution, &Execution::moved, this, [this] { setProblem({}); });
    connect(&execution, &Execution::replaced, this, [this] { setProblem({}); });
}

void LineStepper::setProblem(const QString& problem) {
    if (problem != std::exchange(problem_, problem)) {
        emit changed();
    }
}

void LineStepper::step(Execution::Stride stride, Way way) {
    const eval::SourceRun& source = execution_.source();
    execution_.goToSourceTime(source.stops()[source.step(stopNumber(), stride, way)].time);
}

void LineStepper::runToBreakpoint(Way way) {
    const eval::SourceRun& source = execution_.source();
    const bool startsAgain = way == Way::Forward && stopNumber() + 1 == source.stops().size();
    const auto hit =
        startsAgain ? source.firstBreakpoint(breakpoints_) : source.runToBreakpoint(stopNumber(), breakpoints_, way);
    if (!hit) {
        execution_.goToSourceTime(way == Way::Forward ? source.stops().back().time : source.stops().front().time);
        setProblem(breakpoints_.empty() ? QString() : tr("It met no breakpoint on the way."));
        return;
    }
    execution_.goToSourceTime(source.stops()[hit->stop].time);
    if (!hit->fault.empty()) {
        setProblem(tr("The condition cannot be judged: %1.").arg(toQString(hit->fault)));
    }
}

std::optional<spirv::Id> LineStepper::fileWithCodeOn(std::uint32_t line) const {
    const ir::Module& module = *execution_.executed()->writtenIr;
    std::optional<spirv::Id> first;
    for (ir::ValueId value(0); value.index < module.valueCount(); ++value.index) {
        if (const ir::Instruction instruction = module[value]; instruction.block && instruction.origin) {
            const spirv::SourcePosition position = execution_.source().positionOf(instruction.origin);
            if (position.line == line) {
                first = std::min(first.value_or(position.file), position.file);
            }
        }
    }
    return first;
}

spirv::InstructionId LineStepper::placeOf(const Breakpoint& breakpoint) const {
    const ir::Module& module = *execution_.executed()->writtenIr;
    for (ir::ValueId value(0); value.index < module.valueCount(); ++value.index) {
        if (const ir::Instruction instruction = module[value]; instruction.block && instruction.origin) {
            const spirv::SourcePosition position = execution_.source().positionOf(instruction.origin);
            if (position.line == breakpoint.line && (breakpoint.file == 0 || breakpoint.file == position.file)) {
                return instruction.origin;
            }
        }
    }
    return {};
}

std::vector<spirv::InstructionId> LineStepper::breakpointPlaces() const {
    std::vector<spirv::InstructionId> places;
    for (const Breakpoint& breakpoint : breakpoints_) {
        if (const spirv::InstructionId place = placeOf(breakpoint)) {
            places.push_back(place);
        }
    }
    return places;
}

void LineStepper::toggleBreakpoint(spirv::InstructionId onItsLine) {
    const spirv::SourcePosition position = execution_.source().positionOf(onItsLine);
    const auto isThere = [&](const Breakpoint& each) {
        return each.line == position.line && (each.file == 0 || each.file == position.file);
    };
    if (std::erase_if(breakpoints_, isThere) == 0 && position.line != 0) {
        breakpoints_.push_back({position.file, position.line});
    }
    emit changed();
}

bool LineStepper::addBreakpoint(const QString& text) {
    static const QRegularExpression form(QStringLiteral(R"(^\s*(?:line\s*)?(\d+)\s*(?:if\b(.+))?$)"));
    const QRegularExpressionMatch match = form.match(text);
    Breakpoint breakpoint{0, match.captured(1).toUInt(), match.captured(2).trimmed().toStdString()};
    if (breakpoint.line == 0) {
        setProblem(tr("Give a line, with a condition if you like: 12 if i == 3."));
        return false;
    }
    try {
        // Whether its names exist can be known only where it is met.
        eval::holds(breakpoint.condition, [](const std::string&) { return eval::Quantity{1}; });
    } catch (const Error& error) {
        setProblem(asSentence(toQString(error.what())));
        return false;
    }
    // Compilers name the file that they were given before its includes, and before a Shadertoy's main().
    const std::optional<spirv::Id> file = fileWithCodeOn(breakpoint.line);
    if (!file) {
        setProblem(tr("Line %1 has no code.").arg(breakpoint.line));
        return false;
    }
    breakpoint.file = *file;
    const auto old = std::ranges::find(breakpoints_, breakpoint.line, &Breakpoint::line);
    if (old != breakpoints_.end()) {
        old->condition = breakpoint.condition;
    } else {
        breakpoints_.push_back(std::move(breakpoint));
    }
    problem_.clear();
    emit changed();
    return true;
}

void LineStepper::removeBreakpoint(std::size_t number) {
    breakpoints_.erase(breakpoints_.begin() + static_cast<std::ptrdiff_t>(number));
    emit changed();
}

} // namespace phiscope::views
