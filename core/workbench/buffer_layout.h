#pragma once

#include "core/gpu/reflect/contents.h"
#include "core/workbench/table.h"

// Between the user's numbers and a buffer's bytes, with the shader's types, strides and padding.

namespace phiscope::workbench {

/// A block, or one array of it.
struct BufferPart {
    std::string name;
    gpu::Layout layout;
    /// An index into the layout's arrays.
    std::optional<std::size_t> array;
};

/// Writes the numbers into `words`, which it gives the size that they need. Throws Error, located in the table.
void layOut(const Table& table, const BufferPart& part, gpu::Words& words);

/// A buffer whose array of no stated length has so many elements. Throws Error if it has no such array.
gpu::Words zeroedBuffer(const BufferPart& part, std::size_t elements);

/// A name for each number of an element: `mass`, `position.x`.
std::vector<std::string> columnNames(const gpu::Series& series);

} // namespace phiscope::workbench
