#pragma once

#include "core/gpu/probe/probe.h"

#include <QWidget>

#include <array>

namespace phiscope::views {

class Workspace;

/// Chooses what the preview draws of the selection. It shows the result alone while the selection has no picture.
class ProbeBar : public QWidget {
    Q_OBJECT

public:
    explicit ProbeBar(const Workspace& workspace, QWidget* parent = nullptr);

    [[nodiscard]] const std::optional<gpu::Probe>& probe() const { return probe_; }
    /// What to call the probe's picture.
    [[nodiscard]] QString caption() const;

signals:
    void probeChanged();

private:
    /// The order of the actions. The first three are gpu::Probe::Kind.
    enum Mode : std::uint8_t { Value, Edge, Trips, Result, ModeCount };

    [[nodiscard]] std::array<std::optional<gpu::Probe>, ModeCount> offers() const;
    void follow();

    const Workspace& workspace_;
    std::array<QAction*, ModeCount> modes_{};
    Mode preferred_ = Value;
    std::optional<gpu::Probe> probe_;
};

} // namespace phiscope::views
