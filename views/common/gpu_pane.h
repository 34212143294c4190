#pragma once

#include "views/common/gpu_queue.h"
#include "views/common/gpu_subject.h"

#include <QTimer>
#include <QWidget>

class QBoxLayout;
class QLabel;
class QToolButton;

namespace phiscope::views {

class Workspace;

/// A view that shows what a task on the GPU found. It follows the workspace, works only while it is visible, and has
/// a status line from which slow work can be stopped and failed work tried again.
class GpuPane : public QWidget {
    Q_OBJECT

public:
    /// Called off the window's thread. It throws what is wrong with the file.
    using ShaderLoader = std::function<std::shared_ptr<const spirv::Module>(const QString& path)>;

    [[nodiscard]] QString status() const;
    /// Whether what it shows is up to date.
    [[nodiscard]] virtual bool isSettled() const { return !stale_ && !queue_->busy(); }

protected:
    GpuPane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, QWidget* parent);

    /// The task for the current subject, which has a module.
    virtual GpuQueue::Task makeTask() = 0;
    /// Shows a message in place of any result.
    virtual void showOnly(const QString& message) = 0;

    /// Runs a new task soon. Calls that come while one runs wait for it, so a dragged slider still gets frames.
    void refresh();
    /// Runs this task now, in place of any other.
    void start(GpuQueue::Task task);
    void setStatus(const QString& text, const QString& details = {});
    /// `reason` is a clause, as in gpu::CannotRun.
    void showFailure(const QString& reason);

    [[nodiscard]] Workspace& workspace() const { return workspace_; }
    [[nodiscard]] const GpuSubject& subject() const { return subject_; }
    /// For the subclass to place.
    [[nodiscard]] QBoxLayout* statusRow() const { return statusRow_; }

    void showEvent(QShowEvent* event) override;

private:
    void followWorkspace();
    [[nodiscard]] gpu::EntryChoice chooseEntry() const;
    void startIfDue();
    void finish();
    void offer(const QString& action);

    Workspace& workspace_;
    std::unique_ptr<GpuQueue> queue_;
    GpuSubject subject_;
    bool stale_ = true;
    QTimer dueTimer_;
    QTimer slowTimer_;
    QBoxLayout* statusRow_;
    QLabel* status_;
    QToolButton* button_;
};

QToolButton* makeToolButton(QAction* action);

/// A clause with a capital and a full stop.
QString asSentence(QString clause);

} // namespace phiscope::views
