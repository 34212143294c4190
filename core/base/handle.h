#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace phiscope {

/// A typed index into an arena. A default handle refers to nothing and tests false.
template <typename Tag>
struct Handle {
    static constexpr std::uint32_t noIndex = UINT32_MAX;

    std::uint32_t index = noIndex;

    constexpr Handle() = default;
    constexpr explicit Handle(std::size_t position) : index(static_cast<std::uint32_t>(position)) {}

    constexpr explicit operator bool() const { return index != noIndex; }
    friend constexpr auto operator<=>(Handle, Handle) = default;
};

} // namespace phiscope
