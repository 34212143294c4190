#include "core/blame/trace_writer.h"

#include "core/eval/numbers.h"
#include "core/gpu/reflect/types.h"

#include <bit>

namespace phiscope::blame {

using enum spv::Op;
using Origin = Datum::Origin;

DatumId TraceWriter::add(Datum datum, std::span<const DatumId> operands) {
    if (trace_.data.size() + trace_.operands.size() / 4 >= Trace::mostData) {
        throw TraceEnds();
    }
    datum.event = static_cast<std::uint32_t>(trace_.events.size() - 1);
    datum.source = datum.origin == Origin::Moved ? datum.source : now();
    datum.firstOperand = static_cast<std::uint32_t>(trace_.operands.size());
    datum.operandCount = static_cast<std::uint32_t>(operands.size());
    trace_.operands.insert(trace_.operands.end(), operands.begin(), operands.end());
    trace_.data.push_back(datum);
    return now() - 1;
}

DatumId TraceWriter::move(DatumId from, bool isOpen) {
    Datum moved = trace_[from];
    moved.origin = Origin::Moved;
    moved.isOpen = moved.isOpen || isOpen;
    return add(moved, {&from, 1});
}

Value TraceWriter::move(Value from) {
    const DatumId first = now();
    for (std::uint32_t at = 0; at < from.count; ++at) {
        move(from.first + at);
    }
    return since(first);
}

DatumId TraceWriter::test(Origin origin, DatumId deciding) {
    const Datum& of = trace_[deciding];
    return add({.bits = of.bits, .leaf = of.leaf, .origin = origin, .isOpen = of.isOpen}, {&deciding, 1});
}

std::vector<Leaf> TraceWriter::leavesOf(spirv::Id type) const {
    if (script_.leafCount(type) > Trace::mostData) {
        throw TraceEnds();
    }
    std::vector<Leaf> leaves;
    script_.appendLeaves(type, leaves);
    return leaves;
}

std::uint64_t TraceWriter::read(Leaf leaf) {
    if (log_.size() < leaf.words()) {
        throw TraceEnds();
    }
    const std::uint64_t bits = leaf.words() == 2 ? log_[0] | std::uint64_t{log_[1]} << 32U : log_[0];
    log_ = log_.subspan(leaf.words());
    if (leaf.kind == Leaf::Kind::Float && leaf.width < 32) {
        return eval::encodeFloat(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), leaf.width);
    }
    return bits;
}

Value TraceWriter::filled(spirv::Id type, Origin origin) {
    const DatumId first = now();
    for (const Leaf leaf : leavesOf(type)) {
        add({.leaf = leaf, .origin = origin, .isOpen = origin == Origin::Undefined, .isUnknown = !leaf.isNumber()});
    }
    return since(first);
}

Value TraceWriter::valueOf(spirv::Id id) {
    if (!values_[id]) {
        values_[id] = constant(gpu::definitionOf(module_, id));
    }
    return *values_[id];
}

Value TraceWriter::constant(const spirv::Instruction& declared) {
    switch (declared.opcode()) {
    case OpConstantTrue:
    case OpSpecConstantTrue: return {add({.bits = 1, .leaf = script_.leafOf(declared.type())}), 1};
    case OpConstant:
    case OpSpecConstant: {
        const Leaf leaf = script_.leafOf(declared.type());
        const std::uint64_t bits = declared.operand(0) | std::uint64_t{declared.operand(1)} << 32U;
        return {add({.bits = bits & eval::lowBits(leaf.width), .leaf = leaf}), 1};
    }
    case OpConstantComposite:
    case OpSpecConstantComposite: {
        std::vector<Value> parts;
        for (const spirv::Id part : declared.operands()) {
            parts.push_back(valueOf(part));
        }
        const DatumId first = now();
        for (const Value part : parts) {
            for (std::uint32_t at = 0; at < part.count; ++at) {
                add(trace_[part.first + at]);
            }
        }
        return since(first);
    }
    case OpUndef: return filled(declared.type(), Origin::Undefined);
    default: return declared.type() != 0 ? filled(declared.type(), Origin::Constant) : Value{};
    }
}

void TraceWriter::begin(spirv::InstructionId id) {
    if (trace_.events.size() >= Trace::mostData) {
        throw TraceEnds();
    }
    trace_.events.push_back({.instruction = id, .firstInput = static_cast<std::uint32_t>(trace_.inputs.size())});
}

Value TraceWriter::take(spirv::Id id) {
    const Value value = valueOf(id);
    trace_.inputs.push_back({id, value});
    ++event().inputCount;
    return value;
}

void TraceWriter::takeOperands(const spirv::Instruction& instruction) {
    for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
        if (instruction.operandKinds()[at] != spirv::WordKind::Id) {
            continue;
        }
        const spirv::Instruction& operand = gpu::definitionOf(module_, instruction.operands()[at]);
        if (operand.type() != 0 && operand.opcode() != OpFunction) {
            take(operand.result());
        }
    }
}

void TraceWriter::checkAgainstLog(Value value) {
    for (std::uint32_t at = 0; at < value.count; ++at) {
        Datum& datum = trace_.data[value.first + at];
        datum.bits = read(datum.leaf);
    }
}

std::uint64_t TraceWriter::index(spirv::Id id) {
    const DatumId datum = valueOf(id).first;
    if (trace_[datum].origin != Origin::Constant) {
        test(Origin::Index, datum);
    }
    return static_cast<std::uint64_t>(eval::signExtend(trace_[datum].bits, trace_[datum].leaf.width));
}

Value TraceWriter::gather(spirv::Id type, const std::function<DatumId(std::uint32_t)>& from) {
    const std::vector<Leaf> leaves = leavesOf(type);
    const DatumId first = now();
    for (std::uint32_t at = 0; at < leaves.size(); ++at) {
        if (const DatumId datum = from(at); datum < first) {
            trace_.data[move(datum)].leaf.isSigned = leaves[at].isSigned;
        } else {
            add({.leaf = leaves[at], .origin = Origin::Undefined, .isOpen = true, .isUnknown = !leaves[at].isNumber()});
        }
    }
    return since(first);
}

} // namespace phiscope::blame
