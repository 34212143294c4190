#pragma once

#include "core/dump/dump.h"
#include "core/exports/page.h"
#include "core/gpu/inputs/inputs.h"
#include "core/palette/palette.h"

#include <QByteArray>

// The exports that the window and the command line share.

namespace phiscope::app {

struct ProjectChain;

enum class DumpFormat : std::uint8_t { Text, Json, Html, Dot, Svg, Worksheet, Answers };

/// By format, as `--format` takes them.
inline constexpr std::array dumpFormatNames = {"text", "json", "html", "dot", "svg", "worksheet", "answers"};

struct DumpRequest {
    DumpFormat format = DumpFormat::Text;
    report::DumpViews views;
    /// The one that a graph, a worksheet or a page starts with.
    spirv::FunctionId function;
    /// Text, JSON and pages leave the others out.
    bool isOnlyThatFunction = false;
    graph::Choice graph;
    graph::Folds folds;
    graph::Neighbourhood neighbourhood;
    text::Ref selection;
    report::Scheme scheme = report::Scheme::Light;
    /// For the preview of a page.
    gpu::Inputs inputs;
    std::string entryPoint;
    /// If its search has ended, a text of all views starts with its report, and with a finding the page is that report.
    std::shared_ptr<const ProjectChain> chain;
};

/// In UTF-8. It starts a worker process if it needs one, and any thread may call it. Throws Error or worker::Failure.
QByteArray dumpAs(exports::Subject& subject, const DumpRequest& request);

} // namespace phiscope::app
