#include "core/compare/spelling.h"

#include "core/ir/constant_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace phiscope::compare {
namespace {

using ir::ValueId;
using text::Style;

bool haveOneSource(const Lane& a, const Lane& b) {
    return a.row == b.row && a.source == b.source && a.item == b.item;
}

/// The value that a piece of a printed row uses, if it is an operand.
ValueId operandAt(const text::StyledText& line, const text::Span& span, const ir::Row& row) {
    const auto* value = std::get_if<ValueId>(&span.ref);
    const bool isOwnName = span.begin == 0 && value != nullptr && *value == row.value;
    const bool isName = span.style == Style::Value || span.style == Style::Number ||
                        (span.style == Style::Phi && line.textOf(span) != "phi");
    return value != nullptr && isName && !isOwnName ? *value : ValueId();
}

std::vector<ValueId> operandsIn(const text::StyledText& line, const ir::Row& row) {
    std::vector<ValueId> operands;
    for (const text::Span& span : line.spans()) {
        if (const ValueId operand = operandAt(line, span, row)) {
            operands.push_back(operand);
        }
    }
    return operands;
}

} // namespace

Spelling::Spelling(const std::array<ir::Module, 2>& modules, const std::array<Digest, 2>& digests,
                   const Matching& matching)
    : modules_(modules), digests_(digests), matching_(matching) {}

std::string Spelling::rowName(Side side, std::uint32_t row) const {
    return ir::valueName(modules_[side], digests_[side].rows[row].shown.value);
}

std::string Spelling::namesInTheFirst(std::uint32_t row) const {
    std::set<std::string> remarks;
    for (const Lane& lane : digests_[Second].lanesOf(digests_[Second].rows[row].operands)) {
        const std::uint32_t partner = lane.row != none ? matching_.partner(Second, lane.row) : none;
        if (partner != none && rowName(First, partner) != rowName(Second, lane.row)) {
            remarks.insert(fmt::format("{} is {}", rowName(Second, lane.row), rowName(First, partner)));
        }
    }
    return fmt::format("{}", fmt::join(remarks, ", "));
}

std::string Spelling::placesOfOperands(Side side, std::uint32_t row) const {
    const Digest& digest = digests_[side];
    std::set<std::string> remarks;
    for (const Lane& lane : digest.lanesOf(digest.rows[row].operands)) {
        if (lane.item != none) {
            const Item& item = digest.items[lane.item];
            remarks.insert(fmt::format("{} is at {}", item.name, item.where));
        }
    }
    return fmt::format("{}", fmt::join(remarks, "; "));
}

std::string Spelling::sourceName(Side side, const Lane& lane) const {
    return lane.row != none    ? rowName(side, lane.row)
           : lane.item != none ? digests_[side].items[lane.item].name
           : lane.source       ? ir::valueName(modules_[side], lane.source)
                               : "undef";
}

/// Of lanes with one source: `uv.yx`.
std::string Spelling::spellRun(Side side, std::span<const Lane> run) const {
    const ir::Module& module = modules_[side];
    const Lane& first = run.front();
    const ValueId source = first.row != none ? digests_[side].rows[first.row].shown.value : first.source;
    std::uint32_t width = first.item != none ? digests_[side].items[first.item].lanes : 1;
    if (source && module[source].op != ir::Op::Undef) {
        width = module.types.lanes(module[source].type);
    }
    std::vector<std::string> parts;
    std::string letters;
    bool isWhole = run.size() == width;
    for (const Lane& lane : run) {
        isWhole = isWhole && lane.index == letters.size();
        letters += lane.index < 4 ? "xyzw"[lane.index] : '_';
        parts.push_back(source && module[source].op == ir::Op::Constant
                            ? ir::laneText(module.types[module.types.scalarOf(module[source].type)],
                                           module.constantBits(source, lane.index))
                            : sourceName(side, lane));
    }
    if (width == 1 || (source && module[source].op == ir::Op::Constant)) {
        return fmt::format("{}", fmt::join(parts, ", "));
    }
    return isWhole ? parts.front() : parts.front() + '.' + letters;
}

std::string Spelling::spellPlace(Side side, ValueId value) const {
    const Digest& digest = digests_[side];
    const Term term = digest.terms[value.index];
    const Place& place = digest.places[term.place];
    std::size_t next = 1;
    const auto spellNext = [&] {
        return next < term.count ? spellRun(side, digest.lanesOf(term).subspan(next++, 1)) : "";
    };
    std::string text = place.base ? spellNext() : "";
    for (const char character : place.name) {
        text += character == Place::indexMark ? spellNext() : std::string(1, character);
    }
    return modules_[side].typeOf(value).kind == ir::TypeKind::Pointer && !text.starts_with('&') ? '&' + text : text;
}

std::string Spelling::spell(Side side, ValueId value) const {
    const Term term = digests_[side].terms[value.index];
    if (term.count == 0) {
        return ir::valueName(modules_[side], value);
    }
    if (term.place != none) {
        return spellPlace(side, value);
    }
    std::span<const Lane> lanes = digests_[side].lanesOf(term);
    if (std::ranges::all_of(lanes, [&](const Lane& lane) {
            return lane.row == none ? lane.leaf == lanes[0].leaf
                                    : lane.row == lanes[0].row && lane.index == lanes[0].index;
        })) {
        lanes = lanes.first(1);
    }
    std::vector<std::string> runs;
    for (auto start = lanes.begin(); start != lanes.end();) {
        const auto end =
            std::find_if(start, lanes.end(), [&](const Lane& lane) { return !haveOneSource(lane, *start); });
        runs.push_back(spellRun(side, {start, end}));
        start = end;
    }
    const bool isOnePiece = runs.size() == 1 && lanes.size() == term.count && runs[0].find(", ") == std::string::npos;
    return isOnePiece || term.count == 1
               ? runs[0]
               : fmt::format("{}({})", modules_[side].typeOf(value).name, fmt::join(runs, ", "));
}

text::StyledText Spelling::printRow(Side side, std::uint32_t row, std::uint32_t against) const {
    const Side other = otherThan(side);
    const Row& own = digests_[side].rows[row];
    const text::StyledText plain = ir::printRow(modules_[side], own.shown);
    std::vector<ValueId> others;
    if (against != none) {
        const ir::Row& shown = digests_[other].rows[against].shown;
        others = operandsIn(ir::printRow(modules_[other], shown), shown);
    }
    const auto isKept = [&](ValueId operand, std::size_t position) {
        if (position >= others.size()) {
            return false;
        }
        std::array<std::span<const Lane>, 2> lanes;
        lanes[side] = digests_[side].lanesOf(digests_[side].terms[operand.index]);
        lanes[other] = digests_[other].lanesOf(digests_[other].terms[others[position].index]);
        return matching_.correspond(lanes[First], lanes[Second]);
    };

    text::StyledText line;
    std::size_t position = 0;
    for (auto span = plain.spans().begin(); span < plain.spans().end(); ++span) {
        if (const ValueId operand = operandAt(plain, *span, own.shown)) {
            const bool differs = against != none && !isKept(operand, position) &&
                                 !(own.commuting > 0 && position < 2 && isKept(operand, 1 - position));
            line.add(spell(side, operand), differs ? Style::Error : span->style);
            ++position;
        } else if (span->style == Style::Block) {
            // Blocks are not listed, so a phi's sources go without them, and without the colon that follows.
            span += std::next(span) != plain.spans().end() ? 1 : 0;
        } else if (span->begin == 0 && own.shown.value &&
                   modules_[side].typeOf(own.shown.value).kind != ir::TypeKind::Void) {
            line.add(rowName(side, row), span->style);
        } else {
            const bool differs =
                against != none && span->style == Style::Opcode && own.kind != digests_[other].rows[against].kind;
            line.add(plain.textOf(*span), differs ? Style::Error : span->style);
        }
    }
    return line;
}

text::StyledText Spelling::printItem(Side side, std::uint32_t index) const {
    const Item& item = digests_[side].items[index];
    text::StyledText line;
    line.add(item.where + ": ", Style::Comment).add(item.type, Style::Type);
    return line.add(item.name.empty() ? "" : " " + item.name, Style::Value).add(item.notes, Style::Enumerant);
}

} // namespace phiscope::compare
