#pragma once

#include "core/reduce/reduce.h"
#include "views/common/latest_job.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace phiscope::views {

class ChainSession;
class ProgressRow;
class ReducedModel;
class Workspace;

/// Shrinks the shader while the compiler still gets it wrong, and shows the smallest so far.
class ReductionPane : public QWidget {
    Q_OBJECT

public:
    ReductionPane(Workspace& workspace, ChainSession& session, QWidget* parent = nullptr);

    [[nodiscard]] QAction* reduceAction() const { return reduce_; }
    [[nodiscard]] bool isBusy() const { return reducing_.isRunning(); }
    [[nodiscard]] QString headline() const;
    /// The smallest so far. Its module is null if there is none, and the rest comes when the work ends.
    [[nodiscard]] const reduce::Reduction& best() const { return best_; }

signals:
    void attentionWanted();
    void saveWanted();

private:
    /// The link that a step got wrong or crashed on, or the only one if the device gets it wrong.
    [[nodiscard]] std::optional<std::size_t> brokenLink() const;
    void askAndReduce();
    /// With no steps, the device is the compiler.
    void reduceThrough(std::size_t from, std::vector<blame::Step> steps);
    void showProgress(const reduce::Progress& progress);
    void finish(reduce::Reduction reduction, const QString& failure);
    void clear();
    void enableActions();

    ChainSession& session_;
    std::size_t sizeBefore_ = 0;
    reduce::Reduction best_;
    /// Unlike a cancelled job, one that is stopped still delivers what it has.
    std::shared_ptr<std::atomic<bool>> isStopped_ = std::make_shared<std::atomic<bool>>(false);

    QAction* reduce_;
    QAction* stop_;
    QAction* save_;
    QLabel* headline_;
    ProgressRow* progress_;
    QPushButton* saveButton_;
    ReducedModel* listing_;
    /// Last, so that its threads have ended before anything else is gone.
    LatestJob reducing_;
};

} // namespace phiscope::views
