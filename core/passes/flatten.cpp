#include "core/passes/block_phis.h"
#include "core/passes/each_function.h"
#include "core/passes/further_passes.h"
#include "core/passes/speculation.h"

#include <fmt/format.h>
#include <map>
#include <ranges>

namespace phiscope::passes {
namespace {

using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::ValueId;

/// How many instructions and selects an if may make every run pay for, unless it is marked Flatten.
constexpr std::size_t mostFlattened = 64;

class Flattening {
public:
    Flattening(ir::Builder& builder, trace::Recorder& recorder)
        : builder_(builder), module_(builder.module()), recorder_(recorder), verdicts_(module_.nodeCount()) {}

    void run(NodeId function) {
        std::vector<NodeId> ifs;
        for (NodeId node = function; node; node = module_.nextInOrder(node, function)) {
            if (module_[node].kind == NodeKind::If) {
                ifs.push_back(node);
            }
        }
        // An if is judged after those in it, and flattened along with them, so that nothing is read or moved twice.
        for (const NodeId construct : ifs | std::views::reverse) {
            verdicts_[construct.index] = judge(construct);
        }
        for (const NodeId construct : ifs) {
            if (!verdicts_[construct.index].obstacle.empty()) {
                tellWhyItStays(construct);
            } else if (module_.isPresent(construct)) {
                flattenNest(construct);
            }
        }
    }

private:
    struct Verdict {
        /// Why it stays, as a clause. Empty if it goes.
        trace::Words obstacle;
        /// The instructions of both arms, and the selects.
        std::size_t cost = 0;
    };

    bool isMarked(NodeId construct, spv::SelectionControlMask mark) const {
        const auto control = module_.control(construct);
        return !control.empty() && (control[0] & static_cast<spirv::Word>(mark)) != 0;
    }

    bool followsIf(NodeId block) const {
        return module_[block].previous && module_[module_[block].previous].kind == NodeKind::If;
    }

    Verdict judge(NodeId construct) const {
        if (isMarked(construct, spv::SelectionControlMask::DontFlatten)) {
            return {{"it is marked DontFlatten"}};
        }
        Verdict verdict;
        for (const ir::Arm arm : {ir::Arm::Then, ir::Arm::Else}) {
            if (const ValueId jump = module_.jumpOf(module_[construct].lastIn(arm))) {
                return {{"one arm ends with ", jump}};
            }
        }
        for (const ir::Arm arm : {ir::Arm::Then, ir::Arm::Else}) {
            for (const NodeId node : module_.children(construct, arm)) {
                Verdict part = judgePart(node);
                if (!part.obstacle.empty()) {
                    return part;
                }
                verdict.cost += part.cost;
            }
        }
        for (const ValueId phi : phisOf(module_, module_[construct].next)) {
            if (const auto reason = whyNotSelected(module_.typeOf(phi))) {
                return {{phi, std::string(*reason)}};
            }
            ++verdict.cost;
        }
        if (verdict.cost > mostFlattened && !isMarked(construct, spv::SelectionControlMask::Flatten)) {
            return {{fmt::format("every run would pay for {} instructions, and the most is {} unless it is marked "
                                 "Flatten",
                                 verdict.cost, mostFlattened)}};
        }
        return verdict;
    }

    Verdict judgePart(NodeId node) const {
        if (module_[node].kind != NodeKind::Block) {
            const bool goes = module_[node].kind == NodeKind::If && verdicts_[node.index].obstacle.empty();
            return goes ? verdicts_[node.index] : Verdict{{"it holds ", node, ", which stays"}};
        }
        Verdict verdict;
        for (const ValueId value : module_.instructions(node)) {
            if (module_[value].op == Op::Phi && followsIf(node)) {
                continue;
            }
            auto reason = whyPinned(module_, value);
            if (!reason) {
                reason = whyNotSpeculated(module_, value);
            }
            if (reason) {
                return {{trace::InFull{value}, " must run only in its arm, because ", std::string(*reason)}};
            }
            ++verdict.cost;
        }
        return verdict;
    }

    static std::optional<std::string_view> whyNotSelected(const ir::Type& type) {
        if (type.kind == ir::TypeKind::Pointer) {
            return " is a pointer, which SPIR-V lets few selects choose";
        }
        if (type.isAggregate()) {
            return " is an aggregate too large to split, which a select would copy whole";
        }
        const bool hasLanes = type.kind == ir::TypeKind::Bool || type.kind == ir::TypeKind::Int ||
                              type.kind == ir::TypeKind::Float || type.kind == ir::TypeKind::Vector;
        if (!hasLanes || type.phiRule != ir::PhiRule::Allowed) {
            return " has a type that no select may choose";
        }
        return std::nullopt;
    }

    void tellWhyItStays(NodeId construct) {
        trace::Words sentence = {"A branch stays for ", construct, ": "};
        const trace::Words& obstacle = verdicts_[construct.index].obstacle;
        sentence.insert(sentence.end(), obstacle.begin(), obstacle.end());
        sentence.emplace_back(".");
        const bool isWritten = module_[construct].from.purpose == ir::Purpose::Written;
        recorder_.narrate(std::move(sentence), isWritten ? trace::Weight::Decision : trace::Weight::Minor,
                          {.construct = module_[construct].from.construct});
    }

    /// All that it holds goes straight to the block in front of it, in program order.
    void flattenNest(NodeId outermost) {
        const NodeId front = module_[outermost].previous;
        for (const NodeId block : module_.blocksIn(outermost)) {
            if (followsIf(block)) {
                replaceBySelects(module_[block].previous, front);
            }
            builder_.moveToEnd(front);
            for (const ValueId value : module_.instructions(block)) {
                builder_.move(value);
            }
        }
        replaceBySelects(outermost, front);
    }

    /// For an if whose arms have been emptied.
    void replaceBySelects(NodeId construct, NodeId front) {
        builder_.moveToEnd(front);
        const std::vector<ValueId> phis = phisOf(module_, module_[construct].next);
        std::map<std::uint32_t, ValueId> conditionForLanes = {{1, module_.condition(construct)}};
        ValueId select;
        for (const ValueId phi : phis) {
            // Before SPIR-V 1.4, a select of vectors needs a condition for each lane.
            const std::uint32_t lanes = module_.target.version < 0x10400 ? module_.types.lanes(module_[phi].type) : 1;
            ValueId& condition = conditionForLanes[lanes];
            if (!condition) {
                builder_.context = {module_[phi].origin};
                condition = builder_.add(Op::Construct, builder_.types().vector(builder_.types().boolean(), lanes),
                                         std::vector(lanes, module_.condition(construct)));
            }
            builder_.inheritFrom(phi);
            select = builder_.infer(Op::Select, {condition, module_.operands(phi)[0], module_.operands(phi)[1]});
            passNameOn(builder_, phi, select);
            builder_.replace(phi, select);
        }
        builder_.remove(construct);
        trace::Words sentence = {"Both arms of ", construct, " are harmless, so they always run, in ", front};
        if (phis.size() == 1) {
            sentence.insert(sentence.end(), {", and its phi becomes ", trace::InFull{select}});
        } else if (phis.size() > 1) {
            sentence.emplace_back(fmt::format(", and its {} phis become selects", phis.size()));
        }
        sentence.emplace_back(".");
        recorder_.narrate(std::move(sentence), trace::Weight::Decision,
                          {.construct = module_[construct].from.construct, .node = front, .value = select});
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;
    /// By the index of an if.
    std::vector<Verdict> verdicts_;
};

} // namespace

void flattenIfs(ir::Builder& builder, trace::Recorder& recorder) {
    Flattening pass(builder, recorder);
    forEachFunction(builder.module(), recorder, [&](NodeId function) { pass.run(function); });
}

} // namespace phiscope::passes
