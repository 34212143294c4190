#include "views/compare/side_model.h"

#include "views/common/styled_painter.h"

#include <fmt/format.h>

namespace phiscope::views {

using compare::Change;

SideModel::SideModel(Workspace& workspace, compare::Side side) : LineModel(workspace), side_(side) {}

void SideModel::show(std::shared_ptr<const compare::Comparison> comparison, bool everyLine) {
    comparison_ = std::move(comparison);
    passages_ = comparison_ ? comparison_->passages(everyLine) : std::vector<compare::Passage>();
    std::uint32_t highest = 0;
    for (int index = 0; index < std::ssize(passages_); ++index) {
        highest = std::max(highest, comparison_->lineNumberOf(comparedAt(index), side_));
    }
    gutterWidth_ = static_cast<int>(std::to_string(highest).size()) + 2;
    refresh();
}

int SideModel::differenceFrom(int index, bool forwards) const {
    const auto differs = [&](int at) { return at >= 0 && comparedAt(at).change != Change::Same; };
    const int count = lineCount();
    const int start = forwards || index != none ? index : 0;
    for (int step = 1; step <= count; ++step) {
        const int at = (start + (forwards ? step : count - step)) % count;
        if (differs(at) && !differs(at - 1)) {
            return at;
        }
    }
    return none;
}

text::Ref SideModel::refAt(int index) const {
    const spirv::InstructionId origin = passages_[index].skipped > 0
                                            ? spirv::InstructionId()
                                            : comparison_->originOf(comparedAt(index), compare::First);
    return origin && comparedAt(index).has(side_) ? text::Ref(origin) : text::Ref();
}

Line SideModel::lineAt(int index) const {
    if (const std::size_t skipped = passages_[index].skipped; skipped > 0) {
        return {.text = styled(fmt::format("… {} lines are the same", skipped), text::Style::Comment),
                .isProse = true,
                .tip = tr("Double-click to show every line.")};
    }
    const compare::Line& compared = comparedAt(index);
    if (!compared.has(side_)) {
        return {};
    }
    const std::uint32_t number = comparison_->lineNumberOf(compared, side_);
    Line line{.text = comparison_->print(compared, side_),
              .ref = refAt(index),
              .depth = static_cast<int>(comparison_->depthOf(compared, side_))};
    QString mark = " ";
    if (compared.change != Change::Same) {
        line.tone = side_ == compare::First ? Tone::Removed : Tone::Added;
        mark = compared.change == Change::Moved     ? "↕"
               : compared.change == Change::Changed ? "≠"
               : compared.change == Change::Added   ? "+"
                                                    : "−";
    }
    line.gutter = (number != 0 ? QString::number(number) : QString()) + ' ' + mark;
    line.tip = toQString(line.text.text());
    if (compared.change == Change::Moved) {
        line.tip += tr("\nThe other side has the same at another place.");
    }
    return line;
}

void SideModel::activate(int index) {
    if (passages_[index].skipped > 0) {
        Q_EMIT everyLineWanted();
    }
}

} // namespace phiscope::views
