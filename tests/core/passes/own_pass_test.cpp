#include "core/dump/dump.h"
#include "core/emit/emit.h"
#include "core/explain/sentence.h"
#include "core/explain/state_text.h"
#include "core/ir/printer.h"
#include "core/passes/catalogue.h"
#include "core/passes/context.h"
#include "core/spirv/listing.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <QTest>

#include <stdexcept>

namespace phiscope::passes {
namespace {

test::ModulePointer doublingShader() {
    return test::moduleWith(R"(
        %twice = OpIMul %uint %x %u2
        %sum = OpIAdd %uint %twice %y
        %again = OpIAdd %uint %y %twice
        %all = OpIMul %uint %sum %again
        OpStore %out %all
        OpReturn)");
}

void addInsteadOfDoubling(Context& context) {
    context.forEachInstruction([&](ir::ValueId value) {
        const ir::Module& module = context.module();
        if (module[value].op == ir::Op::IMul && module[module.operands(value)[1]].op == ir::Op::Constant) {
            const ir::ValueId half = module.operands(value)[0];
            const ir::ValueId sum = context.builder().infer(ir::Op::IAdd, {half, half});
            context.replace(value, sum, {"Twice ", half, " is a sum."});
        }
    });
}

Translation translatedWith(std::function<void(Context&)> run, bool keepHistory = true, Observer* observer = nullptr) {
    return translate(doublingShader(),
                     {.passes = {"promote", "mine", "cse"},
                      .keepHistory = keepHistory,
                      .ownPasses = {{"mine", "Do my own thing", std::move(run)}}},
                     observer);
}

const trace::Phase& phaseCalled(const Translation& translation, std::string_view name) {
    return *std::ranges::find(translation.history.phases, name, &trace::Phase::name);
}

QString said(const Translation& translation, trace::StepId step) {
    return QString::fromStdString(
        report::sentence(translation, spirv::Listing(*translation.spirv), translation.history[step]).text());
}

QString irText(const ir::Module& module) {
    return QString::fromStdString(ir::toText(module));
}

/// Each row as its mark and its cells.
QString stateText(const Translation& translation, trace::StepId step) {
    const spirv::Listing listing(*translation.spirv);
    QStringList lines;
    for (const trace::StateTable* table : report::tablesAt(translation.history, step)) {
        const std::vector<trace::StateRow> rows = trace::rowsAt(*table, step);
        const report::StateLayout layout(translation, listing, *table, rows);
        for (const trace::StateRow& row : rows) {
            lines << QString::fromStdString(layout.line(row).text()).simplified();
        }
    }
    return lines.join("|");
}

class RewriteListener : public Observer {
public:
    Action onStep(const trace::Step& step, const Translation& state) override {
        if (step.kind == trace::StepKind::Rewrite) {
            heard += report::sentence(state, spirv::Listing(*state.spirv), step).text();
            if (throws) {
                throw std::domain_error("the observer's own");
            }
        }
        return Action::Continue;
    }

    std::string heard;
    bool throws = false;
};

} // namespace

class OwnPassTest : public QObject {
    Q_OBJECT
private slots:
    void narratesAndGoesBackwards() {
        Translation translation = translatedWith(addInsteadOfDoubling);
        QVERIFY(translation.diagnostics.empty());
        QCOMPARE(translation.options.ownPasses.size(), 1U);
        const trace::Phase phase = phaseCalled(translation, "mine");
        QVERIFY(phase.kind == trace::PhaseKind::Pass && phase.changedIr && !phase.wasRolledBack);
        QCOMPARE(said(translation, phase.first), "mine: Do my own thing.");
        QVERIFY2(said(translation, phase.last).contains(QRegularExpression(R"(^Twice \S+ is a sum\.$)")),
                 qPrintable(said(translation, phase.last)));

        const trace::Step step = translation.history[phase.last];
        QVERIFY(step.isDecision && step.instruction == translation.ir[step.other].origin);
        QVERIFY(!translation.ir.isPresent(step.value) && translation.ir.isPresent(step.other));
        translation.seek(phase.first);
        QVERIFY(translation.ir.isPresent(step.value) && !translation.ir.isPresent(step.other));
    }

    void anObserverHearsItWithoutHistory() {
        RewriteListener listener;
        translatedWith(addInsteadOfDoubling, false, &listener);
        QVERIFY(listener.heard.ends_with(" is a sum."));
        listener.throws = true;
        QVERIFY_THROWS_EXCEPTION(std::domain_error, translatedWith(addInsteadOfDoubling, false, &listener));
    }

    void aFailureIsRolledBack_data() {
        QTest::addColumn<QString>("complaint");
        QTest::addColumn<bool>("keepHistory");
        for (const char* complaint : {"out of ideas", "no std::exception", "ill-typed", "does not dominate"}) {
            QTest::addRow("%s, with history", complaint) << complaint << true;
            QTest::addRow("%s", complaint) << complaint << false;
        }
    }
    void aFailureIsRolledBack() {
        QFETCH(QString, complaint);
        QFETCH(bool, keepHistory);
        const auto spoil = [&](Context& context) {
            addInsteadOfDoubling(context);
            ir::Builder& builder = context.builder();
            context.forEachInstruction([&](ir::ValueId value) {
                if (context.module()[value].op != ir::Op::Store) {
                    return;
                }
                if (complaint == "does not dominate") {
                    builder.remove(context.module().operands(value)[1]);
                    return;
                }
                builder.split();
                builder.beginIf(builder.boolean(true));
                if (complaint == "ill-typed") {
                    builder.infer(ir::Op::FAdd, {builder.index(1), builder.boolean(true)});
                }
                if (complaint == "out of ideas") {
                    throw std::runtime_error("out of ideas");
                }
                throw 42; // NOLINT(hicpp-exception-baseclass)
            });
        };
        Translation translation = translatedWith(spoil, keepHistory);
        QCOMPARE(translation.diagnostics.size(), 1U);
        const QString message = QString::fromStdString(translation.diagnostics[0].message);
        QVERIFY2(message.contains("mine") && message.contains(complaint), qPrintable(message));
        const trace::Phase phase = phaseCalled(translation, "mine");
        QVERIFY(phase.wasRolledBack && phaseCalled(translation, "cse").changedIr);

        const Translation without = translatedWith([](Context& /*context*/) {});
        QCOMPARE(irText(translation.ir), irText(without.ir));
        QVERIFY(emitter::toSpirv(translation.ir).words.size() >= emitter::toSpirv(without.ir).words.size());
        if (keepHistory) {
            QVERIFY(said(translation, phase.last).startsWith("The IR is put back as it was, since "));
            const QString before = irText(translation.irAt(phase.first));
            QCOMPARE(irText(translation.irAt(phase.last)), before);
            QVERIFY(irText(translation.irAt(trace::StepId(phase.last.index - 1))) != before);
        }
    }

    void changesWithNoSentenceStayInTheirPhase() {
        const Translation translation = translatedWith([](Context& context) {
            context.forEachInstruction([&](ir::ValueId value) {
                if (context.module()[value].op == ir::Op::Store) {
                    context.builder().remove(value);
                }
            });
        });
        const trace::Phase phase = phaseCalled(translation, "mine");
        QVERIFY(translation.history[phase.last].kind == trace::StepKind::UntoldChanges);
        QVERIFY(!irText(translation.irAt(phase.last)).contains("store"));
    }

    void analysesLastUntilAChange() {
        bool wasKept = false;
        bool wasRenewed = false;
        translatedWith([&](Context& context) {
            const ir::NodeId function = context.module().entryPoints[0].function;
            const auto uses = context.uses(function);
            wasKept = context.uses(function) == uses;
            addInsteadOfDoubling(context);
            wasRenewed = context.uses(function)->all().size() == uses->all().size() + 1;
        });
        QVERIFY(wasKept && wasRenewed);
    }

    void aToolNarratesBeforeTheBackend() {
        const Definition tool{"count", "Count the functions", [](Context& context) {
                                  context.forEachFunction([&](ir::NodeId function) {
                                      context.narrate({function, " is ", trace::Code{"@main"}, "."});
                                  });
                              }};
        const Translation translation = translate(doublingShader(), {.keepHistory = true, .tools = {tool}});
        const auto& phases = translation.history.phases;
        QVERIFY(phases.back().kind == trace::PhaseKind::Backend && phases.end()[-2].kind == trace::PhaseKind::Tool);
        QCOMPARE(said(translation, phases.end()[-2].last), "main is @main.");
    }

    void namesAreChecked() {
        for (const char* name : {"", "dce", "all", "backend", "two words", "a,b"}) {
            const std::vector<Definition> own = {{name, "", addInsteadOfDoubling}};
            QVERIFY_THROWS_EXCEPTION(Error, Catalogue{own});
        }
        const std::vector<Definition> own = {{"mine", "", addInsteadOfDoubling}};
        const Catalogue catalogue(own);
        using Names = std::vector<std::string>;
        QCOMPARE(catalogue.parseList("all"), (Names{"inline", "promote", "fold", "cse", "mine", "dce"}));
        QCOMPARE(catalogue.withOwn({"promote", "dce"}), (Names{"promote", "mine", "dce"}));
        QCOMPARE(catalogue.withOwn({"mine", "fold"}), (Names{"mine", "fold"}));
        QCOMPARE(catalogue.withoutOwn({"mine", "fold"}), (Names{"fold"}));
    }

    void stateIsShownAsItWasAtEachStep() {
        const Translation translation = translatedWith([](Context& context) {
            trace::StateWriter lattice(context.recorder(), "Lattice", {"name", "level"});
            lattice.set(1, {"a", "top"});
            lattice.set(2, {"b", "top"});
            context.narrate({"Nothing is known yet."});
            lattice.set(1, {"a", "1"});
            lattice.set(1, {"a", "2"});
            lattice.set(3, {"c", "top"});
            lattice.erase(3);
            context.narrate({"a is a constant."});
            lattice.erase(1);
            lattice.set(1, {"a", "bottom"});
            context.narrate({"a goes to the back."});
            context.narrate({"Nothing changes."});
            lattice.set(2, {"b", "never seen"});
        });
        const std::uint32_t first = phaseCalled(translation, "mine").first.index;
        const QStringList expected = {"", "+ a top|+ b top", "~ a 2|b top", "- a 2|b top|+ a bottom", "b top|a bottom",
                                      ""};
        for (std::uint32_t offset = 0; offset < expected.size(); ++offset) {
            QCOMPARE(stateText(translation, trace::StepId(first + offset)), expected[offset]);
        }
    }

    void cseShowsItsTableInBothDumps() {
        Translation translation = translate(doublingShader(), {.passes = {"cse"}, .keepHistory = true});
        QVERIFY(report::dumpText(translation).find("State") == std::string::npos);
        const trace::StepId reuse = phaseCalled(translation, "cse").last;
        translation.seek(reuse);
        const std::string earlier =
            ir::printInstruction(translation.ir, translation.history[reuse].other, false).text();
        const std::string text = report::dumpText(translation, {.views = {false, false, false, false}});
        QVERIFY2(text.find("Values computed so far") != std::string::npos &&
                     text.find("; + " + earlier) != std::string::npos,
                 text.c_str());
        QVERIFY(report::dumpJson(translation).find("added\",\"cells\":[\"" + earlier) != std::string::npos);
    }
};

PHISCOPE_TEST_SUITE(OwnPassTest)

} // namespace phiscope::passes

#include "own_pass_test.moc"
