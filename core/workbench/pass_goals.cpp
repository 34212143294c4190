#include "core/workbench/pass_goals.h"

#include "core/base/diagnostic.h"
#include "core/ir/printer.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <iterator>
#include <optional>
#include <sstream>

namespace phiscope::workbench {
namespace {

bool canBeCounted(std::string_view what) {
    // A carried instruction goes by its opcode.
    return what == "if" || what == "loop" || what.starts_with("Op") ||
           std::ranges::count(ir::opTable(), what, &ir::OpInfo::name) > 0;
}

std::optional<std::size_t> goalCountOf(std::string_view word) {
    std::size_t count = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), count);
    const bool isNumber = failure == std::errc() && end == word.data() + word.size();
    return isNumber || word == "no" ? std::optional(count) : std::nullopt;
}

PassGoal parseGoal(const std::string& text, std::uint32_t line) {
    std::istringstream stream(text);
    std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    PassGoal goal{.line = line};
    if (words.size() == 4 && words[0] == "at" && (words[1] == "most" || words[1] == "least")) {
        goal.relation = words[1] == "most" ? PassGoal::Relation::AtMost : PassGoal::Relation::AtLeast;
        words.erase(words.begin(), words.begin() + 2);
    }
    const std::optional<std::size_t> count = words.size() == 2 ? goalCountOf(words[0]) : std::nullopt;
    if (!count) {
        throw Error("a goal reads like '2 load', 'no imul', 'at most 1 if' or 'at least 1 phi'", line);
    }
    if (!canBeCounted(words[1])) {
        throw Error(fmt::format("a goal counts 'if', 'loop' or an op as the IR prints it, and not '{}'", words[1]),
                    line);
    }
    goal.count = *count;
    goal.what = words[1];
    return goal;
}

} // namespace

std::vector<std::string> PassGoal::countedIn(const ir::Module& module) const {
    std::vector<std::string> found;
    for (const ir::Row& row : ir::outline(module, ir::Module::root())) {
        if (row.kind == ir::RowKind::Instruction && ir::opName(module, row.value) == what) {
            found.push_back(ir::printInstruction(module, row.value, false).text());
        } else if (row.kind == ir::RowKind::Open && ir::nameOf(module[row.node].kind) == what) {
            found.push_back(
                fmt::format("the {} of {}", what, ir::blockName(module, module[row.node].firstIn(ir::Arm::Body))));
        }
    }
    return found;
}

bool PassGoal::isMetBy(std::size_t found) const {
    switch (relation) {
    case Relation::AtMost: return found <= count;
    case Relation::AtLeast: return found >= count;
    default: return found == count;
    }
}

std::string PassGoal::text() const {
    switch (relation) {
    case Relation::AtMost: return fmt::format("at most {} {}", count, what);
    case Relation::AtLeast: return fmt::format("at least {} {}", count, what);
    default: return count == 0 ? "no " + what : fmt::format("{} {}", count, what);
    }
}

std::vector<PassGoal> readPassGoals(std::string_view shaderText) {
    constexpr std::string_view keyword = "goal:";
    std::vector<PassGoal> goals;
    std::istringstream stream{std::string(shaderText)};
    std::uint32_t number = 1;
    for (std::string line; std::getline(stream, line); ++number) {
        const std::size_t start = line.find_first_not_of(" \t/;#");
        const bool isComment = line.find_first_of("/;#") < start;
        if (isComment && start != std::string::npos && line.compare(start, keyword.size(), keyword) == 0) {
            goals.push_back(parseGoal(line.substr(start + keyword.size()), number));
        }
    }
    return goals;
}

} // namespace phiscope::workbench
