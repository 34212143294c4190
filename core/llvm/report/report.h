#pragma once

#include "core/llvm/report/comparison.h"

#include <optional>

// What the command line prints of builds, and the words that the window shares with it.

namespace phiscope::llvm {

struct Figure {
    std::string label;
    std::string value;
    /// What it means here, or what could be done about it.
    std::string remark;
    bool isWarning = false;
};

std::vector<Figure> figuresOf(const Build& build);
/// `main, a fragment shader, for gfx1030 in waves of 32`
std::string titleOf(const Build& build);
/// Says that this is not a driver's code.
std::string caveatOf(const Build& build);

/// The figures and costs as comments, and then the code: a file that `llvm-mc` assembles.
std::string buildText(const Build& build, const ir::Module& module);
std::string buildJson(const Build& build, const ir::Module& module);

/// One entry point of one file of many.
struct ShaderResult {
    std::string file;
    std::string entryPoint;
    /// Empty if it gave code.
    std::string error;
    std::string stage;
    Resources resources;
    Cost cost;
    std::size_t placeholders = 0;

    static ShaderResult of(std::string file, const Build& build);
};

/// Those with the most vector registers first, then the dearest; or the other way round.
void rank(std::vector<ShaderResult>& results, bool isByCost);
std::string rankingText(std::span<const ShaderResult> results);
std::string rankingJson(std::span<const ShaderResult> results, Hardware hardware);

/// One entry point in two trees.
struct PairResult {
    std::string file;
    std::string entryPoint;
    /// `added`, `removed` or `failed` where there is no comparison.
    std::string status;
    std::string error;
    std::optional<Comparison> comparison;
};

/// With `inFull`, all figures of each pair, and otherwise a line and the places of what changed.
std::string comparisonText(std::span<const PairResult> pairs, bool inFull);
std::string comparisonJson(std::span<const PairResult> pairs, Hardware hardware);

} // namespace phiscope::llvm
