#include "app/cli/batch.h"

#include "app/cli/output.h"
#include "core/source/glsl.h"

#include <QDirIterator>
#include <QThread>

#include <atomic>
#include <future>
#include <thread>

namespace phiscope::cli {
namespace {

bool isShaderName(const QString& name) {
    return name.endsWith(".phiscope") || name.endsWith(".spv", Qt::CaseInsensitive) ||
           name.endsWith(".spvasm", Qt::CaseInsensitive) || source::looksLikeGlsl({}, name.toStdString()) ||
           source::looksLikeHlsl({}, name.toStdString());
}

/// A folder with no shader in it stays in the list, so that it is reported like any other bad input.
std::vector<std::string> expandFolders(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        std::vector<std::string> inside;
        QDirIterator entries(QString::fromStdString(path), QDir::Files, QDirIterator::Subdirectories);
        while (!path.empty() && entries.hasNext()) {
            if (const QFileInfo entry = entries.nextFileInfo(); isShaderName(entry.fileName())) {
                inside.push_back(entry.filePath().toStdString());
            }
        }
        std::ranges::sort(inside);
        files.insert(files.end(), inside.begin(), inside.end());
        if (inside.empty()) {
            files.push_back(path);
        }
    }
    return files;
}

FileReport emptyFolderReport(const std::string& path) {
    const Error error("there is no shader in this folder or below it: name the file if it does not end in .spv, "
                      ".spvasm, .glsl, .hlsl or a stage such as .frag");
    return {.messages = formatDiagnostic(path, error.diagnostic()) + '\n', .status = Status::BadInput};
}

} // namespace

Batch::Batch() : jobs_(static_cast<std::uint32_t>(QThread::idealThreadCount())) {}

std::vector<Option> Batch::options() {
    return {{"FILE", "", "Shaders, or folders of them", &paths_, true},
            {"-j,--jobs", "N", "How many files to work on at once (default: one for each core)", &jobs_}};
}

Status Batch::run(const std::function<FileReport(const std::string&)>& work) const {
    const std::vector<std::string> files = expandFolders(paths_);
    std::vector<std::packaged_task<FileReport()>> tasks;
    std::vector<std::future<FileReport>> reports;
    for (const std::string& file : files) {
        reports.push_back(tasks
                              .emplace_back([&] {
                                  return QFileInfo(QString::fromStdString(file)).isDir() ? emptyFolderReport(file)
                                                                                         : work(file);
                              })
                              .get_future());
    }

    std::atomic<std::size_t> taken = 0;
    const auto takeTasks = [&](const std::stop_token& stop) {
        for (std::size_t next = taken++; next < tasks.size() && !stop.stop_requested(); next = taken++) {
            tasks[next]();
        }
    };
    std::vector<std::jthread> threads;
    while (threads.size() < std::min<std::size_t>(jobs_, files.size())) {
        threads.emplace_back(takeTasks);
    }

    Status worst = Status::Done;
    for (auto& pending : reports) {
        const FileReport report = pending.get();
        printMessages(report.messages);
        writeOutput("-", report.output);
        worst = std::max(worst, report.status);
    }
    return worst;
}

} // namespace phiscope::cli
