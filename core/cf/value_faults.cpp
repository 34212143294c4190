// Phis whose parents are not their block's predecessors, and uses that their definition does not dominate.

#include "core/cf/fault_survey.h"
#include "core/spirv/debug_info.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace phiscope::cf {
namespace {

using spirv::BlockId;
using spirv::InstructionId;

class PhiCheck {
public:
    PhiCheck(FaultSurvey& survey, BlockId block, InstructionId phi)
        : survey_(survey), module_(survey.module), block_(block), phi_(phi), predecessors_(survey.predecessors(block)) {
    }

    void run() {
        std::set<BlockId> named;
        const auto operands = module_[phi_].operands();
        for (std::size_t at = 1; at < operands.size(); at += 2) {
            const BlockId parent = module_.blockLabelled(operands[at]);
            if (!std::ranges::binary_search(predecessors_, parent) || !named.insert(parent).second) {
                surplus_.push_back(at);
            }
        }
        std::ranges::set_difference(predecessors_, named, std::back_inserter(missing_));
        for (const std::size_t at : surplus_) {
            const bool isDoubled = named.contains(module_.blockLabelled(operands[at]));
            survey_.report(isDoubled ? FaultKind::DoubledPhiParent : FaultKind::WrongPhiParent, phi_,
                           [&](Fault& fault) { describeSurplus(fault, at); });
        }
        if (!missing_.empty() && !isMisnamed()) {
            survey_.report(FaultKind::MissingPhiParent, phi_, [&](Fault& fault) { describeMissing(fault); });
        }
    }

private:
    /// One parent too many and one too few are a single slip.
    bool isMisnamed() const { return surplus_.size() == 1 && missing_.size() == 1; }
    ValueName name() const { return {module_[phi_].result()}; }
    FaultEdge missingEdge(BlockId from) const {
        return {from, block_, true, "no value for " + survey_.listing.idName(name().id)};
    }

    void describeSurplus(Fault& fault, std::size_t at) const {
        const spirv::Id label = module_[phi_].operand(at);
        const BlockId parent = module_.blockLabelled(label);
        const bool isDoubled = fault.kind == FaultKind::DoubledPhiParent;
        Explainer say(survey_, fault);
        say << "The phi " << name() << " names ";
        if (!parent || module_[parent].function != survey_.function) {
            say << ValueName{label} << " as a parent, which is not a block of this function.";
        } else {
            say << parent;
            if (isDoubled) {
                say << " twice, so it is not clear which value arrives from there.";
            } else {
                say << " as a parent, but " << parent << " does not branch to " << block_ << ".";
            }
            fault.edges.push_back({parent, block_, isDoubled, isDoubled ? "named twice" : "named, but no edge"});
        }
        say << " It must name each predecessor of " << block_ << " once: " << predecessors_ << ".";
        std::vector<std::string> operands = survey_.operandsOf(phi_);
        if (isMisnamed()) {
            say << " " << missing_[0] << " is the one left out.";
            fault.edges.push_back(missingEdge(missing_[0]));
            operands[at] = survey_.nameOf(missing_[0]);
        } else {
            const auto pair = operands.begin() + static_cast<std::ptrdiff_t>(at) - 1;
            operands.erase(pair, pair + 2);
        }
        if (!operands.empty()) {
            fault.repair = {survey_.withOperands(phi_, operands)};
        }
    }

    void describeMissing(Fault& fault) const {
        Explainer(survey_, fault) << "The phi " << name() << " has no value for " << missing_ << ", which "
                                  << (missing_.size() == 1 ? "branches" : "branch") << " to " << block_
                                  << ". It must name each predecessor once, even one that no run comes from.";
        const std::string undefined = survey_.freshName("undef_for", name().id);
        std::vector<std::string> operands = survey_.operandsOf(phi_);
        for (const BlockId from : missing_) {
            fault.edges.push_back(missingEdge(from));
            operands.insert(operands.end(), {undefined, survey_.nameOf(from)});
        }
        fault.repair = {survey_.undefined(undefined, module_[phi_].type()), survey_.withOperands(phi_, operands)};
    }

    FaultSurvey& survey_;
    const spirv::Module& module_;
    BlockId block_;
    InstructionId phi_;
    std::span<const BlockId> predecessors_;
    /// The positions of the parents that are wrong or doubled.
    std::vector<std::size_t> surplus_;
    std::vector<BlockId> missing_;
};

/// A phi uses a value at the end of the parent that it comes from.
struct PlacedUse {
    InstructionId user;
    std::size_t operand;
    BlockId block;
    InstructionId definition;
    BlockId home;
};

/// The last join above a use at which the definition arrives on some edges and not on others.
BlockId joinThatLoses(const FaultSurvey& survey, const PlacedUse& use) {
    for (auto at = survey.numberIn(survey.flow, use.block); at != 0; at = survey.flow.graph.immediateDominator(at)) {
        const BlockId join = survey.flow.blocks[at];
        if (join && std::ranges::any_of(survey.predecessors(join),
                                        [&](BlockId from) { return survey.dominates(survey.flow, use.home, from); })) {
            return join;
        }
    }
    return {};
}

void describeBypass(const FaultSurvey& survey, Fault& fault, const PlacedUse& use) {
    const spirv::Module& module = survey.module;
    const spirv::Instruction& definition = module[use.definition];
    const std::string name = survey.listing.idName(definition.result());
    Explainer say(survey, fault);
    say << ValueName{definition.result()} << " is defined in " << use.home << " and used "
        << (module[use.user].opcode() == spv::Op::OpPhi ? "on the way out of " : "in ") << use.block
        << ", but a run can get there without passing " << use.home;
    fault.edges.push_back({use.home, use.block, false, name + " is used here"});
    const BlockId join = joinThatLoses(survey, use);
    if (!join) {
        say << ", so the definition does not dominate the use.";
        return;
    }
    const std::string phi = survey.freshName("phi_of", definition.result());
    const std::string undefined = survey.freshName("undef_for", definition.result());
    std::string line = fmt::format("{} = OpPhi {}", phi, survey.listing.idName(definition.type()));
    std::vector<BlockId> bypasses;
    for (const BlockId from : survey.predecessors(join)) {
        const bool hasValue = survey.dominates(survey.flow, use.home, from);
        line += fmt::format(" {} {}", hasValue ? name : undefined, survey.nameOf(from));
        if (!hasValue) {
            bypasses.push_back(from);
            fault.edges.push_back({from, join, true, "no " + name + " this way"});
        }
    }
    say << ": through " << bypasses << " into " << join << ". The definition does not dominate the use, so " << join
        << " needs a phi.";
    std::vector<std::string> operands = survey.operandsOf(use.user);
    if (module[use.user].opcode() == spv::Op::OpPhi) {
        operands[use.operand] = phi;
    } else {
        std::ranges::replace(operands, name, phi);
    }
    fault.repair = {survey.undefined(undefined, definition.type()),
                    {InstructionId(module[join].first.index + 1), false, {line}},
                    survey.withOperands(use.user, operands)};
}

void describeLateDefinition(const FaultSurvey& survey, Fault& fault, const PlacedUse& use) {
    const spirv::Module& module = survey.module;
    const spirv::Instruction& definition = module[use.definition];
    Explainer(survey, fault) << ValueName{definition.result()} << " is used in " << use.block
                             << fmt::format(" before line {} defines it.", module.lineOf(use.definition));
    bool canMove = use.definition != use.user && definition.opcode() != spv::Op::OpLoad;
    for (std::size_t at = 0; at < definition.operands().size(); ++at) {
        const InstructionId needed = module.definition(definition.operand(at));
        canMove = canMove && (definition.operandKinds()[at] != spirv::WordKind::Id || needed < use.user ||
                              module.blockOf(needed) != use.block);
    }
    if (canMove) {
        fault.repair = {{use.user, false, {survey.listing.line(use.definition).text()}}, {use.definition, true, {}}};
    }
}

void checkUses(FaultSurvey& survey, BlockId block, InstructionId user) {
    const spirv::Module& module = survey.module;
    const spirv::Instruction& instruction = module[user];
    const bool isPhi = instruction.opcode() == spv::Op::OpPhi;
    const auto operands = instruction.operands();
    spirv::Id reported = 0;
    for (std::size_t at = 0; at < operands.size(); ++at) {
        const bool isId = instruction.operandKinds()[at] == spirv::WordKind::Id;
        const InstructionId definition = isId ? module.definition(operands[at]) : InstructionId();
        const BlockId home = definition && module[definition].type() != 0 ? module.blockOf(definition) : BlockId();
        const BlockId where = isPhi ? module.blockLabelled(instruction.operand(at + 1)) : block;
        if (!home || !where || module[where].function != survey.function || !survey.isReachable(where) ||
            (!isPhi && operands[at] == reported)) {
            continue;
        }
        const PlacedUse use{user, at, where, definition, home};
        const bool isForeign = module[home].function != survey.function;
        if (isForeign || (home == where ? !isPhi && definition >= user : !survey.dominates(survey.flow, home, where))) {
            reported = operands[at];
            survey.report(FaultKind::UndominatedUse, user, [&](Fault& fault) {
                if (isForeign) {
                    Explainer(survey, fault) << ValueName{operands[at]} << " is defined in another function, "
                                             << ValueName{module[module[home].function].id} << ".";
                } else if (home == where) {
                    describeLateDefinition(survey, fault, use);
                } else {
                    describeBypass(survey, fault, use);
                }
            });
        }
    }
}

} // namespace

void findValueFaults(FaultSurvey& survey) {
    const spirv::Module& module = survey.module;
    for (const BlockId block : survey.blocks) {
        for (InstructionId at = module[block].first; at <= module[block].terminator && !survey.isFull(); ++at.index) {
            if (module[at].opcode() == spv::Op::OpPhi) {
                PhiCheck(survey, block, at).run();
            }
            if (survey.isReachable(block) && !spirv::isDebugInfo(module, module[at])) {
                checkUses(survey, block, at);
            }
        }
    }
}

} // namespace phiscope::cf
