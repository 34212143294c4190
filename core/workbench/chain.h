#pragma once

#include "core/gpu/inputs/inputs.h"
#include "core/translation.h"

#include <mutex>

namespace phiscope::workbench {

/// A module under the name that the user knows it by. Any thread may use it.
class LoadedModule {
public:
    LoadedModule(std::string name, std::shared_ptr<const spirv::Module> module, Options options = {});

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::shared_ptr<const spirv::Module>& spirv() const { return spirv_; }
    /// Made when it is first asked for, since most modules of a long chain are only run. Throws as `translate` does.
    [[nodiscard]] const std::shared_ptr<const Translation>& translation() const;

private:
    std::string name_;
    std::shared_ptr<const spirv::Module> spirv_;
    Options options_;
    mutable std::mutex translating_;
    mutable std::shared_ptr<const Translation> translation_;
};

/// Versions of one shader in the order that they were made, usually just one, and the inputs that all of them run on.
struct Chain {
    std::vector<std::shared_ptr<const LoadedModule>> modules;
    gpu::Inputs inputs;
};

} // namespace phiscope::workbench
