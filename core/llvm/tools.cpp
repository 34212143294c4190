#include "core/llvm/tools.h"

#include "core/base/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <utility>

namespace phiscope::llvm {
namespace {

/// Debian installs each version under its number alone, so the numbers have to be tried.
constexpr unsigned newestVersionTried = 30;
constexpr std::size_t toolMemoryBytes = std::size_t{8} << 30U;

[[noreturn]] void throwMissing(std::string_view cause) {
    throw ToolsMissing(fmt::format("{}. Machine code needs opt, llc and lli of LLVM {} or newer: install llvm-tools "
                                   "from conda-forge or llvm-{} with apt, or set PHISCOPE_LLVM to their folder",
                                   cause, oldestVersion, oldestVersion));
}

std::vector<std::filesystem::path> foldersWithLlc() {
    std::vector<std::filesystem::path> folders;
    const auto take = [&](const std::optional<std::filesystem::path>& program) {
        std::error_code missing;
        if (const auto real = std::filesystem::canonical(program.value_or(""), missing); !missing) {
            folders.push_back(real.parent_path());
        }
    };
    take(siblingProgram("llc"));
    take(findProgram("llc"));
    for (unsigned version = newestVersionTried; version >= oldestVersion; --version) {
        take(findProgram(fmt::format("llc-{}", version)));
    }
    return folders;
}

} // namespace

Tools Tools::find() {
    if (const char* folder = std::getenv("PHISCOPE_LLVM"); folder != nullptr && *folder != '\0') {
        return Tools(folder);
    }
    const std::vector<std::filesystem::path> folders = foldersWithLlc();
    for (std::size_t at = 0; at + 1 < folders.size(); ++at) {
        try {
            return Tools(folders[at]);
        } catch (const ToolsMissing&) {
            // A plain `llc` is often older than a numbered one beside it.
            continue;
        }
    }
    if (folders.empty()) {
        throwMissing("LLVM is not installed");
    }
    return Tools(folders.back());
}

Tools::Tools(std::filesystem::path folder) : folder_(std::move(folder)) {
    const std::string about = attempt("llc", {"--version"}, {}, {}).output;
    constexpr std::string_view before = "LLVM version ";
    const std::size_t at = about.find(before);
    if (at == std::string::npos) {
        throwMissing(fmt::format("there is no llc that runs in {}", folder_.string()));
    }
    version_ = about.substr(at + before.size(), about.find('\n', at) - at - before.size());
    std::from_chars(version_.data(), version_.data() + version_.size(), major_);
    if (major_ < oldestVersion) {
        throwMissing(fmt::format("the LLVM in {} is version {}", folder_.string(), version_));
    }
    if (about.find("amdgcn") == std::string::npos) {
        throwMissing(fmt::format("the LLVM in {} was built without AMDGPU", folder_.string()));
    }
}

ProcessResult Tools::attempt(std::string_view program, std::vector<std::string> arguments, std::string_view input,
                             const Patience& patience) const {
    arguments.insert(arguments.begin(), (folder_ / program).string());
    return runProcess(arguments, input,
                      {.time = patience.time, .memoryBytes = toolMemoryBytes, .isCancelled = patience.isCancelled});
}

std::string Tools::run(std::string_view program, std::vector<std::string> arguments, std::string_view input,
                       const Patience& patience) const {
    return complete(program, std::move(arguments), input, patience).output;
}

ProcessResult Tools::complete(std::string_view program, std::vector<std::string> arguments, std::string_view input,
                              const Patience& patience) const {
    ProcessResult result = attempt(program, std::move(arguments), input, patience);
    if (result.ending == ProcessResult::Ending::NotStarted) {
        throwMissing(fmt::format("there is no {} that runs in {}", program, folder_.string()));
    }
    if (!result.succeeded()) {
        throw Error(complaint(program, result, patience));
    }
    return result;
}

std::string Tools::complaint(std::string_view program, const ProcessResult& result, const Patience& patience) {
    if (result.ending == ProcessResult::Ending::TimedOut) {
        return fmt::format("LLVM's {} did not finish within its limit of {} s", program, patience.time.count());
    }
    constexpr std::size_t longest = 300;
    std::string_view said = result.errors;
    if (const std::size_t at = std::min(said.find("error: "), said.find("ERROR: ")); at != std::string_view::npos) {
        said.remove_prefix(at + std::string_view("error: ").size());
    }
    said = said.substr(0, std::min(said.find('\n'), longest));
    // What follows a crash is a request for a report, which names no cause.
    if (said.empty() || said.starts_with("PLEASE submit")) {
        return fmt::format("LLVM's {} {}", program, result.howItEnded());
    }
    return fmt::format("LLVM's {} {}: {}", program, result.howItEnded(), said);
}

} // namespace phiscope::llvm
