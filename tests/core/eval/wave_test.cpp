#include "core/base/diagnostic.h"
#include "core/eval/activity.h"
#include "core/eval/invocation.h"
#include "core/eval/wave_recording.h"
#include "tests/core/eval/runs.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

namespace phiscope::eval::test {
namespace {

/// `i` is the invocation, `w` the words at 0:0, and `mask()` the first 32 bits of the lanes that are at work.
ir::Module waveShader(std::uint32_t invocations, const std::string& body, std::string_view passes = "promote,dce",
                      const std::string& declarations = "") {
    return fromGlsl("comp",
                    fmt::format("#extension GL_KHR_shader_subgroup_ballot : require\n"
                                "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                                "#define mask() subgroupBallot(true).x\n#define i gl_LocalInvocationIndex\n"
                                "layout(local_size_x = {}) in; layout(binding = 0) buffer Words {{ uint w[]; }};\n"
                                "{}\nvoid main() {{ {} }}",
                                invocations, declarations, body),
                    passes);
}

Words runInWaves(const ir::Module& module, std::size_t words, const RunOptions& options) {
    Resources resources{.buffers = {{{}, Bytes(4 * words)}}};
    runDispatch(module, resources, options);
    return toWords(resources.buffers[{}]);
}

/// A wave of four, with the lane 1 as the one that is debugged.
struct RecordedWave {
    explicit RecordedWave(ir::Module ir, std::uint32_t size = 4) : module(std::move(ir)), lane(module), wave(module) {
        runInWaves(module, 8,
                   {.recording = &lane, .recorded = 1, .subgroupSize = size, .wave = &wave, .activity = &activity});
    }

    [[nodiscard]] ir::ValueId first(ir::Op op) const {
        const auto isIt = [&](const Moment& moment) { return moment.value && module[moment.value].op == op; };
        return std::ranges::find_if(wave.moments(), isIt)->value;
    }

    /// Each lane's value, or why it is off.
    [[nodiscard]] QStringList rowAt(WaveRecording::Time time) const {
        QStringList row;
        for (std::uint32_t each = 0; each < wave.size(); ++each) {
            const WaveRecording::Idle why = wave.idlenessOf(each, wave.lanesAt(time)).why;
            const std::string text =
                why == WaveRecording::Idle::No ? wave.textOf(time, each) : std::string(nameOf(why));
            row.append(text.c_str());
        }
        return row;
    }

    ir::Module module;
    Recording lane;
    WaveRecording wave;
    Activity activity;
};

} // namespace

class WaveTest : public QObject {
    Q_OBJECT

private slots:
    void lanesMeetAgainWhereTheInputSays_data() {
        QTest::addColumn<QString>("function");
        QTest::addColumn<Words>("masks");
        QTest::newRow("arms") << "if (i < 1) return mask(); else return mask();" << Words{1, 14, 14, 14};
        QTest::newRow("behind an if") << "if (i < 2) w[4] = 0; return mask();" << Words{15, 15, 15, 15};
        QTest::newRow("on the way out of a loop")
            << "uint m; for (uint n = 0; ; ++n) { if (n == i / 2) { m = mask(); break; } } return m;"
            << Words{3, 3, 12, 12};
        QTest::newRow("behind a loop") << "for (uint n = 0; n < i; ++n) { w[4] = 0; } return mask();"
                                       << Words{15, 15, 15, 15};
        QTest::newRow("at the continue target")
            << "uint m = 0; for (uint n = 0; n < 1; ++n, m += mask()) { if (i == 2) continue; m = 16 * mask(); } "
               "return m;"
            << Words{191, 191, 15, 191};
        QTest::newRow("a return from two loops")
            << "for (uint n = 0; n < 2; ++n) { for (uint k = 0; k < 2; ++k) { if (n == i % 2 && i < 3) return mask(); "
               "} } return 16 * mask();"
            << Words{5, 2, 5, 128};
        QTest::newRow("a continue from a switch")
            << "uint m = 0; for (uint n = 0; n < 1; ++n) { switch (i) { case 0: m = mask(); continue; case 1: break; "
               "default: m = mask(); } m += 16 * mask(); } return m;"
            << Words{1, 224, 236, 236};
    }

    void lanesMeetAgainWhereTheInputSays() {
        QFETCH(QString, function);
        QFETCH(Words, masks);
        for (const char* passes : {"none", "all"}) {
            const ir::Module module = waveShader(4, "uint m = f(); w[i] = m; w[5] = mask();", passes,
                                                 "uint f() {" + function.toStdString() + "}");
            const Words words = runInWaves(module, 6, {.subgroupSize = 4});
            QCOMPARE(Words(words.begin(), words.begin() + 4), masks);
            QCOMPARE(words[5], 15U);
        }
    }

    void runsEverySize() {
        const ir::Module module =
            waveShader(200, "w[i] = 1000 * subgroupAdd(1u) + subgroupBallotFindMSB(gl_SubgroupLeMask);"
                            "w[200] = gl_NumSubgroups;");
        for (std::uint32_t size = 4; size <= maxSubgroupSize; size *= 2) {
            const Words words = runInWaves(module, 201, {.subgroupSize = size});
            for (std::uint32_t index = 0; index < 200; ++index) {
                QCOMPARE(words[index], 1000 * std::min(size, 200 - index / size * size) + index % size);
            }
            QCOMPARE(words[200], (200 + size - 1) / size);
        }
        QCOMPARE(runInWaves(module, 201, {})[0], 1000 * usualSubgroupSize);
        QVERIFY_THROWS_EXCEPTION(Error, runInWaves(module, 201, {.subgroupSize = 12}));
        QVERIFY_THROWS_EXCEPTION(Error, runInWaves(module, 201, {.subgroupSize = 256}));
    }

    void eachWorkgroupOfADispatchStartsAfresh() {
        const ir::Module module =
            waveShader(2,
                       "own += 1; if (i == 0) s += 10; barrier();"
                       "w[2 * (gl_WorkGroupID.y * 2 + gl_WorkGroupID.x) + i] = own + s + 100 * atomicAdd(w[8], 1u);",
                       "none", "shared uint s; uint own = 1;");
        QCOMPARE(runInWaves(module, 9, {.workgroupCount = {2, 2, 1}, .subgroupSize = 8}),
                 (Words{12, 112, 212, 312, 412, 512, 612, 712, 8}));
    }

    void aHelperWritesNothingAndOtherQuadsKeepApart() {
        const ir::Module module = fromGlsl("frag", "layout(location = 0) in float x; layout(location = 0) out float c;"
                                                   "layout(binding = 0) buffer B { uint count; };"
                                                   "void main() { atomicAdd(count, 1u); c = dFdxFine(x * x); }");
        std::vector<Varyings> inputs(12);
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            inputs[index].locations[0] = Numbers::floats({static_cast<double>(index)});
        }
        inputs[1].builtIns[spv::BuiltIn::HelperInvocation] = Numbers::integers({1});
        Resources resources{.buffers = {{{}, Bytes(4)}}};
        const std::vector<Outcome> outcomes = runFragments(module, resources, inputs, {.subgroupSize = 8});
        QCOMPARE(toWords(resources.buffers[{}]), Words{11});
        QCOMPARE(outcomes[0].outputs.locations.at(0).asFloat(), 1);
        QCOMPARE(outcomes[7].outputs.locations.at(0).asFloat(), 13);
        QCOMPARE(outcomes[9].outputs.locations.at(0).asFloat(), 17);
    }

    void knowsWhyALaneIsOff() {
        const RecordedWave run(waveShader(7, "if (i == 0) return;"
                                             "for (uint n = 0; n < 1; ++n) { if (i == 2) break; if (i == 3) continue;"
                                             "  switch (i) { case 4: break; default: if (i != 5) w[i] = i * 11; } }"),
                               8);
        QCOMPARE(run.rowAt(run.wave.timesOf(run.first(ir::Op::IMul))[0]),
                 (QStringList{"returned", "11", "left the loop", "waits for the next trip", "left the switch",
                              "in the other arm", "66", "unused"}));
    }

    void knowsTheEdgeThatEachLaneCameBy() {
        const RecordedWave run(
            waveShader(4, "uint x; if (i % 2 == 0) { x = w[0] + 5; } else { x = i * 3; } w[i] = x;"));
        const ir::ValueId phi = run.first(ir::Op::Phi);
        const WaveRecording::Time time = run.wave.timesOf(phi)[0];
        QCOMPARE(run.rowAt(time), (QStringList{"5", "3", "5", "9"}));
        QCOMPARE(run.module.operands(phi)[run.wave.choiceOf(time, 3).value()], run.first(ir::Op::IMul));
        QCOMPARE(run.module.operands(phi)[run.wave.choiceOf(time, 2).value()], run.first(ir::Op::IAdd));
        QCOMPARE(run.wave.splits().size(), 1U);
        QCOMPARE(run.wave.joins(), (WaveRecording::Firsts{{run.module[phi].block, time}}));

        const Recording::Time laneTime = run.wave.laneTimeAt(time);
        QCOMPARE(run.lane.moments()[laneTime].value, phi);
        QCOMPARE(run.wave.timeOfLaneTime(laneTime), time);
    }

    void countsTheLanesAtWork() {
        const RecordedWave run(waveShader(4, "for (uint n = 0; n <= i; ++n) { w[i] ^= n; }"));
        const Share share = run.activity.of(run.first(ir::Op::BitwiseXor));
        QCOMPARE(share.working, 4U + 3 + 2 + 1);
        QCOMPARE(share.spent, 16U);
    }

    void eachCellKnowsItsLastWriter() {
        const RecordedWave run(waveShader(8, "s[7 - i].v.y = float(i); barrier(); if (i == 2) s[0].v = vec2(0.5);",
                                          "none", "struct S { uint n; vec2 v; }; shared S s[8];"));
        const MemoryHistory& memory = run.wave.memory();
        const auto shared = std::ranges::find(memory.regions(), "s", &MemoryHistory::Region::name);
        QCOMPARE(shared->entries, 16U);
        const auto entryAt = [&](WaveRecording::Time time) {
            return memory.entryAfter(shared - memory.regions().begin(), 1, time);
        };
        QCOMPARE(entryAt(0).path, "s[0].v");
        QCOMPARE(entryAt(0).text, "(?, ?)");
        QVERIFY(!entryAt(0).writer);
        const WaveRecording::Time barrier = run.wave.timesOf(run.first(ir::Op::ControlBarrier))[0];
        QCOMPARE(entryAt(barrier + 1).text, "(?, 7.0)");
        QCOMPARE(entryAt(barrier + 1).writer.value().invocation, 7U);
        const auto end = static_cast<WaveRecording::Time>(run.wave.moments().size() - 1);
        QCOMPARE(entryAt(end).text, "(0.5, 0.5)");
        QCOMPARE(entryAt(end).writer.value().invocation, 2U);
    }

    void invocationsCanBeRunByHand() {
        const ir::Module module = fromGlsl(
            "frag", "layout(location = 0) in float x; layout(location = 0) out float c; void main() { c = dFdy(x); }");
        const RunOptions options;
        const Program program(module, spv::ExecutionModel::Fragment, options);
        Resources resources;
        Machine machine{program, Memory(module, program.layouts, resources), options};
        std::vector<Invocation> quad;
        for (const double x : {1.0, 2.0, 4.0, 8.0}) {
            quad.emplace_back(machine, Varyings{{{0, Numbers::floats({x})}}}, nullptr).run();
            QCOMPARE(quad.back().state(), Invocation::State::NeedsQuad);
        }
        QCOMPARE(quad[0].position(), quad[3].position());
        quad[1].runInQuad(quad);
        Invocation copy = quad[1];
        copy.run();
        QCOMPARE(copy.state(), Invocation::State::Finished);
        QCOMPARE(copy.outcome().outputs.locations.at(0).asFloat(), 6);
    }
};

PHISCOPE_TEST_SUITE(WaveTest)

} // namespace phiscope::eval::test

#include "wave_test.moc"
