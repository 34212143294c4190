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
    {"time|timer|seconds|elapsed|clock|itime", Real, "time", {}, 0, 60, Time},
    {"frame|frameindex|framecount|time|tick", Any, "frame number", {}, 0, 3600, Frame},
    {"inv|inverse|rcp|texel|pixel resolution|size|extent|viewport",
     RealVector,
     "size of a pixel",
     {},
     0,
     0.1,
     InverseResolution},
    {"resolution|viewport|screensize|imagesize|windowsize|framebuffer|dimensions|extent|res|dim",
     Any,
     "resolution",
     {},
     1,
     2048,
     Resolution},
    {"screen|image|img|window|target|buffer|view|tex|texture|output size", Any, "resolution", {}, 1, 2048, Resolution},
    {"width", Integer, "width", {}, 1, 2048, Width},
    {"height", Integer, "height", {}, 1, 2048, Height},
    {"screen|image|window|target width", Real, "width", {}, 1, 2048, Width},
    {"screen|image|window|target height", Real, "height", {}, 1, 2048, Height},
    {"aspect", Real, "aspect ratio", {}, 0.25, 4, Aspect},
    {"mouse|cursor", RealVector, "pointer, at the centre", {}, 0, 1024, Centre},

    // Colour grading, set to change little. It comes before the lights, which "highlights" would match.
    {"polynomial", RealVector, "the polynomial x", {0, 1, 0, 0}, -2, 2},
    {"gamma", RealScalar, "gamma", all(2.2), 0.2, 4},
    {"gamma|saturation|contrast|gain|exposure|brightness", Real, "neutral", all(1), 0, 3},
    {"white|color|colour temp|temperature", RealScalar, "daylight, in kelvin", all(6500), 1500, 15000},
    {"tint|hue|blackclip|blacklevel", RealScalar, "neutral", all(0), -1, 1},
    {"color|colour offset|lift", RealVector, "neutral", all(0), -1, 1},
    {"shadow max", RealScalar, "where shadows end", all(0.1)},
    {"highlight min", RealScalar, "where highlights start", all(0.5)},
    {"correction", RealScalar, "neutral", all(0)},
    {"whiteclip", RealScalar, "white clip", all(0.04)},
    {"slope", RealScalar, "slope", all(0.88)},
    {"toe", RealScalar, "toe", all(0.55)},
    {"shoulder", RealScalar, "shoulder", all(0.26)},
    {"overlay|fade", RealVector, "clear overlay", {0.2, 0.3, 0.6, 0}},
    {"weight", Real, "falling weights", all(0.75), 0, 1, Decaying},

    // Lights and the camera.
    {"dir|direction", RealVector, "direction to a light", {}, -1, 1, LightDirection, light},
    {"pos|position|origin|location", RealVector, "light position", {}, -6, 6, LightPosition, light},
    {"ambient", Real, "ambient light", {0.12, 0.13, 0.17, 1}},
    {"color|colour|col|diffuse|specular|radiance", RealVector, "light colour", {}, 0, 2, LightColour, light},
    {"intensity|power|strength", Real, "light intensity", all(1.5), 0, 10, Fixed, light},
    {"radius|range|distance", Real, "light range", all(8), 0, 30, Fixed, light},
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

    // Integers.
    {"step|iter|iteration", Integer, "number of steps", all(32), 0, 256},
    {"sample|octave|tap|bounce|radius|level", Integer, "a few", all(4), 0, 32},
    {"count|num|size|len|length|n|total", Integer, "number of elements", {}, 0, 1024, ElementCount},
    {"mode|type|flag|debug|device|gamut|kind|index|idx|id|offset|base|first|start|layer|lod|mip", Integer,
     "the first choice", all(0), 0, 16},
    {"enable|use|has|is", Integer, "on", all(1)},
};

} // namespace

std::span<const GuessRule> guessRules() {
    return rules;
}

} // namespace phiscope::gpu
