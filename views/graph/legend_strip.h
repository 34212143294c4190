#pragma once

#include "core/drawing/legend.h"

#include <QWidget>

namespace phiscope::views {

class GraphCanvas;
class Workspace;

/// Says what the colours of the canvas's edges mean.
class LegendStrip : public QWidget {
    Q_OBJECT

public:
    LegendStrip(const Workspace& workspace, const GraphCanvas& canvas, QWidget* parent = nullptr);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Workspace& workspace_;
    std::vector<drawing::LegendEntry> entries_;
};

} // namespace phiscope::views
