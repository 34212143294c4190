#pragma once

#include "core/gpu/isa/machine_code.h"
#include "views/common/gpu_pane.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QStackedWidget;
class QTreeWidget;

namespace phiscope::views {

class DriverTextModel;
class LineView;

/// A second opinion: a driver's machine code, intermediate forms and statistics, for the original or its translation.
class DriverPane : public GpuPane {
    Q_OBJECT

public:
    DriverPane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, QWidget* parent = nullptr);

protected:
    GpuQueue::Task makeTask() override;
    void showOnly(const QString& message) override;

private:
    struct Compiled {
        gpu::Executable original;
        gpu::Executable translated;
        /// Why `translated` is empty.
        std::string untranslated;
        /// Why the original was kept from the driver.
        std::string refusal;
        std::string phase;
    };

    void setTargets(std::vector<gpu::CompileTarget> targets);
    void showCompiled(Compiled compiled);
    void showStatistics();
    void showForm();
    void showStatus();

    std::shared_ptr<GpuBuilds> builds_;
    std::vector<gpu::CompileTarget> targets_;
    Compiled compiled_;

    QComboBox* target_;
    QComboBox* build_;
    QComboBox* form_;
    QCheckBox* robust_;
    QStackedWidget* pages_;
    QLabel* message_;
    QTreeWidget* statistics_;
    DriverTextModel* text_;
    LineView* listing_;
};

} // namespace phiscope::views
