#include "app/export/blame_report.h"

#include "app/files/png.h"
#include "core/blame/report.h"
#include "core/exports/blame_page.h"
#include "core/exports/markup.h"

#include <QResource>

namespace phiscope::app {

QByteArray blameReport(const blame::Chain& chain, const blame::Result& result, ReportFormat format,
                       const blame::Options& options) {
    std::optional<blame::BothOutcomes> outcomes;
    try {
        outcomes = result.finding ? std::optional(blame::runBoth(chain, *result.finding, options)) : std::nullopt;
    } catch (const gpu::CannotRun&) {
        // The finding says what went wrong with the run.
        outcomes.reset();
    }
    if (format == ReportFormat::Text) {
        return QByteArray::fromStdString(blame::reportText(chain, result, outcomes));
    }
    const auto embed = [](const gpu::Picture& picture) {
        return "data:image/png;base64," + encodePng(picture).toBase64().toStdString();
    };
    const std::string title = chain.front().name + ": " + std::string(blame::nameOf(result.verdict));
    return QByteArray::fromStdString(
        exports::fillTemplate(QResource(":/export/blame.html").uncompressedData().toStdString(),
                              {{"title", exports::Markup().text(title).written()},
                               {"body", exports::blamePageBody(chain, result, outcomes, embed)}}));
}

} // namespace phiscope::app
