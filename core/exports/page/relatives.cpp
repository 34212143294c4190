#include "core/exports/page/relatives.h"

#include "core/explain/ref_text.h"
#include "core/spirv/variables.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace phiscope::exports::page {
namespace {

class RelativesWriter {
public:
    RelativesWriter(const Subject& subject, spirv::FunctionId only, const LineTable& lines)
        : translation_(subject.translation), source_(*translation_.spirv), links_(subject.links), only_(only),
          lines_(lines) {
        for (spirv::FunctionId function(0); function.index < source_.functions().size(); ++function.index) {
            if (source_[function].blockCount > 0) {
                findStoredValues(function);
            }
        }
    }

    Json write() {
        addAll<spirv::InstructionId>(source_.instructions().size());
        addAll<cf::NodeId>(translation_.tree.nodes.size());
        addAll<cf::BranchId>(translation_.tree.branches.size());
        addAll<ir::ValueId>(translation_.ir.valueCount());
        addAll<ir::NodeId>(translation_.ir.nodeCount());
        return records_.json();
    }

private:
    /// A promoted variable lives on in what was stored to it.
    void findStoredValues(spirv::FunctionId function) {
        for (const spirv::LocalVariable& variable : spirv::localVariablesOf(source_, function)) {
            for (const spirv::VariableAccess& access : variable.accesses) {
                const spirv::Instruction& store = source_[access.instruction];
                const spirv::InstructionId stored =
                    store.opcode() == spv::Op::OpStore ? source_.definition(store.operand(1)) : spirv::InstructionId();
                if (stored && source_.functionOf(stored)) {
                    std::ranges::copy(links_.valuesFrom(stored), std::back_inserter(stored_[variable.declaration]));
                }
            }
        }
    }

    spirv::InstructionId originOf(const text::Ref& ref) const {
        if (const auto* value = std::get_if<ir::ValueId>(&ref)) {
            return translation_.ir[*value].origin;
        }
        const auto* instruction = std::get_if<spirv::InstructionId>(&ref);
        return instruction != nullptr ? *instruction : spirv::InstructionId();
    }

    std::vector<text::Ref> othersOf(const text::Ref& ref) const {
        const spirv::InstructionId origin = originOf(ref);
        const bool isValue = std::holds_alternative<ir::ValueId>(ref);
        // Each test of a switch would list all the switch's branches.
        if (isValue && origin && source_[origin].opcode() == spv::Op::OpSwitch) {
            return {origin};
        }
        const report::Relatives relatives = links_.relatives(translation_, {&ref, 1});
        std::vector<text::Ref> others;
        for (const text::Ref& other : relatives.all().subspan(1)) {
            // What replaces a value depends on the step, so the page follows that itself.
            const bool isReplacement =
                std::holds_alternative<ir::ValueId>(other) && (isValue || (origin && originOf(other) != origin));
            if (!isReplacement) {
                others.push_back(other);
            }
        }
        if (const auto stored = stored_.find(origin); !isValue && stored != stored_.end()) {
            others.insert(others.end(), stored->second.begin(), stored->second.end());
        }
        return others;
    }

    /// The label of the block that it comes from, or else the start of its function.
    spirv::InstructionId homeOf(const text::Ref& ref, spirv::FunctionId function) const {
        const spirv::InstructionId origin = originOf(ref);
        if (const spirv::BlockId block = origin ? source_.blockOf(origin) : spirv::BlockId();
            block && source_[block].first != origin) {
            return source_[block].first;
        }
        const bool isOfModule = function && function.index < source_.functions().size();
        return isOfModule ? source_[function].first : spirv::InstructionId();
    }

    template <typename Id>
    void addAll(std::size_t count) {
        for (Id id(0); id.index < count; ++id.index) {
            const spirv::FunctionId function = report::functionOf(translation_, id);
            if (only_ && function != only_ && !lines_.mentions(id)) {
                continue;
            }
            std::string others;
            for (const text::Ref& other : othersOf(id)) {
                others.append(others.empty() ? "" : " ").append(report::exportId(other));
            }
            records_.add({report::exportId(id), indexOf(function), report::exportId(homeOf(id, function)), others});
        }
    }

    const Translation& translation_;
    const spirv::Module& source_;
    const report::Links& links_;
    const spirv::FunctionId only_;
    const LineTable& lines_;
    std::map<spirv::InstructionId, std::vector<ir::ValueId>> stored_;
    Records records_{"ref", "function", "home", "others"};
};

} // namespace

Json relativesOf(const Subject& subject, spirv::FunctionId only, const LineTable& lines) {
    return RelativesWriter(subject, only, lines).write();
}

Json replacementsOf(const trace::History& history, const LineTable& lines) {
    std::map<ir::ValueId, Timeline> replacements;
    for (trace::StepId step(0); step.index < history.steps.size(); ++step.index) {
        for (const ir::Edit& edit : history.editsOf(step)) {
            if (edit.kind == ir::EditKind::SetReplacement) {
                const ir::ValueId replacement(edit.after);
                replacements[ir::ValueId(edit.target)].set(step, replacement ? replacement.index : Timeline::absent);
            }
        }
    }
    Records all{"value", "by"};
    for (const auto& [value, timeline] : replacements) {
        if (lines.mentions(value)) {
            all.add({value.index, timeline.json()});
        }
    }
    return all.json();
}

} // namespace phiscope::exports::page
