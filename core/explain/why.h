#pragma once

#include "core/text/styled_text.h"
#include "core/translation.h"

namespace phiscope::spirv {
class Listing;
}

namespace phiscope::report {

/// One link of the chain that leads from the source to something as it is now.
struct Reason {
    enum class Kind : std::uint8_t {
        /// The line of the source.
        Source,
        /// The SPIR-V instruction.
        Instruction,
        /// A step that led to it, made it or changed it.
        Step,
        /// The step that removed or replaced it, or did so to what replaced it.
        Removal,
        /// What stands for it at the current step, or that nothing does.
        Now,
    };

    Kind kind = Kind::Step;
    /// Only steps and removals have one.
    trace::StepId step;
    /// What to select to see it.
    text::Ref ref;
    text::StyledText text;
};

/// Why something exists, or why it no longer does, as of the current step. It needs history, and reads all of it once.
std::vector<Reason> why(const Translation& translation, const spirv::Listing& listing, const text::Ref& subject);

/// What a user may mean by `sum.3`, `b7`, `%42`, `42`, `%sum` or `sum`, gone or not. With a function, only what is in
/// it or belongs to the module.
std::vector<text::Ref> findByName(const Translation& translation, const spirv::Listing& listing, std::string_view name,
                                  spirv::FunctionId function = {});

} // namespace phiscope::report
