#include "core/cf/faults.h"
#include "core/dump/dump.h"
#include "core/emit/emit.h"
#include "core/eval/interpreter.h"
#include "core/explain/links.h"
#include "core/explain/sentence.h"
#include "core/explain/statistics.h"
#include "core/explain/why.h"
#include "core/ir/printer.h"
#include "core/ir/validate.h"
#include "core/passes/further_passes.h"
#include "core/spirv/listing.h"
#include "tests/fuzz/targets.h"

#include <random>

namespace phiscope::fuzz {
namespace {

constexpr std::size_t generatorWord = 2;
/// Tables by id take a second to fill at SPIR-V's limit, and a large id shows nothing that a small one does not.
constexpr spirv::Id mostIds = 20'000;
constexpr std::uint32_t sentencesAsked = 30;
constexpr std::uint64_t stepsRun = 2000;
constexpr std::size_t bufferBytes = 256;

/// Its numbers are the same with every standard library, so a saved input takes the same way everywhere.
class Choices {
public:
    explicit Choices(spirv::Word seed) : random_(seed) {}
    std::size_t below(std::size_t count) { return random_() % count; }

private:
    std::minstd_rand random_;
};

Options optionsFor(const spirv::Module& module, Choices& choices) {
    Options options{.passes = {}, .keepHistory = true};
    const auto table = passes::fullPassTable();
    const bool inOrder = choices.below(2) == 0;
    for (std::size_t index = 0; index < table.size(); ++index) {
        options.passes.emplace_back(table[inOrder ? index : choices.below(table.size())].name);
    }
    if (choices.below(8) == 0 && !module.entryPoints().empty()) {
        options.entryPoint = module.entryPoints().back().name;
    }
    return options;
}

/// Counts what was reported before the first pass began.
struct FaultCounter : Observer {
    std::size_t beforePasses = 0;

    Action onStep(const trace::Step& step, const Translation& state) override {
        const auto& phases = state.history.phases;
        if (step.kind == trace::StepKind::Phase && phases.size() > 1 && phases[phases.size() - 2].name == "resolve") {
            beforePasses = state.diagnostics.size();
        }
        return Action::Continue;
    }
};

bool emits(const ir::Module& module) {
    try {
        return !emitter::toSpirv(module).words.empty();
    } catch (const Error&) {
        return false;
    }
}

void run(const ir::Module& module) {
    eval::Resources resources;
    resources.buffers[{}].assign(bufferBytes, 1);
    const eval::RunOptions options{.stepLimit = stepsRun};
    try {
        const auto model = module.entryPoints.empty() ? spv::ExecutionModel::Max : module.entryPoints[0].model;
        if (model == spv::ExecutionModel::Fragment) {
            eval::runQuad(module, resources, {}, options);
        } else if (model == spv::ExecutionModel::Vertex) {
            eval::runVertex(module, resources, {}, options);
        } else {
            eval::runWorkgroup(module, resources, options);
        }
    } catch (const Error&) {
        // A run may be refused or stopped.
    }
}

void explainFaults(const spirv::Module& module, const spirv::Listing& listing) {
    for (const cf::Fault& fault : cf::findFaults(module, listing)) {
        require(!cf::toDiagnostic(module, fault).message.empty(), "a fault is explained");
        cf::repairDiff(listing, fault);
    }
}

/// Does at one step what the window and the command line do there.
void inspect(Translation& translation, Choices& choices) {
    const trace::History& history = translation.history;
    const auto anyStep = [&] { return trace::StepId(choices.below(history.steps.size())); };
    const report::Links links(translation);
    const spirv::Listing listing(*translation.spirv);
    explainFaults(*translation.spirv, listing);
    translation.seek(choices.below(2) == 0 ? anyStep() : history.phaseOf(anyStep()).last);

    for (std::uint32_t count = 0; count < sentencesAsked; ++count) {
        require(!report::sentence(translation, listing, history[anyStep()]).text().empty(), "a step has a sentence");
    }
    const std::vector<text::Ref> subjects = report::subjectsOf(history[anyStep()]);
    links.relatives(translation, subjects);
    if (!subjects.empty()) {
        report::why(translation, listing, subjects[0]);
    }
    report::statisticsOf(translation);
    // Listing is slow, and the other target does it.
    report::dumpText(translation, {.views = {.listing = choices.below(8) == 0}});
    if (choices.below(16) == 0) {
        report::dumpJson(translation);
    }
}

} // namespace

bool translate(std::span<const std::byte> bytes) {
    Translation translation;
    std::shared_ptr<const spirv::Module> module;
    try {
        module = std::make_shared<spirv::Module>(spirv::readBinary(bytes));
    } catch (const Error&) {
        return false;
    }
    if (module->idBound() > mostIds) {
        return false;
    }
    Choices choices(module->words()[generatorWord]);
    const Options options = optionsFor(*module, choices);
    FaultCounter faults;
    try {
        translation = phiscope::translate(module, options, &faults);
    } catch (const Error&) {
        require(!options.entryPoint.empty(), "a small module is refused only for an entry point that is no function");
        return false;
    }
    require(translation.diagnostics.size() == faults.beforePasses, "no pass fails on what the translator let through");

    const std::string finished = ir::toText(translation.ir);
    const bool isEmitted = emits(translation.ir);
    if (!hasError(translation.diagnostics)) {
        for (const std::string& fault : ir::validate(translation.ir)) {
            throw std::logic_error("the IR is invalid: " + fault);
        }
        run(translation.ir);
    }
    inspect(translation, choices);
    translation.seek(translation.history.lastStep());
    require(ir::toText(translation.ir) == finished, "going back and forth changes nothing");
    return isEmitted;
}

} // namespace phiscope::fuzz
