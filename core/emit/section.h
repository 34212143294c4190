#pragma once

#include "core/spirv/instruction.h"

#include <initializer_list>
#include <vector>

namespace phiscope::emitter {

/// A run of instructions being written.
class Section {
public:
    void add(spv::Op opcode, std::initializer_list<spirv::Word> operands) {
        begin(opcode);
        append(std::span(operands.begin(), operands.size()));
        end();
    }

    /// Between `begin` and `end`, words are the instruction's operands.
    void begin(spv::Op opcode) {
        start_ = words_.size();
        words_.push_back(static_cast<spirv::Word>(opcode));
    }
    void append(spirv::Word word) { words_.push_back(word); }
    void append(std::span<const spirv::Word> words) { words_.insert(words_.end(), words.begin(), words.end()); }
    void append(std::string_view text);
    /// Throws Error if the instruction is longer than SPIR-V can say.
    void end();

    std::vector<spirv::Word>& words() { return words_; }

private:
    std::vector<spirv::Word> words_;
    std::size_t start_ = 0;
};

} // namespace phiscope::emitter
