#include "core/source/glslang/log.h"

#include "core/source/glslang/own_words.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <sstream>

namespace phiscope::source {
namespace {

bool removePrefix(std::string_view& text, std::string_view prefix) {
    const bool present = text.starts_with(prefix);
    text.remove_prefix(present ? prefix.size() : 0);
    return present;
}

/// Reads `ERROR: FILE:LINE: 'token' : text`.
std::optional<Diagnostic> parseLogLine(std::string_view line, const std::string& fileName) {
    Diagnostic diagnostic;
    if (removePrefix(line, "WARNING: ")) {
        diagnostic.severity = Severity::Warning;
    } else if (!removePrefix(line, "ERROR: ")) {
        return std::nullopt;
    }
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    if (line.ends_with("compilation terminated") || line.ends_with("No code generated.") ||
        line.ends_with("'#pragma once' : not implemented")) {
        return std::nullopt;
    }
    if (removePrefix(line, fileName + ":")) {
        line = {std::from_chars(line.data(), line.data() + line.size(), diagnostic.line).ptr,
                line.data() + line.size()};
        removePrefix(line, ": ");
    }
    removePrefix(line, "'' : ");
    diagnostic.message = withOwnNames(line.substr(std::min(line.find_first_not_of(' '), line.size())));
    return diagnostic;
}

} // namespace

std::vector<Diagnostic> parseLog(const std::string& log, const std::string& fileName) {
    std::vector<Diagnostic> diagnostics;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (auto diagnostic = parseLogLine(line, fileName)) {
            diagnostics.push_back(std::move(*diagnostic));
        }
    }
    return diagnostics;
}

} // namespace phiscope::source
