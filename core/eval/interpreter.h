#pragma once

#include "core/eval/numbers.h"
#include "core/eval/texture.h"

#include <functional>
#include <map>
#include <spirv/unified1/spirv.hpp11>
#include <string>

// Runs IR whose phis are resolved. Each function here throws Error, located at the instruction, where a run cannot go
// on: at an instruction that is carried, at an access outside its memory, and at a limit.

namespace phiscope::ir {
class Module;
}

namespace phiscope::eval {

class Recording;

using Bytes = std::vector<std::uint8_t>;

struct Slot {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    /// In an array of descriptors.
    std::uint32_t element = 0;

    friend auto operator<=>(Slot, Slot) = default;
};

/// What a pipeline binds; a run changes it in place. A buffer that is left out is zero, and its runtime array empty.
struct Resources {
    std::map<Slot, Bytes> buffers;
    std::map<Slot, Texture> textures;
    Bytes pushConstants;
    /// Memory that is reached through `addressOf`.
    std::vector<Bytes> addressed;

    /// What a physical pointer holds to point into one of `addressed`.
    static constexpr std::uint64_t addressOf(std::uint32_t index, std::uint32_t offset) {
        return std::uint64_t{index + 1} << 32U | offset;
    }
};

/// What goes into or comes out of one invocation. An input that is left out is zero.
struct Varyings {
    std::map<std::uint32_t, Numbers> locations;
    std::map<spv::BuiltIn, Numbers> builtIns;
};

struct Outcome {
    Varyings outputs;
    bool discarded = false;
};

struct RunOptions {
    /// Empty takes the first of the right stage.
    std::string entryPoint;
    /// Over all invocations. A step is a block entered, or an instruction run; a large aggregate counts as several.
    std::uint64_t stepLimit = 50'000'000;
    /// By SpecId, in place of the module's defaults.
    std::map<std::uint32_t, double> specValues;
    /// Which workgroup of how many.
    std::array<std::uint32_t, 3> workgroup{0, 0, 0};
    std::array<std::uint32_t, 3> workgroupCount{1, 1, 1};
    /// Receives all that the invocation with the index `recorded` does, and keeps it if the run throws.
    Recording* recording = nullptr;
    std::uint32_t recorded = 0;
    /// Asked every few milliseconds.
    std::function<bool()> isCancelled;
};

/// The most that a run may allocate for variables and values.
constexpr std::uint64_t maxRunBytes = std::uint64_t{1} << 30U;

/// Runs one workgroup of a dispatch.
void runWorkgroup(const ir::Module& module, Resources& resources, const RunOptions& options = {});

Outcome runVertex(const ir::Module& module, Resources& resources, const Varyings& inputs,
                  const RunOptions& options = {});

/// Runs two rows of two fragments together, so that they have derivatives.
std::array<Outcome, 4> runQuad(const ir::Module& module, Resources& resources, const std::array<Varyings, 4>& inputs,
                               const RunOptions& options = {});

} // namespace phiscope::eval
