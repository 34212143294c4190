#include "core/spirv/validate.h"
#include "tests/app/cli_process.h"
#include "tests/support/planted.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>
#include <nlohmann/json.hpp>

namespace phiscope::cli {

class BlameCommandsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    const test::ModulePointer shader_ = test::compiled(R"(
        layout(local_size_x = 16) in;
        layout(binding = 0) buffer Data { uint unused; vec4 alsoUnused; uint words[]; };
        uint scramble(uint x) {
            uint a = x * 7u + 3u; uint b = x ^ 0x5bd1e995u;
            for (uint i = 0u; i < (x & 3u) + 1u; ++i) {
                if ((a & 4u) == 0u) { a = a * 31u + b; } else { b += a >> 3u; }
                switch (b & 3u) { case 0u: a ^= 9u; case 1u: b = b - a; break; default: a += 2u; }
            }
            return a ^ b;
        }
        void main() { words[gl_GlobalInvocationID.x] = scramble(words[gl_GlobalInvocationID.x]) * 3u; })");

    QString write(const QString& name, const spirv::Module& module) {
        QFile file(folder_.filePath(name));
        QDir().mkpath(QFileInfo(file).path());
        [&] { QVERIFY(file.open(QIODevice::WriteOnly)); }();
        file.write(reinterpret_cast<const char*>(module.words().data()),
                   static_cast<qint64>(module.words().size_bytes()));
        return file.fileName();
    }

    static spirv::Module moduleAt(const QString& path) {
        const QByteArray bytes = contentOf(path);
        return spirv::readBinary(std::as_bytes(std::span(bytes.data(), bytes.size())));
    }

    static bool has(const spirv::Module& module, spv::Op opcode) {
        return std::ranges::count(module.instructions(), opcode, &spirv::Instruction::opcode) > 0;
    }

    /// A compiler that edits the listing.
    static QString editing(const QString& script) {
        return QString(R"(sh -c "spirv-dis --raw-id {in} | sed -E '%1'")").arg(script);
    }

    test::Planted faulty() const { return test::withOpcode(*shader_, spv::Op::OpISub, spv::Op::OpIAdd); }

private slots:
    void aRoundTripThroughSpirvCrossIsTheSame() {
        for (const QString& path : {write("cross.spv", *shader_), test::sourcePath("resources/examples/quilt.frag")}) {
            const Finished done =
                run({"blame", path, "--through", "spirv-cross {in} --vulkan-semantics --output {out}"});
            QVERIFY2(done.output.startsWith("same: "), qPrintable(done.output + done.messages));
            QCOMPARE(done.status, 0);
        }
    }

    void findsAFaultBehindSpirvCross() {
        const Finished done = run({"blame", write("cross.spv", *shader_), "--through",
                                   "sh -c \"spirv-cross {in} --vulkan-semantics | sed 's/ >> / << /'\""});
        QVERIFY2(done.output.contains("OpShiftLeftLogical") && done.output.contains("OpShiftRightLogical"),
                 qPrintable(done.output + done.messages));
        QCOMPARE(done.status, 1);
    }

    void saysWhatACommandDidWrong_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("message");
        QTest::addColumn<int>("status");
        QTest::newRow("fails") << "sh -c 'echo out of registers >&2; exit 4' {in} {out}"
                               << "exited with status 4: out of registers" << 3;
        QTest::newRow("hangs") << "sh -c 'sleep 60' {in} {out}" << "did not finish in 1 s" << 3;
        QTest::newRow("writes nothing") << "true {in} {out}" << "wrote nothing to {out}" << 3;
        QTest::newRow("writes nonsense") << "echo {in}" << "wrote what is no shader" << 3;
        QTest::newRow("is not there") << "no-such-compiler {in} {out}" << "'no-such-compiler {in} {out}'" << 3;
        QTest::newRow("takes no input") << "spirv-opt -O" << "needs {in}" << 2;
        QTest::newRow("wants a shell") << "spirv-dis {in} > {out}" << "no shell" << 2;
    }

    void saysWhatACommandDidWrong() {
        QFETCH(QString, command);
        QFETCH(QString, message);
        const Finished done = run({"blame", write("in.spv", *shader_), "--through", command, "--time-limit", "1"});
        QVERIFY2((done.output + done.messages).contains(message), qPrintable(done.output + done.messages));
        QTEST(done.status, "status");
    }

    void takesAFolderOfDumpsInTheOrderOfTheirNumbers() {
        write("dumps/8.spv", *shader_);
        const QString guilty = write("dumps/9.spv", *faulty().module);
        write("dumps/10.spv", *faulty().module);
        const QString inputs = folder_.filePath("failing.json");
        const Finished done = run({"blame", folder_.filePath("dumps"), "--json", "--save-inputs", inputs});
        const nlohmann::json answer = nlohmann::json::parse(done.bytes.toStdString());
        QCOMPARE(answer.at("file").get<std::string>(), guilty.toStdString());
        QCOMPARE(answer.at("suspects").at(0).get<std::uint32_t>(), faulty().instruction.index + 1);
        QCOMPARE(done.status, 1);
        const auto outputOf = [&](const QString& path) {
            return run({"run", path, "--inputs", inputs, "--on", "interpreter"}).output;
        };
        QVERIFY(outputOf(guilty) != outputOf(folder_.filePath("dumps/8.spv")));
    }

    void takesEachFolderOfATreeAsAChain() {
        for (const char* name : {"tree/blur/1.spv", "tree/blur/2.spv", "tree/sort/1.spv"}) {
            write(name, *shader_);
        }
        write("tree/sort/2.spv", *faulty().module);
        const Finished done = run({"blame", folder_.filePath("tree"), "--set", "gain=2"});
        QVERIFY2(done.output.startsWith(folder_.filePath("tree/sort") + ": differs"), qPrintable(done.output));
        QVERIFY2(done.messages.contains("warning: it has no input gain") &&
                     done.messages.endsWith("1 differ, 0 inconclusive, 1 same\n"),
                 qPrintable(done.messages));
        QCOMPARE(done.status, 1);
    }

    void ranksTwoTrees() {
        for (const char* name : {"old/a.spv", "old/z.spv", "old/lone.spv", "new/a.spv"}) {
            write(name, *shader_);
        }
        const QStringList command{"blame", folder_.filePath("old"), folder_.filePath("new"), "-j", "2"};
        QCOMPARE(run(command).status, 0);
        QCOMPARE(run(command + QStringList{"--strict"}).status, 3);
        write("new/z.spv", *faulty().module);
        const Finished done = run(command);
        QVERIFY2(done.output.startsWith("z.spv: differs"), qPrintable(done.output));
        QCOMPARE(done.status, 1);
    }

    void aReportShowsBothSidesAndKeepsNamesAsText() {
        const test::ModulePointer picture =
            test::compiled("layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;\n"
                           "void main() { colour = vec4(uv.x - uv.y, uv, 1); }",
                           "frag");
        const QStringList command{
            "blame", write("<b>good.spv", *picture),
            write("bad.spv", *test::withOpcode(*picture, spv::Op::OpFSub, spv::Op::OpFAdd).module), "--report"};
        QCOMPARE(run(command + QStringList{folder_.filePath("report.html")}).status, 1);
        const QString page = contentOf(folder_.filePath("report.html"));
        QCOMPARE(page.count("data:image/png"), 3);
        QVERIFY(page.contains(QRegularExpression("class=\"guilty\">%\\d+ = OpFAdd")) &&
                page.contains(QRegularExpression("class=\"reference\">%\\d+ = OpFSub")));
        QVERIFY(!page.contains("<b>"));
        run(command + QStringList{folder_.filePath("report.txt")});
        const QString text = contentOf(folder_.filePath("report.txt"));
        QVERIFY2(text.contains(QRegularExpression("OpFAdd.*; <<<< %\\d+ is .*, and should be")) &&
                     text.contains("XXXX"),
                 qPrintable(text));
    }

    void reducesToAFewInstructionsThatStillGoWrong_data() {
        QTest::addColumn<QString>("script");
        QTest::addColumn<int>("opcode");
        QTest::addColumn<std::size_t>("most");
        QTest::newRow("arithmetic") << "s/OpISub/OpIAdd/" << static_cast<int>(spv::Op::OpISub) << std::size_t{30};
        QTest::newRow("control flow") << "s/(OpSwitch %[0-9]+ %[0-9]+) 0 /\\1 7 /"
                                      << static_cast<int>(spv::Op::OpSwitch) << std::size_t{70};
        QTest::newRow("invalid") << "s/OpISub/OpFSub/" << static_cast<int>(spv::Op::OpISub) << std::size_t{30};
    }

    void reducesToAFewInstructionsThatStillGoWrong() {
        QFETCH(QString, script);
        QFETCH(int, opcode);
        QFETCH(std::size_t, most);
        const QString small = folder_.filePath("small.spv");
        const Finished done = run({"reduce", write("large.spv", *shader_), "--through", editing(script), "-o", small});
        QVERIFY2(done.status == 0, qPrintable(done.messages));
        const spirv::Module reduced = moduleAt(small);
        QVERIFY(!spirv::validate(reduced, "vulkan1.3"));
        QVERIFY2(reduced.instructions().size() <= most, qPrintable(done.output));
        QVERIFY(has(reduced, static_cast<spv::Op>(opcode)) && !has(reduced, spv::Op::OpUndef));
        const Finished again = run({"blame", small, "--through", editing(script)});
        QCOMPARE(again.status, 1);
        QVERIFY2(!again.output.contains("never computes"), qPrintable(again.output));
    }

    void reducesWhileAScriptSaysSo() {
        const QString small = folder_.filePath("tested.spv");
        const QString large = write("large.spv", *shader_);
        QCOMPARE(
            run({"reduce", large, "--test", "sh -c 'spirv-dis $0 | grep -q OpShiftRightLogical'", "-o", small}).status,
            0);
        QVERIFY(has(moduleAt(small), spv::Op::OpShiftRightLogical) && moduleAt(small).instructions().size() <= 30);
        const Finished refused = run({"reduce", large, "--test", "false", "-o", small});
        QVERIFY2(refused.status == 3 && refused.messages.contains("must exit with 0"), qPrintable(refused.messages));
        QCOMPARE(run({"reduce", large, "--through", "cp {in} {out}", "-o", small}).status, 3);
    }

    void anInterruptedReductionLeavesItsBest() {
        // The script interrupts its parent at the first candidate that has no loop.
        const QString script =
            "sh -c 'spirv-dis $0 | grep -q OpLoopMerge || kill -INT $PPID; spirv-dis $0 | grep -q OpBitwiseXor'";
        const QString small = folder_.filePath("stopped.spv");
        const Finished done = run({"reduce", write("large.spv", *shader_), "--test", script, "-o", small, "--json"});
        QVERIFY2(nlohmann::json::parse(done.bytes.toStdString()).value("stopped", false),
                 qPrintable(done.output + done.messages));
        QVERIFY(!spirv::validate(moduleAt(small)) &&
                moduleAt(small).instructions().size() < shader_->instructions().size());
    }
};

PHISCOPE_TEST_SUITE(BlameCommandsTest)

} // namespace phiscope::cli

#include "blame_commands_test.moc"
