#include "core/blame/blame.h"

#include "core/blame/search.h"
#include "core/gpu/reflect/reflect.h"
#include "core/spirv/program_kind.h"
#include "core/spirv/validate.h"

#include <fmt/format.h>

namespace phiscope::blame {
namespace {

/// Past this many steps for one job, a device is the better place.
constexpr std::uint64_t interpreterPatience = 40'000'000;
constexpr std::string_view newestVulkan = "vulkan1.3";

std::optional<Diagnostic> faultOf(const spirv::Module& module, std::string_view environment) {
    if (spirv::structuredTwin(module)) {
        return Diagnostic{.message = "three-address code has no merge instructions, which a compiler needs: export its "
                                     "SPIR-V, and open that"};
    }
    return module.problems().empty() ? spirv::validate(module, environment) : module.problems().front();
}

/// Gives every link that cannot run its state, and returns the finding for the first that is invalid.
std::optional<Finding> validateLinks(const Chain& chain, const Options& options, std::vector<LinkState>& states) {
    // What was fit for Vulkan has to stay so.
    std::string environment = options.environment;
    const bool isFirstForVulkan =
        environment.empty() && chain.front().module && !faultOf(*chain.front().module, newestVulkan);
    environment = isFirstForVulkan ? newestVulkan : environment;
    std::optional<Finding> first;
    for (std::size_t link = isFirstForVulkan ? 1 : 0; link < chain.size(); ++link) {
        if (options.isCancelled && options.isCancelled()) {
            throw Cancelled();
        }
        const std::shared_ptr<const spirv::Module>& module = chain[link].module;
        if (!module) {
            states[link] = {LinkState::Kind::Missing, false, chain[link].failure};
        } else if (link > 0 && chain[link - 1].module &&
                   std::ranges::equal(module->words(), chain[link - 1].module->words())) {
            states[link] = states[link - 1];
            states[link].isUnchanged = true;
        } else if (const std::optional<Diagnostic> fault = faultOf(*module, environment)) {
            states[link] = {LinkState::Kind::Invalid, false, fault->message.substr(0, fault->message.find('\n'))};
            if (!first) {
                first = {.kind = Finding::Kind::Invalid,
                         .link = link,
                         .referenceLink = link - std::min<std::size_t>(link, 1),
                         .symptom = states[link].reason};
                if (fault->instruction) {
                    first->suspects.push_back(siteOf(*module, fault->instruction));
                }
            }
        }
    }
    return first;
}

Result searchOn(Machine::Kind kind, std::uint64_t patience, const Chain& chain, Lineup& lineup,
                const std::vector<std::size_t>& links, const Options& options) {
    Machine machine(kind, options, patience);
    return Search(chain, lineup, links, machine, machine, options).run();
}

/// Zero for a shader that cannot tell.
std::uint32_t subgroupSizeOf(Machine& device, Lineup& lineup, const Options& options) {
    const gpu::Inputs inputs = options.inputs.value_or(gpu::Inputs());
    const gpu::Shader& shader = lineup.shader(0, inputs);
    const bool hasSubgroups = std::ranges::any_of(shader.module().instructions(), [](const spirv::Instruction& each) {
        const auto capability = static_cast<spv::Capability>(each.operand(0));
        return each.opcode() == spv::Op::OpCapability && capability >= spv::Capability::GroupNonUniform &&
               capability <= spv::Capability::GroupNonUniformQuad;
    });
    return hasSubgroups ? device.run(gpu::jobFor(lineup.plan(inputs), shader)).outcome.subgroupSize : 0;
}

/// Throws CannotRun.
Result searchEntry(const Chain& chain, const gpu::EntryChoice& entry, const std::vector<std::size_t>& links,
                   const Options& options) {
    using enum Machine::Kind;
    Lineup lineup(chain, entry);
    if (chain.size() == 1) {
        Machine interpreter(Interpreter, options);
        Machine device(Device, options);
        interpreter.setSubgroupSize(subgroupSizeOf(device, lineup, options));
        return Search(chain, lineup, links, interpreter, device, options).run();
    }
    if (options.engine != Options::Engine::Automatic || !options.device) {
        return searchOn(options.engine == Options::Engine::Device ? Device : Interpreter, UINT64_MAX, chain, lineup,
                        links, options);
    }
    std::string reason;
    try {
        return searchOn(Interpreter, interpreterPatience, chain, lineup, links, options);
    } catch (const TooSlow&) {
        reason.clear();
    } catch (const gpu::CannotRun& refusal) {
        reason = refusal.what();
    }
    try {
        return searchOn(Device, UINT64_MAX, chain, lineup, links, options);
    } catch (const gpu::CannotRun& refusal) {
        if (reason.empty()) {
            return searchOn(Interpreter, UINT64_MAX, chain, lineup, links, options);
        }
        throw gpu::CannotRun(reason == refusal.what() ? reason
                                                      : fmt::format("{}; on the device: {}", reason, refusal.what()));
    }
}

/// Of two entry points' results, the one with more to say.
void merge(Result& into, Result other) {
    for (std::size_t link = 0; link < other.links.size(); ++link) {
        if (other.links[link].kind != LinkState::Kind::NotRun && into.links[link].kind != LinkState::Kind::Differs) {
            into.links[link] = other.links[link];
        }
    }
    into.restsOnStructure = into.restsOnStructure || other.restsOnStructure;
    const bool isEarlier = other.finding && (!into.finding || other.finding->link < into.finding->link);
    if (isEarlier || (into.verdict == Verdict::Same && (other.verdict != Verdict::Same || into.reason.empty()))) {
        into.verdict = other.verdict;
        into.reason = std::move(other.reason);
        into.finding = std::move(other.finding);
    }
}

/// What cannot run can still be the same in structure.
Result resultWithoutRunning(const Chain& chain, std::span<const std::size_t> links, const std::string& reason) {
    Result result{Verdict::Same, "the same in structure; it was not run, since " + reason,
                  std::vector<LinkState>(chain.size()), std::nullopt, true};
    for (const std::size_t link : links) {
        if (link != 0 && changesBetween(chain.front().module, chain[link].module).isNone) {
            result.links[link].kind = LinkState::Kind::Same;
        } else {
            result.verdict = Verdict::Inconclusive;
            result.reason = "it could not be run: " + reason;
        }
    }
    return result;
}

void searchLinks(const Chain& chain, const std::vector<std::size_t>& links, const Options& options, Result& result) {
    std::vector<gpu::EntryChoice> entries;
    try {
        entries = gpu::previewableEntries(*chain.front().module, options.entryPoint);
    } catch (const gpu::CannotRun& reason) {
        merge(result, resultWithoutRunning(chain, links, reason.what()));
    }
    for (const gpu::EntryChoice& entry : entries) {
        Result own;
        try {
            own = searchEntry(chain, entry, links, options);
        } catch (const gpu::CannotRun& reason) {
            own = resultWithoutRunning(chain, links, reason.what());
        }
        if (entries.size() > 1) {
            own.reason = fmt::format("{} {}: {}", gpu::stageName(entry.stage.value()), entry.name, own.reason);
        }
        merge(result, std::move(own));
    }
}

Machine::Kind machineOf(const Finding& finding, bool isReference) {
    const bool isAgainstDevice = finding.link == finding.referenceLink;
    return finding.isFromDevice && !(isAgainstDevice && isReference) ? Machine::Kind::Device
                                                                     : Machine::Kind::Interpreter;
}

} // namespace

Result blame(const Chain& chain, const Options& options) {
    if (chain.empty()) {
        return {.reason = "there is no module"};
    }
    Result result{.verdict = Verdict::Same, .links = std::vector<LinkState>(chain.size())};
    const std::optional<Finding> invalid = validateLinks(chain, options, result.links);
    const auto mayRun = [&](std::size_t link) { return result.links[link].kind == LinkState::Kind::NotRun; };
    std::vector<std::size_t> links;
    for (std::size_t link = chain.size() == 1 ? 0 : 1; link < chain.size() && mayRun(0); ++link) {
        if (mayRun(link) && !result.links[link].isUnchanged) {
            links.push_back(link);
        }
    }
    if (chain.size() > 1 && mayRun(0)) {
        result.links.front().kind = LinkState::Kind::Same;
    }
    if (links.empty()) {
        result.reason = "no module differs from the first by a word";
    } else {
        searchLinks(chain, links, options, result);
    }
    for (std::size_t link = 1; link < chain.size(); ++link) {
        if (result.links[link].isUnchanged) {
            result.links[link] = {result.links[link - 1].kind, true, result.links[link - 1].reason};
        }
    }
    if (invalid && (!result.finding || invalid->link < result.finding->link)) {
        return {Verdict::Differs, invalid->symptom, std::move(result.links), invalid};
    }
    const auto missing = std::ranges::find(result.links, LinkState::Kind::Missing, &LinkState::kind);
    if (!result.finding && missing != result.links.end()) {
        result.verdict = Verdict::Inconclusive;
        result.reason = missing->reason;
    }
    return result;
}

gpu::Shader shaderOf(const Chain& chain, std::size_t link, const Finding& finding) {
    return Lineup(chain, finding.entry).shader(link, finding.inputs);
}

gpu::Plan planOf(const Chain& chain, const Finding& finding) {
    return Lineup(chain, finding.entry).plan(finding.inputs);
}

BothOutcomes runBoth(const Chain& chain, const Finding& finding, const Options& options, std::uint64_t patience) {
    if (finding.kind == Finding::Kind::Invalid) {
        throw gpu::CannotRun("an invalid module is not run");
    }
    Lineup lineup(chain, finding.entry);
    gpu::Plan plan = lineup.plan(finding.inputs);
    Run expected = Machine(machineOf(finding, true), options, patience)
                       .run(gpu::jobFor(plan, lineup.shader(finding.referenceLink, finding.inputs)));
    Run actual = Machine(machineOf(finding, false), options, patience)
                     .run(gpu::jobFor(plan, lineup.shader(finding.link, finding.inputs)),
                          {.stepLimit = expected.generousLimit()});
    for (const Run* run : {&expected, &actual}) {
        if (run->stop && !run->stop->leftOutcome) {
            throw gpu::CannotRun(run->stop->message);
        }
    }
    return {std::move(plan), std::move(expected.outcome), std::move(actual.outcome)};
}

} // namespace phiscope::blame
