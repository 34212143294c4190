#include "core/passes/context.h"

#include "core/passes/each_function.h"
#include "core/trace/function_step.h"

#include <utility>

namespace phiscope::passes {

void Context::forEachFunction(const std::function<void(ir::NodeId)>& work) {
    trace::forEachFunction(module(), recorder_, work);
}

void Context::forEachInstruction(const std::function<void(ir::ValueId)>& work) {
    forEachFunction([&](ir::NodeId function) {
        // Listed first, so that the work may split blocks and remove other instructions too.
        std::vector<ir::ValueId> values;
        for (const ir::NodeId block : module().blocksIn(function)) {
            for (const ir::ValueId value : module().instructions(block)) {
                values.push_back(value);
            }
        }
        for (const ir::ValueId value : values) {
            if (!module().isPresent(value)) {
                continue;
            }
            if (module()[value].op == ir::Op::Phi) {
                builder_.moveAfter(value);
            } else {
                builder_.moveBefore(value);
            }
            builder_.inheritFrom(value);
            work(value);
        }
    });
}

void Context::narrate(trace::Words sentence, trace::Weight weight) {
    recorder_.narrate(std::move(sentence), weight);
}

void Context::replace(ir::ValueId value, ir::ValueId by, trace::Words sentence) {
    passNameOn(builder_, value, by);
    builder_.replace(value, by);
    recorder_.narrate(std::move(sentence), trace::Weight::Decision,
                      {.instruction = module()[value].origin, .value = value, .other = by});
}

std::shared_ptr<const ir::Cfg> Context::cfg(ir::NodeId function) {
    return cached<ir::Cfg>(function, module(), function);
}

std::shared_ptr<const ir::Uses> Context::uses(ir::NodeId function) {
    const std::shared_ptr<const ir::Cfg> graph = cfg(function);
    return cached<ir::Uses>(function, module(), *graph);
}

std::shared_ptr<const void>& Context::slotFor(std::type_index type, ir::NodeId scope) {
    if (std::exchange(analysedAt_, builder_.changeCount()) != builder_.changeCount()) {
        analyses_.clear();
    }
    // The builder does not count changes to values that nothing has seen yet.
    builder_.markObserved();
    return analyses_[{type, scope}];
}

} // namespace phiscope::passes
