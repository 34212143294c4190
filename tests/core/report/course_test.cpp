#include "core/base/dominance.h"
#include "core/marks/notes.h"
#include "core/quiz/question.h"
#include "core/spirv/assemble.h"
#include "core/spirv/listing.h"
#include "core/ssa/textbook.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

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
