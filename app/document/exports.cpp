#include "app/document/exports.h"

#include "core/emit/emit.h"
#include "core/report/dump.h"

#include <QSaveFile>

namespace phiscope::app {
namespace {

QByteArray contentOf(ExportKind kind, const views::Translated& translated, trace::StepId step) {
    if (kind == ExportKind::Spirv) {
        const std::vector<spirv::Word> words = emitter::toSpirv(translated.finishedIr).words;
        return {reinterpret_cast<const char*>(words.data()), static_cast<qsizetype>(std::span(words).size_bytes())};
    }
    const Translation& shown = translated.translation;
    const Translation atStep{shown.spirv, shown.tree, translated.irAt(step), shown.history, step, shown.diagnostics};
    return QByteArray::fromStdString(report::dumpText(atStep));
}

} // namespace

QString exportTo(const QString& path, ExportKind kind, const views::Translated& translated, trace::StepId step) {
    try {
        const QByteArray content = contentOf(kind, translated, step);
        QSaveFile file(path);
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.commit()) {
            throw Error("cannot write the file: " + file.errorString().toStdString());
        }
        return {};
    } catch (const std::exception& error) {
        return path + ": error: " + error.what();
    }
}

} // namespace phiscope::app
