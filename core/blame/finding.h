#pragma once

#include "core/gpu/inputs/inputs.h"

// What blame found. It is plain data that points into the chain by numbers, so it can be stored beside the chain.

namespace phiscope::blame {

enum class Verdict : std::uint8_t { Same, Differs, Inconclusive };

/// How a link compares with the first.
struct LinkState {
    enum class Kind : std::uint8_t { NotRun, Same, Differs, Invalid, Missing };

    Kind kind = Kind::NotRun;
    /// It has the same words as the link before it.
    bool isUnchanged = false;
    /// What differs, the validator's message, or why nothing ran.
    std::string reason;
};

/// An instruction of one link.
struct Site {
    spirv::InstructionId instruction;
    /// Its result id, or zero if it has none.
    spirv::Id id = 0;
    /// In the module's assembly file, or else its number from 1.
    std::uint32_t line = 0;
    /// As a listing has it, with ids as numbers.
    std::string text;
    /// The source that the module names for it. The line is zero if there is none, and the text may be empty.
    std::string sourceFile;
    std::uint32_t sourceLine = 0;
    std::string sourceText;
};

struct Operand {
    /// `%42`, or with its name `%42 (sum)`.
    std::string name;
    std::string value;
};

struct Finding {
    enum class Kind : std::uint8_t {
        /// The validator refuses the module. Nothing was run.
        Invalid,
        WrongValue,
        WrongBranch,
        /// Its `counterpart` stores something, and nothing in the guilty module does.
        MissingStore,
        /// It stores where the reference does not.
        ExtraStore,
        /// The results differ, and no instruction could be singled out.
        Unlocated,
    };

    Kind kind = Kind::Unlocated;
    /// The guilty link, and the one that it is held against. They are equal where the device is held against the
    /// interpreter: `expected` is then the interpreter's.
    std::size_t link = 0;
    std::size_t referenceLink = 0;
    gpu::EntryChoice entry;

    /// In the guilty link, the likeliest first; at most three.
    std::vector<Site> suspects;
    /// What plays the first suspect's part in the reference.
    std::optional<Site> counterpart;
    /// Which run of the first suspect, and of its counterpart, in that invocation, counted from 0.
    std::uint32_t occurrence = 0;
    std::uint32_t counterpartOccurrence = 0;
    /// The first suspect's value, or for a branch where it goes. `expected` is empty if the reference has no such
    /// value.
    std::string expected;
    std::string actual;
    /// The component that is wrong, where the value has several.
    std::optional<std::uint32_t> component;
    std::vector<Operand> operands;

    /// What shows in the end: `37 of 256 pixels of 'colour' differ`, or the validator's message.
    std::string symptom;
    gpu::Inputs inputs;
    /// A pixel, a global invocation id, or in the first a vertex index.
    std::array<std::uint32_t, 3> invocation{};
    /// Otherwise the interpreter showed it.
    bool isFromDevice = false;
};

struct Result {
    Verdict verdict = Verdict::Inconclusive;
    /// Why it is inconclusive, or how much was tried.
    std::string reason;
    /// One for each link of the chain.
    std::vector<LinkState> links;
    /// There is one exactly if the verdict is Differs.
    std::optional<Finding> finding;
    /// Some entry point could not be run, and is only known to be the same in structure.
    bool restsOnStructure = false;
};

std::string_view nameOf(Verdict verdict);
std::string_view nameOf(LinkState::Kind kind);
std::string_view nameOf(Finding::Kind kind);

Site siteOf(const spirv::Module& module, spirv::InstructionId instruction);

/// `pixel (3, 5)`, `invocation (17, 0, 0)`, `vertex 4`.
std::string describeInvocation(const Finding& finding);

/// One sentence: `%57 is 0.25, and should be 1.75`.
std::string headline(const Finding& finding);

} // namespace phiscope::blame
