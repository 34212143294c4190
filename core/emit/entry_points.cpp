// What a module asks of the device, and its entry points.

#include "core/emit/declarations.h"

#include <set>

namespace phiscope::emitter {

using spirv::Word;

void Declarations::writeTarget() {
    for (const spv::Capability capability : target_.capabilities) {
        made(Part::Capabilities).add(spv::Op::OpCapability, {static_cast<Word>(capability)});
    }
    Section& extensions = made(Part::Extensions);
    for (const std::string& extension : target_.extensions) {
        extensions.begin(spv::Op::OpExtension);
        extensions.append(extension);
        extensions.end();
    }
    made(Part::MemoryModel)
        .add(spv::Op::OpMemoryModel, {static_cast<Word>(target_.addressing), static_cast<Word>(target_.memoryModel)});
}

void Declarations::noteUse(ir::NodeId function, ir::ValueId global) {
    uses_[module_[function].number].push_back(global);
}

/// Those that it lists, and then those that it uses and must list too.
std::vector<ir::ValueId> Declarations::variablesOf(const ir::EntryPoint& entry) const {
    constexpr Word listsAllFrom = 0x10400;
    std::vector<ir::ValueId> variables = entry.variables;
    std::set<ir::ValueId> seen(variables.begin(), variables.end());
    std::vector<std::uint32_t> functions{module_[entry.function].number};
    while (!functions.empty()) {
        const std::uint32_t function = functions.back();
        functions.pop_back();
        for (const ir::ValueId global : uses_[function]) {
            if (!seen.insert(global).second) {
                continue;
            }
            const spv::StorageClass storage = module_.typeOf(global).storage;
            if (module_[global].op == ir::Op::Function) {
                functions.push_back(module_.literals(global)[0]);
            } else if (target_.version >= listsAllFrom || storage == spv::StorageClass::Input ||
                       storage == spv::StorageClass::Output) {
                variables.push_back(global);
            }
        }
    }
    return variables;
}

void Declarations::writeEntryPoints() {
    Section& entries = made(Part::EntryPoints);
    Section& modes = made(Part::Modes);
    // In SPIR-V, modes belong to the function, which several entry points may share.
    std::set<ir::NodeId> hasModes;
    for (const ir::EntryPoint& entry : module_.entryPoints) {
        const spirv::Id function = globalId(module_.functionOf(entry.function).value);
        entries.begin(spv::Op::OpEntryPoint);
        entries.append(std::array{static_cast<Word>(entry.model), function});
        entries.append(entry.name);
        for (const ir::ValueId variable : variablesOf(entry)) {
            entries.append(globalId(variable));
        }
        entries.end();
        if (!hasModes.insert(entry.function).second) {
            continue;
        }
        for (const ir::ExecutionMode& mode : entry.modes) {
            modes.begin(mode.operands.empty() ? spv::Op::OpExecutionMode : spv::Op::OpExecutionModeId);
            modes.append(std::array{function, static_cast<Word>(mode.mode)});
            for (const ir::ValueId operand : mode.operands) {
                modes.append(globalId(operand));
            }
            modes.append(mode.literals);
            modes.end();
        }
    }
}

} // namespace phiscope::emitter
