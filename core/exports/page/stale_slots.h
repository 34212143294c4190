#pragma once

#include "core/ir/module.h"
#include "core/text/styled_text.h"

#include <map>
#include <span>
#include <vector>

namespace phiscope::exports::page {

/// A line may have thousands of operands, and change with each of them. Only so many of its spans are kept up to date.
constexpr std::size_t mostWatchedSpans = 128;

/// The spans that are kept up to date, and an ellipsis if there are more.
text::StyledText watchedPartOf(const text::StyledText& line);

/// Tells which lines of the IR may read differently after some edits, so that a step costs what it changes.
/// A slot is the caller's number for a line. What it watches holds for one edit, so it watches anew when it is printed.
class StaleSlots {
public:
    /// Any edit of a value or a node, but for one of an operand that lies past the watched spans.
    void watch(std::size_t slot, const text::Ref& ref);
    /// The same for each value that a line names.
    void watchNames(std::size_t slot, const text::StyledText& line);
    void watchFarOperands(std::size_t slot, ir::ValueId value);
    /// A phi and what it takes from one block, but not its other sources.
    void watchSource(std::size_t slot, ir::ValueId phi, ir::NodeId predecessor);

    void markStale(std::size_t slot) { stale_.push_back(slot); }
    /// The module has had the edit.
    void touch(const ir::Module& module, const ir::Edit& edit);
    /// Each once and in order. They then count as fresh.
    std::vector<std::size_t> take();

private:
    enum class Part : std::uint8_t { Itself, NearOperands, FarOperands, Source };

    struct Watched {
        text::Ref ref;
        Part part = Part::Itself;
        ir::NodeId predecessor;

        bool operator<(const Watched& other) const;
    };

    void spoil(const Watched& watched);
    void spoilWhole(const text::Ref& ref);

    std::map<Watched, std::vector<std::size_t>> watchers_;
    std::vector<std::size_t> stale_;
};

} // namespace phiscope::exports::page
