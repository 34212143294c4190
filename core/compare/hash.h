#pragma once

#include <cstdint>

namespace phiscope::compare {

/// Stands for what it was made from: two things with one hash are taken to be the same.
using Hash = std::uint64_t;

/// No row, item or place.
constexpr std::uint32_t none = UINT32_MAX;

/// Keeps apart the hashes of different kinds of things that are made of the same numbers.
enum class Tag : std::uint8_t {
    BuiltIn,
    Constant,
    Contents,
    Descriptor,
    Dynamic,
    EntryPoint,
    Function,
    Location,
    Mode,
    Parameter,
    Pointer,
    SpecConstant,
    Structure,
    Unknown,
};

/// Of integers and enumerators, in their order.
template <typename... Parts>
constexpr Hash hashOf(Parts... parts) {
    Hash hash = 0x243F6A8885A308D3;
    for (const Hash part : {static_cast<Hash>(parts)...}) {
        hash = (hash ^ part) * 0x9E3779B97F4A7C15;
        hash = (hash ^ (hash >> 32U)) * 0xD6E8FEB86659FD93;
        hash ^= hash >> 32U;
    }
    return hash;
}

} // namespace phiscope::compare
