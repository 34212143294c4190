#include "views/common/gpu_subject.h"

#include "views/common/workspace.h"

namespace phiscope::views {

std::string GpuSubject::whyUntranslated() const {
    return translated ? "The IR can run once its phis are resolved." : "Not translated yet.";
}

void GpuBuilds::turnTo(const GpuSubject& subject, const std::map<spirv::Word, std::string>& specValues) {
    if (subject.module != subject_.module || subject.entry != subject_.entry || specValues != specValues_) {
        original_.reset();
    }
    if (!original_ || subject.translated != subject_.translated) {
        phases_.clear();
    }
    subject_ = subject;
    specValues_ = specValues;
}

const gpu::Shader& GpuBuilds::original() {
    if (!original_) {
        original_ = gpu::specialized(*subject_.module, subject_.entry, specValues_);
    }
    return *original_;
}

const GpuBuilds::AtPhase& GpuBuilds::at(const trace::Phase& phase) {
    auto found = phases_.find(&phase);
    if (found == phases_.end()) {
        ir::Module ir = subject_.translated->irAt(phase.last);
        gpu::Build build = gpu::buildFrom(ir, original().choice(), specValues_);
        found = phases_.emplace(&phase, AtPhase{std::move(ir), std::move(build)}).first;
    }
    return found->second;
}

} // namespace phiscope::views
