#pragma once

#include "core/spirv/listing.h"
#include "core/translation.h"

#include <functional>

namespace phiscope::report {

/// The steps of one translation that some text asks to stop at.
struct Breakpoint {
    /// What the text was taken for: `the instruction`, `an id and its uses`, `an opcode`.
    std::string meaning;
    /// The instructions or values that it is set on, if it is set on particular ones.
    std::vector<text::Ref> marks;
    /// In order.
    std::vector<trace::StepId> steps;
};

/// `#57` is the instruction with that number in the listing, `line 12` those from a source line, `%42` or `%sum` an id
/// with its uses, `OpPhi` or `fmul` an opcode, `sum.3` a value of the finished IR, and `place phi` a kind of step.
/// Throws Error for text that names nothing here. Needs history.
Breakpoint makeBreakpoint(std::string_view text, const Translation& translation, const ir::Module& finishedIr,
                          const spirv::Listing& listing);

/// The steps that pass a test, in order.
template <typename Test>
std::vector<trace::StepId> stepsWhere(const trace::History& history, Test test) {
    std::vector<trace::StepId> found;
    for (std::size_t at = 0; at < history.steps.size(); ++at) {
        if (std::invoke(test, history.steps[at])) {
            found.emplace_back(at);
        }
    }
    return found;
}

/// The steps that concern something or what it became, in order. Needs history.
std::vector<trace::StepId> stepsTouching(const Translation& translation, const text::Ref& ref);

/// `place phi`
std::string_view nameOf(trace::StepKind kind);

/// The kinds of step and the opcodes that a translation has, as `makeBreakpoint` takes them.
std::vector<std::string> breakpointWords(const Translation& translation);

} // namespace phiscope::report
