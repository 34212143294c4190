#pragma once

#include "core/spirv/listing.h"
#include "core/translation.h"

namespace phiscope::report {

struct SpirvName {
    spirv::Id id;
};

/// `1 block`, `3 blocks`
struct Count {
    std::size_t number;
    std::string_view singular;
    /// Left empty, it is the singular and an s.
    std::string_view plural = {};
};

/// Styled text that is written like a sentence, with whatever it mentions turned into a link.
class Phrase : public text::StyledText {
public:
    Phrase(const Translation& translation, const spirv::Listing& listing)
        : translation_(translation), listing_(listing) {}

    Phrase& operator<<(std::string_view words);
    Phrase& operator<<(const text::StyledText& more);
    Phrase& operator<<(Count count);
    Phrase& operator<<(SpirvName name);
    Phrase& operator<<(spirv::BlockId block);
    /// Its opcode, or for GLSL.std.450 its operation, and its result: `OpFAdd %12`.
    Phrase& operator<<(spirv::InstructionId instruction);
    /// `the loop at %12`, `case 2`
    Phrase& operator<<(cf::NodeId node);
    Phrase& operator<<(ir::SymbolId symbol);
    Phrase& operator<<(ir::ValueId value);
    /// `b7`, `the if on %30`, `the loop at b2`
    Phrase& operator<<(ir::NodeId node);
    void addWord(const trace::Word& word);

private:
    const Translation& translation_;
    const spirv::Listing& listing_;
};

} // namespace phiscope::report
