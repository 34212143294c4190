#include "core/analysis/liveness.h"

#include "core/ir/uses.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace phiscope::analysis {

using ir::NodeId;
using ir::TypeKind;
using ir::ValueId;
using Block = ir::Cfg::Block;

std::uint32_t registersFor(const ir::Types& types, ir::TypeId type) {
    // Far more than any GPU has, and small enough that sums cannot overflow.
    constexpr std::uint64_t most = 4096;
    std::uint64_t total = 0;
    std::vector<std::pair<ir::TypeId, std::uint64_t>> pending{{type, 1}};
    for (std::uint64_t looked = 0; !pending.empty() && total < most && looked < most; ++looked) {
        const auto [id, times] = pending.back();
        pending.pop_back();
        const ir::Type& described = types[id];
        const TypeKind scalar = types.scalarKind(id);
        if (scalar == TypeKind::Bool || scalar == TypeKind::Int || scalar == TypeKind::Float) {
            total += times * types.lanes(id) * (described.width == 64 ? 2 : 1);
        } else if (described.kind == TypeKind::Pointer) {
            total += described.storage == spv::StorageClass::PhysicalStorageBuffer ? 2 * times : 0;
        } else if (described.kind == TypeKind::Matrix || described.kind == TypeKind::Array) {
            pending.emplace_back(described.element, std::min(most, times * std::max(described.count, 1U)));
        }
        for (const ir::TypeId member : described.members) {
            pending.emplace_back(member, times);
        }
    }
    return static_cast<std::uint32_t>(std::min(total, most));
}

/// Follows each value back from its uses to its definition. It keeps only sums, so memory stays linear.
class LivenessFinder {
public:
    LivenessFinder(const ir::Module& module, NodeId function, std::span<const std::uint32_t> sizes, Liveness& result)
        : module_(module), cfg_(module, function), sizes_(sizes), result_(result), blocks_(cfg_.blocks().size()) {}

    void run() {
        const ir::Uses uses(module_, cfg_);
        for (auto rest = uses.all(); !rest.empty();) {
            const auto others =
                std::ranges::find_if(rest, [&](const ir::Use& use) { return use.value != rest[0].value; });
            trace({rest.begin(), others});
            rest = {others, rest.end()};
        }
        for (Block block = 0; block < blocks_.size(); ++block) {
            sumUp(block);
        }
    }

private:
    struct Facts {
        /// The value that was last found live at its start, at its end, and dying inside it.
        ValueId liveIn;
        ValueId liveOut;
        ValueId dying;
        std::uint32_t registersOut = 0;
    };

    std::uint32_t sizeOf(ValueId value) const { return sizes_[module_[value].type.index]; }
    bool isAtEnd(const ir::Use& use) const { return !use.user || module_[use.user].op == ir::Op::Phi; }

    void trace(std::span<const ir::Use> uses) {
        const ValueId value = uses[0].value;
        const Block home = module_[value].block ? cfg_.numberOf(module_[value].block) : cf::FlowGraph::noBlock;
        Block last = 0;
        const auto liveIn = [&](Block block) {
            last = std::max(last, block);
            if (block != home && std::exchange(blocks_[block].liveIn, value) != value) {
                pending_.push_back(block);
            }
        };
        const auto liveOut = [&](Block block) {
            if (std::exchange(blocks_[block].liveOut, value) != value) {
                blocks_[block].registersOut += sizeOf(value);
                liveIn(block);
            }
        };
        for (const ir::Use& use : uses) {
            isAtEnd(use) ? liveOut(cfg_.numberOf(use.block)) : liveIn(cfg_.numberOf(use.block));
        }
        while (!pending_.empty()) {
            const Block block = pending_.back();
            pending_.pop_back();
            std::ranges::for_each(cfg_.graph().predecessors(block), liveOut);
        }
        Liveness::RangeEnd& end = result_.values_[value.index].end;
        end.block = cfg_.blocks()[last];
        for (const ir::Use& use : uses | std::views::reverse) {
            Facts& facts = blocks_[cfg_.numberOf(use.block)];
            if (facts.liveOut != value && std::exchange(facts.dying, value) != value) {
                // Until the block is summed up, an instruction's pressure counts what dies there.
                result_.values_[use.user.index].pressure += sizeOf(value);
                end.lastUser = use.block == end.block ? use.user : end.lastUser;
            }
        }
    }

    void sumUp(Block block) {
        std::uint32_t live = blocks_[block].registersOut;
        for (ValueId value = module_[cfg_.blocks()[block]].lastValue; value; value = module_[value].previous) {
            auto& facts = result_.values_[value.index];
            const std::uint32_t dying = std::exchange(facts.pressure, live);
            live = live + dying - (facts.end.block ? sizeOf(value) : 0);
        }
        result_.blocks_[cfg_.blocks()[block].index] = live;
    }

    const ir::Module& module_;
    ir::Cfg cfg_;
    std::span<const std::uint32_t> sizes_;
    Liveness& result_;
    std::vector<Facts> blocks_;
    std::vector<Block> pending_;
};

Liveness::Liveness(const ir::Module& module) : values_(module.valueCount()), blocks_(module.nodeCount()) {
    std::vector<std::uint32_t> sizes;
    for (ir::TypeId type(0); type.index < module.types.size(); ++type.index) {
        sizes.push_back(registersFor(module.types, type));
    }
    for (const NodeId function : module.children(ir::Module::root())) {
        LivenessFinder(module, function, sizes, *this).run();
    }
}

} // namespace phiscope::analysis
