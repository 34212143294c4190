#pragma once

#include "core/marks/notes.h"

namespace phiscope::report {

struct DumpViews {
    bool listing = true;
    bool tree = true;
    bool phis = true;
    bool ssa = true;
    /// The SSA of the text dump reads as code, with values folded into their users.
    bool isSsaCompact = false;
};

struct DumpOptions {
    DumpViews views;
    /// Only this function. Empty means all.
    std::string function;
    /// Shown beside their instructions. Left empty, they are the translation's own.
    std::vector<Diagnostic> messages;
    std::vector<Note> notes;
};

/// The annotated dump at the current step. Its listing is assembly that `spirv-as` takes, with the IR that each
/// instruction became in comments. The walks of the phis need history. Throws Error for an unknown function.
std::string dumpText(const Translation& translation, const DumpOptions& options = {});

/// The same as JSON, with the steps up to the current one. `docs/dump.schema.json` describes it.
std::string dumpJson(const Translation& translation, const DumpOptions& options = {});

} // namespace phiscope::report
