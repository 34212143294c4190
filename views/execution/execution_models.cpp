#include "views/execution/execution_models.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/execution/narration.h"

#include <fmt/format.h>

namespace phiscope::views {
namespace {

using eval::Moment;
using eval::Recording;
using Reach = Recording::Reach;
using text::Style;

constexpr Style resultStyle = Style::String;
/// A check has its name on one line, and under it the two results.
constexpr int linesPerCheck = 3;

text::StyledText& addResult(text::StyledText& line, const std::string& result, Style style) {
    return result.empty() ? line : line.add("  → ", Style::Comment).add(result, style);
}

/// The outcome of the latest test of a construct.
std::string testText(const Recording& recording, ir::NodeId construct, Execution::Time time) {
    const Recording::Visit* test = recording.lastVisit(construct, time);
    return test == nullptr ? "" : fmt::format("{}", recording.moments()[test->time].choice != 0);
}

} // namespace

RunCodeModel::RunCodeModel(Execution& execution) : LineModel(execution.workspace()), execution_(execution) {
    connect(&execution, &Execution::replaced, this, [this] {
        refresh();
        followMoment();
    });
    connect(&execution, &Execution::moved, this, &RunCodeModel::followMoment);
}

int RunCodeModel::rebuild() {
    rows_ = execution_.executed() != nullptr ? std::span(execution_.executed()->rows) : std::span<const ir::Row>();
    current_ = none;
    return static_cast<int>(rows_.size());
}

void RunCodeModel::followMoment() {
    if (rows_.empty()) {
        return;
    }
    const ir::Module& module = execution_.ir();
    const Moment& moment = execution_.moment();
    // A loop tests its condition where it closes, and the run ends where its function does.
    const ir::NodeId node =
        moment.construct ? moment.construct : module[execution_.recording().moments().front().block].function;
    const auto kind = module[node].kind == ir::NodeKind::If ? ir::RowKind::Open : ir::RowKind::Close;
    const auto isCurrent = [&](const ir::Row& row) {
        return moment.value ? row.value == moment.value : row.node == node && row.kind == kind;
    };
    current_ = static_cast<int>(std::ranges::find_if(rows_, isCurrent) - rows_.begin());
    emit lineWanted(current_);
    emit dataChanged(index(0), index(rowCount() - 1));
}

Reach RunCodeModel::reachOf(const ir::Row& row) const {
    const Recording& recording = execution_.recording();
    const ir::Node node = execution_.ir()[row.node];
    const Execution::Time time = execution_.time();
    if (row.value) {
        return recording.reachOf(row.value, time);
    }
    if (node.kind == ir::NodeKind::Block) {
        return recording.reachOf(row.node, time);
    }
    if (row.kind == ir::RowKind::SecondArm) {
        return recording.reachOf(node.firstIn(ir::Arm::Else), time);
    }
    if (node.kind != ir::NodeKind::If) {
        return recording.reachOf(node.firstIn(ir::Arm::Body), time);
    }
    const Recording::Visit* test = recording.lastVisit(row.node, time);
    return test == nullptr                                               ? Reach::NotYet
           : test->time < recording.lastVisit(node.previous, time)->time ? Reach::Earlier
                                                                         : recording.reachOf(node.previous, time);
}

void RunCodeModel::addValue(text::StyledText& line, ir::ValueId value) const {
    const Recording& recording = execution_.recording();
    const Execution::Time time = execution_.time();
    addResult(line, recording.textOf(value, time, Recording::Digits::Few),
              recording.isNonFinite(value, time) ? Style::Error : resultStyle);
    if (const auto last = recording.lastTime(value, time); last && execution_.ir()[value].op == ir::Op::Phi) {
        const ir::NodeId from = execution_.ir().phiPredecessor(value, recording.moments()[*last].choice);
        line.add(" from ", Style::Phi).add(ir::blockName(execution_.ir(), from), Style::Block, from);
    }
}

void RunCodeModel::addOutcome(text::StyledText& line, const ir::Row& row) const {
    const Recording& recording = execution_.recording();
    const Execution::Time time = execution_.time();
    const ir::Node node = execution_.ir()[row.node];
    const bool opens = row.kind == ir::RowKind::Open;
    if (node.kind == ir::NodeKind::If ? opens : node.kind == ir::NodeKind::Loop && row.kind == ir::RowKind::Close) {
        addResult(line, testText(recording, row.node, time), resultStyle);
    } else if (opens && node.kind == ir::NodeKind::Loop && !node.isOneTripLoop()) {
        const auto [current, total] = recording.tripsOf(row.node, time);
        addResult(line, current == 0 ? "" : fmt::format("trip {} of {}", current, total), resultStyle);
    } else if (opens && node.kind == ir::NodeKind::Function) {
        for (const ir::ValueId parameter : execution_.ir().functionOf(row.node).parameters) {
            addValue(line, parameter);
        }
    }
}

Line RunCodeModel::lineAt(int index) const {
    const ir::Row& row = rows_[index];
    const ir::Module& module = execution_.ir();
    const Reach reach = index == current_ ? Reach::Current : reachOf(row);
    Line line{.text = row.value ? ir::printInstruction(module, row.value, false) : ir::printRow(module, row),
              .ref = row.ref(),
              .depth = static_cast<int>(row.depth),
              .tone = index == current_         ? Tone::Added
                      : reach == Reach::Current ? Tone::Normal
                                                : Tone::Faded,
              .gutter = index == current_ ? QString("▶") : QString(),
              .meter = reach == Reach::Current   ? 1
                       : reach == Reach::Earlier ? 0.3F
                                                 : 0};
    if (row.value) {
        addValue(line.text, row.value);
        line.tip = toQString(execution_.recording().textOf(row.value, execution_.time()));
    } else {
        addOutcome(line.text, row);
    }
    if (row.kind == ir::RowKind::Open && module[row.node].kind != ir::NodeKind::If) {
        const double share = execution_.executed()->replay->activity.of(module, row.node).fraction();
        line.note = styled(share < 1 ? fmt::format("{:.0f}% of lanes at work", 100 * share) : "", Style::Comment);
    }
    return line;
}

int RunCodeModel::lastUnder(int index) const {
    const auto closes = [&](const ir::Row& row) {
        return row.kind == ir::RowKind::Close && row.node == rows_[index].node;
    };
    return canFold(index) ? static_cast<int>(std::find_if(rows_.begin() + index, rows_.end(), closes) - rows_.begin())
                          : index;
}

void RunCodeModel::activate(int index) {
    select(index);
    execution_.goToNext(execution_.timesOf(refAt(index)), trace::Direction::Forward);
}

QString RunCodeModel::placeholder() const {
    if (const QString reason = whileUntranslated(tr("one run of it, step by step")); !reason.isEmpty()) {
        return reason;
    }
    return !execution_.whyNone().isEmpty()
               ? execution_.whyNone()
               : tr("Click a pixel in the preview, or double-click a row of a buffer, to step through its run.");
}

RunHistoryModel::RunHistoryModel(Execution& execution) : LineModel(execution.workspace()), execution_(execution) {
    connect(&execution, &Execution::replaced, this, [this] {
        refresh();
        followMoment();
    });
    connect(&execution, &Execution::moved, this, &RunHistoryModel::followMoment);
    connect(&workspace(), &Workspace::selectionChanged, this, [this] {
        if (execution_.executed() != nullptr) {
            refresh();
            followMoment();
        }
    });
}

int RunHistoryModel::rebuild() {
    current_ = none;
    times_.clear();
    if (execution_.executed() == nullptr) {
        return 0;
    }
    subject_ = execution_.selectionThatRan();
    times_ = execution_.timesOf(subject_);
    return static_cast<int>(times_.empty() ? linesPerCheck * execution_.executed()->replay->checks.size()
                                           : times_.size());
}

void RunHistoryModel::followMoment() {
    if (times_.empty()) {
        return;
    }
    current_ = static_cast<int>(std::ranges::upper_bound(times_, execution_.time()) - times_.begin()) - 1;
    emit lineWanted(std::max(current_, 0));
    emit dataChanged(index(0), index(rowCount() - 1));
}

int RunHistoryModel::gutterWidth() const {
    return times_.empty() ? 0 : static_cast<int>(std::to_string(execution_.lastTime() + 1).size());
}

Line RunHistoryModel::lineAt(int index) const {
    return times_.empty() ? checkLine(index) : timeLine(index);
}

Line RunHistoryModel::timeLine(int index) const {
    const Recording& recording = execution_.recording();
    const ir::Module& module = execution_.ir();
    const Execution::Time time = times_[index];
    Line line{.tone = index == current_  ? Tone::Added
                      : index < current_ ? Tone::Normal
                                         : Tone::Faded,
              .gutter = QString::number(time + 1)};
    const auto begin = [&](ir::NodeId place) {
        const std::string trip = narration::tripText(recording, place, time);
        line.text.add(trip.empty() ? "" : fmt::format("{:<9} ", trip), Style::Comment);
    };
    if (const auto* value = std::get_if<ir::ValueId>(&subject_)) {
        begin(module[*value].block);
        const std::string result = recording.textOf(*value, time);
        line.text.add(result.empty() ? "ran" : result,
                      recording.isNonFinite(*value, time) ? Style::Error : resultStyle);
        if (module[*value].op == ir::Op::Phi) {
            line.text.add("  ").add(narration::arrival(recording, time));
        }
        return line;
    }
    const auto node = std::get<ir::NodeId>(subject_);
    begin(node);
    if (module[node].kind == ir::NodeKind::If) {
        line.text.add(testText(recording, node, time), resultStyle);
        return line;
    }
    const ir::NodeId block = module[node].kind == ir::NodeKind::Block ? node : module[node].firstIn(ir::Arm::Body);
    const ir::NodeId from = recording.lastVisit(block, time)->from;
    line.text.add(from ? "from " : "called").add(from ? ir::blockName(module, from) : "", Style::Block);
    return line;
}

Line RunHistoryModel::checkLine(int index) const {
    const gpu::Check& check = execution_.executed()->replay->checks[index / linesPerCheck];
    const bool differs = check.agreement == gpu::Agreement::Differs;
    Line line{.depth = index % linesPerCheck == 0 ? 0 : 1, .tone = differs ? Tone::Removed : Tone::Normal};
    switch (index % linesPerCheck) {
    case 0:
        line.text.add(differs ? "≠ " : check.agreement == gpu::Agreement::Near ? "≈ " : "✓ ").add(check.name);
        break;
    case 1: line.text.add("interpreter  ", Style::Comment).add(check.interpreted, resultStyle); break;
    default: line.text.add("device       ", Style::Comment).add(check.onDevice, resultStyle);
    }
    return line;
}

void RunHistoryModel::select(int index) {
    if (!times_.empty()) {
        execution_.seek(times_[index]);
    }
}

QString RunHistoryModel::title() const {
    if (times_.empty()) {
        return workspace().selection() == text::Ref() ? tr("Results") : tr("Results (the selection never ran)");
    }
    const ir::Module& module = execution_.ir();
    const auto* value = std::get_if<ir::ValueId>(&subject_);
    const auto* node = std::get_if<ir::NodeId>(&subject_);
    const ir::RowKind kind =
        node != nullptr && module[*node].kind == ir::NodeKind::Block ? ir::RowKind::BlockLabel : ir::RowKind::Open;
    const std::string code = value != nullptr ? ir::printInstruction(module, *value, false).text()
                                              : ir::printRow(module, {kind, 0, *node}).text();
    const QString name = toQString(code).section(" = ", 0, 0).section(" {", 0, 0).section(':', 0, 0);
    return times_.size() == 1 ? tr("%1 ran once").arg(name)
                              : tr("%1 ran %2 times").arg(name, QString::number(times_.size()));
}

QString RunHistoryModel::placeholder() const {
    return tr("Select a line to see each time that it ran.");
}

} // namespace phiscope::views
