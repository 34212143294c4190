#include "core/source/shadertoy.h"
#include "core/spirv/embedded_source.h"
#include "core/spirv/validate.h"
#include "tests/core/source/compiling.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <QTest>

namespace phiscope::source {
namespace {

spv::Dim dimensionOf(const Compiled& compiled, std::string_view channel) {
    const spirv::Module module(compiled.words);
    const spirv::Instruction* pointer = module.find(module.find(test::idNamed(module, channel))->type());
    return static_cast<spv::Dim>(module.find(module.find(pointer->operand(1))->operand(0))->operand(1));
}

bool isValidForVulkan(const Compiled& compiled) {
    return !compiled.words.empty() && !spirv::validate(spirv::Module(compiled.words), "vulkan1.2");
}

constexpr std::string_view exportedToy = R"json([{"ver": "0.1", "renderpass": [
    {"name": "Common", "type": "common", "inputs": [], "code": "float beat() {\r\n return sin(iTime); }"},
    {"name": "Buffer A", "type": "buffer", "inputs": [],
     "code": "void mainImage(out vec4 c, vec2 p) {\n c = vec4(missing); }"},
    {"name": "Image", "type": "image", "inputs": [{"channel": 1, "type": "volume"}, {"channel": 0, "ctype": "cubemap"}],
     "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p.xyx) + texture(iChannel1, p.xyy) * beat(); }"}
]}])json";

} // namespace

class DialectTest : public QObject {
    Q_OBJECT

private slots:
    void compilesWhatOldOpenGlAndWebGlTake_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("keptName");
        const auto row = [](const char* title, const char* name, const char* keptName, const char* text) {
            QTest::newRow(title) << name << text << keptName;
        };
        row("sandbox", "a.frag", "gl_FragColor",
            "#ifdef GL_ES\nprecision mediump float;\n#endif\n#extension GL_OES_standard_derivatives : enable\n"
            "uniform vec2 resolution; varying vec2 surfacePosition;\n"
            "void main(void) { gl_FragColor = vec4(gl_FragCoord.xy / resolution, fwidth(surfacePosition)); }");
        row("WebGL 1 vertex", "a.vert", "corner",
            "#version 100\n#if !defined(GL_ES) || __VERSION__ != 100\n#error\n#endif\n"
            "attribute vec2 corner; varying lowp vec2 uv;\nvoid main() { gl_Position = vec4(uv = corner, 0, 1); }");
        row("WebGL 2 after a blank line", "a.frag", "colour",
            "\n  #version 300 es // WebGL 2\nprecision mediump float; flat in int k; out vec4 colour;\n"
            "void main() { colour = vec4(k); }");
        row("later keywords", "a.frag", "texture",
            "uniform sampler2D texture, sampler; varying vec2 input; float filter(float smooth) { return smooth; }\n"
            "void main() { vec4 sample = texture2D(texture, input), buffer = texture2DProj(sampler, sample);\n"
            "gl_FragColor = sample * filter(buffer.x); }");
        row("its own built-ins", "a.frag", "round(f1;",
            "precision mediump float; float round(float x) { return floor(x + 0.5); }\n"
            "mat2 transpose(mat2 m) { return m; }\n"
            "void main() { gl_FragColor = vec4(round(gl_FragCoord.x), transpose(mat2(1.0))[0], 1.0); }");
        row("extensions", "a.frag", "gl_FragData",
            "#extension GL_EXT_draw_buffers : require\n#extension GL_EXT_shader_texture_lod : require\n"
            "#extension GL_EXT_frag_depth : require\nuniform samplerCube sky;\n"
            "void main() {\n#ifdef GL_EXT_draw_buffers\ngl_FragData[0] = gl_FragData[2] = "
            "textureCubeLodEXT(sky, vec3(1), 0.0);\n#endif\ngl_FragDepthEXT = 0.5; }");
        row("either output", "a.frag", "shade",
            "#version 130\n#if __VERSION__ >= 130\nout vec4 shade;\n#define texture2D texture\n#else\n"
            "#define shade gl_FragColor\n#endif\nuniform sampler2D s; void main() { shade = texture2D(s, vec2(0)); }");
        row("fixed function", "a.vert", "gl_Vertex",
            "#version 110\nvoid main() { gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;\n"
            "gl_FrontColor = gl_Color * gl_FrontMaterial.diffuse * gl_LightModel.ambient *\n"
            "dot(gl_NormalMatrix * gl_Normal, gl_LightSource[0].position.xyz); gl_Position = ftransform(); }");
        row("shadows and rectangles", "a.frag", "gl_TexCoord",
            "#version 120\nuniform sampler2DShadow map; uniform sampler2DRect rect; void main() { gl_FragColor =\n"
            "shadow2DProj(map, gl_TexCoord[1]).r * texture2DRect(rect, gl_TexCoord[0].st) * gl_Fog.color; }");
        row("old words in 3.30", "a.frag", "sampler",
            "#version 330 compatibility\nuniform sampler2D sampler; in vec2 uv;\n"
            "void main() { gl_FragColor = texture2D(sampler, uv); }");
        row("the rest of fixed function", "a.frag", "gl_FragColor",
            "void main() { gl_FragColor = gl_BackLightProduct[0].diffuse * gl_Point.size + gl_EyePlaneS[1]; }");
        row("tutorial's sections", "a.shader", "colour",
            "#shader vertex\n#version 330 core\nvoid main() { gl_Position = vec4(1); }\n"
            "#shader fragment\n#version 330 core\nout vec4 colour; void main() { colour = vec4(1); }");
        row("stages by macro", "a.glsl", "gl_FragColor",
            "#if defined(VERTEX)\nvoid main() { gl_Position = vec4(1); }\n#elif defined(FRAGMENT)\n"
            "void main() { gl_FragColor = vec4(1); }\n#endif");
        row("fenced", "a.frag", "gl_FragColor", "```glsl\nvoid\u00A0main() { gl_FragColor = vec4(1); }\n```");
        row("old Shadertoy", "a.txt", "iChannel0",
            "void mainImage(out vec4 c, vec2 p) { vec4 sample = texture2D(iChannel0, p); c = sample * iGlobalTime; }");
        row("golfed Shadertoy", "a.txt", "shadertoyPixel", "#define mainImage(c, p) c = vec4(p / iResolution.y, 0, 1)");
    }

    void compilesWhatOldOpenGlAndWebGlTake() {
        QFETCH(QString, name);
        QFETCH(QString, text);
        QFETCH(QString, keptName);
        const Compiled compiled = test::glsl(text.toStdString(), name.toStdString());
        QCOMPARE(test::firstMessage(compiled), "");
        const spirv::Module module(compiled.words);
        const auto fault = spirv::validate(module, "vulkan1.2");
        QVERIFY2(!fault, fault ? fault->message.c_str() : "");
        QVERIFY(test::idNamed(module, keptName.toStdString()) != 0);
        QCOMPARE(spirv::sourceFilesOf(module).at(0).text, text.toStdString());
        QCOMPARE(test::firstMessage(test::glsl(text.toStdString() + "\nint a = b;", name.toStdString())),
                 QString("f:%1: error: 'b' : undeclared identifier").arg(text.count('\n') + 2));
    }

    void declaresAnOutputOnlyWhereItIsUsed() {
        const spirv::Module module(
            test::glsl("#if 0\n#define shade gl_FragColor\n#endif\nout vec4 shade; void main() { shade = vec4(1); }",
                       "a.frag")
                .words);
        QCOMPARE(test::idNamed(module, "gl_FragColor"), 0U);
        QCOMPARE(module.findDecoration(test::idNamed(module, "shade"), spv::Decoration::Location)->operands[0], 0U);
    }

    void messagesHaveTheShadersOwnNames() {
        QCOMPARE(test::firstMessage(test::glsl("void f() { float sample; }\nvoid main() { sample; }", "a.frag")),
                 "f:2: error: 'sample' : undeclared identifier");
    }

    void suppliesThreeJsNamesOnlyWithoutAVersion() {
        const std::string text = "void main() { gl_Position = projectionMatrix * vec4(position, 1.0); }";
        QVERIFY(test::firstMessage(test::glsl(text, "a.vert")).endsWith("declares them: position, projectionMatrix"));
        QVERIFY(test::glsl("#version 450\n" + text, "a.vert").words.empty());
    }

    void standsInForTheChunksOfThreeJs() {
        const Compiled vertex = test::glsl("#include <common>\nvoid main() {\n#include <begin_vertex>\ntransformed *= "
                                           "PI2;\n#include <project_vertex>\n}",
                                           "a.vert");
        QVERIFY(test::idNamed(spirv::Module(vertex.words), "mvPosition") != 0);
        const std::string fragment = "void main() { gl_FragColor = vec4(1);\n  #include <colorspace_fragment>\n}";
        QVERIFY(test::firstMessage(test::glsl(fragment, "a.frag"))
                    .contains(QRegularExpression("warning: .* left out.*: colorspace_fragment$")));
        // A file of that name comes first, and the chunks' names are only for shaders that ask for chunks.
        QCOMPARE(test::firstMessage(test::glsl(fragment, "a.frag", test::filesOf({{"colorspace_fragment.glsl", ""}}))),
                 "");
        QVERIFY(test::glsl("void main() { gl_FragColor = vec4(PI); }", "a.frag").words.empty());
    }

    void followsTheIncludesOfBundlers() {
        const auto files = test::filesOf({{"a.glsl", "float a;"}, {"lib/b.glsl", "float b;"}});
        const std::string main = "void main() { gl_FragColor = vec4(a + b); }";
        QCOMPARE(test::firstMessage(test::glsl("#include ./a.glsl;\n#include lib/b\n" + main, "s.frag", files)), "");
        const Compiled refused = test::glsl("\n#pragma glslify: a = require(a)\n" + main, "s.frag");
        QCOMPARE(refused.diagnostics.back().line, 2U);
        QVERIFY(refused.diagnostics.back().message.starts_with("only glslify"));
    }

    void takesAShaderOutOfAWebPage() {
        const std::string page =
            "<script src=\"three.js\"></script>\n<script id=\"vs\" type=\"x-shader/x-vertex\">\n"
            "void main() { gl_Position = vec4(one); }</script>\n"
            "<script type=\"x-shader/x-fragment\">\nvoid main() { gl_FragColor = vec4(1); }\n</script>";
        QCOMPARE(test::firstMessage(test::glsl(page, "a.html")), "");
        QCOMPARE(test::firstMessage(test::glsl(page, "a.html", {}, {.stage = "vertex"})),
                 "f:3: error: 'one' : undeclared identifier");
    }

    void takesAShaderOutOfAString_data() {
        QTest::addColumn<QString>("opening");
        QTest::addColumn<QString>("closing");
        QTest::newRow("JavaScript") << "export const a = /* glsl */ `" << "`;";
        QTest::newRow("C++") << "const char* a = R\"glsl(" << ")glsl\";";
        QTest::newRow("Markdown") << "```glsl" << "```";
    }

    void takesAShaderOutOfAString() {
        QFETCH(QString, opening);
        QFETCH(QString, closing);
        const std::string text = QString("%1\nvoid main() { gl_Position = vec4(one); }\n%2\n"
                                         "%1\nvoid main() { gl_FragColor = vec4(1); }\n%2\n")
                                     .arg(opening, closing)
                                     .toStdString();
        QVERIFY(isValidForVulkan(test::glsl(text, "a.txt")));
        QCOMPARE(test::firstMessage(test::glsl(text, "a.txt", {}, {.stage = "vertex"})),
                 "f:2: error: 'one' : undeclared identifier");
    }

    void aFenceMayHoldSections() {
        const std::string text =
            "```glsl\n#[compute]\n#version 450\nlayout(local_size_x = 2) in;\nvoid main() {}\n```\n";
        QVERIFY(isValidForVulkan(test::glsl(text, "a.txt")));
    }

    void aCommentMayQuoteAShader() {
        const Compiled compiled =
            test::glsl("// Not `void main() {}`.\nuniform vec4 tint; void main() { gl_FragColor = tint; }", "a.frag");
        QVERIFY(test::idNamed(spirv::Module(compiled.words), "gl_FragColor") != 0);
    }

    void anEffectStartsWhereItsTechniqueSays_data() {
        QTest::addColumn<QString>("effect");
        QTest::newRow("Direct3D 9") << R"(texture image < string file = "a.png"; >;
            float gain < string label = "Gain"; > = 1;
            sampler2D map = sampler_state { Texture = <image>; MinFilter = Linear; };
            float4 shade(float2 uv : TEXCOORD0) : COLOR { return gain * tex2D(map, uv); }
            float4 unused() : COLOR { return 0; }
            technique Draw { pass { PixelShader = compile ps_3_0 shade(); } })";
        QTest::newRow("Direct3D 11") << R"(Texture2D<float4> image; cbuffer Counts { unsigned int count; };
            SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; };
            RasterizerState wire { FillMode = Wireframe; };
            float4 shade(float2 uv : TEXCOORD0) : SV_Target { return count * image.Sample(smooth, uv); }
            float4 unused() : SV_Target { return 0; }
            technique11 Draw { pass { SetVertexShader(NULL); SetPixelShader(CompileShader(ps_5_0, shade())); } };)";
    }

    void anEffectStartsWhereItsTechniqueSays() {
        QFETCH(QString, effect);
        const Compiled compiled = test::hlsl(effect.toStdString(), "a.fx");
        QVERIFY2(isValidForVulkan(compiled), qPrintable(test::firstMessage(compiled)));
        QCOMPARE(spirv::Module(compiled.words).entryPoints().front().name, "shade");
        const std::string broken = effect.toStdString() + "\nfloat4 last() { return missing; }";
        QVERIFY(test::firstMessage(test::hlsl(broken, "a.fx")).startsWith("f:7: error: 'missing'"));
    }

    void takesSamplersOutOfAStructWithNoName() {
        const std::string use = " material; void main() { gl_FragColor = texture2D(material.map, material.at); }";
        if (!isValidForVulkan(test::glsl("struct M { sampler2D map; vec2 at; }; uniform M" + use, "a.frag"))) {
            QSKIP("this glslang takes samplers out of no struct");
        }
        QVERIFY(isValidForVulkan(test::glsl("uniform struct { sampler2D map; vec2 at; }" + use, "a.frag")));
    }

    void takesTheHlslOfDirect3d9() {
        QVERIFY(isValidForVulkan(test::hlsl(
            "sampler2D map; float4 main(float2 uv : TEXCOORD0) : COLOR { return tex2D(map, uv); }", "a.hlsl")));
    }

    void fitsEachChannelToItsUse() {
        const Compiled compiled = test::glsl(
            "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + textureCube(iChannel1, p.xyx) +\n"
            "texture(iChannel2, p.xyx) + texelFetch(iChannel2, ivec3(0), 0); }",
            "toy.glsl");
        QCOMPARE(dimensionOf(compiled, "iChannel0"), spv::Dim::Dim2D);
        QCOMPARE(dimensionOf(compiled, "iChannel1"), spv::Dim::Cube);
        QCOMPARE(dimensionOf(compiled, "iChannel2"), spv::Dim::Dim3D);
        QVERIFY(test::firstMessage(compiled).contains("iChannel1 is read with three coordinates"));
    }

    void findsTheCommonTabBesideAToy() {
        const std::string toy = "void mainImage(out vec4 c, vec2 p) { c = vec4(beat()); }";
        const std::string beat = "float beat() { return sin(iTime); }\n";
        for (const char* tab : {"common.glsl", "Common.glsl", "toy.common.glsl"}) {
            const Compiled compiled = test::glsl(toy, "toy.glsl", test::filesOf({{tab, beat}}));
            QCOMPARE(test::firstMessage(compiled),
                     QString("f: warning: %1 is taken for Shadertoy's Common tab").arg(tab));
            QVERIFY(!compiled.words.empty());
        }
        const auto files = test::filesOf({{"common.glsl", beat}});
        QCOMPARE(test::firstMessage(test::glsl(beat + toy, "toy.glsl", files)), "");
        QCOMPARE(test::firstMessage(test::glsl("#include \"common.glsl\"\n" + toy, "toy.glsl", files)), "");
        QCOMPARE(test::firstMessage(test::glsl(toy + "\nint a = b;", "toy.glsl", files)),
                 "f:2: error: 'b' : undeclared identifier");
    }

    void readsTheSitesExport() {
        QVERIFY(looksLikeShadertoyExport(exportedToy));
        const Compiled compiled = compileShadertoyExport(exportedToy, {}, compileInProcess);
        QVERIFY2(test::firstMessage(compiled).contains("the pass Image alone"),
                 qPrintable(test::firstMessage(compiled)));
        QCOMPARE(dimensionOf(compiled, "iChannel0"), spv::Dim::Cube);
        QCOMPARE(dimensionOf(compiled, "iChannel1"), spv::Dim::Dim3D);
        QCOMPARE(test::firstMessage(compileShadertoyExport(exportedToy, {.entryPoint = "BufferA"}, compileInProcess)),
                 "f: error: BufferA:2: 'missing' : undeclared identifier");
    }

    void saysWhatIsWrongWithAnExport() {
        const auto refusal = [](std::string_view json, const char* pass = "") {
            try {
                compileShadertoyExport(json, {.entryPoint = pass}, compileInProcess);
                return QString();
            } catch (const Error& error) {
                return QString::fromStdString(formatDiagnostic("f", error.diagnostic()));
            }
        };
        QVERIFY(refusal(exportedToy, "Sound").endsWith("--entry can name BufferA, Image"));
        QVERIFY(refusal(exportedToy.substr(0, exportedToy.find("missing")))
                    .startsWith("f:4: error: this Shadertoy export is cut"));
        QVERIFY(refusal(R"({"Shader": {"renderpass": [{"type": "image"}]}})").contains("'code'"));
    }
};

PHISCOPE_TEST_SUITE(DialectTest)

} // namespace phiscope::source

#include "dialect_test.moc"
