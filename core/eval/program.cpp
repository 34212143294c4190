#include "core/eval/program.h"

#include "core/base/diagnostic.h"
#include "core/eval/constant.h"
#include "core/ir/cfg.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::eval {
namespace {

constexpr std::uint64_t unplaced = UINT64_MAX;

const ir::EntryPoint& findEntry(const ir::Module& module, spv::ExecutionModel stage, const std::string& name) {
    for (const ir::EntryPoint& entry : module.entryPoints) {
        if (entry.model == stage && (name.empty() || entry.name == name)) {
            return entry;
        }
    }
    const bool compute = stage == spv::ExecutionModel::GLCompute;
    throw Error(fmt::format("the module has no {} entry point{}",
                            compute ? "compute" : (stage == spv::ExecutionModel::Vertex ? "vertex" : "fragment"),
                            name.empty() ? "" : " called " + name));
}

} // namespace

Program::Program(const ir::Module& module, spv::ExecutionModel stage, const RunOptions& options)
    : module(module), entry(findEntry(module, stage, options.entryPoint)),
      constants(evaluateGlobals(module, options.specValues)), layouts(module, constants),
      firstCells_(module.valueCount(), unplaced), branches_(module.nodeCount()) {
    std::vector<ir::ValueId> wanted{module.functionOf(entry.function).value};
    // An output with an initializer has a value even if no instruction names it.
    std::ranges::copy_if(entry.variables, std::back_inserter(wanted), [&](ir::ValueId variable) {
        return module[variable].op == ir::Op::Variable && !module.operands(variable).empty();
    });
    while (!wanted.empty()) {
        const ir::ValueId value = wanted.back();
        wanted.pop_back();
        if (!value || !module[value].flags.global || firstCells_[value.index] != unplaced) {
            continue;
        }
        place(value);
        if (module[value].op == ir::Op::Function) {
            addFunction(module.functions()[module.literals(value)[0]].node, wanted);
        }
        std::ranges::copy(module.operands(value).toVector(), std::back_inserter(wanted));
    }
    std::ranges::copy_if(module.globals(), std::back_inserter(globals_),
                         [&](ir::ValueId global) { return firstCells_[global.index] != unplaced; });
}

void Program::place(ir::ValueId value) {
    firstCells_[value.index] = cellCount_;
    cellCount_ += layouts[module[value].type].cells;
}

void Program::addFunction(ir::NodeId function, std::vector<ir::ValueId>& wanted) {
    for (const ir::ValueId parameter : module.functionOf(function).parameters) {
        place(parameter);
    }
    const ir::Cfg cfg(module, function);
    for (const ir::NodeId block : cfg.blocks()) {
        for (const ir::ValueId value : module.instructions(block)) {
            place(value);
            std::ranges::copy(module.operands(value).toVector(), std::back_inserter(wanted));
        }
    }
    for (const ir::CfgEdge& edge : cfg.edges()) {
        Branch& branch = branches_[edge.from.index];
        const ir::Node from = module[edge.from];
        // A block's second edge is the one that makes it a choice.
        if (edge.kind == ir::EdgeKind::Else) {
            branch = {module.condition(from.next), branch.ifTrue, edge.to, from.next};
        } else if (edge.kind == ir::EdgeKind::Exit) {
            branch.condition = module.condition(from.parent);
            branch.construct = from.parent;
            (module[from.parent].exitsWhen ? branch.ifTrue : branch.ifFalse) = edge.to;
        } else {
            branch = {{}, edge.to, edge.to};
        }
        wanted.push_back(branch.condition);
    }
}

std::uint64_t Program::firstCell(ir::ValueId value) const {
    if (!value || firstCells_[value.index] == unplaced) {
        throw Error("an operand is missing from the IR at this step");
    }
    return firstCells_[value.index];
}

std::array<std::uint32_t, 3> Program::workgroupSize() const {
    std::array<std::uint32_t, 3> size{};
    std::ranges::transform(module.workgroupSize(entry), size.begin(), [&](const ir::Dimension& axis) {
        const auto found = constants.find(axis.specialized);
        return found != constants.end() ? static_cast<std::uint32_t>(found->second.asUnsigned()) : axis.size;
    });
    return size;
}

} // namespace phiscope::eval
