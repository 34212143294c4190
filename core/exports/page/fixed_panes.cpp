#include "core/exports/page/fixed_panes.h"

#include "core/explain/ref_text.h"
#include "core/explain/tree_text.h"
#include "core/exports/inks.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace phiscope::exports::page {
namespace {

Json repairOf(const spirv::Listing& listing, const cf::Fault& fault) {
    Json repair = Json::array();
    for (const cf::RepairLine& line : cf::repairDiff(listing, fault)) {
        repair.push_back({{"mark", std::string(1, line.mark)}, {"text", line.text}});
    }
    return repair;
}

} // namespace

Json listingOf(const Subject& subject, spirv::FunctionId only, LineTable& lines) {
    const spirv::Module& source = *subject.translation.spirv;
    Records rows{"ref", "depth", "line", "number"};
    const std::size_t end = only ? source[only].last.index + 1 : source.instructions().size();
    for (auto id = only ? source[only].first : spirv::InstructionId(0); id.index < end; ++id.index) {
        const bool isInBlock = source.blockOf(id) && source[id].opcode() != spv::Op::OpLabel;
        rows.add({report::exportId(id), isInBlock ? 1 : 0, lines.add(subject.listing.line(id), id), source.lineOf(id)});
    }
    return rows.json();
}

Json treeOf(const Subject& subject, std::span<const spirv::FunctionId> functions, LineTable& lines) {
    const Translation& translation = subject.translation;
    const cf::Tree& tree = translation.tree;
    Records rows{"ref", "depth", "line", "madeAt", "function"};
    for (const spirv::FunctionId function : functions) {
        std::vector<std::pair<cf::NodeId, std::uint32_t>> pending{{tree.functions[function.index], 0}};
        while (!pending.empty() && pending.back().first) {
            const auto [id, depth] = pending.back();
            pending.pop_back();
            const cf::Node& node = tree[id];
            rows.add({report::exportId(id), depth,
                      lines.add(report::printTreeNode(translation, subject.listing, id), id), numberOf(node.step),
                      function.index});
            for (cf::BranchId at = node.firstBranch; at.index - node.firstBranch.index < node.branchCount; ++at.index) {
                rows.add({report::exportId(at), depth + 1,
                          lines.add(report::printBranch(translation, subject.listing, at), at), numberOf(tree[at].step),
                          function.index});
            }
            for (const cf::NodeId child : node.children | std::views::reverse) {
                pending.emplace_back(child, depth + 1);
            }
        }
    }
    return rows.json();
}

Json remarksOf(const Subject& subject, std::span<const cf::Fault> faults, LineTable& lines) {
    Json all = Json::array();
    for (const Diagnostic& message : subject.messages) {
        Json remark = {{"kind", message.severity == Severity::Error ? "error" : "warning"},
                       {"on", report::exportId(message.instruction)},
                       {"label", message.line > 0 ? fmt::format("line {}", message.line) : subject.name},
                       {"text", message.message}};
        const auto fault = std::ranges::find_if(faults, [&](const cf::Fault& each) {
            return each.instruction == message.instruction && each.explanation.text() == message.message;
        });
        if (fault != faults.end()) {
            remark["explanation"] = lines.add(fault->explanation);
            remark["repair"] = repairOf(subject.listing, *fault);
        }
        all.push_back(std::move(remark));
    }
    for (const report::PlacedNote& note : subject.notes) {
        all.push_back({{"kind", "note"},
                       {"on", report::exportId(note.target.ref)},
                       {"step", numberOf(note.target.step)},
                       {"label", report::describeTarget(subject.translation, subject.listing, note)},
                       {"text", note.note.text}});
    }
    return all;
}

Json colours() {
    Json schemes;
    for (const NamedInk& ink : namedInks()) {
        schemes["light"][std::string(ink.name)] = hexOf(report::palette(report::Scheme::Light).*ink.member);
        schemes["dark"][std::string(ink.name)] = hexOf(report::palette(report::Scheme::Dark).*ink.member);
    }
    for (int style = 0; style <= static_cast<int>(text::Style::Error); ++style) {
        const report::Rgb ink = report::palette(report::Scheme::Light).ink(static_cast<text::Style>(style));
        schemes["styles"].push_back(spellInk({roleWith(ink)}, std::nullopt));
    }
    return schemes;
}

} // namespace phiscope::exports::page
