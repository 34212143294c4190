#include "core/explain/pass_diff.h"

#include <algorithm>
#include <unordered_set>

namespace phiscope::report {
namespace {

using Key = std::uint64_t;

Key keyOf(const ir::Row& row) {
    return (Key{static_cast<std::uint8_t>(row.kind)} << 32U) | (row.value ? row.value.index : row.node.index);
}

/// The rows of one side that are still to be placed.
struct Side {
    Side(const ir::Module& module, ir::NodeId function)
        : rows(module.isPresent(function) ? ir::outline(module, function) : std::vector<ir::Row>()) {
        for (const ir::Row& row : rows) {
            ahead.insert(keyOf(row));
        }
    }

    bool isDone() const { return at == rows.size(); }
    Key key() const { return keyOf(rows[at]); }
    ir::Row take() {
        ahead.erase(key());
        return rows[at++];
    }

    std::vector<ir::Row> rows;
    std::unordered_set<Key> ahead;
    std::size_t at = 0;
};

} // namespace

bool isPass(const trace::Phase& phase) {
    return phase.kind == trace::PhaseKind::Pass;
}

bool changedNothing(const trace::Phase& phase) {
    return !phase.changedIr && isPass(phase);
}

std::vector<DiffRow> diffFunction(const ir::Module& before, const ir::Module& after, ir::NodeId function) {
    Side earlier(before, function);
    Side later(after, function);
    std::vector<DiffRow> rows;
    while (!earlier.isDone() || !later.isDone()) {
        const bool isGone = !earlier.isDone() && !later.ahead.contains(earlier.key());
        if (!isGone && !earlier.ahead.contains(later.key())) {
            rows.push_back({Change::Added, later.take()});
        } else if (isGone || earlier.key() != later.key()) {
            // A row that moved down is removed here, and added when the later side comes to it.
            rows.push_back({Change::Removed, earlier.take()});
        } else {
            const ir::Row was = earlier.take();
            const ir::Row is = later.take();
            const bool isSame = ir::printRow(before, was).text() == ir::printRow(after, is).text();
            if (!isSame) {
                rows.push_back({Change::Removed, was});
            }
            rows.push_back({isSame ? Change::Kept : Change::Added, is});
        }
    }
    return rows;
}

} // namespace phiscope::report
