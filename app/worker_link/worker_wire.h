#pragma once

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

// Turns plain data into bytes and back: numbers, enums, strings, vectors, optionals, and structs
// of these. A struct needs no declaration here, so a new member cannot be forgotten.

namespace phiscope::worker {
namespace wire {

template <class T>
concept Flat = std::is_trivially_copyable_v<T>;

template <class T>
concept Sequence = requires(T sequence) { sequence.resize(0); };

template <class T>
concept Optional = requires(T optional) { optional.has_value(); };

/// Calls `visit` with every member of a struct. The longest list of braces that fits counts them.
template <class Struct, class Visit>
void visitMembers(Struct& value, Visit visit) {
    using T = std::remove_const_t<Struct>;
    if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }) {
        auto& [a, b, c, d, e, f, g, h, i, j] = value;
        visit(a, b, c, d, e, f, g, h, i, j);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}}; }) {
        auto& [a, b, c, d, e, f, g, h, i] = value;
        visit(a, b, c, d, e, f, g, h, i);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}}; }) {
        auto& [a, b, c, d, e, f, g, h] = value;
        visit(a, b, c, d, e, f, g, h);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}}; }) {
        auto& [a, b, c, d, e, f, g] = value;
        visit(a, b, c, d, e, f, g);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}}; }) {
        auto& [a, b, c, d, e, f] = value;
        visit(a, b, c, d, e, f);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}}; }) {
        auto& [a, b, c, d, e] = value;
        visit(a, b, c, d, e);
    } else if constexpr (requires { T{{}, {}, {}, {}}; }) {
        auto& [a, b, c, d] = value;
        visit(a, b, c, d);
    } else if constexpr (requires { T{{}, {}, {}}; }) {
        auto& [a, b, c] = value;
        visit(a, b, c);
    } else if constexpr (requires { T{{}, {}}; }) {
        auto& [a, b] = value;
        visit(a, b);
    } else {
        auto& [a] = value;
        visit(a);
    }
}

template <class T>
void write(std::string& out, const T& value) {
    if constexpr (Flat<T>) {
        out.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (Optional<T>) {
        write(out, value.has_value());
        if (value) {
            write(out, *value);
        }
    } else if constexpr (Sequence<T>) {
        using Element = typename T::value_type;
        write(out, value.size());
        if constexpr (Flat<Element>) {
            out.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(Element));
        } else {
            for (const Element& element : value) {
                write(out, element);
            }
        }
    } else {
        visitMembers(value, [&](const auto&... members) { (write(out, members), ...); });
    }
}

inline void require(std::string_view in, std::size_t size) {
    if (size > in.size()) {
        throw std::runtime_error("a message between phiscope and its worker was cut short");
    }
}

inline void take(std::string_view& in, void* to, std::size_t size) {
    require(in, size);
    in.copy(static_cast<char*>(to), size);
    in.remove_prefix(size);
}

template <class T>
void read(std::string_view& in, T& value) {
    if constexpr (Flat<T>) {
        take(in, &value, sizeof value);
    } else if constexpr (Optional<T>) {
        bool present = false;
        read(in, present);
        if (present) {
            value = typename T::value_type{};
            read(in, *value);
        }
    } else if constexpr (Sequence<T>) {
        using Element = typename T::value_type;
        std::size_t size = 0;
        read(in, size);
        require(in, size);
        value.resize(size);
        if constexpr (Flat<Element>) {
            take(in, value.data(), size * sizeof(Element));
        } else {
            for (Element& element : value) {
                read(in, element);
            }
        }
    } else {
        visitMembers(value, [&](auto&... members) { (read(in, members), ...); });
    }
}

} // namespace wire

template <class T>
std::string pack(const T& value) {
    std::string bytes;
    wire::write(bytes, value);
    return bytes;
}

template <class T>
T unpack(std::string_view bytes) {
    T value{};
    wire::read(bytes, value);
    return value;
}

} // namespace phiscope::worker
