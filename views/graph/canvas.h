#pragma once

#include "views/graph/artist.h"

#include <QGraphicsView>
#include <QVariantAnimation>

namespace phiscope::views {

/// Shows a picture, and lets the user move about in it and select. Only what is in or near sight has items.
class GraphCanvas : public QGraphicsView {
    Q_OBJECT

public:
    explicit GraphCanvas(Workspace& workspace, QWidget* parent = nullptr);
    ~GraphCanvas() override;

    /// What both pictures show stays where it is on the screen.
    void setPicture(graph::Picture picture);
    /// Drops the picture and shows a sentence in its place.
    void setPlaceholder(const QString& text);
    /// Whether the next picture, if it is of the same mode, opens at the zoom and the place of this one.
    void keepView(bool keeps);
    /// Null while there is no picture.
    const Artist* artist() const { return artist_.get(); }
    const QString& placeholder() const { return placeholder_; }

    const std::optional<drawing::AskedEdge>& asked() const { return asked_; }
    void setAsked(const std::optional<drawing::AskedEdge>& asked);

    QRectF visibleArea() const;
    qreal zoom() const { return transform().m11(); }
    void setZoom(qreal zoom);
    void zoomToFit();
    /// Moves at once, ending any glide.
    void jumpTo(QPointF centre);

    /// Folds or unfolds the selection, or else the construct around it; in a neighbourhood, asks for more around it.
    void toggleSelection();
    void selectEnclosing();

signals:
    void pictureChanged();
    void askedChanged();
    /// The visible area or the lighting changed.
    void viewChanged();
    void foldRequested(const phiscope::text::Ref& fold);
    void growthRequested(const phiscope::text::Ref& value);

protected:
    void drawBackground(QPainter* painter, const QRectF& area) override;
    void drawForeground(QPainter* painter, const QRectF& area) override;
    void scrollContentsBy(int dx, int dy) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    /// Something that stays put when the picture is replaced, and where on the screen it is.
    struct Anchor {
        text::Ref ref;
        QPoint position;
    };

    struct KeptView {
        graph::Mode mode;
        /// Of the top edge's middle. Across, it is from the middle of the picture, about which that grows.
        QPointF offset;
    };

    std::vector<Anchor> findAnchors() const;
    void openAtStart();
    void fillView();
    void relight(bool followStep);
    void reveal(graph::Place place);
    void glideTo(QPointF centre);
    void keepAt(QPointF scenePoint, QPoint position);
    void zoomAround(qreal zoom, QPoint position);
    void fillScene(bool isStale);

    graph::Point pointAt(QPoint position) const;
    graph::Place placeAt(QPoint position) const;
    std::optional<std::size_t> edgeAt(QPoint position) const;
    void click(QPoint position);
    /// The value that is folded into a row at a point along it, or none.
    text::Ref partAt(graph::Place place, qreal x) const;
    void selectPlace(graph::Place place);
    void toggle(graph::Place place);
    QString toolTipAt(QPoint position) const;

    Workspace& workspace_;
    std::unique_ptr<Artist> artist_;
    std::optional<drawing::AskedEdge> asked_;
    QString placeholder_;
    std::optional<KeptView> keptView_;
    /// What the scene has items for.
    QRectF filled_;
    QVariantAnimation glide_;
    /// Where the user last folded or grew something.
    text::Ref touched_;
    /// The step was followed more recently than the selection.
    bool isZoomChosen_ = false;
    bool followsStep_ = false;
    std::optional<QPoint> pressedAt_;
    bool isDragging_ = false;
};

} // namespace phiscope::views
