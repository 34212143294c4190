#include "views/compare/run_model.h"

#include "views/common/styled_painter.h"

#include <QFontMetricsF>

namespace phiscope::views {
namespace {

/// Drops words from its end until it has at most so many characters, but keeps those that say what it does.
text::StyledText shortened(const text::StyledText& instruction, std::ptrdiff_t room) {
    constexpr std::ptrdiff_t fewestCharacters = 20;
    room = std::max(room, fewestCharacters);
    if (std::ssize(instruction.text()) <= room) {
        return instruction;
    }
    text::StyledText start;
    for (const text::Span& span : instruction.spans()) {
        if (std::ssize(start.text()) + std::ssize(instruction.textOf(span)) >= room) {
            break;
        }
        start.add(instruction.textOf(span), span.style);
    }
    start.add("…", text::Style::Comment);
    return start;
}

} // namespace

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

std::ptrdiff_t RunModel::charactersBeside(const std::string& value) const {
    if (!viewport_) {
        return PTRDIFF_MAX;
    }
    // The indent, the arrow and the margins.
    constexpr std::ptrdiff_t taken = 9;
    const qreal characters = viewport_->width() / QFontMetricsF(codeFont()).horizontalAdvance('0');
    return static_cast<std::ptrdiff_t>(characters) - taken - std::ssize(value);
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
        const QString whole = toQString(line.text.text());
        line.text = shortened(line.text, charactersBeside(value));
        line.text.add("  → ", text::Style::Comment);
        line.text.add(value, reach == Reach::Current ? text::Style::String : text::Style::Comment);
        line.tip = whole + "\n→ " +
                   toQString(listing_->valueOf(row.instruction, now().time, eval::Recording::Digits::All)) +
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
