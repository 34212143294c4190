#pragma once

#include "core/workbench/builds.h"

namespace phiscope::views {

struct Translated;

/// The shader that the GPU views are about, at the timeline's place. A background task may hold it.
struct GpuSubject {
    std::shared_ptr<const spirv::Module> module;
    std::shared_ptr<const Translated> translated;
    /// In the history of `translated`. Null until the IR is whole.
    const trace::Phase* phase = nullptr;
    /// With no stage if the module has nothing that can run.
    gpu::EntryChoice entry;

    /// Why there is no phase.
    [[nodiscard]] std::string whyUntranslated() const;
    /// It is the same thing, less what only views need.
    operator workbench::Subject() const;
    bool operator==(const GpuSubject&) const = default;
};

using GpuBuilds = workbench::Builds;

} // namespace phiscope::views
