#include "app/files/png.h"

#include "app/worker_link/worker_process.h"
#include "app/worker_link/worker_wire.h"
#include "core/base/diagnostic.h"

namespace phiscope::app {
namespace {

std::string codeInWorker(worker::JobKind kind, std::string_view request, const std::string& onFailure) {
    constexpr std::chrono::seconds limit{60};
    try {
        return worker::Process().call(kind, request, limit);
    } catch (const worker::Failure& failure) {
        throw Error(onFailure + ": " + failure.what());
    }
}

} // namespace

QByteArray encodePng(const gpu::Picture& picture) {
    return QByteArray::fromStdString(
        codeInWorker(worker::JobKind::EncodePng, worker::pack(picture), "the picture cannot be written"));
}

gpu::Picture decodePicture(const QByteArray& bytes) {
    return worker::unpack<gpu::Picture>(
        codeInWorker(worker::JobKind::DecodePicture, bytes.toStdString(), "cannot be read as a picture"));
}

} // namespace phiscope::app
