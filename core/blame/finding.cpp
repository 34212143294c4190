#include "core/blame/finding.h"

#include "core/spirv/embedded_source.h"
#include "core/spirv/listing.h"

#include <fmt/format.h>

namespace phiscope::blame {
namespace {

std::string wrongValueText(const Finding& finding) {
    const Site& site = finding.suspects.front();
    std::string subject = site.id != 0 ? fmt::format("%{}", site.id) : "the value that it passes on";
    if (finding.component) {
        subject = fmt::format("component {} of {}", *finding.component, subject);
    }
    if (finding.expected.empty()) {
        return fmt::format("{} is {}, which the reference never computes", subject, finding.actual);
    }
    return fmt::format("{} is {}, and should be {}", subject, finding.actual, finding.expected);
}

} // namespace

std::string_view nameOf(Verdict verdict) {
    switch (verdict) {
    case Verdict::Same: return "same";
    case Verdict::Differs: return "differs";
    case Verdict::Inconclusive: break;
    }
    return "inconclusive";
}

std::string_view nameOf(LinkState::Kind kind) {
    switch (kind) {
    case LinkState::Kind::Same: return "same";
    case LinkState::Kind::Differs: return "differs";
    case LinkState::Kind::Invalid: return "invalid";
    case LinkState::Kind::Missing: return "missing";
    case LinkState::Kind::NotRun: break;
    }
    return "not-run";
}

std::string_view nameOf(Finding::Kind kind) {
    switch (kind) {
    case Finding::Kind::Invalid: return "invalid";
    case Finding::Kind::WrongValue: return "wrong-value";
    case Finding::Kind::WrongBranch: return "wrong-branch";
    case Finding::Kind::MissingStore: return "missing-store";
    case Finding::Kind::ExtraStore: return "extra-store";
    case Finding::Kind::Unlocated: break;
    }
    return "unlocated";
}

Site siteOf(const spirv::Module& module, spirv::InstructionId instruction) {
    const spirv::SourcePosition position = module.sourcePosition(instruction);
    const spirv::Instruction* file = position.line != 0 ? module.find(position.file) : nullptr;
    const std::string line = spirv::Listing(module).line(instruction, spirv::IdSpelling::Numbers).text();
    return {.instruction = instruction,
            .id = module[instruction].result(),
            .line = module.lineOf(instruction),
            .text = line.substr(std::min(line.find_first_not_of(' '), line.size())),
            .sourceFile = file != nullptr && file->opcode() == spv::Op::OpString ? file->string(0) : "",
            .sourceLine = position.line,
            .sourceText = position.line != 0 ? spirv::sourceLineAt(module, position) : ""};
}

std::string describeInvocation(const Finding& finding) {
    const auto [x, y, z] = finding.invocation;
    if (finding.entry.stage == gpu::Stage::Vertex) {
        return fmt::format("vertex {}", x);
    }
    return finding.entry.stage == gpu::Stage::Fragment ? fmt::format("pixel ({}, {})", x, y)
                                                       : fmt::format("invocation ({}, {}, {})", x, y, z);
}

std::string headline(const Finding& finding) {
    if (finding.kind == Finding::Kind::Invalid) {
        return "it is invalid: " + finding.symptom;
    }
    if (finding.suspects.empty()) {
        return finding.symptom + ", and no one instruction accounts for it";
    }
    switch (finding.kind) {
    case Finding::Kind::WrongBranch:
        if (finding.suspects.front().id != 0) {
            return "a branch goes the wrong way: " + wrongValueText(finding);
        }
        return fmt::format("a branch goes the wrong way: to {}{}", finding.actual,
                           finding.expected.empty() ? "" : ", where the reference goes to " + finding.expected);
    case Finding::Kind::MissingStore:
        return fmt::format("a store is missing: the reference writes {}{}", finding.expected,
                           finding.counterpart ? " with " + finding.counterpart->text : "");
    case Finding::Kind::ExtraStore:
        return fmt::format("it stores {} where the reference stores nothing", finding.actual);
    default: return wrongValueText(finding);
    }
}

} // namespace phiscope::blame
