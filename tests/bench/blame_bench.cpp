#include "tests/bench/bench.h"

#include <fmt/format.h>

namespace phiscope::bench {
namespace {

void blameAgainstVerify() {
    // Blame exits with 3 where a changed block was never reached, which is an answer too.
    const Usage blaming =
        usageOf({"sh", "-c", R"(phiscope-cli blame "$0" --opt=-O | grep -qE '^(same|inconclusive: changed code)')",
                 fileOf(Size::S)});
    const Usage verifying = usageOf({"phiscope-cli", "verify", fileOf(Size::S)});
    atMost("time of blame on S through --opt=-O, against one verify", blaming.seconds / verifying.seconds, 10,
           fmt::format("{} and {}", timeText(blaming.seconds), timeText(verifying.seconds)));
}
PHISCOPE_BENCHMARK(blameAgainstVerify)

} // namespace
} // namespace phiscope::bench
