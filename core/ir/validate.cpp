#include "core/ir/validate.h"

#include "core/ir/cfg.h"
#include "core/ir/printer.h"
#include "core/ir/spirv_rules.h"
#include "core/ir/typing.h"
#include "core/spirv/validate.h"

#include <fmt/format.h>

namespace phiscope::ir {
namespace {

class Validator {
public:
    explicit Validator(const Module& module) : module_(module), seen_(module.valueCount()) {}

    std::vector<std::string> run() {
        for (const NodeId function : module_.children(Module::root())) {
            function_ = function;
            const std::size_t before = faults_.size();
            for (NodeId node = module_.nextInOrder(function, function); node;
                 node = module_.nextInOrder(node, function)) {
                checkShape(node);
            }
            // The graph of a misshapen function would only bring false reports.
            if (faults_.size() == before) {
                const Cfg cfg(module_, function);
                for (const NodeId block : cfg.blocks()) {
                    checkBlock(cfg, block);
                }
            }
        }
        return std::move(faults_);
    }

private:
    void report(const std::string& where, std::string_view fault) {
        faults_.push_back(fmt::format("in {}, {} {}", module_.functionOf(function_).name, where, fault));
    }
    void report(ValueId value, std::string_view fault) {
        report("`" + printInstruction(module_, value).text() + "`", fault);
    }
    bool isBlock(NodeId node) const { return node && module_[node].kind == NodeKind::Block; }

    /// An invalid input may break SPIR-V's rules itself, which is for its own validator to say.
    bool inputIsValid() {
        if (!inputIsValid_) {
            inputIsValid_ = !module_.hasSource() || !spirv::validate(module_.source());
        }
        return *inputIsValid_;
    }

    void checkShape(NodeId id) {
        const Node node = module_[id];
        if (node.kind == NodeKind::Block) {
            if (module_.jumpOf(id) && node.next) {
                report(blockName(module_, id), "ends with a jump, but not its list");
            }
            return;
        }
        const bool listsAreWhole =
            isBlock(node.first[0]) && isBlock(node.last[0]) && isBlock(node.first[1]) && isBlock(node.last[1]);
        if (!isBlock(node.previous) || !isBlock(node.next) || !listsAreWhole) {
            report("a construct", "lacks a block before it, after it or at an end of one of its lists");
        }
        if (node.kind == NodeKind::If && !node.condition) {
            report("an if", "has no condition");
        }
    }

    void checkBlock(const Cfg& cfg, NodeId block) {
        const Node node = module_[block];
        if (!cfg.isReachable(block)) {
            if (node.firstValue || (node.next && !isBlock(node.next))) {
                report(blockName(module_, block), "is unreachable, but holds or leads to code");
            }
            return;
        }
        for (const ValueId value : module_.instructions(block)) {
            checkInstruction(cfg, value);
            seen_[value.index] = true;
        }
        const NodeId construct = node.next ? node.next : node.parent;
        if (module_[construct].condition && blockOfCondition(module_, construct) == block &&
            !reaches(cfg, module_.condition(construct), block, false)) {
            report(blockName(module_, block), "branches on a value that does not dominate it");
        }
        if (!node.next && node.parent == function_ && !module_.jumpOf(block)) {
            report(blockName(module_, block), "runs off the end of the function");
        }
    }

    void checkInstruction(const Cfg& cfg, ValueId value) {
        const Instruction instruction = module_[value];
        const std::vector<ValueId> operands = module_.operands(value).toVector();
        const std::vector<spirv::Word> literals = module_.literals(value).toVector();
        if (const auto fault = typingFault(module_, instruction.op, instruction.type, operands, literals);
            !fault.empty()) {
            return report(value, fmt::format("is ill-typed: {}", fault));
        }
        if (const std::string fault = brokenSpirvRule(module_, value); !fault.empty() && inputIsValid()) {
            report(value, fault);
        }
        if (instruction.op == Op::Phi) {
            return checkPhi(cfg, value);
        }
        for (const ValueId operand : operands) {
            if (!reaches(cfg, operand, instruction.block, true)) {
                report(value, fmt::format("uses {}, which does not dominate it", valueName(module_, operand)));
            }
        }
        if (isJump(instruction.op)) {
            checkJump(value);
        }
    }

    void checkPhi(const Cfg& cfg, ValueId phi) {
        const Instruction instruction = module_[phi];
        if (instruction.previous && module_[instruction.previous].op != Op::Phi) {
            report(phi, "is not at the top of its block");
        }
        const std::vector<NodeId> predecessors = cfg.predecessors(instruction.block);
        if (predecessors.size() != module_.operands(phi).size()) {
            return report(phi, fmt::format("needs one source for each of {} predecessors", predecessors.size()));
        }
        for (std::size_t index = 0; index < predecessors.size(); ++index) {
            if (module_.phiPredecessor(phi, index) != predecessors[index]) {
                report(phi, fmt::format("lacks a source for {}", blockName(module_, predecessors[index])));
            } else if (!reaches(cfg, module_.operands(phi)[index], predecessors[index], false)) {
                report(phi,
                       fmt::format("has a source that does not dominate {}", blockName(module_, predecessors[index])));
            }
        }
    }

    void checkJump(ValueId jump) {
        const Instruction instruction = module_[jump];
        if (instruction.next) {
            report(jump, "is not the last of its block");
        }
        const bool staysInFunction = instruction.op == Op::Break || instruction.op == Op::Continue;
        for (NodeId node = instruction.block; node != function_; node = module_[node].parent) {
            if (module_[module_[node].parent].kind != NodeKind::Loop) {
                continue;
            }
            if (module_[node].arm == Arm::Continue) {
                return report(jump, "leaves a continue list");
            }
            if (staysInFunction) {
                return;
            }
        }
        if (staysInFunction) {
            report(jump, "is in no loop");
        }
    }

    /// Whether a value can be used at the end of a block, or with `here` at the instruction being checked.
    bool reaches(const Cfg& cfg, ValueId value, NodeId block, bool here) const {
        const Instruction definition = module_[value];
        if (definition.op == Op::Parameter) {
            return module_.literals(value)[0] == module_[function_].number;
        }
        if (definition.flags.global) {
            return definition.op != Op::Function ||
                   module_.isPresent(module_.functions()[module_.literals(value)[0]].node);
        }
        if (!definition.block || module_[definition.block].function != function_) {
            return false;
        }
        return definition.block == block ? !here || seen_[value.index] : cfg.dominates(definition.block, block);
    }

    const Module& module_;
    NodeId function_;
    std::optional<bool> inputIsValid_;
    std::vector<bool> seen_;
    std::vector<std::string> faults_;
};

} // namespace

std::vector<std::string> validate(const Module& module) {
    return Validator(module).run();
}

} // namespace phiscope::ir
