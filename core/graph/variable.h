#pragma once

#include "core/graph/diagram.h"

namespace phiscope::spirv {
class Listing;
class Module;
} // namespace phiscope::spirv

namespace phiscope::graph {

struct VariableSource {
    const spirv::Module& module;
    const spirv::Listing& listing;
    /// The OpVariable.
    spirv::InstructionId variable;
    /// Also show the blocks where the iterated frontier would place a phi and the walk did not.
    bool withFrontier = false;
    /// Leave the sources of the phis for a student to fill in.
    bool blanksPhis = false;
};

/// The input graph with all but one variable hidden and the empty blocks merged away. Throws Error for something that
/// is no local variable, and as `ssa::textbookOf` does.
Diagram variableDiagram(const VariableSource& source);

} // namespace phiscope::graph
