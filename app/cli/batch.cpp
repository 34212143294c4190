#include "app/cli/batch.h"

#include "app/cli/output.h"
#include "app/files/chain_files.h"

#include <QDir>
#include <QThread>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace phiscope::cli {
namespace {

/// Paths by their names from the top of the tree.
std::map<std::string, std::string> shadersByName(const std::string& tree) {
    const QDir top(QString::fromStdString(tree));
    std::map<std::string, std::string> paths;
    for (const std::string& path : app::shadersInFolder(tree)) {
        paths[top.relativeFilePath(QFileInfo(QString::fromStdString(path)).absoluteFilePath()).toStdString()] = path;
    }
    return paths;
}

std::string withoutSpirvSuffix(const std::string& name) {
    return name.ends_with(".spv") || name.ends_with(".spvasm") ? name.substr(0, name.rfind('.')) : name;
}

FileReport emptyFolderReport(const std::string& path, Status status) {
    const Error error("there is no shader in this folder or below it: name the file if it does not end in .spv, "
                      ".spvasm, .glsl, .hlsl or a stage such as .frag");
    return {.messages = formatDiagnostic(path, error.diagnostic()) + '\n', .status = status};
}

} // namespace

std::vector<std::string> shadersUnder(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        const std::vector<std::string> inside = app::shadersInFolder(path);
        files.insert(files.end(), inside.begin(), inside.end());
        if (inside.empty()) {
            files.push_back(path);
        }
    }
    return files;
}

std::vector<FilePair> pairTrees(const std::string& first, const std::string& second) {
    std::map<std::string, std::string> others = shadersByName(second);
    std::vector<FilePair> pairs;
    for (const auto& [name, path] : shadersByName(first)) {
        const auto namesake = others.extract(name);
        pairs.push_back({name, path, namesake ? namesake.mapped() : ""});
    }
    for (FilePair& pair : pairs) {
        for (const char* suffix : {"", ".spv", ".spvasm"}) {
            const auto built = others.find(withoutSpirvSuffix(pair.name) + suffix);
            if (pair.second.empty() && built != others.end()) {
                pair.second = others.extract(built).mapped();
            }
        }
    }
    for (const auto& [name, path] : others) {
        pairs.push_back({name, "", path});
    }
    std::ranges::sort(pairs, {}, &FilePair::name);
    return pairs;
}

bool isFolder(const std::string& path) {
    return QFileInfo(QString::fromStdString(path)).isDir();
}

Status worseOf(Status first, Status second) {
    for (const Status status : {Status::WrongUsage, Status::Found, Status::CouldNotTell}) {
        if (first == status || second == status) {
            return status;
        }
    }
    return Status::Done;
}

Jobs::Jobs() : threads_(static_cast<std::uint32_t>(QThread::idealThreadCount())) {}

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
