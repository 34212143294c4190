#include "core/base/dominance.h"
#include "core/course/construction.h"
#include "core/course/dataflow.h"
#include "core/course/phase.h"
#include "core/course/read.h"
#include "core/course/walk.h"
#include "core/ir/printer.h"
#include "core/source/tac/tac.h"
#include "core/workbench/study.h"
#include "tests/support/random_flow.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

#include <fmt/ranges.h>
#include <set>

namespace phiscope::course::test {
namespace {

using Lists = std::map<std::string, std::string>;

/// Figure 5 of Cytron, Ferrante, Rosen, Wegman and Zadeck, "Efficiently Computing Static Single Assignment Form and the
/// Control Dependence Graph", TOPLAS 13(4), 1991. Their graph has an edge from Entry to Exit.
constexpr std::string_view cytronsExample = R"(
Entry: if never goto Exit
B1:  I = 1; J = 1; K = 1; L = 1
B2:  if P goto B3 else goto B7
B3:  J = I
     if Q goto B4 else goto B5
B4:  L = 2; goto B6
B5:  L = 3
B6:  K = K + 1; goto B8
B7:  K = K + 2
B8:  print I; print J; print K; print L
B9:  if R goto B10 else goto B11
B10: L = L + 4
B11: if S goto B12 else goto B9
B12: I = I + 6
     if T goto Exit else goto B2
Exit: return
)";

constexpr std::string_view lostCopy = R"(
B0: x = 1
B1: y = x
    x = x + 1
    if x < 5 goto B1
B2: return y
)";

constexpr std::string_view swapProblem = R"(
B0: a = 1; b = 2; i = 0
B1: if i >= 3 goto B3
B2: t = a; a = b; b = t; i = i + 1
    goto B1
B3: return a * 10 + b
)";

Translation fromTac(std::string_view text, std::vector<passes::Definition> tools = {}) {
    source::Compiled compiled = source::compileTac(text, "test.tac");
    if (compiled.words.empty()) {
        throw Error(compiled.diagnostics.front().message);
    }
    return translate(std::make_shared<spirv::Module>(std::move(compiled.words)),
                     {.keepHistory = true, .tools = std::move(tools)});
}

Program programOf(const Translation& translation) {
    return readProgram(*translation.spirv, translation.findFunction("main"), Numbering(translation.ir));
}

Study studied(std::string_view text, const Topic& topic) {
    const Translation translation = fromTac(text);
    return study(programOf(translation), topic);
}

workbench::Proof proofOf(std::string_view text, const Topic& topic) {
    const auto findings = std::make_shared<workbench::Findings>();
    fromTac(text, {workbench::studyPhase(topic, {}, findings)});
    return findings->proof.value_or(workbench::Proof());
}

/// By block, the variables that have a phi there.
Lists phisOf(const Program& program) {
    Lists lists;
    for (const BlockId block : program.allBlocks()) {
        std::set<std::string> variables;
        for (const StatementId phi : program.phisOf(block)) {
            variables.insert(program[program[program[phi].target].variable].text);
        }
        if (!variables.empty()) {
            lists[program[block].name] = fmt::to_string(fmt::join(variables, " "));
        }
    }
    return lists;
}

/// Each assignment makes a new value, and the entry sets every variable. Back edges go to dominators unless
/// `isTangled`, and then `fuel` ends every run.
std::string randomCode(std::uint32_t seed, bool isTangled) {
    phiscope::test::Dice dice(seed);
    const std::size_t count = 3 + dice.below(14);
    std::vector<std::vector<std::size_t>> targets(count);
    std::vector<cf::FlowGraph::Edge> forward;
    for (std::size_t block = 1; block < count; ++block) {
        for (std::size_t entries = 1 + dice.below(2); entries > 0; --entries) {
            const std::size_t from = block - 1 - dice.below(std::min<std::size_t>(block, 4));
            targets[from].push_back(block);
            forward.push_back({static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(block)});
        }
    }
    const cf::Dominance dominance(count, forward);
    const auto variable = [&] { return dice.pick(std::string_view("abcde")); };
    std::string code = "a = 1; b = 2; c = 3; d = 4; e = 5; fuel = 40\n";
    for (std::size_t block = 0; block < count; ++block) {
        auto head = static_cast<cf::Dominance::Node>(isTangled ? dice.below(count) : block);
        while (!isTangled && head != 0 && dice.oneIn(2)) {
            head = dominance.immediateDominator(head);
        }
        if (dice.oneIn(3)) {
            targets[block].push_back(head);
        }
        code += fmt::format("B{}: {}\n", block, isTangled ? "fuel = fuel - 1; if fuel < 0 goto done" : "");
        for (std::size_t statements = dice.below(3); statements > 0; --statements) {
            const std::array<char, 3> names{variable(), variable(), variable()};
            code += isTangled && dice.oneIn(2) ? fmt::format("{} = {}\n", names[0], names[1])
                                               : fmt::format("{} = {} + {} * 3\n", names[0], names[1], names[2]);
        }
        for (std::size_t at = 0; at + 1 < targets[block].size(); ++at) {
            code += fmt::format("if {} & 2 goto B{}\n", variable(), targets[block][at]);
        }
        code += targets[block].empty() ? "goto done\n" : fmt::format("goto B{}\n", targets[block].back());
    }
    return code + "done: return a + 3 * b, c\n";
}

} // namespace

class Algorithms : public QObject {
    Q_OBJECT

private slots:
    void cytronsExampleHasItsPublishedFrontiers() {
        const Translation translation = fromTac(cytronsExample);
        Program program = programOf(translation);
        Telling quiet(program);
        Table table(quiet, "", {});
        const DominatorTree tree = findDominators(quiet, table);
        Lists frontiers;
        for (const BlockId block : program.allBlocks()) {
            frontiers[program[block].name] = quiet.setText(tree.frontiers[block.index]);
        }
        const Lists figure9{{"Entry", "∅"},           {"B1", "{Exit}"}, {"B2", "{B2, Exit}"},
                            {"B3", "{B8}"},           {"B4", "{B6}"},   {"B5", "{B6}"},
                            {"B6", "{B8}"},           {"B7", "{B8}"},   {"B8", "{B2, Exit}"},
                            {"B9", "{B2, B9, Exit}"}, {"B10", "{B11}"}, {"B11", "{B2, B9, Exit}"},
                            {"B12", "{B2, Exit}"},    {"Exit", "∅"}};
        QCOMPARE(frontiers, figure9);
    }

    void cytronsExampleHasItsPublishedPhis() {
        Lists minimal = phisOf(studied(cytronsExample, {Algorithm::Minimal}).program);
        // The figure shows the program's text, in which Exit has no place.
        QCOMPARE(minimal.extract("Exit").mapped(), "I J K L");
        const Lists figure6{{"B2", "I J K L"}, {"B6", "L"}, {"B8", "J K L"}, {"B9", "L"}, {"B11", "L"}};
        QCOMPARE(minimal, figure6);
        QCOMPARE(phisOf(studied(cytronsExample, {Algorithm::Pruned}).program), figure6);
    }

    void eachPruningLeavesFewerPhis() {
        constexpr std::string_view code = R"(
            B0: crossing = 0; live = 0; if n goto B3
            B1: local = n + 1; crossing = local * 2; live = 1
            B2: live = crossing
            B3: return live)";
        QCOMPARE(phisOf(studied(code, {Algorithm::Minimal}).program).at("B3"), "crossing live local");
        QCOMPARE(phisOf(studied(code, {Algorithm::SemiPruned}).program).at("B3"), "crossing live");
        QCOMPARE(phisOf(studied(code, {Algorithm::Pruned}).program).at("B3"), "live");
    }

    void prunedCytronAndBraunPlaceTheSamePhisOnReducibleGraphs() {
        std::size_t joins = 0;
        for (std::uint32_t seed = 1; seed <= 300; ++seed) {
            const Translation translation = fromTac(randomCode(seed, false));
            const Program program = programOf(translation);
            const Lists byFrontiers = phisOf(study(program, {Algorithm::Pruned}).program);
            QVERIFY2(phisOf(study(program, {Algorithm::Braun}).program) == byFrontiers,
                     randomCode(seed, false).c_str());
            joins += byFrontiers.size();
        }
        QVERIFY(joins > 600);
    }

    void rewrittenCodeOfAnyControlFlowGivesTheSameResult() {
        for (std::uint32_t seed = 1; seed <= 8; ++seed) {
            for (const char* name : {"cytron", "braun", "leave-ssa", "allocate:2", "allocate:3", "allocate:5"}) {
                const workbench::Proof proof = proofOf(randomCode(seed, true), topicNamed(name));
                QVERIFY2(proof.verdict == workbench::Proof::Verdict::Same, proof.sentence.c_str());
            }
        }
    }

    void versionsHaveTheNumbersOfTheIr() {
        const Translation translation = fromTac("B0: i = 1\nB1: i = i + n\n if i < 100 goto B1\nB2: return i\n");
        const std::string ir = ir::toText(translation.ir, ir::Module::root());
        QVERIFY2(ir.find("i.1: int = phi") != std::string::npos &&
                     ir.find("i.2: int = iadd i.1, n.1") != std::string::npos,
                 ir.c_str());
        for (const Algorithm algorithm : {Algorithm::Pruned, Algorithm::Braun}) {
            QCOMPARE(toText(study(programOf(translation), {algorithm}).program), "B0:\n"
                                                                                 "    n.1 = input\n"
                                                                                 "    i.0 = 1\n"
                                                                                 "    goto B1\n"
                                                                                 "B1:\n"
                                                                                 "    i.1 = φ(i.0, i.2)\n"
                                                                                 "    i.2 = i.1 + n.1\n"
                                                                                 "    if i.2 < 100 goto B1 else B2\n"
                                                                                 "B2:\n"
                                                                                 "    return i.2\n");
        }
    }

    void livenessAndReachingDefinitionsComeToTheirFixedPoints() {
        const Translation translation = fromTac(swapProblem);
        Program program = programOf(translation);
        Telling quiet(program);
        const LiveSets live = findLiveness(quiet);
        const std::vector<std::vector<StatementId>> reaching = findReachingDefinitions(quiet);
        Lists liveIn;
        std::map<std::string, std::size_t> definitions;
        for (const BlockId block : program.allBlocks()) {
            liveIn[program[block].name] = quiet.setText(live.in[block.index]);
            definitions[program[block].name] = reaching[block.index].size();
        }
        QCOMPARE(liveIn, Lists({{"B0", "∅"}, {"B1", "{a, b, i}"}, {"B2", "{a, b, i}"}, {"B3", "{a, b}"}}));
        QCOMPARE(definitions, (std::map<std::string, std::size_t>{{"B0", 0}, {"B1", 7}, {"B2", 7}, {"B3", 7}}));
    }

    void naiveCopiesFailWhereTheRightOnesDoNot() {
        const auto wrongOnes = [](std::string_view code) {
            const Program program = studied(code, {Algorithm::NaiveCopies}).program;
            return std::ranges::count(program.statements, true, &Statement::isWrong);
        };
        QCOMPARE(wrongOnes(lostCopy), 1);
        QCOMPARE(wrongOnes(swapProblem), 1);
        QCOMPARE(wrongOnes("B0: i = 0\nB1: i = i + 1; if i < 9 goto B1\nB2: return i"), 0);
        QVERIFY(
            proofOf(lostCopy, {Algorithm::NaiveCopies}).sentence.ends_with("result = 5, and the original result = 4."));
        QVERIFY(proofOf(swapProblem, {Algorithm::NaiveCopies})
                    .sentence.ends_with("result = 22, and the original result = 21."));
        QVERIFY(proofOf(lostCopy, {Algorithm::LeaveSsa}).sentence.ends_with("both give result = 4."));
        QVERIFY(proofOf(swapProblem, {Algorithm::LeaveSsa}).sentence.ends_with("both give result = 21."));
        QVERIFY(
            toText(studied(lostCopy, {Algorithm::LeaveSsa}).program).ends_with("B1_B1:\n    x.1 = x.2\n    goto B1\n"));
    }

    void allocationCoalescesSpillsAndRefuses() {
        const Study roomy = studied("a = n + 1\nb = a\nreturn b * b", {Algorithm::Allocate, 1});
        QVERIFY2(toText(roomy.program).ends_with("r0 = input\n    r0 = r0 + 1\n    return r0 * r0\n"),
                 toText(roomy.program).c_str());
        QVERIFY(toText(studied(swapProblem, {Algorithm::Allocate, 2}).program).find("mem[0]") != std::string::npos);
        QVERIFY(toText(studied(swapProblem, {Algorithm::Allocate, 4}).program).find("mem[") == std::string::npos);
        QVERIFY(studied(swapProblem, {Algorithm::Allocate, 1}).refusal.ends_with("needs at least 2 registers"));
    }

    void aStudyTakesTheStepsThatItsPhaseTold() {
        std::set<Exercise::Kind> asked;
        for (const AlgorithmInfo& row : algorithms()) {
            const Translation translation = fromTac(cytronsExample, {phaseFor({row.algorithm})});
            const spirv::FunctionId main = translation.findFunction("main");
            const Sitting sitting = sittingOf(translation.history, main).value_or(Sitting());
            const Study again = studyOf(sitting, translation.ir, main);
            QCOMPARE(again.refusal, "");
            QCOMPARE(sitting.stepAt(again.foci.size()), sitting.last);
            for (const Exercise& exercise : again.exercises) {
                asked.insert(exercise.kind);
                const auto right = std::ranges::count(exercise.options, true, &Exercise::Option::isRight);
                QVERIFY(right == 1 || (right > 1 && exercise.isSet));
                QVERIFY(std::ranges::none_of(exercise.options,
                                             [](const Exercise::Option& each) { return each.why.empty(); }));
            }
        }
        QCOMPARE(asked.size(), 5U);
    }

    void theWalkGoesFromTheTextToThePrunedForm() {
        for (const QString& name : phiscope::test::exampleNames()) {
            const Translation translation = translate(phiscope::test::example(name), {.keepHistory = true});
            const Program text = programOf(translation);
            const Study walk = walkOf(translation.history, translation.ir, text.function);
            const Program pruned = study(text, {Algorithm::Pruned}).program;
            for (StatementId id(0); id.index < pruned.statements.size(); ++id.index) {
                const Film& film = walk.statements[id.index];
                QCOMPARE(film.back().text.text(), printStatement(pruned, id).text());
                if (id.index < text.statements.size()) {
                    QCOMPARE(film.front().text.text(), printStatement(text, id).text());
                } else {
                    QVERIFY(film.front().from > 0);
                }
            }
        }
    }

    void namesAreCheckedAndSpelledBack() {
        QCOMPARE(nameOf(topicNamed("allocate:12")), "allocate:12");
        for (const char* name : {"allocate:0", "allocate:x", "allocate:999", "braun:2", "brown", ""}) {
            QVERIFY_THROWS_EXCEPTION(Error, topicNamed(name));
        }
    }
};

PHISCOPE_TEST_SUITE(Algorithms)

} // namespace phiscope::course::test

#include "algorithms_test.moc"
