// The formulas on a real driver, which rearranges what it may.

#include "core/emit/emit.h"
#include "core/translation.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/core/translate/formulas/precision.h"
#include "tests/support/suite.h"

#include <QTest>
#include <bit>
#include <cmath>
#include <fmt/format.h>

namespace phiscope::test {
namespace {

using gpu::Words;

constexpr std::string_view shaderText = R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
#define S float{0}_t
#define V f{0}vec3
#define V4 f{0}vec4
#define M f{0}mat4
layout(binding = 0) buffer Data {{ float numbers[]; }};
uint next = 4;
void put(V v) {{ for (int lane = 0; lane < 3; ++lane) numbers[next++] = float(v[lane]); }}
void put(S s) {{ numbers[next++] = float(s); }}
void put(M m) {{ for (int column = 0; column < 4; ++column) {{ put(m[column].xyz); put(m[column].w); }} }}
void main() {{
    V4 all = V4(numbers[0], numbers[1], numbers[2], numbers[3]);
    V a = all.xyz, b = all.wxy, whole;
    M m = M(all, all.yzwx * all, all.zwxy, all.wzyx) + M(3);
    ivec3 exponent;
    {1}
}})";

constexpr std::string_view elementary = R"(
    put(radians(a)); put(degrees(a)); put(asin(a)); put(acos(a)); put(atan(a * S(4))); put(atan(a, b));
    put(exp(a * S(9))); put(log(abs(a))); put(sinh(a)); put(cosh(a)); put(tanh(a)); put(asinh(a * S(4)));
    put(acosh(abs(a) + S(1))); put(atanh(a));)";

constexpr std::string_view others = R"(
    put(step(a, b)); put(smoothstep(V(-1), abs(b), a)); put(length(a)); put(distance(a, b)); put(normalize(a));
    put(cross(a, b)); put(faceforward(a, b, a)); put(reflect(a, b)); put(refract(a, b, S(0.5)));
    put(modf(a * S(4), whole)); put(whole); put(frexp(a, exponent)); put(V(exponent));
    put(determinant(m)); put(inverse(m)); put(transpose(m)); put(m * a.x); put((all * m).xyz); put((m * all).xyz);
    put(m * m); put(outerProduct(all, all.wzyx));)";

constexpr std::size_t bufferWords = 192;

std::vector<float> resultsOf(const Words& words) {
    std::vector<float> numbers;
    for (const spirv::Word word : words) {
        numbers.push_back(std::bit_cast<float>(word));
    }
    return numbers;
}

Words bufferWith(std::initializer_list<float> operands) {
    Words words(bufferWords);
    std::ranges::transform(operands, words.begin(), [](float x) { return std::bit_cast<spirv::Word>(x); });
    return words;
}

std::vector<float> onDevice(const Words& shader, const Words& buffer) {
    return resultsOf(gpu::runWorkgroup(gpu::test::runner(), gpu::Shader(shader), {{{}, buffer}}).at({}));
}

Words compileWith(unsigned width, std::string_view calls) {
    return gpu::test::compile("comp", fmt::format(shaderText, width, calls));
}

Words expanded(const Words& original) {
    return emitter::toSpirv(translate(std::make_shared<spirv::Module>(original)).ir).words;
}

} // namespace

class FormulaDeviceTest : public QObject {
    Q_OBJECT

private slots:
    void agreeWithTheDriversOwn_data() {
        QTest::addColumn<unsigned>("width");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("half") << 16U << 2e-2;
        QTest::newRow("single") << 32U << 1e-3;
        QTest::newRow("double") << 64U << 1e-6;
    }

    void agreeWithTheDriversOwn() {
        QFETCH(unsigned, width);
        QFETCH(double, tolerance);
        const Words original = compileWith(width, fmt::format("{}{}", others, width == 64 ? "" : elementary));
        const Words buffer = bufferWith({0.3F, -0.8F, 0.55F, -0.1F});
        const std::vector<float> expected = onDevice(original, buffer);
        const std::vector<float> actual = onDevice(expanded(original), buffer);
        for (std::size_t at = 0; at < bufferWords; ++at) {
            QVERIFY2(std::abs(actual[at] - expected[at]) <= tolerance * std::max(1.0F, std::abs(expected[at])),
                     fmt::format("word {}: {} for {}", at, actual[at], expected[at]).c_str());
        }
    }

    // Rearranging 1 + x - 1 or the two parts of ln 2 would cost most of these digits.
    void keepTheirDigits() {
        const Words shader = expanded(compileWith(
            32, "put(exp(b.x)); put(log(a.z)); put(sinh(a.x)); put(tanh(a.x)); put(asinh(a.x)); put(atanh(a.x));"
                "put(acosh(a.z)); put(tanh(b.x)); put(asinh(a.y)); put(atan(a.y, a.y * 2));"));
        constexpr float tiny = 1.234567e-6F;
        constexpr float huge = 1.5e38F;
        constexpr float nearOne = 1.00001F;
        constexpr float power = 80.7F;
        const std::vector<float> actual = onDevice(shader, bufferWith({tiny, huge, nearOne, power}));
        for (std::size_t at = 4;
             const long double expected : {expl(power), logl(nearOne), sinhl(tiny), tanhl(tiny), asinhl(tiny),
                                           atanhl(tiny), acoshl(nearOne), tanhl(power), asinhl(huge), atanl(0.5)}) {
            QVERIFY2(std::abs(actual[at] - expected) <= 8 * vulkan::ulp(expected, 32),
                     fmt::format("word {}: {} for {}", at, actual[at], expected).c_str());
            ++at;
        }
    }
};

PHISCOPE_TEST_SUITE(FormulaDeviceTest)

} // namespace phiscope::test

#include "device_test.moc"
