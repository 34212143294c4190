#include "core/workbench/validation.h"

#include "core/spirv/diagnose.h"
#include "core/spirv/listing.h"

namespace phiscope::workbench {

Validation validateInput(const spirv::Module& module, std::string_view environment) {
    Validation validation{spirv::diagnose(module, environment), {}};
    if (!validation.isValid()) {
        validation.faults = cf::findFaults(module, spirv::Listing(module));
    }
    return validation;
}

} // namespace phiscope::workbench
