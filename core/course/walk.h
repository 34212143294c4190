#pragma once

#include "core/course/study.h"
#include "core/trace/history.h"

namespace phiscope::course {

/// The translation's own way into SSA form as a study whose times are the steps of its history. It ends as the pruned
/// form: each read and write takes its number when `promote` gets to it, and a phi comes when the walk places it or a
/// read needs it. What `promote` leaves alone changes at the last step. Throws Error as `readProgram` does.
Study walkOf(const trace::History& history, const ir::Module& finished, spirv::FunctionId function);

} // namespace phiscope::course
