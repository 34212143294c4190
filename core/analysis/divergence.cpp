#include "core/analysis/divergence.h"

#include "core/base/reserve.h"
#include "core/ir/effects.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace phiscope::analysis {
namespace {

using ir::Arm;
using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::ValueId;
using Reason = DivergenceReason;

bool isUniformInput(const ir::Module& module, ValueId pointer) {
    using spv::BuiltIn;
    constexpr std::array uniform = {BuiltIn::NumWorkgroups, BuiltIn::WorkgroupSize, BuiltIn::WorkgroupId,
                                    BuiltIn::SubgroupSize,  BuiltIn::NumSubgroups,  BuiltIn::SubgroupId,
                                    BuiltIn::BaseVertex,    BuiltIn::BaseInstance,  BuiltIn::DrawIndex,
                                    BuiltIn::DeviceIndex,   BuiltIn::LaunchSizeKHR};
    while (module[pointer].op == Op::Access) {
        pointer = module.operands(pointer)[0];
    }
    const std::optional<BuiltIn> builtIn = module.decorations(pointer).builtIn;
    return builtIn && std::ranges::find(uniform, *builtIn) != uniform.end();
}

/// Why an instruction is divergent whatever its operands are.
std::optional<Reason> ownReason(const ir::Module& module, ValueId value) {
    const Op op = module[value].op;
    if (op == Op::Call || op == Op::Carried || op == Op::Parameter) {
        return Reason::Unknown;
    }
    if (op != Op::Load) {
        // A subpass input is read at the fragment's own position.
        const bool readsOwnTexel = op == Op::ImageRead && module.target.declares(spv::Capability::InputAttachment);
        return ir::effectsOf(module, value).varyingResult || readsOwnTexel ? std::optional(Reason::Operation)
                                                                           : std::nullopt;
    }
    const ValueId pointer = module.operands(value)[0];
    switch (module.typeOf(pointer).storage) {
    case spv::StorageClass::Input: return isUniformInput(module, pointer) ? std::nullopt : std::optional(Reason::Input);
    case spv::StorageClass::UniformConstant:
    case spv::StorageClass::Uniform:
    case spv::StorageClass::PushConstant:
    case spv::StorageClass::StorageBuffer:
    case spv::StorageClass::PhysicalStorageBuffer:
    case spv::StorageClass::Workgroup: return std::nullopt;
    default: return Reason::OwnMemory;
    }
}

} // namespace

DivergenceSeed seedInSubgroup(const ir::Module& module, ValueId value) {
    return {ownReason(module, value), ir::effectsOf(module, value).uniformResult};
}

/// Spreads divergence through one function, along uses and from branches to the phis behind them.
class DivergenceFinder {
public:
    DivergenceFinder(const ir::Module& module, const ir::Cfg& cfg, const ir::Uses& uses, Divergence& result)
        : module_(module), cfg_(cfg), uses_(uses), result_(result) {
        for (const ValueId parameter : module.functionOf(cfg.blocks()[0]).parameters) {
            seed(parameter);
        }
    }

    void run() {
        for (const NodeId block : cfg_.blocks()) {
            noteJump(block);
            for (const ValueId value : module_.instructions(block)) {
                seed(value);
            }
        }
        for (const ir::Use& use : uses_.all()) {
            noteEscape(use);
        }
        // In the order of discovery, so that each cause is a shortest explanation.
        for (std::size_t next = 0; next < found_.size(); ++next) { // NOLINT(modernize-loop-convert)
            const auto [value, construct] = found_[next];
            if (construct) {
                spreadFrom(construct);
            }
            for (const ir::Use& use : value ? uses_.of(value) : std::span<const ir::Use>()) {
                mark(use, {Reason::Operand, value});
            }
        }
    }

private:
    struct Facts {
        /// For an if: it holds a break or a continue of the loop around it.
        bool breaks = false;
        bool continues = false;
        /// For a loop: the uses behind it of values from inside.
        std::vector<ir::Use> escapes;
    };

    void seed(ValueId value) {
        const DivergenceSeed own = result_.seeds_(module_, value);
        if (own.isUniform) {
            uniform_.insert(value.index);
        } else if (own.reason) {
            mark(value, {*own.reason});
        }
    }

    void noteJump(NodeId block) {
        const ValueId jump = module_.jumpOf(block);
        if (!jump || (module_[jump].op != Op::Break && module_[jump].op != Op::Continue)) {
            return;
        }
        for (NodeId around = module_[block].parent; module_[around].kind == NodeKind::If;
             around = module_[around].parent) {
            Facts& facts = facts_[around.index];
            if (std::exchange(module_[jump].op == Op::Break ? facts.breaks : facts.continues, true)) {
                return;
            }
        }
    }

    void noteEscape(const ir::Use& use) {
        const NodeId home = module_[use.value].block;
        const NodeId place = use.user ? module_[use.user].block : use.block;
        if (!home || home == place) {
            return;
        }
        for (NodeId loop = module_.innermostLoop(home);
             loop && cfg_.numberOf(module_[loop].next) <= cfg_.numberOf(place); loop = module_.innermostLoop(loop)) {
            if (!module_[loop].isOneTripLoop()) {
                facts_[loop.index].escapes.push_back(use);
            }
        }
    }

    void mark(ValueId value, const DivergenceCause& cause) {
        if (!result_.values_[value.index] && module_.typeOf(value).kind != ir::TypeKind::Void &&
            !uniform_.contains(value.index)) {
            result_.values_[value.index] = cause;
            found_.emplace_back(value, NodeId());
        }
    }

    void mark(NodeId construct, const DivergenceCause& cause) {
        if (!result_.nodes_[construct.index]) {
            result_.nodes_[construct.index] = cause;
            found_.emplace_back(ValueId(), construct);
        }
    }

    void mark(const ir::Use& use, const DivergenceCause& cause) {
        use.user ? mark(use.user, cause) : mark(use.construct, cause);
    }

    void markPhis(NodeId block, NodeId because) {
        for (ValueId phi = module_[block].firstValue; phi && module_[phi].op == Op::Phi; phi = module_[phi].next) {
            mark(phi, {.reason = Reason::Join, .construct = because});
        }
    }

    void spreadFrom(NodeId construct) {
        markPhis(module_[construct].next, construct);
        const Facts& facts = facts_[construct.index];
        for (const ir::Use& use : facts.escapes) {
            mark(use, {Reason::LoopExit, use.value, construct});
        }
        if (!facts.breaks && !facts.continues) {
            return;
        }
        // Invocations that continue miss the breaks further down, so they too leave on trips of their own.
        const NodeId loop = module_.innermostLoop(construct);
        const bool hasEarlyExit = facts.breaks || breaksBehind(loop, construct);
        if (hasEarlyExit) {
            mark(loop, {.reason = Reason::Jump, .construct = construct});
        }
        if (facts.continues) {
            markPhis(module_[loop].firstIn(Arm::Continue), construct);
        }
    }

    /// Whether a loop's body has a break after a construct.
    bool breaksBehind(NodeId loop, NodeId construct) const {
        const auto exits = cfg_.graph().predecessors(cfg_.numberOf(module_[loop].next));
        const auto first = std::ranges::lower_bound(exits, cfg_.numberOf(module_[construct].next));
        return first != exits.end() && *first < cfg_.numberOf(module_[loop].firstIn(Arm::Continue));
    }

    const ir::Module& module_;
    const ir::Cfg& cfg_;
    const ir::Uses& uses_;
    Divergence& result_;
    std::unordered_map<std::uint32_t, Facts> facts_;
    std::unordered_set<std::uint32_t> uniform_;
    std::vector<std::pair<ValueId, NodeId>> found_;
};

Divergence Divergence::ofNothing(const ir::Module& module) {
    Divergence blank;
    reserveTable(blank.values_, module.valueCount());
    blank.values_.resize(module.valueCount());
    blank.nodes_.resize(module.nodeCount());
    return blank;
}

void Divergence::add(const ir::Module& module, const ir::Cfg& cfg, const ir::Uses& uses) {
    if (!cfg.blocks().empty()) {
        DivergenceFinder(module, cfg, uses, *this).run();
    }
}

Divergence::Divergence(const ir::Module& module) : Divergence(module, seedInSubgroup) {}

Divergence::Divergence(const ir::Module& module, Seeds seeds) : Divergence(ofNothing(module)) {
    seeds_ = std::move(seeds);
    for (const NodeId function : module.children(ir::Module::root())) {
        const ir::Cfg cfg(module, function);
        add(module, cfg, ir::Uses(module, cfg));
    }
}

} // namespace phiscope::analysis
