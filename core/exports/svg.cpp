#include "core/exports/drawing.h"

#include "core/drawing/drawer.h"
#include "core/exports/inks.h"
#include "core/exports/svg_shapes.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::exports {
namespace {

using graph::BoxId;

constexpr int margin = 14;
/// A character's advance as a share of the size, in the usual fonts of fixed pitch.
constexpr double pitch = 0.602;

/// Puts a picture's shapes into a group for each frame, edge, box and row.
class SvgWriter {
public:
    SvgWriter(const graph::Picture& picture, const drawing::Moment& moment, report::Scheme scheme)
        : diagram_(picture.diagram), layout_(picture.layout), scheme_(scheme), lighting_(picture, moment),
          drawer_(picture, moment, lighting_) {}

    Markup write() {
        const int captionHeight = diagram_.caption.empty() ? 0 : 2 * layout_.metrics.rowHeight;
        const int captionWidth = static_cast<int>(graph::columnsOf(text::StyledText().add(diagram_.caption)) *
                                                  layout_.metrics.characterWidth);
        const int inner = std::max(layout_.width, captionWidth);
        const graph::Rect sheet{-margin - (inner - layout_.width) / 2, -margin, inner + 2 * margin,
                                layout_.height + 2 * margin + captionHeight};
        const drawing::Area area = drawing::Area::of(sheet);
        svg_.open("svg", {{"xmlns", "http://www.w3.org/2000/svg"},
                          {"width", sheet.width},
                          {"height", sheet.height},
                          {"viewBox", fmt::format("{} {} {} {}", sheet.x, sheet.y, sheet.width, sheet.height)},
                          {"font-family", "DejaVu Sans Mono, Menlo, Consolas, monospace"},
                          {"font-size", layout_.metrics.characterWidth / pitch},
                          {"stroke-linejoin", "round"}});
        add({drawing::Plate{.area = area, .fill = drawing::Ink{&report::Palette::base}}});
        for (BoxId id(0); id.index < diagram_.boxes.size(); ++id.index) {
            if (diagram_[id].isFrame()) {
                svg_.open("g", {{"class", "frame"}, {"data-box", std::to_string(id.index)}});
                add(drawer_.frame(id));
                svg_.close();
            }
        }
        for (std::size_t at = 0; at < diagram_.edges.size(); ++at) {
            svg_.open("g", {{"class", "edge"}});
            add(drawer_.edge(at, area));
            svg_.close();
        }
        for (BoxId id(0); id.index < diagram_.boxes.size(); ++id.index) {
            addBox(id);
        }
        add(drawer_.marks(area));
        if (captionHeight > 0) {
            const std::string ink = spellInk({&report::Palette::muted}, scheme_);
            svg_.element("text", {{"x", sheet.x + margin}, {"y", layout_.height + captionHeight}, {"fill", ink}},
                         diagram_.caption);
        }
        return std::move(svg_.close());
    }

private:
    void add(const drawing::Shapes& shapes) { writeShapes(svg_, shapes, scheme_, layout_.metrics.characterWidth); }

    void addBox(BoxId id) {
        svg_.open("g", {{"class", "box"}});
        add(drawer_.card(id));
        for (graph::Place place{id, 0}; place.row < diagram_[id].rows.size(); ++place.row) {
            addRow(place);
        }
        add(drawer_.outline(id));
        svg_.close();
    }

    void addRow(graph::Place place) {
        svg_.open("g", {{"class", "row"}});
        add(drawer_.row(place));
        svg_.close();
    }

    const graph::Diagram& diagram_;
    const graph::Layout& layout_;
    const report::Scheme scheme_;
    const drawing::Lighting lighting_;
    const drawing::Drawer drawer_;
    Markup svg_;
};

} // namespace

Markup toSvg(const Subject& subject, const graph::Picture& picture, report::Scheme scheme) {
    const drawing::Moment moment{&subject.translation, &subject.lifetimes, &subject.links};
    return SvgWriter(picture, moment, scheme).write();
}

graph::Life lifeOf(const Subject& subject, const graph::Box& box, const graph::Row& row) {
    return graph::lifeOf(subject.translation.ir, subject.lifetimes, subject.translation.current, box, row);
}

} // namespace phiscope::exports
