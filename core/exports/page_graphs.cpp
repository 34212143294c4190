#include "core/exports/page_graphs.h"

#include "core/exports/drawing.h"

namespace phiscope::exports {
namespace {

/// A pass that changes control flow often needs a layout each time. Past so many rows in all, only the ends of phases
/// get one.
constexpr std::size_t mostRows = 60'000;

} // namespace

void PageGraphs::visit(spirv::FunctionId function, const graph::Choice& choice, std::span<const ir::Edit> edits,
                       bool mayBeLeftOut) {
    const trace::StepId step = subject_.translation.current;
    const std::pair key(function, choice.mode.value_or(graph::Mode::Input));
    const bool moves = graph::showsIr(key.second);
    if (const auto known = open_.find(key);
        known != open_.end() && (!moves || known->second.picture.request.stage.contains(step))) {
        known->second.cache.touch(subject_.translation.ir, edits);
        if (moves && !edits.empty()) {
            record(known->second);
        }
        return;
    }
    if (mayBeLeftOut && rows_ > mostRows) {
        return;
    }
    const graph::Request request = subject_.requestFor(function, choice);
    if (request.mode != key.second) {
        return;
    }
    open_.erase(key);
    Open& open =
        open_.emplace(key, Open{composer_.compose(request, engine_), LineCache(lines_), graphs_.size()}).first->second;
    graphs_.push_back({{"function", function.index},
                       {"mode", graph::nameOf(request.mode)},
                       {"first", moves ? step.index + 1 : 1},
                       {"last", (moves ? request.stage.last : subject_.translation.history.lastStep()).index + 1},
                       {"omitted", open.picture.diagram.omitted},
                       {"svg", toBareSvg(open.picture).written()},
                       {"changes", nlohmann::json::array()}});
    record(open);
    rows_ += open.shown.size();
}

void PageGraphs::record(Open& open) {
    const ir::Module& module = subject_.translation.ir;
    nlohmann::json& changes = graphs_[open.number]["changes"];
    const std::uint32_t step = open.shown.empty() ? 0 : subject_.translation.current.index + 1;
    std::size_t slot = 0;
    const auto show = [&](std::int64_t state) {
        open.shown.resize(std::max(open.shown.size(), slot + 1), -1);
        if (std::exchange(open.shown[slot], state) != state) {
            changes.push_back({step, slot, state});
        }
        ++slot;
    };
    for (const graph::Box& box : open.picture.diagram.boxes) {
        for (const graph::Row& row : box.rows) {
            const graph::Life life = lifeOf(subject_, box, row);
            const auto print = [&] { return graph::cutTo(graph::printRow(module, row), box.columns); };
            show(life == graph::Life::Unmade ? -1
                                             : std::int64_t{2} * open.cache.get(slot, row.ref, 0, print) +
                                                   (life == graph::Life::Removed ? 1 : 0));
        }
    }
    for (const graph::Edge& edge : open.picture.diagram.edges) {
        show(graph::isPresent(module, edge) ? 0 : -1);
    }
}

} // namespace phiscope::exports
