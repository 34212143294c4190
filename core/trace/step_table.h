#pragma once

#include "core/trace/step.h"

#include <span>
#include <string_view>

namespace phiscope::trace {

enum class Family : std::uint8_t {
    /// Opens or closes a part of the work.
    Overview,
    Structure,
    Translation,
    /// The walk, and the steps that call on it to resolve a phi or to repair a use.
    Walk,
    Pass,
    Backend,
};

struct Traits {
    /// The walk is at the block `node`.
    bool isVisit = false;
    /// A visit that has an answer which was there already, or goes on to look for one.
    bool looksBack = false;
    /// A visit whose answer is that of the one visit that it opens.
    bool passesAnswerOn = false;
    /// A visit that settles what the predecessors of a block have answered.
    bool concludes = false;
    /// The steps that it opens are one walk.
    bool opensWalk = false;
    /// It says why the steps that it opens happen.
    bool givesContext = false;
    /// It places a phi or starts to resolve one, if it has a `value`.
    bool startsPhi = false;
    /// `value` is what `instruction` became.
    bool givesResult = false;
};

/// What `Step::detail` holds.
enum class Detail : std::uint8_t { None, Count, Phase, Function, Diagnostic, Block, Branch, Symbol, Narration };

/// What each field of a step means. A field with no meaning is not filled. Any kind may have an `instruction`.
struct Meanings {
    std::string_view reason;
    std::string_view construct;
    std::string_view node;
    std::string_view asker;
    std::string_view value;
    std::string_view other;
    std::string_view detail;
};

struct StepInfo {
    StepKind kind;
    /// As breakpoints and dumps spell it: `place phi`.
    std::string_view name;
    Family family;
    Traits traits;
    Detail detail = Detail::None;
    Meanings meanings;
    /// With fields in braces, such as `{value}`. Empty where the wording depends on the case: the family composes
    /// those.
    std::string_view sentence;
};

std::span<const StepInfo> stepTable();
const StepInfo& info(StepKind kind);

/// Whether a step places a phi or starts to resolve one.
bool startsPhi(const Step& step);

} // namespace phiscope::trace
