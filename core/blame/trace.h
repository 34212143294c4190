#pragma once

#include "core/blame/log.h"
#include "core/ir/op.h"

#include <map>

// All that one invocation did, number by number, with where each number came from.

namespace phiscope::blame {

/// An index into a trace's data, which are in the order of time.
using DatumId = std::uint32_t;
constexpr DatumId noDatum = UINT32_MAX;

/// One leaf of one value, at one time.
struct Datum {
    enum class Origin : std::uint8_t {
        Constant,
        Undefined,
        /// From memory that the invocation does not own.
        Loaded,
        Computed,
        /// Its one operand, passed on by a phi, a store, a shuffle or the like.
        Moved,
        // These have no value of their own. Their one operand decides something:
        Branch,
        Choice,
        Index,
        /// It goes to memory that the workgroup shares.
        Shared,
    };

    std::uint64_t bits = 0;
    /// For Computed, what is done; for Loaded and Shared, the place. Both mean the same in every build of a shader.
    std::uint64_t meaning = 0;
    Leaf leaf;
    Origin origin = Origin::Constant;
    /// SPIR-V or Vulkan leaves its value open: it comes from something undefined, a NaN or an infinity.
    bool isOpen = false;
    /// It is too large to log, so `bits` says nothing.
    bool isUnknown = false;
    /// Other invocations have a say in it: through memory, an atomic, a derivative or a subgroup operation.
    bool isHearsay = false;
    bool commutes = false;
    /// If it is a function of its operands that `eval::evaluate` knows.
    std::optional<ir::Op> op;
    std::uint32_t event = 0;
    /// The datum that it was before all moves.
    DatumId source = noDatum;
    std::uint32_t firstOperand = 0;
    std::uint32_t operandCount = 0;

    [[nodiscard]] bool isTest() const {
        return origin == Origin::Branch || origin == Origin::Choice || origin == Origin::Index ||
               origin == Origin::Shared;
    }
    [[nodiscard]] bool isFloat() const { return leaf.kind == Leaf::Kind::Float; }
    [[nodiscard]] double real() const;
    [[nodiscard]] std::string text() const;
};

/// The leaves of a value are neighbours among the data.
struct Value {
    DatumId first = 0;
    std::uint32_t count = 0;
};

/// One run of one instruction.
struct Event {
    spirv::InstructionId instruction;
    /// What it gave or stored. For a call, that is only there once it has returned.
    Value value;
    /// The label that a branch went to, the operand that a phi took, or zero.
    spirv::Word choice = 0;
    std::uint32_t firstInput = 0;
    std::uint32_t inputCount = 0;
};

/// An operand of an event.
struct Input {
    spirv::Id id = 0;
    Value value;
};

struct Trace {
    /// A run that needs more is cut short.
    static constexpr std::size_t mostData = 2'000'000;

    const LogScript* script = nullptr;
    std::vector<Event> events;
    std::vector<Datum> data;
    std::vector<DatumId> operands;
    std::vector<Input> inputs;
    /// The last that was written to each place that outlives the invocation. Places mean the same in every build, and
    /// the place 0 is written by dropping the fragment.
    std::map<std::uint64_t, DatumId> results;
    /// It was followed to its end.
    bool isWhole = false;

    const Datum& operator[](DatumId datum) const { return data[datum]; }
    [[nodiscard]] std::span<const DatumId> operandsOf(DatumId datum) const {
        return std::span(operands).subspan(data[datum].firstOperand, data[datum].operandCount);
    }
    [[nodiscard]] std::span<const Input> inputsOf(const Event& event) const {
        return std::span(inputs).subspan(event.firstInput, event.inputCount);
    }
    [[nodiscard]] const Event& eventOf(DatumId datum) const { return events[data[datum].event]; }
    [[nodiscard]] const spirv::Instruction& instructionOf(DatumId datum) const {
        return script->module()[eventOf(datum).instruction];
    }
    /// How often the same instruction ran before.
    [[nodiscard]] std::uint32_t occurrenceOf(std::uint32_t event) const;
    /// `0.5`, `(1, 2, 3)`. Empty for a pointer or an image.
    [[nodiscard]] std::string textOf(Value value) const;
};

/// Walks the module as the invocation did, taking what it computed from its log. The script must outlive the trace.
Trace follow(const LogScript& script, const LoggedJob::Log& log);

/// What the op of a datum gives for other bits of its operands, and whether SPIR-V defines that.
std::optional<std::pair<std::uint64_t, bool>> recompute(const Trace& trace, DatumId datum,
                                                        std::span<const std::uint64_t> bits);

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t more) {
    hash = (hash ^ (hash >> 29U)) * 0xBF58476D1CE4E5B9 + more + 0x9E3779B97F4A7C15;
    return (hash ^ (hash >> 32U)) * 0x94D049BB133111EB;
}

} // namespace phiscope::blame
