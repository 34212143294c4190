#pragma once

#include "core/trace/recorder.h"

#include <initializer_list>
#include <unordered_map>

namespace phiscope::trace {

/// Shows a table at each step that is recorded while it lives. Like an edit, a change belongs to the next step.
/// Without history it does nothing.
class StateWriter {
public:
    /// Tells a row from the others: the index of a value or a block, say, or the two ends of an edge.
    using Key = std::uint64_t;

    StateWriter(Recorder& recorder, std::string title, std::vector<std::string> columns);
    StateWriter(const StateWriter&) = delete;
    StateWriter& operator=(const StateWriter&) = delete;
    ~StateWriter();

    /// Whether anybody can see it, for a caller whose cells are dear to make.
    bool isKept() const { return recorder_.keepsSteps(); }
    /// Changes a row in its place, or adds it at the end. Throws Error unless there is a cell for each column.
    void set(Key key, std::initializer_list<Word> cells);
    void erase(Key key);

private:
    StateTable& table();

    Recorder& recorder_;
    std::size_t index_ = 0;
    std::size_t width_;
    std::unordered_map<Key, std::uint32_t> versionOf_;
};

} // namespace phiscope::trace
