#include "core/gpu/reflect/entry_cutter.h"

#include "core/gpu/reflect/reflect.h"

#include <algorithm>
#include <set>

namespace phiscope::gpu {

EntryCutter::EntryCutter(const spirv::Module& module) : module_(module) {
    using enum spv::Op;
    std::set<spirv::Id> entryFunctions;
    for (const spirv::EntryPoint& entry : module.entryPoints()) {
        entries_.try_emplace({entry.name, stageOf(entry.model)}, entry.instruction);
        entryFunctions.insert(entry.function);
    }
    canCut_ = module.entryPoints().size() > 1 && module.problems().empty();
    for (spirv::InstructionId id(0); canCut_ && id.index < module.instructions().size(); ++id.index) {
        const spirv::Instruction& instruction = module[id];
        switch (instruction.opcode()) {
        case OpCapability:
        case OpExtension:
        case OpMemoryModel: common_.push_back(id); break;
        case OpDecorate:
            if (static_cast<spv::Decoration>(instruction.operand(1)) == spv::Decoration::BuiltIn &&
                static_cast<spv::BuiltIn>(instruction.operand(2)) == spv::BuiltIn::WorkgroupSize) {
                common_.push_back(id);
            }
            [[fallthrough]];
        case OpName:
        case OpMemberName:
        case OpDecorateId:
        case OpDecorateString:
        case OpMemberDecorate:
        case OpMemberDecorateString:
        case OpExecutionMode:
        case OpExecutionModeId:
        case OpTypeForwardPointer: annotations_.emplace(instruction.operand(0), id); break;
        // A group names all its targets in one instruction.
        case OpDecorationGroup: canCut_ = false; break;
        default: break;
        }
    }
    // The execution modes of a function that serves two entry points, or that debug information refers to, would be
    // left without their entry point.
    const bool refersToFunctions = std::ranges::any_of(module.instructions(), [](const spirv::Instruction& import) {
        return import.opcode() == OpExtInstImport && import.string(0).find("DebugInfo") != std::string::npos;
    });
    canCut_ = canCut_ && entryFunctions.size() == module.entryPoints().size() && !refersToFunctions;
}

Words EntryCutter::cut(const EntryChoice& entry) const {
    const auto chosen = entries_.find({entry.name, entry.stage});
    if (!canCut_ || chosen == entries_.end()) {
        return {module_.words().begin(), module_.words().end()};
    }
    std::set<spirv::InstructionId> kept;
    std::vector<spirv::InstructionId> pending = common_;
    pending.push_back(chosen->second);
    while (!pending.empty()) {
        const spirv::InstructionId id = pending.back();
        pending.pop_back();
        if (!id || !kept.insert(id).second) {
            continue;
        }
        const spirv::Instruction& instruction = module_[id];
        if (instruction.opcode() == spv::Op::OpFunction) {
            for (std::uint32_t at = id.index + 1; at <= module_[module_.functionOf(id)].last.index; ++at) {
                pending.emplace_back(at);
            }
        }
        pending.push_back(module_.definition(instruction.type()));
        for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
            if (instruction.operandKinds()[at] == spirv::WordKind::Id) {
                pending.push_back(module_.definition(instruction.operand(at)));
            }
        }
        for (auto [about, end] = annotations_.equal_range(instruction.result()); about != end; ++about) {
            pending.push_back(about->second);
        }
    }
    Words words(module_.words().begin(), module_.words().begin() + spirv::headerWords);
    for (const spirv::InstructionId id : kept) {
        words.insert(words.end(), module_[id].words().begin(), module_[id].words().end());
    }
    return words;
}

} // namespace phiscope::gpu
