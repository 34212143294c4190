#include "core/llvm/machine/instruction_set.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>

namespace phiscope::llvm {
namespace {

using Prefixes = std::initializer_list<std::string_view>;

bool startsWithAny(std::string_view text, Prefixes prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool holds(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

Unit unitOf(std::string_view name) {
    if (startsWithAny(name, {"s_wait", "s_nop", "s_delay_alu", "s_clause", "s_barrier", "s_inst_prefetch", "s_set_inst",
                             "v_nop", "s_sleep", "s_singleuse"})) {
        return Unit::Wait;
    }
    if (startsWithAny(name, {"s_branch", "s_cbranch", "s_endpgm", "s_setpc", "s_swappc"})) {
        return Unit::Branch;
    }
    if (startsWithAny(name, {"s_load", "s_buffer_load", "s_dcache", "s_prefetch"})) {
        return Unit::ScalarMemory;
    }
    if (startsWithAny(name, {"v_rcp_", "v_rsq_", "v_sqrt_", "v_sin_", "v_cos_", "v_exp_", "v_log_", "v_s_"})) {
        return Unit::Transcendental;
    }
    if (startsWithAny(name, {"buffer_", "tbuffer_", "global_", "scratch_", "flat_"})) {
        return Unit::VectorMemory;
    }
    if (name.starts_with("image_")) {
        return Unit::Image;
    }
    if (startsWithAny(name, {"ds_", "lds_"})) {
        return Unit::SharedMemory;
    }
    if (name.starts_with("exp")) {
        return Unit::Export;
    }
    return name.starts_with("v_") ? Unit::Vector : Unit::Scalar;
}

/// For 32 lanes.
unsigned laneCycles(std::string_view name, Unit unit, Generation generation) {
    if (holds(name, "_f64") && name.starts_with("v_")) {
        return generation == Generation::Rdna2 ? 16 : 32;
    }
    if (unit == Unit::Image) {
        return 8;
    }
    if (unit == Unit::Transcendental || unit == Unit::VectorMemory || unit == Unit::Export ||
        startsWithAny(name, {"v_mul_lo_u32", "v_mul_hi_u32", "v_mul_hi_i32", "v_mad_u64", "v_mad_i64", "v_mad_co_"})) {
        return holds(name, "_u24") || holds(name, "_i24") ? 1 : 4;
    }
    return unit == Unit::SharedMemory ? 2 : 1;
}

unsigned cyclesOf(std::string_view name, Unit unit, Hardware hardware) {
    switch (unit) {
    case Unit::Wait:
    case Unit::Placeholder: return 0;
    case Unit::Scalar:
    case Unit::ScalarMemory:
    case Unit::Branch: return 1;
    default: return laneCycles(name, unit, hardware.chip->generation) * hardware.waveSize / 32;
    }
}

bool isWordCharacter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_' || letter == '.';
}

/// All that an operand names, through signs, bars and lists.
Registers registersIn(std::string_view operand) {
    Registers found;
    for (std::size_t at = 0; at < operand.size();) {
        std::size_t end = at;
        while (end < operand.size() && isWordCharacter(operand[end])) {
            ++end;
        }
        if (end == at + 1 && end < operand.size() && operand[end] == '[') {
            end = std::min(operand.find(']', end), operand.size() - 1) + 1;
        }
        found = found | registersNamed(operand.substr(at, end - at));
        at = std::max(end, at + 1);
    }
    return found;
}

/// How many of its first operands an instruction writes.
unsigned resultCount(std::string_view name, std::string_view text) {
    if (holds(name, "atomic")) {
        return holds(text, " glc") || holds(text, "TH_ATOMIC_RETURN") ? 1 : 0;
    }
    if (name.starts_with("ds_")) {
        return holds(name, "_rtn") || holds(name, "read") || holds(name, "load") || holds(name, "permute") ||
                       holds(name, "swizzle")
                   ? 1
                   : 0;
    }
    if (holds(name, "_store") ||
        startsWithAny(name, {"exp", "s_cmp", "s_bitcmp", "v_cmpx", "s_setreg", "s_setpc", "s_wait", "s_barrier"})) {
        return 0;
    }
    const bool hasCarry = holds(name, "_co_") && name.starts_with("v_");
    return hasCarry || startsWithAny(name, {"v_div_scale", "v_mad_u64", "v_mad_i64", "v_swap"}) ? 2 : 1;
}

/// Whether what its result held before is still needed: to add to it, or because only a part of it is written.
bool readsItsResult(std::string_view name, std::string_view text) {
    if (holds(name, "atomic")) {
        return startsWithAny(name, {"buffer_", "image_"});
    }
    const bool keepsSomeLanes = holds(text, "row_mask:") &&
                                (!holds(text, "row_mask:0xf") || (holds(text, "row_sh") && !holds(text, "bound_ctrl")));
    return keepsSomeLanes || holds(name, "fmac_") || holds(name, "_d16_hi") || holds(text, "UNUSED_PRESERVE") ||
           holds(text, " tfe") ||
           startsWithAny(name, {"v_mac_", "v_dot2c", "v_dot4c", "v_dot2acc", "v_dual_dot2acc", "v_writelane", "v_swap",
                                "v_movreld", "v_fma_mixhi", "s_addk", "s_mulk", "s_cmov", "s_bitset"}) ||
           (name.starts_with("v_interp_p2_f32") && holds(text, "attr"));
}

/// One of the two halves of a dual instruction, or all of any other.
void addOperands(MachineInstruction& instruction, std::string_view text) {
    const std::string_view name = text.substr(0, text.find(' '));
    std::string_view rest = text.substr(name.size());
    for (unsigned left = resultCount(name, text); left > 0 && !rest.empty(); --left) {
        const std::string_view operand = rest.substr(0, rest.find(','));
        const Registers result = registersIn(operand);
        instruction.writes = instruction.writes | result;
        instruction.changesLanes = instruction.changesLanes || holds(operand, "exec");
        if (readsItsResult(name, text)) {
            instruction.reads = instruction.reads | result;
        }
        rest.remove_prefix(std::min(operand.size() + 1, rest.size()));
    }
    instruction.reads = instruction.reads | registersIn(rest);
    if (startsWithAny(name, {"s_cbranch_vcc", "v_div_fmas", "v_dual_cndmask"})) {
        instruction.reads.scalars.set(Registers::vcc);
    }
    instruction.changesLanes = instruction.changesLanes || holds(name, "saveexec") || name.starts_with("v_cmpx");
}

void describePlaceholder(MachineInstruction& instruction) {
    const std::string_view text = instruction.text;
    const std::size_t reads = std::min(text.find(" reads "), text.size());
    const std::size_t writes = std::min(text.find(" writes "), reads);
    instruction.unit = Unit::Placeholder;
    instruction.writes = registersIn(text.substr(writes, reads - writes));
    instruction.reads = registersIn(text.substr(reads));
}

struct UnitWords {
    std::string_view key;
    std::string_view name;
};

constexpr std::array<UnitWords, unitCount> unitWords = {{
    {"vector", "vector"},
    {"transcendental", "transcendental"},
    {"scalar", "scalar"},
    {"scalarMemory", "scalar memory"},
    {"vectorMemory", "vector memory"},
    {"image", "image"},
    {"sharedMemory", "shared memory"},
    {"export", "export"},
    {"branch", "branch"},
    {"wait", "wait"},
    {"placeholder", "placeholder"},
}};

} // namespace

Registers registersNamed(std::string_view word) {
    Registers named;
    if (word == "vcc" || word == "vcc_lo" || word == "vcc_hi") {
        named.scalars[Registers::vcc] = word != "vcc_hi";
        named.scalars[Registers::vcc + 1] = word != "vcc_lo";
        return named;
    }
    if (word.size() < 2 || (word[0] != 'v' && word[0] != 's')) {
        return named;
    }
    const bool isRange = word[1] == '[';
    const char* const end = word.data() + word.size();
    unsigned first = 0;
    auto read = std::from_chars(word.data() + (isRange ? 2 : 1), end, first);
    unsigned last = first;
    if (isRange && read.ec == std::errc() && read.ptr != end) {
        read = std::from_chars(read.ptr + 1, end, last);
    }
    const std::string_view suffix(read.ptr, static_cast<std::size_t>(end - read.ptr));
    if (read.ec != std::errc() || !(suffix.empty() || suffix == "]" || suffix == ".l" || suffix == ".h")) {
        return named;
    }
    for (unsigned number = first; number <= std::min(last, Registers::vectorCount - 1); ++number) {
        if (word[0] == 'v') {
            named.low[number] = suffix != ".h";
            named.high[number] = suffix != ".l";
        } else if (number < Registers::vcc) {
            named.scalars.set(number);
        }
    }
    return named;
}

void describe(MachineInstruction& instruction, Hardware hardware) {
    const std::string_view text = instruction.text;
    if (text.starts_with(placeholderMark)) {
        describePlaceholder(instruction);
        return;
    }
    instruction.unit = unitOf(instruction.mnemonic());
    instruction.cycles = static_cast<std::uint8_t>(cyclesOf(instruction.mnemonic(), instruction.unit, hardware));
    constexpr std::string_view between = " :: ";
    const std::size_t second = text.find(between);
    addOperands(instruction, text.substr(0, second));
    if (second != std::string_view::npos) {
        addOperands(instruction, text.substr(second + between.size()));
    }
    if (hardware.waveSize == 64 && instruction.reads.scalars[Registers::vcc] && !holds(text, "vcc_lo")) {
        instruction.reads.scalars.set(Registers::vcc + 1);
    }
}

Registers descriptorsOf(const MachineInstruction& instruction) {
    Registers descriptors;
    const std::string_view text = instruction.text;
    if (!startsWithAny(text, {"image_", "buffer_", "tbuffer_", "s_buffer_load"})) {
        return descriptors;
    }
    // Behind the first operand, which is the data, only a descriptor takes a range of scalar registers.
    constexpr std::string_view range = ", s[";
    for (std::size_t at = text.find(range); at != std::string_view::npos; at = text.find(range, at + 1)) {
        const std::string_view operand = text.substr(at + 2);
        descriptors = descriptors | registersNamed(operand.substr(0, operand.find(']') + 1));
    }
    return descriptors;
}

std::string_view nameOf(Unit unit) {
    return unitWords[static_cast<std::size_t>(unit)].name;
}

std::string_view keyOf(Unit unit) {
    return unitWords[static_cast<std::size_t>(unit)].key;
}

} // namespace phiscope::llvm
