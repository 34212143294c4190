#include "core/gpu/inputs/guess_rules.h"

#include "core/gpu/inputs/scene.h"

namespace phiscope::gpu {
namespace {

using enum GuessRule::Applies;
using enum GuessRule::Source;

constexpr Texel all(double value) {
    return {value, value, value, value};
}

constexpr std::string_view light = "light|sun|lamp";
constexpr std::string_view camera = "camera|cam|eye|view|viewer";
constexpr Texel eye{scene::eye[0], scene::eye[1], scene::eye[2], 1};

constexpr GuessRule rules[] = {
    // The clock and the picture.
    {"dt|deltatime|timedelta|timestep|frametime|deltat", Real, "time step", all(1.0 / 60), 0, 0.1},
    {"delta u", RealScalar, "time step", all(1.0 / 60), 0, 0.1},
    {"framerate|fps", Any, "frames a second", all(60), 1, 240},
    {"samplerate", Any, "samples a second", all(44100), 8000, 96000},
    {"date", RealVector, "year, month, day and second", {2020, 5, 21, 36600}, 0, 86400},
    {"time|timer|seconds|elapsed|clock|itime", Real, "time", {}, 0, 60, Time},
    {"frame|frameindex|framecount|time|tick", Any, "frame number", {}, 0, 3600, Frame},
    {"inv|inverse|rcp|texel|pixel resolution|size|extent|viewport",
     RealVector,
     "size of a pixel",
     {},
     0,
     0.1,
     InverseResolution},
    {"resolution|viewport|screensize|imagesize|windowsize|rendersize|framebuffer|dimensions|extent|res|dim",
     Any,
     "resolution",
     {},
     1,
     2048,
     Resolution},
    {"screen|image|img|window|canvas|target|buffer|view|tex|texture|output size",
     Any,
     "resolution",
     {},
     1,
     2048,
     Resolution},
    {"width", Integer, "width", {}, 1, 2048, Width},
    {"height", Integer, "height", {}, 1, 2048, Height},
    {"screen|image|window|canvas|target width", Real, "width", {}, 1, 2048, Width},
    {"screen|image|window|canvas|target height", Real, "height", {}, 1, 2048, Height},
    {"aspect", Real, "aspect ratio", {}, 0.25, 4, Aspect},
    {"pixelratio|pixeldensity", RealScalar, "one", all(1), 0.5, 4},
    // `iMouse` and `u_mouse` count pixels. GLSL Sandbox's `mouse` goes from 0 to 1, as does its `surfaceSize`.
    {"i|u mouse", RealVector, "pointer, at the centre", {}, 0, 1024, Centre},
    {"mouse", RealVector, "pointer, at the centre", {0.5, 0.5, 0, 0}, 0, 1, Fixed, looseUniforms},
    {"mouse|cursor|touch", RealVector, "pointer, at the centre", {}, 0, 1024, Centre},
    {"surfacesize", RealVector, "one", all(1), 0, 4, Fixed, looseUniforms},
    {"progress", RealScalar, "half way", all(0.5)},

    // Adjustments of a picture, set to change little. They come before the lights, which "highlights" would match.
    {"gamma", RealScalar, "gamma", all(2.2), 0.2, 4},
    {"gamma|saturation|contrast|gain|exposure|brightness", Real, "neutral", all(1), 0, 3},
    {"weight", Real, "falling weights", all(0.75), 0, 1, Decaying},

    // Lights and the camera.
    {"dir|direction", RealVector, "direction to a light", {}, -1, 1, LightDirection, light},
    {"pos|position|origin|location", RealVector, "light position", {}, -6, 6, LightPosition, light},
    {"ambient", Real, "ambient light", {0.12, 0.13, 0.17, 1}},
    {"color|colour|col|diffuse|specular|radiance", RealVector, "light colour", {}, 0, 2, LightColour, light},
    {"intensity|power|strength", Real, "light intensity", all(1.5), 0, 10, Fixed, light},
    {"radius|range|distance", Real, "light range", all(8), 0, 30, Fixed, light},
    {"constant attenuation", Real, "no attenuation", all(1), 0, 4},
    {"linear|quadratic|attenuation", Real, "attenuation", all(0.05)},
    {"count|num|number|n", Integer, "number of lights", all(3), 0, 16, Fixed, light},
    {"light|sun", RealVector, "light position", {}, -6, 6, LightPosition},
    {"dir|direction|forward|front", RealVector, "view direction", {0, -0.266, -0.964, 0}, -1, 1, Fixed, camera},
    {"target|lookat", RealVector, "the origin", {0, 0, 0, 1}, -3, 3, Fixed, camera},
    {"up", RealVector, "up", {0, 1, 0, 0}, -1, 1},
    {"right", RealVector, "right", {1, 0, 0, 0}, -1, 1},
    {"pos|position|origin|camera|cam|eye", RealVector, "eye position", eye, -6, 6, Fixed, camera},
    {"near|znear", Real, "near plane", all(scene::nearPlane), 0.01, 2},
    {"far|zfar", Real, "far plane", all(scene::farPlane), 2, 100},
    {"fov|fovy|fieldofview", Real, "field of view", all(scene::fieldOfView), 0.1, 2.5},

    // Materials.
    {"emissive|emission", Real, "faint emission", {0.02, 0.02, 0.03, 1}},
    {"shininess|specularpower|specpower|exponent|gloss", RealScalar, "shininess", all(32), 1, 256},
    {"roughness", Real, "roughness", all(0.4)},
    {"metal", Real, "metalness", all(0.2)},
    {"specular|fresnel", Real, "specular colour", {0.5, 0.5, 0.5, 1}},
    {"cutoff|threshold|alpharef|alphatest", Real, "threshold", all(0.3)},
    {"alpha|opacity|occlusion|ao", RealScalar, "full", all(1)},
    {"ior|refraction", RealScalar, "index of refraction", all(1.45), 1, 2.5},
    {"fog|sky|background color|colour|col", RealVector, "sky colour", {0.45, 0.6, 0.8, 1}},
    {"density", Real, "density", all(0.08)},
    {"bias|epsilon|eps", Real, "small bias", all(0.005), 0, 0.1},
    {"scale|zoom|tiling|multiplier|intensity|strength|speed", Real, "one", all(1), 0, 4},
    {"offset|shift|translation|translate|jitter|center|centre|origin", Real, "zero", all(0), -2, 2},
    {"color|colour|col|albedo|diffuse|tint", RealVector, "surface colour", {0.85, 0.45, 0.25, 1}},
    {"quat|quaternion|orientation", RealVector, "no rotation", {0, 0, 0, 1}, -1, 1},
    {"dir|direction|axis|normal", RealVector, "a direction", {0.36, 0.48, 0.8, 0}, -1, 1},
    {"angle|rotation|theta|phase", RealScalar, "an angle", all(0.6), -3.1416, 3.1416},
    {"freq|frequency", Real, "frequency", all(4), 0, 32},
    {"max|maximum|end dist|distance", Real, "far enough", all(scene::farPlane), 0, 100},

    // Where characters are counted, the sandboxes' uniforms have one letter.
    {"r", RealVector, "resolution", {}, 1, 2048, Resolution, looseUniforms},
    {"t", RealScalar, "time", {}, 0, 60, Time, looseUniforms},

    // Integers.
    {"step|iter|iteration", Integer, "number of steps", all(32), 0, 256},
    {"sample|octave|tap|bounce|radius|level", Integer, "a few", all(4), 0, 32},
    {"count|num|size|len|length|n|total", Integer, "number of elements", {}, 0, 1024, ElementCount},
    {"mode|type|flag|debug|kind|index|idx|id|offset|base|first|start|layer|lod|mip", Integer, "the first choice",
     all(0), 0, 16},
    {"enable|use|has|is", Integer, "on", all(1)},
};

} // namespace

std::span<const GuessRule> guessRules() {
    return rules;
}

} // namespace phiscope::gpu
