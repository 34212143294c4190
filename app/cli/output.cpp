#include "app/cli/output.h"

#include "app/files/whole_file.h"
#include "core/base/diagnostic.h"

#include <QFile>
#include <QFileInfo>
#include <fmt/format.h>

namespace phiscope::cli {

void writeOutput(const std::string& path, std::string_view bytes) {
    const auto size = static_cast<qint64>(bytes.size());
    const QFileInfo target(QString::fromStdString(path));
    QString failure;
    // A device or a pipe is written to, where a file is replaced.
    if (path == "-" || (target.exists() && !target.isFile())) {
        QFile file(target.filePath());
        const bool opened = path == "-" ? file.open(stdout, QIODevice::WriteOnly) : file.open(QIODevice::WriteOnly);
        failure = opened ? app::writeAndFlush(file, {bytes.data(), size}) : file.errorString();
    } else {
        failure = app::writeWholeFile(target.filePath(), {bytes.data(), size});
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
