#include "views/execution/line_following.h"

#include "core/spirv/embedded_source.h"

#include <QStringList>

#include <algorithm>

namespace phiscope::views {
namespace {

/// Without their indentation. Empty if the module does not hold the file.
QStringList linesOfFile(const spirv::Module& module, const std::string& name) {
    const std::vector<spirv::SourceFile> files = spirv::sourceFilesOf(module);
    const auto file = std::ranges::find(files, name, &spirv::SourceFile::name);
    if (file == files.end() || file->text.empty()) {
        return {};
    }
    QStringList lines = QString::fromStdString(file->text).split(u'\n');
    for (QString& line : lines) {
        line = line.trimmed();
    }
    return lines;
}

/// The module does not keep its assembly, so an opcode and the name of its result stand for each line.
QStringList linesOfListing(const spirv::Module& module) {
    const auto& names = module.assemblyText().names;
    QStringList lines;
    for (spirv::InstructionId id(0); id.index < module.instructions().size(); ++id.index) {
        const auto name = names.find(module[id].result());
        lines.resize(std::max<qsizetype>(module.lineOf(id), 1));
        lines.back() = QString::number(static_cast<int>(module[id].opcode())) +
                       (name != names.end() ? u' ' + QString::fromStdString(name->second) : QString());
    }
    return lines;
}

/// Lines count from 1, and zero is one that is gone.
qsizetype lineAfterEdit(const QStringList& before, const QStringList& after, qsizetype line) {
    const qsizetype start = std::ranges::mismatch(before, after).in1 - before.begin();
    if (line <= start || line > before.size()) {
        return line;
    }
    const qsizetype end =
        std::mismatch(before.rbegin(), before.rend() - start, after.rbegin(), after.rend() - start).first -
        before.rbegin();
    if (line > before.size() - end) {
        return line + after.size() - before.size();
    }
    // One version may bring edits both above and below the line, so between them it goes by its text.
    const QStringList was = before.sliced(start, before.size() - end - start);
    const QStringList is = after.sliced(start, after.size() - end - start);
    const QString& text = before[line - 1];
    qsizetype found = -1;
    for (qsizetype alike = was.first(line - start).count(text); alike > 0; --alike) {
        found = std::max(found, is.indexOf(text, found + 1));
    }
    if (found >= 0) {
        return start + found + 1;
    }
    const bool isRewritten = was.size() == is.size() || (was.size() == 1 && !is.empty());
    return isRewritten ? line : 0;
}

/// Zero, which stands for any file, if no OpString has the name.
spirv::Id idOfFile(const spirv::Module& module, const std::string& name) {
    const auto found = std::ranges::find_if(module.instructions(), [&](const spirv::Instruction& instruction) {
        return instruction.opcode() == spv::Op::OpString && instruction.string(0) == name;
    });
    return found != module.instructions().end() ? found->result() : 0;
}

} // namespace

void followEdit(std::vector<eval::SourceRun::Breakpoint>& breakpoints, const spirv::Module& before,
                const spirv::Module& after) {
    for (eval::SourceRun::Breakpoint& breakpoint : breakpoints) {
        qsizetype line = breakpoint.line;
        if (const spirv::Instruction* file = before.find(breakpoint.file)) {
            const std::string name(file->string(0));
            if (const QStringList lines = linesOfFile(after, name); !lines.empty()) {
                line = lineAfterEdit(linesOfFile(before, name), lines, line);
            }
            breakpoint.file = idOfFile(after, name);
        } else {
            line = lineAfterEdit(linesOfListing(before), linesOfListing(after), line);
        }
        breakpoint.line = static_cast<std::uint32_t>(line);
    }
    std::erase_if(breakpoints, [](const eval::SourceRun::Breakpoint& breakpoint) { return breakpoint.line == 0; });
}

} // namespace phiscope::views
