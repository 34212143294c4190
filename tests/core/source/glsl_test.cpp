#include "core/source/glsl.h"
#include "core/spirv/validate.h"
#include "tests/support/suite.h"

#include <QTest>

#include <map>

namespace phiscope::source {
namespace {

constexpr std::string_view emptyMain = "#version 460\nvoid main() {}\n";

IncludeReader filesOf(std::map<std::string, std::string> files) {
    return [files = std::move(files)](const std::string& path) {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    };
}

spv::ExecutionModel modelOf(std::string_view text, const std::string& name, const CompileOptions& options = {}) {
    return spirv::Module(compileGlsl(text, name, {}, options).words).entryPoints().front().model;
}

QString firstMessage(const Compiled& compiled) {
    return QString::fromStdString(formatDiagnostic("f", compiled.diagnostics.at(0)));
}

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
            const spirv::Module module(compileHlsl(text, name).words);
            return std::pair(module.entryPoints().front().model, module.entryPoints().front().name);
        };
        QVERIFY(entryOf(both, "a.hlsl") == std::pair(spv::ExecutionModel::Fragment, std::string("PSMain")));
        QVERIFY(entryOf(both, "a.vs.hlsl") == std::pair(spv::ExecutionModel::Vertex, std::string("VSMain")));
        QVERIFY(entryOf("[numthreads(8, 1, 1)] void blur() {}", "a.hlsl") ==
                std::pair(spv::ExecutionModel::GLCompute, std::string("blur")));
        QVERIFY(!spirv::validate(spirv::Module(compileHlsl(both, "a.hlsl").words)));
        QVERIFY(looksLikeHlsl(both, "a.frag") && !looksLikeHlsl("#version 450\n// SV_Target", "a.frag"));
        QCOMPARE(compileHlsl("float4 main() : SV_Target {\nreturn nothing; }", "a.hlsl").diagnostics.at(0).line, 2U);
    }

    void hlslStartsWhereItIsTold() {
        constexpr std::string_view text = "float4 VSMain() : SV_Position { return ONE; }\n"
                                          "float4 PSMain() : SV_Target { return 0; }\n";
        const spirv::Module module(compileHlsl(text, "a.hlsl", {}, {.defines = {"ONE"}, .entryPoint = "VSMain"}).words);
        QCOMPARE(module.entryPoints().front().model, spv::ExecutionModel::Vertex);
        const Compiled lost = compileHlsl(text, "a.hlsl", {}, {.defines = {"ONE"}, .entryPoint = "other"});
        QVERIFY(lost.words.empty());
        QVERIFY(firstMessage(lost).contains("error: the entry point is not in the text"));
    }

    void prefersTheOptionToThePragma() {
        QCOMPARE(modelOf("#version 450\n#pragma shader_stage(compute)\nvoid main() {}", "a.frag", {.stage = "vert"}),
                 spv::ExecutionModel::Vertex);
    }

    void definesMacrosWithoutMovingLines() {
        const Compiled compiled = compileGlsl("#version 450\n#if ON && TWICE(N) == 6\n#error reached\n#endif\n",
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
        QVERIFY(!compileGlsl("#version 450\n#include \"a.h\"\n", "a.frag", files, {.includeFolders = {"/one", "/two"}})
                     .words.empty());
    }

    void completesAShadertoyShader() {
        const std::string toy = "#define T iTime\nvoid mainImage(out vec4 c, in vec2 p) {\n"
                                "c = texture(iChannel0, (p - iMouse.xy) / iChannelResolution[0].xy) * T; }";
        for (const char* start : {"", "#version 450\n", "uniform vec3 iResolution; uniform highp float iTime;\n"}) {
            const Compiled compiled = compileGlsl(start + toy, "toy.txt");
            QVERIFY2(compiled.diagnostics.empty(),
                     qPrintable(compiled.diagnostics.empty() ? "" : firstMessage(compiled)));
            QVERIFY(!spirv::validate(spirv::Module(compiled.words), "vulkan1.2"));
        }
        const spirv::Module module(compileGlsl(toy, "toy.txt").words);
        const auto all = module.instructions();
        const auto sample = std::ranges::find(all, spv::Op::OpImageSampleImplicitLod, &spirv::Instruction::opcode);
        const spirv::SourcePosition position = module.sourcePosition(spirv::InstructionId(sample - all.begin()));
        QCOMPARE(position.line, 3U);
        QCOMPARE(module.find(position.file)->string(0), std::string("toy.txt"));
        QCOMPARE(firstMessage(compileGlsl(toy + "\nint a = b;", "toy.txt")), "f:4: error: 'b' : undeclared identifier");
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
        const Compiled compiled = compileGlsl(emptyMain, "a.glsl");
        QVERIFY(compiled.words.empty());
        QVERIFY(firstMessage(compiled).contains("#pragma shader_stage"));
    }

    void keepsNamesAndLines() {
        const spirv::Module module(
            compileGlsl("#version 450\nlayout(location = 0) out float shade;\nvoid main() {\n\nshade = 1.0;\n}",
                        "a.frag")
                .words);
        const auto all = module.instructions();
        const auto store = std::ranges::find(all, spv::Op::OpStore, &spirv::Instruction::opcode);
        QVERIFY(store != all.end());
        QCOMPARE(module.name(store->operand(0)), std::string_view("shade"));
        QCOMPARE(module.sourcePosition(spirv::InstructionId(store - all.begin())).line, 5U);
    }

    void locatesAnError() {
        const Compiled compiled = compileGlsl("#version 450\nvoid main() {\nfloat a = b;\n}", "odd: 1.frag");
        QVERIFY(compiled.words.empty());
        QCOMPARE(compiled.diagnostics.size(), 1U);
        QCOMPARE(firstMessage(compiled), "f:3: error: 'b' : undeclared identifier");
    }

    void refusesAnExpressionThatWouldOverflowTheStack() {
        const auto repeating = [](const char* before, const char* term, int count, const char* after) {
            return compileGlsl(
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
        QVERIFY(firstMessage(compileGlsl("#version 450\n", "a.frag")).contains("entry point"));
    }

    void makesOpenGlShadersValidForVulkan() {
        const Compiled compiled = compileGlsl("#version 330 core\nuniform float gain; uniform sampler2D picture;\n"
                                              "in vec2 uv; out vec4 color;\n"
                                              "void main() { color = gain * texture(picture, uv); }",
                                              "a.fs");
        QVERIFY(!hasError(compiled.diagnostics));
        QVERIFY(!spirv::validate(spirv::Module(compiled.words), "vulkan1.2"));
    }

    void findsIncludesBesideTheirIncluder() {
        const auto files = filesOf({{"lib/a.h", "#include \"../b.h\"\n"}, {"b.h", "void helper() {}\n"}});
        const Compiled compiled =
            compileGlsl("#version 450\n#include \"lib/a.h\"\nvoid main() { helper(); }", "a.frag", files);
        QCOMPARE(spirv::Module(compiled.words).functions().size(), 2U);
    }

    void namesTheIncludeAtFault() {
        constexpr std::string_view text = "#version 450\n#include \"a.h\"\nvoid main() {}";
        QVERIFY(firstMessage(compileGlsl(text, "a.frag")).startsWith("f:2: error: '#include' : the file cannot be"));
        QVERIFY(firstMessage(compileGlsl(text, "a.frag", filesOf({{"a.h", "\nint a = b;\n"}}))).contains("a.h:2:"));
        const auto endless = filesOf({{"a.h", "#include \"a.h\"\n#include \"a.h\"\n"}});
        QVERIFY(firstMessage(compileGlsl(text, "a.frag", endless)).contains("never end"));
    }
};

PHISCOPE_TEST_SUITE(GlslTest)

} // namespace phiscope::source

#include "glsl_test.moc"
