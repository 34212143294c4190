// Each subgroup operation in the interpreter, against the device at the device's size.

#include "tests/core/eval/runs.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

#include <random>
#include <ranges>

namespace phiscope::gpu::test {
namespace {

struct SubgroupCase {
    ir::Op op;
    /// Of the numbers `u`, `s`, `f` and `b`, and the lane `l`. It is converted to a uint.
    std::string expression;
    /// Reading from a lane that is off is undefined.
    bool needsAllLanes = false;
    /// One that older compilers and drivers lack.
    std::string extension;
};

std::vector<SubgroupCase> subgroupCases() {
    using enum ir::Op;
    std::vector<SubgroupCase> cases{
        {SubgroupElect, "subgroupElect()"},
        {SubgroupAll, "subgroupAll(u % 11 != 0)"},
        {SubgroupAny, "subgroupAny(u % 11 == 0)"},
        {SubgroupAllEqual, "uint(subgroupAllEqual(uvec2(1, u % 11 / 10))) + 2 * uint(subgroupAllEqual(f * 0.0))"},
        {SubgroupBroadcast, "subgroupBroadcast(uvec2(u, s), 2).y", true},
        {SubgroupBroadcastFirst, "subgroupBroadcastFirst(u)"},
        {SubgroupBallot, "subgroupBallot(b).x"},
        {SubgroupInverseBallot, "subgroupInverseBallot(uvec4(0x5A5A5A5A))"},
        {SubgroupBallotBitExtract, "subgroupBallotBitExtract(subgroupBallot(b), u % gl_SubgroupSize)"},
        {SubgroupBallotBitCount, "subgroupBallotBitCount(subgroupBallot(b)) + 256 * subgroupBallotInclusiveBitCount("
                                 "subgroupBallot(b)) + 65536 * subgroupBallotExclusiveBitCount(subgroupBallot(b))"},
        {SubgroupBallotFindLsb, "subgroupBallotFindLSB(subgroupBallot(true) & gl_SubgroupGeMask)"},
        {SubgroupBallotFindMsb,
         "subgroupBallotFindMSB(subgroupBallot(true) & (gl_SubgroupGtMask | gl_SubgroupEqMask))"},
        {SubgroupShuffle, "subgroupShuffle(u, u % gl_SubgroupSize)", true},
        {SubgroupShuffleXor, "subgroupShuffleXor(u, 3)", true},
        {SubgroupShuffleUp, "subgroupShuffleUp(u, 2) * uint(l >= 2)", true},
        {SubgroupShuffleDown, "subgroupShuffleDown(u, 1) * uint(l + 1 < gl_SubgroupSize)", true},
        {SubgroupRotate, "subgroupRotate(u, 3) + 3 * subgroupClusteredRotate(u, 1, 4)", true,
         "GL_KHR_shader_subgroup_rotate"},
        {QuadBroadcast, "subgroupQuadBroadcast(u, 1)", true},
        {QuadSwap, "subgroupQuadSwapHorizontal(u) + 3 * subgroupQuadSwapVertical(u) + 5 * subgroupQuadSwapDiagonal(u)",
         true},
        {QuadAll, "subgroupQuadAll(u % 5 != 0)", true, "GL_EXT_shader_quad_control"},
        {QuadAny, "subgroupQuadAny(u % 5 == 0)", true, "GL_EXT_shader_quad_control"},
    };
    const auto addArithmetic = [&](ir::Op op, std::string_view name, std::string_view operand) {
        const std::string_view toWord = operand == "f" ? "floatBitsToUint" : "uint";
        cases.push_back({op, fmt::format("{0}(subgroup{1}({2})) + 3 * {0}(subgroupInclusive{1}({2})) + "
                                         "5 * {0}(subgroupExclusive{1}({2})) + 7 * {0}(subgroupClustered{1}({2}, 2))",
                                         toWord, name, operand)});
    };
    addArithmetic(SubgroupIAdd, "Add", "u");
    addArithmetic(SubgroupFAdd, "Add", "f");
    addArithmetic(SubgroupIMul, "Mul", "s");
    addArithmetic(SubgroupFMul, "Mul", "f");
    addArithmetic(SubgroupSMin, "Min", "s");
    addArithmetic(SubgroupUMin, "Min", "u");
    addArithmetic(SubgroupFMin, "Min", "f");
    addArithmetic(SubgroupSMax, "Max", "s");
    addArithmetic(SubgroupUMax, "Max", "u");
    addArithmetic(SubgroupFMax, "Max", "f");
    addArithmetic(SubgroupBitwiseAnd, "And", "u");
    addArithmetic(SubgroupBitwiseOr, "Or", "u");
    addArithmetic(SubgroupBitwiseXor, "Xor", "u");
    addArithmetic(SubgroupLogicalAnd, "And", "b");
    addArithmetic(SubgroupLogicalOr, "Or", "b");
    addArithmetic(SubgroupLogicalXor, "Xor", "b");
    return cases;
}

constexpr std::uint32_t subgroupTestInvocations = 64;

/// The floats are powers of two, so that no order of adding or multiplying them rounds.
std::string subgroupShader(const SubgroupCase& tested) {
    std::string text;
    for (const char* kind : {"vote", "ballot", "arithmetic", "shuffle", "shuffle_relative", "clustered", "quad"}) {
        text += fmt::format("#extension GL_KHR_shader_subgroup_{} : require\n", kind);
    }
    if (!tested.extension.empty()) {
        text += fmt::format("#extension {} : require\n", tested.extension);
    }
    return text + fmt::format("layout(local_size_x = {}) in; layout(binding = 0) buffer Words {{ uint w[]; }};\n"
                              "void main() {{ uint i = gl_LocalInvocationIndex, l = gl_SubgroupInvocationID, u = w[i];"
                              "int s = int(u); float f = vec4(-2, 0.5, 1, 2)[u % 4]; bool b = u % 3 != 0;"
                              "if ({}) w[i] = uint({}); }}",
                              subgroupTestInvocations, tested.needsAllLanes ? "true" : "u / 16 % 4 != 0",
                              tested.expression);
}

Words onDevice(const std::string& source, const Words& given) {
    return runWorkgroup(runner(), glsl("comp", source), {{{}, given}}).at({});
}

} // namespace

class SubgroupTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        size_ = onDevice(subgroupShader({{}, "gl_SubgroupSize", true}), Words(subgroupTestInvocations)).at(0);
    }

    void everyOperationHasACase() {
        const std::vector<SubgroupCase> cases = subgroupCases();
        for (const ir::OpInfo& row : ir::opTable()) {
            QCOMPARE(std::ranges::count(cases, row.op, &SubgroupCase::op), ir::isSubgroupOp(row.op) ? 1 : 0);
        }
    }

    void agreesWithTheDevice_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; const SubgroupCase& each : subgroupCases()) {
            QTest::newRow(std::string(ir::info(each.op).name).c_str()) << index++;
        }
    }

    void agreesWithTheDevice() {
        QFETCH(int, index);
        const SubgroupCase tested = subgroupCases().at(index);
        const std::string source = subgroupShader(tested);
        Words given(subgroupTestInvocations);
        std::ranges::generate(given, std::mt19937(7));
        Words expected;
        try {
            expected = onDevice(source, given);
        } catch (const std::runtime_error& error) {
            const bool mayBeLacking = !tested.extension.empty() || dynamic_cast<const CannotRun*>(&error) != nullptr;
            QVERIFY2(mayBeLacking, error.what());
            QSKIP(error.what());
        }

        const ir::Module module = eval::test::fromGlsl("comp", source, "all");
        const auto isTested = [&](std::size_t value) { return module[ir::ValueId(value)].op == tested.op; };
        QVERIFY(std::ranges::any_of(std::views::iota(std::size_t{0}, module.valueCount()), isTested));
        eval::Resources resources{.buffers = {{{}, eval::test::toBytes(given)}}};
        eval::runWorkgroup(module, resources, {.subgroupSize = size_});
        QCOMPARE(eval::test::toWords(resources.buffers[{}]), expected);
    }

private:
    std::uint32_t size_ = 0;
};

PHISCOPE_TEST_SUITE(SubgroupTest)

} // namespace phiscope::gpu::test

#include "subgroup_device_test.moc"
