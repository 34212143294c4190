#include "core/analysis/register_estimate.h"
#include "tests/core/eval/runs.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::analysis {

class RegisterEstimateTest : public QObject {
    Q_OBJECT
private slots:
    void countsVectorRegistersAtThePeak_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<int>("peak");
        QTest::newRow("uniforms are scalar") << "void main() { o = (a * b)[0] * own.x; }" << 4;
        QTest::newRow("booleans are masks")
            << "void main() { bvec4 m = lessThan(a[0], vec4(own.x)); o.x = any(m) ? 1.0 : 0.0; }" << 4;
        // The array, and the vector that is being stored or was loaded.
        QTest::newRow("a local array")
            << "void main() { vec4 v[10]; for (int i = 0; i < n; ++i) v[i] = own; o = v[n]; }" << 44;
        QTest::newRow("two arrays, one after the other")
            << "void main() { vec4 v[10]; v[n] = own; o = v[1]; vec4 w[5]; w[n] = own; o = w[1]; }" << 40;
        QTest::newRow("a table of constants")
            << "void main() { const vec4 v[3] = vec4[](vec4(1), vec4(2), vec4(3)); o = v[n]; }" << 4;
        // What lives across the call, its result, and the callee's array.
        QTest::newRow("a callee")
            << "float f() { float v[20]; v[n] = own.x; return v[1]; } void main() { vec4 kept = own; o = kept * f(); }"
            << 25;
    }
    void countsVectorRegistersAtThePeak() {
        QFETCH(QString, source);
        const ir::Module module =
            eval::test::fromGlsl("frag", "layout(binding = 0) uniform U { mat4 a, b; int n; }; layout(location = 0) in "
                                         "vec4 own; layout(location = 0) out vec4 o;" +
                                             source.toStdString());
        const Liveness liveness = estimateRegisters(module).liveness;
        std::uint32_t peak = 0;
        for (const ir::NodeId block : module.blocksIn(module.entryPoints[0].function)) {
            for (const ir::ValueId value : module.instructions(block)) {
                peak = std::max(peak, liveness.pressureAfter(value));
            }
        }
        QTEST(static_cast<int>(peak), "peak");
    }
};

PHISCOPE_TEST_SUITE(RegisterEstimateTest)

} // namespace phiscope::analysis

#include "register_estimate_test.moc"
