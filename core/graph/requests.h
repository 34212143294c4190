#pragma once

#include "core/graph/picture.h"

// Which picture answers a user's choice. The window and the exports both ask here.

namespace phiscope::graph {

/// What there is to draw. Until the module is translated, the rest is empty.
struct Material {
    std::shared_ptr<const spirv::Module> module;
    /// At the step to show.
    const Translation* translation = nullptr;
    std::shared_ptr<const Finished> finished;
    std::span<const report::PlacedNote> notes;
};

/// The mode that is wanted, or Input if that needs a translation, or IR which the function does not have at its step.
Mode modeThatCanBeShown(Mode wanted, const Translation* translation, spirv::FunctionId function);

/// The function must have a body. A stage takes a while to find, so that of an `earlier` request for the same material
/// is kept while it holds.
Request requestFor(const Material& material, spirv::FunctionId function, const Choice& choice,
                   const Request& earlier = {});

} // namespace phiscope::graph
