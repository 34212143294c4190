#include "tests/core/ir/scratch_function.h"

#include "core/eval/constant.h"
#include "core/eval/evaluate.h"

namespace phiscope::test {

ScratchFunction::ScratchFunction()
    : function_(builder.declareFunction({.name = "main", .returnType = module.types.voidType()})) {
    builder.beginFunction(function_);
    builder.block();
}

ir::ValueId ScratchFunction::parameter(ir::expr::Shape shape) {
    const ir::ValueId value = builder.addParameter(function_, type(shape));
    numbers(value).shape = eval::shapeOf(module.types, type(shape)).value();
    return value;
}

ir::ValueId ScratchFunction::pointer(ir::expr::Shape pointee) {
    return builder.addParameter(function_, module.types.pointer(spv::StorageClass::Function, type(pointee)));
}

std::vector<ir::ValueId> ScratchFunction::body() const {
    std::vector<ir::ValueId> values;
    for (const ir::NodeId block : module.blocksIn(function_)) {
        for (const ir::ValueId value : module.instructions(block)) {
            values.push_back(value);
        }
    }
    return values;
}

std::string ScratchFunction::ops() const {
    std::string names;
    for (const ir::ValueId value : body()) {
        names.append(names.empty() ? "" : " ").append(ir::info(module[value].op).name);
    }
    return names;
}

eval::Numbers& ScratchFunction::numbers(ir::ValueId value) {
    for (ir::ValueId next(numbers_.size()); next.index < module.valueCount(); ++next.index) {
        numbers_.push_back(eval::constantOf(module, next).value_or(eval::Numbers()));
    }
    return numbers_[value.index];
}

void ScratchFunction::run(const Hardware& hardware) {
    std::vector<eval::Numbers> operands;
    std::vector<spirv::Word> literals;
    std::map<ir::ValueId, eval::Numbers> secondMembers;
    for (const ir::ValueId value : body()) {
        const ir::Op op = module[value].op;
        operands.clear();
        for (const ir::ValueId operand : module.operands(value)) {
            operands.push_back(numbers(operand));
        }
        literals.clear();
        for (const spirv::Word literal : module.literals(value)) {
            literals.push_back(literal);
        }
        if (op == ir::Op::Variable) {
            continue;
        }
        const ir::ValueId first = module.operands(value)[0];
        if (op == ir::Op::Store) {
            numbers(first) = operands[1];
        } else if (op == ir::Op::Load) {
            numbers(value) = operands[0];
        } else if (secondMembers.contains(first)) {
            numbers(value) = literals[0] == 0 ? operands[0] : secondMembers[first];
        } else {
            eval::Evaluated result = eval::evaluate(module.types, op, module[value].type, operands, literals).value();
            if (hardware) {
                hardware(op, operands, result.value);
            }
            numbers(value) = result.value;
            if (ir::info(op).typing == ir::Typing::Pair) {
                secondMembers[value] = result.second;
            }
        }
    }
}

} // namespace phiscope::test
