#include "core/course/rewrite.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace phiscope::course {
namespace {

using spirv::Id;
using spirv::Word;
using spv::Op;
using ModuleWords = std::vector<Word>;

void writeWords(ModuleWords& to, Op opcode, std::initializer_list<Word> operands) {
    to.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | static_cast<Word>(opcode));
    to.insert(to.end(), operands);
}

void copyWords(ModuleWords& to, const spirv::Instruction& instruction) {
    to.insert(to.end(), instruction.words().begin(), instruction.words().end());
}

/// The ids, types and constants that the new functions need.
class Additions {
public:
    explicit Additions(const spirv::Module& module) : bound_(module.idBound()) {
        for (const spirv::Instruction& instruction : module.instructions()) {
            if (instruction.opcode() == Op::OpTypePointer && instruction.operand(0) == functionStorage) {
                pointers_.try_emplace(instruction.operand(1), instruction.result());
            }
        }
    }

    static constexpr Word functionStorage = static_cast<Word>(spv::StorageClass::Function);

    Id newId() { return bound_++; }
    Id bound() const { return bound_; }
    const ModuleWords& declarations() const { return declarations_; }

    Id pointerTo(Id type) {
        const auto [known, isNew] = pointers_.try_emplace(type, bound_);
        if (isNew) {
            writeWords(declarations_, Op::OpTypePointer, {newId(), functionStorage, type});
        }
        return known->second;
    }

    Id undefined(Id type) {
        const auto [known, isNew] = undefined_.try_emplace(type, bound_);
        if (isNew) {
            writeWords(declarations_, Op::OpUndef, {type, newId()});
        }
        return known->second;
    }

private:
    Id bound_;
    std::unordered_map<Id, Id> pointers_;
    std::unordered_map<Id, Id> undefined_;
    ModuleWords declarations_;
};

/// A statement's instructions stay as they are. They find a variable where they always did, having been given its
/// value just before, and what they leave there is moved on just after.
class FunctionWriter {
public:
    FunctionWriter(const Program& program, Additions& additions, std::set<Id>& kept)
        : program_(program), module_(*program.module), additions_(additions), kept_(kept) {
        for (const Block& block : program.blocks) {
            labels_.push_back(block.covers.empty() ? additions.newId() : keep(module_[block.covers.front()].label));
        }
        for (const Statement& statement : program.statements) {
            if (!statement.isRemoved && statement.target) {
                cellOf(statement.target);
            }
        }
    }

    void write(ModuleWords& to) {
        for (const BlockId block : program_.allBlocks()) {
            if (block != BlockId(0)) {
                writeWords(body_, Op::OpLabel, {labels_[block.index]});
            }
            writePhis(block);
            for (const StatementId id : program_.statementsOf(block)) {
                writeStatement(program_[id]);
            }
        }
        const spirv::Function& function = module_[program_.function];
        for (spirv::InstructionId id = function.first; id < function.last; ++id.index) {
            const Op opcode = module_[id].opcode();
            if (opcode == Op::OpFunction || opcode == Op::OpFunctionParameter || opcode == Op::OpVariable ||
                id == module_[function.firstBlock].first) {
                keep(module_[id].result());
                copyWords(to, module_[id]);
            }
        }
        to.insert(to.end(), cells_.begin(), cells_.end());
        to.insert(to.end(), body_.begin(), body_.end());
        writeWords(to, Op::OpFunctionEnd, {});
    }

private:
    Id keep(Id id) {
        kept_.insert(id);
        return id;
    }

    NameId homeOf(NameId name) const { return program_[name].home ? program_[name].home : name; }

    Id newCell(Id type) {
        const Id pointer = additions_.pointerTo(type);
        const Id cell = additions_.newId();
        writeWords(cells_, Op::OpVariable, {pointer, cell, Additions::functionStorage});
        return cell;
    }

    /// A register is a variable for each type that it holds.
    Id cellOf(NameId name) {
        Id& cell = cellsByHome_[homeOf(name)][program_[name].type];
        cell = cell != 0 ? cell : newCell(program_[name].type);
        return cell;
    }

    Id load(Id type, Id pointer) {
        const Id value = additions_.newId();
        writeWords(body_, Op::OpLoad, {type, value, pointer});
        return value;
    }

    Id valueOf(NameId id) {
        const Name& name = program_[id];
        if (name.kind != NameKind::Constant) {
            return load(name.type, cellOf(id));
        }
        const bool isUndefined = !name.origin || module_[name.origin].opcode() == Op::OpUndef;
        return isUndefined ? additions_.undefined(name.type) : module_[name.origin].result();
    }

    /// Writing a register destroys what it held in any other type, or a wrong allocation could go unnoticed.
    void assign(NameId target, Id value) {
        for (const auto& [type, cell] : cellsByHome_[homeOf(target)]) {
            writeWords(body_, Op::OpStore, {cell, type == program_[target].type ? value : additions_.undefined(type)});
        }
    }

    /// A phi has a cell of its own, which each predecessor fills and the phi empties.
    Id inboxOf(StatementId phi) {
        Id& cell = inboxes_[phi];
        cell = cell != 0 ? cell : newCell(program_[program_[phi].target].type);
        return cell;
    }

    void writePhis(BlockId block) {
        for (const StatementId phi : program_.phisOf(block)) {
            assign(program_[phi].target, load(program_[program_[phi].target].type, inboxOf(phi)));
        }
    }

    void fillInboxes(BlockId from) {
        for (const Exit& exit : program_[from].exits) {
            const std::size_t source = program_.sourceIndex(from, exit.to);
            for (const StatementId phi : program_.phisOf(exit.to)) {
                const Id value = valueOf(program_[phi].uses[source]);
                writeWords(body_, Op::OpStore, {inboxOf(phi), value});
            }
        }
    }

    void writeStatement(const Statement& statement) {
        if (statement.kind == StatementKind::Phi) {
            return;
        }
        if (statement.kind == StatementKind::Copy) {
            assign(statement.target, valueOf(statement.uses.front()));
            return;
        }
        std::unordered_map<Id, Id> newIds;
        if (statement.kind == StatementKind::Jump) {
            fillInboxes(statement.block);
            for (const Exit& exit : program_[statement.block].exits) {
                newIds[exit.target] = labels_[exit.to.index];
            }
        }
        if (!statement.recipe) {
            writeWords(body_, Op::OpBranch, {labels_[program_[statement.block].exits.front().to.index]});
            return;
        }
        const Recipe& recipe = program_[statement.recipe];
        for (std::size_t at = 0; at < recipe.inputs.size(); ++at) {
            const Id value = valueOf(statement.uses[at]);
            if (recipe.inputs[at].isPointer) {
                writeWords(body_, Op::OpStore, {recipe.inputs[at].id, value});
            } else {
                newIds[recipe.inputs[at].id] = value;
            }
        }
        for (const spirv::InstructionId part : recipe.parts) {
            writePart(module_[part], newIds);
        }
        if (statement.target && recipe.output.isPointer) {
            assign(statement.target, load(program_[statement.target].type, recipe.output.id));
        } else if (statement.target) {
            assign(statement.target, newIds.try_emplace(recipe.output.id, recipe.output.id).first->second);
        }
    }

    /// The first copy of an instruction keeps its id, and with that its decorations.
    void writePart(const spirv::Instruction& part, std::unordered_map<Id, Id>& newIds) {
        const std::size_t start = body_.size();
        copyWords(body_, part);
        const std::size_t firstOperand = body_.size() - part.operands().size();
        for (std::size_t at = 0; at < part.operands().size(); ++at) {
            if (part.operandKinds()[at] != spirv::WordKind::Id) {
                continue;
            }
            const spirv::Instruction* definition = module_.find(part.operand(at));
            if (const auto found = newIds.find(part.operand(at)); found != newIds.end()) {
                body_[firstOperand + at] = found->second;
            } else if (definition != nullptr && definition->opcode() == Op::OpUndef) {
                body_[firstOperand + at] = additions_.undefined(definition->type());
            }
        }
        if (part.result() != 0) {
            const Id id = kept_.contains(part.result()) ? additions_.newId() : keep(part.result());
            body_[start + (part.type() != 0 ? 2 : 1)] = newIds[part.result()] = id;
        }
    }

    const Program& program_;
    const spirv::Module& module_;
    Additions& additions_;
    /// The ids of the old functions that the new ones define too.
    std::set<Id>& kept_;
    std::vector<Id> labels_;
    std::map<NameId, std::map<Id, Id>> cellsByHome_;
    std::map<StatementId, Id> inboxes_;
    ModuleWords cells_;
    ModuleWords body_;
};

bool annotatesFirstOperand(Op opcode) {
    return opcode == Op::OpName || opcode == Op::OpDecorate || opcode == Op::OpDecorateId ||
           opcode == Op::OpDecorateString;
}

} // namespace

spirv::Module rewritten(const spirv::Module& module, std::span<const Program* const> programs) {
    Additions additions(module);
    std::set<Id> kept;
    std::map<spirv::FunctionId, ModuleWords> bodies;
    for (const Program* program : programs) {
        FunctionWriter(*program, additions, kept).write(bodies[program->function]);
    }
    const auto isGone = [&](Id id) {
        const spirv::InstructionId definition = module.definition(id);
        return definition && bodies.contains(module.functionOf(definition)) && !kept.contains(id);
    };
    ModuleWords words(module.words().begin(), module.words().begin() + spirv::headerWords);
    words[3] = additions.bound();
    for (spirv::InstructionId id(0); id.index < module.instructions().size(); ++id.index) {
        const spirv::FunctionId function = module.functionOf(id);
        if (function == spirv::FunctionId(0) && id == module[function].first) {
            words.insert(words.end(), additions.declarations().begin(), additions.declarations().end());
        }
        if (const auto body = bodies.find(function); body != bodies.end()) {
            words.insert(words.end(), body->second.begin(), body->second.end());
            id = module[function].last;
        } else if (!annotatesFirstOperand(module[id].opcode()) || !isGone(module[id].operand(0))) {
            copyWords(words, module[id]);
        }
    }
    return spirv::Module(std::move(words));
}

} // namespace phiscope::course
