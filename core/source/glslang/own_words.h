#pragma once

#include "core/source/job.h"
#include "core/spirv/initial_values.h"

// Undoing what respelling did to the results, so that users see what they wrote.

namespace phiscope::source {

std::string withOwnNames(std::string_view text);

/// The module with the names and the source texts that the job has.
std::vector<spirv::Word> withOwnWords(std::vector<spirv::Word> words, const Job& job);

std::vector<spirv::Word> withRemarks(std::vector<spirv::Word> words, const spirv::InitialValues& values);

} // namespace phiscope::source
