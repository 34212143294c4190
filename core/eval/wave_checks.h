#pragma once

#include "core/eval/checker.h"
#include "core/eval/lane.h"
#include "core/eval/mask.h"

namespace phiscope::eval {

/// A wave's part in a checked run: it shows each access to the Checker, and follows what was read from unwritten
/// memory to where that matters. Compilers load and copy whole vectors and structs of which only a part is set.
class WaveChecks {
public:
    WaveChecks(Checker& checker, const Program& program) : checker_(checker), program_(program) {}

    /// Before a step that is no jump. A move is followed by `move`.
    void follow(const Wave& wave, const Step& step);
    void move(const Move& move, const Mask& lanes);
    void moveAtOnce(std::span<const Move> moves, std::span<const std::uint32_t> lanes);
    /// The first of the lanes in which a part of the value is undefined.
    std::optional<std::uint32_t> firstUndefined(Cells value, const Mask& lanes) const;
    void reportUse(Cells value, std::uint32_t lane, const Occurrence& use);

    void declare(Pointer variable, bool isInitialised) { checker_.declare(variable.object, isInitialised); }
    /// Before one lane's load, store or atomic. False if that is out of range, and must be left out.
    bool admit(const Step& step, const Lane& lane, std::uint32_t index, const Occurrence& at);
    void accessTexel(const Step& step, const Lane::TexelAccess& access, const Occurrence& at);
    void meetBarrier(const Wave& wave, const Step& step, spv::Scope scope);
    void meetMemoryBarrier(const Wave& wave, const Step& step);

private:
    using Origin = Checker::Origin;

    /// The lanes share one origin, the latest.
    struct Undefined {
        Mask lanes;
        Origin origin = 0;
    };

    // undefined_values.cpp
    void set(std::uint32_t cell, const Mask& lanes, Undefined undefined);
    Undefined anyOf(Cells value) const;
    Origin originOf(std::uint32_t cell, std::uint32_t lane) const;
    void followArithmetic(const Wave& wave, const Step& step);
    void requireDefined(const Wave& wave, Cells value);

    // wave_checks.cpp
    void checkComponent(const Wave& wave, const Step& step);
    void checkRace(Checker::Shadow& shadow, Pointer place, std::uint64_t size, const RaceDetector::Access& access,
                   bool keepsValue);
    void synchronise(const Step& step, const Lane& lane, const RaceDetector::Access& access, const Occurrence& at);
    void fence(std::uint32_t invocation, Cell semantics);

    Checker& checker_;
    const Program& program_;
    /// By cell. Empty until the first is undefined, as in most runs none is.
    std::vector<Undefined> undefined_;
};

} // namespace phiscope::eval
