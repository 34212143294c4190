#pragma once

#include "core/gpu/reflect/shader.h"

#include <map>
#include <unordered_map>

namespace phiscope::gpu {

/// Cuts a module down to one entry point and what that refers to, in time that grows with the part and not with the
/// whole. Without it, running each of many entry points would validate and compile them all each time.
class EntryCutter {
public:
    /// The module must outlive it.
    explicit EntryCutter(const spirv::Module& module);

    /// Ids stay as they are. It gives the whole module if that has one entry point, or not this one.
    [[nodiscard]] Words cut(const EntryChoice& entry) const;

private:
    const spirv::Module& module_;
    std::map<std::pair<std::string, std::optional<Stage>>, spirv::InstructionId> entries_;
    /// What every part needs: capabilities, extensions, the memory model and the workgroup's size.
    std::vector<spirv::InstructionId> common_;
    /// By id, the instructions that name, decorate or forward-declare it, or give its execution modes.
    std::unordered_multimap<spirv::Id, spirv::InstructionId> annotations_;
    bool canCut_ = true;
};

} // namespace phiscope::gpu
