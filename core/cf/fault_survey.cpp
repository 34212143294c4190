#include "core/cf/fault_survey.h"

#include "core/spirv/branches.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::cf {

using spirv::BlockId;
using spirv::InstructionId;

FaultSurvey::FaultSurvey(const spirv::Module& module, const spirv::Listing& listing, spirv::FunctionId function,
                         std::vector<Fault>& faults)
    : module(module), listing(listing), function(function), flow(reducibleGraph(module, function)), faults_(faults),
      predecessors_(module[function].blockCount) {
    for (std::uint32_t position = 0; position < module[function].blockCount; ++position) {
        blocks.emplace_back(module[function].firstBlock.index + position);
    }
    for (const BlockId block : blocks) {
        for (const BlockId successor : successors(block)) {
            predecessors_[positionOf(successor)].push_back(block);
        }
    }
}

bool FaultSurvey::dominates(const InputGraph& graph, BlockId above, BlockId below) const {
    const FlowGraph::Block first = numberIn(graph, above);
    const FlowGraph::Block second = numberIn(graph, below);
    return first != FlowGraph::noBlock && second != FlowGraph::noBlock && graph.graph.dominates(first, second);
}

std::vector<BlockId> FaultSurvey::successors(BlockId block) const {
    std::vector<BlockId> found;
    spirv::forEachTarget(module[module[block].terminator], [&](spirv::Id label) {
        if (const BlockId target = module.blockLabelled(label); target && module[target].function == function) {
            found.push_back(target);
        }
    });
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::vector<InstructionId> FaultSurvey::phisOf(BlockId block) const {
    std::vector<InstructionId> phis;
    for (InstructionId at = module[block].first; at < module[block].terminator; ++at.index) {
        if (module[at].opcode() == spv::Op::OpPhi) {
            phis.push_back(at);
        }
    }
    return phis;
}

std::string FaultSurvey::freshName(std::string_view prefix, spirv::Id of) const {
    return fmt::format("%{}_{}", prefix, listing.idName(of).substr(1));
}

std::vector<std::string> FaultSurvey::operandsOf(InstructionId instruction) const {
    std::vector<std::string> operands = listing.operandTexts(instruction);
    for (std::string& operand : operands) {
        if (operand[0] == '%') {
            operand = listing.idName(static_cast<spirv::Id>(std::stoul(operand.substr(1))));
        }
    }
    return operands;
}

ListingEdit FaultSurvey::withOperands(InstructionId instruction, std::span<const std::string> operands) const {
    const spirv::Instruction& changed = module[instruction];
    return {instruction,
            true,
            {fmt::format("{}{}{} {}", changed.result() != 0 ? listing.idName(changed.result()) + " = " : "",
                         spirv::opcodeName(changed.opcode()),
                         changed.type() != 0 ? " " + listing.idName(changed.type()) : "", fmt::join(operands, " "))}};
}

ListingEdit FaultSurvey::withOperand(InstructionId instruction, const std::string& from, const std::string& to) const {
    std::vector<std::string> operands = operandsOf(instruction);
    std::ranges::replace(operands, from, to);
    return withOperands(instruction, operands);
}

ListingEdit FaultSurvey::undefined(const std::string& name, spirv::Id type) const {
    return {module.functions()[0].first, false, {fmt::format("{} = OpUndef {}", name, listing.idName(type))}};
}

void FaultSurvey::report(FaultKind kind, InstructionId instruction, const std::function<void(Fault&)>& describe) {
    if (isFull()) {
        return;
    }
    Fault fault{.kind = kind, .instruction = instruction, .blocks = {module.blockOf(instruction)}};
    describe(fault);
    std::ranges::stable_sort(fault.repair, {},
                             [](const ListingEdit& edit) { return std::pair(edit.at, edit.replaces); });
    faults_.push_back(std::move(fault));
}

Explainer& Explainer::operator<<(std::string_view words) {
    fault_.explanation.add(words);
    return *this;
}

Explainer& Explainer::operator<<(BlockId block) {
    fault_.explanation.add(survey_.nameOf(block), text::Style::Block, survey_.module[block].first);
    if (survey_.module[block].function == survey_.function && std::ranges::count(fault_.blocks, block) == 0) {
        fault_.blocks.push_back(block);
    }
    return *this;
}

Explainer& Explainer::operator<<(std::span<const BlockId> blocks) {
    constexpr std::size_t mostNamed = 6;
    const std::size_t named = std::min(blocks.size(), mostNamed);
    for (std::size_t index = 0; index < named; ++index) {
        *this << (index == 0 ? "" : index + 1 == blocks.size() ? " and " : ", ") << blocks[index];
    }
    return *this << (blocks.empty()          ? "none"
                     : named < blocks.size() ? fmt::format(" and {} more", blocks.size() - named)
                                             : "");
}

Explainer& Explainer::operator<<(ValueName value) {
    const InstructionId definition = survey_.module.definition(value.id);
    fault_.explanation.add(survey_.listing.idName(value.id), text::Style::Value,
                           definition ? text::Ref(definition) : text::Ref());
    return *this;
}

} // namespace phiscope::cf
