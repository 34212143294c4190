#pragma once

#include "app/files/whole_file.h"
#include "tests/app/cli_process.h"
#include "tests/app/exports/browser.h"

#include <QMap>
#include <QTemporaryDir>

namespace phiscope::test {

/// Exports pages with the command line, each once.
class PageFolder {
public:
    QString pathOf(const QString& name) const { return folder_.filePath(name); }

    QString write(const QString& name, const QByteArray& content) const {
        if (const QString failure = app::writeWholeFile(pathOf(name), content); !failure.isEmpty()) {
            qFatal("%s", qPrintable(failure));
        }
        return pathOf(name);
    }

    QString pageOf(const QString& shader, const QStringList& options = {}) {
        const QStringList arguments = QStringList{"dump", shader, "--format", "html"} + options;
        if (!pages_.contains(arguments)) {
            const QString path = pathOf(QString("page %1.html").arg(pages_.size()));
            const cli::Finished finished = cli::run(arguments + QStringList{"-o", path});
            if (!QFile::exists(path)) {
                qFatal("%s", qPrintable(finished.messages));
            }
            pages_[arguments] = path;
        }
        return pages_[arguments];
    }

private:
    QTemporaryDir folder_;
    QMap<QStringList, QString> pages_;
};

/// A line for each element that a selector finds.
inline QString textIn(Browser& browser, const QString& selector) {
    const QString script = "[...document.querySelectorAll(`%1`)].map(it => it.textContent + '\\n').join('')";
    return browser.evaluate(script.arg(selector)).toString();
}

/// `statements` work on the vec4 `x`. It draws no picture, so its page is soon made.
inline QByteArray computeShaderOf(const QByteArray& statements) {
    return "#version 450\nlayout(binding = 0) buffer Data { vec4 data; };\nvoid main() { vec4 x = data;\n" +
           statements + "data = x; }\n";
}

inline QByteArray switchOf(int cases) {
    QByteArray source = "switch (int(x.x)) {\n";
    for (int label = 0; label < cases; ++label) {
        source += "case " + QByteArray::number(label) + ": x = vec4(" + QByteArray::number(label) + ".5); break;\n";
    }
    return source + "}\n";
}

} // namespace phiscope::test
