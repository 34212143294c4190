#include "app/cli/gpu_options.h"
#include "app/cli/isa_llvm.h"
#include "app/cli/output.h"
#include "app/worker_link/worker_gpu.h"
#include "core/gpu/isa/machine_code.h"
#include "core/gpu/verdict/builds.h"

#include <QString>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace phiscope::cli {
namespace {

gpu::CompileTarget chooseTarget(const std::vector<gpu::CompileTarget>& targets, const std::string& name) {
    std::string known;
    for (const gpu::CompileTarget& target : targets) {
        if (target.name.find(name) != std::string::npos) {
            return target;
        }
        known += fmt::format("{}{}", known.empty() ? "" : ", ", target.name);
    }
    throw gpu::CannotRun(fmt::format("no target here answers to {}; these do: {}", name, known));
}

bool isChipOfLlvm(const std::string& name) {
    return std::ranges::any_of(llvm::chipTable(),
                               [&](const llvm::Chip& chip) { return chip.name == name || chip.codeName == name; });
}

/// What a driver made of both builds of a shader.
struct DriverCode {
    gpu::CompileTarget target;
    gpu::Executable original;
    gpu::Executable translated;
    /// If not, the translation stood in for it.
    bool isOriginalValid = true;
};

class IsaCommand : public Command {
public:
    std::vector<Option> options() override {
        return {{"FILE", "", "A shader; or several, or folders of them, to be ranked", &request_.paths, true},
                {"--backend",
                 "NAME",
                 "Who compiles (default: a driver that has the target, or else LLVM)",
                 &backend_,
                 false,
                 {"llvm", "driver"}},
                {"--target", "NAME", "An AMD chip such as gfx1030 or navi21, or for the driver a device", &target_},
                {"--json", "", "Print one JSON object", &request_.isJson},
                {"--wave", "N", "LLVM: the invocations in a wave (default: 32)", &wave_, false, {"32", "64"}},
                {"--form",
                 "FORM",
                 "LLVM: print only this, as LLVM's programs take it",
                 &request_.form,
                 false,
                 {"lowered", "optimised", "assembly"}},
                {"--sort",
                 "KEY",
                 "LLVM: what ranks many shaders first (default: registers)",
                 &sort_,
                 false,
                 {"registers", "cost"}},
                {"--against", "PATH", "LLVM: compare with this earlier file or folder, and exit with 1 on a regression",
                 &request_.against},
                {"--tolerance", "PERCENT", "LLVM: by how much the estimate may rise", &tolerance_},
                {"--time-limit", "SECONDS", "LLVM: for each of its programs (default: 60)", &request_.seconds},
                request_.jobs.option(),
                {"--original", "", "Driver: print the input's code instead of its translation's", &original_},
                {"--all-forms", "", "Driver: print its intermediate forms too", &allForms_},
                {"--robust", "", "Driver: compile with robust access, which checks every access", &robust_}};
    }

    Status run(const Settings& settings) override {
        const bool needsLlvm = backend_ == "llvm" || request_.paths.size() > 1 || isFolder(request_.paths[0]) ||
                               !wave_.empty() || !request_.form.empty() || !sort_.empty() || !request_.against.empty();
        const bool needsDriver = backend_ == "driver" || original_ || allForms_ || robust_;
        if (needsLlvm && needsDriver) {
            throw UsageError("--original, --all-forms and --robust are the driver's; several files, folders, --wave, "
                             "--form, --sort and --against are LLVM's");
        }
        if (needsLlvm) {
            return runWithLlvm(settings);
        }
        worker::Process process;
        worker::Gpu driver(process);
        if (!needsDriver && (target_.empty() || isChipOfLlvm(target_)) && !hasTarget(driver)) {
            // With no back end named, bad input keeps the status that it has with a driver.
            return runWithLlvm(settings) == Status::Done ? Status::Done : Status::BadInput;
        }
        Input input = readInput(request_.paths[0], settings);
        std::string text;
        attemptOnDevice(input, [&](const Translation& translation) {
            const DriverCode code = compile(driver, translation, settings);
            text = request_.isJson ? json(code) : report(code);
        });
        printMessages(input.messages());
        writeOutput("-", text);
        return input.status();
    }

private:
    Status runWithLlvm(const Settings& settings) {
        try {
            request_.hardware = {target_.empty() ? request_.hardware.chip : &llvm::findChip(target_),
                                 wave_ == "64" ? 64U : 32U};
        } catch (const Error& error) {
            throw UsageError(error.what());
        }
        bool isNumber = false;
        const double percent = QString::fromStdString(tolerance_).remove('%').toDouble(&isNumber);
        if (!isNumber || !(percent >= 0)) {
            throw UsageError(fmt::format("--tolerance takes a percentage such as 2.5, not '{}'", tolerance_));
        }
        request_.tolerance = percent / 100;
        request_.ranksByCost = sort_ == "cost";
        return runLlvmIsa(request_, settings);
    }

    bool hasTarget(worker::Gpu& driver) {
        try {
            found_ = chooseTarget(driver.compileTargets(), target_);
        } catch (const gpu::CannotRun&) {
            return false;
        }
        return true;
    }

    DriverCode compile(worker::Gpu& driver, const Translation& translation, const Settings& settings) const {
        const gpu::EntryChoice entry{settings.entryPoint, {}};
        const gpu::Shader original =
            original_ ? gpu::Shader(translation.spirv->words(), entry) : gpu::originalOrEmitted(translation, entry);
        gpu::CompileTarget target = found_ ? *found_ : chooseTarget(driver.compileTargets(), target_);
        target.robust = robust_;
        return {target, gpu::machineCode(driver, target, original, original),
                gpu::machineCode(driver, target, original, gpu::buildFrom(translation.ir, original.choice()).shader),
                std::ranges::equal(original.module().words(), translation.spirv->words())};
    }

    /// The final form is the last.
    [[nodiscard]] std::span<const gpu::Listing> listingsOf(const DriverCode& code) const {
        const std::span<const gpu::Listing> listings = (original_ ? code.original : code.translated).listings;
        return allForms_ || listings.empty() ? listings : listings.last(1);
    }

    [[nodiscard]] std::string report(const DriverCode& code) const {
        std::string text = fmt::format("{} for {}: {}\n\n{:<28}{:>12}{:>12}\n", code.translated.name, code.target.name,
                                       code.target.description, "", "original", "translated");
        for (const gpu::StatisticRow& row : gpu::pairStatistics(code.original, code.translated)) {
            text += fmt::format("{:<28}{:>12}{:>12}\n", row.name, code.isOriginalValid ? row.original : "not valid",
                                row.translated);
        }
        for (const gpu::Listing& listing : listingsOf(code)) {
            text +=
                fmt::format("\n== {}, {} ==\n{}\n", listing.name, original_ ? "original" : "translated", listing.text);
        }
        return text;
    }

    [[nodiscard]] std::string json(const DriverCode& code) const {
        using Json = nlohmann::ordered_json;
        Json all = {{"backend", "driver"},
                    {"target", code.target.name},
                    {"build", original_ ? "original" : "translated"},
                    {"statistics", Json::array()},
                    {"forms", Json::array()}};
        for (const gpu::StatisticRow& row : gpu::pairStatistics(code.original, code.translated)) {
            all["statistics"].push_back({{"name", row.name},
                                         {"original", code.isOriginalValid ? Json(row.original) : Json()},
                                         {"translated", row.translated}});
        }
        for (const gpu::Listing& listing : listingsOf(code)) {
            all["forms"].push_back({{"name", listing.name}, {"text", listing.text}});
        }
        return all.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
    }

    LlvmRequest request_{.seconds = 60};
    std::string backend_;
    std::string target_;
    std::string wave_;
    std::string sort_;
    std::string tolerance_ = "2";
    std::optional<gpu::CompileTarget> found_;
    bool original_ = false;
    bool allForms_ = false;
    bool robust_ = false;
};

} // namespace

std::unique_ptr<Command> isaCommand() {
    return std::make_unique<IsaCommand>();
}

} // namespace phiscope::cli
