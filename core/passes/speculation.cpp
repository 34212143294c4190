#include "core/passes/speculation.h"

#include "core/eval/constant.h"
#include "core/ir/effects.h"

#include <algorithm>

namespace phiscope::passes {
namespace {

using ir::Op;
using ir::ValueId;

bool isDivision(Op op) {
    return op == Op::UDiv || op == Op::UMod || op == Op::SDiv || op == Op::SRem || op == Op::SMod;
}

/// Neither zero nor -1, by which the lowest signed number overflows.
bool isSafeDivisor(const ir::Module& module, ValueId divisor) {
    const auto numbers = eval::constantOf(module, divisor);
    return numbers && std::ranges::none_of(std::span(numbers->bits).first(numbers->shape.lanes), [&](auto bits) {
               return bits == 0 || bits == lowBits(numbers->shape.width);
           });
}

/// Whether a pointer is a variable, or leads from one by constant indices that its type has room for.
bool isInRange(const ir::Module& module, ValueId pointer) {
    for (; module[pointer].op == Op::Access; pointer = module.operands(pointer)[0]) {
        const auto operands = module.operands(pointer);
        ir::TypeId type = module.typeOf(operands[0]).element;
        for (std::uint32_t at = 1; at < operands.size(); ++at) {
            if (!type || module[operands[at]].op != Op::Constant ||
                module.constantBits(operands[at]) >= module.types[type].count) {
                return false;
            }
            type = module.types[type].part(static_cast<std::uint32_t>(module.constantBits(operands[at])));
        }
    }
    return module[pointer].op == Op::Variable;
}

/// Whether all of a variable is there on every run. A buffer need not be: the pipeline may bind less than its type
/// describes, or nothing, as long as no run reads the rest. An array of inputs has only the vertices of the patch.
bool isAlwaysBacked(const ir::Module& module, ValueId variable) {
    const ir::Type& pointer = module.typeOf(variable);
    switch (pointer.storage) {
    case spv::StorageClass::Function:
    case spv::StorageClass::Private:
    case spv::StorageClass::PushConstant: return true;
    case spv::StorageClass::Input: return pointer.element && !module.types[pointer.element].isArray();
    default: return false;
    }
}

std::optional<std::string_view> whyLoadIsRisky(const ir::Module& module, ValueId pointer) {
    if (!isInRange(module, pointer)) {
        return "it may read out of range";
    }
    if (module.typeOf(pointer).storage == spv::StorageClass::Workgroup) {
        return "it may race with another invocation's store";
    }
    if (!isAlwaysBacked(module, ir::rootOf(module, pointer))) {
        return "it may read memory that the pipeline did not provide";
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string_view> whyPinned(const ir::Module& module, ValueId value) {
    const Op op = module[value].op;
    const ir::Effects effects = ir::effectsOf(module, value);
    if (effects.jumps) {
        return "it jumps";
    }
    if (effects.declares) {
        return "it belongs to its block";
    }
    if (op == Op::Call || ir::isCarried(op)) {
        return "it may have any effect";
    }
    if (effects.writes) {
        return ir::isVolatile(module, value) ? "it is volatile" : "it has an effect";
    }
    if (effects.needsQuad) {
        return "it takes derivatives, which depend on the pixels that run it together";
    }
    if (effects.convergent) {
        return "it depends on which invocations run it together";
    }
    if (effects.boundToBlock) {
        return "an image or a sampler must be used in the block that loads it";
    }
    if (effects.reads && op != Op::Load) {
        return "it reads an image, or state that can change";
    }
    // Arithmetic on cooperative matrices, for one, is the work of a whole subgroup.
    const auto isOpaque = [&](ValueId each) { return module.typeOf(each).kind == ir::TypeKind::Opaque; };
    if (isOpaque(value) || std::ranges::any_of(module.operands(value), isOpaque)) {
        return "it works on a type that the IR does not look into";
    }
    return std::nullopt;
}

std::optional<std::string_view> whyNotSpeculated(const ir::Module& module, ValueId value) {
    const Op op = module[value].op;
    if (module[value].flags.decorated) {
        return "its decoration may make a promise that holds only where it stands";
    }
    if (ir::effectsOf(module, value).speculatable) {
        return std::nullopt;
    }
    if (op == Op::Load) {
        return whyLoadIsRisky(module, module.operands(value)[0]);
    }
    if (op == Op::Access) {
        return isInRange(module, value) ? std::nullopt : std::optional("it may point out of range");
    }
    if (isDivision(op)) {
        return isSafeDivisor(module, module.operands(value)[1]) ? std::nullopt
                                                                : std::optional("it may divide by zero or overflow");
    }
    return "it is undefined for some operands";
}

} // namespace phiscope::passes
