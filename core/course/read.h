#pragma once

#include "core/course/program.h"

#include <unordered_map>

namespace phiscope::ir {
class Module;
}

namespace phiscope::course {

/// A larger function is refused: its sets and its graph of interference grow with the square of its size.
constexpr std::size_t mostBlocks = 2'000;
constexpr std::size_t mostInstructions = 40'000;

bool isWithinLimits(const spirv::Function& function);

/// What the IR calls its blocks and the versions of its variables, so that a program can use the same numbers.
class Numbering {
public:
    /// The IR must have been through its passes.
    explicit Numbering(const ir::Module& module);

    /// Names the blocks that the user has not, and numbers each definition of a variable.
    void applyTo(Program& program) const;

private:
    struct Version {
        std::string stem;
        std::uint32_t number = 0;
        /// Where a phi stands.
        spirv::BlockId block;
    };

    void numberDefinitions(Program& program) const;

    /// By the index of the instruction that the value comes from.
    std::unordered_multimap<std::uint32_t, Version> versions_;
    std::unordered_map<std::uint32_t, std::string> blockNames_;
};

/// The module must outlive the program. Throws Error for a function with no body, with broken branches, or past the
/// limits.
Program readProgram(const spirv::Module& module, spirv::FunctionId function, const Numbering& numbering);

} // namespace phiscope::course
