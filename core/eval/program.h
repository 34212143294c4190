#pragma once

#include "core/eval/interpreter.h"
#include "core/eval/layout.h"

namespace phiscope::eval {

/// What all invocations of an entry point share and none changes. SPIR-V has no recursion, so each value has one
/// place among an invocation's cells.
class Program {
public:
    /// Where a block leads.
    struct Branch {
        /// None if there is one way.
        ir::ValueId condition;
        /// None at the end of a function.
        ir::NodeId ifTrue;
        ir::NodeId ifFalse;
        /// The if or loop that the condition belongs to.
        ir::NodeId construct;
    };

    /// Throws Error unless the module has such an entry point.
    Program(const ir::Module& module, spv::ExecutionModel stage, const RunOptions& options);

    const ir::Module& module;
    const ir::EntryPoint& entry;
    const std::map<ir::ValueId, Numbers> constants;
    const Layouts layouts;

    /// Those that the entry point uses, in the order they were declared.
    std::span<const ir::ValueId> globals() const { return globals_; }
    std::uint64_t cellCount() const { return cellCount_; }
    /// Within a function, these rise in program order.
    std::uint64_t firstCell(ir::ValueId value) const;
    const Branch& branchOf(ir::NodeId block) const { return branches_[block.index]; }

    std::array<std::uint32_t, 3> workgroupSize() const;

private:
    void place(ir::ValueId value);
    void addFunction(ir::NodeId function, std::vector<ir::ValueId>& wanted);

    std::vector<ir::ValueId> globals_;
    std::vector<std::uint64_t> firstCells_;
    std::uint64_t cellCount_ = 0;
    std::vector<Branch> branches_;
};

} // namespace phiscope::eval
