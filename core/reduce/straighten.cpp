#include "core/reduce/edits.h"

#include <unordered_map>

namespace phiscope::reduce {
namespace {

/// A longer path would take longer to cut down than the loops that it came from.
constexpr std::size_t longestPath = 20'000;

class Straightener {
public:
    Straightener(Draft& draft, const blame::Trace& trace)
        : draft_(draft), module_(draft.module()), trace_(trace), storedBy_(trace.events.size()) {}

    std::vector<Statement> write() && {
        for (std::size_t at = 1; at < trace_.events.size(); ++at) {
            const spirv::Instruction& instruction = module_[trace_.events[at].instruction];
            if (instruction.opcode() == spv::Op::OpPhi) {
                arriving_.emplace_back(instruction.result(), current(instruction.operand(trace_.events[at].choice)));
                continue;
            }
            // Phis take their values all at once.
            for (const auto& [phi, value] : arriving_) {
                names_[phi] = value;
            }
            arriving_.clear();
            add(at, instruction);
        }
        if (body_.empty() ||
            (body_.back().opcode != spv::Op::OpKill && body_.back().opcode != spv::Op::OpTerminateInvocation)) {
            body_.push_back({spv::Op::OpReturn});
        }
        variables_.insert(variables_.end(), body_.begin(), body_.end());
        return std::move(variables_);
    }

private:
    spirv::Id current(spirv::Id id) const {
        const auto name = names_.find(id);
        return name != names_.end() ? name->second : id;
    }

    void add(std::size_t event, const spirv::Instruction& instruction) {
        using enum spv::Op;
        switch (instruction.opcode()) {
        case OpBranch:
        case OpBranchConditional:
        case OpSwitch: return;
        case OpFunctionCall: return call(instruction);
        case OpReturn:
        case OpReturnValue:
            if (!calls_.empty()) {
                names_[calls_.back()] = current(instruction.operand(0));
                calls_.pop_back();
            }
            return;
        case OpVariable: return variables_.push_back(copyOf(instruction));
        case OpStore: storedBy_[event] = current(instruction.operand(1)); break;
        case OpLoad:
            if (const auto store = storeBehind(trace_, trace_.events[event])) {
                names_[instruction.result()] = storedBy_[*store];
                return;
            }
            break;
        default: break;
        }
        body_.push_back(copyOf(instruction));
    }

    void call(const spirv::Instruction& instruction) {
        const spirv::Function& callee = module_[module_.functionOf(module_.definition(instruction.operand(0)))];
        std::size_t argument = 1;
        for (std::uint32_t at = callee.first.index; at < module_[callee.firstBlock].first.index; ++at) {
            if (const spirv::Instruction& parameter = module_.instructions()[at];
                parameter.opcode() == spv::Op::OpFunctionParameter) {
                names_[parameter.result()] = current(instruction.operand(argument++));
            }
        }
        calls_.push_back(instruction.result());
    }

    Statement copyOf(const spirv::Instruction& instruction) {
        Statement copy = Statement::of(instruction);
        copy.forEachId([&](spirv::Id& id) { id = current(id); });
        if (copy.result == 0) {
            return copy;
        }
        copy.result = names_[instruction.result()] = draft_.newId();
        for (const spirv::Decoration& decoration : module_.decorations(instruction.result())) {
            if (module_[decoration.instruction].opcode() == spv::Op::OpDecorate) {
                Statement annotation = Statement::of(module_[decoration.instruction]);
                annotation.operands.front() = copy.result;
                draft_.annotate(std::move(annotation));
            }
        }
        return copy;
    }

    Draft& draft_;
    const spirv::Module& module_;
    const blame::Trace& trace_;
    /// What each id of the module stands for at this point of the path.
    std::unordered_map<spirv::Id, spirv::Id> names_;
    std::vector<std::pair<spirv::Id, spirv::Id>> arriving_;
    std::vector<spirv::Id> calls_;
    /// By event.
    std::vector<spirv::Id> storedBy_;
    std::vector<Statement> variables_;
    std::vector<Statement> body_;
};

} // namespace

std::optional<std::uint32_t> storeBehind(const blame::Trace& trace, const blame::Event& load) {
    std::optional<std::uint32_t> store;
    for (std::uint32_t at = 0; at < load.value.count; ++at) {
        if (trace[load.value.first + at].origin != blame::Datum::Origin::Moved) {
            return std::nullopt;
        }
        const blame::DatumId stored = trace.operandsOf(load.value.first + at).front();
        const spirv::Instruction& writer = trace.instructionOf(stored);
        if (writer.opcode() != spv::Op::OpStore || stored != trace.eventOf(stored).value.first + at ||
            store.value_or(trace[stored].event) != trace[stored].event ||
            trace.script->typeOf(writer.operand(1)) != trace.script->module()[load.instruction].type()) {
            return std::nullopt;
        }
        store = trace[stored].event;
    }
    return store;
}

std::vector<Edit> straightenPath(const Subject& subject) {
    const blame::Trace* trace = subject.trace;
    if (trace == nullptr || !trace->isWhole || trace->events.size() > longestPath ||
        subject.module.blocks().size() == 1) {
        return {};
    }
    return {[trace, main = subject.main](Draft& draft) {
        for (Function& function : draft.functions) {
            if (function.head.front().result == main) {
                function.blocks = {{function.blocks.front().label, Straightener(draft, *trace).write()}};
            }
        }
    }};
}

} // namespace phiscope::reduce
