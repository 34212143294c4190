#include "views/tree/tree_model.h"

#include "core/explain/tree_text.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <algorithm>

namespace phiscope::views {

TreeModel::TreeModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::functionChanged, this, &TreeModel::invalidate);
    connect(&workspace, &Workspace::diagnosticsChanged, this, &TreeModel::invalidate);
    connect(&workspace, &Workspace::stepChanged, this, &TreeModel::followStep);
    refresh();
}

void TreeModel::followStep() {
    if (isPartial_ || workspace().step() < newest_) {
        invalidate();
    }
}

bool TreeModel::admit(trace::StepId step) {
    const bool isTaken = !step || step <= workspace().step();
    if (!isTaken) {
        isPartial_ = true;
    } else if (step) {
        newest_ = std::max(newest_, step);
    }
    return isTaken;
}

int TreeModel::rebuild() {
    entries_.clear();
    pins_.clear();
    isPartial_ = false;
    newest_ = trace::StepId(0);
    const spirv::FunctionId function = workspace().function();
    if (!workspace().hasTranslation() || function.index >= workspace().translation().tree.functions.size()) {
        return 0;
    }
    const cf::Tree& tree = workspace().translation().tree;
    pinMessages();
    std::vector<std::pair<cf::NodeId, int>> pending = {{tree.functions[function.index], 0}};
    while (!pending.empty()) {
        const auto [id, depth] = pending.back();
        pending.pop_back();
        if (!id || !admit(tree[id].step)) {
            continue;
        }
        const cf::BranchId branch = branchOnLineOf(id);
        entries_.push_back({id, depth, branch && admit(tree[branch].step) ? branch : cf::BranchId()});
        addBranches(id, depth + 1);
        for (auto child = tree[id].children.rbegin(); child != tree[id].children.rend(); ++child) {
            pending.emplace_back(*child, depth + 1);
        }
    }
    return static_cast<int>(entries_.size());
}

cf::BranchId TreeModel::branchOnLineOf(cf::NodeId node) const {
    const cf::Node& named = workspace().translation().tree[node];
    return named.branchCount == 1 ? named.firstBranch : named.children.empty() ? named.exit : cf::BranchId();
}

void TreeModel::addBranches(cf::NodeId block, int depth) {
    const cf::Tree& tree = workspace().translation().tree;
    const cf::Node& node = tree[block];
    for (std::uint32_t at = 0; node.branchCount > 1 && at < node.branchCount; ++at) {
        const cf::BranchId branch(node.firstBranch.index + at);
        const bool hasLine = tree[branch].list && branchOnLineOf(tree[branch].list) == branch;
        if (tree[branch].kind != cf::BranchKind::Plain && !hasLine && admit(tree[branch].step)) {
            entries_.push_back({branch, depth});
        }
    }
}

Line TreeModel::lineAt(int index) const {
    const Translation& translation = workspace().translation();
    const auto& [ref, depth, exit] = entries_[index];
    Line line{.ref = ref, .depth = depth};
    if (const auto* branch = std::get_if<cf::BranchId>(&ref)) {
        line.text = report::printBranch(translation, workspace().listing(), *branch);
        return line;
    }
    const cf::NodeId id = std::get<cf::NodeId>(ref);
    line.text = report::printTreeNode(translation, workspace().listing(), id);
    if (exit) {
        line.text.add("  ").add(report::printBranch(translation, workspace().listing(), exit));
        const auto isLit = [&](const text::Ref& each) {
            return workspace().relatives().contains(each) || workspace().stepSubjects().contains(each);
        };
        line.ref = !isLit(ref) && isLit(exit) ? text::Ref(exit) : ref;
    }
    for (auto [pin, end] = pins_.equal_range(id); pin != end; ++pin) {
        const bool isError = pin->second.severity == Severity::Error || line.tone == Tone::Error;
        line.tone = isError ? Tone::Error : Tone::Warning;
        line.note = styled(isError ? "error" : "warning", isError ? text::Style::Error : text::Style::Plain);
        line.tip += (line.tip.isEmpty() ? "" : "\n\n") + toQString(pin->second.message);
    }
    return line;
}

/// A message about a merge instruction belongs to the construct, and any other to the block.
void TreeModel::pinMessages() {
    for (const Diagnostic& diagnostic : workspace().diagnostics()) {
        const text::Ref instruction = diagnostic.instruction;
        if (diagnostic.instruction.index >= workspace().module()->instructions().size()) {
            continue;
        }
        const auto own =
            workspace().links().relatives(workspace().translation(), {&instruction, 1}).first<cf::NodeId>();
        const spirv::BlockId block = workspace().module()->blockOf(diagnostic.instruction);
        pins_.emplace(own ? own : workspace().translation().tree.nodeOf(block), diagnostic);
    }
}

int TreeModel::find(const text::Ref& ref) const {
    const auto* node = std::get_if<cf::NodeId>(&ref);
    const auto* branch = std::get_if<cf::BranchId>(&ref);
    if (node == nullptr && branch == nullptr) {
        return none;
    }
    const auto entry = std::ranges::find_if(
        entries_, [&](const Entry& each) { return each.ref == ref || (branch != nullptr && each.branch == *branch); });
    return entry == entries_.end() ? none : static_cast<int>(entry - entries_.begin());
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
