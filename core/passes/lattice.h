#pragma once

#include "core/ir/builder.h"
#include "core/trace/words.h"

#include <optional>

namespace phiscope::passes {

/// What constant propagation knows of a value. It only ever goes down: from ⊤ to a constant, and from there to ⊥.
struct LatticeValue {
    enum class Height : std::uint8_t { Top, Constant, Bottom };

    Height height = Height::Top;
    /// Equal constants are the same value of the module.
    ir::ValueId constant;

    static LatticeValue of(ir::ValueId known) { return {Height::Constant, known}; }
    static LatticeValue bottom() { return {Height::Bottom, {}}; }
    bool isTop() const { return height == Height::Top; }
    bool isBottom() const { return height == Height::Bottom; }
    /// As tables and sentences show it.
    trace::Word word() const;

    friend bool operator==(LatticeValue, LatticeValue) = default;
};

LatticeValue meet(LatticeValue first, LatticeValue second);

/// The lattice value of each scalar and vector of a module, and the rule by which each instruction gets its own.
class Lattice {
public:
    struct Finding {
        LatticeValue value;
        /// A clause, to follow "because".
        trace::Words reason;
    };

    explicit Lattice(ir::Builder& builder)
        : builder_(builder), module_(builder.module()), values_(module_.valueCount()) {}

    /// Whether it is an instruction that starts at ⊤. Anything else is a constant or ⊥ from the start.
    bool tracks(ir::ValueId value) const;
    LatticeValue operator[](ir::ValueId value) const;
    void set(ir::ValueId value, LatticeValue lowered) { values_[value.index] = lowered; }
    /// For an instruction that is no phi. Its operands dominate it, so by its turn none of them is ⊤.
    Finding evaluate(ir::ValueId value) const;

private:
    std::optional<Finding> evaluateChoice(ir::ValueId select) const;
    std::optional<Finding> evaluateAbsorbed(ir::ValueId value) const;

    ir::Builder& builder_;
    const ir::Module& module_;
    std::vector<LatticeValue> values_;
};

} // namespace phiscope::passes
