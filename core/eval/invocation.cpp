// An invocation's way through blocks and calls.

#include "core/eval/invocation.h"

#include "core/eval/recorder.h"
#include "core/eval/varyings.h"
#include "core/ir/printer.h"
#include "core/spirv/module.h"

#include <fmt/format.h>
#include <utility>

namespace phiscope::eval {

using ir::Op;

template <typename Work>
void Invocation::locating(Work work) {
    try {
        work();
    } catch (const Error& error) {
        const bool isBystander = machine_.options.recording != nullptr && recorder_ == nullptr;
        const std::string message =
            fmt::format("{}{}", isBystander ? "in a neighbouring invocation, " : "", error.what());
        throw current_ && module_[current_].origin ? module_.source().errorAt(module_[current_].origin, message)
                                                   : Error(message);
    }
}

Invocation::Invocation(Machine& machine, const Varyings& inputs, Recorder* recorder)
    : machine_(machine), program_(machine.program), module_(machine.program.module), recorder_(recorder) {
    cells_.resize(program_.cellCount());
    locating([&] {
        for (const ir::ValueId global : program_.globals()) {
            current_ = global;
            execute();
            if (recorder_ != nullptr) {
                recorder_->bind(global, cellsOf(global));
            }
            if (module_[global].op == Op::Variable && module_.typeOf(global).storage == spv::StorageClass::Input) {
                storeInputs(program_, machine_.memory, global, pointerOf(global), inputs);
            }
        }
        current_ = {};
        enter(module_[program_.entry.function].firstIn(ir::Arm::Body));
    });
}

Outcome Invocation::outcome() const {
    Outcome outcome{.discarded = discarded_};
    for (const ir::ValueId global : program_.globals()) {
        if (module_[global].op == Op::Variable && module_.typeOf(global).storage == spv::StorageClass::Output) {
            loadOutputs(program_, machine_.memory, global, pointerOf(global), outcome.outputs);
        }
    }
    return outcome;
}

void Invocation::run() {
    locating([&] {
        while (state_ == State::Ready) {
            if (!next_) {
                leaveBlock();
                continue;
            }
            current_ = std::exchange(next_, module_[next_].next);
            step();
            if (isAtomic(module_[current_].op)) {
                return;
            }
        }
    });
}

void Invocation::runInQuad(std::span<const Invocation> quad) {
    locating([&] {
        if (program_.entry.model != spv::ExecutionModel::Fragment) {
            refuse("outside a fragment shader");
        }
        executeInQuad(quad);
        recordResult();
    });
    state_ = State::Ready;
}

std::vector<std::uint64_t> Invocation::position() const {
    std::vector<std::uint64_t> places;
    places.reserve(calls_.size() + 1);
    for (const ir::ValueId call : calls_) {
        places.push_back(program_.firstCell(call));
    }
    places.push_back(program_.firstCell(current_));
    return places;
}

void Invocation::countSteps(std::uint64_t steps) {
    machine_.steps += steps;
    if (machine_.steps <= machine_.nextCheck) {
        return;
    }
    const RunOptions& options = machine_.options;
    if (machine_.steps > options.stepLimit) {
        throw Error(fmt::format("stopped at the limit of {} steps: does a loop never end?", options.stepLimit));
    }
    if (options.isCancelled && options.isCancelled()) {
        throw Error("the run was cancelled");
    }
    constexpr std::uint64_t stepsBetweenChecks = 50'000;
    machine_.nextCheck = std::min(machine_.steps + stepsBetweenChecks, options.stepLimit);
}

void Invocation::recordResult() {
    if (recorder_ != nullptr) {
        recorder_->finish(current_, cellsOf(shownValue(module_, current_)));
    }
}

void Invocation::step() {
    countSteps(1);
    if (recorder_ != nullptr) {
        recorder_->begin(current_);
    }
    const Op op = module_[current_].op;
    switch (op) {
    case Op::Break:
    case Op::Continue: return leaveBlock();
    case Op::Call: return call();
    case Op::Return:
        recordResult();
        return leaveFunction(module_.operands(current_).empty() ? ir::ValueId() : operand(0));
    case Op::Unreachable: throw Error("the run reached an OpUnreachable");
    case Op::Discard:
    case Op::Terminate: state_ = State::Finished; [[fallthrough]];
    case Op::Demote: discarded_ = true; return;
    case Op::ControlBarrier:
        // Each invocation is a subgroup of its own.
        if (numbersOf(operand(0)).asUnsigned() != static_cast<std::uint64_t>(spv::Scope::Subgroup)) {
            state_ = State::AtBarrier;
        }
        return;
    default:
        if (needsQuad(op)) {
            state_ = State::NeedsQuad;
        } else {
            execute();
            recordResult();
        }
    }
}

void Invocation::leaveBlock() {
    const Program::Branch& branch = program_.branchOf(block_);
    if (!branch.ifTrue) {
        return leaveFunction({});
    }
    const bool holds = !branch.condition || cellsOf(branch.condition)[0] != 0;
    if (recorder_ != nullptr && branch.condition) {
        recorder_->test(branch.construct, holds);
    }
    enter(holds ? branch.ifTrue : branch.ifFalse);
}

void Invocation::enter(ir::NodeId block) {
    if (!block) {
        throw Error("the function has no body to run");
    }
    const ir::NodeId from = std::exchange(block_, block);
    if (recorder_ != nullptr) {
        recorder_->enter(block, from);
    }
    const auto isPhi = [&](ir::ValueId value) { return value && module_[value].op == Op::Phi; };

    // Phis take their values all at once, since one may be another's source.
    spareCells_.clear();
    for (next_ = module_[block].firstValue; isPhi(next_); next_ = module_[next_].next) {
        current_ = next_;
        std::uint32_t source = 0;
        while (source < module_.operands(current_).size() && module_.phiPredecessor(current_, source) != from) {
            ++source;
        }
        const auto cells = cellsOf(operand(source));
        const std::size_t end = spareCells_.size() + cellsOf(current_).size();
        spareCells_.insert(spareCells_.end(), cells.begin(), cells.end());
        spareCells_.resize(end);
        if (recorder_ != nullptr) {
            recorder_->begin(current_, source);
            recorder_->finish(current_, std::span(spareCells_).last(cellsOf(current_).size()));
        }
        countSteps(1);
    }
    std::span<const Cell> arriving = spareCells_;
    for (ir::ValueId phi = module_[block].firstValue; isPhi(phi); phi = module_[phi].next) {
        assign(phi, arriving);
        arriving = arriving.subspan(cellsOf(phi).size());
    }
    countSteps(1);
}

void Invocation::call() {
    if (calls_.size() >= module_.functions().size()) {
        throw Error("a function calls itself, which SPIR-V forbids");
    }
    const ir::Function& callee = module_.calleeOf(current_);
    for (std::size_t index = 0; index < callee.parameters.size(); ++index) {
        assign(callee.parameters[index], cellsOf(operand(index + 1)));
        if (recorder_ != nullptr) {
            recorder_->bind(callee.parameters[index], cellsOf(callee.parameters[index]), operand(index + 1));
        }
    }
    calls_.push_back(current_);
    enter(module_[callee.node].firstIn(ir::Arm::Body));
}

void Invocation::leaveFunction(ir::ValueId result) {
    if (calls_.empty()) {
        state_ = State::Finished;
        return;
    }
    current_ = calls_.back();
    calls_.pop_back();
    if (result) {
        give(cellsOf(result));
    }
    if (recorder_ != nullptr) {
        recorder_->returnTo(current_);
        recordResult();
    }
    block_ = module_[current_].block;
    next_ = module_[current_].next;
}

bool Invocation::isNonSemantic() const {
    const spirv::InstructionId origin = module_[current_].origin;
    if (!origin || !spirv::isExtInst(module_.source()[origin].opcode())) {
        return false;
    }
    const spirv::Instruction* set = module_.source().find(module_.source()[origin].operand(0));
    return set != nullptr && set->opcode() == spv::Op::OpExtInstImport && set->string(0).starts_with("NonSemantic.");
}

void Invocation::refuse(std::string_view what) const {
    const std::string_view cause = ir::isCarried(module_[current_].op) ? "because the IR only carries it" : what;
    throw Error(fmt::format("the interpreter cannot run {} {}", ir::opName(module_, current_),
                            cause.empty() ? "on these types" : cause));
}

} // namespace phiscope::eval
