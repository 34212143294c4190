#include "views/machine/code_model.h"

#include "core/llvm/machine/instruction_set.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QScopedValueRollback>
#include <fmt/format.h>

#include <algorithm>

namespace phiscope::views {

CodeModel::CodeModel(MachineBuilds& builds) : LineModel(builds.workspace()), builds_(builds) {
    connect(&builds, &MachineBuilds::changed, this, [this] {
        refresh();
        if (!isFixed_) {
            followSelection();
        }
    });
    // The view tries only the first few relatives, and those of a line often have no code.
    connect(&workspace(), &Workspace::selectionChanged, this, [this] {
        if (!isChoosing_ && !isFixed_) {
            followSelection();
        }
    });
    connect(&builds, &MachineBuilds::instructionWanted, this, [this](std::uint32_t instruction) {
        if (!isFixed_ && instruction < rowOfInstruction_.size()) {
            emit lineWanted(rowOfInstruction_[instruction]);
        }
    });
    refresh();
}

void CodeModel::fix(std::shared_ptr<const MachineBuild> built, std::vector<std::uint32_t> marked, Tone tone) {
    isFixed_ = true;
    built_ = std::move(built);
    marked_ = std::move(marked);
    markTone_ = tone;
    std::ranges::sort(marked_);
    refresh();
    if (!marked_.empty()) {
        emit lineWanted(rowOfInstruction_[marked_.front()]);
    }
}

int CodeModel::rebuild() {
    if (!isFixed_) {
        built_ = builds_.shown();
    }
    rows_.clear();
    rowOfInstruction_.clear();
    rowOfBlock_.clear();
    if (!built_) {
        return 0;
    }
    const std::vector<llvm::MachineBlock>& blocks = built_->build.code.blocks;
    for (std::uint32_t block = 0; block < blocks.size(); ++block) {
        rowOfBlock_.push_back(static_cast<int>(rows_.size()));
        rows_.push_back({true, block});
        for (std::uint32_t at = blocks[block].first; at < blocks[block].end; ++at) {
            rowOfInstruction_.push_back(static_cast<int>(rows_.size()));
            rows_.push_back({false, at});
        }
    }
    return static_cast<int>(rows_.size());
}

std::optional<std::uint32_t> CodeModel::instructionAt(int index) const {
    const bool isThere = index >= 0 && index < std::ssize(rows_) && !rows_[index].isLabel;
    return isThere ? std::optional(rows_[index].number) : std::nullopt;
}

text::Ref CodeModel::refAt(int index) const {
    const auto instruction = instructionAt(index);
    return instruction && isCurrent() ? builds_.litRefOf(built_->build.code.instructions[*instruction].site)
                                      : text::Ref();
}

Line CodeModel::lineAt(int index) const {
    Line line = rows_[index].isLabel ? labelLine(rows_[index].number) : instructionLine(rows_[index].number);
    line.ref = refAt(index);
    if (!isFixed_ && !isCurrent()) {
        line.tone = Tone::Faded;
    }
    return line;
}

Line CodeModel::labelLine(std::uint32_t block) const {
    const llvm::MachineCode& code = built_->build.code;
    const std::uint32_t loop = code.blocks[block].loop;
    Line line{.text = styled(code.blocks[block].label, text::Style::Block).add(":")};
    if (loop != llvm::noIndex && code.loops[loop].header == block) {
        const llvm::LoopCost& cost = built_->build.costs.loops[loop];
        line.text.add(fmt::format("  ; loop of {}, {} cycles a trip", cost.source.place(), cost.cost.cycles),
                      text::Style::Comment);
        line.tip = toQString(cost.cost.unitsText());
    } else if (loop != llvm::noIndex) {
        line.text.add(fmt::format("  ; in the loop {}", code.blocks[code.loops[loop].header].label),
                      text::Style::Comment);
    }
    return line;
}

Line CodeModel::instructionLine(std::uint32_t number) const {
    const llvm::Build& build = built_->build;
    const llvm::MachineInstruction& instruction = build.code.instructions[number];
    Line line{.text = llvm::styleInstruction(instruction),
              .depth = 1,
              .tone = std::ranges::binary_search(marked_, number) ? markTone_ : Tone::Normal,
              .gutter = toQString(isFixed_ ? std::to_string(instruction.liveVgprs())
                                           : fmt::format("{} {:>2}", instruction.liveVgprs(), instruction.liveSgprs())),
              .meter =
                  static_cast<float>(instruction.liveVgprs()) / static_cast<float>(std::max(build.peakVgprs(), 1U))};
    if (number == build.code.peak) {
        line.note.add("peak  ", text::Style::Error);
    }
    if (instruction.isSpill) {
        line.note.add("spill  ", text::Style::Error);
    }
    if (const std::uint32_t source = build.sourceOf(instruction).line; source != 0) {
        line.note.add(fmt::format("{}line {}", instruction.isSiteBorrowed ? "for " : "", source), text::Style::Comment);
    }
    line.tip = tr("%1\nLive after it: %2 vector and %3 scalar registers.")
                   .arg(toQString(llvm::helpFor(instruction)))
                   .arg(instruction.liveVgprs())
                   .arg(instruction.liveSgprs());
    if (instruction.target != llvm::noIndex) {
        line.tip += tr("\nDouble-click to go to its target.");
    }
    return line;
}

QString CodeModel::placeholder() const {
    return isFixed_ ? QString() : builds_.whyNone();
}

void CodeModel::select(int index) {
    const auto instruction = instructionAt(index);
    if (!instruction || !isCurrent()) {
        return;
    }
    const QScopedValueRollback choosing(isChoosing_, true);
    workspace().select(llvm::refOf(built_->build.siteOf(built_->build.code.instructions[*instruction])));
    builds_.setFocus(*instruction);
}

void CodeModel::activate(int index) {
    const auto instruction = instructionAt(index);
    if (const std::uint32_t target = instruction ? built_->build.code.instructions[*instruction].target : llvm::noIndex;
        target != llvm::noIndex) {
        emit lineWanted(rowOfBlock_[target]);
    }
}

void CodeModel::followSelection() {
    if (!isCurrent() || workspace().selection() == text::Ref()) {
        return;
    }
    const std::vector<llvm::MachineInstruction>& instructions = built_->build.code.instructions;
    const auto lit = std::ranges::find_if(instructions, [&](const auto& each) { return builds_.isLit(each.site); });
    if (lit != instructions.end()) {
        emit lineWanted(rowOfInstruction_[static_cast<std::size_t>(lit - instructions.begin())]);
    }
}

} // namespace phiscope::views
