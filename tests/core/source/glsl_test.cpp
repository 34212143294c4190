#include "core/spirv/embedded_source.h"
#include "core/spirv/validate.h"
#include "tests/core/source/compiling.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

namespace phiscope::source {
namespace {

constexpr std::string_view emptyMain = "#version 460\nvoid main() {}\n";

spv::ExecutionModel modelOf(std::string_view text, const std::string& name, const CompileOptions& options = {}) {
    return spirv::Module(test::glsl(text, name, {}, options).words).entryPoints().front().model;
}

using test::filesOf;
using test::firstMessage;

} // namespace

class GlslTest : public QObject {
    Q_OBJECT

private slots:
    void hlslFindsItsStageAndEntryPoint() {
        const std::string both = "cbuffer C : register(b0) { float4 tint; }\n"
                                 "float4 VSMain(float4 p : POSITION) : SV_Position { return p; }\n"
                                 "float4 PSMain() : SV_Target0 { return tint; } // float4 main() {}\n"
                                 "float helper() { return 1; }\n";
        const auto entryOf = [](const std::string& text, const std::string& name) {
            const spirv::Module module(test::hlsl(text, name).words);
            return std::pair(module.entryPoints().front().model, module.entryPoints().front().name);
        };
        QVERIFY(entryOf(both, "a.hlsl") == std::pair(spv::ExecutionModel::Fragment, std::string("PSMain")));
        QVERIFY(entryOf(both, "a.vs.hlsl") == std::pair(spv::ExecutionModel::Vertex, std::string("VSMain")));
        QVERIFY(entryOf("[numthreads(8, 1, 1)] void blur() {}", "a.hlsl") ==
                std::pair(spv::ExecutionModel::GLCompute, std::string("blur")));
        QVERIFY(!spirv::validate(spirv::Module(test::hlsl(both, "a.hlsl").words)));
        QVERIFY(looksLikeHlsl(both, "a.frag") && !looksLikeHlsl("#version 450\n// SV_Target", "a.frag"));
        QCOMPARE(test::hlsl("float4 main() : SV_Target {\nreturn nothing; }", "a.hlsl").diagnostics.at(0).line, 2U);
    }

    void hlslStartsWhereItIsTold() {
        constexpr std::string_view text = "float4 VSMain() : SV_Position { return ONE; }\n"
                                          "float4 PSMain() : SV_Target { return 0; }\n";
        const spirv::Module module(test::hlsl(text, "a.hlsl", {}, {.defines = {"ONE"}, .entryPoint = "VSMain"}).words);
        QCOMPARE(module.entryPoints().front().model, spv::ExecutionModel::Vertex);
        const Compiled lost = test::hlsl(text, "a.hlsl", {}, {.defines = {"ONE"}, .entryPoint = "other"});
        QVERIFY(lost.words.empty());
        QVERIFY(firstMessage(lost).contains("error: the entry point is not in the text"));
    }

    void prefersTheOptionToThePragma() {
        QCOMPARE(modelOf("#version 450\n#pragma shader_stage(compute)\nvoid main() {}", "a.frag", {.stage = "vert"}),
                 spv::ExecutionModel::Vertex);
    }

    void definesMacrosWithoutMovingLines() {
        const Compiled compiled = test::glsl("#version 450\n#if ON && TWICE(N) == 6\n#error reached\n#endif\n",
                                             "a.frag", {}, {.defines = {"ON", "N=1+2", "TWICE(x)=2*(x)"}});
        QVERIFY2(firstMessage(compiled).startsWith("f:3: error: '#error' : reached"),
                 qPrintable(firstMessage(compiled)));
    }

    void searchesIncludeFoldersInOrder() {
        const auto files = filesOf({{"a.h", "#include <b.h>\n"},
                                    {"/one/a.h", "wrong"},
                                    {"/one/b.h", "#include \"c.h\"\n"},
                                    {"/two/b.h", "wrong"},
                                    {"/two/c.h", "void main() {}\n"}});
        QVERIFY(!test::glsl("#version 450\n#include \"a.h\"\n", "a.frag", files, {.includeFolders = {"/one", "/two"}})
                     .words.empty());
    }

    void completesAShadertoyShader() {
        const std::string toy = "#define T iTime\nvoid mainImage(out vec4 c, in vec2 p) {\n"
                                "c = texture(iChannel0, (p - iMouse.xy) / iChannelResolution[0].xy) * T; }";
        for (const char* start : {"", "#version 450\n", "uniform vec3 iResolution; uniform highp float iTime;\n"}) {
            const Compiled compiled = test::glsl(start + toy, "toy.txt");
            QVERIFY2(compiled.diagnostics.empty(),
                     qPrintable(compiled.diagnostics.empty() ? "" : firstMessage(compiled)));
            QVERIFY(!spirv::validate(spirv::Module(compiled.words), "vulkan1.2"));
        }
        const spirv::Module module(test::glsl(toy, "toy.txt").words);
        const auto all = module.instructions();
        const auto sample = std::ranges::find(all, spv::Op::OpImageSampleImplicitLod, &spirv::Instruction::opcode);
        const spirv::SourcePosition position = module.sourcePosition(spirv::InstructionId(sample - all.begin()));
        QCOMPARE(position.line, 3U);
        QCOMPARE(module.find(position.file)->string(0), std::string("toy.txt"));
        QCOMPARE(firstMessage(test::glsl(toy + "\nint a = b;", "toy.txt")), "f:4: error: 'b' : undeclared identifier");
    }

    void takesTheStageFromTheName() {
        QCOMPARE(modelOf(emptyMain, "a.frag"), spv::ExecutionModel::Fragment);
        QCOMPARE(modelOf(emptyMain, "a.frag.vert.glsl"), spv::ExecutionModel::Vertex);
        QCOMPARE(modelOf(emptyMain, "A.COMP"), spv::ExecutionModel::GLCompute);
    }

    void prefersThePragmaToTheName() {
        QCOMPARE(modelOf("#version 450\n # pragma shader_stage( compute )\nvoid main() {}", "a.frag"),
                 spv::ExecutionModel::GLCompute);
    }

    void asksForAnUnknownStage() {
        const Compiled compiled = test::glsl(emptyMain, "a.glsl");
        QVERIFY(compiled.words.empty());
        QVERIFY(firstMessage(compiled).contains("#pragma shader_stage"));
    }

    void keepsNamesAndLines() {
        const spirv::Module module(
            test::glsl("#version 450\nlayout(location = 0) out float shade;\nvoid main() {\n\nshade = 1.0;\n}",
                       "a.frag")
                .words);
        const auto all = module.instructions();
        const auto store = std::ranges::find(all, spv::Op::OpStore, &spirv::Instruction::opcode);
        QVERIFY(store != all.end());
        QCOMPARE(module.name(store->operand(0)), std::string_view("shade"));
        QCOMPARE(module.sourcePosition(spirv::InstructionId(store - all.begin())).line, 5U);
    }

    void locatesAnError() {
        const Compiled compiled = test::glsl("#version 450\nvoid main() {\nfloat a = b;\n}", "odd: 1.frag");
        QVERIFY(compiled.words.empty());
        QCOMPARE(compiled.diagnostics.size(), 1U);
        QCOMPARE(firstMessage(compiled), "f:3: error: 'b' : undeclared identifier");
    }

    void refusesAnExpressionThatWouldOverflowTheStack() {
        const auto repeating = [](const char* before, const char* term, int count, const char* after) {
            return test::glsl(
                "#version 450\nlayout(location = 0) in float x;\nlayout(location = 0) out float y;\nvoid main() {\n" +
                    std::string(before) + QByteArray(term).repeated(count).toStdString() + after + "}",
                "a.frag");
        };
        QVERIFY(firstMessage(repeating("y = x", " + max(x, y)", 100'000, ";"))
                    .startsWith("f:5: error: this expression is past the limit"));
        QVERIFY(!repeating("y = x", " + x", 5'000, ";").words.empty());
        QVERIFY(!repeating("y = float[](x", ", -1.0", 6'000, ")[int(x)];").words.empty());
    }

    void reportsAMissingMain() {
        QVERIFY(firstMessage(test::glsl("#version 450\n", "a.frag")).contains("entry point"));
    }

    void makesOpenGlShadersValidForVulkan() {
        const Compiled compiled = test::glsl("#version 330 core\nuniform float gain; uniform sampler2D picture;\n"
                                             "in vec2 uv; out vec4 color;\n"
                                             "void main() { color = gain * texture(picture, uv); }",
                                             "a.fs");
        QVERIFY(!hasError(compiled.diagnostics));
        QVERIFY(!spirv::validate(spirv::Module(compiled.words), "vulkan1.2"));
    }

    void findsIncludesBesideTheirIncluder() {
        const auto files = filesOf({{"lib/a.h", "#include \"../b.h\"\n"}, {"b.h", "void helper() {}\n"}});
        const Compiled compiled =
            test::glsl("#version 450\n#include \"lib/a.h\"\nvoid main() { helper(); }", "a.frag", files);
        QCOMPARE(spirv::Module(compiled.words).functions().size(), 2U);
    }

    void includesAFileOnceIfItSaysSo() {
        const auto files = filesOf({{"a.h", "#pragma once\n#include \"lib/b.h\"\nvoid a() {}\n"},
                                    {"lib/b.h", "# pragma once\n#include \"../a.h\"\nvoid b() {}\n"}});
        const Compiled compiled = test::glsl(
            "#version 450\n#include \"a.h\"\n#include \"lib\\b.h\"\nvoid main() { a(); b(); }", "a.frag", files);
        QCOMPARE(firstMessage(compiled), "");
        const spirv::Module module(compiled.words);
        QCOMPARE(module.functions().size(), 3U);
        QCOMPARE(spirv::sourceFilesOf(module).size(), 3U);
    }

    void tellsTheStageByWhatOnlyOneCanUse() {
        QCOMPARE(modelOf("void main() { gl_FragColor = vec4(1); }", "a.glsl"), spv::ExecutionModel::Fragment);
        QCOMPARE(modelOf("void main() { gl_Position = vec4(1); }", "a.txt"), spv::ExecutionModel::Vertex);
        QCOMPARE(modelOf("#version 330\nout vec4 c; void main() {}", "a.glsl"), spv::ExecutionModel::Fragment);
        QCOMPARE(modelOf(emptyMain, "skyVertexShader.glsl"), spv::ExecutionModel::Vertex);
        QVERIFY(
            firstMessage(test::glsl("void main() { gl_FragColor = gl_Position; }", "a.glsl")).contains("not known"));
    }

    void takesOneSectionOfAGodotFile() {
        const std::string text = "// A note.\n#[versions]\nplain = \"#define ONE 1.0\\n#define TWO 2.0\";\n"
                                 "#[vertex]\n#version 450\nvoid main() { gl_Position = vec4(0); }\n"
                                 "#[fragment]\n#version 450\n#VERSION_DEFINES\n"
                                 "layout(location = 0) out float shade;\nvoid main() { shade = ONE + TWO; }\n";
        QCOMPARE(modelOf(text, "a.glsl"), spv::ExecutionModel::Fragment);
        QCOMPARE(modelOf(text, "a.glsl", {.stage = "vert"}), spv::ExecutionModel::Vertex);
        QCOMPARE(firstMessage(test::glsl(text + "int a = b;", "a.glsl")), "f:12: error: 'b' : undeclared identifier");
        QVERIFY(firstMessage(test::glsl(text, "a.glsl", {}, {.stage = "comp"})).contains("no section for the compute"));
        QCOMPARE(modelOf("#[compute]\n#version 450\nvoid main() {}", "a.glsl"), spv::ExecutionModel::GLCompute);
    }

    void legalisesHlslOnlyWhereItMust_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<bool>("isLegalised");
        QTest::newRow("numbers") << "float4 f(float4 x) { return x; } | f(image.Sample(how, uv))" << false;
        QTest::newRow("numbers from a buffer") << "float4 f(float4 x) { return x; } | f(list[uv.x])" << false;
        QTest::newRow("texture") << "float4 f(Texture2D t, SamplerState s, float2 p) { return t.Sample(s, p); }"
                                    "| f(image, how, uv)"
                                 << true;
        QTest::newRow("struct")
            << "struct M { Texture2D t; SamplerState s; };"
               "float4 f(float2 p) { M m; m.t = image; m.s = how; return m.t.Sample(m.s, p); } | f(uv)"
            << true;
        QTest::newRow("buffer") << "float4 f(RWStructuredBuffer<float4> b, int i) { return b[i]; } | f(list, uv.x)"
                                << true;
    }

    void legalisesHlslOnlyWhereItMust() {
        QFETCH(QString, code);
        QFETCH(bool, isLegalised);
        const QString text = "Texture2D image : register(t0); SamplerState how : register(s1);"
                             "RWStructuredBuffer<float4> list : register(u2);\n" +
                             code.section('|', 0, 0) + "float4 main(float2 uv : TEXCOORD) : SV_Target { return " +
                             code.section('|', 1) + "; }";
        const Compiled compiled = test::hlsl(text.toStdString(), "a.hlsl");
        QVERIFY2(!compiled.words.empty(), qPrintable(firstMessage(compiled)));
        const spirv::Module module(compiled.words);
        QVERIFY(!spirv::validate(module, "vulkan1.2"));
        QCOMPARE(firstMessage(compiled).contains("legalised"), isLegalised);
        QCOMPARE(module.functions().size() == 1, isLegalised);
    }

    void keepsHlslsKindsOfRegisterApart() {
        const Compiled compiled = test::hlsl(
            "cbuffer C : register(b0) { float4 tint; } Texture2D image : register(t0); SamplerState how : register(s0);"
            "float4 main() : SV_Target { return tint * image.Sample(how, 0); }",
            "a.hlsl");
        QVERIFY2(firstMessage(compiled).endsWith("image to 1, how to 2"), qPrintable(firstMessage(compiled)));
        const spirv::Module module(compiled.words);
        QCOMPARE(module.findDecoration(test::idNamed(module, "how"), spv::Decoration::Binding)->operands[0], 2U);
    }

    void theChildGivesWhatThisProcessDoes() {
        const auto files = filesOf({{"a.h", "float one() { return ONE; }\n"}});
        constexpr std::string_view text = "#include \"a.h\"\nvoid main() { gl_Position = vec4(position, one()); }";
        const Compiled here = test::glsl(text, "a.vert", files, {.defines = {"ONE=1.0"}});
        const Compiled there = compileGlsl(text, "a.vert", files, {.defines = {"ONE=1.0"}});
        QVERIFY(!there.words.empty() && there.words == here.words);
        QCOMPARE(firstMessage(there), firstMessage(here));
    }

    void outlivesGlslangAndStopsIt() {
        const auto doubling = [](int times, std::string_view joint) {
            std::string text = "#version 450\nlayout(location = 0) out float y;\n#define A0 y = y\n";
            for (int level = 1; level <= times; ++level) {
                text += fmt::format("#define A{0} A{1} {2} A{1}\n", level, level - 1, joint);
            }
            return text + fmt::format("void main() {{ A{}; }}", times);
        };
        const auto messageWith = [](const std::string& text, const ChildCompiler& child) {
            return firstMessage(compileGlsl(text, "a.frag", {}, {}, child));
        };
        QVERIFY(messageWith(doubling(17, ","), {}).startsWith("f:1: error: glslang was ended by signal"));
        QVERIFY(
            messageWith(doubling(40, ";"), {.leastTime = std::chrono::seconds(0)}).contains("within the limit of 0 s"));
        QVERIFY(messageWith(doubling(40, ";"), {.isCancelled = [] { return true; }}).endsWith("was stopped"));
#ifndef __SANITIZE_ADDRESS__
        QVERIFY(messageWith(doubling(40, ";"), {.leastMemory = std::size_t{150} << 20U}).contains("MiB of memory"));
#endif
    }

    void namesTheIncludeAtFault() {
        constexpr std::string_view text = "#version 450\n#include \"a.h\"\nvoid main() {}";
        QVERIFY(firstMessage(test::glsl(text, "a.frag")).startsWith("f:2: error: '#include' : the file cannot be"));
        QVERIFY(firstMessage(test::glsl(text, "a.frag", filesOf({{"a.h", "\nint a = b;\n"}}))).contains("a.h:2:"));
        const auto endless = filesOf({{"a.h", "#include \"a.h\"\n#include \"a.h\"\n"}});
        QVERIFY(firstMessage(test::glsl(text, "a.frag", endless)).contains("never end"));
    }
};

PHISCOPE_TEST_SUITE(GlslTest)

} // namespace phiscope::source

#include "glsl_test.moc"
