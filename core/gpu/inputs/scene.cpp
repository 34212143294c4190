#include "core/gpu/inputs/scene.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace phiscope::gpu::scene {
namespace {

constexpr double pi = std::numbers::pi;

Vertex onQuad(double u, double v) {
    return {{2 * u - 1, 1 - 2 * v, 0}, {0, 0, 1}, {1, 0, 0}, {u, v}};
}

Vertex onSphere(double u, double v) {
    // The seam is at the back, and u runs twice round so that a square texture keeps its shape.
    const double longitude = (2 * u - 1) * pi;
    const Vec3 point{std::sin(v * pi) * std::sin(longitude), std::cos(v * pi), std::sin(v * pi) * std::cos(longitude)};
    return {point, point, {std::cos(longitude), 0, -std::sin(longitude)}, {2 * u - 0.5, v}};
}

std::vector<Vertex> tessellate(Vertex (*surface)(double, double), int columns, int rows) {
    std::vector<std::array<Vertex, 3>> triangles;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const auto corner = [&](double right, double down) {
                return surface((column + right) / columns, (row + down) / rows);
            };
            triangles.push_back({corner(0, 0), corner(0, 1), corner(1, 0)});
            triangles.push_back({corner(1, 0), corner(0, 1), corner(1, 1)});
        }
    }
    // A probe keeps what the last fragment at a pixel wrote, which this order makes the visible one.
    std::ranges::stable_sort(triangles, {}, [](const auto& t) {
        return dot(t[0].position, eye) + dot(t[1].position, eye) + dot(t[2].position, eye);
    });
    std::vector<Vertex> vertices;
    for (const auto& triangle : triangles) {
        vertices.insert(vertices.end(), triangle.begin(), triangle.end());
    }
    return vertices;
}

Texel extend(Vec3 vector, double w) {
    return {vector[0], vector[1], vector[2], w};
}

} // namespace

Vec3 lightPosition(std::uint32_t index) {
    // The golden angle keeps any number of lights apart.
    const double angle = 2.4 + 2.39996 * index;
    return {2.2 * std::cos(angle), 0.4 + 2.0 * std::sin(angle), 2.4};
}

Vec3 lightColour(std::uint32_t index) {
    constexpr Vec3 colours[] = {{1, 0.93, 0.82}, {0.2, 0.35, 0.7}, {0.6, 0.25, 0.15}, {0.15, 0.45, 0.3}};
    return colours[index % std::size(colours)];
}

Vec3 normalized(Vec3 vector) {
    const double length = std::sqrt(dot(vector, vector));
    return {vector[0] / length, vector[1] / length, vector[2] / length};
}

Vec3 minus(Vec3 a, Vec3 b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

double dot(Vec3 a, Vec3 b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vec3 cross(Vec3 a, Vec3 b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Matrix identity() {
    return {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
}

Matrix view(Vec3 from, bool inverse) {
    const Vec3 back = normalized(from);
    const Vec3 right = normalized(cross({0, 1, 0}, back));
    const Vec3 up = cross(back, right);
    if (inverse) {
        return {extend(right, 0), extend(up, 0), extend(back, 0), extend(from, 1)};
    }
    return {{{right[0], up[0], back[0], 0},
             {right[1], up[1], back[1], 0},
             {right[2], up[2], back[2], 0},
             {0, 0, -dot(back, from), 1}}};
}

Matrix projection(double aspect, bool inverse) {
    const double y = -1 / std::tan(fieldOfView / 2);
    const double x = -y / aspect;
    const double z = farPlane / (nearPlane - farPlane);
    const double w = z * nearPlane;
    if (inverse) {
        return {{{1 / x, 0, 0, 0}, {0, 1 / y, 0, 0}, {0, 0, 0, 1 / w}, {0, 0, -1, z / w}}};
    }
    return {{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, -1}, {0, 0, w, 0}}};
}

Matrix multiply(const Matrix& a, const Matrix& b) {
    Matrix product{};
    for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t row = 0; row < 4; ++row) {
            for (std::size_t term = 0; term < 4; ++term) {
                product[column][row] += a[term][row] * b[column][term];
            }
        }
    }
    return product;
}

Texel transform(const Matrix& matrix, Vec3 point) {
    return multiply(matrix, {extend(point, 1)})[0];
}

const std::vector<Vertex>& vertices(Mesh mesh) {
    static const std::array<std::vector<Vertex>, 3> meshes{
        tessellate(onQuad, 1, 1), tessellate(onSphere, 40, 20), {onQuad(0.5, 0.1), onQuad(0.1, 0.9), onQuad(0.9, 0.9)}};
    return meshes.at(static_cast<std::size_t>(mesh));
}

std::string_view roleName(Role role) {
    constexpr std::array<std::string_view, roleCount> names{
        "position", "normal",        "tangent", "bitangent", "UV",    "colour", "to the eye", "to the light",
        "eye",      "clip position", "weights", "ramp",      "index", "zero",   "one"};
    return names.at(static_cast<std::size_t>(role));
}

Texel attribute(Role role, const Vertex& vertex, const Matrix& toClip) {
    const auto [x, y, z] = vertex.position;
    switch (role) {
    case Role::Position: return extend(vertex.position, 1);
    case Role::Normal: return extend(vertex.normal, 0);
    case Role::Tangent: return extend(vertex.tangent, 1);
    case Role::Bitangent: return extend(cross(vertex.normal, vertex.tangent), 0);
    case Role::Uv: return {vertex.uv[0], vertex.uv[1], 0, 1};
    case Role::Colour: return {0.6 + 0.35 * x, 0.55 + 0.3 * y, 0.6 - 0.3 * x, 1};
    case Role::ToEye: return extend(minus(eye, vertex.position), 0);
    case Role::ToLight: return extend(minus(lightPosition(0), vertex.position), 0);
    case Role::Eye: return extend(eye, 1);
    case Role::ClipPosition: return transform(toClip, vertex.position);
    case Role::Weights: return {0.5 + 0.25 * y, 0.5 - 0.25 * y, 0, 0};
    case Role::Ramp: return {0.5 + 0.5 * x, 0.5 - 0.5 * y, 0.5 + 0.5 * z, 1};
    case Role::Index: return {std::floor(1.5 + x - 0.5 * y), 1, 2, 3};
    case Role::Zero: return {};
    case Role::One: break;
    }
    return {1, 1, 1, 1};
}

double noise(std::uint64_t seed) {
    // SplitMix64's finalizer.
    std::uint64_t bits = seed + 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EB;
    return std::ldexp(static_cast<double>((bits ^ bits >> 31U) >> 11U), -53);
}

} // namespace phiscope::gpu::scene
