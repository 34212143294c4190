#pragma once

#include "core/source/job.h"
#include "core/source/tokens.h"

#include <functional>
#include <optional>

namespace phiscope::source {

struct IncludedFile {
    /// Its path with links to folders followed, so that it has one name however it is reached.
    std::string name;
    /// In UTF-8.
    std::string text;
};

/// Reads a file by its absolute path or that from the shader's folder. Gives nothing if it cannot.
using IncludeReader = std::function<std::optional<IncludedFile>(const std::string& path)>;

constexpr std::size_t maxIncludes = 10'000;

/// Adds to `job.includes` what its text and the files already there include, directly or not, whether or not a
/// condition leaves it out. Throws Error past `maxIncludes`.
void gatherIncludes(Job& job, const IncludeReader& read);

/// What an `#include` asks for: in quotes, in angle brackets, or bare, as the web's bundlers take it. Empty for any
/// other directive.
std::string_view includedName(const Directive& directive);

} // namespace phiscope::source
