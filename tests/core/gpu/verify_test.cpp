#include "core/gpu/verdict/builds.h"
#include "core/gpu/verdict/verify.h"
#include "core/ir/builder.h"
#include "core/translation.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

namespace phiscope::gpu::test {
namespace {

using Result = Verdict::Result;

Shader fragment(const std::string& body) {
    return glsl("frag", "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;"
                        "layout(binding = 0) uniform U { int choice; float amount; };"
                        "void main() {" +
                            body + "}");
}

Translation translated(const Shader& shader, std::vector<std::string> passes) {
    const auto words = shader.module().words();
    return translate(std::make_shared<spirv::Module>(Words(words.begin(), words.end())),
                     {.passes = std::move(passes), .keepHistory = true});
}

/// Adds a phase of one step that makes the edit.
void addPhase(Translation& translation, const std::string& name, const std::function<void(ir::Builder&)>& edit) {
    trace::History& history = translation.history;
    ir::Builder builder(translation.ir, &history.edits);
    builder.markObserved();
    edit(builder);
    history.steps.push_back({.detail = static_cast<std::uint32_t>(history.phases.size()),
                             .editsEnd = static_cast<std::uint32_t>(history.edits.size())});
    translation.current = history.lastStep();
    history.phases.push_back({name, translation.current, translation.current, true, true});
}

ir::ValueId firstOf(const ir::Module& module, ir::Op op) {
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        for (const ir::ValueId value : module.instructions(block)) {
            if (module[value].op == op) {
                return value;
            }
        }
    }
    return {};
}

} // namespace

class GpuVerifyTest : public QObject {
    Q_OBJECT

private slots:
    void catchesAWrongEditAndNamesItsPass() {
        const Shader original = fragment("float level = uv.x; if (choice == 41) level = uv.y; colour = vec4(level);");
        Translation translation = translated(original, {"promote"});
        QCOMPARE(verify(runner(), original, buildFrom(translation.ir, {}).shader).result, Result::Same);

        const ir::ValueId phi = firstOf(translation.ir, ir::Op::Phi);
        QVERIFY(phi);
        addPhase(translation, "wrong",
                 [&](ir::Builder& builder) { builder.setOperand(phi, 0, translation.ir.operands(phi)[1]); });
        addPhase(translation, "harmless",
                 [&](ir::Builder& builder) { builder.setOperand(phi, 1, translation.ir.operands(phi)[0]); });

        // Only the constant that the branch tests shows it.
        const Shader broken = buildFrom(translation.ir, {}).shader;
        QVERIFY(compare(Run(original).plan, Run(original).outcome, Run(broken).outcome).empty());
        const Verdict verdict = verify(runner(), original, broken);
        QCOMPARE(verdict.result, Result::Differs);

        const Run run(original, verdict.inputs);
        const trace::Phase* first =
            firstDifferingPhase(runner(), run.plan, run.outcome, translation.history, [&](const trace::Phase& phase) {
                return buildFrom(translation.irAt(phase.last), {}).shader;
            });
        QVERIFY(first != nullptr);
        QCOMPARE(first->name, "wrong");
    }

    void reachesBlocksThroughTheConstantsOfBranches() {
        const Shader shader =
            fragment("colour = uv.xyxy; switch (choice) { case 17: colour.x = 0; break; case -90: colour.y = 0; }"
                     "if (amount > 300.0) colour.z = 0; if (uv.x != uv.x) colour.w = 0;");
        const Verdict verdict = verify(runner(), shader, shader);
        QCOMPARE(verdict.result, Result::Same);
        QVERIFY(!verdict.trivial);
        QCOMPARE(verdict.blocks, 8U);
        QCOMPARE(verdict.blocksReached, 7U);
    }

    void callsAFlatOutputTrivial() {
        const Shader shader = fragment("colour = vec4(amount);");
        QCOMPARE(describe(verify(runner(), shader, shader)),
                 "same (trivial), 3 sets of inputs, 1 of 1 blocks reached; inconclusive, as the output is flat");
    }

    void toleratesRoundingAndNoMore() {
        const Shader original = fragment("colour = uv.xyxy + 2;");
        QCOMPARE(verify(runner(), original, fragment("colour = (uv.xyxy + 2) * 1.0005;")).result, Result::Same);
        QCOMPARE(
            describe(verify(runner(), original, fragment("colour = (uv.xyxy + 2) * (uv.x < 0.25 ? 1.002 : 1.0);"))),
            "differs: 1024 of 4096 pixels of 'colour', with set 1 of inputs");
        QCOMPARE(verify(runner(), original, fragment("colour = uv.xyxy + 2; if (uv.x < 0.1) discard;")).result,
                 Result::Differs);
    }

    void doesNotJudgeWhatIsUndefined() {
        const Shader other = fragment("colour = uv.xyxy + 100 + choice;");

        QCOMPARE(describe(verify(runner(), fragment("float unset; colour = uv.xyxy + unset + choice;"), other)),
                 "not run: its result depends on an undefined value");
        QCOMPARE(
            describe(verify(runner(), fragment("float a[2] = {uv.x, uv.y}; colour = vec4(a[choice + 50]);"), other)),
            "not run: its result depends on an access out of range");
    }

    void excusesRoundingOnlyWhereItShows() {
        // The left half shows the last bits of a length, and the right half does not.
        const auto shader = [](const std::string& length, const std::string& right) {
            return fragment("float x = gl_FragCoord.x; vec2 v = vec2(x, gl_FragCoord.y) / 3;"
                            "colour = vec4(x < 32 ? float(floatBitsToUint(" +
                            length + ") & 0xFFu) : " + right + ");");
        };
        const Shader original = shader("length(v)", "x");
        QCOMPARE(describe(verify(runner(), original, shader("length(v * 3) / 3", "x"))),
                 "not run: wherever the two differ, its result depends on how the driver rounds");
        QCOMPARE(verify(runner(), original, shader("length(v * 3) / 3", "(x > 63 ? 0 : x)")).result, Result::Differs);
    }

    void feedsBothOfAPair() {
        const auto shader = [](const std::string& more, const std::string& alpha) {
            return glsl("frag", more +
                                    "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;"
                                    "void main() { colour = vec4(texture(picture, uv).rgb, " +
                                    alpha + "); }");
        };
        const Shader combined = shader("layout(binding = 1) uniform sampler2D picture;", "1");
        const std::string apart = "layout(binding = 1) uniform texture2D t; layout(binding = 0) uniform sampler s;"
                                  "layout(location = 3) in float own;\n#define picture sampler2D(t, s)\n";
        QCOMPARE(verifyPair(runner(), combined, shader(apart, "own > 1e6 ? 0 : 1")).result, Result::Differs);
        QCOMPARE(verifyPair(runner(), combined, shader(apart, "isnan(own) ? 0 : 1")).result, Result::Same);
    }

    void examplesAreCleanUnderTheValidationLayer_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : phiscope::test::exampleNames()) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void examplesAreCleanUnderTheValidationLayer() {
        QFETCH(QString, name);
        Device device({.validationLayer = true});
        const Shader original(phiscope::test::example(name)->words());
        const Verdict verdict =
            verify(device.runner(), original, buildFrom(translated(original, {"promote", "dce"}).ir, {}).shader);
        QVERIFY2(verdict.result == Result::Same && !verdict.trivial, describe(verdict).c_str());
        const std::vector<std::string> messages = device.takeValidationMessages();
        QVERIFY2(messages.empty(), messages.empty() ? "" : messages.front().c_str());
    }

    void theValidationLayerIsHeard() {
        Device device({.validationLayer = true});
        const Shader shader = fragment("colour = uv.xyxy;");
        Job job = jobFor(makePlan(shader, {.size = {8, 8, 1}}), shader);
        // An integer attachment for a float output is wrong, and harmless.
        job.images.at(job.draw->targets.at(0).image).format.scalar.numeric = Numeric::Uint;
        device.run(job);
        QVERIFY(!device.takeValidationMessages().empty());
    }
};

PHISCOPE_TEST_SUITE(GpuVerifyTest)

} // namespace phiscope::gpu::test

#include "verify_test.moc"
