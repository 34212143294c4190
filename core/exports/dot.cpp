#include "core/exports/drawing.h"

#include <fmt/format.h>

namespace phiscope::exports {
namespace {

using graph::BoxId;
using graph::EdgeKind;

/// Graphviz reads entities in every label, and a backslash starts a substitution.
std::string escaped(std::string_view text) {
    std::string safe;
    for (const char character : text) {
        if (character == '"' || character == '\\') {
            safe += '\\';
        }
        safe += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
        safe += character == '&' ? "amp;" : "";
    }
    return safe;
}

/// Empty for a box that is not there at this step.
std::string labelOf(const Subject& subject, const graph::Box& box) {
    std::string label;
    for (const graph::Row& row : box.rows) {
        if (lifeOf(subject, box, row) == graph::Life::Present) {
            label += escaped(graph::printRow(subject.translation, row).text()) + "\\l";
        }
    }
    return label;
}

std::string attributesOf(const graph::Edge& edge) {
    if (edge.kind == EdgeKind::Interference) {
        return ", dir=none, constraint=false";
    }
    const bool goesBack = edge.kind == EdgeKind::Back;
    return fmt::format("{}{}{}", edge.isTaken() ? "" : ", style=dotted", goesBack ? ", constraint=false" : "",
                       edge.isOfDominatorTree ? ", penwidth=2.5" : "");
}

} // namespace

std::string toDot(const Subject& subject, const graph::Diagram& diagram) {
    std::string dot = fmt::format("digraph phiscope {{\n  graph [fontname=monospace, labeljust=l, label=\"{}\"];\n"
                                  "  node [fontname=monospace, shape=box];\n  edge [fontname=monospace];\n",
                                  escaped(diagram.caption));
    std::vector<BoxId> open;
    std::vector<bool> isWritten(diagram.boxes.size());
    const auto closeUpTo = [&](BoxId parent) {
        for (; !open.empty() && open.back() != parent; open.pop_back()) {
            dot += "  }\n";
        }
    };
    for (BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
        const graph::Box& box = diagram[id];
        if (box.kind == graph::BoxKind::Label) {
            continue;
        }
        closeUpTo(box.parent);
        const std::string label = labelOf(subject, box);
        if (box.holdsBoxes()) {
            dot += box.isFrame() ? fmt::format("  subgraph cluster{} {{\n  label=\"{}\";\n", id.index, label) : "  {\n";
            open.push_back(id);
        } else if (!label.empty()) {
            dot += fmt::format("  n{} [label=\"{}\"];\n", id.index, label);
            isWritten[id.index] = true;
        }
    }
    closeUpTo({});
    for (const graph::Edge& edge : diagram.edges) {
        if (isWritten[edge.from.index] && isWritten[edge.to.index] && graph::isPresent(subject.translation, edge)) {
            dot += fmt::format("  n{} -> n{} [label=\"{}\"{}];\n", edge.from.index, edge.to.index,
                               edge.label ? labelOf(subject, diagram[edge.label]) : "", attributesOf(edge));
        }
    }
    return dot + "}\n";
}

} // namespace phiscope::exports
