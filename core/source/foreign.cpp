#include "core/source/foreign.h"

#include "core/source/sections.h"
#include "core/source/tokens.h"

#include <algorithm>
#include <string>

namespace phiscope::source {
namespace {

constexpr std::string_view dxil = "this is DXIL, Direct3D 12's bytecode, not SPIR-V: compile its HLSL with dxc -spirv, "
                                  "or convert it with dxil-spirv";
constexpr std::string_view dxbc = "this is DXBC, the bytecode of Direct3D 10 and 11, not SPIR-V: compile its HLSL with "
                                  "dxc -spirv, or convert it with vkd3d-compiler";
constexpr std::string_view wgsl = "this is WGSL, which phiscope does not compile: make SPIR-V of it first, "
                                  "with naga FILE.wgsl FILE.spv or with tint";
constexpr std::string_view slang = "this is Slang source, which phiscope does not compile: make SPIR-V of it first, "
                                   "with slangc FILE.slang -target spirv -g -o FILE.spv";
constexpr std::string_view renderDoc =
    "this is RenderDoc's own listing, which cannot be assembled: save the shader's binary with the Save button of its "
    "stage in Pipeline State, or set the viewer's disassembly type to SPIR-V (spirv-dis) and copy that";
constexpr std::string_view godotLanguage = "this is Godot's shading language, which only the engine compiles: run the "
                                           "project with the Vulkan driver, capture a "
                                           "frame in RenderDoc, and save the shader's SPIR-V from Pipeline State";
constexpr std::string_view unity =
    "this is written for Unity, whose ShaderLab and include files only the editor compiles: run the project on Vulkan, "
    "capture a frame in RenderDoc, and save the shader's SPIR-V from Pipeline State";
constexpr std::string_view reShade =
    "this is a ReShade effect, which phiscope does not compile: make SPIR-V of it with ReShade's own compiler, as "
    "ReShadeFXC FILE.fx -Fo FILE.spv, or capture a Vulkan game in RenderDoc and save it from there";
constexpr std::string_view metal =
    "this is the Metal Shading Language, from which no tool makes SPIR-V: open the GLSL, HLSL or SPIR-V that it was "
    "made from";
constexpr std::string_view openCl = "this is OpenCL C, which phiscope does not compile: make SPIR-V of it first, with "
                                    "clspv FILE.cl -o FILE.spv or with "
                                    "clang --target=spirv64 -c";
constexpr std::string_view isf = "this is an ISF shader, whose host declares its inputs: open the GLSL that an ISF "
                                 "editor shows as compiled, or declare the INPUTS, TIME and RENDERSIZE as uniforms";
constexpr std::string_view otherShadertoyTab =
    "this is a Sound or Cubemap tab of Shadertoy, and only a mainImage is run: add one that calls it";
constexpr std::string_view glslangListing =
    "this is the listing that glslang -H prints, which cannot be assembled: open the binary that glslang -V writes";
constexpr std::string_view coloured =
    "this text holds a terminal's colour codes: write it again without them, as spirv-dis --no-color does";

bool holds(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool hasLineStarting(std::string_view text, std::string_view start) {
    return text.starts_with(start) || holds(text, '\n' + std::string(start));
}

bool isWgsl(const Tokens& tokens) {
    return hasRun(tokens, {"fn", "", "("}) &&
           (hasRun(tokens, {"@", "vertex"}) || hasRun(tokens, {"@", "fragment"}) || hasRun(tokens, {"@", "compute"}));
}

/// Slang that uses none of these is HLSL as well. A script with shaders in its strings has imports too.
bool isSlang(std::string_view text, const Tokens& tokens) {
    return !holds(text, "#version") && mainSectionStage(text).empty() &&
           (hasLineStarting(text, "import ") || hasLineStarting(text, "module ") || hasRun(tokens, {"__init", "("}) ||
            hasRun(tokens, {"ParameterBlock", "<"}));
}

bool isRenderDocListing(std::string_view text, const Tokens& tokens) {
    return (holds(text, "module, <id> bound of") && hasRun(tokens, {"SPIR", "-", "V"})) ||
           hasRun(tokens, {"Capability", "(", "Shader", ")", ";"}) ||
           hasRun(tokens, {":", "[", "[", "Location", "(", "", ")"});
}

bool includesAny(std::string_view text, std::initializer_list<std::string_view> files) {
    return std::ranges::any_of(directivesIn(text), [&](const Directive& directive) {
        return directive[0] == "include" &&
               std::ranges::any_of(files, [&](std::string_view file) { return holds(directive.line, file); });
    });
}

bool isReShade(std::string_view text, const Tokens& tokens) {
    return includesAny(text, {"ReShade.fxh", "ReShadeUI.fxh"}) ||
           (hasAny(tokens, {"technique"}) && hasAny(tokens, {"PostProcessVS", "ui_type", "ui_label", "BUFFER_WIDTH"}));
}

} // namespace

std::optional<std::string_view> explainForeignBinary(std::string_view bytes) {
    // Both come in the same container, and differ in the names of its parts.
    if (bytes.starts_with("DXBC") && holds(bytes, {"\0", 1})) {
        return holds(bytes, "DXIL") ? dxil : dxbc;
    }
    if (holds(bytes, "\x1b[0m") && !holds(bytes, {"\0", 1})) {
        return coloured;
    }
    return std::nullopt;
}

std::optional<std::string_view> explainForeignText(std::string_view text, std::string_view fileName) {
    if (hasLineStarting(text, "target triple = \"dxil")) {
        return dxil;
    }
    if (hasLineStarting(text, "// Generated by Microsoft (R) HLSL Shader Compiler")) {
        return dxbc;
    }
    if (hasLineStarting(text, "// Module Version 10") && holds(text, "// Id's are bound by")) {
        return glslangListing;
    }
    const Tokens tokens = tokensOf(text);
    if (isRenderDocListing(text, tokens)) {
        return renderDoc;
    }
    if (fileName.ends_with(".gdshader") || fileName.ends_with(".gdshaderinc") ||
        hasRun(tokens, {"shader_type", "", ";"})) {
        return godotLanguage;
    }
    if (hasRun(tokens, {"SubShader", "{"}) || hasAny(tokens, {"CGPROGRAM", "HLSLPROGRAM"})) {
        return unity;
    }
    if (isReShade(text, tokens)) {
        return reShade;
    }
    if (text.starts_with("/*") && holds(text.substr(0, text.find("*/")), "\"INPUTS\"") &&
        !hasAny(tokens, {"uniform"})) {
        return isf;
    }
    if (hasAny(tokens, {"mainSound", "mainCubemap"}) && !holds(text, "mainImage") && !hasAny(tokens, {"main"})) {
        return otherShadertoyTab;
    }
    if (fileName.ends_with(".metal") || hasRun(tokens, {"using", "namespace", "metal"})) {
        return metal;
    }
    if (fileName.ends_with(".cl") || hasRun(tokens, {"__kernel", "void"})) {
        return openCl;
    }
    if (fileName.ends_with(".wgsl") || isWgsl(tokens)) {
        return wgsl;
    }
    if (fileName.ends_with(".slang") || (!fileName.ends_with(".hlsl") && isSlang(text, tokens))) {
        return slang;
    }
    return std::nullopt;
}

} // namespace phiscope::source
