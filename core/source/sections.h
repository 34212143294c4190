#pragma once

#include <string>
#include <string_view>

// Files that hold a section of GLSL for each stage: under a line like Godot's `#[compute]` or a tutorial's
// `#shader vertex`, in a web page's `<script type="x-shader/x-vertex">`, or in the strings of a program.

namespace phiscope::source {

/// The stage to show: the fragment stage if there are several. Empty for a text with no sections.
std::string_view mainSectionStage(std::string_view text);

/// The text with all but one stage's first section blanked. Of the variants under `#[versions]`, the first is taken.
/// Throws Error if that stage has no section.
std::string sectionFor(std::string_view text, std::string_view stage);

/// The macro that picks a stage's `main` in a text that has several, as `#ifdef FRAGMENT` does. Empty if there is none.
std::string_view stageMacro(std::string_view text, std::string_view stage);

} // namespace phiscope::source
