#pragma once

#include "views/common/gpu_pane.h"
#include "views/common/machine_builds.h"

class QLabel;
class QSplitter;

namespace phiscope::views {

class CodeModel;
class ChangesOfBuilds;

/// An earlier build beside the current one: which is cheaper, and where.
class TwoBuildsPane : public QWidget {
    Q_OBJECT

public:
    TwoBuildsPane(MachineBuilds& builds, GpuPane::ShaderLoader load, QWidget* parent = nullptr);

    /// Of the file that is open.
    void setFileName(const QString& name);
    /// Makes the build that is shown the earlier one.
    void keep();
    /// Makes a file the earlier one, with the passes and the chip of the moment.
    void compareWith(const QString& path);
    bool isSettled() const { return !loading_.isRunning(); }

signals:
    void attentionWanted();

private:
    void setEarlier(std::shared_ptr<const MachineBuild> earlier, const QString& name, const QString& role);
    void showBuilds();

    MachineBuilds& builds_;
    GpuPane::ShaderLoader load_;
    std::shared_ptr<const MachineBuild> earlier_;
    QString earlierName_;
    /// `Kept`, or `Earlier` for a file.
    QString earlierRole_;
    QString currentName_;
    ChangesOfBuilds* changes_;
    CodeModel* before_;
    CodeModel* after_;
    QLabel* beforeTitle_;
    QLabel* afterTitle_;
    QSplitter* sides_;
    LatestJob loading_;
};

} // namespace phiscope::views
