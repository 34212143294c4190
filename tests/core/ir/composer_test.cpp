// The composer's statements, judged by running what they make.

#include "core/ir/expression_words.h"
#include "core/ir/validate.h"
#include "tests/core/eval/runs.h"
#include "tests/core/ir/listings.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::ir::expr {

class ComposerStatementsTest : public QObject {
    Q_OBJECT

    using Formula = std::function<Value(Composer&, Value, Value)>;

    /// A shader that stores a formula of the buffer's two words in the first. The formula goes into the middle of a
    /// block that a phi comes after, so that the block has to be split.
    static Module shaderOf(const Formula& formula) {
        Module module = eval::test::translateChecked(test::moduleWith(R"(
            %sum = OpIAdd %uint %x %y
            OpSelectionMerge %join None
            OpBranchConditional %q %arm %join
            %arm = OpLabel
            OpBranch %join
            %join = OpLabel
            %result = OpPhi %uint %sum %arm %u9 %entry
            OpStore %out %result
            OpReturn)"),
                                                     "none")
                            .ir;
        ValueId sum;
        for (const ValueId value : module.instructions(module.blocksIn(Module::root()).front())) {
            sum = module[value].op == Op::IAdd ? value : sum;
        }
        Builder builder(module);
        builder.moveBefore(sum);
        Composer composer(builder);
        const Value x = composer.value(module.operands(sum)[0]);
        const Value y = composer.value(module.operands(sum)[1]);
        builder.replace(sum, composer.write(formula(composer, x, y)));
        if (const std::vector<std::string> faults = validate(module); !faults.empty()) {
            throw Error(faults.front());
        }
        test::emittedValid(module);
        return module;
    }

    static std::uint32_t run(const Module& module, std::uint32_t x, std::uint32_t y) {
        return eval::test::interpret(module, {x, y}).front();
    }

private slots:
    void anIfRunsOneArm() {
        const Module distance = shaderOf([](Composer& composer, Value x, Value y) {
            const Place result = composer.temporary(x);
            composer.ifThen(x > y, [&] { result.store(x - y); }, [&] { result.store(y - x); });
            return result.load();
        });
        QCOMPARE(run(distance, 10, 3), 7U);
        QCOMPARE(run(distance, 3, 8), 5U);
        QCOMPARE(run(distance, 3, 0), 9U);
    }

    void aLoopBreaksAndContinues() {
        // The sum of the numbers up to x that y does not divide.
        const Module module = shaderOf([](Composer& composer, Value x, Value y) {
            const Place count = composer.temporary(composer.fit(0U, Shape::uints()));
            const Place sum = composer.temporary(count.load());
            composer.loop([&] {
                const Value next = count.load() + 1U;
                composer.breakIf(next > x);
                count.store(next);
                composer.continueIf(next / y * y == next);
                sum.store(sum.load() + next);
            });
            return sum.load();
        });
        QCOMPARE(run(module, 0, 3), 0U);
        QCOMPARE(run(module, 7, 3), 1U + 2 + 4 + 5 + 7);
    }

    void aBreakLeavesTheInnerLoop() {
        const Module product = shaderOf([](Composer& composer, Value x, Value y) {
            const Place rows = composer.temporary(x);
            const Place cells = composer.temporary(x - x);
            composer.loop([&] {
                composer.breakIf(rows.load() == 0U);
                const Place columns = composer.temporary(y);
                composer.loop([&] {
                    composer.breakIf(columns.load() == 0U);
                    columns.store(columns.load() - 1U);
                    cells.store(cells.load() + 1U);
                });
                rows.store(rows.load() - 1U);
            });
            return cells.load();
        });
        QCOMPARE(run(product, 4, 6), 24U);
    }

    void refusesAJumpOutsideALoop() {
        QVERIFY_THROWS_EXCEPTION(TypeError, shaderOf([](Composer& composer, Value x, Value y) {
                                     composer.breakIf(x > y);
                                     return x;
                                 }));
    }

    void refusesAValueOfAnArmThatHasEnded() {
        QVERIFY_THROWS_EXCEPTION(TypeError, shaderOf([](Composer& composer, Value x, Value y) {
                                     Value inner = x;
                                     composer.ifThen(x > y, [&] { inner = x - y; });
                                     return inner;
                                 }));
    }
};

PHISCOPE_TEST_SUITE(ComposerStatementsTest)

} // namespace phiscope::ir::expr

#include "composer_test.moc"
