#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

// Ranges over a module's arenas. They hold indices, so they stay valid while the builder adds to the module.

namespace phiscope::ir {

/// A run of items, each fetched by `Source::operator()(index)`.
template <typename Source>
class IndexedList {
public:
    using Item = decltype(std::declval<Source>()(0));

    class Iterator {
    public:
        using iterator_category = std::input_iterator_tag; // NOLINT(readability-identifier-naming)
        using value_type = Item;                           // NOLINT(readability-identifier-naming)
        using difference_type = std::ptrdiff_t;            // NOLINT(readability-identifier-naming)
        using pointer = void;                              // NOLINT(readability-identifier-naming)
        using reference = Item;                            // NOLINT(readability-identifier-naming)

        Iterator() = default;
        Iterator(Source source, std::uint32_t at) : source_(source), at_(at) {}
        Item operator*() const { return source_(at_); }
        Iterator& operator++() {
            ++at_;
            return *this;
        }
        Iterator operator++(int) { return {source_, at_++}; }
        bool operator==(const Iterator& other) const { return at_ == other.at_; }

    private:
        Source source_{};
        std::uint32_t at_ = 0;
    };

    IndexedList(Source source, std::uint32_t first, std::uint32_t count)
        : source_(source), first_(first), count_(count) {}

    std::uint32_t size() const { return count_; }
    bool empty() const { return count_ == 0; }
    Item operator[](std::size_t index) const { return source_(first_ + static_cast<std::uint32_t>(index)); }
    Iterator begin() const { return {source_, first_}; }
    Iterator end() const { return {source_, first_ + count_}; }
    std::vector<Item> toVector() const {
        std::vector<Item> items;
        items.reserve(count_);
        items.assign(begin(), end());
        return items;
    }

private:
    Source source_;
    std::uint32_t first_;
    std::uint32_t count_;
};

/// A linked run of handles. The loop's body may remove the item that it is at.
template <typename Item, typename Owner>
class LinkedList {
public:
    class Iterator {
    public:
        Iterator(const Owner* owner, Item at) : owner_(owner) { moveTo(at); }
        Item operator*() const { return at_; }
        void operator++() { moveTo(next_); }
        bool operator==(std::default_sentinel_t /*end*/) const { return !at_; }

    private:
        void moveTo(Item at) {
            at_ = at;
            next_ = at ? (*owner_)[at].next : Item();
        }

        const Owner* owner_;
        Item at_;
        Item next_;
    };

    LinkedList(const Owner* owner, Item first) : owner_(owner), first_(first) {}

    Iterator begin() const { return {owner_, first_}; }
    std::default_sentinel_t end() const { return {}; }

private:
    const Owner* owner_;
    Item first_;
};

} // namespace phiscope::ir
