// Translation, each pass and the moves that replace phis all keep what a shader computes.

#include "core/analysis/moves.h"
#include "core/gpu/verdict/builds.h"
#include "core/ir/uses.h"
#include "core/spirv/validate.h"
#include "tests/core/eval/hard_cases.h"
#include "tests/core/eval/runs.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/support/random_shader.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>
#include <fmt/ranges.h>

namespace phiscope::eval::test {
namespace {

using Shapes = std::set<std::string>;

constexpr std::array passLists = {"none", "promote,dce", "all"};

std::shared_ptr<const spirv::Module> randomModule(std::uint32_t seed) {
    return std::make_shared<spirv::Module>(spirv::assemble(phiscope::test::randomShader(seed)));
}

Words randomInput() {
    Words words(phiscope::test::randomShaderWords);
    std::ranges::generate(words, [next = 0U]() mutable { return next += 2654435761U; });
    return words;
}

Words runOnDriver(const gpu::Shader& shader, const Words& buffer) {
    return gpu::runWorkgroup(gpu::test::runner(), shader, {{{}, buffer}}).at({});
}

void expectWords(const Words& got, const Words& expected, const std::string& where) {
    if (got != expected) {
        throw std::runtime_error(
            fmt::format("{}: got {}, expected {}", where, fmt::join(got, " "), fmt::join(expected, " ")));
    }
}

/// What `work` throws, or nothing.
template <typename Work>
QString faultOf(Work work) {
    try {
        work();
    } catch (const std::exception& error) {
        return error.what();
    }
    return {};
}

template <typename Id>
bool isWithin(const auto& nodes, Id node, Id outer) {
    while (node && node != outer) {
        node = nodes[node].parent;
    }
    return node == outer;
}

/// A swap is phis that feed each other in a circle. A copy is lost if the moves of a back edge are also made on the way
/// out of the loop, where the phi is still read.
void addMoveProblems(const ir::Module& module, Shapes& shapes) {
    for (const ir::NodeId function : module.children(ir::Module::root())) {
        const ir::Cfg cfg(module, function);
        const ir::Uses uses(module, cfg);
        for (const analysis::ParallelCopy& copy : analysis::parallelCopies(module, cfg)) {
            const ir::NodeId loop = module[copy.to].parent;
            const bool mayLeave = cfg.numberOf(copy.from) >= cfg.numberOf(copy.to) && module.condition(loop);
            const auto isAfterLoop = [&](const ir::Use& use) { return !isWithin(module, use.block, loop); };
            for (const analysis::Move& move : copy.moves) {
                if (move.reason == trace::MoveReason::SaveForCycle) {
                    shapes.insert("swap");
                } else if (mayLeave && std::ranges::any_of(uses.of(move.to), isAfterLoop)) {
                    shapes.insert("lost copy");
                }
            }
        }
    }
}

void addValueShapes(const spirv::Module& module, const cf::Tree& tree, spirv::InstructionId user, Shapes& shapes) {
    const spirv::Instruction& instruction = module[user];
    const cf::NodeId here = tree.nodeOf(module.blockOf(user));
    if (instruction.opcode() == spv::Op::OpPhi) {
        shapes.insert("phi of " + spirv::opcodeName(module.find(instruction.type())->opcode()));
        return;
    }
    for (std::size_t at = 0; at < instruction.operands().size() && here; ++at) {
        const bool isId = instruction.operandKinds()[at] == spirv::WordKind::Id;
        const spirv::InstructionId made = isId ? module.definition(instruction.operand(at)) : spirv::InstructionId();
        const cf::NodeId there = made && module[made].type() != 0 ? tree.nodeOf(module.blockOf(made)) : cf::NodeId();
        if (there && tree[tree[there].parent].parent && !isWithin(tree, here, tree[tree[there].parent].parent)) {
            const bool isPointer = module.find(module[made].type())->opcode() == spv::Op::OpTypePointer;
            shapes.insert(isPointer ? "pointer that outlives its construct" : "value that outlives its construct");
        }
    }
}

/// As the translator finds them, and not as the generator meant them.
Shapes shapesOf(const Translation& translation) {
    const spirv::Module& module = *translation.spirv;
    Shapes shapes;
    for (const cf::Branch& branch : translation.tree.branches) {
        shapes.emplace(cf::nameOf(branch.kind));
        if (branch.to && branch.to < branch.from && branch.kind != cf::BranchKind::BackEdge) {
            shapes.insert("odd block order");
        } else if (branch.to == branch.from) {
            shapes.insert("loop of one block");
        }
    }
    for (spirv::BlockId block(0); block.index < module.blocks().size(); ++block.index) {
        if (!translation.tree.nodeOf(block)) {
            shapes.insert("unreachable block");
        }
        for (spirv::InstructionId at = module[block].first; at <= module[block].terminator; ++at.index) {
            addValueShapes(module, translation.tree, at, shapes);
        }
    }
    addMoveProblems(translation.ir, shapes);
    return shapes;
}

/// Throws for any fault that no driver can be blamed for. Returns how the driver differs from the interpreter, if it
/// does.
QString checkSeed(std::uint32_t seed) {
    const auto module = randomModule(seed);
    const Words input = randomInput();
    const Words expected = interpret(translateChecked(module, "none").ir, input);
    if (std::set(expected.begin(), expected.end()).size() < 2 || expected == input) {
        throw std::runtime_error("the result says nothing of the run");
    }
    QString disagreement;
    const auto askDriver = [&](const gpu::Shader& shader, const std::string& where) {
        const Words got = runOnDriver(shader, input);
        if (disagreement.isEmpty()) {
            disagreement = faultOf([&] { expectWords(got, expected, where); });
        }
    };
    askDriver(gpu::Shader(module->words()), "driver, the original");
    for (const std::string passes : passLists) {
        const ir::Module ir = translateChecked(module, passes).ir;
        expectWords(interpret(ir, input), expected, "interpreter, passes " + passes);
        expectWords(interpret(withMoves(ir), input), expected, "interpreter on moves, passes " + passes);
        askDriver(gpu::buildFrom(ir, {}).shader, "driver, passes " + passes);
    }
    return disagreement;
}

std::uint32_t numberFromEnvironment(const char* name, std::uint32_t otherwise) {
    return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
}

} // namespace

class HardCasesTest : public QObject {
    Q_OBJECT

private slots:
    void everyPhaseGivesTheExpectedWords_data() {
        QTest::addColumn<QString>("name");
        const QStringList names = QDir(phiscope::test::sourcePath("tests/cases")).entryList({"*.spvasm"});
        QVERIFY(!names.isEmpty());
        for (const QString& name : names) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void everyPhaseGivesTheExpectedWords() {
        QFETCH(QString, name);
        const HardCase hard(name);
        QVERIFY(!spirv::validate(*hard.module));
        const auto check = [&](const char* passes) {
            const Translation translation = translateChecked(hard.module, passes, true);
            for (const trace::Phase* phase : gpu::runnablePhases(translation.history)) {
                const ir::Module ir = translation.irAt(phase->last);
                expectWords(interpret(ir, hard.input), hard.expected, "after " + phase->name);
                expectWords(interpret(withMoves(ir), hard.input), hard.expected, "moves after " + phase->name);
            }
        };
        for (const char* passes : {"promote,dce", "all", "full", "fold,cse,inline,dce,promote,fold"}) {
            QCOMPARE(faultOf([&] { check(passes); }), QString());
        }
    }

    void theMovesMeetTheirHardCases_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("problem");
        QTest::newRow("swap") << "phi-swap-in-loop.spvasm" << "swap";
        QTest::newRow("swap of leaves") << "phi-nested-aggregate-swap.spvasm" << "swap";
        QTest::newRow("lost copy") << "phi-read-after-do-while.spvasm" << "lost copy";
    }

    void theMovesMeetTheirHardCases() {
        QFETCH(QString, name);
        QFETCH(QString, problem);
        QVERIFY(shapesOf(translateChecked(HardCase(name).module, "none")).contains(problem.toStdString()));
    }
};

class RandomShadersTest : public QObject {
    Q_OBJECT

    static constexpr std::uint32_t quickSeeds = 40;

private slots:
    void aSeedGivesOneShader() {
        QVERIFY(phiscope::test::randomShader(7) == phiscope::test::randomShader(7));
        QVERIFY(phiscope::test::randomShader(7) != phiscope::test::randomShader(8));
    }

    void theQuickSeedsHaveEveryShape() {
        Shapes found;
        for (std::uint32_t seed = 0; seed < quickSeeds; ++seed) {
            found.merge(shapesOf(translateChecked(randomModule(seed), "promote,dce")));
        }
        Shapes missing{"phi of OpTypeStruct",
                       "phi of OpTypeVector",
                       "phi of OpTypeBool",
                       "value that outlives its construct",
                       "pointer that outlives its construct",
                       "odd block order",
                       "unreachable block",
                       "loop of one block",
                       "swap",
                       "lost copy"};
        using enum cf::BranchKind;
        for (const auto kind : {IfBreak, SwitchBreak, Fallthrough, LoopBreak, Continue, BackEdge, Return}) {
            missing.emplace(cf::nameOf(kind));
        }
        std::erase_if(missing, [&](const std::string& shape) { return found.contains(shape); });
        QVERIFY2(missing.empty(), fmt::format("{}", fmt::join(missing, ", ")).c_str());
    }

    void driverAndInterpreterAgree_data() {
        QTest::addColumn<std::uint32_t>("seed");
        const std::uint32_t first = numberFromEnvironment("PHISCOPE_FIRST_SEED", 0);
        for (std::uint32_t count = 0; count < numberFromEnvironment("PHISCOPE_SEEDS", quickSeeds); ++count) {
            QTest::addRow("%u", first + count) << first + count;
        }
    }

    void driverAndInterpreterAgree() {
        QFETCH(std::uint32_t, seed);
        QString disagreement;
        const QString ownFault = faultOf([&] { disagreement = checkSeed(seed); });
        if (ownFault.isEmpty() && !disagreement.isEmpty() && driverMiscompilesPhis()) {
            QSKIP("the driver disagrees, but it also gets shaders with known answers wrong");
        }
        if (const QString fault = ownFault.isEmpty() ? disagreement : ownFault; !fault.isEmpty()) {
            QFile file(QDir::temp().filePath(QString("phiscope-seed-%1.spvasm").arg(seed)));
            QVERIFY(file.open(QFile::WriteOnly) && file.write(phiscope::test::randomShader(seed).c_str()) > 0);
            QFAIL(qPrintable(file.fileName() + ": " + fault));
        }
    }
};

PHISCOPE_TEST_SUITE(HardCasesTest)
PHISCOPE_TEST_SUITE(RandomShadersTest)

} // namespace phiscope::eval::test

#include "meaning_test.moc"
