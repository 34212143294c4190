// The interpreter against the device. PHISCOPE_PIXELS=N samples more of each example than a quick few.

#include "core/gpu/replay/raster.h"
#include "core/gpu/replay/replay.h"
#include "core/gpu/replay/work_map.h"
#include "tests/core/eval/hard_cases.h"
#include "tests/core/eval/runs.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

#include <random>

namespace phiscope::gpu::test {
namespace {

/// A shader that has run on the device, and its IR.
struct Replayer {
    explicit Replayer(const Words& words, Inputs given = {.size = {64, 64, 1}})
        : shader(words), inputs(std::move(given)), run(shader, inputs),
          ir(eval::test::translateChecked(std::make_shared<spirv::Module>(words), "promote,dce").ir) {}

    [[nodiscard]] std::optional<Quad> quadAt(Pick pick) const {
        return shader.stage() == Stage::Fragment ? recordQuad(runner(), run.plan, shader, pick) : std::nullopt;
    }
    [[nodiscard]] Replay at(Pick pick) const {
        return replay({ir, shader, inputs, run.plan, run.outcome, pick, quadAt(pick)});
    }

    Shader shader;
    Inputs inputs;
    Run run;
    ir::Module ir;
};

/// Nothing if the gravest check is no worse than `allowed`.
QString complaintOf(const Replay& replay, Agreement allowed) {
    if (replay.stop || replay.checks.empty()) {
        return replay.stop ? replay.stop->message.c_str() : "nothing was checked";
    }
    const Check& check = replay.checks.front();
    return check.agreement <= allowed
               ? QString()
               : fmt::format("{} is {}, and on the device {}", check.name, check.interpreted, check.onDevice).c_str();
}

constexpr const char* colourOut = "layout(location = 0) out vec4 c;";

} // namespace

class ReplayTest : public QObject {
    Q_OBJECT

private slots:
    void theExamplesMatchTheDevice_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : phiscope::test::exampleNames()) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void theExamplesMatchTheDevice() {
        QFETCH(QString, name);
        const auto module = phiscope::test::example(name);
        const Replayer example(Words(module->words().begin(), module->words().end()));
        const Pick last = lastPick(example.run.plan, example.shader.stage());
        const int samples = std::max(qEnvironmentVariableIntValue("PHISCOPE_PIXELS"), 24);
        std::mt19937 random(5);
        const auto upTo = [&](std::uint32_t most) { return static_cast<std::uint32_t>(random() % (most + 1)); };
        int same = 0;
        for (int sample = 0; sample < samples; ++sample) {
            const Pick pick{upTo(last.x), upTo(last.y), upTo(last.z)};
            const Replay replay = example.at(pick);
            const QString complaint = complaintOf(replay, Agreement::Near);
            if (!complaint.isEmpty() && !replay.isUnstable && eval::test::driverMiscompilesPhis()) {
                QSKIP("the driver disagrees, but it also gets shaders with known answers wrong");
            }
            QVERIFY2(complaint.isEmpty() || replay.isUnstable,
                     qPrintable(QString("at %1, %2: %3").arg(pick.x).arg(pick.y).arg(complaint)));
            same += complaintOf(replay, Agreement::Same).isEmpty() ? 1 : 0;
        }
        qInfo("%d of %d are the same", same, samples);
        QVERIFY(same >= samples * 95 / 100);
    }

    void bindsWhatThePreviewBinds_data() {
        QTest::addColumn<QString>("stage");
        QTest::addColumn<QString>("source");
        const QString fragment = QString(colourOut) + "layout(location = 0) in vec2 uv;";
        QTest::newRow("blocks") << "frag"
                                << fragment + "layout(set = 6, binding = 1) uniform U { mat4 view; vec3 lightPos[2]; };"
                                              "layout(push_constant) uniform P { float time; }; void main() { c = view "
                                              "* vec4(lightPos[1], time) * uv.x; }";
        QTest::newRow("derivatives")
            << "frag"
            << fragment + "void main() { c = 64 * vec4(dFdxFine(uv * uv.yx), fwidthFine(uv * uv)) + gl_FragCoord; }";
        QTest::newRow("texels")
            << "frag"
            << fragment +
                   "layout(binding = 0) uniform sampler2D t; void main() { c = texelFetch(t, ivec2(uv * 30), 1); }";
        QTest::newRow("lit sphere")
            << "frag"
            << QString(colourOut) +
                   "layout(location = 0) in vec3 normal; layout(location = 0, component = 3) in float w;"
                   "layout(location = 1) flat in ivec2 id; void main() { c = vec4(normalize(normal), w + id.y); "
                   "gl_FragDepth = 0.25; }";
        QTest::newRow("integers")
            << "frag" << "layout(location = 1) out ivec2 n; void main() { n = ivec2(gl_FragCoord.xy) - 50; }";
        const auto sampling = [&](const char* name, const QString& type, const QString& lookup) {
            QTest::newRow(name) << "frag"
                                << fragment + QString("layout(binding = 0) uniform %1; void main() { c = vec4(%2); }")
                                                  .arg(type, lookup);
        };
        sampling("a volume", "sampler3D t", "texelFetch(t, ivec3(uv * 9, 5), 0)");
        sampling("layers", "sampler2DArray t", "texelFetch(t, ivec3(uv * 9, 2), 1)");
        sampling("a texel buffer", "samplerBuffer t", "texelFetch(t, int(uv.x * 50))");
        sampling("samples", "sampler2DMS t", "texelFetch(t, ivec2(3), 1) * textureSamples(t)");
        sampling("a long array", "sampler2D t[9]", "texelFetch(t[7], ivec2(uv * 30), 0)");
        QTest::newRow("vertex") << "vert"
                                << "layout(location = 0) in vec3 position; layout(location = 2) out vec2 o;"
                                   "void main() { o = position.zx + gl_VertexIndex; gl_Position = vec4(position, 2); }";
        QTest::newRow("image")
            << "comp"
            << "layout(local_size_x = 4, local_size_y = 8) in; layout(binding = 0, rgba8) uniform image2D picture;"
               "void main() { imageStore(picture, ivec2(gl_GlobalInvocationID), vec4(gl_GlobalInvocationID.xy, "
               "gl_WorkGroupID.x, 99) / 51.0); }";
        QTest::newRow("addresses")
            << "comp"
            << "#extension GL_EXT_buffer_reference : require\n layout(local_size_x = 8) in; layout(buffer_reference) "
               "buffer Far { float f[]; };"
               "layout(push_constant) uniform P { Far far; }; void main() { far.f[gl_GlobalInvocationID.x] += 2; }";
    }

    void bindsWhatThePreviewBinds() {
        QFETCH(QString, stage);
        QFETCH(QString, source);
        const Replayer shader(compile(stage.toStdString(), source.toStdString()));
        const Pick last = lastPick(shader.run.plan, shader.shader.stage());
        QCOMPARE(complaintOf(shader.at({last.x / 2, last.y / 3}), Agreement::Same), QString());
    }

    void filtersNearlyAsTheDeviceDoes() {
        const Replayer shader(
            compile("frag", std::string(colourOut) +
                                "layout(location = 0) in vec2 uv; layout(binding = 0) uniform sampler2D t;"
                                "void main() { c = texture(t, 0.3 * uv) + textureLod(t, 1.7 * uv, 2.5); c /= 2; }"));
        for (std::uint32_t place = 0; place < 64; place += 7) {
            QCOMPARE(complaintOf(shader.at({place, 63 - place}), Agreement::Near), QString());
        }
    }

    void looksIntoACube() {
        const Replayer shader(
            compile("frag", std::string(colourOut) +
                                "layout(location = 0) in vec2 uv; layout(binding = 0) uniform samplerCube t;"
                                "void main() { c = textureLod(t, vec3(4 * uv.x - 2, uv.y, 1), 0); }"));
        for (std::uint32_t place = 0; place < 64; place += 7) {
            QCOMPARE(complaintOf(shader.at({place, 63 - place}), Agreement::Near), QString());
        }
    }

    void interpolatesAsTheDeviceDoes() {
        const Replayer sphere(compile(
            "frag", std::string(colourOut) + "layout(location = 0) in vec3 normal; layout(location = 1) "
                                             "noperspective in vec2 uv; layout(location = 2) flat in vec3 position;"
                                             "void main() { c = vec4(normal + position, uv.x); }"));
        const Raster raster(sphere.run.plan, sphere.shader);
        QVERIFY(!raster.quadAt({0, 0}));
        for (const Pick pixel : {Pick{30, 33}, Pick{17, 40}, Pick{45, 21}}) {
            const Quad ours = raster.quadAt(pixel).value();
            const Quad theirs = sphere.quadAt(pixel).value();
            QCOMPARE(ours.frontFacing, theirs.frontFacing);
            for (std::size_t axis = 0; axis < 4; ++axis) {
                QVERIFY(std::abs(ours.fragCoord[ours.lane][axis] - theirs.fragCoord[theirs.lane][axis]) < 1e-3);
            }
            for (std::size_t input = 0; input < 3; ++input) {
                QVERIFY(std::abs(ours.inputs[input].lanes[ours.lane][1] - theirs.inputs[input].lanes[theirs.lane][1]) <
                        1e-3);
            }
        }
    }

    void aPixelRunsInTheWaveOfItsTile() {
        const Replayer shader(compile("frag", std::string(colourOut) + "void main() { c = gl_FragCoord; }"));
        const Replay replay = shader.at({13, 6});
        QCOMPARE(replay.wave.size(), 32U);
        QVERIFY(replay.invocations.front() == (Pick{8, 4}) && replay.invocations.back() == (Pick{15, 7}));
        QVERIFY(replay.invocations.at(replay.wave.recordedLane()) == (Pick{13, 6}));
    }

    void mapsWhereLanesAreIdle() {
        const Replayer shader(compile("frag", std::string(colourOut) +
                                                  "void main() { c = vec4(0); int n = gl_FragCoord.x < 33 ? 50 : 0;"
                                                  "for (int i = 0; i < n; ++i) c = sin(c + 1); }"));
        const WorkMap map = mapWork(shader.ir, shader.shader, shader.run.plan, {.subgroupSize = 32});
        QCOMPARE(map.columns, 8U);
        QCOMPARE(map.shares.size(), 128U);
        QCOMPARE(map.shares[3].fraction(), 1);
        QVERIFY(map.shares[4].fraction() > 0.125 && map.shares[4].fraction() < 0.2);
        QCOMPARE(map.shares[5].fraction(), 1);
    }

    void agreesOnADiscard() {
        const Replayer shader(
            compile("frag", std::string(colourOut) + "void main() { if (gl_FragCoord.x > 9) discard; c = vec4(1); }"));
        QVERIFY(!shader.at({8, 0}).discarded && shader.at({9, 0}).discarded);
        QCOMPARE(complaintOf(shader.at({8, 0}), Agreement::Same), QString());
        QCOMPARE(complaintOf(shader.at({9, 0}), Agreement::Same), QString());
    }

    void showsADisagreement() {
        const auto gravest = [](const std::string& deviceBody, const std::string& interpretedBody) {
            Replayer shader(compile("frag", colourOut + ("void main() {" + deviceBody + "}")));
            shader.ir = eval::test::fromGlsl("frag", colourOut + ("void main() {" + interpretedBody + "}"));
            return shader.at({1, 1}).checks.at(0);
        };
        const Check wrong = gravest("c = vec4(0.5);", "c = vec4(0.5, 0.75, 0.5, 0.5);");
        QCOMPARE(wrong.agreement, Agreement::Differs);
        QCOMPARE(wrong.interpreted, "(0.5, 0.75, 0.5, 0.5)");
        QCOMPARE(wrong.onDevice, "(0.5, 0.5, 0.5, 0.5)");
        QCOMPARE(gravest("c = vec4(0.5);", "c = vec4(0.502);").agreement, Agreement::Near);
        QCOMPARE(gravest("c = vec4(0.5);", "c = vec4(0.5); discard;").agreement, Agreement::Differs);
        QCOMPARE(gravest("c = vec4(0); discard;", "c = vec4(0);").onDevice, "not drawn");
    }

    void holdsNothingAgainstAnOutputThatIsNeverTouched() {
        Replayer shader(
            compile("frag", colourOut + std::string("layout(location = 1) out vec4 d; void main() { c = vec4(1); }")));
        const Replay replay = shader.at({1, 1});
        QCOMPARE(replay.checks.size(), 1U);
        QCOMPARE(replay.checks[0].agreement, Agreement::Same);
    }

    void knowsAPixelThatRoundingDecides() {
        const auto isUnstable = [](const std::string& step) {
            Replayer shader(compile("frag", colourOut + std::string("void main() { c = vec4(9); }")));
            shader.ir = eval::test::fromGlsl(
                "frag",
                colourOut + ("void main() { c = gl_FragCoord / 7; for (int i = 0; i < 50; ++i) c = " + step + "; }"));
            return shader.at({1, 1}).isUnstable;
        };
        QVERIFY(isUnstable("4 * c * (1 - c)"));
        QVERIFY(!isUnstable("2 * c * (1 - c)"));
    }

    void saysWhyThereIsNoRun() {
        const Replayer sphere(compile(
            "frag", std::string(colourOut) + "layout(location = 0) in vec3 normal; void main() { c = normal.xyzz; }"));
        QVERIFY(refusal([&] { std::ignore = sphere.at({0, 0}); }).starts_with("no triangle covers the pixel (0, 0)"));
        QVERIFY(refusal([&] { std::ignore = sphere.at({64, 0}); }).ends_with("its last is (63, 63, 0)"));
    }
};

PHISCOPE_TEST_SUITE(ReplayTest)

} // namespace phiscope::gpu::test

#include "replay_test.moc"
