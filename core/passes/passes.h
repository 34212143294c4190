#pragma once

#include "core/base/ids.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace phiscope::ir {
class Builder;
}
namespace phiscope::trace {
class Recorder;
}

namespace phiscope::passes {

/// `inline` may add this many instructions and blocks, and that many times what the module has, before it leaves the
/// remaining calls alone.
constexpr std::size_t inlineGrowthAllowance = 200'000;
constexpr std::size_t inlineGrowthFactor = 2;

struct Pass {
    std::string_view name;
    std::string_view help;
    void (*run)(ir::Builder&, trace::Recorder&);
};

/// Those of the list `all`, in its order.
std::span<const Pass> passTable();
/// Throws Error for an unknown name.
const Pass& findPass(std::string_view name);
/// `promote,dce`, `none`, `all` or `full`, as the names of passes. Throws Error for an unknown name.
std::vector<std::string> parsePassList(std::string_view list);

} // namespace phiscope::passes
