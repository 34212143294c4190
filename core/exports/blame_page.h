#pragma once

#include "core/blame/blame.h"

namespace phiscope::exports {

/// Gives a picture as the address of an `img`.
using EmbedPicture = std::function<std::string(const gpu::Picture&)>;

/// The body of a web page that shows a result of blame: the guilty instruction, both results, the inputs, the chain
/// and both listings. Without `outcomes`, the results and the inputs are left out.
std::string blamePageBody(const blame::Chain& chain, const blame::Result& result,
                          const std::optional<blame::BothOutcomes>& outcomes, const EmbedPicture& embed);

} // namespace phiscope::exports
