#include "core/spirv/operand_text.h"

#include "core/spirv/tools.h"

#include <algorithm>
#include <array>

namespace phiscope::spirv {
namespace {

std::vector<std::string> splitOperands(std::string_view line) {
    std::vector<std::string> pieces(1);
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (!quoted && (line[at] == ' ' || line[at] == '\n')) {
            pieces.emplace_back();
            continue;
        }
        pieces.back() += line[at];
        if (line[at] == '\\' && at + 1 < line.size()) {
            pieces.back() += line[++at];
        } else if (line[at] == '"') {
            quoted = !quoted;
        }
    }
    std::erase(pieces, "");
    return pieces;
}

constexpr Word firstWordOf(spv::Op opcode, Word count) {
    return (count << spv::WordCountShift) | static_cast<Word>(opcode);
}

/// SPIRV-Tools disassembles only whole modules, so it gets one of an instruction and, in `context` instructions before
/// it, what its grammar depends on. Gives nothing if it fails.
std::vector<std::string> disassembleLast(std::span<const Word> instructions, std::size_t context = 0) {
    std::vector<Word> words{spv::MagicNumber, (1U << 16U) | (newestMinor << 8U), 0, maxIdBound, 0};
    words.insert(words.end(), instructions.begin(), instructions.end());
    ToolsText printed;
    ToolsDiagnostic failure;
    if (spvBinaryToText(ToolsContext().get(), words.data(), words.size(), SPV_BINARY_TO_TEXT_OPTION_NO_HEADER,
                        printed.out(), failure.out()) != SPV_SUCCESS) {
        return {};
    }
    std::string_view line(printed->str, printed->length);
    for (; context > 0; --context) {
        line.remove_prefix(line.find('\n') + 1);
    }
    return splitOperands(line);
}

std::vector<std::string> disassembleIn(const Module& module, const Instruction& instruction) {
    std::vector<Word> words;
    std::size_t context = 0;
    const auto append = [&](std::span<const Word> more) { words.insert(words.end(), more.begin(), more.end()); };
    const auto addContext = [&](Id needed) {
        if (const Instruction* definition = module.find(needed); definition != nullptr) {
            append(definition->words());
            ++context;
        }
    };
    const spv::Op opcode = instruction.opcode();
    if (opcode == spv::Op::OpConstant || opcode == spv::Op::OpSpecConstant) {
        addContext(instruction.type());
    } else if (isExtInst(opcode)) {
        addContext(instruction.operand(0));
    } else if (const Instruction* selector = module.find(instruction.operand(0));
               opcode == spv::Op::OpSwitch && selector != nullptr) {
        addContext(selector->type());
        append(std::array{firstWordOf(spv::Op::OpUndef, 3), selector->type(), selector->result()});
        ++context;
    }
    append(instruction.words());
    return disassembleLast(words, context);
}

/// The name of an instruction's last word.
std::string nameOfLastWord(std::span<const Word> instruction) {
    const std::vector<std::string> pieces = disassembleLast(instruction);
    return pieces.empty() ? std::to_string(instruction.back()) : pieces.back();
}

} // namespace

std::vector<std::string> spellOperands(const Module& module, InstructionId id) {
    const Instruction& instruction = module[id];
    const auto kinds = instruction.operandKinds();
    std::vector<std::string> pieces;
    if (std::ranges::any_of(kinds, [](WordKind kind) { return kind != WordKind::Id; })) {
        pieces = disassembleIn(module, instruction);
        const std::size_t skipped = 1 + (instruction.result() != 0 ? 2 : 0) + (instruction.type() != 0 ? 1 : 0);
        pieces.erase(pieces.begin(), pieces.begin() + static_cast<std::ptrdiff_t>(std::min(skipped, pieces.size())));
    }
    if (pieces.empty()) {
        for (std::size_t at = 0; at < kinds.size(); ++at) {
            pieces.push_back((kinds[at] == WordKind::Id ? "%" : "!") + std::to_string(instruction.operands()[at]));
        }
    }
    return pieces;
}

std::string enumerantName(spv::StorageClass storage) {
    return nameOfLastWord(std::array<Word, 3>{firstWordOf(spv::Op::OpTypeForwardPointer, 3), 1, Word(storage)});
}

std::string enumerantName(spv::BuiltIn builtIn) {
    return nameOfLastWord(
        std::array<Word, 4>{firstWordOf(spv::Op::OpDecorate, 4), 1, Word(spv::Decoration::BuiltIn), Word(builtIn)});
}

// The grammar names the rest only where they are literals, so their names are listed here.

std::string enumerantName(spv::GroupOperation operation) {
    constexpr std::array names = {"Reduce", "InclusiveScan", "ExclusiveScan", "ClusteredReduce"};
    const auto index = static_cast<Word>(operation);
    return index < names.size() ? names[index] : std::to_string(index);
}

std::string enumerantName(spv::Scope scope) {
    constexpr std::array names = {"CrossDevice", "Device",      "Workgroup",    "Subgroup",
                                  "Invocation",  "QueueFamily", "ShaderCallKHR"};
    const auto index = static_cast<Word>(scope);
    return index < names.size() ? names[index] : std::to_string(index);
}

std::string enumerantName(spv::MemorySemanticsMask semantics) {
    constexpr auto names = std::to_array<std::string_view>(
        {"", "Acquire", "Release", "AcquireRelease", "SequentiallyConsistent", "", "UniformMemory", "SubgroupMemory",
         "WorkgroupMemory", "CrossWorkgroupMemory", "AtomicCounterMemory", "ImageMemory", "OutputMemory",
         "MakeAvailable", "MakeVisible", "Volatile"});
    std::string text;
    for (Word bit = 0; bit < 32; ++bit) {
        if (((static_cast<Word>(semantics) >> bit) & 1U) == 0) {
            continue;
        }
        text += text.empty() ? "" : "|";
        text += bit < names.size() && !names[bit].empty() ? std::string(names[bit]) : std::to_string(1U << bit);
    }
    return text.empty() ? "Relaxed" : text;
}

} // namespace phiscope::spirv
