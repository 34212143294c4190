#include "app/document/lesson_sheet.h"

#include "app/files/shader_file.h"
#include "app/worker_link/worker_graph.h"
#include "app/worker_link/worker_process.h"
#include "core/exports/worksheet_problem.h"
#include "core/workbench/study.h"

#include <QResource>
#include <fmt/format.h>

namespace phiscope::app {
namespace {

/// A page that names no pane has those of the Learn layout, where the graph and the source are in front.
bool showsPane(const Scene& scene, const QString& title) {
    QStringList named = scene.panes.text.split(u',');
    std::ranges::transform(named, named.begin(), [](const QString& each) { return each.trimmed(); });
    return scene.panes.text.isEmpty() || named.contains(title, Qt::CaseInsensitive);
}

exports::Markup graphOf(const Scene& scene, const ShaderFile& file, const graph::Engine& engine) {
    Options options{.passes = scene.passesToRun(), .keepHistory = true};
    if (const std::optional<course::Topic> algorithm = scene.algorithmToRun()) {
        options.tools.push_back(workbench::studyPhase(*algorithm));
    }
    exports::Subject subject(file.shaderName(), translate(file.module, options), {}, {});
    Translation& translation = subject.translation;
    translation.seek(stepOf(scene.step, translation, subject.finishedIr, subject.listing));
    spirv::FunctionId function =
        atLineOf(scene.function, [&] { return translation.findFunction(scene.function.text.toStdString()); });
    function = function ? function : subject.mainFunction();
    graph::Request request =
        subject.requestFor(function, graphChoiceOf(scene, *file.module, subject.listing, function));
    // The room that is left for what later steps make would give answers away.
    if (graph::changesWithSteps(request.mode)) {
        request.stage.last = translation.current;
    }
    return exports::printedGraph(subject, graph::Composer().compose(request, engine));
}

/// What the student would see beside a page.
struct Figures {
    std::string source;
    exports::Markup graph;
};

Figures figuresOf(const Scene& scene, const graph::Engine& engine) {
    if (scene.shader.text.isEmpty()) {
        return {};
    }
    const ShaderFile file = loadShaderFile(scene.shader.text);
    if (!file.module) {
        throw Error(file.describe(file.diagnostics.front()));
    }
    return {showsPane(scene, "Source") ? file.text : std::string(),
            showsPane(scene, "Graph") ? graphOf(scene, file, engine) : exports::Markup()};
}

} // namespace

QByteArray lessonSheet(const Lesson& lesson, exports::Sheet sheet) {
    worker::Process process;
    const graph::Engine engine = worker::graphEngine(process);
    const bool isKey = sheet == exports::Sheet::Answers;
    exports::Markup body = exports::sheetHeading(lesson.title.toStdString(), sheet);
    Figures printed;
    std::size_t count = 0;
    for (const Lesson::Page& page : lesson.pages) {
        if (page.questions.empty()) {
            continue;
        }
        const Figures figures = figuresOf(page.scene, engine);
        body.open("section").element("h2", {}, page.title.toStdString()).open("div", {{"class", "figures"}});
        if (!figures.source.empty() && std::exchange(printed.source, figures.source) != figures.source) {
            body.element("pre", {}, figures.source);
        }
        if (std::exchange(printed.graph, figures.graph).written() != figures.graph.written()) {
            body.add(figures.graph);
        }
        body.close().close();
        for (const Lesson::Question& question : page.questions) {
            body.add(exports::printedProblem(question.problem, fmt::format("{}.", ++count), sheet));
        }
    }
    const std::string title = (isKey ? "Answers: " : "") + lesson.title.toStdString();
    return QByteArray::fromStdString(
        exports::fillTemplate(QResource(":/export/worksheet.html").uncompressedData().toStdString(),
                              {{"title", exports::Markup().text(title).written()},
                               {"sheet", isKey ? "answers" : "questions"},
                               {"exercises", body.written()}}));
}

} // namespace phiscope::app
