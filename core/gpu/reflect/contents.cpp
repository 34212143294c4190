#include "core/gpu/reflect/contents.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace phiscope::gpu {
namespace {

std::size_t elementSize(const Series& series) {
    std::size_t size = 0;
    for (const Field& field : series.element) {
        size = std::max(size, endOf(field));
    }
    return size;
}

} // namespace

Contents::Contents(const Layout& layout, std::size_t bytes) {
    std::vector<Series> all = layout.arrays;
    for (const Field& field : layout.fields) {
        if (!field.element) {
            all.push_back({.offset = field.offset, .element = {field}});
            all.back().element.front().offset = 0;
        }
    }
    std::ranges::stable_sort(all, {}, &Series::offset);
    // A merged layout has several views of the same bytes, of which the first is kept.
    std::size_t end = 0;
    for (Series& series : all) {
        series.count = elementsWithin(series, bytes);
        if (series.count > 0 && series.offset >= end) {
            end = series.offset + std::size_t{series.count - 1} * series.stride + elementSize(series);
            add(std::move(series));
        }
    }
}

Contents::Contents(Series only) {
    add(std::move(only));
}

void Contents::add(Series series) {
    for (Field& field : series.element) {
        if (std::exchange(field.isTransposed, false)) {
            std::swap(field.rows, field.columns);
            std::swap(field.rowStride, field.columnStride);
        }
    }
    starts_.push_back(starts_.back() + series.count * series.element.size());
    series_.push_back(std::move(series));
}

Field Contents::fieldAt(std::size_t index) const {
    const auto which = static_cast<std::size_t>(std::ranges::upper_bound(starts_, index) - starts_.begin()) - 1;
    const Series& series = series_.at(which);
    const std::size_t within = index - starts_[which];
    const auto element = static_cast<std::uint32_t>(within / series.element.size());
    Field field = series.element[within % series.element.size()];
    field.offset += series.offset + element * series.stride;
    if (series.isArray) {
        const bool isMember = !field.path.empty() && field.path.front() != '[';
        field.path = fmt::format("{}[{}]{}{}", series.path, element, isMember ? "." : "", field.path);
        field.element = element;
    }
    return field;
}

const Series* openArrayOf(const Layout& layout) {
    const auto open = std::ranges::find_if(layout.arrays, &Series::isOpen);
    return open != layout.arrays.end() ? &*open : nullptr;
}

std::size_t numbersPerElement(const Series& series) {
    std::size_t numbers = 0;
    for (const Field& field : series.element) {
        numbers += field.count();
    }
    return numbers;
}

std::uint32_t elementsWithin(const Series& series, std::size_t bytes) {
    const std::size_t firstEnd = series.offset + elementSize(series);
    if (series.element.empty() || firstEnd > bytes) {
        return 0;
    }
    const std::size_t room = series.stride == 0 ? 1 : (bytes - firstEnd) / series.stride + 1;
    return static_cast<std::uint32_t>(std::min<std::size_t>(room, series.isOpen ? UINT32_MAX : series.count));
}

Field texelField(Format format) {
    if (format.isPacked()) {
        return {.scalar = {Numeric::Uint, 32}};
    }
    return {.scalar = format.scalar,
            .rows = format.channels,
            .rowStride = static_cast<std::uint32_t>(format.scalar.size())};
}

std::size_t endOf(const Field& field) {
    return field.offsetOf(field.count() - 1) + field.scalar.size();
}

} // namespace phiscope::gpu
