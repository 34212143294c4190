#include "core/explain/links.h"
#include "core/graph/navigation.h"
#include "core/graph/trail.h"
#include "core/ir/cfg.h"
#include "core/source/glsl.h"
#include "core/spirv/assemble.h"
#include "core/spirv/listing.h"
#include "tests/core/graph/layout_checks.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

#include <set>

namespace phiscope::graph {
namespace {

using Module = std::shared_ptr<const spirv::Module>;

Module assembled(const std::string& text) {
    return std::make_shared<spirv::Module>(spirv::assemble(text));
}

Module compiled(const std::string& text, const std::string& name) {
    return std::make_shared<spirv::Module>(source::compileGlsl(text, name).words);
}

Module fragment(const std::string& body) {
    return compiled("#version 450\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 o;\n"
                    "layout(binding = 0) uniform U { vec4 table[8]; mat4 m; } u;\nvoid main() {" +
                        body + "}",
                    "a.frag");
}

Module example(const QString& name) {
    QFile file(":/examples/" + name);
    const std::string text = file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
    return name.endsWith(".spvasm") ? assembled(text) : compiled(text, name.toStdString());
}

struct Subject {
    explicit Subject(const Module& module, std::vector<std::string> passes = {"promote", "dce"})
        : translation(translate(module, {.passes = std::move(passes), .keepHistory = true})), links(translation),
          finished(std::make_shared<Finished>(Finished{translation.history, translation.ir, links})) {}

    Request request(Mode mode, trace::StepId step = {}, std::size_t function = 0) const {
        const ir::NodeId node = translation.ir.functions()[function].node;
        return {translation.spirv, finished, mode, spirv::FunctionId(function),
                stageAround(translation.history, translation.ir, node, step ? step : translation.history.lastStep())};
    }

    /// Every row of the boxes of one kind, as it reads at the end.
    QStringList rows(const Picture& picture, BoxKind kind) const {
        QStringList found;
        for (const Box& box : picture.diagram.boxes) {
            for (const Row& row : box.kind == kind ? box.rows : std::vector<Row>()) {
                found << QString::fromStdString(printRow(translation.ir, row).text());
            }
        }
        return found;
    }

    const Translation translation;
    const report::Links links;
    const std::shared_ptr<const Finished> finished;
};

Picture compose(const Request& request) {
    return Composer().compose(request, test::graphviz());
}

std::string faultOf(const Picture& picture) {
    return test::faultOf(picture.diagram, picture.layout);
}

/// The first thing that the IR has at a step and the picture for that step does not show.
std::string missingFrom(const Picture& picture, const ir::Module& module, ir::NodeId function) {
    for (const ir::NodeId block : module.blocksIn(function)) {
        for (const ir::ValueId value : module.instructions(block)) {
            const Place place = picture.diagram.placeOf(value);
            if (!place.box || place.box != picture.diagram.placeOf(block).box) {
                return "value " + std::to_string(value.index);
            }
        }
    }
    return {};
}

const char* const brokenModule = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    %void = OpTypeVoid
    %int = OpTypeInt 32 1
    %bool = OpTypeBool
    %yes = OpConstantTrue %bool
    %one = OpConstant %int 1
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpSelectionMerge %end None
    OpSwitch %one %end -1 %left 2 %right 3 %right
    %left = OpLabel
    OpBranchConditional %yes %right %one
    %right = OpLabel
    OpLoopMerge %entry %right None
    OpBranchConditional %yes %left %right
    %lost = OpLabel
    OpBranch %entry
    %end = OpLabel
    OpReturn
    OpFunctionEnd
)";

const std::string hostileName = "<TD PORT=\"p\">\"];a->b;{|}\\N&amp;";

} // namespace

class PictureTest : public QObject {
    Q_OBJECT

private slots:
    void examplesAreSoundInEveryModeAndStage_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : QDir(":/examples").entryList({"*.frag", "*.vert", "*.comp", "*.spvasm"})) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void examplesAreSoundInEveryModeAndStage() {
        QFETCH(QString, name);
        const Subject subject(example(name));
        Composer composer;
        for (std::size_t function = 0; function < subject.translation.ir.functions().size(); ++function) {
            Request input = subject.request(Mode::Input, {}, function);
            QCOMPARE(faultOf(composer.compose(input, test::graphviz())), "");
            input.withStructure = true;
            QCOMPARE(faultOf(composer.compose(input, test::graphviz())), "");
            for (const trace::Phase& phase : subject.translation.history.phases) {
                for (const Mode mode :
                     phase.changedIr ? std::vector{Mode::Blocks, Mode::Values} : std::vector<Mode>()) {
                    QCOMPARE(faultOf(composer.compose(subject.request(mode, phase.first, function), test::graphviz())),
                             "");
                }
            }
        }
    }

    void aStageHasRoomForEveryStepInIt() {
        const Subject subject(example("ribbons.frag"));
        const trace::History& history = subject.translation.history;
        const ir::NodeId function = subject.translation.ir.functions()[0].node;
        ir::Module module = subject.translation.irAt(trace::StepId(0));
        Picture picture;
        std::size_t layouts = 0;
        for (trace::StepId step(1); step <= history.lastStep(); ++step.index) {
            history.seek(module, trace::StepId(step.index - 1), step);
            if (module.isPresent(function) && !picture.request.stage.contains(step)) {
                picture = compose(subject.request(Mode::Blocks, step));
                ++layouts;
            }
            QCOMPARE(missingFrom(picture, module, function), "");
        }
        QVERIFY(layouts >= 3 && layouts <= history.phases.size());
    }

    void blocksShowFramesReasonsAndPhiSources() {
        const Subject subject(fragment("float x = 1.0; for (int i = 0; i < 3; i++) {"
                                       "switch (i) { case 0: if (v.x > 0.0) break; x = 2.0; } } o = vec4(x);"));
        const Picture picture = compose(subject.request(Mode::Blocks));
        QCOMPARE(subject.rows(picture, BoxKind::Loop), QStringList{"loop"});
        QVERIFY(subject.rows(picture, BoxKind::OneTripLoop).value(0).contains("one trip"));
        const QStringList labels = subject.rows(picture, BoxKind::Label);
        QVERIFY(labels.contains("true") && labels.contains("false"));
        QCOMPARE(labels.count("repeat"), 1);
        QCOMPARE(labels.filter(QRegularExpression("^x\\.\\d+ ← 2")).size(), 1);
    }

    void aFoldedConstructIsOneBoxThatStandsForItsContents() {
        const Subject subject(example("ribbons.frag"));
        Request request = subject.request(Mode::Blocks);
        const Picture open = compose(request);
        const text::Ref loop = std::ranges::find(open.diagram.boxes, BoxKind::Loop, &Box::kind)->ref;
        request.folds.toggle(loop);
        const Picture folded = compose(request);
        QCOMPARE(faultOf(folded), "");
        QCOMPARE(folded.diagram.boxes.size(), 3U);
        QCOMPARE(folded.diagram.edges.size(), 2U);
        for (const ir::NodeId block : subject.translation.ir.blocksIn(std::get<ir::NodeId>(loop))) {
            QCOMPARE(folded.diagram.placeOf(block).box, folded.diagram.placeOf(loop).box);
        }
    }

    void valuesKeepConstantsAndChainsInline() {
        const Subject subject(fragment("o = u.table[int(v.x)] * 0.5;"));
        const Picture picture = compose(subject.request(Mode::Values));
        const QStringList rows = subject.rows(picture, BoxKind::Value);
        QCOMPARE(rows.filter("access").size(), 0);
        QCOMPARE(rows.filter("0.5").size(), 1);
        // The index leads to the load: v.x, f2i, the load, the product, the store.
        QCOMPARE(picture.diagram.edges.size(), 4U);
        QCOMPARE(subject.rows(picture, BoxKind::Effect).size(), 1);
    }

    void aFormulaIsOneBoxUntilItIsUnfolded() {
        const Subject subject(fragment("o = smoothstep(vec4(0.25), vec4(0.75), v);"));
        for (const Mode mode : {Mode::Blocks, Mode::Values}) {
            const BoxKind kind = mode == Mode::Blocks ? BoxKind::Block : BoxKind::Value;
            Request request = subject.request(mode);
            const Picture folded = compose(request);
            QCOMPARE(subject.rows(folded, kind).filter(QRegularExpression("SmoothStep .*0.25.*0.75.*, v$")).size(), 1);
            for (const Box& box : folded.diagram.boxes) {
                for (const Row& row : box.rows) {
                    if (row.isFolded) {
                        request.folds.toggle(row.fold);
                    }
                }
            }
            const QStringList unfolded = subject.rows(compose(request), kind);
            QVERIFY(unfolded.filter("SmoothStep").isEmpty());
            QVERIFY(unfolded.size() > subject.rows(folded, kind).size() + 2);
        }
    }

    void aLargeFunctionShowsANeighbourhoodThatGrows() {
        std::string body = "vec4 x = v;";
        for (std::size_t at = 0; at < mostValuesShownWhole; ++at) {
            body += "x = sin(x) * v;";
        }
        const Subject subject(fragment(body + "o = x;"));
        Request request = subject.request(Mode::Values);
        const Picture first = compose(request);
        QCOMPARE(faultOf(first), "");
        QVERIFY(first.diagram.omitted > 2 * mostValuesShownWhole);
        const auto stub = std::ranges::find(first.diagram.boxes, BoxKind::More, &Box::kind);
        QVERIFY(stub != first.diagram.boxes.end());
        request.neighbourhood.grown.push_back(stub->ref);
        const Picture grown = compose(request);
        QVERIFY(grown.diagram.omitted < first.diagram.omitted);
        for (const Box& box : first.diagram.boxes) {
            QVERIFY(box.kind == BoxKind::Group || grown.diagram.placeOf(box.ref).box);
        }
    }

    void theInputOfABrokenModuleIsDrawn() {
        const Module module = assembled(brokenModule);
        const Picture picture = compose({.module = module, .function = spirv::FunctionId(0), .withStructure = true});
        QCOMPARE(faultOf(picture), "");
        std::multiset<std::string> labels;
        for (const Edge& edge : picture.diagram.edges) {
            labels.insert(edge.label ? picture.diagram[edge.label].rows[0].text.text() : "");
        }
        QCOMPARE(labels, (std::multiset<std::string>{"", "case -1", "case 2, 3", "default", "false", "merge", "merge",
                                                     "true", "true"}));
        QCOMPARE(std::ranges::count(picture.diagram.boxes, true, &Box::isUnreachable), 1);
    }

    void faultsAreDrawnOnTheInput_data() {
        QTest::addColumn<QString>("inLeft");
        QTest::addColumn<QString>("inEnd");
        QTest::addColumn<QStringList>("marked");
        const QString on = "OpBranch %end";
        QTest::newRow("none") << on << "%p = OpPhi %int %one %left %one %head" << QStringList();
        QTest::newRow("missing parent") << on << "%p = OpPhi %int %one %left" << QStringList{"%head -> %end"};
        QTest::newRow("doubled parent") << on << "%p = OpPhi %int %one %left %one %head %one %left"
                                        << QStringList{"%left -> %end"};
        QTest::newRow("wrong parent") << on << "%p = OpPhi %int %one %left %one %entry"
                                      << QStringList{"%entry .. %end", "%head -> %end"};
        QTest::newRow("undominated use") << "%x = OpIAdd %int %one %one\n" + on << "%y = OpIAdd %int %x %one"
                                         << QStringList{"%head -> %end", "%left .. %end"};
        QTest::newRow("illegal exit") << "OpBranch %last" << "" << QStringList{"%left -> %last"};
    }

    void faultsAreDrawnOnTheInput() {
        QFETCH(QString, inLeft);
        QFETCH(QString, inEnd);
        QFETCH(QStringList, marked);
        std::string text = brokenModule;
        text.erase(text.find("OpSelectionMerge"));
        const Module module = assembled(text +
                                        "OpBranch %head\n%head = OpLabel\nOpSelectionMerge %end None\n"
                                        "OpBranchConditional %yes %left %end\n%left = OpLabel\n" +
                                        inLeft.toStdString() + "\n%end = OpLabel\n" + inEnd.toStdString() +
                                        "\nOpBranch %last\n%last = OpLabel\nOpReturn\nOpFunctionEnd");
        const auto faults = std::make_shared<std::vector<cf::Fault>>(cf::findFaults(*module, spirv::Listing(*module)));
        const Picture picture = compose({.module = module, .function = spirv::FunctionId(0), .faults = faults});
        QCOMPARE(faultOf(picture), "");
        const auto nameOf = [&](BoxId box) {
            return QString::fromStdString(picture.diagram[box].rows[0].text.text()).section(' ', 0, 0);
        };
        QStringList found;
        for (const Edge& edge : picture.diagram.edges) {
            if (edge.kind == EdgeKind::Fault || edge.kind == EdgeKind::Claim) {
                found << nameOf(edge.from) + (edge.isTaken() ? " -> " : " .. ") + nameOf(edge.to);
                QVERIFY(picture.diagram[edge.label].isFaulty);
            }
        }
        found.sort();
        QCOMPARE(found, marked);
        for (const cf::Fault& fault : *faults) {
            const Place place = picture.diagram.placeOf(fault.instruction);
            QVERIFY(picture.diagram[place.box].rows.at(place.row + 1).text.text().starts_with("✗"));
        }
        QVERIFY(faults->empty() || startOf(picture) == picture.diagram.placeOf(faults->front().instruction));
    }

    void namesStayTextAndNeverReachGraphviz() {
        std::string text = brokenModule;
        std::string escaped;
        for (const char character : hostileName) {
            escaped += std::string(character == '"' || character == '\\' ? "\\" : "") + character;
        }
        text.replace(text.find("%void ="), 0, "OpName %sum \"" + escaped + "\"\n");
        text.erase(text.find("OpSelectionMerge"));
        text += "%sum = OpIAdd %int %one %one\n%a = OpIAdd %int %sum %one\n%b = OpIMul %int %sum "
                "%one\nOpReturn\nOpFunctionEnd";
        const Subject subject(assembled(text), {});
        std::string sent;
        const Picture picture = Composer().compose(subject.request(Mode::Values), [&](const std::string& dot) {
            sent += dot;
            return test::graphviz()(dot);
        });
        QVERIFY(subject.rows(picture, BoxKind::Value).contains(QString::fromStdString(hostileName) + ": int"));
        QVERIFY(!sent.empty() && sent.find("amp") == std::string::npos);
    }

    void theTrailIsAPathOfRealEdgesAndKnowsNoAnswerEarly() {
        const Subject subject(example("ribbons.frag"));
        const trace::History& history = subject.translation.history;
        const ir::Cfg cfg(subject.translation.ir, subject.translation.ir.functions()[0].node);
        int edges = 0;
        for (trace::StepId id(0); id <= history.lastStep(); ++id.index) {
            const trace::Step& step = history[id];
            const Trail trail = trailAt(history, id);
            QCOMPARE(trail.at, step.isWalk() ? step.node : ir::NodeId());
            const Trail::Visit* deepest = nullptr;
            for (const Trail::Visit& visit : trail.visits) {
                if (visit.asker && !visit.isSkip) {
                    QCOMPARE(std::ranges::count(cfg.predecessors(visit.asker), visit.block), 1);
                    ++edges;
                }
                QVERIFY(!visit.isOpen || deepest == nullptr || visit.asker == deepest->block);
                deepest = visit.isOpen ? &visit : deepest;
            }
            if (step.isWalk()) {
                QVERIFY(deepest != nullptr);
                QCOMPARE(deepest->block, step.node);
                QCOMPARE(deepest->answer, history.lastInside(id) == id ? step.value : ir::ValueId());
            }
        }
        QVERIFY(edges > 20);
    }

    void arrowsReachEveryBlock() {
        const Subject subject(example("ribbons.frag"));
        const Picture picture = compose(subject.request(Mode::Blocks));
        std::set<Place> reached;
        for (std::vector<Place> pending{startOf(picture)}; !pending.empty();) {
            const Place place = pending.back();
            pending.pop_back();
            if (place.box && reached.insert(place).second) {
                const Rect row = picture.layout.rowRect(place);
                QCOMPARE(placeAt(picture, {row.x + 1, row.y + 1}), place);
                for (const Heading heading : {Heading::Up, Heading::Down, Heading::Left, Heading::Right}) {
                    pending.push_back(neighbourOf(picture, place, heading));
                }
            }
        }
        for (BoxId id(0); id.index < picture.diagram.boxes.size(); ++id.index) {
            QVERIFY(picture.diagram[id].kind != BoxKind::Block || reached.contains({id, 0}));
        }
    }
};

PHISCOPE_TEST_SUITE(PictureTest)

} // namespace phiscope::graph

#include "picture_test.moc"
