#include "core/workbench/probe_by_name.h"

#include "core/explain/links.h"
#include "core/explain/why.h"
#include "core/spirv/listing.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::workbench {
namespace {

/// An instruction stands for the last value that was made from it.
ir::ValueId presentValueOf(const ir::Module& module, const text::Ref& ref) {
    if (const auto* value = std::get_if<ir::ValueId>(&ref)) {
        return module.isPresent(*value) ? *value : ir::ValueId();
    }
    const auto* instruction = std::get_if<spirv::InstructionId>(&ref);
    if (instruction == nullptr) {
        return {};
    }
    ir::ValueId last;
    for (ir::ValueId value(0); value.index < module.valueCount(); ++value.index) {
        if (module[value].origin == *instruction && module.isPresent(value)) {
            last = value;
        }
    }
    return last;
}

} // namespace

gpu::Probe findProbe(const Translation& translation, const gpu::EntryChoice& entry, std::string_view function,
                     gpu::Probe::Kind kind, std::string_view name) {
    const spirv::Module& spirv = *translation.spirv;
    const ir::Module& module = translation.ir;
    std::vector<text::Ref> found =
        report::findByName(translation, spirv::Listing(spirv), name, translation.findFunction(function));
    const auto start = std::ranges::find(spirv.entryPoints(), entry.name, &spirv::EntryPoint::name);
    std::ranges::stable_partition(found, [&](const text::Ref& ref) {
        const spirv::FunctionId home = report::functionOf(translation, ref);
        return home && start != spirv.entryPoints().end() && spirv[home].id == start->function;
    });
    for (const text::Ref& ref : found) {
        if (kind != gpu::Probe::Kind::Trips) {
            if (const ir::ValueId value = presentValueOf(module, ref)) {
                return {kind, value, {}};
            }
        } else if (const auto* block = std::get_if<ir::NodeId>(&ref); block != nullptr && module.isPresent(*block)) {
            if (const ir::NodeId loop = gpu::realLoopAround(module, *block)) {
                return {kind, {}, loop};
            }
        }
    }
    throw Error(kind == gpu::Probe::Kind::Trips
                    ? fmt::format("there is no block {} in a loop", name)
                    : fmt::format("there is no value {} after these passes; `dump --view ssa` lists them", name));
}

} // namespace phiscope::workbench
