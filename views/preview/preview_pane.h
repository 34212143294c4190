#pragma once

#include "core/gpu/replay/quad.h"
#include "core/gpu/verdict/verify.h"
#include "core/workbench/input_request.h"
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
struct PreviewRequest;

/// The original shader and its translation, run side by side on a Vulkan device.
class PreviewPane : public GpuPane {
    Q_OBJECT

public:
    PreviewPane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, QWidget* parent = nullptr);

    /// A view of its own, for the window to place. The pane owns it until then.
    [[nodiscard]] QWidget* inputsPanel() const;

    /// What the user has chosen, at the default size unless that was chosen too.
    [[nodiscard]] gpu::Inputs inputs() const;
    void setInputs(const gpu::Inputs& inputs);
    /// Lists the sets of inputs that a verdict rests on, for the user to choose from.
    void offerSets(const gpu::Verdict& verdict);
    /// The same, and takes the inputs on which it found a difference.
    void takeVerdict(const gpu::Verdict& verdict);
    /// While the pane is out of sight, has the inputs' panel list and save the inputs of another view's run.
    void showInputsOf(const std::shared_ptr<const DeviceRun>& run);

    /// Until it has these, it loads no file of inputs.
    void setInputFiles(workbench::InputFiles files);
    /// A set of inputs, or by its ending data for a block or a picture for a texture. What goes wrong with these is
    /// told in the inputs' panel.
    void loadInputs(const QString& path);
    void saveInputs(const QString& path);
    /// The output that is shown, in the form that the extension names.
    void saveOutput(const QString& path);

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
    /// Whether or not the pane is visible. The running clock does not count.
    void inputsChanged();
    /// They are now one of the sets that a verdict rests on.
    void setChosen();

protected:
    GpuQueue::Task makeTask() override;
    void showOnly(const QString& message) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void createActions();
    QMenu* createMeshMenu();
    void createLayout();
    // In preview_files.cpp.
    void createFileActions();
    /// Lays over `base` what `read` adds to a request, off the window's thread.
    void loadOver(gpu::Inputs base, std::function<void(const workbench::InputFiles&, workbench::InputRequest&)> read);
    void writeFile(const QString& path, std::string_view bytes);
    void showProblem(const QString& message);

    void noteInputs();
    void chooseSet(const gpu::Variation& variation);
    void setDevices(const std::vector<gpu::DeviceInfo>& devices);
    void setPlaying(bool playing);
    void resetInputs();
    void verifyOnMoreInputs();
    [[nodiscard]] bool hasEditsToCarryOver() const;
    GpuQueue::Task makeCarryOverTask();
    GpuQueue::Task makeDevicesTask();
    [[nodiscard]] PreviewRequest makeRequest() const;
    [[nodiscard]] std::uint32_t pictureSide() const;

    void showFrame(const std::shared_ptr<const DeviceRun>& frame, const QString& probeCaption);
    void showControls(const DeviceRun& frame);
    void showProbe(const std::shared_ptr<const DeviceRun>& frame, const QString& probeCaption);
    void showVerdict(const DeviceRun& frame);

    std::shared_ptr<PreviewSession> session_;
    ShaderLoader loader_;
    workbench::InputFiles files_;
    /// The last that ran.
    std::shared_ptr<const DeviceRun> frame_;
    /// The run whose inputs the panel lists.
    std::shared_ptr<const DeviceRun> listed_;
    /// Less the edits, which the panel holds.
    gpu::Inputs inputs_;
    /// The module that the inputs were last seen to fit.
    std::weak_ptr<const spirv::Module> inputsFit_;
    /// Every module since then has been a revision of it.
    bool isOnlyRevised_ = false;
    bool hasAskedForDevices_ = false;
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
    QMenu* setMenu_ = nullptr;
    QAction* loadInputs_ = nullptr;
    QAction* saveInputs_ = nullptr;
    QAction* saveOutput_ = nullptr;
    QAction* play_ = nullptr;
    QAction* showInputs_ = nullptr;
    QAction* pair_ = nullptr;
    QAction* verify_ = nullptr;
};

} // namespace phiscope::views
