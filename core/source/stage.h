#pragma once

#include <string_view>
#include <vector>

// Stages go by their full names here: `vertex`, `fragment`, `compute`. An empty one is not known.

namespace phiscope::source {

std::vector<std::string_view> stageNames();

/// `fragment` for `frag` or `ps`.
std::string_view fullStageName(std::string_view name);

/// By `#pragma shader_stage(fragment)`, by a section's heading, or by a name like `a.frag` or `a.frag.glsl`.
std::string_view statedStage(std::string_view text, std::string_view fileName);

/// For GLSL that does not state it: by what only one stage can use, or by a name like `blur_frag.glsl`.
std::string_view evidentStage(std::string_view text, std::string_view fileName);

} // namespace phiscope::source
