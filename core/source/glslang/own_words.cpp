#include "core/source/glslang/own_words.h"

#include "core/source/dialect.h"
#include "core/spirv/module.h"

#include <algorithm>

namespace phiscope::source {
namespace {

using spirv::Word;

void appendWithString(std::vector<Word>& words, spv::Op opcode, std::span<const Word> before, std::string_view text) {
    const std::size_t size = 1 + before.size() + spirv::wordsOfString(text);
    words.push_back(static_cast<Word>(size << spv::WordCountShift) | static_cast<Word>(opcode));
    words.insert(words.end(), before.begin(), before.end());
    const std::size_t start = words.size();
    words.resize(start + spirv::wordsOfString(text));
    std::ranges::copy(text, reinterpret_cast<char*>(&words[start]));
}

void appendSource(std::vector<Word>& words, std::span<const Word> before, std::string_view text) {
    constexpr std::size_t bytesInAnInstruction = 250'000;
    spv::Op opcode = spv::Op::OpSource;
    do {
        std::size_t end = std::min(text.size(), bytesInAnInstruction);
        // A cut inside a UTF-8 sequence would leave it invalid.
        while (end > 1 && end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {
            --end;
        }
        appendWithString(words, opcode, before, text.substr(0, end));
        text.remove_prefix(end);
        opcode = spv::Op::OpSourceContinued;
        before = {};
    } while (!text.empty());
}

/// Null for a file that is not the user's.
const std::string* textOfFile(const spirv::Instruction* name, const Job& job) {
    if (name == nullptr) {
        return nullptr;
    }
    if (name->string(0) == job.fileName) {
        return &job.text;
    }
    const auto found = job.includes.texts.find(name->string(0));
    return found != job.includes.texts.end() ? &found->second : nullptr;
}

} // namespace

std::string withOwnNames(std::string_view text) {
    std::string own;
    for (std::size_t at = text.find(freeingPrefix); at != std::string_view::npos; at = text.find(freeingPrefix)) {
        own += text.substr(0, at);
        text.remove_prefix(at + freeingPrefix.size());
    }
    return own.append(text);
}

std::vector<Word> withOwnWords(std::vector<Word> words, const Job& job) {
    const spirv::Module module(std::move(words));
    std::vector<Word> own(module.words().begin(), module.words().begin() + spirv::headerWords);
    bool isSourceReplaced = false;
    for (const spirv::Instruction& instruction : module.instructions()) {
        const spv::Op opcode = instruction.opcode();
        const std::string* text =
            opcode == spv::Op::OpSource ? textOfFile(module.find(instruction.operand(2)), job) : nullptr;
        if (opcode == spv::Op::OpSourceContinued && isSourceReplaced) {
            continue;
        }
        isSourceReplaced = text != nullptr;
        if (text != nullptr) {
            appendSource(own, instruction.operands().first(3), *text);
        } else if (opcode == spv::Op::OpName || opcode == spv::Op::OpMemberName) {
            const std::size_t at = opcode == spv::Op::OpName ? 1 : 2;
            appendWithString(own, opcode, instruction.operands().first(at), withOwnNames(instruction.string(at)));
        } else {
            own.insert(own.end(), instruction.words().begin(), instruction.words().end());
        }
    }
    own.insert(own.end(), module.unparsedWords().begin(), module.unparsedWords().end());
    return own;
}

std::vector<Word> withRemarks(std::vector<Word> words, const spirv::InitialValues& values) {
    if (values.empty()) {
        return words;
    }
    std::vector<Word> remarks;
    for (const auto& value : values) {
        appendWithString(remarks, spv::Op::OpModuleProcessed, {}, spirv::initialValueRemark(value));
    }
    // Their place is just before the decorations, of which a module with a uniform has some.
    const spirv::Module module(words);
    const auto next = std::ranges::find_if(module.instructions(), [](const spirv::Instruction& each) {
        return each.opcode() == spv::Op::OpDecorate || each.opcode() == spv::Op::OpMemberDecorate;
    });
    if (next != module.instructions().end()) {
        words.insert(words.begin() + (next->words().data() - module.words().data()), remarks.begin(), remarks.end());
    }
    return words;
}

} // namespace phiscope::source
