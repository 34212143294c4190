#include "core/ir/uses.h"
#include "core/passes/block_phis.h"
#include "core/passes/copy_trips.h"
#include "core/passes/each_function.h"
#include "core/passes/further_passes.h"
#include "core/passes/loop_trips.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>
#include <unordered_map>
#include <variant>

namespace phiscope::passes {
namespace {

using ir::Arm;
using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::ValueId;

// Sizes count instructions and blocks, and a phi once for each source.
/// What the copies of one loop may come to, and those of one that is marked Unroll.
constexpr std::size_t mostUnrolled = 4'096;
constexpr std::size_t mostUnrolledOnRequest = 65'536;
/// All copies together may come to this, and that many times what the module has.
constexpr std::size_t unrollAllowance = 200'000;
constexpr std::size_t unrollGrowthFactor = 2;
/// A sweep takes loops of which none holds another, and costs the whole function. So this is the deepest nest that
/// goes.
constexpr int mostSweeps = 8;
/// How many conditions of one loop are tried as the one that counts its trips.
constexpr std::size_t mostTests = 8;

std::size_t sizeOfBlock(const ir::Module& module, NodeId block) {
    std::size_t size = 1;
    for (const ValueId value : module.instructions(block)) {
        size += module[value].op == Op::Phi ? module.operands(value).size() : 1;
    }
    return size;
}

/// Decides how the loops of a function, as it is now, can be unrolled.
class UnrollPlanner {
public:
    struct Approved {
        UnrollPlan plan;
        std::size_t size = 0;
    };
    /// Why a loop stays, as a clause.
    using Refusal = trace::Words;

    UnrollPlanner(const ir::Module& module, NodeId function) : module_(module), cfg_(module, function) {
        for (const NodeId block : cfg_.blocks()) {
            sizeBefore_.push_back(sizeBefore_.back() + sizeOfBlock(module, block));
            ir::forEachUse(module, block, [&](const ir::Use& use) { noteUse(use); });
            if (const NodeId next = module[block].next; next && goesRound(module, cfg_, next)) {
                loops_.push_back(next);
            }
        }
    }

    /// In program order.
    std::span<const NodeId> loops() const { return loops_; }
    LoopRange range(NodeId loop) const { return rangeOf(module_, cfg_, loop); }

    std::variant<Approved, Refusal> plan(NodeId loop, std::size_t allowance) const {
        if (isMarked(loop, spv::LoopControlMask::DontUnroll)) {
            return Refusal{"it is marked DontUnroll"};
        }
        const std::size_t cap = isMarked(loop, spv::LoopControlMask::Unroll) ? mostUnrolledOnRequest : mostUnrolled;
        const std::size_t room = std::min(cap, allowance);
        const auto tooLarge = [&] {
            return Refusal{room < cap ? "unrolling has grown the module as far as it may"
                                      : fmt::format("copies of all its trips would come to more than {} instructions "
                                                    "and blocks",
                                                    cap)};
        };
        const std::size_t size = sizeBefore_[range(loop).last + 1] - sizeBefore_[range(loop).first];
        const Count count = countTrips(loop, room / size);
        if (!count.end) {
            return count.isLong ? tooLarge() : Refusal{"its number of trips does not follow from constants"};
        }
        const std::size_t exits = predecessorsOf(module_[loop].next).size();
        UnrollPlan plan{.loop = loop,
                        .end = *count.end,
                        .leavesEarly = exits > 1 || !count.end->isExact,
                        .hasContinue = !continuesOf(loop).empty(),
                        .outliving = outliving(loop)};
        // Each exit of each copy is a source of the phis behind the loop.
        const std::size_t exitSize = exits * (plan.outliving.size() + phisOf(module_, module_[loop].next).size());
        const std::size_t total = (plan.end.rounds + 1) * (size + (plan.leavesEarly ? exitSize : 0));
        if (total > room) {
            return tooLarge();
        }
        const auto misfit = std::ranges::find_if(plan.outliving, [&](ValueId value) { return !canBePhi(value); });
        if (plan.leavesEarly && misfit != plan.outliving.end()) {
            return Refusal{*misfit, " is used behind it, and no phi may choose among its copies"};
        }
        return Approved{std::move(plan), total};
    }

private:
    struct Test {
        LoopEnd end;
        ValueId condition;
    };

    struct Count {
        std::optional<LoopEnd> end;
        /// Some test was known on every trip that there is room for, and never left.
        bool isLong = false;
    };

    void noteUse(const ir::Use& use) {
        const NodeId home = module_[use.value].block;
        if (home && home != use.block) {
            ir::Cfg::Block& last = lastUse_[use.value.index];
            last = std::max(last, cfg_.numberOf(use.block));
        }
    }

    bool isMarked(NodeId loop, spv::LoopControlMask mark) const {
        const auto control = module_.control(loop);
        return !control.empty() && (control[0] & static_cast<spirv::Word>(mark)) != 0;
    }

    std::span<const ir::Cfg::Block> predecessorsOf(NodeId block) const {
        return cfg_.graph().predecessors(cfg_.numberOf(block));
    }

    /// The blocks that end with a continue, in rising order. The end of the body needs no jump to get there.
    std::span<const ir::Cfg::Block> continuesOf(NodeId loop) const {
        const auto all = predecessorsOf(module_[loop].firstIn(Arm::Continue));
        return module_.jumpOf(cfg_.blocks()[all.back()]) ? all : all.first(all.size() - 1);
    }

    bool continuesBetween(NodeId loop, NodeId first, NodeId last) const {
        const auto continues = continuesOf(loop);
        const auto found = std::ranges::lower_bound(continues, cfg_.numberOf(first));
        return found != continues.end() && *found <= cfg_.numberOf(last);
    }

    bool canBePhi(ValueId value) const {
        const ir::Type& type = module_.typeOf(value);
        // A conversion with a rounding mode may only be stored.
        return type.phiRule == ir::PhiRule::Allowed && type.kind != ir::TypeKind::Pointer &&
               !(module_[value].op == Op::FConvert && module_[value].flags.decorated);
    }

    std::vector<ValueId> outliving(NodeId loop) const {
        const ir::Cfg::Block last = range(loop).last;
        std::vector<ValueId> values;
        for (const NodeId block : module_.blocksIn(loop)) {
            for (const ValueId value : module_.instructions(block)) {
                if (const auto use = lastUse_.find(value.index); use != lastUse_.end() && use->second > last) {
                    values.push_back(value);
                }
            }
        }
        return values;
    }

    bool alwaysLeaves(NodeId loop, NodeId construct, Arm arm) const {
        const NodeId last = module_[construct].lastIn(arm);
        const ValueId jump = module_.jumpOf(last);
        return jump && module_[jump].op == Op::Break && !continuesBetween(loop, module_[construct].firstIn(arm), last);
    }

    /// The conditions that every trip tests, and that are enough to leave the loop.
    std::vector<Test> testsOf(NodeId loop) const {
        std::vector<Test> tests;
        for (const NodeId node : module_.children(loop)) {
            if (module_[node].kind != NodeKind::If ||
                continuesBetween(loop, module_[loop].firstIn(Arm::Body), module_[node].previous)) {
                continue;
            }
            for (const Arm arm : {Arm::Then, Arm::Else}) {
                if (tests.size() < mostTests && alwaysLeaves(loop, node, arm)) {
                    tests.push_back({{node, arm == Arm::Then}, module_.condition(node)});
                }
            }
        }
        if (const ValueId condition = module_.condition(loop)) {
            tests.push_back({{loop, module_[loop].exitsWhen}, condition});
        }
        for (std::size_t index = 0; index < tests.size() && tests.size() < mostTests; ++index) {
            Test part = tests[index];
            const ValueId whole = part.condition;
            if (module_[whole].op == (part.end.leavesWhen ? Op::LogicalOr : Op::LogicalAnd)) {
                part.end.isExact = false;
                for (const ValueId operand : module_.operands(whole)) {
                    part.condition = operand;
                    tests.push_back(part);
                }
            }
        }
        return tests;
    }

    /// The test that leaves soonest, in at most `mostCopies` trips.
    Count countTrips(NodeId loop, std::size_t mostCopies) const {
        Count count;
        for (Test test : testsOf(loop)) {
            TripCondition condition(module_, loop, test.condition);
            const std::size_t limit = count.end ? count.end->rounds : mostCopies;
            std::optional<bool> truth = condition.truth();
            for (; truth == !test.end.leavesWhen && test.end.rounds < limit; ++test.end.rounds) {
                condition.goRound();
                truth = condition.truth();
            }
            if (truth && test.end.rounds < limit) {
                count.end = test.end;
            } else if (truth) {
                count.isLong = true;
            }
        }
        return count;
    }

    const ir::Module& module_;
    const ir::Cfg cfg_;
    std::vector<NodeId> loops_;
    /// By the number of a block, the size of those in front of it.
    std::vector<std::size_t> sizeBefore_ = {0};
    /// By the index of a value that is used outside its block, the last block to use it.
    std::unordered_map<std::uint32_t, ir::Cfg::Block> lastUse_;
};

class Unrolling {
public:
    Unrolling(ir::Builder& builder, trace::Recorder& recorder)
        : builder_(builder), module_(builder.module()), recorder_(recorder) {
        for (const NodeId block : module_.blocksIn(ir::Module::root())) {
            allowance_ += unrollGrowthFactor * sizeOfBlock(module_, block);
        }
    }

    /// A loop is judged again after each sweep: those in it have grown, or a copy has made its bounds constant.
    void run(NodeId function) {
        for (int sweep = 0;; ++sweep) {
            const Choice choice = choose(function, sweep < mostSweeps);
            if (choice.plans.empty()) {
                return tellWhatStays(choice);
            }
            std::vector<ssa::PendingPhi> pending;
            for (const UnrollPlan& plan : choice.plans | std::views::reverse) {
                unroll(plan, pending);
            }
            ssa::resolveFunction(builder_, recorder_, function, pending);
        }
    }

private:
    /// Both lists are backwards.
    struct Choice {
        std::vector<UnrollPlan> plans;
        std::vector<std::pair<NodeId, UnrollPlanner::Refusal>> refusals;
    };

    /// Inner loops come first, since they run most often.
    Choice choose(NodeId function, bool hasSweepLeft) {
        const UnrollPlanner planner(module_, function);
        Choice choice;
        for (const NodeId loop : planner.loops() | std::views::reverse) {
            if (!choice.plans.empty() && planner.range(choice.plans.back().loop).first <= planner.range(loop).last) {
                continue;
            }
            auto verdict = planner.plan(loop, allowance_);
            if (auto* refusal = std::get_if<UnrollPlanner::Refusal>(&verdict)) {
                choice.refusals.emplace_back(loop, std::move(*refusal));
            } else if (!hasSweepLeft) {
                choice.refusals.emplace_back(
                    loop, trace::Words{fmt::format("it had to wait for {} other loops in turn, which is as many as "
                                                   "the pass takes",
                                                   mostSweeps)});
            } else {
                auto& approved = std::get<UnrollPlanner::Approved>(verdict);
                allowance_ -= approved.size;
                choice.plans.push_back(std::move(approved.plan));
            }
        }
        return choice;
    }

    void unroll(const UnrollPlan& plan, std::vector<ssa::PendingPhi>& pending) {
        const ir::Node loop = module_[plan.loop];
        const ValueId condition = module_.condition(plan.end.test);
        copyTrips(builder_, recorder_, plan, pending);
        const std::size_t trips = plan.end.rounds + (plan.end.test == plan.loop ? 1 : 0);
        recorder_.narrate({"The loop at ", loop.firstIn(Arm::Body),
                           fmt::format(" makes {}{} trip{}, as its test of ", plan.leavesEarly ? "at most " : "", trips,
                                       trips == 1 ? "" : "s"),
                           condition, " shows from constants alone, so a copy for each takes its place",
                           plan.leavesEarly ? ", in a one-trip loop for its other exits." : "."},
                          trace::Weight::Decision, {.construct = loop.from.construct});
    }

    void tellWhatStays(const Choice& choice) {
        for (const auto& [loop, reason] : choice.refusals | std::views::reverse) {
            trace::Words sentence = {"No copies are made of ", loop, ": "};
            sentence.insert(sentence.end(), reason.begin(), reason.end());
            sentence.emplace_back(".");
            recorder_.narrate(std::move(sentence), trace::Weight::Decision,
                              {.construct = module_[loop].from.construct});
        }
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;
    std::size_t allowance_ = unrollAllowance;
};

} // namespace

void unrollLoops(ir::Builder& builder, trace::Recorder& recorder) {
    Unrolling pass(builder, recorder);
    forEachFunction(builder.module(), recorder, [&](NodeId function) { pass.run(function); });
}

} // namespace phiscope::passes
