#pragma once

#include "core/gpu/probe/probe.h"

namespace phiscope::workbench {

/// A probe of the value, or of the loop around the block, that `name` means in the finished IR; see
/// `report::findByName`. It looks in `function` if that is given, and else in the entry point first. Throws Error.
gpu::Probe findProbe(const Translation& translation, const gpu::EntryChoice& entry, std::string_view function,
                     gpu::Probe::Kind kind, std::string_view name);

} // namespace phiscope::workbench
