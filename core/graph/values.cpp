#include "core/graph/values.h"

#include "core/graph/def_use.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <set>

namespace phiscope::graph {
namespace {

constexpr std::size_t firstNeighbours = 28;
constexpr std::size_t furtherNeighbours = 12;
/// A value with hundreds of users would otherwise fill the neighbourhood by itself.
constexpr std::size_t neighboursOfOne = 5;

using Shown = std::set<std::uint32_t>;

std::vector<std::uint32_t> neighboursOf(const DefUse& flow, std::uint32_t unit) {
    std::vector<std::uint32_t> neighbours;
    for (const std::uint32_t use : flow.units[unit].inputs) {
        neighbours.push_back(flow.uses[use].from);
    }
    for (const std::uint32_t use : flow.units[unit].outputs) {
        neighbours.push_back(flow.uses[use].to);
    }
    return neighbours;
}

void spread(const DefUse& flow, std::uint32_t seed, std::size_t count, Shown& shown) {
    shown.insert(seed);
    std::vector<std::uint32_t> reached{seed};
    for (std::size_t at = 0; at < reached.size(); ++at) {
        const std::size_t limit = std::min(count, reached.size() + (at == 0 ? furtherNeighbours : neighboursOfOne));
        for (const std::uint32_t neighbour : neighboursOf(flow, reached[at])) {
            if (reached.size() < limit && shown.insert(neighbour).second) {
                reached.push_back(neighbour);
            }
        }
    }
}

Shown chooseUnits(const DefUse& flow, const Neighbourhood& neighbourhood) {
    Shown shown;
    if (flow.units.size() <= mostValuesShownWhole) {
        for (std::uint32_t at = 0; at < flow.units.size(); ++at) {
            shown.insert(shown.end(), at);
        }
        return shown;
    }
    spread(flow, flow.unitOf(neighbourhood.centre).value_or(flow.units.size() - 1), firstNeighbours, shown);
    for (const text::Ref& ref : neighbourhood.grown) {
        if (const std::optional<std::uint32_t> unit = flow.unitOf(ref)) {
            spread(flow, *unit, furtherNeighbours, shown);
        }
    }
    return shown;
}

/// The connected parts of what is shown, each in program order, and the largest first.
std::vector<Shown> partsOf(const DefUse& flow, Shown left) {
    std::vector<Shown> parts;
    while (!left.empty()) {
        std::vector<std::uint32_t> reached{left.extract(left.begin()).value()};
        for (std::size_t at = 0; at < reached.size(); ++at) {
            std::ranges::copy_if(neighboursOf(flow, reached[at]), std::back_inserter(reached),
                                 [&](std::uint32_t neighbour) { return left.erase(neighbour) > 0; });
        }
        parts.emplace_back(reached.begin(), reached.end());
    }
    std::ranges::stable_sort(parts, std::greater(), &Shown::size);
    return parts;
}

class ValuesMaker {
public:
    ValuesMaker(const IrSource& source, const Neighbourhood& neighbourhood)
        : source_(source), module_(source.stage.all()), flow_(source), shown_(chooseUnits(flow_, neighbourhood)) {}

    Diagram make() {
        diagram_.isDataFlow = true;
        diagram_.omitted = flow_.units.size() - shown_.size();
        for (const Shown& part : partsOf(flow_, shown_)) {
            const BoxId group = diagram_.add(BoxKind::Group, {});
            for (const std::uint32_t unit : part) {
                addWithStubs(unit, group);
            }
        }
        for (const std::uint32_t unit : shown_) {
            for (const std::uint32_t at : flow_.units[unit].inputs) {
                addEdge(flow_.uses[at]);
            }
        }
        return std::move(diagram_);
    }

private:
    static text::Ref refOf(const DefUse::Unit& unit) {
        return unit.construct ? text::Ref(unit.construct) : text::Ref(unit.values.back());
    }

    BoxId addStub(const DefUse::Unit& unit, BoxId group, bool isInput) {
        const auto count = std::ranges::count_if(isInput ? unit.inputs : unit.outputs, [&](std::uint32_t use) {
            return !shown_.contains(isInput ? flow_.uses[use].from : flow_.uses[use].to);
        });
        if (count == 0) {
            return {};
        }
        const BoxId stub = diagram_.add(BoxKind::More, group, refOf(unit));
        const std::string words = fmt::format("+{} {}{}", count, isInput ? "input" : "use", count == 1 ? "" : "s");
        diagram_.addFixedRow(stub, text::StyledText().add(words, text::Style::Comment));
        return stub;
    }

    void addWithStubs(std::uint32_t at, BoxId group) {
        const DefUse::Unit& unit = flow_.units[at];
        const BoxId above = addStub(unit, group, true);
        const BoxId box = addUnit(unit, group);
        const BoxId below = addStub(unit, group, false);
        boxes_.emplace(at, box);
        for (const auto& [from, to] : {std::pair{above, box}, {box, below}}) {
            if (from && to) {
                diagram_.edges.push_back({.from = from, .to = to, .kind = EdgeKind::Structure, .source = refOf(unit)});
            }
        }
        for (const auto* covered : {&unit.values, &unit.chains}) {
            for (const ir::ValueId value : *covered) {
                diagram_.cover(value, {box, 0});
            }
        }
    }

    /// A load that is named after its path needs no second line to say where it is from.
    bool isPlainInput(ir::ValueId id) const {
        const ir::Instruction value = module_[id];
        return value.op == ir::Op::Parameter ||
               (value.op == ir::Op::Load && value.name && module_.names[value.name].kind == ir::NameKind::Path);
    }

    BoxId addUnit(const DefUse::Unit& unit, BoxId group) {
        const auto boxOf = [&](BoxKind kind, std::vector<Row> rows) {
            const BoxId box = diagram_.add(kind, group, rows.front().ref);
            for (Row& row : rows) {
                addRow(diagram_, source_.stage, box, std::move(row));
            }
            return box;
        };
        if (unit.construct) {
            return boxOf(BoxKind::Effect, {{.kind = RowKind::Construct, .ref = unit.construct}});
        }
        if (unit.values.size() > 1) {
            Row call = formulaRow(source_, unit.values, RowKind::FormulaCall);
            return boxOf(BoxKind::Value,
                         {{.kind = RowKind::Result, .ref = call.ref, .firstPart = call.firstPart}, call});
        }
        const ir::ValueId value = unit.values.front();
        const Row result{.kind = RowKind::Result, .ref = value};
        const Row operation{
            .kind = RowKind::Operation, .ref = value, .fold = unit.formula ? text::Ref(unit.formula) : text::Ref()};
        if (module_.typeOf(value).kind == ir::TypeKind::Void) {
            return boxOf(BoxKind::Effect, {operation});
        }
        return isPlainInput(value) ? boxOf(BoxKind::Input, {result}) : boxOf(BoxKind::Value, {result, operation});
    }

    void addEdge(const DefUse::Use& use) {
        if (shown_.contains(use.from)) {
            diagram_.edges.push_back({.from = boxes_.at(use.from),
                                      .to = boxes_.at(use.to),
                                      .kind = use.to <= use.from ? EdgeKind::Back : EdgeKind::Use,
                                      .source = use.value,
                                      .target = use.user});
        }
    }

    const IrSource& source_;
    const ir::Module& module_;
    const DefUse flow_;
    const Shown shown_;
    Diagram diagram_;
    std::map<std::uint32_t, BoxId> boxes_;
};

} // namespace

Diagram valuesDiagram(const IrSource& source, const Neighbourhood& neighbourhood) {
    return ValuesMaker(source, neighbourhood).make();
}

} // namespace phiscope::graph
