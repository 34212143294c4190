#include "views/common/workspace.h"

#include "views/common/breakpoints.h"

#include "core/analysis/register_estimate.h"
#include "core/spirv/main_function.h"
#include "views/common/notes.h"
#include <algorithm>

namespace phiscope::views {
namespace {

bool isAboutPhi(const trace::Step& step) {
    return step.kind == trace::StepKind::WalkPlacePhi || step.kind == trace::StepKind::ResolvePhi;
}

} // namespace

Translated::Translated(Translation finished)
    : translation(std::move(finished)), finishedIr(translation.ir), lifetimes(translation.history, finishedIr),
      links(translation), liveness(analysis::estimateRegisters(finishedIr).liveness), divergence(finishedIr),
      decisions(report::stepsWhere(translation.history, &trace::Step::isDecision)),
      phiSteps(report::stepsWhere(translation.history, isAboutPhi)) {}

ir::Module Translated::irAt(trace::StepId step) const {
    ir::Module module = finishedIr;
    translation.history.seek(module, translation.history.lastStep(), step);
    return module;
}

Workspace::Workspace(QObject* parent)
    : QObject(parent), breakpoints_(new Breakpoints(*this)), notes_(new Notes(*this)) {}

void Workspace::change(const std::function<void()>& replace, bool isOfModule) {
    // What the views still point into must outlive the signals.
    const auto previous = std::tuple(module_, listing_, translated_);
    isChanging_ = true;
    emit aboutToChange();
    replace();
    runPath_.clear();
    findRelatives();
    if (isOfModule) {
        emit moduleChanged();
    }
    emit translationChanged();
    isChanging_ = false;
    if (isOfModule) {
        emit diagnosticsChanged();
    }
    for (const std::function<void()>& send : std::exchange(heldBack_, {})) {
        send();
    }
}

void Workspace::announce(const std::function<void()>& send) {
    if (isChanging_) {
        heldBack_.push_back(send);
    } else {
        send();
    }
}

void Workspace::tell(void (Workspace::*signal)()) {
    announce([this, signal] { (this->*signal)(); });
}

void Workspace::setModule(std::shared_ptr<const spirv::Module> module, std::shared_ptr<const spirv::Listing> listing) {
    const auto replace = [&] {
        module_ = std::move(module);
        listing_ = listing || !module_ ? std::move(listing) : std::make_shared<spirv::Listing>(*module_);
        translated_.reset();
        diagnostics_.clear();
        faults_.clear();
        selected_.clear();
        function_ = module_ ? spirv::mainFunctionOf(*module_) : spirv::FunctionId();
    };
    change(replace, true);
}

void Workspace::revise(std::shared_ptr<const spirv::Module> module, std::shared_ptr<const spirv::Listing> listing,
                       std::shared_ptr<Translated> translated, const Place& place) {
    const auto replace = [&] {
        module_ = std::move(module);
        listing_ = std::move(listing);
        translated_ = std::move(translated);
        if (translated_ && place.step) {
            translated_->translation.seek(place.step);
        }
        diagnostics_.clear();
        faults_.clear();
        selected_.assign(place.selection == text::Ref() ? 0 : 1, place.selection);
        function_ = place.function ? place.function : spirv::mainFunctionOf(*module_);
    };
    isRevision_ = true;
    change(replace, true);
    isRevision_ = false;
}

void Workspace::setStale(bool isStale) {
    if (std::exchange(isStale_, isStale) != isStale) {
        tell(&Workspace::staleChanged);
    }
}

void Workspace::setTranslated(std::shared_ptr<Translated> translated) {
    const auto replace = [&] {
        translated_ = std::move(translated);
        // Only an instruction means the same in another translation.
        std::erase_if(selected_,
                      [](const text::Ref& ref) { return !std::holds_alternative<spirv::InstructionId>(ref); });
    };
    change(replace, false);
}

void Workspace::setDiagnostics(std::vector<Diagnostic> diagnostics, std::vector<cf::Fault> faults) {
    faults_ = std::move(faults);
    diagnostics_ = std::move(diagnostics);
    tell(&Workspace::diagnosticsChanged);
}

void Workspace::setScheme(report::Scheme scheme) {
    scheme_ = scheme;
    tell(&Workspace::paletteChanged);
}

void Workspace::seek(trace::StepId step) {
    if (!translated_ || !step || step == this->step()) {
        return;
    }
    translated_->translation.seek(step);
    findRelatives();
    if (enter(history().functionOf(step))) {
        tell(&Workspace::functionChanged);
    }
    tell(&Workspace::stepChanged);
}

void Workspace::jumpTo(trace::StepId step) {
    if (translated_ && step && step != this->step()) {
        if (!isChanging_) {
            emit aboutToJump();
        }
        seek(step);
    }
}

ir::NodeId Workspace::functionNode() const {
    const bool exists = translated_ && function_.index < ir().functions().size();
    return exists ? ir().functions()[function_.index].node : ir::NodeId();
}

void Workspace::setFunction(spirv::FunctionId function) {
    if (enter(function)) {
        tell(&Workspace::functionChanged);
    }
}

void Workspace::select(const text::Ref& ref) {
    selectTogether(ref == text::Ref() ? std::vector<text::Ref>() : std::vector{ref});
}

void Workspace::selectTogether(std::vector<text::Ref> refs) {
    if (refs == selected_) {
        return;
    }
    if (!isChanging_) {
        emit aboutToJump();
    }
    selected_ = std::move(refs);
    findRelatives();
    const auto* instruction = std::get_if<spirv::InstructionId>(&selection_);
    if (instruction ? enter(module_->functionOf(*instruction))
                    : translated_ && enter(report::functionOf(translation(), selection_))) {
        tell(&Workspace::functionChanged);
    }
    tell(&Workspace::selectionChanged);
}

void Workspace::setRunPath(std::vector<RunEdge> path) {
    runPath_ = std::move(path);
    tell(&Workspace::runPathChanged);
}

void Workspace::findRelatives() {
    selection_ = selected_.empty() ? text::Ref() : selected_.front();
    relatives_ = translated_ ? links().relatives(translation(), selected_) : report::Relatives(selected_);
    stepSubjects_ = translated_ ? report::Relatives(report::subjectsOf(history()[step()])) : report::Relatives();
}

bool Workspace::enter(spirv::FunctionId function) {
    return function && std::exchange(function_, function) != function;
}

} // namespace phiscope::views
