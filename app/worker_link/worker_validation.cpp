#include "app/worker_link/worker_validation.h"

#include "app/worker_link/worker_wire.h"

namespace phiscope::worker {
namespace {

std::optional<spirv::Rejection> askToValidate(Process& process, const spirv::ValidatorJob& job,
                                              std::chrono::milliseconds limit) {
    try {
        return unpack<std::optional<spirv::Rejection>>(process.call(JobKind::Validate, pack(job), limit));
    } catch (const Failure& failure) {
        throw Error(std::string("the validator gave no verdict: ") + failure.what());
    }
}

} // namespace

ValidationIn::ValidationIn(Process& process) : scope_(std::bind_front(askToValidate, std::ref(process))) {}

std::string answerValidation(std::string_view request) {
    return pack(spirv::runValidator(unpack<spirv::ValidatorJob>(request)));
}

} // namespace phiscope::worker
