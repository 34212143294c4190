// Runs the jobs that can hang or crash, so that they cost a message and not the window.
// Requests arrive on standard input and replies leave on standard output, one at a time.

#include "app/pictures/coding.h"
#include "app/worker/gpu_jobs.h"
#include "app/worker/graph_jobs.h"
#include "app/worker_link/worker_protocol.h"
#include "app/worker_link/worker_validation.h"
#include "app/worker_link/worker_wire.h"

#include <csignal>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace phiscope::worker {
namespace {

std::string handle(JobKind kind, std::string_view request, GpuJobs& gpu, GraphJobs& graph) {
    switch (kind) {
    case JobKind::ListDevices: return GpuJobs::listDevices();
    case JobKind::RunShader: return gpu.runShader(request);
    case JobKind::ListTargets: return GpuJobs::listTargets();
    case JobKind::CompileShader: return gpu.compileShader(request);
    case JobKind::PlaceGraph: return graph.place(request);
    case JobKind::Validate: return answerValidation(request);
    case JobKind::EncodePng: return app::encodePng(app::imageOf(unpack<gpu::Picture>(request))).toStdString();
    case JobKind::DecodePicture: return pack(app::decodeImage(QByteArray(request.data(), std::ssize(request))));
    }
    throw std::runtime_error("the worker does not know this kind of job");
}

bool reply(std::FILE* replies, ReplyKind kind, std::string_view bytes) {
    const ReplyHeader header{kind, static_cast<std::uint32_t>(bytes.size())};
    return std::fwrite(&header, sizeof header, 1, replies) == 1 &&
           std::fwrite(bytes.data(), 1, bytes.size(), replies) == bytes.size() && std::fflush(replies) == 0;
}

void serve(std::FILE* replies) {
    GpuJobs gpu;
    GraphJobs graph;
    RequestHeader header;
    bool connected = true;
    while (connected && std::fread(&header, sizeof header, 1, stdin) == 1) {
        std::string request(header.size, '\0');
        if (std::fread(request.data(), 1, request.size(), stdin) != request.size()) {
            return;
        }
        try {
            connected = reply(replies, ReplyKind::Result, handle(header.kind, request, gpu, graph));
        } catch (const std::exception& error) {
            connected = reply(replies, ReplyKind::Error, error.what());
        }
    }
}

} // namespace
} // namespace phiscope::worker

int main() {
    // A job that never ends must not outlive the program that asked for it.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Crashes are expected here, and are reported by the other side.
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);

    // Drivers print to standard output, which would corrupt the replies.
    std::FILE* replies = fdopen(dup(STDOUT_FILENO), "wb");
    if (replies == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        std::perror("phiscope-worker");
        return 1;
    }
    phiscope::worker::serve(replies);
    return std::fclose(replies);
}
