#include "core/base/diagnostic.h"
#include "tests/core/graph/layout_checks.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

namespace phiscope::graph {
namespace {

BoxId addBox(Diagram& diagram, BoxKind kind, BoxId parent, std::size_t columns = 8, std::size_t rows = 1) {
    const BoxId box = diagram.add(kind, parent);
    for (std::size_t row = 0; row < rows && kind != BoxKind::Group; ++row) {
        diagram.addFixedRow(box, text::StyledText().add(std::string(columns, 'x')));
    }
    return box;
}

/// Any nesting and any edges, far wilder than structured code.
Diagram randomDiagram(unsigned seed) {
    std::mt19937 random(seed);
    Diagram diagram;
    diagram.isDataFlow = seed % 3 == 0;
    std::vector<BoxId> open{BoxId()};
    std::vector<BoxId> leaves;
    for (std::size_t count = 2 + random() % 50; leaves.size() < count;) {
        if (!diagram.isDataFlow && random() % 5 == 0) {
            open.push_back(
                addBox(diagram, random() % 2 == 0 ? BoxKind::Loop : BoxKind::Group, open.back(), random() % 30));
        }
        leaves.push_back(addBox(diagram, BoxKind::Block, open.back(), 2 + random() % 40, 1 + random() % 5));
        if (open.size() > 1 && random() % 4 == 0) {
            open.pop_back();
        }
    }
    for (std::size_t at = 0; at < leaves.size() * 5 / 4; ++at) {
        const std::size_t from = random() % leaves.size();
        const std::size_t to = (random() % 6 == 0 ? random() : from + 1 + random() % 3) % leaves.size();
        const BoxId label = random() % 4 == 0 ? addBox(diagram, BoxKind::Label, {}) : BoxId();
        diagram.edges.push_back({leaves[from], leaves[to], EdgeKind::Flow, label, random() % 2 == 0});
    }
    return diagram;
}

/// A block that branches to `cases` others, which all meet again.
Diagram fan(std::size_t cases) {
    Diagram diagram;
    for (std::size_t at = 0; at < cases + 2; ++at) {
        addBox(diagram, BoxKind::Block, {}, 30);
    }
    for (std::size_t at = 1; at <= cases; ++at) {
        diagram.edges.push_back({BoxId(0), BoxId(at)});
        diagram.edges.push_back({BoxId(at), BoxId(cases + 1)});
    }
    return diagram;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void anyDiagramIsLaidOutSoundly() {
        for (unsigned seed = 0; seed < 90; ++seed) {
            const Diagram diagram = randomDiagram(seed);
            const std::string fault = test::faultOf(diagram, layOut(diagram, {}, test::graphviz()));
            QVERIFY2(fault.empty(), (fault + ", seed " + std::to_string(seed)).c_str());
        }
    }

    void anEmptyDiagramHasNoSize() {
        const Layout layout = layOut({}, {}, test::graphviz());
        QCOMPARE(layout.width + layout.height, 0);
    }

    void aChainIsOneStraightLine() {
        Diagram diagram;
        for (std::size_t at = 0; at < 100; ++at) {
            addBox(diagram, BoxKind::Block, {}, 3 + at % 40);
            if (at > 0) {
                diagram.edges.push_back({BoxId(at - 1), BoxId(at)});
            }
        }
        const Layout layout = layOut(diagram, {}, test::graphviz());
        for (const Route& route : layout.routes) {
            QCOMPARE(route.points.size(), 2U);
            QCOMPARE(route.points[0].x, layout.routes[0].points[0].x);
        }
    }

    void graphvizGetsOnlySmallGraphs() {
        const Diagram diagram = fan(1000);
        std::size_t largest = 0;
        const Layout layout = layOut(diagram, {}, [&](const std::string& dot) {
            std::vector<int> centres = test::graphviz()(dot);
            largest = std::max(largest, centres.size());
            return centres;
        });
        QVERIFY(largest > 0 && largest < 64);
        QCOMPARE(test::faultOf(diagram, layout), "");
    }

    void equalConstructsAreLaidOutOnce() {
        EngineCache cache;
        int calls = 0;
        const Engine counted = [&](const std::string& dot) { return ++calls, test::graphviz()(dot); };
        layOut(fan(16000), {}, [&](const std::string& dot) { return cache.place(dot, counted); });
        QVERIFY(calls > 0 && calls < 40);
    }

    void theDeepestNestingIsLaidOut() {
        constexpr std::size_t depth = 1023;
        Diagram diagram;
        std::vector<BoxId> blocks{addBox(diagram, BoxKind::Block, {})};
        for (BoxId frame; blocks.size() <= depth;) {
            frame = addBox(diagram, BoxKind::Loop, frame);
            blocks.push_back(addBox(diagram, BoxKind::Block, frame));
            diagram.edges.push_back({blocks[blocks.size() - 2], blocks.back()});
        }
        const BoxId after = addBox(diagram, BoxKind::Block, {});
        diagram.edges.push_back({blocks.back(), after, EdgeKind::Break});
        diagram.edges.push_back({blocks.back(), blocks.front(), EdgeKind::Back});
        QCOMPARE(test::faultOf(diagram, layOut(diagram, {}, test::graphviz())), "");
    }

    void graphvizRefusingIsAnError() { QVERIFY_THROWS_EXCEPTION(Error, test::graphviz()("")); }
};

PHISCOPE_TEST_SUITE(LayoutTest)

} // namespace phiscope::graph

#include "layout_test.moc"
