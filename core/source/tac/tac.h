#pragma once

#include "core/source/job.h"

namespace phiscope::source {

/// Compiles labelled three-address code, which docs/inputs.md describes, to SPIR-V that mirrors it block for block:
/// see `spirv::ProgramKind::ThreeAddressCode`. It does not throw over bad input.
Compiled compileTac(std::string_view text, const std::string& fileName);

bool isTacName(std::string_view fileName);

/// Whether a text that is no shader starts as three-address code does.
bool looksLikeTac(std::string_view text);

} // namespace phiscope::source
