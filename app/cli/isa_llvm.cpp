#include "app/cli/isa_llvm.h"

#include "app/cli/gpu_options.h"
#include "app/cli/output.h"
#include "app/cli/tree_pairs.h"
#include "core/llvm/report/report.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::cli {
namespace {

/// One entry point's code, or why it has none.
struct Compiled {
    std::string entryPoint;
    std::optional<llvm::Build> build;
    std::string error;
};

std::string firstError(const Input& input) {
    const auto error = std::ranges::find(input.file.diagnostics, Severity::Error, &Diagnostic::severity);
    return error == input.file.diagnostics.end() ? "" : error->message;
}

class LlvmIsa {
public:
    LlvmIsa(const LlvmRequest& request, const Settings& settings)
        : request_(request), settings_(settings), tools_(llvm::Tools::find()) {}

    Status printOne() const {
        Input input = readInput(request_.paths[0], settings_);
        std::string text;
        attemptOnDevice(input, [&](const Translation& translation) {
            const ir::EntryPoint& entry = llvm::findEntryPoint(translation.ir, settings_.entryPoint);
            text = report(translation.ir, entry);
            if (settings_.entryPoint.empty() && translation.ir.entryPoints.size() > 1) {
                input.file.diagnostics.push_back(
                    {Severity::Warning, 0,
                     fmt::format("this is the code of {}; --entry chooses another entry point", entry.name)});
            }
        });
        printMessages(input.messages());
        writeOutput("-", text);
        return input.failed() ? Status::CouldNotTell : Status::Done;
    }

    Status printRanking() const {
        const std::vector<std::string> files = shadersUnder(request_.paths);
        std::vector<std::vector<llvm::ShaderResult>> byFile(files.size());
        const Status status = request_.jobs.run(files.size(), [&](std::size_t index) {
            FileReport report;
            for (const Compiled& compiled : compileAll(files[index], report)) {
                byFile[index].push_back(compiled.build
                                            ? llvm::ShaderResult::of(files[index], *compiled.build)
                                            : llvm::ShaderResult{files[index], compiled.entryPoint, compiled.error});
            }
            return report;
        });
        std::vector<llvm::ShaderResult> results = flattened(std::move(byFile));
        llvm::rank(results, request_.ranksByCost);
        writeOutput("-", request_.isJson ? llvm::rankingJson(results, request_.hardware) : llvm::rankingText(results));
        return status;
    }

    Status printComparison() const {
        const std::string& later = request_.paths[0];
        const bool areTrees = isFolder(later);
        std::vector<FilePair> pairs{{later, request_.against, later}};
        if (areTrees) {
            pairs = pairTrees(request_.against, later);
        }
        if (pairs.empty()) {
            throw Error("there is no shader in either folder");
        }
        std::vector<std::vector<llvm::PairResult>> byPair(pairs.size());
        const Status status = request_.jobs.run(pairs.size(), [&](std::size_t index) {
            FileReport report;
            byPair[index] = comparePair(pairs[index], report);
            return report;
        });
        const std::vector<llvm::PairResult> results = flattened(std::move(byPair));
        writeOutput("-", request_.isJson ? llvm::comparisonJson(results, request_.hardware)
                                         : llvm::comparisonText(results, !areTrees));
        return status;
    }

private:
    template <typename Result>
    static std::vector<Result> flattened(std::vector<std::vector<Result>> lists) {
        std::vector<Result> all;
        for (std::vector<Result>& list : lists) {
            std::ranges::move(list, std::back_inserter(all));
        }
        return all;
    }

    llvm::Build compile(const ir::Module& module, const ir::EntryPoint& entry) const {
        return llvm::compile(tools_, request_.hardware, module, entry, {std::chrono::seconds(request_.seconds)});
    }

    std::string report(const ir::Module& module, const ir::EntryPoint& entry) const {
        if (request_.form == "lowered") {
            return llvm::lowerFor(request_.hardware, module, entry).text;
        }
        const llvm::Build build = compile(module, entry);
        if (!request_.form.empty()) {
            return request_.form == "optimised" ? build.optimised : build.assembly;
        }
        return request_.isJson ? llvm::buildJson(build, module) : llvm::buildText(build, module);
    }

    /// Each entry point, or one result with no name if the file gives none. Adds to the report's messages and status.
    std::vector<Compiled> compileAll(const std::string& path, FileReport& report) const {
        if (isFolder(path)) {
            report.status = worseOf(report.status, Status::CouldNotTell);
            return {{.error = "there is no shader in this folder or below it"}};
        }
        Input input = readInput(path, settings_);
        std::vector<Compiled> all;
        std::vector<Diagnostic> failures;
        attemptOnDevice(input, [&](const Translation& translation) {
            llvm::findEntryPoint(translation.ir, settings_.entryPoint);
            for (const ir::EntryPoint& entry : translation.ir.entryPoints) {
                if ((!settings_.entryPoint.empty() && entry.name != settings_.entryPoint) ||
                    !llvm::hasBody(translation.ir, entry)) {
                    continue;
                }
                try {
                    all.push_back({entry.name, compile(translation.ir, entry)});
                } catch (const Error& error) {
                    all.push_back({.entryPoint = entry.name, .error = error.what()});
                    failures.push_back(error.diagnostic());
                }
            }
        });
        if (all.empty()) {
            all.push_back({.error = firstError(input)});
        }
        std::ranges::copy(failures, std::back_inserter(input.file.diagnostics));
        report.messages += input.messages();
        report.status = worseOf(report.status, input.failed() ? Status::CouldNotTell : Status::Done);
        return all;
    }

    std::vector<llvm::PairResult> comparePair(const FilePair& pair, FileReport& report) const {
        if (pair.first.empty() || pair.second.empty()) {
            return {{.file = pair.name, .status = pair.first.empty() ? "added" : "removed"}};
        }
        std::vector<Compiled> earlier = compileAll(pair.first, report);
        const std::vector<Compiled> later = compileAll(pair.second, report);
        // A compiler may rename the only entry point, and a file that could not be read has none.
        const bool pairsAnyway = earlier.size() == 1 && (later.size() == 1 || earlier[0].entryPoint.empty());
        std::vector<llvm::PairResult> results;
        for (const Compiled& after : later) {
            const auto before = pairsAnyway || after.entryPoint.empty()
                                    ? earlier.begin()
                                    : std::ranges::find(earlier, after.entryPoint, &Compiled::entryPoint);
            llvm::PairResult& result = results.emplace_back(llvm::PairResult{pair.name, after.entryPoint, "added"});
            if (before == earlier.end()) {
                continue;
            }
            if (before->build && after.build) {
                result.comparison = llvm::compare(*before->build, *after.build, request_.tolerance);
                result.status = llvm::nameOf(result.comparison->verdict);
                report.status =
                    worseOf(report.status, result.comparison->isRegression() ? Status::Found : Status::Done);
            } else {
                result.status = "failed";
                result.error = after.build ? "the earlier build: " + before->error : after.error;
            }
            earlier.erase(before);
        }
        for (const Compiled& gone : earlier) {
            results.push_back({pair.name, gone.entryPoint, "removed"});
        }
        return results;
    }

    const LlvmRequest& request_;
    const Settings& settings_;
    llvm::Tools tools_;
};

} // namespace

Status runLlvmIsa(const LlvmRequest& request, const Settings& settings) {
    const bool isMany = request.paths.size() > 1 || isFolder(request.paths[0]);
    if (!request.form.empty() && (isMany || request.isJson || !request.against.empty())) {
        throw UsageError("--form prints the text of one shader, and goes with no folder, --json or --against");
    }
    if (!request.against.empty() && (request.paths.size() > 1 || isFolder(request.against) != isMany)) {
        throw UsageError("--against compares one file with another, or one folder with another");
    }
    try {
        const LlvmIsa isa(request, settings);
        if (!request.against.empty()) {
            return isa.printComparison();
        }
        return isMany ? isa.printRanking() : isa.printOne();
    } catch (const Error& error) {
        printMessages(fmt::format("phiscope-cli: error: {}\n", error.what()));
        return Status::CouldNotTell;
    }
}

} // namespace phiscope::cli
