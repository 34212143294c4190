// Conversions, casts and packing.

#include "core/llvm/lower/context.h"

#include <fmt/format.h>

namespace phiscope::llvm {
namespace {

using ir::Op;

/// A float that is out of range gives some number, where LLVM would give poison.
Value toInteger(std::string_view opcode, const Value& a, Type to) {
    return a.writer->add(to, fmt::format("freeze {}", convert(opcode, a, to).typed()));
}

Value convertLane(Op op, const Value& a, Type to) {
    switch (op) {
    case Op::FloatToUnsigned: return toInteger("fptoui", a, to);
    case Op::FloatToSigned: return toInteger("fptosi", a, to);
    case Op::SignedToFloat: return convert("sitofp", a, to);
    case Op::UnsignedToFloat: return convert("uitofp", a, to);
    default: return resize(a, to, op == Op::SConvert);
    }
}

Values castBits(const Values& from, Type to, std::size_t lanes) {
    if (from.size() != lanes) {
        return lanesOf(bitcast(vectorOf(from), to.times(lanes)));
    }
    Values cast;
    for (const Value& lane : from) {
        cast.push_back(bitcast(lane, to));
    }
    return cast;
}

/// On its side of a cast, a pointer is its 64-bit address.
Values lowerCast(Context& context, ir::ValueId value) {
    const ir::Module& module = context.module;
    const auto isPointer = [&](ir::ValueId each) {
        if (module.typeOf(each).kind == ir::TypeKind::Pointer &&
            context.spaceOf(module[each].type) != Space::Physical) {
            throw NoLowering("the pointer has no address");
        }
        return module.typeOf(each).kind == ir::TypeKind::Pointer;
    };
    const ir::ValueId source = context.operandId(value, 0);
    const Values from = isPointer(source) ? Values{physicalAddress(context[source].cells)} : context[source].cells;
    const Type to = isPointer(value) ? i64 : context.scalarType(module[value].type);
    const bool isResized = module[value].op == Op::PointerToUnsigned || module[value].op == Op::UnsignedToPointer;
    Values cast =
        isResized ? Values{resize(from.at(0), to)} : castBits(from, to, module.types.lanes(module[value].type));
    return isPointer(value) ? physicalPointer(cast.at(0)) : cast;
}

Type fieldOf(std::size_t lanes) {
    return lanes == 4 ? i8 : i16;
}

double scaleOf(Type field, bool isSigned) {
    return static_cast<double>(lowBits(field.bits - (isSigned ? 1U : 0U)));
}

Values packFractions(const Values& fractions, bool isSigned) {
    const Type field = fieldOf(fractions.size());
    Values fields;
    for (const Value& lane : fractions) {
        const Value clamped =
            builtin("minnum", {builtin("maxnum", {lane, lane.like(isSigned ? -1 : 0)}), lane.like(1)});
        fields.push_back(
            resize(convert("fptosi", builtin("roundeven", {clamped * scaleOf(field, isSigned)}), i32), field));
    }
    return castBits(fields, i32, 1);
}

Values unpackFractions(const Values& word, std::size_t lanes, bool isSigned) {
    Values fractions = castBits(word, fieldOf(lanes), lanes);
    for (Value& lane : fractions) {
        const Value whole = convert(isSigned ? "sitofp" : "uitofp", lane, f32);
        lane = whole / whole.like(scaleOf(fieldOf(lanes), isSigned));
        if (isSigned) {
            lane = builtin("maxnum", {lane, lane.like(-1)});
        }
    }
    return fractions;
}

Values convertAll(Op op, Values lanes, Type to) {
    for (Value& lane : lanes) {
        lane = convertLane(op, lane, to);
    }
    return lanes;
}

} // namespace

std::optional<Values> lowerConversion(Context& context, ir::ValueId value) {
    const Op op = context.module[value].op;
    const auto operand = [&]() -> const Values& { return context.operand(value, 0); };
    switch (op) {
    case Op::FloatToUnsigned:
    case Op::FloatToSigned:
    case Op::SignedToFloat:
    case Op::UnsignedToFloat:
    case Op::UConvert:
    case Op::SConvert:
    case Op::FConvert: return convertAll(op, operand(), context.scalarType(context.module[value].type));
    case Op::Bitcast:
    case Op::PackDouble2x32:
    case Op::UnpackDouble2x32:
    case Op::PointerToUnsigned:
    case Op::UnsignedToPointer: return lowerCast(context, value);
    case Op::PackSnorm4x8:
    case Op::PackSnorm2x16: return packFractions(operand(), true);
    case Op::PackUnorm4x8:
    case Op::PackUnorm2x16: return packFractions(operand(), false);
    case Op::UnpackSnorm4x8: return unpackFractions(operand(), 4, true);
    case Op::UnpackUnorm4x8: return unpackFractions(operand(), 4, false);
    case Op::UnpackSnorm2x16: return unpackFractions(operand(), 2, true);
    case Op::UnpackUnorm2x16: return unpackFractions(operand(), 2, false);
    case Op::PackHalf2x16: return castBits(convertAll(Op::FConvert, operand(), f16), i32, 1);
    case Op::UnpackHalf2x16: return convertAll(Op::FConvert, castBits(operand(), f16, 2), f32);
    default: return std::nullopt;
    }
}

} // namespace phiscope::llvm
