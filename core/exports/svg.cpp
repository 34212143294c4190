#include "core/exports/drawing.h"

#include "core/explain/ref_text.h"
#include "core/exports/inks.h"
#include "core/graph/trail.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace phiscope::exports {
namespace {

using graph::BoxId;
using graph::BoxKind;
using graph::EdgeKind;
using graph::Life;
using graph::Point;
using report::Rgb;

constexpr int margin = 14;
/// A character's advance as a share of the size, in the usual fonts of fixed pitch.
constexpr double pitch = 0.602;

int signOf(int number) {
    return number > 0 ? 1 : number < 0 ? -1 : 0;
}

/// Corners are rounded, and a slanted piece is a curve.
std::string pathOf(const std::vector<Point>& points) {
    constexpr int bend = 6;
    const auto isSlanted = [](Point a, Point b) { return a.x != b.x && a.y != b.y; };
    const auto distance = [](Point a, Point b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); };
    std::string path = fmt::format("M{} {}", points.front().x, points.front().y);
    for (std::size_t at = 1; at < points.size(); ++at) {
        const Point from = points[at - 1];
        const bool isLast = at + 1 == points.size();
        const Point to = points[at] + Point{0, isLast ? -3 : 0};
        if (isSlanted(from, points[at])) {
            path += fmt::format("C{0} {1} {2} {1} {2} {3}", from.x, (from.y + to.y) / 2, to.x, to.y);
        } else if (isLast || isSlanted(to, points[at + 1])) {
            path += fmt::format("L{} {}", to.x, to.y);
        } else {
            const Point next = points[at + 1];
            const int radius = std::min({bend, distance(from, to) / 2, distance(to, next) / 2});
            path += fmt::format("L{} {}Q{} {} {} {}", to.x + radius * signOf(from.x - to.x),
                                to.y + radius * signOf(from.y - to.y), to.x, to.y,
                                to.x + radius * signOf(next.x - to.x), to.y + radius * signOf(next.y - to.y));
        }
    }
    return path;
}

class SvgWriter {
public:
    /// With no subject, it draws the bare picture.
    SvgWriter(const graph::Picture& picture, const Subject* subject, std::optional<report::Scheme> scheme)
        : diagram_(picture.diagram), layout_(picture.layout), subject_(subject), scheme_(scheme) {
        if (subject != nullptr && picture.request.mode != graph::Mode::Variable) {
            findLit();
        }
    }

    Markup write() {
        const int captionHeight = diagram_.caption.empty() ? 0 : 2 * layout_.metrics.rowHeight;
        const int captionWidth = static_cast<int>(graph::columnsOf(text::StyledText().add(diagram_.caption)) *
                                                  layout_.metrics.characterWidth);
        const int inner = std::max(layout_.width, captionWidth);
        const int width = inner + 2 * margin;
        const int height = layout_.height + 2 * margin + captionHeight;
        const int left = -margin - (inner - layout_.width) / 2;
        svg_.open("svg", {{"xmlns", "http://www.w3.org/2000/svg"},
                          {"width", width},
                          {"height", height},
                          {"viewBox", fmt::format("{} {} {} {}", left, -margin, width, height)},
                          {"font-family", "DejaVu Sans Mono, Menlo, Consolas, monospace"},
                          {"font-size", layout_.metrics.characterWidth / pitch}});
        fill({left, -margin, width, height}, colours_.base);
        for (BoxId id(0); id.index < diagram_.boxes.size(); ++id.index) {
            if (diagram_[id].isFrame()) {
                writeFrame(id);
            }
        }
        for (std::size_t at = 0; at < diagram_.edges.size(); ++at) {
            writeEdge(diagram_.edges[at], layout_.routes[at]);
        }
        for (BoxId id(0); id.index < diagram_.boxes.size(); ++id.index) {
            writeBox(id);
        }
        if (captionHeight > 0) {
            svg_.element("text",
                         {{"x", left + margin}, {"y", layout_.height + captionHeight}, {"fill", ink(colours_.muted)}},
                         diagram_.caption);
        }
        return std::move(svg_.close());
    }

private:
    void findLit() {
        const Translation& translation = subject_->translation;
        const std::vector<text::Ref> about = report::subjectsOf(translation.history[translation.current]);
        const auto light = [&](std::span<const text::Ref> refs) {
            for (const text::Ref& ref : refs) {
                if (const graph::Place place = diagram_.placeOf(ref); place.box) {
                    lit_.insert(place);
                }
            }
        };
        light(about);
        if (lit_.empty()) {
            light(subject_->links.relatives(translation, about).all());
        }
        for (const graph::Trail::Visit& visit : graph::trailAt(translation.history, translation.current).visits) {
            if (visit.asker) {
                walked_.emplace(diagram_.placeOf(visit.block).box, diagram_.placeOf(visit.asker).box);
            }
        }
    }

    std::string ink(Rgb light) const { return spellInk(light, scheme_); }

    Rgb inkOf(BoxKind kind) const {
        switch (kind) {
        case BoxKind::Loop: return colours_.blue;
        case BoxKind::If:
        case BoxKind::Effect: return colours_.violet;
        case BoxKind::OneTripLoop: return colours_.orange;
        case BoxKind::Input: return colours_.teal;
        default: return colours_.line;
        }
    }

    Rgb inkOf(const graph::Edge& edge) const {
        switch (edge.kind) {
        case EdgeKind::Fault:
        case EdgeKind::Claim: return colours_.error;
        case EdgeKind::Break: return colours_.orange;
        case EdgeKind::Continue:
        case EdgeKind::Back: return colours_.blue;
        default: return colours_.line;
        }
    }

    Life lifeAt(graph::Place place) const {
        const graph::Box& box = diagram_[place.box];
        return subject_ == nullptr ? Life::Present : lifeOf(*subject_, box, box.rows[place.row]);
    }

    std::string idOf(const text::Ref& ref) const { return subject_ == nullptr ? report::exportId(ref) : ""; }

    void fill(const graph::Rect& rect, Rgb colour, double opacity = 1, double radius = 0) {
        svg_.element("rect", {{"x", rect.x},
                              {"y", rect.y},
                              {"width", rect.width},
                              {"height", rect.height},
                              {"rx", radius},
                              {"fill", ink(colour)},
                              {"fill-opacity", opacity}});
    }

    void outline(const graph::Rect& rect, double radius, Rgb colour, double opacity, bool isDashed) {
        svg_.element("rect", {{"class", "outline"},
                              {"x", rect.x + 0.5},
                              {"y", rect.y + 0.5},
                              {"width", rect.width - 1},
                              {"height", rect.height - 1},
                              {"rx", radius},
                              {"fill", "none"},
                              {"stroke", ink(colour)},
                              {"stroke-opacity", opacity},
                              {"stroke-dasharray", isDashed ? "4 3" : ""}});
    }

    void writeFrame(BoxId id) {
        constexpr double radius = 7;
        const BoxKind kind = diagram_[id].kind;
        const graph::PlacedBox& placed = layout_[id];
        const graph::Rect rect{placed.bounds.x, placed.bounds.y + placed.text.height / 2, placed.bounds.width,
                               placed.bounds.height - placed.text.height / 2};
        svg_.open("g", {{"class", "frame"},
                        {"data-box", std::to_string(id.index)},
                        {"opacity", lifeAt({id, 0}) == Life::Present ? "" : "0.2"}});
        fill(rect, colours_.base, 1, radius);
        fill(rect, inkOf(kind), 0.04, radius);
        outline(rect, radius, inkOf(kind), kind == BoxKind::If ? 0.25 : 0.42, kind == BoxKind::OneTripLoop);
        svg_.close();
    }

    void writeEdge(const graph::Edge& edge, const graph::Route& route) {
        const bool isWalked = edge.isTaken() && walked_.contains({edge.from, edge.to});
        const bool isThere = subject_ == nullptr || graph::isPresent(subject_->translation.ir, edge);
        const std::string colour = ink(isWalked ? colours_.step : edge.isOfDominatorTree ? colours_.teal : inkOf(edge));
        const Point tip = route.points.back();
        svg_.open("g", {{"class", "edge"},
                        {"data-from", idOf(edge.source)},
                        {"data-to", idOf(edge.target)},
                        {"stroke", colour},
                        {"fill", colour},
                        {"opacity", isThere ? "" : "0.16"}});
        svg_.element("path", {{"d", pathOf(route.points)},
                              {"fill", "none"},
                              {"stroke-width", isWalked || edge.isOfDominatorTree ? 2.4 : 1.1},
                              {"stroke-dasharray", edge.isTaken() && !diagram_[edge.from].isUnreachable ? "" : "3 4"}});
        svg_.element("path", {{"d", fmt::format("M{} {}l-3.5 -7h7z", tip.x, tip.y)}, {"stroke", "none"}});
        svg_.close();
    }

    void writeBox(BoxId id) {
        const graph::Box& box = diagram_[id];
        const graph::Rect rect = layout_[id].text;
        const bool isFaint = !box.rows.empty() && lifeAt({id, 0}) != Life::Present;
        const bool isRound = box.kind == BoxKind::Input || box.kind == BoxKind::More || box.isFrame();
        const double radius = isRound ? rect.height / 2.0 : 4;
        svg_.open("g", {{"class", "box"}, {"opacity", isFaint ? "0.35" : ""}});
        if (box.kind == BoxKind::Label && !isFaint) {
            const graph::Rect inner{rect.x + 2, rect.y + 1, rect.width - 4, rect.height - 2};
            fill(inner, colours_.base, 1, radius);
            fill(inner, box.rows.back().kind == graph::RowKind::Fixed ? colours_.line : colours_.magenta, 0.12, radius);
        } else if (box.kind != BoxKind::Label && box.kind != BoxKind::Group) {
            fill(rect, colours_.raised, 1, radius);
            const bool hasTitle = box.kind == BoxKind::Block && box.rows.size() > 1;
            const int height = hasTitle ? layout_.rowRect({id, 0}).bottom() - rect.y : rect.height;
            fill({rect.x, rect.y, rect.width, height}, inkOf(box.kind), hasTitle ? 0.11 : 0.06, radius);
            outline(rect, radius, box.isFaulty ? colours_.error : inkOf(box.kind), 0.65, isFaint || box.isUnreachable);
        }
        for (graph::Place place{id, 0}; place.row < box.rows.size(); ++place.row) {
            writeRow(place);
        }
        svg_.close();
    }

    void writeRow(graph::Place place) {
        const graph::Box& box = diagram_[place.box];
        const graph::Row& row = box.rows[place.row];
        const graph::Rect rect = layout_.rowRect(place);
        const Life life = lifeAt(place);
        if (life == Life::Unmade) {
            return;
        }
        const bool isLit = lit_.contains(place);
        svg_.open("g",
                  {{"class", "row"},
                   {"data-ref", box.kind == BoxKind::Label && row.kind == graph::RowKind::Fixed ? "" : idOf(row.ref)},
                   {"opacity", life == Life::Removed ? "0.45" : ""}});
        if (subject_ == nullptr || isLit || row.isFaulty) {
            fill({rect.x + 2, rect.y, rect.width - 4, rect.height}, isLit ? colours_.stepFill : colours_.errorFill,
                 isLit || row.isFaulty ? 1 : 0, 2);
        }
        const int left = rect.x + graph::Metrics::sidePadding;
        svg_.open("text", {{"x", left},
                           {"y", rect.bottom() - rect.height / 4},
                           {"xml:space", "preserve"},
                           {"text-decoration", life == Life::Removed ? "line-through" : ""}});
        if (subject_ != nullptr) {
            const text::StyledText line = graph::cutTo(graph::printRow(subject_->translation.ir, row), box.columns);
            for (const text::Span& span : line.spans()) {
                svg_.element("tspan", {{"fill", ink(colours_.ink(span.style))}}, line.textOf(span));
            }
        }
        svg_.close().close();
    }

    const graph::Diagram& diagram_;
    const graph::Layout& layout_;
    const Subject* subject_;
    const std::optional<report::Scheme> scheme_;
    const report::Palette& colours_ = report::palette(report::Scheme::Light);
    std::set<graph::Place> lit_;
    std::set<std::pair<BoxId, BoxId>> walked_;
    Markup svg_;
};

} // namespace

Markup toSvg(const Subject& subject, const graph::Picture& picture, report::Scheme scheme) {
    return SvgWriter(picture, &subject, scheme).write();
}

Markup toBareSvg(const graph::Picture& picture) {
    return SvgWriter(picture, nullptr, std::nullopt).write();
}

Life lifeOf(const Subject& subject, const graph::Box& box, const graph::Row& row) {
    return graph::lifeOf(subject.translation.ir, subject.lifetimes, subject.translation.current, box, row);
}

} // namespace phiscope::exports
