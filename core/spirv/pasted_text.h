#pragma once

#include <optional>
#include <string>
#include <string_view>

// Text as it comes out of a web page, a mail, a log or a test's source. Every line keeps its number.

namespace phiscope::spirv {

/// With plain spaces for the kinds that pages use, and the fences of Markdown blanked.
std::string withoutPageMarks(std::string_view text);

/// Whether instructions stand in it, whatever is around them and before them on their lines.
bool holdsInstructions(std::string_view text);

/// The listing in a text, without what surrounds it and what each line is wrapped in: quotes, numbers, a log's prefix.
/// Nothing if there is none. Throws Error if the text holds two, or a diff of two, or leaves lines out.
std::optional<std::string> listingIn(std::string_view text);

} // namespace phiscope::spirv
