#include "core/explain/links.h"
#include "core/graph/picture.h"
#include "core/graph/rows.h"
#include "core/spirv/assemble.h"
#include "tests/core/graph/layout_checks.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <QTest>

namespace phiscope::graph {
namespace {

struct Drawn {
    explicit Drawn(const test::ModulePointer& module)
        : translation(translate(module, {.keepHistory = true})), finishedIr(translation.ir), links(translation),
          finished(std::make_shared<Finished>(Finished{translation.history, finishedIr, links})) {}

    /// At the translation's step.
    Request request(spirv::FunctionId function) const {
        const ir::NodeId node = finishedIr.functions()[function.index].node;
        Request made{translation.spirv, finished, Mode::Blocks, function,
                     stageAround(translation.history, finishedIr, node, translation.current)};
        made.folds.topic = topicOf(translation.history, translation.current);
        return made;
    }

    Translation translation;
    const ir::Module finishedIr;
    const report::Links links;
    const std::shared_ptr<const Finished> finished;
};

QStringList rowsOf(const Diagram& diagram, const ir::Module& module, BoxKind kind) {
    QStringList rows;
    for (const Box& box : diagram.boxes) {
        for (const Row& row : box.kind == kind ? box.rows : std::vector<Row>()) {
            rows << QString::fromStdString(printRow(module, row).text());
        }
    }
    return rows;
}

/// The first value that a diagram lacks, or the first compact line that names a value otherwise than the module does.
std::string firstUntruth(const Diagram& diagram, const ir::Module& module, ir::NodeId function) {
    for (const ir::NodeId block : module.blocksIn(function)) {
        for (const ir::ValueId value : module.instructions(block)) {
            if (!diagram.placeOf(value).box) {
                return "no place for value " + std::to_string(value.index);
            }
        }
    }
    for (const Box& box : diagram.boxes) {
        for (const Row& row : box.rows) {
            for (const text::Span& span : row.kind == RowKind::Compact ? row.text.spans() : std::vector<text::Span>()) {
                const auto* value = std::get_if<ir::ValueId>(&span.ref);
                if (value != nullptr && (!module.isPresent(*value) || module.resolve(*value) != *value)) {
                    return row.text.text() + " has a value that is not there";
                }
            }
        }
    }
    return {};
}

const char* const lightLoop = R"(
    layout(location = 0) in vec4 v; layout(location = 0) out vec4 o;
    layout(binding = 0) uniform U { vec4 lights[8]; int count; } u;
    void main() {
        vec4 sum = vec4(0);
        for (int i = 0; i < u.count; ++i) if (u.lights[i].w > 0.0) sum += u.lights[i] * max(dot(v, v), 0.0);
        o = sum;
    })";

} // namespace

class CompactGraphTest : public QObject {
    Q_OBJECT

private slots:
    void emptyBlocksAndTheLoopsTestMergeAway() {
        const Drawn drawn(test::compiled(lightLoop, "frag"));
        const Diagram diagram = Composer().diagramFor(drawn.request(spirv::FunctionId(0)));
        QCOMPARE(rowsOf(diagram, drawn.finishedIr, BoxKind::Loop), QStringList{"while i.1 < u.count"});
        QCOMPARE(rowsOf(diagram, drawn.finishedIr, BoxKind::If), QStringList{"if u.lights[i.1].w > 0.0"});
        const QStringList blocks = rowsOf(diagram, drawn.finishedIr, BoxKind::Block);
        QVERIFY(blocks.contains("sum.2 = sum.1 + u.lights[i.1] * max(dot(v, v), 0.0)"));
        QVERIFY(blocks.filter("else").filter(QRegularExpression("^b")).isEmpty() && blocks.filter("break").isEmpty());
        // The edge past the if still says what it brings.
        QVERIFY(rowsOf(diagram, drawn.finishedIr, BoxKind::Label).join(u'|').contains("false|sum.3 ← sum.1"));
    }

    void unfoldingEveryMarkGivesEachValueARow() {
        const Drawn drawn(test::compiled(lightLoop, "frag"));
        Request request = drawn.request(spirv::FunctionId(0));
        for (const Box& box : Composer().diagramFor(request).boxes) {
            for (const Row& row : box.rows) {
                if (row.isFolded && row.fold != text::Ref()) {
                    request.folds.toggle(row.fold);
                }
            }
        }
        const Diagram diagram = Composer().diagramFor(request);
        for (const ir::NodeId block : drawn.finishedIr.blocksIn(ir::Module::root())) {
            for (const ir::ValueId value : drawn.finishedIr.instructions(block)) {
                const Place place = diagram.placeOf(value);
                QVERIFY(diagram[place.box].rows[place.row].ref == text::Ref(value));
            }
        }
    }

    void overlaysKeepEveryBlock() {
        const Drawn drawn(test::compiled(lightLoop, "frag"));
        Request request = drawn.request(spirv::FunctionId(0));
        request.overlays.dominators = true;
        const Diagram diagram = Composer().diagramFor(request);
        for (const ir::NodeId block : drawn.finishedIr.blocksIn(ir::Module::root())) {
            QVERIFY(diagram[diagram.placeOf(block).box].ref == text::Ref(block));
        }
    }

    void eachStepIsShownTrulyAndInFull_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"ribbons.frag", "swap.spvasm", "struct_phi.spvasm", "skinning.vert"}) {
            QTest::newRow(name) << name;
        }
    }

    void eachStepIsShownTrulyAndInFull() {
        QFETCH(QString, name);
        Drawn drawn(test::example(name));
        const trace::History& history = drawn.translation.history;
        const ir::Module& module = drawn.translation.ir;
        Composer composer;
        for (trace::StepId step(0); step <= history.lastStep(); ++step.index) {
            drawn.translation.seek(step);
            const spirv::FunctionId function = history.functionOf(step);
            const ir::NodeId node = function ? module.functions()[function.index].node : ir::NodeId();
            if (!node || !module.isPresent(node)) {
                continue;
            }
            const Picture picture = composer.compose(drawn.request(function), test::graphviz());
            const Diagram& diagram = picture.diagram;
            QCOMPARE(firstUntruth(diagram, module, node), std::string());
            QCOMPARE(test::faultOf(diagram, picture.layout), std::string());
            if (const ir::ValueId value = history[step].value; value && module[value].block) {
                const Row& row = diagram[diagram.placeOf(value).box].rows[diagram.placeOf(value).row];
                QVERIFY(row.kind == RowKind::Instruction && row.ref == text::Ref(value));
            }
        }
    }

    void anyControlFlowIsLaidOutSoundly() {
        std::vector<test::ModulePointer> modules;
        std::ranges::transform(test::exampleNames(), std::back_inserter(modules), test::example);
        for (std::uint32_t seed = 0; seed < 25; ++seed) {
            modules.push_back(std::make_shared<spirv::Module>(spirv::assemble(test::randomShader(seed))));
        }
        Composer composer;
        for (const test::ModulePointer& module : modules) {
            const Drawn drawn(module);
            for (spirv::FunctionId function(0); function.index < module->functions().size(); ++function.index) {
                const Picture picture = composer.compose(drawn.request(function), test::graphviz());
                const ir::NodeId node = drawn.finishedIr.functions()[function.index].node;
                QCOMPARE(firstUntruth(picture.diagram, drawn.finishedIr, node), std::string());
                QCOMPARE(test::faultOf(picture.diagram, picture.layout), std::string());
                QCOMPARE(rowsOf(picture.diagram, drawn.finishedIr, BoxKind::Label).filter("← ?"), QStringList());
            }
        }
    }
};

PHISCOPE_TEST_SUITE(CompactGraphTest)

} // namespace phiscope::graph

#include "compact_graph_test.moc"
