#pragma once

#include "core/gpu/job/driver.h"

#include <QString>

namespace phiscope::views {

/// Where a view sends work that needs Vulkan. Tasks run one at a time off the window's thread, and the newest wins.
class GpuQueue {
public:
    /// Runs on the window's thread, unless a newer task came first.
    using Delivery = std::function<void()>;
    /// Must own all that it reads.
    using Task = std::function<Delivery(gpu::Driver&)>;
    using OnFailure = std::function<void(const QString& message)>;

    virtual ~GpuQueue() = default;
    virtual void submit(Task task, OnFailure failed) = 0;
    /// Says that a task is likely to come soon, so that the drivers can be loaded meanwhile.
    virtual void prepare() {}
    virtual void cancel() = 0;
    [[nodiscard]] virtual bool busy() const = 0;
};

} // namespace phiscope::views
