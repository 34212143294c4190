#include "core/eval/hazards.h"

#include "core/ir/module.h"
#include "core/spirv/module.h"

#include <fmt/format.h>

namespace phiscope::eval {
namespace {

std::string invocationText(const Occurrence& occurrence, bool withWorkgroup) {
    const auto [x, y, z] = occurrence.workgroup;
    return withWorkgroup ? fmt::format("invocation {} of workgroup ({}, {}, {})", occurrence.invocation, x, y, z)
                         : fmt::format("invocation {}", occurrence.invocation);
}

std::string_view verbOf(AccessKind kind) {
    switch (kind) {
    case AccessKind::Read: return "reads";
    case AccessKind::Write: return "writes";
    case AccessKind::AtomicRead: return "atomically reads";
    case AccessKind::AtomicWrite: return "atomically changes";
    }
    return {};
}

std::string remedyFor(const ir::Module& module, const Hazard& hazard, bool spansWorkgroups) {
    const std::string last = atLine(module, hazard.lastBarrier);
    switch (hazard.missing) {
    case Hazard::Missing::Barrier:
        return last.empty() ? "a barrier() is missing between them"
                            : fmt::format("a barrier() is missing between them, since the last one was{}", last);
    case Hazard::Missing::MemoryBarrier:
        return fmt::format("the barrier{} orders only shared memory, so a groupMemoryBarrier() is missing before it",
                           last);
    case Hazard::Missing::Atomic: break;
    }
    return fmt::format("no barrier can order {}, so use an atomic or give each its own place",
                       spansWorkgroups ? "two workgroups" : "them");
}

std::string describeRace(const ir::Module& module, const Hazard& hazard, const InvocationName& who) {
    const Occurrence& earlier = hazard.other.value();
    const bool spansWorkgroups = earlier.workgroup != hazard.at.workgroup;
    return fmt::format("{} {} {}{}, and {} {} it{}{}; {}", who(earlier), verbOf(hazard.otherAccess), hazard.place,
                       atLine(module, earlier.instruction), who(hazard.at), verbOf(hazard.access),
                       atLine(module, hazard.at.instruction), hazard.writesSameValue ? " with the same value" : "",
                       remedyFor(module, hazard, spansWorkgroups));
}

std::string describeEarlyRead(const ir::Module& module, const Hazard& hazard, const InvocationName& who) {
    const std::string read = atLine(module, hazard.at.instruction);
    if (hazard.place.empty()) {
        return fmt::format("{} uses a value{} that was never written", who(hazard.at), read);
    }
    const std::string use = atLine(module, hazard.other.value().instruction);
    return fmt::format("{} reads {}{} before anything has written it{}", who(hazard.at), hazard.place, read,
                       use == read || use.empty() ? "" : ", and the value is used" + use);
}

std::string describeOutOfRange(const ir::Module& module, const Hazard& hazard, const InvocationName& who) {
    const std::string line = atLine(module, hazard.at.instruction);
    if (!hazard.bounds) {
        return fmt::format("{} {} outside {}{}", who(hazard.at), verbOf(hazard.access), hazard.place, line);
    }
    const auto [index, length] = *hazard.bounds;
    if (hazard.place.empty()) {
        return fmt::format("{} uses component {} of a vector of {}{}", who(hazard.at), index, length, line);
    }
    return fmt::format("{} {} {} with the index {}{}, where there {} only {}", who(hazard.at), verbOf(hazard.access),
                       hazard.place, index, line, length == 1 ? "is" : "are",
                       length == 1 ? "1 element" : fmt::format("{} elements", length));
}

std::string describeBarrier(const ir::Module& module, const Hazard& hazard, const InvocationName& who) {
    const Occurrence& absent = hazard.other.value();
    return fmt::format(
        "{} waits at the barrier{}, and {} {}", who(hazard.at), atLine(module, hazard.at.instruction), who(absent),
        absent.instruction ? "at another one" + atLine(module, absent.instruction) : "does not get there with it");
}

} // namespace

std::string atLine(const ir::Module& module, ir::ValueId instruction) {
    const spirv::InstructionId origin = instruction ? module[instruction].origin : spirv::InstructionId();
    if (!origin) {
        return {};
    }
    const spirv::Module& source = module.source();
    if (const std::uint32_t line = source.sourcePosition(origin).line; line != 0) {
        return fmt::format(" at line {}", line);
    }
    const bool isText = !source.assemblyText().lineOfInstruction.empty();
    return fmt::format(" at {} {}", isText ? "line" : "instruction", source.lineOf(origin));
}

std::string describe(const ir::Module& module, const Hazard& hazard, const InvocationName& nameOf) {
    const auto isInFirst = [](const Occurrence& each) { return each.workgroup == std::array<std::uint32_t, 3>{}; };
    const bool namesWorkgroups =
        !isInFirst(hazard.at) || (hazard.kind == Hazard::Kind::Race && !isInFirst(hazard.other.value()));
    const InvocationName who = [&](const Occurrence& each) {
        return nameOf ? nameOf(each) : invocationText(each, namesWorkgroups);
    };
    switch (hazard.kind) {
    case Hazard::Kind::Race: return describeRace(module, hazard, who);
    case Hazard::Kind::ReadBeforeWrite: return describeEarlyRead(module, hazard, who);
    case Hazard::Kind::OutOfRange: return describeOutOfRange(module, hazard, who);
    case Hazard::Kind::DivergentBarrier: return describeBarrier(module, hazard, who);
    }
    return {};
}

} // namespace phiscope::eval
