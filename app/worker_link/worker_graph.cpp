#include "app/worker_link/worker_graph.h"

#include "app/worker_link/worker_client.h"
#include "app/worker_link/worker_wire.h"

namespace phiscope::worker {

graph::Engine graphEngine(Process& process, std::chrono::milliseconds limit) {
    return [&process, limit](const std::string& dot) {
        return unpack<std::vector<int>>(process.call(JobKind::PlaceGraph, dot, limit));
    };
}

graph::PictureService pictureService(Client& client, std::chrono::milliseconds limit) {
    return [&client, limit, composer = std::make_shared<graph::Composer>()](
               graph::Request request, std::function<void(graph::Picture)> done,
               std::function<void(const std::string&)> failed) {
        client.submit([composer, limit, request = std::move(request)](
                          Process& process) { return composer->compose(request, graphEngine(process, limit)); },
                      std::move(done),
                      [failed = std::move(failed)](const QString& message) { failed(message.toStdString()); });
    };
}

} // namespace phiscope::worker
