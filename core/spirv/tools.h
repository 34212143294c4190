#pragma once

#include "core/spirv/module.h"

#include <memory>
#include <spirv-tools/libspirv.h>

// Ownership of SPIRV-Tools' C objects, for the files of this folder.

namespace phiscope::spirv {

class ToolsContext {
public:
    explicit ToolsContext(spv_target_env environment = SPV_ENV_UNIVERSAL_1_6)
        : context_(spvContextCreate(environment), spvContextDestroy) {}

    spv_context get() const { return context_.get(); }

private:
    std::unique_ptr<spv_context_t, void (*)(spv_context)> context_;
};

/// Receives an object through an output parameter, and destroys it.
template <typename Pointer, void (*Destroy)(Pointer)>
class ToolsResult {
public:
    ToolsResult() = default;
    ToolsResult(const ToolsResult&) = delete;
    ToolsResult& operator=(const ToolsResult&) = delete;
    ~ToolsResult() { Destroy(pointer_); }

    Pointer* out() { return &pointer_; }
    Pointer operator->() const { return pointer_; }
    explicit operator bool() const { return pointer_ != nullptr; }

private:
    Pointer pointer_ = nullptr;
};

using ToolsDiagnostic = ToolsResult<spv_diagnostic, spvDiagnosticDestroy>;
using ToolsBinary = ToolsResult<spv_binary, spvBinaryDestroy>;
using ToolsText = ToolsResult<spv_text, spvTextDestroy>;

/// Added to a message about a word that the grammar does not know, since old tools are a common cause.
inline std::string newerToolsHint() {
    return std::string(" If the module uses a recent extension, it needs a newer SPIRV-Tools than this build's ") +
           spvSoftwareVersionString() + ".";
}

} // namespace phiscope::spirv
