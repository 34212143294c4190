#include "core/gpu/verdict/coverage.h"

#include "core/gpu/patch/recorder.h"
#include "core/gpu/reflect/types.h"
#include "core/spirv/branches.h"

namespace phiscope::gpu {

Coverage::Coverage(Shader shader) : shader_(std::move(shader)) {
    const spirv::Module& module = shader_.module();
    std::vector<bool> seen(module.blocks().size());
    const auto find = [&](spirv::BlockId block) {
        if (!seen[block.index] && module[module[block].terminator].opcode() != spv::Op::OpUnreachable) {
            seen[block.index] = true;
            blocks_.push_back(block);
        }
    };
    for (const spirv::FunctionId function : calledFunctions(module, shader_.entry())) {
        find(module[function].firstBlock);
    }
    for (std::size_t next = 0; next < blocks_.size(); ++next) {
        spirv::forEachTarget(module[module[blocks_[next]].terminator],
                             [&](spirv::Id label) { find(module.blockLabelled(label)); });
    }
    // A lone block is reached by any run, which saves most shaders a compilation.
    reached_.assign(blocks_.size(), blocks_.size() == 1);
}

void Coverage::add(const Runner& runner, const Plan& plan) {
    if (isComplete()) {
        return;
    }
    const Outcome outcome = runner(jobFor(plan, shader_, [&](Patch& patch, Job& job) {
        Recorder recorder(patch, addRecordBuffer(job, blocks_.size()));
        for (std::uint32_t index = 0; index < blocks_.size(); ++index) {
            patch.moveToCodeFrom(shader_.module()[blocks_[index]].first);
            recorder.storeWord(0, index, patch.uintConstant(1));
        }
    }));
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
        reached_[index] = reached_[index] || outcome.buffers.back().at(index * 4) != 0;
    }
}

} // namespace phiscope::gpu
