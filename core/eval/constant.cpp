#include "core/eval/constant.h"

#include "core/ir/module.h"

namespace phiscope::eval {

std::optional<Numbers> constantOf(const ir::Module& module, ir::ValueId value) {
    const auto shape = module[value].op == ir::Op::Constant ? shapeOf(module.types, module[value].type) : std::nullopt;
    if (!shape) {
        return std::nullopt;
    }
    Numbers numbers{*shape};
    for (unsigned lane = 0; lane < shape->lanes; ++lane) {
        numbers.setInteger(lane, module.constantBits(value, lane));
    }
    return numbers;
}

} // namespace phiscope::eval
