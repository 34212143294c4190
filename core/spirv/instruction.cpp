#include "core/spirv/instruction.h"

#include <spirv-tools/libspirv.h>

namespace phiscope::spirv {

std::string Instruction::string(std::size_t index) const {
    std::string text;
    for (std::size_t at = index; at < operands().size(); ++at) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            const auto byte = static_cast<char>(operands()[at] >> shift);
            if (byte == '\0') {
                return text;
            }
            text += byte;
        }
    }
    return text;
}

std::string opcodeName(spv::Op opcode) {
    return std::string("Op") + spvOpcodeString(static_cast<Word>(opcode));
}

} // namespace phiscope::spirv
