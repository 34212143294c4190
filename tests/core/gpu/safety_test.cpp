#include "core/gpu/patch/guard.h"
#include "core/gpu/verdict/builds.h"
#include "core/gpu/verdict/verify.h"
#include "tests/core/eval/hard_cases.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

namespace phiscope::gpu::test {
namespace {

/// lavapipe, treated as a GPU is.
const Runner& guardedRunner() {
    static Device device({.alwaysGuards = true});
    static const Runner run = device.runner();
    return run;
}

Words wordsAfter(const Runner& runner, const std::string& code, const Words& words) {
    const Shader shader = glsl("comp", "layout(binding = 0) buffer B { uint w[]; };" + code);
    return runWorkgroup(runner, shader, {{{}, words}}).at({});
}

/// Why the device refuses the shader. If it takes it, the validation layer must have nothing to say.
std::string refusalOrComplaint(const Shader& shader) {
    static Device device({.validationLayer = true});
    const std::string reason = refusal([&] { device.run(jobFor(makePlan(shader, {.size = {8, 8, 1}}), shader)); });
    const std::vector<std::string> messages = device.takeValidationMessages();
    return messages.empty() ? reason : "the layer says: " + messages.front();
}

Shader withFloatMode(const std::string& mode, int bits) {
    const std::string text =
        "; Version: 1.4\nOpCapability Shader OpCapability " + mode +
        " OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %m \"m\" "
        "OpExecutionMode %m LocalSize 1 1 1 OpExecutionMode %m " +
        mode + " " + std::to_string(bits) +
        " %v = OpTypeVoid %f = OpTypeFunction %v %m = OpFunction %v None %f %l = OpLabel OpReturn OpFunctionEnd";
    return Shader(spirv::assemble(text).words());
}

const char* const plainVaryings = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;\n";

} // namespace

class GpuSafetyTest : public QObject {
    Q_OBJECT

private slots:
    void guardsKeepTheMeaningOfEveryLoop() {
        int withLoops = 0;
        for (const QString& name : QDir(phiscope::test::sourcePath("tests/cases")).entryList({"*.spvasm"})) {
            const eval::test::HardCase known(name);
            if (std::ranges::count(known.module->instructions(), spv::Op::OpLoopMerge, &spirv::Instruction::opcode) ==
                0) {
                continue;
            }
            ++withLoops;
            const Shader shader(known.module->words());
            Words words;
            const std::string reason =
                refusal([&] { words = runWorkgroup(guardedRunner(), shader, {{{}, known.input}}).at({}); });
            if (name == "continue-construct-with-if-and-loop.spvasm") {
                QVERIFY2(reason.starts_with("it cannot be made safe"), reason.c_str());
                continue;
            }
            QVERIFY2(reason.empty(), qPrintable(name + ": " + reason.c_str()));
            QVERIFY2(words == known.expected || eval::test::driverMiscompilesPhis(), qPrintable(name));
        }
        QVERIFY(withLoops > 15);
    }

    void stopsLoopsThatNeverEnd_data() {
        QTest::addColumn<QString>("code");
        QTest::newRow("plain") << "void main() { while (uv.x >= 0) { colour += 1; } }";
        QTest::newRow("tested last") << "void main() { do { colour += 1; } while (uv.x >= 0); }";
        QTest::newRow("nested")
            << "void main() { for (int i = 0; i < 250; ++i) for (int j = 0; j < 200 + uv.x; ++j) colour += 1; }";
        QTest::newRow("in a call") << "float f() { float s = 0; while (uv.x >= 0) s += 1; return s; }"
                                      "void main() { for (float t = 0; t >= 0; t += f()) colour += t; }";
        QTest::newRow("in the step of a loop")
            << "void main() { for (float t = 0; t >= 0; t += uv.x > 0.5 ? sin(t) + 2 : 1) colour += t; }";
    }

    void stopsLoopsThatNeverEnd() {
        QFETCH(QString, code);
        const Shader shader = glsl("frag", plainVaryings + code.toStdString());
        const Job job = jobFor(makePlan(shader, {.size = {1024, 1024, 1}}), shader);
        try {
            guardedRunner()(job);
            QFAIL("it ended");
        } catch (const RunFault& fault) {
            QVERIFY(fault.hung());
            QVERIFY2(QString(fault.what()).contains("within the 16384 trips"), fault.what());
        }
        QCOMPARE(wordsAfter(guardedRunner(), "void main() { while (w[0] < 5) ++w[0]; }", {0}), Words{5});
    }

    void onlyADeviceThatIsNoCpuHasABudget() {
        const Shader shader = glsl("comp", "layout(binding = 0) buffer B { uint n; };"
                                           "void main() { if (gl_GlobalInvocationID.x == 0) while (n < 20000) ++n; }");
        const Job job = jobFor(makePlan(shader, {.groups = Extent{60000, 20, 1}, .zeroesRest = true}), shader);
        Job budgeted = job;
        QCOMPARE(addTripBudget(budgeted), 14316U);
        QVERIFY(guarded(job.programs.front(), budgeted, Guards::All));
        QVERIFY(!guarded(job.programs.front(), job, Guards::Descriptors));
    }

    void clampsIndices() {
        const std::string code =
            "shared uint s[4]; void main() { uint own[4] = {w[1], 11, 12, 13}; uvec3 v = uvec3(w[1], 21, 22);"
            "s[3] = 0; s[w[0]] = 33; w[1] = own[w[0]]; w[2] = v[w[0]]; w[3] = s[3]; }";
        QCOMPARE(wordsAfter(guardedRunner(), code, {1U << 28U, 0, 0, 0}), (Words{1U << 28U, 13, 22, 33}));
    }

    void keepsGuessedDescriptorIndicesInRange() {
        const Shader shader = glsl("frag", std::string(plainVaryings) + R"(
            layout(binding = 0) uniform sampler2D maps[3];
            layout(binding = 1) uniform U { int count; int other; };
            layout(location = 1) flat in int which;
            vec4 look(int at) { return texture(maps[at + 1], uv); }
            void main() { colour = look(count) + (other == 500 ? texture(maps[which], uv) : vec4(0)); })");
        bool reachesTheConstant = false;
        for (const Variation& variation : variationsFor(shader, shader)) {
            const Run run(shader, inputSet({.size = {4, 4, 1}, .sizeIsChosen = true}, variation));
            QVERIFY(run.guess("count").value.at(0) == 0 || run.guess("count").value.at(0) == 1);
            reachesTheConstant = reachesTheConstant || run.guess("other").value.at(0) == 500;
            const Attribute& which = run.plan.job.draw->attributes.back();
            QVERIFY(readTexel(which.format, run.plan.job.buffers[which.buffer].bytes)[0] < 3);
        }
        QVERIFY(reachesTheConstant);
    }

    void survivesAnIndexPastTheDescriptors() {
        const Shader shader =
            glsl("frag", "#extension GL_EXT_nonuniform_qualifier : require\n" + std::string(plainVaryings) +
                             "layout(binding = 0) uniform sampler2D maps[];"
                             "layout(push_constant) uniform P { uint material; };"
                             "void main() { colour = texture(maps[material + 20u], uv); }");
        QCOMPARE(shader.interface().resources.at(0).count, 24U);
        const Plan plan = makePlan(shader, {});
        const auto pictureWith = [&](double material) {
            return Run(shader, {.size = {8, 8, 1}, .values = {{plan.guesses.front().key, {material}}}}).picture();
        };
        if (const std::string reason = refusal([&] { pictureWith(1); });
            reason.starts_with("the device lacks the capability")) {
            QSKIP(reason.c_str());
        }
        QCOMPARE(pictureWith(24 * 100000 + 1), pictureWith(1));
        QVERIFY(pictureWith(2) != pictureWith(1));
    }

    void allowsForRelaxedPrecisionAndNoMore() {
        const auto shader = [](const std::string& precision, const std::string& round, const std::string& more) {
            return glsl("frag", "precision highp float;" + std::string(plainVaryings) + "\n#define R(x) " + round +
                                    "\nvoid main() { " + precision + " float a = R(uv.x + 3.0); " + precision +
                                    " float b = R(a - 3.0); colour = vec4(b" + more + ", uv, 1); }");
        };
        // As a driver that honours it would compute.
        const std::string toHalf = "unpackHalf2x16(packHalf2x16(vec2(x + 0.0007, 0))).r";
        const Verdict relaxed = verifyPair(runner(), shader("mediump", "(x)", ""), shader("highp", toHalf, ""));
        QVERIFY2(relaxed.result == Verdict::Result::Same && relaxed.neededRelaxedPrecision, describe(relaxed).c_str());
        QCOMPARE(verifyPair(runner(), shader("highp", "(x)", ""), shader("highp", toHalf, "")).result,
                 Verdict::Result::Differs);
        QCOMPARE(verifyPair(runner(), shader("mediump", "(x)", ""), shader("highp", "(x)", " + 0.1")).result,
                 Verdict::Result::Differs);
    }

    void admitsWhatTheDeviceHas_data() {
        QTest::addColumn<QString>("source");
        QTest::newRow("derivatives")
            << "#extension GL_KHR_compute_shader_derivatives : require\n"
               "layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsKHR) in;"
               "layout(binding = 0) buffer B { float v[4]; };"
               "void main() { v[gl_LocalInvocationIndex] = dFdx(float(gl_LocalInvocationID.x)); }";
        QTest::newRow("shared float atomics") << "#extension GL_EXT_shader_atomic_float : require\n"
                                                 "shared float s; layout(binding = 0) buffer B { float v; };"
                                                 "void main() { s = v; v = atomicAdd(s, 1.0); }";
        QTest::newRow("shared float minimum") << "#extension GL_EXT_shader_atomic_float2 : require\n"
                                                 "shared float s; layout(binding = 0) buffer B { float v; };"
                                                 "void main() { s = v; v = atomicMin(s, 1.0); }";
        QTest::newRow("scalar workgroup layout")
            << "#extension GL_EXT_shared_memory_block : require\n#extension GL_EXT_scalar_block_layout : require\n"
               "layout(scalar) shared S { vec3 a[2]; float f; } s; layout(binding = 0) buffer B { vec4 o; };"
               "void main() { s.a[1] = o.xyz; s.f = 2.0; o = vec4(s.a[1].zyx, s.f); }";
    }

    void admitsWhatTheDeviceHas() {
        QFETCH(QString, source);
        if (isOlderThanMesa26()) {
            QSKIP("this driver, or the compiler of its day, may lack the feature");
        }
        QCOMPARE(refusalOrComplaint(glsl("comp", source.toStdString())), "");
    }

    void refusesWhatTheDeviceLacks() {
        QCOMPARE(refusalOrComplaint(glsl("comp", "shared uint s[20000]; layout(binding = 0) buffer B { uint v; };"
                                                 "void main() { s[v] = 1; v = s[v + 1]; }")),
                 "it needs 80000 bytes of shared memory, and the device allows 32768");
        QCOMPARE(refusalOrComplaint(
                     glsl("vert", "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                                  "layout(location = 0) in vec4 p; void main() { gl_Position = subgroupMax(p); }")),
                 "the device lacks subgroup operations in vertex shaders");
        int refused = 0;
        for (const char* mode : {"DenormPreserve", "DenormFlushToZero", "RoundingModeRTZ"}) {
            for (const int bits : {16, 32, 64}) {
                const std::string reason = refusalOrComplaint(withFloatMode(mode, bits));
                QVERIFY2(reason.empty() || reason == "the device lacks " + std::string(mode) + " for floats of " +
                                                         std::to_string(bits) + " bits",
                         reason.c_str());
                refused += reason.empty() ? 0 : 1;
            }
        }
        QVERIFY(refused > 0);
    }

    void takesOnlyTheDevicesCooperativeMatrices() {
        if (isOlderThanMesa26()) {
            QSKIP("this driver has no cooperative matrices");
        }
        const auto shader = [](const std::string& shape) {
            return glsl(
                "comp",
                "#extension GL_KHR_cooperative_matrix : require\n#extension GL_KHR_memory_scope_semantics : require\n"
                "layout(local_size_x = 16) in; layout(binding = 0) buffer B { float a[1024]; };"
                "void main() { coopmat<float, gl_ScopeSubgroup, " +
                    shape +
                    ", gl_MatrixUseAccumulator> m;"
                    "coopMatLoad(m, a, 0, 32, 0); coopMatStore(m + m, a, 0, 32, 0); }");
        };
        QCOMPARE(refusalOrComplaint(shader("8, 8")), "");
        QCOMPARE(refusalOrComplaint(shader("24, 3")), "the device lacks cooperative matrices of 24x3 float");
    }

    void givesEachAddressAnObjectOfItsOwn() {
        const auto shader = [](const std::string& product) {
            return glsl("vert", "#extension GL_EXT_buffer_reference : require\n"
                                "layout(buffer_reference, std430) readonly buffer Transform { mat4 value; };"
                                "layout(push_constant) uniform Addresses { Transform first; Transform second; };"
                                "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; "
                                "layout(location = 0) out vec3 shade;"
                                "void main() { shade = normal; gl_Position = " +
                                    product + " * vec4(position, 1.0); }");
        };
        const Shader original = shader("first.value * second.value");
        const auto words = original.module().words();
        const Translation translation = translate(std::make_shared<spirv::Module>(Words(words.begin(), words.end())));
        const Verdict verdict = verify(runner(), original, buildFrom(translation.ir, {}).shader);
        QCOMPARE(describe(verdict), "same, 3 sets of inputs, 1 of 1 blocks reached");
        QCOMPARE(verifyPair(runner(), original, shader("first.value * first.value")).result, Verdict::Result::Differs);
    }

    void pairsByNameWhereTheSourceHasNoLocations() {
        const Shader vertex =
            glsl("vert", "layout(location = 0) in vec3 pos; out vec2 unread; out vec3 normal; out vec3 tint;"
                         "void main() { unread = vec2(0); normal = vec3(0, 0, 1); tint = vec3(1, 0, 0); gl_Position = "
                         "vec4(pos.xy, 0.5, 1); }");
        const std::string rest = "layout(location = 0) out vec4 c; void main() { c = vec4(tint * normal.z, 1); }";
        const Inputs paired{.size = {8, 8, 1}, .vertexShader = vertex};
        QCOMPARE(Run(glsl("frag", "in vec3 tint; in vec3 normal;" + rest), paired).pixel(4, 4),
                 (Colour{255, 0, 0, 255}));
        QCOMPARE(
            Run(glsl("frag", "layout(location = 1) in vec3 tint; layout(location = 2) in vec3 normal;" + rest), paired)
                .pixel(4, 4),
            (Colour{0, 0, 0, 255}));
    }

    void comparesImagesWithinTheNarrowerFormat() {
        const auto shader = [](const std::string& format, const std::string& blue) {
            return glsl("comp", "layout(local_size_x = 8, local_size_y = 8) in; layout(binding = 0, " + format +
                                    ") uniform writeonly image2D result;"
                                    "void main() { imageStore(result, ivec2(gl_GlobalInvocationID), "
                                    "vec4(vec2(gl_GlobalInvocationID) / 64.0, " +
                                    blue + ", 1)); }");
        };
        QVERIFY(describe(verifyPair(runner(), shader("rgba8", "0.5"), shader("rgba32f", "0.5"))).starts_with("same, "));
        QVERIFY(describe(verifyPair(runner(), shader("rgba32f", "0.5"), shader("rgba8", "0.5"))).starts_with("same, "));
        QCOMPARE(verifyPair(runner(), shader("rgba8", "0.5"), shader("rgba32f", "0.52")).result,
                 Verdict::Result::Differs);
    }

    void flatPicturesProveNothingAndOneSumDoes() {
        const Shader flat = glsl("frag", std::string(plainVaryings) + "void main() { colour = vec4(0.5); }");
        QCOMPARE(describe(verifyPair(runner(), flat, flat)),
                 "inconclusive: both outputs are flat, 3 sets of inputs, 1 of 1 blocks reached");
        const auto summing = [](const std::string& sum) {
            const Shader shader = glsl(
                "comp",
                "layout(binding = 0) buffer B { float total; float parts[2]; }; void main() { total = " + sum + "; }");
            return verify(runner(), shader, shader);
        };
        QVERIFY(!summing("parts[0] + parts[1]").isInconclusive());
        QVERIFY(summing("0").isInconclusive());
    }

private:
    static bool isOlderThanMesa26() {
        return QString::fromStdString(listDevices().front().driver).section("Mesa ", 1).section('.', 0, 0).toInt() < 26;
    }
};

PHISCOPE_TEST_SUITE(GpuSafetyTest)

} // namespace phiscope::gpu::test

#include "safety_test.moc"
