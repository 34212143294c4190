#include "app/cli/output.h"

#include "core/diagnostic.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <fmt/format.h>

namespace phiscope::cli {

void writeOutput(const std::string& path, std::string_view bytes) {
    const auto size = static_cast<qint64>(bytes.size());
    const auto require = [&](bool succeeded, const QFileDevice& file) {
        if (!succeeded) {
            throw Error(fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : path,
                                    file.errorString().toStdString()));
        }
    };
    const QFileInfo target(QString::fromStdString(path));
    // A device or a pipe is written to, where a file is replaced.
    if (path == "-" || (target.exists() && !target.isFile())) {
        QFile file(target.filePath());
        const bool opened = path == "-" ? file.open(stdout, QIODevice::WriteOnly) : file.open(QIODevice::WriteOnly);
        require(opened && file.write(bytes.data(), size) == size && file.flush(), file);
    } else {
        QSaveFile file(target.filePath());
        require(file.open(QIODevice::WriteOnly) && file.write(bytes.data(), size) == size && file.commit(), file);
    }
}

void printMessages(std::string_view text) {
    fmt::print(stderr, "{}", text);
}

} // namespace phiscope::cli
