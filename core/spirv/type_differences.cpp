#include "core/spirv/type_differences.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace phiscope::spirv {
namespace {

using spv::Op;

/// Bounds the search, and ends it in types that point at themselves.
constexpr std::size_t mostTypes = 64;

/// The operands of a type that are types.
std::span<const Word> partsOfType(const Instruction& type) {
    switch (type.opcode()) {
    case Op::OpTypeStruct:
    case Op::OpTypeFunction: return type.operands();
    case Op::OpTypePointer: return type.operands().subspan(1);
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray:
    case Op::OpTypeVector:
    case Op::OpTypeMatrix: return type.operands().first(1);
    default: return {};
    }
}

/// Finds whether two types have one shape, and what else differs.
class TypeComparison {
public:
    TypeComparison(const Module& module, const Listing& listing) : module_(module), listing_(listing) {}

    bool areAlike(Id first, Id second) {
        if (first == second || !visited_.emplace(first, second).second) {
            return true;
        }
        const Instruction* one = module_.find(first);
        const Instruction* other = module_.find(second);
        if (one == nullptr || other == nullptr || one->opcode() != other->opcode() ||
            one->operands().size() != other->operands().size() || visited_.size() > mostTypes ||
            !haveLikeOperands(*one, *other)) {
            return false;
        }
        compareDecorations(first, second);
        compareDecorations(second, first);
        return std::ranges::equal(partsOfType(*one), partsOfType(*other),
                                  [&](Id left, Id right) { return areAlike(left, right); });
    }

    const std::set<std::string>& differences() const { return differences_; }

private:
    bool haveLikeOperands(const Instruction& one, const Instruction& other) {
        switch (one.opcode()) {
        case Op::OpTypeStruct:
        case Op::OpTypeRuntimeArray: return true;
        case Op::OpTypePointer: return one.operand(0) == other.operand(0);
        case Op::OpTypeVector:
        case Op::OpTypeMatrix: return one.operand(1) == other.operand(1);
        case Op::OpTypeArray: return haveOneLength(one.operand(1), other.operand(1));
        default: return false;
        }
    }

    bool haveOneLength(Id first, Id second) {
        const Instruction* one = module_.find(first);
        const Instruction* other = module_.find(second);
        if (first == second || one == nullptr || other == nullptr || one->operand(0) != other->operand(0)) {
            return first == second;
        }
        differences_.insert(fmt::format("the constants that give a length, {} and {}", listing_.idName(first),
                                        listing_.idName(second)));
        return true;
    }

    void compareDecorations(Id first, Id second) {
        for (const Decoration& decoration : module_.decorations(first)) {
            const Decoration* twin = module_.findDecoration(second, decoration.kind, decoration.member);
            if (twin == nullptr || !std::ranges::equal(twin->operands, decoration.operands)) {
                const std::vector<std::string> texts = listing_.operandTexts(decoration.instruction);
                const Op opcode = module_[decoration.instruction].opcode();
                const std::size_t at = opcode == Op::OpMemberDecorate || opcode == Op::OpMemberDecorateString ? 2 : 1;
                differences_.insert(texts.at(at) + " decorations");
            }
        }
    }

    const Module& module_;
    const Listing& listing_;
    std::set<std::pair<Id, Id>> visited_;
    std::set<std::string> differences_;
};

Id typeOfValue(const Module& module, Id value) {
    return module.find(value) != nullptr ? module.find(value)->type() : 0;
}

Id pointeeOfValue(const Module& module, Id pointer) {
    const Instruction* type = module.find(typeOfValue(module, pointer));
    return type != nullptr && type->opcode() == Op::OpTypePointer ? type->operand(1) : 0;
}

/// Those of its result and operands first, and then their parts.
std::vector<Id> typesAround(const Module& module, InstructionId id) {
    std::vector<Id> types;
    const auto add = [&](Id type) {
        if (module.find(type) != nullptr && types.size() < mostTypes && std::ranges::count(types, type) == 0) {
            types.push_back(type);
        }
    };
    const Instruction& instruction = module[id];
    add(instruction.type());
    for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
        const Instruction* operand = module.find(instruction.operand(at));
        if (instruction.operandKinds()[at] == WordKind::Id && operand != nullptr) {
            add(operand->opcode() == Op::OpFunction ? operand->operand(1) : operand->type());
        }
    }
    if (const FunctionId function = module.functionOf(id); function && instruction.opcode() == Op::OpReturnValue) {
        add(module[module[function].first].type());
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t at = 0; at < types.size(); ++at) {
        std::ranges::for_each(partsOfType(*module.find(types[at])), add);
    }
    return types;
}

std::string describeLookalikes(const Module& module, const Listing& listing, Id first, Id second) {
    TypeComparison comparison(module, listing);
    if (first == second || !comparison.areAlike(first, second)) {
        return {};
    }
    const std::string both = fmt::format("The types {} and {}", listing.idName(first), listing.idName(second));
    if (comparison.differences().empty()) {
        return both + " are alike in everything, but each declaration of an array or a struct is a type of its own";
    }
    return fmt::format("{} differ only in {}. Copy member by member, or from SPIR-V 1.4 on with OpCopyLogical", both,
                       fmt::join(comparison.differences(), " and "));
}

} // namespace

std::string explainLookalikeTypes(const Module& module, const Listing& listing, InstructionId instruction) {
    const Instruction& faulty = module[instruction];
    if (faulty.opcode() == Op::OpStore || faulty.opcode() == Op::OpLoad) {
        const Id held = pointeeOfValue(module, faulty.operand(0));
        const Id value = faulty.opcode() == Op::OpLoad ? faulty.result() : faulty.operand(1);
        const Id moved = typeOfValue(module, value);
        if (held == 0 || moved == 0 || held == moved) {
            return {};
        }
        const std::string alike = describeLookalikes(module, listing, held, moved);
        return fmt::format("{} points at a {}, and {} is a {}{}{}", listing.idName(faulty.operand(0)),
                           listing.idName(held), listing.idName(value), listing.idName(moved),
                           alike.empty() ? "" : ". ", alike);
    }
    const std::vector<Id> types = typesAround(module, instruction);
    for (std::size_t second = 1; second < types.size(); ++second) {
        for (std::size_t first = 0; first < second && module.find(types[second])->opcode() != Op::OpTypePointer;
             ++first) {
            if (std::string alike = describeLookalikes(module, listing, types[first], types[second]); !alike.empty()) {
                return alike;
            }
        }
    }
    return {};
}

} // namespace phiscope::spirv
