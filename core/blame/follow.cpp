// Makes a trace from a log. Only control flow and the moving of data are carried out; all that is computed is read.

#include "core/blame/trace_values.h"
#include "core/eval/numbers.h"
#include "core/spirv/branches.h"
#include "core/spirv/debug_info.h"

#include <utility>

namespace phiscope::blame {
namespace {

using enum spv::Op;

class Follower {
public:
    Follower(const LogScript& script, std::span<const std::uint32_t> log)
        : script_(script), module_(script.module()), writer_(script, log), trace_(writer_.trace()), memory_(writer_),
          values_(writer_, memory_) {}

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
    void declareGlobals() {
        for (const spirv::Id id : script_.preamble()) {
            const DatumId first = writer_.now();
            for (const Leaf leaf : writer_.leavesOf(script_.typeOf(id))) {
                writer_.add({.bits = writer_.read(leaf), .leaf = leaf});
            }
            writer_.define(id, writer_.since(first));
        }
        for (const spirv::Instruction& global : module_.instructions().first(module_.functions().front().first.index)) {
            if (global.opcode() == OpVariable) {
                memory_.declare(global);
            }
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
                    writer_.begin(spirv::InstructionId(next_));
                    writer_.event().choice = static_cast<spirv::Word>(at);
                    const Value value = writer_.move(writer_.take(phi.operand(at)));
                    writer_.event().value = value;
                    arriving.emplace_back(phi.result(), value);
                    if (script_.logsResultOf(writer_.event().instruction)) {
                        writer_.checkAgainstLog(value);
                    }
                    break;
                }
            }
        }
        for (const auto& [id, value] : arriving) {
            writer_.define(id, value);
        }
    }

    void step() {
        const spirv::InstructionId id(next_++);
        const spirv::Instruction& instruction = module_[id];
        if (instruction.opcode() == OpSelectionMerge || instruction.opcode() == OpLoopMerge ||
            spirv::isDebugInfo(module_, instruction)) {
            return;
        }
        writer_.begin(id);
        writer_.takeOperands(instruction);
        if (steer(instruction)) {
            return;
        }
        Value value;
        if (script_.roleOf(id) == Role::Moves) {
            value = values_.rearrange(instruction);
            if (script_.logsResultOf(id)) {
                writer_.checkAgainstLog(value);
            }
        } else if (script_.roleOf(id) == Role::Computes) {
            value = values_.compute(id);
        }
        if (instruction.result() != 0) {
            writer_.event().value = value;
            writer_.define(instruction.result(), value);
        }
        memory_.write(instruction);
    }

    /// Returns whether it is an instruction of control flow.
    bool steer(const spirv::Instruction& instruction) {
        switch (instruction.opcode()) {
        case OpBranch: enter(writer_.event().choice = instruction.operand(0)); return true;
        case OpBranchConditional:
        case OpSwitch: branch(instruction); return true;
        case OpFunctionCall: call(instruction); return true;
        case OpReturn:
        case OpReturnValue: leave(instruction); return true;
        case OpKill:
        case OpTerminateInvocation:
        case OpDemoteToHelperInvocation:
            // A helper can log no more.
            memory_.dropFragment();
            trace_.isWhole = true;
            return true;
        case OpUnreachable: throw TraceEnds();
        default: return false;
        }
    }

    void branch(const spirv::Instruction& instruction) {
        const DatumId condition = writer_.valueOf(instruction.operand(0)).first;
        const Leaf leaf = writer_[condition].leaf;
        const std::uint64_t bits = writer_.read(leaf);
        spirv::Id target = instruction.operand(instruction.opcode() == OpSwitch || bits != 0 ? 1 : 2);
        if (instruction.opcode() == OpSwitch) {
            for (const spirv::SwitchCase& each : spirv::switchCases(instruction)) {
                target = (each.literal & eval::lowBits(leaf.width)) == bits ? each.target : target;
            }
        }
        const DatumId tested = writer_.test(Datum::Origin::Branch, condition);
        writer_[tested].bits = bits;
        writer_.event().value = {tested, 1};
        enter(writer_.event().choice = target);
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
                writer_.define(parameter.result(), writer_.move(writer_.valueOf(instruction.operand(argument++))));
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
            const Value value = writer_.move(writer_.valueOf(instruction.operand(0)));
            trace_.events[call.event].value = writer_.event().value = value;
            writer_.define(module_[site].result(), value);
        }
        label_ = call.label;
        next_ = site.index + 1;
    }

    struct Call {
        std::size_t event = 0;
        spirv::Id label = 0;
    };

    const LogScript& script_;
    const spirv::Module& module_;
    TraceWriter writer_;
    Trace& trace_;
    TraceMemory memory_;
    TraceValues values_;
    std::vector<Call> calls_;
    spirv::Id label_ = 0;
    std::uint32_t next_ = 0;
};

} // namespace

Trace follow(const LogScript& script, const LoggedJob::Log& log) {
    return Follower(script, log.words).follow();
}

} // namespace phiscope::blame
