#include "core/eval/recording.h"
#include "core/spirv/assemble.h"
#include "tests/core/eval/runs.h"
#include "tests/support/suite.h"

#include <QTest>

#include <bit>

namespace phiscope::eval::test {
namespace {

using Floats = std::vector<double>;

/// `body` is all of main, and `w` the words at 0:0.
ir::Module compute(const std::string& declarations, const std::string& body, std::string_view passes = "promote,dce") {
    return fromGlsl(
        "comp", declarations + " layout(binding = 0) buffer Words { uint w[]; };\nvoid main() {" + body + "}", passes);
}

ir::Module fragment(const std::string& declarations, const std::string& body) {
    return fromGlsl("frag", declarations +
                                " layout(location = 0) in vec2 uv; layout(location = 0) out vec4 c;\nvoid main() {" +
                                body + "}");
}

/// Word n is the float n, so a number that was read tells where it lay.
Bytes numberedFloats(std::size_t count) {
    Words words(count);
    std::ranges::generate(words, [next = 0.0F]() mutable { return std::bit_cast<std::uint32_t>(next++); });
    return toBytes(words);
}

std::array<Varyings, 4> quadAt(Point corner, double pitch) {
    std::array<Varyings, 4> quad;
    for (unsigned lane = 0; lane < quad.size(); ++lane) {
        quad[lane].locations[0] = Numbers::floats({corner[0] + pitch * (lane & 1U), corner[1] + pitch * (lane >> 1U)});
    }
    return quad;
}

Floats colourOf(const Outcome& outcome) {
    const Numbers& colour = outcome.outputs.locations.at(0);
    return {colour.asFloat(0), colour.asFloat(1), colour.asFloat(2), colour.asFloat(3)};
}

/// Two by two texels whose red is 0, 1, 2 and 3, and a level of one whose red is 10.
Texture smallTexture() {
    Texture texture{.width = 2, .height = 2, .levels = 2};
    for (const float red : {0.0F, 1.0F, 2.0F, 3.0F, 10.0F}) {
        texture.texels.push_back({std::bit_cast<std::uint32_t>(red), 0, 0, 0});
    }
    return texture;
}

template <typename Work>
Diagnostic stopOf(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.diagnostic();
    }
    return {};
}

/// One invocation of a compute shader, recorded.
struct Recorded {
    Recorded(ir::Module ir, const Words& buffer) : module(std::move(ir)), recording(module) {
        Resources resources{.buffers = {{{}, toBytes(buffer)}}};
        runWorkgroup(module, resources, {.recording = &recording});
    }

    /// The first that ran.
    [[nodiscard]] ir::ValueId first(ir::Op op) const {
        const auto isIt = [&](const Moment& moment) { return moment.value && module[moment.value].op == op; };
        return std::ranges::find_if(recording.moments(), isIt)->value;
    }
    [[nodiscard]] Recording::Time end() const { return recording.moments().size() - 1; }
    [[nodiscard]] QStringList textsOf(ir::ValueId value) const {
        QStringList texts;
        for (const Recording::Time time : recording.timesOf(value)) {
            texts.append(recording.textOf(value, time).c_str());
        }
        return texts;
    }

    ir::Module module;
    Recording recording;
};

} // namespace

class InterpreterTest : public QObject {
    Q_OBJECT

private slots:
    void anOutputKeepsItsInitializer() {
        const auto module = std::make_shared<spirv::Module>(spirv::assemble(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\" %out\n"
            "OpDecorate %out Location 0\n%void = OpTypeVoid\n%type = OpTypeFunction %void\n%float = OpTypeFloat 32\n"
            "%half = OpConstant %float 0.5\n%pointer = OpTypePointer Output %float\n"
            "%out = OpVariable %pointer Output %half\n"
            "%main = OpFunction %void None %type\n%entry = OpLabel\nOpReturn\nOpFunctionEnd\n"));
        Resources resources;
        Outcome outcome = runVertex(translate(module).ir, resources, {});
        QCOMPARE(outcome.outputs.locations[0].asFloat(), 0.5);
    }

    void readsBuffersAsTheyAreLaidOut_data() {
        QTest::addColumn<QString>("block");
        QTest::addColumn<QString>("expression");
        QTest::addColumn<std::uint32_t>("word");
        const auto row = [](const char* layout, const char* members, const char* expression, std::uint32_t word) {
            QTest::addRow("%s %s", layout, expression)
                << QString("layout(%1, binding = 1) buffer B { %2 };").arg(layout, members) << expression << word;
        };
        row("std140", "float a[3];", "a[2]", 8);
        row("std430", "float a[3];", "a[2]", 2);
        row("std430", "float f; vec3 v[2];", "v[1].y", 9);
        row("scalar", "float f; vec3 v[2];", "v[1].y", 5);
        row("std140", "mat2 m;", "m[1][0]", 4);
        row("std430", "mat2x3 m;", "m[1][2]", 6);
        row("std430, row_major", "mat2x3 m;", "m[1][2]", 5);
        row("std430, row_major", "mat2x3 m[2];", "(m[1] * vec2(0, 1)).y", 9);
        row("std430", "layout(offset = 40) float late;", "late", 10);
        row("std430", "vec4 head; vec2 tail[];", "tail.length()", 14);
    }

    void readsBuffersAsTheyAreLaidOut() {
        QFETCH(QString, block);
        QFETCH(QString, expression);
        QFETCH(std::uint32_t, word);
        Resources resources{.buffers = {{{}, Bytes(4)}, {{0, 1}, numberedFloats(32)}}};
        runWorkgroup(compute("#extension GL_EXT_scalar_block_layout : require\n" + block.toStdString(),
                             "w[0] = uint(" + expression.toStdString() + ");"),
                     resources);
        QCOMPARE(toWords(resources.buffers[{}]), Words{word});
    }

    void aStoreLeavesPaddingAlone() {
        const ir::Module module =
            fromGlsl("comp", "struct S { uint a; uvec2 b; }; layout(binding = 0) buffer B { S s; };"
                             "void main() { s = S(1u, uvec2(2, 3)); }");
        QCOMPARE(interpret(module, {9, 9, 9, 9, 9}), (Words{1, 9, 2, 3, 9}));
    }

    void readsPushConstantsAndFollowsAddresses() {
        const ir::Module module = compute("#extension GL_EXT_buffer_reference : require\n"
                                          "layout(buffer_reference) buffer Far { uint n[]; };"
                                          "layout(push_constant) uniform P { Far far; uint add; };",
                                          "w[0] = far.n[1] + add; far.n[0] = 5u;");
        const std::uint64_t address = Resources::addressOf(0, 4);
        Resources resources{.buffers = {{{}, Bytes(4)}},
                            .pushConstants = toBytes(
                                {static_cast<std::uint32_t>(address), static_cast<std::uint32_t>(address >> 32U), 100}),
                            .addressed = {toBytes({1, 2, 3})}};
        runWorkgroup(module, resources);
        QCOMPARE(toWords(resources.buffers[{}]), Words{103});
        QCOMPARE(toWords(resources.addressed[0]), (Words{1, 5, 3}));
    }

    void aBarrierShowsWorkgroupMemoryToAll() {
        const std::string group = "layout(local_size_x = 4) in; shared uint s[4];";
        const std::string fill = "uint i = gl_LocalInvocationIndex; s[i] = w[i];";
        QCOMPARE(interpret(compute(group, fill + "barrier(); w[i] = s[3 - i];"), {1, 2, 3, 4}), (Words{4, 3, 2, 1}));
        // Without it the first invocations run ahead of the last.
        QCOMPARE(interpret(compute(group, fill + "w[i] = s[3 - i];"), {1, 2, 3, 4}), (Words{0, 0, 2, 1}));
    }

    void atomicsSeeEachOther() {
        const ir::Module module =
            compute("layout(local_size_x = 4) in;",
                    "uint i = gl_LocalInvocationIndex;"
                    "atomicAdd(w[0], i); atomicMax(w[1], i); atomicMin(w[2], i + 5); atomicOr(w[3], 1u << i);"
                    "atomicAnd(w[4], ~(1u << i)); atomicXor(w[5], 3u << i);"
                    "atomicAdd(w[7], atomicCompSwap(w[6], 0u, 8u)); atomicAdd(w[9], atomicExchange(w[8], 1u));");
        QCOMPARE(interpret(module, {0, 0, 99, 0, 255, 0, 0, 0, 50, 0}), (Words{6, 3, 5, 15, 240, 17, 8, 24, 1, 53}));
    }

    void anInvocationCanWaitForALaterOne() {
        const ir::Module module =
            compute("layout(local_size_x = 3) in;",
                    "uint i = gl_LocalInvocationIndex;"
                    "while (atomicAdd(w[0], 0u) != 2 - i) {} w[1] = 10 * w[1] + i + 1; atomicAdd(w[0], 1u);");
        QCOMPARE(interpret(module, {0, 0}), (Words{3, 321}));
    }

    void runsAnyWorkgroupWithAnySpecialization() {
        const ir::Module module = compute(
            "layout(local_size_x_id = 1) in; layout(constant_id = 2) const int k = 1;",
            "w[gl_LocalInvocationIndex] = gl_GlobalInvocationID.x + 100 * gl_NumWorkGroups.x + uint(k * k * k);");
        Resources resources{.buffers = {{{}, Bytes(12)}}};
        runWorkgroup(module, resources,
                     {.specValues = {{1, 2}, {2, -2}}, .workgroup = {5, 0, 0}, .workgroupCount = {7, 1, 1}});
        QCOMPARE(toWords(resources.buffers[{}]), (Words{702, 703, 0}));
    }

    void takesDerivativesOverTheQuad() {
        Resources resources;
        const auto outcomes = runQuad(fragment("", "float p = uv.x * uv.y; if (uv.x > 2.5) { p += 0.0 * sin(p); }"
                                                   "c = vec4(dFdxFine(p), dFdyFine(p), dFdxCoarse(p), fwidthFine(p));"),
                                      resources, quadAt({2, 5}, 1));
        QCOMPARE(colourOf(outcomes[0]), (Floats{5, 2, 5, 7}));
        QCOMPARE(colourOf(outcomes[3]), (Floats{6, 3, 5, 9}));
    }

    void aDemotedFragmentStillHelpsAndWritesNothing() {
        Resources resources{.buffers = {{{}, Bytes(4)}}};
        const auto outcomes =
            runQuad(fragment("#extension GL_EXT_demote_to_helper_invocation : require\n"
                             "layout(binding = 0) buffer B { uint count; };",
                             "if (uv.x > 0.5) demote; atomicAdd(count, 1u); c = vec4(dFdx(3 * uv.x));"),
                    resources, quadAt({0, 0}, 1));
        QVERIFY(!outcomes[0].discarded && outcomes[1].discarded);
        QCOMPARE(colourOf(outcomes[0])[0], 3);
        QCOMPARE(toWords(resources.buffers[{}]), Words{2});
    }

    void samplesATexture_data() {
        QTest::addColumn<double>("red");
        QTest::newRow("textureLod(t, vec2(0.75, 0.25), 0).r") << 1.0;
        QTest::newRow("textureLod(t, vec2(0.5, 0.5), 0).r") << 1.5;
        QTest::newRow("textureLod(t, vec2(1.125, -0.25), 0).r") << 2.25;
        QTest::newRow("textureLod(t, vec2(0.25), 0.25).r") << 2.5;
        QTest::newRow("textureLodOffset(t, vec2(0.25), 0, ivec2(0, 1)).r") << 2.0;
        QTest::newRow("texture(t, uv).r") << 0.0;
        QTest::newRow("texture(t, 2 * uv).r") << 10.0;
        QTest::newRow("texture(t, uv, 0.5).r") << 5.0;
        QTest::newRow("textureGrad(t, uv, vec2(0), vec2(0, 1)).r") << 10.0;
        QTest::newRow("textureProjLod(t, vec3(1.5, 1.5, 2), 0).r") << 3.0;
        QTest::newRow("texelFetch(t, ivec2(0, 1), 0).r") << 2.0;
        QTest::newRow("dot(textureGather(t, vec2(0.5)), vec4(1000, 100, 10, 1))") << 2310.0;
        QTest::newRow("textureSize(t, 0).x + 10 * textureQueryLevels(t)") << 22.0;
        QTest::newRow("textureSize(t, 1).x + 10 * textureSize(t, 2).x") << 1.0;
        QTest::newRow("textureLod(shadow, vec3(0.5, 0.5, 2.5), 0)") << 0.25;
    }

    void samplesATexture() {
        QFETCH(double, red);
        Resources resources{.textures = {{{0, 0}, smallTexture()}, {{0, 1}, smallTexture()}}};
        const ir::Module module =
            fragment("layout(binding = 0) uniform sampler2D t; layout(binding = 1) uniform sampler2DShadow shadow;",
                     std::string("c = vec4(") + QTest::currentDataTag() + ");");
        QCOMPARE(colourOf(runQuad(module, resources, quadAt({0.25, 0.25}, 0.5))[0])[0], red);
    }

    void stopsAtWhatItCannotRun() {
        const ir::Module module = compute("#extension GL_EXT_shader_realtime_clock : require\n",
                                          "w[0] = 7u; w[1] = clockRealtime2x32EXT().x;");
        Resources resources{.buffers = {{{}, Bytes(8)}}};
        const Diagnostic stop = stopOf([&] { runWorkgroup(module, resources); });
        QCOMPARE(stop.message, "the interpreter cannot run OpReadClockKHR because the IR only carries it");
        QCOMPARE(module.source()[stop.instruction].opcode(), spv::Op::OpReadClockKHR);
        QCOMPARE(toWords(resources.buffers[{}]), (Words{7, 0}));
    }

    void stopsAtItsLimits() {
        const ir::Module endless = compute("", "while (w[0] == 0u) {}");
        const auto stop = [&](const RunOptions& options) {
            Resources resources{.buffers = {{{}, Bytes(4)}}};
            return stopOf([&] { runWorkgroup(endless, resources, options); });
        };
        QCOMPARE(stop({.stepLimit = 1000}).message, "stopped at the limit of 1000 steps: does a loop never end?");
        QVERIFY(stop({.stepLimit = 1000}).instruction);
        QCOMPARE(stop({.isCancelled = [asked = 0]() mutable { return ++asked > 1; }}).message, "the run was cancelled");
        Recording recording(endless);
        QVERIFY(stop({.recording = &recording}).message.starts_with("the recording is full"));
        QVERIFY(stopOf([&] {
                    interpret(compute("", "uint a[400000000]; a[w[0]] = 1u; w[0] = a[1];"), {0});
                }).message.ends_with("limit of 1024 MiB"));
    }

    void stopsOutsideMemory() {
        QCOMPARE(stopOf([&] { interpret(compute("", "uint a[2]; a[w[0]] = 1u; w[0] = a[1];"), {2}); }).message,
                 "an index into &a is out of range");
        QVERIFY(stopOf([&] {
                    interpret(compute("", "w[2] = 1u;"), {0, 0});
                }).message.ends_with("out of range: it has 8 bytes"));
    }
};

class RecordingTest : public QObject {
    Q_OBJECT

private slots:
    void knowsEachTripOfAPhi() {
        const Recorded run(
            compute("", "uint n = w[0]; while (n != 1u) { n = n % 2 == 0 ? n / 2 : 3 * n + 1; } w[0] = n;"), {5});
        const Recording& recording = run.recording;
        const ir::ValueId phi = run.first(ir::Op::Phi);
        QCOMPARE(run.textsOf(phi), (QStringList{"5", "16", "8", "4", "2", "1"}));
        const std::vector<Recording::Time> times = recording.timesOf(phi);
        const ir::NodeId loop = run.module[run.module[phi].block].parent;
        for (std::uint32_t trip = 0; trip < times.size(); ++trip) {
            const ir::NodeId from = run.module.phiPredecessor(phi, recording.moments()[times[trip]].choice);
            QCOMPARE(from, trip == 0 ? run.module[loop].previous : run.module[loop].lastIn(ir::Arm::Continue));
            QCOMPARE(recording.tripsOf(loop, times[trip]).current, trip + 1);
            QCOMPARE(recording.tripsOf(loop, times[trip]).total, 6);
        }

        using enum Recording::Reach;
        const ir::ValueId tripled = run.first(ir::Op::IMul);
        QCOMPARE(recording.reachOf(tripled, times[0]), NotYet);
        QCOMPARE(recording.reachOf(tripled, times[1] - 1), Current);
        QCOMPARE(recording.reachOf(tripled, times[1]), Earlier);
        QCOMPARE(recording.textOf(tripled, times[0]), "");
        QCOMPARE(recording.textOf(tripled, run.end()), "15");
    }

    void countsAnInnerLoopAfresh() {
        const Recorded run(compute("", "for (uint i = 0; i < 3; ++i) { for (uint j = 0; j < i; ++j) { w[0] ^= j; } }"),
                           {0});
        const ir::ValueId inner = run.first(ir::Op::BitwiseXor);
        ir::NodeId loop = run.module[inner].block;
        while (run.module[loop].kind != ir::NodeKind::Loop) {
            loop = run.module[loop].parent;
        }
        Words trips;
        for (const Recording::Time time : run.recording.timesOf(inner)) {
            trips.push_back(10 * run.recording.tripsOf(loop, time).current + run.recording.tripsOf(loop, time).total);
        }
        QCOMPARE(trips, (Words{12, 13, 23}));
    }

    void aCallHasItsValueOnceItReturns() {
        const Recorded run(
            compute("struct S { float f; ivec2 v; }; S make(const int n) { return S(0.5, ivec2(n, -n)); }",
                    "w[0] = make(int(w[0])).v.x;"),
            {3});
        const ir::ValueId call = run.first(ir::Op::Call);
        const Recording::Time back = run.recording.timesOf(call).at(0);
        QCOMPARE(run.recording.moments()[back].kind, Moment::Kind::Returned);
        QCOMPARE(run.recording.moments()[back - 1].depth, 1);
        QCOMPARE(run.recording.moments()[back].depth, 0);
        QCOMPARE(run.recording.textOf(call, back - 1), "");
        QCOMPARE(run.recording.textOf(call, back), "{0.5, (3, -3)}");
        QCOMPARE(run.textsOf(run.module.calleeOf(call).parameters.at(0)), QStringList{"3"});
    }

    void findsWhereANonFiniteNumberStarts_data() {
        QTest::addColumn<QStringList>("origins");
        QTest::newRow("x + 1.0") << QStringList();
        QTest::newRow("2.0 * (1.0 / x) + 1.0") << QStringList{"inf"};
        QTest::newRow("(1.0 / x) * x + 1.0") << QStringList{"inf", "nan"};
        QTest::newRow("twice(sqrt(x - 1.0)) + 1.0") << QStringList{"nan"};
        QTest::newRow("normalize(vec2(x)).x") << QStringList{"(nan, nan)"};
        // Their formulas overflow, or divide by zero, on the way to a finite result.
        QTest::newRow("tanh(x + 1e30) + atan(x) + atan(1.0, x) + asinh(x + 1e30)") << QStringList();
    }

    void findsWhereANonFiniteNumberStarts() {
        QFETCH(QStringList, origins);
        for (const char* passes : {"none", "promote,dce", "all"}) {
            const Recorded run(
                compute("float twice(float f) { return f + f; }",
                        std::string("float x = float(w[0]); w[0] = floatBitsToUint(") + QTest::currentDataTag() + ");",
                        passes),
                {0});
            QStringList found;
            for (const Recording::Time time : run.recording.nonFiniteOrigins()) {
                found.append(run.recording.textOf(run.recording.moments()[time].value, time).c_str());
            }
            QCOMPARE(found, origins);
        }
    }
};

PHISCOPE_TEST_SUITE(InterpreterTest)
PHISCOPE_TEST_SUITE(RecordingTest)

} // namespace phiscope::eval::test

#include "interpreter_test.moc"
