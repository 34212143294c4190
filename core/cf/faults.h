#pragma once

#include "core/base/diagnostic.h"
#include "core/text/styled_text.h"

namespace phiscope::spirv {
class Listing;
class Module;
} // namespace phiscope::spirv

// What is wrong with a module's control flow, in plain words. The validator says whether a module is valid and stops
// at its first fault; this finds all faults of the common kinds, with what is needed to draw and to mend them.

namespace phiscope::cf {

enum class FaultKind : std::uint8_t {
    MissingPhiParent,
    DoubledPhiParent,
    WrongPhiParent,
    UndominatedUse,
    IllegalExit,
    MissingSelectionMerge,
    MissingLoopMerge,
    /// A merge block that already has another role.
    SharedMerge,
    CaseOrder,
    SeveralEntries,
};

/// An edge to draw attention to.
struct FaultEdge {
    spirv::BlockId from;
    spirv::BlockId to;
    /// False for one that the module only claims, such as from a phi's wrong parent, or that leads from a definition to
    /// its use.
    bool isBranch = true;
    /// A few words: `no value for %12`.
    std::string label;
};

/// New lines of the listing, which go in front of an instruction or take its place.
struct ListingEdit {
    spirv::InstructionId at;
    bool replaces = false;
    std::vector<std::string> lines;
};

struct Fault {
    FaultKind kind = FaultKind::IllegalExit;
    spirv::InstructionId instruction;
    /// The block of that instruction first, then the others that the explanation names.
    std::vector<spirv::BlockId> blocks;
    std::vector<FaultEdge> edges;
    /// Its names are links.
    text::StyledText explanation;
    /// The smallest change that mends this fault, in the module's order. Empty if there is no obvious one.
    std::vector<ListingEdit> repair;
};

/// No more are looked for.
constexpr std::size_t maxFaults = 100;

/// In the module's order. A valid module has none, and a function whose branches name no blocks is passed over.
std::vector<Fault> findFaults(const spirv::Module& module, const spirv::Listing& listing);

/// The explanation as an error at the file's own line.
Diagnostic toDiagnostic(const spirv::Module& module, const Fault& fault);

struct RepairLine {
    /// `-`, `+`, or a space for the line that an addition goes in front of.
    char mark = ' ';
    /// The instruction that it is, replaces or goes in front of.
    spirv::InstructionId at;
    std::string text;
};

std::vector<RepairLine> repairDiff(const spirv::Listing& listing, const Fault& fault);

/// The whole listing with the repair made, as assembly.
std::string repairedAssembly(const spirv::Module& module, const spirv::Listing& listing, const Fault& fault);

/// A message of the validator with its ids, `'17[%17]'`, spelt as the listing has them.
std::string withListingNames(const spirv::Listing& listing, std::string_view message);

} // namespace phiscope::cf
