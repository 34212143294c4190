#pragma once

#include "core/gpu/builds.h"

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
    bool operator==(const GpuSubject&) const = default;
};

/// Keeps a subject's shaders from task to task, since emitting and validating them takes longer than a frame.
/// Its calls throw gpu::CannotRun.
class GpuBuilds {
public:
    struct AtPhase {
        ir::Module ir;
        gpu::Build build;
    };

    /// Forgets what does not fit. `specValues` are texts by SpecId.
    void turnTo(const GpuSubject& subject, const std::map<spirv::Word, std::string>& specValues = {});
    const gpu::Shader& original();
    const AtPhase& at(const trace::Phase& phase);

private:
    GpuSubject subject_;
    std::map<spirv::Word, std::string> specValues_;
    std::optional<gpu::Shader> original_;
    std::map<const trace::Phase*, AtPhase> phases_;
};

} // namespace phiscope::views
