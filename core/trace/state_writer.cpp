#include "core/trace/state_writer.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>

namespace phiscope::trace {

StateWriter::StateWriter(Recorder& recorder, std::string title, std::vector<std::string> columns)
    : recorder_(recorder), width_(columns.size()) {
    if (isKept()) {
        std::vector<StateTable>& tables = recorder.history_.states;
        index_ = tables.size();
        tables.push_back({.title = std::move(title), .columns = std::move(columns), .from = recorder.upcoming()});
    }
}

StateWriter::~StateWriter() {
    if (!isKept()) {
        return;
    }
    StateTable& written = table();
    written.until = recorder_.upcoming();
    // No step shows what was written after the last one.
    while (!written.versions.empty() && written.versions.back().from == written.until) {
        written.versions.pop_back();
    }
    written.cells.resize(written.versions.size() * width_);
    written.cells.shrink_to_fit();
    written.versions.shrink_to_fit();
}

StateTable& StateWriter::table() {
    return recorder_.history_.states[index_];
}

void StateWriter::set(Key key, std::initializer_list<Word> cells) {
    if (cells.size() != width_) {
        throw Error(fmt::format("a row of this table needs {} cells, not {}", width_, cells.size()));
    }
    if (!isKept()) {
        return;
    }
    StateTable& written = table();
    const auto next = static_cast<std::uint32_t>(written.versions.size());
    StateTable::Version version{.from = recorder_.upcoming(), .position = next};
    if (const auto [known, isNew] = versionOf_.try_emplace(key, next); !isNew) {
        written.versions[known->second].until = version.from;
        version.position = written.versions[known->second].position;
        known->second = next;
    }
    written.versions.push_back(version);
    written.cells.insert(written.cells.end(), cells);
}

void StateWriter::erase(Key key) {
    if (const auto known = versionOf_.find(key); known != versionOf_.end()) {
        table().versions[known->second].until = recorder_.upcoming();
        versionOf_.erase(known);
    }
}

} // namespace phiscope::trace
