#include "core/source/dialect.h"

#include "core/source/includes.h"
#include "core/source/shadertoy.h"
#include "core/source/three_js.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <iterator>

namespace phiscope::source {
namespace {

/// Keywords, and functions that respelling brings in, which were once free to be names.
constexpr std::string_view laterWords[] = {
    "active",     "buffer",      "case",      "centroid",       "coherent",      "common",      "filter",
    "flat",       "image1D",     "image2D",   "image3D",        "imageCube",     "input",       "noperspective",
    "output",     "partition",   "patch",     "precise",        "readonly",      "resource",    "restrict",
    "sample",     "sampler",     "shared",    "samplerShadow",  "smooth",        "superp",      "texture",
    "texture1D",  "texture2D",   "texture3D", "texture2DArray", "textureBuffer", "textureCube", "textureGrad",
    "textureLod", "textureProj", "uint",      "writeonly",      "precision",     "lowp",        "mediump",
    "highp",      "subpassInput"};

/// The built-in functions that WebGL 1 lacks, and that its shaders therefore bring along.
constexpr std::string_view laterFunctions[] = {
    "abs",   "acosh",      "asinh",        "atanh",  "clamp",    "cosh",         "determinant",   "fma",
    "frexp", "inverse",    "isinf",        "isnan",  "ldexp",    "max",          "min",           "modf",
    "round", "roundEven",  "outerProduct", "sign",   "sinh",     "tanh",         "transpose",     "trunc",
    "mix",   "texelFetch", "textureSize",  "fwidth", "bitCount", "packHalf2x16", "unpackHalf2x16"};

/// Extensions that later GLSL has built in.
constexpr std::string_view absorbedExtensions[] = {
    "GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod", "GL_ARB_shader_texture_lod",
    "GL_EXT_frag_depth",           "GL_EXT_draw_buffers",       "GL_ARB_draw_buffers",
    "GL_OES_EGL_image_external",   "GL_OES_texture_3D",         "GL_OES_EGL_image_external_essl3",
    "GL_EXT_gpu_shader4",          "GL_EXT_texture_array",      "GL_ARB_texture_rectangle"};

constexpr std::pair<std::string_view, std::string_view> renamedBuiltIns[] = {
    {"attribute", "in"},
    {"gl_FragDepthEXT", "gl_FragDepth"},
    {"samplerExternalOES", "sampler2D"},
    {"texelFetch2D", "texelFetch"},
    {"textureSize2D", "textureSize"},
};

bool isAmong(std::span<const std::string_view> words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

std::string freed(std::string_view name) {
    return std::string(freeingPrefix).append(name);
}

/// `textureProjLod` for `texture2DProjLodEXT`. Empty for any other word.
std::string overloadedLookup(std::string_view word) {
    for (const std::string_view shape : {"texture2DArray", "texture1D", "texture2D", "texture3D", "textureCube"}) {
        if (word.starts_with(shape)) {
            word.remove_prefix(shape.size());
            word.remove_suffix(word.ends_with("EXT") || word.ends_with("ARB") ? 3 : 0);
            constexpr std::string_view manners[] = {"", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad"};
            return isAmong(manners, word) ? "texture" + std::string(word) : "";
        }
    }
    return {};
}

bool isSuppliedBuiltIn(std::string_view word) {
    // Vulkan has made a type of it.
    if (word == "texture2DRect") {
        return true;
    }
    return word.starts_with("gl_") && (word.ends_with("Parameters") || word.ends_with("Products") ||
                                       std::ranges::count(supplies(), word, &Supply::name) > 0);
}

/// glslang takes the samplers out of a uniform struct only if the struct is declared beforehand.
void separateStructsOfSamplers(const Tokens& tokens, std::vector<Replacement>& replacements) {
    for (auto start = tokens.begin(); tokens.end() - start > 3; ++start) {
        if (start[0] != "uniform" || start[1] != "struct") {
            continue;
        }
        const auto end = std::find(start, tokens.end(), "}");
        if (tokens.end() - end < 2) {
            return;
        }
        if (std::any_of(start, end, [](std::string_view word) { return word.starts_with("sampler"); })) {
            const bool isNamed = start[2] != "{";
            const std::string name = isNamed ? std::string(start[2]) : freed(end[1]) + "Type";
            replacements.push_back({start[0], ""});
            replacements.push_back({start[1], isNamed ? "struct" : "struct " + name});
            replacements.push_back({*end, fmt::format("}}; uniform {} ", name)});
        }
        start = end;
    }
}

int versionOf(const std::optional<Directive>& directive) {
    int version = 0;
    if (directive) {
        std::from_chars((*directive)[1].begin(), (*directive)[1].end(), version);
    }
    return version;
}

bool isOldVersion(int version) {
    return version == 100 || version == 110 || version == 120 || version == 130 || version == 300;
}

} // namespace

bool isOldDialect(std::string_view text) {
    const std::optional<Directive> version = findDirective(text, {"version"});
    return looksLikeShadertoy(text) ||
           (version ? isOldVersion(versionOf(version)) : !hasRun(tokensWithDirectives(text), {"layout", "("}));
}

Dialect::Dialect(const Job& job, std::string_view text)
    : job_(job), version_(versionOf(findDirective(text, {"version"}))), isShadertoy_(looksLikeShadertoy(text)),
      isPromoted_(version_ == 0 || isOldVersion(version_)) {
    isEs_ = version_ == 100 || version_ == 300 || (version_ == 0 && isShadertoy_);
    // A shader that declares gl_FragCoord again says itself where its origin is.
    flipsRows_ = (isShadertoy_ || isPromoted_) && !hasRun(tokensOf(text), {"vec4", "gl_FragCoord"});
    findFreedNames(text);
    findChunks(job.fileName, text);
    for (const auto& [name, included] : job.includes.texts) {
        findFreedNames(included);
        findChunks(name, included);
    }
}

void Dialect::findChunks(const std::string& fileName, std::string_view text) {
    if (version_ != 0 || isShadertoy_) {
        return;
    }
    for (const Directive& directive : directivesIn(text)) {
        const std::string_view name = includedName(directive);
        if (directive[1] == "<" && namesChunk(name) && !job_.includes.names.contains({fileName, std::string(name)})) {
            chunks_.insert(name);
        }
    }
}

std::string Dialect::respellInclude(const Directive& include) const {
    const std::string_view name = includedName(include);
    if (chunks_.contains(name)) {
        return std::string(codeOfChunk(name).value_or(""));
    }
    return name.empty() ? std::string(include.line) : fmt::format("#include \"{}\"", name);
}

void Dialect::findFreedNames(std::string_view text) {
    const Tokens tokens = tokensOf(text);
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        const std::string_view before = tokens[at - 1];
        const std::string_view word = tokens[at];
        const std::string_view after = tokens[at + 1];
        const bool followsType = isWord(before) && before != "return" && before != "else";
        const bool isCallable = (followsType && after == "(") || before == "struct";
        const bool isVariable =
            (followsType && after.find_first_of(";=,)[") == 0) || (before == "," && after.find_first_of(";=") == 0);
        if (isCallable && (isAmong(laterWords, word) || !overloadedLookup(word).empty()) && word != "case") {
            freedCallables_.insert(word);
        } else if (isCallable && isAmong(laterFunctions, word)) {
            redefined_.insert(word);
        } else if (isVariable && isAmong(laterWords, word)) {
            freedVariables_.insert(word);
        }
    }
}

std::string Dialect::respellWord(std::string_view word, std::string_view next) const {
    const bool isCall = next == "(";
    if (freedCallables_.contains(word) || (freedVariables_.contains(word) && !isCall) || isSuppliedBuiltIn(word)) {
        return freed(word);
    }
    if (word == "varying") {
        return job_.options.stage == "vertex" ? "out" : "in";
    }
    if (word == "gl_FragCoord" && flipsRows_) {
        return fmt::format("vec4(gl_FragCoord.x, {} - gl_FragCoord.y, gl_FragCoord.zw)",
                           isShadertoy_ ? "iResolution.y" : freed("gl_WindowHeight"));
    }
    if (word == "sampler2DRect" && job_.text.find("texture2DRect") != std::string::npos) {
        return "sampler2D";
    }
    if (isPromoted_ && word == "__VERSION__") {
        const int unstated = isShadertoy_ ? 300 : 110;
        return std::to_string(version_ != 0 ? version_ : unstated);
    }
    if (isPromoted_ && (word == "GL_ES" || isAmong(absorbedExtensions, word))) {
        return freed(word);
    }
    for (const auto& [old, current] : renamedBuiltIns) {
        if (word == old) {
            return std::string(current);
        }
    }
    // Where a name follows, `texture2D` is Vulkan's type.
    return isWord(next) && !isPromoted_ ? "" : overloadedLookup(word);
}

std::string Dialect::respell(std::string_view text) const {
    std::vector<Replacement> replacements;
    for (const Directive& directive : directivesIn(text)) {
        if ((directive[0] == "version" && isPromoted_) ||
            (directive[0] == "extension" && isAmong(absorbedExtensions, directive[1]))) {
            replacements.push_back({directive.line, ""});
        } else if (directive[0] == "version" && directive[2] == "compatibility") {
            replacements.push_back({directive[2], ""});
        } else if (directive[0] == "include") {
            replacements.push_back({directive.line, respellInclude(directive)});
        }
    }
    separateStructsOfSamplers(tokensOf(text), replacements);
    const Tokens tokens = tokensWithDirectives(text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        std::string word =
            isWord(tokens[at]) ? respellWord(tokens[at], at + 1 < tokens.size() ? tokens[at + 1] : "") : "";
        if (!word.empty()) {
            replacements.push_back({tokens[at], std::move(word)});
        }
    }
    return withReplacements(text, std::move(replacements));
}

std::string Dialect::declarations() const {
    std::string text;
    if (isPromoted_ || isShadertoy_) {
        // Without both, glslang warns at the first precision qualifier.
        text += "precision highp float;\nprecision highp int;\n";
        for (const std::string_view extension : absorbedExtensions) {
            text += fmt::format("#define {} 1\n", freed(extension));
        }
    }
    if (isEs_) {
        text += fmt::format("#define {} 1\n", freed("GL_ES"));
    }
    if (isShadertoy_ && !findDirective(job_.text, {"define", "HW_PERFORMANCE"})) {
        text += "#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\n";
    }
    if (hidesRedefined_) {
        for (const std::string_view function : redefined_) {
            text += fmt::format("#define {} {}\n", function, freed(function));
        }
    }
    for (const Supply* supply : supplied_) {
        std::string declaration(supply->declaration);
        declaration.replace(declaration.find('@'), 1, supply->name);
        if (const auto type = channelTypes_.find(supply->name); type != channelTypes_.end()) {
            declaration = fmt::format("uniform {} {};", type->second, supply->name);
        }
        text += respell(declaration) + '\n';
    }
    return text;
}

bool Dialect::offers(const Supply& supply) const {
    if (!supply.stage.empty() && supply.stage != job_.options.stage) {
        return false;
    }
    switch (supply.host) {
    case Supply::Host::OpenGl: return true;
    case Supply::Host::Shadertoy: return isShadertoy_ || isPromoted_;
    case Supply::Host::ThreeJs: return version_ == 0 && !isShadertoy_;
    case Supply::Host::ThreeJsChunk: return !chunks_.empty();
    }
    return false;
}

bool Dialect::supplyFor(std::string_view log) {
    const auto complains = [&](const std::string& words) { return log.find(words) != std::string_view::npos; };
    bool isNew = false;
    for (const Supply& supply : supplies()) {
        const std::string name = isSuppliedBuiltIn(supply.name) ? freed(supply.name) : std::string(supply.name);
        if (offers(supply) && (complains(fmt::format("'{}' : undeclared identifier", name)) ||
                               complains(fmt::format("'{}' : no matching overloaded function", name)))) {
            isNew = supplied_.insert(&supply).second || isNew;
        }
    }
    if (!hidesRedefined_ && !redefined_.empty() &&
        (complains("overloaded functions must have the same") || complains("built-in function"))) {
        hidesRedefined_ = true;
        isNew = true;
    }
    return isNew;
}

std::vector<std::string_view> Dialect::flatChannels() const {
    std::vector<std::string_view> channels;
    for (const Supply* supply : supplied_) {
        if (supply->declaration.starts_with("uniform sampler2D") && !channelTypes_.contains(supply->name)) {
            channels.push_back(supply->name);
        }
    }
    return channels;
}

void Dialect::setChannelType(std::string_view channel, std::string_view type) {
    channelTypes_[channel] = type;
}

std::vector<Diagnostic> Dialect::warnings() const {
    std::vector<Diagnostic> warnings;
    const auto warn = [&](std::string message) {
        warnings.push_back({.severity = Severity::Warning, .message = std::move(message)});
    };
    std::vector<std::string_view> fromThree;
    for (const Supply* supply : supplied_) {
        if (supply->host == Supply::Host::ThreeJs || supply->host == Supply::Host::ThreeJsChunk) {
            fromThree.push_back(supply->name);
        }
    }
    if (!fromThree.empty()) {
        warn(fmt::format("not declared, and so taken as three.js declares them: {}", fmt::join(fromThree, ", ")));
    }
    std::vector<std::string_view> leftOut;
    std::ranges::copy_if(chunks_, std::back_inserter(leftOut),
                         [](std::string_view name) { return !codeOfChunk(name); });
    if (!leftOut.empty()) {
        warn(fmt::format("no files, and so taken for chunks of three.js and left out, as for a plain material with "
                         "linear output: {}",
                         fmt::join(leftOut, ", ")));
    }
    for (const auto& [channel, type] : channelTypes_) {
        if (type == "samplerCube") {
            warn(fmt::format("{0} is read with three coordinates, and is taken for a cube map: if it is a volume, "
                             "declare uniform sampler3D {0};",
                             channel));
        }
    }
    return warnings;
}

} // namespace phiscope::source
