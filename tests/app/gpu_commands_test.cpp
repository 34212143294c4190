#include "tests/app/cli_process.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QImage>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

namespace phiscope::cli {
namespace {

const char* const litGlsl = R"(
    layout(location = 0) in vec3 normal;
    layout(location = 1) in vec2 uv;
    layout(location = 0) out vec4 colour;
    layout(binding = 0) uniform Scene { vec4 lights[4]; float ambient; } scene;
    layout(binding = 1) uniform texture2D albedo;
    layout(binding = 2) uniform sampler smoothly;
    float lit(vec4 light) { return max(dot(normalize(normal), light.xyz), 0) * light.w; }
    void main() {
        float sum = scene.ambient;
        for (int i = 0; i < 4; ++i) { sum += lit(scene.lights[i]); }
        colour = vec4(texture(sampler2D(albedo, smoothly), uv).rgb * sum, 1);
    })";

const char* const litHlsl = R"(
    cbuffer Frame : register(b0) { float4 lamps[4]; float base; };
    Texture2D picture : register(t1);
    SamplerState filtering : register(s2);
    struct Input { float3 n : NORMAL; float2 at : TEXCOORD0; };
    float4 main(Input input) : SV_Target {
        float total = base;
        for (int k = 0; k < 4; ++k) { total += lamps[k].w * max(dot(lamps[k].xyz, normalize(input.n)), 0); }
        return float4(total * picture.Sample(filtering, input.at).rgb, 1);
    })";

QString example(const QString& name) {
    return test::sourcePath("resources/examples/" + name);
}

} // namespace

class GpuCommandsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QString write(const QString& name, const QByteArray& source, const QByteArray& header = "#version 450\n") {
        QFile file(folder_.filePath(name));
        return file.open(QFile::WriteOnly) && file.write(header + source) > 0 ? file.fileName() : QString();
    }

    /// The binary that one of the Khronos tools writes.
    QString build(const QString& tool, const QStringList& arguments) {
        const QString path = folder_.filePath(QString("%1.spv").arg(++builds_));
        return run(arguments + QStringList{"-o", path}, {}, tool).status == 0 ? path : tool + " failed";
    }

    int builds_ = 0;

private slots:
    void rendersBothBuilds() {
        const QString shader = write(
            "uv.frag",
            "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 c; void main() { c = vec4(uv, 0, 0); }");
        for (const QStringList& extra : {QStringList(), QStringList("--original")}) {
            QCOMPARE(
                run(QStringList{"render", shader, "--size", "4x2", "-o", folder_.filePath("uv.png")} + extra).status,
                0);
            const QImage picture(folder_.filePath("uv.png"));
            QCOMPARE(picture.size(), QSize(4, 2));
            QCOMPARE(picture.pixelColor(3, 0), QColor(223, 64, 0));
        }
    }

    void rendersAValueWithItsLegend() {
        const QString shader = write(
            "loop.frag",
            "layout(location = 0) out float c; void main() { float x = gl_FragCoord.x; c = 0; while (c < x) c++; }");
        const QStringList render{"render", shader, "--size", "4x1", "-o", folder_.filePath("value.png")};
        QCOMPARE(run(render + QStringList{"--value", "x.1"}).output, "range: 0.5 to 3.5\n");
        QCOMPARE(run(render + QStringList{"--trips", "b1"}).output, "range: 1 to 4\n");
        QVERIFY(run(render + QStringList{"--edge", "x.1"}).messages.contains("only a phi has edges"));
        QVERIFY(run(render + QStringList{"--value", "y.9"}).messages.contains("there is no value y.9"));
    }

    void writesNothingItCannotDraw() {
        const QString picture = folder_.filePath("none.png");
        QCOMPARE(run({"render", example("ribbons.frag"), "--size", "0x9", "-o", picture}).status, 2);
        QCOMPARE(run({"render", example("ribbons.frag"), "--device", "no such thing", "-o", picture}).status, 1);
        QVERIFY(run({"render", example("prefix_sum.comp"), "-o", picture}).messages.contains("writes no image"));
        QVERIFY(!QFile::exists(picture));
    }

    void verifiesALineAFile() {
        const QString flat = write("flat.comp", "void main() {}");
        const QString geometry =
            write("other.geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}");
        const Finished finished = run({"verify", example("sunset.frag"), flat, geometry});
        QCOMPARE(finished.status, 0);
        const QStringList lines = finished.output.trimmed().split('\n');
        QCOMPARE(lines.size(), 3);
        QVERIFY(lines[0].startsWith(example("sunset.frag") + ": same, "));
        QVERIFY(lines[1].startsWith(flat + ": same (trivial), "));
        QVERIFY(lines[2].startsWith(geometry + ": not run: ") && lines[2].endsWith("Geometry"));
    }

    void rendersWhatABrokenModuleEmits() {
        const QString broken = write("broken.spvasm", test::unstructuredFragmentShader, "");
        const QStringList render{"render", broken, "--size", "4x1", "-o", folder_.filePath("mended.png")};
        const Finished original = run(render + QStringList{"--original"});
        QCOMPARE(original.status, 1);
        QVERIFY(original.messages.contains("not valid for Vulkan") && !QFile::exists(render.last()));
        const Finished emitted = run(render);
        QCOMPARE(emitted.status, 0);
        QVERIFY(emitted.messages.contains("warning: Selection must be structured"));
        QCOMPARE(QImage(render.last()).pixelColor(0, 0), Qt::white);
        QCOMPARE(QImage(render.last()).pixelColor(3, 0), Qt::black);
    }

    void findsNoDifferenceBetweenBuildsOfOneShader() {
        const QString plain = build("glslangValidator", {"-V", write("lit.frag", litGlsl)});
        const QString hlsl = write("lit.hlsl", litHlsl, "");
        for (const QString& other :
             {build("spirv-opt", {"--strip-debug", "--compact-ids", plain}), build("spirv-opt", {"-O", plain}),
              build("glslangValidator", {"-V", "-D", "-Od", "-S", "frag", "-e", "main", hlsl})}) {
            const Finished finished = run({"diff", plain, other});
            // The optimiser of SPIRV-Tools 2023.1 fuses a product with its sum.
            if (run({"dump", other, "--view", "listing"}).output.contains(" Fma ")) {
                QVERIFY2(finished.output.startsWith("same but for rounding: 2 lines"), qPrintable(finished.output));
            } else {
                QCOMPARE(finished.output + finished.messages, "same: the code and the interface match\n");
            }
            QCOMPARE(finished.status, 0);
        }
    }

    void putsTheVerdictBeforeTheLinesThatDiffer() {
        const QString lit = write("lit.frag", litGlsl);
        const Finished finished = run({"diff", lit, write("abs.frag", QByteArray(litGlsl).replace("max(", "min("))});
        QCOMPARE(finished.status, 1);
        const QStringList lines = finished.output.split('\n');
        QCOMPARE(lines.at(0), "differs: in the code, 1 line changed; the interface is the same");
        QVERIFY(lines.at(1).startsWith("on the device: differs: "));
        QCOMPARE(lines.filter(QRegularExpression("^- +9 .* = fmax ")).size(), 1);
        QCOMPARE(lines.filter(QRegularExpression("^\\+ +9 .* = fmin ")).size(), 1);

        const QString julia = build("glslangValidator", {"-V", example("julia.frag")});
        QVERIFY(run({"diff", julia, build("spirv-opt", {"-O", julia})}).output.contains("\non the device: same, "));
        QVERIFY(
            run({"diff", lit, example("skinning.vert")}).output.contains("only one of the two has a fragment shader"));
        QCOMPARE(run({"diff", lit, folder_.filePath("missing.spv")}).status, 1);
        QCOMPARE(run({"diff", lit}).status, 2);
    }

    void printsRdnaCode_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("instruction");
        QTest::newRow("vertex") << "skinning.vert" << "exp pos0";
        QTest::newRow("fragment") << "ribbons.frag" << "exp mrt0";
        QTest::newRow("compute") << "prefix_sum.comp" << "buffer_store_dword";
    }

    void printsRdnaCode() {
        QFETCH(QString, name);
        QFETCH(QString, instruction);
        const Finished finished = run({"isa", "--target", "navi21", example(name)});
        if (finished.status == 1 && finished.messages.contains(QRegularExpression("no (driver|target) here")) &&
            !qEnvironmentVariableIsSet("PHISCOPE_REQUIRE_RADV")) {
            QSKIP("no RADV here compiles offline");
        }
        QVERIFY2(finished.status == 0, qPrintable(finished.messages));
        QVERIFY(finished.output.contains(QRegularExpression("\\nVGPRs +[1-9]\\d* +[1-9]\\d*\\n")));
        QVERIFY(finished.output.contains(instruction));
        QVERIFY(finished.output.contains("s_endpgm"));
    }
};

PHISCOPE_TEST_SUITE(GpuCommandsTest)

} // namespace phiscope::cli

#include "gpu_commands_test.moc"
