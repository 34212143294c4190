// Makes a trace from a log. Only control flow and the moving of data are carried out here; all that is computed is
// read.

#include "core/blame/addresses.h"
#include "core/blame/trace.h"
#include "core/eval/evaluate.h"
#include "core/gpu/reflect/types.h"
#include "core/spirv/branches.h"
#include "core/spirv/debug_info.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace phiscope::blame {
namespace {

using enum spv::Op;
using Origin = Datum::Origin;

/// The log, or the room for data, is used up.
class TraceEnds : public std::exception {};

/// What an instruction does, apart from its operands.
struct Operation {
    std::uint64_t meaning = 0;
    /// Each lane of the result depends on that lane of each operand alone.
    bool isLanewise = false;
    bool commutes = false;
    std::optional<ir::Op> op;
};

bool isCommutative(ir::Op op) {
    using enum ir::Op;
    constexpr std::array ops{FAdd,
                             FMul,
                             IAdd,
                             IMul,
                             BitwiseAnd,
                             BitwiseOr,
                             BitwiseXor,
                             LogicalAnd,
                             LogicalOr,
                             IEqual,
                             INotEqual,
                             LogicalEqual,
                             FOrdEqual,
                             FOrdNotEqual,
                             FUnordEqual,
                             FUnordNotEqual,
                             LogicalNotEqual,
                             FMin,
                             FMax,
                             UMin,
                             UMax,
                             SMin,
                             SMax};
    return std::ranges::find(ops, op) != ops.end();
}

Operation operationOf(const LogScript& script, const spirv::Instruction& instruction) {
    using enum ir::Typing;
    const spirv::Word glsl = script.glslNumberOf(instruction);
    const spv::Op opcode = instruction.opcode() == OpVectorTimesScalar || instruction.opcode() == OpMatrixTimesScalar
                               ? OpFMul
                               : instruction.opcode();
    Operation operation{.meaning = mix(static_cast<std::uint64_t>(opcode), glsl)};
    if (const auto op = glsl != 0 ? ir::opForGlsl(glsl) : ir::opForOpcode(opcode)) {
        constexpr std::array lanewise{FloatMath, IntMath, Shift, BitField, FloatCompare, IntCompare, Logic, Lanewise};
        const bool keepsLanes = *op == ir::Op::Bitcast && script.leafCount(instruction.type()) ==
                                                              script.leafCount(script.typeOf(instruction.operand(0)));
        operation.isLanewise = keepsLanes || std::ranges::find(lanewise, ir::info(*op).typing) != lanewise.end();
        operation.commutes = isCommutative(*op);
        operation.op = operation.isLanewise && eval::canEvaluate(*op) ? op : std::nullopt;
    } else {
        operation.isLanewise = (glsl >= GLSLstd450Round && glsl <= GLSLstd450InverseSqrt) || glsl == GLSLstd450Step ||
                               glsl == GLSLstd450SmoothStep || (glsl >= GLSLstd450NMin && glsl <= GLSLstd450NClamp);
    }
    return operation;
}

bool isAtomicOpcode(spv::Op opcode) {
    return (opcode >= OpAtomicLoad && opcode <= OpAtomicXor) || opcode == OpAtomicFAddEXT ||
           opcode == OpAtomicFMinEXT || opcode == OpAtomicFMaxEXT;
}

bool isAcrossInvocations(spv::Op opcode) {
    return (opcode >= OpGroupNonUniformElect && opcode <= OpGroupNonUniformQuadSwap) ||
           (opcode >= OpDPdx && opcode <= OpFwidthCoarse);
}

class Follower {
public:
    Follower(const LogScript& script, std::span<const std::uint32_t> log)
        : script_(script), module_(script.module()), log_(log), values_(module_.idBound()), trace_{.script = &script} {}

    Trace follow() && {
        const spirv::InstructionId main = module_.definition(script_.shader().entry().function);
        trace_.events.push_back({main});
        try {
            declareGlobals();
            enter(module_[module_[module_.functionOf(main)].firstBlock].label);
            while (!trace_.isWhole) {
                step();
            }
        } catch (const TraceEnds&) {
            trace_.isWhole = false;
        }
        return std::move(trace_);
    }

private:
    DatumId now() const { return static_cast<DatumId>(trace_.data.size()); }
    Value since(DatumId first) const { return {first, now() - first}; }
    Event& event() { return trace_.events.back(); }

    DatumId add(Datum datum, std::span<const DatumId> operands = {}) {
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

    DatumId move(DatumId from, bool isOpen = false) {
        Datum moved = trace_[from];
        moved.origin = Origin::Moved;
        moved.isOpen = moved.isOpen || isOpen;
        return add(moved, {&from, 1});
    }

    Value move(Value from) {
        const DatumId first = now();
        for (std::uint32_t at = 0; at < from.count; ++at) {
            move(from.first + at);
        }
        return since(first);
    }

    DatumId test(Origin origin, DatumId deciding) {
        const Datum& of = trace_[deciding];
        return add({.bits = of.bits, .leaf = of.leaf, .origin = origin, .isOpen = of.isOpen}, {&deciding, 1});
    }

    std::vector<Leaf> leavesOf(spirv::Id type) const {
        if (script_.leafCount(type) > Trace::mostData) {
            throw TraceEnds();
        }
        std::vector<Leaf> leaves;
        script_.appendLeaves(type, leaves);
        return leaves;
    }

    std::uint64_t read(Leaf leaf) {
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

    Value addAddress(const Address& address) {
        addresses_.push_back(address);
        return {add({.bits = addresses_.size() - 1, .leaf = {Leaf::Kind::Pointer}}), 1};
    }

    Address addressOf(spirv::Id pointer) {
        const Datum datum = trace_[valueOf(pointer).first];
        const bool isKnown = datum.leaf.kind == Leaf::Kind::Pointer && !datum.isUnknown;
        return isKnown ? addresses_[datum.bits] : addressOfUnknown(script_, script_.typeOf(pointer), datum.bits);
    }

    Value filled(spirv::Id type, Origin origin) {
        const DatumId first = now();
        for (const Leaf leaf : leavesOf(type)) {
            add({.leaf = leaf, .origin = origin, .isOpen = origin == Origin::Undefined, .isUnknown = !leaf.isNumber()});
        }
        return since(first);
    }

    /// Constants get their data when they are first used.
    Value valueOf(spirv::Id id) {
        if (!values_[id]) {
            values_[id] = constant(gpu::definitionOf(module_, id));
        }
        return *values_[id];
    }

    Value constant(const spirv::Instruction& declared) {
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

    void declareGlobals() {
        for (const spirv::Id id : script_.preamble()) {
            const DatumId first = now();
            for (const Leaf leaf : leavesOf(script_.typeOf(id))) {
                add({.bits = read(leaf), .leaf = leaf});
            }
            values_[id] = since(first);
        }
        for (const spirv::Instruction& global : module_.instructions().first(module_.functions().front().first.index)) {
            if (global.opcode() == OpVariable) {
                declare(global);
            }
        }
    }

    Value declare(const spirv::Instruction& variable) {
        const Address address = addressOfVariable(script_, variable, trace_.events.size());
        if (variable.operand(1) != 0) {
            store(address, valueOf(variable.operand(1)));
        }
        return *(values_[variable.result()] = addAddress(address));
    }

    void begin(spirv::InstructionId id) {
        if (trace_.events.size() >= Trace::mostData) {
            throw TraceEnds();
        }
        trace_.events.push_back({.instruction = id, .firstInput = static_cast<std::uint32_t>(trace_.inputs.size())});
    }

    Value take(spirv::Id id) {
        const Value value = valueOf(id);
        trace_.inputs.push_back({id, value});
        ++event().inputCount;
        return value;
    }

    void takeOperands(const spirv::Instruction& instruction) {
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

    /// What was really seen takes the place of what should have arrived.
    void checkAgainstLog(Value value) {
        for (std::uint32_t at = 0; at < value.count; ++at) {
            Datum& datum = trace_.data[value.first + at];
            datum.bits = read(datum.leaf);
        }
    }

    /// Phis take their values all at once, since one may be another's source.
    void enter(spirv::Id label) {
        const spirv::Id from = std::exchange(label_, label);
        std::vector<std::pair<spirv::Id, Value>> arriving;
        for (next_ = module_.definition(label).index + 1;; ++next_) {
            const spirv::Instruction& phi = module_.instructions()[next_];
            if (phi.opcode() != OpPhi && !spirv::isDebugInfo(module_, phi)) {
                break;
            }
            for (std::size_t at = 0; phi.opcode() == OpPhi && at < phi.operands().size(); at += 2) {
                if (phi.operand(at + 1) == from) {
                    begin(spirv::InstructionId(next_));
                    event().choice = static_cast<spirv::Word>(at);
                    const Value value = move(take(phi.operand(at)));
                    event().value = value;
                    arriving.emplace_back(phi.result(), value);
                    if (script_.logsResultOf(event().instruction)) {
                        checkAgainstLog(value);
                    }
                    break;
                }
            }
        }
        for (const auto& [id, value] : arriving) {
            values_[id] = value;
        }
    }

    void step() {
        const spirv::InstructionId id(next_++);
        const spirv::Instruction& instruction = module_[id];
        if (instruction.opcode() == OpSelectionMerge || instruction.opcode() == OpLoopMerge ||
            spirv::isDebugInfo(module_, instruction)) {
            return;
        }
        begin(id);
        takeOperands(instruction);
        if (steer(instruction)) {
            return;
        }
        Value value;
        if (script_.roleOf(id) == Role::Moves) {
            value = rearrange(instruction);
            if (script_.logsResultOf(id)) {
                checkAgainstLog(value);
            }
        } else if (script_.roleOf(id) == Role::Computes) {
            value = instruction.opcode() == OpLoad ? loadShared(id, addressOf(instruction.operand(0))) : compute(id);
        }
        if (instruction.result() != 0) {
            values_[instruction.result()] = event().value = value;
        }
        write(instruction);
    }

    /// Returns whether it is an instruction of control flow.
    bool steer(const spirv::Instruction& instruction) {
        switch (instruction.opcode()) {
        case OpBranch: enter(event().choice = instruction.operand(0)); return true;
        case OpBranchConditional:
        case OpSwitch: branch(instruction); return true;
        case OpFunctionCall: call(instruction); return true;
        case OpReturn:
        case OpReturnValue: leave(instruction); return true;
        case OpKill:
        case OpTerminateInvocation:
        case OpDemoteToHelperInvocation:
            // A fragment that is dropped has no outputs, and a helper can log no more.
            for (const std::uint64_t place : outputs_) {
                trace_.results.erase(place);
            }
            trace_.results[0] = add({.bits = 1, .leaf = {Leaf::Kind::Bool, 1}});
            trace_.isWhole = true;
            return true;
        case OpUnreachable: throw TraceEnds();
        default: return false;
        }
    }

    void branch(const spirv::Instruction& instruction) {
        const DatumId condition = valueOf(instruction.operand(0)).first;
        const Leaf leaf = trace_[condition].leaf;
        const std::uint64_t bits = read(leaf);
        spirv::Id target = instruction.operand(instruction.opcode() == OpSwitch || bits != 0 ? 1 : 2);
        if (instruction.opcode() == OpSwitch) {
            for (const spirv::SwitchCase& each : spirv::switchCases(instruction)) {
                target = (each.literal & eval::lowBits(leaf.width)) == bits ? each.target : target;
            }
        }
        const DatumId tested = test(Origin::Branch, condition);
        trace_.data[tested].bits = bits;
        event().value = {tested, 1};
        enter(event().choice = target);
    }

    void call(const spirv::Instruction& instruction) {
        const spirv::Function& callee = module_[module_.functionOf(module_.definition(instruction.operand(0)))];
        if (callee.blockCount == 0) {
            throw TraceEnds();
        }
        std::size_t argument = 1;
        for (std::uint32_t at = callee.first.index; at < module_[callee.firstBlock].first.index; ++at) {
            if (const spirv::Instruction& parameter = module_.instructions()[at];
                parameter.opcode() == OpFunctionParameter) {
                values_[parameter.result()] = move(valueOf(instruction.operand(argument++)));
            }
        }
        calls_.push_back({trace_.events.size() - 1, label_});
        enter(module_[callee.firstBlock].label);
    }

    void leave(const spirv::Instruction& instruction) {
        if (calls_.empty()) {
            trace_.isWhole = true;
            return;
        }
        const Call call = calls_.back();
        calls_.pop_back();
        const spirv::InstructionId site = trace_.events[call.event].instruction;
        if (instruction.opcode() == OpReturnValue) {
            const Value value = move(valueOf(instruction.operand(0)));
            values_[module_[site].result()] = trace_.events[call.event].value = event().value = value;
        }
        label_ = call.label;
        next_ = site.index + 1;
    }

    std::uint64_t index(spirv::Id id) {
        const DatumId datum = valueOf(id).first;
        if (trace_[datum].origin != Origin::Constant) {
            test(Origin::Index, datum);
        }
        return static_cast<std::uint64_t>(eval::signExtend(trace_[datum].bits, trace_[datum].leaf.width));
    }

    std::uint32_t firstLeafAt(spirv::Id type, std::span<const spirv::Word> path) const {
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

    /// Gives a value whose leaf number `at` is the datum `from(at)`, or is undefined.
    template <typename From>
    Value gather(spirv::Id type, From from) {
        const std::vector<Leaf> leaves = leavesOf(type);
        const DatumId first = now();
        for (std::uint32_t at = 0; at < leaves.size(); ++at) {
            if (const DatumId datum = from(at); datum < first) {
                trace_.data[move(datum)].leaf.isSigned = leaves[at].isSigned;
            } else {
                add({.leaf = leaves[at],
                     .origin = Origin::Undefined,
                     .isOpen = true,
                     .isUnknown = !leaves[at].isNumber()});
            }
        }
        return since(first);
    }

    static DatumId leafOf(Value value, std::uint64_t at) {
        return at < value.count ? value.first + static_cast<DatumId>(at) : noDatum;
    }

    Value rearrange(const spirv::Instruction& instruction) {
        const spirv::Id type = instruction.type();
        const auto operand = [&](std::size_t at) { return valueOf(instruction.operand(at)); };
        switch (instruction.opcode()) {
        case OpVariable: return declare(instruction);
        case OpUndef: return filled(type, Origin::Undefined);
        case OpLoad: return loadOwn(addressOf(instruction.operand(0)), type);
        case OpAccessChain:
        case OpInBoundsAccessChain:
        case OpPtrAccessChain:
        case OpImageTexelPointer: return access(instruction);
        case OpSelect: return select(operand(0), operand(1), operand(2));
        case OpCompositeConstruct: {
            std::vector<DatumId> parts;
            for (const Input& input : trace_.inputsOf(event())) {
                for (std::uint32_t at = 0; at < input.value.count; ++at) {
                    parts.push_back(input.value.first + at);
                }
            }
            return gather(type, [&](std::uint32_t at) { return at < parts.size() ? parts[at] : noDatum; });
        }
        case OpCompositeExtract: {
            const std::uint32_t first =
                firstLeafAt(script_.typeOf(instruction.operand(0)), instruction.operands().subspan(1));
            return gather(type, [&](std::uint32_t at) { return leafOf(operand(0), first + at); });
        }
        case OpCompositeInsert:
            return insert(type, operand(1), operand(0), firstLeafAt(type, instruction.operands().subspan(2)));
        case OpVectorShuffle:
            return gather(type, [&](std::uint32_t at) {
                const spirv::Word lane = instruction.operand(2 + at);
                return lane < operand(0).count ? leafOf(operand(0), lane) : leafOf(operand(1), lane - operand(0).count);
            });
        case OpVectorExtractDynamic: {
            const std::uint64_t lane = index(instruction.operand(1));
            return gather(type, [&](std::uint32_t) { return leafOf(operand(0), lane); });
        }
        case OpVectorInsertDynamic: {
            const std::uint64_t lane = index(instruction.operand(2));
            return lane < operand(0).count ? insert(type, operand(0), operand(1), static_cast<std::uint32_t>(lane))
                                           : filled(type, Origin::Undefined);
        }
        default: return gather(type, [&](std::uint32_t at) { return leafOf(operand(0), at); });
        }
    }

    Value insert(spirv::Id type, Value whole, Value part, std::uint32_t first) {
        return gather(type, [&](std::uint32_t at) {
            return at >= first && at - first < part.count ? leafOf(part, at - first) : leafOf(whole, at);
        });
    }

    Value select(Value condition, Value ifTrue, Value ifFalse) {
        for (std::uint32_t at = 0; at < condition.count; ++at) {
            test(Origin::Choice, condition.first + at);
        }
        const DatumId first = now();
        for (std::uint32_t at = 0; at < ifTrue.count; ++at) {
            const Datum deciding = trace_[condition.first + (condition.count == 1 ? 0 : at)];
            move((deciding.bits != 0 ? ifTrue : ifFalse).first + at, deciding.isOpen);
        }
        return since(first);
    }

    Value access(const spirv::Instruction& instruction) {
        Address address = addressOf(instruction.operand(0));
        if (instruction.opcode() == OpImageTexelPointer) {
            return addAddress(
                addressOfUnknown(script_, instruction.type(), texelOf(address.place(), instruction.operand(1))));
        }
        auto indices = instruction.operands().subspan(1);
        if (instruction.opcode() == OpPtrAccessChain) {
            const auto stride =
                gpu::decorationValue(module_, script_.typeOf(instruction.operand(0)), spv::Decoration::ArrayStride);
            address.offset += index(indices.front()) * stride.value_or(script_.leafCount(address.type));
            indices = indices.subspan(1);
        }
        for (const spirv::Id each : indices) {
            address = addressOfPart(script_, address, index(each));
        }
        return addAddress(address);
    }

    std::uint64_t texelOf(std::uint64_t image, spirv::Id coordinates) {
        const Value value = valueOf(coordinates);
        for (std::uint32_t at = 0; at < value.count; ++at) {
            image = mix(image, trace_[test(Origin::Index, value.first + at)].bits);
        }
        return image;
    }

    std::vector<std::uint64_t> placesOf(const Address& address) const {
        if (script_.leafCount(address.type) > Trace::mostData) {
            throw TraceEnds();
        }
        std::vector<std::uint64_t> places;
        appendPlaces(script_, address, places);
        return places;
    }

    DatumId storedAt(std::uint64_t place) const {
        const auto stored = memory_.find(place);
        return stored != memory_.end() ? stored->second : noDatum;
    }

    Value loadOwn(const Address& address, spirv::Id type) {
        const std::vector<std::uint64_t> places = placesOf(address);
        return gather(type, [&](std::uint32_t at) { return at < places.size() ? storedAt(places[at]) : noDatum; });
    }

    /// With no instruction, nothing of it is in the log.
    Value loadShared(spirv::InstructionId id, Address address) {
        address.type = id ? module_[id].type() : address.type;
        const std::vector<std::uint64_t> places = placesOf(address);
        const std::vector<Leaf> leaves = leavesOf(address.type);
        const DatumId first = now();
        for (std::size_t at = 0; at < leaves.size(); ++at) {
            const Leaf leaf = leaves[at];
            const bool isLogged = id && script_.logsResultOf(id) && leaf.isNumber();
            const std::uint64_t bits = isLogged ? read(leaf) : places[at];
            if (const DatumId own = storedAt(places[at]); own != noDatum && (!isLogged || trace_[own].bits == bits)) {
                move(own);
                continue;
            }
            Datum loaded{.bits = bits,
                         .meaning = places[at],
                         .leaf = leaf,
                         .origin = Origin::Loaded,
                         .isUnknown = !isLogged,
                         .isHearsay = !address.isReadOnly};
            loaded.isOpen = isLogged && loaded.isFloat() && std::isnan(loaded.real());
            add(loaded);
        }
        return since(first);
    }

    Value compute(spirv::InstructionId id) {
        const spirv::Instruction& instruction = module_[id];
        const Value value = computeLeaves(id, instruction.type(), 0);
        if (const spirv::Id pointer = script_.secondResultOf(instruction); pointer != 0) {
            const Address address = addressOf(pointer);
            store(address, computeLeaves(id, address.type, value.count));
        }
        return value;
    }

    Value computeLeaves(spirv::InstructionId id, spirv::Id type, std::uint32_t firstLane) {
        const spirv::Instruction& instruction = module_[id];
        const Operation operation = operationOf(script_, instruction);
        std::uint64_t meaning = operation.meaning;
        for (const Input& input : trace_.inputsOf(event())) {
            if (input.value.count == 1 && trace_[input.value.first].leaf.kind == Leaf::Kind::Pointer) {
                const Address address = addressOf(input.id);
                meaning = mix(meaning, isOwnMemory(address.storage) ? 0 : address.place());
            }
        }
        const DatumId first = now();
        std::vector<DatumId> operands;
        std::vector<std::uint64_t> operandBits;
        for (const Leaf leaf : leavesOf(type)) {
            const std::uint32_t lane = now() - first;
            operands.clear();
            operandBits.clear();
            Datum datum{.meaning = operation.isLanewise ? meaning : mix(meaning, firstLane + lane),
                        .leaf = leaf,
                        .origin = Origin::Computed,
                        .isUnknown = !leaf.isNumber() || !script_.logsResultOf(id),
                        .isHearsay = isAtomicOpcode(instruction.opcode()) || isAcrossInvocations(instruction.opcode()),
                        .commutes = operation.commutes,
                        .op = operation.op};
            for (const Input& input : trace_.inputsOf(event())) {
                for (std::uint32_t at = 0; at < std::min<std::uint64_t>(input.value.count, LogScript::mostLeaves);
                     ++at) {
                    const Datum& operand = trace_[input.value.first + at];
                    if (operand.leaf.kind != Leaf::Kind::Pointer &&
                        (!operation.isLanewise || input.value.count == 1 || at == lane)) {
                        operands.push_back(input.value.first + at);
                        operandBits.push_back(operand.bits);
                        datum.isOpen = datum.isOpen || operand.isOpen;
                        datum.op = operand.isUnknown ? std::nullopt : datum.op;
                    }
                }
            }
            datum.bits =
                datum.isUnknown ? std::accumulate(operandBits.begin(), operandBits.end(), meaning, mix) : read(leaf);
            const DatumId added = add(datum, operands);
            const auto evaluated = recompute(trace_, added, operandBits);
            trace_.data[added].isOpen = datum.isOpen || (evaluated && !evaluated->second) ||
                                        (datum.isFloat() && !datum.isUnknown && !std::isfinite(datum.real()));
        }
        return since(first);
    }

    void publish(std::uint64_t place, DatumId datum, spv::StorageClass storage) {
        if (storage == spv::StorageClass::Workgroup) {
            const DatumId shared = test(Origin::Shared, datum);
            trace_.data[shared].meaning = place;
        } else if (storage == spv::StorageClass::Output || !isOwnMemory(storage)) {
            trace_.results[place] = datum;
            if (storage == spv::StorageClass::Output) {
                outputs_.push_back(place);
            }
        }
    }

    Value store(const Address& address, Value from) {
        const std::vector<std::uint64_t> places = placesOf(address);
        const Value stored = move(from);
        for (std::uint32_t at = 0; at < std::min<std::size_t>(stored.count, places.size()); ++at) {
            memory_[places[at]] = stored.first + at;
            publish(places[at], stored.first + at, address.storage);
        }
        return stored;
    }

    void write(const spirv::Instruction& instruction) {
        const spv::Op opcode = instruction.opcode();
        if (opcode == OpStore) {
            const Value stored = store(addressOf(instruction.operand(0)), valueOf(instruction.operand(1)));
            event().value = stored;
        } else if (opcode == OpCopyMemory) {
            const Address from = addressOf(instruction.operand(1));
            const Value value = isOwnMemory(from.storage) ? loadOwn(from, from.type) : loadShared({}, from);
            const Value stored = store(addressOf(instruction.operand(0)), value);
            event().value = stored;
        } else if (opcode == OpImageWrite) {
            const std::uint64_t texel =
                texelOf(trace_[valueOf(instruction.operand(0)).first].bits, instruction.operand(1));
            const Value stored = move(valueOf(instruction.operand(2)));
            event().value = stored;
            for (std::uint32_t at = 0; at < stored.count; ++at) {
                publish(mix(texel, at), stored.first + at, spv::StorageClass::Image);
            }
        } else if (isAtomicOpcode(opcode) && opcode != OpAtomicLoad) {
            // What it leaves behind depends on the others, so what counts is that it was done, and with what.
            const Address address = addressOf(instruction.operand(0));
            const std::uint64_t deed = mix(address.place(), static_cast<std::uint64_t>(opcode));
            const std::size_t given = opcode == OpAtomicCompareExchange ? 4 : instruction.operands().size() - 1;
            memory_.erase(address.place());
            publish(mix(deed, atomicsDone_[deed]++), move(valueOf(instruction.operand(given)).first), address.storage);
        }
    }

    struct Call {
        std::size_t event = 0;
        spirv::Id label = 0;
    };

    const LogScript& script_;
    const spirv::Module& module_;
    std::span<const std::uint32_t> log_;
    /// By id.
    std::vector<std::optional<Value>> values_;
    std::vector<Address> addresses_;
    std::unordered_map<std::uint64_t, DatumId> memory_;
    std::unordered_map<std::uint64_t, std::uint32_t> atomicsDone_;
    std::vector<std::uint64_t> outputs_;
    std::vector<Call> calls_;
    spirv::Id label_ = 0;
    std::uint32_t next_ = 0;
    Trace trace_;
};

} // namespace

Trace follow(const LogScript& script, const LoggedJob::Log& log) {
    return Follower(script, log.words).follow();
}

} // namespace phiscope::blame
