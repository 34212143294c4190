#include "app/export/dump_formats.h"

#include "app/export/blame_report.h"
#include "app/export/web_page.h"
#include "app/files/project_chain.h"
#include "app/worker_link/worker_gpu.h"
#include "app/worker_link/worker_graph.h"
#include "core/exports/drawing.h"
#include "core/exports/worksheet.h"

#include <QResource>

namespace phiscope::app {
namespace {

std::string resource(const QString& name) {
    return QResource(":/export/" + name).uncompressedData().toStdString();
}

std::string asText(std::string_view text) {
    return exports::Markup().text(text).written();
}

std::string sheetOf(const exports::Subject& subject, const DumpRequest& request, worker::Process& process) {
    const bool isKey = request.format == DumpFormat::Answers;
    const exports::Markup exercises =
        exports::worksheet(subject, request.function, isKey ? exports::Sheet::Answers : exports::Sheet::Questions,
                           worker::graphEngine(process));
    return exports::fillTemplate(
        resource("worksheet.html"),
        {{"title", asText((isKey ? "Answers to the exercises on " : "Exercises on ") + subject.name)},
         {"sheet", isKey ? "answers" : "questions"},
         {"exercises", exercises.written()}});
}

std::string graphOf(const exports::Subject& subject, const DumpRequest& request, worker::Process& process) {
    graph::Request wanted = subject.requestFor(request.function, request.graph);
    wanted.folds = request.folds;
    wanted.neighbourhood = request.neighbourhood;
    graph::Composer composer;
    return request.format == DumpFormat::Dot
               ? exports::toDot(subject, composer.diagramFor(wanted))
               : exports::toSvg(subject, composer.compose(wanted, worker::graphEngine(process)), request.scheme)
                         .written() +
                     '\n';
}

std::string contentOf(exports::Subject& subject, const DumpRequest& request) {
    worker::Process process;
    const blame::Result* blamed = request.chain && request.chain->result ? &*request.chain->result : nullptr;
    const auto reportAs = [&](ReportFormat format) {
        worker::Gpu driver(process);
        return blameReport(request.chain->links, *blamed, format, {.device = driver.runner()}).toStdString();
    };
    switch (request.format) {
    case DumpFormat::Html:
        return blamed != nullptr && blamed->finding ? reportAs(ReportFormat::Html)
                                                    : webPageOf(subject, request, process);
    case DumpFormat::Dot:
    case DumpFormat::Svg: return graphOf(subject, request, process);
    case DumpFormat::Worksheet:
    case DumpFormat::Answers: return sheetOf(subject, request, process);
    default: break;
    }
    report::DumpOptions options{
        request.views, request.isOnlyThatFunction ? subject.finishedIr.functions()[request.function.index].name : "",
        subject.messages};
    std::ranges::transform(subject.notes, std::back_inserter(options.notes), &report::PlacedNote::note);
    if (request.format == DumpFormat::Json) {
        return report::dumpJson(subject.translation, options);
    }
    const report::DumpViews& views = request.views;
    const bool hasReport = blamed != nullptr && views.listing && views.tree && views.phis && views.ssa;
    return (hasReport ? reportAs(ReportFormat::Text) + '\n' : "") + report::dumpText(subject.translation, options);
}

} // namespace

QByteArray dumpAs(exports::Subject& subject, const DumpRequest& request) {
    const std::string content = contentOf(subject, request);
    // A module's names may be any bytes. A listing keeps them for the assembler, but XML and Graphviz would refuse
    // them.
    return request.format == DumpFormat::Text ? QByteArray::fromStdString(content)
                                              : QString::fromStdString(content).toUtf8();
}

} // namespace phiscope::app
