#pragma once

#include "core/gpu/verdict/builds.h"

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

/// The specialization constants among the user's edits, as texts by SpecId.
std::map<spirv::Word, std::string> specValuesOf(const gpu::Inputs& inputs);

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
    /// For a module that is not valid for Vulkan, its translation at the subject's phase stands in, if that is valid.
    const gpu::Shader& original();
    /// Why `original` gave a stand-in, or nothing.
    [[nodiscard]] const std::string& refusal() const { return refusal_; }
    const AtPhase& at(const trace::Phase& phase);

private:
    GpuSubject subject_;
    std::map<spirv::Word, std::string> specValues_;
    std::optional<gpu::Shader> original_;
    std::string refusal_;
    std::map<const trace::Phase*, AtPhase> phases_;
};

} // namespace phiscope::views
