#pragma once

#include "core/source/job.h"
#include "core/workbench/input_request.h"
#include "core/workbench/program_output.h"

#include <QString>
#include <QStringList>

namespace phiscope::test {

/// What a program tells its user when it is interpreted with inputs such as `n=3 a=1,2`, less the last line end.
/// For one that fails, `LINE: message`.
inline QString outputOf(std::shared_ptr<const spirv::Module> module, const QString& inputs,
                        const std::vector<std::string>& passes = {"promote", "dce"}) {
    try {
        const Translation translation = translate(module, {.passes = passes, .validateIr = true});
        if (!translation.diagnostics.empty()) {
            return QString::fromStdString(translation.diagnostics.front().message);
        }
        workbench::InputRequest request;
        for (const QString& input : inputs.split(u' ', Qt::SkipEmptyParts)) {
            request.values.push_back(
                workbench::parseValue(input.section(u'=', 0, 0).toStdString(), input.section(u'=', 1).toStdString()));
        }
        const auto makeShader = [&](const gpu::SpecValues& values) { return gpu::specialized(*module, {}, values); };
        const workbench::Prepared run = workbench::prepare(translation, {}, workbench::bindInputs(request, makeShader));
        eval::RunOptions options = run.runOptions();
        options.stepLimit = 1'000'000;
        const gpu::Outcome outcome = workbench::interpret(run, translation.ir, options);
        return QString::fromStdString(workbench::programOutput(run, outcome).value_or("a shader")).trimmed();
    } catch (const Error& error) {
        const spirv::InstructionId at = error.diagnostic().instruction;
        return QString("%1: %2").arg(at ? module->sourcePosition(at).line : 0).arg(error.what());
    }
}

inline QString outputOf(const source::Compiled& compiled, const QString& inputs = {}) {
    for (const Diagnostic& diagnostic : compiled.diagnostics) {
        if (diagnostic.severity == Severity::Error) {
            return QString("%1: %2").arg(diagnostic.line).arg(QString::fromStdString(diagnostic.message));
        }
    }
    return outputOf(std::make_shared<const spirv::Module>(compiled.words), inputs);
}

} // namespace phiscope::test
