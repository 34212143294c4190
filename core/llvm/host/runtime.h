#pragma once

#include <cstdint>
#include <string_view>

// The LLVM IR around a shader that runs on the host.

namespace phiscope::llvm {

/// Why the runtime ended a run. It prints `stopMark`, this and the site to standard error.
enum class Stop : std::uint8_t { OutOfRange = 1, Placeholder = 2, Unreachable = 3, NoThread = 4 };
constexpr std::string_view stopMark = "stopped: ";

/// Checked memory, and a `main` that runs the workgroups. Invocations that meet at barriers are threads, of which only
/// one runs at a time, so that a run always gives the same. It needs these of the module:
///
///     @shader(i32 invocation)          @clear(), before each workgroup     @report(), at the end
///     @invocations, @groups, @stack    @meets: whether there is a barrier  @addressed, a list of regions
std::string_view hostRuntime();

} // namespace phiscope::llvm
