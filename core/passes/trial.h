#pragma once

#include "core/base/diagnostic.h"
#include "core/passes/context.h"

#include <optional>
#include <vector>

// Running a pass that may fail, and taking back what it did.

namespace phiscope::passes {

enum class Check : std::uint8_t { Trust, Validate };

/// Says why, if the pass throws or makes valid IR invalid. What ends the whole translation is thrown on.
std::optional<Diagnostic> tryPass(const Definition& pass, ir::Builder& builder, trace::Recorder& recorder, Check check);

/// Reverts the journal's edits from `first` on, and journals that too, so that history can go through it both ways.
void undoEdits(ir::Module& module, std::vector<ir::Edit>& journal, std::size_t first);

} // namespace phiscope::passes
