#pragma once

#include "core/base/diagnostic.h"
#include "core/source/compile_options.h"

#include <map>
#include <vector>

// What goes to the program that runs glslang, and what comes back.

namespace phiscope::source {

enum class Language : std::uint8_t { Glsl, Hlsl, C };

/// The files that a shader may include, read beforehand, so that the compiler opens none.
struct Includes {
    /// By the name of the file that includes and the name that it asks for, the name of the file that it gets.
    std::map<std::pair<std::string, std::string>, std::string> names;
    std::map<std::string, std::string> texts;
};

struct Job {
    Language language = Language::Glsl;
    std::string fileName;
    std::string text;
    /// The stage is known, and has its full name.
    CompileOptions options;
    Includes includes;
    /// Code that goes before the text, after the declarations that are supplied for it.
    std::string prelude;
};

struct Compiled {
    /// Empty if there was an error.
    std::vector<spirv::Word> words;
    std::vector<Diagnostic> diagnostics;
};

// Both ends are one build, so the bytes have no version. Decoding throws Error for bytes that end early.
std::string encode(const Job& job);
std::string encode(const Compiled& compiled);
Job decodeJob(std::string_view bytes);
Compiled decodeCompiled(std::string_view bytes);

} // namespace phiscope::source
