#include "core/compare/comparison.h"

#include "core/compare/lines.h"
#include "core/compare/normal_form.h"
#include "core/compare/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace phiscope::compare {
namespace {

bool hasSourceLines(const ir::Module& module) {
    return std::ranges::any_of(module.source().blocks(), [&](const spirv::Block& block) {
        return module.source().sourcePosition(block.terminator).line != 0;
    });
}

/// A line that has moved is listed twice.
bool isCounted(const Line& line, Weight weight) {
    return line.change != Change::Same && line.weight == weight && (line.change != Change::Moved || line.has(First));
}

std::string countOfLines(std::size_t count) {
    return fmt::format("{} {}", count, count == 1 ? "line" : "lines");
}

/// `2 lines changed, 1 added`
std::string countChanges(std::span<const Line> lines, bool ofInterface) {
    std::vector<std::string> counts;
    for (const auto& [change, word] : {std::pair(Change::Changed, "changed"), std::pair(Change::Moved, "moved"),
                                       std::pair(Change::Removed, "removed"), std::pair(Change::Added, "added")}) {
        const auto count = static_cast<std::size_t>(std::ranges::count_if(lines, [&, kind = change](const Line& line) {
            return line.change == kind && line.isInterface == ofInterface && isCounted(line, Weight::Matters);
        }));
        if (count > 0) {
            counts.push_back(fmt::format("{} {}", counts.empty() ? countOfLines(count) : std::to_string(count), word));
        }
    }
    return fmt::format("{}", fmt::join(counts, ", "));
}

std::size_t codeThatMatters(std::span<const Line> lines) {
    return static_cast<std::size_t>(std::ranges::count_if(
        lines, [](const Line& line) { return !line.isInterface && line.weight == Weight::Matters; }));
}

/// Empty where the two agree about it.
std::string noteOnRelaxedPrecision(const Alignment& alignment) {
    const auto isRelaxed = [&](Side side, std::uint32_t row) {
        const ir::ValueId value = alignment.row(side, row).shown.value;
        return value && alignment.modules[side][value].flags.relaxed;
    };
    std::array<std::size_t, 2> counts{};
    bool isDisputed = false;
    for (const Side side : sides) {
        for (std::uint32_t row = 0; row < alignment.digests[side].rows.size(); ++row) {
            const std::uint32_t partner = alignment.matching.partner(side, row);
            counts[side] += isRelaxed(side, row) ? 1 : 0;
            isDisputed =
                isDisputed || (isRelaxed(side, row) && partner != none && !isRelaxed(otherThan(side), partner) &&
                               alignment.row(side, row).kind == alignment.row(otherThan(side), partner).kind);
        }
    }
    if (!isDisputed && (counts[First] == 0) == (counts[Second] == 0)) {
        return {};
    }
    return fmt::format("; RelaxedPrecision is on {} of the first and {} of the second", countOfLines(counts[First]),
                       counts[Second]);
}

} // namespace

struct Comparison::Parts : Alignment {
    using Alignment::Alignment;

    std::vector<Line> weighedLines() const {
        std::vector<Line> lines = listLines(*this);
        weighLines(*this, lines);
        return lines;
    }

    std::array<bool, 2> namesItsSource{hasSourceLines(modules[First]), hasSourceLines(modules[Second])};
    Spelling spelling{modules, digests, matching};
};

Comparison::Comparison(ir::Module first, ir::Module second) {
    std::array modules{inNormalForm(std::move(first)), inNormalForm(std::move(second))};
    for (const Side side : sides) {
        combinesSamplers_ = combineSamplersLike(modules[side], modules[otherThan(side)]) || combinesSamplers_;
    }
    parts_ = std::make_unique<Parts>(std::move(modules), MatrixReading::ByBytes);
    lines_ = parts_->weighedLines();
    // One compiler transposes both a matrix and its uses, and reads the same bytes. Otherwise the layout has changed.
    if (codeThatMatters(lines_) > 0 && parts_->differsInMatrixOrder()) {
        auto other = std::make_unique<const Parts>(parts_->modules, MatrixReading::ByIndices);
        if (std::vector<Line> lines = other->weighedLines(); codeThatMatters(lines) < codeThatMatters(lines_)) {
            parts_ = std::move(other);
            lines_ = std::move(lines);
        }
    }
}

Comparison::~Comparison() = default;

bool Comparison::isSame() const {
    return std::ranges::count(lines_, Weight::Matters, &Line::weight) == 0;
}

std::size_t Comparison::count(Weight weight) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(lines_, [&](const Line& line) { return isCounted(line, weight); }));
}

std::string Comparison::verdict() const {
    const std::string notes =
        noteOnRelaxedPrecision(*parts_) + (combinesSamplers_ ? "; separate samplers are taken for combined ones" : "");
    const std::size_t rounding = count(Weight::Rounding);
    const std::string rounds = countOfLines(rounding) + " can round otherwise";
    if (isSame() && rounding > 0) {
        return fmt::format("same but for rounding: {}; the interface is the same{}", rounds, notes);
    }
    if (isSame()) {
        const std::size_t rewritten = count(Weight::None);
        return fmt::format("same: the code and the interface match{}{}",
                           rewritten > 0 ? ", after exact rewrites of " + countOfLines(rewritten) : "", notes);
    }
    const std::string code = countChanges(lines_, false);
    const std::string interface = countChanges(lines_, true);
    return fmt::format("differs: {}; {}{}{}", code.empty() ? "the code is the same" : "in the code, " + code,
                       interface.empty() ? "the interface is the same" : "in the interface, " + interface,
                       rounding > 0 ? "; " + rounds : "", notes);
}

std::string Comparison::remarkOn(const Line& line, Side side) const {
    if (line.isInterface || line.change == Change::Same) {
        return {};
    }
    if (line.change == Change::Changed && print(line, First).text() == print(line, Second).text()) {
        if (std::string places = parts_->spelling.placesOfOperands(side, line.rows[side]); !places.empty()) {
            return places;
        }
        return side == Second ? "an operand is another value of the same name" : "";
    }
    return side == Second ? parts_->spelling.namesInTheFirst(line.rows[side]) : "";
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

std::vector<std::array<spirv::InstructionId, 2>> Comparison::counterparts() const {
    std::vector<std::array<spirv::InstructionId, 2>> pairs;
    for (Line line : lines_) {
        if (line.change == Change::Moved && line.has(First) && !line.isInterface) {
            line.rows[Second] = parts_->matching.partner(First, line.rows[First]);
        }
        if (const std::array origins{originOf(line, First), originOf(line, Second)};
            origins[First] && origins[Second]) {
            pairs.push_back(origins);
        }
    }
    return pairs;
}

std::uint32_t Comparison::lineNumberOf(const Line& line, Side side) const {
    const spirv::Module& source = parts_->modules[side].source();
    const spirv::InstructionId origin = originOf(line, side);
    if (!origin) {
        return 0;
    }
    return parts_->namesItsSource[side] ? source.sourcePosition(origin).line : source.lineOf(origin);
}

std::vector<Passage> Comparison::passages(bool everyLine, Weight least) const {
    constexpr std::size_t context = 3;
    std::vector<bool> isShown(lines_.size(), everyLine);
    std::size_t shownUpTo = 0;
    std::size_t heading = 0;
    for (std::size_t at = 0; at < lines_.size(); ++at) {
        const Line& line = lines_[at];
        if (depthOf(line, line.has(First) ? First : Second) == 0) {
            heading = at;
        }
        if (line.change != Change::Same && line.weight >= least) {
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

} // namespace phiscope::compare
