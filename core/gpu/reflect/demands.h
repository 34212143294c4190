#pragma once

#include "core/gpu/job/format.h"
#include "core/spirv/module.h"

#include <optional>
#include <set>

namespace phiscope::gpu {

/// What an entry point asks of a device that its capabilities do not say.
struct Demands {
    enum class Memory : std::uint8_t { Buffer, Shared, Image };

    /// An atomic operation on anything but a 32-bit integer.
    struct Atomic {
        enum class Kind : std::uint8_t { Integer, FloatMove, FloatAdd, FloatMinMax };

        Kind kind{};
        Memory memory{};
        std::uint32_t bits = 32;

        auto operator<=>(const Atomic&) const = default;
    };

    struct FloatMode {
        spv::ExecutionMode mode{};
        std::uint32_t bits = 32;
    };

    /// A cooperative matrix.
    struct Matrix {
        enum class Use : std::uint8_t { A, B, Accumulator };

        Scalar scalar;
        std::uint32_t scope = 0;
        std::uint32_t rows = 0;
        std::uint32_t columns = 0;
        Use use{};

        auto operator<=>(const Matrix&) const = default;
    };

    /// Without the padding that a driver may add, so never too much.
    std::uint64_t sharedBytes = 0;
    bool usesSubgroups = false;
    bool usesQuads = false;
    std::set<Atomic> atomics;
    std::vector<FloatMode> floatModes;
    std::set<Matrix> matrices;
    /// A, B, C and the result of each product of cooperative matrices.
    std::set<std::array<Matrix, 4>> products;
};

/// The module must be valid.
Demands demandsOf(const spirv::Module& module, const spirv::EntryPoint& entry);

} // namespace phiscope::gpu
