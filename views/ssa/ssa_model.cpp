#include "views/ssa/ssa_model.h"

#include "views/common/workspace.h"

#include <algorithm>

namespace phiscope::views {

SsaModel::SsaModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::functionChanged, this, &SsaModel::refresh);
    connect(&workspace, &Workspace::stepChanged, this, [this, &workspace] {
        if (workspace.history()[workspace.step()].editsEnd != edits_) {
            refresh();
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
    return static_cast<int>(rows_.size());
}

Line SsaModel::lineAt(int index) const {
    const ir::Row& row = rows_[index];
    return {.text = ir::printRow(workspace().ir(), row), .ref = row.ref(), .depth = static_cast<int>(row.depth)};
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
