#include "core/eval/invocation.h"

#include "core/eval/wave.h"

namespace phiscope::eval {

Invocation::Invocation(Machine& machine, const Varyings& inputs, Recorder* recorder)
    : wave_(std::make_unique<Wave>(machine, 1, 1)) {
    wave_->start({.invocations = {0},
                  .inputOf = [&](std::uint32_t, const Port& port) { return port.among(inputs); },
                  .recorded = recorder != nullptr ? std::optional<std::uint32_t>(0) : std::nullopt,
                  .recorder = recorder});
}

Invocation::Invocation(const Invocation& other) : wave_(std::make_unique<Wave>(other.wave_->copy())) {}

Invocation::Invocation(Invocation&& other) noexcept = default;

Invocation::~Invocation() = default;

Invocation::State Invocation::state() const {
    return wave_->state();
}

void Invocation::run() {
    wave_->run();
}

void Invocation::passBarrier() {
    wave_->passBarrier();
}

void Invocation::runInQuad(std::span<const Invocation> quad) {
    Lane::Quad lanes{};
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        lanes[at] = &(at < quad.size() ? quad[at] : *this).wave_->lane(0);
    }
    wave_->runInQuad(lanes);
}

std::vector<std::uint64_t> Invocation::position() const {
    return wave_->position();
}

Outcome Invocation::outcome() const {
    return wave_->lane(0).outcome();
}

} // namespace phiscope::eval
