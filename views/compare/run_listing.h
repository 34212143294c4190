#pragma once

#include "core/blame/side_by_side.h"
#include "core/spirv/listing.h"

namespace phiscope::views {

/// One side's recorded run in terms of its SPIR-V, whose ids are those that a finding names. Any thread may make one.
class RunListing {
public:
    using Time = blame::SideBySide::Time;

    /// An instruction, or the line of source that the instructions from there on come from.
    struct Row {
        spirv::InstructionId instruction;
        /// Empty for an instruction's own row.
        std::string source;
    };

    /// An instruction has run.
    struct Stop {
        Time time = 0;
        spirv::InstructionId instruction;
    };

    explicit RunListing(blame::SideBySide::Run run);

    [[nodiscard]] const blame::SideBySide::Run& run() const { return run_; }
    [[nodiscard]] const spirv::Module& module() const { return run_.module->source(); }
    /// Of the functions that ran.
    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] std::optional<std::size_t> rowOf(spirv::InstructionId instruction) const;
    /// Not indented, and with no links.
    [[nodiscard]] text::StyledText print(spirv::InstructionId instruction) const;

    /// In order. There is at least one.
    [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
    /// The last one up to a time, or else the first.
    [[nodiscard]] std::size_t stopAt(Time time) const;
    /// The instruction's latest run up to a stop, or else its next.
    [[nodiscard]] std::optional<std::size_t> stopNear(spirv::InstructionId instruction, std::size_t stop) const;

    /// What it last gave or stored, or for a branch its condition. Empty if it has not run, or gives no number.
    [[nodiscard]] std::string valueOf(spirv::InstructionId instruction, Time time,
                                      eval::Recording::Digits digits) const;
    [[nodiscard]] eval::Recording::Reach reachOf(spirv::InstructionId instruction, Time time) const;

private:
    void findStops();
    void findRows();
    [[nodiscard]] ir::ValueId shownValueOf(spirv::InstructionId instruction) const;

    blame::SideBySide::Run run_;
    spirv::Listing listing_;
    std::vector<Row> rows_;
    std::vector<Stop> stops_;
    /// By instruction: the last of the values that it became.
    std::vector<ir::ValueId> results_;
};

} // namespace phiscope::views
