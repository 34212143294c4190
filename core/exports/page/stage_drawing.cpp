#include "core/exports/page/stage_drawing.h"

#include "core/drawing/drawer.h"
#include "core/drawing/legend.h"
#include "core/explain/ref_text.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace phiscope::exports::page {
namespace {

using graph::BoxId;

/// A back edge has arrows all along it, and those of deeply nested loops would outgrow all else.
drawing::Shapes withFewArrows(drawing::Shapes edge) {
    constexpr std::size_t lineAndHead = 2;
    constexpr std::size_t mostArrows = 8;
    if (edge.size() <= lineAndHead + mostArrows) {
        return edge;
    }
    drawing::Shapes kept(edge.begin(), edge.begin() + lineAndHead);
    const std::size_t stride = (edge.size() - lineAndHead) / mostArrows + 1;
    for (std::size_t at = lineAndHead; at < edge.size(); at += stride) {
        kept.push_back(std::move(edge[at]));
    }
    return kept;
}

class StageDrawer {
public:
    StageDrawer(const graph::Picture& picture, Figures& figures)
        : diagram_(picture.diagram), layout_(picture.layout), lighting_(picture, {}), drawer_(picture, {}, lighting_),
          figures_(figures) {
        std::size_t rows = 0;
        for (const graph::Box& box : diagram_.boxes) {
            firstRows_.push_back(rows);
            rows += box.rows.size();
        }
    }

    Json frames() const {
        Records all{"x", "y", "figure", "titleRow"};
        for (BoxId id(0); id.index < diagram_.boxes.size(); ++id.index) {
            if (const graph::Rect& bounds = layout_[id].bounds; diagram_[id].isFrame()) {
                all.add({bounds.x, bounds.y, figures_.add(drawer_.frame(id), bounds), firstRows_[id.index]});
            }
        }
        return all.json();
    }

    Json edges() const {
        constexpr double margin = 20;
        const drawing::Area whole = drawing::Area::of({0, 0, layout_.width, layout_.height}).inset(-margin, -margin);
        Records all{"x", "y", "figure", "from", "to", "isAside"};
        for (std::size_t at = 0; at < diagram_.edges.size(); ++at) {
            const graph::Rect& bounds = layout_.routes[at].bounds;
            all.add({bounds.x, bounds.y, figures_.add(withFewArrows(drawer_.edge(at, whole)), bounds),
                     report::exportId(diagram_.edges[at].source), report::exportId(diagram_.edges[at].target),
                     diagram_.edges[at].kind == graph::EdgeKind::Interference});
        }
        return all.json();
    }

    /// What is aside from the program, as a label is, leaves no trace while it is absent.
    Json boxes() const {
        Records all{"x", "y", "figure", "isAside", "isUnreachable", "refs"};
        for (BoxId id(0); id.index < diagram_.boxes.size(); ++id.index) {
            const graph::Box& box = diagram_[id];
            if (box.rows.empty()) {
                continue;
            }
            const bool isLabel = box.kind == graph::BoxKind::Label;
            Json refs = Json::array();
            for (const graph::Row& row : box.rows) {
                const bool isWord = isLabel && row.kind == graph::RowKind::Fixed;
                refs.push_back(isWord ? "" : report::exportId(row.ref));
            }
            const graph::Rect& bounds = layout_[id].text;
            all.add({bounds.x, bounds.y, figures_.add(shapesOf(id), bounds),
                     isLabel || box.kind == graph::BoxKind::Bead, box.isUnreachable, refs});
        }
        return all.json();
    }

    /// What has no row of its own, with the row that stands for it.
    Json covered(const ir::Module& module) const {
        Records all{"ref", "row"};
        addCovered<spirv::InstructionId>(all, module.source().instructions().size());
        addCovered<ir::ValueId>(all, module.valueCount());
        addCovered<ir::NodeId>(all, module.nodeCount());
        return all.json();
    }

    /// For the steps that name them, the rows and the edge to light. -1 is none.
    Json spots(graph::Stage stage) const {
        std::map<std::pair<BoxId, BoxId>, std::int64_t> edges;
        for (std::size_t at = 0; at < diagram_.edges.size(); ++at) {
            edges.try_emplace({diagram_.edges[at].from, diagram_.edges[at].to}, static_cast<std::int64_t>(at));
        }
        const auto rowOf = [&](graph::Place place) {
            return place.box ? static_cast<std::int64_t>(firstRows_[place.box.index] + place.row) : -1;
        };
        Records all{"step", "row", "beadRow", "edge"};
        for (const auto& [step, spot] : diagram_.spots) {
            if (stage.contains(step)) {
                const auto edge = edges.find({spot.from, spot.to});
                all.add({numberOf(step), rowOf(spot.place), rowOf({spot.bead, 0}),
                         edge == edges.end() ? -1 : edge->second});
            }
        }
        return all.json();
    }

    Json legend() const {
        Json all = Json::array();
        for (const drawing::LegendEntry& entry : drawing::legendOf(diagram_)) {
            all.push_back({{"paint", figures_.addPaint({}, entry.stroke)}, {"meaning", entry.meaning}});
        }
        return all;
    }

private:
    drawing::Shapes shapesOf(BoxId id) const {
        drawing::Shapes shapes = drawer_.card(id);
        for (graph::Place place{id, 0}; place.row < diagram_[id].rows.size(); ++place.row) {
            // Only a row's ground is wanted: the page sets its text, and cannot fold it.
            std::ranges::copy_if(drawer_.row(place), std::back_inserter(shapes), [](const drawing::Shape& shape) {
                return std::holds_alternative<drawing::Plate>(shape);
            });
        }
        std::ranges::copy(drawer_.outline(id), std::back_inserter(shapes));
        return shapes;
    }

    template <typename Id>
    void addCovered(Records& all, std::size_t count) const {
        for (Id id(0); id.index < count; ++id.index) {
            const graph::Place place = diagram_.placeOf(id);
            if (place.box && place.row < diagram_[place.box].rows.size() &&
                diagram_[place.box].rows[place.row].ref != text::Ref(id)) {
                all.add({report::exportId(id), firstRows_[place.box.index] + place.row});
            }
        }
    }

    const graph::Diagram& diagram_;
    const graph::Layout& layout_;
    const drawing::Lighting lighting_;
    const drawing::Drawer drawer_;
    Figures& figures_;
    std::vector<std::size_t> firstRows_;
};

std::string captionOf(const graph::Diagram& diagram) {
    if (diagram.omitted == 0) {
        return diagram.caption;
    }
    return std::to_string(diagram.omitted) + " more values are left out here. Blocks has them all.";
}

} // namespace

Json drawingOf(const graph::Picture& picture, const ir::Module& module, Figures& figures) {
    const StageDrawer drawer(picture, figures);
    const graph::Layout& layout = picture.layout;
    Json all = {{"width", layout.width},
                {"height", layout.height},
                {"rowHeight", layout.metrics.rowHeight},
                {"characterWidth", layout.metrics.characterWidth},
                {"sidePadding", graph::Metrics::sidePadding},
                {"topPadding", graph::Metrics::topPadding},
                {"caption", captionOf(picture.diagram)}};
    all["legend"] = drawer.legend();
    all["frames"] = drawer.frames();
    all["edges"] = drawer.edges();
    all["boxes"] = drawer.boxes();
    all["spots"] = drawer.spots(picture.request.stage);
    all["covered"] = drawer.covered(module);
    return all;
}

} // namespace phiscope::exports::page
