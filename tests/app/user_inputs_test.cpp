#include "tests/app/cli_process.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <numeric>

namespace phiscope::cli {
namespace {

const char* const scaleKernel = R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) readonly buffer In { float given[]; };
    layout(binding = 1) writeonly buffer Out { float scaled[]; };
    layout(push_constant) uniform Push { float gain; } push;
    void main() {
        uint i = gl_GlobalInvocationID.x;
        if (i < given.length()) { scaled[i] = given[i] * push.gain; }
    })";

const char* const particleKernel = R"(#version 450
    struct Particle { vec3 position; int hits; };
    layout(binding = 0) buffer Cloud { Particle particles[]; };
    void main() { particles[0].hits += particles.length(); })";

/// As numpy.save writes it.
template <typename Number>
QByteArray npyFile(const QByteArray& type, const QByteArray& shape, const std::vector<Number>& numbers,
                   const QByteArray& isFortran = "False") {
    const QByteArray header =
        ("{'descr': '" + type + "', 'fortran_order': " + isFortran + ", 'shape': " + shape + ", }").leftJustified(117) +
        '\n';
    return QByteArray("\x93NUMPY\x01\x00\x76\x00", 10) + header +
           QByteArray(reinterpret_cast<const char*>(numbers.data()),
                      static_cast<qsizetype>(numbers.size() * sizeof(Number)));
}

/// Many compute entry points, each of which stores its own number.
QByteArray manyEntryPoints(int count) {
    QString entries;
    QString modes;
    QString constants;
    QString functions;
    for (int index = 0; index < count; ++index) {
        entries += QString("OpEntryPoint GLCompute %f_$ \"k$\"\n").replace('$', QString::number(index));
        modes += QString("OpExecutionMode %f_$ LocalSize 1 1 1\n").replace('$', QString::number(index));
        constants += QString("%c_$ = OpConstant %uint $\n").replace('$', QString::number(index));
        functions += QString("%f_$ = OpFunction %void None %fn\n%l_$ = OpLabel\n%p_$ = OpAccessChain %pu %b %c_0\n"
                             "OpStore %p_$ %c_$\nOpReturn\nOpFunctionEnd\n")
                         .replace('$', QString::number(index));
    }
    return ("; Version: 1.3\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n" + entries + modes +
            "OpDecorate %B Block\nOpMemberDecorate %B 0 Offset 0\nOpDecorate %b DescriptorSet 0\nOpDecorate %b Binding "
            "0\n"
            "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%B = OpTypeStruct %uint\n"
            "%pB = OpTypePointer StorageBuffer %B\n%pu = OpTypePointer StorageBuffer %uint\n%b = OpVariable %pB "
            "StorageBuffer\n" +
            constants + functions)
        .toUtf8();
}

} // namespace

class UserInputsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QString write(const QString& name, const QByteArray& bytes) {
        QFile file(folder_.filePath(name));
        QDir().mkpath(QFileInfo(file).path());
        return file.open(QFile::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName() : QString();
    }

    /// What `run` prints, which must be the same on the interpreter and on the device.
    static QString onBoth(const QStringList& arguments) {
        const Finished interpreted = run(QStringList{"run"} + arguments);
        const Finished onDevice = run(QStringList{"run", "--on", "gpu"} + arguments);
        return interpreted.messages + onDevice.messages + interpreted.output +
               (onDevice.output == interpreted.output ? "" : "but on the device\n" + onDevice.output);
    }

private slots:
    void givesBothEnginesTheSameValues() {
        const QString shader =
            write("push.comp",
                  "#version 450\nlayout(binding = 0) buffer O { uint o; }; layout(push_constant) uniform P { uint n; };"
                  "void main() { o = n; }");
        QCOMPARE(onBoth({shader, "--buffer", "0:0=9"}), "0:0=0\n");
        QCOMPARE(onBoth({shader, "--buffer", "0:0=9", "--set", "n=7"}), "0:0=7\n");
        QCOMPARE(onBoth({shader}), "0:0=256\n");
    }

    void setsInputsByName() {
        const QString shader = write("names.comp", R"(#version 450
            struct Light { vec3 colour; float range; };
            layout(constant_id = 3) const int times = 1;
            layout(binding = 0) uniform Scene { mat2x3 m; Light lights[2]; float taps[3]; float level; } scene;
            layout(binding = 1) buffer Out { vec2 product; vec4 light; float tap; float level; int sum[times]; };
            void main() {
                product = vec3(1, 10, 100) * scene.m; light = vec4(scene.lights[1].colour, scene.lights[1].range);
                tap = scene.taps[2]; level = scene.level; sum[times - 1] = -times;
            })");
        const QString expected = "Out at 0:1:\n  product = (321, 654)\n  light = (0.5, 0.5, 0.5, 8)\n  tap = 3\n  "
                                 "level = 0.1\n  sum[0] = 0\n  sum[1] = -2\n";
        QCOMPARE(onBoth({shader, "--typed", "--rest", "zero", "--set", "m=mat2x3(1, 2, 3, 4, 5, 6)", "--set",
                         "Scene.lights[1].colour=0.5", "--set", "lights[1].range=8", "--set", "taps=1,2,3", "--set",
                         "scene.level=0.1", "--set", "times=2"}),
                 expected);
        const QString file = write(
            "names.json", R"({"rest": "zero", "set": {"times": 2, "scene": {"m": [[1, 2, 3], [4, 5, 6]], "level": 7,
            "lights": [{"range": 1}, {"colour": [0.5, 0.5, 0.5], "range": 8}], "taps": [1, 2, 3]}}})");
        QCOMPARE(run({"run", shader, "--typed", "--inputs", file, "--set", "scene.level=0.1"}).output, expected);

        for (const auto& [option, message] : {std::pair("level=1", "name one of Out.level, scene.level"),
                                              {"lvel=1", "no input named lvel; it has m, lights, taps, level"},
                                              {"product=1,2,3", "product takes 2 numbers, and 3 are given"},
                                              {"times=1.5", "1.5 does not fit times, whose type is int"}}) {
            const Finished finished = run({"run", shader, "--set", option});
            QVERIFY2(finished.status == 1 && finished.messages.contains(message), qPrintable(finished.messages));
        }
        QCOMPARE(run({"run", shader, "--set", "tap=one"}).status, 2);
    }

    void readsBuffersAsUsersSaveThem_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        const auto row = [](const char* name, const QByteArray& bytes) { QTest::newRow(name) << name << bytes; };
        row("plain.csv", "1.5,2,-3,4\n5,6,7,8\n");
        row("spreadsheet.CSV", "\xEF\xBB\xBFMy cloud;;;\r\n\r\nx;y;z;n\r\n1,5;2;-3;4\r\n\"5\";6;7;8\r\n;;;\r\n");
        row("reordered.csv", "hits,note,position.x,position.y,position.z\n4,0,1.5,2,-3\n8,0,5,6,7");
        row("frame.csv", ",0,1,2,3\n0,1.5,2.0,-3.0,4.0\n1,5.0,6.0,7.0,8.0\n");
        row("savetxt.txt", "# a comment\n1.500e+00 2.000e+00 -3.000e+00 4.000e+00\n5 6  7 8\n");
        row("doubles.npy", npyFile<double>("<f8", "(2, 4)", {1.5, 2, -3, 4, 5, 6, 7, 8}));
        row("fortran.npy", npyFile<float>("<f4", "(2, 4)", {1.5, 5, 2, 6, -3, 7, 4, 8}, "True"));
        row("raw.bin", npyFile<std::uint32_t>(
                           {}, {}, {0x3FC00000, 0x40000000, 0xC0400000, 4, 0x40A00000, 0x40C00000, 0x40E00000, 8})
                           .mid(128));
    }

    void readsBuffersAsUsersSaveThem() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        const Finished finished =
            run({"run", write("cloud.comp", particleKernel), "--buffer", "0:0=@" + write(name, bytes), "--typed"});
        QCOMPARE(finished.messages + finished.output,
                 "Cloud at 0:0:\n  particles[0].position = (1.5, 2, -3)\n  particles[0].hits = 6\n"
                 "  particles[1].position = (5, 6, 7)\n  particles[1].hits = 8\n");
    }

    void namesTheCauseInABadFile_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const QByteArray& bytes, const char* message) {
            QTest::newRow(name) << name << bytes << message;
        };
        row("typo.csv", "1.O,2,3,4\n5,6,7,8\n", "typo.csv:1: '1.O' is not a number");
        row("ragged.csv", "1,2,3,4\n\n5,6,7\n", "ragged.csv:3: this row has 3 cells, and the first has 4");
        row("narrow.csv", "1,2,3\n4,5,6\n7,8,9\n1,2,3\n", "its rows have 3 numbers, and an element of particles has 4");
        row("real.csv", "1,2,3,4\n5,6,7,8.5\n", "real.csv:2: 8.5 does not fit the int");
        row("grouped.csv", "1.234,5;2;3;4\n", "both points and commas");
        row("short.npy", npyFile<float>("<f4", "(8,)", {1, 2}), "is cut short: it has room for 2 of its 8 numbers");
        row("records.npy", npyFile<float>("|V16", "(1,)", {1, 2, 3, 4}), "holds records");
        row("text.dat", "1 2 3 4\n", "this looks like text");
    }

    void namesTheCauseInABadFile() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        const Finished finished =
            run({"run", write("cloud.comp", particleKernel), "--buffer", "particles=@" + write(name, bytes)});
        QVERIFY2(finished.status == 1 && finished.messages.contains(message) && finished.output.isEmpty(),
                 qPrintable(finished.messages));
    }

    void readsBackWhatItWrites() {
        const QString shader = write("cloud.comp", particleKernel);
        for (const QString form : {"csv", "npy", "bin"}) {
            const QString saved = folder_.filePath("saved." + form);
            QCOMPARE(run({"run", shader, "--buffer", "particles=0.1,2,-inf,4", "-o", saved}).status, 0);
            const QJsonDocument printed =
                QJsonDocument::fromJson(run({"run", shader, "--buffer", "0:0=@" + saved, "--json"}).bytes);
            QCOMPARE(QJsonDocument(printed["buffers"][0]["values"].toObject()).toJson(QJsonDocument::Compact),
                     R"({"particles":[{"hits":6,"position":[0.1,2,"-inf"]}]})");
            const QByteArray before = contentOf(saved);
            QCOMPARE(run({"run", shader, "--buffer", "0:0=@" + saved, "--save", "particles=" + saved}).status, 2);
            QCOMPARE(contentOf(saved), before);
        }
        QCOMPARE(contentOf(folder_.filePath("saved.csv")), "position.x,position.y,position.z,hits\n0.1,2,-inf,5\n");
    }

    void runsAMillionElements() {
        std::vector<float> numbers(1'000'000);
        std::iota(numbers.begin(), numbers.end(), 0.0F);
        const QStringList given{write("scale.comp", scaleKernel), "--buffer",
                                "given=@" + write("million.npy", npyFile("<f4", "(1000000,)", numbers)), "--set",
                                "push.gain=2"};
        std::ranges::for_each(numbers, [](float& number) { number *= 2; });
        for (const char* engine : {"interpreter", "gpu"}) {
            const QString result = folder_.filePath(QString(engine) + ".npy");
            QCOMPARE(run(QStringList{"run", "--on", engine, "--groups", "all", "-o", result} + given).messages, "");
            QVERIFY(contentOf(result) == npyFile("<f4", "(1000000,)", numbers));
        }
        QVERIFY(run(QStringList{"run", "-o", folder_.filePath("one.bin")} + given)
                    .messages.contains("one workgroup of 64 ran for 1000000 elements"));
        QVERIFY(run(QStringList{"verify", "--strict"} + given).output.contains(": same, "));
    }

    void takesATextureAtItsOwnSize() {
        QImage picture(600, 3, QImage::Format_RGBA8888);
        picture.fill(QColor(10, 20, 30));
        picture.setPixelColor(599, 2, QColor(200, 100, 0));
        QVERIFY(picture.save(folder_.filePath("wide.png")));
        const QString shader = write(
            "swap.comp",
            "#version 450\nlayout(local_size_x = 3, local_size_y = 3) in; layout(binding = 0) uniform sampler2D photo;"
            "layout(binding = 1, rgba8) uniform image2D result; void main() { ivec2 at = ivec2(gl_GlobalInvocationID);"
            "imageStore(result, at, texelFetch(photo, at, 0).bgra); }");
        for (const QStringList& command : {QStringList{"render"}, {"run"}, {"run", "--on", "gpu"}}) {
            const QString result = folder_.filePath(command.join('-') + ".png");
            QCOMPARE(
                run(command + QStringList{shader, "--texture", "photo=" + folder_.filePath("wide.png"), "-o", result})
                    .messages,
                "");
            QCOMPARE(QImage(result).size(), picture.size());
            QCOMPARE(QImage(result).pixelColor(599, 2), QColor(0, 100, 200));
        }
    }

    void savesEachSetThatVerifyTried() {
        const QString shader = write(
            "sets.comp",
            "#version 450\nlayout(binding = 0) uniform U { int choice; }; layout(binding = 1) buffer B { int seen; };"
            "void main() { seen = 1; if (choice == 41) { seen = choice; } }");
        const Finished finished = run({"verify", shader, "--show-inputs", "--save-inputs", folder_.filePath("sets")});
        QVERIFY2(finished.output.contains("set 4 of inputs:\n  U: int choice = 41\n"),
                 qPrintable(finished.output + finished.messages));
        const QFileInfoList saved = QDir(folder_.filePath("sets")).entryInfoList({"*.json"});
        QCOMPARE(saved.size(), 4);
        QCOMPARE(onBoth({shader, "--inputs", saved.last().filePath()}), "0:1=41\n");
        QCOMPARE(onBoth({shader, "--inputs", saved.first().filePath()}), "0:1=1\n");
    }

    void ranksATreeAndIsStrictOnRequest() {
        const QString good = write("tree/a/good.comp", scaleKernel);
        const QString flat = write("tree/b/flat.comp", "#version 450\nvoid main() {}");
        write("tree/c/broken.comp", "#version 450\nvoid main() {");
        const Finished finished = run({"verify", folder_.filePath("tree"), "--json", "--strict", "-j", "2"});
        QStringList verdicts;
        for (const QByteArray& line : finished.bytes.trimmed().split('\n')) {
            verdicts << QJsonDocument::fromJson(line)["verdict"].toString();
        }
        QCOMPARE(verdicts, (QStringList{"not run", "inconclusive", "same"}));
        QCOMPARE(finished.status, 3);
        QVERIFY(finished.messages.endsWith("0 differ, 1 not run, 1 inconclusive, 1 same\n"));
        QCOMPARE(run({"verify", good, "--strict"}).status, 0);
        QCOMPARE(run({"verify", flat, "--strict"}).status, 3);

        qputenv("VK_LOADER_DRIVERS_DISABLE", "*");
        const Finished strict = run({"verify", good, "--strict"});
        const Finished lenient = run({"verify", good});
        qunsetenv("VK_LOADER_DRIVERS_DISABLE");
        QVERIFY(strict.output.contains("not run: Vulkan is not available"));
        QCOMPARE(strict.status, 3);
        QCOMPARE(lenient.status, 0);
        QVERIFY(lenient.messages.contains("nothing is verified"));
    }

    void verifiesEachEntryPointOnItsOwnPart() {
        const QJsonArray entries =
            QJsonDocument::fromJson(
                run({"verify", write("many.spvasm", manyEntryPoints(3)), "--json"}).bytes)["entryPoints"]
                .toArray();
        QCOMPARE(entries.size(), 3);
        // Only the first stores a zero.
        QCOMPARE(entries[0]["verdict"].toString(), "inconclusive");
        QCOMPARE(entries[2]["verdict"].toString(), "same");
    }

    void stopsAnEndlessLoopAndGoesOn() {
        const QString endless =
            write("endless.frag",
                  "#version 450\nlayout(location = 0) out vec4 c; void main() { while (gl_FragCoord.x > 0) c += 1; }");
        qputenv("PHISCOPE_GUARDS", "1");
        const Finished finished =
            run({"verify", "-j", "1", "--size", "1024x1024", endless, write("cloud.comp", particleKernel)});
        qunsetenv("PHISCOPE_GUARDS");
        QVERIFY2(finished.output.contains("not run: the original fails: its loops did not end within the 16384 trips"),
                 qPrintable(finished.output));
        QVERIFY(finished.output.contains("cloud.comp: same, "));
    }
};

PHISCOPE_TEST_SUITE(UserInputsTest)

} // namespace phiscope::cli

#include "user_inputs_test.moc"
