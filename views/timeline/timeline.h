#pragma once

#include "core/trace/history.h"

#include <QWidget>

namespace phiscope::views {

class Workspace;

/// All the steps as a strip of phases, with a tick for each decision. Dragging along it seeks.
class Timeline : public QWidget {
    Q_OBJECT

public:
    explicit Timeline(Workspace& workspace, QWidget* parent = nullptr);

    QSize sizeHint() const override;
    qreal positionOf(trace::StepId step) const;
    trace::StepId stepAt(qreal x) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Tick : std::uint8_t { Decision, Phi, Breakpoint };

    void layOut();
    void paintPhase(QPainter& painter, std::size_t number) const;
    void paintTicks(QPainter& painter, const std::vector<trace::StepId>& steps, Tick tick) const;
    QString describe(const trace::Phase& phase) const;

    Workspace& workspace_;
    /// One for each phase.
    std::vector<QRectF> tracks_;
};

} // namespace phiscope::views
