#include "core/workbench/chain.h"

namespace phiscope::workbench {

LoadedModule::LoadedModule(std::string name, std::shared_ptr<const spirv::Module> module, Options options)
    : name_(std::move(name)), spirv_(std::move(module)), options_(std::move(options)) {}

const std::shared_ptr<const Translation>& LoadedModule::translation() const {
    const std::scoped_lock lock(translating_);
    if (!translation_) {
        translation_ = std::make_shared<const Translation>(translate(spirv_, options_));
    }
    return translation_;
}

} // namespace phiscope::workbench
