#include "core/base/float_bits.h"
#include "core/ir/constant_text.h"
#include "core/spirv/assemble.h"
#include "tests/core/eval/runs.h"
#include "tests/core/ir/listings.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

namespace phiscope::ir {

class PrinterTest : public QObject {
    Q_OBJECT

    static std::string half(std::uint64_t bits) { return laneText({.kind = TypeKind::Float, .width = 16}, bits); }

    static void expectLines(const Module& module, std::initializer_list<const char*> lines) {
        const QString text = test::textOf(module);
        for (const char* line : lines) {
            QVERIFY2(text.contains(line), qPrintable(line + ("\nis not in\n" + text)));
        }
    }

private slots:
    void aHalfHasTheFewestDigits() {
        QCOMPARE(half(0x3800), "0.5");
        QCOMPARE(half(0x2E66), "0.1");
        QCOMPARE(half(0x8000), "-0.0");
        QCOMPARE(half(0x7BFF), "65500.0");
        QCOMPARE(half(0x0001), "6e-08");
        QCOMPARE(half(0xFC00), "-inf");
        QCOMPARE(half(0x7E00), "nan");
    }

    void everyHalfReadsBack() {
        for (std::uint64_t bits = 0; bits < 0x7C00; ++bits) {
            QCOMPARE(encodeFloat(QByteArray::fromStdString(half(bits)).toDouble(), 16), bits);
        }
    }

    void enumerantsGoByTheirNames() {
        expectLines(eval::test::fromGlsl("comp", R"(
            shared uint count;
            void main() { atomicAdd(count, gl_GlobalInvocationID.x); barrier(); })"),
                    {"built-in GlobalInvocationId", "atomic_iadd &count, Device, Relaxed, ",
                     "barrier Workgroup, Workgroup, AcquireRelease|WorkgroupMemory"});
        expectLines(eval::test::fromGlsl("comp", R"(
            #extension GL_KHR_memory_scope_semantics : require
            shared uint count;
            void main() { atomicStore(count, 1u, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsRelease); })"),
                    {"atomic_store &count, Subgroup, Release|WorkgroupMemory, 1"});
    }

    void aKernelNamesItsInstructionsAndStorageClasses() {
        QFile file(test::sourcePath("tests/core/emit/inputs/kernel-generic-phi.spvasm"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const auto module = std::make_shared<spirv::Module>(spirv::assemble(file.readAll().toStdString()));
        expectLines(eval::test::translateChecked(module, "promote,dce").ir,
                    {"\"OpenCL.std\", u_max, ", ": &CrossWorkgroup uint", ": &Generic uint = phi", ": &Function uint"});
    }
};

/// Runs the suites that print or read numbers again, in a program whose locale writes one half as 0,5.
class DecimalCommaTest : public QObject {
    Q_OBJECT

    QTemporaryDir locales_;
    QProcessEnvironment environment_ = QProcessEnvironment::systemEnvironment();

    QByteArray run(const QString& program, const QStringList& arguments, bool& succeeded) const {
        QProcess process;
        process.setProcessEnvironment(environment_);
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(program, arguments);
        succeeded =
            process.waitForFinished(600'000) && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
        return process.readAll();
    }

private slots:
    void initTestCase() {
        if (!QFile::exists("/usr/share/i18n/locales/de_DE")) {
            QSKIP("the definitions of locales are not installed");
        }
        bool succeeded = false;
        const QByteArray said =
            run("localedef", {"-i", "de_DE", "-f", "UTF-8", locales_.filePath("de_DE.UTF-8")}, succeeded);
        QVERIFY2(succeeded, said);
        environment_.insert("LOCPATH", locales_.path());
        environment_.insert("LC_ALL", "de_DE.UTF-8");
        QCOMPARE(run("locale", {"decimal_point"}, succeeded), ",\n");
    }

    void textIsTheSame_data() {
        QTest::addColumn<QString>("suite");
        for (const char* suite : {"PrinterTest", "WordTextTest", "GlslTest", "Course", "ComparisonTest"}) {
            QTest::newRow(suite) << suite;
        }
    }
    void textIsTheSame() {
        QFETCH(QString, suite);
        bool succeeded = false;
        const QByteArray said = run(QCoreApplication::applicationFilePath(), {suite}, succeeded);
        QVERIFY2(succeeded, said);
    }
};

PHISCOPE_TEST_SUITE(PrinterTest)
PHISCOPE_TEST_SUITE(DecimalCommaTest)

} // namespace phiscope::ir

#include "printer_test.moc"
