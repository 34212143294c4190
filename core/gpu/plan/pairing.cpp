// Which output of a vertex shader feeds which input of a fragment shader.

#include "core/gpu/plan/plan_parts.h"
#include "core/spirv/embedded_source.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::gpu {
namespace {

/// Whether the compiler chose the locations of the inputs. OpenGL then matches them by name, and not by their order.
bool leavesLocationsOpen(const Shader& fragmentShader) {
    const spirv::Module& module = fragmentShader.module();
    const bool isGlsl = std::ranges::any_of(module.instructions(), [](const spirv::Instruction& instruction) {
        const auto language = static_cast<spv::SourceLanguage>(instruction.operand(0));
        return instruction.opcode() == spv::Op::OpSource &&
               (language == spv::SourceLanguage::GLSL || language == spv::SourceLanguage::ESSL);
    });
    std::string text;
    for (const spirv::SourceFile& file : spirv::sourceFilesOf(module)) {
        text += file.text;
    }
    for (std::size_t at = text.find("location"); at != std::string::npos; at = text.find("location", at + 1)) {
        const std::string_view declaration = std::string_view(text).substr(at, text.find_first_of(";{", at) - at);
        for (const std::string_view keyword : {" in ", ")in ", "\tin ", "\nin ", " in\t"}) {
            if (declaration.find(keyword) != std::string_view::npos) {
                return false;
            }
        }
    }
    return isGlsl && !text.empty();
}

/// By output variable, what to add to its locations. It is empty where the two are matched by location.
std::map<spirv::Id, std::int64_t> locationShifts(const Shader& vertexShader, const Shader& fragmentShader) {
    if (!leavesLocationsOpen(fragmentShader)) {
        return {};
    }
    const std::vector<Varying>& outputs = vertexShader.interface().outputs;
    std::map<spirv::Id, std::int64_t> shifts;
    std::int64_t free = 0;
    for (const Varying& input : fragmentShader.interface().inputs) {
        if (input.isBuiltIn()) {
            continue;
        }
        const auto namesake = std::ranges::find(outputs, input.name, &Varying::name);
        if (namesake == outputs.end()) {
            return {};
        }
        shifts[namesake->variable] = std::int64_t{input.location} - namesake->location;
        free = input.location + 1;
    }
    // What the fragment shader does not read goes behind what it does.
    for (const Varying& output : outputs) {
        if (!output.isBuiltIn()) {
            const std::int64_t shift = shifts.try_emplace(output.variable, free - output.location).first->second;
            free = std::max(free, output.location + shift + 1);
        }
    }
    return shifts;
}

} // namespace

void relocateOutputs(const Shader& vertexShader, const Shader& fragmentShader, Patch& patch) {
    for (const auto& [variable, shift] : locationShifts(vertexShader, fragmentShader)) {
        if (const spirv::Decoration* location = patch.module().findDecoration(variable, spv::Decoration::Location)) {
            patch.rewrite(location->operands[0], static_cast<spirv::Word>(location->operands[0] + shift));
        }
    }
}

std::optional<std::string> pairingFault(const Shader& vertexShader, const Shader& fragmentShader) {
    auto shifts = locationShifts(vertexShader, fragmentShader);
    for (const Varying& input : fragmentShader.interface().inputs) {
        const auto feeds = [&](const Varying& output) {
            return output.location + shifts[output.variable] == input.location && output.component == input.component &&
                   output.scalar == input.scalar && output.count >= input.count;
        };
        if (!input.isBuiltIn() && std::ranges::none_of(vertexShader.interface().outputs, feeds)) {
            return fmt::format("the paired vertex shader has no {} at location {}, for {}",
                               typeName(input.scalar, input.count), input.location, input.name);
        }
    }
    return std::nullopt;
}

} // namespace phiscope::gpu
