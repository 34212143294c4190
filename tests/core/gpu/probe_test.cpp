#include "core/gpu/probe/value_picture.h"
#include "core/gpu/replay/quad.h"
#include "core/ir/printer.h"
#include "core/translation.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::gpu::test {
namespace {

/// A fragment shader of eight by one pixels, in which `x` is the pixel's number.
class Probed {
public:
    explicit Probed(const std::string& body)
        : module_(
              translate(std::make_shared<spirv::Module>(compile(
                            "frag", "layout(location = 0) out vec4 colour; void main() { int x = int(gl_FragCoord.x);" +
                                        body + "}")))
                  .ir),
          build_(buildFrom(module_, {})) {}

    /// The last version of a variable, or the last phi among them.
    [[nodiscard]] ir::ValueId last(const std::string& variable, bool phi = false) const {
        ir::ValueId found;
        for (const ir::NodeId block : module_.blocksIn(ir::Module::root())) {
            for (const ir::ValueId value : module_.instructions(block)) {
                if (ir::valueName(module_, value).starts_with(variable) && (!phi || module_[value].op == ir::Op::Phi)) {
                    found = value;
                }
            }
        }
        return found;
    }

    [[nodiscard]] Samples run(Probe::Kind kind, ir::ValueId value) const {
        const Probe probe{kind, value, realLoopAround(module_, module_[value].block)};
        return runProbe(runner(), makePlan(build_.shader, {.size = {8, 1, 1}}), module_, build_, probe);
    }

    [[nodiscard]] const ir::Module& module() const { return module_; }

private:
    ir::Module module_;
    Build build_;
};

std::string row(const Samples& samples) {
    std::string text;
    for (std::size_t pixel = 0; pixel < samples.pixels.size(); ++pixel) {
        text += describeSample(samples, pixel) + '|';
    }
    return text;
}

} // namespace

class GpuProbeTest : public QObject {
    Q_OBJECT

private slots:
    void marksWhatIsNoNumber() {
        const Probed shader(
            "colour = vec4(0); if (x > 0) { float ratio = float((x - 1) * 4) / float((x - 1) * (x - 2));"
            "if (x == 3) discard; colour = vec4(ratio); }");
        const Samples samples = shader.run(Probe::Kind::Value, shader.last("ratio"));
        QCOMPARE(samples.pixels[0].state, Sample::State::NotReached);
        QVERIFY(std::isnan(samples.pixels[1].value[0]));
        QVERIFY(row(samples).ends_with("|inf|4|2|1.333|1|0.8|"));

        const ValuePicture painted = paintSamples(samples);
        QCOMPARE(painted.range, std::pair(double{0.8F}, 4.0));
        QCOMPARE(painted.picture.pixels[3], rampColour(1));
        QCOMPARE(painted.picture.pixels[7], rampColour(0));
        std::string legend;
        for (const LegendEntry& entry : painted.entries) {
            legend += entry.label + '=' + std::to_string(entry.pixels) + ' ';
        }
        QCOMPARE(legend, "not reached=1 NaN=1 infinity=1 ");
    }

    void showsVectorsOfIntegers() {
        const Probed shader("ivec2 pair = ivec2(x, -x); colour = vec4(pair, 0, 0);");
        QVERIFY(row(shader.run(Probe::Kind::Value, shader.last("pair"))).starts_with("0, 0|1, -1|2, -2|"));
    }

    void findsTheEdgeOfAPhi() {
        const Probed shader("int level; switch (x) { case 1: level = 10; break; case 2: case 5: level = 20; break;"
                            "default: level = 30; } colour = vec4(level);");
        const ir::ValueId phi = shader.last("level", true);
        const Samples values = shader.run(Probe::Kind::Value, phi);
        QCOMPARE(row(values), "30|10|20|30|30|20|30|30|");
        const Samples edges = shader.run(Probe::Kind::Edge, phi);
        for (std::size_t pixel = 0; pixel < 8; ++pixel) {
            const ir::ValueId source =
                shader.module().operands(phi)[static_cast<std::size_t>(edges.pixels[pixel].value[0])];
            const bool constant = shader.module()[source].op == ir::Op::Constant;
            QCOMPARE(constant ? static_cast<double>(shader.module().constantBits(source))
                              : shader.run(Probe::Kind::Value, source).pixels[pixel].value[0],
                     values.pixels[pixel].value[0]);
        }
    }

    void countsTrips_data() {
        QTest::addColumn<QString>("loop");
        QTest::addColumn<QString>("trips");
        QTest::newRow("for") << "for (; sum < x; ++sum) {}" << "0|1|2|3|4|5|6|7|";
        QTest::newRow("do") << "do { ++sum; } while (sum < x);" << "1|1|2|3|4|5|6|7|";
        QTest::newRow("break") << "for (; sum < x; ++sum) { if (sum == 3) break; }" << "0|1|2|3|3|3|3|3|";
    }

    void countsTrips() {
        QFETCH(QString, loop);
        QFETCH(QString, trips);
        const Probed shader("int sum = 0;" + loop.toStdString() + "colour = vec4(sum);");
        QCOMPARE(row(shader.run(Probe::Kind::Trips, shader.last("sum", true))), trips.toStdString());
    }

    void recordsTheInputsOfAQuad() {
        const Shader shader = glsl("frag", "layout(location = 0) in vec2 uv; layout(location = 0) out vec2 colour;"
                                           "void main() { colour = uv; }");
        const Inputs inputs{.size = {8, 8, 1}};
        const Quad quad = recordQuad(runner(), makePlan(shader, inputs), shader, {5, 2}).value();
        QCOMPARE(quad.lane, 1U);
        for (std::uint32_t lane = 0; lane < 4; ++lane) {
            const double x = 4.5 + lane % 2;
            const double y = lane < 2 ? 2.5 : 3.5;
            QCOMPARE(quad.fragCoord[lane], (Texel{x, y, 0.5, 1}));
            QCOMPARE(quad.inputs.at(0).lanes[lane], (Texel{x / 8, y / 8, 0, 0}));
        }
        QVERIFY(
            !recordQuad(runner(), makePlan(shader, {.size = inputs.size, .mesh = scene::Mesh::Sphere}), shader, {}));
    }
};

PHISCOPE_TEST_SUITE(GpuProbeTest)

} // namespace phiscope::gpu::test

#include "probe_test.moc"
