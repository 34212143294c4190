#include "core/blame/chain.h"

#include "core/base/process.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <fstream>
#include <set>
#include <sstream>

namespace phiscope::blame {
namespace {

constexpr std::string_view inputMark = "{in}";
constexpr std::string_view outputMark = "{out}";
constexpr std::uintmax_t mostOutputBytes = std::uintmax_t{256} << 20U;

bool mentions(const std::vector<std::string>& words, std::string_view mark) {
    return std::ranges::any_of(words, [&](const std::string& word) { return word.find(mark) != std::string::npos; });
}

void replaceMark(std::string& word, std::string_view mark, const std::string& path) {
    for (std::size_t at = word.find(mark); at != std::string::npos; at = word.find(mark, at + path.size())) {
        word.replace(at, mark.size(), path);
    }
}

/// The end of what a program printed, for a message.
std::string lastWordsOf(const ProcessResult& result) {
    constexpr std::size_t longest = 600;
    std::string text = result.errors.empty() && !result.succeeded() ? result.output : result.errors;
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    if (text.empty() || text.find('\0') != std::string::npos) {
        return {};
    }
    return ": " + (text.size() > longest ? "..." + text.substr(text.size() - longest) : text);
}

StepFailed::Cause causeOf(const ProcessResult& result) {
    switch (result.ending) {
    case ProcessResult::Ending::Exited: return StepFailed::Cause::Refused;
    case ProcessResult::Ending::Signalled: return StepFailed::Cause::Crashed;
    case ProcessResult::Ending::TimedOut: return StepFailed::Cause::Hung;
    case ProcessResult::Ending::PrintedTooMuch: return StepFailed::Cause::WroteNonsense;
    case ProcessResult::Ending::Cancelled: return StepFailed::Cause::Cancelled;
    case ProcessResult::Ending::NotStarted: break;
    }
    return StepFailed::Cause::NotStarted;
}

std::string stageFlagOf(const spirv::Module& module) {
    using enum spv::ExecutionModel;
    static const std::map<spv::ExecutionModel, std::string> names{{Vertex, "vert"},
                                                                  {TessellationControl, "tesc"},
                                                                  {TessellationEvaluation, "tese"},
                                                                  {Geometry, "geom"},
                                                                  {Fragment, "frag"},
                                                                  {GLCompute, "comp"},
                                                                  {RayGenerationKHR, "rgen"},
                                                                  {IntersectionKHR, "rint"},
                                                                  {AnyHitKHR, "rahit"},
                                                                  {ClosestHitKHR, "rchit"},
                                                                  {MissKHR, "rmiss"},
                                                                  {CallableKHR, "rcall"},
                                                                  {TaskEXT, "task"},
                                                                  {MeshEXT, "mesh"}};
    const auto name = module.entryPoints().empty() ? names.end() : names.find(module.entryPoints().front().model);
    return name != names.end() ? name->second : "";
}

/// The one file in a folder, since a program may add an ending of its own. Empty if there is none.
std::string contentOfOnlyFile(const std::filesystem::path& folder) {
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.file_size() > mostOutputBytes) {
            throw Error(fmt::format("it is larger than the limit of {} MiB", mostOutputBytes >> 20U));
        }
        if (entry.is_regular_file()) {
            std::ostringstream content;
            content << std::ifstream(entry.path(), std::ios::binary).rdbuf();
            return std::move(content).str();
        }
    }
    return {};
}

std::string quotedCommand(const std::vector<std::string>& words) {
    return fmt::format("'{}'", fmt::join(words, " "));
}

/// Throws StepFailed, with where the program was looked for.
void requireProgram(const Step& step) {
    namespace fs = std::filesystem;
    const auto refuse = [&](const std::string& reason) {
        throw StepFailed(StepFailed::Cause::NotStarted,
                         fmt::format("{} could not be started: {}", quotedCommand(step.words), reason));
    };
    const fs::path program = step.words.at(0);
    std::error_code unreadable;
    const fs::path folder = step.folder.empty() ? fs::current_path(unreadable) : fs::path(step.folder);
    const bool isFile = fs::is_regular_file(folder / program, unreadable);
    if (!program.has_parent_path()) {
        if (!findProgram(program.string())) {
            refuse(fmt::format(
                "there is no {} on PATH{}", program.string(),
                isFile ? fmt::format("; for the one in {}, write ./{}", folder.string(), program.string()) : ""));
        }
    } else if (!isFile) {
        refuse(
            fmt::format("there is no {}{}", program.string(), program.is_relative() ? " in " + folder.string() : ""));
    } else if (access((folder / program).c_str(), X_OK) != 0) {
        refuse(fmt::format("{} is not executable", (folder / program).lexically_normal().string()));
    }
}

/// What it writes to `{out}` goes in the folder `out`.
ProcessResult runIn(const TemporaryFolder& folder, const Step& step, const spirv::Module& module,
                    const StepOptions& options) {
    using enum StepFailed::Cause;
    requireProgram(step);
    const std::filesystem::path input = std::filesystem::absolute(folder.path()) / "in.spv";
    const std::filesystem::path outputs = input.parent_path() / "out";
    std::filesystem::create_directory(outputs);
    std::ofstream file(input, std::ios::binary);
    file.write(reinterpret_cast<const char*>(module.words().data()),
               static_cast<std::streamsize>(module.words().size_bytes()));
    if (!file.flush()) {
        throw StepFailed(NotStarted, fmt::format("{} could not be written", input.string()));
    }
    std::vector<std::string> command = step.words;
    for (std::string& word : command) {
        replaceMark(word, inputMark, input.string());
        replaceMark(word, outputMark, (outputs / "out.spv").string());
    }
    ProcessResult result = runProcess(
        command, {}, {.time = options.timeLimit, .outputBytes = mostOutputBytes, .isCancelled = options.isCancelled},
        step.folder);
    const std::string who = quotedCommand(step.words);
    if (result.ending == ProcessResult::Ending::TimedOut) {
        throw StepFailed(Hung, fmt::format("{} did not finish in {} s, and was ended", who, options.timeLimit.count()));
    }
    if (!result.succeeded()) {
        throw StepFailed(causeOf(result), fmt::format("{} {}{}", who, result.howItEnded(), lastWordsOf(result)));
    }
    return result;
}

/// `spirv-opt --help` lists them under the flag, each on a line that starts with a tab.
std::vector<std::string> passesOfRecipe(const std::string& help, const std::string& flag) {
    std::vector<std::string> passes;
    std::istringstream lines(help);
    bool isInside = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("  -")) {
            isInside = line.substr(2) == flag;
        } else if (const std::size_t start = line.find_first_not_of(" \t");
                   isInside && line.find('\t') < start && start != std::string::npos) {
            passes.push_back("--" + line.substr(start));
        }
    }
    return passes;
}

bool isSettingOfOptimiser(const std::string& flag) {
    static const std::set<std::string> settings{"--before-hlsl-legalization",
                                                "--max-id-bound",
                                                "--preserve-bindings",
                                                "--preserve-interface",
                                                "--preserve-spec-constants",
                                                "--relax-block-layout",
                                                "--relax-logical-pointer",
                                                "--relax-struct-store",
                                                "--scalar-block-layout",
                                                "--skip-block-layout",
                                                "--skip-validation",
                                                "--target-env",
                                                "--uniform-buffer-standard-layout",
                                                "--validate-after-all",
                                                "--workgroup-scalar-block-layout"};
    return settings.contains(flag.substr(0, flag.find('=')));
}

} // namespace

std::vector<std::string> splitWords(std::string_view command) {
    std::vector<std::string> words;
    bool isInWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char letter = command[at];
        if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
            isInWord = false;
            continue;
        }
        if (!isInWord) {
            words.emplace_back();
            isInWord = true;
        }
        const bool escapes = letter == '\\' && at + 1 < command.size() &&
                             (quote == 0 || (quote == '"' && (command[at + 1] == '"' || command[at + 1] == '\\')));
        if (escapes) {
            words.back() += command[++at];
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else if (quote != 0 && letter == quote) {
            quote = 0;
        } else {
            words.back() += letter;
        }
    }
    if (quote != 0) {
        throw Error(fmt::format("a {} is left open in: {}", quote, command));
    }
    return words;
}

void Step::test(const spirv::Module& module, const StepOptions& options) const {
    runIn(TemporaryFolder(), *this, module, options);
}

std::shared_ptr<const spirv::Module> Step::run(const spirv::Module& module, const StepOptions& options) const {
    using enum StepFailed::Cause;
    const TemporaryFolder files;
    const ProcessResult result = runIn(files, *this, module, options);
    const std::string who = quotedCommand(words);
    const bool writesFile = mentions(words, outputMark);
    try {
        if (const std::string bytes = writesFile ? contentOfOnlyFile(files.path() / "out") : result.output;
            !bytes.empty()) {
            const std::span<const std::byte> raw = std::as_bytes(std::span(bytes));
            return options.read && !spirv::looksLikeBinary(raw)
                       ? options.read(bytes, stageFlagOf(module))
                       : std::make_shared<spirv::Module>(spirv::readBinary(raw));
        }
    } catch (const Error& error) {
        throw StepFailed(WroteNonsense, fmt::format("{} wrote what is no shader: {}", who, error.what()));
    }
    throw StepFailed(WroteNothing, fmt::format("{} exited with status 0, but {}{}", who,
                                               writesFile ? "wrote nothing to {out}"
                                                          : "printed nothing, and has no {out} to write to",
                                               lastWordsOf(result)));
}

Step commandStep(const std::string& command, std::string folder) {
    Step step{command, splitWords(command), std::move(folder)};
    if (!mentions(step.words, inputMark)) {
        throw Error(fmt::format("the command needs {} where the module's file goes, as in 'my-compiler {} -o {}'",
                                inputMark, inputMark, outputMark));
    }
    for (const std::string_view sign : {"|", "&&", "||", ";", ">", "<"}) {
        if (std::ranges::count(step.words, sign) > 0) {
            throw Error(fmt::format(
                "the command runs with no shell, so {} means nothing in it: put it in a script, or in sh -c '...'",
                sign));
        }
    }
    return step;
}

std::vector<Step> optimiserSteps(const std::string& flags) {
    const ProcessResult help = runProcess({"spirv-opt", "--help"});
    if (!help.succeeded()) {
        throw Error(fmt::format("spirv-opt {}: it comes with SPIRV-Tools, and must be on PATH", help.howItEnded()));
    }
    // Blame validates each module itself, and says where one is invalid.
    std::vector<std::string> settings{"spirv-opt", "--skip-validation"};
    std::vector<std::vector<std::string>> passes;
    for (const std::string& word : splitWords(flags)) {
        if (!word.starts_with('-') && passes.empty()) {
            throw Error(fmt::format(
                "'{}' is no flag of spirv-opt: write them as spirv-opt takes them, such as -O or --ccp", word));
        }
        const std::vector<std::string> recipe = passesOfRecipe(help.output + help.errors, word);
        if (!word.starts_with('-')) {
            passes.back().push_back(word);
        } else if (isSettingOfOptimiser(word)) {
            settings.push_back(word);
        } else if (recipe.empty()) {
            passes.push_back({word});
        }
        for (const std::string& pass : recipe) {
            passes.push_back({pass});
        }
    }
    if (passes.empty()) {
        throw Error("the flags name no pass of spirv-opt, such as -O or --ccp");
    }
    std::vector<Step> steps;
    for (const std::vector<std::string>& pass : passes) {
        Step& step = steps.emplace_back(Step{fmt::format("spirv-opt {}", fmt::join(pass, " ")), settings});
        step.words.insert(step.words.end(), pass.begin(), pass.end());
        step.words.insert(step.words.end(), {std::string(inputMark), "-o", std::string(outputMark)});
    }
    return steps;
}

void extend(Chain& chain, std::span<const Step> steps, const StepOptions& options,
            const std::function<void(std::size_t)>& onStep) {
    for (std::size_t at = 0; at < steps.size() && !chain.empty() && chain.back().module; ++at) {
        if (onStep) {
            onStep(at);
        }
        Link link{steps[at].name};
        try {
            link.module = steps[at].run(*chain.back().module, options);
        } catch (const StepFailed& failure) {
            if (failure.cause() == StepFailed::Cause::Cancelled) {
                throw;
            }
            link.failure = failure.what();
            link.hasCrashed = failure.cause() == StepFailed::Cause::Crashed;
        }
        chain.push_back(std::move(link));
    }
}

bool isEarlierDump(std::string_view a, std::string_view b) {
    // A number is padded to one width, so that it sorts by its value.
    const auto key = [](std::string_view name) {
        constexpr std::string_view digits = "0123456789";
        std::string padded;
        while (!name.empty()) {
            const std::size_t length = std::min(name.find_first_not_of(digits), name.size());
            padded += length == 0 ? std::string(1, name.front()) : fmt::format("{:0>20}", name.substr(0, length));
            name.remove_prefix(std::max<std::size_t>(length, 1));
        }
        return padded;
    };
    return std::pair(key(a), a) < std::pair(key(b), b);
}

} // namespace phiscope::blame
