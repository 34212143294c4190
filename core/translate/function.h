#pragma once

#include "core/cf/tree.h"
#include "core/ssa/resolve.h"
#include "core/translate/context.h"

namespace phiscope::translator {

/// What the first pass over a function leaves for the second.
struct Unresolved {
    /// Each OpPhi with its empty phis, one for each leaf.
    std::vector<std::pair<spirv::InstructionId, Leaves>> phis;
    /// By a SPIR-V block's position in its function, the IR block that it ends with.
    std::vector<ir::NodeId> blocks;
    /// By its first entry, the phi that says which entry of a cycle a run is for.
    std::map<spirv::BlockId, ssa::PendingPhi> selectors;
};

/// Declares a function and its parameters, so that calls to it can be translated.
void declareFunction(Context& context, spirv::FunctionId function, std::string name);

/// The first pass: walks a function's tree and builds its IR, with empty phis.
Unresolved translateFunction(Context& context, const cf::Tree& tree, spirv::FunctionId function);

/// The second pass: fills those phis.
void resolveFunction(Context& context, spirv::FunctionId function, const Unresolved& unresolved);

} // namespace phiscope::translator
