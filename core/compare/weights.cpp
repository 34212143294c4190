#include "core/compare/lines.h"

#include "core/compare/proof/proof.h"
#include "core/compare/rewrites.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

Side sideOf(const Line& line) {
    return line.has(First) ? First : Second;
}

bool anyCodeWeighs(std::span<const Line> lines, Weight weight) {
    return std::ranges::any_of(lines, [&](const Line& line) { return !line.isInterface && line.weight == weight; });
}

/// Whether a line is arithmetic on floats.
bool canRound(const Alignment& alignment, const Line& line) {
    const ir::Module& module = alignment.modules[sideOf(line)];
    const ir::ValueId value = alignment.row(sideOf(line), line.rows[sideOf(line)]).shown.value;
    return value && Algebra::covers(module, value) && module[value].op != ir::Op::Select &&
           module.types.scalarKind(module[value].type) == ir::TypeKind::Float;
}

void weighEachRewrite(const Alignment& alignment, std::span<Line> lines) {
    const auto weights = weighRewrites(alignment.modules, alignment.digests, alignment.matching);
    for (Line& line : lines) {
        if (line.isInterface || line.change == Change::Same) {
            continue;
        }
        const Side side = sideOf(line);
        const ir::ValueId value = alignment.row(side, line.rows[side]).shown.value;
        const bool isInPlace = line.change == Change::Changed;
        if (isInPlace || (value && Algebra::covers(alignment.modules[side], value))) {
            line.weight = weights[side][line.rows[side]];
        }
    }
}

/// Where the whole is the same, no line matters. The proof does not say which lines round, so any that can are named.
void weighByProof(const Alignment& alignment, std::span<Line> lines, Tolerance tolerance) {
    std::vector<Line*> others;
    for (Line& line : lines) {
        if (line.isInterface || line.weight == Weight::None) {
            continue;
        }
        const bool rounds =
            tolerance == Tolerance::Rounding && (line.weight == Weight::Rounding || canRound(alignment, line));
        line.weight = rounds ? Weight::Rounding : Weight::None;
        others.push_back(&line);
    }
    if (tolerance == Tolerance::Rounding && !anyCodeWeighs(lines, Weight::Rounding)) {
        std::ranges::for_each(others, [](Line* line) { line->weight = Weight::Rounding; });
    }
}

/// To drop RelaxedPrecision can only round better. To add it can lose most of a number's bits.
void weighRelaxedPrecision(const Alignment& alignment, std::span<Line> lines) {
    const auto isRelaxed = [&](Side side, std::uint32_t row) {
        const ir::ValueId value = alignment.row(side, row).shown.value;
        return value && alignment.modules[side][value].flags.relaxed;
    };
    const bool firstHasAny = std::ranges::any_of(lines, [&](const Line& line) {
        return !line.isInterface && line.has(First) && isRelaxed(First, line.rows[First]);
    });
    for (Line& line : lines) {
        if (line.isInterface || !line.has(Second)) {
            continue;
        }
        const bool isNowRelaxed = isRelaxed(Second, line.rows[Second]);
        const std::uint32_t before = alignment.matching.partner(Second, line.rows[Second]);
        const bool isComparable =
            before != none && alignment.row(First, before).kind == alignment.row(Second, line.rows[Second]).kind;
        if (isNowRelaxed && (isComparable ? !isRelaxed(First, before) : !firstHasAny)) {
            line.weight = Weight::Matters;
        } else if (!isNowRelaxed && isComparable && isRelaxed(First, before)) {
            line.weight = std::max(line.weight, Weight::Rounding);
        }
    }
}

/// Whether a field lies in a struct or an array that the other side takes whole.
bool isTakenWithMore(const Item& field, const Digest& other) {
    return field.parent != none && std::ranges::any_of(other.takenWhole, [&](std::uint32_t index) {
               const Item& whole = other.items[index];
               const std::uint64_t start = std::max<std::uint64_t>(whole.order[2], 1);
               return whole.group == field.group && whole.order[0] == field.order[0] &&
                      whole.order[1] == field.order[1] && start <= field.order[2] &&
                      field.order[2] < start + whole.bytes;
           });
}

/// Whether one side reads a part of a matrix where the other has a field of its own, with the same decorations.
bool isMatrixAgainstColumn(const Alignment& alignment, const Line& line) {
    const Item& first = alignment.digests[First].items[line.rows[First]];
    const Item& second = alignment.digests[Second].items[line.rows[Second]];
    return alignment.matrices == MatrixReading::ByBytes && first.notes == second.notes &&
           first.isRowMajor.has_value() != second.isRowMajor.has_value();
}

/// The interface lists what the code uses, so a part that only one side lists may be declared by both.
void weighInterface(const Alignment& alignment, std::span<Line> lines) {
    const bool isCodeSame = !anyCodeWeighs(lines, Weight::Matters);
    for (Line& line : lines) {
        if (line.isInterface && (line.change == Change::Added || line.change == Change::Removed)) {
            const Item& item = alignment.digests[sideOf(line)].items[line.rows[sideOf(line)]];
            if ((isCodeSame && item.group != Item::Group::EntryPoint) ||
                isTakenWithMore(item, alignment.digests[otherThan(sideOf(line))])) {
                line.weight = Weight::None;
            }
        } else if (line.isInterface && line.change == Change::Changed && isCodeSame &&
                   isMatrixAgainstColumn(alignment, line)) {
            line.weight = Weight::None;
        }
    }
}

} // namespace

void weighLines(const Alignment& alignment, std::span<Line> lines) {
    for (Line& line : lines) {
        line.weight = line.change == Change::Same ? Weight::None : Weight::Matters;
    }
    if (anyCodeWeighs(lines, Weight::Matters)) {
        weighEachRewrite(alignment, lines);
    }
    if (anyCodeWeighs(lines, Weight::Matters)) {
        if (const auto tolerance = proveSame(alignment.modules, alignment.functionKeys, alignment.matrices)) {
            weighByProof(alignment, lines, *tolerance);
        }
    }
    weighInterface(alignment, lines);
    weighRelaxedPrecision(alignment, lines);
}

} // namespace phiscope::compare
