#pragma once

#include "core/ir/module.h"

namespace phiscope::passes {

inline std::vector<ir::ValueId> phisOf(const ir::Module& module, ir::NodeId block) {
    std::vector<ir::ValueId> phis;
    for (ir::ValueId value = module[block].firstValue; value && module[value].op == ir::Op::Phi;
         value = module[value].next) {
        phis.push_back(value);
    }
    return phis;
}

} // namespace phiscope::passes
