// Answers to docs/examples/exercise: a right one, and two with the mistakes that it invites.

#include <core/ir/effects.h>
#include <core/passes/plugin.h>

#include <map>

using namespace phiscope;

namespace {

enum class Mistake : std::uint8_t { None, IgnoresOtherWrites, RemembersAcrossBlocks };

using Held = std::map<ir::ValueId, ir::ValueId>;

void forwardInBlock(passes::Context& context, ir::NodeId block, Held& held, Mistake mistake) {
    const ir::Module& module = context.module();
    for (const ir::ValueId value : module.instructions(block)) {
        if (ir::effectsOf(module, value).writes && mistake != Mistake::IgnoresOtherWrites) {
            held.clear();
        }
        if (module[value].op == ir::Op::Store) {
            held[module.operands(value)[0]] = module.operands(value)[1];
        } else if (module[value].op == ir::Op::Load) {
            if (const auto [known, isNew] = held.emplace(module.operands(value)[0], value); !isNew) {
                context.replace(value, known->second, {trace::InFull{value}, " can only give ", known->second, "."});
            }
        }
    }
}

template <Mistake Made>
void forwardValues(passes::Context& context) {
    context.forEachFunction([&](ir::NodeId function) {
        Held held;
        for (const ir::NodeId block : context.module().blocksIn(function)) {
            forwardInBlock(context, block, held, Made);
            if (Made != Mistake::RemembersAcrossBlocks) {
                held.clear();
            }
        }
    });
}

} // namespace

PHISCOPE_PLUGIN({"right", "A right answer", forwardValues<Mistake::None>},
                {"careless", "Takes no notice of calls or other pointers", forwardValues<Mistake::IgnoresOtherWrites>},
                {"hasty", "Takes no notice of branches", forwardValues<Mistake::RemembersAcrossBlocks>})
