#include "core/base/diagnostic.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope {

std::string formatDiagnostic(std::string_view file, const Diagnostic& diagnostic) {
    const std::string place = diagnostic.line != 0 ? fmt::format("{}:{}", file, diagnostic.line) : std::string(file);
    return fmt::format("{}: {}: {}", place, diagnostic.severity == Severity::Error ? "error" : "warning",
                       diagnostic.message);
}

bool hasError(std::span<const Diagnostic> diagnostics) {
    return std::ranges::any_of(diagnostics, [](const Diagnostic& each) { return each.severity == Severity::Error; });
}

} // namespace phiscope
