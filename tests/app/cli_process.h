#pragma once

#include <QCoreApplication>
#include <QFile>
#include <QProcess>

namespace phiscope::cli {

struct Finished {
    /// -1 for a crash, or a program that did not start.
    int status = 0;
    QString output;
    QString messages;
    QByteArray bytes;
};

inline QByteArray contentOf(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

inline QString cliPath() {
    return QCoreApplication::applicationDirPath() + "/phiscope-cli";
}

inline Finished run(const QStringList& arguments, const QByteArray& input = {}, const QString& program = cliPath()) {
    QProcess process;
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    process.waitForFinished(-1);
    const QByteArray bytes = process.readAllStandardOutput();
    return {process.error() == QProcess::UnknownError ? process.exitCode() : -1, bytes, process.readAllStandardError(),
            bytes};
}

} // namespace phiscope::cli
