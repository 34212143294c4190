#include "core/cf/faults.h"
#include "core/emit/emit.h"
#include "core/spirv/assemble.h"
#include "core/spirv/listing.h"
#include "core/spirv/validate.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>
#include <spirv-tools/libspirv.h>

namespace phiscope::cf {
namespace {

/// One instruction between each pair of semicolons.
test::ModulePointer moduleOfLines(QString lines) {
    return test::moduleWith(lines.replace(';', '\n').toStdString());
}

const char* const diamond = "OpSelectionMerge %join None; OpBranchConditional %p %yes %no;"
                            "%yes = OpLabel; %sum = OpIAdd %uint %x %y; OpBranch %join;"
                            "%no = OpLabel; OpBranch %join; %join = OpLabel;";
const char* const loopStart =
    "OpBranch %head; %head = OpLabel; OpLoopMerge %end %next None; OpBranch %body; %body = OpLabel;";
const char* const loopEnd =
    "%next = OpLabel; %v = OpPhi %uint %x %one %y %two; OpBranchConditional %q %head %end; %end = OpLabel; OpReturn";

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT
private slots:
    void explains_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<int>("kind");
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("line");
        QTest::addColumn<bool>("isRepaired");
        const auto row = [](const char* name, const QString& body, FaultKind kind, const char* words, const char* line,
                            bool isRepaired) {
            QTest::newRow(name) << body << static_cast<int>(kind) << words << line << isRepaired;
        };
        const QString start = diamond;
        row("missing parent", start + "%v = OpPhi %uint %sum %yes; OpReturn", FaultKind::MissingPhiParent,
            "The phi %v has no value for %no, which branches to %join.", "OpPhi", true);
        row("doubled parent", start + "%v = OpPhi %uint %sum %yes %x %no %y %no; OpReturn", FaultKind::DoubledPhiParent,
            "names %no twice", "OpPhi", true);
        row("wrong parent", start + "%v = OpPhi %uint %sum %yes %x %entry; OpReturn", FaultKind::WrongPhiParent,
            "%entry does not branch to %join. It must name each predecessor of %join once: %yes and %no. %no is the "
            "one left out.",
            "OpPhi", true);
        row("undominated use", start + "OpStore %out %sum; OpReturn", FaultKind::UndominatedUse,
            "%sum is defined in %yes and used in %join, but a run can get there without passing %yes: through %no into "
            "%join.",
            "OpStore", true);
        row("undominated source", start + "%v = OpPhi %uint %sum %yes %sum %no; OpReturn", FaultKind::UndominatedUse,
            "used on the way out of %no", "OpPhi", false);
        row("use before definition", "OpStore %out %late; %late = OpIAdd %uint %x %y; OpReturn",
            FaultKind::UndominatedUse, "%late is used in %entry before line", "OpStore", true);
        row("merge is continue target",
            QString(loopStart) +
                "OpSelectionMerge %next None; OpBranchConditional %p %one %two;"
                "%one = OpLabel; OpBranch %next; %two = OpLabel; OpBranch %next;" +
                loopEnd,
            FaultKind::SharedMerge,
            "%next is both this selection's merge and the continue target of the loop at %head.", "OpSelectionMerge",
            true);
        row("no selection merge",
            QString(loopStart) +
                "OpBranchConditional %p %one %two;"
                "%one = OpLabel; OpBranch %next; %two = OpLabel; OpBranch %next;" +
                loopEnd,
            FaultKind::MissingSelectionMerge, "%body branches to %one and %two with no OpSelectionMerge",
            "OpBranchConditional %p", true);
        row("loop header that parts",
            QString("OpBranch %head; %head = OpLabel; OpLoopMerge %end %next None; OpBranchConditional %p %one %two;"
                    "%one = OpLabel; %w = OpPhi %uint %x %head; OpBranch %next; %two = OpLabel; OpBranch %next;") +
                loopEnd,
            FaultKind::MissingSelectionMerge, "Its OpLoopMerge would do only if", "OpBranchConditional %p", true);
        row("no loop merge",
            "OpBranch %head; %head = OpLabel; OpBranchConditional %p %next %end; %next = OpLabel; OpBranch %head;"
            "%end = OpLabel; OpReturn",
            FaultKind::MissingLoopMerge, "%next branches back to %head", "OpBranchConditional", true);
        row("break out of two loops",
            QString(loopStart) +
                "OpLoopMerge %after %again None; OpBranchConditional %p %deep %after;"
                "%deep = OpLabel; OpBranch %end; %again = OpLabel; OpBranch %body; %after = OpLabel; OpBranch %next;"
                "%next = OpLabel; OpBranch %head; %end = OpLabel; OpReturn",
            FaultKind::IllegalExit,
            "%deep branches to %end, the merge of the loop at %head, and so leaves the loop at %body illegally.",
            "OpBranch %end", false);
        row("a jump past the merge",
            "OpSelectionMerge %join None; OpBranchConditional %p %yes %join; %yes = OpLabel; OpBranch %last;"
            "%join = OpLabel; OpStore %out %y; OpBranchConditional %q %last %last; %last = OpLabel; OpReturn",
            FaultKind::IllegalExit, "%yes branches to %last and so leaves the selection at %entry illegally.",
            "OpBranch %last", false);
        row("cases out of order",
            "OpSelectionMerge %end None; OpSwitch %x %end 1 %one 3 %three 2 %two; %one = OpLabel; OpBranch %two;"
            "%two = OpLabel; OpBranch %end; %three = OpLabel; OpBranch %end; %end = OpLabel; OpReturn",
            FaultKind::CaseOrder, "The case at %one falls through into the case at %two", "OpSwitch", true);
        row("two entries",
            "OpBranchConditional %p %left %right; %left = OpLabel; OpBranch %right;"
            "%right = OpLabel; OpBranchConditional %q %left %end; %end = OpLabel; OpReturn",
            FaultKind::SeveralEntries, "%left and %right are on one cycle", "%left = OpLabel", false);
    }

    void explains() {
        QFETCH(QString, body);
        QFETCH(int, kind);
        QFETCH(QString, words);
        QFETCH(QString, line);
        QFETCH(bool, isRepaired);
        const test::ModulePointer module = moduleOfLines(body);
        // Older validators miss some of these faults.
        QVERIFY(spirv::validate(*module) || std::string_view(spvSoftwareVersionString()) < "v2024");
        const spirv::Listing listing(*module);
        const std::vector<Fault> faults = findFaults(*module, listing);
        QCOMPARE(faults.size(), 1U);
        const Fault& fault = faults[0];
        QCOMPARE(static_cast<int>(fault.kind), kind);
        QVERIFY2(QString::fromStdString(fault.explanation.text()).contains(words), fault.explanation.text().c_str());
        const QStringList lines =
            QString::fromStdString(test::assemblyWith(body.replace(';', '\n').toStdString())).split('\n');
        QVERIFY(lines[toDiagnostic(*module, fault).line - 1].contains(line));
        QCOMPARE(!fault.repair.empty(), isRepaired);
        if (isRepaired) {
            const auto remaining = spirv::validate(spirv::assemble(repairedAssembly(*module, listing, fault)));
            QVERIFY2(!remaining, remaining ? remaining->message.c_str() : "");
        }
        if (fault.kind >= FaultKind::IllegalExit) {
            QVERIFY(!spirv::validate(spirv::Module(emitter::toSpirv(translate(module).ir).words)));
        }
    }

    void printsARepairAsADiff() {
        const test::ModulePointer module = moduleOfLines(QString(diamond) + "%v = OpPhi %uint %sum %yes; OpReturn");
        const spirv::Listing listing(*module);
        std::string diff;
        for (const RepairLine& line : repairDiff(listing, findFaults(*module, listing).at(0))) {
            diff += line.mark + line.text + '\n';
        }
        QCOMPARE(diff.c_str(), "+%undef_for_v = OpUndef %uint\n"
                               " %main = OpFunction %void None %signature\n"
                               "-%v = OpPhi %uint %sum %yes\n"
                               "+%v = OpPhi %uint %sum %yes %undef_for_v %no\n");
    }

    void findsNoneInValidModules() {
        for (const QString& name : test::exampleNames()) {
            const test::ModulePointer module = test::example(name);
            QVERIFY2(findFaults(*module, spirv::Listing(*module)).empty(), qPrintable(name));
        }
    }

    void spellsTheValidatorsIdsAsTheListingDoes() {
        const test::ModulePointer module = moduleOfLines("OpReturn");
        const std::string main = std::to_string(module->functions()[0].id);
        QCOMPARE(withListingNames(spirv::Listing(*module),
                                  "Function <id> '" + main + "[%7]'s type and " + main + "[%x]: a[%")
                     .c_str(),
                 "Function %main's type and %main: a[%");
    }
};

PHISCOPE_TEST_SUITE(FaultsTest)

} // namespace phiscope::cf

#include "faults_test.moc"
