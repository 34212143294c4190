#pragma once

#include "core/blame/side_by_side.h"
#include "core/compare/align.h"
#include "core/gpu/replay/quad.h"
#include "views/common/latest_job.h"

#include <QStackedWidget>

class QLabel;
class QSlider;

namespace phiscope::views {

class ChainSession;
class LineView;
class RunModel;
class Workspace;

/// The finding's invocation in the reference and in the guilty module, stopped at the first wrong value. Either side
/// can be stepped, forwards and backwards, and the other keeps up with it.
class BothRunsPane : public QStackedWidget {
    Q_OBJECT

public:
    BothRunsPane(Workspace& workspace, ChainSession& session, QWidget* parent = nullptr);

    /// In place of the finding's own invocation, on the same inputs.
    void showInvocation(gpu::Pick pick);

    [[nodiscard]] bool isBusy() const { return recording_.isRunning(); }
    /// The instruction that a side has just run, and its value. The first side is the reference.
    [[nodiscard]] QString standingOf(compare::Side side) const;

signals:
    void attentionWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Recorded;

    QWidget* createSide(compare::Side side);
    QWidget* createPage();
    void invalidate(std::optional<gpu::Pick> pick);
    void recordIfDue();
    void showMessage(const QString& message);
    void showRecorded(const Recorded& recorded);
    void stand(std::array<std::size_t, 2> stops);
    void lead(compare::Side side, std::size_t stop);
    void step(bool forwards);
    void goToFault();
    void choose(compare::Side side, spirv::InstructionId instruction);

    Workspace& workspace_;
    ChainSession& session_;
    /// The one that is shown or due, with the invocation that was asked for.
    std::optional<blame::Finding> finding_;
    bool isDue_ = false;
    std::shared_ptr<const blame::SideBySide> runs_;
    compare::Side leader_ = compare::Second;

    QLabel* message_;
    QLabel* place_;
    QSlider* slider_;
    std::array<QLabel*, 2> names_{};
    std::array<QLabel*, 2> standings_{};
    std::array<RunModel*, 2> models_{};
    std::array<LineView*, 2> listings_{};
    /// Last, so that its threads have ended before anything else is gone.
    LatestJob recording_;
};

} // namespace phiscope::views
