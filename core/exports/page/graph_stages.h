#pragma once

#include "core/exports/page/figures.h"
#include "core/exports/page/line_table.h"
#include "core/exports/page/stale_slots.h"
#include "core/exports/subject.h"

namespace phiscope::exports::page {

/// A pass that changes control flow needs a layout each time. So many rows of a page are spent on those.
constexpr std::size_t mostRowsWithinPhases = 8'000;

/// What the graphs of a page share.
struct GraphStudio {
    const Subject& subject;
    LineTable& lines;
    const graph::Engine& engine;
    /// May be null.
    std::shared_ptr<const std::vector<cf::Fault>> faults;
    graph::Composer composer;
    Figures figures;
    std::size_t rowsWithinPhases = 0;
};

/// One graph of one function through the steps: a drawing for each stage, and when its rows and edges change.
class GraphStages {
public:
    /// The choice must name a mode.
    GraphStages(GraphStudio& studio, spirv::FunctionId function, const graph::Choice& choice);

    /// `edits` are those since the last visit. A milestone and the start of a phase always get their graph.
    void visit(std::span<const ir::Edit> edits, bool isMilestone);
    Json json() const;

private:
    struct Stage {
        trace::StepId first;
        trace::StepId last;
        Json drawing;
        /// For each row four times its line, plus 1 if it is struck out and 2 if it is wrong. Then 0 for each edge.
        std::vector<Timeline> slots;
    };

    void open(const graph::Request& request);
    void schedule();
    void recordRow(std::size_t slot);
    void recordEdge(std::size_t slot);

    GraphStudio& studio_;
    const spirv::FunctionId function_;
    const graph::Choice choice_;
    const graph::Mode mode_;
    std::vector<Stage> stages_;
    /// That of the last stage, unless a step since then had no graph.
    std::optional<graph::Diagram> diagram_;
    std::vector<graph::Place> places_;
    StaleSlots stale_;
    /// The slots that change at a step by their own timetable, whatever the edits.
    std::multimap<trace::StepId, std::size_t> due_;
};

} // namespace phiscope::exports::page
