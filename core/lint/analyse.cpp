#include "core/lint/analyse.h"

#include "core/eval/hazards.h"
#include "core/ir/effects.h"
#include "core/ir/printer.h"
#include "core/lint/uniformity.h"

#include <fmt/format.h>

#include <map>

namespace phiscope::lint {
namespace {

/// One of an array of descriptors.
struct Descriptor {
    ir::ValueId array;
    ir::ValueId index;
    /// It was loaded as NonUniform, and then joined with a sampler.
    bool isLoadMarked = false;
};

/// As the source has it, without the mark of a pointer.
std::string variableName(const ir::Module& module, ir::ValueId variable) {
    const std::string name = ir::valueName(module, variable);
    return name.starts_with('&') ? name.substr(1) : name;
}

bool onlyLeadsToResource(const ir::Module& module, ir::ValueId value) {
    using enum ir::Op;
    const ir::Op op = module[value].op;
    return op == Access || op == Copy || op == SampledImage || op == Image || op == ImageTexelPointer ||
           (op == Load && module.typeOf(value).holdsImages);
}

/// Those that a pointer or an image is made from. A sampled image may have two.
std::vector<Descriptor> descriptorsOf(const ir::Module& module, ir::ValueId resource) {
    std::vector<Descriptor> found;
    std::vector<std::pair<ir::ValueId, bool>> wanted{{resource, false}};
    while (!wanted.empty()) {
        const auto [value, wasMarked] = wanted.back();
        wanted.pop_back();
        const bool isMarked = wasMarked || (module[value].op == ir::Op::Load && module[value].flags.nonUniform);
        if (!onlyLeadsToResource(module, value)) {
            continue;
        }
        const auto operands = module.operands(value);
        const ir::TypeId held = module.typeOf(operands[0]).element;
        if (module[value].op == ir::Op::Access && operands.size() > 1 && module.decorations(operands[0]).binding &&
            held && module.types[held].isArray()) {
            found.push_back({operands[0], operands[1], isMarked});
        }
        wanted.emplace_back(operands[0], isMarked);
        if (module[value].op == ir::Op::SampledImage) {
            wanted.emplace_back(operands[1], isMarked);
        }
    }
    return found;
}

class Analyser {
public:
    explicit Analyser(const ir::Module& module) : module_(module) {}

    std::vector<Finding> run() {
        const std::vector<const ir::EntryPoint*> entries = entryPointsByFunction(module_);
        for (const ir::NodeId block : module_.blocksIn(ir::Module::root())) {
            entry_ = entries[module_[block].function.index];
            if (entry_ == nullptr) {
                continue;
            }
            for (const ir::ValueId value : module_.instructions(block)) {
                checkBarrier(value);
                checkDerivative(value);
                checkDescriptors(value);
            }
        }
        return std::move(findings_);
    }

private:
    const Spread& divergence(Group group) {
        const auto known = divergence_.find(group);
        return known != divergence_.end() ? known->second
                                          : divergence_.emplace(group, divergenceIn(module_, group)).first->second;
    }

    Finding& add(Kind kind, ir::ValueId at, ir::ValueId other, std::string reason) {
        return findings_.emplace_back(
            Finding{kind, module_[at].origin, module_[other].origin, std::move(reason), entry_->name});
    }

    /// `gl_LocalInvocationID`, `the atomic_iadd at line 7`
    std::string sourceOf(const Spread& spread, ir::ValueId value) const {
        const ir::ValueId start = spread.startOf(value);
        if (module_[start].op == ir::Op::Load) {
            return variableName(module_, ir::rootOf(module_, module_.operands(start)[0]));
        }
        return fmt::format("the {}{}", ir::opName(module_, start), eval::atLine(module_, start));
    }

    std::string conditionText(const Spread& spread, ir::ValueId condition) const {
        return fmt::format("the condition{} depends on {}", eval::atLine(module_, condition),
                           sourceOf(spread, condition));
    }

    void checkBarrier(ir::ValueId value) {
        if (module_[value].op != ir::Op::ControlBarrier) {
            return;
        }
        const ir::ValueId scope = module_.operands(value)[0];
        if (module_[scope].op != ir::Op::Constant ||
            module_.constantBits(scope) != static_cast<std::uint64_t>(spv::Scope::Workgroup)) {
            return;
        }
        const Spread& spread = divergence(Group::Workgroup);
        if (const ir::NodeId cause = spread.controlOf(module_[value].block)) {
            const ir::ValueId condition = spread.conditionOf(cause);
            add(Kind::DivergentBarrier, value, condition,
                fmt::format("all invocations of a workgroup must reach this barrier together, but {}, which differs "
                            "between them",
                            conditionText(spread, condition)));
        }
    }

    void checkDerivative(ir::ValueId value) {
        const ir::Op op = module_[value].op;
        if (!ir::info(op).effects.needsQuad || op == ir::Op::InterpolateAtOffset || op == ir::Op::Call ||
            ir::isCarried(op)) {
            return;
        }
        const Spread& spread = divergence(Group::Quad);
        const ir::NodeId branch = spread.controlOf(module_[value].block);
        const ir::NodeId discard = spread.discardBefore(module_[value].block);
        if (!branch && !discard) {
            return;
        }
        const bool samples = module_.typeOf(module_.operands(value)[0]).holdsImages;
        const char* what = samples ? "this sample takes its level of detail from" : "this derivative needs";
        const ir::ValueId condition = spread.conditionOf(branch ? branch : discard);
        if (branch) {
            add(Kind::DivergentDerivative, value, condition,
                fmt::format("{} the neighbouring pixels, which may not run it, since {}; move it in front of the "
                            "branch{}",
                            what, conditionText(spread, condition), samples ? ", or give a level or gradients" : ""));
        } else {
            add(Kind::DivergentDerivative, value, condition,
                fmt::format("{} the neighbouring pixels, which may have been discarded, since {}; most drivers keep "
                            "them running, and only demote promises it",
                            what, conditionText(spread, condition)))
                .isNote = true;
        }
    }

    /// As in a loop that serves one index at a time: `if (index == subgroupBroadcastFirst(index))`.
    bool isPinned(const Spread& spread, ir::ValueId index, ir::NodeId block) const {
        for (ir::NodeId node = block; module_[node].kind != ir::NodeKind::Function; node = module_[node].parent) {
            const ir::NodeId around = module_[node].parent;
            if (module_[around].kind != ir::NodeKind::If || module_[node].arm != ir::Arm::Then ||
                module_[module_.condition(around)].op != ir::Op::IEqual) {
                continue;
            }
            const auto sides = module_.operands(module_.condition(around));
            if ((sides[0] == index && !spread.reaches(sides[1])) || (sides[1] == index && !spread.reaches(sides[0]))) {
                return true;
            }
        }
        return false;
    }

    void checkDescriptors(ir::ValueId value) {
        const ir::Op op = module_[value].op;
        const auto operands = module_.operands(value);
        if (operands.empty() || onlyLeadsToResource(module_, value) || op == ir::Op::Phi || ir::isCarried(op) ||
            module_[operands[0]].flags.nonUniform) {
            return;
        }
        // An acceleration structure is marked where it is loaded.
        if (op == ir::Op::Load && module_[value].flags.nonUniform &&
            module_.typeOf(operands[0]).storage == spv::StorageClass::UniformConstant) {
            return;
        }
        for (const auto [array, index, isLoadMarked] : descriptorsOf(module_, operands[0])) {
            if (module_[index].flags.global) {
                continue;
            }
            const Spread& spread = divergence(Group::Subgroup);
            if (!spread.reaches(index) || isPinned(spread, index, module_[value].block)) {
                continue;
            }
            const char* resource = module_.typeOf(operands[0]).holdsImages ? "image" : "pointer";
            const std::string remedy =
                module_[index].flags.nonUniform || isLoadMarked
                    ? fmt::format("the index is marked NonUniform, but Vulkan wants that on the {} that is used here",
                                  resource)
                    : "mark it with nonuniformEXT() or NonUniformResourceIndex()";
            add(Kind::MissingNonUniform, value, index,
                fmt::format("the index into {} depends on {}, which differs between invocations; {}",
                            variableName(module_, array), sourceOf(spread, index), remedy))
                .isNote = isLoadMarked;
            return;
        }
    }

    const ir::Module& module_;
    const ir::EntryPoint* entry_ = nullptr;
    std::map<Group, Spread> divergence_;
    std::vector<Finding> findings_;
};

} // namespace

std::vector<Finding> analyse(const ir::Module& module) {
    return Analyser(module).run();
}

} // namespace phiscope::lint
