#pragma once

#include "core/gpu/verdict/builds.h"

namespace phiscope::workbench {

/// An entry point at a place in its translation. It owns all that it refers to, so a background task may hold it.
struct Subject {
    std::shared_ptr<const spirv::Module> module;
    /// Null until it is translated. Its own `ir` is not read, since a window moves that from step to step.
    std::shared_ptr<const Translation> translation;
    std::shared_ptr<const ir::Module> finishedIr;
    /// In the translation's history. Null until the IR is whole.
    const trace::Phase* phase = nullptr;
    gpu::EntryChoice entry;

    /// At the end of a translation that nobody moves.
    static Subject finished(const std::shared_ptr<const Translation>& translation, gpu::EntryChoice entry);

    /// Why there is no phase.
    [[nodiscard]] std::string whyUntranslated() const;
};

/// Keeps a subject's shaders from frame to frame, since emitting and validating them takes longer than a frame.
/// It is for one thread at a time, and its calls throw gpu::CannotRun.
class Builds {
public:
    struct AtPhase {
        ir::Module ir;
        gpu::Build build;
    };

    /// Forgets what does not fit.
    void turnTo(const Subject& subject, const gpu::SpecValues& specValues = {});
    [[nodiscard]] const Subject& subject() const { return subject_; }
    /// For a module that is not valid for Vulkan, its translation at the subject's phase stands in, if that is valid.
    const gpu::Shader& original();
    /// Why `original` gave a stand-in, or nothing.
    [[nodiscard]] std::string refusal() const { return original_ ? original_->refusal : std::string(); }
    /// Any phase but the last needs history.
    const AtPhase& at(const trace::Phase& phase);

private:
    Subject subject_;
    gpu::SpecValues specValues_;
    std::optional<gpu::Original> original_;
    std::map<const trace::Phase*, AtPhase> phases_;
};

} // namespace phiscope::workbench
