#include "core/explain/compact/notation.h"

#include "core/ir/printer.h"

#include <algorithm>
#include <cctype>

namespace phiscope::compact {
namespace {

using ir::Op;

Infix sum(std::string_view sign) {
    return {sign, Binding::Sum, Binding::Sum, Binding::Product};
}

Infix product(std::string_view sign) {
    return {sign, Binding::Product, Binding::Product, Binding::Prefix};
}

/// Few readers know where these stand among the others, so any other operator under one gets brackets.
Infix bitwise(std::string_view sign, Binding binding) {
    return {sign, binding, Binding::Prefix, Binding::Prefix};
}

Infix order(std::string_view sign) {
    return {sign, Binding::Order, Binding::Sum, Binding::Sum};
}

Infix equality(std::string_view sign) {
    return {sign, Binding::Equality, Binding::Sum, Binding::Sum};
}

} // namespace

std::optional<Infix> infixOf(Op op) {
    switch (op) {
    case Op::FAdd:
    case Op::IAdd: return sum("+");
    case Op::FSub:
    case Op::ISub: return sum("-");
    case Op::FMul:
    case Op::IMul:
    case Op::Scale: return product("*");
    case Op::FDiv:
    case Op::SDiv: return product("/");
    case Op::UDiv: return product("/u");
    case Op::SMod: return product("%");
    case Op::UMod: return product("%u");
    case Op::ShiftLeft: return bitwise("<<", Binding::Shift);
    case Op::ShiftRightSigned: return bitwise(">>", Binding::Shift);
    case Op::ShiftRight: return bitwise(">>u", Binding::Shift);
    case Op::BitwiseAnd: return bitwise("&", Binding::BitAnd);
    case Op::BitwiseXor: return bitwise("^", Binding::BitXor);
    case Op::BitwiseOr: return bitwise("|", Binding::BitOr);
    case Op::FOrdLessThan:
    case Op::SLessThan: return order("<");
    case Op::FOrdLessThanEqual:
    case Op::SLessThanEqual: return order("<=");
    case Op::FOrdGreaterThan:
    case Op::SGreaterThan: return order(">");
    case Op::FOrdGreaterThanEqual:
    case Op::SGreaterThanEqual: return order(">=");
    case Op::ULessThan: return order("<u");
    case Op::ULessThanEqual: return order("<=u");
    case Op::UGreaterThan: return order(">u");
    case Op::UGreaterThanEqual: return order(">=u");
    case Op::FUnordLessThan: return order("<?");
    case Op::FUnordLessThanEqual: return order("<=?");
    case Op::FUnordGreaterThan: return order(">?");
    case Op::FUnordGreaterThanEqual: return order(">=?");
    case Op::FOrdEqual:
    case Op::IEqual:
    case Op::LogicalEqual: return equality("==");
    case Op::FUnordEqual: return equality("==?");
    case Op::FUnordNotEqual:
    case Op::INotEqual:
    case Op::LogicalNotEqual: return equality("!=");
    case Op::FOrdNotEqual: return equality("<>");
    case Op::LogicalAnd: return Infix{"&&", Binding::And, Binding::And, Binding::Equality};
    case Op::LogicalOr: return Infix{"||", Binding::Or, Binding::Or, Binding::And};
    default: return std::nullopt;
    }
}

std::string_view prefixOf(Op op) {
    switch (op) {
    case Op::FNegate:
    case Op::SNegate: return "-";
    case Op::LogicalNot: return "!";
    case Op::Not: return "~";
    default: return "";
    }
}

std::string callNameOf(const ir::Module& module, ir::ValueId value) {
    const ir::Type& type = module.typeOf(value);
    const auto isSigned = [&] { return module.types[module.types.scalarOf(module[value].type)].isSigned; };
    switch (module[value].op) {
    case Op::FAbs:
    case Op::SAbs: return "abs";
    case Op::FSign:
    case Op::SSign: return "sign";
    case Op::FMin: return "min";
    case Op::FMax: return "max";
    case Op::FClamp: return "clamp";
    case Op::FMod: return "mod";
    case Op::InverseSqrt: return "inversesqrt";
    case Op::RoundEven: return "roundEven";
    case Op::IsNan: return "isnan";
    case Op::IsInf: return "isinf";
    case Op::Construct:
    case Op::SignedToFloat:
    case Op::FConvert: return type.name;
    case Op::FloatToSigned: return isSigned() ? type.name : "f2i";
    case Op::FloatToUnsigned: return isSigned() ? "f2u" : type.name;
    case Op::Bitcast:
    case Op::UConvert:
    case Op::SConvert: return ir::opName(module, value) + "<" + type.name + ">";
    case Op::Call: return module.calleeOf(value).name;
    default: return ir::opName(module, value);
    }
}

bool isProduct(std::string_view formula) {
    return formula == "OpMatrixTimesScalar" || formula == "OpVectorTimesMatrix" || formula == "OpMatrixTimesVector" ||
           formula == "OpMatrixTimesMatrix";
}

std::string glslNameOf(std::string_view formula) {
    constexpr std::pair<std::string_view, std::string_view> renamed[] = {
        {"Atan2", "atan"},        {"MatrixInverse", "inverse"}, {"ModfStruct", "modf"},
        {"FrexpStruct", "frexp"}, {"OpTranspose", "transpose"}, {"OpOuterProduct", "outerProduct"}};
    for (const auto& [name, inGlsl] : renamed) {
        if (name == formula) {
            return std::string(inGlsl);
        }
    }
    std::string name(formula);
    std::ranges::transform(name, name.begin(),
                           [](unsigned char each) { return static_cast<char>(std::tolower(each)); });
    return name;
}

bool isSwizzle(const ir::Module& module, ir::ValueId value) {
    const Op op = module[value].op;
    if (op != Op::Extract && op != Op::Shuffle) {
        return false;
    }
    const ir::Type& from = module.typeOf(module.operands(value)[0]);
    const auto lanes = module.literals(value);
    return from.kind == ir::TypeKind::Vector && from.count <= 4 &&
           std::all_of(lanes.begin(), lanes.end(), [&](spirv::Word lane) { return lane < from.count; });
}

bool readsAsConditional(Op op, std::size_t operand) {
    return operand > 0 && (op == Op::Select || op == Op::LogicalAnd || op == Op::LogicalOr);
}

} // namespace phiscope::compact
