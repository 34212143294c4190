#include "app/document/examples.h"

#include <QResource>
#include <nlohmann/json.hpp>

namespace phiscope::app {

std::vector<Example> examples() {
    const QByteArray index = QResource(":/examples/examples.json").uncompressedData();
    std::vector<Example> all;
    for (const nlohmann::json& entry : nlohmann::json::parse(index.toStdString())) {
        const auto field = [&](const char* key) { return QString::fromStdString(entry.at(key).get<std::string>()); };
        all.push_back({":/examples/" + field("file"), field("title"), field("shows")});
    }
    return all;
}

} // namespace phiscope::app
