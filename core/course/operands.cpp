#include "core/course/operands.h"

#include "core/course/read_blocks.h"
#include "core/course/spelling.h"
#include "core/spirv/program_kind.h"
#include "core/spirv/variables.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace phiscope::course {
namespace {

using spv::Op;

/// A longer expression is cut into several statements, which also bounds how many registers one needs.
constexpr std::uint32_t mostOperations = 5;

bool isOpaqueType(const spirv::Instruction* type) {
    return type != nullptr &&
           (type->opcode() == Op::OpTypeImage || type->opcode() == Op::OpTypeSampler ||
            type->opcode() == Op::OpTypeSampledImage || type->opcode() == Op::OpTypeAccelerationStructureKHR ||
            type->opcode() == Op::OpTypeRayQueryKHR);
}

bool isPointerType(const spirv::Instruction* type) {
    return type != nullptr && type->opcode() == Op::OpTypePointer;
}

/// Zero unless it is a pointer to a function's own memory that holds plain data.
spirv::Id localPointee(const spirv::Module& module, const spirv::Instruction& instruction) {
    const spirv::Instruction* type = module.find(instruction.type());
    const bool isLocal =
        isPointerType(type) && type->operand(0) == static_cast<spirv::Word>(spv::StorageClass::Function);
    return isLocal && !isOpaqueType(module.find(type->operand(1))) ? type->operand(1) : 0;
}

/// Composites, conversions, arithmetic, comparisons and bits have runs of opcodes.
bool isArithmetic(Op opcode) {
    return (opcode >= Op::OpVectorExtractDynamic && opcode <= Op::OpTranspose) ||
           (opcode >= Op::OpConvertFToU && opcode <= Op::OpBitCount);
}

bool hasValue(const spirv::Module& module, const spirv::Instruction& instruction) {
    const spirv::Instruction* type = module.find(instruction.type());
    return instruction.result() != 0 && type != nullptr && type->opcode() != Op::OpTypeVoid;
}

} // namespace

bool isAccessChain(const spirv::Instruction& instruction) {
    return instruction.opcode() == Op::OpAccessChain || instruction.opcode() == Op::OpInBoundsAccessChain;
}

Operands::Operands(Program& program)
    : program_(program), module_(*program.module),
      isThreeAddressCode_(spirv::programKindOf(module_) == spirv::ProgramKind::ThreeAddressCode) {
    findVariables();
    findResults();
    countUsers();
    for (auto id = module_[program.function].first; !module_.blockOf(id); ++id.index) {
        const spirv::Instruction* type = module_.find(module_[id].type());
        if (module_[id].opcode() == Op::OpFunctionParameter && !isPointerType(type) && !isOpaqueType(type)) {
            addTemporary(id);
        }
    }
    for (const BlockId block : program.allBlocks()) {
        chooseInlined(block);
    }
}

NameId Operands::variableAt(spirv::Id pointer) const {
    const auto found = variables_.find(pointer);
    return found == variables_.end() ? NameId() : found->second;
}

NameId Operands::temporaryFor(spirv::Id value) const {
    const auto found = temporaries_.find(value);
    return found == temporaries_.end() ? NameId() : found->second;
}

std::vector<spirv::InstructionId> Operands::instructionsOf(BlockId block) const {
    std::vector<spirv::InstructionId> instructions;
    for (const spirv::BlockId covered : program_[block].covers) {
        for (spirv::InstructionId id = module_[covered].first; id < module_[covered].terminator; ++id.index) {
            if (!isScaffolding(module_, module_[id])) {
                instructions.push_back(id);
            }
        }
    }
    instructions.push_back(module_[program_[block].covers.back()].terminator);
    return instructions;
}

/// As in the textbooks, a variable whose address is handed on stays in memory.
void Operands::findVariables() {
    const spirv::Function& function = module_[program_.function];
    std::vector<spirv::InstructionId> declarations;
    std::unordered_map<spirv::Id, spirv::Id> bases;
    std::unordered_set<spirv::Id> escaping;
    for (spirv::InstructionId id = function.first; id <= function.last; ++id.index) {
        const spirv::Instruction& instruction = module_[id];
        const Op opcode = instruction.opcode();
        if ((opcode == Op::OpVariable || opcode == Op::OpFunctionParameter) &&
            localPointee(module_, instruction) != 0) {
            declarations.push_back(id);
            bases[instruction.result()] = instruction.result();
        } else if (!isScaffolding(module_, instruction)) {
            bool isAddress = opcode == Op::OpLoad || opcode == Op::OpStore || isAccessChain(instruction);
            forEachId(instruction, [&](spirv::Id operand) {
                const auto base = bases.find(operand);
                if (!std::exchange(isAddress, false) && base != bases.end()) {
                    escaping.insert(base->second);
                }
            });
            if (isAccessChain(instruction) && bases.contains(instruction.operand(0))) {
                bases.emplace(instruction.result(), bases.at(instruction.operand(0)));
            }
        }
    }
    std::map<std::string, std::uint32_t> namesakes;
    for (const spirv::InstructionId id : declarations) {
        if (!escaping.contains(module_[id].result())) {
            const std::string stem = nameOfId(module_, module_[id].result());
            const std::uint32_t count = ++namesakes[stem];
            variables_[module_[id].result()] =
                program_.add({.kind = NameKind::Variable,
                              .text = count > 1 ? fmt::format("{}#{}", stem, count) : stem,
                              .type = localPointee(module_, module_[id]),
                              .variable = NameId(program_.names.size()),
                              .origin = id,
                              .stem = stem});
        }
    }
    for (const auto& [pointer, base] : bases) {
        if (const NameId variable = variableAt(base)) {
            variables_[pointer] = variable;
        }
    }
}

/// GLSL's compilers pass every argument by its address, so only the callers tell an `out` parameter from an `in` one:
/// for the latter they hand over a local variable that they do nothing else with but set it.
void Operands::findResults() {
    const spirv::Function& callee = module_[program_.function];
    std::set<NameId> results;
    std::map<spirv::FunctionId, std::unordered_set<spirv::Id>> onlyHandedOver;
    const auto isOnlyHandedOver = [&](spirv::FunctionId caller, spirv::Id pointer) {
        const auto [known, isNew] = onlyHandedOver.try_emplace(caller);
        if (isNew) {
            for (const spirv::LocalVariable& local : spirv::localVariablesOf(module_, caller)) {
                if (std::ranges::count(local.accesses, true, &spirv::VariableAccess::reads) == 1) {
                    known->second.insert(module_[local.declaration].result());
                }
            }
        }
        return known->second.contains(pointer);
    };
    std::vector<NameId> parameters;
    for (auto id = callee.first; !module_.blockOf(id); ++id.index) {
        if (module_[id].opcode() == Op::OpFunctionParameter) {
            parameters.push_back(variableAt(module_[id].result()));
        }
    }
    for (spirv::InstructionId id(0); !parameters.empty() && id.index < module_.instructions().size(); ++id.index) {
        if (module_[id].opcode() != Op::OpFunctionCall || module_[id].operand(0) != callee.id) {
            continue;
        }
        for (std::size_t at = 0; at < parameters.size(); ++at) {
            if (parameters[at] && !isOnlyHandedOver(module_.functionOf(id), module_[id].operand(at + 1))) {
                results.insert(parameters[at]);
            }
        }
    }
    results_.assign(results.begin(), results.end());
}

void Operands::countUsers() {
    for (const BlockId block : program_.allBlocks()) {
        for (const spirv::InstructionId id : instructionsOf(block)) {
            forEachId(module_[id], [&](spirv::Id operand) {
                Users& users = users_[operand];
                // A phi reads on an edge, which is no place in its block.
                users.areScattered |= module_[id].opcode() == Op::OpPhi || (users.block && users.block != block);
                users.block = block;
                ++users.count;
            });
        }
    }
}

/// No register holds a pointer or an image, so each user gets it anew.
bool Operands::cannotBeHeld(const spirv::Instruction& instruction) const {
    const spirv::Instruction* type = module_.find(instruction.type());
    const bool isAddress = isAccessChain(instruction) || instruction.opcode() == Op::OpImageTexelPointer ||
                           (instruction.opcode() == Op::OpCopyObject && isPointerType(type));
    return isAddress || (isOpaqueType(type) && instruction.opcode() != Op::OpPhi);
}

void Operands::addTemporary(spirv::InstructionId definition) {
    const spirv::Instruction& instruction = module_[definition];
    temporaries_[instruction.result()] = program_.add({.kind = NameKind::Temporary,
                                                       .text = nameOfId(module_, instruction.result()),
                                                       .type = instruction.type(),
                                                       .origin = definition});
}

/// An inlined result is computed when its statement runs, so it must not be moved past what would change it. The block
/// is read backwards, which finds each statement before its parts.
void Operands::chooseInlined(BlockId block) {
    /// The statements that a result is a part of.
    struct Hosts {
        std::size_t last = 0;
        bool areSeveral = false;
        bool areElsewhere = false;
    };
    const std::vector<spirv::InstructionId> instructions = instructionsOf(block);
    std::unordered_map<spirv::Id, Hosts> hostsOf;
    std::map<NameId, std::size_t> nextStore;
    std::vector<std::uint32_t> operations(instructions.size());
    std::size_t nextStatement = instructions.size();
    std::vector<spirv::InstructionId> temporaries;
    for (std::size_t at = instructions.size(); at-- > 0;) {
        const spirv::Instruction& instruction = module_[instructions[at]];
        const Op opcode = instruction.opcode();
        if (opcode == Op::OpVariable || opcode == Op::OpUndef) {
            continue;
        }
        const Users users = users_[instruction.result()];
        Hosts hosts = hostsOf[instruction.result()];
        hosts.areSeveral |= users.count > 1;
        hosts.areElsewhere |= users.areScattered || users.block != block;
        const NameId accessed =
            opcode == Op::OpLoad || opcode == Op::OpStore ? variableAt(instruction.operand(0)) : NameId();
        bool isPart = hasValue(module_, instruction) && !hosts.areElsewhere && opcode != Op::OpPhi;
        if (cannotBeHeld(instruction)) {
            isPart = true;
        } else if (accessed) {
            const bool isWhole = module_.definition(instruction.operand(0)) == program_[accessed].origin;
            isPart &=
                (isWhole || !hosts.areSeveral) && (!nextStore.contains(accessed) || nextStore[accessed] >= hosts.last);
        } else {
            isPart &= !hosts.areSeveral && operations[hosts.last] < mostOperations &&
                      module_.name(instruction.result()).empty() &&
                      (isArithmetic(opcode) || nextStatement >= hosts.last);
        }
        if (isPart) {
            inlined_.insert(instruction.result());
        } else {
            hosts = {.last = at};
            nextStatement = at;
            if (hasValue(module_, instruction)) {
                temporaries.push_back(instructions[at]);
            }
        }
        if (isPart && !accessed && !isArithmetic(opcode) && !cannotBeHeld(instruction)) {
            nextStatement = std::min(nextStatement, hosts.last);
        }
        const bool isOperation = hasValue(module_, instruction) && opcode != Op::OpLoad && !cannotBeHeld(instruction);
        operations[hosts.last] += isOperation ? 1 : 0;
        if (accessed && opcode == Op::OpStore) {
            nextStore[accessed] = at;
        }
        forEachId(instruction, [&](spirv::Id operand) {
            Hosts& inherited = hostsOf[operand];
            inherited.last = std::max(inherited.last, hosts.last);
            inherited.areSeveral |= hosts.areSeveral;
            inherited.areElsewhere |= hosts.areElsewhere;
        });
    }
    std::for_each(temporaries.rbegin(), temporaries.rend(), [this](spirv::InstructionId id) { addTemporary(id); });
}

} // namespace phiscope::course
