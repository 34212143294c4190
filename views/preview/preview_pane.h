#pragma once

#include "core/gpu/replay/quad.h"
#include "views/common/gpu_pane.h"

#include <QElapsedTimer>
#include <QPointer>

class QMenu;

namespace phiscope::views {

class InputsPanel;
class PreviewSession;
class ProbeBar;
class ResultView;
struct DeviceRun;
struct PreviewFrame;
struct PreviewRequest;

/// The original shader and its translation, run side by side on a Vulkan device.
class PreviewPane : public GpuPane {
    Q_OBJECT

public:
    PreviewPane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, QWidget* parent = nullptr);

    /// A view of its own, for the window to place. The pane owns it until then.
    [[nodiscard]] QWidget* inputsPanel() const;

    /// What the user has chosen, at the default size.
    [[nodiscard]] gpu::Inputs inputs() const;
    void setInputs(const gpu::Inputs& inputs);

    void setShaderLoader(ShaderLoader loader);
    void pairVertexShader(const QString& path);
    /// The invocation to mark, and to tell of in `ran`.
    void setPick(std::optional<gpu::Pick> pick);
    [[nodiscard]] const std::optional<gpu::Pick>& pick() const { return pick_; }

signals:
    /// After each frame. With null, the shader did not run.
    void ran(const std::shared_ptr<const phiscope::views::DeviceRun>& run);
    /// The user has picked an invocation, which the next run will have.
    void picked();
    void deviceChanged(const QString& name);
    void inputsRequested();

protected:
    GpuQueue::Task makeTask() override;
    void showOnly(const QString& message) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void createActions();
    QMenu* createMeshMenu();
    void createLayout();
    void setDevices(const std::vector<gpu::DeviceInfo>& devices);
    void setPlaying(bool playing);
    void resetInputs();
    void verifyOnMoreInputs();
    GpuQueue::Task makeCarryOverTask();
    [[nodiscard]] PreviewRequest makeRequest() const;
    [[nodiscard]] std::uint32_t pictureSide() const;

    void showFrame(const std::shared_ptr<const PreviewFrame>& frame, const QString& probeCaption);
    void showControls(const PreviewFrame& frame);
    void showProbe(const std::shared_ptr<const PreviewFrame>& frame, const QString& probeCaption);
    void showVerdict(const PreviewFrame& frame);

    std::shared_ptr<PreviewSession> session_;
    ShaderLoader loader_;
    /// Less the edits, which the panel holds.
    gpu::Inputs inputs_;
    /// The module that the inputs were last seen to fit.
    std::weak_ptr<const spirv::Module> inputsFit_;
    std::string device_;
    std::string output_;
    std::optional<gpu::Pick> pick_;
    QElapsedTimer clock_;
    QTimer frameTimer_;

    ProbeBar* probes_;
    ResultView* results_;
    QPointer<InputsPanel> panel_;
    QMenu* deviceMenu_;
    QMenu* meshMenu_ = nullptr;
    QAction* play_ = nullptr;
    QAction* showInputs_ = nullptr;
    QAction* pair_ = nullptr;
    QAction* verify_ = nullptr;
};

} // namespace phiscope::views
