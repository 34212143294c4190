#include "views/execution/findings.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/execution/same_inputs.h"

#include <fmt/format.h>

namespace phiscope::views {

Findings::Findings(const Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {
    // Long enough for the first frame, and for the next key or the next move of a slider.
    due_.setInterval(400);
    due_.setSingleShot(true);
    connect(&due_, &QTimer::timeout, this, &Findings::start);
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        job_.cancel();
        run_.reset();
        show({});
        due_.start();
    });
}

void Findings::setValid(bool isValid) {
    if (!std::exchange(isValid_, isValid) && isValid) {
        due_.start();
    }
}

void Findings::follow(const std::shared_ptr<const DeviceRun>& run) {
    if (run && !(run_ && haveSameInputs(*run_, *run))) {
        run_ = run;
        due_.start();
    }
}

void Findings::start() {
    const std::shared_ptr<const spirv::Module> module = workspace_.module();
    if (!isValid_ || !module || module->instructions().size() > mostInstructions) {
        return;
    }
    job_.start(
        [module, run = run_](const LatestJob::Ticket& ticket) {
            const auto inputsOf = [&](const gpu::EntryChoice& entry) {
                return run && run->subject.entry == entry ? run->inputs : gpu::Inputs();
            };
            try {
                return lint::lint(module, {.inputsOf = inputsOf, .isCancelled = [&] { return ticket.isCancelled(); }});
            } catch (const std::exception&) {
                // What keeps a module from being translated is among the messages already.
                return lint::Report();
            }
        },
        [this](lint::Report report) { show(std::move(report)); });
}

void Findings::show(lint::Report report) {
    if (!report.findings.empty() || !report_.findings.empty()) {
        report_ = std::move(report);
        emit changed();
    }
}

std::vector<Diagnostic> Findings::warnings() const {
    std::vector<Diagnostic> warnings;
    for (const lint::Finding& finding : report_.findings) {
        if (!finding.isNote) {
            const QString reason = asSentence(toQString(lint::describe(finding)));
            warnings.push_back({Severity::Warning, 0,
                                fmt::format("{}. {}", lint::titleOf(finding.kind), reason.toStdString()),
                                finding.instruction});
        }
    }
    return warnings;
}

std::vector<std::vector<Line>> Findings::lines() const {
    std::vector<std::vector<Line>> all;
    for (const lint::Finding& finding : report_.findings) {
        const spirv::Module& module = *workspace_.module();
        const bool isText = !module.assemblyText().lineOfInstruction.empty();
        std::uint32_t line = finding.instruction && !isText ? module.sourcePosition(finding.instruction).line : 0;
        line = line == 0 && finding.instruction ? module.lineOf(finding.instruction) : line;
        const std::string title = fmt::format("{}{}{}", finding.isNote ? "Note: " : "", lint::titleOf(finding.kind),
                                              line > 0 ? fmt::format(" at line {}", line) : "");
        all.push_back({{.text = styled(title), .tone = finding.isNote ? Tone::Heading : Tone::Warning, .isProse = true},
                       {.text = styled(asSentence(toQString(lint::describe(finding))).toStdString()),
                        .isProse = true,
                        .wraps = true,
                        .tip = tr("Click to open the debugger there")}});
    }
    return all;
}

} // namespace phiscope::views
