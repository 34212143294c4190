#include "core/llvm/report/report.h"

#include "core/llvm/machine/live_registers.h"
#include "core/llvm/report/listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

namespace phiscope::llvm {
namespace {

/// How many rows a table of the text has. The JSON has them all.
constexpr std::size_t mostRows = 12;
constexpr std::size_t mostPlacesInBrief = 3;

/// A name or a line of the user's must not end the comment or the row that it stands in.
std::string oneLine(std::string text, std::size_t longest = 100) {
    std::ranges::replace_if(text, [](char letter) { return static_cast<unsigned char>(letter) < ' '; }, ' ');
    if (text.size() > longest) {
        while (longest > 0 && (static_cast<unsigned char>(text[longest]) & 0xC0U) == 0x80) {
            --longest;
        }
        text.replace(longest, std::string::npos, "...");
    }
    return text;
}

std::string placeAndText(const SourceLine& source) {
    return oneLine(source.text.empty() ? source.place() : fmt::format("{}  {}", source.place(), source.text));
}

Figure occupancyFigure(const Build& build) {
    const Occupancy& occupancy = build.occupancy;
    Figure figure{"Occupancy", fmt::format("{} of {}", occupancy.waves, maxWaves), "waves on a SIMD"};
    if (occupancy.limit == Occupancy::Limit::Registers) {
        figure.remark += fmt::format("; {} vector register{} fewer would give {}", occupancy.registersToShed,
                                     occupancy.registersToShed == 1 ? "" : "s", occupancy.wavesThen);
    } else if (occupancy.limit == Occupancy::Limit::Workgroup) {
        figure.remark += "; the workgroup's size or its shared memory is the limit";
    }
    return figure;
}

Figure placeholderFigure(const Build& build) {
    std::map<std::string_view, int> counts;
    for (const Placeholder& placeholder : build.lowered.placeholders) {
        ++counts[placeholder.name];
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [name, count] : counts) {
        parts.push_back(fmt::format("{} {}", count, name));
    }
    return {"Placeholders", std::to_string(build.lowered.placeholders.size()),
            fmt::format("left out of all figures: {}", fmt::join(parts, ", ")), true};
}

class BuildPrinter {
public:
    BuildPrinter(const Build& build, const ir::Module& module) : build_(build), module_(module) {}

    std::string print() {
        comment("{}", oneLine(titleOf(build_), 200));
        comment("{}", caveatOf(build_));
        text_ += ";\n";
        for (const Figure& figure : figuresOf(build_)) {
            comment("{:<17}{:>9}  {}", figure.label, figure.value, figure.remark);
        }
        text_ += ";\n";
        comment("{}", estimateBasis);
        printPeak();
        printLoops();
        printLines();
        printCode();
        return std::move(text_);
    }

private:
    template <typename... Arguments>
    void comment(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        text_ += "; " + fmt::format(format, std::forward<Arguments>(arguments)...);
        text_.erase(text_.find_last_not_of(' ') + 1);
        text_ += '\n';
    }

    void printPeak() {
        text_ += ";\n";
        comment("Live at the peak, {}:", placeAndText(build_.sourceOf(build_.code.instructions[build_.code.peak])));
        std::size_t shown = 0;
        for (const Holding& holding : liveValuesAfter(build_, build_.code.peak)) {
            if (holding.registers.vectors().none()) {
                break;
            }
            if (++shown > mostRows) {
                comment("{:>9}  and more, which --json lists", "");
                break;
            }
            comment("{:>9}  {}  ({})", holding.registers.vectors().count(),
                    oneLine(describeHolding(module_, build_, holding).text()), spell(holding.registers));
        }
    }

    void printLoops() {
        if (build_.costs.loops.empty()) {
            return;
        }
        text_ += ";\n";
        comment("{:>9} {:>7}  Loop", "estimate", "a trip");
        for (std::size_t loop = 0; loop < build_.costs.loops.size(); ++loop) {
            const LoopCost& cost = build_.costs.loops[loop];
            comment("{:>9} {:>7}  {} at {}, {}: {}", cost.cost.estimate, cost.cost.cycles,
                    build_.code.blocks[build_.code.loops[loop].header].label, oneLine(cost.source.place()),
                    tripsText(build_.code.loops[loop]), cost.cost.unitsText());
        }
    }

    void printLines() {
        std::vector<const LineCost*> lines;
        for (const LineCost& line : build_.costs.lines) {
            if (line.cost.estimate != 0) {
                lines.push_back(&line);
            }
        }
        std::ranges::stable_sort(lines, std::greater(), [](const LineCost* line) { return line->cost.estimate; });
        lines.resize(std::min(lines.size(), mostRows));
        text_ += ";\n";
        comment("{:>9}  The dearest lines", "estimate");
        for (const LineCost* line : lines) {
            comment("{:>9}  {}  ({})", line->cost.estimate, placeAndText(line->source), line->cost.unitsText());
        }
    }

    void printCode() {
        const MachineCode& code = build_.code;
        text_ += ";\n; After each instruction stand the live vector and scalar registers, and its line.\n\nshader:\n";
        for (const MachineBlock& block : code.blocks) {
            if (block.label.starts_with('.')) {
                text_ += block.label + ":\n";
            }
            for (std::uint32_t at = block.first; at < block.end; ++at) {
                const MachineInstruction& instruction = code.instructions[at];
                const SourceLine& source = build_.sourceOf(instruction);
                for (const std::string& label : instruction.labels) {
                    text_ += label + ":\n";
                }
                text_ += fmt::format("    {:<64} ", instruction.text);
                comment("{:>3} {:>3}  {}{}{}", instruction.liveVgprs(), instruction.liveSgprs(),
                        source.line == 0 ? "" : oneLine(source.place()), instruction.isSpill ? "  spill" : "",
                        at == code.peak ? "  peak" : "");
            }
        }
    }

    const Build& build_;
    const ir::Module& module_;
    std::string text_;
};

std::string nameOfShader(const std::string& file, const std::string& entryPoint) {
    return oneLine(entryPoint.empty() || entryPoint == "main" ? file : fmt::format("{} ({})", file, entryPoint), 4096);
}

std::string placesText(const Comparison& comparison, std::size_t most) {
    std::string text;
    const std::span<const PlaceChange> places = comparison.placesWithNewEstimate();
    for (const PlaceChange& place : places.first(std::min(places.size(), most))) {
        text += fmt::format("  {:>+8}  {}  ({} to {} instructions)\n", place.change(), placeAndText(place.source),
                            place.before.instructions(), place.after.instructions());
    }
    return text;
}

} // namespace

std::vector<Figure> figuresOf(const Build& build) {
    const Resources& resources = build.code.resources;
    const Cost& total = build.costs.total;
    std::vector<Figure> figures = {
        {"Vector registers", std::to_string(resources.vgprs),
         fmt::format("used, {} live at the peak; a wave is given {}", build.peakVgprs(),
                     build.hardware.allocated(resources.vgprs))},
        {"Scalar registers", std::to_string(resources.sgprs)},
        occupancyFigure(build),
        {"Spills", std::to_string(resources.vgprSpills + resources.sgprSpills)},
        {"Scratch memory", std::to_string(resources.scratchBytes), "bytes for each invocation",
         resources.scratchBytes != 0},
    };
    if (resources.vgprSpills + resources.sgprSpills != 0) {
        figures[3].remark = fmt::format("in all: {} to scratch memory, {} of scalars to vector registers",
                                        resources.vgprSpills, resources.sgprSpills);
        figures[3].isWarning = resources.vgprSpills != 0;
    }
    if (resources.sharedBytes != 0) {
        figures.push_back({"Shared memory", std::to_string(resources.sharedBytes), "bytes for each workgroup"});
    }
    figures.push_back({"Instructions", std::to_string(total.instructions()), "in all: " + total.unitsText()});
    figures.push_back({"Estimate", std::to_string(total.estimate),
                       total.estimate == total.cycles
                           ? "cycles"
                           : fmt::format("cycles; {} with one trip of each loop", total.cycles)});
    if (!build.lowered.placeholders.empty()) {
        figures.push_back(placeholderFigure(build));
    }
    return figures;
}

std::string titleOf(const Build& build) {
    return fmt::format("{}, a {} shader, for {} ({}) in waves of {}", build.entryPoint, build.stage,
                       build.hardware.chip->name, build.hardware.chip->description, build.hardware.waveSize);
}

std::string caveatOf(const Build& build) {
    return fmt::format("This is LLVM {}'s code for phiscope's own pipeline layout, and not a driver's.",
                       build.llvmVersion);
}

std::string buildText(const Build& build, const ir::Module& module) {
    return BuildPrinter(build, module).print();
}

ShaderResult ShaderResult::of(std::string file, const Build& build) {
    return {.file = std::move(file),
            .entryPoint = build.entryPoint,
            .stage = build.stage,
            .resources = build.code.resources,
            .cost = build.costs.total,
            .placeholders = build.lowered.placeholders.size()};
}

void rank(std::vector<ShaderResult>& results, bool isByCost) {
    std::ranges::stable_sort(results, std::greater(), [&](const ShaderResult& result) {
        return std::tuple(result.error.empty(), isByCost ? result.cost.estimate : 0, result.resources.vgprs,
                          result.cost.estimate);
    });
}

std::string rankingText(std::span<const ShaderResult> results) {
    constexpr std::string_view row = "{:>5} {:>5} {:>5} {:>7} {:>12} {:>9}  {}{}\n";
    std::string text = fmt::format(row, "VGPRs", "SGPRs", "waves", "scratch", "instructions", "estimate", "shader", "");
    for (const ShaderResult& result : results) {
        const std::string name = nameOfShader(result.file, result.entryPoint);
        const Resources& resources = result.resources;
        if (result.error.empty()) {
            text +=
                fmt::format(row, resources.vgprs, resources.sgprs, resources.waves, resources.scratchBytes,
                            result.cost.instructions(), result.cost.estimate, name,
                            result.placeholders == 0 ? "" : fmt::format("  (placeholders: {})", result.placeholders));
        } else {
            text += fmt::format(row, "-", "-", "-", "-", "-", "-", name, ": " + oneLine(result.error, 300));
        }
    }
    return text;
}

std::string comparisonText(std::span<const PairResult> pairs, bool inFull) {
    std::string text;
    std::map<std::string, int> counts;
    for (const PairResult& pair : pairs) {
        const std::string name = nameOfShader(pair.file, pair.entryPoint);
        ++counts[pair.status];
        if (!pair.comparison) {
            text += fmt::format("{}: {}{}{}\n", name, pair.status, pair.error.empty() ? "" : ": ",
                                oneLine(pair.error, 300));
        } else if (inFull) {
            text +=
                fmt::format("{}: {}\n\n{:<18}{:>10}{:>10}\n", name, pair.comparison->summary(), "", "before", "after");
            for (const FigureChange& figure : pair.comparison->figures) {
                text += fmt::format("{:<18}{:>10}{:>10}\n", figure.label, figure.before, figure.after);
            }
            if (!pair.comparison->placesWithNewEstimate().empty()) {
                text += "\nWhere the estimate changes:\n" + placesText(*pair.comparison, mostRows);
            }
        } else if (pair.comparison->verdict != Comparison::Verdict::Same) {
            text += fmt::format("{}: {}\n{}", name, pair.comparison->summary(),
                                placesText(*pair.comparison, mostPlacesInBrief));
        }
    }
    std::vector<std::string> totals;
    totals.reserve(counts.size());
    for (const auto& [status, count] : counts) {
        totals.push_back(fmt::format("{} {}", count, status));
    }
    return inFull ? text : fmt::format("{}{}\n", text, fmt::join(totals, ", "));
}

} // namespace phiscope::llvm
