#pragma once

#include "core/course/algorithm.h"
#include "core/gpu/inputs/inputs.h"
#include "core/graph/picture.h"
#include "core/marks/notes.h"

#include <QByteArray>

// The `.phiscope` file. docs/formats.md describes it.

namespace phiscope::app {

struct ProjectChain;

struct Project {
    /// Raise it for any change that an older release would misread, and go on reading the older ones.
    /// A project that has neither a chain nor more than edits among its inputs is still written as version 1.
    static constexpr int formatVersion = 2;

    struct Breakpoint {
        std::string text;
        bool isOn = true;

        bool operator==(const Breakpoint&) const = default;
    };

    /// Of the file that the module came from.
    std::string name;
    std::shared_ptr<const spirv::Module> module;
    /// The text that it was made from, if any.
    std::string source;
    std::vector<std::string> passes;
    std::optional<course::Topic> topic;
    std::string environment;
    gpu::Inputs inputs;
    std::vector<report::Note> notes;
    std::vector<Breakpoint> breakpoints;

    // The place.
    spirv::FunctionId function;
    /// None is the last.
    std::optional<report::Anchor> step;
    std::optional<report::Anchor> selection;
    graph::Choice graph;

    /// Null if the module was compared with nothing.
    std::shared_ptr<const ProjectChain> chain;
};

QByteArray writeProject(const Project& project);

/// Throws Error for a damaged file, and for one of a newer version.
Project readProject(std::string_view text);

} // namespace phiscope::app
