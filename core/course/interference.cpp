#include "core/course/interference.h"

#include "core/course/dataflow.h"
#include "core/course/sets.h"

#include <fmt/format.h>

namespace phiscope::course {
namespace {

/// Past this, the graph alone would take more memory than all else.
constexpr std::size_t mostEdges = 500'000;

} // namespace

Interference::Interference(Telling& telling)
    : tell_(telling), program_(telling.program()), table_(telling, "Interference", {"name", "", "cannot share with"}) {
    for (const Statement& statement : program_.statements) {
        std::vector<NameId> names = statement.uses;
        names.push_back(statement.target);
        for (const NameId name : names) {
            if (!statement.isRemoved && program_.needsRoom(name)) {
                neighbours_.try_emplace(name);
            }
        }
    }
    web_ = neighbours_.size() <= mostNodesDrawn ? tell_.beginWeb() : nullptr;
    for (const auto& [name, others] : neighbours_) {
        if (web_ != nullptr) {
            web_->nodes.push_back({name, {}});
        }
        label(name, "");
    }
    tell_.newScene();
    tell_.say({fmt::format("{} a register. Two interfere if one is set while the other is live.",
                           counted(neighbours_.size(), "name needs", "names need"))});
    const LiveSets live = livenessOf(telling.program());
    std::size_t edges = 0;
    for (const BlockId block : program_.allBlocks()) {
        std::vector<NameId> liveAfter = live.out[block.index];
        const std::vector<StatementId> statements = program_.statementsOf(block);
        for (auto id = statements.rbegin(); id != statements.rend(); ++id) {
            if (program_.needsRoom(program_[*id].target)) {
                removeFrom(liveAfter, program_[*id].target);
                if (edges += liveAfter.size(); edges > mostEdges) {
                    throw Error(fmt::format("more than {} pairs of values are live together", mostEdges));
                }
                addEdges(*id, liveAfter);
            }
            for (const NameId use : program_[*id].uses) {
                if (program_.needsRoom(use)) {
                    addTo(liveAfter, use);
                }
            }
        }
    }
}

/// A copy's two names hold the same value, so they do not interfere on its account.
void Interference::addEdges(StatementId statement, const std::vector<NameId>& liveAfter) {
    const Statement& setting = program_[statement];
    std::vector<NameId> added;
    for (const NameId other : liveAfter) {
        const bool isSource = setting.kind == StatementKind::Copy && other == setting.uses.front();
        if (!isSource && link(setting.target, other)) {
            added.push_back(other);
            showRow(other);
        }
    }
    if (!added.empty()) {
        showRow(setting.target);
        tell_.say({tell_.word(setting.target), " is set while ", trace::Code{tell_.setText(added)},
                   added.size() == 1 ? " is live, so they interfere." : " are live, so it interferes with each."},
                  {.block = setting.block, .statement = statement, .name = setting.target});
    }
}

bool Interference::link(NameId first, NameId second) {
    neighbours_[second].insert(first);
    const bool isNew = neighbours_[first].insert(second).second;
    if (isNew && web_ != nullptr) {
        web_->links.push_back({first, second, tell_.now() + 1});
    }
    return isNew;
}

void Interference::showRow(NameId name) {
    const std::set<NameId>& others = neighbours_[name];
    // A long row is cut short, and is not worth a new version for each edge that only changes its count.
    if (!tell_.isHeard() || (others.size() > mostMembersNamed + 1 && labels_[name].empty())) {
        return;
    }
    std::vector<std::string> members;
    for (auto other = others.begin(); other != others.end() && members.size() < mostMembersNamed; ++other) {
        members.push_back(program_[*other].text);
    }
    if (others.size() > members.size()) {
        members.emplace_back("…");
    }
    table_.set(name.index, {tell_.word(name), labels_[name], trace::Code{setOf(members, members.size())}});
}

void Interference::merge(NameId kept, NameId gone) {
    const std::set<NameId> others = std::move(neighbours_.extract(gone).mapped());
    for (const NameId other : others) {
        neighbours_[other].erase(gone);
        link(kept, other);
        showRow(other);
    }
    showRow(kept);
    table_.erase(gone.index);
    if (web_ == nullptr) {
        return;
    }
    std::ranges::find(web_->nodes, gone, &Web::Node::name)->film.push_back({.from = tell_.now() + 1});
    for (Web::Link& edge : web_->links) {
        if (edge.first == gone || edge.second == gone) {
            edge.until = std::min(edge.until, tell_.now() + 1);
        }
    }
}

void Interference::label(NameId name, const std::string& text, bool isSetAside, bool isWrong) {
    labels_[name] = isSetAside ? "on the stack" : text;
    showRow(name);
    if (web_ != nullptr) {
        Frame frame{.from = tell_.now() + 1, .isRemoved = isSetAside, .isWrong = isWrong};
        frame.text.add(program_[name].text, text::Style::Value);
        frame.text.add(text.empty() ? "" : " " + text, text::Style::Keyword);
        std::ranges::find(web_->nodes, name, &Web::Node::name)->film.push_back(std::move(frame));
    }
}

void Interference::close() {
    if (web_ != nullptr) {
        web_->until = tell_.now() + 1;
    }
    tell_.newScene();
}

} // namespace phiscope::course
