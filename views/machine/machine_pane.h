#pragma once

#include "core/gpu/isa/machine_code.h"
#include "views/common/gpu_pane.h"

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QSplitter;
class QStackedWidget;
class QTreeWidget;

namespace phiscope::views {

/// What a driver makes of the original shader and of its translation: statistics, intermediate forms, machine code.
class MachinePane : public GpuPane {
    Q_OBJECT

public:
    MachinePane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, QWidget* parent = nullptr);

protected:
    GpuQueue::Task makeTask() override;
    void showOnly(const QString& message) override;
    void resizeEvent(QResizeEvent* event) override;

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

    QPlainTextEdit* addListing(const QString& title);
    void setTargets(std::vector<gpu::CompileTarget> targets);
    void showCompiled(Compiled compiled);
    void showStatistics();
    void showForm();

    std::shared_ptr<GpuBuilds> builds_;
    std::vector<gpu::CompileTarget> targets_;
    Compiled compiled_;

    QComboBox* target_;
    QComboBox* form_;
    QStackedWidget* pages_;
    QLabel* message_;
    QTreeWidget* statistics_;
    QSplitter* listings_;
    QPlainTextEdit* original_;
    QPlainTextEdit* translated_;
};

} // namespace phiscope::views
