#include "core/passes/plugin.h"

#include "core/base/version.h"
#include "core/spirv/module.h"
#include "core/trace/step_table.h"

#include <fmt/format.h>

namespace phiscope::passes {
namespace {

/// Two builds of one version can differ too, so this takes in the sizes and the numbering that a pass depends on.
std::size_t layoutHash() {
    std::string layout =
        fmt::format("{} {} {} {} {} {} {} {} {} {} {}", sizeof(Context), sizeof(ir::Builder), sizeof(ir::Module),
                    sizeof(ir::Instruction), sizeof(ir::Node), sizeof(ir::Type), sizeof(ir::Function),
                    sizeof(spirv::Module), sizeof(trace::Recorder), sizeof(trace::History), sizeof(trace::Step));
    for (const ir::OpInfo& op : ir::opTable()) {
        layout += op.name;
    }
    for (const trace::StepInfo& step : trace::stepTable()) {
        layout += step.name;
    }
    return std::hash<std::string>()(layout);
}

} // namespace

const char* buildSignature() {
    static const std::string signature = fmt::format("{} ({:08x})", releaseVersion(), layoutHash() & UINT32_MAX);
    return signature.c_str();
}

} // namespace phiscope::passes
