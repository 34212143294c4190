#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

namespace phiscope::cf {
namespace {

/// `loop{body{head:plain ...} continue{...}}`: each block by name, with the kinds of its branches.
std::string outline(const Translation& translation, NodeId id) {
    const Node& node = translation.tree[id];
    if (node.kind == NodeKind::Block) {
        std::string text(translation.spirv->name((*translation.spirv)[node.block].label));
        for (std::uint32_t offset = 0; offset < node.branchCount; ++offset) {
            text += fmt::format(":{}", nameOf(translation.tree[BranchId(node.firstBranch.index + offset)].kind));
        }
        return text;
    }
    std::string inside;
    for (const NodeId child : node.children) {
        const bool knowsItsParent = translation.tree[child].parent == id;
        inside += (inside.empty() ? "" : " ") + (knowsItsParent ? outline(translation, child) : "ORPHAN");
    }
    return fmt::format("{}{{{}}}", nameOf(node.kind), inside);
}

} // namespace

class TreeTest : public QObject {
    Q_OBJECT
private slots:
    void nestsBlocksAndClassifiesBranches_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        QTest::newRow("if and else, in odd order")
            << "OpSelectionMerge %end None; OpBranchConditional %p %a %b; %b = OpLabel; OpBranch %end;"
               "%end = OpLabel; OpReturn; %a = OpLabel; OpBranch %end"
            << "function{entry:plain:plain if{then{a:merge} else{b:merge}} end:return}";
        QTest::newRow("a break out of an if")
            << "OpSelectionMerge %end None; OpBranchConditional %p %a %end; %a = OpLabel;"
               "OpBranchConditional %q %end %b; %b = OpLabel; OpBranch %end; %end = OpLabel; OpReturn"
            << "function{entry:plain:merge if{then{a:if-break:plain if{then{} else{}} b:merge} else{}} end:return}";
        QTest::newRow("a loop with a break")
            << "OpBranch %head; %head = OpLabel; OpLoopMerge %end %next None; OpBranchConditional %p %a %end;"
               "%a = OpLabel; OpBranch %next; %next = OpLabel; OpBranch %head; %end = OpLabel; OpReturn"
            << "function{entry:plain loop{body{head:plain:loop break if{then{} else{}} a:continue} "
               "continue{next:back edge}} end:return}";
        QTest::newRow("a loop of one block")
            << "OpBranch %head; %head = OpLabel; OpLoopMerge %end %head None; OpBranchConditional %p %head %end;"
               "%end = OpLabel; OpReturn"
            << "function{entry:plain loop{body{head:back edge:loop break} continue{}} end:return}";
        QTest::newRow("a switch that falls through")
            << "OpSelectionMerge %end None; OpSwitch %x %c 1 %a 2 %b; %a = OpLabel; OpBranch %b;"
               "%b = OpLabel; OpBranch %end; %c = OpLabel; OpUnreachable; %end = OpLabel; OpReturn"
            << "function{entry:plain:plain:plain switch{case{a:fallthrough} case{b:switch break} "
               "case{c:unreachable}} end:return}";
        QTest::newRow("a merge that no run reaches")
            << "OpSelectionMerge %end None; OpBranchConditional %p %a %b; %a = OpLabel; OpReturn;"
               "%b = OpLabel; OpReturn; %end = OpLabel; OpUnreachable"
            << "function{entry:plain:plain if{then{a:return} else{b:return}}}";
    }
    void nestsBlocksAndClassifiesBranches() {
        QFETCH(QString, body);
        const Translation translation = translate(test::moduleWith(body.replace(';', '\n').toStdString()));
        QVERIFY(translation.diagnostics.empty());
        QTEST(QString::fromStdString(outline(translation, translation.tree.functions[0])), "expected");
    }
};

PHISCOPE_TEST_SUITE(TreeTest)

} // namespace phiscope::cf

#include "tree_test.moc"
