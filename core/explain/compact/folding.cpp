#include "core/explain/compact/folding.h"

#include "core/explain/compact/calls.h"
#include "core/explain/compact/notation.h"
#include "core/explain/compact/widths.h"
#include "core/ir/cfg.h"
#include "core/ir/effects.h"

#include <algorithm>
#include <span>

namespace phiscope::compact {
namespace {

using ir::Op;
using ir::ValueId;

/// It bounds the printer's recursion.
constexpr std::uint8_t deepestFold = 24;
/// A value that is hardly longer than its name folds even into a line that is full.
constexpr int slightGain = 8;
/// ` = `, or `while ` and ` {`.
constexpr int assignmentWidth = 3;
constexpr int constructWidth = 8;

} // namespace

class Folding::Maker {
public:
    Maker(Folding& made, int columns)
        : made_(made), module_(*made.module_), columns_(columns), widths_(module_), facts_(made.counts_.size()) {}

    void make(std::span<const ir::NodeId> blocks) {
        for (std::size_t at = 0; at < made_.calls_.size(); ++at) {
            absorbPartsOf(Handle<Call>(at));
        }
        for (const ir::NodeId block : blocks) {
            foldBlock(block);
        }
    }

private:
    /// Kinds of memory. No pointer into one reaches the other.
    struct Memory {
        /// Local and private variables, and outputs.
        bool own = false;
        /// Buffers, images and the rest, and which invocations are running.
        bool shared = false;
    };
    /// What is known of a value together with all that has folded into it.
    struct Facts {
        std::int32_t width = 0;
        std::uint8_t depth = 0;
        Memory reads;
        bool canFold = false;
        /// No run can tell whether it was computed.
        bool isHarmless = false;
        /// It only names a part of a named value or of memory that cannot change.
        bool isPath = false;
    };
    struct Candidate {
        ValueId value;
        /// How much longer than its name it is.
        int gain = 0;
    };

    bool isInstruction(ValueId value) const { return static_cast<bool>(made_.positionOf(value)); }
    Facts& factsOf(ValueId value) { return facts_[made_.positionOf(value).index]; }
    Entry& entryOf(ValueId value) { return made_.entries_[made_.positionOf(value).index]; }

    Memory memoryOf(ValueId access) const {
        const Op op = module_[access].op;
        if (op != Op::Load && op != Op::Store) {
            return {.own = ir::info(op).effects.writes, .shared = true};
        }
        const spv::StorageClass storage = module_.typeOf(module_.operands(access)[0]).storage;
        const bool isOwn = storage == spv::StorageClass::Function || storage == spv::StorageClass::Private ||
                           storage == spv::StorageClass::Output;
        return {.own = isOwn || storage == spv::StorageClass::Generic, .shared = !isOwn};
    }

    void absorb(ValueId part, ValueId into) { entryOf(part) = {.user = into, .role = Role::Absorbed}; }

    void absorbPartsOf(Handle<Call> id) {
        const Call& call = made_.calls_[id.index];
        const ValueId last = call.parts.back();
        for (const ValueId part : std::span(call.parts).first(call.parts.size() - 1)) {
            absorb(part, last);
        }
        for (const Argument& argument : call.arguments) {
            std::ranges::for_each(argument.extracts, [&](ValueId extract) { absorb(extract, last); });
        }
        entryOf(last).call = id;
    }

    void foldBlock(ir::NodeId block) {
        for (const ValueId value : module_.instructions(block)) {
            if (module_[value].op == Op::Variable) {
                joinVariables(value);
            } else if (module_[value].op != Op::Phi && made_.hasRow(value)) {
                foldInto(value);
            }
        }
        const ir::NodeId construct = module_[block].next ? module_[block].next : module_[block].parent;
        const ValueId condition = module_.condition(construct);
        if (isInstruction(condition) && ir::blockOfCondition(module_, construct) == block) {
            candidates_.clear();
            chooseAmongCandidates(constructWidth + offer(condition, mayFold(condition)));
            if (!candidates_.empty() || (made_.isFolded(condition) && !entryOf(condition).user)) {
                entryOf(condition).role = Role::Folded;
                entryOf(condition).construct = construct;
            }
        }
    }

    void joinVariables(ValueId variable) {
        int width = widths_.ofName(variable) + static_cast<int>(module_.typeOf(variable).name.size());
        const ValueId previous = module_[variable].previous;
        if (previous && module_[previous].op == Op::Variable && factsOf(previous).width + width <= columns_) {
            width += factsOf(previous).width;
            absorb(previous, variable);
        }
        factsOf(variable).width = width + assignmentWidth;
    }

    /// Into the instruction that the scan has reached.
    bool mayFold(ValueId value) {
        if (!isInstruction(value) || !made_.hasRow(value) || !factsOf(value).canFold) {
            return false;
        }
        const auto isBehind = [&](Position write) { return write && write > made_.positionOf(value); };
        const Memory reads = factsOf(value).reads;
        return !(reads.own && isBehind(lastOwnWrite_)) && !(reads.shared && isBehind(lastSharedWrite_));
    }

    /// Gives its width if it folds where it can.
    int offer(ValueId value, bool folds) {
        if (folds) {
            candidates_.push_back({value, factsOf(value).width - widths_.ofName(value)});
        }
        return folds || made_.isFolded(value) ? factsOf(value).width : widths_.ofName(value);
    }

    /// Leaves the longest out until the line fits, and gives its width then.
    int chooseAmongCandidates(int width) {
        if (width > columns_) {
            std::ranges::stable_sort(candidates_, {}, &Candidate::gain);
        }
        for (; width > columns_ && !candidates_.empty() && candidates_.back().gain > slightGain;
             candidates_.pop_back()) {
            width -= candidates_.back().gain;
        }
        return width;
    }

    /// Whether the columns of a matrix are all that one formula gives, and go nowhere else.
    bool isWholeResult(const Argument& argument) {
        const Call* call = made_.callOf(argument.values.back());
        return call != nullptr && call->results == argument.values &&
               std::ranges::all_of(argument.values, [&](ValueId column) {
                   return made_.counts_.localUsesOf(column) == 1 && !hasAuthorsName(module_, column);
               });
    }

    /// Fills `arguments_` with the values that an instruction's text names.
    void listArguments(ValueId value) {
        arguments_.clear();
        const Call* call = made_.callOf(value);
        if (call == nullptr) {
            const auto operands = module_.operands(value);
            arguments_.assign(operands.begin(), operands.end());
            arguments_.resize(isSwizzle(module_, value) ? 1 : arguments_.size());
            return;
        }
        for (const Argument& argument : call->arguments) {
            if (argument.values.size() > 1 && isWholeResult(argument)) {
                factsOf(argument.values.back()).canFold = factsOf(argument.values.back()).depth < deepestFold;
                arguments_.push_back(argument.values.back());
            } else {
                arguments_.insert(arguments_.end(), argument.values.begin(), argument.values.end());
            }
        }
    }

    bool isPathOrName(ValueId value) { return !isInstruction(value) || factsOf(value).isPath || !mayFold(value); }

    /// What an instruction is, before anything folds into it.
    void describe(ValueId value, const ir::Effects& effects, Facts& facts) {
        const Op op = module_[value].op;
        const auto isFixed = [&](ValueId operand) {
            return module_[operand].flags.global || (isInstruction(operand) && factsOf(operand).isPath);
        };
        if (op == Op::Access) {
            const auto isConstant = [&](ValueId index) { return module_[index].flags.global; };
            facts.isPath = isFixed(arguments_[0]) && std::all_of(arguments_.begin() + 1, arguments_.end(), isConstant);
        } else if (op == Op::Load) {
            facts.isPath = !effects.reads && isFixed(arguments_[0]);
        } else if (made_.callOf(value) == nullptr && (op == Op::Extract || isSwizzle(module_, value))) {
            facts.isPath = isPathOrName(arguments_[0]);
        }
        facts.isHarmless = facts.isPath || effects.speculatable;
        if (effects.reads || effects.convergent) {
            facts.reads = memoryOf(value);
        }
    }

    void foldInto(ValueId value) {
        const Op op = module_[value].op;
        const ir::Effects effects = ir::effectsOf(module_, value);
        const Call* call = made_.callOf(value);
        Facts& facts = factsOf(value);
        listArguments(value);
        describe(value, effects, facts);
        const int uses = made_.counts_.localUsesOf(value).value_or(0);
        const bool canLoseRow = !effects.writes && !effects.declares && !effects.jumps &&
                                (call == nullptr || call->results.size() == 1) && !hasAuthorsName(module_, value);
        // What is written several times may hold nothing that is computed, or it would seem to be computed as often.
        const bool repeats = canLoseRow && uses > 1 && (facts.isPath || op == Op::Access);

        candidates_.clear();
        const int nameWidth = module_.typeOf(value).kind == ir::TypeKind::Void ? 0 : widths_.ofName(value);
        int width = call != nullptr ? widths_.ofOperation(*call) : widths_.ofOperation(value);
        for (std::size_t at = 0; at < arguments_.size(); ++at) {
            const ValueId argument = arguments_[at];
            const bool folds = mayFold(argument) && (!repeats || factsOf(argument).isPath) &&
                               (call != nullptr || !readsAsConditional(op, at) || factsOf(argument).isHarmless);
            width += offer(argument, folds);
        }
        facts.width = chooseAmongCandidates(nameWidth + assignmentWidth + width) - nameWidth - assignmentWidth;
        for (const Candidate& candidate : candidates_) {
            entryOf(candidate.value).role = Role::Folded;
        }
        for (const ValueId argument : arguments_) {
            if (made_.isFolded(argument)) {
                inherit(value, argument);
            }
        }

        const bool isShallow = facts.depth < deepestFold;
        facts.canFold = canLoseRow && uses == 1 && isShallow;
        if (repeats && isShallow && facts.width <= nameWidth + columns_ / 3) {
            entryOf(value).role = Role::Folded;
        }
        if (effects.writes) {
            const Memory written = effects.reads ? Memory{true, true} : memoryOf(value);
            lastOwnWrite_ = written.own ? made_.positionOf(value) : lastOwnWrite_;
            lastSharedWrite_ = written.shared ? made_.positionOf(value) : lastSharedWrite_;
        }
    }

    void inherit(ValueId user, ValueId folded) {
        Entry& entry = entryOf(folded);
        entry.user = entry.user ? entry.user : user;
        const Facts& inner = factsOf(folded);
        Facts& facts = factsOf(user);
        facts.depth = std::max(facts.depth, static_cast<std::uint8_t>(inner.depth + 1));
        facts.reads = {facts.reads.own || inner.reads.own, facts.reads.shared || inner.reads.shared};
        facts.isHarmless = facts.isHarmless && inner.isHarmless;
    }

    Folding& made_;
    const ir::Module& module_;
    const int columns_;
    Widths widths_;
    std::vector<Facts> facts_;
    Position lastOwnWrite_;
    Position lastSharedWrite_;
    // Of the instruction that the scan has reached.
    std::vector<ValueId> arguments_;
    std::vector<Candidate> candidates_;
};

Folding::Folding(const ir::Module& module, ir::NodeId node, int columns)
    : Folding(module, module.blocksIn(node), columns) {}

Folding::Folding(const ir::Module& module, std::span<const ir::NodeId> blocks, int columns)
    : module_(&module), counts_(module, blocks), calls_(findCalls(module, blocks, counts_)), entries_(counts_.size()) {
    Maker(*this, columns).make(blocks);
}

const Call* Folding::callOf(ValueId value) const {
    const Position position = positionOf(value);
    const Handle<Call> call = position ? entries_[position.index].call : Handle<Call>();
    return call ? &calls_[call.index] : nullptr;
}

text::Ref Folding::rowOf(ValueId value) const {
    while (!hasRow(value)) {
        const Entry& entry = entries_[positionOf(value).index];
        if (!entry.user) {
            return entry.construct;
        }
        value = entry.user;
    }
    return value;
}

std::vector<ValueId> Folding::partsOf(ValueId value) const {
    const ir::Module& module = *module_;
    std::vector<ValueId> parts;
    std::vector<ValueId> pending{value};
    const auto follow = [&](ValueId user, ValueId operand) {
        // The order fails only for a module that has moved on to another step, where it keeps this from looping.
        if (isFolded(operand) && positionOf(operand) < positionOf(user)) {
            pending.push_back(operand);
        }
    };
    while (!pending.empty()) {
        const ValueId at = pending.back();
        pending.pop_back();
        parts.push_back(at);
        if (const Call* call = callOf(at)) {
            parts.insert(parts.end(), call->parts.begin(), call->parts.end() - 1);
            for (const Argument& argument : call->arguments) {
                parts.insert(parts.end(), argument.extracts.begin(), argument.extracts.end());
                std::ranges::for_each(argument.values, [&](ValueId each) { follow(at, each); });
            }
        } else if (module[at].op != Op::Variable) {
            for (const ValueId operand : module.operands(at)) {
                follow(at, operand);
            }
        } else if (roleOf(module[at].previous) == Role::Absorbed && module[module[at].previous].op == Op::Variable) {
            pending.push_back(module[at].previous);
        }
    }
    // A path may be written more than once.
    std::sort(parts.begin() + 1, parts.end());
    parts.erase(std::unique(parts.begin() + 1, parts.end()), parts.end());
    return parts;
}

std::vector<ValueId> Folding::partsOf(ir::NodeId construct) const {
    const ValueId condition = module_->condition(construct);
    return isFolded(condition) ? partsOf(condition) : std::vector<ValueId>();
}

} // namespace phiscope::compact
