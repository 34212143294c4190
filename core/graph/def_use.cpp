#include "core/graph/def_use.h"

namespace phiscope::graph {

DefUse::DefUse(const IrSource& source) : stage_(source.stage), module_(source.stage.all()) {
    const std::vector<ir::NodeId> blocks = module_.blocksIn(source.function);
    findChains(blocks);
    for (const ir::ValueId parameter : module_.functionOf(source.function).parameters) {
        addUnit({.values = {parameter}});
    }
    for (const ir::NodeId block : blocks) {
        addUnits(block, source.folds);
    }
    for (std::uint32_t at = 0; at < units.size(); ++at) {
        std::unordered_set<std::uint32_t> sources;
        for (const ir::ValueId value : units[at].values) {
            addUsesBy(at, value, sources);
        }
        if (const ir::NodeId construct = units[at].construct) {
            addUse(at, stage_.before().condition(construct), construct, sources);
            addUse(at, module_.condition(construct), construct, sources);
        }
        // Following a chain may find another that it starts from.
        for (std::size_t chain = 0; chain < units[at].chains.size(); ++chain) {
            addUsesBy(at, units[at].chains[chain], sources);
        }
    }
}

std::optional<std::uint32_t> DefUse::unitOf(const text::Ref& ref) const {
    const auto found = unitOf_.find(keyOf(ref));
    return found == unitOf_.end() ? std::nullopt : std::optional(found->second);
}

/// A chain folds away if all that uses it is loads and stores through it, or longer chains that do.
void DefUse::findChains(std::span<const ir::NodeId> blocks) {
    constexpr std::uint32_t longestRun = 4;
    std::unordered_set<std::uint32_t> escaping;
    std::unordered_map<std::uint32_t, std::uint32_t> runs;
    for (const ir::NodeId block : blocks) {
        for (const ir::ValueId user : module_.instructions(block)) {
            const ir::Op op = module_[user].op;
            bool isAddress = op == ir::Op::Load || op == ir::Op::Store || op == ir::Op::Access;
            for (const ir::ValueId operand : module_.operands(user)) {
                if (operand && module_[operand].op == ir::Op::Access) {
                    const std::uint32_t run = runs[operand.index];
                    (isAddress && run < longestRun ? chains_ : escaping).insert(operand.index);
                    runs[user.index] = op == ir::Op::Access && run < longestRun ? run + 1 : 0;
                }
                isAddress = false;
            }
        }
    }
    std::erase_if(chains_, [&](std::uint32_t chain) { return escaping.contains(chain); });
}

void DefUse::addUnits(ir::NodeId block, const Folds& folds) {
    for (std::vector<ir::ValueId>& run : runsOf(module_, block)) {
        const ir::Instruction first = module_[run.front()];
        const bool isBareJump = ir::isJump(first.op) && module_.operands(run.front()).empty();
        if (run.size() > 1 && folds.isToggled(first.origin)) {
            for (const ir::ValueId part : run) {
                addUnit({.values = {part}, .formula = first.origin});
            }
        } else if (run.size() > 1 || !(isBareJump || first.op == ir::Op::Variable || chains_.contains(run[0].index))) {
            addUnit({.values = std::move(run)});
        }
    }
    const ir::Node node = module_[block];
    if (node.next && module_[node.next].kind == ir::NodeKind::If) {
        addUnit({.construct = node.next});
    } else if (!node.next && node.arm == ir::Arm::Continue && module_[node.parent].kind == ir::NodeKind::Loop &&
               module_[node.parent].condition) {
        addUnit({.construct = node.parent});
    }
}

void DefUse::addUnit(Unit unit) {
    for (const ir::ValueId value : unit.values) {
        unitOf_.emplace(keyOf(value), units.size());
        chains_.erase(value.index);
    }
    if (unit.construct) {
        unitOf_.emplace(keyOf(unit.construct), units.size());
    }
    units.push_back(std::move(unit));
}

void DefUse::addUsesBy(std::uint32_t unit, ir::ValueId user, std::unordered_set<std::uint32_t>& sources) {
    for (const ir::ValueId operand : module_.operands(user)) {
        addUse(unit, operand, user, sources);
    }
    if (!stage_.changes()) {
        return;
    }
    for (const ir::ValueId original : stage_.before().operands(user)) {
        for (ir::ValueId operand = original; operand && module_[operand].replacement;) {
            addUse(unit, operand, user, sources);
            operand = module_[operand].replacement;
        }
    }
}

void DefUse::addUse(std::uint32_t unit, ir::ValueId value, const text::Ref& user,
                    std::unordered_set<std::uint32_t>& sources) {
    if (!value || !sources.insert(value.index).second) {
        return;
    }
    if (chains_.contains(value.index)) {
        units[unit].chains.push_back(value);
        unitOf_.emplace(keyOf(value), unit);
        return;
    }
    const std::optional<std::uint32_t> from = unitOf(value);
    const bool isInsideFormula = from == unit && units[unit].values.size() > 1;
    if (!from || isInsideFormula || (!units[*from].outputs.empty() && uses[units[*from].outputs.back()].to == unit)) {
        return;
    }
    units[*from].outputs.push_back(static_cast<std::uint32_t>(uses.size()));
    units[unit].inputs.push_back(static_cast<std::uint32_t>(uses.size()));
    uses.push_back({*from, unit, value, user});
}

} // namespace phiscope::graph
