#include "core/compare/comparison.h"

#include "core/compare/normal_form.h"
#include "core/compare/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace phiscope::compare {
namespace {

using Modules = std::array<ir::Module, 2>;
using FunctionKeys = std::array<std::vector<std::uint32_t>, 2>;

/// The functions that exist, each after the first that calls it, since a compiler may declare them in any order.
std::vector<std::uint32_t> functionsAsCalled(const ir::Module& module) {
    std::vector<std::uint32_t> order;
    std::vector<bool> isListed(module.functions().size());
    const auto list = [&](ir::NodeId node) {
        if (node && module.isPresent(node) && !isListed[module[node].number]) {
            isListed[module[node].number] = true;
            order.push_back(module[node].number);
        }
    };
    for (const ir::EntryPoint& entry : module.entryPoints) {
        list(entry.function);
    }
    for (std::size_t at = 0; at < order.size(); ++at) {
        for (const ir::NodeId block : module.blocksIn(module.functions()[order[at]].node)) {
            for (const ir::ValueId value : module.instructions(block)) {
                list(module[value].op == ir::Op::Call ? module.calleeOf(value).node : ir::NodeId());
            }
        }
    }
    for (const ir::Function& function : module.functions()) {
        list(function.node);
    }
    return order;
}

/// Counterparts get one number: entry points by stage and name or else by stage, and the others by name or else by
/// order.
FunctionKeys pairFunctions(const Modules& modules) {
    FunctionKeys keys;
    std::array<std::vector<std::uint32_t>, 2> order;
    std::array<std::map<std::uint32_t, const ir::EntryPoint*>, 2> entries;
    for (const Side side : sides) {
        order[side] = functionsAsCalled(modules[side]);
        keys[side].assign(modules[side].functions().size(), none);
        for (const ir::EntryPoint& entry : modules[side].entryPoints) {
            if (entry.function) {
                entries[side].try_emplace(modules[side][entry.function].number, &entry);
            }
        }
    }
    std::vector<bool> isPaired(order[First].size());
    for (const bool byName : {true, false}) {
        const auto role = [&](Side side, std::uint32_t function) {
            const auto entry = entries[side].find(function);
            const std::string& name =
                entry != entries[side].end() ? entry->second->name : modules[side].functions()[function].name;
            return std::pair(entry != entries[side].end() ? entry->second->model : spv::ExecutionModel::Max,
                             byName ? name : std::string());
        };
        std::multimap<std::pair<spv::ExecutionModel, std::string>, std::uint32_t> waiting;
        for (std::uint32_t at = 0; at < order[First].size(); ++at) {
            keys[First][order[First][at]] = at;
            // A function with no name is called by its id.
            if (const auto key = role(First, order[First][at]); !isPaired[at] && !key.second.starts_with('%')) {
                waiting.emplace(key, at);
            }
        }
        for (const std::uint32_t function : order[Second]) {
            const auto key = role(Second, function);
            const auto found = waiting.lower_bound(key);
            if (keys[Second][function] == none && found != waiting.end() && found->first == key) {
                isPaired[keys[Second][function] = found->second] = true;
                waiting.erase(found);
            }
        }
    }
    auto next = static_cast<std::uint32_t>(order[First].size());
    for (const std::uint32_t function : order[Second]) {
        keys[Second][function] = keys[Second][function] == none ? next++ : keys[Second][function];
    }
    return keys;
}

std::array<Digest, 2> digestBoth(const Modules& modules) {
    const FunctionKeys keys = pairFunctions(modules);
    return {digest(modules[First], keys[First]), digest(modules[Second], keys[Second])};
}

bool hasSourceLines(const ir::Module& module) {
    return std::ranges::any_of(module.source().blocks(), [&](const spirv::Block& block) {
        return module.source().sourcePosition(block.terminator).line != 0;
    });
}

/// `2 lines changed, 1 added`
std::string countChanges(std::span<const Line> lines, bool ofInterface) {
    std::vector<std::string> counts;
    for (const auto& [change, word] : {std::pair(Change::Changed, "changed"), std::pair(Change::Moved, "moved"),
                                       std::pair(Change::Removed, "removed"), std::pair(Change::Added, "added")}) {
        const auto count = std::ranges::count_if(lines, [&, kind = change](const Line& line) {
            return line.change == kind && line.isInterface == ofInterface && (kind != Change::Moved || line.has(First));
        });
        if (count > 0) {
            counts.push_back(fmt::format("{}{} {}", count,
                                         !counts.empty() ? ""
                                         : count == 1    ? " line"
                                                         : " lines",
                                         word));
        }
    }
    return fmt::format("{}", fmt::join(counts, ", "));
}

} // namespace

struct Comparison::Parts {
    explicit Parts(Modules both) : modules(std::move(both)) {}

    const Row& row(Side side, std::uint32_t index) const { return digests[side].rows[index]; }
    /// For each row, how many paired rows of control flow, and how many paired fixed rows, come before it.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> positions(Side side) const;
    /// Whether a line is a `} else {` with nothing after it.
    bool isIdleArm(const Line& line) const;

    Modules modules;
    std::array<bool, 2> namesItsSource{hasSourceLines(modules[First]), hasSourceLines(modules[Second])};
    std::array<Digest, 2> digests = digestBoth(modules);
    Matching matching{digests[First], digests[Second]};
    Spelling spelling{modules, digests, matching};
};

std::vector<std::pair<std::uint32_t, std::uint32_t>> Comparison::Parts::positions(Side side) const {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> before;
    std::pair<std::uint32_t, std::uint32_t> passed;
    for (std::uint32_t at = 0; at < digests[side].rows.size(); ++at) {
        before.push_back(passed);
        if (row(side, at).isFixed() && matching.partner(side, at) != none) {
            passed.first += row(side, at).bond == Bond::Control ? 1 : 0;
            ++passed.second;
        }
    }
    return before;
}

bool Comparison::Parts::isIdleArm(const Line& line) const {
    return std::ranges::all_of(sides, [&](Side side) {
        return !line.has(side) || (row(side, line.rows[side]).shown.kind == ir::RowKind::SecondArm &&
                                   modules[side][row(side, line.rows[side]).shown.node].kind == ir::NodeKind::If &&
                                   row(side, line.rows[side] + 1).shown.kind == ir::RowKind::Close);
    });
}

Comparison::Comparison(ir::Module first, ir::Module second)
    : parts_(std::make_unique<Parts>(Modules{inNormalForm(std::move(first)), inNormalForm(std::move(second))})) {
    listInterface();
    listCode();
}

Comparison::~Comparison() = default;

void Comparison::listInterface() {
    const auto& [first, second] = parts_->digests;
    auto a = first.interface.begin();
    auto b = second.interface.begin();
    while (a != first.interface.end() || b != second.interface.end()) {
        const auto order = a == first.interface.end()    ? std::strong_ordering::greater
                           : b == second.interface.end() ? std::strong_ordering::less
                                                         : first.items[*a].position() <=> second.items[*b].position();
        if (std::is_eq(order)) {
            const bool isSame = first.items[*a].detail == second.items[*b].detail;
            lines_.push_back({isSame ? Change::Same : Change::Changed, true, {*a++, *b++}});
        } else {
            lines_.push_back(std::is_lt(order) ? Line{Change::Removed, true, {*a++, none}}
                                               : Line{Change::Added, true, {none, *b++}});
        }
    }
}

void Comparison::listCode() {
    const Matching& matching = parts_->matching;
    const std::array positions{parts_->positions(First), parts_->positions(Second)};
    const auto staysPut = [&](Pair rows) {
        const auto [region, epoch] = positions[First][rows[First]];
        const auto [otherRegion, otherEpoch] = positions[Second][rows[Second]];
        const Bond bond = std::max(parts_->row(First, rows[First]).bond, parts_->row(Second, rows[Second]).bond);
        return bond == Bond::Free || (bond == Bond::Region ? region == otherRegion : epoch == otherEpoch);
    };
    const auto add = [&](Line line) {
        if (!parts_->isIdleArm(line)) {
            lines_.push_back(line);
        }
    };
    // Partners that only changed their order are listed in that of the first side.
    const auto addRow = [&](Side side, std::uint32_t row) {
        Pair rows{matching.partner(side, row), matching.partner(side, row)};
        rows[side] = row;
        const bool isPaired = matching.partner(side, row) != none;
        const bool isSame = isPaired && matching.areSame(rows);
        if (!isPaired || !staysPut(rows)) {
            rows[otherThan(side)] = none;
            add({isSame ? Change::Moved : side == First ? Change::Removed : Change::Added, false, rows});
        } else if (side == First) {
            add({isSame ? Change::Same : Change::Changed, false, rows});
        }
    };
    std::vector<Pair> stops = matching.inOrder();
    stops.push_back(
        {static_cast<std::uint32_t>(positions[First].size()), static_cast<std::uint32_t>(positions[Second].size())});
    Pair next{};
    for (const Pair stop : stops) {
        for (const Side side : sides) {
            for (; next[side] < stop[side]; ++next[side]) {
                addRow(side, next[side]);
            }
            ++next[side];
        }
        if (stop != stops.back()) {
            addRow(First, stop[First]);
        }
    }
}

bool Comparison::isSame() const {
    return std::ranges::all_of(lines_, [](const Line& line) { return line.change == Change::Same; });
}

std::string Comparison::verdict() const {
    const std::string code = countChanges(lines_, false);
    const std::string interface = countChanges(lines_, true);
    if (code.empty() && interface.empty()) {
        return "same: the code and the interface match";
    }
    return fmt::format("differs: {}; {}", code.empty() ? "the code is the same" : "in the code, " + code,
                       interface.empty() ? "the interface is the same" : "in the interface, " + interface);
}

text::StyledText Comparison::print(const Line& line, Side side) const {
    const std::uint32_t against = line.change == Change::Changed ? line.rows[otherThan(side)] : none;
    return line.isInterface ? parts_->spelling.printItem(side, line.rows[side])
                            : parts_->spelling.printRow(side, line.rows[side], against);
}

std::uint32_t Comparison::depthOf(const Line& line, Side side) const {
    return line.isInterface ? std::uint32_t{parts_->digests[side].items[line.rows[side]].parent != none}
                            : parts_->row(side, line.rows[side]).shown.depth;
}

spirv::InstructionId Comparison::originOf(const Line& line, Side side) const {
    if (!line.has(side)) {
        return {};
    }
    if (line.isInterface) {
        return parts_->digests[side].items[line.rows[side]].origin;
    }
    const ir::ValueId value = parts_->row(side, line.rows[side]).shown.value;
    return value ? parts_->modules[side][value].origin : spirv::InstructionId();
}

std::uint32_t Comparison::lineNumberOf(const Line& line, Side side) const {
    const spirv::Module& source = parts_->modules[side].source();
    const spirv::InstructionId origin = originOf(line, side);
    return !origin ? 0 : parts_->namesItsSource[side] ? source.sourcePosition(origin).line : source.lineOf(origin);
}

std::vector<Passage> Comparison::passages(bool everyLine) const {
    constexpr std::size_t context = 3;
    std::vector<bool> isShown(lines_.size(), everyLine);
    std::size_t shownUpTo = 0;
    std::size_t heading = 0;
    for (std::size_t at = 0; at < lines_.size(); ++at) {
        const Line& line = lines_[at];
        if (depthOf(line, line.has(First) ? First : Second) == 0) {
            heading = at;
        }
        if (line.change != Change::Same) {
            isShown[heading] = true;
            shownUpTo = std::max(shownUpTo, at - std::min(at, context));
            for (; shownUpTo < std::min(lines_.size(), at + context + 1); ++shownUpTo) {
                isShown[shownUpTo] = true;
            }
        }
    }
    std::vector<Passage> listed;
    for (std::size_t at = 0; at < lines_.size();) {
        std::size_t hidden = 0;
        while (at + hidden < lines_.size() && !isShown[at + hidden]) {
            ++hidden;
        }
        // To say that one line is left out takes a line too.
        listed.push_back({at, hidden > 1 ? hidden : 0});
        at += std::max<std::size_t>(hidden, 1);
    }
    return listed;
}

std::string toText(const Comparison& comparison, bool everyLine) {
    constexpr std::uint32_t deepestIndent = 40;
    std::string text;
    for (const Passage& passage : comparison.passages(everyLine)) {
        if (passage.skipped > 0) {
            text += fmt::format("@@ {} lines are the same @@\n", passage.skipped);
            continue;
        }
        const Line& line = comparison.lines()[passage.line];
        std::array<std::string, 2> numbers;
        for (const Side side : sides) {
            const std::uint32_t number = comparison.lineNumberOf(line, side);
            numbers[side] = number != 0 ? std::to_string(number) : "";
        }
        const auto add = [&](char mark, Side side, std::string_view first, std::string_view second) {
            text += fmt::format("{}{:>5} {:>5}  {:{}}{}\n", mark, first, second, "",
                                2 * std::min(comparison.depthOf(line, side), deepestIndent),
                                comparison.print(line, side).text());
        };
        if (line.change == Change::Same) {
            add(' ', First, numbers[First], numbers[Second]);
            continue;
        }
        if (line.has(First)) {
            add(line.change == Change::Moved ? '<' : '-', First, numbers[First], "");
        }
        if (line.has(Second)) {
            add(line.change == Change::Moved ? '>' : '+', Second, "", numbers[Second]);
        }
    }
    return text;
}

} // namespace phiscope::compare
