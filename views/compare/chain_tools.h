#pragma once

#include "core/blame/chain.h"

#include <QString>

namespace phiscope::views {

/// What work on a chain needs from the program. Any thread may use a copy.
struct ChainTools {
    using IsCancelled = std::function<bool()>;

    /// Of the open file.
    QString path;
    /// What the open shader is called.
    std::string name;
    /// As in blame::Options.
    std::string environment;
    std::function<blame::Link(const QString& path, const IsCancelled&)> load;
    blame::ReadOutput read;
    /// Calls `work` with a device that lasts as long, and that starts only if it is used.
    std::function<void(const std::string& device, const IsCancelled&,
                       const std::function<void(const gpu::Runner&)>& work)>
        withDevice;
};

} // namespace phiscope::views
