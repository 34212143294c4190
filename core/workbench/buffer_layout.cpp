#include "core/workbench/buffer_layout.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace phiscope::workbench {
namespace {

constexpr std::size_t mostBufferBytes = std::size_t{256} << 20U;

bool areSameName(std::string_view first, std::string_view second) {
    const auto folded = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(first, second, {}, folded, folded);
}

/// The fields that the numbers are for, with as many elements as the layout starts with.
std::vector<gpu::Series> seriesOf(const BufferPart& part) {
    const gpu::Contents contents(part.layout, part.layout.size);
    std::vector<gpu::Series> series(contents.series().begin(), contents.series().end());
    if (part.array) {
        const std::uint32_t offset = part.layout.arrays.at(*part.array).offset;
        std::erase_if(series, [&](const gpu::Series& other) { return other.offset != offset; });
    }
    if (series.empty()) {
        throw Error(fmt::format("{} holds no numbers", part.name));
    }
    return series;
}

/// Which of the table's columns to take, in the order of an element's numbers.
std::vector<std::size_t> chooseColumns(const Table& table, const gpu::Series& array) {
    const std::vector<std::string> wanted = columnNames(array);
    std::vector<std::size_t> chosen;
    for (const std::string& name : wanted) {
        const auto named =
            std::ranges::find_if(table.header, [&](const std::string& own) { return areSameName(own, name); });
        if (named != table.header.end()) {
            chosen.push_back(static_cast<std::size_t>(named - table.header.begin()));
        }
    }
    if (chosen.size() == wanted.size()) {
        return chosen;
    }
    // A data frame writes its index first, under no name.
    const bool hasIndex = table.header.size() > 1 && table.header.front().empty();
    const std::size_t columns = table.columns - (hasIndex ? 1 : 0);
    const bool isOneRow = table.numbers.size() == table.columns;
    if (wanted.size() == 1 && columns > 1 && !table.header.empty()) {
        throw Error(fmt::format(
            "{}: it has the columns {}, and {} takes one number a row; name one column {}, or keep only that",
            table.origin, fmt::join(table.header, ", "), array.path, wanted.front()));
    }
    if (wanted.size() == 1 && table.mayHaveDecimalCommas && !isOneRow && array.element.front().scalar.isReal()) {
        throw Error(table.placeOf(0) +
                    ": a row such as 1,5 may be one number or two; write 1.5 for one, or 1.0,5.0 for two");
    }
    // The last axis of a NumPy array may be just a column of a matrix.
    const bool isPartOfElement = table.lineOfRow.empty() && wanted.size() % columns == 0;
    if (wanted.size() > 1 && columns > 1 && columns != wanted.size() && !isOneRow && !isPartOfElement) {
        throw Error(fmt::format("{}: its rows have {} numbers, and an element of {} has {}: {}", table.origin, columns,
                                array.path, wanted.size(), fmt::join(wanted, ", ")));
    }
    chosen.resize(columns);
    std::iota(chosen.begin(), chosen.end(), hasIndex ? 1 : 0);
    return chosen;
}

std::size_t wordsFor(const gpu::Series& open, std::size_t elements, const std::string& name) {
    const std::size_t bytes = open.offset + elements * open.stride;
    if (bytes > mostBufferBytes) {
        throw Error(
            fmt::format("{} would take {} MiB, and a buffer may have {}", name, bytes >> 20U, mostBufferBytes >> 20U));
    }
    return (bytes + 3) / 4;
}

/// Sets how many elements the last series gets. Only an array may be left short, and only by whole elements.
void fitCount(std::vector<gpu::Series>& series, std::size_t given, const Table& table, const BufferPart& part) {
    gpu::Series& last = series.back();
    std::size_t before = 0;
    for (const gpu::Series& earlier : std::span(series).first(series.size() - 1)) {
        before += earlier.count * gpu::numbersPerElement(earlier);
    }
    const std::size_t each = gpu::numbersPerElement(last);
    if (given > before && (given - before) % each == 0 && (last.isOpen || (given - before) / each <= last.count)) {
        last.count = static_cast<std::uint32_t>((given - before) / each);
        return;
    }
    if (!last.isOpen) {
        throw Error(fmt::format("{}: it has {} numbers, and {} takes {}", table.origin, given, part.name,
                                before + last.count * each));
    }
    throw Error(fmt::format("{}: it has {} numbers, and {} takes {}{} for each element of {}", table.origin, given,
                            part.name, before > 0 ? fmt::format("{} and then ", before) : "", each, last.path));
}

} // namespace

std::vector<std::string> columnNames(const gpu::Series& series) {
    std::vector<std::string> names;
    for (const gpu::Field& field : series.element) {
        for (std::uint32_t at = 0; at < field.count(); ++at) {
            if (field.count() == 1) {
                names.push_back(field.path.empty() ? series.path.substr(series.path.rfind('.') + 1) : field.path);
            } else if (field.columns == 1 && field.rows <= 4) {
                names.push_back(fmt::format("{}{}{}", field.path, field.path.empty() ? "" : ".", "xyzw"[at]));
            } else {
                names.push_back(fmt::format("{}[{}][{}]", field.path, at / field.rows, at % field.rows));
            }
        }
    }
    return names;
}

void layOut(const Table& table, const BufferPart& part, gpu::Words& words) {
    std::vector<gpu::Series> series = seriesOf(part);
    std::vector<std::size_t> columns(table.columns);
    std::iota(columns.begin(), columns.end(), 0);
    if (series.size() == 1 && series.front().isArray) {
        columns = chooseColumns(table, series.front());
    }
    fitCount(series, table.numbers.size() / table.columns * columns.size(), table, part);
    if (series.back().isOpen) {
        words.resize(wordsFor(series.back(), series.back().count, part.name));
    } else if (words.size() < part.layout.size / 4) {
        words.resize(part.layout.size / 4);
    }
    const std::span bytes(reinterpret_cast<std::uint8_t*>(words.data()), std::span(words).size_bytes());
    std::size_t taken = 0;
    for (const gpu::Series& each : series) {
        gpu::Contents(each).forEachNumber([&](gpu::Scalar scalar, std::size_t offset) {
            const std::size_t index = taken / columns.size() * table.columns + columns[taken % columns.size()];
            if (!fits(table.numbers[index], scalar)) {
                const bool missedArray = series.size() > 1 && series.back().isArray && &each != &series.back();
                throw Error(
                    fmt::format("{}: {} does not fit the {} that {} has there{}", table.placeOf(index),
                                static_cast<double>(table.numbers[index]), gpu::typeName(scalar), part.name,
                                missedArray ? "; to fill only its array, name that: " + series.back().path : ""));
            }
            writeNumber(table.numbers[index], scalar, bytes.subspan(offset));
            ++taken;
        });
    }
}

gpu::Words zeroedBuffer(const BufferPart& part, std::size_t elements) {
    const gpu::Series* open = gpu::openArrayOf(part.layout);
    if (open == nullptr) {
        throw Error(fmt::format("{} has no array of unstated length, so zeros:N cannot size it", part.name));
    }
    return gpu::Words(wordsFor(*open, elements, part.name));
}

} // namespace phiscope::workbench
