#include "core/compare/comparison.h"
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
        QTest::newRow("fused") << "depth = v.x * v.y + v.z;" << "depth = fma(v.y, v.x, v.z);";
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
                                  << "+t.1': float = fabs t.1\n-u.1: float = sin t.1\n+u.1: float = sin t.1'";
        QTest::newRow("hoisted") << "if (v.y > 0) { float t = cos(v.x); a = t; }"
                                 << "float t = cos(v.x); if (v.y > 0) { a = t; }"
                                 << ">t.1: float = cos v.x\n<t.1: float = cos v.x";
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
                                << "+offset 0: float q\n-offset 4: float q\n-store &depth, q\n+store &depth, q";
    }

    void showsWhatChangedAndNoMore() {
        QFETCH(QString, first);
        QFETCH(QString, second);
        QFETCH(QString, lines);
        QCOMPARE(differencesIn(Comparison(fragmentWith(first), fragmentWith(second))), lines);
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
