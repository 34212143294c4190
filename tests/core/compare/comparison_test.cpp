#include "core/compare/comparison.h"
#include "core/compare/labels.h"
#include "core/compare/lineage.h"
#include "core/passes/passes.h"
#include "core/spirv/assemble.h"
#include "tests/core/eval/runs.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

#include <numeric>
#include <random>

namespace phiscope::compare {
namespace {

using test::ModulePointer;

ir::Module throughPasses(ModulePointer module, std::string_view passes = "all") {
    return translate(std::move(module), {.passes = passes::parsePassList(passes)}).ir;
}

/// The same module with its ids shuffled, and with no names.
ModulePointer renumbered(const spirv::Module& module, std::uint32_t seed) {
    std::vector<spirv::Id> ids(module.idBound());
    std::iota(ids.begin(), ids.end(), 0);
    std::shuffle(ids.begin() + 1, ids.end(), std::mt19937(seed));
    std::vector<spirv::Word> words(module.words().begin(), module.words().begin() + spirv::headerWords);
    for (const spirv::Instruction& instruction : module.instructions()) {
        if (instruction.opcode() == spv::Op::OpName || instruction.opcode() == spv::Op::OpMemberName) {
            continue;
        }
        const std::size_t head = instruction.words().size() - instruction.operands().size();
        for (std::size_t at = 0; at < instruction.words().size(); ++at) {
            const bool isId = at < head ? at > 0 : instruction.operandKinds()[at - head] == spirv::WordKind::Id;
            words.push_back(isId ? ids[instruction.words()[at]] : instruction.words()[at]);
        }
    }
    return std::make_shared<spirv::Module>(std::move(words));
}

/// A fragment shader. What comes before a `|` stands before `main`.
ir::Module fragmentWith(const QString& code) {
    const QString declarations = code.contains('|') ? code.section('|', 0, 0) : "";
    return throughPasses(test::compiled(
        "layout(location = 0) in vec4 v; layout(location = 0) out vec4 colour; layout(location = 1) out float depth;"
        "layout(binding = 7) buffer B { float a, b; float list[]; };" +
            declarations.toStdString() + "void main() {" + code.section('|', -1).toStdString() + "}",
        "frag"));
}

/// The lines that differ, without their numbers and their indentation.
QString differencesIn(const Comparison& comparison) {
    QStringList lines;
    for (const QString& line : QString::fromStdString(toText(comparison, false)).split('\n')) {
        if (!line.isEmpty() && QString("+-<>").contains(line[0])) {
            lines += line[0] + line.mid(12).trimmed();
        }
    }
    return lines.join('\n');
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void idsAndNamesAreNoDifference() {
        std::vector<ModulePointer> modules;
        for (const QString& name : test::exampleNames()) {
            modules.push_back(test::example(name));
        }
        for (std::uint32_t seed = 0; seed < 20; ++seed) {
            modules.push_back(std::make_shared<spirv::Module>(spirv::assemble(test::randomShader(seed))));
        }
        for (const ModulePointer& module : modules) {
            for (const char* passes : {"none", "all"}) {
                const Comparison comparison(throughPasses(module, passes),
                                            throughPasses(renumbered(*module, 1), passes));
                QCOMPARE(differencesIn(comparison), "");
                QCOMPARE(comparison.verdict(), "same: the code and the interface match");
            }
        }
    }

    void spellingIsNoDifference_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::newRow("order") << "float s = sin(v.x), c = cos(v.y); depth = s + c; colour = v;"
                               << "colour = v; float c = cos(v.y), s = sin(v.x); depth = c + s;";
        QTest::newRow("swizzles") << "colour = vec4(v.yx, v.z, 1) * v.w;"
                                  << "vec4 all = v, t = vec4(1); t.xyz = all.yxz; colour = all.wwww * t;";
        QTest::newRow("comparison") << "if (v.x > a) discard;" << "if (a < v.x) discard;";
        QTest::newRow("helper") << "float twice(float x) { return x + x; } | depth = twice(v.z);"
                                << "depth = v.z + v.z;";
        QTest::newRow("fields")
            << "layout(binding = 0) uniform U { vec4 skipped; mat2 m[2]; } u; | depth = u.m[1][0].y;"
            << "struct S { vec4 a[2]; vec2 c; }; layout(binding = 0) uniform V { vec4 x; S s; };"
               "| vec2 whole = s.c; depth = whole.y;";
        QTest::newRow("a lane behind an index")
            << "layout(binding = 0) uniform U { vec4 lights[4]; }; | int i = int(a); depth = lights[i].w + lights[i].x;"
            << "layout(binding = 0) uniform U { vec4 lights[4]; }; | vec4 one = lights[int(a)]; depth = one.w + one.x;";
        QTest::newRow("loop") << "for (int i = 0; i < 4; ++i) { a += v[i]; }"
                              << "uint i = 0; while (int(i) < 4) { a += v[i]; ++i; }";
    }

    void spellingIsNoDifference() {
        QFETCH(QString, first);
        QFETCH(QString, second);
        QCOMPARE(differencesIn(Comparison(fragmentWith(first), fragmentWith(second))), "");
    }

    void showsWhatChangedAndNoMore_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::addColumn<QString>("lines");
        const QString rest = "float u = sin(t); depth = u;";
        QTest::newRow("constant") << "float t = v.x * 2;" + rest << "float t = v.x * 3;" + rest
                                  << "-t.1: float = fmul v.x, 2.0\n+t.1: float = fmul v.x, 3.0";
        QTest::newRow("op") << "float t = v.x + v.y;" + rest << "float t = v.x - v.y;" + rest
                            << "-t.1: float = fadd v.x, v.y\n+t.1: float = fsub v.x, v.y";
        QTest::newRow("operands") << "float t = v.x - v.y;" + rest << "float t = v.y - v.x;" + rest
                                  << "-t.1: float = fsub v.x, v.y\n+t.1: float = fsub v.y, v.x";
        QTest::newRow("inserted") << "float t = v.x * 2;" + rest << "float s = v.x * 2, t = abs(s);" + rest
                                  << "+t.1: float = fabs s.1  ; s.1 is t.1\n-u.1: float = sin t.1\n"
                                     "+u.1: float = sin t.1  ; an operand is another value of the same name";
        QTest::newRow("hoisted derivative") << "if (v.y > 0) { float t = dFdx(v.x); a = t; }"
                                            << "float t = dFdx(v.x); if (v.y > 0) { a = t; }"
                                            << ">t.1: float = ddx v.x\n<t.1: float = ddx v.x";
        QTest::newRow("beside an exact rewrite")
            << "depth = v.x / 8; float t = v.y + v.z; a = t;" << "depth = v.x * 0.125; float t = v.y - v.z; a = t;"
            << "-t.1: float = fadd v.y, v.z\n+t.1: float = fsub v.y, v.z";
        QTest::newRow("load past store") << "float t = a; list[1] = 1; b = t;" << "list[1] = 1; float t = a; b = t;"
                                         << "<t.1: float = load &a\n>t.1: float = load &a";
        QTest::newRow("interpolation") << "layout(location = 2) in float w; | depth = w;"
                                       << "layout(location = 2) flat in float w; | depth = w;"
                                       << "-input 2: float w\n+input 2: float w Flat";
        QTest::newRow("default") << "layout(constant_id = 3) const float k = 1; | depth = k;"
                                 << "layout(constant_id = 3) const float k = 2; | depth = k;"
                                 << "-constant 3: float k = 1.0\n+constant 3: float k = 2.0";
        QTest::newRow("offset") << "layout(binding = 0) uniform U { float p, q; }; | depth = q;"
                                << "layout(binding = 0) uniform U { float q, p; }; | depth = q;"
                                << "+offset 0: float q\n-offset 4: float q\n"
                                   "-store &depth, q  ; depth is at output 1; q is at offset 4\n+store &depth, q  ; "
                                   "depth is at output 1; q is at offset 0";
    }

    void showsWhatChangedAndNoMore() {
        QFETCH(QString, first);
        QFETCH(QString, second);
        QFETCH(QString, lines);
        QCOMPARE(differencesIn(Comparison(fragmentWith(first), fragmentWith(second))), lines);
    }

    void weighsRewrites_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::addColumn<QString>("verdict");
        const auto exact = [](const char* name, const QString& first, const QString& second) {
            QTest::newRow(name) << first << second << "same";
        };
        const auto rounds = [](const char* name, const QString& first, const QString& second) {
            QTest::newRow(name) << first << second << "same but for rounding";
        };
        const auto differs = [](const char* name, const QString& first, const QString& second) {
            QTest::newRow(name) << first << second << "differs";
        };
        const QString n = "int n = int(v.x); uint m = uint(v.y);";
        const QString table = "layout(binding = 0) uniform U { vec4 t[3]; }; |" + n;
        const QString sum = "float s = 0; for (int i = 0; i < n; ++i) { s = sin(s) + list[i]; } depth = s;";
        const QString swaps =
            "float p = v.x, q = v.y; for (int i = 0; i < 3; ++i) { float r = p; p = q; q = r; } depth = p;";

        exact("a power of two", "depth = v.x / 8;", "depth = v.x * 0.125;");
        exact("signs", "depth = -v.x * -v.y - -v.z;", "depth = v.x * v.y + v.z;");
        exact("integer algebra", n + "a = (n + 3) * 4 - n;", n + "a = (n << 1) + n + 12;");
        exact("unsigned division", n + "a = m / 8 + m % 4;", n + "a = (m >> 3) + (m & 3);");
        exact("hoisted", "if (v.y > 0) { a = cos(v.x); }", "float t = cos(v.x); if (v.y > 0) { a = t; }");
        exact("if to select", "float t = v.z; if (v.x > 0) { t = v.y; } depth = t;", "depth = mix(v.z, v.y, v.x > 0);");
        exact("arms swapped", n + "if (n < 3) { a = 1; } else { b = 2; }",
              n + "if (n >= 3) { b = 2; } else { a = 1; }");
        exact("unrolled", "float s = v.x; for (int i = 0; i < 3; ++i) { s = sin(s); } depth = s;",
              "depth = sin(sin(sin(v.x)));");
        exact("unrolled swaps", swaps, "depth = v.y;");
        exact("a copied array", table + "vec4 copy[3] = t; depth = copy[n].y;", table + "depth = t[n].y;");
        exact("a loop of another shape", n + sum,
              n + "float s = 0; int i = 0; while (true) { if (n <= i) break; s = list[i] + sin(s); ++i; } depth = s;");

        rounds("a reciprocal", "depth = v.x / 3;", "depth = v.x * (1.0 / 3);");
        rounds("association", "depth = (v.x + v.y) + v.z;", "depth = v.x + (v.y + v.z);");
        rounds("fused", "depth = v.x * v.y + v.z;", "depth = fma(v.y, v.x, v.z);");

        differs("a near reciprocal", "depth = v.x / 3;", "depth = v.x * 0.3333;");
        differs("precise", "precise float t = (v.x + v.y) + v.z; depth = t;",
                "precise float t = v.x + (v.y + v.z); depth = t;");
        differs("signed division", n + "a = n / 8;", n + "a = n >> 3;");
        differs("NaN", "depth = v.x < v.y ? 1 : 2;", "depth = v.x >= v.y ? 2 : 1;");
        differs("one trip more", n + sum, n + QString(sum).replace("i < n", "i <= n"));
        differs("another start", n + sum, n + QString(sum).replace("i = 0", "i = 1"));
        differs("unrolled short", "float s = v.x; for (int i = 0; i < 3; ++i) { s = sin(s); } depth = s;",
                "depth = sin(sin(v.x));");
        differs("unrolled swaps, wrongly", swaps, "depth = v.x;");
        differs("an early break",
                "float s = v.x; for (int i = 0; i < 2; ++i) { s = sin(s); if (s > v.y) break; } depth = s;",
                "depth = sin(sin(v.x));");
        differs("a copy that was changed", table + "vec4 copy[3] = t; copy[2].y = 0; depth = copy[n].y;",
                table + "depth = t[n].y;");
        differs("stores that may alias", n + "list[n] = 1; list[m] = 2;", n + "list[m] = 2; list[n] = 1;");
        differs("a store past a discard", "if (v.x > 0) discard; a = 1;", "a = 1; if (v.x > 0) discard;");
    }

    void weighsRewrites() {
        QFETCH(QString, first);
        QFETCH(QString, second);
        QFETCH(QString, verdict);
        for (const bool isReversed : {false, true}) {
            const Comparison comparison(fragmentWith(isReversed ? second : first),
                                        fragmentWith(isReversed ? first : second));
            QCOMPARE(QString::fromStdString(comparison.verdict()).section(':', 0, 0), verdict);
        }
    }

    void listsWhatCanRoundApart() {
        const Comparison comparison(fragmentWith("float t = v.x / 3; a = t; b = v.y;"),
                                    fragmentWith("float t = v.x * (1.0 / 3); a = t; b = v.z;"));
        QCOMPARE(comparison.verdict(),
                 "differs: in the code, 1 line changed; the interface is the same; 1 line can round otherwise");
        const QString apart =
            QString::fromStdString(toText(comparison, false)).section("@@ these can round otherwise @@", 1);
        QVERIFY2(apart.contains("fdiv v.x, 3.0") && !apart.contains("store"), qPrintable(apart));
    }

    void howResourcesAreDeclaredBuriesNothing_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        const QString light = "struct L { vec4 at; float gain; }; layout(binding = 0) uniform U { L lights[2]; }; |";
        QTest::newRow("members of a struct")
            << light + "L one = lights[int(v.x)]; depth = one.gain;" << light + "depth = lights[int(v.x)].gain;";
        QTest::newRow("separate sampler") << "layout(binding = 0) uniform sampler2D t; | colour = texture(t, v.xy);"
                                          << "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform "
                                             "sampler s; | colour = texture(sampler2D(t, s), v.xy);";
        QTest::newRow("matrix order") << "layout(binding = 0) uniform U { mat4 m; }; | colour = m * v;"
                                      << "layout(binding = 0, row_major) uniform U { mat4 m; }; | colour = v * m;";
        QTest::newRow("signedness") << "layout(binding = 0) uniform U { int n; }; | depth = n;"
                                    << "layout(binding = 0) uniform U { uint n; }; | depth = int(n);";
    }

    void howResourcesAreDeclaredBuriesNothing() {
        QFETCH(QString, first);
        QFETCH(QString, second);
        const Comparison same(fragmentWith(first), fragmentWith(second));
        QVERIFY2(same.isSame(), toText(same, true).c_str());
        const Comparison other(fragmentWith(first + "a = 1;"), fragmentWith(second + "a = 2;"));
        QVERIFY2(other.verdict().find("the interface is the same") != std::string::npos, toText(other, true).c_str());
        QVERIFY2(differencesIn(other).endsWith("-store &a, 1.0\n+store &a, 2.0"), toText(other, true).c_str());
    }

    void tellsOfRelaxedPrecision() {
        const QString relaxed = "mediump float t = v.x; mediump float u = t * t; depth = u;";
        const QString full = QString(relaxed).remove("mediump");
        const Comparison dropped(fragmentWith(relaxed), fragmentWith(full));
        QVERIFY2(dropped.isSame() && dropped.verdict().find("RelaxedPrecision") != std::string::npos,
                 dropped.verdict().c_str());
        QVERIFY(!Comparison(fragmentWith(full), fragmentWith(relaxed)).isSame());
    }

    void theOrderOfStoresToOneOutputMatters() {
        QVERIFY(
            !Comparison(fragmentWith("colour = v; colour.x = 1;"), fragmentWith("colour.x = 1; colour = v;")).isSame());
    }

    void modulesThatGiveOtherWordsAreNeverTheSame() {
        const eval::test::Words input = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597};
        int caught = 0;
        for (std::uint32_t seed = 0; seed < 120; ++seed) {
            const auto module = std::make_shared<spirv::Module>(spirv::assemble(test::randomShader(seed)));
            // One instruction takes another's constant, or a branch goes the other way.
            std::vector<std::pair<const spirv::Word*, const spirv::Word*>> swaps;
            const spirv::Word* earlier = nullptr;
            for (const spirv::Instruction& each : module->instructions()) {
                if (each.opcode() == spv::Op::OpBranchConditional && each.operand(1) != each.operand(2) &&
                    (&each - 1)->opcode() == spv::Op::OpSelectionMerge) {
                    swaps.emplace_back(&each.operands()[1], &each.operands()[2]);
                } else if (each.opcode() == spv::Op::OpIMul &&
                           module->find(each.operand(1))->opcode() == spv::Op::OpConstant) {
                    if (earlier != nullptr && *earlier != each.operand(1)) {
                        swaps.emplace_back(earlier, &each.operands()[1]);
                    }
                    earlier = &each.operands()[1];
                }
            }
            std::vector<spirv::Word> words(module->words().begin(), module->words().end());
            if (swaps.empty()) {
                continue;
            }
            const auto [one, other] = swaps[std::mt19937(seed)() % swaps.size()];
            std::swap(words[one - module->words().data()], words[other - module->words().data()]);
            const ir::Module first = throughPasses(module);
            const ir::Module second = throughPasses(std::make_shared<spirv::Module>(std::move(words)));
            if (eval::test::interpret(first, input) != eval::test::interpret(second, input)) {
                QVERIFY2(!Comparison(first, second).isSame(), qPrintable(QString::number(seed)));
                ++caught;
            }
        }
        QVERIFY2(caught >= 15, qPrintable(QString::number(caught)));
    }

    void filesOfOneNameGetLabelsOfTheirOwn() {
        using Names = std::vector<std::string>;
        QCOMPARE(labelsFor(Names{"/x/old/a.spv", "/x/new/a.spv", "/x/b.spv"}), (Names{"old/a.spv", "new/a.spv", "b.spv"}));
        QCOMPARE(labelsFor(Names{"/x/1/s/a.spv", "/x/2/s/a.spv", "/x/3/s/a.spv"}),
                 (Names{"1/s/a.spv", "2/s/a.spv", "3/s/a.spv"}));
        QCOMPARE(labelsFor(Names{"a.spv", "./a.spv"}), (Names{"a.spv (1)", "a.spv (2)"}));
    }

    void aLoadThatIsGoneLivesOnInWhatTookItsPlace() {
        const auto moduleOf = [](const std::string& middle) {
            return test::moduleWith("%sum = OpIAdd %uint %x %y\n" + middle + "OpStore %out %product\nOpReturn\n");
        };
        const ModulePointer before =
            moduleOf("OpStore %local %sum\n%loaded = OpLoad %uint %local\n%product = OpIMul %uint %loaded %u3\n");
        const ModulePointer after = moduleOf("%product = OpIMul %uint %sum %u3\n");
        const Comparison comparison(throughPasses(before), throughPasses(after));
        const Lineage lineage(*before, *after, &comparison);
        const auto named = [](const spirv::Module& module, std::string_view name) {
            spirv::Id id = 1;
            while (id < module.idBound() && module.name(id) != name) {
                ++id;
            }
            return module.definition(id);
        };
        QVERIFY(named(*after, "sum") && named(*after, "product"));
        QCOMPARE(lineage.counterpart(First, named(*before, "product")), named(*after, "product"));
        QCOMPARE(lineage.counterpart(First, named(*before, "loaded")), named(*after, "sum"));
        QCOMPARE(lineage.counterpart(Second, named(*after, "sum")), named(*before, "sum"));
    }

    void findsAFewChangesAmongThousandsOfLikeLines() {
        const auto chain = [](bool isChanged) {
            QString code = "float t = v.x;";
            for (int line = 0; line < 3000; ++line) {
                code += isChanged && line % 1000 == 500 ? "t = sin(t) * 3;" : "t = sin(t) * 2;";
            }
            return fragmentWith(code + "depth = t;");
        };
        QCOMPARE(Comparison(chain(false), chain(true)).verdict(),
                 "differs: in the code, 3 lines changed; the interface is the same");
    }
};

PHISCOPE_TEST_SUITE(ComparisonTest)

} // namespace phiscope::compare

#include "comparison_test.moc"
