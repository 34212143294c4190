#include "core/analysis/divergence.h"
#include "core/analysis/liveness.h"
#include "core/ir/printer.h"
#include "core/ir/uses.h"
#include "core/spirv/assemble.h"
#include "tests/core/eval/runs.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

#include <ranges>
#include <set>

namespace phiscope::analysis {
namespace {

using ir::NodeId;
using ir::ValueId;
using Live = std::set<ValueId>;

/// The textbook's way: sets of values, flowing backwards until nothing changes.
class LiveSets {
public:
    LiveSets(const ir::Module& module, NodeId function) : module_(module) {
        const ir::Cfg cfg(module, function);
        for (const NodeId block : cfg.blocks()) {
            ir::forEachUse(module, block, [&](const ir::Use& use) {
                const bool isAtEnd = !use.user || module[use.user].op == ir::Op::Phi;
                if (!module[use.value].flags.global) {
                    (isAtEnd ? atEnd_[use.block] : usedBy_[use.user]).insert(use.value);
                }
            });
        }
        for (bool hasGrown = true; std::exchange(hasGrown, false);) {
            for (const NodeId block : cfg.blocks() | std::views::reverse) {
                flowThrough(block);
                for (const NodeId predecessor : cfg.predecessors(block)) {
                    for (const ValueId value : atStart[block]) {
                        hasGrown = atEnd_[predecessor].insert(value).second || hasGrown;
                    }
                }
            }
        }
    }

    std::map<NodeId, Live> atStart;
    std::map<ValueId, Live> after;

private:
    void flowThrough(NodeId block) {
        Live live = atEnd_[block];
        for (ValueId value = module_[block].lastValue; value; value = module_[value].previous) {
            after[value] = live;
            live.erase(value);
            live.insert(usedBy_[value].begin(), usedBy_[value].end());
        }
        atStart[block] = live;
    }

    const ir::Module& module_;
    std::map<NodeId, Live> atEnd_;
    std::map<ValueId, Live> usedBy_;
};

std::uint32_t registersOf(const ir::Module& module, const Live& live) {
    std::uint32_t sum = 0;
    for (const ValueId value : live) {
        sum += registersFor(module.types, module[value].type);
    }
    return sum;
}

} // namespace

class AnalysisTest : public QObject {
    Q_OBJECT
private slots:
    void findsWhyAValueDiverges_data() {
        using enum DivergenceReason;
        QTest::addColumn<QString>("body");
        QTest::addColumn<int>("reason");
        const auto row = [](const char* name, const char* body, std::optional<DivergenceReason> reason) {
            QTest::newRow(name) << body << (reason ? static_cast<int>(*reason) : -1);
        };
        row("a buffer", "r = all + 1;", {});
        row("the workgroup's id", "r = gl_WorkGroupID.x;", {});
        row("the invocation's id", "r = own;", Input);
        row("an operand", "r = own + all;", Operand);
        row("an atomic", "r = atomicAdd(u[1], 1);", Operation);
        row("a sum over the subgroup", "r = subgroupAdd(own);", {});
        row("a scan", "r = subgroupInclusiveAdd(all);", Operation);
        row("a uniform if", "if (all > 1) r = 2;", {});
        row("a divergent if", "if (own > 1) r = 2;", Join);
        row("a uniform loop", "while (r < all) ++r; r *= 2;", {});
        row("a uniform loop around a divergent if", "while (r < all) { if (own > r) u[1] = 1; ++r; } r *= 2;", {});
        row("a divergent break", "while (r < own) ++r; r *= 2;", LoopExit);
    }
    void findsWhyAValueDiverges() {
        QFETCH(QString, body);
        const ir::Module module =
            eval::test::fromGlsl("comp", "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                                         "layout(binding = 0) buffer Data { uint u[]; }; void main() {"
                                         "uint all = u[0], own = gl_LocalInvocationIndex, r = 0;" +
                                             body.toStdString() + "u[2] = r; }");
        ValueId stored;
        for (const ValueId value : module.instructions(module.blocksIn(ir::Module::root()).back())) {
            stored = module[value].op == ir::Op::Store ? module.operands(value)[1] : stored;
        }
        const auto cause = Divergence(module).of(stored);
        QTEST(cause ? static_cast<int>(cause->reason) : -1, "reason");
    }

    void pressureAndRangesAgreeWithSetsOfLiveValues() {
        std::vector<test::ModulePointer> subjects;
        std::ranges::transform(test::exampleNames(), std::back_inserter(subjects), test::example);
        for (std::uint32_t seed = 0; seed < 25; ++seed) {
            subjects.push_back(std::make_shared<spirv::Module>(spirv::assemble(test::randomShader(seed))));
        }
        for (const test::ModulePointer& subject : subjects) {
            const ir::Module module = translate(subject).ir;
            const Liveness liveness(module);
            for (const NodeId function : module.children(ir::Module::root())) {
                LiveSets sets(module, function);
                std::map<ValueId, NodeId> lastLiveIn;
                for (const NodeId block : module.blocksIn(function)) {
                    QCOMPARE(liveness.pressureAtStart(block), registersOf(module, sets.atStart[block]));
                    Live inside = sets.atStart[block];
                    for (const ValueId value : module.instructions(block)) {
                        QCOMPARE(liveness.pressureAfter(value), registersOf(module, sets.after[value]));
                        inside.insert(sets.after[value].begin(), sets.after[value].end());
                    }
                    for (const ValueId value : inside) {
                        lastLiveIn[value] = block;
                    }
                }
                for (const auto& [value, block] : lastLiveIn) {
                    QCOMPARE(liveness.endOf(value).block.index, block.index);
                }
            }
        }
    }
};

PHISCOPE_TEST_SUITE(AnalysisTest)

} // namespace phiscope::analysis

#include "analysis_test.moc"
