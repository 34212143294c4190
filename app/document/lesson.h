#pragma once

#include "core/course/algorithm.h"
#include "core/gpu/replay/quad.h"
#include "core/graph/picture.h"
#include "core/quiz/question.h"
#include "core/quiz/results.h"

#include <QStringList>

// A lesson is Markdown whose pages set the scene in fenced `phiscope` blocks, and ask in fenced `question` blocks.
// docs/teaching.md describes them.

namespace phiscope::views {
class Workspace;
}

namespace phiscope::app {

/// A value of a block, which can be judged only once the shader is translated.
struct Direction {
    QString text;
    std::uint32_t line = 0;
};

/// What a page shows. All but `select` and `predict` hold on for the next page.
struct Scene {
    Direction shader;
    std::vector<std::string> passes = Options().passes;
    std::optional<course::Topic> algorithm;
    Direction function;
    graph::Choice graph;
    Direction follow;
    Direction step;
    Direction panes;
    Direction select;
    /// The invocation to debug, at what is selected.
    std::optional<gpu::Pick> debug;
    std::optional<report::Question::Kind> predict;

    // Those that the page names, and what its `predict` cannot do without.
    std::vector<std::string> passesToRun() const;
    std::optional<course::Topic> algorithmToRun() const;
};

struct Lesson {
    struct Question {
        quiz::Problem problem;
        quiz::Heading heading;
        /// Up to the next question, or the end of the page.
        QString markdownAfter;
    };

    struct Page {
        /// Up to the first question.
        QString markdown;
        Scene scene;
        QString title;
        std::vector<Question> questions;
    };

    QString path;
    QString title;
    /// At least one.
    std::vector<Page> pages;

    bool hasQuestions() const;
    /// What the results call it.
    std::string topic() const;
};

/// Throws Error with the line at fault.
Lesson readLesson(const QString& path);

/// Those built into the program, in the order of the course.
std::vector<Lesson> builtInLessons();
/// Of one of those, whose file's name starts with it.
int numberInCourse(const Lesson& lesson);

// These need a translation, and throw Error with the direction's line.
trace::StepId stepOf(const Direction& direction, const Translation& translation, const ir::Module& finishedIr,
                     const spirv::Listing& listing);
trace::StepId stepOf(const Direction& direction, const views::Workspace& workspace);
graph::Choice graphChoiceOf(const Scene& scene, const spirv::Module& module, const spirv::Listing& listing,
                            spirv::FunctionId function);
text::Ref selectionOf(const Direction& direction, const views::Workspace& workspace);

/// Runs `work`, and gives an Error that it throws the line of a direction.
template <typename Work>
auto atLineOf(const Direction& direction, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(error.what(), direction.line);
    }
}

} // namespace phiscope::app
