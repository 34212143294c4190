#include "core/eval/races.h"

#include <algorithm>
#include <utility>

namespace phiscope::eval {
namespace {

bool isWrite(AccessKind kind) {
    return kind == AccessKind::Write || kind == AccessKind::AtomicWrite;
}

bool isAtomicAccess(AccessKind kind) {
    return kind == AccessKind::AtomicRead || kind == AccessKind::AtomicWrite;
}

} // namespace

RaceDetector::RaceDetector(std::vector<std::uint32_t> waves) : waves_(std::move(waves)) {}

void RaceDetector::beginWorkgroup(std::uint32_t number) {
    first_ = number * workgroupSize();
    barrier_ = {};
    hasFencedDevice_ = false;
    subgroupBarriers_.assign(waves_.size(), 0);
    fenced_.assign(waves_.size(), {});
    acquired_.assign(waves_.size(), 0);
    acquiredByAny_ = 0;
    acquiredByAll_ = 0;
}

bool RaceDetector::isOrdered(const Access& earlier, const Access& later, Space space) const {
    if (earlier.invocation == later.invocation) {
        return true;
    }
    if (earlier.invocation < first_) {
        // Each workgroup has shared memory of its own.
        return space == Space::Shared;
    }
    if (earlier.clock < barrier_[space]) {
        return true;
    }
    const std::uint32_t wave = waves_[later.invocation - first_];
    return earlier.clock < subgroupBarriers_[wave] && waves_[earlier.invocation - first_] == wave;
}

bool RaceDetector::isHandedOver(const Access& earlier, const Access& later, Space space) const {
    if (earlier.clock >= std::max(acquired_[later.invocation - first_], acquiredByAll_)) {
        return false;
    }
    const auto isReleased = [&](const std::unordered_map<std::uint32_t, Clocks>& released, std::uint32_t key) {
        const auto found = released.find(key);
        return found != released.end() && earlier.clock < found->second[space];
    };
    return isReleased(releasedByInvocation_, earlier.invocation) ||
           isReleased(releasedByWorkgroup_, earlier.invocation / workgroupSize());
}

bool RaceDetector::races(const Access& earlier, const Access& later, Space space) const {
    return earlier.instruction && (isWrite(earlier.kind) || isWrite(later.kind)) &&
           !(isAtomicAccess(earlier.kind) && isAtomicAccess(later.kind)) && !isOrdered(earlier, later, space) &&
           !isHandedOver(earlier, later, space);
}

std::optional<RaceDetector::Access> RaceDetector::add(History& history, const Access& access, Space space) const {
    std::optional<Access> rival;
    if (races(history.write, access, space)) {
        rival = history.write;
    }
    for (const Access& other : history.others) {
        if (races(other, access, space)) {
            rival = other;
        }
    }

    if (access.kind == AccessKind::Write) {
        history = {access};
        return rival;
    }
    if (access.kind == AccessKind::AtomicWrite) {
        history.write = access;
    }
    // One that this access comes after can go, since what races with that also races with this.
    Access& oldest = history.others[0];
    const bool replacesOldest = !oldest.instruction || isOrdered(oldest, access, space);
    (replacesOldest ? oldest : history.others[1]) = access;
    return rival;
}

Hazard::Missing RaceDetector::whatIsMissing(const Access& earlier, const Access& later) const {
    const bool isOneStore = earlier.instruction == later.instruction && earlier.moment == later.moment;
    if (earlier.invocation < first_ || isOneStore) {
        return Hazard::Missing::Atomic;
    }
    return earlier.clock < barrier_.shared ? Hazard::Missing::MemoryBarrier : Hazard::Missing::Barrier;
}

void RaceDetector::fence(std::uint32_t invocation, Space space) {
    fenced_[invocation][space] = ++clock_;
    if (space == Space::Device) {
        hasFencedDevice_ = true;
        // Many shaders have the memory barrier behind the barrier, and drivers merge the two.
        barrier_.device = barrier_.shared;
    }
}

void RaceDetector::passSubgroupBarrier(std::uint32_t invocation) {
    subgroupBarriers_[waves_[invocation]] = ++clock_;
    acquiredByAll_ = acquiredByAny_;
}

void RaceDetector::passWorkgroupBarrier() {
    barrier_.shared = ++clock_;
    if (std::exchange(hasFencedDevice_, false)) {
        barrier_.device = clock_;
    }
    acquiredByAll_ = acquiredByAny_;
}

void RaceDetector::release(std::uint32_t invocation) {
    const Clocks fenced = fenced_[invocation];
    if (fenced.shared != 0 || fenced.device != 0 || barrier_.device != 0) {
        releasedByInvocation_[first_ + invocation] = fenced;
        releasedByWorkgroup_[first_ / workgroupSize()] = barrier_;
    }
}

void RaceDetector::acquire(std::uint32_t invocation, const Access& write) {
    const bool hasAnyReleased = !releasedByInvocation_.empty();
    if (hasAnyReleased && write.instruction && write.kind == AccessKind::AtomicWrite) {
        acquired_[invocation] = ++clock_;
        acquiredByAny_ = clock_;
    }
}

} // namespace phiscope::eval
