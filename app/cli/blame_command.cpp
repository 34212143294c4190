#include "app/cli/batch.h"
#include "app/cli/blame_options.h"
#include "app/cli/gpu_options.h"
#include "app/cli/output.h"
#include "app/cli/tree_pairs.h"
#include "app/export/blame_report.h"
#include "app/files/chain_files.h"
#include "app/files/project.h"
#include "app/files/project_chain.h"
#include "core/blame/report.h"
#include "core/workbench/input_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>
#include <set>
#include <unistd.h>

namespace phiscope::cli {
namespace {

/// One chain to look at.
struct BlameTask {
    /// What it is called among many.
    std::string name;
    std::vector<std::string> paths;
    /// Why it has nothing to be held against.
    std::string lack;
};

/// A line on a terminal that says what is going on, and is gone in the end.
class ProgressLine {
public:
    explicit ProgressLine(bool isWanted) : isShown_(isWanted && isatty(STDERR_FILENO) != 0) {}
    ~ProgressLine() { show({}); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(std::string_view activity) const {
        if (isShown_) {
            printMessages("\r\x1B[K");
            printMessages(activity);
        }
    }

private:
    bool isShown_;
};

/// The dumps of each folder that has any, in the order of their numbers.
std::vector<BlameTask> dumpsByFolder(const std::string& tree) {
    std::map<std::string, std::vector<std::string>> byFolder;
    for (const std::string& path : shadersUnder({tree})) {
        byFolder[std::filesystem::path(path).parent_path().string()].push_back(path);
    }
    std::vector<BlameTask> tasks;
    for (auto& [folder, dumps] : byFolder) {
        std::ranges::sort(dumps, blame::isEarlierDump);
        tasks.push_back({folder, std::move(dumps)});
    }
    return tasks;
}

class BlameCommand : public Command {
public:
    std::vector<Option> options() override {
        return joined(
            {{{"FILE", "",
               "Modules in their order, or a folder of them; a tree of such folders; two trees; or shaders for --opt "
               "and --through",
               &paths_, true},
              {"--each", "",
               "Hold the device against the interpreter for each shader given, and not one against another",
               &takesEach_},
              {"--json", "", "Print a JSON object for each chain", &json_},
              {"--strict", "", "Also exit with 3 for a shader that only one tree has, or that could not be run",
               &isStrict_},
              {"--report", "OUT",
               "Write a report: a web page if it ends in .html, and else text. For many shaders, a folder", &report_},
              {"--save-inputs", "OUT", "Write the inputs that show the fault. For many shaders, a folder",
               &savedInputs_},
              {"--keep", "OUT", "Write each module of the chain into this folder", &kept_},
              jobs_.option()},
             shared_.options()});
    }

    Status run(const Settings& settings) override {
        try {
            shared_.inputs().refuseOverwriting(report_);
            shared_.inputs().refuseOverwriting(savedInputs_);
            steps_ = shared_.steps();
            const std::vector<BlameTask> tasks = findTasks();
            const Status status = jobs_.run(
                tasks.size(), [&](std::size_t at) { return reportOn(tasks[at], settings); }, Jobs::Order::Ranked);
            if (isMany_) {
                printMessages(
                    fmt::format("{} differ, {} inconclusive, {} same\n", count(blame::Verdict::Differs).load(),
                                count(blame::Verdict::Inconclusive).load(), count(blame::Verdict::Same).load()));
            }
            return status;
        } catch (const Error& error) {
            printMessages(fmt::format("phiscope-cli: error: {}\n", error.what()));
            return Status::CouldNotTell;
        }
    }

private:
    std::vector<BlameTask> findTasks() {
        const auto folders = static_cast<std::size_t>(std::ranges::count_if(paths_, isFolder));
        if (std::ranges::count(paths_, "-") > 1) {
            throw UsageError("only one module can be standard input");
        }
        if (takesEach_ && shared_.hasSteps()) {
            throw UsageError("--each runs no compiler: leave it out to put each shader through --opt or --through");
        }
        for (const std::string& path : paths_) {
            if (isFolder(path) && shadersUnder({path}).front() == path) {
                throw Error(fmt::format("there is no shader in {} or below it", path));
            }
        }
        std::vector<BlameTask> tasks;
        if (takesEach_ || shared_.hasSteps()) {
            isMany_ = folders > 0 || paths_.size() > 1;
            for (const std::string& path : shadersUnder(paths_)) {
                tasks.push_back({path, {path}});
            }
        } else if (folders == 2 && paths_.size() == 2) {
            isMany_ = true;
            for (const FilePair& pair : pairTrees(paths_[0], paths_[1])) {
                const bool isLone = pair.first.empty() || pair.second.empty();
                tasks.push_back({pair.name,
                                 {pair.first, pair.second},
                                 isLone ? "it is only in " + paths_[pair.first.empty() ? 1 : 0] : ""});
            }
            if (std::ranges::none_of(tasks, [](const BlameTask& task) { return task.lack.empty(); })) {
                throw Error(fmt::format("{} and {} have no shader of the same name", paths_[0], paths_[1]));
            }
        } else if (paths_.size() == 1) {
            tasks = dumpsByFolder(paths_.front());
            isMany_ = tasks.size() > 1;
        } else {
            BlameTask& chain = tasks.emplace_back();
            for (const std::string& path : paths_) {
                for (const BlameTask& part : dumpsByFolder(path)) {
                    std::ranges::copy(part.paths, std::back_inserter(chain.paths));
                }
            }
        }
        return tasks;
    }

    FileReport reportOn(const BlameTask& task, const Settings& settings) {
        blame::Chain chain;
        blame::Result result{.reason = task.lack};
        std::string messages;
        bool hasFailed = false;
        try {
            if (task.lack.empty()) {
                const ProgressLine progress(!isMany_);
                const app::ShaderFile first =
                    app::loadShaderFile(QString::fromStdString(task.paths.front()), settings.compile);
                std::set<std::string> unknown;
                blame::Options options = shared_.searchOptions(first, settings, isMany_ ? &unknown : nullptr);
                options.onProgress = [&](const blame::Progress& now) { progress.show(now.activity); };
                for (const std::string& name : unknown) {
                    messages += first.describe({Severity::Warning, 0, "it has no input " + name}) + '\n';
                }
                const bool bringsChain =
                    first.project && first.project->chain && task.paths.size() == 1 && steps_.empty() && !takesEach_;
                chain = bringsChain ? first.project->chain->links : blame::Chain{app::linkOf(first)};
                for (const std::string& path : std::span(task.paths).subspan(1)) {
                    chain.push_back(app::linkOf(app::loadShaderFile(QString::fromStdString(path), settings.compile)));
                }
                blame::extend(chain, steps_, shared_.stepOptions(settings), [&](std::size_t step) {
                    progress.show(fmt::format("compiling, step {} of {}", step + 1, steps_.size()));
                });
                result = blame::blame(chain, options);
                save(task, chain, result, options);
            }
        } catch (const Error& error) {
            messages += fmt::format("phiscope-cli: error: {}\n", error.what());
            result.reason = result.links.empty() ? error.what() : result.reason;
            hasFailed = true;
        }
        for (const blame::Link& link : chain) {
            // With a finding, the summary does not speak of it.
            messages += !link.module && (json_ || link.failure != result.reason) ? link.failure + '\n' : "";
        }
        ++count(result.verdict);
        const std::string name = isMany_ ? task.name : "";
        return {json_ ? blame::toJson(chain, result, name)
                      : (isMany_ ? name + ": " : "") + blame::summaryText(chain, result),
                messages, worseOf(statusOf(task, result), hasFailed ? Status::CouldNotTell : Status::Done),
                rankOf(result)};
    }

    [[nodiscard]] Status statusOf(const BlameTask& task, const blame::Result& result) const {
        if (result.verdict == blame::Verdict::Differs) {
            return Status::Found;
        }
        if (!task.lack.empty() || (result.verdict == blame::Verdict::Same && result.restsOnStructure)) {
            return isStrict_ ? Status::CouldNotTell : Status::Done;
        }
        return result.verdict == blame::Verdict::Same ? Status::Done : Status::CouldNotTell;
    }

    /// An instruction to look at comes before a difference with none, and a smaller module is sooner understood.
    static double rankOf(const blame::Result& result) {
        if (!result.finding) {
            return result.verdict == blame::Verdict::Inconclusive ? 1 : 0;
        }
        const std::vector<blame::Site>& suspects = result.finding->suspects;
        return suspects.empty() ? 2 : 3 + 1 / (2.0 + suspects.front().instruction.index);
    }

    static void makeFolder(const std::filesystem::path& folder) {
        std::error_code failure;
        if (std::filesystem::create_directories(folder, failure); failure) {
            throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), failure.message()));
        }
    }

    /// Only letters that are safe in a file's name.
    static std::string fileNameFor(std::string name) {
        constexpr std::size_t longest = 120;
        std::ranges::replace_if(
            name,
            [](char letter) { return std::string_view("/\\ '\"{}$*?<>|;&:").find(letter) != std::string_view::npos; },
            '_');
        return name.substr(name.size() - std::min(name.size(), longest));
    }

    /// Of many shaders, each has a file of its own in the folder that was named.
    [[nodiscard]] std::string placeFor(const std::string& target, const BlameTask& task,
                                       std::string_view ending) const {
        if (!isMany_) {
            return target;
        }
        makeFolder(target);
        return fmt::format("{}/{}{}", target, fileNameFor(task.name), ending);
    }

    void save(const BlameTask& task, const blame::Chain& chain, const blame::Result& result,
              const blame::Options& options) const {
        if (!report_.empty() && (result.finding || !isMany_)) {
            const std::string path = placeFor(report_, task, ".html");
            const bool isPage = path.ends_with(".html") || path.ends_with(".htm");
            writeOutput(path, app::blameReport(chain, result,
                                               isPage ? app::ReportFormat::Html : app::ReportFormat::Text, options)
                                  .toStdString());
        }
        if (!savedInputs_.empty() && result.finding && result.finding->kind != blame::Finding::Kind::Invalid) {
            writeOutput(placeFor(savedInputs_, task, ".json"),
                        workbench::writeInputs(result.finding->inputs, blame::planOf(chain, *result.finding).guesses));
        }
        if (!kept_.empty() && (result.finding || !isMany_)) {
            const std::string folder = placeFor(kept_, task, "");
            makeFolder(folder);
            for (std::size_t link = 0; link < chain.size(); ++link) {
                const std::string name = link < task.paths.size()
                                             ? std::filesystem::path(chain[link].name).filename().string()
                                             : chain[link].name;
                if (const auto& module = chain[link].module) {
                    writeOutput(fmt::format("{}/{:02}-{}.spv", folder, link + 1, fileNameFor(name)),
                                {reinterpret_cast<const char*>(module->words().data()), module->words().size_bytes()});
                }
            }
        }
    }

    std::atomic<std::size_t>& count(blame::Verdict verdict) { return counts_.at(static_cast<std::size_t>(verdict)); }

    std::vector<std::string> paths_;
    BlameOptions shared_;
    Jobs jobs_;
    bool takesEach_ = false;
    bool json_ = false;
    bool isStrict_ = false;
    std::string report_;
    std::string savedInputs_;
    std::string kept_;
    std::vector<blame::Step> steps_;
    bool isMany_ = false;
    std::array<std::atomic<std::size_t>, 3> counts_{};
};

} // namespace

std::unique_ptr<Command> blameCommand() {
    return std::make_unique<BlameCommand>();
}

} // namespace phiscope::cli
