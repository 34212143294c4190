#pragma once

#include "core/spirv/module.h"
#include "core/text/styled_text.h"

#include <memory>

namespace phiscope::spirv {

class ToolsContext;

enum class IdSpelling : std::uint8_t { Names, Numbers };

/// Prints a module a line at a time, as assembly that `spirv-as` takes. The module must outlive it.
class Listing {
public:
    explicit Listing(const Module& module);

    /// The span of an id refers to the instruction that defines it.
    text::StyledText line(InstructionId id, IdSpelling spelling = IdSpelling::Names) const;
    /// With its `%`, and unique in the module: `%sum`, `%v4float`, `%uint_1`, `%42`.
    std::string idName(Id id, IdSpelling spelling = IdSpelling::Names) const;
    /// The operands as the disassembler spells them, with ids as `%42`. A mask or a string is one piece.
    std::vector<std::string> operandTexts(InstructionId id) const;

private:
    void nameIds();
    std::string suggestName(InstructionId id) const;
    void addId(text::StyledText& line, Id id, IdSpelling spelling) const;

    const Module* module_;
    std::unordered_map<Id, std::string> names_;
};

/// `main(vf3;f1;` as `main`: glslang appends the parameter types to a function's name.
std::string_view demangle(std::string_view name);

} // namespace phiscope::spirv
