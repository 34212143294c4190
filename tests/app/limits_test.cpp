// The limits of docs/limits.md, each met by the real program under a cap on memory and time.

#include "app/worker_link/worker_validation.h"
#include "core/ir/printer.h"
#include "core/spirv/assemble.h"
#include "core/spirv/validate.h"
#include "tests/app/cli_process.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

namespace phiscope::cli {
namespace {

#ifdef __SANITIZE_ADDRESS__
// AddressSanitizer reserves terabytes of addresses.
constexpr bool canCapMemory = false;
#else
constexpr bool canCapMemory = true;
#endif

Finished runCapped(const QStringList& arguments, const std::string& input = {}, int mebibytes = 2048) {
    const QString cap = canCapMemory ? QString("ulimit -v %1; ").arg(mebibytes * 1024) : QString();
    return run(QStringList{"-c", cap + "exec timeout 60 \"$@\"", "sh", cliPath()} + arguments,
               QByteArray::fromStdString(input), "sh");
}

/// In `pattern`, {0} counts from zero to just before `count`, and {1} is the next number.
std::string repeated(int count, std::string_view pattern) {
    std::string text;
    for (int index = 0; index < count; ++index) {
        text += fmt::format(fmt::runtime(pattern), index, index + 1);
    }
    return text;
}

std::string replaced(std::string text, std::string_view old, std::string_view by) {
    return text.replace(text.find(old), old.size(), by);
}

std::string nestedIfs(int depth) {
    return test::assemblyWith("OpBranch %in0\n" +
                              repeated(depth, "%in{0} = OpLabel\nOpSelectionMerge %after{1} None\n"
                                              "OpBranchConditional %p %in{1} %after{1}\n") +
                              fmt::format("%in{0} = OpLabel\nOpBranch %after{0}\n", depth) +
                              repeated(depth, "%after{1} = OpLabel\nOpBranch %after{0}\n") +
                              "%after0 = OpLabel\nOpReturn");
}

std::string nestedLoops(int depth, const std::string& before = {}, const std::string& inside = {},
                        const std::string& after = {}) {
    return test::assemblyWith(before + "OpBranch %in0\n" +
                              repeated(depth, "%in{0} = OpLabel\nOpLoopMerge %after{0} %next{1} None\n"
                                              "OpBranchConditional %p %in{1} %after{0}\n") +
                              fmt::format("%in{0} = OpLabel\n{1}OpBranch %next{0}\n", depth, inside) +
                              repeated(depth, "%next{1} = OpLabel\nOpBranch %in{0}\n") +
                              repeated(depth - 1, "%after{1} = OpLabel\nOpBranch %next{1}\n") + "%after0 = OpLabel\n" +
                              after + "OpReturn");
}

/// Each variable needs a phi in each loop.
std::string variablesInNestedLoops(int variables, int depth) {
    return nestedLoops(depth, repeated(variables, "%v{0} = OpVariable %toLocal Function %u0\n"),
                       repeated(variables, "OpStore %v{0} %x\n"), repeated(variables, "%r{0} = OpLoad %uint %v{0}\n"));
}

std::string compute(const std::string& source) {
    return "#version 450\n#pragma shader_stage(compute)\nlayout(binding = 0) buffer Data { uint words[]; };\n" + source;
}

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void aRefusalNamesTheLimit_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<std::string>("input");
        QTest::addColumn<QString>("message");
        const QString stats = "stats --no-validate -";
        const QString run = "run - --buffer 0:0=1";
        QTest::newRow("a file with no end") << "dump /dev/zero" << std::string() << "the limit of 256 MiB";
        QTest::newRow("an id") << stats << test::assemblyWith("%4194303 = OpIAdd %uint %x %y\nOpReturn")
                               << "the id 4194303 is past SPIR-V's limit of 4194302";
        QTest::newRow("constructs") << stats << nestedIfs(4097) << "constructs nest deeper than the limit of 4096";
        QTest::newRow("constructs to validate")
            << "stats -" << nestedIfs(2000) << "constructs nest deeper than SPIR-V's limit of 1023";
        QTest::newRow("types") << "stats -" << "%t0 = OpTypeBool\n" + repeated(1024, "%t{1} = OpTypeStruct %t{0}\n")
                               << ":1025: error: types nest deeper than the limit of 1023";
        QTest::newRow("access chains") << stats
                                       << test::assemblyWith("%a0 = OpAccessChain %toLocal %local\n" +
                                                             repeated(1023, "%a{1} = OpAccessChain %toLocal %a{0}\n") +
                                                             "OpReturn")
                                       << "access chains nest deeper than the limit of 1023";
        QTest::newRow("decorations") << "stats -"
                                     << "OpCapability Shader\n" + repeated(257, "OpDecorate %group Location {0}\n") +
                                            "%group = OpDecorationGroup\nOpGroupDecorate %group" +
                                            repeated(256, " %target{0}")
                                     << "more decorations than the limit of 65536";
        QTest::newRow("constructs to emit") << "emit --no-validate --passes none - -o -" << nestedIfs(4096)
                                            << "main nests deeper than SPIR-V's limit of 1023";
        QTest::newRow("work") << stats << variablesInNestedLoops(4000, 1000) << "stopped in promote at the limit of ";
        QTest::newRow("steps of a run") << run + " --step-limit 1000000"
                                        << compute("void main() { while (words[0] != 0u) {} }")
                                        << "stopped at the limit of 1000000 steps";
        QTest::newRow("an input of a run")
            << run + " --no-validate"
            << replaced(test::assemblyWith("%first = OpAccessChain %toFirst %input %u0\n%read = OpLoad %uint "
                                           "%first\nOpStore %out %read\nOpReturn"),
                        "%main = ",
                        "%length = OpConstant %uint 65537\n%many = OpTypeArray %uint %length\n"
                        "%toMany = OpTypePointer Input %many\n%toFirst = OpTypePointer Input %uint\n"
                        "%input = OpVariable %toMany Input\n%main = ")
            << "more inputs or outputs than the limit of 256";
        QTest::newRow("memory of a run") << run << compute("uint big[1 << 30]; void main() { big[words[0]] = 1u; }")
                                         << "limit of 1024 MiB";
    }

    void aRefusalNamesTheLimit() {
        QFETCH(QString, line);
        QFETCH(std::string, input);
        QFETCH(QString, message);
        const Finished refused = runCapped(line.split(' '), input);
        QVERIFY2(refused.status == 1 && refused.messages.contains(message),
                 qPrintable(QString("status %1: %2").arg(refused.status).arg(refused.messages.left(500))));
    }

    void theLastIdAndTheDeepestNestingAreEmitted() {
        for (const std::string& input :
             {test::assemblyWith("%4194302 = OpIAdd %uint %x %y\nOpReturn"), nestedIfs(1023)}) {
            QCOMPARE(runCapped({"emit", "--no-validate", "--passes", "none", "-", "-o", "-"}, input).status, 0);
        }
    }

    void theHeadersBoundCostsNoMemory() {
        std::string binary = run({"emit", "-", "-o", "-"}, test::assemblyWith("OpReturn").c_str()).bytes.toStdString();
        binary.replace(3 * sizeof(spirv::Word), sizeof(spirv::Word), sizeof(spirv::Word), '\xFF');
        QCOMPARE(runCapped({"stats", "--no-validate", "-"}, binary).status, 0);
    }

    void inliningStopsGrowing() {
        const std::string doubling = compute("uint f0(uint x) { return x * 3u + words[1]; }\n" +
                                             repeated(40, "uint f{1}(uint x) {{ return f{0}(f{0}(x)); }}\n") +
                                             "void main() { words[0] = f40(words[0]); }");
        const Finished emitted = runCapped({"emit", "--no-validate", "--passes", "inline", "-", "-o", "-"}, doubling);
        QCOMPARE(emitted.status, 0);
        QVERIFY(emitted.bytes.size() > 1'000'000 && emitted.bytes.size() < 8'000'000);
    }

    void aLongNameIsCut() {
        const std::string name = repeated(50'000, "\u20AC");
        const Finished dumped = runCapped({"dump", "--view", "ssa", "-"},
                                          replaced(test::assemblyWith("OpStore %out %x\nOpReturn"), "OpDecorate",
                                                   "OpName %data \"" + name + "\"\nOpDecorate"));
        QCOMPARE(dumped.status, 0);
        QVERIFY(dumped.output.contains("&" + QString(341, QChar(0x20AC)) + ":"));
    }

    void aRunOfSignsIsWrittenOutInPart() {
        std::string body = "%1000 = OpNot %uint %x\n";
        for (int id = 1000; id < 1100; ++id) {
            body += fmt::format("%{} = OpNot %uint %{}\n", id + 1, id);
        }
        const ir::Module module = translate(test::moduleWith(body + "OpReturn"), {.passes = {}}).ir;
        const ir::ValueId last = module[module.jumpOf(module.blocksIn(ir::Module::root()).back())].previous;
        QCOMPARE(ir::printExpression(module, last).text(), "~~~%1097");
    }

    void theValidatorIsNotWaitedForWithoutEnd() {
        const spirv::Module module = spirv::assemble(nestedIfs(100));
        QVERIFY_THROWS_EXCEPTION(Error, spirv::validate(module, {}, std::chrono::milliseconds(0)));
        QVERIFY(!spirv::validate(module));
    }

    void aValidationInTheWorkerSaysTheSame() {
        const spirv::Module valid = spirv::assemble(nestedIfs(300));
        const spirv::Module invalid =
            spirv::assemble(nestedIfs(300).replace(nestedIfs(300).rfind("OpReturn"), 8, "OpReturnValue %p"));
        const Diagnostic here = spirv::validate(invalid).value();
        worker::Process process;
        const worker::ValidationIn interruptible(process);
        QVERIFY(!spirv::validate(valid));
        QVERIFY(process.id() != 0);
        const Diagnostic there = spirv::validate(invalid).value();
        QCOMPARE(there.message, here.message);
        QCOMPARE(there.line, here.line);
    }

    void aCancelledValidationLeavesNothingRunning() {
        const spirv::Module module = spirv::assemble("; Version: 1.3\n" + nestedIfs(1000));
        int asked = 0;
        worker::Process process([&asked] { return ++asked > 2; });
        const worker::ValidationIn interruptible(process);
        QVERIFY_THROWS_EXCEPTION(Error, spirv::validate(module));
        QCOMPARE(process.id(), 0);
    }

    void runningOutOfMemoryIsSaidPlainly() {
        if (!canCapMemory) {
            QSKIP("memory cannot be capped in this build");
        }
        const Finished starved = runCapped({"dump", "--no-validate", "-"}, variablesInNestedLoops(4000, 1000), 400);
        QCOMPARE(starved.status, 1);
        QCOMPARE(starved.messages, "phiscope-cli: error: there is not enough memory\n");
    }
};

PHISCOPE_TEST_SUITE(LimitsTest)

} // namespace phiscope::cli

#include "limits_test.moc"
