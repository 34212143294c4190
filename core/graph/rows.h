#pragma once

#include "core/graph/diagram.h"
#include "core/graph/stage.h"

namespace phiscope {
struct Translation;
}

namespace phiscope::report {
class Links;
}

namespace phiscope::graph {

/// A row as it reads at the module's step.
text::StyledText printRow(const ir::Module& module, const Row& row);
/// The same for any row, timed ones too.
text::StyledText printRow(const Translation& translation, const Row& row);

/// Whether something is part of the module at its step. What is not of the IR always is.
bool isPresent(const ir::Module& module, const text::Ref& ref);
bool isPresent(const ir::Module& module, const Row& row);
bool isPresent(const ir::Module& module, const Edge& edge);
bool isPresent(const Translation& translation, const Edge& edge);

enum class Life : std::uint8_t { Unmade, Present, Removed };

/// What a row of a box is at `step`, where the module must be.
Life lifeOf(const ir::Module& module, const trace::Lifetimes& lifetimes, trace::StepId step, const Box& box,
            const Row& row);

/// What the diagrams of the IR are made from.
struct IrSource {
    const StageIr& stage;
    const report::Links& links;
    ir::NodeId function;
    const Folds& folds;
};

/// Adds a row with room for how it reads at both ends of the stage.
Place addRow(Diagram& diagram, const StageIr& stage, BoxId box, Row row);

/// A block's instructions, with the values of each formula together and every other value alone.
std::vector<std::vector<ir::ValueId>> runsOf(const ir::Module& module, ir::NodeId block);

/// The row that stands for the values of one formula.
Row formulaRow(const IrSource& source, std::span<const ir::ValueId> parts, RowKind kind);

} // namespace phiscope::graph
