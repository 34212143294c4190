#pragma once

#include "core/ids.h"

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

struct Pass {
    std::string_view name;
    std::string_view help;
    void (*run)(ir::Builder&, trace::Recorder&);
};

std::span<const Pass> passTable();
/// Throws Error for an unknown name.
const Pass& findPass(std::string_view name);
/// `promote,dce`, `none` or `all`, as the names of passes. Throws Error for an unknown name.
std::vector<std::string> parsePassList(std::string_view list);

} // namespace phiscope::passes
