#pragma once

#include "core/base/diagnostic.h"
#include "core/source/tac/syntax.h"

namespace phiscope::source::tac {

struct Parsed {
    std::vector<Statement> statements;
    /// One for each line that could not be read, up to a limit.
    std::vector<Diagnostic> errors;
};

Parsed parse(std::string_view text);

} // namespace phiscope::source::tac
