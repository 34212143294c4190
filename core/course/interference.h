#pragma once

#include "core/course/telling.h"

#include <set>

namespace phiscope::course {

/// A larger graph is shown only as a table.
constexpr std::size_t mostNodesDrawn = 20;

/// Which names cannot share a register. It keeps its table and its picture up to date as it changes.
class Interference {
public:
    /// Builds it from the program, which has no phis, and tells how.
    explicit Interference(Telling& telling);

    const std::map<NameId, std::set<NameId>>& nodes() const { return neighbours_; }
    const std::set<NameId>& neighboursOf(NameId name) const { return neighbours_.at(name); }
    /// `kept` takes over the edges of `gone`.
    void merge(NameId kept, NameId gone);
    /// Writes something beside a name: its register, say.
    void label(NameId name, const std::string& text, bool isSetAside = false, bool isWrong = false);
    /// Takes the picture away.
    void close();

private:
    void addEdges(StatementId statement, const std::vector<NameId>& liveAfter);
    bool link(NameId first, NameId second);
    void showRow(NameId name);

    Telling& tell_;
    const Program& program_;
    std::map<NameId, std::set<NameId>> neighbours_;
    std::map<NameId, std::string> labels_;
    Table table_;
    Web* web_ = nullptr;
};

} // namespace phiscope::course
