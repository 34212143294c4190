#pragma once

#include "core/exports/page/line_table.h"
#include "core/exports/page/stale_slots.h"
#include "core/exports/subject.h"

namespace phiscope::exports::page {

/// For each phi, the steps of its walk and how each of its sources reads at each step.
class PhiSources {
public:
    /// With no function it takes those of all.
    PhiSources(const Subject& subject, spirv::FunctionId only, LineTable& lines);

    /// `edits` are those since the last visit.
    void visit(std::span<const ir::Edit> edits, bool isMilestone);
    Json json() const;

private:
    struct Source {
        ir::ValueId phi;
        std::uint32_t index = 0;
        Timeline line;
    };

    /// Makes sure that a value which is a phi has a slot for each source.
    void notice(ir::ValueId value);
    void print(std::size_t slot);

    const Subject& subject_;
    const spirv::FunctionId only_;
    LineTable& lines_;
    std::vector<Source> sources_;
    std::map<ir::ValueId, std::vector<std::size_t>> slotsOf_;
    StaleSlots stale_;
};

} // namespace phiscope::exports::page
