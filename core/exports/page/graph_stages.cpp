#include "core/exports/page/graph_stages.h"

#include "core/exports/drawing.h"
#include "core/exports/page/stage_drawing.h"
#include "core/graph/requests.h"

#include <algorithm>

namespace phiscope::exports::page {

GraphStages::GraphStages(GraphStudio& studio, spirv::FunctionId function, const graph::Choice& choice)
    : studio_(studio), function_(function), choice_(choice), mode_(choice.mode.value_or(graph::Mode::Input)) {}

void GraphStages::visit(std::span<const ir::Edit> edits, bool isMilestone) {
    const Translation& translation = studio_.subject.translation;
    if (diagram_ && translation.current <= stages_.back().last) {
        for (const ir::Edit& edit : edits) {
            stale_.touch(translation.ir, edit);
        }
    } else {
        const bool isFirstOfPhase =
            stages_.empty() || stages_.back().last < translation.history.phaseOf(translation.current).first;
        const bool isExtra = !isMilestone && !isFirstOfPhase;
        if (graph::modeThatCanBeShown(mode_, &translation, function_) != mode_ ||
            (isExtra && studio_.rowsWithinPhases >= mostRowsWithinPhases)) {
            diagram_.reset();
            return;
        }
        graph::Request request = studio_.subject.requestFor(function_, choice_);
        request.faults = studio_.faults;
        open(request);
        studio_.rowsWithinPhases += isExtra ? places_.size() : 0;
    }
    for (; !due_.empty() && due_.begin()->first <= translation.current; due_.erase(due_.begin())) {
        stale_.markStale(due_.begin()->second);
    }
    for (const std::size_t slot : stale_.take()) {
        if (slot < places_.size()) {
            recordRow(slot);
        } else {
            recordEdge(slot);
        }
    }
}

void GraphStages::open(const graph::Request& request) {
    const Translation& translation = studio_.subject.translation;
    graph::Picture picture = studio_.composer.compose(request, studio_.engine);
    Json drawing = drawingOf(picture, translation.ir, studio_.figures);
    places_.clear();
    for (graph::BoxId box(0); box.index < picture.diagram.boxes.size(); ++box.index) {
        for (std::uint32_t row = 0; row < picture.diagram[box].rows.size(); ++row) {
            places_.push_back({box, row});
        }
    }
    const std::size_t slots = places_.size() + picture.diagram.edges.size();
    // Most phases leave most functions alone, and then the stage before goes on.
    if (!diagram_ || drawing != stages_.back().drawing) {
        stages_.push_back(
            {.first = translation.current, .drawing = std::move(drawing), .slots = std::vector<Timeline>(slots)});
    }
    stages_.back().last = graph::changesWithSteps(mode_) ? request.stage.last : translation.history.lastStep();
    diagram_ = std::move(picture.diagram);
    stale_ = {};
    for (std::size_t slot = 0; slot < slots; ++slot) {
        stale_.markStale(slot);
    }
    schedule();
}

void GraphStages::schedule() {
    due_.clear();
    for (std::size_t slot = 0; slot < places_.size(); ++slot) {
        for (const graph::Reading& reading : (*diagram_)[places_[slot].box].rows[places_[slot].row].readings) {
            due_.emplace(reading.from, slot);
        }
    }
    for (std::size_t at = 0; at < diagram_->edges.size(); ++at) {
        if (const graph::Edge& edge = diagram_->edges[at]; edge.kind == graph::EdgeKind::Interference) {
            due_.emplace(edge.madeAt, places_.size() + at);
            due_.emplace(edge.removedAt, places_.size() + at);
        }
    }
}

void GraphStages::recordRow(std::size_t slot) {
    const Translation& translation = studio_.subject.translation;
    const graph::Box& box = (*diagram_)[places_[slot].box];
    const graph::Row& row = box.rows[places_[slot].row];
    Timeline& timeline = stages_.back().slots[slot];
    const bool isPhiSource = row.kind == graph::RowKind::PhiSource;
    if (isPhiSource) {
        stale_.watchSource(slot, std::get<ir::ValueId>(row.ref), row.predecessor);
    } else {
        stale_.watch(slot, row.ref);
    }
    stale_.watch(slot, box.ref);
    if (row.firstPart) {
        stale_.watch(slot, row.firstPart);
    }
    const graph::Life life = lifeOf(studio_.subject, box, row);
    if (life == graph::Life::Unmade) {
        timeline.set(translation.current, Timeline::absent);
        return;
    }
    const text::StyledText line = graph::printRow(translation, row);
    for (const text::Span& span : std::span(line.spans()).first(std::min(line.spans().size(), mostWatchedSpans))) {
        if (span.ref != row.ref && std::holds_alternative<ir::ValueId>(span.ref)) {
            stale_.watch(slot, span.ref);
        }
    }
    const std::int64_t number = studio_.lines.add(graph::cutTo(line, box.columns), row.ref);
    const graph::Reading* reading = row.readingAt(translation.current);
    const int struck = life == graph::Life::Removed ? 1 : 0;
    const int wrong = reading != nullptr && reading->isWrong ? 2 : 0;
    timeline.set(translation.current, 4 * number + struck + wrong);
}

void GraphStages::recordEdge(std::size_t slot) {
    const Translation& translation = studio_.subject.translation;
    const graph::Edge& edge = diagram_->edges[slot - places_.size()];
    stale_.watch(slot, edge.source);
    stale_.watch(slot, edge.target);
    // A use also begins when an operand of its user is replaced.
    if (const auto* user = std::get_if<ir::ValueId>(&edge.target)) {
        for (const ir::ValueId operand : translation.ir.operands(*user)) {
            stale_.watch(slot, operand);
        }
    } else if (const auto* construct = std::get_if<ir::NodeId>(&edge.target); construct && diagram_->isDataFlow) {
        stale_.watch(slot, translation.ir.condition(*construct));
    }
    stages_.back().slots[slot].set(translation.current, graph::isPresent(translation, edge) ? 0 : Timeline::absent);
}

Json GraphStages::json() const {
    Json stages = Json::array();
    for (const Stage& stage : stages_) {
        Json slots = Json::array();
        for (const Timeline& slot : stage.slots) {
            slots.push_back(slot.json(stage.first));
        }
        Json& written = stages.emplace_back(stage.drawing);
        written["first"] = numberOf(stage.first);
        written["last"] = numberOf(stage.last);
        written["slots"] = std::move(slots);
    }
    return {{"name", graph::nameOf(mode_)}, {"stages", std::move(stages)}};
}

} // namespace phiscope::exports::page
