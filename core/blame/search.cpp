#include "core/blame/search.h"

#include <fmt/format.h>

namespace phiscope::blame {
namespace {

// Work is counted in steps of the interpreter and not by the clock, so that every machine comes to the same result.
constexpr std::uint64_t searchBudget = 30'000'000;
constexpr std::uint64_t evidenceBudget = 10'000'000;
constexpr std::uint32_t fewestSets = 5;
constexpr std::uint32_t mostSets = 200;
/// After so many, modules that are the same in structure are taken to be the same.
constexpr std::uint32_t setsForEquals = 9;
constexpr std::uint32_t setsAgainstDevice = 17;
constexpr std::size_t fewestTelling = 3;
constexpr std::size_t mostTelling = 6;
constexpr std::size_t mostFailingSets = 5;
constexpr std::size_t mostCrashesInARow = 2;

constexpr gpu::Extent interpretedSize{16, 16, 1};
constexpr std::uint32_t magnification = 4;
constexpr gpu::Extent shownSize{interpretedSize.width * magnification, interpretedSize.height* magnification, 1};

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace

Search::Search(const Chain& chain, Lineup& lineup, std::vector<std::size_t> links, Machine& referenceMachine,
               Machine& machine, const Options& options)
    : chain_(chain), lineup_(lineup), links_(std::move(links)), referenceMachine_(referenceMachine), machine_(machine),
      options_(options), sets_(std::array{lineup.shader(0), lineup.shader(links_.back())}, options.inputs,
                               referenceMachine.isDevice() ? shownSize : interpretedSize),
      reach_{Reach(lineup.shader(0)), Reach(lineup.shader(links_.back()))},
      result_{.links = std::vector<LinkState>(chain.size())} {}

void Search::report(std::string activity, double share) const {
    if (options_.onProgress) {
        options_.onProgress({std::move(activity), std::min(share, 1.0)});
    }
}

void Search::setAside(const std::string& reason) {
    if (setsAside_++ == 0) {
        reasonAside_ = reason;
    }
}

gpu::Inputs Search::inputsAt(std::uint32_t index) const {
    gpu::Inputs inputs = sets_[index];
    // A device runs workgroups in any order.
    inputs.oneWorkgroup = inputs.oneWorkgroup || (machine_.isDevice() && index != 0);
    return inputs;
}

std::shared_ptr<const Search::Trial> Search::prepare(std::uint32_t index, gpu::Inputs inputs) {
    auto trial = std::make_shared<Trial>(Trial{index, std::move(inputs)});
    try {
        trial->plan = lineup_.plan(trial->inputs);
        lineup_.shader(links_.back(), trial->inputs);
    } catch (const gpu::CannotRun&) {
        // Other specialization constants need not make a valid module.
        if (index == 0) {
            throw;
        }
        return nullptr;
    }
    const gpu::Shader& shader = lineup_.shader(0, trial->inputs);
    InterpretOptions how{.locatesStop = false};
    // A varied number may well be a loop's bound.
    how.stepLimit = index == 0 ? how.stepLimit : 8 * usualSteps_ + 500'000;
    trial->reference = referenceMachine_.run(
        isAgainstDevice() ? gpu::jobFor(trial->plan, shader) : Reach::markedJob(trial->plan, shader), how);
    cost_ += trial->reference.cost;
    if (const std::optional<Run::Stop>& stop = trial->reference.stop) {
        if (!stop->hung && !referenceMachine_.isDevice()) {
            if (std::optional<gpu::Inputs> longer = withLongerArrays(shader, trial->plan, trial->inputs)) {
                return prepare(index, std::move(*longer));
            }
        }
        isDeviceLost_ = referenceMachine_.isDevice() && (stop->hung || ++crashesInARow_ == mostCrashesInARow);
        setAside("the first module's run fails: " + stop->message);
        return nullptr;
    }
    crashesInARow_ = 0;
    if (usualSteps_ == 0) {
        referenceMachine_.requireTraceable(trial->reference);
        usualSteps_ = trial->reference.longest;
    }
    writesAnything_ = writesAnything_ || !trial->plan.outputs.empty();
    return trial;
}

Run Search::runLink(const Trial& trial, std::size_t link, bool isMarked) {
    const gpu::Shader& shader = lineup_.shader(link, trial.inputs);
    Run run = machine_.run(isMarked ? Reach::markedJob(trial.plan, shader) : gpu::jobFor(trial.plan, shader),
                           {.stepLimit = trial.reference.generousLimit()});
    cost_ += run.cost;
    return run;
}

bool Search::accuse(const Trial& trial, std::size_t referenceLink, std::size_t link, const Run& run,
                    Suspects& suspects) {
    constexpr std::uint64_t runsPerExamination = 6;
    const std::optional<std::string> symptom = symptomOf(trial.plan, trial.reference, run);
    if (!symptom) {
        ++setsAgreed_;
        return false;
    }
    cost_ += runsPerExamination * trial.reference.cost + 500'000;
    const Finding setting{.symptom = *symptom, .inputs = trial.inputs, .isFromDevice = machine_.isDevice()};
    const std::optional<Excuse> excuse =
        examine(trial.plan, {lineup_.shader(referenceLink, trial.inputs), referenceMachine_, trial.reference},
                {lineup_.shader(link, trial.inputs), machine_, run}, setting, suspects);
    if (excuse && excuse->isRounding) {
        ++setsAgreed_;
        roundsOtherwise_ = true;
    } else if (excuse) {
        setAside(excuse->reason);
    }
    return !excuse;
}

const Changes& Search::changes() {
    if (!changes_) {
        changes_ = changesBetween(chain_.front().module, chain_[links_.back()].module);
    }
    return *changes_;
}

std::optional<Search::Fault> Search::sweep(std::size_t link) {
    const std::uint32_t sets = isAgainstDevice() ? setsAgainstDevice : mostSets;
    for (std::uint32_t index = 0; index < sets && !isDeviceLost_; ++index) {
        const bool isSpent = cost_ >= (index < fewestSets ? 4 * searchBudget : searchBudget);
        if (isSpent || (index == setsForEquals && !isAgainstDevice() && setsAgreed_ > 0 && changes().isNone)) {
            break;
        }
        report(fmt::format("trying set {} of inputs", index + 1),
               0.6 * std::max(1.0 * index / sets, static_cast<double>(cost_) / searchBudget));
        const std::shared_ptr<const Trial> trial = prepare(index, inputsAt(index));
        if (!trial) {
            continue;
        }
        Fault fault{link, trial, runLink(*trial, link, !isAgainstDevice())};
        if (accuse(*trial, 0, link, fault.run, fault.suspects)) {
            return fault;
        }
        if (!isAgainstDevice() && !fault.run.stop) {
            const bool isNews = std::max(reach_[0].add(trial->reference.outcome), reach_[1].add(fault.run.outcome));
            if (telling_.size() < (isNews ? mostTelling : fewestTelling)) {
                telling_.push_back(trial);
            }
        }
    }
    return std::nullopt;
}

/// In order and not by halves, since a later pass can hide what an earlier one broke.
std::optional<Search::Fault> Search::firstFaultBefore(std::size_t end, const std::shared_ptr<const Trial>& failing) {
    std::vector<std::shared_ptr<const Trial>> trials = telling_;
    if (failing) {
        trials.resize(std::min<std::size_t>(trials.size(), 1));
        trials.insert(trials.begin(), failing);
    }
    for (const std::size_t link : links_) {
        if (link >= end) {
            break;
        }
        report(fmt::format("running module {} of {}", link + 1, chain_.size()),
               0.6 + 0.3 * static_cast<double>(link) / static_cast<double>(end));
        for (const std::shared_ptr<const Trial>& trial : trials) {
            Fault fault{link, trial, runLink(*trial, link, false)};
            if (accuse(*trial, 0, link, fault.run, fault.suspects)) {
                return fault;
            }
        }
        result_.links[link].kind = trials.empty() ? LinkState::Kind::NotRun : LinkState::Kind::Same;
    }
    return std::nullopt;
}

Finding Search::explain(Fault fault) {
    report("looking for the first wrong value", 0.9);
    // The link before differs from the guilty one by a single pass, so their values are the easiest to pair.
    std::size_t reference = 0;
    if (const auto place = std::ranges::find(links_, fault.link); place != links_.begin()) {
        Suspects nearer;
        if (accuse(*fault.trial, *std::prev(place), fault.link, fault.run, nearer)) {
            reference = *std::prev(place);
            fault.suspects = std::move(nearer);
        }
    }
    // Another set costs about as much as this one did, which is a lot if its run does not end.
    const std::uint64_t budget = cost_ + evidenceBudget - std::min(evidenceBudget, fault.run.cost);
    std::size_t failing = 1;
    const bool canAskMore = !isAgainstDevice() && !(machine_.isDevice() && fault.run.stop);
    for (std::uint32_t index = fault.trial->index + 1;
         canAskMore && index < mostSets && cost_ < budget && failing < mostFailingSets && !fault.suspects.isSettled() &&
         !isDeviceLost_;
         ++index) {
        if (const std::shared_ptr<const Trial> trial = prepare(index, inputsAt(index))) {
            failing +=
                accuse(*trial, reference, fault.link, runLink(*trial, fault.link, false), fault.suspects) ? 1 : 0;
        }
    }
    Finding finding = fault.suspects.conclude(*chain_[reference].module, *chain_[fault.link].module);
    finding.link = fault.link;
    finding.referenceLink = reference;
    enlarge(finding, fault);
    finding.entry = lineup_.shader(0).choice();
    finding.inputs.sizeIsChosen = true;
    return finding;
}

/// The search keeps pictures small. If the same shows in one that is worth looking at, that one is reported.
void Search::enlarge(Finding& finding, const Fault& fault) {
    const Trial& trial = *fault.trial;
    const bool hasPicture =
        trial.plan.captured.empty() && std::ranges::any_of(trial.plan.outputs, &gpu::Output::isImage);
    if (!hasPicture || finding.inputs.sizeIsChosen || referenceMachine_.isDevice() || finding.suspects.empty() ||
        fault.run.stop || trial.reference.cost * magnification * magnification > evidenceBudget) {
        return;
    }
    gpu::Inputs inputs = finding.inputs;
    inputs.size = {inputs.size.width * magnification, inputs.size.height * magnification, 1};
    const std::shared_ptr<const Trial> larger = prepare(trial.index, std::move(inputs));
    Suspects suspects;
    if (!larger ||
        !accuse(*larger, finding.referenceLink, finding.link, runLink(*larger, finding.link, false), suspects)) {
        return;
    }
    Finding again = suspects.conclude(*chain_[finding.referenceLink].module, *chain_[finding.link].module);
    if (!again.suspects.empty() && again.suspects.front().instruction == finding.suspects.front().instruction) {
        again.link = finding.link;
        again.referenceLink = finding.referenceLink;
        again.suspects = std::move(finding.suspects);
        finding = std::move(again);
    }
}

std::optional<std::string> Search::untestedChange() {
    if (isAgainstDevice() || (reach_[0].isComplete() && reach_[1].isComplete() && writesAnything_) ||
        changes().isNone) {
        return std::nullopt;
    }
    if (!writesAnything_) {
        return "the shader writes nothing that could be compared";
    }
    for (const std::size_t side : {1, 0}) {
        const Link& link = chain_[side == 0 ? 0 : links_.back()];
        for (const spirv::InstructionId instruction : changes().instructions[side]) {
            if (reach_[side].hasMissed(instruction)) {
                const Site site = siteOf(*link.module, instruction);
                return fmt::format("changed code was never reached in {} of inputs: instruction {} of {}, {}{}",
                                   counted(setsAgreed_, "set"), instruction.index + 1, link.name, site.text,
                                   site.sourceLine != 0 ? fmt::format(", from line {}", site.sourceLine) : "");
            }
        }
    }
    return std::nullopt;
}

Result Search::run() {
    std::optional<Fault> fault = sweep(links_.back());
    if (!fault && setsAgreed_ == 0) {
        throw gpu::CannotRun(reasonAside_.empty() ? "no set of inputs could be made" : reasonAside_);
    }
    const std::optional<std::string> untested = fault ? std::nullopt : untestedChange();
    result_.reason = untested.value_or(
        fmt::format("{} of inputs {}{}{}", counted(setsAgreed_, "set"),
                    isAgainstDevice() ? "in the interpreter and on the device"
                                      : (machine_.isDevice() ? "on the device" : "in the interpreter"),
                    roundsOtherwise_ ? ", with differences of rounding only" : "",
                    setsAside_ == 0 ? "" : fmt::format("; {} more set aside, since {}", setsAside_, reasonAside_)));
    result_.verdict = untested ? Verdict::Inconclusive : Verdict::Same;
    result_.links[links_.back()].kind = LinkState::Kind::Same;
    if (std::optional<Fault> earlier = firstFaultBefore(links_.back(), fault ? fault->trial : nullptr)) {
        fault = std::move(earlier);
    }
    if (!fault) {
        return std::move(result_);
    }
    for (const std::size_t link : links_) {
        if (link > fault->link) {
            const auto symptom =
                symptomOf(fault->trial->plan, fault->trial->reference, runLink(*fault->trial, link, false));
            result_.links[link] = {symptom ? LinkState::Kind::Differs : LinkState::Kind::Same, false,
                                   symptom.value_or("")};
        }
    }
    const Finding& finding = result_.finding.emplace(explain(std::move(*fault)));
    result_.links[finding.link] = {LinkState::Kind::Differs, false, finding.symptom};
    result_.verdict = Verdict::Differs;
    result_.reason = finding.symptom;
    return std::move(result_);
}

} // namespace phiscope::blame
