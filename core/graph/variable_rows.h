#pragma once

#include "core/ssa/textbook.h"
#include "core/text/styled_text.h"

#include <set>

namespace phiscope::spirv {
class Listing;
}

namespace phiscope::graph {

/// Writes what a block does with one variable in a textbook's notation: `sum3 = sum2 + 0.5`, `if i2 < 8`, `use sum4`.
class VariableRows {
public:
    struct Line {
        spirv::InstructionId instruction;
        text::StyledText text;
    };

    /// Versions are numbered in the order of `blocks`.
    VariableRows(const spirv::Module& module, const spirv::Listing& listing, const spirv::LocalVariable& variable,
                 const ssa::Textbook& textbook, std::span<const spirv::BlockId> blocks);

    const std::string& name() const { return name_; }
    text::StyledText version(ssa::Textbook::Version version) const;
    /// Without its phi.
    std::vector<Line> linesOf(spirv::BlockId block) const;

private:
    struct Expression {
        text::StyledText text;
        /// The loads of the variable that it shows.
        std::set<spirv::InstructionId> loads;
    };

    struct Numbered {
        std::uint32_t number = 0;
        spirv::InstructionId definition;
        bool isPhi = false;
    };

    Expression shortened(spirv::Id value) const;
    void write(Expression& to, spirv::Id value, int depth, bool isOperand) const;
    void writeCall(Expression& to, const spirv::Instruction& instruction, int depth) const;
    std::string constantText(const spirv::Instruction& constant) const;
    std::string nameOf(spirv::Id id) const;
    Expression definitionBy(const spirv::VariableAccess& access) const;

    const spirv::Module& module_;
    const spirv::Listing& listing_;
    const ssa::Textbook& textbook_;
    std::string name_;
    std::map<spirv::BlockId, std::vector<spirv::VariableAccess>> accesses_;
    std::map<ssa::Textbook::Version, Numbered> versions_;
};

} // namespace phiscope::graph
