#pragma once

#include "core/exports/line_table.h"
#include "core/exports/subject.h"

#include <nlohmann/json.hpp>

namespace phiscope::exports {

/// The graphs of a page: each layout once, with the steps at which its rows and edges change.
class PageGraphs {
public:
    PageGraphs(const Subject& subject, LineTable& lines, const graph::Engine& engine)
        : subject_(subject), lines_(lines), engine_(engine) {}

    /// Call it at each step at which the function may look different, in order. `edits` are those since the last.
    void visit(spirv::FunctionId function, const graph::Choice& choice, std::span<const ir::Edit> edits,
               bool mayBeLeftOut);

    nlohmann::json json() const { return graphs_; }

private:
    struct Open {
        graph::Picture picture;
        LineCache cache;
        /// Its index in `graphs_`.
        std::size_t number = 0;
        /// Twice the line of each row, and one more if it is struck out; then 0 for each edge. -1 is absent.
        std::vector<std::int64_t> shown;
    };

    void record(Open& open);

    const Subject& subject_;
    LineTable& lines_;
    const graph::Engine& engine_;
    graph::Composer composer_;
    std::map<std::pair<spirv::FunctionId, graph::Mode>, Open> open_;
    nlohmann::json graphs_ = nlohmann::json::array();
    std::size_t rows_ = 0;
};

} // namespace phiscope::exports
