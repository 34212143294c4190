#include "core/workbench/program_output.h"

#include "core/gpu/verdict/results.h"
#include "core/spirv/program_kind.h"
#include "core/workbench/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace phiscope::workbench {
namespace {

namespace layout = spirv::program_layout;

constexpr std::size_t mostGuessesNamed = 12;

/// A vector goes in brackets.
std::string valueText(const gpu::Field& field, std::span<const std::uint8_t> bytes) {
    std::vector<std::string> numbers;
    numbers.reserve(field.count());
    for (std::uint32_t at = 0; at < field.count(); ++at) {
        numbers.push_back(exactText(field.scalar, bytes.subspan(field.offsetOf(at))));
    }
    return numbers.size() == 1 ? numbers.front() : fmt::format("({})", fmt::join(numbers, ", "));
}

struct Told {
    std::string printed;
    std::string changed;
    std::vector<std::string> results;
};

void tellOutputs(const gpu::Contents& contents, std::span<const std::uint8_t> bytes, Told& told) {
    double printCount = 0;
    double resultsLeft = INT32_MAX;
    std::vector<std::string> results;
    for (std::size_t index = 0; index < contents.fieldCount(); ++index) {
        const gpu::Field field = contents.fieldAt(index);
        if (field.path == layout::printCount) {
            printCount = gpu::readScalar(field.scalar, bytes.subspan(field.offset));
        } else if (field.path == layout::resultCount) {
            resultsLeft = gpu::readScalar(field.scalar, bytes.subspan(field.offset));
        } else if (field.path.starts_with(layout::result)) {
            results.push_back(valueText(field, bytes));
        } else if (field.element && field.path.starts_with(layout::printed)) {
            if (*field.element < std::min<double>(printCount, layout::mostPrinted)) {
                told.printed += valueText(field, bytes) + '\n';
            }
        } else {
            told.changed += fmt::format("{} = {}\n", field.path, valueText(field, bytes));
        }
    }
    if (printCount > layout::mostPrinted) {
        told.printed += fmt::format("... and {} more\n", printCount - layout::mostPrinted);
    }
    for (std::size_t at = 0; at < results.size() && static_cast<double>(at) < resultsLeft; ++at) {
        told.results.push_back(results[at]);
    }
}

void tellChanges(const gpu::Contents& contents, std::span<const std::uint8_t> before,
                 std::span<const std::uint8_t> after, Told& told) {
    for (std::size_t index = 0; index < contents.fieldCount(); ++index) {
        const gpu::Field field = contents.fieldAt(index);
        if (const std::string value = valueText(field, after); value != valueText(field, before)) {
            told.changed += fmt::format("{} = {}\n", field.path, value);
        }
    }
}

bool isShader(const Prepared& run) {
    return spirv::programKindOf(run.shader.module()) == spirv::ProgramKind::Shader;
}

} // namespace

std::optional<std::string> programOutput(const Prepared& run, const gpu::Outcome& outcome) {
    if (isShader(run)) {
        return std::nullopt;
    }
    Told told;
    for (const gpu::Output& output : run.plan.outputs) {
        if (output.isImage) {
            continue;
        }
        const gpu::Contents contents = gpu::contentsOf(run.plan, output);
        if (output.slot == gpu::Slot{0, layout::outputsBinding}) {
            tellOutputs(contents, gpu::bytesOf(output, outcome), told);
        } else {
            tellChanges(contents, run.plan.job.buffers.at(output.index).bytes, gpu::bytesOf(output, outcome), told);
        }
    }
    return told.printed + told.changed +
           (told.results.empty() ? "" : fmt::format("{}\n", fmt::join(told.results, ", ")));
}

std::optional<Diagnostic> guessedInputsWarning(const Prepared& run) {
    if (isShader(run) || run.inputs.zeroesRest) {
        return std::nullopt;
    }
    std::vector<std::string> guessed;
    for (const gpu::Guess& guess : run.plan.guesses) {
        const bool isInput = guess.key.kind == gpu::InputKind::Field && guess.key.slot.binding == layout::inputsBinding;
        if (isInput && !guess.edited && !guess.isFromBuffer && guessed.size() <= mostGuessesNamed) {
            guessed.push_back(guessed.size() < mostGuessesNamed
                                  ? fmt::format("{}={:g}", guess.name, fmt::join(guess.value, ","))
                                  : "...");
        }
    }
    if (guessed.empty()) {
        return std::nullopt;
    }
    return Diagnostic{Severity::Warning, 0,
                      fmt::format("it ran with {}: choose inputs with --set NAME=VALUE", fmt::join(guessed, ", "))};
}

} // namespace phiscope::workbench
