#include "app/cli/batch.h"

#include "app/cli/output.h"
#include "app/cli/qt_part.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <thread>

namespace phiscope::cli {
namespace {

/// Those that this process may run on, which can be fewer than the machine has.
std::uint32_t usableCores() {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) {
        return std::max(std::thread::hardware_concurrency(), 1U);
    }
    return static_cast<std::uint32_t>(CPU_COUNT(&cores));
}

FileReport emptyFolderReport(const std::string& path, Status status) {
    const Error error("there is no shader in this folder or below it: name the file if it does not end in .spv, "
                      ".spvasm, .glsl, .hlsl, .tac or a stage such as .frag");
    return {.messages = formatDiagnostic(path, error.diagnostic()) + '\n', .status = status};
}

} // namespace

std::vector<std::string> shadersUnder(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        const std::vector<std::string> inside =
            isFolder(path) ? qtPart().shadersInFolder(path) : std::vector<std::string>();
        files.insert(files.end(), inside.begin(), inside.end());
        if (inside.empty()) {
            files.push_back(path);
        }
    }
    return files;
}

bool isFolder(const std::string& path) {
    std::error_code missing;
    return isResource(path) ? qtPart().isFolder(path) : std::filesystem::is_directory(path, missing);
}

Status worseOf(Status first, Status second) {
    for (const Status status : {Status::WrongUsage, Status::Found, Status::CouldNotTell}) {
        if (first == status || second == status) {
            return status;
        }
    }
    return Status::Done;
}

Jobs::Jobs() : threads_(usableCores()) {}

Option Jobs::option() {
    return {"-j,--jobs", "N", "How many files to work on at once (default: one for each core)", &threads_};
}

Status Jobs::run(std::size_t count, const std::function<FileReport(std::size_t)>& work, Order order) const {
    std::vector<std::packaged_task<FileReport()>> tasks;
    std::vector<std::future<FileReport>> reports;
    for (std::size_t index = 0; index < count; ++index) {
        reports.push_back(tasks.emplace_back([&work, index] { return work(index); }).get_future());
    }

    std::atomic<std::size_t> taken = 0;
    const auto takeTasks = [&](const std::stop_token& stop) {
        for (std::size_t next = taken++; next < tasks.size() && !stop.stop_requested(); next = taken++) {
            tasks[next]();
        }
    };
    std::vector<std::jthread> threads;
    while (threads.size() < std::min<std::size_t>(threads_, count)) {
        threads.emplace_back(takeTasks);
    }

    Status worst = Status::Done;
    std::vector<FileReport> held;
    for (auto& pending : reports) {
        FileReport report = pending.get();
        printMessages(report.messages);
        worst = worseOf(worst, report.status);
        if (order == Order::Ranked) {
            held.push_back(std::move(report));
        } else {
            writeOutput("-", report.output);
        }
    }
    std::ranges::stable_sort(held, std::greater(), &FileReport::rank);
    for (const FileReport& report : held) {
        writeOutput("-", report.output);
    }
    return worst;
}

std::vector<Option> Batch::options() {
    return {{"FILE", "", "Shaders, or folders of them", &paths_, true}, jobs_.option()};
}

bool Batch::hasFolder() const {
    return std::ranges::any_of(paths_, isFolder);
}

Status Batch::run(const std::function<FileReport(const std::string&)>& work, Jobs::Order order,
                  Status unreadable) const {
    const std::vector<std::string> files = shadersUnder(paths_);
    const auto workOn = [&](std::size_t index) {
        return isFolder(files[index]) ? emptyFolderReport(files[index], unreadable) : work(files[index]);
    };
    return jobs_.run(files.size(), workOn, order);
}

} // namespace phiscope::cli
