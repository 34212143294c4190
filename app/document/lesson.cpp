#include "app/document/lesson.h"

#include "app/files/shader_file.h"
#include "app/files/text_file.h"
#include "core/marks/breakpoint.h"
#include "core/passes/passes.h"
#include "views/common/workspace.h"

#include <QDir>
#include <QRegularExpression>

namespace phiscope::app {
namespace {

Error errorOf(const QString& message, std::uint32_t line = 0) {
    return Error(message.toStdString(), line);
}

report::Question::Kind questionNamed(const QString& name) {
    const qsizetype kind = QStringList{"branch", "block", "value"}.indexOf(name);
    if (kind < 0) {
        throw errorOf(QString("there is no question '%1'; there are branch, block and value").arg(name));
    }
    return static_cast<report::Question::Kind>(kind);
}

gpu::Pick pickNamed(const QString& text) {
    static const QRegularExpression form(R"(^(\d+)(?:, ?(\d+))?(?:, ?(\d+))?$)");
    const QRegularExpressionMatch axes = form.match(text);
    if (!axes.hasMatch()) {
        throw errorOf(QString("debug takes a pixel or an invocation, such as 12, 40, and not '%1'").arg(text));
    }
    return {axes.captured(1).toUInt(), axes.captured(2).toUInt(), axes.captured(3).toUInt()};
}

void direct(Scene& scene, const QString& key, const Direction& value, const QDir& folder) {
    if (key == "shader") {
        scene = {.shader = {QDir::cleanPath(folder.absoluteFilePath(value.text)), value.line}};
    } else if (key == "passes") {
        scene.passes = passes::parsePassList(QString(value.text).remove(u' ').toStdString());
    } else if (key == "graph" || key == "follow") {
        scene.graph.mode = key == "graph" ? graph::modeNamed(value.text.toStdString()) : graph::Mode::Variable;
        scene.follow = key == "graph" ? Direction() : value;
    } else if (key == "overlay") {
        scene.graph.overlays = {};
        for (const QString& name : value.text == "none" ? QStringList() : value.text.split(u',')) {
            scene.graph.overlays.turnOn(name.trimmed().toStdString());
        }
    } else if (key == "debug") {
        scene.debug = pickNamed(value.text);
    } else if (key == "predict") {
        scene.predict = questionNamed(value.text);
    } else if (const std::map<QString, Direction*> plain{{"function", &scene.function},
                                                         {"step", &scene.step},
                                                         {"show", &scene.panes},
                                                         {"select", &scene.select}};
               plain.contains(key)) {
        *plain.at(key) = value;
    } else {
        throw errorOf(QString("there is no direction '%1'; there are shader, passes, function, graph, follow, overlay, "
                              "step, show, select, debug and predict")
                          .arg(key));
    }
}

report::Breakpoint lookUp(const QString& text, const views::Workspace& workspace) {
    return report::makeBreakpoint(text.toStdString(), workspace.translation(), workspace.translated()->finishedIr,
                                  workspace.listing());
}

trace::StepId findStep(const QString& text, const views::Workspace& workspace) {
    const trace::History& history = workspace.history();
    if (text.isEmpty() || text == "first" || text == "last") {
        return text == "first" ? trace::StepId(0) : history.lastStep();
    }
    for (const trace::Phase& phase : history.phases) {
        if (const QString name = QString::fromStdString(phase.name);
            text == "start of " + name || text == "end of " + name) {
            return text.startsWith("start") ? phase.first : phase.last;
        }
    }
    if (text.startsWith("start of ") || text.startsWith("end of ")) {
        throw errorOf(QString("no phase '%1' runs with these passes").arg(text.section(u' ', 2)));
    }
    if (const uint number = text.toUInt(); number > 0 && number <= history.steps.size()) {
        return trace::StepId(number - 1);
    }
    const std::vector<trace::StepId> steps = lookUp(text.section(u',', 0, 0).trimmed(), workspace).steps;
    const uint wanted = text.contains(u',') ? text.section(u',', 1).toUInt() : 1;
    if (wanted == 0 || wanted > steps.size()) {
        throw errorOf(QString("there is no step '%1': the translation has %2 of that kind")
                          .arg(text, QString::number(steps.size())));
    }
    return steps[wanted - 1];
}

} // namespace

Lesson readLesson(const QString& path) {
    static const QRegularExpression fence("^\\s*(```|~~~)");
    Lesson lesson{path, QFileInfo(path).completeBaseName(), {{}}};
    std::uint32_t number = 0;
    std::uint32_t fenceLine = 0;
    bool isDirecting = false;
    for (const QString& line : decodeText(readShaderBytes(path)).split(u'\n')) {
        const Direction value{line.section(u':', 1).simplified(), ++number};
        if (line.contains(fence)) {
            fenceLine = fenceLine == 0 ? number : 0;
            const bool opens = fenceLine != 0 && line.trimmed().mid(3).trimmed() == "phiscope";
            if (std::exchange(isDirecting, opens) || opens) {
                continue;
            }
        }
        if (isDirecting && !line.trimmed().isEmpty()) {
            atLineOf(value, [&] {
                direct(lesson.pages.back().scene, line.section(u':', 0, 0).trimmed(), value, QFileInfo(path).dir());
            });
        } else if (fenceLine == 0 && line.startsWith("# ")) {
            lesson.title = line.mid(2).trimmed();
        } else if (!isDirecting) {
            if (fenceLine == 0 && line.startsWith("## ") && !lesson.pages.back().markdown.trimmed().isEmpty()) {
                Scene scene = lesson.pages.back().scene;
                scene.select = {};
                scene.predict.reset();
                lesson.pages.push_back({{}, scene});
            }
            lesson.pages.back().markdown += line + u'\n';
        }
    }
    if (fenceLine != 0) {
        throw Error("this fenced block is never closed", fenceLine);
    }
    if (lesson.pages.back().scene.shader.text.isEmpty()) {
        throw Error("this Markdown is no lesson, since it names no shader: add a fenced phiscope block with the line "
                    "'shader: FILE'",
                    1);
    }
    return lesson;
}

std::vector<Lesson> builtInLessons() {
    std::vector<Lesson> lessons;
    for (const QFileInfo& file : QDir(":/lessons").entryInfoList({"*.md"}, QDir::Files, QDir::Name)) {
        lessons.push_back(readLesson(file.filePath()));
    }
    return lessons;
}

trace::StepId stepOf(const Direction& direction, const views::Workspace& workspace) {
    return atLineOf(direction, [&] { return findStep(direction.text, workspace); });
}

text::Ref selectionOf(const Direction& direction, const views::Workspace& workspace) {
    return atLineOf(direction, [&] {
        const report::Breakpoint found = lookUp(direction.text, workspace);
        if (found.marks.empty() && found.steps.empty()) {
            throw errorOf(QString("nothing here is '%1'").arg(direction.text));
        }
        return found.marks.empty() ? text::Ref(workspace.history()[found.steps.front()].instruction)
                                   : found.marks.front();
    });
}

} // namespace phiscope::app
