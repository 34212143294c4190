#pragma once

#include "core/course/program.h"

#include <unordered_map>
#include <unordered_set>

namespace phiscope::course {

/// Calls `visit(Id)` for each operand that is an id.
template <typename Visit>
void forEachId(const spirv::Instruction& instruction, Visit visit) {
    for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
        if (instruction.operandKinds()[at] == spirv::WordKind::Id) {
            visit(instruction.operand(at));
        }
    }
}

bool isAccessChain(const spirv::Instruction& instruction);

/// What each id of a function is to its statements: a variable, a temporary, or a part of its users.
class Operands {
public:
    /// Adds the variables and the temporaries to a program that has only its blocks.
    explicit Operands(Program& program);

    /// The variable that a pointer leads to or into. None for one that has to stay in memory.
    NameId variableAt(spirv::Id pointer) const;
    NameId temporaryFor(spirv::Id value) const;
    /// Whether a result is written out inside each statement that uses it.
    bool isInlined(spirv::Id value) const { return inlined_.contains(value); }
    bool isThreeAddressCode() const { return isThreeAddressCode_; }
    /// The parameters whose last values the caller goes on to read.
    std::span<const NameId> results() const { return results_; }
    /// Those of a block that are statements or parts of them, with only its last jump.
    std::vector<spirv::InstructionId> instructionsOf(BlockId block) const;

private:
    struct Users {
        std::uint32_t count = 0;
        BlockId block;
        bool areScattered = false;
    };

    void findVariables();
    void findResults();
    void countUsers();
    void chooseInlined(BlockId block);
    bool cannotBeHeld(const spirv::Instruction& instruction) const;
    void addTemporary(spirv::InstructionId definition);

    Program& program_;
    const spirv::Module& module_;
    const bool isThreeAddressCode_;
    std::unordered_map<spirv::Id, NameId> variables_;
    std::unordered_map<spirv::Id, NameId> temporaries_;
    std::unordered_map<spirv::Id, Users> users_;
    std::unordered_set<spirv::Id> inlined_;
    std::vector<NameId> results_;
};

} // namespace phiscope::course
