#include "core/blame/log.h"

#include "core/gpu/patch/recorder.h"
#include "core/gpu/reflect/types.h"
#include "core/spirv/debug_info.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <cstring>

namespace phiscope::blame {
namespace {

using enum spv::Op;

/// Every log starts out as these, so it ends where they begin. As a float it is a NaN that no arithmetic gives.
constexpr std::uint32_t unwrittenWord = 0xFFA5'C3E7;
/// Added code cannot branch, so once a log is full its writes land in this much room behind it.
constexpr std::uint32_t spillWords = 2 * LogScript::mostLeaves;
constexpr std::uint64_t mostCountedLeaves = std::uint64_t{1} << 31U;

// The buffer has one word for each log's length, a table of where each invocation's log starts, room for those that
// have none to write to, and then the logs.
constexpr std::uint32_t headerWords = 1;

class LogWriter {
public:
    LogWriter(const LogScript& script, gpu::Patch& patch, gpu::Slot slot)
        : script_(script), module_(script.module()), patch_(patch), recorder_(patch, slot), uint_(patch.uintType()),
          bool_(patch.type(OpTypeBool)), cursor_(patch.variable(spv::StorageClass::Private, uint_)),
          end_(patch.variable(spv::StorageClass::Private, uint_)) {}

    void write(gpu::Extent all) {
        patch_.moveToEntry();
        findLog(all);
        // The first word tells an invocation that logs nothing from one that never ran.
        append({patch_.uintConstant(0)});
        for (const spirv::Id constant : script_.preamble()) {
            log(constant, script_.typeOf(constant));
        }
        gpu::forEachInstruction(module_, gpu::calledFunctions(module_, patch_.entry()),
                                [&](spirv::InstructionId id, const spirv::Instruction& each) { logAround(id, each); });
    }

private:
    spirv::Id arithmetic(spv::Op opcode, spirv::Id a, spirv::Id b) { return patch_.value(opcode, uint_, {a, b}); }
    spirv::Id ifBelow(spirv::Id value, spirv::Id limit, spirv::Id then, spirv::Id otherwise) {
        return patch_.value(OpSelect, uint_, {patch_.value(OpULessThan, bool_, {value, limit}), then, otherwise});
    }

    std::array<spirv::Id, 3> placeOfInvocation() {
        const spirv::Id zero = patch_.uintConstant(0);
        if (script_.shader().stage() == gpu::Stage::Vertex) {
            return {patch_.loadBuiltIn(spv::BuiltIn::VertexIndex, uint_), zero, zero};
        }
        if (script_.shader().stage() == gpu::Stage::Compute) {
            const spirv::Id id =
                patch_.loadBuiltIn(spv::BuiltIn::GlobalInvocationId, patch_.type(OpTypeVector, {uint_, 3}));
            const auto axis = [&](spirv::Word lane) { return patch_.value(OpCompositeExtract, uint_, {id, lane}); };
            return {axis(0), axis(1), axis(2)};
        }
        const spirv::Id real = patch_.floatType();
        const spirv::Id position = patch_.loadBuiltIn(spv::BuiltIn::FragCoord, patch_.type(OpTypeVector, {real, 4}));
        const auto axis = [&](spirv::Word lane) {
            return patch_.value(OpConvertFToU, uint_, {patch_.value(OpCompositeExtract, real, {position, lane})});
        };
        return {axis(0), axis(1), zero};
    }

    void findLog(gpu::Extent all) {
        const auto [x, y, z] = placeOfInvocation();
        const spirv::Id width = patch_.uintConstant(all.width);
        const spirv::Id count = patch_.uintConstant(static_cast<std::uint32_t>(all.count()));
        const spirv::Id row = arithmetic(OpIAdd, arithmetic(OpIMul, z, patch_.uintConstant(all.height)), y);
        const spirv::Id number = ifBelow(x, width, arithmetic(OpIAdd, arithmetic(OpIMul, row, width), x), count);
        const spirv::Id entry = ifBelow(number, count, number, count);
        const spirv::Id start = patch_.value(OpLoad, uint_, {recorder_.pointerTo(entry, headerWords)});
        const spirv::Id length = patch_.value(OpLoad, uint_, {recorder_.pointerTo(0, 0)});
        const spirv::Id firstLog =
            patch_.uintConstant(static_cast<std::uint32_t>(headerWords + all.count() + 1 + spillWords));
        patch_.statement(OpStore, {cursor_, start});
        patch_.statement(OpStore, {end_, ifBelow(start, firstLog, start, arithmetic(OpIAdd, start, length))});
    }

    void logAround(spirv::InstructionId id, const spirv::Instruction& instruction) {
        if (instruction.opcode() == OpBranchConditional || instruction.opcode() == OpSwitch) {
            const spirv::InstructionId merge = module_[module_.blockOf(id)].merge;
            patch_.moveBefore(merge ? merge : id);
            log(instruction.operand(0), script_.typeOf(instruction.operand(0)));
        }
        if (!script_.logsResultOf(id)) {
            return;
        }
        if (instruction.opcode() == OpPhi) {
            patch_.moveToCodeFrom(id);
        } else {
            patch_.moveBefore(spirv::InstructionId(id.index + 1));
        }
        log(instruction.result(), instruction.type());
        if (const spirv::Id pointer = script_.secondResultOf(instruction); pointer != 0) {
            const spirv::Id type = gpu::pointeeType(module_, pointer);
            log(patch_.value(OpLoad, type, {pointer}), type);
        }
    }

    void log(spirv::Id value, spirv::Id type) {
        gpu::Words words;
        takeApart(value, type, words);
        append(words);
    }

    void takeApart(spirv::Id value, spirv::Id type, gpu::Words& words) {
        const auto vector = gpu::vectorType(module_, type);
        if (!vector) {
            for (std::uint32_t index = 0; index < script_.partCount(type); ++index) {
                const spirv::Id part = script_.partType(type, index);
                if (script_.leafCount(part) > 0 && (script_.partCount(part) > 0 || script_.leafOf(part).isNumber())) {
                    takeApart(patch_.value(OpCompositeExtract, part, {value, index}), part, words);
                }
            }
            return;
        }
        // A module that may only store narrow numbers may convert them, and may not take them apart.
        const Leaf leaf = script_.leafOf(vector->componentType);
        spirv::Id component = vector->componentType;
        if (leaf.kind != Leaf::Kind::Bool && leaf.width < 32) {
            component = leaf.kind == Leaf::Kind::Float ? patch_.floatType() : uint_;
            const spirv::Id wide =
                vector->count == 1 ? component : patch_.type(OpTypeVector, {component, vector->count});
            value = patch_.value(leaf.kind == Leaf::Kind::Float ? OpFConvert : OpUConvert, wide, {value});
        }
        for (std::uint32_t lane = 0; lane < vector->count; ++lane) {
            const spirv::Id number =
                vector->count == 1 ? value : patch_.value(OpCompositeExtract, component, {value, lane});
            if (leaf.kind == Leaf::Kind::Bool) {
                words.push_back(
                    patch_.value(OpSelect, uint_, {number, patch_.uintConstant(1), patch_.uintConstant(0)}));
            } else if (leaf.width == 64) {
                const spirv::Id halves = patch_.value(OpBitcast, patch_.type(OpTypeVector, {uint_, 2}), {number});
                words.push_back(patch_.value(OpCompositeExtract, uint_, {halves, 0}));
                words.push_back(patch_.value(OpCompositeExtract, uint_, {halves, 1}));
            } else {
                words.push_back(component == uint_ ? number : patch_.value(OpBitcast, uint_, {number}));
            }
        }
    }

    void append(const gpu::Words& words) {
        const spirv::Id cursor = patch_.value(OpLoad, uint_, {cursor_});
        for (std::uint32_t at = 0; at < words.size(); ++at) {
            recorder_.storeWord(cursor, at, words[at]);
        }
        const spirv::Id next =
            arithmetic(OpIAdd, cursor, patch_.uintConstant(static_cast<std::uint32_t>(words.size())));
        const spirv::Id end = patch_.value(OpLoad, uint_, {end_});
        patch_.statement(OpStore, {cursor_, ifBelow(next, end, next, end)});
    }

    const LogScript& script_;
    const spirv::Module& module_;
    gpu::Patch& patch_;
    gpu::Recorder recorder_;
    spirv::Id uint_;
    spirv::Id bool_;
    spirv::Id cursor_;
    spirv::Id end_;
};

} // namespace

bool isOwnMemory(spv::StorageClass storage) {
    using enum spv::StorageClass;
    return storage == Function || storage == Private || storage == Output;
}

LogScript::LogScript(gpu::Shader shader, Detail detail)
    : shader_(std::move(shader)), roles_(module().instructions().size()), isLogged_(roles_.size()) {
    for (const spirv::Instruction& global : module().instructions().first(module().functions().front().first.index)) {
        const spirv::Id id = global.result();
        switch (global.opcode()) {
        case OpExtInstImport: glslSet_ = global.string(0) == "GLSL.std.450" ? id : glslSet_; break;
        case OpTypeVoid:
        case OpTypeRuntimeArray: partsAndLeaves_[id] = {0, 0}; break;
        case OpTypeVector:
        case OpTypeMatrix:
        case OpTypeArray: {
            const std::uint32_t count = gpu::elementCount(module(), id).value_or(1);
            partsAndLeaves_[id] = {count, std::min(count * leafCount(global.operand(0)), mostCountedLeaves)};
            break;
        }
        case OpTypeStruct: {
            std::uint64_t leaves = 0;
            for (const spirv::Id member : global.operands()) {
                leaves += leafCount(member);
            }
            partsAndLeaves_[id] = {global.operands().size(), std::min(leaves, mostCountedLeaves)};
            break;
        }
        case OpSpecConstantOp:
            if (gpu::vectorType(module(), global.type())) {
                preamble_.push_back(id);
            }
            break;
        default: break;
        }
    }
    gpu::forEachInstruction(
        module(), gpu::calledFunctions(module(), shader_.entry()),
        [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
            const Role role = roles_[id.index] = classify(instruction);
            const bool isChecked = detail == Detail::Everything && role == Role::Moves &&
                                   (instruction.opcode() == OpPhi || instruction.opcode() == OpLoad) &&
                                   gpu::vectorType(module(), instruction.type());
            isLogged_[id.index] = isChecked || (role == Role::Computes && leafCount(instruction.type()) <= mostLeaves);
        });
}

Role LogScript::classify(const spirv::Instruction& instruction) const {
    if (instruction.type() == 0 || instruction.opcode() == OpFunction || leafCount(instruction.type()) == 0 ||
        spirv::isDebugInfo(module(), instruction)) {
        return Role::None;
    }
    switch (instruction.opcode()) {
    case OpFunctionParameter:
    case OpFunctionCall:
    case OpVariable:
    case OpUndef:
    case OpPhi:
    case OpSelect:
    case OpCopyObject:
    case OpCopyLogical:
    case OpCompositeConstruct:
    case OpCompositeExtract:
    case OpCompositeInsert:
    case OpVectorShuffle:
    case OpVectorExtractDynamic:
    case OpVectorInsertDynamic:
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpImageTexelPointer:
    case OpSampledImage:
    case OpImage: return Role::Moves;
    case OpLoad: {
        const spirv::Instruction& pointer = gpu::definitionOf(module(), typeOf(instruction.operand(0)));
        return isOwnMemory(static_cast<spv::StorageClass>(pointer.operand(0))) ? Role::Moves : Role::Computes;
    }
    case OpBitcast: {
        // Compilers differ in where they say that an integer is signed, and it changes nothing.
        const auto to = gpu::vectorType(module(), instruction.type());
        const auto from = gpu::vectorType(module(), typeOf(instruction.operand(0)));
        const bool isSignOnly =
            to && from && to->scalar.isInteger() && from->scalar.isInteger() && to->count == from->count;
        return isSignOnly ? Role::Moves : Role::Computes;
    }
    default: return Role::Computes;
    }
}

spirv::Word LogScript::glslNumberOf(const spirv::Instruction& instruction) const {
    return instruction.opcode() == OpExtInst && instruction.operand(0) == glslSet_ ? instruction.operand(1) : 0;
}

spirv::Id LogScript::secondResultOf(const spirv::Instruction& instruction) const {
    const spirv::Word number = glslNumberOf(instruction);
    return number == GLSLstd450Modf || number == GLSLstd450Frexp ? instruction.operand(3) : 0;
}

spirv::Id LogScript::typeOf(spirv::Id value) const {
    return gpu::definitionOf(module(), value).type();
}

std::uint64_t LogScript::leafCount(spirv::Id type) const {
    const auto known = partsAndLeaves_.find(type);
    return known != partsAndLeaves_.end() ? known->second.second : 1;
}

std::uint32_t LogScript::partCount(spirv::Id type) const {
    const auto known = partsAndLeaves_.find(type);
    return known != partsAndLeaves_.end() ? known->second.first : 0;
}

spirv::Id LogScript::partType(spirv::Id type, std::uint64_t index) const {
    const spirv::Instruction& whole = gpu::definitionOf(module(), type);
    return whole.operand(whole.opcode() == OpTypeStruct ? index : 0);
}

Leaf LogScript::leafOf(spirv::Id type) const {
    const spirv::Instruction& definition = gpu::definitionOf(module(), type);
    const auto width = static_cast<std::uint8_t>(definition.operand(0));
    switch (definition.opcode()) {
    case OpTypeBool: return {Leaf::Kind::Bool, 1};
    case OpTypeInt: return {Leaf::Kind::Int, width, definition.operand(1) != 0};
    case OpTypeFloat: return {Leaf::Kind::Float, width};
    case OpTypePointer: return {Leaf::Kind::Pointer};
    default: return {};
    }
}

void LogScript::appendLeaves(spirv::Id type, std::vector<Leaf>& leaves) const {
    if (leafCount(type) > 0 && partCount(type) == 0) {
        leaves.push_back(leafOf(type));
    }
    for (std::uint32_t index = 0; leafCount(type) > 0 && index < partCount(type); ++index) {
        appendLeaves(partType(type, index), leaves);
    }
}

LoggedJob::LoggedJob(const gpu::Plan& plan, const LogScript& script, gpu::Extent all,
                     std::span<const std::uint32_t> invocations, std::uint32_t wordsEach)
    : tableWords_(headerWords + all.count() + 1), wordsEach_(wordsEach) {
    job_ = gpu::jobFor(plan, script.shader(), [&](gpu::Patch& patch, gpu::Job& job) {
        gpu::Words words(startOf(invocations.size()), unwrittenWord);
        std::fill_n(words.begin(), tableWords_, static_cast<std::uint32_t>(tableWords_));
        words[0] = wordsEach;
        for (std::size_t index = 0; index < invocations.size(); ++index) {
            words[headerWords + invocations[index]] = static_cast<std::uint32_t>(startOf(index));
        }
        LogWriter(script, patch, gpu::addRecordBuffer(job, words.size())).write(all);
        std::memcpy(job.buffers.back().bytes.data(), words.data(), std::span(words).size_bytes());
    });
}

std::size_t LoggedJob::startOf(std::size_t index) const {
    return tableWords_ + spillWords + index * (wordsEach_ + spillWords);
}

std::optional<LoggedJob::Log> LoggedJob::logOf(const gpu::Outcome& outcome, std::size_t index) const {
    const gpu::Bytes& bytes = outcome.buffers.at(job_.buffers.size() - 1);
    Log log{gpu::Words(wordsEach_)};
    std::memcpy(log.words.data(), &bytes.at(startOf(index) * sizeof(std::uint32_t)), std::span(log.words).size_bytes());
    while (!log.words.empty() && log.words.back() == unwrittenWord) {
        log.words.pop_back();
    }
    if (log.words.empty()) {
        return std::nullopt;
    }
    log.isFull = log.words.size() == wordsEach_;
    log.words.erase(log.words.begin());
    return log;
}

} // namespace phiscope::blame
