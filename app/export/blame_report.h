#pragma once

#include "core/blame/blame.h"

#include <QByteArray>

namespace phiscope::app {

enum class ReportFormat : std::uint8_t { Text, Html };

/// The report to attach, in UTF-8. It runs both sides again for their results, with the device of `options` if that is
/// where the finding was made. Any thread may call it. Throws blame::Cancelled.
QByteArray blameReport(const blame::Chain& chain, const blame::Result& result, ReportFormat format,
                       const blame::Options& options = {});

} // namespace phiscope::app
