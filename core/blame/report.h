#pragma once

#include "core/blame/blame.h"

// A result as it is printed, stored and attached.

namespace phiscope::blame {

/// A few lines: the verdict, the guilty link, the instruction, both values and the inputs.
std::string summaryText(const Chain& chain, const Result& result);

/// The inputs with their values, and last a row that says how many are left out.
std::vector<Operand> inputsOf(const gpu::Plan& plan, const Finding& finding, std::size_t most);

/// The first numbers of a buffer that differ.
struct WrongNumber {
    std::string name;
    std::string expected;
    std::string actual;
};
std::vector<WrongNumber> wrongNumbers(const BothOutcomes& outcomes, std::size_t most);

/// What the two sides are called: two links, or the interpreter and the device.
std::array<std::string, 2> sideNames(const Chain& chain, const Finding& finding);

/// One object on one line. `docs/miscompiles.md` lists its keys. `shader` names it among many.
std::string toJson(const Chain& chain, const Result& result, std::string_view shader = {});

/// Reads what `toJson` wrote, which is all but the finding's `inputs`. Throws Error.
Result resultFromJson(std::string_view text);

/// The summary, the state of each link, the inputs, both results, and both listings with the suspects marked.
/// Without `outcomes`, the results are left out.
std::string reportText(const Chain& chain, const Result& result, const std::optional<BothOutcomes>& outcomes);

} // namespace phiscope::blame
