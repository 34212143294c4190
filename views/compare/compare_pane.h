#pragma once

#include "core/gpu/verdict/verify.h"
#include "views/common/gpu_pane.h"
#include "views/common/latest_job.h"

#include <QFileSystemWatcher>

class QComboBox;
class QStackedWidget;

namespace phiscope::compare {
class Comparison;
}

namespace phiscope::views {

struct DeviceRun;
class LineView;
class ResultView;
class SideModel;

/// The open module beside another: the verdict, both run on the preview's inputs, and their IR line by line.
class ComparePane : public GpuPane {
    Q_OBJECT

public:
    ComparePane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, ShaderLoader loader, QWidget* parent = nullptr);

    /// It compares again whenever either of the two changes. An empty path ends the comparison.
    void compareWith(const QString& path);
    /// Takes the inputs and the device of a run of the open module. Null goes back to the defaults.
    void useInputsOf(const std::shared_ptr<const DeviceRun>& run);

    [[nodiscard]] QString verdict() const;
    [[nodiscard]] bool isSettled() const override { return GpuPane::isSettled() && !isDue_ && !comparing_.isRunning(); }

signals:
    /// It has something new to show.
    void attentionWanted();

protected:
    GpuQueue::Task makeTask() override;
    void showOnly(const QString& message) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Compared;
    class Pairing;

    void createActions();
    QWidget* createInvitation();
    QWidget* createListings();
    void createLayout();
    void invalidate();
    void compareIfDue();
    void showCompared(Compared compared);
    void showLines();
    void goToDifference(bool forwards);
    void showRun(const std::shared_ptr<const DeviceRun>& run);
    void showDeviceVerdict(const DeviceRun& run);

    ShaderLoader loader_;
    QString path_;
    QFileSystemWatcher watcher_;
    bool isDue_ = false;
    std::shared_ptr<const compare::Comparison> comparison_;
    std::shared_ptr<Pairing> pairing_;
    gpu::Inputs inputs_;
    std::string device_;
    std::string output_;
    /// The entry point that was tried on more inputs, and how that went.
    std::optional<gpu::EntryChoice> tried_;
    std::optional<gpu::Verdict> trial_;

    QStackedWidget* pages_;
    QLabel* verdict_;
    QLabel* otherName_;
    QComboBox* passes_;
    ResultView* results_;
    std::array<SideModel*, 2> models_{};
    std::array<LineView*, 2> listings_{};
    QAction* choose_ = nullptr;
    QAction* previous_ = nullptr;
    QAction* next_ = nullptr;
    QAction* everyLine_ = nullptr;
    QAction* end_ = nullptr;
    /// Last, so that its threads have ended before anything else is gone.
    LatestJob comparing_;
};

} // namespace phiscope::views
