// An exercise: write a pass that removes the loads whose results are already at hand.
//
//     store &total, a          store &total, a
//     b = load &total    ->
//     c = iadd b, 1            c = iadd a, 1
//
// Within one block, a load gives what was last stored through the same pointer, or last loaded through it, unless
// something in between may have changed that memory. Fill in the three parts below, then build and check:
//
//     cmake -S . -B build && cmake --build build
//     phiscope-cli grade --plugin build/libforward.so forward shaders
//
// To watch your pass step by step: phiscope --plugin build/libforward.so shaders/1-stored.comp

#include <core/ir/effects.h>
#include <core/passes/plugin.h>

#include <map>

using namespace phiscope;

namespace {

void forwardInBlock(passes::Context& context, ir::NodeId block) {
    const ir::Module& module = context.module();
    // For a pointer, the value that its memory is known to hold.
    std::map<ir::ValueId, ir::ValueId> held;

    for (const ir::ValueId value : module.instructions(block)) {
        if (module[value].op == ir::Op::Store) {
            // Part 1. `module.operands(value)` are the pointer and the value that is stored. Note that in `held`.
            // Two pointers can be different values and still point to the same place.
        } else if (module[value].op == ir::Op::Load) {
            // Part 2. Its first operand is the pointer. If `held` knows what is there, call
            //     context.replace(value, known, {trace::InFull{value}, " can only give ", known, "."});
            // and otherwise note that the memory holds `value`.
        }
        // Part 3. Stores are not all that changes memory: `ir::effectsOf(module, value).writes` tells what else may.
    }
}

void forwardValues(passes::Context& context) {
    context.forEachFunction([&](ir::NodeId function) {
        for (const ir::NodeId block : context.module().blocksIn(function)) {
            forwardInBlock(context, block);
        }
    });
}

} // namespace

PHISCOPE_PLUGIN({"forward", "Replace a load by what was last stored or loaded there", forwardValues})
