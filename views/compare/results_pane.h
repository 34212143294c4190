#pragma once

#include "core/gpu/replay/quad.h"
#include "core/gpu/verdict/verify.h"
#include "views/common/gpu_pane.h"

#include <atomic>

namespace phiscope::views {

class ChainSession;
struct DeviceRun;
class ResultView;

/// What the first link and the current one leave behind: on the inputs that show the fault, or else on the user's.
class ResultsPane : public GpuPane {
    Q_OBJECT

public:
    ResultsPane(Workspace& workspace, ChainSession& session, std::unique_ptr<GpuQueue> queue,
                QWidget* parent = nullptr);
    ~ResultsPane() override;

    /// Leaves the failing inputs, until there is a new chain.
    void showOwnInputs();

signals:
    void ran(const std::shared_ptr<const phiscope::views::DeviceRun>& run);
    /// The two were run on the sets of inputs that `diff` uses.
    void verified(const phiscope::gpu::Verdict& verdict);
    /// A pixel of the failing inputs' pictures.
    void picked(phiscope::gpu::Pick pick);

protected:
    GpuQueue::Task makeTask() override;
    void showOnly(const QString& message) override;

private:
    struct Request;

    [[nodiscard]] Request makeRequest();
    void showRun(const std::shared_ptr<const DeviceRun>& run, const Request& request);
    void trySets();
    void followSession();

    ChainSession& session_;
    ResultView* results_;
    QAction* showsFailing_ = nullptr;
    QAction* trySets_ = nullptr;
    std::string output_;
    /// Of the newest task. The queue can end a device's work, but not the interpreter's.
    std::shared_ptr<std::atomic<bool>> isOutdated_ = std::make_shared<std::atomic<bool>>(false);
};

} // namespace phiscope::views
