#pragma once

#include "app/files/shader_file.h"
#include "app/worker_link/worker_client.h"
#include "app/worker_link/worker_gpu.h"
#include "views/common/gpu_queue.h"

// What the panes that use Vulkan need from the program.

namespace phiscope::app {

/// A queue with a worker process of its own.
class WorkerGpuQueue : public views::GpuQueue {
public:
    explicit WorkerGpuQueue(std::chrono::milliseconds limit = worker::Gpu::defaultLimit) : limit_(limit) {}

    void submit(Task task, OnFailure failed) override {
        client_.submit(
            [task = std::move(task), limit = limit_](worker::Process& process) {
                worker::Gpu driver(process, limit);
                return task(driver);
            },
            [](const Delivery& deliver) { deliver(); }, std::move(failed));
    }
    void prepare() override {
        if (processId() == 0 && !busy()) {
            // The task that follows meets any failure again, and tells of it.
            client_.submit([limit = limit_](worker::Process& process) { return worker::Gpu(process, limit).devices(); },
                           [](const auto& /*devices*/) {}, [](const QString& /*message*/) {});
        }
    }
    void cancel() override { client_.cancel(); }
    [[nodiscard]] bool busy() const override { return client_.busy(); }
    [[nodiscard]] std::int64_t processId() const { return client_.processId(); }

private:
    std::chrono::milliseconds limit_;
    worker::Client client_;
};

/// Throws Error with the file's first error.
inline std::shared_ptr<const spirv::Module> loadModule(const QString& path) {
    const ShaderFile file = loadShaderFile(path);
    const auto error = std::ranges::find(file.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error != file.diagnostics.end()) {
        throw Error(file.describe(*error));
    }
    return file.module;
}

} // namespace phiscope::app
