#include "core/source/tac/blocks.h"

#include "core/source/tokens.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace phiscope::source::tac {
namespace {

/// Each is a case of one switch in `spirv::structuredTwin`.
constexpr std::size_t mostBlocks = 10'000;
constexpr std::size_t mostLabelsListed = 8;

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at < row.size(); ++at) {
            const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
            diagonal = row[at];
            row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
        }
    }
    return row.back();
}

class BlockFormer {
public:
    Program run(std::vector<Statement> statements) {
        survey(statements);
        for (Statement& statement : statements) {
            place(std::move(statement));
        }
        if (blocks_.empty()) {
            throw Error("there is no statement here yet: write one, such as 'return n + 1'", 1);
        }
        const std::vector<std::string>& lastTargets = blocks_.back().exit.targets;
        if (!isOpen_ && std::ranges::count(lastTargets, "") > 0) {
            start({}, blocks_.back().exit.line);
        }
        if (isOpen_) {
            blocks_.back().exit = {.kind = Statement::Kind::Return, .line = lastLine_};
        }
        connect();
        return {std::move(declarations_), std::move(blocks_)};
    }

private:
    void survey(const std::vector<Statement>& statements) {
        for (const Statement& statement : statements) {
            if (statement.name.empty()) {
                continue;
            }
            if (const auto [first, isNew] = labelLines_.emplace(statement.name, statement.line); !isNew) {
                throw Error(fmt::format("the label {} is already on line {}", statement.name, first->second),
                            statement.line);
            }
        }
        for (const Statement& statement : statements) {
            for (const std::string& target : statement.targets) {
                if (!target.empty() && !labelLines_.contains(target)) {
                    throw Error(fmt::format("there is no label {}{}", target, hintFor(target)), statement.line);
                }
                targets_.insert(target);
            }
        }
    }

    std::string hintFor(const std::string& missing) const {
        if (labelLines_.empty()) {
            return fmt::format(": put '{}:' before the statement to go to", missing);
        }
        std::vector<std::pair<std::size_t, std::string_view>> byDistance;
        for (const auto& [label, line] : labelLines_) {
            byDistance.emplace_back(editDistance(lowerCase(missing), lowerCase(label)), label);
        }
        std::ranges::sort(byDistance);
        const std::size_t least = byDistance.front().first;
        const bool isNear = least <= 2 && least < missing.size();
        std::vector<std::string_view> names;
        for (const auto& [distance, label] : byDistance) {
            if (names.size() < mostLabelsListed && (!isNear || distance == least)) {
                names.push_back(label);
            }
        }
        if (isNear) {
            return fmt::format(": did you mean {}?", fmt::join(names, " or "));
        }
        if (labelLines_.size() == 1) {
            return fmt::format("; the only one is {}", names.front());
        }
        std::ranges::sort(names);
        return fmt::format("; the labels {} {}", names.size() < labelLines_.size() ? "include" : "are",
                           fmt::join(names, ", "));
    }

    std::string freshName() {
        std::string name;
        do {
            name = ++parts_ == 1 ? stem_ : fmt::format("{}_{}", stem_, parts_);
        } while (!labelLines_.emplace(name, 0).second);
        return name;
    }

    void start(std::string name, std::uint32_t line) {
        if (blocks_.size() == mostBlocks) {
            throw Error(fmt::format("the code has more blocks than the limit of {}", mostBlocks), line);
        }
        if (blocks_.empty() && !name.empty() && targets_.contains(name)) {
            start({}, line);
        }
        if (isOpen_) {
            blocks_.back().exit = {.kind = Statement::Kind::Jump, .line = lastLine_, .targets = {""}};
        }
        if (name.empty()) {
            name = freshName();
        } else {
            stem_ = name;
            parts_ = 1;
        }
        blocks_.push_back({.name = std::move(name), .line = line});
        isOpen_ = true;
        lastLine_ = line;
    }

    void place(Statement statement) {
        using enum Statement::Kind;
        if (statement.kind == Declare) {
            declarations_.push_back(std::move(statement));
            return;
        }
        if (statement.kind == Label || statement.kind == Number) {
            if (statement.kind == Label || !isOpen_ || targets_.contains(statement.name)) {
                start(std::move(statement.name), statement.line);
            }
            return;
        }
        if (!isOpen_) {
            start({}, statement.line);
        }
        lastLine_ = statement.line;
        if (statement.kind == Assign || statement.kind == Print) {
            blocks_.back().body.push_back(std::move(statement));
        } else {
            blocks_.back().exit = std::move(statement);
            isOpen_ = false;
        }
    }

    void connect() {
        std::map<std::string_view, std::uint32_t> indices;
        for (std::uint32_t index = 0; index < blocks_.size(); ++index) {
            indices[blocks_[index].name] = index;
        }
        for (std::uint32_t index = 0; index < blocks_.size(); ++index) {
            for (const std::string& target : blocks_[index].exit.targets) {
                blocks_[index].successors.push_back(target.empty() ? index + 1 : indices.at(target));
            }
        }
        for (std::vector<std::uint32_t> pending{0}; !pending.empty();) {
            Block& block = blocks_[pending.back()];
            pending.pop_back();
            if (!block.isReachable) {
                block.isReachable = true;
                pending.insert(pending.end(), block.successors.begin(), block.successors.end());
            }
        }
    }

    std::vector<Statement> declarations_;
    std::vector<Block> blocks_;
    /// With the fresh names too.
    std::map<std::string, std::uint32_t> labelLines_;
    std::set<std::string> targets_;
    /// Fresh names count on from the last label.
    std::string stem_ = "entry";
    std::uint32_t parts_ = 0;
    /// The last block has no exit yet.
    bool isOpen_ = false;
    std::uint32_t lastLine_ = 1;
};

} // namespace

Program formBlocks(std::vector<Statement> statements, std::vector<Diagnostic>& warnings) {
    Program program = BlockFormer().run(std::move(statements));
    for (std::size_t index = 1; index < program.blocks.size(); ++index) {
        const Block& block = program.blocks[index];
        const bool isEmpty = block.body.empty() && block.exit.values.empty();
        if (!block.isReachable && !isEmpty && program.blocks[index - 1].isReachable) {
            warnings.push_back(
                {Severity::Warning, block.line, fmt::format("no path leads to the block {}", block.name)});
        }
    }
    return program;
}

} // namespace phiscope::source::tac
