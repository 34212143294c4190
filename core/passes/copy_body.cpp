#include "core/passes/copy_body.h"

#include "core/ir/carried.h"
#include "core/ir/printer.h"
#include "core/passes/each_function.h"

#include <algorithm>

namespace phiscope::passes {

using ir::Arm;
using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::RowKind;
using ir::ValueId;

ValueId BodyCopier::copyOf(ValueId original) const {
    return !original || module_[original].flags.global ? original : module_.resolve(values_[original.index]);
}

std::vector<ValueId> BodyCopier::copiesOfOperands(ValueId original) const {
    std::vector<ValueId> operands = module_.operands(original).toVector();
    std::ranges::transform(operands, operands.begin(), [&](ValueId operand) { return copyOf(operand); });
    return operands;
}

ValueId BodyCopier::copy(ValueId original) {
    const ir::Instruction instruction = module_[original];
    builder_.context = {instruction.origin, instruction.flags};
    if (instruction.op == Op::Phi) {
        phis_.push_back(original);
    }
    const ValueId made = instruction.op == Op::Phi
                             ? builder_.addPhi(builder_.block(), instruction.type)
                             : builder_.add(instruction.op, instruction.type, copiesOfOperands(original),
                                            module_.literals(original).toVector());
    builder_.nameLike(made, original);
    return values_[original.index] = made;
}

void BodyCopier::bindArguments(ValueId call, const ir::Function& callee) {
    for (std::size_t index = 0; index < callee.parameters.size(); ++index) {
        const ValueId parameter = callee.parameters[index];
        ValueId argument = module_.operands(call)[index + 1];
        if (module_[parameter].flags.nonUniform && !module_[argument].flags.nonUniform) {
            builder_.inheritFrom(parameter);
            builder_.moveBefore(call);
            argument = builder_.infer(Op::Copy, {argument});
        }
        values_[parameter.index] = argument;
    }
}

void BodyCopier::copyVariables(const ir::Function& callee, NodeId caller) {
    builder_.moveToStart(module_[caller].firstIn(Arm::Body));
    for (const ValueId value : module_.instructions(module_[callee.node].firstIn(Arm::Body))) {
        if (ir::isLocalVariable(module_, value)) {
            copy(value);
        }
    }
}

void BodyCopier::copyJump(ValueId jump, translator::Nesting& nesting, bool returnsBreak) {
    const ir::Instruction instruction = module_[jump];
    builder_.inheritFrom(jump);
    const std::vector<ValueId> operands = copiesOfOperands(jump);
    if (instruction.op == Op::Return) {
        returns_.emplace_back(builder_.block(), operands.empty() ? ValueId() : operands[0]);
        if (returnsBreak) {
            nesting.leave({0, Op::Break, "return"});
        }
    } else if (instruction.op == Op::Break || instruction.op == Op::Continue) {
        nesting.leave({nesting.nextLevel() - 1, instruction.op});
    } else {
        nesting.end(instruction.op, operands, module_.literals(jump).toVector());
    }
}

void BodyCopier::copyStructure(const ir::Function& callee, translator::Nesting& nesting, bool returnsBreak) {
    const NodeId entry = module_[callee.node].firstIn(Arm::Body);
    for (const ir::Row& row : ir::outline(module_, callee.node)) {
        ir::Node node = module_[row.node];
        if (node.kind == NodeKind::Function) {
            continue;
        }
        const bool isIf = node.kind == NodeKind::If;
        if (row.kind == RowKind::BlockLabel && nesting.isLive()) {
            node.from.detail = row.node == entry ? builder_.names().symbol(callee.name + "()") : node.from.detail;
            blocks_[row.node.index] = builder_.startBlock(node.from);
        } else if (row.kind == RowKind::Instruction && ir::isJump(module_[row.value].op)) {
            copyJump(row.value, nesting, returnsBreak);
        } else if (row.kind == RowKind::Instruction &&
                   !(row.node == entry && ir::isLocalVariable(module_, row.value))) {
            copy(row.value);
        } else if (row.kind == RowKind::Open) {
            const std::vector<spirv::Word> control = module_.control(row.node).toVector();
            isIf ? nesting.beginIf(copyOf(module_.condition(row.node)), node.from, control)
                 : nesting.beginLoop(node.from, control);
        } else if (row.kind == RowKind::SecondArm) {
            isIf ? nesting.beginElse() : nesting.beginContinue();
        } else if (row.kind == RowKind::Close) {
            isIf ? nesting.endIf() : nesting.endLoop(copyOf(module_.condition(row.node)), node.exitsWhen);
        }
    }
}

NodeId BodyCopier::replaceCall(ValueId call, std::vector<ssa::PendingPhi>& pending) {
    const ir::Function& callee = module_.calleeOf(call);
    values_.resize(module_.valueCount());
    blocks_.resize(module_.nodeCount());
    phis_.clear();
    returns_.clear();
    bindArguments(call, callee);
    copyVariables(callee, module_[module_[call].block].function);

    const auto returns = [&](NodeId block) {
        return module_.jumpOf(block) && module_[module_.jumpOf(block)].op == Op::Return;
    };
    const auto returnCount = std::ranges::count_if(module_.blocksIn(callee.node), returns);
    const bool returnsBreak = returnCount != 1 || !returns(module_[callee.node].lastIn(Arm::Body));
    const ir::Provenance wrapper{.purpose = ir::Purpose::Return, .detail = builder_.names().symbol(callee.name)};
    const NodeId rest = module_[call].block;
    builder_.moveBefore(call);
    builder_.split();
    translator::Nesting nesting(builder_, recorder_);
    // What follows a call that never returns is kept reachable, so that its blocks stay as they are until `fold`.
    if (returnCount == 0) {
        nesting.beginIf(builder_.boolean(true), {});
    }
    const NodeId loop = returnsBreak && returnCount != 0 ? nesting.beginLoop(wrapper) : NodeId();
    copyStructure(callee, nesting, returnsBreak);
    if (loop) {
        nesting.endOneTrip();
    } else if (returnCount == 0) {
        nesting.beginElse();
        nesting.endIf();
    }

    for (const ValueId phi : phis_) {
        pending.push_back({values_[phi.index]});
        for (std::uint32_t index = 0; index < module_.operands(phi).size(); ++index) {
            pending.back().parents.emplace_back(blocks_[module_.phiPredecessor(phi, index).index],
                                                copyOf(module_.operands(phi)[index]));
        }
    }
    if (module_.typeOf(call).kind == ir::TypeKind::Void) {
        builder_.remove(call);
        return loop;
    }
    builder_.inheritFrom(call);
    ValueId result = returns_.empty() ? builder_.undef(callee.returnType) : returns_[0].second;
    if (returns_.size() > 1) {
        result = builder_.addPhi(rest, callee.returnType);
        builder_.rename(result, ir::NameKind::Version, wrapper.detail);
        pending.push_back({result, returns_});
    } else if (module_[call].flags.nonUniform) {
        builder_.moveBefore(call);
        result = builder_.infer(Op::Copy, {result});
    }
    passNameOn(builder_, call, result);
    builder_.replace(call, result);
    return loop;
}

} // namespace phiscope::passes
