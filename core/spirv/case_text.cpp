#include "core/spirv/case_text.h"

namespace phiscope::spirv {

std::string caseText(const Module& module, const Instruction& terminator, std::uint64_t literal) {
    const Instruction* selector = module.find(terminator.operand(0));
    const Instruction* type = selector != nullptr ? module.find(selector->type()) : nullptr;
    if (type == nullptr || type->operand(1) == 0) {
        return std::to_string(literal);
    }
    return std::to_string(type->operand(0) > 32 ? static_cast<std::int64_t>(literal)
                                                : static_cast<std::int32_t>(literal));
}

} // namespace phiscope::spirv
