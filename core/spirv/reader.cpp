#include "core/spirv/reader.h"

#include "core/base/reserve.h"
#include "core/spirv/branches.h"
#include "core/spirv/debug_info.h"
#include "core/spirv/tools.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::spirv {
namespace {

using spv::Op;

// Instructions of NonSemantic.Shader.DebugInfo.
constexpr Word debugGlobalVariable = 18;
constexpr Word debugDeclare = 28;
constexpr Word debugValue = 29;
constexpr Word debugFunctionDefinition = 101;
constexpr Word debugLine = 103;
constexpr Word debugNoLine = 104;

/// A group gives each of its decorations to each of its targets.
constexpr std::size_t mostSpreadDecorations = 65'536;
/// A name is printed at every use.
constexpr std::size_t longestName = 1024;

std::string nameIn(const Instruction& instruction, std::size_t index) {
    std::string name = instruction.string(index);
    std::size_t end = std::min(name.size(), longestName);
    // A cut inside a UTF-8 sequence would leave it invalid.
    while (end > 0 && (static_cast<unsigned char>(name[end]) & 0xC0U) == 0x80U) {
        --end;
    }
    name.resize(end);
    return name;
}

WordKind kindOf(spv_operand_type_t type) {
    switch (type) {
    case SPV_OPERAND_TYPE_TYPE_ID: return WordKind::ResultType;
    case SPV_OPERAND_TYPE_RESULT_ID: return WordKind::Result;
    case SPV_OPERAND_TYPE_ID:
    case SPV_OPERAND_TYPE_OPTIONAL_ID:
    case SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID:
    case SPV_OPERAND_TYPE_SCOPE_ID: return WordKind::Id;
    case SPV_OPERAND_TYPE_LITERAL_INTEGER:
    case SPV_OPERAND_TYPE_OPTIONAL_LITERAL_INTEGER: return WordKind::Number;
    case SPV_OPERAND_TYPE_LITERAL_STRING:
    case SPV_OPERAND_TYPE_OPTIONAL_LITERAL_STRING: return WordKind::String;
    default: return WordKind::Enumerant;
    }
}

/// What is wrong with a constant whose value has more or fewer words than its type. Empty for anything else.
std::string misfitOfConstant(const Module& module, std::span<const Word> words) {
    constexpr std::size_t wordsBeforeValue = 3;
    if (words.size() < wordsBeforeValue) {
        return {};
    }
    const auto opcode = static_cast<Op>(words[0] & spv::OpCodeMask);
    const Instruction* type = module.find(words[1]);
    if ((opcode != Op::OpConstant && opcode != Op::OpSpecConstant) || type == nullptr ||
        (type->opcode() != Op::OpTypeInt && type->opcode() != Op::OpTypeFloat)) {
        return {};
    }
    const std::size_t needed = (std::size_t{type->operand(0)} + 31) / 32;
    const std::size_t given = words.size() - wordsBeforeValue;
    return needed == given ? ""
                           : fmt::format("the {}-bit constant %{} has {} {} of value, where its type takes {}",
                                         type->operand(0), words[2], given, given == 1 ? "word" : "words", needed);
}

} // namespace

void Reader::read() {
    const auto& words = module_.words_;
    module_.kinds_.resize(words.size(), WordKind::Opcode);
    reserveTable(module_.instructions_, words.size() / 3);

    const auto onInstruction = [](void* reader, const spv_parsed_instruction_t* parsed) {
        return static_cast<Reader*>(reader)->add(*parsed) ? SPV_SUCCESS : SPV_REQUESTED_TERMINATION;
    };
    ToolsDiagnostic failure;
    spvBinaryParse(ToolsContext().get(), this, words.data(), words.size(), nullptr, onInstruction, failure.out());
    if (failure) {
        explainParseFailure(failure->error);
    }
    if (inFunction_ && module_.problems_.empty()) {
        report(module_.functions_.back().last, "the file is cut short: the last function has no OpFunctionEnd");
    }
}

bool Reader::add(const spv_parsed_instruction_t& parsed) {
    const InstructionId id(module_.instructions_.size());
    WordKind* kinds = &module_.kinds_[module_.parsedWords_];
    for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands)) {
        // Only the first word can be the result's type: OpSpecConstantOp and others name types as operands.
        const bool typeAsOperand = operand.type == SPV_OPERAND_TYPE_TYPE_ID && operand.offset != 1;
        const bool number = operand.type == SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER;
        const WordKind kind = typeAsOperand ? WordKind::Id : number ? WordKind::Number : kindOf(operand.type);
        std::fill_n(kinds + operand.offset, operand.num_words, kind);
    }
    const Instruction instruction(&module_.words_[module_.parsedWords_], kinds);
    if (const std::string excess = excessOf(instruction); !excess.empty()) {
        report(id, excess);
        return false;
    }
    module_.instructions_.push_back(instruction);
    module_.parsedWords_ += parsed.num_words;

    if (const Id result = parsed.result_id; result != 0) {
        if (result >= module_.definitions_.size()) {
            module_.definitions_.resize(result + 1);
        }
        if (module_.definitions_[result]) {
            const auto named = module_.text_.names.find(result);
            report(id, fmt::format("%{} is defined a second time, after line {}",
                                   named != module_.text_.names.end() ? named->second : std::to_string(result),
                                   module_.lineOf(module_.definitions_[result])));
        } else {
            module_.definitions_[result] = id;
        }
    }
    if (!inBlock_) {
        index(id);
    }
    indexDebugName(id);
    indexPosition(id);
    indexBody(id);
    return true;
}

/// The limit that an instruction passes, if any. Reading stops there, which shields the validator too.
std::string Reader::excessOf(const Instruction& instruction) {
    if (instruction.result() >= maxIdBound) {
        return fmt::format("the id {} is past SPIR-V's limit of {}", instruction.result(), maxIdBound - 1);
    }
    const Op opcode = instruction.opcode();
    if (opcode == Op::OpTypeArray || opcode == Op::OpTypeRuntimeArray || opcode == Op::OpTypeStruct) {
        std::uint32_t deepest = 0;
        for (const Id part : instruction.operands()) {
            const auto known = typeDepths_.find(part);
            deepest = std::max(deepest, known != typeDepths_.end() ? known->second : 0);
        }
        if ((typeDepths_[instruction.result()] = deepest + 1) > maxNesting) {
            return fmt::format("types nest deeper than the limit of {} levels", maxNesting);
        }
    } else if (opcode == Op::OpGroupDecorate || opcode == Op::OpGroupMemberDecorate) {
        const std::size_t targets = (instruction.operands().size() - 1) / (opcode == Op::OpGroupDecorate ? 1 : 2);
        spreadDecorations_ += targets * module_.decorations(instruction.operand(0)).size();
        if (spreadDecorations_ > mostSpreadDecorations) {
            return fmt::format("groups give out more decorations than the limit of {}", mostSpreadDecorations);
        }
    }
    return {};
}

void Reader::index(InstructionId id) {
    const Instruction& instruction = module_[id];
    switch (instruction.opcode()) {
    case Op::OpCapability: module_.capabilities_.push_back(static_cast<spv::Capability>(instruction.operand(0))); break;
    case Op::OpExtInstImport:
        if (instruction.string(0).starts_with("NonSemantic.Shader.DebugInfo")) {
            debugInfoSet_ = instruction.result();
        }
        break;
    case Op::OpName: module_.names_[instruction.operand(0)] = nameIn(instruction, 1); break;
    case Op::OpMemberName:
        module_.memberNames_[{instruction.operand(0), instruction.operand(1)}] = nameIn(instruction, 2);
        break;
    case Op::OpEntryPoint: {
        std::string name = instruction.string(2);
        const auto interface = instruction.operands().subspan(2 + wordsOfString(name));
        module_.entryPoints_.push_back({static_cast<spv::ExecutionModel>(instruction.operand(0)),
                                        instruction.operand(1),
                                        std::move(name),
                                        {interface.begin(), interface.end()},
                                        id});
        break;
    }
    default: indexDecoration(id);
    }
}

void Reader::indexDecoration(InstructionId id) {
    const Instruction& instruction = module_[id];
    const auto operands = instruction.operands();
    // Through groups a target may get a decoration twice, which would be invalid once they are spread.
    const auto add = [&](Id target, const Decoration& decoration) {
        const Decoration* known =
            hasGroups_ ? module_.findDecoration(target, decoration.kind, decoration.member) : nullptr;
        if (known == nullptr || !std::ranges::equal(known->operands, decoration.operands)) {
            module_.decorations_[target].push_back(decoration);
        }
    };
    const auto spread = [&](Id target, Word member) {
        const auto shared = module_.decorations(operands[0]);
        for (Decoration decoration : std::vector(shared.begin(), shared.end())) {
            decoration.member = member;
            add(target, decoration);
        }
    };
    const auto isGroup = [&](Id target) {
        return module_.find(target) != nullptr && module_.find(target)->opcode() == Op::OpDecorationGroup;
    };
    switch (instruction.opcode()) {
    case Op::OpDecorate:
    case Op::OpDecorateId:
    case Op::OpDecorateString:
        add(operands[0], {static_cast<spv::Decoration>(operands[1]), Decoration::noMember, operands.subspan(2), id});
        break;
    case Op::OpMemberDecorate:
    case Op::OpMemberDecorateString:
        add(operands[0], {static_cast<spv::Decoration>(operands[2]), operands[1], operands.subspan(3), id});
        break;
    case Op::OpDecorationGroup: hasGroups_ = true; break;
    case Op::OpGroupDecorate:
    case Op::OpGroupMemberDecorate: {
        const bool members = instruction.opcode() == Op::OpGroupMemberDecorate;
        for (std::size_t at = 1; at < operands.size(); at += members ? 2 : 1) {
            // A group applied to a group would double its decorations each time.
            if (isGroup(operands[0]) && !isGroup(operands[at])) {
                spread(operands[at], members ? instruction.operand(at + 1) : Decoration::noMember);
            }
        }
        break;
    }
    default: break;
    }
}

Word Reader::debugOperation(const Instruction& instruction) const {
    return instruction.opcode() == Op::OpExtInst && instruction.operand(0) == debugInfoSet_ ? instruction.operand(1)
                                                                                            : 0;
}

void Reader::indexDebugName(InstructionId id) {
    const Instruction& instruction = module_[id];
    const Word debug = debugOperation(instruction);
    const bool isGlobal = debug == debugGlobalVariable;
    const bool isWholeValue = debug == debugValue && instruction.operands().size() == 5;
    if (!isGlobal && !isWholeValue && debug != debugDeclare && debug != debugFunctionDefinition) {
        return;
    }
    const Instruction* description = isGlobal ? &instruction : module_.find(instruction.operand(2));
    const Instruction* name = description != nullptr ? module_.find(description->operand(2)) : nullptr;
    const Id named = instruction.operand(isGlobal ? 9 : 3);
    // A variable may hold a constant, which should not go by that variable's name everywhere.
    const bool isConstant = isWholeValue && !module_.blockOf(module_.definition(named));
    if (name != nullptr && name->opcode() == Op::OpString && !isConstant) {
        module_.names_.try_emplace(named, nameIn(*name, 0));
    }
}

void Reader::indexPosition(InstructionId id) {
    const Instruction& instruction = module_[id];
    const auto operandOf = [&](Id definition) {
        return module_.find(definition) != nullptr ? module_.find(definition)->operand(0) : 0;
    };
    auto& positions = module_.positions_;
    const Op opcode = instruction.opcode();
    const Word debug = debugOperation(instruction);
    if (opcode == Op::OpLine) {
        positions.emplace_back(id, SourcePosition{instruction.operand(0), instruction.operand(1)});
    } else if (debug == debugLine) {
        const Instruction* source = module_.find(instruction.operand(2));
        positions.emplace_back(
            id, SourcePosition{source != nullptr ? source->operand(2) : 0, operandOf(instruction.operand(3))});
    } else if (opcode == Op::OpNoLine || debug == debugNoLine || opcode == Op::OpFunctionEnd) {
        if (!positions.empty() && positions.back().second.line != 0) {
            positions.emplace_back(id, SourcePosition());
        }
    }
}

void Reader::indexBody(InstructionId id) {
    const Instruction& instruction = module_[id];
    const Op opcode = instruction.opcode();
    if (opcode == Op::OpFunction) {
        inBlock_ = false;
        if (inFunction_) {
            report(id, "a function starts before the one above it has its OpFunctionEnd");
        }
        module_.functions_.push_back({instruction.result(), id, id, BlockId(module_.blocks_.size()), 0});
        inFunction_ = true;
    }
    if (!inFunction_) {
        return;
    }
    Function& function = module_.functions_.back();
    function.last = id;
    if (opcode == Op::OpFunctionEnd) {
        inBlock_ = false;
        inFunction_ = false;
    } else if (opcode == Op::OpLabel) {
        module_.labelled_.resize(module_.definitions_.size());
        module_.labelled_[instruction.result()] = BlockId(module_.blocks_.size());
        module_.blocks_.push_back({instruction.result(), FunctionId(module_.functions_.size() - 1), id, id, {}});
        ++function.blockCount;
        inBlock_ = true;
    } else if (inBlock_ && !isDebugInfo(module_, instruction)) {
        // Whatever comes last is the terminator, so that those of future extensions need no list. Only debug
        // information may follow it.
        module_.blocks_.back().terminator = id;
        if (opcode == Op::OpSelectionMerge || opcode == Op::OpLoopMerge) {
            module_.blocks_.back().merge = id;
        }
    }
}

void Reader::explainParseFailure(const std::string& message) {
    const InstructionId id(module_.instructions_.size());
    const auto rest = module_.unparsedWords();
    const std::size_t wanted = rest.empty() ? 0 : rest[0] >> spv::WordCountShift;
    if (wanted > rest.size()) {
        report(id, fmt::format("the file is cut short: this instruction needs {} words and only {} are left", wanted,
                               rest.size()));
    } else if (const std::string misfit = misfitOfConstant(module_, rest.first(wanted)); !misfit.empty()) {
        report(id, misfit);
    } else {
        // A wrong count of words is wrong for any SPIRV-Tools.
        const bool unknownWord = message.starts_with("Invalid") && wanted != 0 &&
                                 !message.starts_with("Invalid instruction") &&
                                 message.find(" Id") == std::string::npos;
        report(id, unknownWord ? message + "." + newerToolsHint() : message);
    }
}

void Reader::report(InstructionId id, const std::string& message) {
    module_.problems_.push_back(module_.errorAt(id, message).diagnostic());
}

} // namespace phiscope::spirv
