#include "core/drawing/drawer.h"
#include "core/exports/drawing.h"
#include "core/exports/inks.h"
#include "core/spirv/assemble.h"
#include "tests/core/graph/layout_checks.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QTest>
#include <QXmlStreamReader>

namespace phiscope::drawing {

class DrawerTest : public QObject {
    Q_OBJECT

    static Translation swapExample() {
        QFile file(":/examples/swap.spvasm");
        const std::string text = file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
        return translate(std::make_shared<spirv::Module>(spirv::assemble(text)), {.keepHistory = true});
    }

    static graph::Picture blocksOf(const exports::Subject& subject) {
        const graph::Request request = subject.requestFor(subject.mainFunction(), {.mode = graph::Mode::Blocks});
        return graph::Composer().compose(request, test::graphviz());
    }

    static Shapes everything(const graph::Picture& picture, const Drawer& drawer) {
        const Area whole{-100, -100, picture.layout.width + 100.0, picture.layout.height + 100.0};
        Shapes all = drawer.marks(whole);
        const auto add = [&](const Shapes& more) { all.insert(all.end(), more.begin(), more.end()); };
        for (graph::BoxId id(0); id.index < picture.diagram.boxes.size(); ++id.index) {
            if (picture.diagram[id].isFrame()) {
                add(drawer.frame(id));
            }
            add(drawer.card(id));
            add(drawer.outline(id));
            for (graph::Place place{id, 0}; place.row < picture.diagram[id].rows.size(); ++place.row) {
                add(drawer.row(place));
            }
        }
        for (std::size_t at = 0; at < picture.diagram.edges.size(); ++at) {
            add(drawer.edge(at, whole));
        }
        return all;
    }

private slots:
    void anInkIsMixedInEachScheme() {
        report::Palette palette{};
        palette.base = 0x000000;
        palette.blue = 0x2040FF;
        QCOMPARE((Ink{&report::Palette::blue, 0.5}.in(palette)), 0x102080U);
        QCOMPARE(exports::spellInk({&report::Palette::blue, 0.5}, std::nullopt),
                 "color-mix(in srgb,var(--blue) 50%,var(--base))");
    }

    void theSvgHasEveryShapeAndTheWalksAnswers() {
        Translation translation = swapExample();
        const auto& steps = translation.history.steps;
        const auto found = std::ranges::find(steps, trace::StepKind::WalkFound, &trace::Step::kind);
        QVERIFY(found != steps.end());
        translation.seek(trace::StepId(static_cast<std::size_t>(found - steps.begin())));
        const exports::Subject subject("swap", std::move(translation), {}, {});
        const graph::Picture picture = blocksOf(subject);
        const Moment moment{&subject.translation, &subject.lifetimes, &subject.links};
        const Lighting lighting(picture, moment);
        QVERIFY(!lighting.badges().empty());

        std::size_t written = 0;
        QXmlStreamReader reader(QByteArray::fromStdString(exports::toSvg(subject, picture).written()));
        while (!reader.atEnd()) {
            const bool opens = reader.readNext() == QXmlStreamReader::StartElement;
            written += opens && QStringList{"rect", "path", "text"}.contains(reader.name()) ? 1 : 0;
        }
        QVERIFY(!reader.hasError());
        constexpr std::size_t background = 1;
        QCOMPARE(written, everything(picture, Drawer(picture, moment, lighting)).size() + background);
    }

    void anEdgeIsPressedIntoTheArea() {
        const exports::Subject subject("swap", swapExample(), {}, {});
        const graph::Picture picture = blocksOf(subject);
        const auto back = std::ranges::find(picture.diagram.edges, graph::EdgeKind::Back, &graph::Edge::kind);
        QVERIFY(back != picture.diagram.edges.end());
        const auto index = static_cast<std::size_t>(back - picture.diagram.edges.begin());
        const Area route = Area::of(picture.layout.routes[index].bounds);
        const Area strip{route.left - 9, route.centre().y - 5, route.right + 9, route.centre().y + 5};
        const Lighting lighting(picture, {});
        const Path line = std::get<Path>(Drawer(picture, {}, lighting).edge(index, strip).front());
        QVERIFY(!line.segments.empty());
        for (const Segment& segment : line.segments) {
            QVERIFY(std::abs(segment.to.y - route.centre().y) <= 7);
        }
    }
};

PHISCOPE_TEST_SUITE(DrawerTest)

} // namespace phiscope::drawing

#include "drawer_test.moc"
