#include "core/spirv/assemble.h"
#include "core/spirv/diagnose.h"
#include "core/spirv/validate.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <QTest>

#include <algorithm>

namespace phiscope::spirv {
namespace {

/// A small compute shader, with more annotations and declarations.
QString shaderWith(const char* body, const QString& annotations = {}, const QString& declarations = {}) {
    return QString::fromStdString(test::assemblyWith(body + std::string("\nOpReturn")))
        .replace("OpDecorate %words", annotations + "\nOpDecorate %words")
        .replace("%main = OpFunction", declarations + "\n%main = OpFunction");
}

QString diagnosisOf(const QString& text, std::string_view environment = {}) {
    const auto diagnostic = diagnose(assemble(text.toStdString()), environment);
    return diagnostic ? QString::fromStdString(formatDiagnostic("f", *diagnostic)).section(' ', 1) : "";
}

} // namespace

class DiagnoseTest : public QObject {
    Q_OBJECT

private slots:
    void saysWhatIsWrongInTheFilesOwnNames_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("environment");
        QTest::addColumn<QString>("pattern");
        QTest::newRow("good") << shaderWith("") << "" << "^$";
        QTest::newRow("good for Vulkan") << shaderWith("") << "vulkan1.1" << "^$";
        QTest::newRow("misspelt") << shaderWith("%sum = OpIAdd %uint %x %why") << "" << "^error: .*%why has not been";
        QTest::newRow("interface")
            << shaderWith("").replace("1.3", "1.4") << ""
            << "^error: Interface variable %data .* %main,.*line 4: OpEntryPoint .*\"main\" %data";
        const QString twin = "%twin = OpTypeStruct %uint %uint\n%outer = OpTypeStruct %twin\n"
                             "%toTwin = OpTypePointer Private %twin\n%kept = OpVariable %toTwin Private";
        const char* const store = "%both = OpCompositeConstruct %pair %x %y\nOpStore %kept %both";
        QTest::newRow("twins") << shaderWith(store, "OpMemberDecorate %twin 1 RelaxedPrecision", twin) << ""
                               << "%kept points at a %twin, and %both is a %pair.* differ only in RelaxedPrecision";
        QTest::newRow("twins as a member")
            << shaderWith("%both = OpCompositeConstruct %pair %x %y\n%all = OpCompositeConstruct %outer %both", "",
                          twin)
            << "" << "%pair and %twin are alike in everything";
        QTest::newRow("scalar condition")
            << shaderWith("%xy = OpCompositeConstruct %v2 %x %y\n%either = OpSelect %v2 %p %xy %xy", "",
                          "%v2 = OpTypeVector %uint 2")
            << "" << "^error: .*from SPIR-V 1.4 on, and this module is 1.3";
        QTest::newRow("pointer in a variable")
            << shaderWith("", "", "%toPointer = OpTypePointer Private %toWord\n%kept = OpVariable %toPointer Private")
            << "" << "^error: .*--legalize-hlsl";
        QTest::newRow("choice of variables")
            << shaderWith("%either = OpSelect %toKept %p %one %other", "",
                          "%toKept = OpTypePointer Private %uint\n%one = OpVariable %toKept Private\n"
                          "%other = OpVariable %toKept Private")
            << "" << "^error: .*between %one and %other, which no capability allows";
        const QString unbound = shaderWith("").remove("OpDecorate %data Binding 0");
        QTest::newRow("Vulkan's rule") << unbound << "" << "^warning: this is valid SPIR-V, but breaks .*%data";
        QTest::newRow("Vulkan's rule, asked for") << unbound << "vulkan1.1" << "^error: .*%data";
        QTest::newRow("Vulkan's rule, not asked for") << unbound << "spv1.3" << "^$";
        const auto uniform = [](int stride, const char* second) {
            return shaderWith("",
                              QString("OpMemberName %U 0 \"taps\"\nOpMemberName %U 1 \"gain\"\nOpDecorate %taps "
                                      "ArrayStride %1\nOpDecorate %U Block\n"
                                      "OpMemberDecorate %U 0 Offset 0\nOpMemberDecorate %U 1 Offset %2\n"
                                      "OpDecorate %u DescriptorSet 0\nOpDecorate %u Binding 1")
                                  .arg(stride)
                                  .arg(second),
                              "%taps = OpTypeArray %uint %u2\n%U = OpTypeStruct %taps %uint\n"
                              "%toU = OpTypePointer Uniform %U\n%u = OpVariable %toU Uniform");
        };
        QTest::newRow("in the padding")
            << uniform(16, "20") << "vulkan1.1"
            << R"(^warning: .*scalarBlockLayout: Structure %U .*member 1 \(gain\).*member \(taps\) .*padding)";
        QTest::newRow("tight array") << uniform(4, "8") << "vulkan1.1" << "^warning: .*uniformBufferStandardLayout";
        QTest::newRow("a feature is no fault") << uniform(4, "8") << "" << "^$";
    }

    void saysWhatIsWrongInTheFilesOwnNames() {
        QFETCH(QString, text);
        QFETCH(QString, environment);
        QFETCH(QString, pattern);
        const QString message = diagnosisOf(text, environment.toStdString());
        QVERIFY2(message.contains(QRegularExpression(pattern)), qPrintable(message));
    }

    void knowsEveryEnvironmentThatItLists() {
        const Module module = assemble(shaderWith("").replace("1.3", "1.0").toStdString());
        for (const std::string_view environment : environments()) {
            QVERIFY_THROWS_NO_EXCEPTION(validate(module, environment));
        }
    }

    void aConstantWithAWordTooManyIsNotBlamedOnOldTools() {
        const Module whole = assemble(shaderWith("").toStdString());
        const auto constant = std::ranges::find(whole.instructions(), spv::Op::OpConstant, &Instruction::opcode);
        std::vector<Word> words(whole.words().begin(), whole.words().end());
        const auto start = words.begin() + (constant->words().data() - whole.words().data());
        *start += 1U << spv::WordCountShift;
        words.insert(start + 4, 0);
        const std::string message = diagnose(Module(std::move(words)))->message;
        QVERIFY2(message.ends_with("has 2 words of value, where its type takes 1"), message.c_str());
    }
};

PHISCOPE_TEST_SUITE(DiagnoseTest)

} // namespace phiscope::spirv

#include "diagnose_test.moc"
