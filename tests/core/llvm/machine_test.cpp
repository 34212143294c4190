#include "core/llvm/machine/instruction_set.h"
#include "core/llvm/machine/links.h"
#include "core/llvm/machine/live_registers.h"
#include "core/llvm/report/listing.h"
#include "core/llvm/report/report.h"
#include "tests/core/eval/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QTemporaryDir>
#include <QTest>
#include <fmt/format.h>

namespace phiscope::llvm {
namespace {

const Tools& machineTools() {
    static const Tools tools = Tools::find();
    return tools;
}

struct Compiled {
    Compiled(const std::string& stage, const std::string& source, Hardware hardware = {})
        : module(eval::test::fromGlsl(stage, source)),
          build(compile(machineTools(), hardware, module, findEntryPoint(module, {}))) {}

    /// The source lines of the instructions that start in some way.
    std::vector<std::uint32_t> linesOf(std::string_view start) const {
        std::vector<std::uint32_t> lines;
        for (const MachineInstruction& instruction : build.code.instructions) {
            if (instruction.text.starts_with(start)) {
                lines.push_back(build.sourceOf(instruction).line);
            }
        }
        return lines;
    }

    ir::Module module;
    Build build;
};

/// Without its `#version` line.
std::string shaderFile(const QString& name) {
    QFile file(test::sourcePath("tests/core/llvm/shaders/" + name));
    return file.open(QFile::ReadOnly) && !file.readLine().isEmpty() ? file.readAll().toStdString() : "";
}

/// It keeps this many samples of four components at once.
std::string holdingSamples(int count) {
    return fmt::format(
        R"(layout(binding = 0) uniform sampler2D t; layout(location = 0) in vec2 uv; layout(location = 0) out vec4 o;
        void main() {{ vec4 taps[{0}]; vec4 mean = vec4(0); o = vec4(0);
            for (int i = 0; i < {0}; ++i) {{ taps[i] = texture(t, uv + float(i)); mean += taps[i]; }}
            for (int i = 0; i < {0}; ++i) {{ o += abs(taps[i] - mean); }}
        }})",
        count);
}

std::vector<std::string> liveAfterEach(std::string_view assembly) {
    std::vector<std::string> live;
    for (const MachineInstruction& instruction : parseAssembly(assembly, {}).instructions) {
        live.push_back(spell(instruction.live));
    }
    return live;
}

template <typename Work>
QString errorOf(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace

class LlvmMachineTest : public QObject {
    Q_OBJECT
private slots:
    void tellsWhatAnInstructionReadsAndWrites_data() {
        QTest::addColumn<QString>("writes");
        QTest::addColumn<QString>("reads");
        QTest::newRow("v_fma_f32 v1, -|v2|, s3, 1.0") << "v1" << "v2 s3";
        QTest::newRow("v_fmac_f32_e32 v1, v2, v3") << "v1" << "v[1:3]";
        QTest::newRow("v_add_co_u32 v0, vcc_lo, s0, v4") << "v0 vcc" << "v4 s0";
        QTest::newRow("v_cmpx_lt_u32_e64 v1, v0") << "" << "v[0:1]";
        QTest::newRow("buffer_store_dwordx2 v[2:3], v0, s[4:7], 0 offen") << "" << "v0 v[2:3] s[4:7]";
        QTest::newRow("buffer_atomic_add v2, off, s[4:7], 0") << "" << "v2 s[4:7]";
        QTest::newRow("buffer_atomic_add v2, off, s[4:7], 0 glc") << "v2" << "v2 s[4:7]";
        QTest::newRow("image_sample v[0:3], [v5, v9], s[0:7], s[8:11] dmask:0xf") << "v[0:3]" << "v5 v9 s[0:11]";
        QTest::newRow("v_dual_mov_b32 v0, s2 :: v_dual_cndmask_b32 v1, v4, v5") << "v[0:1]" << "v[4:5] s2 vcc";
        QTest::newRow("; placeholder OpTraceRayKHR writes v1 reads v2 v3") << "v1" << "v[2:3]";
    }
    void tellsWhatAnInstructionReadsAndWrites() {
        MachineInstruction instruction{.text = QTest::currentDataTag()};
        describe(instruction, {});
        QTEST(QString::fromStdString(spell(instruction.writes)), "writes");
        QTEST(QString::fromStdString(spell(instruction.reads)), "reads");
        QVERIFY(!helpFor(instruction).empty());
    }

    void keepsARegisterLiveRoundALoop() {
        QCOMPARE(liveAfterEach(
                     "; %bb.0:\n v_mov_b32_e32 v1, 0\n.LBB0_1:\n v_add_f32_e32 v1, v0, v1\n s_cbranch_scc1 .LBB0_1\n"
                     "; %bb.2:\n exp mrt0 v1, off, off, off\n s_endpgm\n"),
                 std::vector<std::string>({"v[0:1]", "v[0:1]", "v[0:1]", "", ""}));
    }

    void keepsWhatTheLanesThatAreOffStillNeed() {
        QCOMPARE(liveAfterEach(
                     "; %bb.0:\n v_mov_b32_e32 v1, 0\n s_and_saveexec_b32 s0, s1\n; %bb.1:\n v_mov_b32_e32 v1, 1.0\n"
                     "; %bb.2:\n s_or_b32 exec_lo, exec_lo, s0\n exp mrt0 v1, off, off, off\n"),
                 std::vector<std::string>({"v1 s1", "v1 s0", "v1 s0", "v1", ""}));
    }

    void givesCodeThatAssembles_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("chip");
        QTest::addColumn<int>("waveSize");
        const QStringList files = {"images.frag", "waves.comp", "corners.vert"};
        for (const QString& file : files) {
            QTest::addRow("%s in waves of 64", qPrintable(file)) << file << "gfx1030" << 64;
            QTest::addRow("%s on RDNA 3", qPrintable(file)) << file << "gfx1100" << 64;
            QTest::addRow("%s on RDNA 4", qPrintable(file)) << file << "gfx1200" << 32;
        }
        for (std::size_t at = 0; at < chipTable().size(); ++at) {
            const QString chip = QString::fromUtf8(chipTable()[at].name.data());
            QTest::newRow(qPrintable(chip)) << files[static_cast<qsizetype>(at) % files.size()] << chip << 32;
        }
    }
    void givesCodeThatAssembles() {
        QFETCH(QString, file);
        QFETCH(QString, chip);
        QFETCH(int, waveSize);
        const Hardware hardware{&findChip(chip.toStdString()), static_cast<std::uint32_t>(waveSize)};
        const Compiled made(file.section('.', 1).toStdString(), shaderFile(file), hardware);
        QVERIFY2(made.build.lowered.placeholders.empty(),
                 made.build.lowered.placeholders.empty() ? "" : made.build.lowered.placeholders[0].name.c_str());
        QVERIFY(made.build.peakVgprs() > 4 && made.build.peakVgprs() <= made.build.code.resources.vgprs);
        QCOMPARE(errorOf([&] {
                     machineTools().run("llvm-mc",
                                        {"-triple=amdgcn--amdpal", "-mcpu=" + chip.toStdString(), "-filetype=obj",
                                         fmt::format("-mattr=+wavefrontsize{}", waveSize)},
                                        buildText(made.build, made.module));
                 }),
                 QString());
    }

    void linksInstructionsLoopsAndCallsToTheirLines() {
        const Compiled made("frag",
                            R"(layout(binding = 0) uniform sampler2D t; layout(binding = 1) uniform U { int count; };
            layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;
            float wave(float x) { return sin(x); }
            void main() {
                vec4 sum = texture(t, uv);
                for (int i = 0; i < count; ++i) {
                    sum.x = wave(sum.x);
                }
                colour = sum;
            })");
        using Lines = std::vector<std::uint32_t>;
        QCOMPARE(made.linesOf("image_sample"), Lines({6}));
        QCOMPARE(made.linesOf("exp "), Lines({10}));
        QVERIFY(!made.linesOf("v_sin").empty() &&
                std::ranges::count(made.linesOf("v_sin"), 4U) == std::ssize(made.linesOf("v_sin")));
        QVERIFY(!made.build.costs.loops.empty());
        const LoopCost& loop = made.build.costs.loops[0];
        QCOMPARE(loop.source.line, 7U);
        QCOMPARE(loop.cost.estimate, loop.cost.cycles * assumedTrips);
        const auto call =
            std::ranges::find(made.build.costs.lines, 8U, [](const LineCost& line) { return line.source.line; });
        QVERIFY(call != made.build.costs.lines.end() && call->called >= 4 * assumedTrips);
        QCOMPARE(call->source.text, "sum.x = wave(sum.x);");
    }

    void takesTripsFromALoopsConstants_data() {
        QTest::addColumn<QString>("loop");
        QTest::addColumn<QString>("trips");
        QTest::newRow("counted") << "for (int i = 0; i < 200; i += 2) {" << "100 trips";
        QTest::newRow("may end sooner") << "for (int i = 0; i < 64; ++i) { if (x > 9.0) { break; }" << "64 trips";
        QTest::newRow("by a uniform") << "for (int i = 0; i < count; ++i) {" << "8 trips assumed";
    }
    void takesTripsFromALoopsConstants() {
        QFETCH(QString, loop);
        const Compiled made("frag",
                            R"(layout(binding = 0) uniform U { int count; }; layout(location = 0) in float start;
            layout(location = 0) out float o; void main() { float x = start; )" +
                                loop.toStdString() + " x += sin(x); } o = x; }");
        QCOMPARE(made.build.code.loops.size(), 1U);
        QTEST(QString::fromStdString(tripsText(made.build.code.loops[0])), "trips");
        const Cost& cost = made.build.costs.loops[0].cost;
        QCOMPARE(cost.estimate, cost.cycles * made.build.code.loops[0].trips());
    }

    void compilesPlainAccessesToBuffers() {
        const Compiled made("comp", R"(layout(local_size_x = 64) in; layout(binding = 0) buffer B { vec4 cells[]; };
            void main() { vec4 cell = cells[gl_GlobalInvocationID.x];
                cells[gl_GlobalInvocationID.x] = cell.wzyx + cells[gl_GlobalInvocationID.x]; })");
        QCOMPARE(made.linesOf("buffer_load_dwordx4").size(), 1U);
        QCOMPARE(made.linesOf("buffer_store_dwordx4"), std::vector<std::uint32_t>({4}));
    }

    void keepsWhatIsAddedToAVariableThatWasNeverSet() {
        const Compiled made("frag", R"(layout(location = 0) in vec2 x; layout(location = 0) out vec2 o;
            void main() { float local; local += sqrt(x.x); o.x += local; o.y += sin(x.y); })");
        QCOMPARE(made.linesOf("v_sqrt").size(), 1U);
        QCOMPARE(made.linesOf("v_sin").size(), 1U);
    }

    void lendsSitesOnlyToWhatServesOthers() {
        MachineCode code = parseAssembly(R"(; %bb.0:
            v_mov_b32_e32 v1, 0
            v_mul_f32_e32 v2, v0, v0
            s_waitcnt vmcnt(0)
            .loc 1 5 0
            s_and_saveexec_b32 s0, s1
            .loc 1 7 0
            v_add_f32_e32 v1, v1, v2
            .loc 1 0 0
            s_or_b32 exec_lo, exec_lo, s0
            s_endpgm)",
                                         {});
        completeLinks(code);
        std::vector<std::uint32_t> sites;
        std::ranges::transform(code.instructions, std::back_inserter(sites), &MachineInstruction::site);
        QCOMPARE(sites, std::vector<std::uint32_t>({7, 0, 5, 5, 7, 5, 0}));
        QVERIFY(code.instructions[0].isSiteBorrowed && !code.instructions[4].isSiteBorrowed);
    }

    void namesWhatIsLiveAtThePeakAndWhatGainsAWave() {
        for (const Hardware hardware : {Hardware{&findChip("navi21"), 32}, Hardware{&findChip("gfx1100"), 64}}) {
            const Compiled made("frag", holdingSamples(24), hardware);
            const Occupancy& occupancy = made.build.occupancy;
            const std::uint32_t vgprs = made.build.code.resources.vgprs;
            QVERIFY(made.build.peakVgprs() >= 96 && made.build.peakVgprs() <= vgprs);
            // The first is LLVM's own figure.
            QCOMPARE(occupancy.waves, hardware.wavesWith(vgprs));
            QCOMPARE(hardware.wavesWith(vgprs - occupancy.registersToShed + 1), occupancy.waves);
            QVERIFY(hardware.wavesWith(vgprs - occupancy.registersToShed) > occupancy.waves);
            const Holding largest = holdingsAfter(made.build.code, made.build.code.peak).at(0);
            QVERIFY(largest.registers.vectors().count() >= 88);
            QCOMPARE(made.module[made.build.lowered.sites[largest.site].value].op, ir::Op::ImageSampleImplicitLod);
        }
    }

    void namesDescriptorsAndSwizzledSamples() {
        const Compiled made("frag",
                            R"(layout(binding = 0) uniform sampler2D once; layout(binding = 1) uniform sampler2D often;
            layout(location = 0) in vec2 uv; layout(location = 0) out vec3 o; layout(push_constant) uniform P { int n; };
            void main() { vec2 size = vec2(textureSize(once, 0)); vec3 base = textureLod(often, uv / size, 0).rgb;
                vec3 sum = vec3(0);
                for (int i = 0; i < n; ++i) { sum = sum * base + textureLod(often, sum.xy, 0).rgb; }
                o = sum; })");
        const auto& code = made.build.code;
        const auto inLoop = std::ranges::find_if(code.instructions, [&](const MachineInstruction& each) {
            return each.unit == Unit::Image && code.blocks[each.block].loop != noIndex;
        });
        QVERIFY(inLoop != code.instructions.end());
        std::map<std::string, Registers> held;
        for (const Holding& holding :
             liveValuesAfter(made.build, static_cast<std::uint32_t>(inLoop - code.instructions.begin()))) {
            held[describeHolding(made.module, made.build, holding).text()] = holding.registers;
        }
        QCOMPARE(held["descriptors for often"].scalars.count(), 12U);
        QCOMPARE(held["base.1"].vectors().count(), 3U);
        QVERIFY(held["base.1"].scalars.none());
    }

    void keepsAnIndexedTableOutOfScratchMemory() {
        const std::string rest = R"(layout(location = 0) flat in int i; layout(location = 0) out vec4 o;
            void main() { mat4 m[4] = mat4[](mat4(1), mat4(2), mat4(3), mat4(4)); )";
        QCOMPARE(Compiled("frag", rest + "o = m[i][i]; }").build.code.resources.scratchBytes, 0U);
        QVERIFY(Compiled("frag", rest + "m[i >> 2][1].x = 5.0; o = m[i][i]; }").build.code.resources.scratchBytes >=
                256);
    }

    void marksAndCountsWhatHasNoLowering() {
        const Compiled made("geom", R"(layout(points) in; layout(points, max_vertices = 1) out;
            void main() { gl_Position.x = sqrt(gl_in[0].gl_Position.y); EmitVertex(); })");
        std::vector<std::string> names;
        std::ranges::transform(made.build.lowered.placeholders, std::back_inserter(names), &Placeholder::name);
        QCOMPARE(names, std::vector<std::string>({"OpLoad", "OpStore", "OpEmitVertex"}));
        QCOMPARE(made.build.costs.total.of(Unit::Placeholder), 3U);
        QCOMPARE(made.linesOf("v_sqrt").size(), 1U);
    }

    void saysWhichBuildIsCheaperAndWhere() {
        const std::string head = "layout(location = 0) in float x; layout(location = 0) out vec2 o;\n";
        const Compiled lean("frag", head + "void main() {\no.x = sqrt(x);\no.y = x;\n}");
        const Compiled rich("frag", head + "\n\nvoid main() {\no.x = sqrt(x);\no.y = sin(exp2(x));\n}");
        const Comparison comparison = compare(lean.build, rich.build);
        QCOMPARE(comparison.verdict, Comparison::Verdict::Dearer);
        QCOMPARE(comparison.places.at(0).source.text, "o.y = sin(exp2(x));");
        QVERIFY(std::ranges::none_of(comparison.places,
                                     [](const PlaceChange& place) { return place.source.text == "o.x = sqrt(x);"; }));
        // The edited line is one place, with what it cost before.
        const Compiled edited("frag", head + "void main() {\no.x = sqrt(x);\no.y = exp2(x);\n}");
        const PlaceChange edit = compare(edited.build, rich.build).places.at(0);
        QCOMPARE(edit.before.of(Unit::Transcendental), 1U);
        QCOMPARE(edit.after.of(Unit::Transcendental), 2U);
        const Comparison traded{
            .places = {{.after = {.estimate = 4}}, {.before = {.estimate = 2}, .after = {.estimate = 2}}}};
        QCOMPARE(traded.placesWithNewEstimate().size(), 1U);
        QCOMPARE(compare(rich.build, lean.build).verdict, Comparison::Verdict::Cheaper);
        QCOMPARE(compare(lean.build, rich.build, 10).verdict, Comparison::Verdict::Same);
    }

    void refusesAShaderThatInliningWouldBlowUp() {
        std::string source = "layout(binding = 0) buffer B { mat4 m; }; void f0() { m *= m; }\n";
        for (int level = 1; level <= 40; ++level) {
            source += fmt::format("void f{}() {{ f{}(); f{}(); }}\n", level, level - 1, level - 1);
        }
        const ir::Module module = eval::test::fromGlsl("comp", source + "void main() { f40(); }");
        QVERIFY(errorOf([&] { lowerFor({}, module, findEntryPoint(module, {})); }).contains("larger than the limit"));
    }

    void refusesAHugeCopyOnlyIfItIsIndexed() {
        const auto refusalOf = [](const std::string& index) {
            const ir::Module module = eval::test::fromGlsl(
                "comp", "layout(binding = 0) buffer B { int i; vec4 all[1100]; }; void main() { vec4 own[1100] = all; "
                        "all[0] = own[" +
                            index + "]; }");
            return errorOf([&] { lowerFor({}, module, findEntryPoint(module, {})); });
        };
        QCOMPARE(refusalOf("3"), QString());
        QVERIFY(refusalOf("i").contains("4400 scalars are copied at once"));
    }

    void saysWhatToInstall() {
        const QTemporaryDir empty;
        QVERIFY(errorOf([&] { return Tools(empty.path().toStdString()); }).contains("llvm-19 with apt"));
    }
};

PHISCOPE_TEST_SUITE(LlvmMachineTest)

} // namespace phiscope::llvm

#include "machine_test.moc"
