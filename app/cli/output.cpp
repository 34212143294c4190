#include "app/cli/output.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace phiscope::cli {
namespace {

std::vector<std::string> textsOf(const Option& option) {
    if (const auto* text = std::get_if<std::string*>(&option.target)) {
        return {**text};
    }
    const auto* list = std::get_if<std::vector<std::string>*>(&option.target);
    return list != nullptr ? **list : std::vector<std::string>();
}

/// The files that an option may read: its values, and in `0:1=@FILE` what follows the sign.
std::vector<std::string> pathsReadBy(const Option& option) {
    std::vector<std::string> paths;
    const bool namesFiles = !option.name.starts_with('-') || option.valueName.find("FILE") != std::string::npos;
    for (const std::string& text : namesFiles ? textsOf(option) : std::vector<std::string>()) {
        paths.push_back(text == "-" ? "/dev/stdin" : text);
        if (const std::size_t sign = text.find('='); sign != std::string::npos && option.name.starts_with('-')) {
            paths.push_back(text.substr(std::min(text.find_first_not_of('@', sign + 1), text.size())));
        }
    }
    return paths;
}

bool areOneFile(const std::string& first, const std::string& second) {
    std::error_code missing;
    return std::filesystem::is_regular_file(first, missing) && std::filesystem::equivalent(first, second, missing);
}

std::error_code lastError() {
    return {errno, std::generic_category()};
}

std::error_code writeAndFlush(std::FILE* file, std::string_view bytes) {
    const bool isWritten = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    return isWritten && std::fflush(file) == 0 ? std::error_code() : lastError();
}

std::error_code writeAndClose(std::FILE* file, std::string_view bytes) {
    const std::error_code failure = writeAndFlush(file, bytes);
    return std::fclose(file) == 0 || failure ? failure : lastError();
}

/// Whole or not at all, like `app::writeWholeFile`, but with no wait for the disk: that can take longer than the rest
/// of a command, whose output can be made again.
std::error_code replaceFile(std::filesystem::path path, std::filesystem::file_status old, std::string_view bytes) {
    std::error_code failure;
    if (std::filesystem::exists(old)) {
        path = std::filesystem::canonical(path, failure);
    }
    if (failure) {
        return failure;
    }
    const std::string draftPath = fmt::format("{}.{}.part", path.string(), getpid());
    std::FILE* draft = std::fopen(draftPath.c_str(), "wxe");
    if (draft == nullptr) {
        return lastError();
    }
    std::error_code ignored;
    if (std::filesystem::exists(old)) {
        std::filesystem::permissions(draftPath, old.permissions() & std::filesystem::perms::all, ignored);
    }
    failure = writeAndClose(draft, bytes);
    if (!failure) {
        std::filesystem::rename(draftPath, path, failure);
    }
    if (failure) {
        std::filesystem::remove(draftPath, ignored);
    }
    return failure;
}

std::error_code writeToPath(const std::string& path, std::string_view bytes) {
    std::error_code missing;
    const std::filesystem::file_status old = std::filesystem::status(path, missing);
    // A device or a pipe is written to, where a file is replaced.
    if (std::filesystem::exists(old) && !std::filesystem::is_regular_file(old)) {
        std::FILE* device = std::fopen(path.c_str(), "we");
        return device != nullptr ? writeAndClose(device, bytes) : lastError();
    }
    if (std::filesystem::exists(old) && access(path.c_str(), W_OK) != 0) {
        throw Error(fmt::format("cannot write {}: the file is read-only", path));
    }
    return replaceFile(path, old, bytes);
}

} // namespace

void refuseOverwritingInputs(std::span<const Option> options) {
    std::vector<std::string> read;
    std::vector<std::string> written;
    for (const Option& option : options) {
        const bool isOutput = option.valueName.starts_with("OUT");
        std::ranges::move(isOutput ? textsOf(option) : pathsReadBy(option),
                          std::back_inserter(isOutput ? written : read));
    }
    for (const std::string& output : written) {
        if (std::ranges::any_of(read, [&](const std::string& input) { return areOneFile(output, input); })) {
            throw UsageError(fmt::format("{} is an input, and writing it would destroy it: name another file", output));
        }
    }
}

void writeOutput(const std::string& path, std::string_view bytes) {
    const std::error_code failure = path == "-" ? writeAndFlush(stdout, bytes) : writeToPath(path, bytes);
    if (failure == std::errc::broken_pipe) {
        // Qt ignores the signal once it has started a process.
        std::signal(SIGPIPE, SIG_DFL);
        std::raise(SIGPIPE);
    }
    if (failure) {
        throw Error(fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : path, failure.message()));
    }
}

void printMessages(std::string_view text) {
    // If this fails, as on a full disk, there is nowhere left to say so, and the exit status must still come out.
    std::fwrite(text.data(), 1, text.size(), stderr);
}

} // namespace phiscope::cli
