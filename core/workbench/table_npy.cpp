#include "core/base/diagnostic.h"
#include "core/base/float_bits.h"
#include "core/workbench/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace phiscope::workbench {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr std::size_t npyAlignment = 64;

std::span<const std::uint8_t> asBytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// The header is a Python dictionary. This gives all that follows a key's colon.
std::string_view valueOfKey(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', std::min(header.find(key), header.size()));
    return colon == std::string_view::npos ? std::string_view() : trimmed(header.substr(colon + 1));
}

struct NpyType {
    gpu::Scalar scalar;
    bool isBigEndian = false;
};

/// Such as `'<f4'`.
std::optional<NpyType> parseNpyType(std::string_view text) {
    if (text.size() < 5 || text[0] != text[4] || std::string_view("1248").find(text[3]) == std::string_view::npos) {
        return std::nullopt;
    }
    const auto bits = static_cast<std::uint8_t>((text[3] - '0') * 8);
    const bool isBigEndian = text[1] == '>';
    switch (text[2]) {
    case 'f': return bits > 8 ? std::optional(NpyType{{gpu::Numeric::Float, bits}, isBigEndian}) : std::nullopt;
    case 'i': return NpyType{{gpu::Numeric::Int, bits}, isBigEndian};
    case 'u':
    case 'b': return NpyType{{gpu::Numeric::Uint, bits}, isBigEndian};
    default: return std::nullopt;
    }
}

/// Such as `(3, 4)`.
std::optional<std::vector<std::size_t>> parseNpyShape(std::string_view text) {
    if (!text.starts_with('(') || text.find(')') == std::string_view::npos) {
        return std::nullopt;
    }
    std::vector<std::size_t> shape;
    text = text.substr(1, text.find(')') - 1);
    while (!(text = trimmed(text)).empty()) {
        if (std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back()).ec != std::errc()) {
            return std::nullopt;
        }
        text.remove_prefix(std::min(text.find(','), text.size() - 1) + 1);
    }
    return shape;
}

/// Where the number with an index in C order lies in Fortran order.
std::size_t fortranIndex(std::size_t index, const std::vector<std::size_t>& shape) {
    std::size_t place = 0;
    for (auto size = shape.rbegin(); size != shape.rend(); ++size) {
        place = place * *size + index % *size;
        index /= *size;
    }
    return place;
}

Number readNpyNumber(NpyType type, std::span<const std::uint8_t> from) {
    std::array<std::uint8_t, sizeof(double)> bytes{};
    const std::span own = std::span(bytes).first(type.scalar.size());
    std::ranges::copy(from.first(own.size()), own.begin());
    if (type.isBigEndian) {
        std::ranges::reverse(own);
    }
    switch (type.scalar.numeric) {
    case gpu::Numeric::Int: return static_cast<Number>(signExtend(gpu::readBits(type.scalar, own), type.scalar.bits));
    case gpu::Numeric::Uint: return static_cast<Number>(gpu::readBits(type.scalar, own));
    default: return gpu::readScalar(type.scalar, own);
    }
}

} // namespace

bool isNpy(std::string_view bytes) {
    return bytes.starts_with(npyMagic);
}

Table readNpy(std::string_view bytes, const std::string& origin) {
    const auto damaged = [&](std::string_view how) { return Error(fmt::format("{}: this .npy file {}", origin, how)); };
    constexpr std::size_t lengthAt = npyMagic.size() + 2;
    if (!isNpy(bytes) || bytes.size() < lengthAt + 4) {
        throw damaged("does not start as numpy.save writes one");
    }
    const gpu::Scalar lengthType{gpu::Numeric::Uint, static_cast<std::uint8_t>(bytes[npyMagic.size()] == 1 ? 16 : 32)};
    const std::size_t headerAt = lengthAt + lengthType.size();
    const std::size_t length = gpu::readBits(lengthType, asBytes(bytes).subspan(lengthAt));
    const std::string_view header = bytes.substr(headerAt, length);
    const auto shape = parseNpyShape(valueOfKey(header, "shape"));
    if (header.size() < length || !shape) {
        throw damaged("has a damaged header");
    }
    const auto type = parseNpyType(valueOfKey(header, "descr"));
    if (!type) {
        throw damaged("holds records, objects, text or complex numbers; save plain integers or floats, or write the "
                      "bytes with tofile");
    }
    const std::span<const std::uint8_t> data = asBytes(bytes).subspan(headerAt + length);
    double count = 1;
    for (const std::size_t size : *shape) {
        count *= static_cast<double>(size);
    }
    if (count * static_cast<double>(type->scalar.size()) > static_cast<double>(data.size())) {
        throw damaged(fmt::format("is cut short: it has room for {} of its {:.0f} numbers",
                                  data.size() / type->scalar.size(), count));
    }
    if (count == 0) {
        throw damaged("holds no numbers");
    }
    Table table{.origin = origin, .numbers = std::vector<Number>(static_cast<std::size_t>(count))};
    table.columns = shape->size() > 1 ? shape->back() : 1;
    const bool isFortran = valueOfKey(header, "fortran_order").starts_with("True");
    for (std::size_t index = 0; index < table.numbers.size(); ++index) {
        const std::size_t place = isFortran ? fortranIndex(index, *shape) : index;
        table.numbers[index] = readNpyNumber(*type, data.subspan(place * type->scalar.size()));
    }
    return table;
}

std::string npyHeader(gpu::Scalar scalar, std::size_t rows, std::size_t columns) {
    char letter = scalar.numeric == gpu::Numeric::Int ? 'i' : 'u';
    if (scalar.isReal()) {
        letter = 'f';
    }
    std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},{}), }}", letter,
                                     scalar.size(), rows, columns > 1 ? fmt::format(" {}", columns) : "");
    const std::size_t unpadded = npyMagic.size() + 4 + header.size() + 1;
    header.append((npyAlignment - unpadded % npyAlignment) % npyAlignment, ' ');
    header += '\n';
    const std::array<char, 4> versionAndLength{1, 0, static_cast<char>(header.size()),
                                               static_cast<char>(header.size() >> 8U)};
    return std::string(npyMagic).append(versionAndLength.data(), versionAndLength.size()) + header;
}

} // namespace phiscope::workbench
