#include "core/graph/trail.h"

#include "core/trace/step_table.h"

#include <map>
#include <set>
#include <utility>

namespace phiscope::graph {
namespace {

using trace::StepId;
using trace::StepKind;

/// Farther back than this, a walk's answers are off the screen and only cost time.
constexpr std::uint32_t longestMemory = 2000;

trace::Traits traitsOf(const trace::Step& step) {
    return trace::info(step.kind).traits;
}

class Tracker {
public:
    Tracker(const trace::History& history, StepId current) : history_(history), current_(current) {}

    Trail track() {
        // The walk that fills a placeholder has no step of its own to open it.
        StepId owner;
        for (StepId at = current_; at; at = history_[at].parent) {
            open_.insert(at);
            owner = history_[at].isWalk() || traitsOf(history_[at]).opensWalk ? at : owner;
        }
        if (!owner) {
            return {};
        }
        const StepId first(current_.index - std::min(current_.index - owner.index, longestMemory));
        for (auto early = open_.begin(); early != open_.end() && *early < first; ++early) {
            take(*early);
        }
        for (StepId at = first; at <= current_; ++at.index) {
            take(at);
        }
        trail_.at = history_[current_].isWalk() ? history_[current_].node : ir::NodeId();
        return std::move(trail_);
    }

private:
    void take(StepId id) {
        const trace::Step& step = history_[id];
        if (!step.isWalk()) {
            return;
        }
        // The leaves of an aggregate are walked one after another, each with answers of its own.
        if (std::exchange(symbol_, step.symbol()) != step.symbol()) {
            trail_.visits.clear();
            visitOf_.clear();
            askedAt_.clear();
        }
        const bool concludes = traitsOf(step).concludes;
        if (const auto asked = askedAt_.find(step.node); concludes && asked != askedAt_.end()) {
            trail_.visits[visitOf_.at(asked->second)].isOpen |= id == current_;
            answer(asked->second, step.value);
            return;
        }
        visitOf_.emplace(id, trail_.visits.size());
        const bool isSkip = history_[step.parent].kind == StepKind::WalkSkip;
        trail_.visits.push_back({step.node, step.asker, isSkip, open_.contains(id)});
        if (step.kind == StepKind::WalkAsk) {
            askedAt_[step.node] = id;
        } else if (!traitsOf(step).passesAnswerOn) {
            answer(id, step.value);
        }
    }

    void answer(StepId visit, ir::ValueId value) {
        for (auto found = visitOf_.find(visit); found != visitOf_.end(); found = visitOf_.find(visit)) {
            trail_.visits[found->second].answer = value;
            visit = history_[visit].parent;
            if (!traitsOf(history_[visit]).passesAnswerOn) {
                break;
            }
        }
    }

    const trace::History& history_;
    StepId current_;
    Trail trail_;
    std::set<StepId> open_;
    std::map<StepId, std::size_t> visitOf_;
    std::map<ir::NodeId, StepId> askedAt_;
    ir::SymbolId symbol_;
};

} // namespace

Trail trailAt(const trace::History& history, StepId step) {
    return Tracker(history, step).track();
}

} // namespace phiscope::graph
