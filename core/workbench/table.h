#pragma once

#include "core/gpu/job/format.h"

#include <optional>
#include <string_view>

// Numbers as users give them, before they meet a shader's types.

namespace phiscope::workbench {

/// It holds every 64-bit integer and every double exactly.
using Number = long double;

/// `7`, `-1`, `0xff`, `2.5e3`, `1.0f`, `4u`, `nan`, `-inf`, `true`.
std::optional<Number> parseNumber(std::string_view text);

/// Whether a type holds a number. A real type may round it, but not to infinity.
bool fits(Number number, gpu::Scalar scalar);
/// The number must fit.
void writeNumber(Number number, gpu::Scalar scalar, std::span<std::uint8_t> to);
/// The shortest text that reads back as the same number.
std::string exactText(gpu::Scalar scalar, std::span<const std::uint8_t> from);

std::string_view trimmed(std::string_view text);
/// In lower case, with its dot.
std::string extensionOf(const std::string& path);

struct Table {
    /// The file or the option that it came from.
    std::string origin;
    /// Row after row.
    std::vector<Number> numbers;
    std::size_t columns = 1;
    /// The names of the columns, if it has any.
    std::vector<std::string> header;
    /// For a text file.
    std::vector<std::uint32_t> lineOfRow;
    /// Every line is like `1,5`, which may be two integers or one real.
    bool mayHaveDecimalCommas = false;

    /// `data.csv:7`, or `data.npy, number 12`.
    [[nodiscard]] std::string placeOf(std::size_t index) const;
};

/// Numbers apart by commas, semicolons, tabs or spaces, below any titles and a header. Throws Error.
Table readCsv(std::string_view text, const std::string& origin);

bool isNpy(std::string_view bytes);
/// NumPy's format for one array. Throws Error.
Table readNpy(std::string_view bytes, const std::string& origin);
/// What goes before the numbers, which are in C order.
std::string npyHeader(gpu::Scalar scalar, std::size_t rows, std::size_t columns);

} // namespace phiscope::workbench
