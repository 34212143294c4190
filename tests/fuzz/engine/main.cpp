// libFuzzer's entry points. The build names the function of targets.h that a program is for.

#include "tests/fuzz/engine/mutate.h"
#include "tests/fuzz/targets.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer and the linker set these names.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    phiscope::fuzz::PHISCOPE_FUZZ_FUNCTION(std::as_bytes(std::span(data, size)));
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
    return phiscope::fuzz::mutate(data, size, capacity, seed);
}

// Input is words and characters. Wider comparisons are the sanitizers' own, and tracing them takes a third of the time.
extern "C" [[gnu::no_sanitize("coverage")]] void __wrap___sanitizer_cov_trace_cmp8(std::uint64_t, std::uint64_t) {}
extern "C" [[gnu::no_sanitize("coverage")]] void __wrap___sanitizer_cov_trace_const_cmp8(std::uint64_t, std::uint64_t) {
}
// NOLINTEND(readability-identifier-naming)
