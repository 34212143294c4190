#include "core/lint/lint.h"

#include "core/gpu/replay/replay.h"
#include "core/gpu/verdict/builds.h"
#include "core/lint/analyse.h"
#include "core/lint/guesses.h"
#include "core/lint/weigh.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace phiscope::lint {
namespace {

ir::Module translatedWhole(const std::shared_ptr<const spirv::Module>& module, const Options& options) {
    Translation translation = translate(module, options);
    if (!gpu::isWhole(translation)) {
        const auto fault = std::ranges::find(translation.diagnostics, Severity::Error, &Diagnostic::severity);
        if (fault == translation.diagnostics.end()) {
            throw Error("not all of it could be translated");
        }
        throw Error(fault->message, fault->line, fault->instruction);
    }
    return std::move(translation.ir);
}

class Linter {
public:
    Linter(const std::shared_ptr<const spirv::Module>& module, const Request& request)
        : source_(*module), request_(request),
          asWritten_(translatedWhole(module, {.passes = {}, .entryPoint = request.entryPoint})),
          analysed_(translatedWhole(module, {.passes = {"inline", "promote"}, .entryPoint = request.entryPoint})) {}

    Report run() {
        report_.findings = analyse(analysed_);
        for (const ir::EntryPoint& entry : asWritten_.entryPoints) {
            const bool isWanted = request_.entryPoint.empty() || entry.name == request_.entryPoint;
            if (isWanted && !(request_.isCancelled && request_.isCancelled())) {
                runEntry(entry);
            }
        }
        tidy();
        return std::move(report_);
    }

private:
    void addGap(const std::string& message, const Diagnostic& place = {}) {
        report_.gaps.push_back({Severity::Warning, place.line, message, place.instruction});
    }

    void runEntry(const ir::EntryPoint& entry) {
        static const std::map<spv::ExecutionModel, gpu::Stage> stages{
            {spv::ExecutionModel::Vertex, gpu::Stage::Vertex},
            {spv::ExecutionModel::Fragment, gpu::Stage::Fragment},
            {spv::ExecutionModel::GLCompute, gpu::Stage::Compute}};
        if (!stages.contains(entry.model)) {
            addGap(
                fmt::format("{} was only analysed, since only vertex, fragment and compute shaders run", entry.name));
            return;
        }
        try {
            const gpu::EntryChoice choice{entry.name, stages.at(entry.model)};
            const Trial trial(asWritten_, choice, request_.inputsOf ? request_.inputsOf(choice) : gpu::Inputs(),
                              {.stepLimit = request_.stepLimit,
                               .isCancelled = request_.isCancelled,
                               .subgroupSize = request_.subgroupSize,
                               .stepBudget = request_.stepBudget});
            addFindingsOf(trial);
            ++report_.entryPointsRun;
        } catch (const gpu::CannotRun& reason) {
            addGap(fmt::format("{} was only analysed: {}", entry.name, reason.what()));
        }
    }

    void addFindingsOf(const Trial& trial) {
        const std::string& name = trial.shader.entry().name;
        if (trial.stop) {
            addGap(fmt::format("{} was not run to its end: {}", name, trial.stop->message), *trial.stop);
        } else if (trial.isPartial) {
            addGap(fmt::format("only the first workgroups of {} were run", name));
        } else if (trial.shader.stage() == gpu::Stage::Compute) {
            dropRefutedBarriers(trial);
        }
        const bool seesItsWave = gpu::seesItsWave(asWritten_);
        for (Finding& finding : weighHazards(trial, asWritten_, analysed_)) {
            if (seesItsWave) {
                finding.reason = fmt::format("in subgroups of {}, {}", request_.subgroupSize, finding.reason);
                finding.subgroupSize = request_.subgroupSize;
            }
            add(std::move(finding));
        }
    }

    /// A condition that differs between invocations may still hold in all, as `i < 256` does in `i = id; i += 64`.
    /// Where no input has a say in it, the run has settled that.
    void dropRefutedBarriers(const Trial& trial) {
        const auto isBarrier = [&](const Finding& finding) {
            return finding.kind == Kind::DivergentBarrier && finding.entryPoint == trial.shader.entry().name;
        };
        const auto& hazards = trial.hazards.found;
        if (std::ranges::none_of(report_.findings, isBarrier) ||
            std::ranges::count(hazards, eval::Hazard::Kind::DivergentBarrier, &eval::Hazard::kind) > 0) {
            return;
        }
        const Guesses guesses(analysed_, trial, Guesses::Workgroups::AnyMore);
        std::erase_if(report_.findings, [&](const Finding& finding) {
            return isBarrier(finding) && !guesses.decideWhether(finding.instruction);
        });
    }

    /// A run that confirms the analysis adds its invocation to that finding.
    void add(Finding finding) {
        const auto analysed = std::ranges::find_if(report_.findings, [&](const Finding& each) {
            return each.kind == Kind::DivergentBarrier && each.kind == finding.kind &&
                   each.instruction == finding.instruction && !each.pick;
        });
        if (analysed == report_.findings.end()) {
            report_.findings.push_back(std::move(finding));
        } else {
            analysed->pick = finding.pick;
            analysed->subgroupSize = finding.subgroupSize;
        }
    }

    /// One finding for each kind and pair of lines, since a line has many instructions and a function many callers.
    void tidy() {
        const auto placeOf = [&](spirv::InstructionId instruction) {
            const spirv::SourcePosition position =
                instruction ? source_.sourcePosition(instruction) : spirv::SourcePosition();
            return position.line != 0 ? std::pair(position.file, position.line) : std::pair(0U, instruction.index);
        };
        std::ranges::stable_sort(report_.findings, {},
                                 [](const Finding& each) { return std::pair(each.isNote, each.instruction); });
        using Place = std::pair<spirv::Id, std::uint32_t>;
        std::set<std::tuple<Kind, Place, Place, ir::ValueId>> seen;
        std::erase_if(report_.findings, [&](const Finding& each) {
            const Place at = placeOf(each.instruction);
            const Place other = each.kind == Kind::Race ? placeOf(each.other) : at;
            return !seen.emplace(each.kind, std::min(at, other), std::max(at, other), each.variable).second;
        });
    }

    const spirv::Module& source_;
    const Request& request_;
    const ir::Module asWritten_;
    const ir::Module analysed_;
    Report report_;
};

} // namespace

Report lint(const std::shared_ptr<const spirv::Module>& module, const Request& request) {
    return Linter(module, request).run();
}

} // namespace phiscope::lint
