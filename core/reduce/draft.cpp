#include "core/reduce/draft.h"

#include "core/eval/numbers.h"
#include "core/gpu/reflect/types.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace phiscope::reduce {

Statement Statement::of(const spirv::Instruction& instruction) {
    Statement statement{instruction.opcode(),
                        instruction.type(),
                        instruction.result(),
                        {instruction.operands().begin(), instruction.operands().end()}};
    for (const spirv::WordKind kind : instruction.operandKinds()) {
        statement.isId.push_back(kind == spirv::WordKind::Id);
    }
    return statement;
}

Statement Statement::withIds(spv::Op opcode, spirv::Id type, spirv::Id result, Words ids) {
    std::vector<bool> isId(ids.size(), true);
    return {opcode, type, result, std::move(ids), std::move(isId)};
}

Statement* Block::merge() {
    Statement* last = body.size() >= 2 ? &body[body.size() - 2] : nullptr;
    return last != nullptr && (last->opcode == spv::Op::OpSelectionMerge || last->opcode == spv::Op::OpLoopMerge)
               ? last
               : nullptr;
}

Draft::Draft(const spirv::Module& module) : module_(module), bound_(module.idBound()) {
    using enum spv::Op;
    // Labels, ends and what stands between functions or blocks have no copy.
    std::vector<bool> isCopied;
    bool isOpen = false;
    for (const spirv::Instruction& instruction : module.instructions()) {
        const spv::Op opcode = instruction.opcode();
        isCopied.push_back(true);
        if (opcode == OpFunction) {
            functions.push_back({{Statement::of(instruction)}});
        } else if (functions.empty()) {
            globals.push_back(Statement::of(instruction));
        } else if (opcode == OpFunctionParameter) {
            functions.back().head.push_back(Statement::of(instruction));
        } else if (opcode == OpLabel) {
            functions.back().blocks.push_back({instruction.result()});
            isCopied.back() = false;
            isOpen = true;
        } else if (isOpen) {
            functions.back().blocks.back().body.push_back(Statement::of(instruction));
            const spirv::InstructionId id(isCopied.size() - 1);
            isOpen = module[module.blockOf(id)].terminator != id;
        } else {
            isCopied.back() = false;
        }
    }
    forEachStatement([&](Statement& statement) {
        while (!isCopied[copies_.size()]) {
            copies_.push_back(nullptr);
        }
        copies_.push_back(&statement);
    });
    for (const Statement& global : globals) {
        const bool isConstant = global.opcode >= OpConstantTrue && global.opcode <= OpConstantNull;
        if (isConstant && module.decorations(global.result).empty()) {
            constants_.try_emplace({global.opcode, global.type, global.operands}, global.result);
        }
    }
}

spirv::Id Draft::intern(spv::Op opcode, spirv::Id type, Words operands) {
    spirv::Id& id = constants_[{opcode, type, operands}];
    if (id == 0) {
        id = newId();
        std::vector<bool> isId(operands.size(), opcode == spv::Op::OpConstantComposite);
        globals.push_back({opcode, type, id, std::move(operands), std::move(isId)});
    }
    return id;
}

spirv::Id Draft::constant(spirv::Id type, std::span<const std::uint64_t>& bits) {
    using enum spv::Op;
    const spirv::Instruction& declared = gpu::definitionOf(module_, type);
    if (const auto count = gpu::elementCount(module_, type); count || declared.opcode() == OpTypeStruct) {
        Words parts;
        for (std::size_t at = 0; at < count.value_or(declared.operands().size()); ++at) {
            parts.push_back(constant(declared.operand(count ? 0 : at), bits));
        }
        return intern(OpConstantComposite, type, std::move(parts));
    }
    if (bits.empty()) {
        return nullConstant(type);
    }
    std::uint64_t number = bits.front();
    bits = bits.subspan(1);
    if (declared.opcode() == OpTypeBool) {
        return intern(number != 0 ? OpConstantTrue : OpConstantFalse, type, {});
    }
    if (declared.opcode() == OpTypeInt && declared.operand(1) != 0) {
        number = static_cast<std::uint64_t>(eval::signExtend(number, declared.operand(0)));
    }
    Words literal{static_cast<spirv::Word>(number), static_cast<spirv::Word>(number >> 32U)};
    literal.resize(declared.operand(0) > 32 ? 2 : 1);
    return intern(OpConstant, type, std::move(literal));
}

void Draft::applyReplacements() {
    forEachStatement([&](Statement& statement) {
        // What describes an id goes with it, and does not pass to the one that takes its place.
        if (statement.opcode == spv::Op::OpName || statement.opcode == spv::Op::OpDecorate) {
            return;
        }
        statement.forEachId([&](spirv::Id& id) {
            // Edits that were each sound alone can make a cycle together.
            for (std::size_t steps = 0; steps <= replacements_.size() && replacements_.contains(id); ++steps) {
                id = replacements_.at(id);
            }
        });
    });
    replacements_.clear();
}

void Draft::applyDroppedMembers() {
    using enum spv::Op;
    if (droppedMembers_.empty()) {
        return;
    }
    const auto renumbered = [&](spirv::Id structure, spirv::Word member) {
        const std::set<spirv::Word>& dropped = droppedMembers_[structure];
        return member - static_cast<spirv::Word>(std::distance(dropped.begin(), dropped.lower_bound(member)));
    };
    for (Statement& global : globals) {
        if (global.opcode == OpMemberName || global.opcode == OpMemberDecorate ||
            global.opcode == OpMemberDecorateString) {
            global.opcode = droppedMembers_[global.operands[0]].contains(global.operands[1]) ? OpNop : global.opcode;
            global.operands[1] = renumbered(global.operands[0], global.operands[1]);
        } else if (global.opcode == OpTypeStruct) {
            const std::set<spirv::Word>& dropped = droppedMembers_[global.result];
            std::for_each(dropped.rbegin(), dropped.rend(),
                          [&](spirv::Word member) { global.operands.erase(global.operands.begin() + member); });
        }
    }
    for (Function& function : functions) {
        for (Block& block : function.blocks) {
            for (Statement& statement : block.body) {
                forEachMemberPicked(module_, statement.opcode, Words(statement.operands),
                                    [&](spirv::Id structure, std::size_t at, spirv::Word member) {
                                        const std::uint64_t number = renumbered(structure, member);
                                        std::span bits(&number, 1);
                                        spirv::Word& operand = statement.operands[at];
                                        operand = statement.isId[at]
                                                      ? constant(gpu::definitionOf(module_, operand).type(), bits)
                                                      : static_cast<spirv::Word>(number);
                                    });
            }
        }
    }
}

void Draft::applyAnnotations() {
    // GCC 12's deque moves its elements onto themselves, which empties them, to make room for an empty range.
    if (annotations_.empty()) {
        return;
    }
    const auto first = std::ranges::find(globals, spv::Op::OpDecorate, &Statement::opcode);
    globals.insert(first, annotations_.begin(), annotations_.end());
    annotations_.clear();
}

Words Draft::words() const {
    Words words(module_.words().begin(), module_.words().begin() + spirv::headerWords);
    words[3] = bound_;
    const auto write = [&](const Statement& statement) {
        const std::size_t start = words.size();
        words.push_back(static_cast<spirv::Word>(statement.opcode));
        for (const spirv::Id id : {statement.type, statement.result}) {
            if (id != 0) {
                words.push_back(id);
            }
        }
        words.insert(words.end(), statement.operands.begin(), statement.operands.end());
        words[start] |= static_cast<spirv::Word>(words.size() - start) << spv::WordCountShift;
    };
    std::ranges::for_each(globals, write);
    for (const Function& function : functions) {
        std::ranges::for_each(function.head, write);
        for (const Block& block : function.blocks) {
            write({spv::Op::OpLabel, 0, block.label});
            std::ranges::for_each(block.body, write);
        }
        write({spv::Op::OpFunctionEnd});
    }
    return words;
}

void forEachMemberPicked(const spirv::Module& module, spv::Op opcode, std::span<const spirv::Word> operands,
                         const std::function<void(spirv::Id, std::size_t, spirv::Word)>& visit) {
    using enum spv::Op;
    if (opcode == OpArrayLength) {
        visit(gpu::pointeeType(module, operands[0]), 1, operands[1]);
    }
    if (opcode != OpAccessChain && opcode != OpInBoundsAccessChain && opcode != OpPtrAccessChain) {
        return;
    }
    spirv::Id type = gpu::pointeeType(module, operands[0]);
    for (std::size_t at = opcode == OpPtrAccessChain ? 2 : 1; at < operands.size(); ++at) {
        const spirv::Instruction& whole = gpu::definitionOf(module, type);
        spirv::Word member = 0;
        if (whole.opcode() == OpTypeStruct) {
            member = static_cast<spirv::Word>(gpu::constantValue(module, operands[at]).value_or(0));
            visit(type, at, member);
        }
        type = whole.operand(member);
    }
}

bool hasEffect(const spirv::Module& module, const Statement& statement) {
    using enum spv::Op;
    const spv::Op opcode = statement.opcode;
    if (spirv::isExtInst(opcode)) {
        return gpu::definitionOf(module, statement.operands[0]).string(0) != "GLSL.std.450" ||
               statement.operands[1] == GLSLstd450Modf || statement.operands[1] == GLSLstd450Frexp;
    }
    return opcode == OpFunctionCall || (opcode > OpAtomicLoad && opcode <= OpAtomicXor) || opcode == OpAtomicFAddEXT ||
           opcode == OpAtomicFMinEXT || opcode == OpAtomicFMaxEXT || opcode == OpRayQueryProceedKHR ||
           opcode == OpReportIntersectionKHR;
}

} // namespace phiscope::reduce
