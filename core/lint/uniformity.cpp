#include "core/lint/uniformity.h"

#include "core/ir/effects.h"

#include <algorithm>

namespace phiscope::lint {
namespace {

using analysis::DivergenceSeed;
using spv::BuiltIn;

constexpr DivergenceSeed sameInAll{.isUniform = true};

bool isAmong(std::optional<BuiltIn> builtIn, std::initializer_list<BuiltIn> list) {
    return builtIn && std::ranges::find(list, *builtIn) != list.end();
}

bool hasWorkgroups(spv::ExecutionModel model) {
    using enum spv::ExecutionModel;
    return model == GLCompute || model == Kernel || model == TaskEXT || model == MeshEXT || model == TaskNV ||
           model == MeshNV;
}

class UniformitySeeds {
public:
    UniformitySeeds(const ir::Module& module, Group group)
        : module_(module), group_(group), entries_(entryPointsByFunction(module)) {}

    DivergenceSeed of(ir::ValueId value) const {
        const ir::Instruction instruction = module_[value];
        const ir::EntryPoint* entry = instruction.block ? entries_[module_[instruction.block].function.index] : nullptr;
        if (entry == nullptr || invocationsOf(*entry) == 1) {
            return {};
        }
        if (instruction.op == ir::Op::Load) {
            return ofLoad(value, *entry);
        }
        if (instruction.op == ir::Op::Extract) {
            const ir::ValueId whole = module_.operands(value)[0];
            const bool isFlat =
                module_[whole].op == ir::Op::Load && isFlatAxis(whole, module_.literals(value)[0], *entry);
            return isFlat ? sameInAll : DivergenceSeed();
        }
        const ir::Effects effects = ir::effectsOf(module_, value);
        const bool isOfQuad = instruction.op == ir::Op::QuadAll || instruction.op == ir::Op::QuadAny ||
                              instruction.op == ir::Op::QuadBroadcast;
        if ((effects.uniformResult && liesInOneSubgroup(*entry)) || (isOfQuad && group_ == Group::Quad)) {
            return sameInAll;
        }
        const bool varies = effects.varyingResult && !ir::isCarried(instruction.op) && instruction.op != ir::Op::Call;
        return varies ? DivergenceSeed{analysis::DivergenceReason::Operation} : DivergenceSeed();
    }

private:
    /// Of a workgroup. None if there is none, or specialization may change it.
    std::optional<std::uint64_t> invocationsOf(const ir::EntryPoint& entry) const {
        if (!hasWorkgroups(entry.model) || entry.model == spv::ExecutionModel::Kernel) {
            return std::nullopt;
        }
        std::uint64_t count = 1;
        for (const ir::Dimension& axis : module_.workgroupSize(entry)) {
            if (axis.specialized) {
                return std::nullopt;
            }
            count *= axis.size;
        }
        return count;
    }

    /// A workgroup that is as small as a usual subgroup is most often meant to be one.
    bool liesInOneSubgroup(const ir::EntryPoint& entry) const {
        constexpr std::uint64_t usualSubgroup = 32;
        return group_ != Group::Workgroup || invocationsOf(entry).value_or(UINT64_MAX) <= usualSubgroup;
    }

    /// Whether it is an invocation's id, along an axis on which its workgroup is one thick.
    bool isFlatAxis(ir::ValueId load, std::uint64_t axis, const ir::EntryPoint& entry) const {
        const auto size = module_.workgroupSize(entry);
        return isAmong(builtInOf(module_, load), {BuiltIn::LocalInvocationId, BuiltIn::GlobalInvocationId}) &&
               entry.model != spv::ExecutionModel::Kernel && axis < size.size() && size[axis].size == 1 &&
               !size[axis].specialized;
    }

    bool isFlatInput(ir::ValueId pointer) const {
        const ir::ValueId variable = ir::rootOf(module_, pointer);
        const ir::TypeId held = module_.typeOf(variable).element;
        if (module_.decorations(variable).flat || module_.decorations(variable).perPrimitive || !held) {
            return true;
        }
        const ir::Type& block = module_.types[held];
        const auto operands = module_.operands(pointer);
        if (block.kind != ir::TypeKind::Struct || module_[pointer].op != ir::Op::Access || operands[0] != variable ||
            operands.size() < 2 || module_[operands[1]].op != ir::Op::Constant) {
            return false;
        }
        const std::uint64_t member = module_.constantBits(operands[1]);
        return member < block.memberInfo.size() && block.memberInfo[member].decorations.flat;
    }

    bool isSameForAll(ir::ValueId load, const ir::EntryPoint& entry) const {
        using enum BuiltIn;
        const ir::ValueId pointer = module_.operands(load)[0];
        const std::optional<BuiltIn> builtIn = builtInOf(module_, load);
        if (builtIn == SubgroupId) {
            return liesInOneSubgroup(entry);
        }
        if (entry.model == spv::ExecutionModel::TessellationControl && group_ == Group::Workgroup) {
            return builtIn != InvocationId;
        }
        if (group_ == Group::Quad && entry.model == spv::ExecutionModel::Fragment &&
            (isAmong(builtIn, {FrontFacing, PrimitiveId, Layer, ViewportIndex, SampleId, ShadingRateKHR}) ||
             (!builtIn && isFlatInput(pointer)))) {
            return true;
        }
        const auto operands = module_.operands(pointer);
        if (module_[pointer].op == ir::Op::Access && operands.size() == 2 &&
            module_[operands[1]].op == ir::Op::Constant && isFlatAxis(load, module_.constantBits(operands[1]), entry)) {
            return true;
        }
        return isAmong(builtIn,
                       {NumWorkgroups, WorkgroupSize, WorkgroupId, SubgroupSize, NumSubgroups, BaseVertex, BaseInstance,
                        DrawIndex, DeviceIndex, ViewIndex, LaunchSizeKHR, PatchVertices, WorkDim, GlobalSize,
                        GlobalOffset, EnqueuedWorkgroupSize, SubgroupMaxSize, NumEnqueuedSubgroups});
    }

    DivergenceSeed ofLoad(ir::ValueId load, const ir::EntryPoint& entry) const {
        const bool isInput = module_.typeOf(module_.operands(load)[0]).storage == spv::StorageClass::Input;
        return isInput && !isSameForAll(load, entry) ? DivergenceSeed{analysis::DivergenceReason::Input}
                                                     : DivergenceSeed();
    }

    const ir::Module& module_;
    Group group_;
    std::vector<const ir::EntryPoint*> entries_;
};

} // namespace

std::vector<const ir::EntryPoint*> entryPointsByFunction(const ir::Module& module) {
    std::vector<const ir::EntryPoint*> entries(module.nodeCount());
    for (const ir::EntryPoint& entry : module.entryPoints) {
        std::vector<ir::NodeId> wanted{entry.function};
        while (!wanted.empty()) {
            const ir::NodeId function = wanted.back();
            wanted.pop_back();
            if (!function || entries[function.index] != nullptr || !module.isPresent(function)) {
                continue;
            }
            entries[function.index] = &entry;
            for (const ir::NodeId block : module.blocksIn(function)) {
                for (const ir::ValueId value : module.instructions(block)) {
                    if (module[value].op == ir::Op::Call) {
                        wanted.push_back(module.calleeOf(value).node);
                    }
                }
            }
        }
    }
    return entries;
}

std::optional<BuiltIn> builtInOf(const ir::Module& module, ir::ValueId load) {
    return module.decorations(ir::rootOf(module, module.operands(load)[0])).builtIn;
}

Spread divergenceIn(const ir::Module& module, Group group) {
    const auto seeds = std::make_shared<const UniformitySeeds>(module, group);
    return {module, [seeds](const ir::Module&, ir::ValueId value) { return seeds->of(value); },
            Spread::Memory::IfAllStoresHaveIt};
}

} // namespace phiscope::lint
