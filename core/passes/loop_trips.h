#pragma once

#include "core/eval/numbers.h"
#include "core/ir/cfg.h"

#include <map>
#include <optional>

namespace phiscope::passes {

/// The numbers of a loop's first and last block. All its blocks lie between them.
struct LoopRange {
    ir::Cfg::Block first = 0;
    ir::Cfg::Block last = 0;
};
LoopRange rangeOf(const ir::Module& module, const ir::Cfg& cfg, ir::NodeId loop);

/// Whether a node is a loop whose back edge a run can get to.
bool goesRound(const ir::Module& module, const ir::Cfg& cfg, ir::NodeId node);

/// Works out one condition of a loop trip by trip, as far as it follows from constants and from the header's phis.
/// It looks at only a few dozen instructions, so a trip costs the same in any loop.
class TripCondition {
public:
    /// On the first trip. The loop must go round.
    TripCondition(const ir::Module& module, ir::NodeId loop, ir::ValueId condition);

    /// None if it is not known before the run.
    std::optional<bool> truth();
    void goRound();

private:
    using Known = std::optional<eval::Numbers>;

    bool isCounter(ir::ValueId value) const;
    Known valueOf(ir::ValueId value);
    Known compute(ir::ValueId value);

    const ir::Module& module_;
    ir::NodeId header_;
    ir::ValueId condition_;
    /// The header's phis that the condition depends on, on some trip.
    std::vector<ir::ValueId> counters_;
    /// On this trip.
    std::map<ir::ValueId, Known> values_;
    bool isFirstTrip_ = true;
};

} // namespace phiscope::passes
