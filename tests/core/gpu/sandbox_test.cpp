// Shaders from the web's sandboxes, drawn on their default inputs.

#include "tests/core/gpu/fixtures.h"
#include "tests/core/source/compiling.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::gpu {

class SandboxTest : public QObject {
    Q_OBJECT

private slots:
    void rowsCountFromTheBottom() {
        for (const char* text :
             {"uniform vec2 u_resolution; void main() { gl_FragColor = vec4(step(0.5, gl_FragCoord.y / "
              "u_resolution.y)); }",
              "void mainImage(out vec4 c, vec2 p) { c = vec4(step(0.5, gl_FragCoord.y / iResolution.y)); }"}) {
            const test::Run run{Shader(phiscope::test::glsl(text, "a.frag").words)};
            const test::Run white(test::glsl("frag", "layout(location = 0) out vec4 c; void main() { c = vec4(1); }"));
            QVERIFY(run.pixel(9, 31) == white.pixel(0, 0) && run.pixel(9, 32) != white.pixel(0, 0));
        }
    }

    void theUsualUniformsHaveFittingDefaults() {
        const test::Run run{
            Shader(phiscope::test::glsl("uniform vec2 mouse, u_mouse, u_canvasSize; uniform float u_delta;"
                                        "void main() { gl_FragColor = vec4(mouse + u_mouse + u_canvasSize,"
                                        "u_delta, iSampleRate + iFrameRate); }",
                                        "a.frag")
                       .words)};
        QCOMPARE(run.guess("mouse").value, std::vector({0.5, 0.5}));
        QCOMPARE(run.guess("u_mouse").value, std::vector({32.0, 32.0}));
        QCOMPARE(run.guess("u_canvasSize").value, std::vector({64.0, 64.0}));
        QCOMPARE(run.guess("u_delta").value, std::vector({1.0 / 60}));
        QCOMPARE(run.guess("iSampleRate").value, std::vector({44100.0}));
        QVERIFY(!run.guess("iFrameRate").followsTime);
    }

    void aUniformStartsAtItsInitializer() {
        for (const std::string version : {"120", "330"}) {
            const source::Compiled compiled = phiscope::test::glsl(
                "#version " + version +
                    "\n#define TWO 2.0\nuniform vec3 tint = vec3(0, TWO / 4.0, -1);\n"
                    "uniform float time, taps[2] = float[](0.25, 8.0); uniform int steps = -3; uniform bool isOn = "
                    "true;\n"
                    "uniform mat2 turn = mat2(1, 2, 3, 4);\n"
                    "void main() { gl_FragColor = vec4(tint.xy * turn, taps[1] * time, isOn ? steps : 0); }",
                "a.frag");
            QCOMPARE(phiscope::test::firstMessage(compiled), "");
            const test::Run run{Shader(compiled.words)};
            QCOMPARE(run.guess("tint").value, std::vector({0.0, 0.5, -1.0}));
            QCOMPARE(run.guess("taps[1]").value, std::vector({8.0}));
            QCOMPARE(run.guess("steps").value, std::vector({-3.0}));
            QCOMPARE(run.guess("isOn").value, std::vector({1.0}));
            // It multiplies a row, so it is shown transposed.
            QCOMPARE(run.guess("turn").value, std::vector({1.0, 3.0, 2.0, 4.0}));
            QVERIFY(run.guess("time").followsTime);
        }
    }
};

PHISCOPE_TEST_SUITE(SandboxTest)

} // namespace phiscope::gpu

#include "sandbox_test.moc"
