#include "core/spirv/initial_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <locale>
#include <sstream>

namespace phiscope::spirv {
namespace {

constexpr std::string_view remarkStart = "initial-value ";

} // namespace

std::string initialValueRemark(const InitialValues::value_type& value) {
    return fmt::format("{}{} {}", remarkStart, value.first, fmt::join(value.second, " "));
}

InitialValues initialValuesOf(const Module& module) {
    InitialValues values;
    for (const Instruction& instruction : module.instructions()) {
        if (instruction.opcode() == spv::Op::OpFunction) {
            break;
        }
        const std::string remark(instruction.opcode() == spv::Op::OpModuleProcessed ? instruction.string(0) : "");
        if (!remark.starts_with(remarkStart)) {
            continue;
        }
        std::istringstream words(remark.substr(remarkStart.size()));
        words.imbue(std::locale::classic());
        std::string path;
        words >> path;
        for (double number = 0; words >> number;) {
            values[path].push_back(number);
        }
    }
    return values;
}

} // namespace phiscope::spirv
