#include "app/cli/output.h"

#include "app/files/whole_file.h"
#include "core/base/diagnostic.h"

#include <QCoreApplication>
#include <QFile>
#include <QFileInfo>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>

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

/// Whole or not at all, like `app::writeWholeFile`, but with no wait for the disk: that can take longer than the rest
/// of a command, whose output can be made again.
QString replaceFile(const QFileInfo& old, QByteArrayView bytes) {
    if (old.exists() && !old.isWritable()) {
        return "the file is read-only";
    }
    const QString path = old.exists() ? old.canonicalFilePath() : old.filePath();
    QFile draft(QString("%1.%2.part").arg(path).arg(QCoreApplication::applicationPid()));
    if (!draft.open(QIODevice::WriteOnly | QIODevice::NewOnly | QIODevice::Unbuffered)) {
        return draft.errorString();
    }
    if (old.exists()) {
        draft.setPermissions(old.permissions());
    }
    QString failure = app::writeAndFlush(draft, bytes);
    if (failure.isEmpty() && std::rename(QFile::encodeName(draft.fileName()), QFile::encodeName(path)) != 0) {
        failure = qt_error_string(errno);
    }
    if (!failure.isEmpty()) {
        QFile::remove(draft.fileName());
    }
    return failure;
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
    const auto size = static_cast<qint64>(bytes.size());
    const QFileInfo target(QString::fromStdString(path));
    QString failure;
    // A device or a pipe is written to, where a file is replaced.
    if (path == "-" || (target.exists() && !target.isFile())) {
        QFile file(target.filePath());
        const bool opened = path == "-" ? file.open(stdout, QIODevice::WriteOnly) : file.open(QIODevice::WriteOnly);
        failure = opened ? app::writeAndFlush(file, {bytes.data(), size}) : file.errorString();
        if (!failure.isEmpty() && errno == EPIPE) {
            // Qt ignores the signal once it has started a process.
            std::signal(SIGPIPE, SIG_DFL);
            std::raise(SIGPIPE);
        }
    } else {
        failure = replaceFile(target, {bytes.data(), size});
    }
    if (!failure.isEmpty()) {
        throw Error(
            fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : path, failure.toStdString()));
    }
}

void printMessages(std::string_view text) {
    // If this fails, as on a full disk, there is nowhere left to say so, and the exit status must still come out.
    std::fwrite(text.data(), 1, text.size(), stderr);
}

} // namespace phiscope::cli
