#include "views/compare/side_model.h"

#include "views/common/styled_painter.h"
#include "views/compare/chain_session.h"

#include <fmt/format.h>

namespace phiscope::views {
namespace {

QString markOf(const compare::Line& line) {
    if (line.change == compare::Change::Same) {
        return " ";
    }
    if (line.weight != compare::Weight::Matters) {
        return line.weight == compare::Weight::Rounding ? "≈" : "=";
    }
    switch (line.change) {
    case compare::Change::Moved: return "↕";
    case compare::Change::Added: return "+";
    case compare::Change::Removed: return "−";
    default: return "≠";
    }
}

QString explanationOf(const compare::Line& line) {
    if (line.change == compare::Change::Same) {
        return {};
    }
    if (line.weight == compare::Weight::None) {
        return SideModel::tr("\nIt is part of an exact rewrite.");
    }
    if (line.weight == compare::Weight::Rounding) {
        return SideModel::tr("\nIt computes the same, but can round otherwise.");
    }
    return line.change == compare::Change::Moved ? SideModel::tr("\nThe other side has the same at another place.")
                                                 : QString();
}

} // namespace

SideModel::SideModel(Workspace& workspace, ChainSession& session, compare::Side side)
    : LineModel(workspace), session_(session), side_(side) {}

void SideModel::show(std::shared_ptr<const compare::Comparison> comparison, std::vector<compare::Passage> passages,
                     std::size_t link) {
    comparison_ = std::move(comparison);
    passages_ = std::move(passages);
    link_ = link;
    std::uint32_t highest = 0;
    for (int index = 0; index < std::ssize(passages_); ++index) {
        highest = std::max(highest, comparison_->lineNumberOf(comparedAt(index), side_));
    }
    gutterWidth_ = static_cast<int>(std::to_string(highest).size()) + 2;
    refresh();
}

QString SideModel::placeholder() const {
    const blame::Finding* finding = session_.finding();
    const bool isInvalid =
        finding != nullptr && finding->kind == blame::Finding::Kind::Invalid && finding->link == link_;
    return isInvalid ? tr("\"Open this module\" shows its listing, with each fault under its line.") : QString();
}

int SideModel::differenceFrom(int index, bool forwards) const {
    const auto differs = [&](int at) {
        return at >= 0 && passages_[at].skipped == 0 && comparedAt(at).weight != compare::Weight::None;
    };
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

spirv::InstructionId SideModel::originAt(int index) const {
    return passages_[index].skipped > 0 ? spirv::InstructionId() : comparison_->originOf(comparedAt(index), side_);
}

int SideModel::lineOf(spirv::InstructionId instruction) const {
    for (int index = 0; index < lineCount() && instruction; ++index) {
        if (originAt(index) == instruction) {
            return index;
        }
    }
    return none;
}

// The workspace would take another module's instruction for one of its own.
text::Ref SideModel::refAt(int index) const {
    return session_.isInWorkspace(link_) && originAt(index) ? text::Ref(originAt(index)) : text::Ref();
}

Line SideModel::lineAt(int index) const {
    if (const std::size_t skipped = passages_[index].skipped; skipped > 0) {
        return {.text = styled(fmt::format("… {} lines do the same", skipped), text::Style::Comment),
                .isProse = true,
                .tip = tr("Press Enter to show every line.")};
    }
    const compare::Line& compared = comparedAt(index);
    if (!compared.has(side_)) {
        return {};
    }
    const std::uint32_t number = comparison_->lineNumberOf(compared, side_);
    Line line{.text = comparison_->print(compared, side_),
              .ref = refAt(index),
              .depth = static_cast<int>(comparison_->depthOf(compared, side_)),
              .gutter = (number != 0 ? QString::number(number) : QString()) + ' ' + markOf(compared)};
    line.tip = toQString(line.text.text()) + explanationOf(compared);
    const spirv::InstructionId origin = originAt(index);
    const blame::Finding* finding = session_.finding();
    if (finding != nullptr && finding->link == link_ && !finding->suspects.empty() &&
        finding->suspects.front().instruction == origin) {
        line.tone = Tone::Error;
        line.note = styled(tr("the suspect").toStdString(), text::Style::Error);
    } else if (origin && origin == session_.followedIn(link_)) {
        line.tone = Tone::Selected;
    } else if (compared.change != compare::Change::Same && compared.weight == compare::Weight::Matters) {
        line.tone = side_ == compare::First ? Tone::Removed : Tone::Added;
    }
    return line;
}

void SideModel::select(int index) {
    if (const spirv::InstructionId origin = originAt(index)) {
        session_.follow(link_, origin);
    }
}

void SideModel::activate(int index) {
    if (passages_[index].skipped > 0) {
        Q_EMIT everyLineWanted();
    }
}

} // namespace phiscope::views
