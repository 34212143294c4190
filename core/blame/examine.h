#pragma once

#include "core/blame/judgement.h"
#include "core/blame/machine.h"

// From two outcomes that differ to the instructions that are suspected of it, or to the reason why they may differ.

namespace phiscope::blame {

/// One side of a comparison, and what it did on the plan.
struct Party {
    const gpu::Shader& shader;
    Machine& machine;
    const Run& run;
};

/// `37 of 256 pixels of 'colour' differ`, or why the second run did not end. None if the two agree.
std::optional<std::string> symptomOf(const gpu::Plan& plan, const Run& reference, const Run& other);

/// The charges of many invocations, on any number of inputs.
class Suspects {
public:
    /// `setting` has the inputs, the symptom and the invocation.
    void add(const Judgement& judgement, const Finding& setting);
    /// For a difference that no invocation accounts for.
    void addUnlocated(const Finding& setting);

    /// Whether further inputs would hardly change who comes first.
    [[nodiscard]] bool isSettled() const;
    /// Of something that was added. It does not name the links.
    [[nodiscard]] Finding conclude(const spirv::Module& reference, const spirv::Module& guilty) const;

private:
    struct Record {
        double weight = 0;
        std::size_t charged = 0;
        std::size_t cleared = 0;
        Charge heaviest;
    };

    /// The heaviest first, and one for each instruction.
    [[nodiscard]] std::vector<std::pair<double, const Charge*>> ranking() const;

    std::map<Deed, Record> records_;
    std::optional<Finding> unlocated_;
};

/// Why the two sides may differ on these inputs, with neither at fault.
struct Excuse {
    bool isRounding = false;
    std::string reason;
};

/// Traces some invocations on both sides. Returns the excuse if there is one, and else has added to `suspects`.
/// `setting` has the inputs and the symptom. Throws Cancelled.
std::optional<Excuse> examine(const gpu::Plan& plan, const Party& reference, const Party& other, const Finding& setting,
                              Suspects& suspects);

/// The traces of some invocations, with none for one that never ran. Throws CannotRun and Cancelled.
std::vector<std::optional<Trace>> traceInvocations(const gpu::Plan& plan, const LogScript& script, Machine& machine,
                                                   const std::vector<std::uint32_t>& invocations,
                                                   std::uint64_t stepLimit);

} // namespace phiscope::blame
