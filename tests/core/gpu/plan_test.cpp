#include "tests/core/gpu/fixtures.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::gpu::test {
namespace {

const char* const litFragment = R"(
    struct Light { vec4 position; vec3 color; float radius; };
    layout(binding = 0) uniform Scene { vec3 camPos; Light lights[2]; float shininess; } ubo;
    layout(location = 0) in vec3 inWorldPos;
    layout(location = 1) in vec3 inNormal;
    layout(location = 0) out vec4 colour;
    void main() {
        vec3 toLight = normalize(ubo.lights[0].position.xyz - inWorldPos);
        colour = vec4(ubo.lights[0].color * max(dot(normalize(inNormal), toLight), 0.0), 1.0);
    })";

const char* const plainVertex = R"(
    layout(binding = 1) uniform Camera { mat4 projection; mat4 view; mat4 model; };
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 0) out vec3 worldPos;
    layout(location = 1) out vec3 worldNormal;
    void main() {
        worldPos = position;
        worldNormal = normal;
        gl_Position = projection * view * model * vec4(position, 1.0);
    })";

// As Slang writes `mul(mvp, float4(position, 1))`: the matrix is wrapped, transposed, and multiplied from the left.
const char* const wrappedVertex = R"(
    struct _MatrixStorage_float4x4_ColMajorstd140 { vec4 data[4]; };
    layout(binding = 0) uniform Camera { _MatrixStorage_float4x4_ColMajorstd140 mvp; };
    layout(location = 0) in vec3 position;
    layout(location = 0) out vec3 worldPos;
    void main() {
        worldPos = position;
        gl_Position = vec4(position, 1.0) * transpose(mat4(mvp.data[0], mvp.data[1], mvp.data[2], mvp.data[3]));
    })";

// As DXC writes it.
const char* const rowMajorVertex = R"(
    layout(binding = 0, row_major) uniform Camera { mat4 LocalToClip; };
    layout(location = 0) in vec3 position;
    layout(location = 0) out vec3 worldPos;
    void main() {
        worldPos = position;
        gl_Position = vec4(position, 1.0) * LocalToClip;
    })";

const char* const linkedList = R"(
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, std430) buffer Node { Node next; uint payload; };
    layout(push_constant) uniform Push { Node head; };
    void main() { head.next.next.payload = 1234; })";

const char* const rayQuery = R"(
    #extension GL_EXT_ray_query : require
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer Result { float distance; } result;
    void main() {
        rayQueryEXT query;
        rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, vec3(0.01, 0.02, 5), 0, vec3(0, 0, -1), 100);
        while (rayQueryProceedEXT(query)) {}
        result.distance = rayQueryGetIntersectionTEXT(query, true);
    })";

const char* const uvFragment = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;\n";

} // namespace

class GpuPlanTest : public QObject {
    Q_OBJECT

private slots:
    void runsOneWorkgroupOnGivenWords() {
        const Shader shader = glsl("comp", "layout(local_size_x = 2) in;"
                                           "layout(set = 5, binding = 2) buffer A { uint a[]; };"
                                           "layout(binding = 0) buffer B { uint zero; };"
                                           "void main() { a[gl_GlobalInvocationID.x] += a.length() + zero; }");
        QCOMPARE(runWorkgroup(runner(), shader, {{{5, 2}, {10, 20, 30}}}).at({5, 2}), (Words{13, 23, 30}));
    }

    void defaultsShowALitSphere() {
        const Run run(glsl("frag", litFragment));
        QCOMPARE(run.plan.mesh, scene::Mesh::Sphere);
        QCOMPARE(run.pixel(1, 1)[3], 0);
        QVERIFY(run.pixel(20, 22)[0] > 200);
        QVERIFY(run.pixel(46, 46)[0] < 40);
        QVERIFY(run.guess("lights[0].position").value != run.guess("lights[1].position").value);
        QCOMPARE(run.guess("camPos").meaning, "eye position");
    }

    void editsCarryOverToAnotherBuild() {
        const Run first(glsl("frag", std::string(uvFragment) + "layout(binding = 3) uniform U { float a; float red; };"
                                                               "void main() { colour = vec4(red, a * 0, 0, 1); }"));
        const Run second(glsl("frag", std::string(uvFragment) + "layout(binding = 3) uniform V { vec2 x; float y; };"
                                                                "void main() { colour = vec4(x.x, 0, 0, 1); }"),
                         {.values = {{first.guess("a").key, {0.2}}}});
        QCOMPARE(second.pixel(5, 5), (Colour{51, 0, 0, 255}));
    }

    void seesThroughMatrixConventions() {
        const Picture expected = Run(glsl("vert", plainVertex)).picture();
        QCOMPARE(expected.pixels.front()[3], 0);
        QCOMPARE(expected.pixels[32 * 64 + 32][3], 255);
        for (const char* source : {wrappedVertex, rowMajorVertex}) {
            const Picture picture = Run(glsl("vert", source)).picture();
            QVERIFY(std::ranges::equal(
                picture.pixels, expected.pixels, {}, [](Colour c) { return c[3]; }, [](Colour c) { return c[3]; }));
        }
    }

    void anyChainOfMatricesShowsTheSphere_data() {
        QTest::addColumn<QString>("chain");
        for (const char* chain : {"camera", "projection", "model", "m", "projection model", "view model",
                                  "viewProj world", "a b", "proj modelView"}) {
            QTest::newRow(chain) << chain;
        }
    }

    void anyChainOfMatricesShowsTheSphere() {
        QFETCH(QString, chain);
        const QString source = QString("layout(binding = 0) uniform U { mat4 %1; }; layout(location = 0) in vec4 p;"
                                       "void main() { gl_Position = %2 * p; }")
                                   .arg(chain.split(' ').join(", "), chain.split(' ').join(" * "));
        const Run run(glsl("vert", source.toStdString()));
        QVERIFY(run.pixel(32, 32)[0] > 250);
        QCOMPARE(run.pixel(1, 32)[3], 0);
    }

    void recordsVerticesThatMissThePicture() {
        const Run run(glsl("vert", "layout(location = 3) out int n;"
                                   "void main() { n = -gl_VertexIndex - 4; gl_Position = vec4(9); }"));
        QCOMPARE(run.output("vertices").rows, 3U);
        QCOMPARE(run.number("vertices", "n"), -4.0);
    }

    void pairsARealVertexShader() {
        const Shader fragment = glsl("frag", litFragment);
        const Run alone(fragment);
        const Run paired(fragment, {.size = {64, 64, 1}, .vertexShader = glsl("vert", plainVertex)});
        QVERIFY(std::abs(paired.pixel(30, 30)[0] - alone.pixel(30, 30)[0]) <= 1);
        QCOMPARE(paired.guess("view").meaning, "world to view");
        QCOMPARE(refusal([&] { makePlan(fragment, {.vertexShader = glsl("vert", wrappedVertex)}); }),
                 "the paired vertex shader has no vec3 at location 1, for inNormal");
    }

    void feedsEveryKindOfImage_data() {
        QTest::addColumn<QString>("declaration");
        QTest::addColumn<QString>("expression");
        QTest::newRow("1D") << "uniform sampler1D t" << "texture(t, uv.x)";
        QTest::newRow("2D level") << "uniform sampler2D t" << "textureLod(t, uv, 3)";
        QTest::newRow("3D") << "uniform sampler3D t" << "texture(t, uv.xyx)";
        QTest::newRow("cube") << "uniform samplerCube t" << "texture(t, vec3(uv - 0.5, 0.3))";
        QTest::newRow("cube array") << "uniform samplerCubeArray t" << "texture(t, vec4(uv - 0.5, 0.3, 1))";
        QTest::newRow("array") << "uniform sampler2DArray t" << "texture(t, vec3(uv, 2))";
        QTest::newRow("integer") << "uniform usampler2D t" << "texture(t, uv) / 15.0";
        QTest::newRow("shadow") << "uniform sampler2DShadow t" << "vec4(texture(t, vec3(uv, 0.8)))";
        QTest::newRow("descriptors") << "uniform sampler2D t[6]" << "texture(t[5], uv)";
        QTest::newRow("buffer") << "uniform samplerBuffer t" << "texelFetch(t, int(uv.x * 255))";
        QTest::newRow("storage") << "layout(rgba16f) uniform image2D t" << "imageLoad(t, ivec2(gl_FragCoord))";
        QTest::newRow("attachment") << "layout(input_attachment_index = 1) uniform subpassInput t" << "subpassLoad(t)";
        QTest::newRow("one slot") << "uniform texture2D t; layout(binding = 0) uniform sampler s"
                                  << "texture(sampler2D(t, s), uv)";
    }

    void feedsEveryKindOfImage() {
        QFETCH(QString, declaration);
        QFETCH(QString, expression);
        const QString source =
            QString("%1 layout(binding = 0) %2; void main() { colour = %3; }").arg(uvFragment, declaration, expression);
        QVERIFY(Run(glsl("frag", source.toStdString())).colourCount() > 1);
    }

    void takesATextureFromAPicture() {
        const Shader shader = glsl("frag", std::string(uvFragment) + "layout(binding = 2) uniform sampler2D t;"
                                                                     "void main() { colour = texture(t, uv); }");
        const auto picture = std::make_shared<Picture>(Picture{1, 1, {{10, 20, 30, 255}}});
        QCOMPARE(Run(shader, {.textures = {{Run(shader).guess("t").key, picture}}}).pixel(9, 9),
                 (Colour{10, 20, 30, 255}));
    }

    void dispatchCoversAStorageImage() {
        const Run run(glsl("comp",
                           "layout(local_size_x = 7, local_size_y = 5) in;"
                           "layout(binding = 0, rgba8) uniform image2D image;"
                           "void main() { imageStore(image, ivec2(gl_GlobalInvocationID), vec4(0, 1, 0, 1)); }"));
        QCOMPARE(run.colourCount(), 1U);
        QCOMPARE(run.pixel(63, 63), (Colour{0, 255, 0, 255}));
    }

    void addressesLinkIntoAList() {
        const Run run(glsl("comp", linkedList));
        const Output& nodes = run.output("*Node");
        const std::span bytes(bytesOf(nodes, run.outcome));
        QCOMPARE(readScalar({Numeric::Uint, 32}, bytes.subspan(2 * nodes.stride + 8)), 1234.0);
        QCOMPARE(readBits({Numeric::Address, 64}, bytes.last(nodes.stride)), 0U);
    }

    void raysHitTheSphereOnADeviceThatCanCastThem() {
        double distance = 0;
        const std::string reason =
            refusal([&] { distance = Run(glsl("comp", rayQuery)).number("result", "distance"); });
        QVERIFY2(std::abs(distance - 4) < 0.01 || reason == "the device lacks the capability RayQueryKHR",
                 reason.c_str());
    }

    void feedsMoreVaryingsThanThereAreAttributes() {
        const Run run(glsl("frag",
                           "layout(location = 0) in vec2 uv[31]; layout(location = 31) flat in int last;"
                           "layout(location = 0) out vec4 colour; void main() { colour = uv[30].xyxy + last * 0; }"));
        QCOMPARE(run.pixel(63, 0), (Colour{253, 2, 253, 255}));
    }

    void givesTheReasonForNotRunning() {
        QCOMPARE(
            refusal([] { glsl("geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}"); }),
            "only vertex, fragment and compute shaders can run, and its stage is Geometry");
        const spirv::Module lowerLeft =
            spirv::assemble("OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %m \"m\" "
                            "OpExecutionMode %m OriginLowerLeft %v = OpTypeVoid %f = OpTypeFunction %v "
                            "%m = OpFunction %v None %f %l = OpLabel OpReturn OpFunctionEnd");
        QVERIFY(refusal([&] { Shader(lowerLeft.words()); }).starts_with("not valid for Vulkan"));
        const Job unchecked{.programs = {{Stage::Fragment, {lowerLeft.words().begin(), lowerLeft.words().end()}, "m"}}};
        QVERIFY(refusal([&] { runner()(unchecked); }).starts_with("not valid for Vulkan"));
        QCOMPARE(refusal([] {
                     glsl("comp", "layout(binding = 0) buffer B { vec4 v[100000000]; }; void main() { v[1] = v[0]; }");
                 }),
                 "a block needs 1525 MiB, and the preview allows 64");
    }

    void halfFloatsSurviveTheRoundTrip() {
        constexpr Scalar half{Numeric::Float, 16};
        for (unsigned bits = 0; bits <= 0xFC00; bits += bits == 0x7C00 ? 0x400 : 1) {
            const Bytes original{static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8U)};
            Bytes written(2);
            writeScalar(half, readScalar(half, original), written);
            QCOMPARE(written, original);
        }
        QCOMPARE(readScalar(half, Bytes{0x00, 0xBE}), -1.5);
    }
};

PHISCOPE_TEST_SUITE(GpuPlanTest)

} // namespace phiscope::gpu::test

#include "plan_test.moc"
