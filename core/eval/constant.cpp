#include "core/eval/constant.h"

#include "core/eval/evaluate.h"
#include "core/ir/module.h"

#include <cmath>

namespace phiscope::eval {
namespace {

std::optional<Numbers> literalNumbers(const ir::Module& module, ir::ValueId value) {
    const auto shape = shapeOf(module.types, module[value].type);
    if (!shape) {
        return std::nullopt;
    }
    Numbers numbers{*shape};
    for (unsigned lane = 0; lane < shape->lanes; ++lane) {
        numbers.setInteger(lane, module.constantBits(value, lane));
    }
    return numbers;
}

std::optional<Numbers> evaluateGlobal(const ir::Module& module, ir::ValueId global,
                                      const std::map<ir::ValueId, Numbers>& known) {
    const ir::Instruction instruction = module[global];
    if (instruction.op == ir::Op::Constant || instruction.op == ir::Op::SpecConstant) {
        return literalNumbers(module, global);
    }
    std::vector<Numbers> operands;
    for (const ir::ValueId operand : module.operands(global)) {
        if (!known.contains(operand)) {
            return std::nullopt;
        }
        operands.push_back(known.at(operand));
    }
    const auto result =
        evaluate(module.types, instruction.op, instruction.type, operands, module.literals(global).toVector());
    return result ? std::optional(result->value) : std::nullopt;
}

Numbers specialized(const ir::Module& module, ir::ValueId global, Numbers numbers,
                    const std::map<std::uint32_t, double>& specValues) {
    const std::optional<std::uint32_t> id = module.decorations(global).specId;
    if (!id || !specValues.contains(*id)) {
        return numbers;
    }
    const double value = specValues.at(*id);
    if (numbers.shape.kind == Kind::Float) {
        numbers.setFloat(0, value);
    } else {
        const auto size = static_cast<std::uint64_t>(std::fmin(std::fabs(value), 0x1.fffffffffffffp63));
        numbers.setInteger(0, value < 0 ? 0 - size : size);
    }
    return numbers;
}

} // namespace

std::optional<Numbers> constantOf(const ir::Module& module, ir::ValueId value) {
    return module[value].op == ir::Op::Constant ? literalNumbers(module, value) : std::nullopt;
}

std::map<ir::ValueId, Numbers> evaluateGlobals(const ir::Module& module,
                                               const std::map<std::uint32_t, double>& specValues) {
    std::map<ir::ValueId, Numbers> known;
    for (const ir::ValueId global : module.globals()) {
        if (const auto numbers = evaluateGlobal(module, global, known)) {
            known.emplace(global, specialized(module, global, *numbers, specValues));
        }
    }
    return known;
}

} // namespace phiscope::eval
