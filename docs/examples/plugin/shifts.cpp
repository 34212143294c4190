// A pass that turns multiplication, unsigned division and remainder by a power of two into shifts and masks.

#include <core/passes/plugin.h>

#include <bit>

using namespace phiscope;
using ir::Op;

namespace {

/// The number, if a value is a constant scalar and a power of two. Otherwise zero.
std::uint64_t powerOfTwo(const ir::Module& module, ir::ValueId value) {
    if (module[value].op != Op::Constant || module.typeOf(value).kind != ir::TypeKind::Int) {
        return 0;
    }
    const std::uint64_t number = module.constantBits(value);
    return std::has_single_bit(number) ? number : 0;
}

void useShift(passes::Context& context, ir::ValueId value) {
    const ir::Module& module = context.module();
    const Op op = module[value].op;
    if (op != Op::IMul && op != Op::UDiv && op != Op::UMod) {
        return;
    }
    const ir::ValueId left = module.operands(value)[0];
    const ir::ValueId right = module.operands(value)[1];
    const std::uint64_t power = powerOfTwo(module, right);
    if (power == 0) {
        return;
    }

    ir::Builder& builder = context.builder();
    const ir::TypeId type = module[value].type;
    ir::ValueId cheaper;
    if (op == Op::UMod) {
        cheaper = builder.add(Op::BitwiseAnd, type, {left, builder.constant(type, {power - 1})});
    } else {
        const ir::ValueId distance = builder.index(std::countr_zero(power));
        cheaper = builder.add(op == Op::IMul ? Op::ShiftLeft : Op::ShiftRight, type, {left, distance});
    }
    context.replace(value, cheaper,
                    {right, " is a power of two, so ", trace::InFull{value}, " becomes ", trace::InFull{cheaper}, "."});
}

void useShifts(passes::Context& context) {
    context.forEachInstruction([&](ir::ValueId value) { useShift(context, value); });
}

} // namespace

PHISCOPE_PLUGIN({"shifts", "Multiply and divide by powers of two with shifts", useShifts})
