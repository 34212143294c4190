#pragma once

#include "core/course/phase.h"
#include "core/graph/diagram.h"
#include "core/graph/stage.h"

namespace phiscope::graph {

struct TextbookSource {
    const course::Study& study;
    /// None if the study is of the translation's own walk.
    std::optional<course::Sitting> sitting;
    const ir::Module& finished;
    Stage stage;
    /// The declarations of those to show. With none, all are.
    std::span<const spirv::InstructionId> variables;
    /// Also say where the iterated frontier of a chosen variable has no phi.
    bool withFrontier = false;
    /// Leave the sources of the phis for a student to fill in.
    bool blanksPhis = false;
};

/// The user's blocks with their statements, which read as the study has them at each step of the stage.
Diagram textbookDiagram(const TextbookSource& source);

} // namespace phiscope::graph
