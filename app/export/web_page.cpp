#include "app/export/web_page.h"

#include "app/files/png.h"
#include "app/worker_link/worker_gpu.h"
#include "app/worker_link/worker_graph.h"
#include "core/exports/markup.h"
#include "core/gpu/verdict/builds.h"
#include "core/gpu/verdict/results.h"

#include <QResource>
#include <algorithm>
#include <array>

namespace phiscope::app {
namespace {

/// They become one script, so a class must come before its first use at the top of a file.
constexpr std::array scriptFiles = {"data",       "lines",      "relatives", "line_list", "code_panes", "phi_pane",
                                    "table_pane", "remarks",    "viewport",  "sheet",     "graph_pane", "address",
                                    "search",     "appearance", "controls",  "main"};

/// A picture of noise would otherwise be most of a page.
constexpr qsizetype mostPreviewBytes = qsizetype{128} * 1024;
/// A driver's time grows faster than the number of blocks, and would soon be most of the export's.
constexpr std::size_t mostBlocksOfPreview = 2'000;

std::string pageFile(const QString& name) {
    return QResource(":/export/page/" + name).uncompressedData().toStdString();
}

std::string joinedScript() {
    std::string script = "\"use strict\";\n";
    for (const char* name : scriptFiles) {
        script += '\n' + pageFile(QString(name) + ".js");
    }
    return script;
}

/// Each pixel is the mean of four.
gpu::Picture halved(const gpu::Picture& whole) {
    gpu::Picture half{.width = (whole.width + 1) / 2, .height = (whole.height + 1) / 2};
    const auto at = [&](std::size_t x, std::size_t y) {
        return whole.pixels[std::min<std::size_t>(y, whole.height - 1) * whole.width +
                            std::min<std::size_t>(x, whole.width - 1)];
    };
    for (std::size_t y = 0; y < whole.height; y += 2) {
        for (std::size_t x = 0; x < whole.width; x += 2) {
            gpu::Colour& mean = half.pixels.emplace_back();
            for (std::size_t channel = 0; channel < mean.size(); ++channel) {
                const int sum =
                    at(x, y)[channel] + at(x + 1, y)[channel] + at(x, y + 1)[channel] + at(x + 1, y + 1)[channel];
                mean[channel] = static_cast<std::uint8_t>(sum / 4);
            }
        }
    }
    return half;
}

/// Throws if there is none.
QByteArray previewOf(const exports::Subject& subject, const DumpRequest& request, worker::Process& process) {
    if (!gpu::isWhole(subject.translation)) {
        throw gpu::CannotRun("the module could not be translated in full");
    }
    if (subject.translation.spirv->blocks().size() > mostBlocksOfPreview) {
        throw gpu::CannotRun("the module has more than " + std::to_string(mostBlocksOfPreview) + " blocks");
    }
    const Translation finished{.spirv = subject.translation.spirv, .ir = subject.finishedIr};
    const gpu::Shader original =
        gpu::originalOrEmitted(finished, gpu::mostVisualEntry(*finished.spirv, request.entryPoint));
    const gpu::Plan plan = gpu::makePlan(original, request.inputs);
    if (plan.outputs.empty() || !plan.outputs.front().isImage) {
        throw gpu::CannotRun("this compute shader writes no image");
    }
    const gpu::Job job = gpu::jobFor(plan, gpu::buildFrom(finished.ir, original.choice()).shader);
    gpu::Picture picture = gpu::pictureOf(plan, plan.outputs.front(), worker::Gpu(process).run({}, job));
    QByteArray png = encodePng(picture);
    while (png.size() > mostPreviewBytes) {
        picture = halved(picture);
        png = encodePng(picture);
    }
    return png;
}

exports::Markup previewMarkup(const exports::Subject& subject, const DumpRequest& request, worker::Process& process) {
    exports::Markup markup;
    try {
        const std::string address =
            "data:image/png;base64," + previewOf(subject, request, process).toBase64().toStdString();
        markup.element("img", {{"src", address}, {"alt", "What the shader draws"}});
    } catch (const std::runtime_error& reason) {
        markup.element("p", {{"class", "hint"}}, std::string("There is no picture: ") + reason.what() + '.');
    }
    return markup;
}

/// A zlib stream in base64, of which no character is markup.
std::string packed(const std::string& data) {
    constexpr qsizetype lengthThatQtPutsFirst = 4;
    return qCompress(reinterpret_cast<const uchar*>(data.data()), static_cast<qsizetype>(data.size()))
        .sliced(lengthThatQtPutsFirst)
        .toBase64()
        .toStdString();
}

} // namespace

std::string webPageOf(exports::Subject& subject, const DumpRequest& request, worker::Process& process) {
    const exports::PageOptions options{request.function, request.isOnlyThatFunction, request.graph, request.selection};
    const std::string data = packed(exports::pageData(subject, options, worker::graphEngine(process)));
    return exports::fillTemplate(pageFile("page.html"),
                                 {{"title", exports::Markup().text(subject.name).written()},
                                  {"style", pageFile("page.css")},
                                  {"preview", previewMarkup(subject, request, process).written()},
                                  {"script", joinedScript()},
                                  {"data", data}});
}

} // namespace phiscope::app
