#pragma once

#include "app/worker_link/worker_process.h"
#include "core/spirv/validation_scope.h"

namespace phiscope::worker {

/// While it lives, its thread's slow validations run in a worker process, and end when that is cancelled. They then
/// throw Error.
class ValidationIn {
public:
    explicit ValidationIn(Process& process);

private:
    spirv::ValidationScope scope_;
};

/// The worker's end of it.
std::string answerValidation(std::string_view request);

} // namespace phiscope::worker
