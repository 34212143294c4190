#include "core/gpu/job/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace phiscope::gpu {
namespace {

std::uint64_t lowBits(unsigned count) {
    return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

std::int64_t signExtend(std::uint64_t bits, unsigned width) {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

// Floats of 16, 11 and 10 bits all have five exponent bits. Only the first has a sign.
int mantissaBits(unsigned width) {
    return width == 16 ? 10 : static_cast<int>(width) - 5;
}

double decodeSmallFloat(std::uint64_t bits, unsigned width) {
    const int mantissaWidth = mantissaBits(width);
    const double fraction = std::ldexp(static_cast<double>(bits & lowBits(mantissaWidth)), -mantissaWidth);
    const int exponent = static_cast<int>(bits >> mantissaWidth) & 31;
    const double sign = (bits & 0x8000) != 0 ? -1 : 1;
    if (exponent == 31) {
        return fraction == 0 ? sign * HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    }
    return sign * (exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15));
}

std::uint64_t encodeSmallFloat(double value, unsigned width) {
    const int mantissaWidth = mantissaBits(width);
    const std::uint64_t infinity = 31ULL << mantissaWidth;
    if (std::isnan(value)) {
        return infinity | 1;
    }
    const double size = std::min(width == 16 ? std::abs(value) : std::max(value, 0.0), 65536.0);
    const int exponent = size == 0 ? -14 : std::max(std::ilogb(size), -14);
    // The leading one carries into the exponent field, which is right for denormals too.
    const auto mantissa = static_cast<std::uint64_t>(std::llrint(std::ldexp(size, mantissaWidth - exponent)));
    const std::uint64_t magnitude = (static_cast<std::uint64_t>(exponent + 14) << mantissaWidth) + mantissa;
    return std::min(magnitude, infinity) | (width == 16 && std::signbit(value) ? 0x8000 : 0);
}

double decode(Scalar scalar, std::uint64_t bits) {
    switch (scalar.numeric) {
    case Numeric::Float:
    case Numeric::Depth:
        if (scalar.bits == 32) {
            return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        }
        return scalar.bits == 64 ? std::bit_cast<double>(bits) : decodeSmallFloat(bits, scalar.bits);
    case Numeric::Int: return static_cast<double>(signExtend(bits, scalar.bits));
    case Numeric::Unorm: return static_cast<double>(bits) / static_cast<double>(lowBits(scalar.bits));
    case Numeric::Snorm:
        return std::max(-1.0, static_cast<double>(signExtend(bits, scalar.bits)) /
                                  static_cast<double>(lowBits(scalar.bits - 1)));
    default: return static_cast<double>(bits);
    }
}

std::uint64_t encodeInteger(double value, unsigned width, bool isSigned) {
    const double end = std::ldexp(1.0, static_cast<int>(width) - (isSigned ? 1 : 0));
    const double whole = std::isnan(value) ? 0 : std::round(value);
    const double clamped = std::clamp(whole, isSigned ? -end : 0.0, std::floor(std::nextafter(end, 0.0)));
    return isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(clamped)) & lowBits(width)
                    : static_cast<std::uint64_t>(clamped);
}

std::uint64_t encode(Scalar scalar, double value) {
    switch (scalar.numeric) {
    case Numeric::Float:
    case Numeric::Depth:
        if (scalar.bits == 32) {
            return std::bit_cast<std::uint32_t>(static_cast<float>(value));
        }
        return scalar.bits == 64 ? std::bit_cast<std::uint64_t>(value) : encodeSmallFloat(value, scalar.bits);
    case Numeric::Int: return encodeInteger(value, scalar.bits, true);
    case Numeric::Bool: return value != 0 ? 1 : 0;
    case Numeric::Unorm: return encodeInteger(value * static_cast<double>(lowBits(scalar.bits)), scalar.bits, false);
    case Numeric::Snorm: return encodeInteger(value * static_cast<double>(lowBits(scalar.bits - 1)), scalar.bits, true);
    default: return encodeInteger(value, scalar.bits, false);
    }
}

/// A packed format's last channel has the bits that the others leave.
Scalar packedChannel(Format format, unsigned channel) {
    const unsigned left = 32 - channel * format.scalar.bits;
    return {format.scalar.numeric, static_cast<std::uint8_t>(std::min<unsigned>(format.scalar.bits, left))};
}

} // namespace

std::uint64_t readBits(Scalar scalar, std::span<const std::uint8_t> from) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, from.data(), scalar.size());
    return bits;
}

double readScalar(Scalar scalar, std::span<const std::uint8_t> from) {
    return decode(scalar, readBits(scalar, from));
}

void writeScalar(Scalar scalar, double value, std::span<std::uint8_t> to) {
    const std::uint64_t bits = encode(scalar, value);
    std::memcpy(to.data(), &bits, scalar.size());
}

std::string numberText(double number, int digits) {
    return std::isnan(number) ? "nan" : fmt::format("{:.{}g}", number, digits);
}

std::string scalarText(Scalar scalar, std::span<const std::uint8_t> from) {
    const std::uint64_t bits = readBits(scalar, from);
    switch (scalar.numeric) {
    case Numeric::Int: return fmt::to_string(signExtend(bits, scalar.bits));
    case Numeric::Uint: return fmt::to_string(bits);
    case Numeric::Bool: return bits != 0 ? "true" : "false";
    case Numeric::Address: return fmt::format("{:#x}", bits);
    default: return numberText(decode(scalar, bits), 6);
    }
}

Texel readTexel(Format format, std::span<const std::uint8_t> from) {
    Texel texel{};
    for (unsigned channel = 0; channel < format.channels; ++channel) {
        if (format.isPacked()) {
            const Scalar scalar = packedChannel(format, channel);
            const std::uint64_t word = readBits({Numeric::Uint, 32}, from);
            texel[channel] = decode(scalar, (word >> (channel * format.scalar.bits)) & lowBits(scalar.bits));
        } else {
            texel[channel] = readScalar(format.scalar, from.subspan(channel * format.scalar.size()));
        }
    }
    return texel;
}

void appendTexel(Format format, const Texel& texel, Bytes& to) {
    to.resize(to.size() + format.size());
    const std::span<std::uint8_t> room = std::span(to).last(format.size());
    if (format.isPacked()) {
        std::uint64_t word = 0;
        for (unsigned channel = 0; channel < format.channels; ++channel) {
            word |= encode(packedChannel(format, channel), texel[channel]) << (channel * format.scalar.bits);
        }
        std::memcpy(room.data(), &word, room.size());
        return;
    }
    for (unsigned channel = 0; channel < format.channels; ++channel) {
        writeScalar(format.scalar, texel[channel], room.subspan(channel * format.scalar.size()));
    }
}

std::string typeName(Scalar scalar, std::uint32_t rows, std::uint32_t columns) {
    if (scalar.numeric == Numeric::Address) {
        return "address";
    }
    std::string name = scalar.numeric == Numeric::Bool   ? "bool"
                       : scalar.numeric == Numeric::Int  ? "int"
                       : scalar.numeric == Numeric::Uint ? "uint"
                                                         : "float";
    std::string prefix = name == "float" && scalar.bits == 32 ? "" : name.substr(0, 1);
    if (scalar.bits != 32) {
        name += fmt::format("{}_t", scalar.bits);
        prefix += fmt::to_string(scalar.bits);
    }
    if (columns > 1) {
        return rows == columns ? fmt::format("{}mat{}", prefix, rows)
                               : fmt::format("{}mat{}x{}", prefix, columns, rows);
    }
    return rows > 1 ? fmt::format("{}vec{}", prefix, rows) : name;
}

} // namespace phiscope::gpu
