#include "views/ssa/ssa_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::views {
namespace {

std::uint32_t pressureAt(const analysis::Liveness& liveness, const ir::Row& row) {
    return row.value ? liveness.pressureAfter(row.value) : liveness.pressureAtStart(row.node);
}

} // namespace

SsaModel::SsaModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::functionChanged, this, &SsaModel::invalidate);
    connect(&workspace, &Workspace::selectionChanged, this, &SsaModel::followSelection);
    connect(&workspace, &Workspace::stepChanged, this, [this, &workspace] {
        if (workspace.history()[workspace.step()].editsEnd != edits_) {
            invalidate();
        } else {
            noteDiscoveries();
        }
    });
    refresh();
}

int SsaModel::rebuild() {
    rows_.clear();
    if (workspace().hasTranslation()) {
        edits_ = workspace().history()[workspace().step()].editsEnd;
    }
    if (const ir::NodeId function = workspace().functionNode(); function && workspace().ir().isPresent(function)) {
        rows_ = ir::outline(workspace().ir(), function);
    }
    peak_.reset();
    if (workspace().isIrFinished()) {
        const analysis::Liveness& liveness = workspace().translated()->liveness;
        for (const ir::Row& row : rows_) {
            peak_ = std::max(peak_.value_or(0), pressureAt(liveness, row));
        }
    }
    discoveries_.reset();
    noteDiscoveries();
    followSelection();
    return static_cast<int>(rows_.size());
}

void SsaModel::followSelection() {
    rangeFirst_ = rangeLast_ = none;
    const auto* value = std::get_if<ir::ValueId>(&workspace().selection());
    if (!peak_ || value == nullptr) {
        return;
    }
    const auto [block, lastUser] = workspace().translated()->liveness.endOf(*value);
    const auto last = std::find_if(rows_.rbegin(), rows_.rend(), [block = block, user = lastUser](const ir::Row& row) {
        return user ? row.value == user : row.node == block;
    });
    // A parameter has no line but the function's.
    rangeFirst_ = find(*value);
    rangeLast_ = static_cast<int>(rows_.rend() - last) - 1;
}

void SsaModel::noteDiscoveries() {
    if (discoveries_ || !workspace().isIrFinished() || workspace().step() == workspace().history().lastStep()) {
        return;
    }
    discoveries_.emplace();
    const trace::History& history = workspace().history();
    const ir::NodeId function = workspace().functionNode();
    for (trace::StepId id(0); id.index < history.steps.size(); ++id.index) {
        const trace::Step& step = history[id];
        if (step.kind == trace::StepKind::Divergent && workspace().ir()[step.node].function == function) {
            discoveries_->emplace(step.value ? text::Ref(step.value) : text::Ref(step.node), id);
        }
    }
}

bool SsaModel::isFoundDivergent(const ir::Row& row) const {
    if (discoveries_ && discoveries_->contains(row.ref()) && workspace().step() < discoveries_->at(row.ref())) {
        return false;
    }
    const analysis::Divergence& divergence = workspace().translated()->divergence;
    return row.value ? divergence.of(row.value).has_value()
                     : row.kind == ir::RowKind::Open && divergence.of(row.node).has_value();
}

void SsaModel::addAnalysis(Line& line, int index) const {
    const ir::Row& row = rows_[index];
    line.isInRange = rangeFirst_ <= index && index <= rangeLast_;
    if (row.value || row.kind == ir::RowKind::BlockLabel) {
        const std::uint32_t pressure = pressureAt(workspace().translated()->liveness, row);
        line.gutter = QString::number(pressure);
        line.meter = static_cast<float>(pressure) / static_cast<float>(std::max(*peak_, 1U));
        line.tip = tr("Vector registers after this line: about %1, of %2 at the peak.\nThe Machine layout has the "
                      "figures of real code.")
                       .arg(line.gutter)
                       .arg(*peak_);
    }
    if (index == 0) {
        line.note =
            styled(fmt::format("live vector registers in the margin, about {} at most", *peak_), text::Style::Comment);
    } else if (isFoundDivergent(row)) {
        line.note =
            styled(row.value ? "divergent" : "divergent branch", row.value ? text::Style::Comment : text::Style::Error);
    }
}

Line SsaModel::lineAt(int index) const {
    const ir::Row& row = rows_[index];
    Line line{.text = ir::printRow(workspace().ir(), row), .ref = row.ref(), .depth = static_cast<int>(row.depth)};
    if (peak_) {
        addAnalysis(line, index);
    }
    return line;
}

int SsaModel::find(const text::Ref& ref) const {
    const auto* value = std::get_if<ir::ValueId>(&ref);
    const auto* node = std::get_if<ir::NodeId>(&ref);
    if (value == nullptr && node == nullptr) {
        return none;
    }
    const auto row = std::ranges::find_if(
        rows_, [&](const ir::Row& each) { return value ? each.value == *value : each.node == *node && !each.value; });
    return row == rows_.end() ? none : static_cast<int>(row - rows_.begin());
}

int SsaModel::lastUnder(int index) const {
    const auto close = std::find_if(rows_.begin() + index, rows_.end(), [&](const ir::Row& row) {
        return row.kind == ir::RowKind::Close && row.node == rows_[index].node;
    });
    return close == rows_.end() || !canFold(index) ? index : static_cast<int>(close - rows_.begin());
}

QString SsaModel::placeholder() const {
    const QString reason = whileUntranslated(tr("its SSA form as text"));
    if (!reason.isEmpty()) {
        return reason;
    }
    const ir::NodeId function = workspace().functionNode();
    const trace::StepId made = function ? workspace().lifetimes()[function].made : trace::StepId();
    if (!made) {
        return tr("This function was not translated.");
    }
    return made > workspace().step() ? tr("The IR is built in the translate phase. Step forward to get there.")
                                     : tr("This function is gone at this step. Step back to see it.");
}

} // namespace phiscope::views
