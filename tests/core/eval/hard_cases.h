#pragma once

#include "tests/core/eval/runs.h"

#include <QString>

namespace phiscope::eval::test {

/// A compute shader of `tests/cases`, with the words that its comments give.
struct HardCase {
    explicit HardCase(const QString& name);

    std::shared_ptr<const spirv::Module> module;
    Words input;
    Words expected;
};

/// Whether the driver gives wrong words for a hard case about phis, untranslated. lavapipe 22.3 does, for phis that
/// swap and for those that are read after their loop, and so it cannot prove the interpreter wrong.
bool driverMiscompilesPhis();

} // namespace phiscope::eval::test
