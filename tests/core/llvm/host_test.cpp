// The lowering keeps meaning: its LLVM IR, run on the host, gives the interpreter's words.

#include "core/llvm/host/host.h"
#include "core/spirv/assemble.h"
#include "tests/core/eval/hard_cases.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

namespace phiscope::llvm {
namespace {

using eval::test::Words;

const Tools& hostTools() {
    static const Tools tools = Tools::find();
    return tools;
}

Words wordsFromHost(const ir::Module& module, const Words& buffer, const eval::RunOptions& options = {}) {
    eval::Resources resources{.buffers = {{{}, eval::test::toBytes(buffer)}}};
    runOnHost(hostTools(), module, resources, options);
    return eval::test::toWords(resources.buffers.at({}));
}

Words scatteredWords(std::size_t count) {
    Words words(count);
    std::ranges::generate(words, [next = 0U]() mutable { return next += 2654435761U; });
    return words;
}

ir::Module withWords(const std::string& rest) {
    return eval::test::fromGlsl("comp", "layout(binding = 0) buffer Data { uint u[]; };\n" + rest);
}

/// The line of the source that a run stops at, and what it says.
QString stopOfRun(const ir::Module& module, const Patience& patience = {}) {
    try {
        eval::Resources resources{.buffers = {{{}, eval::test::toBytes({5, 0})}}};
        runOnHost(hostTools(), module, resources, {}, patience);
    } catch (const Error& error) {
        const spirv::InstructionId at = error.diagnostic().instruction;
        return QString("%1: %2").arg(at ? module.source().sourcePosition(at).line : 0).arg(error.what());
    }
    return "it ran to its end";
}

} // namespace

class LlvmHostTest : public QObject {
    Q_OBJECT
private slots:
    void givesTheWordsOfAHardCase_data() {
        QTest::addColumn<QString>("passes");
        bool isOdd = false;
        for (const QString& name : QDir(test::sourcePath("tests/cases")).entryList({"*.spvasm"})) {
            QTest::newRow(qPrintable(name)) << (std::exchange(isOdd, !isOdd) ? "all" : "none");
        }
    }
    void givesTheWordsOfAHardCase() {
        QFETCH(QString, passes);
        const eval::test::HardCase known(QTest::currentDataTag());
        QCOMPARE(wordsFromHost(eval::test::translateChecked(known.module, passes.toStdString()).ir, known.input),
                 known.expected);
    }

    void agreesWithTheInterpreterOnRandomShaders() {
        const Words input = scatteredWords(test::randomShaderWords);
        for (std::uint32_t seed = 0; seed < 4; ++seed) {
            const auto given = std::make_shared<spirv::Module>(spirv::assemble(test::randomShader(seed)));
            const ir::Module module = eval::test::translateChecked(given, seed % 2 == 0 ? "none" : "all").ir;
            QCOMPARE(wordsFromHost(module, input), eval::test::interpret(module, input));
        }
    }

    void agreesWithTheInterpreter_data() {
        QTest::addColumn<QString>("source");
        QTest::newRow("layouts") << R"(
            struct Part { float weight; vec3 way; };
            layout(binding = 0, std140) buffer Data { layout(row_major) mat3x2 rows; mat2 columns[2]; Part parts[2]; uint pick; };
            void main() {
                uint i = pick % 2u;
                Part held = parts[i];
                parts[1u - i] = held;
                mat3x2 whole = rows;
                columns[i][1] = whole[2];
                rows[i] = columns[1u - i][0].yx;
                rows[2][i] = held.way[i + 1u];
            })";
        QTest::newRow("a lookup table") << R"(
            layout(binding = 0) buffer Data { uint u[]; };
            uint prime(uint i) { const uint primes[8] = uint[](2, 3, 5, 7, 11, 13, 17, 19); return primes[i % 8u]; }
            void main() { u[0] = prime(u[0]) + 100u * prime(u[1]); })";
        QTest::newRow("an array that only looks like a table") << R"(
            layout(binding = 0) buffer Data { uint u[]; };
            void main() {
                uint a[8] = uint[](2, 3, 5, 7, 11, 13, 17, 19);
                u[1] = a[(u[1] & 8u) + 3u & 7u];
                a[3] = 40u;
                u[2] = a[(u[2] & 8u) + 3u & 7u];
            })";
        QTest::newRow("atomics and barriers") << R"(
            layout(local_size_x = 4, local_size_y = 2, local_size_z = 2) in;
            layout(binding = 0) buffer Data { uint u[]; };
            struct Tally { bool isSeen; uint sum; };
            shared Tally tally;
            void main() {
                if (gl_LocalInvocationIndex == 5u) { tally = Tally(true, 1u); }
                barrier();
                atomicAdd(tally.sum, gl_LocalInvocationID.x + 10u * gl_LocalInvocationID.y + 100u * gl_LocalInvocationID.z);
                atomicMax(u[20], u[gl_LocalInvocationIndex]);
                barrier();
                u[gl_LocalInvocationIndex] = tally.isSeen ? tally.sum + uint(u.length()) : 0u;
            })";
        QTest::newRow("narrow and wide numbers") << R"(
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            layout(binding = 0) buffer Data { u8vec4 bytes; i16vec2 shorts; int64_t big; f16vec2 halves; uint word; double real; };
            void main() {
                big = big / int64_t(shorts.x | int16_t(1)) - (int64_t(bytes.z) << 40);
                halves = f16vec2(bytes.xy) * float16_t(0.25);
                real = double(shorts.y) * 0.5 + fract(double(word) / 8.0);
                bytes = bytes.wzyx + uint8_t(word);
                word = uint(bitCount(word)) + uint(sign(int(shorts.y))) + pack32(shorts.yx);
            })";
    }
    void agreesWithTheInterpreter() {
        QFETCH(QString, source);
        const ir::Module module = eval::test::fromGlsl("comp", source.toStdString());
        Words input = scatteredWords(48);
        // No NaN, whose bits a move may change.
        std::ranges::for_each(input, [](std::uint32_t& word) { word &= ~(1U << 30U); });
        QCOMPARE(wordsFromHost(module, input), eval::test::interpret(module, input));
    }

    void runsEveryWorkgroupWithItsOwnSharedMemory() {
        const ir::Module module =
            withWords(R"(layout(local_size_x = 2) in; layout(constant_id = 1) const uint scale = 1;
            shared uint sum;
            void main() {
                atomicAdd(sum, gl_GlobalInvocationID.x + 1u);
                barrier();
                u[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = sum * scale + gl_WorkGroupID.y;
            })");
        QCOMPARE(wordsFromHost(module, Words(4), {.specValues = {{1, 10}}, .workgroupCount = {2, 2, 1}}),
                 Words({30, 70, 31, 71}));
    }

    void survivesADivisionByZero() {
        QCOMPARE(stopOfRun(withWords("void main() { u[0] /= u[1]; }")), "it ran to its end");
    }

    void saysWhereARunStops() {
        QCOMPARE(stopOfRun(withWords("void main() {\nu[u[0]] = 1u; }")),
                 "4: the access is out of range, or goes through a null pointer");
        QCOMPARE(
            stopOfRun(withWords(
                "layout(binding = 1) uniform usampler2D t; void main() {\n\nu[0] = texelFetch(t, ivec2(0), 0).x; }")),
            "5: the run reached OpImageFetch, which has no lowering: the host has no images");
        QVERIFY(stopOfRun(withWords("void main() { while (u[0] == 5u) { ++u[1]; } }"), {std::chrono::seconds(2)})
                    .contains("did not finish within its limit of 2 s"));
    }
};

PHISCOPE_TEST_SUITE(LlvmHostTest)

} // namespace phiscope::llvm

#include "host_test.moc"
