#pragma once

#include "core/llvm/report/listing.h"
#include "views/common/latest_job.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace phiscope::views {

class Workspace;
struct Translated;

/// A build with the translation that it was made from, which it keeps alive.
struct MachineBuild {
    std::shared_ptr<const Translated> translated;
    llvm::Build build;
    std::vector<llvm::IrLine> loweredLines;
    std::vector<llvm::IrLine> optimisedLines;

    /// Any thread may call it. Throws Error.
    static std::shared_ptr<const MachineBuild> make(std::shared_ptr<const Translated> translated,
                                                    llvm::Hardware hardware, std::size_t entryPoint,
                                                    const llvm::Patience& patience);
};

/// The machine code of the workspace's shader, for all the views that show some of it. It is compiled off the window's
/// thread, and only while one of them is in sight.
class MachineBuilds : public QObject {
    Q_OBJECT

public:
    explicit MachineBuilds(Workspace& workspace, QObject* parent = nullptr);

    Workspace& workspace() const { return workspace_; }
    /// Makes it compile while this view is visible.
    void serve(QWidget* view);
    bool isWatched() const;
    /// Compiles once, though no view is in sight.
    void ask();
    /// Whether nothing is being compiled or about to be.
    bool isSettled() const { return !job_.isRunning() && !(isDue_ && (isAsked_ || isWatched())); }
    /// Whether nobody has wanted the build of the moment yet.
    bool isUnwanted() const { return isDue_ && isSettled(); }

    llvm::Hardware hardware() const { return hardware_; }
    void setHardware(llvm::Hardware hardware);

    /// While an edit is being compiled, this is still the build before it. Null if there is none.
    const std::shared_ptr<const MachineBuild>& shown() const { return shown_; }
    /// Null unless its ids are those of the workspace.
    const MachineBuild* current() const;
    /// Why there is no build to show.
    QString whyNone() const;

    /// The instruction whose registers are told of. It starts at the peak.
    std::uint32_t focus() const { return focus_; }
    void setFocus(std::uint32_t instruction);
    /// Puts the focus there, asks the views to show it, and selects what it comes from.
    void goTo(std::uint32_t instruction);
    /// If the code is not there yet, once it is.
    void goToPeak();

    /// What a line from a site stands for: whichever of its value, its instruction and its calls is lit.
    text::Ref litRefOf(std::uint32_t site) const;
    /// Whether the selection is, or calls, what a site comes from.
    bool isLit(std::uint32_t site) const;
    /// The estimate of each SPIR-V instruction, a call's with its callee. Empty while no view is in sight.
    std::vector<std::pair<spirv::InstructionId, std::uint64_t>> costsByInstruction() const;

signals:
    /// Of the build, of whether it is current, or of why there is none.
    void changed();
    void hardwareChanged();
    void watchedChanged();
    void focusChanged();
    void instructionWanted(std::uint32_t instruction);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void invalidate();
    void followFunction();
    void startIfDue();

    Workspace& workspace_;
    std::vector<QPointer<QWidget>> views_;
    llvm::Hardware hardware_;
    std::size_t entryPoint_ = 0;
    std::shared_ptr<const MachineBuild> shown_;
    QString failure_;
    std::uint32_t focus_ = 0;
    bool isDue_ = false;
    bool isAsked_ = false;
    bool wasWatched_ = false;
    bool owesPeak_ = false;
    QTimer soon_;
    LatestJob job_;
};

} // namespace phiscope::views
