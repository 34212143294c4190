#include "views/execution/locals_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

namespace phiscope::views {
namespace {

std::string breakpointText(const LineStepper::Breakpoint& breakpoint) {
    return fmt::format("{}{}{}", breakpoint.line, breakpoint.condition.empty() ? "" : " if ", breakpoint.condition);
}

} // namespace

LocalsModel::LocalsModel(LineStepper& stepper) : LineModel(stepper.execution().workspace()), stepper_(stepper) {
    const auto fromInnermost = [this] {
        frame_ = 0;
        invalidate();
    };
    connect(&stepper.execution(), &Execution::replaced, this, fromInnermost);
    connect(&stepper.execution(), &Execution::moved, this, fromInnermost);
    connect(&stepper, &LineStepper::changed, this, &LocalsModel::invalidate);
}

int LocalsModel::rebuild() {
    entries_.clear();
    const Execution& execution = stepper_.execution();
    if (execution.executed() == nullptr) {
        return 0;
    }
    const std::vector<eval::SourceRun::Frame> stack = execution.source().stackAt(execution.sourceTime());
    frame_ = std::min(frame_, stack.size() - 1);
    addBreakpoints();
    if (stack.size() > 1) {
        addStack(stack);
    }
    addVariables(
        fmt::format("Variables of {}()", execution.executed()->writtenIr->functionOf(stack[frame_].function).name),
        execution.source().localsAt(execution.sourceTime(), frame_));
    addVariables("Inputs, outputs and globals", execution.source().globalsAt(execution.sourceTime()));
    return static_cast<int>(entries_.size());
}

void LocalsModel::addHeading(const std::string& title) {
    entries_.push_back({{.text = styled(title), .tone = Tone::Heading, .isProse = true}});
}

void LocalsModel::addVariables(const std::string& title, std::span<const eval::SourceRun::Local> variables) {
    if (!variables.empty()) {
        addHeading(title);
    }
    for (const eval::SourceRun::Local& variable : variables) {
        entries_.push_back(
            {{.text = styled(variable.path).add(" = ", text::Style::Comment).add(variable.text, text::Style::String),
              .tone = variable.isFresh ? Tone::Added : Tone::Normal,
              .wraps = true,
              .note = styled(variable.type, text::Style::Comment),
              .tip = variable.text.find('?') != std::string::npos ? tr("A ? has not been written yet") : QString()}});
    }
}

void LocalsModel::addStack(std::span<const eval::SourceRun::Frame> stack) {
    addHeading("Call stack");
    const ir::Module& module = *stepper_.execution().executed()->writtenIr;
    for (std::size_t frame = 0; frame < stack.size(); ++frame) {
        entries_.push_back({.line = {.text = styled(module.functionOf(stack[frame].function).name + "()"),
                                     .tone = frame == frame_ ? Tone::Selected : Tone::Normal,
                                     .note = styled(fmt::format("line {}", stack[frame].line), text::Style::Comment)},
                            .frame = frame});
    }
}

void LocalsModel::addBreakpoints() {
    if (!stepper_.breakpoints().empty()) {
        addHeading("Breakpoints");
    }
    for (std::size_t number = 0; const LineStepper::Breakpoint& breakpoint : stepper_.breakpoints()) {
        entries_.push_back({.line = {.text = styled("● ", text::Style::Error).add("line " + breakpointText(breakpoint)),
                                     .tip = tr("Click to edit it, and double-click to remove it")},
                            .breakpoint = number++});
    }
}

void LocalsModel::select(int index) {
    const Entry entry = entries_[index];
    if (entry.breakpoint) {
        emit breakpointChosen(toQString(breakpointText(stepper_.breakpoints()[*entry.breakpoint])));
    } else if (entry.frame) {
        const Execution& execution = stepper_.execution();
        frame_ = *entry.frame;
        workspace().select(execution.source().stackAt(execution.sourceTime())[frame_].instruction);
        refresh();
    }
}

void LocalsModel::activate(int index) {
    if (const std::optional<std::size_t> breakpoint = entries_[index].breakpoint) {
        stepper_.removeBreakpoint(*breakpoint);
    }
}

QString LocalsModel::placeholder() const {
    return stepper_.execution().executed() != nullptr
               ? tr("The shader names no variable.")
               : tr("Pick a pixel or an invocation to step through the source with its variables.");
}

} // namespace phiscope::views
