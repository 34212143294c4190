#include "views/compare/run_model.h"

#include "views/common/styled_painter.h"

namespace phiscope::views {

void RunModel::show(std::shared_ptr<const RunListing> listing, spirv::InstructionId suspect) {
    listing_ = std::move(listing);
    suspect_ = suspect;
    stop_ = 0;
    refresh();
}

int RunModel::lineOfStop() const {
    const std::optional<std::size_t> row = listing_->rowOf(now().instruction);
    return row ? static_cast<int>(*row) : none;
}

Line RunModel::lineAt(int index) const {
    using Reach = eval::Recording::Reach;
    const RunListing::Row& row = listing_->rows()[index];
    if (!row.source.empty()) {
        return {.text = styled("; " + row.source, text::Style::Comment)};
    }
    const spv::Op opcode = listing_->module()[row.instruction].opcode();
    const bool isOutermost = opcode == spv::Op::OpLabel || opcode == spv::Op::OpFunction;
    Line line{.text = listing_->print(row.instruction), .depth = isOutermost ? 0 : 1};
    const Reach reach = listing_->reachOf(row.instruction, now().time);
    if (const std::string value = listing_->valueOf(row.instruction, now().time, eval::Recording::Digits::Few);
        reach != Reach::NotYet && !value.empty()) {
        line.text.add("  → ", text::Style::Comment);
        line.text.add(value, reach == Reach::Current ? text::Style::String : text::Style::Comment);
        line.tip = toQString(listing_->valueOf(row.instruction, now().time, eval::Recording::Digits::All)) +
                   (reach == Reach::Earlier ? tr("\nFrom an earlier trip or call.") : QString());
    }
    if (row.instruction == now().instruction) {
        line.tone = row.instruction == suspect_ ? Tone::Error : Tone::Selected;
    } else if (row.instruction == suspect_) {
        line.tone = Tone::Removed;
    }
    return line;
}

void RunModel::select(int index) {
    Q_EMIT chosen(listing_->rows()[index].instruction);
}

} // namespace phiscope::views
