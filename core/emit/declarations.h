#pragma once

#include "core/emit/section.h"
#include "core/ir/module.h"
#include "core/spirv/module.h"

namespace phiscope::emitter {

/// Everything outside the function bodies: the input's interface and declarations under their own ids, less the debug
/// information, and behind them the types and constants that translation made.
class Declarations {
public:
    explicit Declarations(const ir::Module& module);

    /// The lowest id that is still free.
    spirv::Id freshId();
    spirv::Id typeId(ir::TypeId type);
    spirv::Id globalId(ir::ValueId value);
    spirv::Id undefId(ir::TypeId type);
    spirv::Id glslImport();

    /// Gives the id of an instruction or a parameter the decorations of its value.
    void decorate(spirv::Id id, ir::ValueId value);
    void name(spirv::Id id, std::string_view name);

    /// The whole module, given the words of its functions.
    std::vector<spirv::Word> finish(std::span<const spirv::Word> functions);

private:
    void findKept();
    bool isKept(spirv::Id id) const { return id < isKept_.size() && isKept_[id]; }
    bool isDropped(const spirv::Instruction& instruction) const;
    void copyDecoration(spirv::Id target, const spirv::Decoration& decoration);
    spirv::Id scalarConstant(ir::TypeId type, std::uint64_t bits);

    const ir::Module& module_;
    const spirv::Module& source_;
    /// The instructions of the input that stand in no function.
    std::vector<spirv::InstructionId> outside_;
    std::vector<bool> isKept_;
    spirv::Id lastId_ = 0;
    spirv::Id glsl_ = 0;
    bool hasFastMathDefault_ = false;

    std::vector<spirv::Id> madeTypes_;
    std::unordered_map<std::uint32_t, spirv::Id> madeGlobals_;
    std::map<ir::TypeId, spirv::Id> madeUndefs_;
    std::map<std::pair<ir::TypeId, std::uint64_t>, spirv::Id> madeScalars_;
    Section imports_;
    Section names_;
    Section annotations_;
    Section made_;
};

} // namespace phiscope::emitter
