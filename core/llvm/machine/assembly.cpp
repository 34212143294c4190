// Reads the assembly that `llc` prints. Its comments say where blocks and loops start, and what is a spill.

#include "core/llvm/lines.h"
#include "core/llvm/machine/instruction_set.h"
#include "core/llvm/machine/live_registers.h"

#include <fmt/format.h>

#include <map>
#include <utility>

namespace phiscope::llvm {
namespace {

/// As a comment lists them: `$vgpr4_vgpr5`, `$sgpr0`, `$vgpr1_hi16`.
Registers registersInComment(std::string_view list) {
    Registers all;
    list = list.substr(0, list.find(' '));
    const std::string_view half = list.ends_with("_hi16") ? ".h" : "";
    while (!list.empty()) {
        const std::string_view word = list.substr(0, list.find('_'));
        if (word.size() > 4 && word.substr(1, 3) == "gpr") {
            all = all |
                  registersNamed(fmt::format("{}{}{}", word[0], word.substr(4), list.ends_with("_lo16") ? ".l" : half));
        }
        list.remove_prefix(std::min(word.size() + 1, list.size()));
    }
    return all;
}

class AssemblyReader {
public:
    explicit AssemblyReader(Hardware hardware) : hardware_(hardware) {}

    MachineCode read(std::string_view assembly) {
        bool hasEnded = false;
        for (const std::string_view each : splitLines(assembly)) {
            const std::string_view line = trimmed(each);
            hasEnded = hasEnded || line.starts_with(".Lfunc_end");
            if (hasEnded) {
                readFigure(line);
            } else {
                readLine(line);
            }
        }
        linkBlocks();
        return std::move(code_);
    }

private:
    /// By the numbers that LLVM gives blocks.
    struct LoopComments {
        std::uint32_t header = noIndex;
        std::uint32_t parent = noIndex;
        std::uint32_t depth = 0;
    };

    void readLine(std::string_view line) {
        if (line.starts_with(".loc")) {
            site_ = leadingNumber(textAfter(trimmed(line.substr(4)), " "));
        } else if (line.starts_with(".LBB")) {
            startBlock(std::string(line.substr(0, line.find(':'))), leadingNumber(textAfter(line, "_")), line);
        } else if (line.starts_with("; %bb.")) {
            const std::uint32_t number = leadingNumber(textAfter(line, "bb."));
            startBlock(fmt::format("bb.{}", number), number, line);
        } else if (line.starts_with(".Lpost_getpc")) {
            labels_.emplace_back(line.substr(0, line.find(':')));
        }
        if (code_.blocks.empty()) {
            return;
        }
        if (line.starts_with(placeholderMark)) {
            addInstruction(line, {});
        } else if (line.starts_with(';') || line.starts_with(".LBB")) {
            readComment(line);
        } else if (!line.empty() && !line.starts_with('.')) {
            addInstruction(trimmed(line.substr(0, line.find(';'))), textAfter(line, ";"));
        }
    }

    void startBlock(std::string label, std::uint32_t number, std::string_view line) {
        const auto at = static_cast<std::uint32_t>(code_.instructions.size());
        blockNumbered_[number] = static_cast<std::uint32_t>(code_.blocks.size());
        code_.blocks.push_back({.label = std::move(label),
                                .first = at,
                                .end = at,
                                .irName = std::string(textAfter(textAfter(line, ":"), "; %"))});
        loopComments_.emplace_back();
        number_ = number;
    }

    void readComment(std::string_view line) {
        LoopComments& loop = loopComments_.back();
        if (const auto header = textAfter(line, "in Loop: Header=BB"); !header.empty()) {
            loop.header = leadingNumber(textAfter(header, "_"));
        } else if (const auto parent = textAfter(line, "Parent Loop BB"); !parent.empty()) {
            loop.parent = leadingNumber(textAfter(parent, "_"));
        } else if (const auto depth = textAfter(line, "Loop Header: Depth="); !depth.empty()) {
            loop.header = number_;
            loop.depth = leadingNumber(depth);
        } else if (const auto registers = textAfter(line, "implicit-def: $"); !registers.empty()) {
            undefined_ = undefined_ | registersInComment(registers);
            if (line.find("SGPR spill") != std::string_view::npos) {
                spillLanes_ = spillLanes_ | registersInComment(registers);
            }
        }
    }

    void addInstruction(std::string_view text, std::string_view comment) {
        MachineInstruction instruction{.text = std::string(text),
                                       .labels = std::exchange(labels_, {}),
                                       .site = site_,
                                       .block = static_cast<std::uint32_t>(code_.blocks.size() - 1),
                                       .undefined = std::exchange(undefined_, {})};
        describe(instruction, hardware_);
        const bool storesVector = comment.find("Spill") != std::string_view::npos;
        const bool storesScalar = text.starts_with("v_writelane") && (instruction.writes & spillLanes_).any();
        const bool reloads = comment.find("Reload") != std::string_view::npos ||
                             (text.starts_with("v_readlane") && (instruction.reads & spillLanes_).any());
        instruction.isSpill = storesVector || storesScalar || reloads;
        code_.resources.vgprSpills += storesVector ? 1 : 0;
        code_.resources.sgprSpills += storesScalar ? 1 : 0;
        code_.instructions.push_back(std::move(instruction));
        ++code_.blocks.back().end;
    }

    void readFigure(std::string_view line) {
        Resources& resources = code_.resources;
        const std::initializer_list<std::pair<std::string_view, std::uint32_t*>> figures = {
            {"; codeLenInByte = ", &resources.codeBytes}, {"; NumSgprs: ", &resources.sgprs},
            {"; TotalNumSgprs: ", &resources.sgprs},      {"; NumVgprs: ", &resources.vgprs},
            {"; ScratchSize: ", &resources.scratchBytes}, {"; LDSByteSize: ", &resources.sharedBytes},
            {"; Occupancy: ", &resources.waves}};
        for (const auto& [label, figure] : figures) {
            if (line.starts_with(label)) {
                *figure = leadingNumber(line.substr(label.size()));
            }
        }
    }

    void linkBlocks() {
        const auto lookUp = [](const std::map<std::uint32_t, std::uint32_t>& map, std::uint32_t number) {
            const auto found = map.find(number);
            return found == map.end() ? noIndex : found->second;
        };
        std::map<std::uint32_t, std::uint32_t> loopNumbered;
        for (std::uint32_t block = 0; block < code_.blocks.size(); ++block) {
            if (const LoopComments& loop = loopComments_[block]; loop.depth != 0) {
                loopNumbered[loop.header] = static_cast<std::uint32_t>(code_.loops.size());
                code_.loops.push_back({.header = block, .depth = loop.depth});
            }
        }
        for (MachineLoop& loop : code_.loops) {
            loop.parent = lookUp(loopNumbered, loopComments_[loop.header].parent);
        }
        for (std::uint32_t block = 0; block < code_.blocks.size(); ++block) {
            code_.blocks[block].loop = lookUp(loopNumbered, loopComments_[block].header);
        }
        // A branch that is too far for one instruction works out its target in those before it.
        std::uint32_t named = noIndex;
        for (MachineInstruction& instruction : code_.instructions) {
            if (const auto label = textAfter(instruction.text, ".LBB"); !label.empty()) {
                named = lookUp(blockNumbered_, leadingNumber(textAfter(label, "_")));
            }
            if (instruction.unit == Unit::Branch) {
                instruction.target = std::exchange(named, noIndex);
            }
        }
    }

    Hardware hardware_;
    MachineCode code_;
    std::uint32_t site_ = 0;
    std::uint32_t number_ = 0;
    std::vector<std::string> labels_;
    Registers undefined_;
    /// The vector registers whose lanes hold spilled scalars.
    Registers spillLanes_;
    std::map<std::uint32_t, std::uint32_t> blockNumbered_;
    std::vector<LoopComments> loopComments_;
};

} // namespace

MachineCode parseAssembly(std::string_view assembly, Hardware hardware) {
    MachineCode code = AssemblyReader(hardware).read(assembly);
    findLiveRegisters(code);
    return code;
}

void readTripCounts(MachineCode& code, std::string_view evolution) {
    // A higher bound on a loop that may end sooner is most likely just the range of its counter's type.
    constexpr std::uint32_t highestBound = 4096;
    constexpr std::uint32_t highestCount = 1U << 24U;
    std::map<std::string_view, std::uint32_t> tripsByHeader;
    for (const std::string_view line : splitLines(evolution)) {
        const std::string_view header = textAfter(line.substr(0, line.find(':')), "Loop %");
        const std::string_view typed = textAfter(line, "backedge-taken count is i");
        const std::string_view count = textAfter(typed, " ");
        const std::uint32_t repeats = leadingNumber(count);
        const bool isBound = line.find(" max ") != std::string_view::npos;
        const bool isConditional = line.find("Predicated") != std::string_view::npos;
        if (count == std::to_string(repeats) && !isConditional && repeats < (isBound ? highestBound : highestCount)) {
            tripsByHeader.try_emplace(header, repeats + 1);
        }
    }
    for (MachineLoop& loop : code.loops) {
        if (const auto found = tripsByHeader.find(code.blocks[loop.header].irName); found != tripsByHeader.end()) {
            loop.mostTrips = found->second;
        }
    }
}

} // namespace phiscope::llvm
