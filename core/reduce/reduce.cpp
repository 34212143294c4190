#include "core/reduce/reduce.h"

#include "core/gpu/verdict/builds.h"
#include "core/reduce/edits.h"
#include "core/reduce/pinned.h"
#include "core/spirv/validate.h"

#include <fmt/format.h>

#include <cctype>
#include <numeric>
#include <unordered_set>

namespace phiscope::reduce {
namespace {

using ModulePointer = std::shared_ptr<const spirv::Module>;

/// As in Reduction.
struct Fault {
    std::string text;
    spirv::InstructionId victim;
};

/// Says what is wrong with a candidate, or nothing if the fault is gone. `observed` is null if the shader cannot be
/// run.
using Test = std::function<std::optional<Fault>(const spirv::Module& candidate, Observed* observed)>;

/// A vector's constant is a few lines longer than the load that it replaces, and still the better reproducer.
constexpr std::size_t roomForConstants = 16;

std::string environmentFor(const spirv::Module& module, const blame::Options& options) {
    if (!options.environment.empty()) {
        return options.environment;
    }
    return spirv::validate(module, "vulkan1.3") ? "" : "vulkan1.3";
}

class Reducer {
public:
    /// `pinned` is null if the shader cannot be run.
    Reducer(ModulePointer module, Pinned* pinned, Test test, const Options& options)
        : current_(std::move(module)), best_(current_), originalSize_(current_->instructions().size()), pinned_(pinned),
          test_(std::move(test)), options_(options), environment_(environmentFor(*current_, options.search)) {}

    Reduction run(const gpu::EntryChoice& entry, std::array<std::uint32_t, 3> invocation, Fault fault) {
        fault_ = std::move(fault);
        bool wasStopped = false;
        try {
            start(entry, invocation);
            shrink();
        } catch (const blame::Cancelled&) {
            wasStopped = true;
        }
        Reduction reduction{best_, tests_, wasStopped, fault_.text, fault_.victim};
        if (pinned_ != nullptr && readsInputs_) {
            reduction.inputs = pinned_->inputs();
            reduction.guesses = pinned_->plan().guesses;
        }
        return reduction;
    }

private:
    void start(const gpu::EntryChoice& entry, std::array<std::uint32_t, 3> invocation) {
        for (const spirv::EntryPoint& each : current_->entryPoints()) {
            main_ = main_ == 0 && (entry.name.empty() || each.name == entry.name) ? each.function : main_;
        }
        if (pinned_ != nullptr) {
            observed_ = pinned_->observe(*current_, invocation);
            main_ = observed_->shader.entry().function;
            traceIfPossible(*observed_);
            allowed_ = observed_->flaws;
        }
        activity_ = "dropping what is unused";
        if (!attempt({}) && tests_ > 0) {
            sweep_ = Sweep::KeepUnused;
        }
    }

    /// All strategies try large cuts before any tries small ones, since each makes the others' lists shorter.
    void shrink() {
        for (std::size_t parts = 1;;) {
            bool hasShrunk = false;
            bool wasFinest = true;
            for (const Strategy& strategy : strategies()) {
                activity_ = strategy.activity;
                std::vector<Edit> edits = editsOf(strategy);
                const std::size_t chunk = (edits.size() + parts - 1) / parts;
                wasFinest = wasFinest && chunk <= 1;
                for (std::size_t first = 0; first < edits.size();) {
                    if (attempt(std::span(edits).subspan(first, std::min(chunk, edits.size() - first)))) {
                        hasShrunk = true;
                        edits = editsOf(strategy);
                    } else {
                        first += chunk;
                    }
                }
            }
            if (!hasShrunk && wasFinest) {
                return;
            }
            parts *= hasShrunk && parts <= 2 ? 1 : 2;
            parts = std::min(parts, originalSize_ * 64);
        }
    }

    std::vector<Edit> editsOf(const Strategy& strategy) const {
        return strategy.editsOf({*current_, observed_ ? observed_->trace.get() : nullptr, main_});
    }

    void report() const {
        if (options_.onProgress) {
            options_.onProgress({std::string(activity_), tests_, best_});
        }
        if (options_.search.isCancelled && options_.search.isCancelled()) {
            throw blame::Cancelled();
        }
    }

    /// Some drivers refuse a shader with so much added to it. The reduction then does without its values.
    void traceIfPossible(Observed& observed) const {
        try {
            pinned_->trace(observed);
        } catch (const gpu::CannotRun&) {
            observed.trace.reset();
        }
    }

    bool attempt(std::span<const Edit> edits) {
        report();
        Draft draft(*current_);
        std::ranges::for_each(edits, [&](const Edit& edit) { edit(draft); });
        tidy(draft, sweep_);
        Words words = draft.words();
        const auto body = std::span(words).subspan(spirv::headerWords);
        if (std::ranges::equal(body, current_->words().subspan(spirv::headerWords)) ||
            !tried_.insert(std::accumulate(body.begin(), body.end(), std::uint64_t{0}, blame::mix)).second) {
            return false;
        }
        const ModulePointer candidate = std::make_shared<spirv::Module>(std::move(words));
        if (!candidate->problems().empty() || spirv::validate(*candidate, environment_)) {
            return false;
        }
        try {
            return accept(candidate);
        } catch (const gpu::CannotRun&) {
            return false;
        }
    }

    bool accept(const ModulePointer& candidate) {
        std::optional<Observed> observed;
        if (observed_) {
            observed = pinned_->observe(*candidate, observed_->invocation);
        }
        ++tests_;
        const std::optional<Fault> fault = test_(*candidate, observed ? &*observed : nullptr);
        if (!fault) {
            return false;
        }
        if (observed) {
            traceIfPossible(*observed);
            if (observed->flaws.exceed(allowed_)) {
                return false;
            }
            allowed_ = observed->flaws;
        }
        current_ = candidate;
        observed_ = std::move(observed);
        if (current_->instructions().size() <=
            std::min(best_->instructions().size() + roomForConstants, originalSize_)) {
            best_ = current_;
            fault_ = *fault;
            readsInputs_ =
                !observed_ || !observed_->trace ||
                std::ranges::any_of(observed_->trace->data,
                                    [](const blame::Datum& datum) {
                                        return datum.origin == blame::Datum::Origin::Loaded && datum.leaf.isNumber();
                                    }) ||
                !observed_->shader.interface().specConstants.empty();
        }
        return true;
    }

    ModulePointer current_;
    ModulePointer best_;
    std::size_t originalSize_;
    Pinned* pinned_;
    Test test_;
    const Options& options_;
    std::string environment_;
    std::optional<Observed> observed_;
    spirv::Id main_ = 0;
    Flaws allowed_;
    Sweep sweep_ = Sweep::DropUnused;
    std::unordered_set<std::uint64_t> tried_;
    std::string_view activity_;
    Fault fault_;
    std::size_t tests_ = 0;
    bool readsInputs_ = true;
};

/// For a fault that needs no run: the inputs then only give the values, and keep undefined behaviour out.
std::optional<Pinned> pinIfItRuns(const spirv::Module& module, const blame::Options& options,
                                  std::array<std::uint32_t, 3>& invocation) {
    constexpr gpu::Extent size{8, 8, 1};
    gpu::Inputs inputs = options.inputs.value_or(gpu::Inputs());
    inputs.size = inputs.sizeIsChosen ? inputs.size : size;
    try {
        const gpu::Shader shader = gpu::specialized(module, {options.entryPoint}, gpu::specValuesOf(inputs));
        if (shader.stage() == gpu::Stage::Fragment) {
            invocation = {inputs.size.width / 2, inputs.size.height / 2, 0};
        }
        std::optional<Pinned> pinned(std::in_place, gpu::makePlan(shader, inputs), shader.choice(), inputs,
                                     blame::Machine::Kind::Interpreter, options);
        pinned->observe(module, invocation);
        return pinned;
    } catch (const gpu::CannotRun&) {
        return std::nullopt;
    }
}

Reduction reduceWithoutComparing(const ModulePointer& module, Test test, const Options& options, std::string fault) {
    std::array<std::uint32_t, 3> invocation{};
    std::optional<Pinned> pinned = pinIfItRuns(*module, options.search, invocation);
    Reduction reduction = Reducer(module, pinned ? &*pinned : nullptr, std::move(test), options)
                              .run({options.search.entryPoint}, invocation, {std::move(fault)});
    reduction.inputs.reset();
    return reduction;
}

void requireValid(const spirv::Module& module, const blame::Options& options) {
    if (const auto fault =
            module.problems().empty() ? spirv::validate(module, options.environment) : module.problems().front()) {
        throw Error("only a valid module can be reduced: " + fault->message.substr(0, fault->message.find('\n')),
                    fault->line, fault->instruction);
    }
}

/// Null if a step fails; `crash` then says how, if it crashed.
ModulePointer buildOf(const spirv::Module& module, std::span<const blame::Step> steps,
                      const blame::StepOptions& options, std::optional<std::string>& crash) {
    ModulePointer built;
    try {
        for (const blame::Step& step : steps) {
            built = step.run(built ? *built : module, options);
        }
    } catch (const blame::StepFailed& failure) {
        if (failure.cause() == blame::StepFailed::Cause::Cancelled) {
            throw blame::Cancelled();
        }
        crash = failure.cause() == blame::StepFailed::Cause::Crashed ? std::optional(failure.what()) : std::nullopt;
        return nullptr;
    }
    return built;
}

/// A validator's message without its ids and names, which change as the module shrinks.
std::string gistOf(std::string_view message) {
    std::string gist;
    bool isInId = false;
    for (const char letter : message.substr(0, message.find('\n'))) {
        isInId = letter != ' ' &&
                 (isInId || letter == '%' || letter == '\'' || std::isdigit(static_cast<unsigned char>(letter)) != 0);
        gist += isInId ? "" : std::string(1, letter);
    }
    return gist;
}

/// A finding names the ids of the compiler's output, and the user is shown its input.
Fault faultOfCompiler(const blame::Finding& finding) {
    using Kind = blame::Finding::Kind;
    const bool isInInput = finding.counterpart && finding.referenceLink == 0;
    const spirv::InstructionId victim = isInInput ? finding.counterpart->instruction : spirv::InstructionId();
    if (finding.suspects.empty() || finding.kind == Kind::MissingStore) {
        return {blame::headline(finding), victim};
    }
    if (!isInInput || finding.counterpart->id == 0 || finding.suspects.front().id == 0) {
        return {"in the compiler's output, " + blame::headline(finding), victim};
    }
    return {fmt::format("{}{}%{} should be {}, and the compiler makes it {}",
                        finding.kind == Kind::WrongBranch ? "a branch goes the wrong way: " : "",
                        finding.component ? "a component of " : "", finding.counterpart->id, finding.expected,
                        finding.actual),
            victim};
}

Fault faultOfDevice(const blame::Finding& finding) {
    return {blame::headline(finding),
            finding.suspects.empty() ? spirv::InstructionId() : finding.suspects.front().instruction};
}

blame::StepOptions stoppable(const Options& options) {
    blame::StepOptions steps = options.steps;
    steps.isCancelled = steps.isCancelled ? steps.isCancelled : options.search.isCancelled;
    return steps;
}

} // namespace

Reduction reduceThrough(std::shared_ptr<const spirv::Module> module, std::span<const blame::Step> steps,
                        const Options& options) {
    requireValid(*module, options.search);
    const blame::StepOptions stepOptions = stoppable(options);
    blame::Chain chain{{"the shader", module}};
    try {
        blame::extend(chain, steps, stepOptions);
    } catch (const blame::StepFailed&) {
        throw blame::Cancelled();
    }
    const blame::Result result = blame::blame(chain, options.search);
    steps = steps.first(result.finding ? result.finding->link : chain.size() - 1);
    std::optional<std::string> crash;
    if (!result.finding && !chain.back().module && !buildOf(*module, steps, stepOptions, crash) && crash) {
        const Test crashes = [&](const spirv::Module& candidate, Observed*) {
            const bool hasCrashed = !buildOf(candidate, steps, stepOptions, crash) && crash;
            return hasCrashed ? std::optional(Fault{*crash}) : std::nullopt;
        };
        return reduceWithoutComparing(module, crashes, options, *crash);
    }
    if (!result.finding) {
        throw NothingToReduce(result.verdict == blame::Verdict::Same
                                  ? "what the command makes behaves like the shader: " + result.reason
                                  : result.reason,
                              result.verdict);
    }
    const blame::Finding& finding = *result.finding;
    if (finding.kind == blame::Finding::Kind::Invalid) {
        const std::string environment = environmentFor(*module, options.search);
        const Test isInvalid = [&](const spirv::Module& candidate, Observed*) -> std::optional<Fault> {
            const ModulePointer built = buildOf(candidate, steps, stepOptions, crash);
            if (!built) {
                return std::nullopt;
            }
            const auto fault =
                built->problems().empty() ? spirv::validate(*built, environment) : built->problems().front();
            if (!fault || gistOf(fault->message) != gistOf(finding.symptom)) {
                return std::nullopt;
            }
            return Fault{blame::headline(
                {.kind = finding.kind, .symptom = fault->message.substr(0, fault->message.find('\n'))})};
        };
        return reduceWithoutComparing(module, isInvalid, options, blame::headline(finding));
    }
    const auto machine = finding.isFromDevice ? blame::Machine::Kind::Device : blame::Machine::Kind::Interpreter;
    Pinned pinned(blame::planOf(chain, finding), finding.entry, finding.inputs, machine, options.search);
    const Test differs = [&](const spirv::Module& candidate, Observed* observed) {
        const ModulePointer built = buildOf(candidate, steps, stepOptions, crash);
        const std::optional<blame::Finding> found = built ? pinned.compare(*observed, *built) : std::nullopt;
        return found ? std::optional(faultOfCompiler(*found)) : std::nullopt;
    };
    return Reducer(module, &pinned, differs, options).run(finding.entry, finding.invocation, faultOfCompiler(finding));
}

Reduction reduceOnDevice(const std::shared_ptr<const spirv::Module>& module, const Options& options) {
    requireValid(*module, options.search);
    const blame::Chain chain{{"the shader", module}};
    const blame::Result result = blame::blame(chain, options.search);
    if (!result.finding) {
        throw NothingToReduce(result.verdict == blame::Verdict::Same
                                  ? "the device agrees with the interpreter: " + result.reason
                                  : result.reason,
                              result.verdict);
    }
    const blame::Finding& finding = *result.finding;
    Pinned pinned(blame::planOf(chain, finding), finding.entry, finding.inputs, blame::Machine::Kind::Interpreter,
                  options.search);
    pinned.runBuildsOnDevice(*module);
    const Test differs = [&](const spirv::Module& candidate, Observed* observed) {
        const std::optional<blame::Finding> found = pinned.compare(*observed, candidate);
        // A fault that could be located must stay so, or the reduction would drift to mere differences in drawing.
        const bool stays = found && found->suspects.empty() == finding.suspects.empty();
        return stays ? std::optional(faultOfDevice(*found)) : std::nullopt;
    };
    return Reducer(module, &pinned, differs, options).run(finding.entry, finding.invocation, faultOfDevice(finding));
}

Reduction reduceWhile(std::shared_ptr<const spirv::Module> module, const std::string& command, const Options& options) {
    requireValid(*module, options.search);
    const blame::Step script{
        command, blame::splitWords(command.find("{in}") == std::string::npos ? command + " {in}" : command)};
    const blame::StepOptions stepOptions = stoppable(options);
    std::string refusal;
    const Test holds = [&](const spirv::Module& candidate, Observed*) -> std::optional<Fault> {
        try {
            script.test(candidate, stepOptions);
            return Fault();
        } catch (const blame::StepFailed& failure) {
            if (failure.cause() == blame::StepFailed::Cause::Cancelled) {
                throw blame::Cancelled();
            }
            if (failure.cause() == blame::StepFailed::Cause::NotStarted) {
                throw NothingToReduce(failure.what(), blame::Verdict::Inconclusive);
            }
            refusal = failure.what();
            return std::nullopt;
        }
    };
    if (!holds(*module, nullptr)) {
        throw NothingToReduce("the test must exit with 0 for the shader as it is, but " + refusal,
                              blame::Verdict::Inconclusive);
    }
    return reduceWithoutComparing(module, holds, options, "");
}

} // namespace phiscope::reduce
