#pragma once

#include "core/base/ids.h"

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// The undefined behaviour that a run meets. `RunOptions::hazards` asks for it.

namespace phiscope::ir {
class Module;
}

namespace phiscope::eval {

enum class AccessKind : std::uint8_t { Read, Write, AtomicRead, AtomicWrite };

/// One time that one invocation ran an instruction.
struct Occurrence {
    ir::ValueId instruction;
    std::array<std::uint32_t, 3> workgroup{};
    /// Its LocalInvocationIndex; for a fragment or a vertex, its place among the run's inputs.
    std::uint32_t invocation = 0;
    /// Among the moments of a WaveRecording of that invocation, from the same inputs and subgroup size.
    std::uint32_t moment = 0;
};

struct Hazard {
    enum class Kind : std::uint8_t {
        /// Nothing orders `at` and `other`, of which at least one writes and at most one is atomic.
        Race,
        /// `at` read what nothing had written, and it reached `other`: a branch, an index, an image instruction, an
        /// output or a buffer. A value that is only copied, or computed with and dropped, is no hazard.
        ReadBeforeWrite,
        OutOfRange,
        /// The workgroup barrier `at` was passed without the invocation of `other`, which had ended or stood at
        /// another barrier. `other` has an instruction only in the last case.
        DivergentBarrier,
    };

    /// What would mend a race.
    enum class Missing : std::uint8_t {
        Barrier,
        /// There is a barrier, but it orders only shared memory.
        MemoryBarrier,
        /// No barrier can help: the two are in different workgroups, or are one store.
        Atomic,
    };

    Kind kind = Kind::Race;
    /// In a race, the later access.
    Occurrence at;
    AccessKind access = AccessKind::Read;
    std::optional<Occurrence> other;
    AccessKind otherAccess = AccessKind::Read;

    /// None for memory that is reached by an address, and for a variable that `promote` has removed.
    ir::ValueId variable;
    /// The part of it: `s[128]`, `lights[2].colour`. For OutOfRange, the whole. May be empty.
    std::string place;

    Missing missing = Missing::Barrier;
    /// The last workgroup barrier before the later access of a race, if there was one.
    ir::ValueId lastBarrier;
    /// Each time, two stores wrote the same bits. Vulkan still calls that a race, but no order changes the result.
    bool writesSameValue = false;

    /// For OutOfRange, where they are known: the index, and how many elements there are.
    struct Bounds {
        std::int64_t index = 0;
        std::uint64_t length = 0;
    };
    std::optional<Bounds> bounds;

    /// How often these instructions did it. The other members tell of the first time, or of the first in the
    /// invocation that is recorded.
    std::uint64_t count = 1;
};

/// What a checked run found, which it keeps if it then throws. Such a run does not stop at an access out of range:
/// a read gives zero, and a write is dropped. It names a local variable only in IR that `promote` has not run on.
struct Hazards {
    static constexpr std::size_t mostFound = 1000;

    /// One for each kind and pair of instructions, in the order they were met.
    std::vector<Hazard> found;
    /// An atomic whose outcome depends on which invocation comes first, if one ran. That is no fault, but a device
    /// may rightly give other results.
    ir::ValueId orderDependentAtomic;
};

/// ` at line 12`, or nothing for an instruction that translation made.
std::string atLine(const ir::Module& module, ir::ValueId instruction);

using InvocationName = std::function<std::string(const Occurrence&)>;

/// One sentence that names the place, both invocations and their lines, with no capital and no full stop.
/// `nameOf` may give invocations better names than `invocation 3 of workgroup (1, 0, 0)`.
std::string describe(const ir::Module& module, const Hazard& hazard, const InvocationName& nameOf = {});

} // namespace phiscope::eval
