#pragma once

#include "core/source/tac/cursor.h"
#include "core/source/tac/syntax.h"

// These throw Error.

namespace phiscope::source::tac {

/// With C's precedence. A lone `=` compares.
Expression parseExpression(Cursor& cursor);

/// A variable, or an element of an array.
Expression parsePlace(Cursor& cursor);

/// The name of a variable or a label.
std::string parseName(Cursor& cursor, std::string_view what);

Expression operation(const Cursor& cursor, Operator op, Expression left, Expression right);

} // namespace phiscope::source::tac
