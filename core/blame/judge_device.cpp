// Holds what a device computed against what its own operands should have given.

#include "core/blame/judgement.h"
#include "core/eval/numbers.h"

#include <cmath>

namespace phiscope::blame {
namespace {

/// How far a float may lie from the exact result of its operands. It is well above what Vulkan allows, since a driver
/// may also fuse and reorder what is not marked precise.
double allowanceOf(const Trace& trace, DatumId id) {
    using enum spv::Op;
    const Datum& datum = trace[id];
    const spirv::Instruction& instruction = trace.instructionOf(id);
    double scale = std::abs(datum.real());
    for (const DatumId operand : trace.operandsOf(id)) {
        scale = std::max(scale, trace[operand].isFloat() ? std::abs(trace[operand].real()) : 0);
    }
    const bool isRelaxed =
        trace.script->module().findDecoration(instruction.result(), spv::Decoration::RelaxedPrecision) != nullptr;
    const bool isArithmetic = datum.op && instruction.opcode() != OpExtInst;
    if (isRelaxed || datum.leaf.width == 16) {
        return 1e-3 + 2e-2 * scale;
    }
    return isArithmetic ? 1e-30 + 1e-4 * scale : 2e-3 * std::max(scale, 1.0);
}

/// Filtering, the choice of a level and interpolation are the device's own, within wide bounds.
bool isDevicesOwn(const Trace& trace, DatumId id) {
    using enum spv::Op;
    const spv::Op opcode = trace.instructionOf(id).opcode();
    return trace[id].isHearsay || trace[id].origin == Datum::Origin::Loaded || opcode == OpImageQueryLod ||
           (opcode >= OpImageSampleImplicitLod && opcode <= OpImageRead && opcode != OpImageFetch) ||
           (opcode >= OpImageSparseSampleImplicitLod && opcode <= OpImageSparseDrefGather);
}

/// What a datum of the device's run should be, if that can be told.
std::optional<std::uint64_t> dueBits(const Trace& interpreted, const Trace& onDevice, DatumId id, bool isInStep) {
    const auto operands = onDevice.operandsOf(id);
    if (onDevice[id].origin == Datum::Origin::Moved || onDevice[id].origin == Datum::Origin::Branch) {
        return onDevice[operands.front()].bits;
    }
    std::vector<std::uint64_t> bits;
    for (const DatumId operand : operands) {
        bits.push_back(onDevice[operand].bits);
    }
    if (const auto evaluated = recompute(onDevice, id, bits)) {
        // Rounding may have given the device operands for which there is no defined result, such as a power's base
        // just below zero.
        const auto [due, isDefined] = *evaluated;
        const bool isNumber = !onDevice[id].isFloat() || std::isfinite(eval::decodeFloat(due, onDevice[id].leaf.width));
        return isDefined && isNumber ? std::optional(due) : std::nullopt;
    }
    const auto isSame = [&](DatumId operand) { return interpreted[operand].bits == onDevice[operand].bits; };
    const bool isComparable = isInStep && onDevice[id].origin == Datum::Origin::Computed && !isDevicesOwn(onDevice, id);
    return isComparable && std::ranges::all_of(operands, isSame) ? std::optional(interpreted[id].bits) : std::nullopt;
}

/// A device may flush denormals, and its sine need only be right between -pi and pi.
bool hasLatitude(const Trace& trace, DatumId id) {
    return std::ranges::any_of(trace.operandsOf(id), [&](DatumId operand) {
        const double size = trace[operand].isFloat() ? std::abs(trace[operand].real()) : 0;
        return (size > 0 && size < (trace[operand].leaf.width == 16 ? 0x1p-14 : 0x1p-126)) ||
               (size > 3.2 && trace[id].isFloat() && trace.instructionOf(id).opcode() == spv::Op::OpExtInst &&
                (!trace[id].op || trace[id].op == ir::Op::Sin || trace[id].op == ir::Op::Cos));
    });
}

bool isUniformLoad(const Trace& trace, DatumId id) {
    const spirv::Instruction& load = trace.instructionOf(id);
    if (trace[id].origin != Datum::Origin::Loaded || trace[id].isHearsay || load.opcode() != spv::Op::OpLoad) {
        return false;
    }
    const spirv::Instruction* pointer = trace.script->module().find(trace.script->typeOf(load.operand(0)));
    return static_cast<spv::StorageClass>(pointer->operand(0)) != spv::StorageClass::Input &&
           trace.script->module().find(load.type())->opcode() != spv::Op::OpTypePointer && trace[id].leaf.width < 64;
}

} // namespace

Judgement judgeDevice(const Trace& interpreted, const Trace& onDevice) {
    Judgement judgement;
    bool isInStep = true;
    for (DatumId id = 0; id < onDevice.data.size(); ++id) {
        const Datum& datum = onDevice[id];
        isInStep = isInStep && id < interpreted.data.size() && interpreted[id].origin == datum.origin &&
                   interpreted.eventOf(id).instruction == onDevice.eventOf(id).instruction;
        const bool differs = !isInStep || interpreted[id].bits != datum.bits;
        if (!datum.leaf.isNumber() || datum.isUnknown || !differs) {
            continue;
        }
        // The device's own NaN is no excuse for it where the interpreter has a number.
        const bool isOpen = isInStep
                                ? interpreted[id].isOpen ||
                                      std::ranges::any_of(onDevice.operandsOf(id),
                                                          [&](DatumId operand) { return onDevice[operand].isOpen; })
                                : datum.isOpen;
        std::optional<std::uint64_t> due =
            isOpen || hasLatitude(onDevice, id) ? std::nullopt : dueBits(interpreted, onDevice, id, isInStep);
        if (isInStep && isUniformLoad(onDevice, id) && interpreted[id].meaning == datum.meaning && !isOpen) {
            due = interpreted[id].bits;
        }
        const bool isWrong =
            due && *due != datum.bits &&
            (!datum.isFloat() ||
             !(std::abs(eval::decodeFloat(*due, datum.leaf.width) - datum.real()) <= allowanceOf(onDevice, id)));
        if (!isWrong) {
            judgement.kind = std::max(judgement.kind, isOpen ? Judgement::Kind::Undefined : Judgement::Kind::Rounding);
            continue;
        }
        const Finding::Kind kind =
            datum.origin == Datum::Origin::Branch ? Finding::Kind::WrongBranch : Finding::Kind::WrongValue;
        Charge charge = chargeOf(interpreted, isInStep ? id : noDatum, onDevice, id, kind, 1);
        if (kind == Finding::Kind::WrongValue) {
            Datum right = datum;
            right.bits = *due;
            charge.finding.expected = right.text();
        }
        return {Judgement::Kind::Wrong, {std::move(charge)}};
    }
    return judgement;
}

} // namespace phiscope::blame
