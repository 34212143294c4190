#pragma once

#include "core/cf/faults.h"
#include "core/graph/diagram.h"

namespace phiscope::graph {

struct InputSource {
    const spirv::Module& module;
    const spirv::Listing& listing;
    spirv::FunctionId function;
    const Folds& folds;
    /// Also draw edges to the blocks that merge instructions name.
    bool withStructure = false;
    /// Those of other functions are passed over.
    std::span<const cf::Fault> faults;
};

/// A function's own blocks and branches. It needs no tree, and trusts nothing that the module says.
Diagram inputDiagram(const InputSource& source);

} // namespace phiscope::graph
