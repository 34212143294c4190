#include "core/llvm/machine/links.h"

#include "core/llvm/machine/lane_flow.h"

#include <algorithm>
#include <utility>

namespace phiscope::llvm {
namespace {

/// How many instructions one search looks at, which keeps the whole linear.
constexpr std::size_t searchReach = 256;

bool servesOthers(const MachineInstruction& instruction) {
    const std::string_view text = instruction.text;
    const bool isCopy = text.starts_with("v_mov_") ||
                        (text.starts_with("v_dual_mov_") && text.find(":: v_dual_mov_") != std::string_view::npos);
    const bool isWait = instruction.unit == Unit::Wait && !text.starts_with("s_barrier");
    return isCopy || isWait || instruction.isSpill || instruction.unit == Unit::Scalar || instruction.target != noIndex;
}

class LinkFinder {
public:
    explicit LinkFinder(const MachineCode& code) : code_(code), flow_(code), seenFrom_(code.instructions.size()) {}

    /// That of the nearest instruction that reads its result.
    std::uint32_t siteOfReader(std::uint32_t at) {
        return search(at, flow_.after, code_.instructions[at].writes, &MachineInstruction::reads);
    }

    /// That of the nearest instruction that made one of its operands.
    std::uint32_t siteOfWriter(std::uint32_t at) {
        return search(at, flow_.before, code_.instructions[at].reads, &MachineInstruction::writes);
    }

private:
    std::uint32_t search(std::uint32_t start, const LaneFlow::Ways& ways, const Registers& wanted,
                         Registers MachineInstruction::* touched) {
        ++searches_;
        std::vector<std::uint32_t> pending = wanted.any() ? ways[start] : std::vector<std::uint32_t>();
        for (std::size_t next = 0; next < std::min(pending.size(), searchReach); ++next) {
            const MachineInstruction& instruction = code_.instructions[pending[next]];
            if (instruction.site != 0 && (instruction.*touched & wanted).any()) {
                return instruction.site;
            }
            if ((instruction.writes & wanted).any()) {
                continue;
            }
            for (const std::uint32_t further : ways[pending[next]]) {
                if (std::exchange(seenFrom_[further], searches_) != searches_) {
                    pending.push_back(further);
                }
            }
        }
        return 0;
    }

    const MachineCode& code_;
    LaneFlow flow_;
    /// For each instruction, the last search that came by.
    std::vector<std::uint32_t> seenFrom_;
    std::uint32_t searches_ = 0;
};

} // namespace

void completeLinks(MachineCode& code) {
    LinkFinder finder(code);
    std::vector<MachineInstruction>& all = code.instructions;
    const auto count = static_cast<std::uint32_t>(all.size());
    const auto lend = [&](std::uint32_t at, const auto& findSite) {
        if (all[at].site == 0 && servesOthers(all[at])) {
            all[at].site = findSite();
            all[at].isSiteBorrowed = all[at].site != 0;
        }
    };
    // Backwards, so that a chain of copies leads to the instruction at its end. A wait is for the next instruction.
    for (std::uint32_t at = count; at-- > 0;) {
        const bool waits = all[at].unit == Unit::Wait && at + 1 < count;
        lend(at, [&] { return waits ? all[at + 1].site : finder.siteOfReader(at); });
    }
    // What switches lanes back on belongs with what switched them off, and a branch with the test before it.
    for (std::uint32_t at = 1; at < count; ++at) {
        const bool endsItsBlock = all[at].unit == Unit::Branch && all[at - 1].block == all[at].block;
        lend(at, [&] { return endsItsBlock ? all[at - 1].site : finder.siteOfWriter(at); });
    }
}

} // namespace phiscope::llvm
