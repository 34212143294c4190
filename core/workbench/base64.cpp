#include "core/workbench/base64.h"

#include <cstdint>

namespace phiscope::workbench {
namespace {

constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

} // namespace

std::string toBase64(std::span<const std::byte> bytes) {
    std::string text;
    std::uint32_t pending = 0;
    unsigned bits = 0;
    for (const std::byte byte : bytes) {
        pending = pending << 8U | static_cast<std::uint32_t>(byte);
        for (bits += 8; bits >= 6; bits -= 6) {
            text += base64Digits[pending >> (bits - 6) & 63U];
        }
    }
    if (bits > 0) {
        text += base64Digits[pending << (6 - bits) & 63U];
    }
    return text.append((4 - text.size() % 4) % 4, '=');
}

std::optional<std::string> fromBase64(std::string_view text) {
    std::string bytes;
    std::uint32_t pending = 0;
    unsigned bits = 0;
    for (const char letter : text.substr(0, text.find_last_not_of('=') + 1)) {
        const std::size_t digit = base64Digits.find(letter);
        if (digit == std::string_view::npos) {
            return std::nullopt;
        }
        pending = pending << 6U | static_cast<std::uint32_t>(digit);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes += static_cast<char>(pending >> bits);
        }
    }
    return bytes;
}

} // namespace phiscope::workbench
