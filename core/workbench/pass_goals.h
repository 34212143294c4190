#pragma once

#include "core/ir/module.h"

#include <string>
#include <string_view>
#include <vector>

namespace phiscope::workbench {

/// What a shader says a pass must make of it, in a comment such as `// goal: at most 2 load`.
struct PassGoal {
    enum class Relation : std::uint8_t { Exactly, AtMost, AtLeast };

    Relation relation = Relation::Exactly;
    std::size_t count = 0;
    /// An op as the IR prints it, `if` or `loop`.
    std::string what;
    std::uint32_t line = 0;

    /// The instructions or constructs that it counts, as they are printed.
    [[nodiscard]] std::vector<std::string> countedIn(const ir::Module& module) const;
    [[nodiscard]] bool isMetBy(std::size_t found) const;
    /// `at most 2 load`
    [[nodiscard]] std::string text() const;
};

/// From the lines that start with `//`, `;` or `#` and then `goal:`. Throws Error, with the line, for a bad one.
std::vector<PassGoal> readPassGoals(std::string_view shaderText);

} // namespace phiscope::workbench
