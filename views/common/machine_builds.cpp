#include "views/common/machine_builds.h"

#include "views/common/gpu_pane.h"
#include "views/common/workspace.h"

#include <QEvent>

#include <algorithm>
#include <map>

namespace phiscope::views {

std::shared_ptr<const MachineBuild> MachineBuild::make(std::shared_ptr<const Translated> translated,
                                                       llvm::Hardware hardware, std::size_t entryPoint,
                                                       const llvm::Patience& patience) {
    const ir::Module& module = translated->finishedIr;
    const bool isThere =
        entryPoint < module.entryPoints.size() && llvm::hasBody(module, module.entryPoints[entryPoint]);
    const ir::EntryPoint& entry = isThere ? module.entryPoints[entryPoint] : llvm::findEntryPoint(module, {});
    auto made = std::make_shared<MachineBuild>();
    made->build = llvm::compile(llvm::Tools::find(), hardware, module, entry, patience);
    made->loweredLines = llvm::listIr(made->build.lowered.text);
    made->optimisedLines = llvm::listIr(made->build.optimised);
    made->translated = std::move(translated);
    return made;
}

MachineBuilds::MachineBuilds(Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &MachineBuilds::startIfDue);
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        if (!workspace_.isRevision()) {
            shown_.reset();
            entryPoint_ = 0;
        }
    });
    connect(&workspace, &Workspace::translationChanged, this, [this] {
        followFunction();
        invalidate();
    });
    connect(&workspace, &Workspace::functionChanged, this, &MachineBuilds::followFunction);
    invalidate();
}

void MachineBuilds::serve(QWidget* view) {
    views_.emplace_back(view);
    view->installEventFilter(this);
    soon_.start(0);
}

void MachineBuilds::ask() {
    isAsked_ = isDue_;
    startIfDue();
    emit changed();
}

bool MachineBuilds::isWatched() const {
    return std::ranges::any_of(views_, [](const QPointer<QWidget>& view) { return view && view->isVisible(); });
}

bool MachineBuilds::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide) {
        soon_.start(0);
    }
    return false;
}

void MachineBuilds::setHardware(llvm::Hardware hardware) {
    if (std::exchange(hardware_, hardware) != hardware) {
        invalidate();
        emit hardwareChanged();
    }
}

const MachineBuild* MachineBuilds::current() const {
    return shown_ && shown_->translated == workspace_.translated() ? shown_.get() : nullptr;
}

QString MachineBuilds::whyNone() const {
    if (!workspace_.module()) {
        return tr("Open a shader to see the machine code that it becomes.");
    }
    if (!workspace_.hasTranslation()) {
        return tr("Once the shader is translated, this shows the machine code that it becomes.");
    }
    return failure_.isEmpty() ? tr("LLVM is compiling…") : failure_;
}

/// The entry point that is being looked at, or else the last that was.
void MachineBuilds::followFunction() {
    if (!workspace_.hasTranslation()) {
        return;
    }
    const auto& entries = workspace_.translated()->finishedIr.entryPoints;
    const auto entry = std::ranges::find(entries, workspace_.functionNode(), &ir::EntryPoint::function);
    const auto index = static_cast<std::size_t>(entry - entries.begin());
    if (entry != entries.end() && std::exchange(entryPoint_, index) != index) {
        invalidate();
    }
}

void MachineBuilds::invalidate() {
    job_.cancel();
    failure_.clear();
    owesPeak_ = false;
    isDue_ = workspace_.hasTranslation();
    if (!isDue_ || !isWatched()) {
        shown_.reset();
    }
    soon_.start(0);
    workspace_.announce([this] { emit changed(); });
}

void MachineBuilds::startIfDue() {
    if (std::exchange(wasWatched_, isWatched()) != isWatched()) {
        emit watchedChanged();
    }
    if (!isDue_ || !(isAsked_ || isWatched())) {
        return;
    }
    isDue_ = isAsked_ = false;
    using Outcome = std::pair<std::shared_ptr<const MachineBuild>, QString>;
    job_.start(
        [translated = workspace_.translated(), hardware = hardware_,
         entry = entryPoint_](const LatestJob::Ticket& ticket) {
            try {
                return Outcome(MachineBuild::make(translated, hardware, entry,
                                                  {.isCancelled = [&] { return ticket.isCancelled(); }}),
                               {});
            } catch (const std::exception& error) {
                return Outcome(nullptr, asSentence(QString::fromUtf8(error.what())));
            }
        },
        [this](Outcome outcome) {
            std::tie(shown_, failure_) = std::move(outcome);
            focus_ = shown_ ? shown_->build.code.peak : 0;
            emit changed();
            if (std::exchange(owesPeak_, false) && shown_) {
                goTo(focus_);
            }
        });
}

void MachineBuilds::setFocus(std::uint32_t instruction) {
    if (std::exchange(focus_, instruction) != instruction) {
        emit focusChanged();
    }
}

void MachineBuilds::goTo(std::uint32_t instruction) {
    if (const MachineBuild* built = current()) {
        // A copy or a wait has no line, and is there for what follows it.
        const auto rest = std::span(built->build.code.instructions).subspan(instruction);
        const auto linked = std::ranges::find_if(
            rest, [&](const llvm::MachineInstruction& each) { return built->build.sourceOf(each).line != 0; });
        if (linked != rest.end()) {
            workspace_.select(llvm::refOf(built->build.siteOf(*linked)));
        }
    }
    setFocus(instruction);
    emit instructionWanted(instruction);
}

void MachineBuilds::goToPeak() {
    owesPeak_ = current() == nullptr || !isSettled();
    if (!owesPeak_) {
        goTo(shown_->build.code.peak);
    }
}

text::Ref MachineBuilds::litRefOf(std::uint32_t site) const {
    const MachineBuild* built = current();
    if (built == nullptr) {
        return {};
    }
    const llvm::Sites& sites = built->build.lowered.sites;
    // By its instruction, since the relatives of a line hold the values that it merely reads.
    const auto refOf = [&](const llvm::Site& each) {
        const bool isSelected = each.value && workspace_.selection() == text::Ref(each.value);
        return isSelected || !each.origin ? llvm::refOf(each) : text::Ref(each.origin);
    };
    for (std::uint32_t at = site; at != 0; at = sites[at].caller) {
        if (workspace_.relatives().contains(refOf(sites[at]))) {
            return refOf(sites[at]);
        }
    }
    return refOf(sites[site]);
}

bool MachineBuilds::isLit(std::uint32_t site) const {
    return workspace_.relatives().contains(litRefOf(site));
}

std::vector<std::pair<spirv::InstructionId, std::uint64_t>> MachineBuilds::costsByInstruction() const {
    const MachineBuild* built = current();
    if (built == nullptr || !isWatched()) {
        return {};
    }
    const llvm::Sites& sites = built->build.lowered.sites;
    std::map<spirv::InstructionId, std::uint64_t> costs;
    for (const llvm::MachineInstruction& instruction : built->build.code.instructions) {
        llvm::Cost cost;
        cost.add(built->build.code, instruction);
        for (std::uint32_t site = instruction.site; site != 0 && cost.estimate != 0; site = sites[site].caller) {
            costs[sites[site].origin] += cost.estimate;
        }
    }
    costs.erase(spirv::InstructionId());
    return {costs.begin(), costs.end()};
}

} // namespace phiscope::views
