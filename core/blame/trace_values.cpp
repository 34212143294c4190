#include "core/blame/trace_values.h"

#include "core/blame/operation.h"
#include "core/gpu/reflect/types.h"

#include <cmath>
#include <numeric>

namespace phiscope::blame {

using enum spv::Op;
using Origin = Datum::Origin;

std::uint32_t TraceValues::firstLeafAt(spirv::Id type, std::span<const spirv::Word> path) const {
    std::uint64_t first = 0;
    for (const spirv::Word part : path) {
        if (gpu::definitionOf(module_, type).opcode() != OpTypeStruct) {
            first += part * script_.leafCount(script_.partType(type, 0));
        } else {
            for (spirv::Word earlier = 0; earlier < part; ++earlier) {
                first += script_.leafCount(script_.partType(type, earlier));
            }
        }
        type = script_.partType(type, part);
    }
    return static_cast<std::uint32_t>(first);
}

DatumId TraceValues::leafOf(Value value, std::uint64_t at) {
    return at < value.count ? value.first + static_cast<DatumId>(at) : noDatum;
}

Value TraceValues::rearrange(const spirv::Instruction& instruction) {
    const spirv::Id type = instruction.type();
    const auto operand = [&](std::size_t at) { return writer_.valueOf(instruction.operand(at)); };
    switch (instruction.opcode()) {
    case OpVariable: return memory_.declare(instruction);
    case OpUndef: return writer_.filled(type, Origin::Undefined);
    case OpLoad: return memory_.loadOwn(memory_.addressOf(instruction.operand(0)), type);
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpImageTexelPointer: return memory_.access(instruction);
    case OpSelect: return select(operand(0), operand(1), operand(2));
    case OpCompositeConstruct: {
        std::vector<DatumId> parts;
        for (const Input& input : writer_.trace().inputsOf(writer_.event())) {
            for (std::uint32_t at = 0; at < input.value.count; ++at) {
                parts.push_back(input.value.first + at);
            }
        }
        return writer_.gather(type, [&](std::uint32_t at) { return at < parts.size() ? parts[at] : noDatum; });
    }
    case OpCompositeExtract: {
        const std::uint32_t first =
            firstLeafAt(script_.typeOf(instruction.operand(0)), instruction.operands().subspan(1));
        return writer_.gather(type, [&](std::uint32_t at) { return leafOf(operand(0), first + at); });
    }
    case OpCompositeInsert:
        return insert(type, operand(1), operand(0), firstLeafAt(type, instruction.operands().subspan(2)));
    case OpVectorShuffle:
        return writer_.gather(type, [&](std::uint32_t at) {
            const spirv::Word lane = instruction.operand(2 + at);
            return lane < operand(0).count ? leafOf(operand(0), lane) : leafOf(operand(1), lane - operand(0).count);
        });
    case OpVectorExtractDynamic: {
        const std::uint64_t lane = writer_.index(instruction.operand(1));
        return writer_.gather(type, [&](std::uint32_t) { return leafOf(operand(0), lane); });
    }
    case OpVectorInsertDynamic: {
        const std::uint64_t lane = writer_.index(instruction.operand(2));
        return lane < operand(0).count ? insert(type, operand(0), operand(1), static_cast<std::uint32_t>(lane))
                                       : writer_.filled(type, Origin::Undefined);
    }
    default: return writer_.gather(type, [&](std::uint32_t at) { return leafOf(operand(0), at); });
    }
}

Value TraceValues::insert(spirv::Id type, Value whole, Value part, std::uint32_t first) {
    return writer_.gather(type, [&](std::uint32_t at) {
        return at >= first && at - first < part.count ? leafOf(part, at - first) : leafOf(whole, at);
    });
}

Value TraceValues::select(Value condition, Value ifTrue, Value ifFalse) {
    for (std::uint32_t at = 0; at < condition.count; ++at) {
        writer_.test(Origin::Choice, condition.first + at);
    }
    const DatumId first = writer_.now();
    for (std::uint32_t at = 0; at < ifTrue.count; ++at) {
        const Datum deciding = writer_[condition.first + (condition.count == 1 ? 0 : at)];
        writer_.move((deciding.bits != 0 ? ifTrue : ifFalse).first + at, deciding.isOpen);
    }
    return writer_.since(first);
}

Value TraceValues::compute(spirv::InstructionId id) {
    const spirv::Instruction& instruction = module_[id];
    if (instruction.opcode() == OpLoad) {
        return memory_.loadShared(id, memory_.addressOf(instruction.operand(0)));
    }
    const Value value = computeLeaves(id, instruction.type(), 0);
    if (const spirv::Id pointer = script_.secondResultOf(instruction); pointer != 0) {
        const Address address = memory_.addressOf(pointer);
        memory_.store(address, computeLeaves(id, address.type, value.count));
    }
    return value;
}

Value TraceValues::computeLeaves(spirv::InstructionId id, spirv::Id type, std::uint32_t firstLane) {
    const spirv::Instruction& instruction = module_[id];
    const Operation operation = operationOf(script_, instruction);
    std::uint64_t meaning = operation.meaning;
    for (const Input& input : writer_.trace().inputsOf(writer_.event())) {
        if (input.value.count == 1 && writer_[input.value.first].leaf.kind == Leaf::Kind::Pointer) {
            const Address address = memory_.addressOf(input.id);
            meaning = mix(meaning, isOwnMemory(address.storage) ? 0 : address.place());
        }
    }
    const DatumId first = writer_.now();
    std::vector<DatumId> operands;
    std::vector<std::uint64_t> operandBits;
    for (const Leaf leaf : writer_.leavesOf(type)) {
        const std::uint32_t lane = writer_.now() - first;
        operands.clear();
        operandBits.clear();
        Datum datum{.meaning = operation.isLanewise ? meaning : mix(meaning, firstLane + lane),
                    .leaf = leaf,
                    .origin = Origin::Computed,
                    .isUnknown = !leaf.isNumber() || !script_.logsResultOf(id),
                    .isHearsay = operation.isHearsay,
                    .commutes = operation.commutes,
                    .op = operation.op};
        for (const Input& input : writer_.trace().inputsOf(writer_.event())) {
            for (std::uint32_t at = 0; at < std::min<std::uint64_t>(input.value.count, LogScript::mostLeaves); ++at) {
                const Datum& operand = writer_[input.value.first + at];
                if (operand.leaf.kind != Leaf::Kind::Pointer &&
                    (!operation.isLanewise || input.value.count == 1 || at == lane)) {
                    operands.push_back(input.value.first + at);
                    operandBits.push_back(operand.bits);
                    datum.isOpen = datum.isOpen || operand.isOpen;
                    datum.op = operand.isUnknown ? std::nullopt : datum.op;
                }
            }
        }
        datum.bits = datum.isUnknown ? std::accumulate(operandBits.begin(), operandBits.end(), meaning, mix)
                                     : writer_.read(leaf);
        const DatumId added = writer_.add(datum, operands);
        const auto evaluated = recompute(writer_.trace(), added, operandBits);
        writer_[added].isOpen = datum.isOpen || (evaluated && !evaluated->second) ||
                                (datum.isFloat() && !datum.isUnknown && !std::isfinite(datum.real()));
    }
    return writer_.since(first);
}

} // namespace phiscope::blame
