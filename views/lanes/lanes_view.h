#pragma once

#include "views/execution/execution.h"

#include <QAbstractScrollArea>

namespace phiscope::views {

/// The picked invocation's wave: lanes across, and what it ran down. Each row has its instruction, its mask, and each
/// lane's value or why that lane is off.
class LanesView : public QAbstractScrollArea {
    Q_OBJECT

public:
    using Time = eval::WaveRecording::Time;

    explicit LanesView(Execution& execution, QWidget* parent = nullptr);

    /// The lane that the keyboard is at.
    std::uint32_t cursorLane() const { return lane_; }
    /// In the viewport.
    QRect cellRect(Time time, std::uint32_t lane) const;

    /// Makes room in each lane for the longest values, such as vectors, and not only for most.
    void setWide(bool isWide);

signals:
    void cursorMoved();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    struct Hit {
        std::optional<Time> time;
        std::optional<std::uint32_t> lane;
    };

    /// From left to right.
    struct Columns {
        int code = 0;
        int mask = 0;
        int values = 0;
        /// Of one lane in the mask.
        int pitch = 1;
        /// The width of one lane's values, and how many lanes are in sight. Each is there whole or not at all.
        int cell = 1;
        int lanes = 1;
    };

    const eval::WaveRecording& wave() const { return execution_.wave(); }
    void takeExecution();
    void fitScrollBars();
    void revealCursor();
    void moveToLane(std::uint32_t lane);
    void followLane();
    Columns columns() const;
    int rowHeight() const;
    int visibleRows() const;
    std::uint32_t firstLane() const;
    Hit hitAt(QPoint position) const;

    // In lanes_paint.cpp.
    void paintHeader(QPainter& painter) const;
    void paintCode(QPainter& painter, Time time, const QRect& row) const;
    void paintMask(QPainter& painter, Time time, const QRect& row) const;
    void paintCells(QPainter& painter, Time time) const;
    void paintValue(QPainter& painter, Time time, std::uint32_t lane) const;

    Execution& execution_;
    std::uint32_t lane_ = 0;
    bool isWide_ = false;
    /// Cells grow beyond it to fill the view.
    int leastCellWidth_ = 1;
};

} // namespace phiscope::views
