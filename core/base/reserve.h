#pragma once

#include <cstddef>
#include <vector>

namespace phiscope {

/// Asks the system for huge pages where a range can hold some. It changes nothing but speed.
void preferHugePages(void* start, std::size_t bytes);

/// For a table that is filled from the front and may get large. Only the pages that get used cost anything, so room to
/// spare is cheaper than growing, and huge pages save most of the faults that filling it would take.
template <typename Item>
void reserveTable(std::vector<Item>& table, std::size_t count) {
    table.reserve(count);
    preferHugePages(table.data(), table.capacity() * sizeof(Item));
}

} // namespace phiscope
