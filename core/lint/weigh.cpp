#include "core/lint/weigh.h"

#include "core/ir/effects.h"
#include "core/lint/guesses.h"

#include <algorithm>

namespace phiscope::lint {
namespace {

using eval::Hazard;

/// Whether some array, matrix or vector in a type has just this length.
bool hasPartOfLength(const ir::Types& types, ir::TypeId whole, std::uint64_t length) {
    std::vector<ir::TypeId> wanted{whole};
    std::set<ir::TypeId> seen;
    while (!wanted.empty()) {
        const ir::TypeId id = wanted.back();
        wanted.pop_back();
        if (!id || !seen.insert(id).second || types[id].kind == ir::TypeKind::Pointer) {
            continue;
        }
        if (types[id].kind != ir::TypeKind::Struct && types[id].count == length && length != 0) {
            return true;
        }
        wanted.push_back(types[id].element);
        wanted.insert(wanted.end(), types[id].members.begin(), types[id].members.end());
    }
    return false;
}

class Scales {
public:
    Scales(const Trial& trial, const ir::Module& ran, const ir::Module& analysed)
        : trial_(trial), ran_(ran), guesses_(analysed, trial, Guesses::Workgroups::AsRun) {}

    std::optional<Finding> weigh(const Hazard& hazard) const {
        Finding finding{.instruction = originOf(hazard.at),
                        .other = hazard.other ? originOf(*hazard.other) : spirv::InstructionId(),
                        .reason = eval::describe(ran_, hazard, trial_.names()),
                        .entryPoint = trial_.shader.entry().name,
                        .pick = trial_.pickOf(hazard.at),
                        .variable = hazard.variable};
        const bool needsMoreGroups = hazard.at.workgroup != std::array<std::uint32_t, 3>{} && !trial_.inputs.groups;
        const bool placeIsGuessed = guesses_.decideWhere(finding.instruction);
        finding.dependsOnGuesses = needsMoreGroups || placeIsGuessed || guesses_.decideWhether(finding.instruction);
        switch (hazard.kind) {
        case Hazard::Kind::Race: {
            const bool eitherPlace = placeIsGuessed || guesses_.decideWhere(finding.other);
            const bool spansGroups = hazard.at.workgroup != hazard.other.value().workgroup && !trial_.inputs.groups;
            finding.kind = Kind::Race;
            finding.dependsOnGuesses = finding.dependsOnGuesses || eitherPlace || guesses_.decideWhether(finding.other);
            // Real indices into a buffer are often known to differ, and a shader may be meant for one workgroup.
            finding.isNote = hazard.writesSameValue || spansGroups ||
                             (eitherPlace && storageOf(hazard) != spv::StorageClass::Workgroup);
            break;
        }
        case Hazard::Kind::ReadBeforeWrite:
            finding.kind = Kind::ReadBeforeWrite;
            finding.dependsOnGuesses = finding.dependsOnGuesses || guessesDecideWrites(hazard.variable);
            finding.isNote = finding.dependsOnGuesses && isArray(hazard.variable);
            break;
        case Hazard::Kind::OutOfRange:
            if (exceedsGuessedLength(hazard)) {
                return std::nullopt;
            }
            finding.kind = Kind::OutOfRange;
            finding.isNote = finding.dependsOnGuesses && !hasConstantIndices(hazard.at.instruction);
            break;
        case Hazard::Kind::DivergentBarrier: finding.kind = Kind::DivergentBarrier; break;
        }
        return finding;
    }

private:
    spirv::InstructionId originOf(const eval::Occurrence& occurrence) const {
        return occurrence.instruction ? ran_[occurrence.instruction].origin : spirv::InstructionId();
    }

    spv::StorageClass storageOf(const Hazard& hazard) const {
        return hazard.variable ? ran_.typeOf(hazard.variable).storage : spv::StorageClass::PhysicalStorageBuffer;
    }

    bool isArray(ir::ValueId variable) const {
        return variable && ran_.typeOf(variable).element && ran_.types[ran_.typeOf(variable).element].isArray();
    }

    bool hasConstantIndices(ir::ValueId access) const {
        ir::ValueId pointer = ran_.operands(access)[0];
        for (; ran_[pointer].op == ir::Op::Access; pointer = ran_.operands(pointer)[0]) {
            for (std::uint32_t at = 1; at < ran_.operands(pointer).size(); ++at) {
                if (ran_[ran_.operands(pointer)[at]].op != ir::Op::Constant) {
                    return false;
                }
            }
        }
        return ran_[pointer].op == ir::Op::Variable;
    }

    /// The end of a buffer that nobody gave is wherever the guess put it. Its start is not.
    bool exceedsGuessedLength(const Hazard& hazard) const {
        using enum spv::StorageClass;
        const spv::StorageClass storage = storageOf(hazard);
        if (hazard.place.empty() && hazard.bounds) {
            return false;
        }
        if (storage == PhysicalStorageBuffer) {
            return true;
        }
        const bool isBound = storage == StorageBuffer || storage == Uniform || storage == UniformConstant;
        if (!isBound || isWhollyGiven(ran_, hazard.variable, trial_.inputs)) {
            return false;
        }
        return !hazard.bounds ||
               (hazard.bounds->index >= 0 &&
                !hasPartOfLength(ran_.types, ran_.typeOf(hazard.variable).element, hazard.bounds->length));
    }

    /// Whether other inputs might have written it.
    bool guessesDecideWrites(ir::ValueId variable) const {
        for (ir::ValueId user(0); user.index < ran_.valueCount(); ++user.index) {
            const ir::Instruction instruction = ran_[user];
            const bool isCall = instruction.op == ir::Op::Call;
            if (!instruction.block || (!isCall && instruction.op != ir::Op::Store)) {
                continue;
            }
            const bool isDecided =
                isCall ? guesses_.decideAnyBranch()
                       : guesses_.decideWhether(instruction.origin) || guesses_.decideWhere(instruction.origin);
            for (const ir::ValueId operand : ran_.operands(user)) {
                if (isDecided && ir::rootOf(ran_, operand) == variable) {
                    return true;
                }
            }
        }
        return !variable && guesses_.decideAnyBranch();
    }

    const Trial& trial_;
    const ir::Module& ran_;
    Guesses guesses_;
};

} // namespace

std::vector<Finding> weighHazards(const Trial& trial, const ir::Module& ran, const ir::Module& analysed) {
    std::vector<Finding> findings;
    if (trial.hazards.found.empty()) {
        return findings;
    }
    const Scales scales(trial, ran, analysed);
    for (const Hazard& hazard : trial.hazards.found) {
        if (std::optional<Finding> finding = scales.weigh(hazard)) {
            findings.push_back(std::move(*finding));
        }
    }
    return findings;
}

} // namespace phiscope::lint
