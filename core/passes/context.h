#pragma once

#include "core/ir/builder.h"
#include "core/ir/uses.h"
#include "core/passes/definition.h"
#include "core/trace/state_writer.h"

#include <map>
#include <memory>
#include <typeindex>

namespace phiscope::passes {

/// All that a pass works with: the builder to change the IR, the recorder to say why, and analyses.
class Context {
public:
    Context(ir::Builder& builder, trace::Recorder& recorder) : builder_(builder), recorder_(recorder) {}

    const ir::Module& module() const { return builder_.module(); }
    ir::Builder& builder() const { return builder_; }
    trace::Recorder& recorder() const { return recorder_; }

    /// Calls `work` for each function with a body, inside that function's step.
    void forEachFunction(const std::function<void(ir::NodeId function)>& work);
    /// The same for each instruction, in program order. `work` may remove or replace the one that it is given. The
    /// builder's cursor is in front of it, and what is added there has its origin and flags.
    void forEachInstruction(const std::function<void(ir::ValueId value)>& work);

    /// Makes a step of the changes since the last one. It concerns the first two values and the first node that it
    /// names.
    void narrate(trace::Words sentence, trace::Weight weight = trace::Weight::Decision);
    /// Makes all uses of `value` mean `by`, which takes its name, and narrates that.
    void replace(ir::ValueId value, ir::ValueId by, trace::Words sentence);

    // Each analysis is worked out on first use, and again after the IR has changed. One that is held stays as it was.
    std::shared_ptr<const ir::Cfg> cfg(ir::NodeId function);
    std::shared_ptr<const ir::Uses> uses(ir::NodeId function);
    /// Any class that is made from a module, such as `analysis::Divergence`.
    template <typename Analysis>
    std::shared_ptr<const Analysis> analysis() {
        return cached<Analysis>(ir::Module::root(), module());
    }

private:
    template <typename Analysis, typename... Arguments>
    std::shared_ptr<const Analysis> cached(ir::NodeId scope, const Arguments&... arguments) {
        std::shared_ptr<const void>& slot = slotFor(typeid(Analysis), scope);
        if (!slot) {
            slot = std::make_shared<const Analysis>(arguments...);
        }
        return std::static_pointer_cast<const Analysis>(slot);
    }
    std::shared_ptr<const void>& slotFor(std::type_index type, ir::NodeId scope);

    ir::Builder& builder_;
    trace::Recorder& recorder_;
    std::map<std::pair<std::type_index, ir::NodeId>, std::shared_ptr<const void>> analyses_;
    /// The builder's count of changes, when the analyses were made.
    std::size_t analysedAt_ = 0;
};

} // namespace phiscope::passes
