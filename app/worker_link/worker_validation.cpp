#include "app/worker_link/worker_validation.h"

#include "app/worker_link/worker_wire.h"
#include "core/spirv/validate.h"

namespace phiscope::worker {
namespace {

struct NamedId {
    spirv::Id id = 0;
    std::string name;
};

struct ValidationRequest {
    std::vector<spirv::Word> words;
    std::vector<std::uint32_t> lines;
    std::vector<NamedId> names;
    std::string environment;
};

struct ValidationFault {
    bool isError = true;
    std::uint32_t line = 0;
    std::string message;
    std::uint32_t instruction = 0;
};

std::optional<Diagnostic> askToValidate(Process& process, const spirv::Module& module, const std::string& environment,
                                        std::chrono::milliseconds patience) {
    ValidationRequest request{.words = {module.words().begin(), module.words().end()},
                              .lines = module.assemblyText().lineOfInstruction,
                              .environment = environment};
    for (const auto& [id, name] : module.assemblyText().names) {
        request.names.push_back({id, name});
    }
    try {
        const auto fault =
            unpack<std::optional<ValidationFault>>(process.call(JobKind::Validate, pack(request), patience));
        if (!fault) {
            return std::nullopt;
        }
        return Diagnostic{fault->isError ? Severity::Error : Severity::Warning, fault->line, fault->message,
                          spirv::InstructionId(fault->instruction)};
    } catch (const Failure& failure) {
        if (failure.cause() == Failure::Cause::Cancelled) {
            throw;
        }
        throw Error(std::string("the validator gave no verdict: ") + failure.what());
    }
}

} // namespace

ValidationIn::ValidationIn(Process& process) : scope_(std::bind_front(askToValidate, std::ref(process))) {}

std::string answerValidation(std::string_view request) {
    auto asked = unpack<ValidationRequest>(request);
    spirv::AssemblyText text{.lineOfInstruction = std::move(asked.lines)};
    for (const NamedId& named : asked.names) {
        text.names[named.id] = named.name;
    }
    const spirv::Module module(std::move(asked.words), std::move(text));
    // The other end keeps the time.
    constexpr std::chrono::hours patience{24};
    std::optional<ValidationFault> fault;
    if (const auto found = spirv::validate(module, asked.environment, patience)) {
        fault = {found->severity == Severity::Error, found->line, found->message, found->instruction.index};
    }
    return pack(fault);
}

} // namespace phiscope::worker
