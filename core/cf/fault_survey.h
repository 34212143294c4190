#pragma once

#include "core/cf/faults.h"
#include "core/cf/input_graph.h"
#include "core/spirv/listing.h"

#include <functional>

// What the finders of faults share.

namespace phiscope::cf {

/// One function, as the finders see it.
class FaultSurvey {
public:
    /// Throws Error if the function has no graph.
    FaultSurvey(const spirv::Module& module, const spirv::Listing& listing, spirv::FunctionId function,
                std::vector<Fault>& faults);

    const spirv::Module& module;
    const spirv::Listing& listing;
    const spirv::FunctionId function;
    /// In the module's order.
    std::vector<spirv::BlockId> blocks;
    const ReducibleGraph flow;

    std::size_t positionOf(spirv::BlockId block) const { return block.index - blocks.front().index; }
    FlowGraph::Block numberIn(const InputGraph& graph, spirv::BlockId block) const {
        return graph.numbers[positionOf(block)];
    }
    bool isReachable(spirv::BlockId block) const { return numberIn(flow, block) != FlowGraph::noBlock; }
    /// False if either is not in the graph.
    bool dominates(const InputGraph& graph, spirv::BlockId above, spirv::BlockId below) const;
    /// Each once, unreachable ones too.
    std::span<const spirv::BlockId> predecessors(spirv::BlockId block) const {
        return predecessors_[positionOf(block)];
    }
    std::vector<spirv::BlockId> successors(spirv::BlockId block) const;
    std::vector<spirv::InstructionId> phisOf(spirv::BlockId block) const;

    std::string nameOf(spirv::BlockId block) const { return listing.idName(module[block].label); }
    /// A new id that says what it is for: `%merge_of_17`.
    std::string freshName(std::string_view prefix, spirv::Id of) const;
    std::vector<std::string> operandsOf(spirv::InstructionId instruction) const;
    ListingEdit withOperands(spirv::InstructionId instruction, std::span<const std::string> operands) const;
    ListingEdit withOperand(spirv::InstructionId instruction, const std::string& from, const std::string& to) const;
    /// Declares an undefined value in front of the first function.
    ListingEdit undefined(const std::string& name, spirv::Id type) const;

    bool isFull() const { return faults_.size() >= maxFaults; }
    /// `describe` fills the fault in, unless there are enough already.
    void report(FaultKind kind, spirv::InstructionId instruction, const std::function<void(Fault&)>& describe);

private:
    std::vector<Fault>& faults_;
    std::vector<std::vector<spirv::BlockId>> predecessors_;
};

struct ValueName {
    spirv::Id id;
};

/// Writes a fault's explanation, and notes each block that it names.
class Explainer {
public:
    Explainer(const FaultSurvey& survey, Fault& fault) : survey_(survey), fault_(fault) {}

    Explainer& operator<<(std::string_view words);
    Explainer& operator<<(spirv::BlockId block);
    Explainer& operator<<(std::span<const spirv::BlockId> blocks);
    Explainer& operator<<(ValueName value);

private:
    const FaultSurvey& survey_;
    Fault& fault_;
};

void findValueFaults(FaultSurvey& survey);
void findStructureFaults(FaultSurvey& survey);

} // namespace phiscope::cf
