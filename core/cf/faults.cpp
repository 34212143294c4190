#include "core/cf/faults.h"

#include "core/cf/fault_survey.h"
#include "core/spirv/message_names.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::cf {

std::vector<Fault> findFaults(const spirv::Module& module, const spirv::Listing& listing) {
    std::vector<Fault> faults;
    for (spirv::FunctionId function(0); function.index < module.functions().size(); ++function.index) {
        try {
            // What seems wrong with a function that breaks off may be right in the part that is missing.
            const bool isWhole = module[module[function].last].opcode() == spv::Op::OpFunctionEnd;
            if (isWhole && module[function].blockCount != 0 && faults.size() < maxFaults) {
                FaultSurvey survey(module, listing, function, faults);
                findStructureFaults(survey);
                findValueFaults(survey);
            }
        } catch (const Error&) {
            // The translator and the validator both report a branch to something that is no block.
            continue;
        }
    }
    std::ranges::stable_sort(faults, {}, &Fault::instruction);
    return faults;
}

Diagnostic toDiagnostic(const spirv::Module& module, const Fault& fault) {
    return module.errorAt(fault.instruction, fault.explanation.text()).diagnostic();
}

std::vector<RepairLine> repairDiff(const spirv::Listing& listing, const Fault& fault) {
    std::vector<RepairLine> diff;
    for (auto edit = fault.repair.begin(); edit != fault.repair.end(); ++edit) {
        if (edit->replaces) {
            diff.push_back({'-', edit->at, listing.line(edit->at).text()});
        }
        for (const std::string& line : edit->lines) {
            diff.push_back({'+', edit->at, line});
        }
        if (!edit->replaces && (edit + 1 == fault.repair.end() || (edit + 1)->at != edit->at)) {
            diff.push_back({' ', edit->at, listing.line(edit->at).text()});
        }
    }
    return diff;
}

std::string repairedAssembly(const spirv::Module& module, const spirv::Listing& listing, const Fault& fault) {
    std::string text = fmt::format("; Version: {}.{}\n", module.version().major, module.version().minor);
    auto edit = fault.repair.begin();
    for (spirv::InstructionId at(0); at.index < module.instructions().size(); ++at.index) {
        bool isReplaced = false;
        for (; edit != fault.repair.end() && edit->at == at; ++edit) {
            isReplaced = isReplaced || edit->replaces;
            for (const std::string& line : edit->lines) {
                text += line + '\n';
            }
        }
        text += isReplaced ? "" : listing.line(at).text() + '\n';
    }
    return text;
}

std::string withListingNames(const spirv::Listing& listing, std::string_view message) {
    return spirv::withBracketedIdsNamed(listing, message);
}

} // namespace phiscope::cf
