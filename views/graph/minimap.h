#pragma once

#include <QPixmap>
#include <QWidget>

namespace phiscope::views {

class GraphCanvas;
class Workspace;

/// The whole of a canvas's picture in a strip beside it, in the place of scroll bars.
class Minimap : public QWidget {
    Q_OBJECT

public:
    Minimap(const Workspace& workspace, GraphCanvas& canvas, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// From the picture's coordinates to the strip's.
    QTransform mapping() const;
    bool isNeeded() const;
    void discardDrawing();

    const Workspace& workspace_;
    GraphCanvas& canvas_;
    QPixmap drawing_;
};

} // namespace phiscope::views
