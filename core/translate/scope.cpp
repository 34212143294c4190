#include "core/translate/scope.h"

#include "core/spirv/listing.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::translator {
namespace {

spirv::FunctionId functionWithId(const spirv::Module& module, spirv::Id id) {
    const spirv::Instruction* definition = module.find(id);
    return definition != nullptr && definition->opcode() == spv::Op::OpFunction
               ? module.functionOf(module.definition(id))
               : spirv::FunctionId();
}

std::vector<bool> calledFrom(const spirv::Module& module, std::span<const spirv::EntryPoint* const> entryPoints) {
    std::vector<bool> isCalled(module.functions().size());
    std::vector<spirv::FunctionId> pending;
    const auto reach = [&](spirv::Id id) {
        if (const spirv::FunctionId function = functionWithId(module, id); function && !isCalled[function.index]) {
            isCalled[function.index] = true;
            pending.push_back(function);
        }
    };
    for (const spirv::EntryPoint* entry : entryPoints) {
        reach(entry->function);
    }
    while (!pending.empty()) {
        const spirv::Function& function = module[pending.back()];
        pending.pop_back();
        for (spirv::InstructionId id = function.first; id < function.last; ++id.index) {
            for (std::size_t at = 0; at < module[id].operands().size(); ++at) {
                reach(module[id].operandKinds()[at] == spirv::WordKind::Id ? module[id].operand(at) : 0);
            }
        }
    }
    return isCalled;
}

std::vector<std::string> functionNames(const spirv::Module& module) {
    std::vector<std::string> names;
    std::unordered_map<std::string, unsigned> uses;
    for (const spirv::Function& function : module.functions()) {
        std::string name(spirv::demangle(module.name(function.id)));
        if (name.empty()) {
            const auto entry = std::ranges::find(module.entryPoints(), function.id, &spirv::EntryPoint::function);
            name = entry != module.entryPoints().end() && !entry->name.empty() ? entry->name
                                                                               : fmt::format("%{}", function.id);
        }
        std::ranges::replace(name, '\n', ' ');
        const unsigned use = ++uses[name];
        names.push_back(use == 1 ? name : fmt::format("{}#{}", name, use));
    }
    return names;
}

} // namespace

Scope scopeOf(const spirv::Module& module, std::string_view entryPoint) {
    Scope scope{.names = functionNames(module)};
    std::string known;
    for (const spirv::EntryPoint& entry : module.entryPoints()) {
        known += fmt::format("{}'{}'", known.empty() ? "" : ", ", entry.name);
        if ((entryPoint.empty() || entry.name == entryPoint) && functionWithId(module, entry.function)) {
            scope.entryPoints.push_back(&entry);
        }
    }
    if (entryPoint.empty()) {
        scope.isWanted.assign(module.functions().size(), true);
    } else if (scope.entryPoints.empty()) {
        throw Error(fmt::format("there is no entry point called '{}'; the module has {}", entryPoint,
                                known.empty() ? "none" : known));
    } else {
        scope.isWanted = calledFrom(module, scope.entryPoints);
    }
    return scope;
}

} // namespace phiscope::translator
