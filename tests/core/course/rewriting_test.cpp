#include "core/course/read.h"
#include "core/spirv/assemble.h"
#include "core/workbench/study.h"
#include "tests/core/eval/hard_cases.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

#include <numeric>

namespace phiscope::course::test {

/// The code that an algorithm leaves does what the shader did.
class Rewriting : public QObject {
    Q_OBJECT

    using Words = eval::test::Words;

    static std::vector<Study> studiesOf(const Translation& translation, const Topic& topic) {
        const Numbering numbering(translation.ir);
        std::vector<Study> studies;
        for (spirv::FunctionId id(0); id.index < translation.spirv->functions().size(); ++id.index) {
            studies.push_back(study(readProgram(*translation.spirv, id, numbering), topic));
        }
        return studies;
    }

    static bool isRefused(const std::vector<Study>& studies) {
        return std::ranges::any_of(studies, [](const Study& each) { return !each.refusal.empty(); });
    }

    static Words wordsOf(const Translation& translation, const std::vector<Study>& studies, const Words& input) {
        return eval::test::interpret(workbench::codeLeftBy(*translation.spirv, studies).ir, input);
    }

    /// From the least that works up to the first that spills nothing.
    static void checkEveryNumberOfRegisters(const Translation& translation, const Words& input, const Words& expected,
                                            int& spills) {
        bool hasWorked = false;
        for (std::uint32_t registers = 1;; ++registers) {
            const std::vector<Study> studies = studiesOf(translation, {Algorithm::Allocate, registers});
            if (isRefused(studies)) {
                QVERIFY(!hasWorked && registers < 16);
                continue;
            }
            hasWorked = true;
            QCOMPARE(wordsOf(translation, studies, input), expected);
            bool hasSpilled = false;
            for (const Study& each : studies) {
                const std::vector<Name>& names = each.program.names;
                QVERIFY(std::ranges::count(names, NameKind::Register, &Name::kind) <= registers);
                hasSpilled = hasSpilled || std::ranges::count(names, NameKind::Slot, &Name::kind) > 0;
            }
            if (!hasSpilled) {
                return;
            }
            ++spills;
        }
    }

private slots:
    void keepsTheWordsOfTheHardCases_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : QDir(phiscope::test::sourcePath("tests/cases")).entryList({"*.spvasm"})) {
            // A phi of pointers is refused.
            if (!name.startsWith("variable-pointer")) {
                QTest::newRow(qPrintable(name)) << name;
            }
        }
    }

    void keepsTheWordsOfTheHardCases() {
        QFETCH(QString, name);
        const eval::test::HardCase hard(name);
        const Translation translation = translate(hard.module);
        const Words expected = eval::test::interpret(translation.ir, hard.input);
        for (const Algorithm algorithm : {Algorithm::Minimal, Algorithm::Braun, Algorithm::LeaveSsa}) {
            QCOMPARE(wordsOf(translation, studiesOf(translation, {algorithm}), hard.input), expected);
        }
        int spills = 0;
        checkEveryNumberOfRegisters(translation, hard.input, expected, spills);
    }

    void allocatedCodeGivesTheSameWordsForEveryNumberOfRegisters() {
        Words input(phiscope::test::randomShaderWords);
        std::iota(input.begin(), input.end(), 7);
        int spills = 0;
        for (std::uint32_t seed = 1; seed <= 12; ++seed) {
            const Translation translation =
                translate(std::make_shared<spirv::Module>(spirv::assemble(phiscope::test::randomShader(seed))));
            const Words expected = eval::test::interpret(translation.ir, input);
            for (const Algorithm algorithm : {Algorithm::SemiPruned, Algorithm::Braun, Algorithm::LeaveSsa}) {
                QCOMPARE(wordsOf(translation, studiesOf(translation, {algorithm}), input), expected);
            }
            checkEveryNumberOfRegisters(translation, input, expected, spills);
        }
        QVERIFY(spills > 20);
    }

    void aRegisterThatTwoLiveValuesShareIsFoundOut() {
        const Translation translation = translate(phiscope::test::compiled(R"(
            layout(binding = 0) buffer Data { uint words[]; };
            void main() { uint a = words[0]; float b = float(words[1]); words[0] = a + uint(b); })"));
        std::vector<Study> studies = studiesOf(translation, {Algorithm::Allocate, 2});
        QCOMPARE(wordsOf(translation, studies, {3, 4}), Words({7, 4}));
        Program& program = studies.front().program;
        const std::vector<NameId> variables = program.variables();
        program[variables[1]].home = program[variables[0]].home;
        QVERIFY(wordsOf(translation, studies, {3, 4}) != Words({7, 4}));
    }

    void theInterpreterProvesEveryExample() {
        for (const QString& name : phiscope::test::exampleNames()) {
            const auto findings = std::make_shared<workbench::Findings>();
            translate(phiscope::test::example(name),
                      {.keepHistory = true, .tools = {workbench::studyPhase({Algorithm::Allocate, 6}, {}, findings)}});
            QVERIFY2(findings->proof, qPrintable(name));
            const workbench::Proof proof = findings->proof.value_or(workbench::Proof());
            QVERIFY2(proof.verdict == workbench::Proof::Verdict::Same, (name.toStdString() + proof.sentence).c_str());
        }
    }
};

PHISCOPE_TEST_SUITE(Rewriting)

} // namespace phiscope::course::test

#include "rewriting_test.moc"
