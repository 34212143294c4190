#include "core/ir/printer.h"
#include "core/source/c/bare_function.h"
#include "core/source/glslang/compile.h"
#include "core/spirv/diagnose.h"
#include "core/spirv/embedded_source.h"
#include "core/spirv/listing.h"
#include "core/spirv/main_function.h"
#include "tests/core/source/running.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::test {
namespace {

source::Compiled bare(const QString& text, const std::string& entry = {}) {
    return source::compileBareFunction(text.toStdString(), "a.c", {.entryPoint = entry}, source::compileInProcess);
}

QString openedFunctionOf(const source::Compiled& compiled) {
    const spirv::Module module(compiled.words);
    return QString::fromStdString(std::string(spirv::demangle(module.name(module[spirv::mainFunctionOf(module)].id))));
}

} // namespace

class BareFunctionTest : public QObject {
    Q_OBJECT

private slots:
    void runsAsCDoes_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("output");
        const auto row = [](const char* name, const char* text, const char* inputs, const char* output) {
            QTest::newRow(name) << text << inputs << output;
        };
        row("gcd", "int gcd(int a, int b) { while (b != 0) { int t = b; b = a % b; a = t; } return a; }", "a=12 b=18",
            "6");
        row("the remainder's sign", "int f(int a) { return a % 3; }", "a=-7", "-1");
        row("numbers as conditions",
            "int f(int n) { int c = 0; while (n) { if (n & 1) c++; n >>= 1; } for (int i = 2; i; i--) c += 10;\n"
            "do c += 100; while (0); if (!n && c) c++; return c || n ? c : -1; }",
            "n=7", "124");
        row("short circuits", "int f(int a, int b) { return b && a / b > 1; }", "a=4 b=0", "0");
        row("truths as numbers",
            "int f(int x) { int s = (x > 0) - (x < 0); bool b = x; s += x == -3; return s * 10 + !x + b; }", "x=-3",
            "1");
        row("long", "unsigned long long f(unsigned n) { long long r = 1LL; while (n > 1) r *= n--; return r; }", "n=20",
            "2432902008176640000");
        row("a large literal", "long f(void) { return 5000000000 + 1; }", "", "5000000001");
        row("double", "double f(double x) { return fabs(x) + 0.1; }", "x=-0.2", "0.30000000000000004");
        row("narrowing",
            "int half(int n) { return n / 2; } int f(double x) { int k = x, j; j = x * 2; return half(x) + k + j; }",
            "x=4.75", "15");
        row("casts", "float f(int a, int b) { return (float)a / b + (int)-1.5f; }", "a=1 b=2", "-0.5");
        row("GLSL's words as names", "int max(int in, int out) { int input = in > out ? in : out; return input; }",
            "in=2 out=5", "5");
        row("arrays", "int sum(const int a[], int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }",
            "a=1,2,3 n=3", "6");
        row("pointers",
            "void swap(int *, int *);\nvoid order(int *a) { if (a[0] > a[1]) swap(&a[0], &a[1]); }\n"
            "void swap(int *x, int *y) { int t = *x; *x = *y; *y = t; }",
            "a=9,4", "a[0] = 4\na[1] = 9");
        row("a whole program",
            "#include <stdio.h>\n#define N 3\nstatic int calls;\nint last(int a[]) { calls++; return a[N - 1]; }\n"
            "int main(void) { int a[] = {1, 2, 'A'}; printf(\"%d, %d\\n\", last(a), calls == 1); puts(\"done\"); "
            "return 0; }",
            "", "65\n1\n0");
        row("structs", "struct P { int x; int y; };\nint f(struct P p) { struct P q = p; return q.x - q.y; }",
            "p.x=5 p.y=3", "2");
        row("scopes", "int f(int x) { { float x = 0.5f; x = 1.5f; } x = 2.5f; return x; }", "", "2");
        row("compound assignments",
            "bool odd(int n) { return n & 1; }\nint f(long t) { int s = 10; bool ok = true; s += t; s *= 1.5f; s -= 2 "
            "- 1; s += odd(3); ok &= s > 99; return s + ok; }",
            "t=5", "22");
        row("initializers",
            "#define N 4\nint f(long i) { int a[N] = {7}, b[2] = {}; return a[0] + a[i] + b[1] + sizeof(a) / "
            "sizeof(a[0]); }",
            "i=3", "11");
        row("main without a return", "int main() { printf(\"%d\", 4); }", "", "4\n0");
        row("the library",
            "int f(int n, long m, unsigned u) { int r = sqrt(n) + pow(2, n); return r + abs(-n) + (m + u) % 10; }",
            "n=4 m=10 u=3", "25");
        row("vectors", "vec2 f(vec2 v, bool flips) { return flips ? v.yx : v; }", "v=1,2 flips=true", "(2, 1)");
        row("division by zero", "int f(int n) {\n return 1 / n; }", "n=0", "2: division by zero");
    }

    void runsAsCDoes() {
        QFETCH(QString, text);
        QFETCH(QString, inputs);
        QFETCH(QString, output);
        const source::Compiled compiled = bare(text);
        QCOMPARE(outputOf(compiled, inputs), output);
        QVERIFY(!spirv::diagnose(spirv::Module(compiled.words)));
        QVERIFY(source::looksLikeBareFunction(text.toStdString()));
    }

    void opensOnTheUsersFunction() {
        const QString text = "int one() { return 1; }\nint twice(int n);\nint four(int n) { return twice(twice(n)); }\n"
                             "int twice(int n) { return 2 * n; }\n";
        QCOMPARE(openedFunctionOf(bare(text)), "four");
        QCOMPARE(openedFunctionOf(bare(text, "twice")), "twice");
        QCOMPARE(outputOf(bare(text, "twice"), "n=4"), "8");
        QCOMPARE(outputOf(bare(text, "five")), "0: there is no function called 'five'; the file has one, four, twice");
        const spirv::Module module(bare(text).words);
        QCOMPARE(module.functions().size(), 4U);
        QCOMPARE(spirv::sourceFilesOf(module).size(), 1U);
        QCOMPARE(QString::fromStdString(spirv::sourceFilesOf(module).front().text), text);
        QCOMPARE(module.sourcePosition(module[spirv::mainFunctionOf(module)].first).line, 3U);
    }

    void parametersGetPhis() {
        const source::Compiled gcd =
            bare("int gcd(int a, int b) { while (b) { int t = b; b = a % b; a = t; } return a; }");
        const Translation translation = translate(std::make_shared<const spirv::Module>(gcd.words));
        const QString text = QString::fromStdString(ir::toText(translation.ir));
        QCOMPARE(text.count(" = phi "), 2);
    }

    void namesTheCause_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("start");
        const auto row = [](const char* text, const char* start) { QTest::newRow(start) << text << start; };
        row("int f() {\n\n return y; }", "3: 'y' : undeclared identifier");
        row("int f() {\n goto end; }", "2: a bare function cannot have 'goto': write it as three-address code");
        row("int f(int n) {\n return n ? n * f(n - 1) : 1; }", "2: this call makes f recursive");
        row("int f(int n) {\n int *p = &n; return n; }", "2: a pointer can only be a parameter");
        row("int f(int n) {\n if (n) {\n return 1; }", "1: this '{' is never closed");
        row("int f(int n) {\n return (n; }", "2: this '(' is not closed before");
        row("int f() {\n static int n; return n; }", "2: a local variable cannot be static");
        row("int main() { int n;\n scanf(\"%d\", &n); }", "2: nothing can be read with 'scanf'");
        row("int f() { int b = 1\n return b; }", "2: syntax error, unexpected RETURN, expecting COMMA or SEMICOLON");
        row("// nothing\n", "1: there is no function here yet");
    }

    void namesTheCause() {
        QFETCH(QString, text);
        QFETCH(QString, start);
        QCOMPARE(outputOf(bare(text)).left(start.size()), start);
    }

    void leavesOtherLanguagesAlone() {
        QVERIFY(!source::looksLikeBareFunction("function f(a) { return a; }"));
        QVERIFY(!source::looksLikeBareFunction("int x = 1;"));
        QVERIFY(!source::isBareFunctionFile("const char* shader = R\"(#version 450\n)\";", "a.c"));
    }
};

PHISCOPE_TEST_SUITE(BareFunctionTest)

} // namespace phiscope::test

#include "bare_function_test.moc"
