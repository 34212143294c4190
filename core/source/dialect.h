#pragma once

#include "core/source/job.h"
#include "core/source/supplies.h"
#include "core/source/tokens.h"

#include <set>

// glslang makes SPIR-V only of GLSL from 1.40 and ES 3.10 on, and by Vulkan's rules. What was written for WebGL, old
// OpenGL or Shadertoy is respelled word by word, so that each line keeps its number, and what it leaves to its host is
// declared before it. Only the compiler can tell through macros and scopes what is missing, so its complaints decide.

namespace phiscope::source {

/// Goes before a name that the shader may have and Vulkan's GLSL may not. It is taken off again in the results.
inline constexpr std::string_view freeingPrefix = "phiscopeFreed_";

/// Whether glslang cannot be given this GLSL as it is: an old version, none and no `layout`, or Shadertoy's.
bool isOldDialect(std::string_view text);

class Dialect {
public:
    /// `text` is the part of the job's text that is compiled. Both must outlive it.
    Dialect(const Job& job, std::string_view text);

    /// The shader or one of its includes, in Vulkan's GLSL.
    std::string respell(std::string_view text) const;
    /// What has been supplied so far.
    std::string declarations() const;
    /// Supplies what a compiler's log says is missing. Returns false if that is nothing that can be.
    bool supplyFor(std::string_view log);

    /// The Shadertoy channels that are supplied, and still as 2D textures.
    std::vector<std::string_view> flatChannels() const;
    void setChannelType(std::string_view channel, std::string_view type);

    /// About the guesses among the supplies.
    std::vector<Diagnostic> warnings() const;

private:
    void findFreedNames(std::string_view text);
    void findChunks(const std::string& fileName, std::string_view text);
    std::string respellInclude(const Directive& include) const;
    /// Empty if it stays.
    std::string respellWord(std::string_view word, std::string_view next) const;
    bool offers(const Supply& supply) const;

    const Job& job_;
    /// Zero if the text states none.
    int version_ = 0;
    bool isEs_ = false;
    bool isShadertoy_ = false;
    /// Whether it is compiled as GLSL 4.50, whatever it states.
    bool isPromoted_ = false;
    bool flipsRows_ = false;
    std::set<std::string_view> freedVariables_;
    /// Functions and structs.
    std::set<std::string_view> freedCallables_;
    /// Its own functions that GLSL has since come to have.
    std::set<std::string_view> redefined_;
    /// The includes that are no files, and so are taken for parts of three.js.
    std::set<std::string_view> chunks_;
    bool hidesRedefined_ = false;
    std::set<const Supply*> supplied_;
    std::map<std::string_view, std::string_view> channelTypes_;
};

} // namespace phiscope::source
