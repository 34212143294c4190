#include "core/drawing/lighting.h"

#include "core/graph/rows.h"
#include "core/ir/printer.h"

#include <set>

namespace phiscope::drawing {

using graph::BoxId;
using graph::Place;

Lighting::Lighting(const graph::Picture& picture, const Moment& moment, const std::optional<AskedEdge>& asked)
    : diagram_(&picture.diagram) {
    selected_ = light(moment, moment.relatives, Light::Related);
    if (asked) {
        lightQuestion(*asked);
    } else if (moment.translation != nullptr && diagram_->spots.contains(moment.translation->current)) {
        lightSpot(diagram_->spots.at(moment.translation->current));
    } else if (moment.translation != nullptr && !picture.request.sitting) {
        const Translation& translation = *moment.translation;
        const std::vector<text::Ref> subjects = report::subjectsOf(translation.history[translation.current]);
        current_ = light(moment, subjects, Light::Step);
        if (!current_.box) {
            current_ = light(moment, moment.links->relatives(translation, subjects).all(), Light::Step);
        }
        lightWalk(translation);
        lightRun(moment.run);
    }
    if (selected_.box) {
        places_[selected_] = Light::Selected;
        findSelectedEdges(*picture.request.module, moment);
    }
}

/// Gives the place of the first that has one, preferring what is there at the current step.
Place Lighting::light(const Moment& moment, std::span<const text::Ref> refs, Light light) {
    Place first;
    Place firstPresent;
    for (const text::Ref& ref : refs) {
        if (const Place place = diagram_->placeOf(ref); place.box) {
            places_[place] = std::max(places_[place], light);
            first = first.box ? first : place;
            const bool isPresent = moment.translation == nullptr || graph::isPresent(moment.translation->ir, ref);
            firstPresent = firstPresent.box || !isPresent ? firstPresent : place;
        }
        if (const auto* id = std::get_if<cf::BranchId>(&ref)) {
            const cf::Branch& branch = moment.translation->tree[*id];
            const auto boxOf = [&](spirv::BlockId block) {
                return block ? diagram_->placeOf((*moment.translation->spirv)[block].first).box : BoxId();
            };
            lightEdge({boxOf(branch.from), boxOf(branch.to)}, light);
            if (light == Light::Step && boxOf(branch.from)) {
                badges_[boxOf(branch.from)] = {text::StyledText().add(cf::nameOf(branch.kind)), true, boxOf(branch.to)};
            }
        }
    }
    return light == Light::Related && firstPresent.box ? firstPresent : first;
}

void Lighting::lightEdge(Ends ends, Light light) {
    edges_[ends] = std::max(edges_[ends], light);
}

void Lighting::lightSpot(const graph::Spot& spot) {
    for (const Place place : {Place{spot.bead, 0}, spot.place}) {
        if (place.box) {
            places_[place] = Light::Step;
            current_ = place;
        }
    }
    if (spot.from && spot.to) {
        lightEdge({spot.from, spot.to}, Light::Step);
    }
}

void Lighting::lightQuestion(const AskedEdge& asked) {
    current_ = diagram_->placeOf(asked.from);
    hidesKinds_ = std::holds_alternative<spirv::InstructionId>(asked.from);
    if (const BoxId to = diagram_->placeOf(asked.to).box; current_.box && asked.to != text::Ref() && to) {
        lightEdge({current_.box, to}, Light::Step);
        badges_[current_.box] = {text::StyledText().add("?"), true, to};
    } else if (current_.box && std::holds_alternative<spirv::InstructionId>(asked.from)) {
        places_[current_] = Light::Step;
    }
}

void Lighting::lightWalk(const Translation& translation) {
    const ir::Module& module = translation.ir;
    const auto boxOf = [&](ir::NodeId block) { return block ? diagram_->placeOf(block).box : BoxId(); };
    const graph::Trail trail = graph::trailAt(translation.history, translation.current);
    for (const graph::Trail::Visit& visit : trail.visits) {
        const BoxId box = boxOf(visit.block);
        const BoxId asker = boxOf(visit.asker);
        if (!box) {
            continue;
        }
        if (visit.isSkip && asker && asker != box) {
            leaps_.push_back({asker, box, visit.isOpen});
        } else {
            lightEdge({box, asker}, visit.isOpen ? Light::Step : Light::Walked);
        }
        Badge& badge = badges_[box];
        badge.text = ir::printOperand(module, visit.answer);
        badge.asker = asker;
        badge.isOpen = badge.isOpen || visit.isOpen;
    }
    if (boxOf(trail.at)) {
        current_ = diagram_->placeOf(trail.at);
    }
    const trace::Step& step = translation.history[translation.current];
    if (step.kind == trace::StepKind::FillSource) {
        lightEdge({boxOf(step.node), boxOf(module[step.value].block)}, Light::Step);
    }
}

void Lighting::lightRun(std::span<const RunEdge> run) {
    for (const RunEdge& edge : run) {
        const Ends ends{diagram_->placeOf(edge.from).box, diagram_->placeOf(edge.to).box};
        if (ends.first && ends.second) {
            lightEdge(ends, edge.isCurrent ? Light::Step : Light::Walked);
        }
        if (edge.splits && ends.first) {
            badges_[ends.first] = {text::StyledText().add("the wave splits")};
        }
    }
    std::set<BoxId> joined;
    for (const RunEdge& edge : run) {
        if (const BoxId box = diagram_->placeOf(edge.to).box; edge.joins && box && joined.insert(box).second) {
            badges_[box] = {
                text::StyledText().add(badges_.contains(box) ? "meets, and splits again" : "the wave meets")};
        }
    }
}

/// A value has its inputs and its uses, a block all its edges, a phi those that arrive and a jump the one that leaves.
void Lighting::findSelectedEdges(const spirv::Module& module, const Moment& moment) {
    const graph::Box& box = (*diagram_)[selected_.box];
    const text::Ref& ref = box.rows[selected_.row].ref;
    const bool isWhole = box.kind != graph::BoxKind::Block || selected_.row == 0;
    bool isPhi = false;
    bool isJump = selected_.row + 1 == box.rows.size() && !std::holds_alternative<cf::BranchId>(moment.selection);
    if (const auto* value = std::get_if<ir::ValueId>(&ref)) {
        const ir::Op op = moment.translation->ir[*value].op;
        isPhi = op == ir::Op::Phi;
        isJump = ir::isJump(op);
    } else if (const auto* instruction = std::get_if<spirv::InstructionId>(&ref)) {
        isPhi = module[*instruction].opcode() == spv::Op::OpPhi;
    }
    entered_ = isWhole || isPhi ? selected_.box : BoxId();
    left_ = isWhole || isJump ? selected_.box : BoxId();
}

Light Lighting::of(Place place) const {
    const auto found = places_.find(place);
    return found == places_.end() ? Light::None : found->second;
}

Light Lighting::of(BoxId box) const {
    Light strongest = Light::None;
    for (auto at = places_.lower_bound({box, 0}); at != places_.end() && at->first.box == box; ++at) {
        strongest = std::max(strongest, at->second);
    }
    return strongest;
}

Light Lighting::of(const graph::Edge& edge) const {
    const auto found = edges_.find({edge.from, edge.to});
    if (found != edges_.end() && edge.isTaken()) {
        return found->second == Light::Related ? Light::Selected : found->second;
    }
    return edge.to == entered_ || edge.from == left_ ? Light::Selected : Light::None;
}

} // namespace phiscope::drawing
