#include "core/llvm/machine/cost.h"

#include "core/ir/module.h"
#include "core/llvm/lines.h"
#include "core/llvm/machine/instruction_set.h"
#include "core/spirv/embedded_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <tuple>

namespace phiscope::llvm {
namespace {

/// An instruction counts no more often than this, so that sums cannot overflow.
constexpr std::uint64_t mostTripsCounted = std::uint64_t{1} << 32U;

class LineFinder {
public:
    LineFinder(const ir::Module& module, const Sites& sites)
        : module_(module), spirv_(module.source()), files_(spirv::sourceFilesOf(spirv_)) {
        for (const spirv::SourceFile& file : files_) {
            lines_[file.name] = splitLines(file.text);
        }
        hasLines_ = std::ranges::any_of(
            sites, [&](const Site& site) { return site.origin && spirv_.sourcePosition(site.origin).line != 0; });
    }

    SourceLine lineOf(spirv::InstructionId origin) const {
        if (!origin) {
            return {};
        }
        if (!hasLines_) {
            const spirv::FunctionId function = spirv_.functionOf(origin);
            const std::string opcode = spirv::opcodeName(spirv_[origin].opcode());
            return {.line = spirv_.lineOf(origin),
                    .text =
                        function ? fmt::format("{} in {}", opcode, module_.functions()[function.index].name) : opcode};
        }
        const spirv::SourcePosition position = spirv_.sourcePosition(origin);
        if (position.line == 0) {
            return {};
        }
        const spirv::Instruction* name = spirv_.find(position.file);
        SourceLine line{position.file, name != nullptr ? name->string(0) : "", position.line};
        if (const auto file = lines_.find(line.fileName); file != lines_.end() && line.line <= file->second.size()) {
            line.text = trimmed(file->second[line.line - 1]);
        }
        return line;
    }

private:
    const ir::Module& module_;
    const spirv::Module& spirv_;
    std::vector<spirv::SourceFile> files_;
    std::map<std::string, std::vector<std::string_view>> lines_;
    bool hasLines_ = false;
};

void addLineCosts(Costs& costs, const MachineCode& code, const Sites& sites, const LineFinder& finder) {
    std::vector<bool> isUsed(sites.size());
    for (const MachineInstruction& instruction : code.instructions) {
        isUsed[instruction.site] = true;
        for (std::uint32_t call = sites[instruction.site].caller; call != 0; call = sites[call].caller) {
            isUsed[call] = true;
        }
    }
    using Key = std::tuple<bool, spirv::Id, std::uint32_t>;
    std::map<Key, std::pair<SourceLine, std::vector<std::uint32_t>>> sitesByLine;
    for (std::uint32_t site = 0; site < sites.size(); ++site) {
        if (isUsed[site]) {
            SourceLine line = finder.lineOf(sites[site].origin);
            auto& [source, ofLine] = sitesByLine[{line.line == 0, line.file, line.line}];
            source = std::move(line);
            ofLine.push_back(site);
        }
    }
    costs.lineOfSite.assign(sites.size(), noIndex);
    for (auto& [key, found] : sitesByLine) {
        for (const std::uint32_t site : found.second) {
            costs.lineOfSite[site] = static_cast<std::uint32_t>(costs.lines.size());
        }
        costs.lines.push_back({.source = std::move(found.first)});
    }
    for (std::uint32_t at = 0; at < code.instructions.size(); ++at) {
        const MachineInstruction& instruction = code.instructions[at];
        Cost one;
        one.add(code, instruction);
        LineCost& line = costs.lines[costs.lineOfSite[instruction.site]];
        line.cost.add(one);
        line.instructions.push_back(at);
        for (std::uint32_t call = sites[instruction.site].caller; call != 0; call = sites[call].caller) {
            costs.lines[costs.lineOfSite[call]].called += one.estimate;
        }
    }
}

/// The innermost loop that the module has around a site, looking through calls.
ir::NodeId writtenLoopAround(const ir::Module& module, const Sites& sites, std::uint32_t site) {
    for (; site != 0; site = sites[site].caller) {
        const Site& each = sites[site];
        for (ir::NodeId node = each.value ? module[each.value].block : each.construct; node;
             node = module[node].parent) {
            if (module[node].kind == ir::NodeKind::Loop && !module[node].isOneTripLoop()) {
                return node;
            }
        }
    }
    return {};
}

spirv::InstructionId mergeInstructionOf(const ir::Module& module, ir::NodeId loop) {
    const spirv::BlockId header = module[module[loop].firstIn(ir::Arm::Body)].from.ends;
    if (!header) {
        return {};
    }
    const spirv::Block& block = module.source()[header];
    return block.merge ? block.merge : block.terminator;
}

/// Unrolling leaves the code of inner loops in outer ones, so a machine loop is the outermost that its own
/// instructions name, unless its parent is that one already.
void nameLoops(Costs& costs, const MachineCode& code, const Sites& sites, const ir::Module& module,
               const LineFinder& finder) {
    std::vector<std::map<ir::NodeId, std::uint32_t>> votes(code.loops.size());
    for (const MachineInstruction& instruction : code.instructions) {
        const std::uint32_t loop = code.blocks[instruction.block].loop;
        if (loop == noIndex) {
            continue;
        }
        if (const ir::NodeId written = writtenLoopAround(module, sites, instruction.site)) {
            ++votes[loop][written];
        }
        if (costs.loops[loop].source.line == 0) {
            costs.loops[loop].source = costs.lines[costs.lineOfSite[instruction.site]].source;
        }
    }
    std::vector<std::uint32_t> outerFirst(code.loops.size());
    std::iota(outerFirst.begin(), outerFirst.end(), 0);
    std::ranges::stable_sort(outerFirst, {}, [&](std::uint32_t loop) { return code.loops[loop].depth; });
    for (const std::uint32_t loop : outerFirst) {
        for (std::uint32_t outer = code.loops[loop].parent; outer != noIndex; outer = code.loops[outer].parent) {
            votes[loop].erase(costs.loops[outer].construct);
        }
        const auto isInsideAnother = [&](const auto& vote) {
            ir::NodeId outer = module.innermostLoop(vote.first);
            while (outer && !votes[loop].contains(outer)) {
                outer = module.innermostLoop(outer);
            }
            return static_cast<bool>(outer);
        };
        const auto best = std::ranges::max_element(
            votes[loop], {}, [&](const auto& vote) { return std::pair(!isInsideAnother(vote), vote.second); });
        if (best == votes[loop].end()) {
            continue;
        }
        costs.loops[loop].construct = best->first;
        if (SourceLine line = finder.lineOf(mergeInstructionOf(module, best->first)); line.line != 0) {
            costs.loops[loop].source = std::move(line);
        }
    }
}

} // namespace

void Cost::add(const MachineCode& code, const MachineInstruction& instruction) {
    std::uint64_t trips = 1;
    for (std::uint32_t loop = code.blocks[instruction.block].loop; loop != noIndex; loop = code.loops[loop].parent) {
        trips = std::min(trips * code.loops[loop].trips(), mostTripsCounted);
    }
    ++byUnit[static_cast<std::size_t>(instruction.unit)];
    cycles += instruction.cycles;
    estimate += instruction.cycles * trips;
}

void Cost::add(const Cost& other) {
    std::ranges::transform(byUnit, other.byUnit, byUnit.begin(), std::plus());
    cycles += other.cycles;
    estimate += other.estimate;
}

std::uint32_t Cost::instructions() const {
    return std::accumulate(byUnit.begin(), byUnit.end(), 0U);
}

std::string Cost::unitsText() const {
    std::string text;
    for (std::size_t unit = 0; unit < unitCount; ++unit) {
        if (byUnit[unit] != 0) {
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", byUnit[unit], nameOf(static_cast<Unit>(unit)));
        }
    }
    return text;
}

std::string SourceLine::place() const {
    if (line == 0) {
        return "no line";
    }
    return fileName.empty() ? fmt::format("line {}", line)
                            : fmt::format("{}:{}", std::filesystem::path(fileName).filename().string(), line);
}

std::string tripsText(const MachineLoop& loop) {
    return fmt::format("{} trips{}", loop.trips(), loop.mostTrips ? "" : " assumed");
}

Costs costsOf(const MachineCode& code, const Sites& sites, const ir::Module& module) {
    const LineFinder finder(module, sites);
    Costs costs{.loops = std::vector<LoopCost>(code.loops.size())};
    addLineCosts(costs, code, sites, finder);
    for (const MachineInstruction& instruction : code.instructions) {
        costs.total.add(code, instruction);
        for (std::uint32_t loop = code.blocks[instruction.block].loop; loop != noIndex;
             loop = code.loops[loop].parent) {
            costs.loops[loop].cost.add(code, instruction);
            costs.loops[loop].peakVgprs = std::max(costs.loops[loop].peakVgprs, instruction.liveVgprs());
        }
    }
    nameLoops(costs, code, sites, module, finder);
    return costs;
}

} // namespace phiscope::llvm
