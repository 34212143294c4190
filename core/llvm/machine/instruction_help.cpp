#include "core/llvm/machine/instruction_set.h"

#include <array>
#include <string>

namespace phiscope::llvm {
namespace {

struct Help {
    /// The longest that a mnemonic starts with counts.
    std::string_view prefix;
    std::string_view text;
};

// clang-format off
constexpr auto helps = std::to_array<Help>({
    {"v_", "Arithmetic on vector registers, once for each active lane."},
    {"v_mov_", "Copies a register or a constant. With a DPP modifier it reads from another lane."},
    {"v_movrel", "Reads or writes the register that m0 picks: an array that is kept in registers."},
    {"v_add_", "Adds, in each active lane."},
    {"v_add_co", "Adds, and leaves the carries in a lane mask. Two of them add 64-bit numbers."},
    {"v_add3_", "Adds three integers."},
    {"v_sub_", "Subtracts the second operand from the first."},
    {"v_subrev_", "Subtracts the first operand from the second."},
    {"v_mul_", "Multiplies, in each active lane."},
    {"v_mul_lo_u32", "The low half of an integer product. It runs at a quarter of the rate."},
    {"v_mul_hi_", "The high half of an integer product, often a division by a constant."},
    {"v_mul_u32_u24", "Multiplies integers that fit in 24 bits, at the full rate."},
    {"v_mad_", "a * b + c."},
    {"v_fma_", "a * b + c, rounded once."},
    {"v_fma_mix", "a * b + c on a mixture of 16-bit and 32-bit floats."},
    {"v_fmac_", "Adds a * b to its own result register, rounded once."},
    {"v_fmaak_", "a * b + a constant."},
    {"v_fmamk_", "a * a constant + b."},
    {"v_pk_", "Arithmetic on both 16-bit halves of a register at once."},
    {"v_dot", "A dot product of small numbers that are packed in a register."},
    {"v_min", "The smallest of its operands."},
    {"v_max", "The largest of its operands. Of one operand twice, with clamp, it limits to 0 to 1."},
    {"v_med3_", "The middle one of three, which is how a clamp is done."},
    {"v_rcp_", "1 / a, on the transcendental unit. A division is this and a multiplication."},
    {"v_rsq_", "1 / sqrt(a), on the transcendental unit."},
    {"v_sqrt_", "The square root, on the transcendental unit."},
    {"v_sin_", "The sine of an angle in turns, on the transcendental unit."},
    {"v_cos_", "The cosine of an angle in turns, on the transcendental unit."},
    {"v_exp_", "2 to the power of a, on the transcendental unit."},
    {"v_log_", "The logarithm to base 2, on the transcendental unit."},
    {"v_s_", "A transcendental function of a scalar register, once for the wave."},
    {"v_div_", "One step of a division at full precision."},
    {"v_ldexp_", "a times 2 to the power of b."},
    {"v_fract_", "a - floor(a)."},
    {"v_floor_", "Rounds down."},
    {"v_ceil_", "Rounds up."},
    {"v_trunc_", "Rounds towards zero."},
    {"v_rndne_", "Rounds to the nearest whole number, halves to the even one."},
    {"v_cvt_", "Converts. The result's type is named first, the operand's second."},
    {"v_cvt_pk", "Converts two numbers and packs them into one register."},
    {"v_cmp_", "Compares in each lane, and writes one bit for each lane to a scalar mask."},
    {"v_cmpx_", "Compares, and switches off the lanes where the answer is no: the start of a divergent if."},
    {"v_cndmask_", "Picks b where the lane's bit of the mask is set, and a elsewhere: a select."},
    {"v_and_", "Bitwise and."},
    {"v_or", "Bitwise or."},
    {"v_xor", "Bitwise exclusive or."},
    {"v_not_", "Flips every bit."},
    {"v_lshlrev_", "Shifts the second operand left by the first."},
    {"v_lshrrev_", "Shifts the second operand right by the first, filling with zeros."},
    {"v_ashrrev_", "Shifts the second operand right by the first, filling with the sign."},
    {"v_lshl_add_", "(a << b) + c, often an address."},
    {"v_lshl_or_", "(a << b) | c."},
    {"v_add_lshl_", "(a + b) << c, often an address."},
    {"v_bfe_", "Takes c bits of a from bit b on."},
    {"v_bfi_", "Takes the bits of b where a is set, and those of c elsewhere."},
    {"v_perm_", "Builds a word from any bytes of two others."},
    {"v_cube", "One of four steps that turn a direction into a face of a cube map and a place on it."},
    {"v_interp_p1", "The first half of interpolating an input: the first vertex's value + i * its slope."},
    {"v_interp_p2", "The second half of interpolating an input: adds j * the other slope."},
    {"v_interp_mov", "Reads a flat input."},
    {"v_readfirstlane_", "Copies the first active lane's value to a scalar register."},
    {"v_readlane_", "Copies one lane's value to a scalar register. It also reloads a spilled scalar."},
    {"v_writelane_", "Copies a scalar register to one lane. It also spills a scalar."},
    {"v_permlane", "Exchanges values between rows of 16 lanes, or between the halves of a wave of 64."},
    {"v_mbcnt_", "Counts the set bits of a mask below the lane. Of all ones, that is the lane's number."},
    {"v_dual_", "Two vector instructions that are issued together."},
    {"s_", "Runs once for the whole wave, on scalar registers."},
    {"s_mov_", "Copies a scalar register or a constant. Writing exec chooses the active lanes."},
    {"s_add", "Adds, once for the wave."},
    {"s_sub", "Subtracts, once for the wave."},
    {"s_mul", "Multiplies, once for the wave."},
    {"s_lshl", "Shifts left, once for the wave."},
    {"s_lshr", "Shifts right, once for the wave."},
    {"s_and_", "Bitwise and, often of lane masks."},
    {"s_or_", "Bitwise or. On exec it switches lanes on again, where divergent paths meet."},
    {"s_xor_", "Bitwise exclusive or. With exec it finds the lanes of the else."},
    {"s_andn2_", "a and not b. On exec it switches off the lanes that have left a loop."},
    {"s_and_not1_", "a and not b. On exec it switches off the lanes that have left a loop."},
    {"s_and_saveexec", "Saves the active lanes, and keeps those in the mask: the start of a divergent if."},
    {"s_or_saveexec", "Saves the active lanes and adds more: an else, or work that needs every lane."},
    {"s_andn2_saveexec", "Switches from the lanes of an if to those of its else."},
    {"s_and_not1_saveexec", "Switches from the lanes of an if to those of its else."},
    {"s_wqm_", "Switches on whole quads, so that helper lanes give derivatives."},
    {"s_cmp", "Compares two scalars, and sets the condition bit scc."},
    {"s_cselect_", "Picks a if scc is set, and b if not."},
    {"s_bcnt1_", "Counts set bits, often the lanes in a mask."},
    {"s_branch", "Jumps."},
    {"s_cbranch_scc", "Jumps on the condition bit: a branch that the whole wave takes together."},
    {"s_cbranch_vcc", "Jumps if the mask vcc is zero, or if it is not: a branch that the whole wave takes together."},
    {"s_cbranch_execz", "Jumps if no lane is active, to skip code that none needs."},
    {"s_cbranch_execnz", "Jumps while some lane is active, as at the end of a divergent loop."},
    {"s_endpgm", "Ends the wave."},
    {"s_wait", "Waits until at most this many earlier operations of a kind are under way."},
    {"s_waitcnt", "Waits for memory: vmcnt counts vector loads, lgkmcnt scalar and shared ones."},
    {"s_waitcnt_depctr", "Waits until an earlier result can be used."},
    {"s_wait_alu", "Waits until an earlier result can be used."},
    {"s_delay_alu", "Tells the chip which earlier result the next instruction needs."},
    {"s_clause", "Keeps the next memory instructions together."},
    {"s_nop", "Does nothing for a few cycles, to avoid a hazard."},
    {"s_barrier", "Waits for the other waves of the workgroup."},
    {"s_sendmsg", "Tells the chip something, such as that the wave's registers are free."},
    {"s_load_", "Loads to scalar registers from an address: a descriptor or a push constant."},
    {"s_buffer_load_", "Loads from a buffer to scalar registers, once for the wave."},
    {"buffer_", "Accesses memory through a descriptor, or flushes a cache."},
    {"buffer_load_", "Loads from a buffer, at an offset for each lane. RDNA 2 also reads scratch memory this way."},
    {"buffer_load_format", "Loads and converts by the descriptor's format: a vertex input or a texel."},
    {"buffer_store_", "Stores to a buffer, at an offset for each lane. RDNA 2 also writes scratch memory this way."},
    {"buffer_atomic_", "Changes a word of a buffer atomically."},
    {"buffer_gl", "Drops a cache, so that other waves' stores are seen."},
    {"global_", "Accesses memory by a 64-bit address, or flushes a cache."},
    {"global_load_", "Loads from a 64-bit address."},
    {"global_store_", "Stores to a 64-bit address."},
    {"global_atomic_", "Changes a word at a 64-bit address atomically."},
    {"scratch_", "Accesses the invocation's own memory: a spill, or an array that does not fit in registers."},
    {"image_", "Accesses an image."},
    {"image_sample", "Samples a texture. Suffixes: l level, lz level 0, b bias, d gradients, c compare, o offset."},
    {"image_gather4", "Gives one component of the four texels that filtering would use."},
    {"image_load", "Loads one texel, with no sampler."},
    {"image_store", "Stores one texel."},
    {"image_atomic_", "Changes a texel atomically."},
    {"image_get_resinfo", "Gives the size of an image, and its number of levels."},
    {"image_get_lod", "Gives the level that sampling would use."},
    {"ds_", "An atomic operation on the workgroup's shared memory."},
    {"ds_read", "Loads from the workgroup's shared memory."},
    {"ds_load", "Loads from the workgroup's shared memory."},
    {"ds_write", "Stores to the workgroup's shared memory."},
    {"ds_store", "Stores to the workgroup's shared memory."},
    {"ds_bpermute", "Each lane reads the value of a lane that it chooses: a shuffle."},
    {"ds_param_load", "Loads an input's three vertex values into a quad, to be interpolated."},
    {"lds_param_load", "Loads an input's three vertex values into a quad, to be interpolated."},
    {"exp", "Sends a position, a parameter, a colour or a depth on down the pipeline."},
    {";", "Stands for an instruction that has no lowering. It keeps its operands alive, and costs nothing here."},
});
// clang-format on

} // namespace

std::string_view helpFor(const MachineInstruction& instruction) {
    Help best;
    for (const Help& help : helps) {
        if (help.prefix.size() > best.prefix.size() && instruction.text.starts_with(help.prefix)) {
            best = help;
        }
    }
    return best.text;
}

} // namespace phiscope::llvm
