#include "tests/support/planted.h"

namespace phiscope::test {

Planted plant(const spirv::Module& module, spv::Op opcode, const std::function<void(std::vector<spirv::Word>&)>& change,
              int skipped) {
    std::vector<spirv::Word> all(module.words().begin(), module.words().begin() + spirv::headerWords);
    spirv::InstructionId changed;
    for (std::size_t at = 0; at < module.instructions().size(); ++at) {
        const spirv::Instruction& instruction = module.instructions()[at];
        std::vector<spirv::Word> words(instruction.words().begin(), instruction.words().end());
        if (instruction.opcode() == opcode && skipped-- == 0) {
            change(words);
            changed = spirv::InstructionId(at);
        }
        all.insert(all.end(), words.begin(), words.end());
    }
    if (!changed) {
        throw Error("the module has too few of " + spirv::opcodeName(opcode));
    }
    return {std::make_shared<spirv::Module>(std::move(all)), changed};
}

Planted withOpcode(const spirv::Module& module, spv::Op from, spv::Op to, int skipped) {
    const auto change = [&](std::vector<spirv::Word>& words) {
        words[0] = (words[0] & ~spv::OpCodeMask) | static_cast<spirv::Word>(to);
    };
    return plant(module, from, change, skipped);
}

} // namespace phiscope::test
