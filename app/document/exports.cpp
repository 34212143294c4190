#include "app/document/exports.h"

#include "app/support/whole_file.h"
#include "core/emit/emit.h"
#include "core/report/dump.h"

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

QString writeWhole(const QString& path, const QByteArray& content) {
    const QString failure = writeWholeFile(path, content);
    return failure.isEmpty() ? QString() : path + ": error: cannot write the file: " + failure;
}

QString exportTo(const QString& path, ExportKind kind, const views::Translated& translated, trace::StepId step) {
    try {
        return writeWhole(path, contentOf(kind, translated, step));
    } catch (const std::exception& error) {
        return path + ": error: " + error.what();
    }
}

} // namespace phiscope::app
