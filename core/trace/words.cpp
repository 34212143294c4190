#include "core/trace/words.h"

namespace phiscope::trace {

text::Ref refOf(const Word& word) {
    const auto ifAny = [](auto id) { return id ? text::Ref(id) : text::Ref(); };
    if (const auto* value = std::get_if<ir::ValueId>(&word)) {
        return ifAny(*value);
    }
    if (const auto* whole = std::get_if<InFull>(&word)) {
        return ifAny(whole->value);
    }
    if (const auto* node = std::get_if<ir::NodeId>(&word)) {
        return ifAny(*node);
    }
    if (const auto* instruction = std::get_if<spirv::InstructionId>(&word)) {
        return ifAny(*instruction);
    }
    return {};
}

} // namespace phiscope::trace
