#pragma once

#include "core/eval/numbers.h"
#include "core/ir/expression.h"

namespace phiscope::test {

/// A module of one function, with a builder inside it.
class ScratchFunction {
public:
    /// May change the result of an instruction, as less careful hardware would.
    using Hardware = std::function<void(ir::Op op, std::span<const eval::Numbers> operands, eval::Numbers& result)>;

    ScratchFunction();

    ir::TypeId type(ir::expr::Shape shape) { return shape.typeIn(module.types); }
    ir::ValueId parameter(ir::expr::Shape shape);
    /// A parameter that points at a local variable.
    ir::ValueId pointer(ir::expr::Shape pointee);

    /// The instructions, in order.
    std::vector<ir::ValueId> body() const;
    /// The names of their ops, between spaces.
    std::string ops() const;

    /// Of a parameter or an instruction. A pointer has those of what it points at.
    eval::Numbers& numbers(ir::ValueId value);
    /// Evaluates a body without control flow. Throws at an op that has no evaluation.
    void run(const Hardware& hardware = {});

    ir::Module module;
    ir::Builder builder{module};

private:
    ir::NodeId function_;
    std::vector<eval::Numbers> numbers_;
};

} // namespace phiscope::test
