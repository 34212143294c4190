#include "core/translation.h"

#include "core/analysis/backend.h"
#include "core/base/reserve.h"
#include "core/cf/build_tree.h"
#include "core/ir/validate.h"
#include "core/passes/catalogue.h"
#include "core/passes/trial.h"
#include "core/trace/function_step.h"
#include "core/translate/declarations.h"
#include "core/translate/function.h"
#include "core/translate/scope.h"

#include <exception>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <optional>
#include <utility>

namespace phiscope {
namespace {

using spirv::FunctionId;
using trace::PhaseKind;
using trace::StepKind;

// Real shaders take under ten steps and values for an instruction, and `inline` adds at most a few million.
constexpr std::size_t workAllowance = 8'000'000;
constexpr std::size_t workPerInstruction = 20;

struct ObserverFailed : trace::Stopped {
    std::exception_ptr thrown;
};

/// Runs the phases in order.
class Pipeline {
public:
    Pipeline(Translation& result, const passes::Catalogue& catalogue, Observer* observer)
        : result_(result), source_(*result.spirv), options_(result.options), catalogue_(catalogue), observer_(observer),
          builder_(result.ir, options_.keepHistory ? &result.history.edits : nullptr), recorder_(recorderFor(builder_)),
          context_(source_, builder_, recorder_), unresolved_(source_.functions().size()),
          stepsAreSeen_(options_.keepHistory || observer != nullptr) {}

    void run() {
        // Declarations are no edits, so they have to be there from the first step on.
        read();
        phase(PhaseKind::Read, "read",
              "Turn the words into functions, blocks and instructions, and declare the types and globals",
              [&] { recorder_.record({.kind = StepKind::ReadModule}); });
        phase(PhaseKind::Structure, "structure",
              "Arrange each function's blocks in a tree, and find out what each branch means", [&] { structure(); });
        phase(PhaseKind::Translate, "translate", "Walk the tree and build the IR. Each OpPhi gets an empty phi for now",
              [&] { buildIr(); });
        isWhole_ = true;
        phase(PhaseKind::Resolve, "resolve",
              "Fill the empty phis by walking back from each, and lead values past what lowering put in their way",
              [&] { resolve(); });
        for (const std::string& name : options_.passes) {
            runPass(PhaseKind::Pass, catalogue_.find(name));
        }
        if (stepsAreSeen_) {
            for (const passes::Definition& tool : options_.tools) {
                runPass(PhaseKind::Tool, tool);
            }
        }
        phase(PhaseKind::Backend, "backend",
              "See what the IR asks of a GPU: divergence, registers and the moves that phis become",
              [&] { backend(); });
    }

private:
    trace::Recorder recorderFor(ir::Builder& builder) {
        trace::Recorder::Listener listener;
        if (observer_ != nullptr) {
            listener = [this](trace::StepId id, const trace::Step& step) { return tellObserver(id, step); };
        }
        trace::Recorder recorder(result_.history, builder, options_.keepHistory, std::move(listener));
        recorder.limitWork(workAllowance + workPerInstruction * source_.instructions().size());
        return recorder;
    }

    /// What an observer throws is no failure of the pass that is running, so it goes round the pass's handlers.
    bool tellObserver(trace::StepId id, const trace::Step& step) {
        result_.current = result_.history.phases.back().last = id;
        try {
            return observer_->onStep(step, result_) == Observer::Action::Continue;
        } catch (...) {
            throw ObserverFailed{{}, std::current_exception()};
        }
    }

    template <typename Work>
    void phase(PhaseKind kind, const std::string& name, const std::string& help, Work work) {
        phase({.name = name, .kind = kind, .help = help}, builder_, recorder_, work);
    }

    template <typename Work>
    void phase(trace::Phase begun, const ir::Builder& builder, trace::Recorder& recorder, Work work) {
        auto& phases = result_.history.phases;
        begun.first = recorder.upcoming();
        phases.push_back(std::move(begun));
        const std::size_t changesBefore = builder.changeCount();
        {
            const trace::OpenStep step(
                recorder,
                {.kind = StepKind::Phase, .isDecision = true, .detail = static_cast<std::uint32_t>(phases.size() - 1)});
            work();
        }
        phases.back().last = trace::StepId(result_.history.stepCount - 1);
        phases.back().changedIr = builder.changeCount() != changesBefore;
        phases.back().leavesIrWhole = isWhole_;
        if (options_.validateIr && isWhole_ && !hasError(result_.diagnostics)) {
            for (const std::string& fault : ir::validate(result_.ir)) {
                result_.diagnostics.push_back(
                    {.message = fmt::format("the IR is invalid after {}: {}", phases.back().name, fault)});
            }
        }
    }

    void structure() {
        eachFunction([&](FunctionId id) { cf::buildTree(source_, id, result_.tree, recorder_, result_.diagnostics); });
    }

    void buildIr() {
        eachFunction(
            [&](FunctionId id) { unresolved_[id.index] = translator::translateFunction(context_, result_.tree, id); },
            true);
    }

    void resolve() {
        eachFunction([&](FunctionId id) {
            translator::resolveFunction(context_, id, std::exchange(unresolved_[id.index], {}));
        });
    }

    /// Each pass has a builder of its own, which journals even without history, so that the pass can be undone.
    void runPass(PhaseKind kind, const passes::Definition& pass) {
        trace::History& history = result_.history;
        std::vector<ir::Edit> unkept;
        std::vector<ir::Edit>& journal = options_.keepHistory ? history.edits : unkept;
        ir::Builder builder(result_.ir, &journal);
        trace::Recorder recorder = recorderFor(builder);
        phase({.name = pass.name, .kind = kind, .help = pass.help}, builder, recorder, [&] {
            const std::size_t firstEdit = journal.size();
            const bool isOwn = kind == PhaseKind::Pass && catalogue_.isOwn(pass.name);
            std::optional<Diagnostic> failure =
                passes::tryPass(pass, builder, recorder, isOwn ? passes::Check::Validate : passes::Check::Trust);
            if (failure) {
                passes::undoEdits(result_.ir, journal, firstEdit);
                history.phases.back().wasRolledBack = true;
                failure->severity = kind == PhaseKind::Tool ? Severity::Warning : Severity::Error;
                result_.diagnostics.push_back(std::move(*failure));
                recordDiagnostic(recorder, StepKind::RollBack);
            } else if (options_.keepHistory && history.steps.back().editsEnd != journal.size()) {
                // Or they would count as the next phase's.
                recorder.record({.kind = StepKind::UntoldChanges});
            }
        });
    }

    /// Turns a failure into a diagnostic, and returns whether there was none.
    template <typename Work>
    bool attempt(Work work) {
        const std::size_t depth = recorder_.depth();
        try {
            work();
            return true;
        } catch (const Error& error) {
            result_.diagnostics.push_back(error.diagnostic());
        } catch (const ir::TypeError& error) {
            result_.diagnostics.push_back(source_.errorAt(builder_.context.origin, error.what()).diagnostic());
        }
        recorder_.closeTo(depth);
        builder_.onAdded = nullptr;
        return false;
    }

    void recordDiagnostic(trace::Recorder& recorder, StepKind kind) const {
        recorder.record({.kind = kind,
                         .isDecision = true,
                         .instruction = result_.diagnostics.back().instruction,
                         .detail = static_cast<std::uint32_t>(result_.diagnostics.size() - 1)});
    }

    void read() {
        const translator::Scope scope = translator::scopeOf(source_, options_.entryPoint);
        isWanted_ = scope.isWanted;
        result_.diagnostics.assign(source_.problems().begin(), source_.problems().end());
        const std::size_t preamble =
            source_.functions().empty() ? source_.instructions().size() : source_.functions()[0].first.index;
        for (spirv::InstructionId id(0); id.index < preamble; ++id.index) {
            attempt([&] { translator::translateDeclaration(context_, id); });
        }
        for (FunctionId id(0); id.index < source_.functions().size(); ++id.index) {
            const bool isComplete = source_[source_[id].last].opcode() == spv::Op::OpFunctionEnd;
            if (!attempt([&] { translator::declareFunction(context_, id, scope.names[id.index]); }) || !isComplete) {
                isWanted_[id.index] = false;
            }
        }
        translator::declareEntryPoints(context_, scope.entryPoints, result_.ir);
        result_.tree.functions.resize(source_.functions().size());
    }

    /// A function for which the work fails is left out from then on.
    template <typename Work>
    void eachFunction(Work work, bool beginsThem = false) {
        for (FunctionId id(0); id.index < isWanted_.size(); ++id.index) {
            if (!isWanted_[id.index]) {
                continue;
            }
            const ir::NodeId node = result_.ir.functions()[id.index].node;
            if (beginsThem) {
                builder_.beginFunction(node);
            }
            const trace::OpenStep step(recorder_, trace::functionStep(result_.ir, node));
            if (!attempt([&] { work(id); })) {
                isWanted_[id.index] = false;
                if (result_.ir.isPresent(node)) {
                    builder_.remove(node);
                }
                recordDiagnostic(recorder_, StepKind::Fail);
            }
        }
    }

    void backend() {
        const ir::Module& module = result_.ir;
        // The backend gives nothing but steps, so it is not run for nobody.
        if (stepsAreSeen_) {
            analysis::recordBackendSteps(module, recorder_);
        }
        std::uint32_t phis = 0;
        for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
            for (auto value = module[block].firstValue; value && module[value].op == ir::Op::Phi;
                 value = module[value].next) {
                ++phis;
            }
        }
        recorder_.record({.kind = StepKind::Finish, .isDecision = true, .detail = phis});
    }

    Translation& result_;
    const spirv::Module& source_;
    const Options& options_;
    const passes::Catalogue& catalogue_;
    Observer* observer_;
    ir::Builder builder_;
    trace::Recorder recorder_;
    translator::Context context_;
    std::vector<bool> isWanted_;
    std::vector<translator::Unresolved> unresolved_;
    bool stepsAreSeen_;
    bool isWhole_ = false;
};

} // namespace

void Translation::seek(trace::StepId step) {
    history.seek(ir, current, step);
    current = step;
}

ir::Module Translation::irAt(trace::StepId step) const {
    ir::Module copy = ir;
    history.seek(copy, current, step);
    return copy;
}

FunctionId Translation::findFunction(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const ir::Function& function : ir.functions()) {
        if (function.name == name) {
            return FunctionId(names.size());
        }
        names.push_back(function.name);
    }
    if (!name.empty()) {
        throw Error(fmt::format("there is no function called '{}'; the module has {}", name, fmt::join(names, ", ")));
    }
    return {};
}

Translation translate(std::shared_ptr<const spirv::Module> module, const Options& options, Observer* observer) {
    const passes::Catalogue catalogue(options.ownPasses);
    for (const std::string& name : options.passes) {
        catalogue.find(name);
    }
    Translation result{.spirv = module, .ir = ir::Module(module), .options = options};
    if (options.keepHistory) {
        // The default passes take two to three of each for an instruction.
        reserveTable(result.history.steps, module->instructions().size() * 4);
        reserveTable(result.history.edits, module->instructions().size() * 4);
    }
    try {
        Pipeline(result, catalogue, observer).run();
    } catch (const ObserverFailed& failure) {
        std::rethrow_exception(failure.thrown);
    } catch (const trace::Stopped&) {
        result.stopped = true;
    } catch (const trace::TooMuchWork& excess) {
        throw Error(fmt::format("stopped in {} at the limit of {} steps and values for a module of this size: try "
                                "fewer passes, or one entry point",
                                result.history.phases.back().name, excess.limit));
    }
    result.current = trace::StepId(result.history.stepCount - 1);
    return result;
}

} // namespace phiscope
