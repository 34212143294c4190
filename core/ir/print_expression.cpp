// The part of the printer that writes a value the way a shader's author would.

#include "core/ir/printer.h"
#include "core/ir/subgroup.h"
#include "core/spirv/glsl_names.h"
#include "core/spirv/module.h"
#include "core/spirv/operand_text.h"

#include <algorithm>

namespace phiscope::ir {
namespace {

using text::Style;
using text::StyledText;

constexpr int levels = 3;
constexpr std::size_t mostArguments = 4;
/// Binds tighter than any operator.
constexpr int atom = 10;

struct Operator {
    std::string_view sign;
    int binding = atom;
};

Operator operatorOf(Op op) {
    switch (op) {
    case Op::FMul:
    case Op::IMul:
    case Op::Scale: return {"*", 8};
    case Op::FDiv:
    case Op::SDiv:
    case Op::UDiv: return {"/", 8};
    case Op::UMod:
    case Op::SMod: return {"%", 8};
    case Op::FAdd:
    case Op::IAdd: return {"+", 7};
    case Op::FSub:
    case Op::ISub: return {"-", 7};
    case Op::ShiftLeft: return {"<<", 6};
    case Op::ShiftRight:
    case Op::ShiftRightSigned: return {">>", 6};
    case Op::BitwiseAnd: return {"&", 2};
    case Op::BitwiseOr: return {"|", 2};
    case Op::BitwiseXor: return {"^", 2};
    case Op::LogicalAnd: return {"&&", 1};
    case Op::LogicalOr: return {"||", 0};
    default: break;
    }
    // The table's help for a comparison starts with the comparison itself: `a <= b`.
    const OpInfo& row = info(op);
    if ((row.typing == Typing::FloatCompare || row.typing == Typing::IntCompare) && row.arity.operands == 2) {
        return {row.help.substr(2, row.help.find(' ', 2) - 2), 4};
    }
    return {};
}

bool isSign(Op op) {
    return op == Op::FNegate || op == Op::SNegate || op == Op::LogicalNot || op == Op::Not;
}

class ExpressionPrinter {
public:
    explicit ExpressionPrinter(const Module& module) : module_(module) {}

    StyledText print(ValueId value) {
        if (value && canBeWrittenOut(value)) {
            writeOut(value, levels, -1);
        } else {
            line_.add(printOperand(module_, value));
        }
        return line_;
    }

private:
    bool canBeWrittenOut(ValueId value) const {
        const Instruction instruction = module_[value];
        return !instruction.flags.global && !info(instruction.op).effects.declares && instruction.op != Op::Load &&
               instruction.op != Op::Access;
    }

    void write(ValueId value, int depth, int binding) {
        if (depth > 0 && canBeWrittenOut(value) && !module_.names.isTelling(module_[value].name)) {
            writeOut(value, depth, binding);
        } else {
            line_.add(printOperand(module_, value));
        }
    }

    void writeOut(ValueId value, int depth, int binding) {
        const Op op = module_[value].op;
        const auto operands = module_.operands(value);
        if (module_[value].flags.expanded && module_.hasSource()) {
            return writeFormula(value, depth);
        }
        if (const Operator infix = operatorOf(op); !infix.sign.empty()) {
            line_.add(infix.binding < binding ? "(" : "");
            write(operands[0], depth - 1, infix.binding);
            line_.add(" ").add(infix.sign, Style::Plain, value).add(" ");
            write(operands[1], depth - 1, infix.binding + 1);
            line_.add(infix.binding < binding ? ")" : "");
        } else if (isSign(op)) {
            line_.add(op == Op::LogicalNot ? "!" : op == Op::Not ? "~" : "-", Style::Plain, value);
            // One sign costs no level, but a run of them must end.
            write(operands[0], isSign(module_[operands[0]].op) ? depth - 1 : depth, atom);
        } else if (isSwizzle(value)) {
            write(operands[0], depth - 1, atom);
            line_.add(".");
            for (const spirv::Word lane : module_.literals(value)) {
                line_.add(std::string_view("xyzw").substr(lane, 1), Style::Plain, value);
            }
        } else if (op == Op::Call) {
            const auto all = operands.toVector();
            writeCall(module_.calleeOf(value).name, value, std::span(all).subspan(1), depth);
        } else {
            const bool converts = info(op).typing == Typing::Lanewise && op != Op::Ldexp && op != Op::BitCount;
            std::string name = op == Op::Construct || converts ? module_.typeOf(value).name : opName(module_, value);
            if (const auto operation = groupOperationOf(module_, value);
                operation && operation != spv::GroupOperation::Reduce) {
                name += "." + spirv::enumerantName(*operation);
            }
            writeCall(name, value, operands.toVector(), depth);
        }
    }

    bool isSwizzle(ValueId value) const {
        if (module_[value].op != Op::Extract && module_[value].op != Op::Shuffle) {
            return false;
        }
        const Type& from = module_.typeOf(module_.operands(value)[0]);
        return from.kind == TypeKind::Vector && from.count <= 4 &&
               std::ranges::all_of(module_.literals(value).toVector(),
                                   [&](spirv::Word lane) { return lane < from.count; });
    }

    /// The parts of a formula say little, so it is shown as the call that it came from.
    void writeFormula(ValueId result, int depth) {
        const spirv::Module& source = module_.source();
        const spirv::Instruction& call = source[module_[result].origin];
        line_.add(spirv::operationName(source, call), Style::Opcode, result).add("(");
        const std::size_t first = spirv::isExtInst(call.opcode()) ? 2 : 0;
        for (std::size_t at = first; at < call.operands().size(); ++at) {
            if (call.operandKinds()[at] == spirv::WordKind::Id) {
                line_.add(at == first ? "" : ", ");
                writeArgument(call.operand(at), result, depth - 1);
            }
        }
        line_.add(")");
        const std::string leaf = valueName(module_, result);
        if (isMatrix(call) && leaf.ends_with(']')) {
            line_.add(leaf.substr(leaf.rfind('[')));
        }
    }

    bool isMatrix(const spirv::Instruction& instruction) const {
        const spirv::Instruction* type = module_.source().find(instruction.type());
        return type != nullptr && type->opcode() == spv::Op::OpTypeMatrix;
    }

    /// What an instruction had last become when a formula was made, or none if that is too far back to look for.
    ValueId valueFrom(spirv::InstructionId origin, ValueId formula) const {
        constexpr std::uint32_t farthest = 4096;
        for (std::uint32_t back = 1; back <= std::min(formula.index, farthest); ++back) {
            if (const ValueId value(formula.index - back); module_[value].origin == origin) {
                return module_.resolve(value);
            }
        }
        return {};
    }

    void writeArgument(spirv::Id id, ValueId formula, int depth) {
        const spirv::Module& source = module_.source();
        const spirv::InstructionId origin = source.definition(id);
        const ValueId value = origin ? valueFrom(origin, formula) : ValueId();
        if (value && !isMatrix(source[origin])) {
            return write(value, depth, -1);
        }
        // The columns of a matrix are named `m[0]` to `m[3]`.
        const std::string column = value && !module_[value].flags.global ? valueName(module_, value) : "";
        if (const std::size_t index = column.rfind('['); index != std::string::npos) {
            line_.add(column.substr(0, index), Style::Value, value);
        } else {
            line_.add("%" + std::to_string(id), Style::Value, origin);
        }
    }

    void writeCall(std::string_view name, ValueId value, std::span<const ValueId> arguments, int depth) {
        line_.add(name, Style::Opcode, value).add("(");
        for (std::size_t index = 0; index < std::min(arguments.size(), mostArguments); ++index) {
            line_.add(index == 0 ? "" : ", ");
            write(arguments[index], depth - 1, -1);
        }
        line_.add(arguments.size() > mostArguments ? ", …)" : ")");
    }

    const Module& module_;
    StyledText line_;
};

} // namespace

StyledText printExpression(const Module& module, ValueId value) {
    return ExpressionPrinter(module).print(value);
}

} // namespace phiscope::ir
