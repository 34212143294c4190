#include "core/translation.h"

#include "core/analysis/backend.h"
#include "core/base/reserve.h"
#include "core/cf/build_tree.h"
#include "core/ir/validate.h"
#include "core/passes/passes.h"
#include "core/trace/function_step.h"
#include "core/translate/declarations.h"
#include "core/translate/function.h"
#include "core/translate/scope.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utility>

namespace phiscope {
namespace {

using spirv::FunctionId;
using trace::StepKind;

// Real shaders take under ten steps and values for an instruction, and `inline` adds at most a few million.
constexpr std::size_t workAllowance = 8'000'000;
constexpr std::size_t workPerInstruction = 20;

/// Runs the phases in order.
class Pipeline {
public:
    Pipeline(Translation& result, const Options& options, Observer* observer)
        : result_(result), source_(*result.spirv), options_(options),
          builder_(result.ir, options.keepHistory ? &result.history.edits : nullptr),
          recorder_(result.history, builder_, options.keepHistory, listenerFor(observer)),
          context_(source_, builder_, recorder_), unresolved_(source_.functions().size()),
          stepsAreSeen_(options.keepHistory || observer != nullptr) {}

    void run() {
        recorder_.limitWork(workAllowance + workPerInstruction * source_.instructions().size());
        // Declarations are no edits, so they have to be there from the first step on.
        read();
        phase("read", [&] { recorder_.record({.kind = StepKind::ReadModule}); });
        phase("structure", [&] {
            eachFunction(
                [&](FunctionId id) { cf::buildTree(source_, id, result_.tree, recorder_, result_.diagnostics); });
        });
        phase("translate", [&] {
            eachFunction(
                [&](FunctionId id) {
                    unresolved_[id.index] = translator::translateFunction(context_, result_.tree, id);
                },
                true);
        });
        isWhole_ = true;
        phase("resolve", [&] {
            eachFunction([&](FunctionId id) {
                translator::resolveFunction(context_, id, std::exchange(unresolved_[id.index], {}));
            });
        });
        for (const std::string& name : options_.passes) {
            phase(name, [&] { attempt([&] { passes::findPass(name).run(builder_, recorder_); }); });
        }
        phase("backend", [&] { backend(); });
    }

private:
    trace::Recorder::Listener listenerFor(Observer* observer) {
        if (observer == nullptr) {
            return {};
        }
        return [this, observer](trace::StepId id, const trace::Step& step) {
            result_.current = result_.history.phases.back().last = id;
            return observer->onStep(step, result_) == Observer::Action::Continue;
        };
    }

    template <typename Work>
    void phase(const std::string& name, Work work) {
        auto& phases = result_.history.phases;
        phases.push_back({.name = name, .first = recorder_.upcoming()});
        const std::size_t changesBefore = builder_.changeCount();
        {
            const trace::OpenStep step(
                recorder_,
                {.kind = StepKind::Phase, .isDecision = true, .detail = static_cast<std::uint32_t>(phases.size() - 1)});
            work();
        }
        phases.back().last = trace::StepId(result_.history.stepCount - 1);
        phases.back().changedIr = builder_.changeCount() != changesBefore;
        phases.back().leavesIrWhole = isWhole_;
        if (options_.validateIr && isWhole_ && !hasError(result_.diagnostics)) {
            for (const std::string& fault : ir::validate(result_.ir)) {
                result_.diagnostics.push_back({.message = fmt::format("the IR is invalid after {}: {}", name, fault)});
            }
        }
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

    void recordFailure() {
        recorder_.record({.kind = StepKind::Fail,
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
                recordFailure();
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
    for (const std::string& name : options.passes) {
        passes::findPass(name);
    }
    Translation result{.spirv = module, .ir = ir::Module(module)};
    if (options.keepHistory) {
        // The default passes take two to three of each for an instruction.
        reserveTable(result.history.steps, module->instructions().size() * 4);
        reserveTable(result.history.edits, module->instructions().size() * 4);
    }
    try {
        Pipeline(result, options, observer).run();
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
