#pragma once

#include "core/cf/tree.h"
#include "core/ir/module.h"
#include "core/passes/definition.h"
#include "core/spirv/module.h"
#include "core/trace/history.h"

// The way into the library: SPIR-V in, and out come the tree, the IR and every step between them.

namespace phiscope {

struct Options {
    /// Names of built-in passes and of `ownPasses`, run in this order.
    std::vector<std::string> passes = {"promote", "dce"};
    /// Translate only this entry point and what it calls. Empty means the whole module.
    std::string entryPoint;
    /// Keep the steps and their edits, so that the result can be moved to any step.
    bool keepHistory = false;
    /// Check the IR after each phase, and report what is wrong with it as errors.
    bool validateIr = false;
    /// Passes that `passes` may name beside the built-in ones. The IR is always checked after one.
    std::vector<passes::Definition> ownPasses;
    /// Phases that narrate what becomes of the finished IR. They follow the passes, if history or an observer sees
    /// them.
    std::vector<passes::Definition> tools;
};

/// A copy is independent of its original.
struct Translation {
    std::shared_ptr<const spirv::Module> spirv;
    cf::Tree tree;
    /// As of the step `current`.
    ir::Module ir;
    trace::History history;
    trace::StepId current;
    /// What kept the module or one of its functions from being translated. Validation is `spirv::validate`'s job.
    std::vector<Diagnostic> diagnostics;
    /// An observer ended it early.
    bool stopped = false;
    /// What it was made with.
    Options options;

    /// Needs history.
    void seek(trace::StepId step);
    /// A copy of the IR at another step. Needs history.
    ir::Module irAt(trace::StepId step) const;
    /// None for an empty name. Throws Error, with the names that there are, for an unknown one.
    spirv::FunctionId findFunction(std::string_view name) const;
};

/// Sees each step as it happens.
class Observer {
public:
    enum class Action : std::uint8_t { Continue, Stop };

    virtual ~Observer() = default;
    /// `state` is the translation so far, with the step's edits made; `state.current` is the step's id.
    virtual Action onStep(const trace::Step& step, const Translation& state) = 0;
};

/// Takes any module, valid or not: a function that cannot be translated is reported, and the others go on.
/// A pass that throws is reported and rolled back. Throws Error for an unknown pass or entry point.
Translation translate(std::shared_ptr<const spirv::Module> module, const Options& options = {},
                      Observer* observer = nullptr);

} // namespace phiscope
