#pragma once

#include "core/text/styled_text.h"
#include "core/translation.h"

namespace phiscope::report {

/// The same thing in each of its forms: SPIR-V instructions, tree nodes and branches, IR values and nodes.
class Relatives {
public:
    Relatives() = default;
    /// The closest come first.
    explicit Relatives(const std::vector<text::Ref>& refs);

    bool contains(const text::Ref& ref) const;
    std::span<const text::Ref> all() const { return ordered_; }
    /// The closest of one form, or none.
    template <typename Id>
    Id first() const {
        for (const text::Ref& ref : ordered_) {
            if (const Id* id = std::get_if<Id>(&ref)) {
                return *id;
            }
        }
        return {};
    }

private:
    std::vector<text::Ref> ordered_;
    std::vector<text::Ref> sorted_;
};

/// Leads from any form of a thing to the others. It is made once, from a finished translation, and serves every step.
class Links {
public:
    explicit Links(const Translation& finished);

    /// The refs themselves and their other forms. A value that is replaced at the current step brings its replacement.
    Relatives relatives(const Translation& translation, std::span<const text::Ref> refs) const;
    /// The values that an instruction became, in the order they were made.
    std::vector<ir::ValueId> valuesFrom(spirv::InstructionId instruction) const;

private:
    class Collector;
    /// Sorted pairs of the indices of a key and of something that comes from it.
    using Index = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

    Index valuesByOrigin_;
    Index nodesByConstruct_;
    Index nodesByBlock_;
    Index jumpsByBranch_;
};

/// The function that something is in. None for what belongs to the module, and for a value that is in no block now
/// and has no origin.
spirv::FunctionId functionOf(const Translation& translation, const text::Ref& ref);

/// The instructions that name an instruction's result, as an operand or as their type.
std::vector<text::Ref> usesOf(const spirv::Module& module, spirv::InstructionId definition);

/// The instructions and constructs under a node that use any of some values at the current step, in program order.
std::vector<text::Ref> usesOf(const ir::Module& module, const Relatives& values, ir::NodeId within);

/// What a step concerns, the most specific first.
std::vector<text::Ref> subjectsOf(const trace::Step& step);

} // namespace phiscope::report
