#include "core/course/read.h"

#include "core/course/operands.h"
#include "core/course/read_blocks.h"
#include "core/course/spelling.h"
#include "core/spirv/program_kind.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::course {
namespace {

using spv::Op;

class StatementReader {
public:
    explicit StatementReader(Program& program) : program_(program), module_(*program.module), operands_(program) {}

    void read() {
        block_ = BlockId(0);
        for (auto id = module_[program_.function].first; !module_.blockOf(id); ++id.index) {
            readParameter(id);
        }
        for (const BlockId block : program_.allBlocks()) {
            block_ = block;
            const std::vector<spirv::InstructionId> instructions = operands_.instructionsOf(block);
            for (const spirv::InstructionId id : std::span(instructions).first(instructions.size() - 1)) {
                readInstruction(id);
            }
            readJump(instructions.back());
        }
    }

private:
    void append(Statement statement) {
        statement.block = block_;
        program_.insert(std::move(statement), program_[block_].statements.size());
    }

    RecipeId keep(Recipe recipe) {
        program_.recipes.push_back(std::move(recipe));
        return RecipeId(program_.recipes.size() - 1);
    }

    /// For a value that is not inlined.
    NameId nameFor(spirv::Id value, spirv::Id type) {
        if (const NameId temporary = operands_.temporaryFor(value)) {
            return temporary;
        }
        return program_.add({.kind = NameKind::Constant,
                             .text = Speller(program_, operands_).constantText(value),
                             .type = type,
                             .origin = module_.definition(value)});
    }

    void readParameter(spirv::InstructionId id) {
        const spirv::Id parameter = module_[id].result();
        const NameId variable = operands_.variableAt(parameter);
        if (const NameId target = variable ? variable : operands_.temporaryFor(parameter)) {
            const RecipeId recipe = keep({.pieces = {{"input", text::Style::Keyword, std::nullopt}},
                                          .output = {parameter, static_cast<bool>(variable)}});
            append({.target = target, .recipe = recipe, .origin = id});
        }
    }

    void readPhi(spirv::InstructionId id) {
        const spirv::Instruction& phi = module_[id];
        std::map<spirv::BlockId, spirv::Id> sources;
        for (std::size_t at = 0; at + 1 < phi.operands().size(); at += 2) {
            sources[module_.blockLabelled(phi.operand(at + 1))] = phi.operand(at);
        }
        Statement statement{.kind = StatementKind::Phi, .target = operands_.temporaryFor(phi.result()), .origin = id};
        const bool followsOthers = !program_[block_].statements.empty() &&
                                   program_[program_[block_].statements.back()].kind != StatementKind::Phi;
        if (followsOthers || !statement.target) {
            throw module_.errorAt(id, "a phi must have a value, and stand at the start of its block");
        }
        for (const BlockId predecessor : program_[block_].predecessors) {
            const auto source = sources.find(program_[predecessor].covers.back());
            if (source != sources.end() && operands_.isInlined(source->second)) {
                throw module_.errorAt(id, "a phi of pointers or images has no place in a textbook's program");
            }
            statement.uses.push_back(source != sources.end() ? nameFor(source->second, phi.type())
                                                             : program_.addUndefined(phi.type()));
        }
        append(std::move(statement));
    }

    void readInstruction(spirv::InstructionId id) {
        const spirv::Instruction& instruction = module_[id];
        const Op opcode = instruction.opcode();
        if (opcode == Op::OpPhi) {
            readPhi(id);
        } else if (opcode == Op::OpVariable) {
            if (const NameId variable = operands_.variableAt(instruction.result());
                variable && instruction.operand(1) != 0) {
                const NameId initial = nameFor(instruction.operand(1), program_[variable].type);
                append({.kind = StatementKind::Copy, .target = variable, .uses = {initial}, .origin = id});
            }
        } else if (opcode != Op::OpUndef && !operands_.isInlined(instruction.result())) {
            readComputation(id);
        }
    }

    void readComputation(spirv::InstructionId id) {
        const spirv::Instruction& instruction = module_[id];
        Speller speller(program_, operands_);
        speller.spell(id);
        Recipe& recipe = speller.recipe;
        Statement statement{.target = operands_.variableAt(recipe.output.id), .uses = speller.uses, .origin = id};
        if (const NameId temporary = operands_.temporaryFor(instruction.result())) {
            statement.target = temporary;
            recipe.output = {instruction.result(), false};
        }
        const bool isOnePiece = statement.target && recipe.pieces.size() == 1;
        if (isOnePiece && recipe.pieces.front().use) {
            statement.kind = StatementKind::Copy;
        } else if (isOnePiece && recipe.pieces.front().text == program_[statement.target].text) {
            // A variable that starts from the input of its own name, where `n = n` would only puzzle.
            recipe.pieces.front() = {"input", text::Style::Keyword, std::nullopt};
        }
        statement.recipe = keep(std::move(recipe));
        append(std::move(statement));
    }

    /// Three-address code returns a value by a store, which then reads as the `return` that the user typed.
    bool respellStoreOfResult() {
        const std::vector<StatementId>& statements = program_[block_].statements;
        if (!operands_.isThreeAddressCode() || statements.empty() || program_[statements.back()].target) {
            return false;
        }
        std::vector<Recipe::Piece>& pieces = program_.recipes[program_[statements.back()].recipe.index].pieces;
        if (pieces.front().text != spirv::program_layout::result) {
            return false;
        }
        pieces.erase(pieces.begin());
        pieces.front() = {"return ", text::Style::Keyword, std::nullopt};
        return true;
    }

    void readJump(spirv::InstructionId id) {
        Speller speller(program_, operands_);
        speller.spell(id);
        if (module_[id].opcode() == Op::OpReturn || module_[id].opcode() == Op::OpReturnValue) {
            for (const NameId result : operands_.results()) {
                speller.addUse(result);
            }
        }
        if (module_[id].opcode() == Op::OpReturn && respellStoreOfResult()) {
            speller.recipe.pieces.clear();
        }
        append({.kind = StatementKind::Jump, .uses = speller.uses, .recipe = keep(speller.recipe), .origin = id});
    }

    Program& program_;
    const spirv::Module& module_;
    const Operands operands_;
    BlockId block_;
};

} // namespace

bool isWithinLimits(const spirv::Function& function) {
    return function.blockCount <= mostBlocks && function.last.index - function.first.index <= mostInstructions;
}

Program readProgram(const spirv::Module& module, spirv::FunctionId function, const Numbering& numbering) {
    const spirv::Function& input = module[function];
    if (input.blockCount == 0) {
        throw module.errorAt(input.first, "this function has no body");
    }
    if (!isWithinLimits(input)) {
        throw module.errorAt(input.first,
                             fmt::format("a textbook's program may have at most {} blocks and {} instructions",
                                         mostBlocks, mostInstructions));
    }
    Program program{.module = &module, .function = function, .blocks = readBlocks(module, function)};
    StatementReader(program).read();
    numbering.applyTo(program);
    return program;
}

} // namespace phiscope::course
