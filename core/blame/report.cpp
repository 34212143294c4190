#include "core/blame/report.h"

#include "core/gpu/verdict/results.h"
#include "core/spirv/listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace phiscope::blame {
namespace {

std::string row(std::string_view label, std::string_view text) {
    return fmt::format("  {:<12} {}\n", label, text);
}

std::string placeOfSite(const Site& site) {
    const std::size_t number = site.instruction.index + 1;
    return fmt::format("instruction {}{}: {}", number, site.line != number ? fmt::format(", line {}", site.line) : "",
                       site.text);
}

std::string sourceOfSite(const Site& site) {
    return fmt::format("{}{}{}", site.sourceFile.empty() ? "line " : site.sourceFile + ':', site.sourceLine,
                       site.sourceText.empty() ? "" : ": " + site.sourceText);
}

std::string equations(std::span<const Operand> operands) {
    std::vector<std::string> parts;
    for (const Operand& operand : operands) {
        parts.push_back(operand.value.empty() ? operand.name : fmt::format("{} = {}", operand.name, operand.value));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

/// What stands in an attribute or a texture.
std::string patternText(const gpu::Guess& guess, const gpu::Inputs& inputs) {
    if (const auto picture = inputs.textures.find(guess.key); picture != inputs.textures.end()) {
        return fmt::format("a picture of {}x{}", picture->second->width, picture->second->height);
    }
    return fmt::format("<{}>", guess.meaning);
}

std::string linkTitle(const Chain& chain, std::size_t link) {
    return chain.size() > 2 ? fmt::format("{} (module {} of {})", chain[link].name, link + 1, chain.size())
                            : chain[link].name;
}

std::string markedListing(const spirv::Module& module, const std::map<spirv::InstructionId, std::string>& marks) {
    const spirv::Listing listing(module);
    std::string text;
    for (std::size_t at = 0; at < module.instructions().size(); ++at) {
        const spirv::InstructionId id(at);
        const auto mark = marks.find(id);
        text += listing.line(id, spirv::IdSpelling::Numbers).text() +
                (mark != marks.end() ? "  ; <<<< " + mark->second : "") + '\n';
    }
    return text;
}

/// A picture in letters from dark to bright, with `X` where the two differ if `marked` has that pixel.
std::vector<std::string> pictureInLetters(const gpu::Picture& picture, const std::vector<bool>& marked) {
    constexpr std::string_view shades = ".:-=+*#%@";
    constexpr std::uint32_t mostColumns = 32;
    const std::uint32_t step = (picture.width + mostColumns - 1) / mostColumns;
    std::vector<std::string> lines;
    for (std::uint32_t top = 0; top < picture.height; top += 2 * step) {
        std::string& line = lines.emplace_back();
        for (std::uint32_t left = 0; left < picture.width; left += step) {
            const gpu::Colour colour = picture.pixels[std::size_t{top} * picture.width + left];
            char letter =
                colour[3] == 0 ? ' ' : shades[(colour[0] + 2U * colour[1] + colour[2]) * shades.size() / 1024];
            for (std::uint32_t y = top; y < std::min(top + 2 * step, picture.height) && !marked.empty(); ++y) {
                for (std::uint32_t x = left; x < std::min(left + step, picture.width); ++x) {
                    letter = marked[std::size_t{y} * picture.width + x] ? 'X' : letter;
                }
            }
            line += letter;
        }
    }
    return lines;
}

std::string picturesText(const BothOutcomes& outcomes, std::size_t index, const Finding& finding) {
    const gpu::Output& output = outcomes.plan.outputs[index];
    const gpu::Picture expected = gpu::pictureOf(outcomes.plan, output, outcomes.expected);
    std::vector<bool> wrong(expected.pixels.size());
    for (const auto& [each, pixel] : gpu::placesThatDiffer(outcomes.plan, outcomes.expected, outcomes.actual)) {
        if (each == index && pixel < wrong.size()) {
            wrong[pixel] = true;
        }
    }
    const std::array columns{pictureInLetters(expected, {}),
                             pictureInLetters(gpu::pictureOf(outcomes.plan, output, outcomes.actual), {}),
                             pictureInLetters(expected, wrong)};
    std::string text = fmt::format("  {:<34}{:<34}{}\n", "expected", "actual", "where they differ");
    for (std::size_t line = 0; line < columns[0].size(); ++line) {
        text += fmt::format("  {:<34}{:<34}{}\n", columns[0][line], columns[1][line], columns[2][line]);
    }
    const auto [x, y, z] = finding.invocation;
    if (finding.entry.stage == gpu::Stage::Fragment && x < expected.width && y < expected.height) {
        const auto pixelIn = [&, pixel = std::size_t{y} * expected.width + x](const gpu::Outcome& outcome) {
            const std::string numbers = gpu::describePixel(outcomes.plan, output, outcome, pixel);
            return numbers.empty() ? "not drawn" : "(" + numbers + ")";
        };
        text += fmt::format("  {} is {}, and should be {}\n", describeInvocation(finding), pixelIn(outcomes.actual),
                            pixelIn(outcomes.expected));
    }
    return text;
}

std::string outcomesText(const BothOutcomes& outcomes, const Finding& finding) {
    constexpr std::size_t mostInputs = 400;
    constexpr std::size_t mostNumbers = 32;
    std::string text = "\nInputs\n";
    for (const Operand& input : inputsOf(outcomes.plan, finding, mostInputs)) {
        text += fmt::format("  {}\n", equations({&input, 1}));
    }
    text += "\nResults\n";
    for (const gpu::Difference& difference : gpu::compare(outcomes.plan, outcomes.expected, outcomes.actual)) {
        text += fmt::format("  {} {}\n", gpu::describe(outcomes.plan, difference),
                            difference.count == 1 ? "differs" : "differ");
        text +=
            outcomes.plan.outputs[difference.output].isImage ? picturesText(outcomes, difference.output, finding) : "";
    }
    for (const WrongNumber& number : wrongNumbers(outcomes, mostNumbers)) {
        text += fmt::format("  {} is {}, and should be {}\n", number.name, number.actual, number.expected);
    }
    return text;
}

} // namespace

std::array<std::string, 2> sideNames(const Chain& chain, const Finding& finding) {
    if (finding.link == finding.referenceLink && finding.kind != Finding::Kind::Invalid) {
        return {chain[finding.link].name + " in the interpreter", chain[finding.link].name + " on the device"};
    }
    return {linkTitle(chain, finding.referenceLink), linkTitle(chain, finding.link)};
}

std::vector<Operand> inputsOf(const gpu::Plan& plan, const Finding& finding, std::size_t most) {
    std::vector<Operand> rows;
    if (plan.job.draw) {
        rows.push_back({"size", fmt::format("{}x{}", finding.inputs.size.width, finding.inputs.size.height)});
    }
    for (const gpu::Guess& guess : std::span(plan.guesses).first(std::min(plan.guesses.size(), most))) {
        std::vector<std::string> numbers;
        const auto edit = finding.inputs.values.find(guess.key);
        for (const double number : guess.key.kind == gpu::InputKind::SpecConstant && edit != finding.inputs.values.end()
                                       ? edit->second
                                       : guess.value) {
            std::array<std::uint8_t, sizeof(double)> bytes{};
            gpu::writeScalar(guess.scalar, number, bytes);
            numbers.push_back(gpu::scalarText(guess.scalar, bytes));
        }
        const bool isPattern = guess.key.kind == gpu::InputKind::Attribute || guess.key.kind == gpu::InputKind::Texture;
        const std::string value = numbers.size() == 1 ? numbers.front() : fmt::format("({})", fmt::join(numbers, ", "));
        rows.push_back({guess.name, isPattern ? patternText(guess, finding.inputs) : value});
    }
    if (plan.guesses.size() > most) {
        rows.push_back({fmt::format("and {} more", plan.guesses.size() - most)});
    }
    return rows;
}

std::vector<WrongNumber> wrongNumbers(const BothOutcomes& outcomes, std::size_t most) {
    std::vector<WrongNumber> numbers;
    for (const auto& [index, offset] : gpu::placesThatDiffer(outcomes.plan, outcomes.expected, outcomes.actual)) {
        const gpu::Output& output = outcomes.plan.outputs[index];
        if (output.isImage || numbers.size() == most) {
            continue;
        }
        std::string name = fmt::format("word {} of {}", offset / 4, output.name);
        gpu::Scalar scalar{gpu::Numeric::Uint, 32};
        std::size_t start = offset - offset % 4;
        const gpu::Contents contents = gpu::contentsOf(outcomes.plan, output);
        const auto indices = std::views::iota(std::size_t{0}, contents.fieldCount());
        const auto after = std::ranges::partition_point(
            indices, [&, place = offset](std::size_t at) { return contents.fieldAt(at).offset <= place; });
        const gpu::Field field = after != indices.begin() ? contents.fieldAt(*(after - 1)) : gpu::Field{.rows = 0};
        for (std::uint32_t component = 0; component < field.count(); ++component) {
            if (field.offsetOf(component) == offset) {
                name = field.count() > 1 ? fmt::format("{}[{}]", field.path, component) : field.path;
                scalar = field.scalar;
                start = offset;
            }
        }
        const auto textIn = [&](const gpu::Outcome& outcome) {
            return gpu::scalarText(scalar, std::span(gpu::bytesOf(output, outcome)).subspan(start));
        };
        numbers.push_back({std::move(name), textIn(outcomes.expected), textIn(outcomes.actual)});
    }
    return numbers;
}

std::string summaryText(const Chain& chain, const Result& result) {
    constexpr std::size_t mostInputs = 6;
    constexpr std::size_t longestInput = 32;
    if (!result.finding) {
        return fmt::format("{}: {}\n", nameOf(result.verdict), result.reason);
    }
    const Finding& finding = *result.finding;
    const auto [referenceName, guiltyName] = sideNames(chain, finding);
    std::string text = fmt::format("differs: {}: {}\n", guiltyName, headline(finding));
    if (!finding.suspects.empty()) {
        text += row("at", placeOfSite(finding.suspects.front()));
        // An optimiser often drops the lines that the reference still has.
        const Site& located = finding.suspects.front().sourceLine == 0 && finding.counterpart
                                  ? *finding.counterpart
                                  : finding.suspects.front();
        text += located.sourceLine != 0 ? row("source", sourceOfSite(located)) : "";
    }
    if (finding.kind == Finding::Kind::Invalid) {
        return text;
    }
    text += finding.operands.empty() ? "" : row("operands", equations(finding.operands));
    text += row("reference",
                finding.counterpart ? referenceName + ", " + placeOfSite(*finding.counterpart) : referenceName);
    text += row("in", fmt::format("{} of {}{}", describeInvocation(finding), finding.entry.name,
                                  finding.isFromDevice ? ", on the device" : ""));
    text += row("result", finding.symptom);
    try {
        std::vector<Operand> inputs = inputsOf(planOf(chain, finding), finding, mostInputs);
        for (Operand& input : inputs) {
            // A matrix would fill the line.
            if (const std::size_t cut = input.value.find(", ", longestInput); cut != std::string::npos) {
                input.value.replace(cut, std::string::npos, ", ...)");
            }
        }
        text += row("inputs", equations(inputs));
    } catch (const gpu::CannotRun& reason) {
        text += row("inputs", reason.what());
    }
    for (std::size_t at = 1; at < finding.suspects.size(); ++at) {
        text += row(at == 1 ? "less likely" : "", placeOfSite(finding.suspects[at]));
    }
    return text;
}

std::string reportText(const Chain& chain, const Result& result, const std::optional<BothOutcomes>& outcomes) {
    std::string text = summaryText(chain, result) + "\nModules\n";
    for (std::size_t link = 0; link < chain.size(); ++link) {
        const LinkState& state = result.links.at(link);
        text += fmt::format("  {:>3}  {:<8} {}{}{}\n", link + 1,
                            link == 0 && state.kind == LinkState::Kind::Same ? "first" : nameOf(state.kind),
                            chain[link].name, state.isUnchanged ? " (unchanged)" : "",
                            state.reason.empty() || state.isUnchanged ? "" : ": " + state.reason);
    }
    if (!result.finding) {
        return text;
    }
    const Finding& finding = *result.finding;
    text += outcomes ? outcomesText(*outcomes, finding) : "";
    const auto [referenceName, guiltyName] = sideNames(chain, finding);
    std::map<spirv::InstructionId, std::string> marks;
    if (finding.referenceLink != finding.link && chain[finding.referenceLink].module) {
        if (finding.counterpart) {
            marks[finding.counterpart->instruction] = "what it should be: " + finding.expected;
        }
        text += fmt::format("\nThe reference: {}\n{}", referenceName,
                            markedListing(*chain[finding.referenceLink].module, marks));
    }
    marks.clear();
    for (const Site& suspect : finding.suspects) {
        marks.try_emplace(suspect.instruction, marks.empty() ? headline(finding) : "less likely");
    }
    return text +
           fmt::format("\nThe guilty module: {}\n{}", guiltyName, markedListing(*chain[finding.link].module, marks));
}

} // namespace phiscope::blame
