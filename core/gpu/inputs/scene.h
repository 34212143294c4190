#pragma once

#include "core/gpu/job/format.h"

#include <string_view>

// The one scene that all default inputs describe: a unit sphere or a quad at the origin, a camera, and lights.

namespace phiscope::gpu::scene {

using Vec3 = std::array<double, 3>;
/// Columns.
using Matrix = std::array<Texel, 4>;

constexpr Vec3 eye{0, 0.8, 2.9};
constexpr double nearPlane = 0.1;
constexpr double farPlane = 20;
constexpr double fieldOfView = 0.785398;

/// Each is outside the object, and the first is in front of it to the upper left.
Vec3 lightPosition(std::uint32_t index);
Vec3 lightColour(std::uint32_t index);

Vec3 normalized(Vec3 vector);
Vec3 minus(Vec3 a, Vec3 b);
double dot(Vec3 a, Vec3 b);
Vec3 cross(Vec3 a, Vec3 b);

Matrix identity();
Matrix view(Vec3 from, bool inverse = false);
/// Vulkan's clip space, with world y upwards on the picture.
Matrix projection(double aspect, bool inverse = false);
Matrix multiply(const Matrix& a, const Matrix& b);
Texel transform(const Matrix& matrix, Vec3 point);

enum class Mesh : std::uint8_t { Quad, Sphere, Triangle };

struct Vertex {
    Vec3 position;
    Vec3 normal;
    Vec3 tangent;
    std::array<double, 2> uv;
};

/// A list of triangles, the farthest from the eye first.
const std::vector<Vertex>& vertices(Mesh mesh);

/// What a vertex attribute or a varying holds.
enum class Role : std::uint8_t {
    Position,
    Normal,
    Tangent,
    Bitangent,
    Uv,
    Colour,
    ToEye,
    ToLight,
    Eye,
    ClipPosition,
    Weights,
    Ramp,
    Index,
    Zero,
    One,
};
constexpr std::size_t roleCount = 15;

std::string_view roleName(Role role);
Texel attribute(Role role, const Vertex& vertex, const Matrix& toClip);

/// A repeatable number in [0, 1).
double noise(std::uint64_t seed);

} // namespace phiscope::gpu::scene
