#include "core/lint/finding.h"

namespace phiscope::lint {
namespace {

struct KindNames {
    std::string_view name;
    std::string_view title;
};

KindNames namesOf(Kind kind) {
    switch (kind) {
    case Kind::Race: return {"race", "Race"};
    case Kind::ReadBeforeWrite: return {"read-before-write", "Read before any write"};
    case Kind::OutOfRange: return {"out-of-range", "Index out of range"};
    case Kind::DivergentBarrier: return {"divergent-barrier", "Divergent barrier"};
    case Kind::DivergentDerivative: return {"divergent-derivative", "Divergent derivative"};
    case Kind::MissingNonUniform: return {"missing-nonuniform", "Missing NonUniform"};
    case Kind::VulkanRule: return {"vulkan-rule", "Against Vulkan's rules"};
    case Kind::Invalid: return {"invalid", "Invalid SPIR-V"};
    }
    return {};
}

} // namespace

std::string_view nameOf(Kind kind) {
    return namesOf(kind).name;
}

std::string_view titleOf(Kind kind) {
    return namesOf(kind).title;
}

std::string describe(const Finding& finding) {
    return finding.dependsOnGuesses ? finding.reason + " (this depends on guessed inputs)" : finding.reason;
}

} // namespace phiscope::lint
