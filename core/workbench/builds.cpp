#include "core/workbench/builds.h"

namespace phiscope::workbench {

Subject Subject::finished(const std::shared_ptr<const Translation>& translation, gpu::EntryChoice entry) {
    return {translation->spirv,
            translation,
            {translation, &translation->ir},
            &translation->history.phases.back(),
            std::move(entry)};
}

std::string Subject::whyUntranslated() const {
    return translation ? "The IR can run once its phis are resolved." : "The translation runs next.";
}

void Builds::turnTo(const Subject& subject, const gpu::SpecValues& specValues) {
    const bool isOtherShader =
        subject.module != subject_.module || subject.entry != subject_.entry || specValues != specValues_;
    if (isOtherShader || subject.translation != subject_.translation) {
        phases_.clear();
    }
    const bool isOtherPlace = subject.translation != subject_.translation || subject.phase != subject_.phase;
    if (isOtherShader || (isOtherPlace && !refusal().empty())) {
        original_.reset();
    }
    subject_ = subject;
    specValues_ = specValues;
}

const gpu::Shader& Builds::original() {
    if (!original_) {
        original_ = gpu::originalOrStandIn(*subject_.module, subject_.entry, specValues_, [&] {
            const bool canStandIn = subject_.phase != nullptr && gpu::isWhole(*subject_.translation);
            return canStandIn ? std::optional(at(*subject_.phase).build.shader) : std::nullopt;
        });
    }
    return original_->shader;
}

const Builds::AtPhase& Builds::at(const trace::Phase& phase) {
    auto found = phases_.find(&phase);
    if (found == phases_.end()) {
        const trace::History& history = subject_.translation->history;
        ir::Module ir = *subject_.finishedIr;
        if (&phase != &history.phases.back()) {
            history.seek(ir, history.lastStep(), phase.last);
        }
        gpu::Build build = gpu::buildFrom(ir, subject_.entry, specValues_);
        found = phases_.emplace(&phase, AtPhase{std::move(ir), std::move(build)}).first;
    }
    return found->second;
}

} // namespace phiscope::workbench
