#include "core/analysis/moves.h"

#include "core/ir/printer.h"
#include "core/ir/uses.h"

#include <algorithm>
#include <map>

namespace phiscope::analysis {
namespace {

using ir::NodeId;
using ir::Op;
using ir::ValueId;
using trace::MoveReason;

/// Orders copies so that no register is written while another copy still has to read it (Boissinot et al., 2009).
std::vector<Move> sequence(std::vector<Move> copies) {
    std::ranges::sort(copies, {}, &Move::to);
    const auto writerOf = [&](ValueId target) {
        const auto found = std::ranges::lower_bound(copies, target, {}, &Move::to);
        return found != copies.end() && found->to == target ? static_cast<std::size_t>(found - copies.begin())
                                                            : SIZE_MAX;
    };
    // By copy: how many others still read its target. A copy that is done has none that could.
    constexpr std::size_t done = SIZE_MAX;
    std::vector<std::size_t> readers(copies.size());
    for (const Move& copy : copies) {
        if (const std::size_t writer = writerOf(copy.from); writer != SIZE_MAX) {
            ++readers[writer];
        }
    }
    std::vector<Move> moves;
    // Doing a copy may free the one that writes its source, and so on along a chain.
    const auto doChain = [&](std::size_t at, ValueId saved) {
        while (at != SIZE_MAX && readers[at] == 0) {
            const Move& copy = copies[at];
            readers[at] = done;
            moves.push_back({copy.from == saved ? MoveReason::FromSaved : MoveReason::Plain, copy.to, copy.from});
            at = copy.from == saved ? SIZE_MAX : writerOf(copy.from);
            if (at != SIZE_MAX) {
                --readers[at];
            }
        }
    };
    for (std::size_t at = 0; at < copies.size(); ++at) {
        doChain(at, {});
    }
    // Only circles are left.
    for (std::size_t at = 0; at < copies.size(); ++at) {
        if (readers[at] != done) {
            moves.push_back({MoveReason::SaveForCycle, {}, copies[at].to});
            readers[at] = 0;
            doChain(at, copies[at].to);
        }
    }
    return moves;
}

class MoveWriter {
public:
    MoveWriter(ir::Builder& builder, NodeId function)
        : builder_(builder), module_(builder.module()), function_(function) {}

    void run() {
        const ir::Cfg cfg(module_, function_);
        const std::vector<ParallelCopy> copies = parallelCopies(module_, cfg);
        for (const NodeId block : cfg.blocks()) {
            for (ValueId phi = module_[block].firstValue; phi && module_[phi].op == Op::Phi; phi = module_[phi].next) {
                builder_.moveToStart(cfg.blocks()[0]);
                const ir::TypeId pointer = builder_.types().pointer(spv::StorageClass::Function, module_[phi].type);
                registers_[phi] = builder_.add(Op::Variable, pointer);
                builder_.rename(registers_[phi], ir::NameKind::Pointer,
                                builder_.names().symbol(ir::valueName(module_, phi)));
            }
        }
        const ir::Uses uses(module_, cfg);
        for (const ir::Use& use : uses.all()) {
            if (registers_.contains(use.value) && !registers_.contains(use.user)) {
                ir::moveToUse(builder_, use);
                ir::redirect(builder_, use, read(use.value));
            }
        }
        for (const ParallelCopy& copy : copies) {
            write(copy);
        }
        for (const auto& [phi, variable] : registers_) {
            builder_.remove(phi);
        }
    }

private:
    ValueId read(ValueId value) {
        const auto found = registers_.find(value);
        return found != registers_.end() ? builder_.infer(Op::Load, {found->second}) : value;
    }

    void write(const ParallelCopy& copy) {
        const NodeId loop = module_[copy.from].parent;
        const bool canAlsoGoElsewhere =
            module_[loop].kind == ir::NodeKind::Loop && module_[loop].condition &&
            module_[copy.from].arm == ir::Arm::Continue &&
            (copy.to == module_[loop].next || copy.to == module_[loop].firstIn(ir::Arm::Body));
        builder_.moveToEnd(canAlsoGoElsewhere ? module_[loop].lastIn(ir::Arm::Continue) : copy.from);
        if (canAlsoGoElsewhere) {
            builder_.beginIf(module_.condition(loop));
            if ((copy.to == module_[loop].next) != module_[loop].exitsWhen) {
                builder_.beginSecondArm();
            }
        }
        ValueId saved;
        for (const Move& move : copy.moves) {
            if (move.reason == MoveReason::SaveForCycle) {
                saved = read(move.from);
            } else {
                builder_.infer(Op::Store, {registers_.at(move.to),
                                           move.reason == MoveReason::FromSaved ? saved : read(move.from)});
            }
        }
        if (canAlsoGoElsewhere) {
            builder_.endConstruct();
            builder_.block();
        }
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    NodeId function_;
    std::map<ValueId, ValueId> registers_;
};

} // namespace

std::vector<ParallelCopy> parallelCopies(const ir::Module& module, const ir::Cfg& cfg) {
    std::vector<ParallelCopy> all;
    for (const NodeId block : cfg.blocks()) {
        const ValueId first = module[block].firstValue;
        const std::uint32_t edges = first && module[first].op == Op::Phi ? module.operands(first).size() : 0;
        for (std::uint32_t edge = 0; edge < edges; ++edge) {
            std::vector<Move> copies;
            for (ValueId phi = first; phi && module[phi].op == Op::Phi; phi = module[phi].next) {
                if (const ValueId source = module.operands(phi)[edge];
                    source != phi && module[source].op != Op::Undef) {
                    copies.push_back({.to = phi, .from = source});
                }
            }
            if (!copies.empty()) {
                all.push_back({module.phiPredecessor(first, edge), block, sequence(std::move(copies))});
            }
        }
    }
    return all;
}

void replacePhisByMoves(ir::Builder& builder) {
    builder.context = {};
    for (const NodeId function : builder.module().children(ir::Module::root())) {
        MoveWriter(builder, function).run();
    }
}

} // namespace phiscope::analysis
