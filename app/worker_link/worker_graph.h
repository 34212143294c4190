#pragma once

#include "core/graph/picture.h"

#include <chrono>

// Graphviz through the worker, since it can hang or abort.

namespace phiscope::worker {

class Client;
class Process;

/// For one construct. They take milliseconds.
constexpr std::chrono::seconds defaultGraphLimit{20};

/// The process must outlive the engine, which throws Failure.
graph::Engine graphEngine(Process& process, std::chrono::milliseconds limit = defaultGraphLimit);

/// The client must outlive the service, and serve nothing else.
graph::PictureService pictureService(Client& client, std::chrono::milliseconds limit = defaultGraphLimit);

} // namespace phiscope::worker
