#include "core/spirv/module.h"

#include "core/spirv/reader.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

namespace phiscope::spirv {
namespace {

constexpr Word swappedMagic = __builtin_bswap32(spv::MagicNumber);

void swapBytes(std::vector<Word>& words) {
    for (Word& word : words) {
        word = __builtin_bswap32(word);
    }
}

/// The last of `ranges`, which are sorted, that starts at or before an instruction.
template <typename Range>
const Range* lastStartingBy(const std::vector<Range>& ranges, InstructionId instruction) {
    const auto after = std::ranges::upper_bound(ranges, instruction, {}, &Range::first);
    return after == ranges.begin() ? nullptr : &*std::prev(after);
}

} // namespace

Module::Module(std::vector<Word> words, AssemblyText text) : words_(std::move(words)), text_(std::move(text)) {
    byteSwapped_ = !words_.empty() && words_[0] == swappedMagic;
    if (byteSwapped_) {
        swapBytes(words_);
    }
    if (words_.empty() || words_[0] != spv::MagicNumber) {
        throw Error("this is not a SPIR-V binary: it does not start with the magic number 0x07230203", 1);
    }
    if (words_.size() < headerWords) {
        throw Error(fmt::format("the file is cut short: it ends after {} of the header's 5 words", words_.size()), 1);
    }
    Reader(*this).read();
    isPlain_.resize(idBound(), true);
    const auto mark = [&](const auto& byId) {
        for (const auto& entry : byId) {
            if (isPlain(entry.first)) {
                isPlain_[entry.first] = false;
            }
        }
    };
    mark(names_);
    mark(text_.names);
    mark(decorations_);
}

BlockId Module::blockOf(InstructionId instruction) const {
    const Block* block = lastStartingBy(blocks_, instruction);
    return block != nullptr && instruction <= block->terminator ? BlockId(block - blocks_.data()) : BlockId();
}

FunctionId Module::functionOf(InstructionId instruction) const {
    const Function* function = lastStartingBy(functions_, instruction);
    return function != nullptr && instruction <= function->last ? FunctionId(function - functions_.data())
                                                                : FunctionId();
}

std::string_view Module::name(Id id) const {
    if (isPlain(id)) {
        return {};
    }
    for (const auto* names : {&names_, &text_.names}) {
        if (const auto found = names->find(id); found != names->end() && !found->second.empty()) {
            return found->second;
        }
    }
    return {};
}

std::string_view Module::memberName(Id structure, Word member) const {
    const auto found = memberNames_.find({structure, member});
    return found != memberNames_.end() ? found->second : std::string_view();
}

std::span<const Decoration> Module::decorations(Id id) const {
    const auto found = isPlain(id) ? decorations_.end() : decorations_.find(id);
    return found != decorations_.end() ? found->second : std::span<const Decoration>();
}

const Decoration* Module::findDecoration(Id id, spv::Decoration kind, Word member) const {
    for (const Decoration& decoration : decorations(id)) {
        if (decoration.kind == kind && decoration.member == member) {
            return &decoration;
        }
    }
    return nullptr;
}

bool Module::declares(spv::Capability capability) const {
    return std::ranges::find(capabilities_, capability) != capabilities_.end();
}

std::uint32_t Module::lineOf(InstructionId instruction) const {
    const auto& lines = text_.lineOfInstruction;
    return instruction.index < lines.size() ? lines[instruction.index] : instruction.index + 1;
}

SourcePosition Module::sourcePosition(InstructionId instruction) const {
    const auto* entry = lastStartingBy(positions_, instruction);
    return entry != nullptr ? entry->second : SourcePosition();
}

Error Module::errorAt(InstructionId instruction, const std::string& message) const {
    return Error(message, lineOf(instruction),
                 instruction.index < instructions_.size() ? instruction : InstructionId());
}

bool looksLikeBinary(std::span<const std::byte> bytes) {
    Word first = 0;
    if (bytes.size() >= sizeof(Word)) {
        std::memcpy(&first, bytes.data(), sizeof(Word));
    }
    return first == spv::MagicNumber || first == swappedMagic;
}

Module readBinary(std::span<const std::byte> bytes) {
    std::vector<Word> words(bytes.size() / sizeof(Word));
    std::ranges::copy(bytes.first(words.size() * sizeof(Word)), std::as_writable_bytes(std::span(words)).begin());
    Module module(std::move(words));
    // A module that was cut inside an instruction already says so, and still has a listing to show.
    if (bytes.size() % sizeof(Word) != 0 && module.problems().empty()) {
        throw module.errorAt(InstructionId(module.instructions().size()),
                             fmt::format("the file has {} bytes, which is not a whole number of words: it was cut "
                                         "short, or changed by a transfer in text mode",
                                         bytes.size()));
    }
    return module;
}

std::vector<Word> writeBinary(const Module& module) {
    std::vector<Word> words;
    words.reserve(module.words().size());
    const auto append = [&](std::span<const Word> more) { words.insert(words.end(), more.begin(), more.end()); };
    append(module.words().first(headerWords));
    for (const Instruction& instruction : module.instructions()) {
        append(instruction.words());
    }
    append(module.unparsedWords());
    if (module.wasByteSwapped()) {
        swapBytes(words);
    }
    return words;
}

} // namespace phiscope::spirv
