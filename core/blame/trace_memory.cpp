#include "core/blame/trace_memory.h"

#include "core/blame/operation.h"
#include "core/gpu/reflect/types.h"

#include <cmath>

namespace phiscope::blame {

Value TraceMemory::addAddress(const Address& address) {
    addresses_.push_back(address);
    return {writer_.add({.bits = addresses_.size() - 1, .leaf = {Leaf::Kind::Pointer}}), 1};
}

Address TraceMemory::addressOf(spirv::Id pointer) {
    const Datum datum = writer_[writer_.valueOf(pointer).first];
    const bool isKnown = datum.leaf.kind == Leaf::Kind::Pointer && !datum.isUnknown;
    return isKnown ? addresses_[datum.bits] : addressOfUnknown(script_, script_.typeOf(pointer), datum.bits);
}

Value TraceMemory::declare(const spirv::Instruction& variable) {
    const Address address = addressOfVariable(script_, variable, writer_.trace().events.size());
    if (variable.operand(1) != 0) {
        store(address, writer_.valueOf(variable.operand(1)));
    }
    const Value pointer = addAddress(address);
    writer_.define(variable.result(), pointer);
    return pointer;
}

Value TraceMemory::access(const spirv::Instruction& instruction) {
    Address address = addressOf(instruction.operand(0));
    if (instruction.opcode() == spv::Op::OpImageTexelPointer) {
        return addAddress(
            addressOfUnknown(script_, instruction.type(), texelOf(address.place(), instruction.operand(1))));
    }
    auto indices = instruction.operands().subspan(1);
    if (instruction.opcode() == spv::Op::OpPtrAccessChain) {
        const auto stride =
            gpu::decorationValue(module_, script_.typeOf(instruction.operand(0)), spv::Decoration::ArrayStride);
        address.offset += writer_.index(indices.front()) * stride.value_or(script_.leafCount(address.type));
        indices = indices.subspan(1);
    }
    for (const spirv::Id each : indices) {
        address = addressOfPart(script_, address, writer_.index(each));
    }
    return addAddress(address);
}

std::uint64_t TraceMemory::texelOf(std::uint64_t image, spirv::Id coordinates) {
    const Value value = writer_.valueOf(coordinates);
    for (std::uint32_t at = 0; at < value.count; ++at) {
        image = mix(image, writer_[writer_.test(Datum::Origin::Index, value.first + at)].bits);
    }
    return image;
}

std::vector<std::uint64_t> TraceMemory::placesOf(const Address& address) const {
    if (script_.leafCount(address.type) > Trace::mostData) {
        throw TraceEnds();
    }
    std::vector<std::uint64_t> places;
    appendPlaces(script_, address, places);
    return places;
}

DatumId TraceMemory::storedAt(std::uint64_t place) const {
    const auto stored = memory_.find(place);
    return stored != memory_.end() ? stored->second : noDatum;
}

Value TraceMemory::loadOwn(const Address& address, spirv::Id type) {
    const std::vector<std::uint64_t> places = placesOf(address);
    return writer_.gather(type, [&](std::uint32_t at) { return at < places.size() ? storedAt(places[at]) : noDatum; });
}

Value TraceMemory::loadShared(spirv::InstructionId id, Address address) {
    address.type = id ? module_[id].type() : address.type;
    const std::vector<std::uint64_t> places = placesOf(address);
    const std::vector<Leaf> leaves = writer_.leavesOf(address.type);
    const DatumId first = writer_.now();
    for (std::size_t at = 0; at < leaves.size(); ++at) {
        const Leaf leaf = leaves[at];
        const bool isLogged = id && script_.logsResultOf(id) && leaf.isNumber();
        const std::uint64_t bits = isLogged ? writer_.read(leaf) : places[at];
        if (const DatumId own = storedAt(places[at]); own != noDatum && (!isLogged || writer_[own].bits == bits)) {
            writer_.move(own);
            continue;
        }
        Datum loaded{.bits = bits,
                     .meaning = places[at],
                     .leaf = leaf,
                     .origin = Datum::Origin::Loaded,
                     .isUnknown = !isLogged,
                     .isHearsay = !address.isReadOnly};
        loaded.isOpen = isLogged && loaded.isFloat() && std::isnan(loaded.real());
        writer_.add(loaded);
    }
    return writer_.since(first);
}

void TraceMemory::publish(std::uint64_t place, DatumId datum, spv::StorageClass storage) {
    if (storage == spv::StorageClass::Workgroup) {
        const DatumId shared = writer_.test(Datum::Origin::Shared, datum);
        writer_[shared].meaning = place;
    } else if (storage == spv::StorageClass::Output || !isOwnMemory(storage)) {
        writer_.trace().results[place] = datum;
        if (storage == spv::StorageClass::Output) {
            outputs_.push_back(place);
        }
    }
}

Value TraceMemory::store(const Address& address, Value from) {
    const std::vector<std::uint64_t> places = placesOf(address);
    const Value stored = writer_.move(from);
    for (std::uint32_t at = 0; at < std::min<std::size_t>(stored.count, places.size()); ++at) {
        memory_[places[at]] = stored.first + at;
        publish(places[at], stored.first + at, address.storage);
    }
    return stored;
}

void TraceMemory::write(const spirv::Instruction& instruction) {
    using enum spv::Op;
    const spv::Op opcode = instruction.opcode();
    if (opcode == OpStore) {
        const Value stored = store(addressOf(instruction.operand(0)), writer_.valueOf(instruction.operand(1)));
        writer_.event().value = stored;
    } else if (opcode == OpCopyMemory) {
        const Address from = addressOf(instruction.operand(1));
        const Value value = isOwnMemory(from.storage) ? loadOwn(from, from.type) : loadShared({}, from);
        const Value stored = store(addressOf(instruction.operand(0)), value);
        writer_.event().value = stored;
    } else if (opcode == OpImageWrite) {
        const std::uint64_t texel =
            texelOf(writer_[writer_.valueOf(instruction.operand(0)).first].bits, instruction.operand(1));
        const Value stored = writer_.move(writer_.valueOf(instruction.operand(2)));
        writer_.event().value = stored;
        for (std::uint32_t at = 0; at < stored.count; ++at) {
            publish(mix(texel, at), stored.first + at, spv::StorageClass::Image);
        }
    } else if (isAtomic(opcode) && opcode != OpAtomicLoad) {
        // What it leaves behind depends on the others, so what counts is that it was done, and with what.
        const Address address = addressOf(instruction.operand(0));
        const std::uint64_t deed = mix(address.place(), static_cast<std::uint64_t>(opcode));
        const std::size_t given = opcode == OpAtomicCompareExchange ? 4 : instruction.operands().size() - 1;
        memory_.erase(address.place());
        publish(mix(deed, atomicsDone_[deed]++), writer_.move(writer_.valueOf(instruction.operand(given)).first),
                address.storage);
    }
}

void TraceMemory::dropFragment() {
    for (const std::uint64_t place : outputs_) {
        writer_.trace().results.erase(place);
    }
    writer_.trace().results[0] = writer_.add({.bits = 1, .leaf = {Leaf::Kind::Bool, 1}});
}

} // namespace phiscope::blame
