#pragma once

#include "core/text/styled_text.h"

#include <string>
#include <variant>
#include <vector>

namespace phiscope::trace {

/// A value written out as its whole instruction: `x = fadd a, b`.
struct InFull {
    ir::ValueId value;
};

/// Text that is set as code.
struct Code {
    std::string text;
};

/// A piece of a sentence. What it names is kept as an id, so that it is printed as a link, under its name of the
/// moment.
using Word = std::variant<std::string, Code, ir::ValueId, InFull, ir::NodeId, spirv::InstructionId>;

/// A sentence, written as `{value, " is always ", other, "."}`.
using Words = std::vector<Word>;

/// What a word names, if anything.
text::Ref refOf(const Word& word);

enum class Weight : std::uint8_t {
    /// Next and Play stop at it.
    Decision,
    /// They pass over it unless they are asked for every step.
    Minor,
};

} // namespace phiscope::trace
