#include "app/document/examples.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QResource>

namespace phiscope::app {

std::vector<Example> examples() {
    const QJsonArray entries =
        QJsonDocument::fromJson(QResource(":/examples/examples.json").uncompressedData()).array();
    std::vector<Example> all;
    for (const QJsonValue entry : entries) {
        all.push_back({":/examples/" + entry["file"].toString(), entry["title"].toString(), entry["shows"].toString()});
    }
    return all;
}

} // namespace phiscope::app
