#pragma once

#include "core/explain/links.h"
#include "core/graph/picture.h"
#include "core/marks/notes.h"
#include "core/spirv/listing.h"

namespace phiscope::exports {

/// A translation with history that is being exported, and what every format needs to know of it.
class Subject {
public:
    /// It may be at any step. `messages` are shown in place of its own diagnostics.
    Subject(std::string fileName, Translation atStep, std::vector<Diagnostic> shown, std::span<const report::Note> all);
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;

    /// The first entry point, or else the first function.
    spirv::FunctionId mainFunction() const;
    /// For the graph of a function at the current step. Throws Error if the function has no body.
    graph::Request requestFor(spirv::FunctionId function, const graph::Choice& choice) const;

    const std::string name;
    /// A format that visits other steps puts it back.
    Translation translation;
    const ir::Module finishedIr;
    const trace::Lifetimes lifetimes;
    const report::Links links;
    const spirv::Listing listing;
    const std::vector<Diagnostic> messages;
    const std::vector<report::PlacedNote> notes;

private:
    std::shared_ptr<const graph::Finished> finished_;
};

} // namespace phiscope::exports
