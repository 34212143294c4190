#include "core/blame/reach.h"

#include "core/compare/comparison.h"
#include "core/gpu/patch/recorder.h"
#include "core/gpu/reflect/types.h"
#include "core/gpu/verdict/builds.h"
#include "core/ir/builder.h"
#include "core/passes/passes.h"

namespace phiscope::blame {
namespace {

template <typename Visit>
void forEachLiveBlock(const gpu::Shader& shader, Visit visit) {
    const spirv::Module& module = shader.module();
    for (const spirv::FunctionId function : gpu::calledFunctions(module, shader.entry())) {
        for (std::uint32_t at = 0; at < module[function].blockCount; ++at) {
            const spirv::BlockId block(module[function].firstBlock.index + at);
            if (module[module[block].terminator].opcode() != spv::Op::OpUnreachable) {
                visit(block);
            }
        }
    }
}

} // namespace

Reach::Reach(const gpu::Shader& shader) : shader_(shader), isMissed_(shader.module().blocks().size()) {
    forEachLiveBlock(shader, [&](spirv::BlockId block) { isMissed_[block.index] = true; });
}

gpu::Job Reach::markedJob(const gpu::Plan& plan, const gpu::Shader& shader) {
    return gpu::jobFor(plan, shader, [&](gpu::Patch& patch, gpu::Job& job) {
        gpu::Recorder recorder(patch, gpu::addRecordBuffer(job, shader.module().blocks().size()));
        forEachLiveBlock(shader, [&](spirv::BlockId block) {
            patch.moveToCodeFrom(shader.module()[block].first);
            recorder.storeWord(0, block.index, patch.uintConstant(1));
        });
    });
}

bool Reach::add(const gpu::Outcome& outcome) {
    bool isNews = false;
    for (std::size_t block = 0; block < isMissed_.size(); ++block) {
        if (isMissed_[block] && outcome.buffers.back().at(block * sizeof(spirv::Word)) != 0) {
            isMissed_[block] = false;
            isNews = true;
        }
    }
    return isNews;
}

bool Reach::isComplete() const {
    return std::ranges::count(isMissed_, true) == 0;
}

bool Reach::hasMissed(spirv::InstructionId instruction) const {
    const spirv::BlockId block = shader_.module().blockOf(instruction);
    return block && isMissed_[block.index];
}

Changes changesBetween(const std::shared_ptr<const spirv::Module>& first,
                       const std::shared_ptr<const spirv::Module>& second) {
    const phiscope::Options options{.passes = passes::parsePassList("all")};
    Translation before = translate(first, options);
    Translation after = translate(second, options);
    if (!gpu::isWhole(before) || !gpu::isWhole(after)) {
        return {};
    }
    std::optional<compare::Comparison> made;
    try {
        made.emplace(std::move(before.ir), std::move(after.ir));
    } catch (const ir::TypeError&) {
        // The runs can still give a verdict.
        return {};
    }
    const compare::Comparison& comparison = *made;
    Changes changes{.isNone = comparison.isSame()};
    for (const compare::Line& line : comparison.lines()) {
        for (std::size_t side = 0; side < changes.instructions.size() && line.change != compare::Change::Same; ++side) {
            if (const spirv::InstructionId origin = comparison.originOf(line, static_cast<compare::Side>(side))) {
                changes.instructions[side].push_back(origin);
            }
        }
    }
    return changes;
}

} // namespace phiscope::blame
