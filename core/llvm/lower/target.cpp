#include "core/llvm/lower/target.h"

#include <fmt/format.h>

#include <iterator>

namespace phiscope::llvm {

Value loadAt(const Value& pointer, Type type, std::uint32_t alignment, bool isVolatile) {
    return pointer.writer->add(type, fmt::format("load {}{}, {}, align {}", isVolatile ? "volatile " : "", type.text(),
                                                 pointer.typed(), alignment));
}

void storeAt(const Value& pointer, const Value& value, std::uint32_t alignment, bool isVolatile) {
    pointer.writer->add(none, fmt::format("store {}{}, {}, align {}", isVolatile ? "volatile " : "", value.typed(),
                                          pointer.typed(), alignment));
}

Value atomicAt(const Value& pointer, const Atomic& atomic, std::string_view scope) {
    Writer& writer = *pointer.writer;
    if (atomic.expected) {
        return payloadOf(writer.add(atomic.value.type.withStatus(1),
                                    fmt::format("cmpxchg {}, {}, {} {}monotonic monotonic", pointer.typed(),
                                                atomic.expected->typed(), atomic.value.typed(), scope)));
    }
    return writer.add(atomic.value.type, fmt::format("atomicrmw {} {}, {} {}monotonic", atomic.operation,
                                                     pointer.typed(), atomic.value.typed(), scope));
}

std::string byteArray(std::span<const std::uint8_t> bytes) {
    std::string text = fmt::format("[{} x i8] c\"", bytes.size());
    for (const std::uint8_t byte : bytes) {
        fmt::format_to(std::back_inserter(text), "\\{:02X}", byte);
    }
    return text + '"';
}

Value mapWords(const Value& scalar, const std::function<Value(const Value&)>& work) {
    Values words = wordsOf(scalar);
    for (Value& word : words) {
        word = work(word);
    }
    return fromWords(words, scalar.type);
}

Value derivative(Target& target, const Value& value, bool isVertical, bool isFine) {
    // A coarse one is that of the quad's first pixel, and a fine one that of the pixel's own row or column.
    const unsigned step = isVertical ? 2 : 1;
    QuadPattern from{};
    QuadPattern to{};
    for (unsigned lane = 0; lane < from.size(); ++lane) {
        from[lane] = isFine ? lane & ~step : 0;
        to[lane] = from[lane] + step;
    }
    const auto read = [&](const QuadPattern& pattern) {
        return mapWords(value, [&](const Value& word) { return target.readQuad(word, pattern); });
    };
    const Value first = read(from);
    return target.inWholeQuads(read(to) - first);
}

} // namespace phiscope::llvm
