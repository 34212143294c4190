#include "views/graph/items.h"

#include "views/graph/artist.h"

#include <QGraphicsItem>
#include <QGraphicsScene>
#include <QStyleOptionGraphicsItem>

namespace phiscope::views {
namespace {

/// From the bottom up. Boxes lie over edges, so that a label or a frame's title interrupts the edge it sits on.
enum Layer : std::uint8_t { Ground, Frames, AbsentEdges, Edges, Boxes = Edges + 8 };

constexpr qreal strokeRoom = 6;

class Item : public QGraphicsItem {
public:
    Item(const Artist& artist, const QRectF& bounds, int layer)
        : artist_(artist), bounds_(bounds.adjusted(-strokeRoom, -strokeRoom, strokeRoom, strokeRoom)) {
        setZValue(layer);
        setFlag(ItemUsesExtendedStyleOption);
        setAcceptedMouseButtons(Qt::NoButton);
    }

    QRectF boundingRect() const override { return bounds_; }

protected:
    const Artist& artist_;

private:
    QRectF bounds_;
};

class FrameItem : public Item {
public:
    FrameItem(const Artist& artist, graph::BoxId box, Layer layer)
        : Item(artist, toRect(artist.picture().layout[box].bounds), layer), box_(box) {}

    void paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) override {
        artist_.paintFrame(*painter, box_);
    }

private:
    graph::BoxId box_;
};

class BoxItem : public Item {
public:
    BoxItem(const Artist& artist, graph::BoxId box)
        : Item(artist, toRect(artist.picture().layout[box].text), Boxes), box_(box) {}

    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* /*widget*/) override {
        artist_.paintBox(*painter, box_, option->exposedRect);
    }

private:
    graph::BoxId box_;
};

class EdgeItem : public Item {
public:
    EdgeItem(const Artist& artist, std::size_t edge, const QRectF& area, int layer)
        : Item(artist, toRect(artist.picture().layout.routes[edge].bounds).adjusted(-1, -1, 1, 1) & area, layer),
          edge_(edge), area_(area) {}

    void paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) override {
        artist_.paintEdge(*painter, edge_, area_);
    }

private:
    std::size_t edge_;
    QRectF area_;
};

void addBoxes(QGraphicsScene& scene, const Artist& artist, const QRectF& area) {
    const graph::Picture& picture = artist.picture();
    // Of the frames that lie all around the area, the innermost hides the others.
    graph::BoxId around;
    for (graph::BoxId id(0); id.index < picture.layout.boxes.size(); ++id.index) {
        const QRectF bounds = toRect(picture.layout[id].bounds);
        if (!bounds.intersects(area) || picture.diagram[id].kind == graph::BoxKind::Group) {
            continue;
        }
        if (picture.diagram[id].isFrame() && bounds.contains(area)) {
            around = artist.isPresent(graph::Place{id, 0}) ? id : around;
        } else if (picture.diagram[id].isFrame()) {
            scene.addItem(new FrameItem(artist, id, Frames));
        }
        if (toRect(picture.layout[id].text).intersects(area)) {
            scene.addItem(new BoxItem(artist, id));
        }
    }
    if (around) {
        scene.addItem(new FrameItem(artist, around, Ground));
    }
}

/// Equal for routes that run the same way within an area.
std::size_t courseWithin(const graph::Route& route, const QRect& area) {
    std::size_t course = 0;
    for (std::size_t at = 1; at < route.points.size(); ++at) {
        const graph::Point from = route.points[at - 1];
        const graph::Point to = route.points[at];
        const QRect piece = QRect(QPoint(std::min(from.x, to.x), std::min(from.y, to.y)),
                                  QPoint(std::max(from.x, to.x), std::max(from.y, to.y))) &
                            area;
        if (!piece.isEmpty()) {
            course = qHashMulti(course + 1, piece.x(), piece.y(), piece.width(), piece.height());
        }
    }
    return course;
}

void addEdges(QGraphicsScene& scene, const Artist& artist, const QRectF& area) {
    const graph::Picture& picture = artist.picture();
    // The cases of a large switch share one trunk, which need not be drawn once for each.
    std::unordered_set<std::size_t> drawn;
    for (std::size_t at = 0; at < picture.diagram.edges.size(); ++at) {
        const graph::Route& route = picture.layout.routes[at];
        const std::size_t course = toRect(route.bounds).intersects(area) ? courseWithin(route, area.toRect()) : 0;
        if (course == 0) {
            continue;
        }
        const graph::Edge& edge = picture.diagram.edges[at];
        const int layer = artist.isPresent(edge) ? Edges + static_cast<int>(artist.lighting().of(edge)) : AbsentEdges;
        if (drawn.insert(qHashMulti(course, layer)).second) {
            scene.addItem(new EdgeItem(artist, at, area, layer));
        }
    }
}

} // namespace

void addItems(QGraphicsScene& scene, const Artist& artist, const QRectF& area) {
    addBoxes(scene, artist, area);
    addEdges(scene, artist, area);
}

} // namespace phiscope::views
