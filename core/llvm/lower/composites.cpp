// The ops that only rearrange cells. Most of them write nothing.

#include "core/llvm/lower/context.h"

#include <algorithm>

namespace phiscope::llvm {
namespace {

using ir::Op;

/// Where the part that an instruction's literals lead to starts among the cells of the whole.
std::size_t firstCellOfPart(const Context& context, ir::TypeId whole, ir::ValueId value) {
    std::size_t cell = 0;
    for (const spirv::Word index : context.module.literals(value)) {
        const ir::Type& type = context.module.types[whole];
        if (index >= context.layout.count(whole)) {
            throw NoLowering(type.kind == ir::TypeKind::Opaque ? "" : "an index leads past the end of the value");
        }
        if (type.kind == ir::TypeKind::Struct) {
            for (const ir::TypeId member : std::span(type.members).first(index)) {
                cell += context.cellCount(member);
            }
        } else {
            cell += index * context.cellCount(type.element);
        }
        whole = type.part(index);
    }
    return cell;
}

Values extractPart(Context& context, ir::ValueId value) {
    const ir::ValueId whole = context.operandId(value, 0);
    const std::size_t first = firstCellOfPart(context, context.module[whole].type, value);
    Values part;
    for (std::size_t cell = 0; cell < context.cellCount(context.module[value].type); ++cell) {
        part.push_back(context[whole].cells.at(first + cell));
    }
    return part;
}

Values insertPart(Context& context, ir::ValueId value) {
    std::size_t at = firstCellOfPart(context, context.module[value].type, value);
    Values whole = context.operand(value, 1);
    context.escape(context[context.operandId(value, 0)]);
    for (const Value& cell : context.operand(value, 0)) {
        whole.at(at++) = cell;
    }
    return whole;
}

Values joinParts(Context& context, ir::ValueId value) {
    if (context.module.typeOf(value).kind == ir::TypeKind::Opaque) {
        throw NoLowering("");
    }
    Values whole;
    for (const ir::ValueId part : context.module.operands(value)) {
        context.escape(context[part]);
        std::ranges::copy(context[part].cells, std::back_inserter(whole));
    }
    return whole;
}

Values shuffleLanes(Context& context, ir::ValueId value) {
    Values both = context.operand(value, 0);
    std::ranges::copy(context.operand(value, 1), std::back_inserter(both));
    Values picked;
    for (const spirv::Word lane : context.module.literals(value)) {
        picked.push_back(lane < both.size() ? both[lane] : context.target.anything(both.at(0).type));
    }
    return picked;
}

Values selectCells(Context& context, ir::ValueId value) {
    const Values& conditions = context.operand(value, 0);
    const Held& ifTrue = context[context.operandId(value, 1)];
    const Held& ifFalse = context[context.operandId(value, 2)];
    context.escape(ifTrue);
    context.escape(ifFalse);
    Values chosen;
    for (std::size_t cell = 0; cell < ifTrue.cells.size(); ++cell) {
        chosen.push_back(
            select(conditions.at(conditions.size() == 1 ? 0 : cell), ifTrue.cells[cell], ifFalse.cells.at(cell)));
    }
    return chosen;
}

Value laneAtIndex(const Values& lanes, const Value& index) {
    Value picked = lanes.at(0);
    for (unsigned lane = 1; lane < lanes.size(); ++lane) {
        picked = select(compare("eq", index, lane), lanes[lane], picked);
    }
    return picked;
}

Values withLaneAtIndex(Values lanes, const Value& scalar, const Value& index) {
    for (unsigned lane = 0; lane < lanes.size(); ++lane) {
        lanes[lane] = select(compare("eq", index, lane), scalar, lanes[lane]);
    }
    return lanes;
}

Values fillCells(Context& context, ir::ValueId value) {
    const Op op = context.module[value].op;
    Values cells;
    for (const Type type : context.cellTypes(context.module[value].type)) {
        const auto lane = static_cast<std::uint32_t>(cells.size());
        const std::uint64_t bits = op == Op::Constant ? context.module.constantBits(value, lane) : 0;
        // Zero for what is undefined, as LLVM would drop all that is computed from its own `undef`.
        cells.push_back(context.writer.constant(type, bits));
    }
    return cells;
}

} // namespace

std::optional<Held> lowerComposite(Context& context, ir::ValueId value) {
    const auto operand = [&](std::size_t index) -> const Values& { return context.operand(value, index); };
    switch (context.module[value].op) {
    case Op::Constant:
    case Op::Null:
    case Op::Undef: return Held{fillCells(context, value)};
    case Op::Copy:
    case Op::CopyLogical: return context[context.operandId(value, 0)];
    case Op::Construct: return Held{joinParts(context, value)};
    case Op::Extract: return Held{extractPart(context, value)};
    case Op::Insert: return Held{insertPart(context, value)};
    case Op::Shuffle: return Held{shuffleLanes(context, value)};
    case Op::Select: return Held{selectCells(context, value)};
    case Op::ExtractLane: return Held{{laneAtIndex(operand(0), operand(1).at(0))}};
    case Op::InsertLane: return Held{withLaneAtIndex(operand(0), operand(1).at(0), operand(2).at(0))};
    default: return std::nullopt;
    }
}

} // namespace phiscope::llvm
