#include "core/graph/cells.h"

#include <algorithm>
#include <utility>

namespace phiscope::graph {
namespace {

/// A longer list of control flow is cut into runs, each laid out alone.
constexpr std::size_t longestList = 24;

class CellMaker {
public:
    explicit CellMaker(const Diagram& diagram)
        : diagram_(diagram), before_(diagram.boxes.size()), after_(diagram.boxes.size()) {}

    Cells make() {
        made_.cells.resize(diagram_.boxes.size() + 1);
        for (const Edge& edge : diagram_.edges) {
            made_.firstLeg.push_back(made_.legs.size());
            addLegs(edge);
        }
        made_.firstLeg.push_back(made_.legs.size());
        for (std::size_t at = 0; at < diagram_.boxes.size(); ++at) {
            addBox(BoxId(at));
        }
        for (std::size_t at = 0; at < made_.cells.size() && !diagram_.isDataFlow; ++at) {
            cutIntoRuns(at);
        }
        linkParents();
        bundleLegs();
        return std::move(made_);
    }

private:
    static std::uint32_t cellOf(BoxId box) { return box ? box.index + 1 : 0; }

    std::uint32_t addCell(Cell cell) {
        made_.cells.push_back(std::move(cell));
        return static_cast<std::uint32_t>(made_.cells.size() - 1);
    }

    void addLegs(const Edge& edge) {
        std::uint32_t at = cellOf(edge.from);
        const auto goTo = [&](std::uint32_t next) {
            made_.legs.push_back({at, next, edge.kind});
            at = next;
        };
        const bool runsUp = edge.to <= edge.from;
        const bool atHead = edge.label && edge.isLabelledAtHead && !runsUp;
        if (edge.label) {
            made_.cells[cellOf(edge.label)].hangsLow = atHead;
            (atHead ? before_[edge.to.index] : after_[edge.from.index]).push_back(cellOf(edge.label));
            goTo(cellOf(edge.label));
        }
        if (runsUp) {
            const std::uint32_t lower = addCell({.role = Role::Turn});
            const std::uint32_t upper = addCell({.role = Role::Turn, .hangsLow = true});
            after_[edge.from.index].push_back(lower);
            before_[edge.to.index].push_back(upper);
            goTo(lower);
            made_.legs.push_back({upper, lower, edge.kind, true});
            at = upper;
        }
        goTo(cellOf(edge.to));
    }

    void addBox(BoxId id) {
        const Box& box = diagram_[id];
        Cell& cell = made_.cells[cellOf(id)];
        cell.box = id;
        if (box.kind == BoxKind::Label) {
            cell.role = Role::Label;
            return;
        }
        cell.role = box.holdsBoxes() ? Role::Nested : Role::Box;
        cell.hangsLow = diagram_.isDataFlow;
        std::vector<std::uint32_t>& siblings = made_.cells[cellOf(box.parent)].children;
        siblings.insert(siblings.end(), before_[id.index].begin(), before_[id.index].end());
        siblings.push_back(cellOf(id));
        siblings.insert(siblings.end(), after_[id.index].begin(), after_[id.index].end());
    }

    void cutIntoRuns(std::size_t at) {
        if (made_.cells[at].children.size() <= longestList) {
            return;
        }
        const std::vector<std::uint32_t> list = std::exchange(made_.cells[at].children, {});
        const std::size_t runs = std::min(longestList, (list.size() + longestList - 1) / longestList);
        for (std::size_t run = 0; run < runs; ++run) {
            const auto startOf = [&](std::size_t n) { return list.begin() + std::ptrdiff_t(n * list.size() / runs); };
            const std::uint32_t cell = addCell({.children = {startOf(run), startOf(run + 1)}});
            made_.cells[at].children.push_back(cell);
        }
    }

    void linkParents() {
        std::vector<std::uint32_t> pending{0};
        while (!pending.empty()) {
            const std::uint32_t at = pending.back();
            pending.pop_back();
            made_.order.push_back(at);
            const Cell& parent = made_.cells[at];
            for (auto row = static_cast<std::uint32_t>(parent.children.size()); row-- > 0;) {
                Cell& child = made_.cells[parent.children[row]];
                child.parent = at;
                child.depth = parent.depth + 1;
                child.row = row;
                pending.push_back(parent.children[row]);
            }
        }
    }

    /// A leg joins the others of its kind at the busier of its two ends, and only there, so no false path appears.
    void bundleLegs() {
        constexpr auto kinds = static_cast<std::uint32_t>(EdgeKind::Claim) + 1;
        std::vector<std::uint32_t> leaving(made_.cells.size());
        std::vector<std::uint32_t> arriving(made_.cells.size());
        for (const Leg& leg : made_.legs) {
            ++leaving[leg.from];
            ++arriving[leg.to];
        }
        for (Leg& leg : made_.legs) {
            const bool bySource = !leg.isReversed && (diagram_.isDataFlow || leaving[leg.from] > arriving[leg.to]);
            leg.bundle = (bySource ? 2 * leg.from : 2 * leg.to + 1) * kinds + static_cast<std::uint32_t>(leg.kind);
        }
    }

    const Diagram& diagram_;
    Cells made_;
    /// The labels and turns that stand next to each box.
    std::vector<std::vector<std::uint32_t>> before_;
    std::vector<std::vector<std::uint32_t>> after_;
};

} // namespace

Cells cellsOf(const Diagram& diagram) {
    return CellMaker(diagram).make();
}

} // namespace phiscope::graph
