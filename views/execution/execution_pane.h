#pragma once

#include "views/execution/execution.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QSlider;
class QSpinBox;

namespace phiscope::views {

class RunHistoryModel;

/// Steps through one pixel, vertex or compute invocation of the preview, in the interpreter.
class ExecutionPane : public QWidget {
    Q_OBJECT

public:
    explicit ExecutionPane(Workspace& workspace, QWidget* parent = nullptr);

    /// The preview's latest run, with or without a pick.
    void setRun(const std::shared_ptr<const DeviceRun>& run);

    /// Stands at an instruction of the input, in this invocation or else in any, as soon as there is a run.
    void debug(const std::optional<gpu::Pick>& pick, spirv::InstructionId instruction);

    Execution& execution() const { return *execution_; }
    bool isBusy() const { return execution_->isBusy(); }

signals:
    /// For the preview, which answers with a run.
    void pickWanted(const std::optional<gpu::Pick>& pick);
    /// A command was given that is best seen here.
    void attentionWanted();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void createActions();
    QBoxLayout* createControls();
    QBoxLayout* createVerdictRow();
    void createLayout(QWidget* code, QWidget* history);
    void showPick(const DeviceRun& run);
    void pickTyped();
    void showExecution();
    void showMoment();
    void enableActions();
    QAction* action(const char* name) const;

    Execution* execution_;
    RunHistoryModel* history_;
    QLabel* pickLabel_;
    std::array<QSpinBox*, 3> axes_{};
    QSlider* slider_;
    /// The slider stands in the first, or in a narrow pane in the second, which is a row of its own.
    QBoxLayout* besideButtons_ = nullptr;
    QBoxLayout* underButtons_ = nullptr;
    QLabel* position_;
    QLabel* swatch_;
    QLabel* verdict_;
    QWidget* hazardButton_ = nullptr;
    QLabel* sentence_;
    QLabel* historyTitle_;
    /// Shown only with an execution.
    std::vector<QWidget*> details_;
    bool needsAnyPick_ = false;
};

} // namespace phiscope::views
