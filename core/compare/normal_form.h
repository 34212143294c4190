#pragma once

#include "core/ir/module.h"

namespace phiscope::compare {

/// Picks one of two ways to write the same thing, where compilers differ:
/// - a load of `lights[i].w` from constant memory is a lane of a load of `lights[i]`;
/// - the image of a sampled image is that sampled image, or the image that it was made from.
ir::Module inNormalForm(ir::Module module);

/// Where `other` has a combined image and sampler, and `module` has that image and only ever uses one sampler with it,
/// makes it look combined too. The result is only fit to be compared. Returns whether there was such an image.
bool combineSamplersLike(ir::Module& module, const ir::Module& other);

/// An instruction's literals, less a mask of image or memory operands that is empty, and so the same as none.
std::vector<spirv::Word> tellingLiterals(const ir::Module& module, ir::ValueId value);

} // namespace phiscope::compare
