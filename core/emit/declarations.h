#pragma once

#include "core/emit/section.h"
#include "core/ir/module.h"
#include "core/spirv/module.h"

#include <array>

namespace phiscope::emitter {

/// Everything outside the function bodies. The target and the entry points are written from the IR. The input's
/// declarations are kept under their own ids, less the debug information, and behind them come those that the builder
/// made.
class Declarations {
public:
    explicit Declarations(const ir::Module& module);

    /// The lowest id that is still free.
    spirv::Id freshId();
    spirv::Id typeId(ir::TypeId type);
    spirv::Id globalId(ir::ValueId value);
    spirv::Id undefId(ir::TypeId type);
    spirv::Id glslImport();
    /// The OpTypeFunction of a function.
    spirv::Id signatureId(const ir::Function& function);
    /// A 32-bit unsigned constant, whether or not the IR has that type.
    spirv::Id wordConstant(spirv::Word word);
    void require(spv::Capability capability, std::string_view extension = {}) {
        target_.require(capability, extension);
    }

    /// Gives the id of an instruction or a parameter the decorations of its value.
    void decorate(spirv::Id id, ir::ValueId value);
    void name(spirv::Id id, std::string_view name);
    /// Notes that a function names a global variable or another function, for the entry points that must list it.
    void noteUse(ir::NodeId function, ir::ValueId global);

    /// The whole module, given the words of its functions.
    std::vector<spirv::Word> finish(std::span<const spirv::Word> functions);

private:
    /// In the order of a module.
    enum class Part : std::uint8_t {
        Capabilities,
        Extensions,
        Imports,
        MemoryModel,
        AfterMemoryModel,
        EntryPoints,
        Modes,
        Names,
        Annotations,
        Types,
        Functions,
        AfterFunctions,
    };
    static constexpr std::size_t partCount = static_cast<std::size_t>(Part::AfterFunctions) + 1;

    Section& made(Part part) { return made_[static_cast<std::size_t>(part)]; }

    // What is kept of the input, in declarations.cpp.
    void findKept();
    bool isKept(spirv::Id id) const { return id < isKept_.size() && isKept_[id]; }
    bool isDropped(const spirv::Instruction& instruction) const;
    Part partOf(spirv::InstructionId id) const;
    void copyDecoration(spirv::Id target, const spirv::Decoration& decoration);

    // What the builder made, in made.cpp.
    spirv::Id uniqueType(spv::Op opcode, std::vector<spirv::Word> operands);
    spirv::Id makeType(ir::TypeId type);
    spirv::Id makeAggregate(ir::TypeId type);
    spirv::Id makePointer(ir::TypeId type);
    void requireWidth(const ir::Type& number);
    spirv::Id scalarConstant(ir::TypeId type, std::uint64_t bits);
    void writeScalar(spirv::Id id, ir::TypeId type, std::uint64_t bits, bool isSpecialized);
    spirv::Id makeGlobal(ir::ValueId value);
    bool dependsOnSpecialization(ir::ValueId global) const;
    void writeDecorations(spirv::Id id, const ir::Decorations& decorations,
                          spirv::Word member = spirv::Decoration::noMember);

    // In entry_points.cpp.
    void writeTarget();
    void writeEntryPoints();
    std::vector<ir::ValueId> variablesOf(const ir::EntryPoint& entry) const;

    const ir::Module& module_;
    /// Stands in for the input of a module that has none.
    spirv::Module nothing_;
    const spirv::Module& source_;
    ir::Target target_;
    /// The instructions of the input that stand in no function.
    std::vector<spirv::InstructionId> outside_;
    std::vector<bool> isKept_;
    spirv::Id lastId_ = 0;
    spirv::Id glsl_ = 0;
    bool hasFastMathDefault_ = false;

    std::vector<spirv::Id> madeTypes_;
    /// By opcode and operands, the types that a module may declare only once.
    std::map<std::vector<spirv::Word>, spirv::Id> uniqueTypes_;
    std::unordered_map<std::uint32_t, spirv::Id> madeGlobals_;
    std::map<ir::TypeId, spirv::Id> madeUndefs_;
    std::map<std::pair<ir::TypeId, std::uint64_t>, spirv::Id> madeScalars_;
    std::map<spirv::Word, spirv::Id> madeWords_;
    /// By function number.
    std::vector<std::vector<ir::ValueId>> uses_;
    std::array<Section, partCount> made_;
};

} // namespace phiscope::emitter
