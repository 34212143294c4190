#include "views/common/gpu_subject.h"

#include "core/gpu/job/admission.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

namespace phiscope::views {

std::string GpuSubject::whyUntranslated() const {
    return translated ? "The IR can run once its phis are resolved." : "The translation runs next.";
}

std::map<spirv::Word, std::string> specValuesOf(const gpu::Inputs& inputs) {
    std::map<spirv::Word, std::string> specValues;
    for (const auto& [key, value] : inputs.values) {
        if (key.kind == gpu::InputKind::SpecConstant) {
            specValues[key.offset] = fmt::format("{:.17g}", value.at(0));
        }
    }
    return specValues;
}

void GpuBuilds::turnTo(const GpuSubject& subject, const std::map<spirv::Word, std::string>& specValues) {
    if (subject.module != subject_.module || subject.entry != subject_.entry || specValues != specValues_) {
        original_.reset();
        refusal_.clear();
        phases_.clear();
    }
    if (subject.translated != subject_.translated) {
        phases_.clear();
    }
    subject_ = subject;
    specValues_ = specValues;
}

const gpu::Shader& GpuBuilds::original() {
    if (!original_ && refusal_.empty()) {
        try {
            original_ = gpu::specialized(*subject_.module, subject_.entry, specValues_);
        } catch (const gpu::InvalidModule& reason) {
            refusal_ = reason.what();
        }
    }
    if (original_) {
        return *original_;
    }
    try {
        if (subject_.phase != nullptr && gpu::isWhole(subject_.translated->translation)) {
            return at(*subject_.phase).build.shader;
        }
    } catch (const gpu::InvalidModule&) {
        // The fault in the user's own module is the one to tell of.
    }
    throw gpu::InvalidModule(refusal_);
}

const GpuBuilds::AtPhase& GpuBuilds::at(const trace::Phase& phase) {
    auto found = phases_.find(&phase);
    if (found == phases_.end()) {
        ir::Module ir = subject_.translated->irAt(phase.last);
        gpu::Build build = gpu::buildFrom(ir, subject_.entry, specValues_);
        found = phases_.emplace(&phase, AtPhase{std::move(ir), std::move(build)}).first;
    }
    return found->second;
}

} // namespace phiscope::views
