#include "core/base/dominance.h"
#include "core/course/phase.h"
#include "core/marks/notes.h"
#include "core/quiz/question.h"
#include "core/spirv/assemble.h"
#include "core/spirv/listing.h"
#include "core/ssa/textbook.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

#include <set>

namespace phiscope::test {

class Course : public QObject {
    Q_OBJECT

    static std::vector<ModulePointer> shaders() {
        std::vector<ModulePointer> modules;
        std::ranges::transform(exampleNames(), std::back_inserter(modules), example);
        for (std::uint32_t seed = 1; seed <= 10; ++seed) {
            modules.push_back(std::make_shared<spirv::Module>(spirv::assemble(randomShader(seed))));
        }
        return modules;
    }

private slots:
    void findsTheFrontiersOfALoopAroundADiamond() {
        const std::vector<cf::FlowGraph::Edge> edges{{0, 1}, {1, 2}, {1, 3}, {2, 4}, {3, 4}, {4, 1}, {4, 5}};
        const cf::Dominance dominance(6, edges);
        const std::vector<std::vector<cf::Dominance::Node>> frontiers{{}, {1}, {4}, {4}, {1}, {}};
        for (cf::Dominance::Node node = 0; node < frontiers.size(); ++node) {
            QVERIFY(std::ranges::equal(dominance.frontier(node), frontiers[node]));
        }
        QCOMPARE(dominance.immediateDominator(4), 1U);
    }

    void theWalkKeepsOnlyLivePhisOfTheIteratedFrontier() {
        std::size_t kept = 0;
        std::size_t placed = 0;
        for (const ModulePointer& module : shaders()) {
            for (spirv::FunctionId function(0); function.index < module->functions().size(); ++function.index) {
                for (const spirv::LocalVariable& variable : spirv::localVariablesOf(*module, function)) {
                    const ssa::Textbook textbook = ssa::textbookOf(*module, variable);
                    for (const auto& [block, phi] : textbook.phis) {
                        QVERIFY(textbook.frontier.contains(block) && textbook.frontier.at(block));
                    }
                    kept += textbook.phis.size();
                    placed += textbook.frontier.size();
                }
            }
        }
        QVERIFY(kept > 50 && placed > kept);
    }

    void everyQuestionHasOneAnswerThatTheTraceProves() {
        std::map<report::Question::Kind, int> asked;
        for (const ModulePointer& module : shaders()) {
            Translation translation = translate(module, {.keepHistory = true});
            const spirv::Listing listing(*module);
            for (auto question = report::nextQuestion(translation, {}); question;
                 question = report::nextQuestion(translation, question->subject)) {
                translation.seek(question->askAt);
                const report::Prompt prompt = report::promptFor(translation, listing, *question);
                const auto isRight = [](const report::Choice& choice) { return !!choice.provedAt; };
                const auto rightOnes = std::ranges::count_if(prompt.choices, isRight);
                QVERIFY(rightOnes == 1 || (rightOnes > 1 && question->kind == report::Question::Kind::PhiBlock));
                for (const report::Choice& choice : prompt.choices) {
                    QVERIFY(isRight(choice) || !choice.why.empty());
                }
                const report::Choice& right = *std::ranges::find_if(prompt.choices, isRight);
                QVERIFY(right.provedAt > question->askAt);
                translation.seek(right.provedAt);
                QVERIFY(!report::explain(translation, listing, *question, right).empty());
                ++asked[question->kind];
            }
        }
        QCOMPARE(asked.size(), 3U);
    }

    void aWrongChoiceIsToldWhatIsTrueOfIt() {
        Translation translation = translate(compiled("layout(binding = 0) buffer B { int v[4]; }; void main() {"
                                                     "  int x = 1;"
                                                     "  if (v[0] > 0) { v[1] = 0; }"
                                                     "  if (v[1] > 0) { x = 2; } else { x = 3; }"
                                                     "  if (v[2] > 0) { v[3] = 0; }"
                                                     "  v[0] = x;"
                                                     "  if (v[3] > 0) { v[2] = 0; } }"),
                                            {.keepHistory = true});
        const spirv::Listing listing(*translation.spirv);
        const auto objectionsToFirst = [&](report::Question::Kind kind) {
            const report::Question question = report::nextQuestion(translation, {}, kind).value();
            translation.seek(question.askAt);
            QStringList objections;
            for (const report::Choice& choice : report::promptFor(translation, listing, question).choices) {
                objections << QString::fromStdString(choice.why.text());
            }
            return objections.join(u'\n');
        };
        using enum report::Question::Kind;
        for (const auto& [kind, objection] :
             {std::pair(Branch, "is in no switch."),
              {Branch, "Nothing is left to skip after"},
              {PhiBlock, "On every path back from b9, the walk has its answer before it gets to b3."},
              {PhiBlock, "Paths do meet at b9, but nothing stores to x after they part"},
              {PhiBlock, "No path leads from b12 to b9"},
              {Source, "x becomes 1 in b0, but does not stay so."},
              {Source, "x becomes 3 in b5, but no path leads from there to b4."}}) {
            QVERIFY2(objectionsToFirst(kind).contains(objection), qPrintable(objectionsToFirst(kind)));
        }
    }

    void anAlgorithmsStepsAreAsked() {
        using enum report::Question::Kind;
        const ModulePointer module = example("ribbons.frag");
        const spirv::Listing listing(*module);
        std::set<report::Question::Kind> asked;
        for (const char* name : {"pruned", "liveness", "reaching"}) {
            Translation translation =
                translate(module, {.keepHistory = true, .tools = {course::phaseFor(course::topicNamed(name))}});
            for (auto question = report::nextQuestion(translation, course::studyPhaseOf(translation.history)->first);
                 question; question = report::nextQuestion(translation, question->subject)) {
                translation.seek(question->askAt);
                const report::Prompt prompt = report::promptFor(translation, listing, *question);
                QCOMPARE(prompt.isSet, question->kind != Renaming);
                QVERIFY(std::ranges::count(prompt.choices, question->subject, &report::Choice::provedAt) > 0);
                QVERIFY(std::ranges::none_of(prompt.choices, [](const auto& choice) { return choice.why.empty(); }));
                asked.insert(question->kind);
            }
        }
        QVERIFY(asked == std::set({Frontier, Placement, Renaming, Live, Reaching}));
    }

    void aWrongLatticeValueIsToldWhyFromTheOperands() {
        Translation translation = translate(compiled("layout(binding = 0) buffer B { int v[2]; }; void main() {"
                                                     "  for (int i = 5; i < v[0]; i += 2) { v[1] = i; } }"),
                                            {.passes = {"promote", "sccp"}, .keepHistory = true});
        const spirv::Listing listing(*translation.spirv);
        QString told;
        constexpr auto lattice = report::Question::Kind::Lattice;
        for (auto question = report::nextQuestion(translation, {}, lattice); question;
             question = report::nextQuestion(translation, question->subject, lattice)) {
            translation.seek(question->askAt);
            const report::Prompt prompt = report::promptFor(translation, listing, *question);
            QCOMPARE(std::ranges::count(prompt.choices, question->subject, &report::Choice::provedAt), 1);
            told += QString::fromStdString(prompt.text.text() + "\n");
            for (const report::Choice& choice : prompt.choices) {
                told += QString::fromStdString(choice.text.text() + (choice.provedAt ? " is right" : ": ") +
                                               choice.why.text() + "\n");
            }
        }
        for (const char* part : {"1 is executable: b0 brings 5. What does it become?", "5 is right",
                                 "⊥: A phi is ⊥ only if an executable edge brings ⊥", "7 is right",
                                 "5: Where i.1 is 5, iadd does not give 5.",
                                 "7: Every executable edge would have to bring 7, but the one from b0 brings 5.",
                                 "⊤: A value only ever goes down", "7: i.1 is ⊥, and no other operand settles"}) {
            QVERIFY2(told.contains(QString::fromUtf8(part)), qPrintable(told));
        }
    }

    void everyAnchorLeadsBackToItsTarget() {
        const Translation translation = translate(example("ribbons.frag"), {.keepHistory = true});
        const report::Anchors anchors(translation);
        const auto checkAll = [&]<typename Id>(Id id, std::size_t count) {
            for (; id.index < count; ++id.index) {
                report::Target target;
                if constexpr (std::is_same_v<Id, trace::StepId>) {
                    target.step = id;
                } else {
                    target.ref = id;
                }
                QVERIFY(anchors.find({anchors.of(target)}) == target);
            }
        };
        checkAll(spirv::InstructionId(0), translation.spirv->instructions().size());
        checkAll(cf::NodeId(0), translation.tree.nodes.size());
        checkAll(cf::BranchId(0), translation.tree.branches.size());
        checkAll(ir::ValueId(0), translation.ir.valueCount());
        checkAll(ir::NodeId(1), translation.ir.nodeCount());
        checkAll(trace::StepId(0), translation.history.steps.size());
    }
};

PHISCOPE_TEST_SUITE(Course)

} // namespace phiscope::test

#include "course_test.moc"
