#pragma once

#include "core/source/c/c_text.h"

namespace phiscope::source::c {

struct Parameter {
    Text::Range tokens;
    std::string_view type;
    /// Empty in a declaration that leaves it out.
    std::string_view name;
    /// `[4][4]`, or empty for no array.
    std::string lengths;
    bool isRead = true;
    /// The caller sees what is stored in it.
    bool isWritten = false;
    bool isPointer = false;
};

struct Function {
    /// The token of its name, which the bracket of its parameters follows.
    std::size_t at = 0;
    std::string_view name;
    std::string_view type;
    std::vector<Parameter> parameters;
    /// With its braces. Empty for a declaration.
    Text::Range body;

    bool isDefinition() const { return body.first != body.end; }
};

/// In order, declarations too. The text has GLSL's types.
std::vector<Function> functionsOf(const Text& text);

/// Turns parameters that are pointers or arrays into GLSL's `inout`, the others into variables, and each `printf` into
/// calls of `print`. Takes the functions' names out of the way of GLSL's own. Throws Error for other pointers, and for
/// recursion.
std::string respellFunctions(std::string_view text, std::vector<Diagnostic>& warnings);

/// The name by which respelled text calls `print`.
std::string printName();

} // namespace phiscope::source::c
