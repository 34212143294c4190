#include "core/analysis/liveness.h"

#include "core/analysis/weighted_liveness.h"
#include "core/base/reserve.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <queue>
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

/// Follows values back from their uses to their definitions, 64 at a time, each a bit of a mask. It keeps only sums, so
/// memory stays linear.
class LivenessFinder {
public:
    LivenessFinder(const ir::Module& module, const ir::Cfg& cfg, Liveness& result, const Weights* weights = nullptr)
        : module_(module), cfg_(cfg), result_(result), weights_(weights), blocks_(cfg.blocks().size()) {}

    void run(const ir::Uses& uses) {
        for (auto rest = uses.all(); !rest.empty();) {
            const auto others =
                std::ranges::find_if(rest, [&](const ir::Use& use) { return use.value != rest[0].value; });
            batch_.push_back({{rest.begin(), others}});
            rest = {others, rest.end()};
            if (batch_.size() == std::numeric_limits<Mask>::digits || rest.empty()) {
                traceBatch();
            }
        }
        for (Block block = 0; block < blocks_.size(); ++block) {
            sumUp(block);
        }
    }

private:
    using Mask = std::uint64_t;

    struct Facts {
        /// Of the batch: the values that it defines, and those that are live at its start and at its end.
        Mask defined = 0;
        Mask liveIn = 0;
        Mask liveOut = 0;
        bool isTouched = false;
        bool isPending = false;
        /// The value that was last found dying inside it.
        ValueId dying;
        std::uint32_t registersOut = 0;
    };

    struct Traced {
        std::span<const ir::Use> uses;
        Block lastLive = 0;
    };

    std::uint32_t sizeOf(ValueId value) const {
        return weights_ != nullptr ? weights_->ofValue[value.index] : result_.sizes_[module_[value].type.index];
    }
    bool isAtEnd(const ir::Use& use) const { return !use.user || module_[use.user].op == ir::Op::Phi; }

    Facts& touch(Block block) {
        if (!std::exchange(blocks_[block].isTouched, true)) {
            touched_.push_back(block);
        }
        return blocks_[block];
    }

    void makeLiveIn(Block block, Mask values) {
        Facts& facts = touch(block);
        const Mask added = values & ~facts.defined & ~facts.liveIn;
        facts.liveIn |= added;
        if (added != 0 && !std::exchange(facts.isPending, true)) {
            pending_.push(block);
        }
    }

    void makeLiveOut(Block block, Mask values) {
        blocks_[block].liveOut |= values;
        makeLiveIn(block, values);
    }

    void traceBatch() {
        // By each binary digit of a size, the values that have it.
        std::vector<Mask> digits;
        for (std::size_t at = 0; at < batch_.size(); ++at) {
            const Mask bit = Mask{1} << at;
            const ValueId value = batch_[at].uses[0].value;
            for (std::uint32_t size = sizeOf(value), digit = 0; size != 0; size /= 2, ++digit) {
                digits.resize(std::max<std::size_t>(digits.size(), digit + 1));
                digits[digit] |= size % 2 == 1 ? bit : 0;
            }
            if (const NodeId home = module_[value].block) {
                touch(cfg_.numberOf(home)).defined |= bit;
            }
            for (const ir::Use& use : batch_[at].uses) {
                const Block block = cfg_.numberOf(use.block);
                batch_[at].lastLive = std::max(batch_[at].lastLive, block);
                isAtEnd(use) ? makeLiveOut(block, bit) : makeLiveIn(block, bit);
            }
        }
        spread();
        for (std::size_t at = 0; at < batch_.size(); ++at) {
            findDeaths(batch_[at], Mask{1} << at);
        }
        for (const Block block : touched_) {
            std::uint32_t registers = blocks_[block].registersOut;
            for (std::size_t digit = 0; digit < digits.size(); ++digit) {
                registers += static_cast<std::uint32_t>(std::popcount(blocks_[block].liveOut & digits[digit])) << digit;
            }
            blocks_[block] = {.registersOut = registers};
        }
        touched_.clear();
        batch_.clear();
    }

    /// The last block goes first, so that only a loop makes a block come up again.
    void spread() {
        while (!pending_.empty()) {
            const Block block = pending_.top();
            pending_.pop();
            blocks_[block].isPending = false;
            for (const Block predecessor : cfg_.graph().predecessors(block)) {
                const Mask added = blocks_[block].liveIn & ~blocks_[predecessor].liveOut;
                for (Mask rest = predecessor > block ? added : 0; rest != 0; rest &= rest - 1) {
                    Block& last = batch_[static_cast<std::size_t>(std::countr_zero(rest))].lastLive;
                    last = std::max(last, predecessor);
                }
                makeLiveOut(predecessor, added);
            }
        }
    }

    void findDeaths(const Traced& traced, Mask bit) {
        const ValueId value = traced.uses[0].value;
        Liveness::RangeEnd& end = result_.values_[value.index].end;
        end.block = cfg_.blocks()[traced.lastLive];
        for (const ir::Use& use : traced.uses | std::views::reverse) {
            Facts& facts = blocks_[cfg_.numberOf(use.block)];
            if ((facts.liveOut & bit) == 0 && std::exchange(facts.dying, value) != value) {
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
            facts.pressure += weights_ != nullptr ? weights_->extraAfter[value.index] : 0;
            live = live + dying - (facts.end.block ? sizeOf(value) : 0);
        }
        const std::uint32_t index = cfg_.blocks()[block].index;
        result_.blocks_[index] = live + (weights_ != nullptr ? weights_->extraAtStart[index] : 0);
    }

    const ir::Module& module_;
    const ir::Cfg& cfg_;
    Liveness& result_;
    const Weights* weights_;
    std::vector<Facts> blocks_;
    std::vector<Traced> batch_;
    std::vector<Block> touched_;
    std::priority_queue<Block> pending_;
};

Liveness Liveness::ofNothing(const ir::Module& module) {
    Liveness blank;
    reserveTable(blank.values_, module.valueCount());
    blank.values_.resize(module.valueCount());
    blank.blocks_.resize(module.nodeCount());
    for (ir::TypeId type(0); type.index < module.types.size(); ++type.index) {
        blank.sizes_.push_back(registersFor(module.types, type));
    }
    return blank;
}

void Liveness::add(const ir::Module& module, const ir::Cfg& cfg, const ir::Uses& uses) {
    LivenessFinder(module, cfg, *this).run(uses);
}

void addWeighted(Liveness& liveness, const ir::Module& module, const ir::Cfg& cfg, const ir::Uses& uses,
                 const Weights& weights) {
    LivenessFinder(module, cfg, liveness, &weights).run(uses);
}

Liveness::Liveness(const ir::Module& module) : Liveness(ofNothing(module)) {
    for (const NodeId function : module.children(ir::Module::root())) {
        const ir::Cfg cfg(module, function);
        add(module, cfg, ir::Uses(module, cfg));
    }
}

} // namespace phiscope::analysis
