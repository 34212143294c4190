#pragma once

#include "core/explain/compact/folding.h"
#include "core/graph/rows.h"
#include "core/ir/cfg.h"

#include <map>
#include <optional>

namespace phiscope::graph {

/// What a compact graph shows in full.
struct Focus {
    std::vector<text::Ref> concerned;
    /// No block merges away, since something is said of each.
    bool keepsBlocks = false;
};

/// The values and nodes that some steps are about.
std::vector<text::Ref> concernedBy(const trace::History& history, Stage steps);

/// Edges that are drawn as one, since the blocks between them have merged away.
struct Path {
    ir::CfgEdge first;
    ir::CfgEdge last;
};

/// What the compact form makes of the rows and the blocks of a graph. Whatever changes during the stage stays in full,
/// so each compact line is true at all of its steps.
class Compaction {
public:
    Compaction(const IrSource& source, const ir::Cfg& cfg, const Focus& focus);

    /// Of kind Compact, or Instruction if it is shown in full. None if it is folded into another.
    std::optional<Row> rowOf(ir::ValueId value) const;
    /// None if its condition is shown in full.
    std::optional<Row> titleOf(ir::NodeId construct) const;
    /// A block's first row, without its text. Its mark unfolds the condition that the block ends with.
    Row headingOf(ir::NodeId block) const;

    /// The if that has merged into a loop's title, or none.
    ir::NodeId headTestOf(ir::NodeId loop) const;
    /// For a block or a test that has merged away, the node that is drawn in its place. Otherwise none.
    ir::NodeId standInFor(ir::NodeId node) const;
    /// None for an edge that is not drawn, or only as a later part of a path.
    std::optional<Path> pathFrom(const ir::CfgEdge& edge) const;

private:
    void findChanges();
    void noteIfChanged(const text::Ref& user, ir::ValueId before, ir::ValueId after);
    bool isInFocus(const text::Ref& ref) const { return inFocus_.contains(keyOf(ref)); }
    void unfoldIfWanted(const text::Ref& line, const text::Ref& mark, const std::vector<ir::ValueId>& parts);
    void unfoldLines();
    void mergeHeadTest(ir::NodeId loop);
    void mergeEmptyBlocks();

    const IrSource& source_;
    const ir::Module& module_;
    const ir::Cfg& cfg_;
    const compact::Folding folding_;
    // By `keyOf`.
    std::unordered_set<std::uint64_t> inFocus_;
    /// The values and constructs that are shown in full, each with the mark that folds it again if the user opened it.
    std::unordered_map<std::uint64_t, text::Ref> inFull_;

    /// By loop.
    std::map<ir::NodeId, ir::NodeId> headTests_;
    std::map<ir::NodeId, ir::NodeId> standIns_;
    /// For each block that an edge only passes through, the last edge of that path.
    std::map<ir::NodeId, ir::CfgEdge> exits_;
};

} // namespace phiscope::graph
