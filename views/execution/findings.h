#pragma once

#include "core/lint/lint.h"
#include "views/common/latest_job.h"
#include "views/lines/line_model.h"

#include <QTimer>

namespace phiscope::views {

struct DeviceRun;

/// Lints the workspace's module off the window's thread, on the preview's inputs once there are any.
class Findings : public QObject {
    Q_OBJECT

public:
    /// A larger module is left to the command line.
    static constexpr std::size_t mostInstructions = 200'000;

    explicit Findings(const Workspace& workspace, QObject* parent = nullptr);

    /// Only a valid module is looked at.
    void setValid(bool isValid);
    void follow(const std::shared_ptr<const DeviceRun>& run);
    bool isBusy() const { return due_.isActive() || job_.isRunning(); }

    const lint::Report& report() const { return report_; }
    /// Without the notes.
    std::vector<Diagnostic> warnings() const;
    /// For each finding, the lines that tell of it.
    std::vector<std::vector<Line>> lines() const;

signals:
    void changed();

private:
    void start();
    void show(lint::Report report);

    const Workspace& workspace_;
    bool isValid_ = false;
    std::shared_ptr<const DeviceRun> run_;
    lint::Report report_;
    QTimer due_;
    LatestJob job_;
};

} // namespace phiscope::views
