#pragma once

#include "core/gpu/reflect/interface.h"

namespace phiscope::gpu {

/// Every field that fits in a buffer, in the order of their offsets. It takes room for one element of each array,
/// and its matrices have the rows and columns of their types.
class Contents {
public:
    Contents() = default;
    /// A block in a buffer of this size.
    Contents(const Layout& layout, std::size_t bytes);
    explicit Contents(Series only);

    [[nodiscard]] std::span<const Series> series() const { return series_; }
    [[nodiscard]] std::size_t fieldCount() const { return starts_.back(); }
    /// With its whole path, and its index in the outermost array as its `element`.
    [[nodiscard]] Field fieldAt(std::size_t index) const;

    /// Calls `visit(Scalar, std::size_t offset)` for each number.
    template <typename Visit>
    void forEachNumber(Visit visit) const {
        for (const Series& series : series_) {
            for (std::size_t index = 0; index < series.count; ++index) {
                for (const Field& field : series.element) {
                    for (std::uint32_t component = 0; component < field.count(); ++component) {
                        visit(field.scalar, series.offset + index * series.stride + field.offsetOf(component));
                    }
                }
            }
        }
    }

private:
    void add(Series series);

    std::vector<Series> series_;
    /// The index of each series' first field, and last the number of fields.
    std::vector<std::size_t> starts_{0};
};

/// The array of no stated length that a block ends in, or null.
const Series* openArrayOf(const Layout& layout);

/// How many numbers each element holds.
std::size_t numbersPerElement(const Series& series);

/// How many elements lie wholly within so many bytes of the buffer.
std::uint32_t elementsWithin(const Series& series, std::size_t bytes);

/// A texel as a vector, or as one word where its channels are packed.
Field texelField(Format format);

/// The offset just past a field's last number.
std::size_t endOf(const Field& field);

} // namespace phiscope::gpu
