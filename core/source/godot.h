#pragma once

#include <string>
#include <string_view>

// Godot's `.glsl` files hold a section of GLSL for each stage, under a line like `#[compute]`.

namespace phiscope::source {

/// The stage to show: the fragment stage if there are several. Empty for a text with no sections.
std::string_view godotStage(std::string_view text);

/// The text with all but one stage's section blanked. Of the variants under `#[versions]`, the first is taken.
/// Throws Error if that stage has no section.
std::string godotSection(std::string_view text, std::string_view stage);

} // namespace phiscope::source
