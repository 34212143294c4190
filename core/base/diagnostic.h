#pragma once

#include "core/base/ids.h"

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace phiscope {

enum class Severity : std::uint8_t { Warning, Error };

struct Diagnostic {
    Severity severity = Severity::Error;
    /// Counted from 1: a line of a text file, or an instruction of a binary. Zero means the file as a whole.
    std::uint32_t line = 0;
    std::string message;
    spirv::InstructionId instruction;
};

/// `FILE:LINE: error: message`, the form that editors follow.
std::string formatDiagnostic(std::string_view file, const Diagnostic& diagnostic);

bool hasError(std::span<const Diagnostic> diagnostics);

/// Thrown for input that cannot be used at all.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, std::uint32_t line = 0, spirv::InstructionId instruction = {})
        : std::runtime_error(message), line_(line), instruction_(instruction) {}

    Diagnostic diagnostic() const { return {Severity::Error, line_, what(), instruction_}; }

private:
    std::uint32_t line_;
    spirv::InstructionId instruction_;
};

} // namespace phiscope
