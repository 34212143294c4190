#pragma once

#include "core/spirv/validator.h"

#include <chrono>
#include <functional>
#include <optional>

namespace phiscope::spirv {

/// While it lives, `validate` hands the larger modules of its thread to a delegate. SPIRV-Tools cannot be interrupted,
/// so a thread whose work may be abandoned has them judged in a process that can be ended, however deep the call.
class ValidationScope {
public:
    /// Throws Error if there is no verdict in time.
    using Delegate = std::function<std::optional<Rejection>(const ValidatorJob& job, std::chrono::milliseconds limit)>;

    explicit ValidationScope(Delegate delegate);
    ~ValidationScope();
    ValidationScope(const ValidationScope&) = delete;
    ValidationScope& operator=(const ValidationScope&) = delete;

    /// Null if this thread has none.
    static const Delegate* innermost();

private:
    Delegate delegate_;
    const Delegate* outer_;
};

} // namespace phiscope::spirv
