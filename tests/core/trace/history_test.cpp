#include "core/explain/sentence.h"
#include "core/ir/printer.h"
#include "core/passes/passes.h"
#include "core/spirv/assemble.h"
#include "core/spirv/listing.h"
#include "core/trace/step_table.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>
#include <set>

namespace phiscope::trace {
namespace {

Options allPasses(bool keepHistory) {
    return {.passes = passes::parsePassList("all"), .keepHistory = keepHistory};
}

/// An example's name, or the seed of a random shader.
test::ModulePointer subject(const QString& name) {
    bool isSeed = false;
    const std::uint32_t seed = name.toUInt(&isSeed);
    return isSeed ? std::make_shared<spirv::Module>(spirv::assemble(test::randomShader(seed))) : test::example(name);
}

class StopAt : public Observer {
public:
    explicit StopAt(StepId goal) : goal_(goal) {}

    Action onStep(const Step& step, const Translation& state) override {
        kinds.push_back(step.kind);
        if (state.current != goal_) {
            return Action::Continue;
        }
        text = QString::fromStdString(ir::toText(state.ir));
        return Action::Stop;
    }

    std::vector<StepKind> kinds;
    QString text;

private:
    StepId goal_;
};

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT
private:
    static void addSubjects() {
        QTest::addColumn<QString>("name");
        for (const QString& name : test::exampleNames() + QStringList{"1", "2", "3", "4", "5", "6"}) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

private slots:
    void aSeekFindsWhatAFreshRunStoppedThereHas_data() { addSubjects(); }
    void aSeekFindsWhatAFreshRunStoppedThereHas() {
        QFETCH(QString, name);
        const auto module = subject(name);
        Translation recorded = translate(module, allPasses(true));
        std::mt19937 random(7);
        std::vector<StepId> goals = {StepId(0), recorded.history.lastStep()};
        for (const Phase& phase : recorded.history.phases) {
            for (int count = 0; count < 5; ++count) {
                goals.emplace_back(phase.first.index + random() % (phase.last.index - phase.first.index + 1));
            }
        }
        std::ranges::shuffle(goals, random);
        for (const StepId goal : goals) {
            StopAt observer(goal);
            const Translation fresh = translate(module, allPasses(false), &observer);
            QVERIFY(fresh.stopped);
            QCOMPARE(fresh.current.index, goal.index);
            QVERIFY(std::ranges::equal(observer.kinds, std::span(recorded.history.steps).first(goal.index + 1), {}, {},
                                       &Step::kind));
            QCOMPARE(QString::fromStdString(ir::toText(recorded.irAt(goal))), observer.text);
            recorded.seek(goal);
            QCOMPARE(QString::fromStdString(ir::toText(recorded.ir)), observer.text);
        }
    }

    void watchingChangesNothing_data() { addSubjects(); }
    void watchingChangesNothing() {
        QFETCH(QString, name);
        const auto module = subject(name);
        const Translation plain = translate(module, allPasses(false));
        QVERIFY(plain.history.steps.empty() && plain.history.edits.empty());
        QCOMPARE(ir::toText(plain.ir), ir::toText(translate(module, allPasses(true)).ir));
    }

    void everyStepHasASentence_data() { addSubjects(); }
    void everyStepHasASentence() {
        QFETCH(QString, name);
        Translation translation = translate(subject(name), allPasses(true));
        const spirv::Listing listing(*translation.spirv);
        for (StepId id(0); id; id = translation.history.stepInto(id, Direction::Forward)) {
            translation.seek(id);
            const std::string said = report::sentence(translation, listing, translation.history[id]).text();
            QVERIFY2(said.size() > 10 && said.find("  ") == std::string::npos, said.c_str());
        }
    }

    void aStepFillsOnlyTheFieldsThatItsRowExplains_data() { addSubjects(); }
    void aStepFillsOnlyTheFieldsThatItsRowExplains() {
        QFETCH(QString, name);
        for (const Step& step : translate(subject(name), allPasses(true)).history.steps) {
            const StepInfo& row = info(step.kind);
            const std::string kind(row.name);
            QVERIFY2(step.reason == 0 || !row.meanings.reason.empty(), kind.c_str());
            QVERIFY2(!step.construct || !row.meanings.construct.empty(), kind.c_str());
            QVERIFY2(!step.node || !row.meanings.node.empty(), kind.c_str());
            QVERIFY2(!step.asker || !row.meanings.asker.empty(), kind.c_str());
            QVERIFY2(!step.value || !row.meanings.value.empty(), kind.c_str());
            QVERIFY2(!step.other || !row.meanings.other.empty(), kind.c_str());
            QVERIFY2(step.detail == 0 || row.detail != Detail::None, kind.c_str());
        }
    }

    void eachKindHasANameOfItsOwnAndATypedDetail() {
        std::set<std::string_view> names;
        for (const StepInfo& row : stepTable()) {
            QVERIFY(names.insert(row.name).second);
            QCOMPARE(row.detail == Detail::None, row.meanings.detail.empty());
        }
        const Step jump{.kind = StepKind::Jump, .detail = 7};
        QCOMPARE(jump.branch().index, 7U);
        QVERIFY(!jump.symbol() && !jump.block() && !jump.function() && jump.count() == 0);
    }

    void nextDecisionPassesOverAllButDecisions() {
        const History history = translate(test::example("struct_phi.spvasm"), allPasses(true)).history;
        QVERIFY(history.decisionCount > 10 && history.decisionCount < history.stepCount);
        StepId before;
        for (StepId id(0); id; id = history.stepInto(id, Direction::Forward)) {
            QVERIFY(history.nextDecision(id, Direction::Backward) == before);
            before = history[id].isDecision ? id : before;
        }
        StepId after;
        for (StepId id = history.lastStep(); id; id = history.stepInto(id, Direction::Backward)) {
            QVERIFY(history.nextDecision(id, Direction::Forward) == after);
            after = history[id].isDecision ? id : after;
        }
    }

    void stepsNestAndCanBeWalkedBothWays() {
        const History history = translate(test::example("struct_phi.spvasm"), allPasses(true)).history;
        std::string phases;
        for (StepId id(0); id; id = history.stepOver(id, Direction::Forward)) {
            phases += history.phaseOf(id).name + " ";
        }
        QCOMPARE(phases, "read structure translate resolve inline promote fold cse dce backend ");

        for (StepId id(0); id; id = history.stepInto(id, Direction::Forward)) {
            const std::vector<StepId> children = history.children(id);
            for (std::size_t at = 0; at < children.size(); ++at) {
                const StepId behind = history.stepOver(id, Direction::Forward);
                QVERIFY(history.stepOver(children[at], Direction::Forward) ==
                        (at + 1 < children.size() ? children[at + 1] : behind));
                QVERIFY(history.stepOver(children[at], Direction::Backward) == (at > 0 ? children[at - 1] : id));
                QVERIFY(history.stepOut(children[at], Direction::Forward) == behind);
                QVERIFY(history.stepOut(children[at], Direction::Backward) == id);
            }
        }
    }
};

PHISCOPE_TEST_SUITE(HistoryTest)

} // namespace phiscope::trace

#include "history_test.moc"
