#include "app/document/exports.h"

#include "app/files/whole_file.h"
#include "core/emit/emit.h"
#include "views/common/notes.h"

namespace phiscope::app {

QString writeWhole(const QString& path, const QByteArray& content) {
    const QString failure = writeWholeFile(path, content);
    return failure.isEmpty() ? QString() : path + ": error: cannot write the file: " + failure;
}

Content dumpOf(const views::Workspace& workspace, std::string name, DumpRequest request) {
    return [name = std::move(name), request = std::move(request), translated = workspace.translated(),
            step = workspace.step(),
            messages = std::vector(workspace.diagnostics().begin(), workspace.diagnostics().end()),
            notes = workspace.notes().stored()] {
        const Translation& shown = translated->translation;
        exports::Subject subject(
            name, {shown.spirv, shown.tree, translated->irAt(step), shown.history, step, shown.diagnostics}, messages,
            notes);
        return dumpAs(subject, request);
    };
}

Content emittedSpirvOf(const views::Workspace& workspace) {
    return [translated = workspace.translated()] {
        const std::vector<spirv::Word> words = emitter::toSpirv(translated->finishedIr).words;
        return QByteArray(reinterpret_cast<const char*>(words.data()),
                          static_cast<qsizetype>(std::span(words).size_bytes()));
    };
}

QString exportTo(const QString& path, const Content& content) {
    try {
        return writeWhole(path, content());
    } catch (const std::exception& error) {
        return path + ": error: " + error.what();
    }
}

} // namespace phiscope::app
