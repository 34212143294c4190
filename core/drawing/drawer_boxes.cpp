// The part of the drawer for frames, boxes and their rows.

#include "core/drawing/drawer.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace phiscope::drawing {
namespace {

using graph::BoxId;
using graph::BoxKind;
using graph::Life;
using graph::Place;
using report::Palette;

constexpr double cornerRadius = 4;
constexpr double foldMarkWidth = 12;

/// Lines one pixel wide are crisp when they run through the middle of pixels.
Area crisp(const graph::Rect& rect) {
    return Area::of(rect).inset(0.5, 0.5);
}

/// Shape tells the kinds apart where colour does not: inputs are round, and effects and conditions have cut corners.
Shape silhouette(const graph::Box& box, const Area& area, std::optional<Ink> fill, std::optional<Stroke> stroke) {
    if (box.kind == BoxKind::Effect || (box.kind == BoxKind::If && box.isFrame())) {
        constexpr double cut = 5;
        const double middle = area.centre().y;
        Path path = polygon({{area.left, middle},
                             {area.left + cut, area.top},
                             {area.right - cut, area.top},
                             {area.right, middle},
                             {area.right - cut, area.bottom},
                             {area.left + cut, area.bottom}});
        path.fill = fill;
        path.stroke = stroke;
        return path;
    }
    const bool isRound =
        box.kind == BoxKind::Input || box.kind == BoxKind::More || box.kind == BoxKind::Bead || box.isFrame();
    return Plate{area, isRound ? area.height() / 2 : cornerRadius, fill, stroke};
}

/// The top of a card, with its two upper corners round.
Path titleBand(const Area& area) {
    return {.start = {area.left, area.bottom},
            .segments = {{{area.left, area.top + cornerRadius}},
                         {{area.left + cornerRadius, area.top}, {{area.left, area.top}}},
                         {{area.right - cornerRadius, area.top}},
                         {{area.right, area.top + cornerRadius}, {{area.right, area.top}}},
                         {{area.right, area.bottom}}},
            .isClosed = true,
            .fill = Ink{&Palette::line, 0.11, &Palette::raised}};
}

Path foldMark(Point centre, bool isFolded) {
    const auto at = [&](double along, double across) {
        return centre + (isFolded ? Point{along, across} : Point{across, along});
    };
    return {.start = at(-1.5, -3), .segments = {{at(1.5, 0)}, {at(-1.5, 3)}}, .stroke = Stroke{{&Palette::muted}, 1.3}};
}

Ink fillOf(const graph::Box& box, Light light) {
    switch (light) {
    case Light::Selected: return {&Palette::selectedFill};
    case Light::Related: return {&Palette::relatedFill};
    case Light::Step: return {&Palette::stepFill};
    case Light::None:
    case Light::Walked: break;
    }
    if (box.kind == BoxKind::Block || box.kind == BoxKind::Value) {
        return {&Palette::raised};
    }
    return {roleOf(box.kind), 0.07, &Palette::raised};
}

Ink fillOfLabel(const graph::Box& label) {
    if (label.isFaulty) {
        return {&Palette::errorFill};
    }
    const bool isWord = label.rows.size() == 1 && label.rows.back().kind == graph::RowKind::Fixed;
    return isWord ? Ink{&Palette::line, 0.14} : Ink{&Palette::magenta, 0.1};
}

} // namespace

Role roleOf(BoxKind kind) {
    switch (kind) {
    case BoxKind::Loop: return &Palette::blue;
    case BoxKind::If:
    case BoxKind::Effect: return &Palette::violet;
    case BoxKind::OneTripLoop: return &Palette::orange;
    case BoxKind::Bead:
    case BoxKind::Input: return &Palette::teal;
    default: return &Palette::line;
    }
}

Role roleOf(Light light) {
    return light == Light::Step ? &Palette::step : &Palette::accent;
}

bool Drawer::changesWithSteps() const {
    return moment_.translation != nullptr && graph::changesWithSteps(picture_.request.mode);
}

const graph::Reading* Drawer::readingOf(Place place) const {
    const graph::Row& row = picture_.diagram[place.box].rows[place.row];
    return moment_.translation != nullptr ? row.readingAt(moment_.translation->current) : nullptr;
}

Life Drawer::lifeOf(Place place) const {
    if (!changesWithSteps()) {
        return Life::Present;
    }
    const graph::Box& box = picture_.diagram[place.box];
    const Translation& translation = *moment_.translation;
    return graph::lifeOf(translation.ir, *moment_.lifetimes, translation.current, box, box.rows[place.row]);
}

bool Drawer::isPresent(const graph::Edge& edge) const {
    return !changesWithSteps() || graph::isPresent(*moment_.translation, edge);
}

text::StyledText Drawer::textOf(Place place) const {
    const graph::Row& row = picture_.diagram[place.box].rows[place.row];
    if (row.kind == graph::RowKind::Fixed) {
        return row.text;
    }
    return moment_.translation == nullptr ? text::StyledText() : graph::printRow(*moment_.translation, row);
}

std::optional<Area> Drawer::foldMarkOf(Place place) const {
    if (picture_.diagram[place.box].rows[place.row].fold == text::Ref()) {
        return std::nullopt;
    }
    const Area area = Area::of(picture_.layout.rowRect(place));
    return Area{area.right - foldMarkWidth - 5, area.top, area.right - 3, area.bottom};
}

Shapes Drawer::frame(BoxId id) const {
    const BoxKind kind = picture_.diagram[id].kind;
    const graph::PlacedBox& placed = picture_.layout[id];
    const int halfTitle = (placed.text.height + 1) / 2;
    Plate plate{.area = crisp(placed.bounds), .radius = 7};
    plate.area.top += halfTitle;
    Stroke border{.ink = {roleOf(kind), 0.22}, .dash = kind == BoxKind::OneTripLoop ? Dash::Dashed : Dash::Solid};
    if (lifeOf({id, 0}) == Life::Present) {
        // Ifs are the most common, so they are the quietest.
        const bool isQuiet = kind == BoxKind::If;
        plate.fill = Ink{roleOf(kind), isQuiet ? 0.035 : 0.045};
        border.ink.amount = isQuiet ? 0.25 : 0.42;
    }
    if (lighting_.of(id) == Light::Selected) {
        border.ink = {&Palette::accent};
        border.width = 1.6;
    }
    plate.stroke = border;
    return {plate};
}

Shapes Drawer::card(BoxId id) const {
    const graph::Box& box = picture_.diagram[id];
    const Area area = crisp(picture_.layout[id].text);
    if (box.kind == BoxKind::Group) {
        return {};
    }
    const Life life = lifeOf({id, 0});
    if (box.kind == BoxKind::Label) {
        return life == Life::Unmade ? Shapes() : Shapes{silhouette(box, area.inset(2, 1), fillOfLabel(box), {})};
    }
    if (box.kind == BoxKind::Bead) {
        // It is opaque, since its edges run to its middle.
        return life == Life::Unmade ? Shapes() : Shapes{silhouette(box, area, fillOf(box, lighting_.of(id)), {})};
    }
    if (life != Life::Present) {
        return {silhouette(box, area, box.isFaulty ? Ink{&Palette::errorFill} : Ink{&Palette::line, 0.13}, {})};
    }
    // A block's rows are lit one by one.
    const bool isBlock = box.kind == BoxKind::Block;
    Shapes shapes{silhouette(box, area, fillOf(box, isBlock ? Light::None : lighting_.of(id)), {})};
    if (isBlock && box.rows.size() > 1) {
        shapes.emplace_back(
            titleBand({area.left, area.top, area.right, Area::of(picture_.layout.rowRect({id, 0})).bottom}));
    }
    return shapes;
}

Shapes Drawer::row(Place place) const {
    const graph::Box& box = picture_.diagram[place.box];
    const graph::Row& shown = box.rows[place.row];
    const Area area = Area::of(picture_.layout.rowRect(place));
    const Area band = area.inset(1, 0);
    Shapes shapes;
    const graph::Reading* reading = readingOf(place);
    const bool isWrong = reading != nullptr && reading->isWrong;
    if (shown.isFaulty || (isWrong && box.kind == BoxKind::Block)) {
        shapes.emplace_back(Plate{.area = band, .fill = Ink{&Palette::errorFill}});
    }
    if (isWrong && box.kind == BoxKind::Block) {
        shapes.emplace_back(
            Plate{.area = {band.left, band.top, band.left + 4, band.bottom}, .fill = Ink{&Palette::error}});
    } else if (const Light light = lighting_.of(place); light != Light::None && box.kind == BoxKind::Block) {
        const Area bar{band.left, band.top, band.left + (light == Light::Step ? 4 : 2), band.bottom};
        shapes.emplace_back(Plate{.area = band, .fill = fillOf(box, light)});
        shapes.emplace_back(Plate{.area = bar, .fill = Ink{roleOf(light)}});
    }
    const Life life = lifeOf(place);
    if (life == Life::Unmade) {
        return shapes;
    }
    Text line{.area = area.inset(graph::Metrics::sidePadding, 0), .line = textOf(place)};
    // Glyphs may reach a little into the padding before the line counts as too long.
    line.area.right += 2;
    if (life == Life::Removed) {
        line.opacity = 0.45;
        line.isStruck = box.kind != BoxKind::Bead;
    } else if (box.isUnreachable) {
        line.opacity = 0.7;
    }
    if (const std::optional<Area> mark = foldMarkOf(place)) {
        line.area.right -= foldMarkWidth;
        shapes.emplace_back(foldMark(mark->centre(), shown.isFolded));
    }
    std::ranges::move(litParts(place, line), std::back_inserter(shapes));
    shapes.emplace_back(std::move(line));
    return shapes;
}

Shapes Drawer::litParts(Place place, const Text& line) const {
    const graph::Row& row = picture_.diagram[place.box].rows[place.row];
    Shapes plates;
    if (row.kind != graph::RowKind::Compact || lighting_.of(place) == Light::None) {
        return plates;
    }
    Area area{line.area.left, line.area.top + 1, line.area.left, line.area.bottom - 1};
    for (const text::Span& span : line.line.spans()) {
        const int columns = graph::columnsOf(text::StyledText().add(line.line.textOf(span)));
        area.left = std::exchange(area.right, area.right + columns * picture_.layout.metrics.characterWidth);
        if (area.right <= line.area.right && row.hasPart(span.ref) &&
            std::ranges::find(moment_.relatives, span.ref) != moment_.relatives.end()) {
            plates.emplace_back(Plate{.area = area, .radius = 3, .fill = Ink{&Palette::accent, 0.2}});
        }
    }
    return plates;
}

Shapes Drawer::outline(BoxId id) const {
    const graph::Box& box = picture_.diagram[id];
    if (box.kind == BoxKind::Label || box.kind == BoxKind::Group ||
        (box.kind == BoxKind::Bead && lifeOf({id, 0}) == Life::Unmade)) {
        return {};
    }
    Stroke stroke{.ink = {roleOf(box.kind), 0.6}};
    const Light light = lighting_.of(id);
    const graph::Reading* reading = readingOf({id, 0});
    if (box.isFaulty || (reading != nullptr && reading->isWrong)) {
        stroke = {{&Palette::error}, 1.8};
    } else if (light == Light::Step || light == Light::Selected) {
        stroke = {{roleOf(light)}, 1.8};
    } else if (lifeOf({id, 0}) != Life::Present) {
        stroke.ink.amount = 1;
        stroke.dash = Dash::Dotted;
    } else if (box.isUnreachable || box.kind == BoxKind::More) {
        stroke.dash = Dash::Dashed;
    }
    return {silhouette(box, crisp(picture_.layout[id].text), {}, stroke)};
}

} // namespace phiscope::drawing
