#pragma once

#include "core/base/ids.h"

#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>

namespace phiscope::spirv {

/// What the grammar says a word is.
enum class WordKind : std::uint8_t { Opcode, ResultType, Result, Id, Number, String, Enumerant };

/// A view of one instruction in its module's words.
class Instruction {
public:
    Instruction(const Word* words, const WordKind* kinds) : words_(words), kinds_(kinds) {}

    spv::Op opcode() const { return static_cast<spv::Op>(words_[0] & spv::OpCodeMask); }
    std::span<const Word> words() const { return {words_, size()}; }
    Id type() const { return size() > 1 && kinds_[1] == WordKind::ResultType ? words_[1] : 0; }
    Id result() const {
        const std::size_t at = type() != 0 ? 2 : 1;
        return size() > at && kinds_[at] == WordKind::Result ? words_[at] : 0;
    }

    /// The words after the type and the result.
    std::span<const Word> operands() const { return words().subspan(firstOperand()); }
    std::span<const WordKind> operandKinds() const { return std::span(kinds_, size()).subspan(firstOperand()); }
    /// Zero past the end, which is what an optional operand left out means.
    Word operand(std::size_t index) const { return index < operands().size() ? operands()[index] : 0; }
    /// The string that starts at an operand word.
    std::string string(std::size_t index) const;

private:
    std::size_t size() const { return words_[0] >> spv::WordCountShift; }
    std::size_t firstOperand() const { return 1 + std::size_t{type() != 0} + std::size_t{result() != 0}; }

    const Word* words_;
    const WordKind* kinds_;
};

/// With its prefix: `OpPhi`.
std::string opcodeName(spv::Op opcode);

/// How many words a string takes, its terminator included.
constexpr std::size_t wordsOfString(std::string_view text) {
    return text.size() / sizeof(Word) + 1;
}

/// Opcodes that are newer than the oldest headers we build with.
namespace newer {
constexpr auto typeUntypedPointer = static_cast<spv::Op>(4417);
constexpr auto untypedVariable = static_cast<spv::Op>(4418);
constexpr auto extInstWithForwardRefs = static_cast<spv::Op>(4433);
constexpr auto typeCooperativeMatrix = static_cast<spv::Op>(4456);
constexpr auto typeCooperativeVector = static_cast<spv::Op>(5288);
} // namespace newer

inline bool isExtInst(spv::Op opcode) {
    return opcode == spv::Op::OpExtInst || opcode == newer::extInstWithForwardRefs;
}

} // namespace phiscope::spirv
