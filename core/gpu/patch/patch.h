#pragma once

#include "core/gpu/job/format.h"
#include "core/spirv/module.h"

#include <map>

namespace phiscope::gpu {

/// Edits to a valid module, which itself stays as it is. New code goes where the cursor stands.
class Patch {
public:
    Patch(const spirv::Module& module, const spirv::EntryPoint& entry);

    [[nodiscard]] const spirv::Module& module() const { return module_; }
    [[nodiscard]] const spirv::EntryPoint& entry() const { return entry_; }

    void moveBefore(spirv::InstructionId instruction) { cursor_ = instruction; }
    /// To the first place from `instruction` on where ordinary code may stand: past phis and variables.
    void moveToCodeFrom(spirv::InstructionId instruction);
    void moveToEntry();

    spirv::Id newId() { return bound_++; }
    /// An instruction with a result.
    spirv::Id value(spv::Op opcode, spirv::Id type, const Words& operands, spirv::Id result = 0);
    void statement(spv::Op opcode, const Words& operands);
    /// Changes a word of the module, given by reference into it.
    void rewrite(const spirv::Word& word, spirv::Word value);

    /// The module's own where it has one.
    spirv::Id type(spv::Op opcode, const Words& operands = {});
    /// Always new, so that it can take decorations.
    spirv::Id distinctType(spv::Op opcode, const Words& operands);
    spirv::Id uintType() { return type(spv::Op::OpTypeInt, {32, 0}); }
    spirv::Id floatType() { return type(spv::Op::OpTypeFloat, {32}); }
    spirv::Id pointerType(spv::StorageClass storage, spirv::Id pointee);
    spirv::Id constant(spv::Op opcode, spirv::Id type, const Words& operands = {});
    spirv::Id uintConstant(std::uint32_t value) { return constant(spv::Op::OpConstant, uintType(), {value}); }
    /// A constant of a scalar or vector type with `value` in every component.
    spirv::Id splat(spirv::Id type, double value);
    spirv::Id variable(spv::StorageClass storage, spirv::Id pointee);
    void decorate(spirv::Id id, spv::Decoration kind, const Words& operands = {});
    void decorateMember(spirv::Id id, spirv::Word member, spv::Decoration kind, const Words& operands = {});
    void requireCapability(spv::Capability capability);
    void requireExtension(std::string_view name);

    /// Loads a built-in input, declaring it with `type` if the entry point lacks it.
    spirv::Id loadBuiltIn(spv::BuiltIn builtIn, spirv::Id type);

    [[nodiscard]] Words finish() const;

private:
    const spirv::Module& module_;
    const spirv::EntryPoint& entry_;
    spirv::Id bound_;
    spirv::InstructionId cursor_;
    spirv::InstructionId afterCapabilities_;
    spirv::InstructionId firstType_;
    spirv::InstructionId firstFunction_;
    std::map<spirv::InstructionId, Words> before_;
    std::map<const spirv::Word*, spirv::Word> rewritten_;
    /// Types and constants by their words, less the result.
    std::map<Words, spirv::Id> interned_;
    std::map<spirv::InstructionId, Words> addedInterface_;
    std::map<spv::BuiltIn, std::pair<spirv::Id, spirv::Id>> builtIns_;
};

} // namespace phiscope::gpu
