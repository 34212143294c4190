#pragma once

#include "core/ir/cfg.h"
#include "core/trace/step.h"

#include <optional>

namespace phiscope::passes {

/// A load or a store of one leaf of a local variable.
struct LeafAccess {
    ir::ValueId instruction;
    std::uint32_t leaf = 0;
    /// The index of the lane, if it is to one lane of a vector.
    ir::ValueId lane;
};

/// A local variable and everything that touches it, in program order.
struct LocalVariable {
    ir::ValueId variable;
    std::vector<LeafAccess> accesses;
    /// The access chains and copies that start from it.
    std::vector<ir::ValueId> pointers;
    /// Why it must stay in memory, and the first instruction to blame.
    std::optional<trace::KeepReason> mustStay;
    ir::ValueId culprit;
};

/// Finds out how the local variables of one function after another are used.
class LocalVariables {
public:
    explicit LocalVariables(const ir::Module& module) : module_(module), placeOfValue_(module.valueCount(), nowhere) {}

    std::vector<LocalVariable> find(const ir::Cfg& cfg);

private:
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    /// What a pointer into a variable points at.
    struct Place {
        std::uint32_t variable = 0;
        ir::TypeId type;
        std::uint32_t firstLeaf = 0;
        ir::ValueId lane;
    };

    void addVariable(ir::ValueId variable);
    void notePlace(ir::ValueId pointer, const Place& place);
    void noteOperands(ir::ValueId user);
    void noteChain(ir::ValueId chain, Place place);
    void noteAccess(ir::ValueId access, const Place& place);
    void keep(std::uint32_t variable, trace::KeepReason reason, ir::ValueId culprit);

    const ir::Module& module_;
    std::vector<std::uint32_t> placeOfValue_;
    std::vector<Place> places_;
    std::vector<LocalVariable> variables_;
};

} // namespace phiscope::passes
