#pragma once

#include "app/export/dump_formats.h"

namespace phiscope::worker {
class Process;
}

namespace phiscope::app {

/// The page that steps, as one file. Throws Error or worker::Failure.
std::string webPageOf(exports::Subject& subject, const DumpRequest& request, worker::Process& process);

} // namespace phiscope::app
