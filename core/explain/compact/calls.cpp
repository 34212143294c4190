#include "core/explain/compact/calls.h"

#include "core/explain/compact/notation.h"

#include <algorithm>

namespace phiscope::compact {
namespace {

using ir::Op;
using ir::ValueId;

class CallFinder {
public:
    CallFinder(const ir::Module& module, UseCounts& counts) : module_(module), counts_(counts), matcher_(module) {}

    void search(ir::NodeId block) {
        for (ValueId at = module_[block].firstValue; at; at = module_[at].next) {
            std::optional<Call> call = module_[at].flags.expanded ? matcher_.match(at) : std::nullopt;
            if (call && takeFormula(*call)) {
                at = call->parts.back();
                found.push_back(std::move(*call));
            } else if (module_[at].op == Op::Construct && module_.typeOf(at).kind == ir::TypeKind::Vector) {
                takeConstructor(at);
            } else if (module_[at].op == Op::Shuffle && isSwizzle(module_, at)) {
                takeSwizzle(at);
            }
        }
    }

    std::vector<Call> found;

private:
    void addUsesOfOperands(std::span<const ValueId> users, int count) {
        for (const ValueId user : users) {
            for (const ValueId operand : module_.operands(user)) {
                counts_.add(operand, count);
            }
        }
    }

    /// Fails if something else uses one of the values on the way to its results.
    bool takeFormula(Call& call) {
        addUsesOfOperands(call.parts, -1);
        const auto isPrivate = [&](ValueId part) {
            return counts_.localUsesOf(part) == 0 || std::ranges::find(call.results, part) != call.results.end();
        };
        if (!std::ranges::all_of(call.parts, isPrivate)) {
            addUsesOfOperands(call.parts, 1);
            return false;
        }
        for (const Argument& argument : call.arguments) {
            std::ranges::for_each(argument.values, [&](ValueId value) { counts_.add(value, 1); });
        }
        for (Argument& argument : call.arguments) {
            const bool hasColumns = argument.values.size() > 1;
            if (hasColumns && extractsInARow(argument.values) == argument.values.size() && isWhole(argument)) {
                argument = gather(argument.values);
            }
        }
        return true;
    }

    /// Whether extracts are all the columns of one matrix, in order.
    bool isWhole(const Argument& columns) const {
        for (std::size_t at = 0; at < columns.values.size(); ++at) {
            if (module_.literals(columns.values[at])[0] != at) {
                return false;
            }
        }
        return module_[module_.operands(columns.values.front())[0]].type == columns.type;
    }

    /// How many of the first values are each one part of the same whole, and used nowhere else.
    std::size_t extractsInARow(std::span<const ValueId> values) const {
        const auto end = std::ranges::find_if_not(values, [&](ValueId value) {
            return counts_.localUsesOf(value) == 1 && module_[value].op == Op::Extract &&
                   !module_[value].flags.expanded && !hasAuthorsName(module_, value) &&
                   module_.literals(value).size() == 1 && module_.operands(value)[0] == module_.operands(values[0])[0];
        });
        return static_cast<std::size_t>(end - values.begin());
    }

    Argument gather(std::span<const ValueId> extracts) {
        const ValueId whole = module_.operands(extracts.front())[0];
        counts_.add(whole, 1 - static_cast<int>(extracts.size()));
        return {{whole}, module_[whole].type, {extracts.begin(), extracts.end()}};
    }

    /// `vec3(x)` for a lane that is repeated, and `vec4(v.xyz, 1.0)` for lanes that come from one vector.
    void takeConstructor(ValueId value) {
        const std::vector<ValueId> lanes = module_.operands(value).toVector();
        Call call;
        if (lanes.size() == module_.typeOf(value).count && std::ranges::count(lanes, lanes[0]) == std::ssize(lanes)) {
            counts_.add(lanes[0], 1 - static_cast<int>(lanes.size()));
            call.arguments.push_back({{lanes[0]}});
        } else {
            for (std::span rest(lanes); !rest.empty();) {
                const std::size_t run = extractsInARow(rest);
                const auto isLettered = [&](ValueId lane) { return isSwizzle(module_, lane); };
                const bool gathers = run > 1 && std::ranges::all_of(rest.first(run), isLettered);
                call.arguments.push_back(gathers ? gather(rest.first(run)) : Argument{{rest[0]}});
                rest = rest.subspan(gathers ? run : 1);
            }
        }
        if (call.arguments.size() < lanes.size()) {
            call.parts = call.results = {value};
            found.push_back(std::move(call));
        }
    }

    /// Its second vector is not written. That is mostly the first again, and any other must keep its row.
    void takeSwizzle(ValueId shuffle) {
        const auto vectors = module_.operands(shuffle);
        if (vectors[1] == vectors[0]) {
            counts_.add(vectors[1], -1);
        } else {
            counts_.pin(vectors[1]);
        }
    }

    const ir::Module& module_;
    UseCounts& counts_;
    FormulaMatcher matcher_;
};

} // namespace

std::vector<Call> findCalls(const ir::Module& module, std::span<const ir::NodeId> blocks, UseCounts& counts) {
    CallFinder finder(module, counts);
    for (const ir::NodeId block : blocks) {
        finder.search(block);
    }
    return std::move(finder.found);
}

} // namespace phiscope::compact
