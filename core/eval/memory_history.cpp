#include "core/eval/memory_history.h"

#include "core/eval/scalars.h"
#include "core/eval/value_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace phiscope::eval {

Memory::Contents MemoryHistory::Log::initially() const {
    Memory::Contents whole = contents;
    whole.bytes = initial;
    return whole;
}

const MemoryHistory::Write* MemoryHistory::Log::lastWrite(std::uint64_t offset, Turn turn) const {
    const auto keyOf = [](const Write& write) { return std::pair<std::uint64_t, Turn>(write.offset, write.turn); };
    const auto after = std::ranges::upper_bound(writes, std::pair(offset, turn), {}, keyOf);
    if (after == writes.begin() || std::prev(after)->offset != offset) {
        return nullptr;
    }
    const auto nextDeclaration = std::ranges::upper_bound(declarations, turn);
    const bool isOfEarlierCall =
        nextDeclaration != declarations.begin() && std::prev(after)->turn < *std::prev(nextDeclaration);
    return isOfEarlierCall ? nullptr : &*std::prev(after);
}

MemoryHistory::Entry MemoryHistory::entryAfter(std::size_t region, std::uint64_t number, Time time) const {
    return entryAt(region, number, turnOf(time));
}

MemoryHistory::Entry MemoryHistory::entryBefore(std::size_t region, std::uint64_t number, Time time) const {
    return entryAt(region, number, turnBefore(time));
}

MemoryHistory::Entry MemoryHistory::entryAt(std::size_t region, std::uint64_t number, Turn turn) const {
    const Log& log = logs_[region];
    Elements::Element element = elements_->numbered(log.initially(), number);
    Entry entry{std::move(element.path), element.type};
    const std::optional<Shape> shape = (*layouts_)[element.type].shape;
    if (!shape) {
        return entry;
    }

    Numbers numbers{*shape};
    std::vector<std::string> parts;
    const auto readComponent = [&](std::size_t component, std::uint64_t offset, std::uint64_t size) {
        if (const Write* write = log.lastWrite(offset, turn)) {
            numbers.bits[component] = write->bits;
            if (write->turn / 2 >= entry.writtenAt) {
                entry.writer = write->by;
                entry.writtenAt = write->turn / 2;
            }
        } else if (log.isInitialised && offset + size <= log.initial.size()) {
            std::memcpy(&numbers.bits[component], &log.initial[offset], size);
        } else {
            parts.emplace_back("?");
            return;
        }
        parts.push_back(leafText(module_->types, module_->types.scalarOf(element.type),
                                 std::span(numbers.bits).subspan(component), Recording::Digits::All));
    };
    forEachScalar(*layouts_, element.pointer, element.type, readComponent);
    entry.text = parts.size() == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, ", "));
    if (std::ranges::count(parts, "?") == 0) {
        entry.numbers = numbers;
    }
    return entry;
}

} // namespace phiscope::eval
