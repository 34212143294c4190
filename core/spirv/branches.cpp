#include "core/spirv/branches.h"

namespace phiscope::spirv {

std::vector<SwitchCase> switchCases(const Instruction& instruction) {
    std::vector<SwitchCase> cases;
    const auto operands = instruction.operands();
    std::uint64_t literal = 0;
    unsigned shift = 0;
    for (std::size_t at = 2; at < operands.size(); ++at) {
        if (instruction.operandKinds()[at] == WordKind::Id) {
            cases.push_back({literal, operands[at]});
            literal = 0;
            shift = 0;
        } else if (shift < 64) {
            literal |= std::uint64_t{operands[at]} << shift;
            shift += 32;
        }
    }
    return cases;
}

} // namespace phiscope::spirv
