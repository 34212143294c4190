#include "core/cf/faults.h"
#include "core/dump/dump.h"
#include "core/emit/emit.h"
#include "core/spirv/listing.h"
#include "core/spirv/validate.h"
#include "tests/core/eval/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>
#include <random>
#include <set>

namespace phiscope::cf {
namespace {

/// Blocks that branch anywhere but to the first. Each mixes two phis, a variable and a value of a dominator, so that a
/// wrong path, a wrong source or a lost value changes the result.
class RandomGraph {
public:
    explicit RandomGraph(std::uint32_t seed) : random_(seed), blocks_(3 + below(seed % 10 == 0 ? 40 : 10)) {
        const auto count = static_cast<std::uint32_t>(blocks_.size());
        for (std::uint32_t index = 0; index + 1 < count; ++index) {
            constexpr std::array targetCounts = {0, 1, 1, 2, 2, 2, 2, 2, 3, 4};
            for (int targets = std::max(targetCounts[below(10)], index == 0 ? 1 : 0); targets > 0; --targets) {
                blocks_[index].targets.push_back(below(3) == 0 ? 1 + below(count - 1)
                                                               : index + 1 + below(std::min(3U, count - index - 1)));
            }
            if (seed % 2 == 1 && !blocks_[index].targets.empty() && below(2) == 0) {
                blocks_[index].merge = below(3) == 0
                                           ? fmt::format("OpLoopMerge %b{} %b{} None\n", below(count), below(count))
                                           : fmt::format("OpSelectionMerge %b{} None\n", below(count));
            }
        }
        const std::set<std::uint32_t> reachable = reachableWithout(count);
        for (std::uint32_t dominator = 0; dominator < count; ++dominator) {
            const std::set<std::uint32_t> rest = reachableWithout(dominator);
            for (const std::uint32_t block : reachable) {
                if (block != dominator && !rest.contains(block) && below(2) == 0) {
                    blocks_[block].dominator = dominator;
                }
            }
        }
    }

    std::string assembly() const {
        std::string text = "OpStore %local %u1\nOpBranch %b0\n";
        for (std::uint32_t index = 0; index < blocks_.size(); ++index) {
            std::string first = index == 0 ? " %x %entry" : "";
            std::string second = index == 0 ? " %y %entry" : "";
            for (std::uint32_t from = 0; from < blocks_.size(); ++from) {
                if (std::ranges::count(blocks_[from].targets, index) != 0) {
                    first += fmt::format(" %second{0} %b{0}", from);
                    second += fmt::format(" %mixed{0} %b{0}", from);
                }
            }
            const auto phi = [](const std::string& sources) {
                return sources.empty() ? "OpUndef %uint" : "OpPhi %uint" + sources;
            };
            text += fmt::format(
                "%b{0} = OpLabel\n%first{0} = {1}\n%second{0} = {2}\n"
                "%old{0} = OpLoad %uint %local\n%a{0} = OpIMul %uint %first{0} %u7\n"
                "%c{0} = OpIAdd %uint %a{0} %old{0}\n%d{0} = OpBitwiseXor %uint %c{0} {3}\n"
                "%mixed{0} = OpIAdd %uint %d{0} %u{4}\n%e{0} = OpShiftRightLogical %uint %mixed{0} %u3\n{5}",
                index, phi(first), phi(second),
                blocks_[index].dominator ? fmt::format("%a{}", *blocks_[index].dominator) : "%u0", index % 10,
                index % 3 == 0 ? fmt::format("OpStore %local %e{}\n", index) : "");
            text += terminator(index);
        }
        return text;
    }

    /// The direct walk. None if it does not end soon.
    std::optional<std::uint32_t> run(std::uint32_t first, std::uint32_t second) const {
        std::uint32_t local = 1;
        std::vector<std::uint32_t> products(blocks_.size());
        for (std::uint32_t at = 0, visits = 0; visits < 200; ++visits) {
            const Block& block = blocks_[at];
            products[at] = first * 7;
            const std::uint32_t mixed =
                ((products[at] + local) ^ (block.dominator ? products[*block.dominator] : 0)) + at % 10;
            local = at % 3 == 0 ? mixed >> 3U : local;
            if (block.targets.empty()) {
                return mixed;
            }
            first = std::exchange(second, mixed);
            at = block.targets[(mixed >> 3U) % block.targets.size()];
        }
        return std::nullopt;
    }

private:
    struct Block {
        std::vector<std::uint32_t> targets;
        std::string merge;
        std::optional<std::uint32_t> dominator;
    };

    std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

    std::set<std::uint32_t> reachableWithout(std::uint32_t avoided) const {
        std::set<std::uint32_t> reached;
        for (std::vector<std::uint32_t> pending{0}; !pending.empty();) {
            const std::uint32_t block = pending.back();
            pending.pop_back();
            if (block != avoided && reached.insert(block).second) {
                pending.insert(pending.end(), blocks_[block].targets.begin(), blocks_[block].targets.end());
            }
        }
        return reached;
    }

    std::string terminator(std::uint32_t index) const {
        const auto& [targets, merge, dominator] = blocks_[index];
        if (targets.size() < 2) {
            return targets.empty() ? fmt::format("OpStore %out %mixed{}\nOpReturn\n", index)
                                   : fmt::format("{}OpBranch %b{}\n", merge, targets[0]);
        }
        std::string text = fmt::format("%f{0} = OpUMod %uint %e{0} %u{1}\n", index, targets.size());
        if (targets.size() == 2) {
            return text + fmt::format("%g{0} = OpIEqual %bool %f{0} %u0\n{1}OpBranchConditional %g{0} %b{2} %b{3}\n",
                                      index, merge, targets[0], targets[1]);
        }
        text += fmt::format("{}OpSwitch %f{} %b{}", merge, index, targets[0]);
        for (std::size_t at = 1; at < targets.size(); ++at) {
            text += fmt::format(" {} %b{}", at, targets[at]);
        }
        return text + "\n";
    }

    std::mt19937 random_;
    std::vector<Block> blocks_;
};

bool hasDispatch(const Translation& translation) {
    return std::ranges::count(translation.tree.nodes, NodeKind::Dispatch, &Node::kind) != 0;
}

} // namespace

class StructurizerTest : public QObject {
    Q_OBJECT
private slots:
    void keepsMeaningOnRandomGraphs() {
        int judged = 0;
        int irreducible = 0;
        int rebuilt = 0;
        for (std::uint32_t seed = 0; judged < 1000; ++seed) {
            const RandomGraph graph(seed);
            std::vector<std::pair<eval::test::Words, std::uint32_t>> runs;
            for (std::uint32_t input = 1; input <= 6; ++input) {
                const eval::test::Words words{input * 2654435761U, input * 40503U + seed};
                if (const auto result = graph.run(words[0], words[1])) {
                    runs.emplace_back(words, *result);
                }
            }
            if (runs.empty()) {
                continue;
            }
            ++judged;
            const test::ModulePointer module = test::moduleWith(graph.assembly());
            for (const char* passes : {"none", "all"}) {
                try {
                    const Translation translation = eval::test::translateChecked(module, passes);
                    const auto emitted = std::make_shared<spirv::Module>(emitter::toSpirv(translation.ir).words);
                    if (const auto fault = spirv::validate(*emitted, "vulkan1.1")) {
                        throw Error(fault->message);
                    }
                    const Translation again = eval::test::translateChecked(emitted, "none");
                    for (const auto& [words, expected] : runs) {
                        if (eval::test::interpret(translation.ir, words)[0] != expected ||
                            eval::test::interpret(again.ir, words)[0] != expected) {
                            throw Error("the result is not that of the direct walk");
                        }
                    }
                    irreducible += hasDispatch(translation) ? 1 : 0;
                    rebuilt += translation.diagnostics.empty() ? 0 : 1;
                } catch (const Error& error) {
                    QFAIL(fmt::format("seed {} with passes {}: {}", seed, passes, error.what()).c_str());
                }
            }
        }
        qInfo("of 1000 graphs, %d were rebuilt and %d are irreducible", rebuilt / 2, irreducible / 2);
        QVERIFY(irreducible / 2 >= 100);
        QVERIFY(rebuilt > irreducible);
    }

    void describesEveryRandomGraph() {
        for (std::uint32_t seed = 0; seed < 150; ++seed) {
            const test::ModulePointer module = test::moduleWith(RandomGraph(seed).assembly());
            const Translation translation = translate(module, {.keepHistory = true});
            QVERIFY(report::dumpText(translation, {}).find("function main") != std::string::npos);
            if (!translation.diagnostics.empty()) {
                QVERIFY2(!findFaults(*module, spirv::Listing(*module)).empty(), std::to_string(seed).c_str());
            }
        }
    }

    void givesACycleWithTwoEntriesOneLoop() {
        const Translation translation = translate(test::moduleWith(R"(
            OpBranchConditional %p %left %right
            %left = OpLabel
            OpBranch %right
            %right = OpLabel
            OpBranchConditional %q %left %end
            %end = OpLabel
            OpReturn)"),
                                                  {.keepHistory = true});
        QCOMPARE(translation.diagnostics.size(), 1U);
        QCOMPARE(translation.diagnostics[0].severity, Severity::Warning);
        QCOMPARE(std::ranges::count(translation.history.steps, trace::StepKind::Restructure, &trace::Step::kind), 1);
        QCOMPARE(report::dumpText(translation, {.views = {.listing = false, .phis = false, .ssa = false}}).c_str(),
                 "; ---- Control-flow tree ----\n"
                 "function main\n"
                 "  %entry  ; plain → %left, plain → %right\n"
                 "  if %p, then %left\n"
                 "    then\n"
                 "    else\n"
                 "  loop %left, then %end\n"
                 "    body\n"
                 "      dispatch\n"
                 "        entry %left\n"
                 "          %left  ; back edge → %right\n"
                 "        entry %right\n"
                 "          %right  ; back edge → %left, loop break → %end\n"
                 "          if %q\n"
                 "            then\n"
                 "            else\n"
                 "    continue\n"
                 "  %end  ; return\n");
    }

    void leavesTheOtherFunctionsUsable() {
        const Translation translation = translate(test::moduleWith("OpReturn", R"(
            %broken = OpFunction %void None %signature
            %start = OpLabel
            OpBranch %entry
            OpFunctionEnd)"));
        QCOMPARE(translation.diagnostics.size(), 1U);
        QVERIFY(translation.diagnostics[0].message.ends_with("is not a block of this function"));
        QVERIFY(translation.ir.isPresent(translation.ir.functions()[0].node));
        QVERIFY(!translation.ir.isPresent(translation.ir.functions()[1].node));
    }
};

PHISCOPE_TEST_SUITE(StructurizerTest)

} // namespace phiscope::cf

#include "structurizer_test.moc"
