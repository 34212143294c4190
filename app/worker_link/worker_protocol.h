#pragma once

#include <cstdint>

namespace phiscope::worker {

/// What the worker is asked to do. Each kind has one handler in app/worker/main.cpp.
enum class JobKind : std::uint32_t {
    ListDevices,
    RunShader,
    ListTargets,
    CompileShader,
    PlaceGraph,
    Validate,
    EncodePng,
    DecodePicture,
};

/// Precedes the bytes of a request. Both ends come from one build, so the layout is shared.
struct RequestHeader {
    JobKind kind{};
    std::uint32_t size = 0;
};

enum class ReplyKind : std::uint32_t { Result, Error };

/// Precedes the bytes of a result, or the text of an error.
struct ReplyHeader {
    ReplyKind kind{};
    std::uint32_t size = 0;
};

} // namespace phiscope::worker
