#include "core/gpu/inputs/inputs.h"

#include <fmt/format.h>

namespace phiscope::gpu {

SpecValues specValuesOf(const Inputs& inputs) {
    SpecValues specValues;
    for (const auto& [key, value] : inputs.values) {
        if (key.kind == InputKind::SpecConstant && !value.empty()) {
            specValues[key.offset] = fmt::format("{:.17g}", value.front());
        }
    }
    return specValues;
}

} // namespace phiscope::gpu
