#include "core/blame/report.h"
#include "core/blame/side_by_side.h"
#include "core/gpu/verdict/results.h"
#include "core/reduce/reduce.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/support/planted.h"
#include "tests/support/suite.h"

#include <QTest>
#include <spirv/unified1/GLSL.std.450.h>

namespace phiscope::blame {
namespace {

using test::ModulePointer;
using test::Planted;
using Words = std::vector<spirv::Word>;

ModulePointer computing(const std::string& body, const std::string& declarations = {}) {
    return test::compiled("layout(local_size_x = 16) in;\nlayout(binding = 0) buffer Data { uint words[]; };\n" +
                          declarations + "\nvoid main() {\nuint at = gl_GlobalInvocationID.x; uint x = words[at];\n" +
                          body + "\n}");
}

ModulePointer drawing(const std::string& body, const std::string& declarations = {}) {
    return test::compiled("layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 colour;\n" + declarations +
                              "\nvoid main() {\n" + body + "\n}",
                          "frag");
}

ModulePointer mixing() {
    return computing(R"(uint a = x * 7u + 3u; uint b = x ^ 0x5bd1e995u;
        for (uint i = 0u; i < (x & 3u) + 1u; ++i) {
            if ((a & 4u) == 0u) { a = a * 31u + b; } else { b += a >> 3u; }
        }
        words[at] = a - b;)");
}

ModulePointer shading() {
    return drawing(
        "vec2 p = uv * 3.0 - 1.0;\nfloat d = p.x * p.x + sin(p.y);\ncolour = vec4(d, max(p.x, 0.25), p.y / 3.0, 1);");
}

ModulePointer optimised(const ModulePointer& module) {
    return commandStep("spirv-opt -O {in} -o {out}").run(*module, {});
}

/// Unlike -O, it fuses no product with its sum in any version.
ModulePointer promoted(const ModulePointer& module) {
    return commandStep("spirv-opt --convert-local-access-chains --ssa-rewrite {in} -o {out}").run(*module, {});
}

Chain pairOf(const ModulePointer& first, const ModulePointer& second) {
    return {{"first", first}, {"second", second}};
}

/// As text, so that a failure shows what was found in its place.
QString foundIn(const Chain& chain, const Result& result) {
    const bool isLocated = result.finding && !result.finding->suspects.empty();
    return QString::fromStdString(isLocated ? std::string(nameOf(result.finding->kind)) + " at " +
                                                  std::to_string(result.finding->suspects.front().instruction.index)
                                            : summaryText(chain, result));
}

QString found(const ModulePointer& first, const ModulePointer& second, const Options& options = {}) {
    const Chain chain = pairOf(first, second);
    return foundIn(chain, blame(chain, options));
}

QString at(const char* kind, const Planted& planted) {
    return QString("%1 at %2").arg(kind).arg(planted.instruction.index);
}

/// For two builds that have the same instructions in the same places, and take the same way.
void verifyThatArithmeticStaysLevel(const SideBySide& both) {
    const SideBySide::Run& guilty = both[Side::Guilty];
    int afterTheFault = 0;
    for (SideBySide::Time time = 0; time < guilty.recording->moments().size(); ++time) {
        const ir::ValueId value = guilty.recording->moments()[time].value;
        constexpr std::array arithmetic{ir::Op::FAdd, ir::Op::FSub, ir::Op::FMul, ir::Op::FDiv};
        if (value && std::ranges::count(arithmetic, (*guilty.module)[value].op) > 0) {
            QCOMPARE(both.opposite(Side::Guilty, time), time);
            afterTheFault += time > guilty.stop ? 1 : 0;
        }
    }
    QVERIFY(afterTheFault > 1);
}

/// The real driver, behind a compiler that takes each maximum for a minimum.
gpu::Outcome runWithFaultyDriver(gpu::Job job) {
    const spirv::Module given(job.programs.back().words);
    for (const spirv::Instruction& instruction : given.instructions()) {
        if (instruction.opcode() == spv::Op::OpExtInst && instruction.operand(1) == GLSLstd450FMax) {
            job.programs.back().words[&instruction.operands()[1] - given.words().data()] = GLSLstd450FMin;
        }
    }
    return gpu::test::runner()(job);
}

} // namespace

class BlameTest : public QObject {
    Q_OBJECT

private slots:
    void anOptimisedBuildIsTheSame() {
        for (const ModulePointer& module : {mixing(), shading()}) {
            const Result result = blame(pairOf(module, optimised(module)));
            QCOMPARE(nameOf(result.verdict), "same");
        }
    }

    void namesAWrongOperationWithBothValues() {
        const ModulePointer module = computing("words[at] = x * 5u - 2u;");
        const Planted bad = test::withOpcode(*optimised(module), spv::Op::OpISub, spv::Op::OpIAdd);
        const Chain chain = pairOf(module, bad.module);
        gpu::Inputs inputs;
        inputs.buffers[{0, 0}] = gpu::Words(16, 10);
        const Result result = blame(chain, {.inputs = inputs});
        QCOMPARE(foundIn(chain, result), at("wrong-value", bad));
        const Finding& finding = result.finding.value();
        QCOMPARE(finding.suspects.front().id, (*bad.module)[bad.instruction].result());
        QCOMPARE(finding.expected, "48");
        QCOMPARE(finding.actual, "52");
        QCOMPARE(finding.operands.at(0).value, "50");
        QCOMPARE(finding.counterpart.value().sourceLine, 7U);
    }

    void namesASwappedPhiSource() {
        const ModulePointer good = optimised(mixing());
        int tried = 0;
        for (int phi = 0; phi < 5; ++phi) {
            const Planted bad = test::plant(*good, spv::Op::OpPhi, [](Words& words) { words[5] = words[3]; }, phi);
            const Chain chain = pairOf(mixing(), bad.module);
            if (const Result result = blame(chain); result.finding.value().kind != Finding::Kind::Invalid) {
                QCOMPARE(result.finding->suspects.at(0).instruction.index, bad.instruction.index);
                ++tried;
            }
        }
        QVERIFY(tried >= 3);
    }

    void namesAWrongComponentAndItsPixel() {
        const Planted bad =
            test::plant(*promoted(shading()), spv::Op::OpCompositeExtract, [](Words& words) { words[4] ^= 1U; });
        const Chain chain = pairOf(shading(), bad.module);
        const Result result = blame(chain);
        QCOMPARE(foundIn(chain, result), at("wrong-value", bad));
        QVERIFY_THROWS_EXCEPTION(gpu::CannotRun, runBoth(chain, *result.finding, {}, 1000));
        const BothOutcomes both = runBoth(chain, *result.finding);
        const std::size_t pixel =
            result.finding->invocation[1] * result.finding->inputs.size.width + result.finding->invocation[0];
        const gpu::Output& colour = both.plan.outputs.front();
        QVERIFY(gpu::describePixel(both.plan, colour, both.expected, pixel) !=
                gpu::describePixel(both.plan, colour, both.actual, pixel));
    }

    void saysThatABranchIsWrong() {
        const Planted swapped = test::plant(
            *mixing(), spv::Op::OpBranchConditional, [](Words& words) { std::swap(words[2], words[3]); }, 1);
        QCOMPARE(found(mixing(), swapped.module), at("wrong-branch", swapped));
        const Planted negated = test::withOpcode(*optimised(mixing()), spv::Op::OpIEqual, spv::Op::OpINotEqual);
        QCOMPARE(found(mixing(), negated.module), at("wrong-branch", negated));
    }

    void saysThatAStoreIsMissing() {
        const ModulePointer module = computing("uint y = x + 9u; y *= 3u; words[at] = y;");
        for (const int store : {3, 4}) {
            const Planted bad = test::plant(*module, spv::Op::OpStore, [](Words& words) { words.clear(); }, store);
            const Finding finding = blame(pairOf(module, bad.module)).finding.value();
            QCOMPARE(nameOf(finding.kind), "missing-store");
            QCOMPARE(finding.counterpart.value().instruction.index, bad.instruction.index);
        }
    }

    void findsWhyALoopNeverEnds() {
        const ModulePointer module =
            computing("uint s = 1u; for (int i = 0; i < int(x & 3u) + 1; ++i) { s *= 3u; } words[at] = s;");
        const Planted bad = test::withOpcode(*module, spv::Op::OpIAdd, spv::Op::OpISub, 1);
        const Chain chain = pairOf(module, bad.module);
        const Result result = blame(chain);
        QCOMPARE(foundIn(chain, result), at("wrong-value", bad));
        QCOMPARE(result.finding->symptom, "its run does not end");
    }

    void followsAValueThroughSharedMemory() {
        const ModulePointer module = computing(
            "uint own = gl_LocalInvocationIndex; tile[own] = x * 77u; barrier(); words[at] = tile[15u ^ own];",
            "shared uint tile[16];");
        const Planted bad = test::withOpcode(*module, spv::Op::OpIMul, spv::Op::OpIAdd);
        QCOMPARE(found(module, bad.module), at("wrong-value", bad));
    }

    void variesSpecializationConstantsAndComparedNumbers() {
        const ModulePointer module = computing("if (mode == 2u && x == 40000u) { x -= 5u; } words[at] = x + 1u;",
                                               "layout(constant_id = 3) const uint mode = 0;");
        const Planted bad = test::withOpcode(*module, spv::Op::OpISub, spv::Op::OpIAdd);
        QCOMPARE(found(module, bad.module), at("wrong-value", bad));
    }

    void namesAnInvertedTestBehindANegation() {
        const ModulePointer module =
            computing("uint y = x * 3u; if ((x & 1u) == 0u || y + 1u > x * x) { y = y * 5u + x; } words[at] = y;");
        const Planted bad = test::withOpcode(*optimised(module), spv::Op::OpIEqual, spv::Op::OpINotEqual);
        QCOMPARE(found(module, bad.module), at("wrong-branch", bad));
    }

    void namesALostCopyInTheTripThatLostIt() {
        const auto squaring = [](const std::string& factor) {
            return computing("uint a = x + 2u; uint b = 3u * x + 1u; for (int i = 0; i < 3; ++i) { uint old = a; "
                             "a = a * a + b; b = (" +
                             factor + " << 1u) * b; } words[at] = a ^ b;");
        };
        gpu::Inputs inputs;
        inputs.buffers[{0, 0}] = gpu::Words(16, 10);
        const Finding finding = blame(pairOf(squaring("old"), squaring("a")), {.inputs = inputs}).finding.value();
        QVERIFY2(finding.suspects.at(0).text.find("OpShiftLeft") != std::string::npos,
                 finding.suspects[0].text.c_str());
        QCOMPARE(finding.expected, "24");
        QCOMPARE(finding.actual, "350");
    }

    void namesTheIndexOfAWrongLoad() {
        const ModulePointer module = computing("uint table[2] = {10u, 20u}; words[at] = table[(x >> 1u) & 1u] + x;");
        const Planted bad = test::withOpcode(*module, spv::Op::OpShiftRightLogical, spv::Op::OpShiftLeftLogical);
        QCOMPARE(found(module, bad.module), at("wrong-value", bad));
    }

    void triesInputsThatNoGuessHas_data() {
        QTest::addColumn<QString>("declarations");
        QTest::addColumn<QString>("condition");
        QTest::newRow("oblong texture") << "layout(binding = 1) uniform sampler2D map;"
                                        << "textureSize(map, 0).x != textureSize(map, 0).y";
        QTest::newRow("skewed matrix") << "layout(binding = 1) uniform U { mat4 model; };" << "model[0][1] > 0.5";
        QTest::newRow("long array") << "" << "words[1500] < 8u";
    }

    void triesInputsThatNoGuessHas() {
        QFETCH(QString, declarations);
        QFETCH(QString, condition);
        const ModulePointer module =
            computing("if (" + condition.toStdString() + ") { words[at] = x - 5u; }", declarations.toStdString());
        const Planted bad = test::withOpcode(*module, spv::Op::OpISub, spv::Op::OpIAdd);
        QCOMPARE(found(module, bad.module), at("wrong-value", bad));
    }

    void findsTheOneWrongWorkgroupOfMany() {
        const ModulePointer module = computing("if (at == 3001u) { words[0] = at - 1u; }");
        const Planted bad = test::withOpcode(*module, spv::Op::OpISub, spv::Op::OpIAdd);
        gpu::Inputs inputs;
        inputs.buffers[{0, 0}] = gpu::Words(4096);
        inputs.groups = {256, 1, 1};
        QCOMPARE(blame(pairOf(module, bad.module), {.inputs = inputs}).finding.value().invocation[0], 3001U);
    }

    void blamesAVertexShader() {
        const ModulePointer module = test::compiled(
            "layout(location = 0) in vec3 position; layout(binding = 0) uniform U { mat4 mvp; float lift; };\n"
            "void main() { gl_Position = mvp * vec4(position.x, position.y - lift, position.z, 1); }",
            "vert");
        const Planted bad = test::withOpcode(*module, spv::Op::OpFSub, spv::Op::OpFAdd);
        QCOMPARE(found(module, bad.module), at("wrong-value", bad));
    }

    void roundingIsNoFaultHoweverItGrows() {
        const Result result =
            blame(pairOf(drawing("colour = vec4(fract(sin((uv.x + 40.0) / 3.0) * 43758.5) / 7.0);"),
                         drawing("colour = vec4(fract(sin((uv.x + 40.0) * (1.0 / 3.0)) * 43758.5) * (1.0 / 7.0));")));
        QCOMPARE(nameOf(result.verdict), "same");
        QVERIFY2(result.reason.find("rounding") != std::string::npos, result.reason.c_str());
    }

    void aRemainderThatIsSpelledOutIsNoFault() {
        const std::string large = "float x = uv.x * 586789.9 + uv.y * 1000.0; ";
        const Chain chain = pairOf(drawing(large + "colour = vec4(sin(mod(x, 6.2831855)));"),
                                   drawing(large + "colour = vec4(sin(x - 6.2831855 * floor(x / 6.2831855)));"));
        const Result result = blame(chain);
        QVERIFY2(!result.finding, summaryText(chain, result).c_str());
    }

    void anUndefinedValueIsNoFault() {
        const Result result = blame(pairOf(computing("uint y; if (x > 2u) { y = x; } words[at] = y;"),
                                           computing("uint y = 9u; if (x > 2u) { y = x; } words[at] = y;")));
        QVERIFY(!result.finding);
        QVERIFY2(result.reason.find("undefined") != std::string::npos, result.reason.c_str());
    }

    void codeThatWasNeverReachedIsInconclusive() {
        const ModulePointer module = computing("if (x * x == 2u) { x -= 5u; } words[at] = x + 1u;");
        const Planted bad = test::withOpcode(*module, spv::Op::OpISub, spv::Op::OpIAdd);
        const Result result = blame(pairOf(module, bad.module));
        QCOMPARE(nameOf(result.verdict), "inconclusive");
        QVERIFY2(result.reason.find("never reached") != std::string::npos &&
                     result.reason.find("OpIAdd") != std::string::npos,
                 result.reason.c_str());
    }

    void namesTheFirstWrongLinkEvenIfALaterOneHidesIt() {
        const Planted bad = test::withOpcode(*mixing(), spv::Op::OpISub, spv::Op::OpIAdd);
        const Chain chain{{"a", mixing()},
                          {"b", mixing()},
                          {"c", bad.module},
                          {"d", optimised(bad.module)},
                          {"e", optimised(mixing())}};
        const Result result = blame(chain);
        QCOMPARE(result.finding.value().link, 2U);
        QVERIFY(result.links[1].isUnchanged);
        QCOMPARE(nameOf(result.links[3].kind), "differs");
        QCOMPARE(nameOf(result.links[4].kind), "same");
    }

    void namesAnInvalidLinkUnlessAWrongOneComesFirst() {
        const Planted invalid = test::withOpcode(*mixing(), spv::Op::OpISub, spv::Op::OpFSub);
        const Planted wrong = test::withOpcode(*mixing(), spv::Op::OpISub, spv::Op::OpIAdd);
        const Chain chain{{"a", mixing()}, {"b", invalid.module}, {"c", wrong.module}};
        QCOMPARE(foundIn(chain, blame(chain)), at("invalid", invalid));
        QCOMPARE(blame({chain[0], chain[2], chain[1]}).finding.value().link, 1U);
    }

    void findsTheSameOnADevice() {
        const Planted bad = test::withOpcode(*optimised(shading()), spv::Op::OpFSub, spv::Op::OpFAdd);
        QCOMPARE(found(shading(), bad.module, {.engine = Options::Engine::Device, .device = gpu::test::runner()}),
                 at("wrong-value", bad));
    }

    void findsADriversFaultAndNoneWhereItHasNone() {
        const Chain chain{{"shader", shading()}};
        QCOMPARE(nameOf(blame(chain, {.device = gpu::test::runner()}).verdict), "same");
        const Finding finding = blame(chain, {.device = runWithFaultyDriver}).finding.value();
        QVERIFY2(finding.suspects.at(0).text.find("FMax") != std::string::npos, finding.suspects[0].text.c_str());
        QVERIFY(std::stod(finding.expected) > std::stod(finding.actual));
    }

    void aPowerThatRoundingLeftUndefinedIsNoFaultOfTheDriver() {
        const ModulePointer module =
            drawing("vec3 n = normalize(vec3(uv, 0.7)); colour = vec4(pow(1.0 - dot(n, n), 0.5) + uv.x);");
        const Chain chain{{"shader", module}};
        const Result result = blame(chain, {.device = gpu::test::runner()});
        QVERIFY2(!result.finding, summaryText(chain, result).c_str());
    }

    void reducesADriversFault() {
        const reduce::Reduction reduction = reduce::reduceOnDevice(shading(), {{.device = runWithFaultyDriver}});
        QVERIFY(reduction.module->instructions().size() <= 35);
        const Result again = blame({{"small", reduction.module}}, {.device = runWithFaultyDriver});
        QVERIFY(again.finding.value().suspects.at(0).text.find("FMax") != std::string::npos);
    }

    void givesUpOnADeviceThatAlwaysFails() {
        int runs = 0;
        const gpu::Runner crashing = [&](const gpu::Job&) -> gpu::Outcome {
            ++runs;
            throw gpu::RunFault("it crashed", false);
        };
        const Chain chain = pairOf(mixing(), test::withOpcode(*mixing(), spv::Op::OpISub, spv::Op::OpIAdd).module);
        const Result result = blame(chain, {.engine = Options::Engine::Device, .device = crashing});
        QCOMPARE(nameOf(result.verdict), "inconclusive");
        QCOMPARE(runs, 2);
    }

    void bothRunsStopAtTheFaultAndStepTogether() {
        const Planted bad = test::withOpcode(*optimised(mixing()), spv::Op::OpISub, spv::Op::OpIAdd);
        const Chain chain = pairOf(mixing(), bad.module);
        const Finding finding = blame(chain).finding.value();
        const SideBySide both(chain, finding);
        const auto valueAt = [&](Side side, SideBySide::Time time) {
            return both[side].recording->textOf(both[side].recording->moments()[time].value, time);
        };
        QCOMPARE(
            QString::fromStdString(valueAt(Side::Guilty, both[Side::Guilty].stop)).remove('u').toULongLong(nullptr, 0),
            std::stoull(finding.actual));
        QCOMPARE(QString::fromStdString(valueAt(Side::Reference, both[Side::Reference].stop))
                     .remove('u')
                     .toULongLong(nullptr, 0),
                 std::stoull(finding.expected));
        int products = 0;
        for (SideBySide::Time time = 0; time < both[Side::Guilty].stop; ++time) {
            const ir::ValueId value = both[Side::Guilty].recording->moments()[time].value;
            if (value && (*both[Side::Guilty].module)[value].op == ir::Op::IMul) {
                QCOMPARE(valueAt(Side::Reference, both.opposite(Side::Guilty, time)), valueAt(Side::Guilty, time));
                ++products;
            }
        }
        QVERIFY(products > 0);
    }

    void anExpressionThatStandsTwiceHasItsCounterpart_data() {
        QTest::addColumn<int>("wrongOne");
        QTest::newRow("the first") << 0;
        QTest::newRow("the second") << 1;
    }

    void anExpressionThatStandsTwiceHasItsCounterpart() {
        QFETCH(const int, wrongOne);
        const ModulePointer module = drawing(R"(float k = uv.x * 0.3 + 0.11; float sum = 0.0;
            for (int i = 1; i < 4; ++i) {
                float a = (uv.y + float(i)) * (0.9 - k);
                float b = sin(uv.y) * (0.9 - k);
                sum += a / (b + 3.0);
            }
            colour = vec4(sum);)");
        const Planted bad =
            test::plant(*module, spv::Op::OpFSub, [](Words& words) { std::swap(words[3], words[4]); }, wrongOne);
        const Chain chain = pairOf(module, bad.module);
        const Result result = blame(chain);
        QCOMPARE(foundIn(chain, result), at("wrong-value", bad));
        QCOMPARE(result.finding->counterpart.value().instruction, bad.instruction);
        QCOMPARE("-" + result.finding->expected, result.finding->actual);
        verifyThatArithmeticStaysLevel(SideBySide(chain, *result.finding));
    }

    void bothRunsStayLevelAfterAWrongComponent() {
        const ModulePointer good = promoted(shading());
        const Planted bad = test::plant(*good, spv::Op::OpCompositeExtract, [](Words& words) { words[4] ^= 1U; });
        const Chain chain = pairOf(good, bad.module);
        verifyThatArithmeticStaysLevel(SideBySide(chain, blame(chain).finding.value()));
    }

    void saysWhereACommandWasLookedFor() {
        const auto failureOf = [](const std::string& command) {
            Chain chain{{"shader", mixing()}};
            extend(chain, std::array{commandStep(command, "/")}, {});
            return QString::fromStdString(chain.back().failure).section(": ", 1);
        };
        QCOMPARE(failureOf("./no-such-opt {in}"), "there is no ./no-such-opt in /");
        QCOMPARE(failureOf("no-such-opt {in}"), "there is no no-such-opt on PATH");
        QCOMPARE(failureOf("bin/cat {in}"), "");
    }

    void aResultSurvivesJson() {
        const Chain chain = pairOf(shading(), test::withOpcode(*shading(), spv::Op::OpFAdd, spv::Op::OpFSub).module);
        const Result result = blame(chain);
        Result read = resultFromJson(toJson(chain, result));
        read.finding.value().inputs = result.finding.value().inputs;
        QCOMPARE(toJson(chain, read), toJson(chain, result));
        QVERIFY_THROWS_EXCEPTION(Error, resultFromJson(R"({"verdict": "perhaps"})"));
    }

    void canBeCancelled() {
        int asked = 0;
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, blame(pairOf(mixing(), optimised(mixing())), {.isCancelled = [&] { return ++asked > 5; }}));
    }

    void splitsACommandAsAShellDoes() {
        QCOMPARE(splitWords("a  'b c' \"d \\\" e\" f\\ g '' $HOME"),
                 (std::vector<std::string>{"a", "b c", "d \" e", "f g", "", "$HOME"}));
        QVERIFY_THROWS_EXCEPTION(Error, splitWords("a 'b"));
        QVERIFY(isEarlierDump("9-dce.spv", "10-fold.spv"));
    }

    void thePassesOfARecipeMakeWhatItMakes() {
        Chain chain{{"shader", mixing()}};
        extend(chain, optimiserSteps("-O"), {});
        QVERIFY(chain.size() > 20);
        QCOMPARE(chain.back().module->instructions().size(), optimised(mixing())->instructions().size());
    }
};

PHISCOPE_TEST_SUITE(BlameTest)

} // namespace phiscope::blame

#include "blame_test.moc"
