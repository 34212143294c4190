#include "core/llvm/ir_sites.h"

#include "core/llvm/lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace phiscope::llvm {
namespace {

constexpr std::string_view siteMark = ", !dbg !";

/// An instruction's name and opcode, by which it is known again: `%sum_12` and `fadd`. The copies that unrolling makes
/// have more after a dot. Empty for any other line.
std::pair<std::string_view, std::string_view> identityOfLine(std::string_view line) {
    if (!line.starts_with("  %")) {
        return {};
    }
    const std::string_view name = line.substr(2, line.find(" = ") - 2);
    std::string_view rest = textAfter(line, " = ");
    if (rest.starts_with("tail ")) {
        rest = textAfter(rest, " ");
    }
    return {name.substr(0, name.find('.', name.rfind('_'))), rest.substr(0, rest.find(' '))};
}

} // namespace

SiteReader::SiteReader(std::span<const std::string_view> lines) {
    for (const std::string_view line : lines) {
        if (line.starts_with('!')) {
            const std::uint32_t node = leadingNumber(line.substr(1));
            siteOfNode_[node] = leadingNumber(textAfter(line, "!DILocation(line: "));
            nodeCount_ = std::max(nodeCount_, node + 1);
        }
    }
}

std::uint32_t SiteReader::siteOf(std::string_view line) const {
    const std::string_view node = textAfter(line, siteMark);
    const auto found = node.empty() ? siteOfNode_.end() : siteOfNode_.find(leadingNumber(node));
    return found == siteOfNode_.end() ? 0 : found->second;
}

std::string restoreSites(std::string_view lowered, std::string_view optimised) {
    const std::vector<std::string_view> before = splitLines(lowered);
    const SiteReader sitesBefore(before);
    std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> known;
    for (const std::string_view line : before) {
        if (const std::uint32_t site = sitesBefore.siteOf(line); site != 0 && line.starts_with("  %")) {
            known[identityOfLine(line)] = site;
        }
    }
    const std::vector<std::string_view> after = splitLines(optimised);
    const SiteReader sitesAfter(after);
    const std::uint32_t function = leadingNumber(textAfter(textAfter(optimised, "\ndefine "), " !dbg !"));
    std::uint32_t nextNode = sitesAfter.nodeCount();
    std::string text;
    std::string nodes;
    for (const std::string_view line : after) {
        const auto found = sitesAfter.siteOf(line) == 0 ? known.find(identityOfLine(line)) : known.end();
        if (found == known.end()) {
            text.append(line).push_back('\n');
            continue;
        }
        const std::string_view stale = textAfter(line, siteMark);
        text += fmt::format("{}{}{}{}\n", line.substr(0, line.find(siteMark)), siteMark, nextNode,
                            stale.substr(std::min(stale.find(','), stale.size())));
        nodes += fmt::format("!{} = !DILocation(line: {}, scope: !{})\n", nextNode++, found->second, function);
    }
    return text + nodes;
}

} // namespace phiscope::llvm
