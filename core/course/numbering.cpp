#include "core/course/read.h"
#include "core/ir/module.h"
#include "core/ir/printer.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace phiscope::course {

Numbering::Numbering(const ir::Module& module) {
    const spirv::Module& source = module.source();
    // What `inline` has copied is known by the names of its original.
    const auto ownBlock = [&](ir::NodeId node) {
        const spirv::BlockId block = node ? module[node].from.ends : spirv::BlockId();
        const ir::NodeId function = block ? module[node].function : ir::NodeId();
        return function && module[function].number == source[block].function.index ? block : spirv::BlockId();
    };
    for (ir::ValueId id(0); id.index < module.valueCount(); ++id.index) {
        const ir::Instruction value = module[id];
        if (value.name && value.origin && module.names[value.name].kind == ir::NameKind::Version) {
            const ir::Name name = module.names[value.name];
            versions_.emplace(value.origin.index,
                              Version{std::string(module.names[name.symbol]), name.number,
                                      value.op == ir::Op::Phi ? ownBlock(value.block) : spirv::BlockId()});
        }
    }
    for (ir::NodeId node(0); node.index < module.nodeCount(); ++node.index) {
        if (const spirv::BlockId block = ownBlock(node); block && module[node].kind == ir::NodeKind::Block) {
            blockNames_.try_emplace(block.index, ir::blockName(module, node));
        }
    }
}

void Numbering::applyTo(Program& program) const {
    const spirv::Module& module = *program.module;
    std::map<spirv::BlockId, BlockId> homes;
    for (const BlockId id : program.allBlocks()) {
        Block& block = program[id];
        const spirv::BlockId first = block.covers.front();
        homes[first] = id;
        if (block.name.empty()) {
            const auto known = blockNames_.find(first.index);
            block.name = known != blockNames_.end() ? known->second : fmt::format("%{}", module[first].label);
        }
    }
    const spirv::Function& function = module[program.function];
    for (spirv::InstructionId id = function.first; id <= function.last; ++id.index) {
        for (auto [at, end] = versions_.equal_range(id.index); at != end; ++at) {
            std::uint32_t& free = program.freeVersions[at->second.stem];
            free = std::max(free, at->second.number + 1);
        }
    }
    for (const NameId variable : program.variables()) {
        for (auto [at, end] = versions_.equal_range(program[variable].origin.index); at != end; ++at) {
            if (const auto home = homes.find(at->second.block);
                home != homes.end() && at->second.stem == program[variable].stem) {
                program[home->second].phiVersions[variable] = at->second.number;
            }
        }
    }
    numberDefinitions(program);
}

/// The IR has no value for a constant or a copy that is stored, and so no number. The first of those takes 0, which
/// the IR leaves free, and the others follow its last.
void Numbering::numberDefinitions(Program& program) const {
    std::set<std::pair<std::string, std::uint32_t>> taken;
    for (Statement& statement : program.statements) {
        if (!statement.target || program[statement.target].kind != NameKind::Variable) {
            continue;
        }
        const std::string& stem = program[statement.target].stem;
        const spirv::Instruction& origin = (*program.module)[statement.origin];
        const spirv::InstructionId stored =
            origin.opcode() == spv::Op::OpStore ? program.module->definition(origin.operand(1)) : statement.origin;
        std::set<std::uint32_t> offered;
        for (const spirv::InstructionId from : {statement.origin, stored}) {
            for (auto [at, end] = versions_.equal_range(from.index); at != end; ++at) {
                const bool isOfThisStore = origin.opcode() == spv::Op::OpStore && at->second.stem == stem;
                if (isOfThisStore && !taken.contains({stem, at->second.number})) {
                    offered.insert(at->second.number);
                }
            }
        }
        std::uint32_t& free = program.freeVersions[stem];
        if (!offered.empty()) {
            statement.version = *offered.begin();
        } else {
            statement.version = taken.contains({stem, 0}) ? free : 0;
        }
        free = std::max(free, statement.version + 1);
        taken.emplace(stem, statement.version);
    }
}

} // namespace phiscope::course
