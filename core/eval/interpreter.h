#pragma once

#include "core/eval/numbers.h"
#include "core/eval/texture.h"

#include <functional>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>

// Runs IR whose phis are resolved. Each function here throws Error, located at the instruction, where a run cannot go
// on: at an instruction that is carried, at an access outside its memory, and at a limit.

namespace phiscope::ir {
class Module;
}

namespace phiscope::eval {

class Recording;
class WaveRecording;
struct Activity;
struct Hazards;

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
    /// Slots that have the very texture of another.
    std::map<Slot, Slot> sameTextures;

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
    /// Over all invocations of a workgroup. A step is a block entered, or an instruction run; a large aggregate counts
    /// as several.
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
    /// How many invocations run in step: a power of two up to `maxSubgroupSize`. Zero takes `usualSubgroupSize` if the
    /// entry point has a subgroup operation, and otherwise runs each invocation, or each quad, alone.
    std::uint32_t subgroupSize = 0;
    /// Makes it a checked run, and receives what that finds.
    Hazards* hazards = nullptr;
    /// Receives what all lanes of the wave do that `recorded` is in, and keeps it if the run throws.
    WaveRecording* wave = nullptr;
    /// Counts the lanes at work.
    Activity* activity = nullptr;
    /// Is set to the steps of the whole run, also if that throws.
    std::uint64_t* stepsTaken = nullptr;
    /// Once a run has taken as many steps, it starts no further workgroup, or wave of fragments or vertices.
    std::uint64_t stepBudget = UINT64_MAX;
};

constexpr std::uint32_t maxSubgroupSize = 128;
constexpr std::uint32_t usualSubgroupSize = 32;

/// The most that a run may allocate for variables and values.
constexpr std::uint64_t maxRunBytes = std::uint64_t{1} << 30U;

/// The most invocations that a dispatch may have.
constexpr std::uint32_t maxDispatch = 1U << 28U;

/// Runs one workgroup of a dispatch.
void runWorkgroup(const ir::Module& module, Resources& resources, const RunOptions& options = {});

/// Runs all `workgroupCount` workgroups, one after another. `workgroup` is the one that `recorded` is in.
void runDispatch(const ir::Module& module, Resources& resources, const RunOptions& options = {});

Outcome runVertex(const ir::Module& module, Resources& resources, const Varyings& inputs,
                  const RunOptions& options = {});

/// Runs two rows of two fragments together, so that they have derivatives.
std::array<Outcome, 4> runQuad(const ir::Module& module, Resources& resources, const std::array<Varyings, 4>& inputs,
                               const RunOptions& options = {});

/// Each four inputs are a quad. One whose HelperInvocation is true only helps the others, and writes no memory.
std::vector<Outcome> runFragments(const ir::Module& module, Resources& resources, std::span<const Varyings> inputs,
                                  const RunOptions& options = {});

std::vector<Outcome> runVertices(const ir::Module& module, Resources& resources, std::span<const Varyings> inputs,
                                 const RunOptions& options = {});

} // namespace phiscope::eval
