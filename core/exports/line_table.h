#pragma once

#include "core/ir/module.h"
#include "core/text/styled_text.h"

#include <map>
#include <span>
#include <unordered_map>

namespace phiscope::exports {

/// Every different line of a page, once. A line is the JSON `[ref, depth, text, style, ref, text, style, ref, ...]`.
class LineTable {
public:
    std::uint32_t add(const text::StyledText& text, const text::Ref& ref = {}, std::uint32_t depth = 0);
    /// As a JSON array.
    std::string json() const { return "[" + json_ + "]"; }

private:
    std::unordered_map<std::string, std::uint32_t> numbers_;
    std::string json_;
};

/// Lines of the IR through a run of steps. Each is printed again only once an edit touches something that it names.
class LineCache {
public:
    explicit LineCache(LineTable& table) : table_(table) {}

    /// `slot` is a small number that stands for the line.
    template <typename Print>
    std::uint32_t get(std::size_t slot, const text::Ref& ref, std::uint32_t depth, const Print& print) {
        const bool isKnown = slot < slots_.size() && slots_[slot].isFresh && slots_[slot].depth == depth;
        return isKnown ? slots_[slot].line : remember(slot, print(), ref, depth);
    }
    /// The module has had the edits.
    void touch(const ir::Module& module, std::span<const ir::Edit> edits);

private:
    struct Slot {
        std::uint32_t line = 0;
        std::uint32_t depth = 0;
        bool isFresh = false;
    };

    std::uint32_t remember(std::size_t slot, const text::StyledText& text, const text::Ref& ref, std::uint32_t depth);

    LineTable& table_;
    std::vector<Slot> slots_;
    /// The slots that name each value, and those that stand for each node.
    std::map<text::Ref, std::vector<std::size_t>> mentions_;
};

} // namespace phiscope::exports
