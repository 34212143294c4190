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
};

PHISCOPE_TEST_SUITE(SandboxTest)

} // namespace phiscope::gpu

#include "sandbox_test.moc"
