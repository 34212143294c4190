#include "core/blame/lineup.h"

#include "core/gpu/verdict/builds.h"

namespace phiscope::blame {
namespace {

bool serves(const gpu::Interface& planned, const gpu::Interface& other) {
    const auto hasResource = [&](const gpu::Resource& wanted) {
        return std::ranges::any_of(planned.resources, [&](const gpu::Resource& own) {
            return own.key == wanted.key && own.layout.size >= wanted.layout.size && (own.writable || !wanted.writable);
        });
    };
    const auto hasAll = [](const std::vector<gpu::Varying>& own, const std::vector<gpu::Varying>& wanted) {
        return std::ranges::all_of(wanted, [&](const gpu::Varying& varying) {
            return std::ranges::count(own, varying.location, &gpu::Varying::location) > 0;
        });
    };
    return std::ranges::all_of(other.resources, hasResource) && hasAll(planned.inputs, other.inputs) &&
           hasAll(planned.outputs, other.outputs) &&
           planned.pushConstants.value_or(gpu::Layout()).size >= other.pushConstants.value_or(gpu::Layout()).size;
}

} // namespace

Lineup::Lineup(const Chain& chain, gpu::EntryChoice entry) : chain_(chain), entry_(std::move(entry)) {
    gpu::Shader planned = shader(0);
    for (std::size_t link = 1; link < chain.size(); ++link) {
        try {
            if (const gpu::Shader& other = shader(link); !serves(planned.interface(), other.interface())) {
                planned = planned.alsoFeeding(other);
                widening_.push_back(link);
            }
        } catch (const gpu::CannotRun&) {
            // Whoever runs that link hears of it.
            continue;
        }
    }
}

const gpu::Shader& Lineup::shader(std::size_t link, const gpu::Inputs& inputs) {
    const spirv::Module* module = chain_.at(link).module.get();
    if (module == nullptr) {
        throw gpu::CannotRun(chain_[link].failure);
    }
    const std::pair key(module, gpu::specValuesOf(inputs));
    if (const auto known = shaders_.find(key); known != shaders_.end()) {
        return known->second;
    }
    try {
        return shaders_.emplace(key, gpu::specialized(*module, gpu::counterpartOf(entry_, *module), key.second))
            .first->second;
    } catch (const Error& error) {
        throw gpu::CannotRun(error.what());
    }
}

gpu::Plan Lineup::plan(const gpu::Inputs& inputs) {
    gpu::Shader planned = shader(0, inputs);
    for (const std::size_t link : widening_) {
        planned = planned.alsoFeeding(shader(link, inputs));
    }
    return gpu::makePlan(planned, inputs);
}

} // namespace phiscope::blame
