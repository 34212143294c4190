#pragma once

#include "core/analysis/divergence.h"
#include "core/analysis/liveness.h"
#include "core/cf/faults.h"
#include "core/drawing/moment.h"
#include "core/explain/links.h"
#include "core/palette/palette.h"
#include "core/spirv/listing.h"
#include "core/translation.h"

#include <QObject>

#include <functional>

namespace phiscope::views {

class Breakpoints;
class Notes;

/// A translation with history and what is worked out from it once. Making one takes long, so any thread may do it.
struct Translated {
    explicit Translated(Translation finished);

    /// The IR at any step. It reads nothing that moves, so any thread may call it.
    ir::Module irAt(trace::StepId step) const;

    /// The workspace moves its `ir` and `current`, which only the window's thread may read. The rest never changes.
    Translation translation;
    const ir::Module finishedIr;
    const trace::Lifetimes lifetimes;
    const report::Links links;
    // Of the finished IR.
    const analysis::Liveness liveness;
    const analysis::Divergence divergence;
    const std::vector<trace::StepId> decisions;
    /// Those that place a phi or start to resolve one.
    const std::vector<trace::StepId> phiSteps;
};

using drawing::RunEdge;

/// All that the views share: one shader, one current step, one current function and one selection.
///
/// No view can see one module's state with another's. A new module or translation comes in one change: `aboutToChange`
/// has the views let go while the old one is still whole, and until the last of them has heard `translationChanged`,
/// every other signal is held back, whatever the first ones do.
class Workspace : public QObject {
    Q_OBJECT

public:
    /// Where the user is. Each part may be none.
    struct Place {
        spirv::FunctionId function;
        trace::StepId step;
        text::Ref selection;
    };

    explicit Workspace(QObject* parent = nullptr);

    /// Drops the translation, the selection and the diagnostics. Both may be null; a listing is made if none is given.
    void setModule(std::shared_ptr<const spirv::Module> module, std::shared_ptr<const spirv::Listing> listing = {});
    /// Of the current module, at its last step. Null drops it.
    void setTranslated(std::shared_ptr<Translated> translated);
    /// Each fault is also among the diagnostics, as its explanation.
    void setDiagnostics(std::vector<Diagnostic> diagnostics, std::vector<cf::Fault> faults = {});
    /// Takes a new version of the same shader and its translation, which may be null, in one change.
    void revise(std::shared_ptr<const spirv::Module> module, std::shared_ptr<const spirv::Listing> listing,
                std::shared_ptr<Translated> translated, const Place& place);
    /// True while `revise` sends its signals, so that views can keep their scroll and what the user has set.
    bool isRevision() const { return isRevision_; }
    /// Whether the source has moved on from the module.
    bool isStale() const { return isStale_; }
    void setStale(bool isStale);

    void setScheme(report::Scheme scheme);
    /// Calls `send` now, or during a change once all the views have heard of it. For signals that many views hear.
    void announce(const std::function<void()>& send);

    /// Null if nothing is open. A large module is here well before its translation.
    const std::shared_ptr<const spirv::Module>& module() const { return module_; }
    const spirv::Listing& listing() const { return *listing_; }
    std::span<const Diagnostic> diagnostics() const { return diagnostics_; }
    /// Of the control flow of a module that the validator rejects. They change with the diagnostics.
    std::span<const cf::Fault> faults() const { return faults_; }
    const report::Palette& palette() const { return report::palette(scheme_); }
    report::Scheme scheme() const { return scheme_; }

    bool hasTranslation() const { return translated_ != nullptr; }
    /// For a background job to hold on to.
    std::shared_ptr<const Translated> translated() const { return translated_; }
    // These need a translation, and show it at the current step.
    const Translation& translation() const { return translated_->translation; }
    const ir::Module& ir() const { return translation().ir; }
    const trace::History& history() const { return translation().history; }
    const trace::Lifetimes& lifetimes() const { return translated_->lifetimes; }
    const report::Links& links() const { return translated_->links; }

    /// None without a translation.
    trace::StepId step() const { return translated_ ? translation().current : trace::StepId(); }
    /// Also goes to the function that the step works on. None is ignored.
    void seek(trace::StepId step);
    /// A seek that Back undoes, as following a link is.
    void jumpTo(trace::StepId step);
    /// Whether no later step edits the IR, so that what is known of the finished IR holds for it.
    bool isIrFinished() const { return translated_ && history()[step()].editsEnd == history().edits.size(); }
    Breakpoints& breakpoints() const { return *breakpoints_; }
    Notes& notes() const { return *notes_; }
    /// What the current step concerns.
    const report::Relatives& stepSubjects() const { return stepSubjects_; }

    spirv::FunctionId function() const { return function_; }
    /// The current function in the IR, where it may not be present at the current step. None if it never is.
    ir::NodeId functionNode() const;
    void setFunction(spirv::FunctionId function);

    const text::Ref& selection() const { return selection_; }
    /// The selection itself, and its other forms at the current step.
    const report::Relatives& relatives() const { return relatives_; }
    /// Also goes to the function that it is in.
    void select(const text::Ref& ref);
    /// The first becomes the selection, and the others count among its relatives.
    void selectTogether(std::vector<text::Ref> refs);

    /// It lapses with the translation.
    std::span<const RunEdge> runPath() const { return runPath_; }
    void setRunPath(std::vector<RunEdge> path);

signals:
    /// The module or the translation is still the old one. `translationChanged` follows.
    void aboutToChange();
    /// `translationChanged` follows.
    void moduleChanged();
    /// Every handle into the tree, the IR and the history is void, and the step, function and selection may be new.
    /// No other signal says so.
    void translationChanged();
    /// If a step or a selection brought it about, their signal follows.
    void functionChanged();
    /// The IR, the step's subjects and the selection's relatives may all have changed.
    void stepChanged();
    void selectionChanged();
    /// The selection is about to change, or `jumpTo` to seek.
    void aboutToJump();
    void diagnosticsChanged();
    /// The colours, or the size of type.
    void paletteChanged();
    void runPathChanged();
    void staleChanged();

private:
    /// `replace` puts the new state in place.
    void change(const std::function<void()>& replace, bool isOfModule);
    void tell(void (Workspace::*signal)());
    void findRelatives();
    bool enter(spirv::FunctionId function);

    std::shared_ptr<const spirv::Module> module_;
    std::shared_ptr<const spirv::Listing> listing_;
    std::shared_ptr<Translated> translated_;
    std::vector<Diagnostic> diagnostics_;
    std::vector<cf::Fault> faults_;
    report::Scheme scheme_ = report::Scheme::Light;
    bool isRevision_ = false;
    bool isStale_ = false;
    bool isChanging_ = false;
    std::vector<std::function<void()>> heldBack_;
    spirv::FunctionId function_;
    text::Ref selection_;
    std::vector<text::Ref> selected_;
    report::Relatives relatives_;
    report::Relatives stepSubjects_;
    Breakpoints* breakpoints_;
    Notes* notes_;
    std::vector<RunEdge> runPath_;
};

} // namespace phiscope::views
