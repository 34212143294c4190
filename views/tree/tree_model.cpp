#include "views/tree/tree_model.h"

#include "core/report/tree_text.h"
#include "views/common/workspace.h"

#include <algorithm>

namespace phiscope::views {

TreeModel::TreeModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::functionChanged, this, &TreeModel::refresh);
    connect(&workspace, &Workspace::stepChanged, this, &TreeModel::followStep);
    refresh();
}

void TreeModel::followStep() {
    if (isPartial_ || workspace().step() < newest_) {
        refresh();
    }
}

bool TreeModel::isKnown(trace::StepId step) const {
    return !step || step <= workspace().step();
}

bool TreeModel::admit(trace::StepId step) {
    if (!isKnown(step)) {
        isPartial_ = true;
    } else if (step) {
        newest_ = std::max(newest_, step);
    }
    return isKnown(step);
}

int TreeModel::rebuild() {
    entries_.clear();
    isPartial_ = false;
    newest_ = trace::StepId(0);
    const spirv::FunctionId function = workspace().function();
    if (!workspace().hasTranslation() || function.index >= workspace().translation().tree.functions.size()) {
        return 0;
    }
    const cf::Tree& tree = workspace().translation().tree;
    std::vector<std::pair<cf::NodeId, int>> pending = {{tree.functions[function.index], 0}};
    while (!pending.empty()) {
        const auto [id, depth] = pending.back();
        pending.pop_back();
        if (!id || !admit(tree[id].step)) {
            continue;
        }
        entries_.push_back({id, depth});
        addBranches(id, depth + 1);
        for (auto child = tree[id].children.rbegin(); child != tree[id].children.rend(); ++child) {
            pending.emplace_back(*child, depth + 1);
        }
    }
    return static_cast<int>(entries_.size());
}

void TreeModel::addBranches(cf::NodeId block, int depth) {
    const cf::Tree& tree = workspace().translation().tree;
    const cf::Node& node = tree[block];
    for (std::uint32_t at = 0; node.branchCount > 1 && at < node.branchCount; ++at) {
        const cf::BranchId branch(node.firstBranch.index + at);
        if (tree[branch].kind != cf::BranchKind::Plain && admit(tree[branch].step)) {
            entries_.push_back({branch, depth});
        }
    }
}

Line TreeModel::lineAt(int index) const {
    const Translation& translation = workspace().translation();
    const auto& [ref, depth] = entries_[index];
    Line line{.ref = ref, .depth = depth};
    if (const auto* branch = std::get_if<cf::BranchId>(&ref)) {
        line.text = report::printBranch(translation, workspace().listing(), *branch);
        return line;
    }
    const cf::NodeId id = std::get<cf::NodeId>(ref);
    const cf::Node& node = translation.tree[id];
    line.text = report::printTreeNode(translation, workspace().listing(), id);
    if (node.branchCount == 1 && isKnown(translation.tree[node.firstBranch].step)) {
        line.text.add("  ").add(report::printBranch(translation, workspace().listing(), node.firstBranch));
    }
    return line;
}

bool TreeModel::canFold(int index) const {
    return index + 1 < lineCount() && entries_[index + 1].depth > entries_[index].depth;
}

int TreeModel::lastUnder(int index) const {
    const auto after = std::find_if(entries_.begin() + index + 1, entries_.end(),
                                    [&](const Entry& entry) { return entry.depth <= entries_[index].depth; });
    return static_cast<int>(after - entries_.begin()) - 1;
}

QString TreeModel::placeholder() const {
    const QString reason = whileUntranslated(tr("its ifs, loops and switches as a tree"));
    if (!reason.isEmpty()) {
        return reason;
    }
    return isPartial_ ? tr("The tree grows in the structure phase. Step forward to get there.")
                      : tr("This function has no tree: it has no body, or its control flow has a fault.");
}

} // namespace phiscope::views
