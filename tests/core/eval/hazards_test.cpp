#include "core/eval/hazards.h"
#include "tests/core/eval/runs.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::eval::test {
namespace {

/// Workgroups of 8. The body starts at line 10.
struct CheckedShader {
    CheckedShader(const QString& body, std::uint32_t size, std::uint32_t workgroups = 1,
                  std::string_view passes = "none")
        : module(fromGlsl("comp",
                          "#extension GL_KHR_shader_subgroup_ballot : require\n"
                          "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                          "layout(local_size_x = 8) in;\n"
                          "layout(binding = 0) coherent buffer Words { uint counter; uint w[]; };\n"
                          "shared uint s[8]; shared bool flags[8]; shared uint8_t narrow[8]; shared uint total;\n"
                          "layout(binding = 1, r32ui) uniform uimage2D picture;\n"
                          "uint second(uvec2 v) { return v.y; } void fill(out uvec2 v) { v.y = 1; }\n"
                          "void main() { uint i = gl_LocalInvocationIndex; uint g = gl_GlobalInvocationID.x;\n" +
                              body.toStdString() + "}",
                          passes)) {
        Resources resources{.buffers = {{{}, Bytes(4 + 4 * 16)}},
                            .textures = {{{0, 1}, {.width = 4, .height = 2, .texels = std::vector<Texel>(8)}}}};
        runDispatch(module, resources,
                    {.workgroupCount = {workgroups, 1, 1}, .subgroupSize = size, .hazards = &hazards});
    }

    [[nodiscard]] QStringList sentences() const {
        QStringList all;
        for (const Hazard& hazard : hazards.found) {
            all.append(describe(module, hazard).c_str());
        }
        return all;
    }

    ir::Module module;
    Hazards hazards;
};

} // namespace

class HazardsTest : public QObject {
    Q_OBJECT

private slots:
    void aCorrectShaderHasNone_data() {
        QTest::addColumn<QString>("body");
        QTest::newRow("reduction") << "s[i] = w[g]; barrier(); for (uint k = 4; k > 0; k /= 2) {"
                                      "if (i < k) s[i] += s[i + k]; barrier(); } w[g] = s[0];";
        QTest::newRow("atomics") << "if (i == 0) total = 0; barrier(); atomicAdd(total, i); barrier();"
                                    "atomicMax(counter, total);";
        QTest::newRow("narrow neighbours") << "flags[i] = true; narrow[i] = uint8_t(i); barrier();"
                                              "w[g] = flags[7 - i] ? uint(narrow[7 - i]) : 0;";
        QTest::newRow("a buffer behind a memory barrier")
            << "w[g] = i; groupMemoryBarrier(); barrier(); s[i] = w[g ^ 7];";
        QTest::newRow("a subgroup barrier") << "s[i] = i; subgroupBarrier(); w[g] = s[i ^ 1];";
        QTest::newRow("the last workgroup sums up")
            << "w[g] = g; memoryBarrierBuffer(); barrier(); if (i == 0) total = atomicAdd(counter, 1u); barrier();"
               "if (total == 1) s[i] = w[i] + w[i + 8];";
        QTest::newRow("half a vector") << "uvec4 v; v.xy = uvec2(i); uvec4 twice = v * 2; w[g] = second(twice.xy);";
        QTest::newRow("half an out parameter") << "uvec2 v; fill(v); w[g] = v.y;";
        QTest::newRow("set in one lane")
            << "uint base; if (subgroupElect()) base = 7; w[g] = subgroupBroadcastFirst(base);";
        QTest::newRow("guarded") << "uint t; bool hit = i > 3; if (hit) t = i; if (hit && t > 5) w[g] = hit ? t : 0;";
    }

    void aCorrectShaderHasNone() {
        QFETCH(QString, body);
        QCOMPARE(CheckedShader(body, 4, 2).sentences(), QStringList());
        QCOMPARE(CheckedShader(body, 32, 2, "all").sentences(), QStringList());
    }

    void saysWhatIsWrong_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("sentence");
        QTest::newRow("no barrier") << "s[i] = i;\nw[g] = s[i ^ 1];"
                                    << "invocation 1 writes s[1] at line 10, and invocation 0 reads it at line 11; a "
                                       "barrier() is missing between them";
        QTest::newRow("no second barrier")
            << "s[i] = i; barrier();\nw[g] = s[i ^ 1];\ns[i] = 9;"
            << "invocation 1 reads s[0] at line 11, and invocation 0 writes it at line 12; a barrier() is missing "
               "between them, since the last one was at line 10";
        QTest::newRow("another subgroup")
            << "s[i] = i; subgroupBarrier();\nif (i == 7) w[g] = s[0];"
            << "invocation 0 writes s[0] at line 10, and invocation 7 reads it at line 11; a barrier() is missing "
               "between them";
        QTest::newRow("no memory barrier")
            << "w[g] = i;\nbarrier();\ns[i] = w[g ^ 1];"
            << "invocation 1 writes w[1] at line 10, and invocation 0 reads it at line 12; the barrier at line 11 "
               "orders only shared memory, so a groupMemoryBarrier() is missing before it";
        QTest::newRow("two workgroups")
            << "w[i] = g;"
            << "invocation 0 of workgroup (0, 0, 0) writes w[0] at line 10, and invocation 0 of workgroup (1, 0, 0) "
               "writes it at line 10; no barrier can order two workgroups, so use an atomic or give each its own place";
        QTest::newRow("a texel") << "if (g < 2) imageStore(picture, ivec2(2, 1), uvec4(g));"
                                 << "invocation 0 writes picture(2, 1) at line 10, and invocation 1 writes it at line "
                                    "10; no barrier can order them, so use an atomic or give each its own place";
        QTest::newRow("beside an atomic")
            << "if (i == 0) total = 0;\nif (i == 5) atomicAdd(total, 1u);"
            << "invocation 0 writes total at line 10, and invocation 5 atomically changes it at line 11; a barrier() "
               "is missing between them";
        QTest::newRow("a local") << "uint sum;\nsum += i;\nw[g] = sum;"
                                 << "invocation 0 reads sum at line 11 before anything has written it, and the value "
                                    "is used at line 12";
        QTest::newRow("a component") << "uvec2 v; v.x = 1; if (second(v) > 0) w[g] = 1;"
                                     << "invocation 0 reads v.y at line 10 before anything has written it";
        QTest::newRow("a counter") << "atomicAdd(total, 1u);"
                                   << "invocation 0 reads total at line 10 before anything has written it";
        QTest::newRow("shared memory of the last workgroup")
            << "if (g < 8) s[i] = 1; w[g] = s[i];"
            << "invocation 0 of workgroup (1, 0, 0) reads s[0] at line 10 before anything has written it";
        QTest::newRow("past an array")
            << "s[i + 1] = 1;" << "invocation 7 writes s with the index 8 at line 10, where there are only 8 elements";
        QTest::newRow("past a buffer") << "s[i] = w[g + 1];"
                                       << "invocation 7 of workgroup (1, 0, 0) reads w with the index 16 at line 10, "
                                          "where there are only 16 elements";
        QTest::newRow("before a buffer")
            << "s[i] = w[int(g) - 1];"
            << "invocation 0 reads w with the index -1 at line 10, where there are only 16 elements";
        QTest::newRow("past a vector") << "w[g] = (uvec4(g) + 1)[i];"
                                       << "invocation 4 uses component 4 of a vector of 4 at line 10";
        QTest::newRow("a divergent barrier")
            << "if (i < 6) barrier();"
            << "invocation 0 waits at the barrier at line 10, and invocation 6 does not get there with it";
    }

    void saysWhatIsWrong() {
        QFETCH(QString, body);
        QFETCH(QString, sentence);
        QCOMPARE(CheckedShader(body, 4, 2).sentences(), QStringList{sentence});
    }

    void aRaceIsFoundAtEverySize() {
        for (const std::uint32_t size : {1, 4, 128}) {
            const CheckedShader shader("s[i] = i; w[i] = s[7 - i];", size);
            QCOMPARE(shader.hazards.found.size(), 1U);
            QCOMPARE(shader.hazards.found[0].kind, Hazard::Kind::Race);
            QCOMPARE(shader.hazards.found[0].count, 8U);
        }
    }

    void knowsARaceThatNoOrderDecides() {
        QVERIFY(CheckedShader("counter = 1;", 4).hazards.found.at(0).writesSameValue);
        QVERIFY(!CheckedShader("counter = i / 7 + 1;", 4).hazards.found.at(0).writesSameValue);
    }

    void knowsAnAtomicThatOrderDecides() {
        QVERIFY(!CheckedShader("atomicAdd(counter, i);", 4).hazards.orderDependentAtomic);
        QVERIFY(CheckedShader("w[atomicAdd(counter, 1u)] = i;", 4).hazards.orderDependentAtomic);
    }

    void findsAnUnwrittenLocalAfterPromote() {
        const CheckedShader shader("uint x; if (i > 0) x = 2 * i;\nw[i] = x;", 4, 1, "promote");
        QCOMPARE(shader.sentences(), QStringList{"invocation 0 uses a value at line 11 that was never written"});
    }
};

PHISCOPE_TEST_SUITE(HazardsTest)

} // namespace phiscope::eval::test

#include "hazards_test.moc"
