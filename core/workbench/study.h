#pragma once

#include "core/course/study.h"
#include "core/gpu/inputs/inputs.h"
#include "core/translation.h"

// An algorithm of the course on a module, with the interpreter's word on the code that it leaves.

namespace phiscope::workbench {

struct Proof {
    enum class Verdict : std::uint8_t { Same, Differs, CouldNotRun };

    Verdict verdict = Verdict::CouldNotRun;
    std::string sentence;
};

/// What both runs of a proof get.
struct ProofInputs {
    gpu::EntryChoice entry;
    gpu::Inputs inputs{.oneWorkgroup = true};
};

/// The module with what each study left in place of its function. One that was refused leaves its function alone.
Translation codeLeftBy(const spirv::Module& module, std::span<const course::Study> studies);

/// Runs both in the interpreter, on one dispatch or on a sample of a draw, and compares every bit that they leave.
Proof prove(const ir::Module& original, const Translation& rewritten, const ProofInputs& on);

/// What a phase found, for a caller that wants more than its steps.
struct Findings {
    std::vector<course::Study> studies;
    /// Only for an algorithm that rewrites.
    std::optional<Translation> code;
    std::optional<Proof> proof;
};

/// For `Options::tools`. The proof is its last step.
passes::Definition studyPhase(const course::Topic& topic, ProofInputs on = {},
                              std::shared_ptr<Findings> findings = nullptr);

/// The same module, translated as before but with history and with that phase.
Translation withStudy(const Translation& translation, passes::Definition phase);

} // namespace phiscope::workbench
