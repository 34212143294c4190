#include "views/machine/llvm_ir_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace phiscope::views {

LlvmIrModel::LlvmIrModel(MachineBuilds& builds) : LineModel(builds.workspace()), builds_(builds) {
    connect(&builds, &MachineBuilds::changed, this, [this] {
        refresh();
        followSelection();
    });
    connect(&workspace(), &Workspace::selectionChanged, this, &LlvmIrModel::followSelection);
    refresh();
}

void LlvmIrModel::setOptimised(bool isOptimised) {
    wantsOptimised_ = isOptimised;
    refresh();
    followSelection();
}

std::span<const llvm::IrLine> LlvmIrModel::lines() const {
    if (!built_) {
        return {};
    }
    return isOptimised_ ? built_->optimisedLines : built_->loweredLines;
}

int LlvmIrModel::rebuild() {
    built_ = builds_.shown();
    isOptimised_ = wantsOptimised_;
    lastBranch_ = none;
    return static_cast<int>(lines().size());
}

text::Ref LlvmIrModel::refAt(int index) const {
    return built_.get() == builds_.current() ? builds_.litRefOf(lines()[index].site) : text::Ref();
}

Line LlvmIrModel::lineAt(int index) const {
    const llvm::IrLine& line = lines()[index];
    return {.text = llvm::styleIr(line),
            .ref = refAt(index),
            .depth = line.isInstruction ? 1 : 0,
            .tone = built_.get() == builds_.current() ? Tone::Normal : Tone::Faded,
            .tip = line.targets().empty() ? helpAt(index) : tr("Double-click to go to its targets in turn.")};
}

QString LlvmIrModel::helpAt(int index) const {
    return index >= 0 && index < std::ssize(lines()) ? toQString(llvm::helpFor(lines()[index])) : QString();
}

void LlvmIrModel::select(int index) {
    if (refAt(index) != text::Ref()) {
        const QScopedValueRollback choosing(isChoosing_, true);
        workspace().select(llvm::refOf(built_->build.lowered.sites[lines()[index].site]));
    }
}

void LlvmIrModel::activate(int index) {
    const std::vector<std::string_view> targets = lines()[index].targets();
    if (targets.empty()) {
        return;
    }
    lastTarget_ = std::exchange(lastBranch_, index) == index ? (lastTarget_ + 1) % targets.size() : 0;
    const auto label = std::ranges::find(lines(), targets[lastTarget_], &llvm::IrLine::label);
    if (label != lines().end()) {
        emit lineWanted(static_cast<int>(label - lines().begin()));
    }
}

void LlvmIrModel::followSelection() {
    if (isChoosing_ || built_.get() != builds_.current() || workspace().selection() == text::Ref()) {
        return;
    }
    const auto lit = std::ranges::find_if(lines(), [&](const llvm::IrLine& line) { return builds_.isLit(line.site); });
    if (lit != lines().end()) {
        emit lineWanted(static_cast<int>(lit - lines().begin()));
    }
}

} // namespace phiscope::views
