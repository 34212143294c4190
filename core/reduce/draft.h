#pragma once

#include "core/spirv/module.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <set>

namespace phiscope::reduce {

using Words = std::vector<spirv::Word>;

/// An instruction that can be changed. One that is removed is an OpNop until the draft is tidied.
struct Statement {
    spv::Op opcode = spv::Op::OpNop;
    spirv::Id type = 0;
    spirv::Id result = 0;
    Words operands;
    std::vector<bool> isId;

    static Statement of(const spirv::Instruction& instruction);
    /// One whose operands are all ids.
    static Statement withIds(spv::Op opcode, spirv::Id type, spirv::Id result, Words ids);

    template <typename Visit>
    void forEachId(Visit visit) {
        for (std::size_t at = 0; at < operands.size(); ++at) {
            if (isId[at]) {
                visit(operands[at]);
            }
        }
    }
};

struct Block {
    spirv::Id label = 0;
    /// Its terminator is the last.
    std::vector<Statement> body;

    /// Its OpSelectionMerge or OpLoopMerge, or null.
    Statement* merge();
};

struct Function {
    /// The OpFunction, and the parameters.
    std::vector<Statement> head;
    std::vector<Block> blocks;
};

/// A copy of a valid module to make edits in. They need not leave it valid: the validator has the last word.
class Draft {
public:
    /// The module must outlive it.
    explicit Draft(const spirv::Module& module);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    /// All that stands before the first function.
    std::deque<Statement> globals;
    std::vector<Function> functions;

    [[nodiscard]] const spirv::Module& module() const { return module_; }
    /// The copy of an instruction that is no label and no OpFunctionEnd, until blocks change.
    Statement& operator[](spirv::InstructionId instruction) { return *copies_.at(instruction.index); }

    spirv::Id newId() { return bound_++; }
    /// Makes every use of one id a use of another, once the draft is tidied.
    void replace(spirv::Id id, spirv::Id by) { replacements_[id] = by; }
    void applyReplacements();
    void dropMember(spirv::Id structure, spirv::Word member) { droppedMembers_[structure].insert(member); }
    void applyDroppedMembers();

    /// A constant with these bits in its leaves, in order. `bits` loses those that were used.
    spirv::Id constant(spirv::Id type, std::span<const std::uint64_t>& bits);
    spirv::Id nullConstant(spirv::Id type) { return intern(spv::Op::OpConstantNull, type, {}); }
    /// Adds an OpDecorate where such instructions stand.
    void annotate(Statement decoration) { annotations_.push_back(std::move(decoration)); }
    void applyAnnotations();

    template <typename Visit>
    void forEachStatement(Visit visit) {
        std::ranges::for_each(globals, std::ref(visit));
        for (Function& function : functions) {
            std::ranges::for_each(function.head, std::ref(visit));
            for (Block& block : function.blocks) {
                std::ranges::for_each(block.body, std::ref(visit));
            }
        }
    }

    [[nodiscard]] Words words() const;

private:
    spirv::Id intern(spv::Op opcode, spirv::Id type, Words operands);

    const spirv::Module& module_;
    spirv::Id bound_;
    std::vector<Statement*> copies_;
    std::map<spirv::Id, spirv::Id> replacements_;
    std::map<spirv::Id, std::set<spirv::Word>> droppedMembers_;
    std::map<std::tuple<spv::Op, spirv::Id, Words>, spirv::Id> constants_;
    std::vector<Statement> annotations_;
};

/// Calls `visit(structure, operand)` for each operand of an access chain, or of an OpArrayLength, that picks a member.
void forEachMemberPicked(
    const spirv::Module& module, spv::Op opcode, std::span<const spirv::Word> operands,
    const std::function<void(spirv::Id structure, std::size_t operand, spirv::Word member)>& visit);

/// Whether an instruction that has a result does more than give it.
bool hasEffect(const spirv::Module& module, const Statement& statement);

enum class Sweep : std::uint8_t {
    /// The fault may hang on something that is never used.
    KeepUnused,
    DropUnused,
};

/// Carries out what the edits asked for, and drops the blocks that they cut off.
void tidy(Draft& draft, Sweep sweep);

} // namespace phiscope::reduce
