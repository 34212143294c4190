// What the passes and the emitter must keep of a module, beyond the numbers that it computes.

#include "core/ir/printer.h"
#include "core/source/glsl.h"
#include "core/spirv/assemble.h"
#include "core/spirv/validate.h"
#include "tests/core/eval/runs.h"
#include "tests/core/ir/listings.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QRegularExpression>
#include <QTest>

namespace phiscope::emitter {

class EmitTest : public QObject {
    Q_OBJECT

    static std::string textOfInput(const QString& name) {
        QFile file(test::sourcePath("tests/core/emit/inputs/" + name));
        if (!file.open(QIODevice::ReadOnly)) {
            throw Error("there is no such input");
        }
        return file.readAll().toStdString();
    }

    static test::ModulePointer assembled(const std::string& text) {
        return std::make_shared<spirv::Module>(spirv::assemble(text));
    }

    /// Null if the toolchain is older than an extension that the input names.
    static test::ModulePointer input(const QString& name, const char* unlessTooOldFor = nullptr) {
        const std::string text = textOfInput(name);
        std::string complaint;
        try {
            if (name.endsWith(".spvasm")) {
                return assembled(text);
            }
            source::Compiled compiled = source::compileGlsl(text, name.toStdString());
            if (!compiled.words.empty()) {
                return std::make_shared<spirv::Module>(std::move(compiled.words));
            }
            complaint = compiled.diagnostics.front().message;
        } catch (const Error& error) {
            complaint = error.what();
        }
        if (unlessTooOldFor == nullptr || complaint.find(unlessTooOldFor) == std::string::npos) {
            throw Error(complaint);
        }
        return nullptr;
    }

    static ir::Module translated(const test::ModulePointer& module, const char* passes) {
        return eval::test::translateChecked(module, passes).ir;
    }

    static QString emitted(const test::ModulePointer& module, const char* passes) {
        return test::listingOf(test::emittedValid(translated(module, passes)));
    }

    static qsizetype matches(const QString& text, const char* pattern) {
        return text.count(QRegularExpression(pattern));
    }

private slots:
    void staysValid_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"negative-constant-index.frag", "pointer-into-matrix.spvasm",
                                 "modf-through-address.spvasm", "kernel-constant-through-group.spvasm",
                                 "kernel-generic-phi.spvasm", "load-repeated-after-store.spvasm"}) {
            QTest::newRow(name) << name;
        }
    }
    void staysValid() {
        QFETCH(QString, name);
        for (const char* passes : {"none", "promote,dce", "all"}) {
            QVERIFY(emitted(input(name), passes).contains("OpFunctionEnd"));
        }
    }

    // Older validators miss the next three.
    void noIndexIsANegativeConstant() {
        const QString listing = emitted(input("negative-constant-index.frag"), "promote,dce");
        QCOMPARE(matches(listing, "OpCopyObject %int %int_n1"), 1);
        QCOMPARE(matches(listing, "OpAccessChain .* %int_n1"), 0);
    }

    void noPhiPointsIntoAMatrix() {
        QCOMPARE(matches(emitted(input("pointer-into-matrix.spvasm"), "none"), "OpPhi %p"), 0);
    }

    void aStoreThroughAnAddressIsAligned() {
        QCOMPARE(matches(emitted(input("modf-through-address.spvasm"), "none"), "OpStore .* Aligned 4"), 2);
    }

    void anImageIsLoadedOnceInEachBlockThatUsesIt() {
        const auto loadsOf = [](const std::string& body) {
            const std::string source = "layout(binding = 0) uniform sampler2D t; layout(location = 0) out vec4 c;\n"
                                       "vec4 pick(sampler2D s, bool b) { return b ? texture(s, c.xy) : c; }\n"
                                       "void main() {" +
                                       body + "}";
            return matches(test::textOf(translated(test::compiled(source, "frag"), "all")), "= load &t\\b");
        };
        QCOMPARE(loadsOf("c = texture(t, c.xy) + texture(t, c.zw) + pick(t, false);"), 1);
        QCOMPARE(loadsOf("c = texture(t, c.xy); c = pick(t, c.x > 0.5);"), 2);
        QCOMPARE(matches(emitted(input("image-load-in-another-block.frag"), "all"), "OpLoad .* %tex\n"), 2);
    }

    void aLoadIsNotRepeatedAfterAStore() {
        for (const char* passes : {"none", "all"}) {
            const ir::Module module = translated(input("load-repeated-after-store.spvasm"), passes);
            const eval::test::Words before = {0, 0x3C004000, 0x42004400, 0x45004600, 0x47004800};
            QVERIFY(eval::test::interpret(module, before) ==
                    (eval::test::Words{0, before[3], before[4], before[1], before[2]}));
        }
    }

    void anImageInAVariableIsNotLoadedAgainAfterAStore() {
        std::string text = test::assemblyWith(R"(
            %first = OpLoad %sampler %a
            OpStore %held %first
            OpBranch %head
            %head = OpLabel
            OpLoopMerge %exit %next None
            OpBranch %body
            %body = OpLabel
            OpSelectionMerge %after None
            OpSwitch %x %other 1 %leave
            %leave = OpLabel
            OpBranch %exit
            %other = OpLabel
            %old = OpLoad %sampler %held
            %second = OpLoad %sampler %b
            OpStore %held %second
            OpBranch %after
            %after = OpLabel
            OpStore %held %old
            OpBranch %exit
            %next = OpLabel
            OpBranch %head
            %exit = OpLabel
            OpReturn)");
        text.insert(text.find("%local = "), "%held = OpVariable %toHeld Function\n");
        text.insert(text.find("%main = "), R"(%sampler = OpTypeSampler
            %toSampler = OpTypePointer UniformConstant %sampler
            %toHeld = OpTypePointer Function %sampler
            %a = OpVariable %toSampler UniformConstant
            %b = OpVariable %toSampler UniformConstant
            )");
        const QString ssa = test::textOf(translate(assembled(text), {.passes = {}}).ir);
        QVERIFY2(matches(ssa, "= load &held") == 1 && matches(ssa, "= load &kept") == 1, qPrintable(ssa));
    }

    void volatileReadsStay() {
        const QString listing = emitted(input("volatile-reads.comp"), "all");
        QCOMPARE(matches(listing, "OpLoad %uint "), 2);
        QCOMPARE(matches(listing, "OpImageRead"), 1);
        const char* const oneMember = "layout(binding = 0) buffer B { volatile uint watched; uint plain; };\n"
                                      "void main() { uint a = watched, b = plain, c = watched; }";
        const QString ssa = test::textOf(translated(test::compiled(oneMember), "all"));
        QCOMPARE(matches(ssa, "load &watched"), 2);
        QCOMPARE(matches(ssa, "load &plain"), 0);
    }

    void aFormulaKeepsItsFastMathMode() {
        const auto module = input("strict-matrix-product.spvasm", "FloatControls2");
        if (!module) {
            QSKIP("SPIRV-Tools is older than SPV_KHR_float_controls2");
        }
        const spirv::Module result = test::emittedValid(translated(module, "none"));
        int products = 0;
        for (const spirv::Instruction& each : result.instructions()) {
            if (each.opcode() == spv::Op::OpVectorTimesScalar || each.opcode() == spv::Op::OpFAdd) {
                const spirv::Decoration* mode = result.findDecoration(each.result(), spv::Decoration::FPFastMathMode);
                QVERIFY(mode != nullptr && mode->operands[0] == 0);
                ++products;
            }
        }
        QCOMPARE(products, 3);
    }

    void aCooperativeMatrixOfOneElementIsNotItsSource() {
        const auto module = input("cooperative-matrix-splat.comp", "GL_KHR_cooperative_matrix");
        if (!module) {
            QSKIP("glslang is older than GL_KHR_cooperative_matrix");
        }
        QCOMPARE(matches(emitted(module, "all"), "OpCompositeConstruct"), 1);
    }

    void aFunctionMarkedDontInlineIsStillCalled() {
        const QString listing = emitted(test::moduleWith("%none = OpFunctionCall %void %apart\nOpReturn", R"(
            %apart = OpFunction %void DontInline %signature
            %body = OpLabel
            %word = OpAccessChain %toWord %data %u0 %u1
            OpStore %word %u5
            OpReturn
            OpFunctionEnd)"),
                                        "all");
        QVERIFY2(listing.contains("OpFunctionCall") && listing.contains("DontInline"), qPrintable(listing));
    }

    void aSwitchKeepsItsHint_data() {
        QTest::addColumn<QString>("hint");
        QTest::newRow("Flatten") << "Flatten";
        QTest::newRow("DontFlatten") << "DontFlatten";
    }
    void aSwitchKeepsItsHint() {
        QFETCH(QString, hint);
        const QString listing = emitted(test::moduleWith("OpSelectionMerge %join " + hint.toStdString() + R"(
            OpSwitch %x %join 1 %one 2 %two
            %one = OpLabel
            OpStore %out %u5
            OpBranch %join
            %two = OpLabel
            OpStore %out %u6
            OpBranch %join
            %join = OpLabel
            OpReturn)"),
                                        "all");
        QCOMPARE(listing.count(QRegularExpression("OpSelectionMerge \\S+ " + hint)), 2);
    }

    void debugInstructionsMayStandAnywhere() {
        std::string text = test::assemblyWith(R"(
            OpSelectionMerge %join None
            OpBranchConditional %p %arm %join
            %d1 = OpExtInst %void %notes 1
            %arm = OpLabel
            OpBranch %join
            %d2 = OpExtInst %void %notes 1
            %d3 = OpExtInst %void %notes 1
            %join = OpLabel
            %d4 = OpExtInst %void %notes 1
            %result = OpPhi %uint %u5 %arm %u6 %entry
            OpStore %out %result
            OpReturn
            %d5 = OpExtInst %void %notes 1)",
                                              "%d6 = OpExtInst %void %notes 1");
        text.insert(text.find("OpMemoryModel"), "OpExtension \"SPV_KHR_non_semantic_info\"\n"
                                                "%notes = OpExtInstImport \"NonSemantic.Notes\"\n");
        const Translation translation = translate(assembled(text), {.validateIr = true});
        QVERIFY(translation.diagnostics.empty());
        QCOMPARE(eval::test::interpret(translation.ir, {1, 0}).front(), 5U);
        QCOMPARE(eval::test::interpret(translation.ir, {0, 0}).front(), 6U);
        QCOMPARE(test::listingOf(test::emittedValid(translation.ir)).count("OpExtInst"), 0);
    }
};

PHISCOPE_TEST_SUITE(EmitTest)

} // namespace phiscope::emitter

#include "emit_test.moc"
