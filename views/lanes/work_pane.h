#pragma once

#include "core/gpu/replay/quad.h"
#include "core/gpu/replay/work_map.h"
#include "views/common/latest_job.h"

#include <QWidget>

namespace phiscope::views {

struct DeviceRun;
class Execution;
class PictureBoard;

/// The share of lanes at work, laid over the preview's picture: where divergence costs. It works only while in sight.
class WorkPane : public QWidget {
    Q_OBJECT

public:
    explicit WorkPane(Execution& execution, QWidget* parent = nullptr);

    void setRun(const std::shared_ptr<const DeviceRun>& run);
    bool isBusy() const { return job_.isRunning(); }

signals:
    void pickWanted(const std::optional<gpu::Pick>& pick);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void catchUp();
    void showMap(const gpu::WorkMap& map, std::uint32_t waveSize);

    Execution& execution_;
    PictureBoard* board_;
    std::shared_ptr<const DeviceRun> run_;
    /// What is shown, or being worked out.
    std::shared_ptr<const DeviceRun> mapped_;
    std::uint32_t mappedSize_ = 0;
    gpu::Extent whole_;
    LatestJob job_;
};

} // namespace phiscope::views
