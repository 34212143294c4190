// Shows a wave's accesses and barriers to the Checker.

#include "core/eval/wave_checks.h"

#include "core/eval/scalars.h"
#include "core/eval/wave.h"
#include "core/ir/effects.h"

#include <cstring>

namespace phiscope::eval {
namespace {

using Space = RaceDetector::Space;
using Semantics = spv::MemorySemanticsMask;

bool hasAny(Cell semantics, std::initializer_list<Semantics> flags) {
    return std::ranges::any_of(flags, [&](Semantics flag) { return (semantics & static_cast<Cell>(flag)) != 0; });
}

AccessKind accessKindOf(const Step& step) {
    switch (step.kind) {
    case Step::Kind::Load: return AccessKind::Read;
    case Step::Kind::Store: return AccessKind::Write;
    default: return step.op == ir::Op::AtomicLoad ? AccessKind::AtomicRead : AccessKind::AtomicWrite;
    }
}

/// Whether it matters which of two invocations does it first.
bool dependsOnOrder(const Step& step) {
    return step.isUsed || !combinerOfAtomic(step.op) || step.op == ir::Op::AtomicFAdd;
}

/// As `colour.rgb = c` is often compiled: the whole is loaded, a part replaced, and the rest stored back as it was.
bool putsBack(const ir::Module& module, ir::ValueId store) {
    const ir::ValueId stored = module.operands(store)[1];
    const ir::Op op = module[stored].op;
    if (op != ir::Op::Shuffle && op != ir::Op::Insert) {
        return false;
    }
    for (const ir::ValueId operand : module.operands(stored)) {
        if (module[operand].op == ir::Op::Load &&
            ir::rootOf(module, module.operands(operand)[0]) == ir::rootOf(module, module.operands(store)[0])) {
            return true;
        }
    }
    return false;
}

} // namespace

bool WaveChecks::admit(const Step& step, const Lane& lane, std::uint32_t index, const Occurrence& at) {
    const Pointer pointer = lane.pointerOf(step.operands[0]);
    const AccessKind kind = accessKindOf(step);
    if (kind != AccessKind::Read && lane.isHelper() && !lane.mayWriteThrough(pointer)) {
        return true;
    }
    Checker::Shadow& shadow = checker_.shadowOf(pointer.object);
    const RaceDetector::Access access = checker_.races().stamp(at, kind);
    const bool leavesShader = shadow.origins.empty() || shadow.storage == spv::StorageClass::Output;

    const auto read = [&](std::uint32_t cell, Pointer place) {
        Origin origin = shadow.origins[place.offset >> shadow.granuleShift];
        if (origin == Checker::neverWritten) {
            origin = checker_.noteUnwrittenRead(cell, at, place);
        }
        if (origin != 0 && kind == AccessKind::AtomicWrite && combinerOfAtomic(step.op)) {
            checker_.reportUse(origin, at);
        } else if (origin != 0) {
            const Mask own = Mask().set(index);
            set(cell, own, {own, origin});
        }
    };
    const auto write = [&](Origin origin, Pointer place, std::uint64_t size) {
        if (origin != 0 && leavesShader && !lane.isHelper() && !putsBack(program_.module, at.instruction)) {
            checker_.reportUse(origin, at);
        }
        if (!shadow.origins.empty()) {
            const std::uint64_t last = (place.offset + size - 1) >> shadow.granuleShift;
            for (std::uint64_t granule = place.offset >> shadow.granuleShift; granule <= last; ++granule) {
                shadow.origins[granule] = origin;
            }
        }
    };

    bool isInRange = true;
    forEachScalar(program_.layouts, pointer, step.pointee,
                  [&](std::size_t cell, std::uint64_t offset, std::uint64_t size) {
                      if (offset + size > shadow.bytes.size()) {
                          isInRange = false;
                          return;
                      }
                      const Pointer place{static_cast<std::uint32_t>(offset), pointer.object};
                      const auto number = static_cast<std::uint32_t>(cell);
                      if (shadow.histories != nullptr) {
                          if (step.kind == Step::Kind::Atomic) {
                              synchronise(step, lane, access, at);
                          }
                          const bool keepsValue =
                              kind == AccessKind::Write &&
                              std::memcmp(&shadow.bytes[offset], &lane.cellsOf(step.operands[1])[cell], size) == 0;
                          checkRace(shadow, place, size, access, keepsValue);
                      }
                      if (kind != AccessKind::Write && !shadow.origins.empty()) {
                          read(step.result.first + number, place);
                      }
                      if (kind == AccessKind::Write) {
                          write(originOf(step.operands[1].first + number, index), place, size);
                      } else if (kind == AccessKind::AtomicWrite) {
                          write(0, place, size);
                      }
                  });
    // A helper's inputs lie outside the triangle, and what it reads is dropped.
    if (!isInRange && !lane.isHelper()) {
        checker_.reportOutOfRange(at, kind, pointer);
    }
    return isInRange;
}

void WaveChecks::checkRace(Checker::Shadow& shadow, Pointer place, std::uint64_t size,
                           const RaceDetector::Access& access, bool keepsValue) {
    std::optional<RaceDetector::Access> rival;
    const std::uint64_t last = (place.offset + size - 1) >> shadow.granuleShift;
    for (std::uint64_t granule = place.offset >> shadow.granuleShift; granule <= last; ++granule) {
        if (const auto found = checker_.races().add(checker_.historyOf(shadow, granule), access, shadow.space)) {
            rival = found;
        }
    }
    if (rival) {
        checker_.reportRace(*rival, access, place, keepsValue && rival->kind == AccessKind::Write);
    }
}

/// The part that an atomic has in ordering other accesses.
void WaveChecks::synchronise(const Step& step, const Lane& lane, const RaceDetector::Access& access,
                             const Occurrence& at) {
    const Pointer pointer = lane.pointerOf(step.operands[0]);
    const Checker::Shadow& shadow = checker_.shadowOf(pointer.object);
    const RaceDetector::Access last = checker_.historyOf(shadow, pointer.offset >> shadow.granuleShift).write;
    RaceDetector& races = checker_.races();
    if (last.instruction && last.kind == AccessKind::AtomicWrite && dependsOnOrder(step) &&
        !races.isOrdered(last, access, shadow.space)) {
        checker_.noteOrderDependence(at.instruction);
    }
    if (step.op != ir::Op::AtomicStore) {
        races.acquire(at.invocation, last);
    }
    if (access.kind == AccessKind::AtomicWrite) {
        const Cell semantics = lane.cellsOf(step.operands[2])[0];
        if (hasAny(semantics, {Semantics::Release, Semantics::AcquireRelease, Semantics::SequentiallyConsistent})) {
            fence(at.invocation, semantics);
        }
        races.release(at.invocation);
    }
}

void WaveChecks::accessTexel(const Step& step, const Lane::TexelAccess& access, const Occurrence& at) {
    const bool writes = step.op == ir::Op::ImageWrite;
    if (writes || step.op == ir::Op::ImageRead) {
        checkRace(checker_.shadowOf(access.texel.object), access.texel, sizeof(Texel),
                  checker_.races().stamp(at, writes ? AccessKind::Write : AccessKind::Read),
                  writes && !access.changedIt);
    }
}

void WaveChecks::checkComponent(const Wave& wave, const Step& step) {
    const Cells index = step.operands.back();
    for (std::uint32_t lane = 0; lane < maxSubgroupSize; ++lane) {
        if (!wave.active()[lane] || wave.lane(lane).isHelper() || index.width == 0) {
            continue;
        }
        const Cell given = wave.lane(lane).cellsOf(index)[0];
        if (given >= step.operands[0].count) {
            checker_.reportComponentOutOfRange(wave.occurrenceIn(lane),
                                               {signExtend(given, index.width), step.operands[0].count});
        }
    }
}

void WaveChecks::fence(std::uint32_t invocation, Cell semantics) {
    if (hasAny(semantics, {Semantics::WorkgroupMemory})) {
        checker_.races().fence(invocation, Space::Shared);
    }
    if (hasAny(semantics, {Semantics::UniformMemory, Semantics::ImageMemory, Semantics::CrossWorkgroupMemory})) {
        checker_.races().fence(invocation, Space::Device);
    }
}

void WaveChecks::meetMemoryBarrier(const Wave& wave, const Step& step) {
    for (std::uint32_t lane = 0; lane < maxSubgroupSize; ++lane) {
        if (wave.active()[lane]) {
            fence(wave.occurrenceIn(lane).invocation, wave.lane(lane).cellsOf(step.operands.back())[0]);
        }
    }
}

void WaveChecks::meetBarrier(const Wave& wave, const Step& step, spv::Scope scope) {
    meetMemoryBarrier(wave, step);
    if (scope == spv::Scope::Subgroup) {
        checker_.races().passSubgroupBarrier(wave.occurrenceIn(firstLaneOf(wave.active())).invocation);
    }
}

} // namespace phiscope::eval
