#include "core/ir/effects.h"
#include "core/ir/printer.h"
#include "core/ir/subgroup.h"
#include "core/spirv/assemble.h"
#include "tests/core/eval/runs.h"
#include "tests/core/ir/listings.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::ir {

class SubgroupOpsTest : public QObject {
    Q_OBJECT

    static Module translated(const std::string& body, const char* passes = "all") {
        const std::string source = "layout(binding = 0) buffer Data { uint words[4]; float floats[2]; };\n"
                                   "void main() { uint u = words[0]; int i = int(words[1]); float f = floats[0];\n"
                                   "bool b = u > 3; uvec4 m = uvec4(u);\n" +
                                   body + "}";
        return eval::test::translateChecked(test::compiledWithSubgroups(source), passes).ir;
    }

    static std::vector<ValueId> subgroupOpsOf(const Module& module) {
        std::vector<ValueId> found;
        for (const NodeId block : module.blocksIn(Module::root())) {
            for (const ValueId value : module.instructions(block)) {
                if (isSubgroupOp(module[value].op)) {
                    found.push_back(value);
                }
            }
        }
        return found;
    }

private slots:
    void eachIsTranslatedPrintedAndEmitted_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("opcode");
        QTest::addColumn<QString>("result");
        const auto row = [](const char* call, const char* text, const char* opcode, const char* result) {
            QTest::newRow(call) << text << opcode << result;
        };
        row("subgroupElect()", "subgroup_elect", "Elect", "varying");
        row("subgroupAll(b)", "subgroup_all b.1", "All", "uniform");
        row("subgroupAny(b)", "subgroup_any b.1", "Any", "uniform");
        row("subgroupAllEqual(f)", "subgroup_all_equal f.1", "AllEqual", "uniform");
        row("subgroupBroadcast(u, 2)", "subgroup_broadcast u.1, 2", "Broadcast", "uniform");
        row("subgroupBroadcastFirst(f)", "subgroup_broadcast_first f.1", "BroadcastFirst", "uniform");
        row("subgroupBallot(b).x", "subgroup_ballot b.1", "Ballot", "uniform");
        row("subgroupInverseBallot(m)", "subgroup_inverse_ballot m.1", "InverseBallot", "varying");
        row("subgroupBallotBitExtract(m, u)", "subgroup_ballot_bit m.1, u.1", "BallotBitExtract", "as its operands");
        row("subgroupBallotBitCount(m)", "subgroup_ballot_count Reduce, m.1", "BallotBitCount", "as its operands");
        row("subgroupBallotExclusiveBitCount(m)", "subgroup_ballot_count ExclusiveScan, m.1", "BallotBitCount",
            "varying");
        row("subgroupBallotFindLSB(m)", "subgroup_ballot_lsb m.1", "BallotFindLSB", "as its operands");
        row("subgroupBallotFindMSB(m)", "subgroup_ballot_msb m.1", "BallotFindMSB", "as its operands");
        row("subgroupShuffle(f, u)", "subgroup_shuffle f.1, u.1", "Shuffle", "as its operands");
        row("subgroupShuffleXor(f, 1)", "subgroup_shuffle_xor f.1, 1", "ShuffleXor", "as its operands");
        row("subgroupShuffleUp(f, 1)", "subgroup_shuffle_up f.1, 1", "ShuffleUp", "as its operands");
        row("subgroupShuffleDown(f, 1)", "subgroup_shuffle_down f.1, 1", "ShuffleDown", "as its operands");
        row("subgroupAdd(u)", "subgroup_iadd Reduce, u.1", "IAdd", "uniform");
        row("subgroupInclusiveAdd(f)", "subgroup_fadd InclusiveScan, f.1", "FAdd", "varying");
        row("subgroupExclusiveMul(u)", "subgroup_imul ExclusiveScan, u.1", "IMul", "varying");
        row("subgroupClusteredMul(f, 4)", "subgroup_fmul ClusteredReduce, f.1, 4", "FMul", "varying");
        row("subgroupMin(i)", "subgroup_smin Reduce, i.1", "SMin", "uniform");
        row("subgroupMin(u)", "subgroup_umin Reduce, u.1", "UMin", "uniform");
        row("subgroupMin(f)", "subgroup_fmin Reduce, f.1", "FMin", "uniform");
        row("subgroupMax(i)", "subgroup_smax Reduce, i.1", "SMax", "uniform");
        row("subgroupMax(m).y", "subgroup_umax Reduce, m.1", "UMax", "uniform");
        row("subgroupMax(f)", "subgroup_fmax Reduce, f.1", "FMax", "uniform");
        row("subgroupAnd(u)", "subgroup_and Reduce, u.1", "BitwiseAnd", "uniform");
        row("subgroupOr(u)", "subgroup_or Reduce, u.1", "BitwiseOr", "uniform");
        row("subgroupXor(u)", "subgroup_xor Reduce, u.1", "BitwiseXor", "uniform");
        row("subgroupAnd(b)", "subgroup_band Reduce, b.1", "LogicalAnd", "uniform");
        row("subgroupOr(b)", "subgroup_bor Reduce, b.1", "LogicalOr", "uniform");
        row("subgroupXor(b)", "subgroup_bxor Reduce, b.1", "LogicalXor", "uniform");
        row("subgroupQuadBroadcast(f, 3)", "quad_broadcast f.1, 3", "QuadBroadcast", "as its operands");
        row("subgroupQuadSwapVertical(f)", "quad_swap f.1, 1", "QuadSwap", "as its operands");
    }
    void eachIsTranslatedPrintedAndEmitted() {
        QFETCH(QString, text);
        QFETCH(QString, opcode);
        QFETCH(QString, result);
        const Module module = translated(std::string("floats[1] = float(") + QTest::currentDataTag() + ");");
        const std::vector<ValueId> found = subgroupOpsOf(module);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(QString::fromStdString(printInstruction(module, found[0]).text()).section(" = ", 1), text);
        const Effects effects = effectsOf(module, found[0]);
        QVERIFY(effects.convergent && !effects.speculatable && !effects.needsQuad);
        QCOMPARE(effects.uniformResult, result == "uniform");
        QCOMPARE(effects.varyingResult, result == "varying");
        QCOMPARE(test::listingOf(test::emittedValid(module)).count("OpGroupNonUniform" + opcode + " "), 1);
    }

    void thePassesLeaveThemWhereTheyAre() {
        // The second sum has fewer invocations than the first, and that of a constant counts them.
        const Module module = translated("words[2] = subgroupAdd(1u); if (b) words[3] = subgroupAdd(1u);");
        const std::vector<ValueId> found = subgroupOpsOf(module);
        QCOMPARE(found.size(), 2U);
        QCOMPARE(module[module[module[found[1]].block].parent].kind, NodeKind::If);
    }

    void thoseOfExtensionsGoBackToThem() {
        std::string text = test::assemblyWith(R"(
            %all = OpSubgroupAllKHR %bool %p
            %first = OpSubgroupFirstInvocationKHR %uint %x
            %read = OpSubgroupReadInvocationKHR %uint %first %y
            %turned = OpGroupNonUniformRotateKHR %uint %u3 %read %u1 %u4
            %wide = OpGroupNonUniformBroadcastFirst %uint %u2 %turned
            %chosen = OpSelect %uint %all %wide %u0
            OpStore %out %chosen
            OpReturn)");
        text.insert(text.find("OpMemoryModel"), R"(OpCapability SubgroupVoteKHR
            OpCapability SubgroupBallotKHR
            OpCapability GroupNonUniformBallot
            OpCapability GroupNonUniformRotateKHR
            OpExtension "SPV_KHR_subgroup_vote"
            OpExtension "SPV_KHR_shader_ballot"
            OpExtension "SPV_KHR_subgroup_rotate"
            )");
        const Module module =
            eval::test::translateChecked(std::make_shared<spirv::Module>(spirv::assemble(text)), "all").ir;
        const QString ssa = test::textOf(module);
        for (const char* line : {"subgroup_all p", "subgroup_broadcast first, data.m0[1]", "subgroup_rotate read, 1, 4",
                                 // A workgroup's is no subgroup operation.
                                 "carried OpGroupNonUniformBroadcastFirst"}) {
            QVERIFY2(ssa.contains(line), qPrintable(ssa));
        }
        const QString listing = test::listingOf(test::emittedValid(module));
        for (const char* opcode : {"OpSubgroupAllKHR", "OpSubgroupFirstInvocationKHR", "OpSubgroupReadInvocationKHR",
                                   "OpGroupNonUniformRotateKHR"}) {
            QCOMPARE(listing.count(opcode), 1);
        }
    }

    void aScanStartsFromWhatChangesNothing() {
        QCOMPARE(identityOf(Op::SubgroupIAdd, 32), 0U);
        QCOMPARE(identityOf(Op::SubgroupFMul, 16), 0x3C00U);
        QCOMPARE(identityOf(Op::SubgroupSMin, 16), 0x7FFFU);
        QCOMPARE(identityOf(Op::SubgroupSMax, 32), 0x80000000U);
        QCOMPARE(identityOf(Op::SubgroupUMin, 64), UINT64_MAX);
        QCOMPARE(identityOf(Op::SubgroupFMax, 32), 0xFF800000U);
    }
};

PHISCOPE_TEST_SUITE(SubgroupOpsTest)

} // namespace phiscope::ir

#include "subgroup_test.moc"
