#include "views/phi/phi_model.h"

#include "core/explain/sentence.h"
#include "core/ir/printer.h"
#include "core/trace/step_table.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QScopedValueRollback>
#include <fmt/format.h>

#include <algorithm>

namespace phiscope::views {
namespace {

using text::Style;

/// The step that opens the walk which a step is part of.
trace::StepId walkAround(const trace::History& history, trace::StepId step) {
    while (step && !trace::info(history[step].kind).traits.opensWalk) {
        step = history[step].parent;
    }
    return step;
}

bool has(const report::PhiGroup& group, ir::ValueId phi) {
    return std::ranges::find(group.leaves, phi) != group.leaves.end();
}

} // namespace

PhiModel::PhiModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::functionChanged, this, &PhiModel::invalidate);
    connect(&workspace, &Workspace::stepChanged, this, &PhiModel::invalidate);
    connect(&workspace, &Workspace::selectionChanged, this, &PhiModel::followSelection);
    refresh();
}

void PhiModel::findGroups() {
    const ir::NodeId function = workspace().functionNode();
    const State state = {workspace().translated(), function,
                         function ? workspace().history()[workspace().step()].editsEnd : 0};
    const bool isSameTranslation = function && state_.translated.lock() == state.translated.lock();
    if (isSameTranslation && state.function == state_.function && state.edits == state_.edits) {
        return;
    }
    const bool isPresent = function && workspace().ir().isPresent(function);
    groups_ = isPresent ? report::phiGroups(workspace().ir(), function) : std::vector<report::PhiGroup>();
    const auto hasOpenPhi = [&](const report::PhiGroup& group) { return isOpen(group); };
    if (!isSameTranslation || (state.function != state_.function && std::ranges::none_of(groups_, hasOpenPhi))) {
        open_ = groups_.empty() ? ir::ValueId() : groups_.front().leaves.front();
    }
    state_ = state;
}

int PhiModel::rebuild() {
    entries_.clear();
    details_.clear();
    lineOfStep_ = none;
    findGroups();
    if (!workspace().hasTranslation()) {
        return 0;
    }
    const trace::StepId walk = walkAround(workspace().history(), workspace().step());
    if (walk) {
        addDetail({.text = styled("This walk"), .tone = Tone::Heading});
        addSteps(walk, workspace().step(), 0);
        lineOfStep_ = static_cast<int>(entries_.size()) - 1;
        if (!groups_.empty()) {
            addDetail({.text = styled("Phis so far"), .tone = Tone::Heading});
        }
    }
    for (std::uint32_t at = 0; at < groups_.size(); ++at) {
        entries_.push_back({Kind::Group, at});
        if (isOpen(groups_[at])) {
            addSources(groups_[at]);
            addWalkOfOpenPhi();
        }
    }
    return static_cast<int>(entries_.size());
}

void PhiModel::addDetail(Line line, Kind kind) {
    entries_.push_back({kind, static_cast<std::uint32_t>(details_.size())});
    details_.push_back(std::move(line));
}

void PhiModel::addSources(const report::PhiGroup& group) {
    for (std::uint32_t edge = 0; edge < workspace().ir().operands(group.leaves.front()).size(); ++edge) {
        entries_.push_back({.kind = Kind::Arrival, .number = group.leaves.front().index, .edge = edge});
        for (const ir::ValueId leaf : group.leaves) {
            entries_.push_back({.kind = Kind::Source, .number = leaf.index, .edge = edge});
        }
    }
}

Line PhiModel::sourceLine(const Entry& entry) const {
    const ir::Module& module = workspace().ir();
    const ir::ValueId phi(entry.number);
    const report::PhiSource source =
        entry.edge < module.operands(phi).size() ? report::phiSource(module, phi, entry.edge) : report::PhiSource();
    if (entry.kind == Kind::Arrival && source.predecessor) {
        return {.text = source.condition,
                .ref = source.predecessor,
                .depth = 1,
                .wraps = true,
                .note = styled("from ", Style::Comment).add(ir::blockName(module, source.predecessor), Style::Block)};
    }
    if (!source.value) {
        return {.text = styled("not known yet", Style::Comment), .depth = 2, .isProse = true};
    }
    return {.text = source.expression, .ref = source.value, .depth = 2, .wraps = true};
}

void PhiModel::addWalkOfOpenPhi() {
    const trace::StepId first = walkOfOpenPhi();
    if (!first) {
        return;
    }
    addDetail({.text = styled("Replay how this was made"), .depth = 1, .tone = Tone::Command}, Kind::Replay);
    const trace::StepId last = workspace().history().lastInside(first);
    if (last <= workspace().step()) {
        const std::uint32_t count = last.index - first.index + 1;
        const std::string title = count == 1 ? "The step that made it" : fmt::format("The walk, {} steps", count);
        addDetail({.text = styled(title, Style::Comment), .depth = 1, .isProse = true}, Kind::Walk);
        if (showsWalk_) {
            addSteps(first, last, 1);
        }
    }
}

void PhiModel::addSteps(trace::StepId first, trace::StepId last, int depth) {
    // A walk is as deep as its path is long, and the pane is narrow.
    constexpr int deepest = 5;
    const std::size_t start = entries_.size();
    entries_.push_back({Kind::WalkStep, first.index, depth});
    for (std::uint32_t at = first.index + 1; at <= last.index; ++at) {
        const trace::StepId parent = workspace().history()[trace::StepId(at)].parent;
        const int above = entries_[start + parent.index - first.index].depth;
        const bool forks = workspace().history()[parent].kind == trace::StepKind::WalkAsk;
        entries_.push_back({Kind::WalkStep, at, std::min(above + (forks ? 1 : 0), deepest)});
    }
}

bool PhiModel::isOpen(const report::PhiGroup& group) const {
    return has(group, open_);
}

trace::StepId PhiModel::walkOfOpenPhi() const {
    return open_ ? report::walkOf(workspace().history(), workspace().lifetimes(), open_) : trace::StepId();
}

void PhiModel::followSelection() {
    const auto value = workspace().relatives().first<ir::ValueId>();
    if (!keepsOpenPhi_ && value && value != open_ && workspace().ir()[value].op == ir::Op::Phi) {
        open_ = value;
        invalidate();
    }
}

Line PhiModel::groupLine(const report::PhiGroup& group) const {
    const ir::Module& module = workspace().ir();
    const auto lit = std::ranges::find_if(group.leaves, [&](ir::ValueId leaf) {
        return workspace().relatives().contains(leaf) || workspace().stepSubjects().contains(leaf);
    });
    Line line{.ref = lit == group.leaves.end() ? group.leaves.front() : *lit};
    line.text.add("φ ", Style::Phi);
    if (group.leaves.size() == 1) {
        line.text.add(ir::valueName(module, group.leaves.front()), Style::Value);
        line.text.add(": " + module.typeOf(group.leaves.front()).name, Style::Type);
    } else {
        line.text.add(group.variable, Style::Value).add(fmt::format(": {} leaves", group.leaves.size()), Style::Type);
    }
    line.text.add(" in ", Style::Comment).add(ir::blockName(module, group.block), Style::Block, group.block);
    line.note = styled(ir::blockRole(module, group.block), Style::Comment);
    return line;
}

Line PhiModel::lineAt(int index) const {
    const Entry& entry = entries_[index];
    if (entry.kind == Kind::Group) {
        return groupLine(groups_[entry.number]);
    }
    if (entry.kind == Kind::Arrival || entry.kind == Kind::Source) {
        return sourceLine(entry);
    }
    if (entry.kind != Kind::WalkStep) {
        return details_[entry.number];
    }
    const trace::StepId id(entry.number);
    const trace::Step& step = workspace().history()[id];
    return {.text = report::sentence(workspace().translation(), workspace().listing(), step),
            .ref = step.node ? text::Ref(step.node) : text::Ref(),
            .step = id,
            .depth = entry.depth,
            .isProse = true,
            .wraps = true,
            .tip = tr("Step %1. Double-click to go there.").arg(id.index + 1)};
}

int PhiModel::find(const text::Ref& ref) const {
    const auto* value = std::get_if<ir::ValueId>(&ref);
    if (value == nullptr) {
        return none;
    }
    const auto entry = std::ranges::find_if(
        entries_, [&](const Entry& each) { return each.kind == Kind::Group && has(groups_[each.number], *value); });
    return entry == entries_.end() ? none : static_cast<int>(entry - entries_.begin());
}

int PhiModel::lineOfStep() const {
    return lineOfStep_ != none ? lineOfStep_ : LineModel::lineOfStep();
}

Fold PhiModel::foldAt(int index) const {
    const Entry& entry = entries_[index];
    if (entry.kind != Kind::Group && entry.kind != Kind::Walk) {
        return Fold::None;
    }
    return (entry.kind == Kind::Walk ? showsWalk_ : isOpen(groups_[entry.number])) ? Fold::Open : Fold::Closed;
}

void PhiModel::toggle(int index) {
    const Entry entry = entries_[index];
    if (entry.kind == Kind::Walk) {
        showsWalk_ = !showsWalk_;
    } else if (entry.kind == Kind::Group) {
        open_ = isOpen(groups_[entry.number]) ? ir::ValueId() : groups_[entry.number].leaves.front();
    }
    refresh();
}

void PhiModel::select(int index) {
    const Entry entry = entries_[index];
    const QScopedValueRollback keeping(keepsOpenPhi_, true);
    LineModel::select(index);
    if (entry.kind == Kind::Group && !isOpen(groups_[entry.number])) {
        toggle(index);
        emit lineWanted(find(open_));
    }
}

void PhiModel::activate(int index) {
    if (entries_[index].kind == Kind::Replay) {
        replay();
    } else {
        LineModel::activate(index);
    }
}

void PhiModel::replay() {
    freshen();
    if (const trace::StepId first = walkOfOpenPhi()) {
        emit replayWanted(first, workspace().history().lastInside(first));
    }
}

QString PhiModel::placeholder() const {
    const QString reason = whileUntranslated(tr("its phis and how each was found"));
    if (!reason.isEmpty()) {
        return reason;
    }
    if (workspace().step() != workspace().history().lastStep()) {
        return tr("No phi at this step. “Next phi” goes to where one is made.");
    }
    return tr("This function needs no phi. One appears where paths meet that gave a variable different values, "
              "once the promote pass has run.");
}

} // namespace phiscope::views
