#include "app/document/lesson.h"

#include "app/files/shader_file.h"
#include "app/files/text_file.h"
#include "core/explain/sentence.h"
#include "core/marks/breakpoint.h"
#include "core/passes/passes.h"
#include "core/quiz/predictions.h"
#include "core/quiz/written.h"
#include "views/common/workspace.h"

#include <QDir>
#include <QRegularExpression>
#include <fmt/format.h>

namespace phiscope::app {
namespace {

Error errorOf(const QString& message, std::uint32_t line = 0) {
    return Error(message.toStdString(), line);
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
    } else if (key == "algorithm") {
        scene.algorithm = value.text == "none"
                              ? std::nullopt
                              : std::optional(course::topicNamed(QString(value.text).remove(u' ').toStdString()));
    } else if (key == "graph" || key == "follow") {
        scene.graph.mode = key == "graph" ? graph::modeNamed(value.text.toStdString()) : graph::Mode::Textbook;
        scene.follow = key == "graph" ? Direction() : value;
    } else if (key == "overlay") {
        scene.graph.overlays = {};
        for (const QString& name : value.text == "none" ? QStringList() : value.text.split(u',')) {
            scene.graph.overlays.turnOn(name.trimmed().toStdString());
        }
    } else if (key == "debug") {
        scene.debug = pickNamed(value.text);
    } else if (key == "predict") {
        scene.predict = quiz::kindNamed(value.text.toStdString());
    } else if (const std::map<QString, Direction*> plain{{"function", &scene.function},
                                                         {"step", &scene.step},
                                                         {"show", &scene.panes},
                                                         {"select", &scene.select}};
               plain.contains(key)) {
        *plain.at(key) = value;
    } else {
        throw errorOf(
            QString(
                "there is no direction '%1'; there are shader, passes, algorithm, function, graph, follow, overlay, "
                "step, show, select, debug and predict")
                .arg(key));
    }
}

/// Only steps that bring their own sentence are searched, as an algorithm's and most passes' do. They differ in
/// nothing else that a breakpoint could name.
trace::StepId stepSaying(const std::string& words, const Translation& translation, const spirv::Listing& listing) {
    for (trace::StepId id(0); id.index < translation.history.steps.size(); ++id.index) {
        const trace::Step& step = translation.history[id];
        if (step.kind == trace::StepKind::Rewrite &&
            report::sentence(translation, listing, step).text().find(words) != std::string::npos) {
            return id;
        }
    }
    throw Error(fmt::format("no step of an algorithm or a pass says '{}'", words));
}

trace::StepId findStep(const QString& text, const Translation& translation, const ir::Module& finishedIr,
                       const spirv::Listing& listing) {
    const trace::History& history = translation.history;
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
    if (const QString saying = "saying "; text.startsWith(saying)) {
        return stepSaying(text.mid(saying.size()).toStdString(), translation, listing);
    }
    if (const uint number = text.toUInt(); number > 0 && number <= history.steps.size()) {
        return trace::StepId(number - 1);
    }
    const std::vector<trace::StepId> steps =
        report::makeBreakpoint(text.section(u',', 0, 0).trimmed().toStdString(), translation, finishedIr, listing)
            .steps;
    const uint wanted = text.contains(u',') ? text.section(u',', 1).toUInt() : 1;
    if (wanted == 0 || wanted > steps.size()) {
        throw errorOf(QString("there is no step '%1': the translation has %2 of that kind")
                          .arg(text, QString::number(steps.size())));
    }
    return steps[wanted - 1];
}

/// Reads a lesson's lines from first to last.
class LessonReader {
public:
    explicit LessonReader(const QString& path)
        : lines_(decodeText(readShaderBytes(path)).split(u'\n')),
          lesson_{path, QFileInfo(path).completeBaseName(), {{}}} {}

    Lesson read() {
        while (number_ < lines_.size()) {
            const QString& line = lines_[number_++];
            if (isFence(line)) {
                readFenced(line);
            } else if (line.startsWith("# ")) {
                lesson_.title = line.mid(2).trimmed();
            } else {
                if (line.startsWith("## ")) {
                    startPage();
                    lesson_.pages.back().title = line.mid(3).trimmed().remove(u'`');
                }
                addText(line);
            }
        }
        nameQuestions();
        return lesson_;
    }

private:
    static bool isFence(const QString& line) {
        const QString start = line.trimmed();
        return start.startsWith("```") || start.startsWith("~~~");
    }

    void addText(const QString& line) {
        Lesson::Page& page = lesson_.pages.back();
        (page.questions.empty() ? page.markdown : page.questions.back().markdownAfter) += line + u'\n';
    }

    void startPage() {
        if (const Lesson::Page& last = lesson_.pages.back();
            !last.markdown.trimmed().isEmpty() || !last.questions.empty()) {
            Scene scene = last.scene;
            scene.select = {};
            scene.predict.reset();
            lesson_.pages.push_back({{}, scene});
        }
    }

    void readFenced(const QString& opening) {
        const std::uint32_t fenceLine = number_;
        const auto closing = std::find_if(lines_.begin() + fenceLine, lines_.end(), isFence);
        if (closing == lines_.end()) {
            throw Error("this fenced block is never closed", fenceLine);
        }
        const QStringList inside(lines_.begin() + fenceLine, closing);
        number_ += inside.size() + 1;
        const QString language = opening.trimmed().mid(3).trimmed();
        if (language == "phiscope") {
            readDirections(inside, fenceLine);
        } else if (language == "question") {
            readQuestion(inside, fenceLine, *closing);
        } else {
            addText((QStringList(opening) + inside + QStringList(*closing)).join(u'\n'));
        }
    }

    void readDirections(const QStringList& lines, std::uint32_t number) {
        for (const QString& line : lines) {
            const Direction value{line.section(u':', 1).simplified(), ++number};
            if (!line.trimmed().isEmpty()) {
                atLineOf(value, [&] {
                    direct(lesson_.pages.back().scene, line.section(u':', 0, 0).trimmed(), value,
                           QFileInfo(lesson_.path).dir());
                });
            }
        }
    }

    void readQuestion(const QStringList& lines, std::uint32_t fenceLine, const QString& closing) {
        if (!closing.trimmed().remove(u'`').remove(u'~').isEmpty()) {
            throw Error(fmt::format("this question is not closed before the fence on line {}; code in a question is "
                                    "indented by four spaces",
                                    number_),
                        fenceLine);
        }
        std::vector<std::string> texts;
        std::ranges::transform(lines, std::back_inserter(texts), &QString::toStdString);
        lesson_.pages.back().questions.push_back({quiz::readProblem(texts, fenceLine)});
    }

    /// The title may come last.
    void nameQuestions() {
        std::size_t count = 0;
        for (std::size_t page = 0; page < lesson_.pages.size(); ++page) {
            for (Lesson::Question& question : lesson_.pages[page].questions) {
                question.heading = {lesson_.topic(), fmt::format("Question {}, on page {}", ++count, page + 1),
                                    question.problem.prompt.text()};
            }
        }
    }

    const QStringList lines_;
    /// Of the line that was read last.
    std::uint32_t number_ = 0;
    Lesson lesson_;
};

} // namespace

std::vector<std::string> Scene::passesToRun() const {
    return predict == report::Question::Kind::Lattice ? quiz::withPass(passes, quiz::infoOf(*predict).pass) : passes;
}

std::optional<course::Topic> Scene::algorithmToRun() const {
    const std::optional<course::Algorithm> needed = predict ? quiz::infoOf(*predict).algorithm : std::nullopt;
    return algorithm || !needed ? algorithm : course::Topic{*needed};
}

bool Lesson::hasQuestions() const {
    return std::ranges::any_of(pages, [](const Page& page) { return !page.questions.empty(); });
}

std::string Lesson::topic() const {
    return fmt::format("{} ({})", title.toStdString(), QFileInfo(path).fileName().toStdString());
}

Lesson readLesson(const QString& path) {
    Lesson lesson = LessonReader(path).read();
    if (lesson.pages.back().scene.shader.text.isEmpty()) {
        throw Error("this Markdown is no lesson, since it names no shader: add a fenced phiscope block with the line "
                    "'shader: FILE'",
                    1);
    }
    return lesson;
}

int numberInCourse(const Lesson& lesson) {
    return QFileInfo(lesson.path).baseName().section(u'-', 0, 0).toInt();
}

std::vector<Lesson> builtInLessons() {
    std::vector<Lesson> lessons;
    for (const QFileInfo& file : QDir(":/lessons").entryInfoList({"*.md"}, QDir::Files, QDir::Name)) {
        lessons.push_back(readLesson(file.filePath()));
    }
    std::ranges::sort(lessons, {}, numberInCourse);
    return lessons;
}

trace::StepId stepOf(const Direction& direction, const Translation& translation, const ir::Module& finishedIr,
                     const spirv::Listing& listing) {
    return atLineOf(direction, [&] { return findStep(direction.text, translation, finishedIr, listing); });
}

trace::StepId stepOf(const Direction& direction, const views::Workspace& workspace) {
    return stepOf(direction, workspace.translation(), workspace.translated()->finishedIr, workspace.listing());
}

graph::Choice graphChoiceOf(const Scene& scene, const spirv::Module& module, const spirv::Listing& listing,
                            spirv::FunctionId function) {
    graph::Choice choice = scene.graph;
    if (!scene.follow.text.isEmpty()) {
        choice.variables = atLineOf(scene.follow, [&] {
            return graph::variablesNamed(module, listing, function, scene.follow.text.toStdString());
        });
    }
    return choice;
}

text::Ref selectionOf(const Direction& direction, const views::Workspace& workspace) {
    return atLineOf(direction, [&] {
        const report::Breakpoint found =
            report::makeBreakpoint(direction.text.toStdString(), workspace.translation(),
                                   workspace.translated()->finishedIr, workspace.listing());
        if (found.marks.empty() && found.steps.empty()) {
            throw errorOf(QString("nothing here is '%1'").arg(direction.text));
        }
        return found.marks.empty() ? text::Ref(workspace.history()[found.steps.front()].instruction)
                                   : found.marks.front();
    });
}

} // namespace phiscope::app
