#include "core/passes/known_result.h"

#include "core/eval/constant.h"

#include <algorithm>
#include <cmath>

namespace phiscope::passes {
namespace {

using ir::Op;
using ir::ValueId;

double smallestNormal(unsigned width) {
    switch (width) {
    case 16: return 0x1p-14;
    case 32: return 0x1p-126;
    default: return 0x1p-1022;
    }
}

/// Devices differ on denormals, infinities and NaNs, so what involves one is left to the device.
bool devicesAgreeOn(const ir::Module& module, const eval::Numbers& numbers) {
    if (numbers.shape.kind != eval::Kind::Float) {
        return true;
    }
    for (unsigned lane = 0; lane < numbers.shape.lanes; ++lane) {
        const double magnitude = std::abs(numbers.asFloat(lane));
        if (!std::isfinite(magnitude) || (magnitude != 0 && magnitude < smallestNormal(numbers.shape.width))) {
            return false;
        }
    }
    return !hasFloatControls(module);
}

bool onlyMovesBits(Op op) {
    return op == Op::Construct || op == Op::Extract || op == Op::Insert || op == Op::Shuffle || op == Op::Copy;
}

} // namespace

bool hasFloatControls(const ir::Module& module) {
    return module.target.declares(spv::Capability::RoundingModeRTZ) ||
           module.target.declares(spv::Capability::DenormFlushToZero);
}

bool canBeKnown(const ir::Module& module, ValueId value) {
    // A decoration such as a rounding mode is part of the meaning.
    return ir::info(module[value].op).effects.isPure() && !module[value].flags.decorated &&
           module.typeOf(value).phiRule == ir::PhiRule::Allowed;
}

std::optional<eval::Evaluated> knownResult(const ir::Module& module, ValueId value,
                                           std::span<const eval::Numbers> operands) {
    const ir::Instruction instruction = module[value];
    const auto isSafe = [&](const eval::Numbers& numbers) {
        return onlyMovesBits(instruction.op) || devicesAgreeOn(module, numbers);
    };
    if (!canBeKnown(module, value) || !std::ranges::all_of(operands, isSafe)) {
        return std::nullopt;
    }
    const auto result =
        eval::evaluate(module.types, instruction.op, instruction.type, operands, module.literals(value).toVector());
    return result && result->defined && isSafe(result->value) ? result : std::nullopt;
}

ValueId constantResult(ir::Builder& builder, ValueId value, std::span<const ValueId> operands) {
    const ir::Module& module = builder.module();
    std::vector<eval::Numbers> numbers;
    for (const ValueId operand : operands) {
        const auto known = eval::constantOf(module, operand);
        if (!known) {
            return {};
        }
        numbers.push_back(*known);
    }
    const auto result = knownResult(module, value, numbers);
    if (!result) {
        return {};
    }
    const auto asConstant = [&](ir::TypeId of, const eval::Numbers& lanes) {
        return builder.constant(of, std::span(lanes.bits).first(lanes.shape.lanes));
    };
    const ir::Type& type = module.typeOf(value);
    if (type.kind == ir::TypeKind::Struct) {
        return builder.addGlobal(
            Op::Construct, module[value].type,
            {asConstant(type.members[0], result->value), asConstant(type.members[1], result->second)});
    }
    return asConstant(module[value].type, result->value);
}

} // namespace phiscope::passes
