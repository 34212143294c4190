#pragma once

#include "core/course/program.h"

namespace phiscope::course {

class Operands;

/// What the module calls an id, or else `%42`.
std::string nameOfId(const spirv::Module& module, spirv::Id id);

/// Writes one instruction and all that is inlined in it in C's notation, and so makes a statement's recipe and uses.
class Speller {
public:
    Speller(const Program& program, const Operands& operands);

    /// For a store to a variable, only what follows the `=`. Throws Error for operands that nest without end.
    void spell(spirv::InstructionId root);
    /// Has the statement read a variable, after what it has so far.
    void addUse(NameId variable);
    /// A value that no instruction of the function computes.
    std::string constantText(spirv::Id value);

    Recipe recipe;
    std::vector<NameId> uses;

private:
    void add(std::string text, text::Style style = text::Style::Plain);
    void writeUse(NameId name, Recipe::Port port);
    void writeOperand(spirv::Id value, int precedence);
    void writeInstruction(const spirv::Instruction& instruction, int precedence);
    void writeStore(const spirv::Instruction& store);
    void writeJump(const spirv::Instruction& jump);
    void writeCall(const std::string& callee, const spirv::Instruction& instruction, std::size_t firstArgument);
    void writeConstant(const spirv::Instruction& constant);
    void writeChain(const spirv::Instruction& chain);
    void writePlace(spirv::Id pointer);
    void writeShuffle(const spirv::Instruction& shuffle);
    spirv::Id writeMember(spirv::Id type, spirv::Word index);

    const Program& program_;
    const spirv::Module& module_;
    const Operands& operands_;
    int depth_ = 0;
};

} // namespace phiscope::course
