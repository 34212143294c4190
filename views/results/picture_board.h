#pragma once

#include "core/gpu/probe/value_picture.h"

#include <QImage>
#include <QWidget>

namespace phiscope::views {

class Workspace;

struct Tile {
    QString caption;
    QImage image;
    /// Stands in for a null image.
    QString note;
    /// The numbers at a pixel, by its index.
    std::function<std::string(std::size_t)> read;
};

struct Legend {
    std::optional<std::pair<double, double>> range;
    std::uint32_t components = 1;
    std::vector<gpu::LegendEntry> entries;
};

QImage toImage(const gpu::Picture& picture);

/// Square pictures side by side, as large as fit, over a legend. Pointing at one, with the mouse or the
/// arrow keys, reads that pixel in all of them.
class PictureBoard : public QWidget {
    Q_OBJECT

public:
    explicit PictureBoard(const Workspace& workspace, QWidget* parent = nullptr);

    void setTiles(std::vector<Tile> tiles, Legend legend = {});
    void setMessage(const QString& message);
    void setMark(std::optional<QPoint> pixel);

    [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }
    [[nodiscard]] const Legend& legend() const { return legend_; }
    [[nodiscard]] const QString& message() const { return message_; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {160, 110}; }

    /// Where the pixels of a tile lie.
    [[nodiscard]] QRect pictureRect(int index) const { return pictureRect(arrangement(), index); }

signals:
    /// By a click, or by Enter.
    void picked(QPoint pixel);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    struct Arrangement {
        int side = 0;
        int columns = 1;
        QPoint origin;
        int bottom = 0;
    };

    [[nodiscard]] Arrangement arrange(int count, int legendHeight) const;
    [[nodiscard]] Arrangement arrangement() const;
    [[nodiscard]] QRect pictureRect(const Arrangement& arrangement, int index) const;
    [[nodiscard]] int lineHeight() const;
    /// In pixels. All pictures have the same.
    [[nodiscard]] QSize pictureSize() const;
    void pointAt(QPoint position);
    [[nodiscard]] QString entryText(const gpu::LegendEntry& entry) const;
    /// From the legend's own corner.
    [[nodiscard]] std::vector<QRect> entryRects() const;
    void paintTile(QPainter& painter, const Tile& tile, const QRect& area) const;
    void paintReading(QPainter& painter, const QString& numbers, const QRect& area) const;
    void paintPointers(QPainter& painter, const QRect& area) const;
    void paintRange(QPainter& painter, const QRect& row) const;
    void paintEntries(QPainter& painter, QPoint corner) const;

    const Workspace& workspace_;
    std::vector<Tile> tiles_;
    Legend legend_;
    QString message_;
    std::optional<QPoint> pointer_;
    std::optional<QPoint> mark_;
};

} // namespace phiscope::views
